#!/usr/bin/env python3
"""Writes three samples' examples again: seeded random cases, labelled by the stated rules.

Usage: generate.py CHARADE [FOLDER], where CHARADE is the program and FOLDER defaults to this one.
"""

import csv
import io
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent
EXAMPLES = 1000

Case = dict[str, str]


def pick(dice: random.Random, values: Sequence[object]) -> str:
    # Of the generator's methods, only random() is promised to stay the same between versions.
    return str(values[int(dice.random() * len(values))])


def visit(dice: random.Random) -> Case:
    organ = pick(dice, ["leaf", "leaf", "stem", "fruit", "root"])
    site = pick(dice, ["field", "greenhouse"])
    return {
        "organ": organ,
        "spots": "none" if organ == "root" else pick(dice, ["none", "brown", "yellow"]),
        "wilting": "false" if organ == "fruit" else pick(dice, ["false", "true"]),
        "humidity": pick(dice, ["low", "medium", "high"]),
        "age": pick(dice, range(5, 61)),
        "site": site,
        "hail": "false" if site == "greenhouse" else pick(dice, ["false", "true"]),
    }


def hand(dice: random.Random) -> Case:
    shapes = {
        "four": ["4-3-3-3", "4-4-3-2", "unbalanced"],
        "five": ["5-3-3-2", "unbalanced"],
        "six": ["unbalanced"],
        "seven": ["unbalanced"],
    }
    length = pick(dice, ["four", "four", "five", "five", "six", "seven", "seven"])
    return {
        "points": pick(dice, range(8, 25)),
        "shape": pick(dice, shapes[length]),
        "longest": pick(dice, ["spades", "hearts", "diamonds", "clubs"]),
        "length": length,
        "vulnerable": pick(dice, ["false", "true"]),
    }


def pump(dice: random.Random) -> Case:
    running = pick(dice, ["false", "true"])
    lamp = "true" if running == "true" else pick(dice, ["false", "true", "true"])
    inlet = int(pick(dice, range(5, 41)))
    rise = int(pick(dice, [*range(2, 18), *range(23, 39)]))
    return {
        "running": running,
        "lamp": lamp,
        "tripped": "false" if lamp == "true" else pick(dice, ["false", "true"]),
        "hums": pick(dice, ["false", "true", "true"]),
        "turns": pick(dice, ["false", "true"]),
        "noise": pick(dice, ["none", "none", "rattle", "rattle", "squeal"]),
        "inlet": str(inlet / 10),
        "outlet": str((inlet + rise) / 10),
        "drips": pick(dice, ["false", "true"]),
        "site": pick(dice, ["indoors", "outdoors"]),
        "age": pick(dice, range(1, 16)),
    }


def as_logged(case: Case) -> Case:
    """A help desk writes down the replies that led to the fault, and leaves the rest blank."""
    motor = ["lamp", "hums", "turns"]
    gauges = ["noise", "inlet", "outlet"]
    asked = {
        "supply": ["lamp", "tripped"],
        "short": ["lamp", "tripped"],
        "switch": ["lamp", "hums"],
        "capacitor": motor,
        "seized": [*motor, "age"],
        "bearing": ["noise"],
        "strainer": gauges,
        "impeller": [*gauges, "age"],
        "seal": [*gauges, "drips"],
        "none": [*gauges, "drips"],
    }
    kept = ["running", "site", *asked[case["fault"]], "fault", "repair"]
    return {name: value if name in kept else "" for name, value in case.items()}


def write_table(path: Path, rows: list[Case]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def label(charade: str, sample: str, cases: list[Case], goals: list[str]) -> list[Case]:
    description = (SAMPLES / sample / f"{sample}.charade").read_text()
    stated = (SAMPLES / sample / "stated.rules").read_text()
    with tempfile.TemporaryDirectory() as scratch:
        rules, table = Path(scratch, "rules.charade"), Path(scratch, "cases.csv")
        rules.write_text(re.sub(r"(?m)^examples .*", "", description) + stated)
        write_table(table, cases)
        output = subprocess.check_output([charade, "run", rules, table, "--quiet"], text=True)
    answers = csv.DictReader(io.StringIO(output))
    return [
        case | {goal: answer[goal] for goal in goals}
        for case, answer in zip(cases, answers, strict=True)
    ]


def main(charade: str, folder: Path) -> None:
    samples: list[tuple[str, str, Callable[[random.Random], Case], list[str]]] = [
        ("tomato", "visits.csv", visit, ["disease", "remedy"]),
        ("bridge", "hands.csv", hand, ["opening", "bid"]),
        ("pump", "calls.csv", pump, ["fault", "repair"]),
    ]
    for sample, table, draw, goals in samples:
        dice = random.Random(1)
        rows = label(charade, sample, [draw(dice) for _ in range(EXAMPLES)], goals)
        if sample == "pump":
            rows = [as_logged(row) for row in rows]
        (folder / sample).mkdir(exist_ok=True)
        write_table(folder / sample / table, rows)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]) if len(sys.argv) == 3 else SAMPLES)
