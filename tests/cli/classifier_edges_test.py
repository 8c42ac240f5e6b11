"""Where the classifier's forms meet given rules, odd weights, other commands and each other."""

import json
import random
import re

from harness import CharadeTest

FLAGS = "attribute p: boolean\nattribute q: boolean\nattribute y: boolean\n"


def table(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header.split(), *rows])


class Edges(CharadeTest):
    def learn(self, *arguments):
        self.charade("learn", *arguments, "-o", "m.charade")
        return (self.folder / "m.charade").read_text()

    def test_a_continued_list_counts_the_rows_that_reach_it(self):
        rows = [(c, x, "pq"[x > 4]) for c in "abc" for x in range(10)] * 3
        self.write("t.csv", table("c x y", rows))
        self.write("d.charade", 'examples "t.csv"\ngoal y\nlist y\nrule if c = a then y = p\n')
        model = self.learn("d.charade", "--method", "list")
        self.assertEqual(re.findall(r"covers (\d+)", model), ["30", "30"])
        self.assertIn("Stale counts: none", self.charade("check", "m.charade", "t.csv").stdout)

    def test_a_share_in_a_list_has_three_digits(self):
        self.write("t.csv", table("x y", [(0, "a")] * 162 + [(0, "b")] * 5 + [(1, "c")] * 9))
        model = self.learn("t.csv", "--goal", "y", "--method", "list")
        shares = re.findall(r"others \w (\S+)", model)
        self.assertTrue(shares)
        for share in shares:
            self.assertRegex(share, r"^0\.\d{1,3}$")

    def test_a_class_with_no_example_stays_unlikely(self):
        for classes in "a", "ab", "abc":
            self.write("t.csv", table("x y", [(0, c) for c in classes] * 100))
            declared = f'attribute y: none | {" | ".join(classes)}\ngoal y\nexamples "t.csv"\n'
            self.write("d.charade", declared)
            for form in [], ["--points"]:
                self.learn("d.charade", *form)
                answer = self.answers("m.charade", "t.csv", "--probabilities")[0]
                self.assertLess(float(answer["P(y=none)"]), 0.02, (classes, form))

    def test_learning_again_adds_no_prior_for_a_class_with_no_example(self):
        self.write("t.csv", table("x y", [(0, c) for c in "aabc"] * 50))
        self.write("d.charade", 'attribute y: a | b | c | none\ngoal y\nexamples "t.csv"\n')
        model = self.learn("d.charade")
        self.write("d.charade", model + 'examples "t.csv"\n')
        self.assertEqual(self.learn("d.charade").count("\nrule "), model.count("\nrule "))

    def test_learning_again_does_not_count_the_priors_twice(self):
        classes = "a" * 8 + "b" * 5 + "ccddeeffgghhiijjk"
        for seed in range(12):
            chance = random.Random(seed)
            rows = [(chance.randrange(9), ord(c) + chance.gauss(0, 2), c) for c in classes]
            self.write("t.csv", table("k x y", rows))
            flags = "--goal", "y", "--min-support", 30, "--size", "large"
            self.write("d.charade", self.learn("t.csv", *flags) + 'examples "t.csv"\n')
            self.learn("d.charade")
            answer = self.answers("m.charade", "t.csv")[0]
            self.assertAlmostEqual(float(answer["certainty"]), 8 / 30, delta=0.06, msg=seed)

    def test_the_unit_of_the_weights_changes_nothing(self):
        for form in [], ["--points"], ["--method", "list"]:
            models = set()
            for unit in 2.0**-3, 2.0**-200, 2.0**-1000:
                rows = [(i % 10, unit * (1 + i % 3), "np"[i % 10 > 6]) for i in range(100)]
                self.write("t.csv", table("x w y", rows))
                models.add(self.learn("t.csv", "--goal", "y", "--weight", "w", *form))
            self.assertEqual(len(models), 1)
            self.assertRegex(models.pop(), r"if x \S+ 6.5 ")

    def test_a_column_named_much_like_the_weights_is_learned_from(self):
        rows = [(i % 10, 1 + i % 3, "np"[i % 10 > 6]) for i in range(100)]
        self.write("t.csv", table("Weight weight y", rows))
        self.write("d.charade", 'attribute Weight: number\nexamples "t.csv"\n')
        for source in "t.csv", "d.charade":
            model = self.learn(source, "--goal", "y", "--weight", "weight")
            self.assertRegex(model, r"if Weight \S+ 6.5 ")
            answers = self.answers("m.charade", "t.csv")
            self.assertEqual([row["y"] for row in answers], [row[2] for row in rows])
            self.write("u.csv", table("Weight y", [row[::2] for row in rows]))
            self.assertIn("100.0", self.charade("eval", "m.charade", "--test", "u.csv").stdout)

    def test_classes_are_one_whichever_table_adds_the_zeros(self):
        for name, form in ("a.csv", int), ("b.csv", float):
            self.write(name, table("x y", [(i % 10, form(i % 10 > 4)) for i in range(60)]))
        for first, second in "ab", "ba":
            self.write("d.charade", f'examples "{first}.csv"\nexamples "{second}.csv"\n')
            model = self.learn("d.charade", "--goal", "y").replace('"', "")
            self.assertIn("y: 0 | 1\n", model)

    def test_a_monotone_column_is_no_identifier(self):
        self.write("t.csv", table("ref k y", [(i, i % 3, "np"[i >= 70]) for i in range(100)]))
        self.assertNotIn("ref", self.learn("t.csv", "--goal", "y"))
        flags = "--goal", "y", "--positive", "p", "--increasing", "ref"
        self.assertIn("if ref > 69.5", self.learn("t.csv", *flags))

    def test_a_threshold_beside_an_infinity_is_short(self):
        rows = [(5, "a"), (4, "a"), ("inf", "b"), ("-inf", "c")] * 20
        self.write("t.csv", table("x y", rows))
        for method in "approximate", "list", "exact":
            model = self.learn("t.csv", "--goal", "y", "--method", method)
            self.assertNotIn("e+", model)
            answers = [row["y"] for row in self.answers("m.charade", "t.csv")]
            self.assertEqual(answers, [y for _, y in rows])

    def test_a_list_far_over_its_limit_keeps_its_widest_rules(self):
        rows = [(f"a{i % 15}", f"b{i // 15}", f"c{i}") for i in range(150)] * 3
        rows += [("a1", "b0", "c1"), ("a3", "b2", "c33"), ("a0", "b5", "c75")] * 60
        self.write("t.csv", table("a b y", rows))
        model = self.learn("t.csv", "--goal", "y", "--method", "list", "--max-rules", 4)
        self.assertEqual(model.count("\nrule "), 4)
        self.assertLessEqual({"c1", "c33", "c75"}, set(re.findall(r"y = (c\d+)", model)))

    def test_given_rules_cannot_break_a_direction_unnoticed(self):
        self.write("t.csv", table("x k y", [(i % 9, i % 2, "np"[i % 2]) for i in range(90)]))
        flags = "d.charade", "--method", "list", "--positive", "p", "--increasing", "x"
        given = 'examples "t.csv"\ngoal y\nlist y\nrule if x > 7 then y = p'
        self.write("d.charade", given + "\n")
        self.learn(*flags)
        self.assertIn("Claim monotone: holds", self.charade("check", "m.charade").stdout)
        self.write("d.charade", given + " certainty 0.6\n")
        self.assertIn("x is not increasing", self.charade("learn", *flags, status=1).stderr)

    def test_a_scorecard_is_for_the_positive_class_however_it_is_typed(self):
        self.write("t.csv", table("k y", [("a", "good")] * 50 + [("b", "bad")] * 10))
        model = self.learn("t.csv", "--goal", "y", "--points", "--positive", "GOOD")
        self.assertIn("Scorecard for y = good", model)

    def test_fewer_rules_than_goals(self):
        self.write("t.csv", table("x y z", [(0, "a", "c"), (1, "b", "d")] * 9))
        result = self.charade("learn", "t.csv", "--goal", "y,z", "--max-rules", 1)
        self.assertIn("leaves some of the 2 goals with no rule", result.stderr)

    def test_a_definition_takes_the_place_of_an_unused_form(self):
        self.write("o.charade", FLAGS + "rule if p and q then y\n")
        plain = FLAGS + "goal y\nexample p, q, y\nexample not p, q, not y\n"
        for method in ["kcnf"], ["dnf", "--oracle", "o.charade"]:
            self.write("d.charade", plain)
            expected = self.learn("d.charade", "--method", *method)
            for form in "list y", "calibrated y odds 2 per point", "calibrated y\ncost y = true 3":
                self.write("d.charade", f"{plain}{form}\n")
                self.assertEqual(self.learn("d.charade", "--method", *method), expected)
            for rules in "list y\nrule mine: if p then y", "rule mine: if p then y points 2":
                self.write("d.charade", f"{plain}{rules}\n")
                result = self.charade("learn", "d.charade", "--method", *method, status=1)
                self.assertIn("a definition cannot be added to 'mine'", result.stderr)

    def write_drifting_tables(self):
        """The test table has new labels in a short and a long column, and a new class."""
        chance = random.Random(1)
        for name, towns, colours, classes in (
            ("t.csv", 20, "abcde", "n"),
            ("u.csv", 26, "Aabcdefg", "nnnnz"),
        ):
            cases = [(chance.randrange(towns), chance.choice(colours)) for _ in range(300)]
            rows = [
                (
                    f"t{t}",
                    c,
                    chance.random() < 0.5,
                    "p" if t and c != "a" else chance.choice(classes),
                )
                for t, c in cases
            ]
            self.write(name, table("town colour idle y", rows))
        return self.learn("t.csv", "--goal", "y")

    def figures(self, *arguments, **options):
        return json.loads(self.charade("eval", *arguments, "--json", **options).stdout)

    def test_eval_tests_the_model_that_learn_saves(self):
        self.write_drifting_tables()
        tested = (self.folder / "u.csv").read_text()
        trained = (self.folder / "t.csv").read_text().splitlines()[1:]
        seen = {line.rsplit(",", 1)[0] for line in trained}
        repeats = sum(
            line.rsplit(",", 1)[0].lower() in map(str.lower, seen) for line in tested.splitlines()
        )
        for form in [], ["--method", "list"]:
            self.learn("t.csv", "--goal", "y", *form)
            stored = self.figures("m.charade", "--test", "u.csv")
            learned = self.figures("t.csv", "--goal", "y", *form, "--test", "-", stdin=tested)
            for key in "rows", "accuracy", "log_loss", "confusion", "size":
                self.assertEqual(learned[key], stored[key], key)
            self.assertEqual(learned["repeats"], repeats)
            self.assertEqual(learned["positive"], "n")

    def test_the_report_counts_a_new_class_as_eval_does(self):
        self.write_drifting_tables()
        accuracy = self.figures("m.charade", "--test", "u.csv")["accuracy"]
        flags = "--examples", "-", "--to", "html"
        tested = (self.folder / "u.csv").read_text()
        page = self.charade("compile", "m.charade", *flags, stdin=tested).stdout
        shown = re.search(r'"figures": ?\{"accuracy": ?([\d.]+)', page)
        self.assertAlmostEqual(float(shown[1]), accuracy, 4)
