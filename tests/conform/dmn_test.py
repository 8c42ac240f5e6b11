"""The DMN in Drools and its validator, and in bpmn.io's FEEL interpreter and modeller."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from dmn_drools import Drools
from dmn_shapes import ladder, lookup, ring
from harness import ROOT, CharadeTest, needs_shared
from subjects import (
    DERIVED,
    INDICATORS,
    RANDOM_SYSTEM,
    Results,
    compare,
    features_of,
    learned_subject,
    learned_subjects,
    load,
    random_subjects,
)
from systems import CODED, CODED_CASES

HERE = Path(__file__).resolve().parent
# Camunda 7 needs the name of a table's output.
FOR_CAMUNDA = "should not have output name"
# What the validator finds in the rules themselves, or says of any decision list.
OF_THE_RULES = "Gap detected|are duplicates|[Cc]ontract|[Ss]ubsum|Second Normal Form"
# It gives up on a table in which two rules are the same.
OF_THE_RULES += "|Index -1 out of bounds"
OF_A_LIST = "hit policy First|Overlap observed|HitPolicy for decision table"


def labelled(root, tag):
    return {each.get("label"): each.get("name") for each in root.findall(f"{{*}}{tag}[@label]")}


def first_cases(subject, count):
    return replace(subject, cases=subject.cases[:count], expected=subject.expected[:count])


class DmnTest(CharadeTest):
    @classmethod
    def setUpClass(cls):
        cls.drools = Drools(cls.addClassCleanup)

    def job(self, subject):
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
        }

    def check(self, subject, feelin_cases=3, allowed=None):
        """feelin parses every cell anew for each case, so it gets only the first few."""
        columns, job = self.job(subject)
        model = Path(job["file"]).read_text()
        with self.subTest(subject.name, engine="Drools"):
            results = [self.drools.evaluate(model, case) for case in job["cases"]]
            self.assertEqual([messages for _, messages in results if messages], [])
            compare(self, subject, [row for row, _ in results], columns)
        with self.subTest(subject.name, engine="the validator"):
            patterns = [FOR_CAMUNDA, OF_THE_RULES, allowed, '"FIRST"' in model and OF_A_LIST]
            findings = [
                each["message"]
                for each in self.drools.validate(model)
                if each["severity"] != "WARN"
                or not re.search("|".join(filter(None, patterns)), each["message"])
            ]
            self.assertEqual(findings, [])
        with self.subTest(subject.name, engine="feelin"):
            self.write("job.json", json.dumps(job | {"cases": job["cases"][:feelin_cases]}))
            result = self.execute("node", HERE / "dmn_feelin.js", "job.json")
            rows = json.loads(result.stdout, parse_int=float)
            compare(self, first_cases(subject, feelin_cases), rows, columns)
        return model

    def stated(self, name, rules, cases):
        return load(
            self, name, self.write(f"{name}.charade", rules), self.write(f"{name}.csv", cases)
        )

    def tomato(self):
        folder, rules = ROOT / "samples" / "tomato", self.folder / "tomato.charade"
        self.charade("learn", folder / "tomato.charade", "-o", rules)
        return first_cases(load(self, "tomato", rules, folder / "visits.csv"), 20)

    def test_random_systems(self):
        for subject in random_subjects(self, 50):
            self.check(first_cases(subject, 8), 2)

    def test_random_derived_attributes(self):
        for seed in range(20):
            # An indicator would make a derived number an answer, and its last bit would differ.
            features = features_of(seed) & ~INDICATORS | DERIVED
            self.execute(RANDOM_SYSTEM, seed, self.folder, features)
            files = self.folder / "system.charade", self.folder / "cases.csv"
            self.check(first_cases(load(self, f"seed {seed}", *files), 8))

    def test_a_formula_is_computed_in_decimals(self):
        rules = """attribute a: number
                   attribute index: number
                   attribute rise = a - index
                   attribute y: p | q
                   goal y
                   rule if rise >= 0.2 then y = p certainty 0.9"""
        subject = self.stated("rise", rules, "a,index\n0.3,0.1\n")
        model = Path(self.job(subject)[1]["file"]).read_text()
        decisions, _ = self.drools.evaluate(model, {"a": 0.3, "index": 0.1})
        self.assertEqual((subject.expected[0]["y"], decisions["y"]), ("?", "p"))

    @needs_shared
    def test_learned_systems(self):
        for subject in learned_subjects(self, 12):
            self.check(subject)

    @needs_shared
    def test_learned_lists_scorecards_and_costs(self):
        self.check(learned_subject(self, "vote", 12, "--method", "list"))
        self.check(learned_subject(self, "credit-g", 12, "--points", "--cost", "bad=5"))

    def test_the_drools_dialect_of_tomato_has_no_warning(self):
        subject = self.tomato()
        self.check(subject)
        model = self.charade("compile", subject.rules, "--to", "dmn", "--dialect", "drools").stdout
        self.assertEqual(self.drools.validate(model), [])

    def test_null_and_undeclared_values_are_unknown_but_drools_needs_every_input(self):
        rules = """attribute a: x | y
                   attribute b: boolean
                   goal b
                   rule if a is unknown then b
                   rule if a != x then not b"""
        model = self.charade("compile", self.write("r.charade", rules), "--to", "dmn").stdout
        for value, answer in ((None, True), ("z", True), ("y", False), ("x", None)):
            decisions, messages = self.drools.evaluate(model, {"a": value})
            self.assertEqual((decisions["b"], messages), (answer, []))
        decisions, messages = self.drools.evaluate(model, {})
        self.assertNotIn("b", decisions)
        self.assertIn("Required dependency 'a' not found", messages[0])

    def test_open_attributes(self):
        for count in (2, 120):  # with and without a list of allowed values
            rules = f"""attribute job: {" | ".join(f"j{i}" for i in range(count))} | ...
                        attribute y: p | q
                        attribute z: boolean
                        goal y, z
                        rule if job != j0 then y = p
                        rule if job = j0 then y = q
                        rule if job is unknown then z
                        rule if job not in {{j0, j1}} then not z"""
            subject = self.stated("open", rules, "job\nj0\nj1\nnew\nany other\n?\n")
            subject.cases[4]["job"] = "?"
            self.check(subject, 5, count > 100 and "enumerated|Skipped")

    def test_evidence_for_an_open_attribute_and_for_a_range(self):
        rules = """attribute a: p | q
                   attribute doctor: ann | bob | any other
                   attribute age: number
                   attribute old: boolean
                   axiom if age > 70 then old
                   axiom if old then age > 70
                   rule if a = p then old certainty 0.8
                   rule if a = q then doctor = ann certainty 0.6
                   rule if age > 40 then doctor = bob certainty 0.7"""
        self.check(self.stated("hints", rules, "a,doctor,age\np,,\nq,,\nq,,50\np,new,\n"), 4)

    def test_codes_for_unknown(self):
        self.check(self.stated("coded", CODED, CODED_CASES), 7)

    def test_loops(self):
        model = self.check(self.stated("ring", ring(60), "x7,x30\ntrue,\n,\ntrue,false\n"), 1)
        self.assertIn('id="cycle"', model)

    def test_layers_in_one_context(self):
        cases = "a0,b0,b5\nu,u,\nu,v,\nv,u,\n,,\nu,v,u\n"
        for ending in ("", "certainty 0.8"):
            model = self.check(self.stated("ladder", ladder(14, ending), cases))
            self.assertIn('id="chaining"', model)

    def test_wide_tables(self):
        cases = "key,part\nkey3,8\nkey110,7\nkey5,\n,1\nkey100,8\n"
        for ending in ("", "certainty 0.8"):
            subject = self.stated("lookup", lookup(1200, ending), cases)
            model = self.check(subject, 1, "enumerated|Skipped")
            self.assertEqual("provided that" in model, not ending)

    def test_a_modeller_opens_them(self):
        subjects = [self.tomato(), *random_subjects(self, 10)]
        files = [self.job(subject)[1]["file"] for subject in subjects]
        script = HERE / "dmn_modeller.js"
        results = json.loads(self.execute("node", script, shutil.which("chromium"), *files).stdout)
        for file, result in zip(files, results, strict=True):
            root = ElementTree.parse(file).getroot()
            shapes, rows = len(root.findall("*[@id][@name]")), len(root.findall(".//{*}rule"))
            self.assertEqual(result, {"shapes": shapes, "rows": rows, "warnings": []})
