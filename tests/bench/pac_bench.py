"""k-CNF learning on planted 3-CNFs: the whole command, and the learning beside a plain loop."""

import tempfile
from pathlib import Path

from figures import program_figures
from measure import CHARADE, print_header, print_row, time_command

# Variables, examples, planted clauses.
SHAPES = [(100, 100_000, 30), (100, 100_000, 100), (100, 100_000, 200), (30, 1_000_000, 40)]


def main() -> None:
    print_header(
        "k-CNF, k = 3",
        *("variables", "examples", "planted", "survivors", "whole command", "memory"),
        *("batching rows", "learning", "plain loop", "ratio", "ratio, AVX2, one thread"),
    )
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "planted.csv"
        for shape in SHAPES:
            figures = program_figures("kcnf", *shape, table)
            whole = time_command(
                [CHARADE, "learn", table, "--method", "kcnf", "--max-premise", 3], repeats=3
            )
            print_row(
                *(f"{count:,}" for count in (*shape, int(figures["survivors"]))),
                f"{whole.seconds * 1000:.0f} ms",
                f"{whole.megabytes:.0f} MB",
                *(f"{figures[name] * 1000:.1f} ms" for name in ("best_loading", "best", "plain")),
                *(f"{figures['plain'] / figures[name]:.0f}x" for name in ("best", "avx2")),
            )


if __name__ == "__main__":
    main()
