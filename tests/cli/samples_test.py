"""The samples do what their comments and samples/README.md say."""

import json
import re
import sys

from harness import CHARADE, ROOT, CharadeTest

SAMPLES = ROOT / "samples"


def meanings(rules):
    def conditions(part):
        return sorted(json.dumps(condition, sort_keys=True) for condition in part)

    return sorted((conditions(rule["if"]), conditions(rule["then"])) for rule in rules)


class SampleTest(CharadeTest):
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
                language = re.sub(r"(?m)^examples .*", "", description.read_text())
                self.write(
                    "stated.charade", language + (SAMPLES / sample / "stated.rules").read_text()
                )
                stated = json.loads(
                    self.charade("compile", "stated.charade", "--to", "json").stdout
                )
                self.assertEqual(
                    meanings(self.learned(description)["rules"]), meanings(stated["rules"])
                )
                self.charade("learn", description, "-o", "rules.charade")
                review = self.charade("check", "rules.charade", SAMPLES / sample / table).stdout
                self.assertEqual((review.count(": none"), review.count(": holds")), (9, 4))

    def test_the_script_gives_the_tables(self):
        self.execute(sys.executable, SAMPLES / "generate.py", CHARADE, self.folder)
        for table in ["tomato/visits.csv", "bridge/hands.csv"]:
            self.assertEqual((self.folder / table).read_bytes(), (SAMPLES / table).read_bytes())
