"""Calibrated goals, costs, scorecards and lists, as `run` answers and `compile` prints them."""

import itertools
import json
import re

from harness import CharadeTest

DECLARED = "attribute job: clerk | driver | nurse\nattribute late: boolean\n"
CALIBRATED = DECLARED + (
    "attribute risk: low | high\ngoal risk\ncalibrated risk\n"
    "rule r1: prior risk = low certainty 0.75\n"
    "rule r2: if job not in {clerk, nurse} then risk = high certainty 0.5\n"
    "rule r3: if late then risk = high certainty 0.875\n"
)
SCORECARD = DECLARED + (
    "attribute risk: low | high\ngoal risk\ncalibrated risk odds 1.6 per point\n"
    "rule r1: prior risk = low points 3\n"
    "rule r2: if job = driver then risk = high points 1\n"
    "rule r3: if late then risk = high points 2\n"
    "rule r4: if job = nurse then risk = low points 40\n"
)
LIST = DECLARED + (
    "attribute risk: low | medium | high\ngoal risk\nlist risk\n"
    "rule r1: if late then risk = high certainty 0.7 others medium 0.2\n"
    "rule r2: if job = driver then risk = medium\n"
    "rule r3: otherwise risk = low certainty 0.9\n"
    "rule r4: if job = nurse then risk != high exact\n"
)


class ProbabilitiesTest(CharadeTest):
    def run_on(self, rules, cases, *flags):
        self.write("m.charade", rules)
        self.write("c.csv", "job,late\n" + cases.replace(" ", "\n") + "\n")
        return self.answers("m.charade", "c.csv", *flags)

    def cells(self, *arguments):
        return [" ".join(row.values()).strip() for row in self.run_on(*arguments)]

    def refusal(self, rules):
        return self.charade("compile", self.write("m.charade", rules), status=1).stderr

    def test_a_certainty_multiplies_the_odds(self):
        self.assertEqual(
            self.cells(CALIBRATED, "clerk,no driver,no driver,yes ?,?", "--probabilities"),
            [
                "low 0.800 0.800000 0.200000",
                "low 0.667 0.666667 0.333333",
                "high 0.800 0.200000 0.800000",
                "low 0.800 0.800000 0.200000",
            ],
        )
        self.assertEqual(self.cells(CALIBRATED, "driver,no", "--min-certainty", 0.7), ["? 0.667"])

    def test_a_cost_moves_the_decision_and_not_the_probabilities(self):
        rows = self.run_on(
            CALIBRATED + "cost risk = high 3", "clerk,no driver,no", "--probabilities", "--explain"
        )
        self.assertEqual([row["risk"] for row in rows], ["low", "high"])
        self.assertEqual(rows[1]["P(risk=high)"], "0.333333")
        self.assertEqual(
            rows[1]["explanation"],
            "risk = high with probability 0.333 (odds 1 to 2), chosen for the cost of missing it, "
            "for: r2 (job not in {clerk, nurse}) odds x2, against: r1 (prior) odds x4 for low",
        )

    def test_a_goal_is_decided_when_no_rule_holds(self):
        rules = CALIBRATED.replace("rule r1", "#")
        self.assertEqual(
            self.cells(rules, "clerk,no", "--explain"),
            [
                "low 0.500 risk = low with probability 0.500 (odds 1 to 1), "
                "though no rule on it holds"
            ],
        )

    def test_the_printed_scorecard_is_what_runs(self):
        cases = [
            ",".join(c) for c in itertools.product(["clerk", "driver", "nurse"], ["no", "yes"])
        ]
        for rules in (SCORECARD, SCORECARD + "cost risk = high 2\n"):
            rows = self.run_on(rules, " ".join(cases), "--explain", "--probabilities")
            printed = self.charade("compile", "m.charade").stdout
            self.assertIn("#      -3  to start\n#      +1  if job = driver\n", printed)
            table = {
                int(score): (float(probability), answer)
                for score, probability, answer in re.findall(
                    r"# +(-?\d+) (?:or less)? +(\d\.\d+) +(\w+)", printed
                )
            }
            for row in rows:
                score = int(re.search(r"score (-?\d+) for high", row["explanation"])[1])
                probability, answer = table[max(score, min(table))]
                self.assertEqual(row["risk"], answer)
                self.assertAlmostEqual(float(row["P(risk=high)"]), probability, delta=0.000501)
            self.assertEqual(rows[3]["P(risk=high)"], "0.500000")

    def test_points_alone_double_the_odds(self):
        rules = re.sub("calibrated.*", "", SCORECARD)
        self.assertEqual(self.cells(rules, "clerk,no"), ["low 0.889"])
        rule = json.loads(self.charade("compile", "m.charade", "--to", "json").stdout)["rules"][0]
        self.assertEqual((rule["points"], rule["certainty"], rule["if"]), (3, 0.875, []))

    def test_the_first_possible_rule_of_a_list_decides(self):
        self.assertEqual(
            self.cells(LIST, "driver,yes driver,no nurse,yes", "--probabilities", "--reasons", 1),
            [
                "high 0.700 0.100000 0.200000 0.700000 r1 (late)",
                "medium 1.000 0.000000 1.000000 0.000000 r2 (job = driver)",
                "low 0.900 0.900000 0.050000 0.050000 r4 (job = nurse)",
            ],
        )
        self.assertEqual(
            self.run_on(LIST, "clerk,no", "--explain")[0]["explanation"],
            "risk = low with probability 0.900 by r3 (otherwise)",
        )

    def test_reasons_come_strongest_first(self):
        row = self.run_on(CALIBRATED, "driver,yes", "--reasons", 3)[0]
        self.assertEqual(
            [row[f"reason{rank}"] for rank in (1, 2, 3)],
            ["r3 (late)", "r2 (job not in {clerk, nurse})", ""],
        )

    def test_kept_cells_come_first_as_they_were(self):
        self.write("m.charade", CALIBRATED)
        rows = [(f"00{n}", ["a,b", "NA", "", 'say "x"'][n % 4]) for n in range(60000)]
        lines = [f'"{note.replace(chr(34), 2 * chr(34))}",clerk,{key},odd' for key, note in rows]
        self.write("c.csv", "note,job,id,risk\n" + "\n".join(lines) + "\n")
        answers = self.answers("m.charade", "c.csv", "--keep", "id,note,risk", "--threads", 2)
        self.assertEqual(list(answers[0]), ["id", "note", "risk_given", "risk", "certainty"])
        self.assertTrue([(row["id"], row["note"]) for row in answers] == rows)
        refused = self.charade("run", "m.charade", "c.csv", "--keep", "notes", status=1)
        self.assertIn("no column 'notes' for --keep; did you mean 'note'?", refused.stderr)

    def test_check_knows_that_a_value_can_win_with_no_rule(self):
        rules = CALIBRATED.replace("rule r1", "#") + "attribute lend: boolean\ngoal lend\n"
        self.write("m.charade", rules + "rule if risk = low then lend\n")
        self.assertIn("can never fire: none", self.charade("check", "m.charade").stdout)

    def test_plain_evidence_has_no_probabilities(self):
        self.write("m.charade", CALIBRATED.replace("calibrated risk", ""))
        refused = self.charade("run", "m.charade", "-", "--probabilities", status=1)
        self.assertIn("'risk' is not calibrated", refused.stderr)

    def test_what_has_no_meaning_is_refused(self):
        plain = CALIBRATED.replace("calibrated risk", "")
        for rules, cause in (
            (plain + "cost risk = high 2", "a cost needs probabilities"),
            (plain + "rule otherwise risk = low", "needs a 'list' statement"),
            (plain + "rule prior risk = low", "a prior needs a certainty"),
            (CALIBRATED + "cost risk = high 0", "a cost is a number above 0"),
            (CALIBRATED + "list risk", "both calibrated and a list"),
            (SCORECARD + "rule if late then risk = low certainty 0.5", "has points, or none"),
            (SCORECARD + "rule if late then risk = low points 100", "from 1 to 99"),
            (SCORECARD.replace("1.6", "1"), "odds per point lie between"),
            (LIST.replace(" exact", ""), "end it with 'exact'"),
            (LIST.replace("medium 0.2", "medium 0.4"), "more than 1"),
            (LIST.replace("medium 0.2", "medium 0.1, low 0.1"), "less than 1"),
            (LIST.replace("medium 0.2", "high 0.2"), "one probability"),
            (LIST + "rule if late then risk = low points 2", "has no points"),
        ):
            self.assertIn(cause, self.refusal(rules))
