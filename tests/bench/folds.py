"""Cross-validation on the folds that the peers had, scored from the answers of `charade run`."""

import csv
import io
import itertools
import math
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from json import loads
from pathlib import Path

from measure import CHARADE, geometric_mean

FOLDS = 5
LEAST_PROBABILITY = 0.0001


@dataclass(frozen=True)
class Figures:
    accuracy: float
    auc: float
    log_loss: float
    size: float


def overall(tables: Sequence[Figures]) -> Figures:
    return Figures(
        statistics.fmean(table.accuracy for table in tables),
        statistics.fmean(table.auc for table in tables),
        statistics.fmean(table.log_loss for table in tables),
        geometric_mean(table.size for table in tables),
    )


def goal_of(table: Path) -> str:
    with table.open() as file:
        return file.readline().strip().split(",")[-1]


def charade(*arguments: object) -> str:
    return subprocess.check_output([CHARADE, *map(str, arguments), "--quiet"], text=True)


def auc_of(scored: list[tuple[float, bool]]) -> float:
    below = wins = 0.0
    for _, group in itertools.groupby(sorted(scored), key=lambda pair: pair[0]):
        labels = [label for _, label in group]
        negatives = len(labels) - sum(labels)
        wins += sum(labels) * (below + negatives / 2)
        below += negatives
    return wins / below / (len(scored) - below)


def cross_validate(table: Path, flags: Sequence[str], folder: Path) -> Figures:
    """Row i is tested in fold i mod 5, and the answers are pooled. A set counts for each value."""
    header, *rows = table.read_text().splitlines(keepends=True)
    train, test, model = folder / "train.csv", folder / "test.csv", folder / "model.charade"
    goal, size = goal_of(table), 0
    labels: list[str] = []
    answers: list[dict[str, str]] = []
    for fold in range(FOLDS):
        train.write_text(header + "".join(row for i, row in enumerate(rows) if i % FOLDS != fold))
        test.write_text(header + "".join(rows[fold::FOLDS]))
        charade("learn", train, "--goal", goal, "-o", model, *flags)
        for rule in loads(charade("compile", model, "--to", "json"))["rules"]:
            values = [condition.get("value") for condition in rule["if"]]
            size += sum(len(value) if isinstance(value, list) else 1 for value in values)
        labels += [row.strip().rsplit(",", 1)[1] for row in rows[fold::FOLDS]]
        answers += csv.DictReader(io.StringIO(charade("run", model, test, "--probabilities")))
    chances = {k: [float(a.get(f"P({goal}={k})", 0)) for a in answers] for k in sorted(set(labels))}
    floored = {k: [max(p, LEAST_PROBABILITY) for p in column] for k, column in chances.items()}
    totals = list(map(sum, zip(*floored.values(), strict=True)))
    return Figures(
        statistics.fmean(a[goal] == label for a, label in zip(answers, labels, strict=True)),
        statistics.fmean(
            auc_of([(p, label == k) for p, label in zip(column, labels, strict=True)])
            for k, column in chances.items()
        ),
        statistics.fmean(math.log(totals[i] / floored[k][i]) for i, k in enumerate(labels)),
        size / FOLDS,
    )
