"""Exact systems: the whole command, beside pyfim 6.28 merely counting generators."""

import csv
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

SHORTEST_PEER_SECONDS = 0.05
VARIANTS: list[list[str]] = [[], ["--threads", "1"], ["--kernel", "avx2"]]

# Settings with no reference answer, on which nothing was tuned.
OTHER_SETTINGS = [
    ("nursery", 20, 99),
    ("mushroom", 10, 5),
    ("vote", 10, 99),
    ("soybean", 50, 99),
    ("kr-vs-kp", 1000, 99),
    ("kr-vs-kp", 300, 5),
    ("splice", 60, 4),
]


def time_peer(table: Path, support: int, premise: int) -> float:
    python = conda_environment("pyfim", "pyfim=6.28") / "bin" / "python"
    script = Path(__file__).with_name("count_generators.py")
    command = [str(word) for word in (python, script, table, support, premise)]
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[1])


def compare(title: str, settings: list[tuple[str, int, int]], folder: Path) -> None:
    columns = ["table", "support", "premise", "rules", "pyfim ms", "Charade ms", "MB"]
    print_header(title, *columns, "ratio", "one thread", "AVX2")
    output = folder / "rules.charade"
    ratios = []
    for name, support, premise in settings:
        table = DATA / f"{name}.csv"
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
            name,
            support,
            premise,
            rules,
            *(f"{figure:.0f}" for figure in figures),
            *(f"{ratio:.1f}x" for ratio in ratios[-1]),
        )
    means = [geometric_mean(row[i] for row in ratios) for i in range(len(VARIANTS))]
    print_row("geometric mean", *[""] * (len(columns) - 1), *(f"{mean:.1f}x" for mean in means))


def main() -> None:
    with open(DATA / "exact-answers.tsv", newline="") as file:
        reference = [
            (row["table"], int(row["min_support"]), int(row["max_premise"]))
            for row in csv.DictReader(file, delimiter="\t")
        ]
    with tempfile.TemporaryDirectory() as folder:
        compare("Exact systems: reference settings", reference, Path(folder))
        compare("Exact systems: other settings", OTHER_SETTINGS, Path(folder))


if __name__ == "__main__":
    main()
