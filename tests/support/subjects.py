"""Rule systems with typed cases and the answers of `run`, for comparing other engines with it."""

import csv
import io
import json
import os
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import ROOT, SHARED, CharadeTest

RANDOM_SYSTEM = Path(os.environ.get("CHARADE_BUILD", ROOT / "build")) / "tests" / "random_system"
ALL_FEATURES = (1 << 15) - 1
DERIVED = 1 << 15  # apart, since an engine that reckons in decimals cannot agree to the last bit
INDICATORS = 1 << 16

Cell = str | float | bool | None


@dataclass
class Subject:
    name: str
    rules: Path
    table: Path
    kinds: dict[str, str]  # of each attribute: "text", "boolean", "number" or "date"
    goals: list[str]
    cases: list[dict[str, Cell]]
    outputs: list[str]
    expected: list[dict[str, str]]  # the rows of `run`
    classes: dict[
        str, list[str]
    ]  # of each output that has probabilities: its columns in `expected`

    def own_column(self, name: str) -> str:
        """The columns that `run` adds give way to attributes."""
        while name in self.kinds:
            name += "_"
        return name


class Results(NamedTuple):
    """An engine's names for what it says of one output."""

    answer: str
    certainty: str | None
    probabilities: list[str]


def typed(kind: str, text: str) -> Cell:
    if text in ("", "?"):
        return None
    if kind == "boolean":
        return text.lower() in ("true", "t", "yes", "y", "1")
    return float(text) if kind == "number" else re.sub(r"^'(?=[-+=@])", "", text)


def load(test: CharadeTest, name: str, rules: Path, table: Path, decodes: bool = True) -> Subject:
    """A table with cells that are not plain cannot be decoded, and leaves `cases` empty."""
    system = json.loads(test.charade("compile", rules, "--to", "json").stdout)
    kinds = {
        each["name"]: each["type"] if each["type"] in ("boolean", "number", "date") else "text"
        for each in system["attributes"]
    }
    with table.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file)) if decodes else []
    cases = [{key: typed(kind, row.get(key, "")) for key, kind in kinds.items()} for row in rows]
    result = test.charade("run", rules, table, "--probabilities", status=None)
    expected = list(csv.DictReader(io.StringIO(result.stdout))) or test.answers(rules, table)
    headings = [re.sub(r"^'(?=[-+=@])", "", heading) for heading in expected[0]]
    expected = [dict(zip(headings, row.values(), strict=True)) for row in expected]
    outputs = [heading for heading in headings if heading in kinds]
    classes = {each: [h for h in headings if h.startswith(f"P({each}=")] for each in outputs}
    return Subject(name, rules, table, kinds, system["goals"], cases, outputs, expected, classes)


def features_of(seed: int) -> int:
    """Every other system has all features; the rest have those that their seed chooses."""
    features = ALL_FEATURES if seed % 2 else random.Random(seed).randint(0, ALL_FEATURES)
    return features | (INDICATORS if seed % 5 == 4 else 0)


def random_subjects(test: CharadeTest, count: int, more: int = 0) -> Iterator[Subject]:
    for seed in range(count):
        folder = test.folder / f"seed{seed}"
        folder.mkdir()
        test.execute(
            RANDOM_SYSTEM, seed, folder, features_of(seed) | (more if seed % 3 == 0 else 0)
        )
        yield load(test, f"seed {seed}", folder / "system.charade", folder / "cases.csv")


def learned_subject(
    test: CharadeTest, table: str, rows: int, *options: str, goal: bool = True
) -> Subject:
    """Learned from a reference table. Its cases are rows of that table, two in three with some
    cells blanked or taken from another row, which gives unknowns and conflicts."""
    source, rules = SHARED / "data" / f"{table}.csv", test.folder / f"{table}.charade"
    header, *body = csv.reader(source.read_text().splitlines())
    test.charade("learn", source, "-o", rules, *(["--goal", header[-1]] if goal else []), *options)
    cases = test.folder / f"{table}.csv"
    with cases.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for i in range(rows):
            row, other = list(body[i * 7919 % len(body)]), body[i * 104729 % (len(body) - 1)]
            for j in range(i % 4, len(row), 4):
                row[j] = (row[j], "?", other[j])[i % 3]
            writer.writerow(row)
    return load(test, table, rules, cases)


def learned_subjects(test: CharadeTest, rows: int) -> Iterator[Subject]:
    for table in ("iris", "vote", "credit-g", "soybean", "letter"):
        yield learned_subject(test, table, rows)
    yield learned_subject(test, "people", rows, goal=False)
    yield learned_subject(test, "car", rows, "--method", "exact")
    yield learned_subject(test, "mushroom", rows // 4, "--min-support", "1000", goal=False)


def compare(
    test: CharadeTest,
    subject: Subject,
    rows: Sequence[Mapping[str, Cell]],
    columns: Mapping[str, Results],
) -> None:
    test.assertEqual(len(rows), len(subject.cases))
    test.assertEqual(list(columns), subject.outputs)
    decisions = sum(each.certainty is not None for each in columns.values())
    for case, row, expected in zip(subject.cases, rows, subject.expected, strict=True):
        for output, (answer, certainty, probabilities) in columns.items():
            kind, got = subject.kinds[output], row[answer]
            got = typed(kind, got) if kind == "boolean" and isinstance(got, str) else got
            test.assertEqual(got, typed(kind, expected[output]), f"{output} of {case}")
            if certainty:
                heading = "certainty" if decisions == 1 else f"{output}_certainty"
                wanted = float(expected[subject.own_column(heading)] or -1)
                value = -1 if row[certainty] is None else float(row[certainty] or 0)
                test.assertAlmostEqual(value, wanted, delta=0.00051, msg=f"{output} of {case}")
            headings = subject.classes[output]  # none where no rule gives a probability
            for column, heading in zip(probabilities, headings, strict=bool(headings)):
                value = -1 if row[column] is None else float(row[column] or 0)
                wanted = float(expected[heading] or -1)
                test.assertAlmostEqual(value, wanted, delta=2e-5, msg=f"{heading} of {case}")
        conflict = bool(expected.get(subject.own_column("conflict")))
        test.assertEqual(row.get("conflict_cause") is not None, conflict, case)


def sql_columns(subject: Subject) -> dict[str, str]:
    """The column of each attribute: goals first, a number added where only the case differs."""
    columns: dict[str, str] = {}
    for name in [*subject.goals, *subject.kinds]:
        if name not in columns:
            taken = name.casefold() in (other.casefold() for other in columns)
            columns[name] = f"{name}_2" if taken else name
    return columns


def sql_results(subject: Subject, query: str) -> dict[str, Results]:
    """The result columns that the query's heading lists, for `compare`."""
    results = {}
    found = re.findall(r"^--   .*: (predicted_[\w, ]+)$", query, re.MULTILINE)
    for output, names in zip(subject.outputs, found, strict=True):
        answer, *others = names.split(", ")
        certainty = next((name for name in others if name.startswith("certainty_")), None)
        probabilities = [name for name in others if name.startswith("probability_")]
        results[output] = Results(answer, certainty, probabilities)
    return results
