"""The DMN in two independent engines from npm; see dmn_engines.js."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from harness import CharadeTest, needs_shared
from subjects import Results, compare, learned_subjects, random_subjects

ENGINES = Path(__file__).resolve().with_name("dmn_engines.js")


def labelled(root, tag):
    return {each.get("label"): each.get("name") for each in root.findall(f"{{*}}{tag}[@label]")}


class DmnTest(CharadeTest):
    def job(self, subject, feelin_cases):
        file = subject.rules.with_suffix(".dmn")
        self.charade("compile", subject.rules, "-o", file)
        root = ElementTree.parse(file).getroot()
        inputs, answers = labelled(root, "inputData"), labelled(root, "decision")
        decisions = [each.get("name") for each in root.findall("{*}decision")]
        probabilities = (name for name in decisions if name.startswith("probability_"))
        columns = {}
        for output in subject.outputs:
            certainty = "certainty_" + answers[output].removeprefix("predicted_")
            certainty = certainty if certainty in decisions else None
            own = [next(probabilities) for _ in subject.classes[output]]
            columns[output] = Results(answers[output], certainty, own)
        wanted = {"conflict_cause"}
        for each in columns.values():
            wanted |= {each.answer, each.certainty, *each.probabilities}
        return columns, {
            "file": str(file),
            "wanted": sorted(wanted.intersection(decisions)),
            "cases": [{inputs[key]: case[key] for key in inputs} for case in subject.cases],
            "dates": [name for key, name in inputs.items() if subject.kinds[key] == "date"],
            "feelinCases": feelin_cases,
        }

    def check(self, subject, feelin_cases):
        """feelin parses every cell anew for each case, so it gets only the first few."""
        columns, job = self.job(subject, feelin_cases)
        jobs = self.write("jobs.json", json.dumps([job]))
        [result] = json.loads(self.execute("node", ENGINES, jobs).stdout, parse_int=float)
        for engine, rows in result.items():
            with self.subTest(subject.name, engine=engine):
                self.assertIsInstance(rows, list)
                count = feelin_cases if engine == "feelin" else None
                part = replace(
                    subject, cases=subject.cases[:count], expected=subject.expected[:count]
                )
                compare(self, part, rows, columns)

    def small_subjects(self, count):
        """These engines take minutes over the few models of megabytes, which are left out."""
        small = [
            subject
            for subject in random_subjects(self, count * 8 // 5)
            if len(self.charade("compile", subject.rules, "--to", "dmn").stdout) < 300_000
        ]
        self.assertGreaterEqual(len(small), count)
        return small[:count]

    def test_random_systems(self):
        for subject in self.small_subjects(50):
            self.check(
                replace(subject, cases=subject.cases[:20], expected=subject.expected[:20]), 4
            )

    @needs_shared
    def test_learned_systems(self):
        for subject in learned_subjects(self, 24):
            self.check(subject, 3)

    def test_a_modeller_opens_them(self):
        files = [self.job(subject, 0)[1]["file"] for subject in self.small_subjects(11)]
        script = ENGINES.with_name("dmn_modeller.js")
        results = json.loads(self.execute("node", script, shutil.which("chromium"), *files).stdout)
        for file, result in zip(files, results, strict=True):
            root = ElementTree.parse(file).getroot()
            shapes, rows = len(root.findall("*[@name]")), len(root.findall(".//{*}rule"))
            self.assertEqual(result, {"shapes": shapes, "rows": rows, "warnings": []})

    def test_cycles_too_large_to_unroll(self):
        """Repeating a system's exact rules changes no answer, and makes a cycle a FEEL loop."""
        loops = 0
        for subject in random_subjects(self, 16):
            text = subject.rules.read_text()
            bodies = re.findall(
                r"^(?:rule|axiom) .*?: (if (?!.*(?:certainty|points|covers)).*)", text, re.MULTILINE
            )
            for copies in (25, 50, 100, 200):
                subject.rules.write_text(text + "".join(f"rule {b}\n" for b in bodies) * copies)
                dmn = self.charade("compile", subject.rules, "--to", "dmn").stdout
                if "<literalExpression>" in dmn:
                    self.check(subject, 4)
                    loops += 1
                    break
        self.assertGreater(loops, 3)
