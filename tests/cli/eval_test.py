"""`charade eval`: its figures against counts made here, and that test rows stay unseen."""

import itertools
import json
import math
import random
import re

from harness import CharadeTest

TRAIN = "x,class\n" + "p,a\nq,b\nr,c\n" * 10


class EvalTest(CharadeTest):
    def evaluated(self, *arguments):
        return json.loads(self.charade("eval", *arguments, "--json").stdout)

    def test_figures_on_a_test_table(self):
        self.write("train.csv", TRAIN)
        # The columns are reordered, one row has no class, and the class `aa` is new.
        self.write("test.csv", "class,x\na,p\na,p\na,q\nb,q\nc,r\nc,q\naa,p\n?,p\n")
        arguments = "train.csv", "--goal", "class", "--test", "test.csv"
        result = self.evaluated(*arguments)
        classes = {figures["name"]: figures for figures in result["classes"]}
        cells = {
            (actual, answer): count
            for actual, row in zip(classes, result["confusion"], strict=True)
            for answer, count in zip(classes, row, strict=True)
            if count
        }
        wrong = {("a", "b"): 1, ("c", "b"): 1, ("any other", "a"): 1}
        self.assertEqual(cells, {("a", "a"): 2, ("b", "b"): 1, ("c", "c"): 1} | wrong)
        self.assertAlmostEqual(result["accuracy"], 4 / 7)
        self.assertAlmostEqual(result["balanced_accuracy"], (2 / 3 + 1 + 1 / 2 + 0) / 4)
        self.assertAlmostEqual(classes["b"]["precision"], 1 / 3)
        self.assertAlmostEqual(classes["b"]["f1"], 1 / 2)
        self.assertIsNone(classes["any other"]["precision"])
        self.assertEqual(result["unlabelled"], 1)
        rules = self.learned("train.csv", "--goal", "class")["rules"]
        self.assertEqual(result["rules"], len(rules))
        self.assertEqual(result["conditions"], sum(len(rule["if"]) for rule in rules))
        self.assertIn("57.14% (4 of 7)", self.charade("eval", *arguments).stdout)

    def test_folds_are_stratified(self):
        # Each class has two rows, so one left whole in a fold could not be predicted.
        self.write("data.csv", "x,class\n" + "".join(f"v{i // 2},c{i // 2}\n" for i in range(80)))
        for seed in 1, 2, 3:
            result = self.evaluated("data.csv", "--goal", "class", "--folds", 2, "--seed", seed)
            self.assertEqual((result["examples"], result["accuracy"]), (80, 1))
        self.assertIn(
            "commonest confusions", self.charade("eval", "data.csv", "--goal", "class").stdout
        )

    def test_random_labels_cannot_be_predicted(self):
        chance = random.Random(1)
        rows = [[f"{chance.random():.4f}" for _ in range(30)] + ["ab"[i % 2]] for i in range(300)]
        header = [f"x{i}" for i in range(30)] + ["class"]
        self.write("data.csv", "".join(",".join(row) + "\n" for row in [header, *rows]))
        arguments = "data.csv", "--goal", "class", "--size", "large"
        self.assertGreater(self.evaluated(*arguments, "--test", "data.csv")["accuracy"], 0.7)
        results = [self.evaluated(*arguments, "--seed", seed) for seed in (1, 1, 2)]
        self.assertLess(results[0]["accuracy"], 0.6)
        self.assertEqual(results[0], results[1])
        self.assertNotEqual(results[0]["confusion"], results[2]["confusion"])

    def test_axioms_do_not_leak_the_goal_of_a_test_row(self):
        rows = "example class = a\nexample class = b\n" * 10
        self.write(
            "in.charade",
            "attribute x: p | q\nattribute class: a | b\ngoal class\n"
            f"axiom if class = a then x = p\naxiom if class = b then x = q\n{rows}",
        )
        self.assertEqual(self.evaluated("in.charade")["accuracy"], 0.5)

    def test_other_methods(self):
        self.write("train.csv", TRAIN + "s,a\n")
        exact = self.evaluated("train.csv", "--goal", "class", "--method", "exact")
        self.assertEqual((exact["correct"], exact["unanswered"]), (30, 1))
        kcnf = self.evaluated(
            "train.csv", "--goal", "class=b", "--method", "kcnf", "--max-premise", 1
        )
        self.assertEqual([figures["name"] for figures in kcnf["classes"]], ["b", "not b"])
        self.assertEqual(kcnf["confusion"], [[10, 0], [0, 21]])

    def test_several_goals(self):
        self.write("data.csv", "x,u,v\n" + "p,a,c\nq,b,d\n" * 10)
        result = self.evaluated("data.csv", "--goal", "u,v")
        goals = [(each["goal"], each["accuracy"]) for each in [result, *result["further_goals"]]]
        self.assertEqual(goals, [("u", 1), ("v", 1)])

    def test_errors(self):
        self.write("train.csv", TRAIN)
        self.write("bare.csv", "x\np\n")
        for flags, status, message in [
            ([], 1, "needs a goal"),
            (["--goal", "class", "--folds", 31], 1, "31 folds need as many examples"),
            (["--goal", "class", "--test", "bare.csv"], 1, "no example here has a value"),
            (["--goal", "class", "--test", "bare.csv", "--folds", 3], 2, "not both"),
        ]:
            self.assertIn(message, self.charade("eval", "train.csv", *flags, status=status).stderr)

    def test_repeated_rows_are_pointed_out(self):
        chance = random.Random(1)
        rows = [f"{chance.random():.3f},{chance.random():.3f},{'ab'[i % 2]}\n" for i in range(60)]
        self.write("copies.csv", "u,v,y\n" + "".join(rows * 8))
        result = self.evaluated("copies.csv", "-g", "y")
        self.assertEqual(result["repeats"], 480)
        self.assertLess(result["accuracy_without_repeats"], 0.7)
        self.write("train.csv", TRAIN)
        self.write("test.csv", "x,class\np,a\nq,b\nnew,new\n")
        text = self.charade("eval", "train.csv", "-g", "class", "--test", "test.csv").stdout
        self.assertRegex(text, r"2 of 3 test rows .* learned from\nwithout repeats +0.00%")


def stored_model(chance, classes, statement="calibrated y"):
    lines = ["attribute x: number", f"attribute y: {' | '.join(classes)}", "goal y", statement]
    for _ in range(12):
        premise = f"x {chance.choice('<>')} {chance.randrange(20)}"
        certainty = chance.choice([0.3, 0.6, 0.9, 0.99999])
        lines.append(f"rule if {premise} then y = {chance.choice(classes)} certainty {certainty}")
    return "\n".join(lines) + "\n"


class StoredRulesTest(CharadeTest):
    def scored(self, *flags):
        arguments = "eval", "m.charade", "--test", "t.csv", "--json"
        return json.loads(self.charade(*arguments, *flags).stdout)

    def probabilities(self, classes):
        """Exactly, for each x: as the rules give them, by the manual's formula."""
        rules = json.loads(self.charade("compile", "m.charade", "--to", "json").stdout)["rules"]
        table = {}
        for x in range(20):
            totals = dict.fromkeys(classes, 0)
            for rule in rules:
                test = rule["if"][0]
                if x < test["value"] if test["op"] == "<" else x > test["value"]:
                    weight = round(-4096 * math.log2(1 - rule["certainty"]))
                    totals[rule["then"][0]["value"]] += weight
            odds = {c: 2 ** ((totals[c] - max(totals.values())) / 4096) for c in classes}
            table[x] = {c: odds[c] / sum(odds.values()) for c in classes}
        return table

    def test_figures_against_their_definitions(self):
        for seed, classes in enumerate(["ab", "abc", "ab", "abcd"]):
            self.compare(seed, classes)

    def compare(self, seed, classes):
        chance = random.Random(seed)
        self.write("m.charade", stored_model(chance, classes))
        rows = [
            (chance.randrange(20), chance.choice(classes + "a"), chance.choice([0, 1, 2.5]))
            for _ in range(150)
        ]
        self.write("t.csv", "x,y,w\n" + "".join(f"{x},{y},{w}\n" for x, y, w in rows))
        p = self.probabilities(classes)
        result = self.scored("--weight", "w", "--cost", "b=4", "--positive", "B")

        def mean(figure, rows=rows):
            return sum(w * figure(x, y) for x, y, w in rows) / sum(w for _, _, w in rows)

        def auc(c):
            pairs = [
                ((p[x][c] > p[u][c]) + (p[x][c] == p[u][c]) / 2, None, w * v)
                for x, y, w in rows
                for u, z, v in rows
                if y == c != z
            ]
            return mean(lambda right, _: right, pairs)

        cost = {c: 4 if c == "b" else 1 for c in classes}
        answer = {x: max(classes, key=lambda c: p[x][c] * cost[c]) for x in p}
        raised = {x: {c: max(p[x][c], 1e-4) for c in classes} for x in p}
        squares = mean(lambda x, y: sum((p[x][c] - (c == y)) ** 2 for c in classes))
        expected = {
            "accuracy": mean(lambda x, y: answer[x] == y),
            "expected_cost": mean(lambda x, y: cost[y] * (answer[x] != y)),
            "auc": sum(map(auc, classes)) / len(classes),
            "log_loss": mean(lambda x, y: math.log(sum(raised[x].values()) / raised[x][y])),
            "brier": squares / 2 if len(classes) == 2 else squares,
        }
        for name, figure in expected.items():
            self.assertAlmostEqual(result[name], figure, 7, (seed, name))
        self.assertAlmostEqual(result["baseline"]["accuracy"], mean(lambda _, y: y == "a"))
        share = mean(lambda _, y: y == "b")
        self.assertTrue(result["thresholds"] and result["calibration"])
        curve = [(0, 0)] + [(each["false_positive_rate"], each["recall"]) for each in result["roc"]]
        area = sum((u - x) * (v + y) / 2 for (x, y), (u, v) in itertools.pairwise(curve))
        self.assertAlmostEqual(area, auc("b"), delta=0.005)
        for point in result["thresholds"]:
            flagged = [row for row in rows if p[row[0]]["b"] >= point["threshold"]]
            precision = mean(lambda _, y: y == "b", flagged)
            self.assertAlmostEqual(point["precision"], precision)
            self.assertAlmostEqual(point["lift"], precision / share)
            self.assertAlmostEqual(point["recall"], precision * point["flagged"] / share)
        for tenth in result["calibration"]:
            inside = [r for r in rows if min(9, int(10 * p[r[0]]["b"])) == 10 * tenth["low"]]
            self.assertAlmostEqual(tenth["predicted"], mean(lambda x, _: p[x]["b"], inside))
            self.assertAlmostEqual(tenth["observed"], mean(lambda _, y: y == "b", inside))

    def test_threads_change_nothing(self):
        chance = random.Random(1)
        self.write("m.charade", stored_model(chance, "abc"))
        rows = (f"{chance.randrange(20)},{chance.choice('abc')}\n" for _ in range(20000))
        self.write("t.csv", "x,y\n" + "".join(rows))
        self.assertEqual(self.scored("--threads", 1), self.scored("--threads", 3))

    def test_certainties_are_not_scored_as_probabilities(self):
        self.write("m.charade", stored_model(random.Random(1), "ab", ""))
        self.write("t.csv", "x,y\n1,a\n9,b\n")
        result = self.scored()
        self.assertEqual([result[name] for name in ("auc", "log_loss", "brier")], [None] * 3)
        self.assertEqual((result["learned"], result["calibration"]), (False, []))
        self.assertNotIn("AUC", self.charade("eval", "m.charade", "--test", "t.csv").stdout)
        self.assertIn("give --test", self.charade("eval", "m.charade", status=1).stderr)

    def test_a_list_has_round_probabilities_and_may_be_silent(self):
        self.write(
            "m.charade",
            "attribute x: number\nattribute y: a | b\ngoal y\nlist y\n"
            "rule if x < 2 then y = a certainty 0.9\n",
        )
        self.write("t.csv", "x,y\n1,a\n2,b\n")
        result = self.scored()
        self.assertEqual([point["threshold"] for point in result["thresholds"]], [0.5, 0.1])
        self.assertEqual([tenth["low"] for tenth in result["calibration"]], [0.1, 0.5])
        self.assertEqual(result["unanswered"], 1)

    def test_a_new_class_is_missed_and_a_set_counts_its_values(self):
        self.write(
            "m.charade",
            "attribute x: p | q | r\nattribute y: a | b\ngoal y\ncalibrated y\n"
            "rule if x in {p, q} then y = b certainty 0.75\n",
        )
        self.write("t.csv", "x,y\np,b\np,new\n")
        result = self.scored()
        self.assertEqual((result["accuracy"], result["conditions"], result["size"]), (0.5, 1, 2))
        self.assertAlmostEqual(result["log_loss"], math.log(1.0001**2 / 0.8 / 0.0001) / 2)


class SummaryTest(CharadeTest):
    def summary(self, table, *flags):
        return self.charade("learn", self.write("t.csv", table), "-g", "y", *flags).stderr

    def test_late_errors_are_counted(self):
        summary = self.summary("k,y\n" + "u,a\n" * 3000 + "v,b\n" * 300 + "v,a\n" * 200)
        self.assertIn("'y' is wrong in 200 of 3500 training rows (5.7%); 'charade eval'", summary)
        self.assertNotIn("no training row is answered", summary)

    def test_a_class_that_is_never_answered(self):
        summary = self.summary("k,y\n" + "u,a\n" * 300 + "v,a\n" * 75 + "v,rare\n" * 25)
        self.assertRegex(summary, "no training row is answered 'rare'.* --cost rare=N")

    def test_a_column_that_gives_the_goal_away(self):
        rows = [
            f"{i * 37 % 50},{i % 3 and 100 + i * 7 % 31},{'xyz'[i % 3]},{int(i % 3 > 0)}\n"
            for i in range(60)
        ]
        summary = self.summary("age,paid,letter,y\n" + "".join(rows))
        self.assertEqual(re.findall("'(.*)' alone decides 'y'", summary), ["paid", "letter"])
        summary = self.summary("age,paid,letter,y\n" + "".join(rows) + "1,110,x,0\n1,110,y,0\n")
        self.assertNotIn("alone", summary)
