"""Consistent exact systems beside CART, on the same folds. An unanswered case counts as wrong."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from accuracy_chart import Score
from classifier_bench import clean
from folds import FOLDS, charade, goal_of
from measure import geometric_mean, print_header, print_row


def cross_validate(table: Path, folder: Path) -> Score:
    """Row i is tested in fold i mod 5. A set counts once, as it does for CART."""
    header, *rows = table.read_text().splitlines(keepends=True)
    train, test = folder / "train.csv", folder / "test.csv"
    results = []
    for fold in range(FOLDS):
        train.write_text(header + "".join(row for i, row in enumerate(rows) if i % FOLDS != fold))
        test.write_text(header + "".join(rows[fold::FOLDS]))
        flags = ["--goal", goal_of(table), "--consistent", "--test", str(test), "--json"]
        results.append(json.loads(charade("eval", train, *flags)))
    return Score(*(statistics.mean(r[key] for r in results) for key in ("accuracy", "conditions")))


def print_scores(name: str, *scores: Score) -> None:
    print_row(name, *(f"{score.accuracy:.2%}, {score.conditions:,.0f}" for score in scores))


def overall(scores: list[Score]) -> Score:
    return Score(
        statistics.mean(score.accuracy for score in scores),
        geometric_mean(score.conditions for score in scores),
    )


def main() -> None:
    """Arguments choose among the tables."""
    print_header("Consistent systems: accuracy, conditions", "table", "--consistent", "CART")
    ours, trees = [], []
    with tempfile.TemporaryDirectory() as folder:
        for table, tree in clean("CART").items():
            if len(sys.argv) == 1 or table.stem in sys.argv:
                ours.append(cross_validate(table, Path(folder)))
                trees.append(Score(tree.accuracy, tree.size))
                print_scores(table.stem, ours[-1], trees[-1])
    print_scores("mean", overall(ours), overall(trees))


if __name__ == "__main__":
    main()
