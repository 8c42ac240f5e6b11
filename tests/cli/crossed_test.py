"""Seeded tables that mix the kinds of column, through every learner."""

import csv
import datetime
import io
import json
import random

from harness import CharadeTest

TABLES = 12
MISSING_CODE = "-999"

# A monotone target for the dnf method, and what the goal follows.
ORACLE = """attribute p: boolean
attribute q: boolean
attribute y: boolean
rule if p and q then y
"""

LEARNERS = {
    "classifier": ["--goal", "y"],
    "exact": ["--method", "exact", "--max-premise", 2, "--min-support", 2],
    "exact with a goal": ["--goal", "y", "--method", "exact", "--max-premise", 3],
    "consistent": ["--goal", "y", "--consistent"],
    "associations": ["--min-confidence", 0.6],
    "kcnf": ["--method", "kcnf", "--max-premise", 1],
    "kcnf with a goal": ["--goal", "y", "--method", "kcnf"],
    "dnf": ["--goal", "y", "--method", "dnf", "--oracle", "oracle.charade"],
}


def random_columns(draw):
    count = draw.randint(40, 150)
    day = datetime.date(2024, 1, 1)
    kinds = {
        "town": lambda: f"t{draw.randrange(count // 5)}",
        "colour": lambda: draw.choice(["red", "green", "light blue"]),
        "x": lambda: round(draw.gauss(0, 10), 2),
        "n": lambda: draw.randrange(30),
        "day": lambda: day + datetime.timedelta(draw.randrange(400)),
        "same": lambda: "always",
        "one": lambda: 1,
    }
    columns = {}
    for name in draw.sample(sorted(kinds), draw.randint(2, len(kinds))):
        gaps = draw.choice([0, 0, 0.1, 0.4])
        columns[name] = [
            draw.choice(["", "?", MISSING_CODE]) if draw.random() < gaps else kinds[name]()
            for _ in range(count)
        ]
    # Sorted by class, where a row number would be the best predictor.
    pairs = [(draw.random() < 0.7, draw.random() < 0.7) for _ in range(count)]
    pairs.sort(key=all)
    columns["p"] = ["yes" if p else "no" for p, _ in pairs]
    columns["q"] = [int(q) for _, q in pairs]
    columns["y"] = ["yes" if all(pair) else "no" for pair in pairs]
    return draw.sample(list(columns.items()), len(columns))


def random_identifier(draw, count):
    start = draw.randrange(5000)
    return draw.choice(
        [
            ("who", [f"p{i}" for i in range(count)]),
            ("tag", [start + i for i in range(count)]),
            ("tag", draw.sample(range(start, start + count), count)),
            ("tag", sorted(draw.sample(range(start, start + 2 * count), count))),
            ("userId", draw.sample(range(10**8), count)),
            ("contact", [f"u{i // 2}@example.org" for i in range(count)]),
            ("remark", [f"seen, {draw.random()}" if i % 3 else "" for i in range(count)]),
        ]
    )


def as_csv(columns):
    text = io.StringIO()
    csv.writer(text).writerows(zip(*([name, *cells] for name, cells in columns), strict=True))
    return text.getvalue()


class Crossed(CharadeTest):
    def learn(self, columns, *flags):
        self.write("t.csv", as_csv(columns))
        return self.charade("learn", "t.csv", "--missing", f"?,{MISSING_CODE}", *flags).stdout

    def test_results_parse_pass_check_and_ignore_identifiers(self):
        self.write("oracle.charade", ORACLE)
        for seed in range(TABLES):
            draw = random.Random(seed)
            columns = random_columns(draw)
            for learner, flags in LEARNERS.items():
                named = list(columns)
                identifier = random_identifier(draw, len(columns[0][1]))
                named.insert(draw.randint(0, len(columns)), identifier)
                with self.subTest(seed=seed, learner=learner, identifier=identifier[0]):
                    result = self.learn(columns, *flags)
                    self.assertRegex(result, r"(?m)^rule ")
                    self.assertEqual(self.learn(named, *flags), result)
                    self.write("r.charade", result)
                    self.assertEqual(self.charade("compile", "r.charade").stdout, result)
                    self.charade("check", "r.charade", "t.csv")

    def test_eval_ignores_identifiers_in_its_folds_and_its_test_table(self):
        for seed in range(TABLES // 2):
            draw = random.Random(seed)
            columns = random_columns(draw)
            named = [random_identifier(draw, len(columns[0][1])), *columns]
            flags = ["--goal", "y", "--missing", f"?,{MISSING_CODE}", "--json"]
            flags += ["--method", draw.choice(["approximate", "exact", "kcnf"]), "--max-premise", 2]
            for way in ["--folds", 2], ["--test", "t.csv"]:
                figures = []
                for table in columns, named:
                    self.write("t.csv", as_csv(table))
                    figures.append(json.loads(self.charade("eval", "t.csv", *flags, *way).stdout))
                self.assertEqual(*figures, seed)
