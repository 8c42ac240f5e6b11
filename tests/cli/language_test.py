"""The description language: whole diagnostics, round trips, and files as people save them."""

import json
import os
import random
import re
from pathlib import Path

from harness import CHARADE, ROOT, CharadeTest

CASES = ROOT / "tests" / "cases"
RANDOM_SYSTEM = Path(CHARADE).parent / "tests" / "random_system"
EVIDENCE = 1 << 4  # a RandomFeature
STORED = (CASES / "stored-0.1.charade").read_text()
PRINTED = re.sub(r"always (?=.* certainty)", "prior ", STORED)


class LanguageTest(CharadeTest):
    def compiled(self, content, *arguments):
        return self.charade("compile", self.write("in.charade", content), *arguments).stdout

    def refusal(self, content):
        self.write("in.charade", content)
        return self.charade("learn", "in.charade", status=1).stderr

    def test_diagnostics(self):
        text = (CASES / "errors.txt").read_text()
        cases = re.findall(r"^=== (.*?)\n(.*?)^---\n(.*?)(?=^===|\Z)", text, re.M | re.S)
        self.assertEqual(len(cases), text.count("==="))
        for title, source, expected in cases:
            with self.subTest(title):
                self.assertEqual(self.refusal(source), expected)

    def test_a_stored_file_opens_whole(self):
        self.assertEqual(self.compiled(STORED), PRINTED)

    def stored_answers(self, name, cases):
        stored = CASES / f"{name}.charade"
        self.assertEqual(self.compiled(stored.read_text()), stored.read_text())
        return self.charade("run", stored, "-", stdin=cases).stdout.splitlines()

    def test_a_file_stored_by_0_2_opens_whole_and_answers_alike(self):
        cases = (
            "city,job,inlet,outlet,seen,oiled,starts\n"
            "oslo,driver,10,18%,1/6/2024,2024-01-01,no\n"
            "paris,nurse,-999,18%,1/2/2024,2024-01-01,yes\n"
            "rome,clerk,30,31%,1/6/2024,2024-01-01,yes\n"
        )
        self.assertEqual(
            self.stored_answers("stored-0.2", cases)[1:],
            [
                "high,0.556,bad,0.615,visit,0.700,",
                "low,0.909,good,0.719,wait,0.900,",
                "high,0.200,good,0.719,wait,0.900,",
            ],
        )

    def test_associations_stored_by_0_2(self):
        cases = "city,doctor,age\nrome,,\nparis,,\nrome,zoe,\nrome,,55\n"
        self.assertEqual(
            self.stored_answers("stored-0.2-associations", cases),
            [
                "doctor,doctor_certainty,age,pension,pension_certainty,"
                "age > 70,age > 70_certainty,age > 40,age > 40_certainty,conflict",
                "ann,0.900,?,true,0.720,true,0.750,true,1.000,",
                "bob,0.800,?,?,,false,1.000,false,0.700,",
                "any other,1.000,?,?,,?,,?,,",
                "ann,0.900,55,true,0.720,false,1.000,true,1.000,",
            ],
        )

    def test_baskets_stored_by_0_2(self):
        self.assertEqual(
            self.stored_answers("stored-0.2-baskets", "tea,soap\nmilk,bread\nbread\n")[1:],
            ["true,1.000,true,0.800", "true,0.750,true,1.000", "?,,?,"],
        )

    def test_options_stored_by_0_2(self):
        cases = "40,1,a,2,bad\nx,9,b,1,good\n40,9,c,1,bad\n"
        self.assertEqual(
            self.stored_answers("stored-0.2-options", cases),
            ["column5,certainty", "bad,0.800", "good,0.800", "bad,0.667"],
        )

    def test_printing_then_parsing_changes_nothing(self):
        for seed in range(120):
            features = [random.Random(seed).getrandbits(15) | EVIDENCE] if seed >= 50 else []
            self.execute(RANDOM_SYSTEM, seed, self.folder, *features)
            printed = (self.folder / "system.charade").read_text()
            self.assertEqual(self.compiled(printed), printed)
            system = json.loads(self.compiled(printed, "--to", "json"))
            self.assertEqual(len(system["rules"]), len(re.findall("^rule ", printed, re.M)))

    def test_questions_outlive_learning(self):
        cities = [f"c{i}" for i in range(20)]
        rows = [f"{i},{cities[i % 20]},{i % 3 == 0},{i % 3 == 0}" for i in range(200)]
        self.write("t.csv", "\n".join(["id,city,cost,y", *rows]))
        question = 'question cost "Is it \\"dear\\"?" cost 2.5 if city in {c19, c7}'
        source = 'examples "t.csv"\ngoal y\n' + question.replace(" cost 2", "\n  cost 2")
        printed = self.charade("learn", self.write("in.charade", source)).stdout
        self.assertIn("attribute city: c19 | c7 | any other\n", printed)
        self.assertIn(question + "\n", printed)
        condition = {"attribute": "city", "op": "in", "value": ["c19", "c7"]}
        self.assertEqual(
            json.loads(self.compiled(printed, "--to", "json"))["questions"],
            [{"attribute": "cost", "text": 'Is it "dear"?', "cost": 2.5, "if": [condition]}],
        )

    def test_a_question_may_end_the_file_with_its_cost(self):
        for end in "", "\n", "\r\n", " # dear":
            printed = self.compiled('attribute a: boolean\nquestion a "A?"\n  cost 5' + end)
            self.assertIn('question a "A?" cost 5\n', printed)

    def test_line_ends_marks_and_spacing_change_nothing(self):
        for saved in (
            "\ufeff" + STORED.replace("\n", "\r\n"),
            STORED.replace("\n", "\r"),
            STORED.replace(" and ", "\u00a0and\u00a0"),
            STORED.replace("\n", "  # note\n\t").rstrip(),
            STORED.replace(" -> ", "->").replace(" then ", "\n    then "),
        ):
            self.assertEqual(self.compiled(saved), PRINTED)

    def test_keywords_are_names_where_nothing_else_fits(self):
        source = (
            "attribute date: never | always | unknown | goal\n attribute note: boolean\n"
            "rule if date = never and\n note then date = goal\n"
        )
        self.assertIn('if date = "never" and note then date = "goal"\n', self.compiled(source))

    def test_newer_keywords_stay_names(self):
        words = "calibrated list cost prior otherwise any other odds per point exact points others"
        for word in words.split():
            source = (
                f"attribute {word}: a |\n{word} | b\nattribute y: boolean\n"
                f"structure\n{word} -> y\noption missing\n{word}\n"
                f"rule {word}: if\n{word} in {{a}} and\n{word} =\n{word} then y\n"
                f"rule if\n{word} is unknown then {word} =\n{word} certainty 0.5\n"
            )
            self.assertIn(
                f"rule {word}: if {word} in {{a}} and {word} = {word} then y\n",
                self.compiled(source),
            )

    def test_a_name_in_an_option_stays_a_name_in_json(self):
        source = 'attribute y: "007" | 7\nattribute "2.10": number\ngoal y\noption positive "007"\n'
        source += 'option increasing "2.10"\noption min-confidence 0.90\n'
        self.assertEqual(
            json.loads(self.compiled(source, "--to", "json"))["options"],
            {"positive": "007", "increasing": "2.10", "min-confidence": 0.9},
        )

    def test_json_shape(self):
        system = json.loads(self.compiled(STORED, "--to", "json"))
        rules = {rule["name"]: rule for rule in system["rules"]}
        self.assertEqual(
            rules["r2"],
            {
                "name": "r2",
                "certainty": 0.85,
                "covers": 41,
                "correct": 38,
                "if": [
                    {"attribute": "spots", "op": "in", "value": ["brown", "yellow"]},
                    {"attribute": "age", "op": ">", "value": 0.1},
                    {"attribute": "wilting", "op": "=", "value": False},
                ],
                "then": [{"attribute": "disease", "op": "=", "value": "leaf mould"}],
            },
        )
        self.assertEqual([axiom["then"] for axiom in system["axioms"]][1], [])

    def test_the_command_line_overrules_the_file(self):
        people = (ROOT / "samples" / "people.charade").read_text() + "option min-support 2\n"
        self.write("in.charade", people)
        self.assertEqual(len(self.learned("in.charade")["rules"]), 11)
        self.assertEqual(len(self.learned("in.charade", "--min-support", 1)["rules"]), 19)

    def test_a_table_is_found_beside_its_description(self):
        os.mkdir(self.folder / "data")
        self.write("data/t.csv", "heat,fan\nlow,off\nhigh,on\n")
        self.write("data/d.charade", 'attribute heat: low < high\nexamples "t.csv"\n')
        kinds = [attribute["type"] for attribute in self.learned("data/d.charade")["attributes"]]
        self.assertEqual(kinds, ["ordered", "nominal"])

    def test_limits_and_other_encodings_are_refused(self):
        for content, cause in (
            ("attribute a: " + "g(" * 10000, "nest too deep: the limit is 64"),
            ("attribute " + "a" * 70000 + ": boolean", "too long: the limit is 65536"),
            ("attribute é: boolean".encode("latin-1"), "in.charade:1:11: error: this is not UTF-8"),
            ("attribute a: boolean".encode("utf-16"), "in.charade:1:1: error: this is not UTF-8"),
            ("rule if a then b\n" * 1000, "too many errors"),
        ):
            self.assertIn(cause, self.refusal(content))

    def test_a_no_break_space_inside_a_name_stays_quoted(self):
        source = 'attribute "a\u00a0b": £1 | £2\n'
        self.assertEqual(self.compiled(source), source)
