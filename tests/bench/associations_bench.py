"""Associations: the whole command, beside pyfim 6.28 mining all rules from lists in memory."""

import itertools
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

Setting = tuple[Path, int, float, int]  # a file, its minimum support and confidence, and premise

TABLES = [
    ("mushroom", 100, 0.8, 3),
    ("mushroom", 400, 0.9, 4),
    ("kr-vs-kp", 300, 0.9, 3),
    ("splice", 100, 0.6, 3),
    ("soybean", 30, 0.9, 3),
    ("nursery", 20, 0.6, 4),
]


def write_baskets(path: Path, count: int, items: int, skew: float) -> Path:
    """Items of Zipf-like popularity, and in every other basket most of one of 200 bundles."""
    dice = random.Random(1)
    names = [f"item{i}" for i in range(items)]
    weights = list(itertools.accumulate((rank + 10) ** -skew for rank in range(items)))
    bundles = [dice.sample(names, dice.randint(2, 4)) for _ in range(200)]
    with path.open("w") as file:
        for _ in range(count):
            basket = dice.choices(names, cum_weights=weights, k=dice.randint(3, 15))
            if dice.random() < 0.5:
                basket += [item for item in dice.choice(bundles) if dice.random() < 0.85]
            print(",".join(dict.fromkeys(basket)), file=file)
    return path


def count_rules(path: Path) -> int:
    return sum(line.startswith("rule ") for line in path.read_text().splitlines())


def compare(title: str, settings: list[Setting], output: Path, *flags: str) -> None:
    columns = ["file", "support", "confidence", "premise", "pyfim rules", "Charade rules"]
    columns += ["pyfim ms", "Charade ms", "MB"]
    print_header(title, *columns, "ratio", "one thread")
    python = conda_environment("pyfim", "pyfim=6.28") / "bin" / "python"
    script = Path(__file__).with_name("mine_rules.py")
    ratios = []
    for setting in settings:
        path, support, confidence, premise = setting
        peer = [str(word) for word in (python, script, *setting, *flags)]
        rules, seconds = subprocess.check_output(peer, text=True).split()
        limits = [
            "--min-support",
            support,
            "--min-confidence",
            confidence,
            "--max-premise",
            premise,
        ]
        command = [CHARADE, "learn", path, *flags, *limits, "-o", output]
        timings = [time_command([*command, *threads], 3) for threads in ([], ["--threads", "1"])]
        ratios.append([float(seconds) / timing.seconds for timing in timings])
        figures = [float(seconds) * 1e3, timings[0].seconds * 1e3, timings[0].megabytes]
        print_row(
            path.stem,
            *setting[1:],
            rules,
            count_rules(output),
            *(f"{figure:.0f}" for figure in figures),
            *(f"{ratio:.1f}x" for ratio in ratios[-1]),
        )
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    print_row("geometric mean", *[""] * (len(columns) - 1), *(f"{mean:.1f}x" for mean in means))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output = folder / "rules.charade"
        tables = [(DATA / f"{row[0]}.csv", *row[1:]) for row in TABLES]
        compare("Associations: dense tables", tables, output)
        skewed = write_baskets(folder / "100k-by-1k.csv", 100_000, 1000, 1)
        flat = write_baskets(folder / "100k-by-10k.csv", 100_000, 10_000, 0.5)
        million = write_baskets(folder / "1m-by-10k.csv", 1_000_000, 10_000, 1)
        baskets = [(skewed, 20, 0.5, 3), (skewed, 200, 0.5, 2), (flat, 10, 0.5, 3)]
        baskets.append((million, 100, 0.5, 3))
        compare("Associations: sparse baskets", baskets, output, "--baskets")

        print_header("Associations: no limit given", "file", "rules", "seconds", "MB")
        command = [CHARADE, "learn", million, "--baskets", "--min-confidence", 0.5, "-o", output]
        timing = time_command(command, 1)
        figures = f"{timing.seconds:.1f}", f"{timing.megabytes:.0f}"
        print_row(million.stem, count_rules(output), *figures)


if __name__ == "__main__":
    main()
