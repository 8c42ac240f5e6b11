"""Classifiers: accuracy and size beside the peers, and time beside C5.0's C core.

Arguments choose among `accuracy`, `speed` and `threads` (default: all three). `chart` measures
accuracy and also writes docs/accuracy.svg.
"""

import csv
import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from accuracy_chart import Score, chart
from measure import (
    CHARADE,
    DATA,
    ROOT,
    conda_environment,
    geometric_mean,
    print_header,
    print_row,
    time_command,
)

SIZES = ("small", "medium", "large")
PEERS = {
    "C5.0rules": "C5.0 rules",
    "JRip": "JRip",
    "PART": "PART",
    "CART": "CART",
    "RandomForest": "random forest",
}
FOLDS = 5
LARGE_ROWS = 4000


def peer_rows() -> list[dict[str, str]]:
    with (DATA / "classifier-peers.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def goal_of(table: Path) -> str:
    with table.open() as file:
        return file.readline().strip().split(",")[-1]


def learn_command(table: Path, *flags: object) -> list[object]:
    return [CHARADE, "learn", table, "--goal", goal_of(table), *flags]


def cross_validate(table: Path, size: str, folder: Path) -> Score:
    """Row i is tested in fold i mod 5, as it was for the peers."""
    header, *rows = table.read_text().splitlines(keepends=True)
    train, test = folder / "train.csv", folder / "test.csv"
    results = []
    for fold in range(FOLDS):
        train.write_text(header + "".join(row for i, row in enumerate(rows) if i % FOLDS != fold))
        test.write_text(header + "".join(rows[fold::FOLDS]))
        flags = ["--goal", goal_of(table), "--size", size, "--test", str(test), "--json"]
        results.append(json.loads(subprocess.check_output([CHARADE, "eval", train, *flags])))
    return Score(*(statistics.mean(r[key] for r in results) for key in ("accuracy", "conditions")))


def overall(scores: Sequence[Score]) -> Score:
    return Score(
        statistics.mean(score.accuracy for score in scores),
        geometric_mean(score.conditions for score in scores),
    )


def cell(score: Score) -> str:
    return f"{score.accuracy:.2%}, {score.conditions:,.0f}"


def measure_accuracy(folder: Path) -> tuple[dict[str, Score], dict[str, Score]]:
    peers: dict[str, dict[str, Score]] = {name: {} for name in PEERS.values()}
    for row in peer_rows():
        score = Score(float(row["accuracy"]), float(row["conditions"]))
        peers[PEERS[row["peer"]]][row["dataset"]] = score
    shown = ("C5.0 rules", "random forest")
    print_header("Classifiers: accuracy, conditions", "table", *SIZES, *shown)
    ours: dict[str, list[Score]] = {size: [] for size in SIZES}
    for name in peers[shown[0]]:
        for size in SIZES:
            ours[size].append(cross_validate(DATA / f"{name}.csv", size, folder))
        scores = [ours[size][-1] for size in SIZES] + [peers[peer][name] for peer in shown]
        print_row(name, *map(cell, scores))
    our_means = {f"Charade {size}": overall(scores) for size, scores in ours.items()}
    peer_means = {name: overall(list(scores.values())) for name, scores in peers.items()}
    print_row("mean", *map(cell, [*our_means.values(), *(peer_means[peer] for peer in shown)]))
    return our_means, peer_means


def measure_speed() -> None:
    rows = {row["dataset"]: int(row["rows"]) for row in peer_rows()}
    tables = [DATA / f"{name}.csv" for name, count in rows.items() if count >= LARGE_ROWS]
    rscript = conda_environment("c50", "r-c50") / "bin" / "Rscript"
    script = Path(__file__).with_name("c50_core.R")
    theirs = map(float, subprocess.check_output([rscript, script, "2", *tables]).split())
    variants = {"default": [], "one thread": ["--threads", "1"], "AVX2": ["--kernel", "avx2"]}
    print_header("Classifiers: the whole command beside C5.0's C core", "table", "C5.0", *variants)
    ratios: dict[str, list[float]] = {name: [] for name in variants}
    for table, peer in zip(tables, theirs, strict=True):
        cells = []
        for name, flags in variants.items():
            seconds = time_command(learn_command(table, *flags), 3 if peer > 0.5 else 10).seconds
            ratios[name].append(peer / seconds)
            cells.append(f"{1000 * seconds:.1f} ms ({peer / seconds:.1f}x)")
        print_row(table.stem, f"{1000 * peer:.1f} ms", *cells)
    print_row("geometric mean", "", *(f"{geometric_mean(r):.1f}x" for r in ratios.values()))


def write_blobs(path: Path, rows: int, columns: int, classes: int) -> Path:
    """Overlapping Gaussian classes, which differ in the first 20 columns."""
    chance = random.Random(1)
    centres = [
        [chance.gauss(0, 0.6) if column < 20 else 0 for column in range(columns)]
        for _ in range(classes)
    ]
    with path.open("w") as file:
        file.write("".join(f"x{column}," for column in range(columns)) + "class\n")
        for _ in range(rows):
            label = chance.randrange(classes)
            file.write(
                "".join(f"{chance.gauss(x, 1):.2f}," for x in centres[label]) + f"c{label}\n"
            )
    return path


def measure_threads(folder: Path) -> None:
    jobs = {
        "250,000 rows, 2 classes": learn_command(write_blobs(folder / "tall.csv", 250_000, 20, 2)),
        "5,000 columns": learn_command(write_blobs(folder / "wide.csv", 2000, 5000, 3)),
        "200 classes": learn_command(write_blobs(folder / "many.csv", 10_000, 20, 200)),
    }
    print_header("Classifiers: threads", "job", "one thread", "two threads", "speed-up")
    for name, command in jobs.items():
        one, two = (time_command([*command, "--threads", n], 1).seconds for n in (1, 2))
        print_row(name, f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x")


def main(parts: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if "accuracy" in parts or "chart" in parts:
            ours, peers = measure_accuracy(Path(scratch))
            if "chart" in parts:
                (ROOT / "docs" / "accuracy.svg").write_text(chart(ours, peers))
        if "speed" in parts:
            measure_speed()
        if "threads" in parts:
            measure_threads(Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:] or ["accuracy", "speed", "threads"])
