"""`check`, on a sound base system into which one defect at a time is planted."""

import csv
import itertools
import json
import random

from harness import SHARED, CharadeTest, needs_shared

LANGUAGE = """\
attribute spots:    none | brown | yellow
attribute wilting:  boolean
attribute humidity: low < medium < high
attribute age:      number
attribute organ:    aerial(leaf | fruit) | root
attribute disease:  healthy | mildew | blight
attribute remedy:   none | copper | uproot
axiom if organ = root then spots = none
axiom never wilting and organ = fruit
structure spots, wilting, humidity, age, organ -> disease -> remedy
"""
RULES = """\
rule r1: if spots = none then disease = healthy
rule r2: if spots = brown then disease = mildew
rule r3: if spots = yellow then disease = blight
rule r4: if disease = healthy then remedy = none
rule r5: if disease = mildew then remedy = copper
rule r6: if disease = blight then remedy = uproot
"""
CLAIMS = "claims sound, complete, minimal, acyclic, consistent\n"
OUTCOMES = {"none": "healthy,none", "brown": "mildew,copper", "yellow": "blight,uproot"}
TABLE = "spots,wilting,humidity,organ,disease,remedy\n" + "".join(
    f"{spots},{wilting},{humidity},leaf,{outcome}\n"
    for (spots, outcome), wilting, humidity in itertools.product(
        OUTCOMES.items(), ["true", "false"], ["low", "high"]
    )
)


class CheckCase(CharadeTest):
    def review(self, source, table=None, status=0, flags=()):
        examples = [self.write("cases.csv", table).name] if table else []
        self.write("rules.charade", source)
        result = self.charade("check", "rules.charade", *examples, "--json", *flags, status=status)
        review = json.loads(result.stdout)
        self.assertEqual(review["passed"], status == 0)
        self.surveys = {survey["kind"]: survey for survey in review["findings"]}
        self.verdicts = {each["name"]: each["verdict"] for each in review["properties"]}
        return {
            kind: [finding["text"] for finding in survey["listed"]]
            for kind, survey in self.surveys.items()
            if survey["count"]
        }


class PlantedDefectTest(CheckCase):
    def assert_found(self, planted, kind, text, claim=None, table=None):
        """It is always listed, and is a failure only if the file claims otherwise."""
        self.assertIn(text, self.review(LANGUAGE + RULES + planted, table)[kind])
        if claim:
            self.review(f"{LANGUAGE}{RULES}{planted}\nclaims {claim}", table, status=1)
            self.assertEqual(self.verdicts[claim], "fails")

    def test_the_base_has_no_defect(self):
        self.assertEqual(self.review(LANGUAGE + RULES + CLAIMS, TABLE), {})
        self.assertEqual(set(self.verdicts.values()), {"holds"})

    def test_claims_that_need_examples_are_not_checked_without(self):
        self.review(LANGUAGE + RULES + CLAIMS)
        self.assertEqual(
            list(self.verdicts.values()),
            ["not checked", "not checked", "not proved", "holds", "holds"],
        )

    def test_a_refuted_rule_fails_with_no_claim(self):
        found = self.review(LANGUAGE + RULES, TABLE + "brown,,,,blight,\n", status=1)
        self.assertEqual(
            found["refuted"],
            ["r2 is refuted by cases.csv:14: if spots = brown then disease = mildew"],
        )

    def test_broken_axioms_fail(self):
        found = self.review(LANGUAGE + RULES, TABLE + "brown,,,root,,\n,true,,fruit,,\n", status=1)
        self.assertEqual([text[:2] for text in found["refuted"]], ["a1", "a2"])

    def test_axioms_complete_an_example_before_it_refutes(self):
        found = self.review(LANGUAGE + RULES, TABLE + ",,,root,mildew,\n", status=1)
        self.assertIn("r1 is refuted", found["refuted"][0])

    def test_an_unknown_value_refutes_nothing(self):
        self.assertNotIn("refuted", self.review(LANGUAGE + RULES, TABLE + "brown,,,,,\n"))

    def test_contradicting_axioms_are_an_error(self):
        self.write("rules.charade", LANGUAGE + "axiom if organ = root then spots = brown")
        self.assertIn("contradict", self.charade("check", "rules.charade", status=1).stderr)

    def test_redundant_rules(self):
        for rule, reason in [
            ("if spots = brown then disease = mildew", "r2"),
            ("if spots = brown and wilting then disease = mildew", "r2"),
            ("if spots = brown then remedy = copper", "r2 and r5"),
            ("if organ = root then remedy = none", "a1, r1 and r4"),
            ("if spots != none and spots != brown then disease = blight", "r3"),
            ("if humidity = high then humidity >= medium", "its own premise"),
            ("never organ = fruit and wilting and age > 3", "a2"),
        ]:
            with self.subTest(rule):
                text = f"x follows from {reason}"
                self.assert_found(f"rule x: {rule}", "redundant_rules", text, "minimal")

    def test_redundant_conclusion(self):
        self.assert_found(
            "rule x: if age > 9 then disease = blight and remedy = uproot",
            "redundant_rules",
            "x: the conclusion remedy = uproot follows from x and r6",
            "minimal",
        )

    def test_redundant_conditions(self):
        for kept, needless, reason in [
            ("age > 5", "age > 3", "the declarations"),
            ("organ = leaf", "organ = aerial", "the declarations"),
            ("organ = root", "spots = none", "a1"),
            ("spots = brown", "disease = mildew", "r2"),
        ]:
            with self.subTest(needless):
                self.assert_found(
                    f"rule x: if {kept} and {needless} then humidity = low",
                    "redundant_conditions",
                    f"x: the condition {needless} follows from the others, given {reason}",
                    "minimal",
                )

    def test_a_condition_that_the_examples_do_not_need(self):
        source = LANGUAGE + RULES.replace("spots = brown", "spots = brown and wilting")
        found = self.review(source + "claims minimal", TABLE, status=1)
        self.assertEqual(
            found["redundant_conditions"],
            ["r2: the condition wilting excludes no example that would break the rule"],
        )

    def test_a_modifier_keeps_its_companion(self):
        source = "attribute a: boolean\nattribute m: boolean\nattribute c: boolean\n"
        source += "rule if a and m then c\nclaims minimal\n"
        table = "a,m,c\ntrue,true,true\ntrue,false,false\n"
        self.review(source, table, status=1)
        self.review(source + "modifier m", table)

    def test_repeated_evidence(self):
        evidence = "rule {}: if {} then disease = blight certainty 0.5\n"
        first = evidence.format("x", "wilting and age > 3")
        self.assert_found(
            first + evidence.format("y", "age > 3 and wilting != false"),
            "redundant_rules",
            "y repeats the premise and conclusion of x",
            "minimal",
        )
        self.assertEqual(
            self.review(LANGUAGE + RULES + first + evidence.format("y", "wilting")), {}
        )

    def test_cycle(self):
        self.assert_found(
            "rule x: if remedy = copper then disease = mildew",
            "cycles",
            "disease -> remedy -> disease through r4 and x",
            "acyclic",
        )

    def test_rules_that_can_never_fire(self):
        for premise, reason in [
            ("age < 3 and age > 4", "no value of age meets its conditions"),
            ("organ = leaf and organ != aerial", "no value of organ meets its conditions"),
            ("wilting is unknown and wilting", "no value of wilting meets its conditions"),
            ("organ = root and spots = brown", "its premise is ruled out by a1"),
            ("organ = fruit and wilting", "its premise is ruled out by a2"),
        ]:
            with self.subTest(premise):
                rule = f"rule x: if {premise} then disease = blight"
                self.assert_found(rule, "dead", f"x can never fire: {reason}", "minimal")

    def test_rules_that_fire_only_in_a_conflict(self):
        self.assert_found(
            "rule x: if organ = fruit then wilting",
            "dead",
            "x fires only in a conflict: its conclusion is ruled out by a2",
        )
        self.assert_found(
            "rule x: if spots = brown and remedy = none then wilting",
            "dead",
            "x fires only in a conflict: its premise leads to one through r2 and r5",
        )

    def test_a_goal_value_that_nothing_concludes(self):
        found = self.review(LANGUAGE + RULES.replace("rule r3", "# "))
        self.assertEqual(found["dead"], ["r6 can never fire: no rule concludes disease = blight"])

    def test_the_witness_of_a_conflict_is_a_case_for_run(self):
        planted = "rule x: if disease = mildew and age > 2.5 and age < 3 then remedy = uproot"
        found = self.review(LANGUAGE + RULES + planted)
        self.assertEqual(
            found["conflicts"], ["r5 and x conflict on remedy, witness: spots = brown, age = 2.75"]
        )
        self.write("witness.csv", "spots,age\nbrown,2.75\n")
        result = self.charade("run", "rules.charade", "witness.csv", status=None)
        self.assertIn("conflict", result.stdout + result.stderr)

    def test_axioms_can_rule_a_conflict_out(self):
        rules = "rule if wilting then remedy = none\nrule if organ = fruit then remedy = copper"
        self.assertEqual(self.review(LANGUAGE + rules), {})

    def test_missing_rule(self):
        source = LANGUAGE + RULES.replace("rule r5", "# ") + "claims complete\n"
        found = self.review(source, TABLE, status=1)
        self.assertIn(
            "if disease = mildew then remedy = copper (true of 4 examples)", found["missing"]
        )
        self.assertNotIn("missing", self.review(source + "option min-support 5", TABLE))

    def test_a_flag_that_is_stated_false_is_not_set(self):
        source = LANGUAGE + RULES + "option negation false\noption consistent false\n"
        self.assertEqual(self.review(source, TABLE), {})
        self.assertEqual(self.surveys["missing"]["search"], "whole")

    def test_a_table_is_not_rules(self):
        result = self.charade("check", self.write("cases.csv", TABLE), status=1)
        self.assertIn("a table has no rules", result.stderr)


class UnclassifiedTest(CheckCase):
    def test_each_reason(self):
        source = """
            attribute a: x | y | z
            attribute b: boolean
            attribute c: p | q | r
            goal c
            option max-premise 2
            rule r1: if a = x and b then c = p
            rule r2: if a = y then c = q
            rule r3: if a = y and not b then c = r
            rule r4: if a = z and b then c != p
            rule r5: if a = z and not b then c = r certainty 0.5
            example fine: a = x, b, c = p
            example gap: a = x, c = q
            example silent: a = x, not b, c = q
            example twin1: a = y, b, c = q
            example clash: a = y, not b, c = q
            example open: a = z, b, c = q
            example wrong: a = z, not b, c = p
            example unlabelled: a = x
        """
        self.assertEqual(
            self.review(source + "example twin2: a = y, b, c = p", status=1)["unclassified"],
            [
                "gap (c = q): with b unknown, nothing tells it from fine (c = p)",
                "silent (c = q): no rule concludes on it within max-premise 2",
                "clash (c = q): there is a conflict between r2 and r3",
                "open (c = q): several values are left open by r4",
                "wrong (c = p): it is given c = r by r5",
                "twin2 (c = p): it and twin1 (c = q) are described alike; "
                "add an attribute that tells them apart",
            ],
        )

    def test_a_number_is_graded_only_if_rules_give_it_values(self):
        source = "attribute a: boolean\nattribute n: number\ngoal n\nexample not a, n = 1\n"
        for rule, search in [
            ("", "skipped"),
            ("rule if a then n > 2", "skipped"),
            ("rule if a then n = 2", "whole"),
        ]:
            found = self.review(source + rule)
            self.assertEqual(self.surveys["unclassified"]["search"], search)
            self.assertEqual("unclassified" in found, search == "whole")

    def test_learn_names_examples_described_alike(self):
        self.write("t.csv", "a,class\nx,p\ny,q\nz,p\nz,q\n")
        summary = self.charade("learn", "t.csv", "--goal", "class", "--method", "exact").stderr
        self.assertIn("wrong or unanswered in 2 of 4 training rows", summary)
        self.assertIn(
            "t.csv:4 (class = p): it and t.csv:5 (class = q) are described alike", summary
        )

    def test_numbers_that_no_cut_parts_ask_for_a_cut(self):
        self.write(
            "t.charade",
            "attribute n: number cuts 5\nattribute c: p | q\ngoal c\n"
            "example n = 5, c = p\nexample n = 7.5, c = p\nexample n = 6, c = q\n",
        )
        summary = self.charade("learn", "t.charade", "--method", "exact").stderr
        self.assertIn("wrong or unanswered in 2 of 3", summary)
        self.assertIn("the same cuts; add one, such as on n between 6 and 7.5", summary)

    def test_the_summary_is_bounded_and_still_finds_late_twins(self):
        rows = [f"{i},{'pq'[i * 7919 % 10007 % 5 == 0]}" for i in range(3000)]
        self.write("t.csv", "\n".join(["n,class", *rows, "3000,p", "3000,q"]))
        for method in ["exact", "approximate"]:
            summary = self.charade("learn", "t.csv", "--goal", "class", "--method", method).stderr
            self.assertLess(len(summary.splitlines()), 15)
        self.assertIn("2 examples look like another", summary)
        self.assertIn("t.csv:3002 and t.csv:3003 are described alike", summary)


class BoundsTest(CheckCase):
    def test_many_findings_are_counted_and_few_printed(self):
        self.review(LANGUAGE + "rule if wilting then disease = blight\n" * 3000)
        survey = self.surveys["redundant_rules"]
        self.assertEqual((survey["count"], len(survey["listed"])), (2999, 1000))
        self.assertLess(len(self.charade("check", "rules.charade").stdout.splitlines()), 40)

    def test_a_cut_search_says_so_and_effort_finishes_it(self):
        values = " | ".join(f"v{i}" for i in range(50))
        source = f"attribute a: {values}\nattribute b: {values}\nclaims complete\n"
        source += "".join(f"example a = v{i}, b = v{i}\n" for i in range(50)) * 2
        self.review(source, status=1)
        self.assertEqual(self.surveys["missing"]["search"], "cut")
        self.review(source, status=1, flags=["--effort", "3"])
        survey = self.surveys["missing"]
        self.assertEqual((survey["search"], survey["count"]), ("whole", 100))

    def test_a_long_premise_is_examined_in_full(self):
        names = [f"x{i}" for i in range(7000)]
        source = "".join(f"attribute {name}: number\n" for name in [*names, "n", "y"])
        premise = [f"{name} {test}" for name in names for test in ("> 1", "< 5")]
        premise += [f"n != {i}" for i in range(6000)]
        found = self.review(f"{source}rule if x0 > 0 and {' and '.join(premise)} then y = 1")
        self.assertEqual(
            found["redundant_conditions"],
            ["r1: the condition x0 > 0 follows from the others, given the declarations"],
        )
        self.assertEqual(self.surveys["redundant_conditions"]["search"], "whole")

    def test_pairs_that_are_not_listed_are_counted_rightly(self):
        dice = random.Random(1)
        days = [f"2024-01-0{day}" for day in range(1, 8)]
        source = "attribute d: date\nattribute o: 1 < 2 < 3 < 4\nattribute c: p | q | r\n"
        cases = list(itertools.product(days, "1234"))
        meanings = {"<": str.__lt__, ">": str.__gt__, "=": str.__eq__, "!=": str.__ne__}
        rules = []
        for _ in range(300):
            premise = [
                (place, dice.choice(list(meanings)), dice.choice([days[1:-1], "1234"][place]))
                for place in dice.choices((0, 1), k=2)
            ]
            words = " and ".join(f"{'do'[place]} {op} {value}" for place, op, value in premise)
            op, value = dice.choice(["=", "=", "!="]), dice.choice("pqr")
            source += f"rule if {words} then c {op} {value}\n"
            fires = {c for c in cases if all(meanings[o](c[p], v) for p, o, v in premise)}
            rules.append((fires, {leaf for leaf in "pqr" if meanings[op](leaf, value)}))
        pairs = sum(
            bool(a[0] & b[0]) and not a[1] & b[1] for a, b in itertools.combinations(rules, 2)
        )
        self.review(source)
        survey = self.surveys["conflicts"]
        self.assertEqual((survey["search"], survey["count"]), ("whole", pairs))
        self.assertGreater(pairs, 5 * len(survey["listed"]))
        witnesses = [each["text"].partition("witness: ")[2] for each in survey["listed"]]
        self.write("shown.charade", "".join(f"example {witness}\n" for witness in witnesses))
        warnings = self.charade("run", "rules.charade", "shown.charade").stderr
        self.assertIn("1000 of 1000 cases had a conflict", warnings)

    def test_pairs_among_sets_of_many_values_are_counted_rightly(self):
        dice = random.Random(2)
        values = [f"v{i}" for i in range(3001)]
        source = f"attribute a: {' | '.join(values)}\nattribute c: p | q\n"
        rules = []
        for i in range(4000):
            op = "!=" if i % 1000 == 0 else dice.choice(["=", "in"])
            named = dice.sample(range(len(values)), 3 if op == "in" else 1)
            words = ", ".join(values[place] for place in named)
            words = f"{{{words}}}" if op == "in" else words
            source += f"rule if a {op} {words} then c = {'pq'[i % 2]}\n"
            rules.append(sum(1 << place for place in named) ^ (-1 if op == "!=" else 0))
        pairs = sum(bool(a & b) for a in rules[::2] for b in rules[1::2])
        self.review(source)
        survey = self.surveys["conflicts"]
        self.assertEqual((survey["search"], survey["count"]), ("whole", pairs))

    def test_pairs_that_cannot_both_fire_are_all_ruled_out(self):
        values = " | ".join(f"v{i}" for i in range(400))
        source = f"attribute a: {values}\nattribute b: {values}\n"
        source += "attribute x: p | q\nattribute y: s | t\ngoal x, y\n"
        source += "".join(f"rule if a = v{i} then x = {'pq'[i % 2]}\n" for i in range(400))
        for i in range(200):
            source += f"rule if x = p and b = v{i} then y = s\n"
            source += f"rule if a = v{2 * i + 1} then y = t\n"
        self.review(source)
        self.assertEqual(self.verdicts["consistent"], "holds")

    def test_a_deep_chain_of_axioms_is_examined_in_full(self):
        source = "".join(f"attribute a{i}: boolean\n" for i in range(4001))
        self.review(source + "".join(f"axiom if a{i} then a{i + 1}\n" for i in range(4000)))
        self.assertEqual(self.surveys["dead"]["search"], "whole")

    def test_thousands_of_bands_are_examined_in_full(self):
        source = "attribute n: number\nattribute c: v0 | v1 | v2\n"
        source += "".join(
            f"rule if n > {i} and n <= {i + 3} then c = v{i % 3}\n" for i in range(6000)
        )
        found = self.review(source + "rule x: if n <= 4002 and n > 4001 then c = v2")
        self.assertEqual(found["redundant_rules"], ["x follows from r4002"])
        self.assertEqual(self.surveys["conflicts"]["count"], 5999 + 5998 + 2)
        self.assertNotIn("cut", [survey["search"] for survey in self.surveys.values()])

    def test_threads_do_not_change_the_findings(self):
        names = [f"x{i}" for i in range(33)]
        source = "".join(f"attribute {name}: boolean\n" for name in [*names, "y"])
        for i, premise in enumerate(itertools.combinations(names, 3)):
            source += f"rule if {' and '.join(premise[: 3 - (i % 900 == 0)])} then y\n"
        found = self.review(source, flags=["--threads", "1"])
        self.assertGreater(len(found["redundant_rules"]), 100)
        self.assertEqual(self.review(source, flags=["--threads", "3"]), found)

    def test_a_cut_proof_is_not_passed_off_as_one(self):
        values = [f"v{i}" for i in range(20001)]
        source = f"attribute id: {' | '.join(values)}\nclaims complete\nexample id = v1\n"
        self.review(source, status=1)
        self.assertEqual(self.verdicts["complete"], "not proved")


class LearnedTest(CheckCase):
    def assert_claims_hold(self, table, *flags):
        rules = self.charade("learn", table, *flags).stdout
        self.write("learned.charade", rules)
        review = json.loads(self.charade("check", "learned.charade", table, "--json").stdout)
        claimed = [each for each in review["properties"] if each["claimed"]]
        self.assertEqual({each["verdict"] for each in claimed}, {"holds"}, flags)
        return rules

    def test_every_method(self):
        cases = list(itertools.product([False, True], repeat=4))
        with (self.folder / "t.csv").open("w") as file:
            rows = [(a, b, c, d, a and b or c and d) for a, b, c, d in cases]
            csv.writer(file).writerows(["abcdy", *([str(x).lower() for x in row] for row in rows)])
        self.assert_claims_hold("t.csv")
        self.assert_claims_hold("t.csv", "--goal", "y")
        self.assert_claims_hold("t.csv", "--method", "kcnf", "--max-premise", 3)
        self.assert_claims_hold("t.csv", "--method", "kcnf", "--max-premise", 2, "--goal", "y=true")
        oracle = self.assert_claims_hold("t.csv", "--goal", "y", "--method", "exact")
        self.write("oracle.charade", oracle)
        self.assert_claims_hold(
            "t.csv", "--method", "dnf", "--goal", "y=true", "--oracle", "oracle.charade"
        )

    @needs_shared
    def test_a_real_system_needs_each_of_its_rules(self):
        table = SHARED / "data" / "car.csv"
        lines = self.assert_claims_hold(table).splitlines()
        places = [i for i, line in enumerate(lines) if line.startswith("rule ")]
        for place in places[:: len(places) // 4]:
            self.write("less.charade", "\n".join(lines[:place] + lines[place + 1 :]))
            result = self.charade("check", "less.charade", table, status=1)
            self.assertIn("Claim complete: fails", result.stdout)
