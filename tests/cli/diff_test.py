"""`diff`: rules matched by meaning, declarations, and answers."""

import itertools
import json
import os
import random
from pathlib import Path

from harness import CHARADE, CharadeTest

LANGUAGE = """\
attribute age: number
attribute day: date
attribute job: office(clerk | typist) | driver | nurse
attribute size: small < medium < large
attribute owner: boolean
attribute risk: good | fair | bad
goal risk
"""


class DiffCase(CharadeTest):
    def diff(self, old, new, *arguments, language=LANGUAGE, **options):
        self.write("old.charade", language + old)
        self.write("new.charade", language + new)
        result = self.charade(
            "diff", "old.charade", "new.charade", *arguments, "--json", status=None, **options
        )
        found = json.loads(result.stdout)
        self.assertEqual(result.returncode, 0 if found["same"] else 1, result.stderr)
        return found

    def changes(self, old, new, **options):
        """The names of the rules removed and added, and of each changed pair, with what changed."""
        found = self.diff(old, new, **options)
        return (
            [rule["name"] for rule in found["removed"]],
            [rule["name"] for rule in found["added"]],
            [(each["old"]["name"], each["new"]["name"], *each["in"]) for each in found["changed"]],
        )


def rules(*premises, then="risk = bad"):
    return "".join(f"rule if {premise} then {then}\n" for premise in premises)


class RulesTest(DiffCase):
    def test_what_means_the_same(self):
        for old, new in [
            ("age > 3 and owner", "owner != false and age > 3"),
            ("job not in {driver}", "job in {nurse, office}"),
            ("job = office", "job != driver and job != nurse"),
            ("size >= medium", "size != small"),
            ("age > 3 and age > 2 and age != 1", "age >= 3 and age != 3"),
            ("age = 0", "age >= -0 and age <= 0"),
            ("day > 2024-02-28", "day >= 2024-02-29"),
        ]:
            with self.subTest(old):
                self.assertTrue(self.diff(rules(old, "age > 9"), rules("age > 9", new))["same"])

    def test_premises_are_the_same_just_if_they_hold_on_the_same_cases(self):
        dice = random.Random(1)
        tests = [f"age {op} {n}" for op in ("<", "<=", ">", ">=", "!=") for n in (1, 2)]
        tests += [
            f"job {op} {{{a}}}"
            for op in ("in", "not in")
            for a in ("clerk", "office", "nurse, driver", "clerk, nurse")
        ]
        premises = [" and ".join(dice.sample(tests, dice.randint(1, 3))) for _ in range(120)]
        cases = itertools.product(
            ["?", 0, 1, 1.5, 2, 3], ["?", "clerk", "typist", "driver", "nurse"]
        )
        self.write("all.csv", "age,job\n" + "".join(f"{age},{job}\n" for age, job in cases))
        probes = "".join(
            f"attribute p{i}: boolean\nrule if {premise} then p{i}\n"
            for i, premise in enumerate(premises)
        )
        self.write("probes.charade", LANGUAGE + probes)
        rows = self.answers("probes.charade", "all.csv")
        holds = {p: tuple(row[f"p{i}"] for row in rows) for i, p in enumerate(premises)}
        live = [premise for premise in holds if "true" in holds[premise]]
        old, new = live[::2], live[1::2]
        meanings = [[holds[premise] for premise in side] for side in (old, new)]
        shared = sum(min(side.count(each) for side in meanings) for each in set(meanings[0]))
        self.assertGreater(shared, 5)
        self.assertEqual(self.diff(rules(*old), rules(*new))["unchanged"], shared)

    def test_edits(self):
        for old, new, *what in [
            ("if age > 3 then risk = bad", "if age >= 3 then risk = bad", "conditions"),
            (
                "if job = clerk then risk = bad",
                "if job in {clerk, nurse} then risk = bad",
                "conditions",
            ),
            ("if owner then risk = bad", "if owner and age > 3 then risk = bad", "conditions"),
            ("never age > 1 and size > small", "never age > 2 and size > medium", "conditions"),
            ("if owner then risk = bad", "if owner then risk = good", "conclusion"),
            ("if owner then risk = bad", "if owner then risk = bad certainty 0.5", "kind"),
            ("prior risk = bad certainty 0.5", "prior risk = bad certainty 0.6", "certainty"),
            (
                "if age > 1 then risk = bad points 1",
                "if age > 2 then risk = bad points 2",
                "conditions",
                "points",
            ),
        ]:
            with self.subTest(new):
                self.assertEqual(
                    self.changes(f"rule a: {old}", f"rule b: {new}"), ([], [], [("a", "b", *what)])
                )

    def test_unrelated_rules_are_not_paired(self):
        for old, new in [
            ("age > 60", "age <= 20"),
            ("job = clerk", "job = nurse"),
            ("owner", "age > 1"),
        ]:
            self.assertEqual(self.changes(rules(old), rules(new)), (["r1"], ["r1"], []))

    def test_the_closest_are_paired_and_copies_count(self):
        self.assertEqual(
            self.changes(
                rules("age > 50", "owner"), rules("owner", "age > 30", "age > 52", "owner")
            ),
            ([], ["r2", "r4"], [("r1", "r3", "conditions")]),
        )

    def test_order_and_shares_matter_in_a_list(self):
        language = LANGUAGE + "list risk\n"
        premises = ["owner", "age > 3", "job = clerk", "size = small"]
        self.assertEqual(
            self.changes(rules(*premises), rules(*premises[1:], premises[0]), language=language),
            ([], [], [("r1", "r4", "position")]),
        )
        default = "rule otherwise risk = bad certainty 0.8"
        self.assertTrue(self.diff(default, default + " others good 0.1", language=language)["same"])
        self.assertFalse(
            self.diff(default, default + " others good 0.2", language=language)["same"]
        )

    def test_many_moved_thresholds_find_their_partners(self):
        old = [f"age > {10 * i + 5} and owner" for i in range(5000)]
        new = [f"owner and age > {10 * i + 6}" for i in reversed(range(5000))]
        expected = [(f"r{5001 - i}", f"r{i}", "conditions") for i in range(1, 5001)]
        self.assertTrue(self.changes(rules(*old), rules(*new)) == ([], [], expected))

    def test_random_systems_equal_their_round_trips_and_differ_from_less(self):
        tool = (
            Path(os.environ.get("CHARADE_BUILD", Path(CHARADE).parent)) / "tests" / "random_system"
        )
        for seed in range(25):
            self.execute(tool, seed, self.folder, (1 << 14) - 1)
            self.charade("compile", "system.charade", "-o", "system.ruleml")
            self.charade("diff", "system.charade", "system.ruleml", "cases.csv")
            lines = (self.folder / "system.charade").read_text().split("\n")
            kept = [line for line in lines if not line.startswith("rule r1:")]
            self.write("less.charade", "\n".join(kept))
            self.charade("diff", "system.charade", "less.charade", status=int(kept != lines))


class DeclarationsTest(DiffCase):
    def statements(self, old, new):
        found = self.diff(old, new, language="")
        return found["same"], [(each["old"], each["new"]) for each in found["statements"]]

    def test_those_that_matter(self):
        base = LANGUAGE + "calibrated risk\ncost risk = bad 2\n"
        for old, new in [
            ("cost risk = bad 2", "cost risk = bad 5"),
            ("calibrated risk", "calibrated risk odds 3 per point"),
            ("attribute size: small < medium < large", "attribute size: small < large"),
        ]:
            self.assertEqual(self.statements(base, base.replace(old, new)), (False, [(old, new)]))
        self.assertEqual(
            self.statements(base, base + "option missing none"),
            (False, [(None, "option missing none")]),
        )

    def test_those_that_do_not(self):
        self.assertEqual(
            self.statements(
                LANGUAGE + 'note "a b"\noption size small', LANGUAGE + "option size large"
            ),
            (True, [("option size small", "option size large"), ('note "a b"', None)]),
        )

    def test_the_order_of_labels_matters_only_for_ties(self):
        other = LANGUAGE.replace("good | fair", "fair | good")
        for rule, same in [
            (rules("owner"), True),
            (rules("owner", then="risk = bad certainty 0.5"), False),
        ]:
            self.assertEqual(self.statements(LANGUAGE + rule, other + rule)[0], same)


class AnswersTest(DiffCase):
    def test_they_are_those_of_run(self):
        dice = random.Random(1)
        table = "id,age,job\n" + "".join(
            f"c{i},{dice.randrange(99)},{dice.choice(['clerk', 'nurse', '?'])}\n"
            for i in range(300)
        )
        self.write("cases.csv", table)
        old = rules("age > 50") + rules("job = clerk", then="risk = good certainty 0.5")
        new = rules("age > 60") + rules("job = clerk", then="risk = good certainty 0.7")
        found = self.diff(old, new, "-", "--keep", "id", stdin=table)["answers"]
        pairs = list(
            zip(
                *(
                    self.answers(f"{name}.charade", "cases.csv", "--keep", "id")
                    for name in ("old", "new")
                ),
                strict=True,
            )
        )
        self.assertEqual(
            [
                (each["keep"]["id"], each["old"]["answer"], each["new"]["answer"] or "?")
                for each in found["changes"]
            ],
            [(a["id"], a["risk"], b["risk"] or "?") for a, b in pairs if a["risk"] != b["risk"]],
        )
        self.assertEqual((found["cases"], found["changed"]), (300, len(found["changes"])))
        self.assertEqual(
            found["only_certainty_changed"],
            sum(a != b and a["risk"] == b["risk"] for a, b in pairs),
        )
        self.assertEqual(sum(each["count"] for each in found["transitions"]), found["changed"])

    def test_a_warning_about_the_cases_comes_once(self):
        self.write("a.charade", LANGUAGE + rules("job = clerk"))
        result = self.charade("diff", "a.charade", "a.charade", self.write("c.csv", "job\npilot\n"))
        self.assertEqual(result.stderr.count("pilot"), 1)
