"""The library's steps on a classifier, beside the whole `learn` command on the same table."""

from figures import program_figures
from measure import CHARADE, DATA, print_header, print_row, time_command

TABLES = ["iris", "mushroom", "splice", "letter", "adult"]


def main() -> None:
    print_header(
        "The library",
        *("table", "the `learn` command", "learn from text", "learn from arrays", "emit", "load"),
        *("run, a row of a batch", "run, case by case"),
    )
    for name in TABLES:
        table = DATA / f"{name}.csv"
        goal = table.read_text().partition("\n")[0].split(",")[-1]
        figures = program_figures("library", table, goal)
        command = time_command([CHARADE, "learn", table, "--goal", goal, "--quiet"], repeats=3)
        steps = [figures[step] for step in ("learn_text", "learn_columns", "emit", "load")]
        print_row(
            name,
            *(f"{seconds * 1000:.2f} ms" for seconds in (command.seconds, *steps)),
            *(
                f"{figures[run] / figures['rows'] * 1e9:.0f} ns"
                for run in ("run_rows", "run_cases")
            ),
        )


if __name__ == "__main__":
    main()
