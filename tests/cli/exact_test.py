"""The exact learner through the command line."""

import csv
import random
import re

from harness import ROOT, SANITIZED, SHARED, CharadeTest, needs_shared

PEOPLE = ROOT / "samples" / "people.charade"
SOYBEAN = ROOT / "samples" / "soybean" / "plants.csv"


class ExactTest(CharadeTest):
    def rules(self, *arguments):
        """The learned rules, without their names and counts."""
        lines = self.charade("learn", *arguments).stdout.splitlines()
        rules = [line.split(": ", 1)[1] for line in lines if line.startswith("rule ")]
        return [rule.split(" covers ")[0] for rule in rules]

    def exact(self, description, *arguments):
        return self.rules(self.write("in.charade", description), "--method", "exact", *arguments)

    @needs_shared
    def test_reference_rule_counts(self):
        with open(SHARED / "data" / "exact-answers.tsv", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                if SANITIZED and int(row["imp_premises"]) > 50000:
                    continue
                with self.subTest(**row):
                    limits = [
                        "--min-support",
                        row["min_support"],
                        "--max-premise",
                        row["max_premise"],
                    ]
                    rules = self.rules(SHARED / "data" / f"{row['table']}.csv", *limits)
                    self.assertEqual(len(rules), int(row["rules"]))

    def test_same_bytes_for_every_kernel_and_thread_count(self):
        for limits in (["--min-support", 20, "--max-premise", 3], []):
            outputs = {
                self.charade(
                    "learn", SOYBEAN, *limits, "--kernel", kernel, "--threads", threads
                ).stdout
                for kernel, threads in (("portable", 2), ("avx2", 1), ("avx512", 5))
            }
            self.assertEqual(len(outputs), 1)

    def test_chosen_limits_are_stated_and_hold(self):
        result = self.charade("learn", SOYBEAN, "-o", "rules.charade")
        system = self.learned(SOYBEAN)
        support, premise = system["options"]["min-support"], system["options"]["max-premise"]
        self.assertIn(f"min-support {support}, max-premise {premise}.", result.stderr)
        self.assertTrue(100 < len(system["rules"]) <= 2500)
        given = self.learned(SOYBEAN, "--min-support", support, "--max-premise", premise)
        self.assertEqual(given["rules"], system["rules"])
        self.charade("check", "rules.charade", SOYBEAN)

    def test_a_small_table_gets_no_limits(self):
        system = self.learned(PEOPLE)
        self.assertEqual(system["options"], {"method": "exact", "min-support": 1})
        self.assertEqual(len(system["rules"]), 19)

    def test_a_cap_on_rules_tightens_open_limits_and_refuses_given_ones(self):
        self.assertEqual(len(self.rules(PEOPLE, "--max-rules", 12)), 11)
        limits = ["--min-support", 1, "--max-premise", 9]
        result = self.charade("learn", PEOPLE, "--max-rules", 12, *limits, status=1)
        self.assertIn("too many rules", result.stderr)

    def test_a_constant_column_needs_no_premise(self):
        self.assertEqual(self.rules(self.write("t.csv", "a,b\nx,p\nx,q\n")), ["always a = x"])

    def test_an_identifier_column_does_not_explode(self):
        rows = "".join(f"id{i},k{i % 3},p{i % 3 == 0}\n" for i in range(5000))
        rules = self.rules(self.write("t.csv", "id,kind,part\n" + rows))
        self.assertEqual(len(rules), 4)

    def test_the_most_general_descriptor_is_used(self):
        rules = self.exact(
            "attribute heat: low < mild < warm < hot\n"
            "attribute organ: aerial(leaf | stem) | root\n"
            "attribute sick: boolean\n goal sick\n"
            "example heat = hot, organ = leaf, sick\n example heat = warm, organ = stem, sick\n"
            "example heat = mild, organ = leaf, not sick\n"
            "example heat = hot, organ = root, not sick\n"
        )
        self.assertIn("if heat >= warm and organ = aerial then sick", rules)
        self.assertNotIn("if heat = hot and organ = aerial then sick", rules)

    def test_numbers_are_cut_where_the_goal_changes(self):
        draw = random.Random(1)
        ages = [draw.randrange(100) for _ in range(400)]
        table = "age,old\n" + "".join(f"{age},{'yes' if age > 83 else 'no'}\n" for age in ages)
        rules = self.rules(self.write("t.csv", table), "--goal", "old", "--method", "exact")
        self.assertEqual(rules, ["if age <= 83.5 then old = no", "if age > 83.5 then old = yes"])

    def test_a_chain_replaces_its_shortcut(self):
        rules = self.exact(
            "attribute spots: boolean\n attribute mildew: boolean\n attribute spray: boolean\n"
            "structure spots -> mildew -> spray\n"
            "example spots, mildew, spray\n example not spots, not mildew, not spray\n"
        )
        self.assertIn("if mildew then spray", rules)
        self.assertEqual([rule for rule in rules if "spots" in rule and "spray" in rule], [])

    def test_an_experts_rule_is_kept_and_not_learned_again(self):
        rules = self.exact(PEOPLE.read_text() + "rule mine: if hair = brown then class = -\n")
        self.assertEqual(rules.count("if hair = brown then class = -"), 1)
        self.assertEqual(len(rules), 19)

    def test_a_refuted_expert_rule_is_kept_with_a_warning(self):
        self.write("in.charade", PEOPLE.read_text() + "rule mine: if size = tall then class = -\n")
        result = self.charade("learn", "in.charade")
        self.assertRegex(result.stderr, r"rule 'mine' is kept, but the example at in.charade:\d+")
        self.assertIn("rule mine: if size = tall then class = -\n", result.stdout)
        self.assertIn("claims complete\n", result.stdout)

    def test_learning_again_from_the_result_adds_nothing(self):
        first = self.charade("learn", PEOPLE).stdout
        examples = [line for line in PEOPLE.read_text().splitlines() if line.startswith("example")]
        self.assertEqual(self.exact(first + "\n".join(examples)), self.rules(PEOPLE))

    def test_coverage_stops_early_and_claims_less(self):
        arguments = [SOYBEAN, "--goal", "disease", "--method", "exact", "--max-premise", 3]
        whole, covered = self.learned(*arguments), self.learned(*arguments, "--coverage", 1)
        self.assertLess(10 * len(covered["rules"]), len(whole["rules"]))
        self.assertNotIn("complete", covered["claims"])

    def test_an_unlabelled_example_stops_a_rule_and_is_pointed_out(self):
        self.write("t.csv", "a,c\nx,p\nx,?\ny,q\n")
        result = self.charade("learn", "t.csv", "--goal", "c", "--method", "exact")
        self.assertIn("t.csv:3: warning: 'c' is unknown in 1 example", result.stderr)
        self.assertNotIn("then c = p", result.stdout)

    def test_a_number_of_few_values_is_cut_between_each_two(self):
        rows = "".join(f"{n},{'hi' if n > 3 else 'lo'}\n" for n in [1] * 20 + [2] * 20 + [3, 4, 5])
        self.assertIn(
            "if n > 3.5 then level = hi", self.rules(self.write("t.csv", "n,level\n" + rows))
        )

    def test_an_axiom_does_not_give_the_goal_away(self):
        axioms = (
            "attribute action: keep | drop\n attribute risk: low < some < high\n goal class\n"
            "axiom if class = + then action = keep and risk <= some\n"
            "axiom if class = - then action = drop\n"
        )
        self.write("in.charade", PEOPLE.read_text() + axioms)
        for method in ("exact", "approximate"):
            plain = self.rules(PEOPLE, "--goal", "class", "--method", method)
            self.assertEqual(self.rules("in.charade", "--method", method), plain)
            self.charade("learn", "in.charade", "--method", method, "-o", "out.charade")
            self.charade("check", "out.charade", "in.charade")

    def test_a_wide_table_is_proved_like_a_narrow_one(self):
        draw = random.Random(2)
        rows = [[f"c{i}" for i in range(200)]]
        rows += [[draw.choice("abc") for _ in range(200)] for _ in range(90)]
        self.write("t.csv", "".join(",".join(row) + "\n" for row in rows))
        for support, premise in ((8, 2), (1, 1)):
            limits = ["--min-support", support, "--max-premise", premise]
            self.charade("learn", "t.csv", *limits, "-o", "t.charade")
            self.assertIn("complete: holds", self.charade("check", "t.charade", "t.csv").stdout)
        self.assertGreater(len(self.rules("t.csv", "--min-support", 8, "--max-premise", 2)), 100)

    def test_sparse_baskets_are_proved_too(self):
        draw = random.Random(3)
        baskets = [set(draw.sample(range(150), 4)) for _ in range(5000)]
        for basket in baskets:
            basket |= {200 + i for i in basket if i + 1 in basket}
        lines = [",".join(f"i{i}" for i in sorted(basket)) + "\n" for basket in baskets]
        # Equal rows are merged if there are many.
        for rows, support in (lines, 3), (lines + lines[:3000], 5):
            self.write("b.csv", "".join(rows))
            learn = ["learn", "b.csv", "--baskets", "--min-support", support, "--max-premise", 2]
            (rules,) = {self.charade(*learn, "--kernel", k).stdout for k in ("portable", "avx512")}
            self.assertGreater(rules.count("\nrule "), 100)
            report = self.charade("check", self.write("b.charade", rules), "b.csv").stdout
            self.assertIn("complete: holds", report)

    def test_the_summary_foresees_how_many_rules_more_examples_refute(self):
        draw = random.Random(1)
        header = "a,b,c,d,e,f,g,h\n"
        rows = [",".join(draw.choices("xxxyyz", k=8)) + "\n" for _ in range(360)]
        self.write("t.csv", header + "".join(rows[:300]))
        self.write("more.csv", header + "".join(rows[300:]))
        summary = self.charade("learn", "t.csv", "--min-support", 4, "-o", "t.charade").stderr
        self.assertIn("--min-confidence", summary)
        learned, share = map(int, re.findall(r"(?:Learned|about) (\d+)", summary))
        report = self.charade("check", "t.charade", "more.csv", status=1).stdout
        refuted = int(re.search(r"Refuted rules: (\d+)", report)[1])
        self.assertAlmostEqual(share, 100 * refuted / learned, delta=7)

        self.write("t.csv", "a,b\n" + "x,p\ny,q\n" * 50)
        self.assertIn("refute under 1%", self.charade("learn", "t.csv").stderr)
