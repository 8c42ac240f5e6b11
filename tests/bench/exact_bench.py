"""Exact systems: the whole command, beside pyfim 6.28 merely counting generators."""

import csv
import random
import subprocess
import tempfile
from pathlib import Path

from measure import (
    CHARADE,
    DATA,
    conda_environment,
    geometric_mean,
    print_header,
    print_row,
    time_command,
)

Setting = tuple[Path, int, int]  # a table, its minimum support and its maximum premise

SHORTEST_PEER_SECONDS = 0.05
VARIANTS: list[list[str]] = [[], ["--threads", "1"], ["--kernel", "avx2"]]

# Settings with no reference answer, on which nothing was tuned.
OTHER_SETTINGS = [
    ("nursery", 20, 99),
    ("mushroom", 10, 5),
    ("vote", 10, 99),
    ("soybean", 50, 99),
    ("kr-vs-kp", 1000, 99),
    ("kr-vs-kp", 300, 4),
    ("splice", 100, 3),
]


def write_table(path: Path, rows: list[list[str]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([[f"c{i}" for i in range(len(rows[0]))], *rows])
    return path


def shaped_settings(folder: Path) -> list[Setting]:
    """Random tables in which each fourth column follows from the two before it."""
    dice = random.Random(1)

    def row(columns: int, values: int, known: float) -> list[str]:
        drawn = [dice.randrange(values) if dice.random() < known else None for _ in range(columns)]
        for i in range(3, columns, 4):
            a, b = drawn[i - 1], drawn[i - 2]
            drawn[i] = None if a is None or b is None else (a + b) % values
        return ["?" if value is None else f"v{value}" for value in drawn]

    tall = write_table(folder / "tall.csv", [row(16, 3, 1) for _ in range(200_000)])
    wide = write_table(folder / "wide.csv", [row(1000, 3, 1) for _ in range(500)])
    sparse = write_table(folder / "sparse.csv", [row(400, 1, 0.04) for _ in range(20_000)])
    return [(tall, 500, 99), (wide, 30, 2), (sparse, 5, 99)]


def time_peer(table: Path, support: int, premise: int) -> float:
    python = conda_environment("pyfim", "pyfim=6.28") / "bin" / "python"
    script = Path(__file__).with_name("count_generators.py")
    command = [str(word) for word in (python, script, table, support, premise)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[1])


def compare(title: str, settings: list[Setting], folder: Path) -> None:
    columns = ["table", "support", "premise", "rules", "pyfim ms", "Charade ms", "MB"]
    print_header(title, *columns, "ratio", "one thread", "AVX2")
    output = folder / "rules.charade"
    ratios = []
    for table, support, premise in settings:
        peer = time_peer(table, support, premise)
        if peer < SHORTEST_PEER_SECONDS:
            continue
        limits = ["--min-support", support, "--max-premise", premise]
        command = [CHARADE, "learn", table, *limits, "-o", output]
        timings = [time_command([*command, *variant], 2 if peer > 2 else 5) for variant in VARIANTS]
        rules = sum(line.startswith("rule ") for line in output.read_text().splitlines())
        ratios.append([peer / timing.seconds for timing in timings])
        figures = [peer * 1e3, timings[0].seconds * 1e3, timings[0].megabytes]
        print_row(
            table.stem,
            support,
            premise,
            rules,
            *(f"{figure:.0f}" for figure in figures),
            *(f"{ratio:.1f}x" for ratio in ratios[-1]),
        )
    means = [geometric_mean(row[i] for row in ratios) for i in range(len(VARIANTS))]
    print_row("geometric mean", *[""] * (len(columns) - 1), *(f"{mean:.1f}x" for mean in means))


def compare_threads() -> None:
    print_header("Exact systems: threads", "job", "one thread", "two threads", "speed-up")
    for name, support, premise in [("kr-vs-kp", 1, 6), ("soybean", 5, 99)]:
        limits = ["--min-support", support, "--max-premise", premise]
        command = [CHARADE, "learn", DATA / f"{name}.csv", *limits, "--threads"]
        one, two = (time_command([*command, threads], 2).seconds for threads in (1, 2))
        job = f"{name}, support {support}, premise {premise}"
        print_row(job, f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x")


def main() -> None:
    with open(DATA / "exact-answers.tsv", newline="") as file:
        reference = [
            (DATA / f"{row['table']}.csv", int(row["min_support"]), int(row["max_premise"]))
            for row in csv.DictReader(file, delimiter="\t")
        ]
    with tempfile.TemporaryDirectory() as folder:
        compare("Exact systems: reference settings", reference, Path(folder))
        others = [(DATA / f"{name}.csv", low, high) for name, low, high in OTHER_SETTINGS]
        compare(
            "Exact systems: other settings", others + shaped_settings(Path(folder)), Path(folder)
        )
    compare_threads()


if __name__ == "__main__":
    main()
