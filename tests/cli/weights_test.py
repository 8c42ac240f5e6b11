"""Weights, costs and monotone constraints, on their way to the learner and into the result."""

import json

from harness import CharadeTest

MODEL = """attribute x: p | q
attribute y: a | b
goal y
calibrated y
rule if x = p then y = a certainty 0.75
rule if x = q then y = b certainty 0.75
"""
COUNTS = "x,n,y\np,90,a\np,10,b\nq,0,a\nq,20,b\n"
ARFF = "@relation r\n@attribute x {p,q}\n@attribute y {a,b}\n@data\n"


class WeightsTest(CharadeTest):
    def confusion(self, table, *flags):
        self.write("m.charade", MODEL)
        result = self.charade("eval", "m.charade", "--test", table, "--json", *flags)
        return json.loads(result.stdout)["confusion"]

    def test_every_form_weighs_alike(self):
        self.write("t.csv", COUNTS)
        self.write("t.arff", ARFF + "p,a,{90}\np,b,{10}\nq,a,{0}\n{0 q,1 b},{19}\nq,b\n")
        self.assertEqual(self.confusion("t.csv", "--weight", "N"), [[90, 0], [10, 20]])
        self.assertEqual(self.confusion("t.arff"), [[90, 0], [10, 20]])

    def total(self, *arguments):
        result = self.charade("eval", *arguments, "--folds", 2, "--json")
        return json.loads(result.stdout)["examples"]

    def test_weights_follow_their_rows_through_batches_and_tables(self):
        rows = [(i % 7 if 30000 < i < 90000 else 1, "ab"[i % 2]) for i in range(120000)]
        self.write("big.csv", "x,n,y\n" + "".join(f"p,{n},{y}\n" for n, y in rows))
        sums = [sum(n for n, y in rows if y == own) for own in "ab"]
        self.assertEqual(self.confusion("big.csv", "--weight", "n"), [[sums[0], 0], [sums[1], 0]])
        self.write("t.csv", COUNTS)
        self.write(
            "d.charade",
            "attribute n: number\ngoal y\noption weight n\nexamples t.csv\nexamples big.csv\n"
            "example x = p, y = a\nexample x = p, y = a, n = 4\n",
        )
        self.assertEqual(self.total("d.charade"), 120 + sum(sums) + 5)

    def test_the_column_is_stored_as_an_option_and_not_needed_to_run(self):
        self.write("t.csv", COUNTS)
        self.charade("learn", "t.csv", "-g", "y", "--weight", "n", "-o", "m.charade")
        model = (self.folder / "m.charade").read_text()
        self.assertIn("option weight n", model)
        self.assertNotIn("attribute n", model)
        self.write("cases.csv", "x\np\n")
        for command in "run", "check":
            self.assertEqual(self.charade(command, "m.charade", "cases.csv").stderr, "")
        self.charade("describe", "t.csv", "-g", "y", "--weight", "n", "-o", "d.charade")
        self.assertEqual(self.total("d.charade"), 120)

    def test_the_name_means_the_same_in_learning_and_testing(self):
        self.write("t.csv", COUNTS.replace("n", "Wt"))
        self.write("m.charade", MODEL + "attribute Wt: number\noption weight wt\n")
        result = self.charade("eval", "m.charade", "--test", "t.csv", "--json")
        self.assertEqual((json.loads(result.stdout)["examples"], result.stderr), (120, ""))
        self.write("d.charade", "attribute Wt: number\noption weight wt\nexamples t.csv\ngoal y\n")
        self.assertEqual(self.total("d.charade"), 120)

    def test_a_column_of_a_like_name_is_not_the_weight_of_learned_rules(self):
        for sizes in (5, 5), (1, 9):  # which no rule reads, and which one does
            rows = [f"{sizes[y == 'b']},3,{y}\n" for y in "ab" * 20]
            self.write("t.csv", "Weight,weight,y\n" + "".join(rows))
            self.charade("learn", "t.csv", "-g", "y", "--weight", "weight", "-o", "m.charade")
            self.write("u.csv", "Weight,y\n5,a\n5,b\n")
            for table, total in ("t.csv", 120), ("u.csv", 2):
                result = self.charade("eval", "m.charade", "--test", table, "--json")
                self.assertEqual(json.loads(result.stdout)["examples"], total)

    def test_faults(self):
        for cell in "-1", "", "many", "1e300":
            self.write("t.csv", COUNTS + f"p,{cell},a\n")
            result = self.charade("learn", "t.csv", "-g", "y", "--weight", "n", status=1)
            self.assertRegex(result.stderr, "^t.csv:6:2: error: a row's weight must be a number")
        self.write("t.csv", "x,n,y\np,0,a\nq,0,b\n")
        for weight, message in ("n", "weight 0"), ("m", "no column 'm'"), ("y", "both the goal"):
            result = self.charade("learn", "t.csv", "-g", "y", "--weight", weight, status=1)
            self.assertIn(message, result.stderr)

    def test_other_learners_say_that_they_ignore_weights(self):
        self.write("t.arff", ARFF + "p,a,{2}\nq,b\n")
        self.assertIn("weights have no effect", self.charade("learn", "t.arff").stderr)
        self.write("t.csv", COUNTS)
        self.assertIn("has no effect", self.charade("learn", "t.csv", "--weight", "n").stderr)


class CostsTest(CharadeTest):
    def test_costs_move_the_answer_and_not_the_probabilities(self):
        self.write("m.charade", MODEL)
        self.write("cases.csv", "x\np\n")
        arguments = "m.charade", "cases.csv", "--probabilities"
        (plain,), (costly,) = self.answers(*arguments), self.answers(*arguments, "--cost", "B=5")
        self.assertEqual((plain["y"], costly["y"]), ("a", "b"))
        self.assertEqual(plain["P(y=b)"], costly["P(y=b)"])

    def test_labels_may_hold_signs_and_commas(self):
        labels = '"<=50" | "a=1,b" | c'
        self.write("m.charade", f"attribute y: {labels}\ngoal y\ncalibrated y\n")
        flags = "--cost", "<=50=2, a=1,b=3", "--cost", "c=0.5"
        model = self.charade("compile", "m.charade", *flags).stdout
        self.assertIn('cost y = "<=50" 2\ncost y = "a=1,b" 3\ncost y = c 0.5\n', model)

    def test_faults(self):
        for model, cost, message in [
            (MODEL, "c=2", "no class of 'y'"),
            (MODEL, "a=0", "a number above 0"),
            (MODEL, "a", "a number above 0"),
            (MODEL.replace("calibrated y", ""), "a=2", "needs a calibrated goal"),
        ]:
            result = self.charade(
                "compile", self.write("m.charade", model), "--cost", cost, status=1
            )
            self.assertIn(message, result.stderr)


class MonotoneTest(CharadeTest):
    def test_faults(self):
        self.write("t.csv", "n,k,y,z,t\n1.5,p,yes,a,u\n2.5,q,no,b,v\n2.5,q,no,b,w\n")
        for flags, message in [
            ("-g y --increasing m", "no attribute 'm'"),
            ("-g y --increasing k", "'k' has labels"),
            ("-g y --increasing n --decreasing N", "both increasing and decreasing"),
            ("-g y --increasing y", "cannot name the goal"),
            ("-g z --increasing n", "name it with --positive"),
            ("-g z --positive c", "no class of 'z'"),
            ("-g t --positive u --increasing n", "two classes"),
            ("-g y --increasing n --method exact", "need a goal and --method approximate"),
        ]:
            self.assertIn(message, self.charade("learn", "t.csv", *flags.split(), status=1).stderr)
        stored = self.charade("learn", "t.csv", "-g", "z", "--positive", "b", "--increasing", "n")
        self.assertIn("option positive b\noption increasing n\n", stored.stdout)
