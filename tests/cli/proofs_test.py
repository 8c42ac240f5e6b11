"""`check` on shadowed rules, monotone attributes, stale counts and the claim `consistent`."""

import json
import random
import re

from harness import CharadeTest

LANGUAGE = """\
attribute age: number
attribute job: clerk | driver | nurse
attribute owner: boolean
attribute strain: low | high
attribute risk: good | bad
goal strain, risk
"""


class ProofCase(CharadeTest):
    def found(self, kind, source, *table, status=0):
        """The texts of one kind of finding. `self.survey` has the rest."""
        self.write("rules.charade", source)
        result = self.charade("check", "rules.charade", *table, "--json", status=status)
        self.survey = next(s for s in json.loads(result.stdout)["findings"] if s["kind"] == kind)
        return [finding["text"] for finding in self.survey["listed"]]


class ShadowTest(ProofCase):
    def shadowed(self, *premises, more="", status=0):
        rules = "".join(f"rule if {premise} then risk = bad\n" for premise in premises)
        return self.found("shadowed", f"{LANGUAGE}list risk\n{rules}{more}", status=status)

    def test_by_one_rule_or_several(self):
        self.assertEqual(self.shadowed("age > 30", "age > 40 and owner"), ["r2 is shadowed by r1"])
        self.assertEqual(self.shadowed("age > 40 and owner", "age > 30"), [])
        self.assertEqual(
            self.shadowed(
                "job = clerk", "owner", "job = nurse and age > 3", "job not in {driver} and age > 5"
            ),
            ["r4 is shadowed by r1 and r3 together"],
        )
        self.assertEqual(self.survey["listed"][0]["rules"], ["r1", "r3", "r4"])

    def test_an_unknown_value_gets_past(self):
        self.assertEqual(self.shadowed("owner", "not owner", "age > 3"), [])
        self.assertEqual(len(self.shadowed("owner", "not owner", "owner is unknown", "age > 3")), 1)

    def test_through_a_chain_or_an_axiom(self):
        chain = "rule if age > 50 then strain = high certainty 0.8\n"
        self.assertEqual(
            self.shadowed("age > 40", "strain = high", more=chain), ["r2 is shadowed by r1"]
        )
        axiom = "axiom if job = nurse then owner\nclaims minimal"
        self.assertEqual(
            self.shadowed("owner", "job = nurse", more=axiom, status=1), ["r2 is shadowed by r1"]
        )

    def test_a_finding_has_the_rules_that_its_text_only_counts(self):
        steps = [f"age > {i} and age <= {i + 1}" for i in range(9)]
        (text,) = self.shadowed(*steps, "age > 0 and age <= 9")
        self.assertIn("and 4 more", text)
        self.assertEqual(len(self.survey["listed"][0]["rules"]), 10)


class MonotoneTest(ProofCase):
    STATED = LANGUAGE + "option positive bad\noption increasing age\noption decreasing owner\n"

    def test_bands_of_a_scorecard_may_make_up_for_each_other(self):
        card = (
            self.STATED
            + "rule if age > 30 and age <= 50 and job = clerk then risk = bad points 2\n"
        )
        self.assertEqual(
            self.found("reversals", card + "rule if age > 50 then risk = bad points 2"), []
        )
        self.assertEqual(
            self.found("reversals", card + "rule if age > 50 then risk = bad points 1", status=1),
            [
                "age is not increasing: through r1 and r2, P(risk = bad) is 0.800 for "
                "(age = 50, job = clerk) and 0.667 for (age = 51, job = clerk)"
            ],
        )

    def test_the_order_of_a_list_matters(self):
        first = "rule if age > 60 then risk = bad certainty 0.9\n"
        second = "rule if not owner then risk = bad certainty 0.6\n"
        last = "rule otherwise risk = good certainty 0.8\n"
        start = self.STATED + "list risk\n"
        self.assertEqual(self.found("reversals", start + first + second + last), [])
        (text,) = self.found("reversals", start + second + first + last, status=1)
        self.assertIn("owner is not decreasing", text)

    def test_the_witnesses_of_a_chain_are_cases_for_run(self):
        chain = self.STATED + (
            "calibrated strain, risk\n"
            "rule if age > 40 and job = nurse then strain = high certainty 0.7\n"
            "rule if strain = high then risk = {} certainty 0.6\n"
        )
        self.assertEqual(self.found("reversals", chain.format("bad")), [])
        (text,) = self.found("reversals", chain.format("good"), status=1)
        pairs = re.findall(r"([\d.]+) for \((.*?)\)", text)
        self.write("cases.charade", "".join(f"example {case}\n" for _, case in pairs))
        rows = self.answers("rules.charade", "cases.charade", "--probabilities")
        self.assertEqual(
            [round(float(row["P(risk=bad)"]), 3) for row in rows], [float(p) for p, _ in pairs]
        )
        self.assertGreater(pairs[0][0], pairs[1][0])


class CountsTest(ProofCase):
    def table(self, name, seed, count):
        dice = random.Random(seed)
        rows = [(dice.randrange(80), dice.random() < 0.5, dice.random()) for _ in range(count)]
        rows = [
            (a, b, "bad" if luck < (0.8 if a > 50 or b else 0.1) else "good") for a, b, luck in rows
        ]
        self.write(
            name, "age,owner,risk\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rows) + "70,True,\n"
        )
        return rows

    def counted(self, is_list):
        rows, source = (
            self.table("train.csv", 1, 300),
            LANGUAGE + ("list risk\n" if is_list else ""),
        )
        for words, holds in [
            ("if owner then", lambda row: row[1]),
            ("if age > 50 then", lambda row: row[0] > 50),
            ("otherwise" if is_list else "prior", lambda row: True),
        ]:
            covered = [row[2] for row in rows if holds(row)]
            counts = f"covers {len(covered)} correct {covered.count('bad')}"
            source += f"rule {words} risk = bad certainty 0.5 {counts}\n"
            rows = [row for row in rows if not (is_list and holds(row))]
        return source

    def test_an_edit_fails_only_on_the_table_that_was_counted(self):
        self.table("other.csv", 2, 290)
        for is_list in False, True:
            source = self.counted(is_list)
            edited = source.replace("age > 50", "age > 60")
            self.assertEqual(self.found("stale", source, "train.csv"), [])
            self.assertEqual(self.survey["search"], "whole")
            self.assertRegex(
                self.found("stale", edited, "train.csv", status=1)[0],
                "^r2 says covers .*, but the examples give covers",
            )
            for table in [["other.csv"], []]:
                self.assertEqual(self.found("stale", edited, *table), [])
                self.assertEqual(self.survey["search"], "skipped")

    def test_what_was_learned_is_counted_rightly(self):
        rows = [f"{i},{i % 3},{'pq'[i > 9]}" for i in range(30)]
        self.write("train.csv", "\n".join(["age,floor,risk", *rows[::2], *rows[1::2], "3,1,"]))
        for flags in ["--goal", "risk"], ["--method", "exact"]:
            source = self.charade("learn", "train.csv", *flags).stdout
            self.assertEqual(self.found("stale", source, "train.csv"), [])
            self.assertEqual(self.survey["search"], "whole")


class ConsistentTest(ProofCase):
    def conflicts(self, rules, status):
        return self.found("conflicts", f"{LANGUAGE}claims consistent\n{rules}", status=status)

    def test_a_pair_counts_only_if_a_case_leads_to_it(self):
        rules = (
            "rule if age > 50 then strain = high\n"
            "rule if strain = high then risk = bad\n"
            "rule if age <= {} then risk = good\n"
        )
        self.assertEqual(self.conflicts(rules.format(50), 0), [])
        self.assertEqual(
            self.conflicts(rules.format(51), 1), ["r2 and r3 conflict on risk, witness: age = 50.5"]
        )

    def test_a_rule_against_an_axiom(self):
        axiom = "axiom never risk = bad and owner\n"
        self.assertEqual(
            self.conflicts(axiom + "rule if age > 5 and not owner then risk = bad", 0), []
        )
        self.assertEqual(
            self.conflicts(axiom + "rule if age > 5 then risk = bad", 1),
            ["r1 and a1 conflict, witness: age = 6, owner"],
        )

    def test_three_rules_of_which_no_two_conflict(self):
        rules = "goal job\n" + "".join(
            f"rule if age > {i} then job != {job}\n"
            for i, job in enumerate(["clerk", "driver", "nurse"])
        )
        source = LANGUAGE.replace("goal strain, risk\n", rules) + "claims consistent"
        self.assertEqual(
            self.found("conflicts", source, status=1),
            ["r1, r2 and r3 conflict on job, witness: age = 3"],
        )
