"""Tables with a planted concept, and plain readings of the rules learned from them."""

import csv
import operator
import random
import struct

from harness import CharadeTest

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">": operator.gt,
    "in": lambda value, values: value in values,
    "not in": lambda value, values: value not in values,
}


def holds(condition, row):
    value = row[condition["attribute"]]
    if condition["op"] == "is unknown" or value == "?":
        return condition["op"] == "is unknown" and value == "?"
    return COMPARISONS[condition["op"]](value, condition["value"])


def as_float(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def covered(premise, rows):
    return [row for row in rows if all(holds(condition, row) for condition in premise)]


def with_premise(model):
    """Less the priors, and the rule for a case with nothing known, which no example meets."""
    return [rule for rule in model["rules"] if rule["if"] and rule["covers"]]


def size(rules):
    values = [condition.get("value") for rule in rules for condition in rule["if"]]
    return sum(len(value) if isinstance(value, list) else 1 for value in values)


def attributes_used(model):
    return {condition["attribute"] for rule in model["rules"] for condition in rule["if"]}


def noisy_rows(count, seed=1):
    """Three classes from numbers and names, with noise and missing values."""
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        x, y, colour = chance.random(), chance.gauss(0, 1), chance.choice("abcdef")
        label = "p" if x > 0.6 and colour in "abc" else "q" if y < -0.3 or colour == "f" else "r"
        row = {"x": round(x, 4), "y": round(y, 2), "colour": colour, "n": chance.randrange(5)}
        row = {name: "?" if chance.random() < 0.04 else value for name, value in row.items()}
        rows.append(row | {"class": chance.choice("pqr") if chance.random() < 0.1 else label})
    return rows


def parity(count):
    return lambda bits: sum(bits[-count:]) % 2


def multiplexer(address):
    return lambda bits: bits[address + sum(bit << i for i, bit in enumerate(bits[:address]))]


def random_bits(chance, count, width):
    return [[chance.randrange(2) for _ in range(width)] for _ in range(count)]


def labelled(cases, concept, symbols="pq"):
    return [
        {f"a{i}": symbols[value] for i, value in enumerate(case)} | {"class": "ny"[concept(case)]}
        for case in cases
    ]


class ClassifierTest(CharadeTest):
    def table(self, rows, name="data.csv"):
        with (self.folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return name

    def classifier(self, rows, *flags):
        return self.learned(self.table(rows), "--goal", "class", *flags)

    def predictions(self, rows, *flags, source=None):
        table = self.table(rows)
        self.charade("learn", source or table, "--goal", "class", "-o", "model.charade", *flags)
        return [answer["class"] for answer in self.answers("model.charade", table)]

    def assert_all_right(self, rows, *flags, source=None):
        answers = zip(rows, self.predictions(rows, *flags, source=source), strict=True)
        self.assertEqual([row for row, answer in answers if answer != row["class"]][:5], [])
