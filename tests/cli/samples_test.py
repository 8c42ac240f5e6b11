"""The samples do what their comments and samples/README.md say."""

import itertools
import json
import re
import sys

from consultation import Domain
from harness import CHARADE, ROOT, CharadeTest

SAMPLES = ROOT / "samples"
PUMP = SAMPLES / "pump" / "pump.charade"


def meanings(rules):
    def conditions(part):
        return sorted(json.dumps(condition, sort_keys=True) for condition in part)

    return sorted((conditions(rule["if"]), conditions(rule["then"])) for rule in rules)


class SampleTest(CharadeTest):
    def stated(self, sample):
        language = (SAMPLES / sample / f"{sample}.charade").read_text()
        rules = (SAMPLES / sample / "stated.rules").read_text()
        self.write("stated.charade", re.sub(r"(?m)^examples .*", "", language) + rules)
        stated = json.loads(self.charade("compile", "stated.charade", "--to", "json").stdout)
        return meanings(stated["rules"])

    def test_people(self):
        people = SAMPLES / "people.charade"
        self.assertEqual(len(self.learned(people)["rules"]), 19)
        self.charade("learn", people, "-o", "rules.charade")
        self.assertEqual(self.charade("check", "rules.charade", people).stdout.count(": holds"), 3)

    def test_soybean(self):
        plants = SAMPLES / "soybean" / "plants.csv"
        self.charade("learn", SAMPLES / "soybean" / "soybean.charade", "-o", "rules.charade")
        self.charade("check", "rules.charade", plants)
        given = [line.split(",")[-1] for line in plants.read_text().splitlines()[1:]]
        answers = [row["disease"] for row in self.answers("rules.charade", plants)]
        right = sum(a == b for a, b in zip(given, answers, strict=True))
        self.assertGreater(right / len(given), 0.93)

    def test_the_stated_rules_are_found_again(self):
        for sample, table in [("tomato", "visits.csv"), ("bridge", "hands.csv")]:
            with self.subTest(sample):
                description = SAMPLES / sample / f"{sample}.charade"
                self.assertEqual(meanings(self.learned(description)["rules"]), self.stated(sample))
                self.charade("learn", description, "-o", "rules.charade")
                review = self.charade("check", "rules.charade", SAMPLES / sample / table).stdout
                self.assertEqual((review.count(": none"), review.count(": holds")), (9, 4))

    def test_pump_gives_the_stated_rules_and_their_answers_to_unseen_cases(self):
        self.charade("learn", PUMP, "-o", "rules.charade")
        learned = self.charade("compile", "rules.charade", "--to", "json").stdout
        whole_years = json.loads(learned.replace("8.5", "8"))
        self.assertEqual(meanings(whole_years["rules"]), self.stated("pump"))

        # Unlike the log, these answer every question, even those that make no sense.
        flag = ["false", "true"]
        values = dict.fromkeys(["running", "lamp", "tripped", "hums", "turns", "drips"], flag)
        values |= {"noise": ["none", "rattle", "squeal"], "age": ["0", "8", "9", "40"]}
        values |= {"inlet": ["0", "7"], "outlet": ["2", "2.1", "12"]}
        rows = [values, *itertools.product(*values.values())]
        self.write("all.csv", "".join(",".join(row) + "\n" for row in rows))
        answers = self.answers("rules.charade", "all.csv")
        self.assertEqual(answers, self.answers("stated.charade", "all.csv"))
        for (running, lamp, tripped, *_), answer in zip(rows[1:], answers, strict=True):
            if (running, lamp) != ("true", "false") and (lamp, tripped) != ("true", "true"):
                self.assertEqual((answer["conflict"], answer["repair"] == "?"), ("", False))

    def test_a_derived_attribute_cannot_be_ignored(self):
        said = self.charade("learn", PUMP, "--ignore", "rise", status=1).stderr
        self.assertIn("cannot leave out 'rise', which is computed", said)

    def test_pump_consults_with_few_questions(self):
        self.charade("learn", PUMP, "-o", "rules.charade")
        # The best tree has an edge: it knows that the gauges read only these numbers.
        numbers = {"inlet": [1, 2, 3], "outlet": [3.5, 4.5], "age": [5, 12]}
        domain = Domain(self, self.folder / "rules.charade", numbers)
        found = domain.compare()
        self.assertEqual(len(set(domain.answers)), 12)
        self.assertLessEqual(found.consultation.questions, 1.1 * found.best.questions)

    def test_the_script_gives_the_tables(self):
        self.execute(sys.executable, SAMPLES / "generate.py", CHARADE, self.folder)
        for table in ["tomato/visits.csv", "bridge/hands.csv", "pump/calls.csv"]:
            self.assertEqual((self.folder / table).read_bytes(), (SAMPLES / table).read_bytes())
