"""Classifiers, lists and scorecards: accuracy and size beside the peers, and time beside theirs.

Arguments choose among `noisy`, `accuracy`, `lists`, `points`, `lightgbm`, `c50`, `jrip` and
`threads` (default: all). `chart` measures accuracy and also writes docs/accuracy.svg.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from accuracy_chart import Score, chart
from folds import Figures, cross_validate, goal_of, overall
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
WEKA = Path("/usr/share/java/weka.jar")


def recorded(file: str, peer: str) -> dict[Path, Figures]:
    """A peer's figures on each table of a folder."""
    with (DATA / file).open() as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["peer"] == peer]
    return {
        (DATA / file).with_name(f"{row['dataset']}.csv"): Figures(
            float(row["accuracy"]),
            float(row.get("auc") or "nan"),
            float(row.get("log_loss") or "nan"),
            float(row.get("size") or row["conditions"]),
        )
        for row in rows
    }


def clean(peer: str) -> dict[Path, Figures]:
    return recorded("classifier-peers.tsv", peer)


def noisy(peer: str) -> dict[Path, Figures]:
    return recorded("noisy/peers.tsv", peer)


def tables_of(fewest: int, most: int = 10**9) -> list[Path]:
    tables = [*clean("JRip"), *noisy("JRip")]
    return [table for table in tables if fewest < table.read_text().count("\n") <= most + 1]


def learn_command(table: Path, *flags: object) -> list[object]:
    return [CHARADE, "learn", table, "--goal", goal_of(table), *flags]


def compare(
    title: str,
    cell: str,
    ours: dict[str, list[str]],
    peers: dict[str, dict[Path, Figures]],
    folder: Path,
) -> dict[str, Figures]:
    """Prints a row for each table of the first peer, and returns our means."""
    print_header(title, "table", *ours, *peers)
    rows = []
    for table in next(iter(peers.values())):
        rows.append([cross_validate(table, flags, folder) for flags in ours.values()])
        rows[-1] += [figures[table] for figures in peers.values()]
        print_row(table.stem, *map(cell.format, rows[-1]))
    means = [overall(column) for column in zip(*rows, strict=True)]
    print_row("mean", *map(cell.format, means))
    return dict(zip(ours, means, strict=False))


BY_SIZE = {size: ["--size", size] for size in SIZES}
ACCURACY = "{0.accuracy:.2%}, {0.size:,.1f}"
PROBABILITY = "{0.auc:.4f}, {0.log_loss:.4f}, {0.size:,.1f}"


def measure_accuracy(folder: Path, draw: bool) -> None:
    peers = {PEERS[peer]: clean(peer) for peer in ("C5.0rules", "RandomForest")}
    means = compare("Clean tables: accuracy, size", ACCURACY, BY_SIZE, peers, folder)
    if draw:
        ours = {f"Charade {size}": Score(f.accuracy, f.size) for size, f in means.items()}
        others = {name: overall(list(clean(peer).values())) for peer, name in PEERS.items()}
        theirs = {name: Score(f.accuracy, f.size) for name, f in others.items()}
        (ROOT / "docs" / "accuracy.svg").write_text(chart(ours, theirs))


def measure_lists(folder: Path) -> None:
    for name, peer in ("clean", clean("JRip")), ("noisy", noisy("JRip")):
        ours = {"list": ["--method", "list"]}
        compare(f"Lists, {name} tables: accuracy, size", ACCURACY, ours, {"JRip": peer}, folder)


def measure_points(folder: Path) -> None:
    two_classes = noisy("EBM")
    peer = {table: figures for table, figures in noisy("logistic").items() if table in two_classes}
    ours = {"8 rules with points": ["--points", "--max-rules", "8"]}
    compare("Scorecards: AUC, log loss, size", PROBABILITY, ours, {"logistic": peer}, folder)


def race(
    title: str, tables: Sequence[Path], theirs: Sequence[float], ours: dict[str, list[str]]
) -> None:
    print_header(title, "table", "peer", *ours)
    ratios: dict[str, list[float]] = {name: [] for name in ours}
    for table, peer in zip(tables, theirs, strict=True):
        cells = []
        for name, flags in ours.items():
            seconds = time_command(learn_command(table, *flags), 3 if peer > 0.5 else 10).seconds
            ratios[name].append(peer / seconds)
            cells.append(f"{1000 * seconds:.1f} ms ({peer / seconds:.1f}x)")
        print_row(table.stem, f"{1000 * peer:,.1f} ms", *cells)
    print_row("geometric mean", "", *(f"{geometric_mean(r):.1f}x" for r in ratios.values()))


def seconds_from(*command: str | Path) -> list[float]:
    return [float(word) for word in subprocess.check_output(command).split()]


VARIANTS = {"default": [], "one thread": ["--threads", "1"], "AVX2": ["--kernel", "avx2"]}


def race_lightgbm() -> None:
    python = conda_environment("lightgbm", "lightgbm", "scikit-learn", "pandas") / "bin" / "python"
    tables = list(noisy("LightGBM"))
    theirs = seconds_from(python, Path(__file__).with_name("lightgbm_fit.py"), *tables)
    race("The whole command beside LightGBM's default fit", tables, theirs, VARIANTS)


def write_sensors(path: Path, rows: int) -> Path:
    """Nine whole numbers and seven classes, three of them rare; one label in 5,000 is wrong."""
    chance = random.Random(1)
    spreads = [chance.uniform(5, 40) for _ in range(9)]
    with path.open("w") as file:
        file.write("".join(f"x{column}," for column in range(9)) + "class\n")
        for _ in range(rows):
            cells = [round(chance.gauss(0, spread)) for spread in spreads]
            z = [cell / spread for cell, spread in zip(cells, spreads, strict=True)]
            tests = [
                z[7] < -3.3 and z[2] > 0,
                z[5] > 3.2 and z[0] < -0.3,
                z[1] < -2.5 and z[3] > 1.2,
                z[1] > 2.2 and z[6] < -0.5,
                z[0] > 0.3 and z[8] > 1.1,
                z[0] > 1,
                True,
            ]
            label = chance.randrange(4, 7) if chance.random() < 0.0002 else tests.index(True)
            file.write("".join(f"{cell}," for cell in cells) + f"c{label}\n")
    return path


def race_c50(folder: Path) -> None:
    rscript = conda_environment("c50", "r-c50") / "bin" / "Rscript"
    tall = [write_sensors(folder / f"sensors-{rows}.csv", rows) for rows in (50_000, 500_000)]
    tables = [*tables_of(10_000), *tall]
    theirs = seconds_from(rscript, Path(__file__).with_name("c50_core.R"), "2", *tables)
    race("The whole command beside C5.0's C core", tables, theirs, VARIANTS)


def jrip_seconds(table: Path) -> float:
    """As Weka reports it: without starting Java or reading the table."""
    command = ["java", "-cp", WEKA, "weka.classifiers.rules.JRip", "-no-cv", "-t", table]
    report = subprocess.check_output([str(word) for word in command], text=True)
    return float(report.split("Time taken to build model:")[1].split()[0])


def race_jrip() -> None:
    install = ". tests/support/packages.sh && install_debian weka"
    subprocess.run(["sh", "-c", install], cwd=ROOT, check=True)
    tables = tables_of(4000, 20_000)  # JRip takes minutes on the others
    theirs = [jrip_seconds(table) for table in tables]
    race("The whole command beside JRip", tables, theirs, {"list": ["--method", "list"]})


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


def main(chosen: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        title = "Noisy tables: AUC, log loss, size"
        parts: dict[str, Callable[[], object]] = {
            "noisy": lambda: compare(
                title, PROBABILITY, BY_SIZE, {"LightGBM": noisy("LightGBM")}, folder
            ),
            "accuracy": lambda: measure_accuracy(folder, draw=False),
            "lists": lambda: measure_lists(folder),
            "points": lambda: measure_points(folder),
            "lightgbm": race_lightgbm,
            "c50": lambda: race_c50(folder),
            "jrip": race_jrip,
            "threads": lambda: measure_threads(folder),
        }
        for name in chosen or parts:
            if name == "chart":
                measure_accuracy(folder, draw=True)
            else:
                parts[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
