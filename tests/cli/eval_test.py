"""`charade eval`: its figures against counts made here, and that test rows stay unseen."""

import json
import random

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
        wrong = {("a", "b"): 1, ("c", "b"): 1, ("aa", "a"): 1}
        self.assertEqual(cells, {("a", "a"): 2, ("b", "b"): 1, ("c", "c"): 1} | wrong)
        self.assertAlmostEqual(result["accuracy"], 4 / 7)
        self.assertAlmostEqual(result["balanced_accuracy"], (2 / 3 + 1 + 1 / 2 + 0) / 4)
        self.assertAlmostEqual(classes["b"]["precision"], 1 / 3)
        self.assertAlmostEqual(classes["b"]["f1"], 1 / 2)
        self.assertIsNone(classes["aa"]["precision"])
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
        self.assertGreater(self.evaluated(*arguments, "--test", "data.csv")["accuracy"], 0.9)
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
