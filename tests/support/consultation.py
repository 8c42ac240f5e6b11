"""(consult) in the real CLIPS over every possible case, beside the best tree of questions."""

import csv
import functools
import itertools
import json
import operator
import re
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import CharadeTest

Case = dict[str, str]  # a value for each attribute, as `run` writes it; "" is unknown
Answer = tuple[str, ...]  # of each goal


@dataclass
class Effort:
    """Means over the possible cases."""

    questions: float
    cost: float


@dataclass
class Comparison:
    cases: int
    consultation: Effort
    best: Effort  # of the cheapest tree


def spelt(value: Any) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


def holds(condition: Mapping[str, Any], case: Case, system: Mapping[str, Any]) -> bool:
    """Hierarchies and dates aside."""
    value, op = case[condition["attribute"]], condition["op"]
    if op == "is unknown" or not value:
        return op == "is unknown" and not value
    if op in ("in", "not in"):
        return (value in map(spelt, condition["value"])) == (op == "in")
    attribute = next(a for a in system["attributes"] if a["name"] == condition["attribute"])
    rank = float if attribute["type"] == "number" else [*map(spelt, attribute["values"])].index
    names = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    return bool(getattr(operator, names[op])(rank(value), rank(spelt(condition["value"]))))


class Domain:
    """A rule system in which every attribute to be asked has a `question`.

    `numbers` lists the values to try for each number.
    """

    def __init__(
        self, test: CharadeTest, rules: Path, numbers: Mapping[str, Sequence[float]] | None = None
    ) -> None:
        self.test, self.rules = test, rules
        self.system = json.loads(test.charade("compile", rules, "--to", "json").stdout)
        self.questions = {q["attribute"]: q for q in self.system["questions"]}
        declared = {a["name"]: a.get("values") for a in self.system["attributes"]}
        choices = [
            [*map(spelt, declared[name] or (numbers or {})[name])] + [""] * bool(question["if"])
            for name, question in self.questions.items()
        ]
        cases = [dict(zip(self.questions, v, strict=True)) for v in itertools.product(*choices)]
        printed = test.charade("compile", rules).stdout
        axioms = test.write("axioms.charade", re.sub(r"(?m)^(rule|claims) .*$", "", printed))
        self.cases: list[Case] = []
        self.answers: list[Answer] = []
        for case, checked, answered in zip(
            cases, self.run(axioms, cases), self.run(rules, cases), strict=True
        ):
            known = answered | {name: value for name, value in case.items() if value}
            if not checked.get("conflict") and self.obeys_conditions(case, case | known):
                self.cases.append(case)
                self.answers.append(tuple(answered[goal] for goal in self.system["goals"]))

    def run(self, rules: Path, cases: list[Case]) -> list[Case]:
        with (self.test.folder / "possible.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(self.questions))
            writer.writeheader()
            writer.writerows(cases)
        said = self.test.charade("run", rules, "possible.csv", status=None).stdout
        rows = csv.DictReader(said.splitlines())
        return [{name: "" if cell == "?" else cell for name, cell in row.items()} for row in rows]

    def obeys_conditions(self, case: Case, known: Case) -> bool:
        return all(
            bool(case[name]) == all(holds(c, known, self.system) for c in question["if"])
            for name, question in self.questions.items()
        )

    def best_tree(self) -> Effort:
        """By trying every tree. A set of cases is an integer, with a bit for each."""
        having: dict[str, dict[str, int]] = {name: defaultdict(int) for name in self.questions}
        answered: dict[Answer, int] = defaultdict(int)
        for row, (case, answer) in enumerate(zip(self.cases, self.answers, strict=True)):
            answered[answer] |= 1 << row
            for name, value in case.items():
                having[name][value] |= 1 << row

        @functools.cache
        def least(cases: int) -> tuple[float, int]:
            if not cases & ~answered[self.answers[cases.bit_length() - 1]]:
                return 0, 0
            trees, count = [], cases.bit_count()
            for name, sets in having.items():
                parts = [cases & some for some in sets.values() if cases & some]
                if len(parts) > 1 and not cases & sets.get("", 0):
                    costs, questions = zip(*map(least, parts), strict=True)
                    cost = self.questions[name]["cost"] * count
                    trees.append((cost + sum(costs), count + sum(questions)))
            return min(trees)

        cost, questions = least((1 << len(self.cases)) - 1)
        return Effort(questions / len(self.cases), cost / len(self.cases))

    def consult(self, clips: "subprocess.Popen[str]", case: Case) -> tuple[list[str], Answer]:
        assert clips.stdin and clips.stdout
        subjects = {question["text"]: name for name, question in self.questions.items()}
        asked: list[str] = []
        found = {}
        print("go", file=clips.stdin, flush=True)
        while (line := clips.stdout.readline()) != "done\n":
            self.test.assertTrue(line)
            self.test.assertNotRegex(line, r"\[[A-Z]+\d+\]")
            if name := subjects.get(line.rpartition(" (")[0]):
                self.test.assertTrue(case[name] and name not in asked, f"{name} in {case}")
                asked.append(name)
                print(case[name], file=clips.stdin, flush=True)
            elif answer := re.match(r"(\S+) = (.*?)( \(.*\))?$", line):
                found[answer[1]] = answer[2]
        return asked, tuple(found.get(goal, "") for goal in self.system["goals"])

    def consult_all(self, prelude: str = "") -> Effort:
        """Asserts `run`'s answer to each case. Cases with the same replies share one session."""
        self.test.charade("compile", self.rules, "-o", "model.clp")
        loop = '(while (neq (readline) EOF) (consult) (printout t "done" crlf))'
        self.test.write("consult.bat", f'(load* "model.clp")\n{prelude}\n{loop}\n(exit)\n')
        sessions: dict[tuple[str, ...], str | Answer] = {}  # what follows these replies
        questions, cost = 0, 0.0
        with subprocess.Popen(
            ["stdbuf", "-oL", "clips", "-f2", "consult.bat"],
            cwd=self.test.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as clips:
            for case, expected in zip(self.cases, self.answers, strict=True):
                replies: tuple[str, ...] = ()
                while True:
                    if replies not in sessions:
                        asked, answer = self.consult(clips, case)
                        for count, step in enumerate([*asked, answer]):
                            path = tuple(case[name] for name in asked[:count])
                            self.test.assertEqual(sessions.setdefault(path, step), step)
                    following = sessions[replies]
                    if not isinstance(following, str):
                        break
                    self.test.assertTrue(case[following], f"{following} in {case}")
                    replies += (case[following],)
                    questions += 1
                    cost += self.questions[following]["cost"]
                self.test.assertEqual(following, expected, case)
        return Effort(questions / len(self.cases), cost / len(self.cases))

    def compare(self) -> Comparison:
        return Comparison(len(self.cases), self.consult_all(), self.best_tree())
