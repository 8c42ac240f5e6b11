"""Reading tables beside a bare libcsv pass, their growth with size, and `run` beside C5.0."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import BUILD, CHARADE, DATA, conda_environment, print_header, print_row, time_command

CASE_COUNT = 1_000_000


def write_rows(path: Path, header: str, rows: list[str], count: int) -> Path:
    """A table of `count` rows drawn at random from `rows`."""
    draw = random.Random(1)
    with path.open("w") as file:
        file.write(header)
        for done in range(0, count, 10_000):
            file.writelines(draw.choices(rows, k=min(10_000, count - done)))
    return path


def resample(table: Path, folder: Path, count: int) -> Path:
    header, *rows = table.read_text().splitlines(keepends=True)
    return write_rows(folder / "cases.csv", header, rows, count)


def generate(folder: Path, row_count: int, cells: list[Callable[[], str]]) -> Path:
    header = ",".join(f"c{i}" for i in range(len(cells))) + "\n"
    distinct = min(row_count, 600_000 // len(cells))
    rows = [",".join(cell() for cell in cells) + "\n" for _ in range(distinct)]
    return write_rows(folder / "generated.csv", header, rows, row_count)


def label() -> str:
    return random.choice(["red", "green", "blue", "no", "?"])


def measurement() -> str:
    return f"{random.uniform(0, 100):.2f}"


def rare_flag() -> str:
    return "yes" if random.random() < 0.04 else ""


def compare_reading(name: str, table: Path) -> None:
    repeats = "20" if table.stat().st_size < 10e6 else "3"
    cells = [name, f"{table.stat().st_size / 1e6:.1f}"]
    for threads in "12":
        command = [str(BUILD / "tests" / "bench_read"), str(table), threads, repeats]
        bare, examples, cases = map(float, subprocess.check_output(command).split())
        cells += [f"{bare * 1e3:.1f}"] if threads == "1" else []
        cells += [f"{examples / bare:.2f}x", f"{cases / bare:.2f}x"]
    print_row(*cells)


def bench_reading(folder: Path) -> None:
    print_header(
        "Reading a CSV, as a multiple of a bare libcsv pass",
        *["table", "MB", "libcsv, ms", "examples, 1 thread", "cases, 1 thread"],
        *["examples, 2 threads", "cases, 2 threads"],
    )
    for name in ["splice", "letter", "spambase", "nursery", "mushroom", "adult"]:
        compare_reading(name, DATA / f"{name}.csv")
    compare_reading("adult, 500,000 rows", resample(DATA / "adult.csv", folder, 500_000))
    precise = [lambda: repr(random.gauss(0, 1))]
    compare_reading("17-digit numbers", generate(folder, 100_000, precise * 20))
    compare_reading("quoted labels", generate(folder, 200_000, [lambda: f'"{label()}"'] * 20))
    compare_reading("96% empty cells", generate(folder, 20_000, [rare_flag] * 400))
    compare_reading("5,000 columns", generate(folder, 2_000, [label, measurement] * 2_500))


def bench_growth(folder: Path) -> None:
    print_header(
        "`describe` as tables grow", "rows", "columns", "file, MB", "seconds", "memory, MB"
    )
    for rows, columns in [(10**6, 30), (10**7, 30), (10**4, 500), (10**4, 5_000)]:
        table = generate(folder, rows, [label, measurement] * (columns // 2))
        timing = time_command([CHARADE, "describe", table], repeats=1)
        size = f"{table.stat().st_size / 1e6:.0f}"
        print_row(
            f"{rows:,}", f"{columns:,}", size, f"{timing.seconds:.2f}", round(timing.megabytes)
        )


def bench_running(folder: Path) -> None:
    rscript = conda_environment("c50", "r-c50") / "bin" / "Rscript"
    print_header(
        f"`run` on {CASE_COUNT:,} rows: the whole command, beside C5.0 with the rows in memory",
        *["table", "C5.0 predict, s", "its C core, s", "run, s", "run, 1 thread, s"],
        *["against predict", "against the core", "memory, MB", "at 10% of the rows, MB"],
    )
    for name, goal in [("adult", "income"), ("letter", "class")]:
        table, rules = DATA / f"{name}.csv", folder / "rules.charade"
        subprocess.run(
            [CHARADE, "learn", table, "--goal", goal, "-o", rules, "--quiet"], check=True
        )
        tenth = time_command([CHARADE, "run", rules, resample(table, folder, CASE_COUNT // 10)], 1)
        cases = resample(table, folder, CASE_COUNT)
        ours = time_command([CHARADE, "run", rules, cases])
        alone = time_command([CHARADE, "run", rules, cases, "--threads", 1], repeats=3)
        script = Path(__file__).with_name("c50_predict.R")
        whole, core = map(float, subprocess.check_output([rscript, script, table, cases]).split())
        print_row(
            name,
            *[f"{seconds:.2f}" for seconds in [whole, core, ours.seconds, alone.seconds]],
            *[f"{seconds / ours.seconds:.0f}x" for seconds in [whole, core]],
            *[round(timing.megabytes) for timing in [ours, tenth]],
        )


def main() -> None:
    """The arguments name the parts to run; with none, all run."""
    parts = {"reading": bench_reading, "growth": bench_growth, "running": bench_running}
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
