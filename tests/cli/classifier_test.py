"""The classifier, on planted concepts and on the reference tables."""

import itertools
import json
import operator
import os
import random
import re
from pathlib import Path

from concepts import (
    ClassifierTest,
    as_float,
    attributes_used,
    covered,
    labelled,
    multiplexer,
    noisy_rows,
    parity,
    random_bits,
    size,
    with_premise,
)
from harness import CHARADE, SHARED, needs_shared

RICH_LANGUAGE_WITH_GOALS = 1 + 2 + 16 + 128  # RandomFeature bits


class RulesTest(ClassifierTest):
    def test_counts_order_and_thresholds_by_brute_force(self):
        for seed, name in enumerate(["small", "medium", "large"]):
            rows = noisy_rows(700, seed)
            rules = self.classifier(rows, "--size", name)["rules"]
            order = [(rule["then"][0]["value"], -rule["certainty"]) for rule in rules]
            self.assertEqual(order, sorted(order))
            for rule in rules:
                labels = [row["class"] for row in covered(rule["if"], rows)]
                self.assertEqual(rule["covers"], len(labels))
                self.assertEqual(rule["correct"], labels.count(rule["then"][0]["value"]))
                self.assertRegex(str(rule["certainty"]), r"^0\.\d{1,7}$")
                kinds = [(condition["attribute"], condition["op"]) for condition in rule["if"]]
                self.assertEqual(len(kinds), len(set(kinds)))
                for condition in rule["if"]:
                    if condition["op"] in ("<=", ">"):
                        self.assert_between(condition, rows)

    def assert_between(self, condition, rows):
        """A threshold is short, and is no observed value even in single precision."""
        values = [row[condition["attribute"]] for row in rows if row[condition["attribute"]] != "?"]
        self.assertTrue(min(values) < condition["value"] < max(values))
        self.assertNotIn(as_float(condition["value"]), map(as_float, values))
        self.assertEqual(round(condition["value"], 5), condition["value"])

    def test_claims_hold(self):
        for name in "small", "large":
            self.predictions(noisy_rows(600), "--size", name)
            self.charade("check", "model.charade", "data.csv")

    def test_same_bytes_for_every_kernel_and_thread_count(self):
        chance = random.Random(3)
        rows = [{f"z{i}": chance.randrange(40) for i in range(60)} | r for r in noisy_rows(5000)]
        command = ["learn", self.table(rows), "--goal", "class"]
        settings = ("portable", 1), ("avx2", 3), ("avx512", 2)
        outputs = {
            self.charade(*command, "--kernel", k, "--threads", n).stdout for k, n in settings
        }
        self.assertEqual(len(outputs), 1)

    def test_generalises_at_every_size(self):
        self.table(noisy_rows(1500), "train.csv")
        self.table(noisy_rows(1500, seed=2), "test.csv")
        for name in "small", "medium", "large":
            flags = ["--goal", "class", "--test", "test.csv", "--size", name, "--json"]
            result = json.loads(self.charade("eval", "train.csv", *flags).stdout)
            self.assertGreater(result["accuracy"], 0.86)

    def test_higher_certainty_is_more_often_right(self):
        command = ["eval", self.table(noisy_rows(1500)), "--goal", "class", "--json"]
        every, sure = (
            json.loads(self.charade(*command, "--min-certainty", p).stdout) for p in (0, 0.8)
        )
        self.assertGreater(sure["unanswered"], 0)
        self.assertGreater(
            sure["correct"] / (sure["examples"] - sure["unanswered"]), every["accuracy"]
        )


class ConceptTest(ClassifierTest):
    def test_threshold_between_quantiles(self):
        chance = random.Random(1)
        numbers = [chance.uniform(0, 1000) for _ in range(5000)]
        rows = [{"x": x, "z": chance.random(), "class": "ny"[x > 437.2]} for x in numbers]
        self.assert_all_right(rows)
        self.assertEqual([len(rule["if"]) for rule in with_premise(self.classifier(rows))], [1])

    def test_noise_free_concept_is_its_definition(self):
        rows = [
            dict(zip("abcdefghij", bits, strict=True))
            for bits in itertools.product("pq", repeat=10)
        ]
        terms = ["abc", "def", "agh"]
        for row in rows:
            row["class"] = "ny"[any(all(row[name] == "p" for name in term) for term in terms)]
        rules = with_premise(self.classifier(rows))
        self.assertCountEqual(
            ["".join(c["attribute"] for c in rule["if"]) for rule in rules], terms
        )

    def test_parity(self):
        chance = random.Random(1)
        rows = [{name: chance.choice("pq") for name in "abcdefgh"} for _ in range(500)]
        rows = [row | {"class": "ny"[row["c"] == row["f"]]} for row in rows]
        self.assertEqual(attributes_used(self.classifier(rows)), {"c", "f"})
        self.assert_all_right(rows)

    def assert_defined(self, rows, rules, conditions):
        found = with_premise(self.classifier(rows))
        self.assertLessEqual(len(found), rules + 1)
        self.assertLessEqual(size(found), conditions + 1)
        self.assertEqual([rule["correct"] for rule in found], [rule["covers"] for rule in found])
        self.assert_all_right(rows)

    def test_truth_tables_are_their_shortest_definitions(self):
        for width, concept, rules, conditions in [
            (2, parity(2), 2, 4),
            (3, parity(2), 2, 4),
            (3, parity(3), 4, 12),
            (7, parity(3), 4, 12),
            (6, parity(4), 8, 32),
            (3, lambda x: x[0] and x[1], 1, 2),
            (3, lambda x: x[0] or (x[1] and x[2]), 2, 3),
            (3, multiplexer(1), 2, 4),
            (6, multiplexer(2), 4, 12),
        ]:
            for symbols in "pq", "01":
                with self.subTest(width=width, conditions=conditions, symbols=symbols):
                    cases = itertools.product((0, 1), repeat=width)
                    self.assert_defined(labelled(cases, concept, symbols), rules, conditions)

    def test_interactions_among_irrelevant_attributes(self):
        for count, width, concept, rules, conditions in [
            (300, 200, parity(2), 2, 4),
            (400, 3, parity(3), 4, 12),
            (1000, 40, parity(3), 4, 12),
            (1000, 10, parity(5), 16, 80),
            (150, 15, multiplexer(2), 4, 12),
            (400, 11, multiplexer(3), 8, 32),
            (600, 14, multiplexer(3), 8, 32),
        ]:
            with self.subTest(count=count, width=width):
                cases = random_bits(random.Random(1), count, width)
                self.assert_defined(labelled(cases, concept), rules, conditions)

    def test_a_few_rows_written_from_a_definition(self):
        for seed in range(5):
            cases = random.Random(seed).sample(list(itertools.product(range(3), repeat=4)), 20)
            rows = labelled(cases, lambda x: x[0] == x[1] == 0 or x[0] == x[2] == 1, "pqr")
            self.assertLessEqual(len(with_premise(self.classifier(rows))), 2)
            self.assert_all_right(rows)

    def test_each_of_many_boxes_is_one_rule(self):
        chance = random.Random(1)
        rows = [
            {"x": x + chance.uniform(0, 0.9), "y": y + chance.uniform(0, 0.9), "class": f"c{x}_{y}"}
            for x, y, _ in itertools.product(range(15), range(12), range(8))
        ]
        self.assertLess(len(self.classifier(rows)["rules"]), 220)
        self.assert_all_right(rows)

    def test_bands_and_squares_finer_than_the_bins(self):
        chance = random.Random(1)
        points = [(chance.random(), chance.random()) for _ in range(4000)]
        for across, down, rules, conditions in (30, 0, 15, 29), (4, 4, 8, 24):
            rows = [
                {"x": x, "y": y, "class": "ny"[(int(x * across) + int(y * down)) % 2]}
                for x, y in points
            ]
            self.assert_defined(rows, rules, conditions)
            self.assert_all_right(rows + [{"x": "?", "y": "?", "class": "n"}] * 40)

    def test_rare_conjunction_with_a_set(self):
        cases = list(itertools.product(range(5), repeat=5))
        rows = labelled(cases, lambda x: x[:3] == (0, 1, 2) and x[3] < 2, "pqrst")
        self.assert_defined(rows, 1, 4)

    def test_a_clean_rule_is_not_shadowed_by_a_broad_one(self):
        chance = random.Random(1)
        rows = [{"x": round(chance.gauss(0, 1), 3), "a": chance.choice("pq")} for _ in range(30000)]
        rows = [r | {"class": "ny"[(r["a"] == "p") == (chance.random() < 0.95)]} for r in rows]
        rows += [{"x": 6 + i / 10, "a": "pq"[i % 2], "class": "rare"} for i in range(10)]
        rules = with_premise(self.classifier(rows))
        rare = [(r["covers"], r["correct"]) for r in rules if r["then"][0]["value"] == "rare"]
        self.assertEqual(rare, [(10, 10)])

    def test_heavy_rules_that_are_turned_round_do_not_overload_the_prior(self):
        for width in 2, 3, 4, 5:
            cases = list(itertools.product(range(3), repeat=width)) * (9000 // 3**width)
            self.assert_all_right(labelled(cases, lambda x: not any(x), "011"), "--max-premise", 1)

    def test_noise_is_not_memorised(self):
        chance = random.Random(1)
        for cases in itertools.product((0, 1), repeat=6), random_bits(chance, 200, 14):
            rules = self.classifier(labelled(cases, lambda _: chance.random() < 0.5))["rules"]
            self.assertLess(sum(rule["correct"] == rule["covers"] for rule in rules), 3)
            self.assertLess(len(rules), 8)

    def test_sets_and_negation(self):
        rows = [{"c": c, "class": "ny"[c in "bde"]} for c in "abcdefg" * 20]
        (rule,) = with_premise(self.classifier(rows))
        self.assertIn(rule["if"][0]["value"], (list("bde"), list("acfg")))
        rows = [
            {"c": c, "d": d, "class": "ny"[c != "a" and d != "a"]}
            for c, d in list(itertools.product("abcd", repeat=2)) * 20
        ]
        (rule,) = with_premise(self.classifier(rows, "--max-rules", 2))
        self.assertEqual([condition["op"] for condition in rule["if"]], ["!=", "!="])
        rows = [
            {"c": c, "d": d, "class": "ny"[c not in "ab" and d == "a"]}
            for c, d in list(itertools.product("abcdefgh", "abc")) * 20
        ]
        (rule,) = with_premise(self.classifier(rows))
        self.assertEqual(rule["if"][0], {"attribute": "c", "op": "not in", "value": ["a", "b"]})

    def test_missing_value_as_evidence(self):
        rows = [{"x": "?" if i % 3 else i % 7, "class": "ny"[i % 3 > 0]} for i in range(90)]
        self.assert_all_right(rows)

    def test_rare_class_in_a_narrow_band(self):
        for count in 2, 3, 6, 9:
            rows = noisy_rows(4000, seed=count)
            rows = [row for row in rows if row["x"] == "?" or not 0.5 <= row["x"] <= 0.501]
            for i, row in enumerate(rows[:count]):
                row.update({"x": 0.5 + i / 10000, "class": "rare"})
            for name in "small", "medium":
                self.assertEqual(self.predictions(rows, "--size", name)[:count], ["rare"] * count)

    def test_one_prototype_for_each_class(self):
        for count, columns, values in (
            (2, 1, "pq"),
            (5, 3, "pqr"),
            (300, 12, "pq"),
            (40, 2, range(9)),
        ):
            chance = random.Random(count)
            patterns = chance.sample(list(itertools.product(values, repeat=columns)), count)
            rows = [
                {f"a{i}": value for i, value in enumerate(pattern)} | {"class": f"c{number}"}
                for number, pattern in enumerate(patterns)
            ]
            self.assert_all_right(rows)
            self.assert_all_right(rows, "--size", "small")

    def test_single_class_and_single_row(self):
        self.assert_all_right([{"x": i % 4, "class": "only"} for i in range(10)])
        self.assert_all_right([{"x": 1, "class": "only"}])

    def test_no_usable_column_gives_the_commonest_class(self):
        rows = [{"x": "same", "class": label} for label in "abbbc"]
        self.assertEqual(self.predictions(rows), ["b"] * 5)

    def test_wide_table_with_a_column_that_matters_only_in_context(self):
        chance = random.Random(1)
        rows = [{f"w{i}": chance.choice("pq") for i in range(400)} for _ in range(600)]
        for row in rows:
            row["w7"] = chance.choice("ppqr")
            row["class"] = "ny"[row["w7"] == "p" or (row["w7"] == "q") == (row["w300"] == "p")]
        self.assert_all_right(rows)

    def test_many_values(self):
        rows = [{"zip": f"z{i % 600}", "class": f"c{i % 600 % 7}"} for i in range(3000)]
        self.assert_all_right(rows)

    def test_identifiers_are_not_learned_from(self):
        rows = sorted(noisy_rows(300), key=lambda row: row["class"])
        chance = random.Random(1)
        rows = [
            {"line": i + 1, "patientId": 900 + 7 * i, "who": f"p{chance.random()}"} | row
            for i, row in enumerate(rows)
        ]
        self.assertLessEqual(attributes_used(self.classifier(rows)), {"x", "y", "colour", "n"})
        self.assertNotIn("who", self.charade("learn", "data.csv", "--goal", "class").stdout)
        result = json.loads(self.charade("eval", "data.csv", "--goal", "class", "--json").stdout)
        self.assertTrue(0.75 < result["accuracy"] < 0.95, result["accuracy"])
        self.write("kept.charade", 'attribute line: number\nexamples "data.csv"\n')
        self.assertIn("line", attributes_used(self.learned("kept.charade", "--goal", "class")))

    def test_row_counters_from_any_start_and_in_any_order(self):
        rows = sorted(noisy_rows(200), key=lambda row: row["class"])
        rising = [row | {"tag": 1002 + i} for i, row in enumerate(rows)]
        falling = [row | {"tag": 5000 - i} for i, row in enumerate(rows)]
        shuffled = random.Random(1).sample(rising, len(rising))
        for table in rising, falling, shuffled, shuffled[:180]:
            self.assertNotIn("tag", attributes_used(self.classifier(table)))
            result = self.charade("eval", "data.csv", "--goal", "class", "--folds", 2, "--json")
            self.assertLess(json.loads(result.stdout)["accuracy"], 0.93)

    def test_a_feature_that_resembles_a_counter_is_kept(self):
        chance = random.Random(1)
        for name, values, others in [
            ("x", range(1000, 1060), {}),
            ("year", range(1950, 2010), {"u": "pq"}),
            ("age", range(60), {"u": "pq"}),
            ("x", sorted(chance.sample(range(500), 60)), {"u": "pq"}),
            ("x", [*range(30), *range(32, 61), 60], {"u": "pq"}),
        ]:
            rows = [
                {name: value, "class": "ny"[i >= 30]}
                | {k: chance.choice(others[k]) for k in others}
                for i, value in enumerate(values)
            ]
            self.assertEqual(attributes_used(self.classifier(rows)), {name})

    def test_rows_with_no_goal_value_are_left_out_and_counted(self):
        rows = noisy_rows(200)
        padded = rows + [row | {"class": "?"} for row in noisy_rows(7, seed=5)]
        self.assertEqual(self.classifier(padded)["rules"], self.classifier(rows)["rules"])
        summary = self.charade("learn", self.table(padded), "--goal", "class").stderr
        self.assertIn("left out 7 examples", summary)

    def test_balance_favours_the_rare_class(self):
        chance = random.Random(1)
        labels = ["rare" if i % 25 == 0 else "usual" for i in range(2500)]
        rows = [
            {"x": round(chance.gauss(label == "rare", 0.8), 2), "class": label} for label in labels
        ]
        recalls = [
            self.predictions(rows, *flags)[::25].count("rare") for flags in ([], ["--balance"])
        ]
        self.assertLess(recalls[0], 25)
        self.assertGreater(recalls[1], 60)

    def test_errors(self):
        self.write("n.charade", "attribute x: boolean\nattribute y: number\nexample x, y = 1.5\n")
        self.write("bare.charade", "attribute x: boolean\nattribute y: a | b\nexample x\n")
        for arguments, message in [
            (["n.charade", "--goal", "y"], "the goal 'y' is a number"),
            (["n.charade", "--method", "approximate"], "needs a goal"),
            (["bare.charade", "--goal", "y"], "no example has a value for the goal"),
        ]:
            self.assertIn(message, self.charade("learn", *arguments, status=1).stderr)


class ControlTest(ClassifierTest):
    rows = noisy_rows(900)

    def test_max_rules_counts_the_priors_too(self):
        for cap in 1, 2, 3, 5, 9:
            rules = self.classifier(self.rows, "--size", "large", "--max-rules", cap)["rules"]
            self.assertIn(len(rules), (cap - 1, cap))
        answers = self.predictions(self.rows, "--max-rules", 4)
        self.assertGreater(
            sum(a == r["class"] for a, r in zip(answers, self.rows, strict=True)), 740
        )

    def test_each_rule_under_a_cap_wins_another_class(self):
        for sizes in (30, 30, 30), (40, 30, 20, 10), (10, 20, 50, 20, 10):
            labels = [f"c{k}" for k, count in enumerate(sizes) for _ in range(count)]
            rows = [{"x": i / 7, "class": label} for i, label in enumerate(labels)]
            for cap in range(1, len(sizes) + 1):
                answers = self.predictions(rows, "--max-rules", cap)
                right = sum(map(operator.eq, answers, labels))
                self.assertEqual(right, sum(sorted(sizes)[-cap:]), (sizes, cap))

    def test_a_cap_that_is_not_reached_changes_nothing(self):
        rules = self.classifier(self.rows)["rules"]
        self.assertEqual(self.classifier(self.rows, "--max-rules", len(rules))["rules"], rules)

    def test_every_combination_of_limits_holds(self):
        self.table(self.rows)
        self.write("in.charade", 'examples "data.csv"\ngoal class\nmodifier colour, n\n')
        for premise, support, share in itertools.product((1, 2), (1, 150), (0, 0.4)):
            flags = ["--max-premise", premise, "--min-support", support, "--class-share", share]
            rules = with_premise(self.learned("in.charade", "--size", "large", *flags))
            self.assertGreaterEqual(len(rules), 2)
            for rule in rules:
                members = sum(row["class"] == rule["then"][0]["value"] for row in self.rows)
                self.assertLessEqual(len(rule["if"]), premise)
                self.assertGreaterEqual(rule["covers"], support)
                self.assertGreaterEqual(rule["correct"], share * members)
                self.assertTrue({"x", "y"} & {condition["attribute"] for condition in rule["if"]})

    def test_coverage_leaves_no_rule_that_only_repeats_others(self):
        for coverage in 1, 2:
            rules = with_premise(
                self.classifier(self.rows, "--size", "large", "--coverage", coverage)
            )
            concluded = [
                {
                    id(row)
                    for row in covered(rule["if"], self.rows)
                    if row["class"] == rule["then"][0]["value"]
                }
                for rule in rules
            ]
            self.assertGreaterEqual(len(rules), 3)
            for own in concluded:
                fewest = min(sum(row in other for other in concluded) for row in own)
                self.assertLessEqual(fewest, coverage)


class LanguageTest(ClassifierTest):
    def rules_for(self, declarations, rows):
        """The learned rules that have a premise, as text without names or figures."""
        self.write("in.charade", f'{declarations}\nexamples "{self.table(rows)}"\n')
        self.charade("learn", "in.charade", "-o", "model.charade")
        text = (self.folder / "model.charade").read_text()
        return re.findall(r"^rule r\d+: if (.*) certainty", text, re.MULTILINE)

    def test_most_general_descriptors(self):
        declarations = """
            attribute organ: aerial(green(leaf | stem) | fruit) | root | seed
            attribute damp: none < low < medium < high
            attribute age: number cuts 10, 30
            attribute wilt: boolean
            goal class"""
        organs, levels = "leaf stem green fruit aerial root seed".split(), ["none", "low", "high"]
        rows = [
            {"organ": organ, "damp": damp, "age": age, "wilt": wilt}
            for organ, damp, age, wilt in itertools.product(
                organs, levels, (2, 8, 15, 22, 50), ("true", "false")
            )
        ]
        for row in rows:
            ill = row["organ"] not in ("root", "seed") and row["damp"] == "high" and row["age"] > 10
            row["class"] = "ill" if ill and row["wilt"] == "true" else "well"
        self.assertEqual(
            self.rules_for(declarations, rows),
            ["organ = aerial and damp >= medium and age > 10 and wilt then class = ill"],
        )

    def test_dates(self):
        days = [f"2024-{month:02}-{day:02}" for month in range(1, 13) for day in (5, 20)]
        rows = [{"day": day, "class": "ny"[day > "2024-08-10"]} for day in days * 3]
        (rule,) = self.rules_for("goal class", rows)
        self.assertRegex(rule, r"day (<=|>) 2024-08-12 ")

    def grid(self):
        rows = [dict(zip("abcd", bits, strict=True)) for bits in itertools.product("pq", repeat=4)]
        return [
            row | {"class": "ny"[row["a"] == "p" or row["b"] == row["c"] == "p"]}
            for row in rows * 10
        ]

    def test_what_the_expert_knows_is_not_learned_again(self):
        for known in (
            "axiom if a = p then class = y",
            "rule known: if a = p then class = y",
            "rule known: if a = p then class = y certainty 0.999",
        ):
            rules = self.rules_for(f"goal class\n{known}", self.grid())
            self.assertEqual(rules, ["b = p and c = p then class = y"])
            self.assertIn(known.split("if")[1], (self.folder / "model.charade").read_text())
            self.assert_all_right(self.grid(), source="in.charade")

    def test_learning_again_from_the_result_adds_nothing(self):
        first = self.rules_for("goal class", self.grid())
        self.assertEqual(
            self.rules_for((self.folder / "model.charade").read_text(), self.grid()), first
        )

    def test_wrong_evidence_is_outweighed(self):
        self.rules_for("goal class\nrule wrong: if d = p then class = y certainty 0.8", self.grid())
        self.assert_all_right(self.grid(), source="in.charade")

    def test_structure_chains_with_no_shortcut(self):
        rows = [row | {"cure": "spray" if row["class"] == "y" else "wait"} for row in self.grid()]
        rules = self.rules_for("structure a, b, c, d -> class -> cure", rows)
        cures = [rule for rule in rules if "cure" in rule]
        self.assertEqual([rule.split()[0] for rule in cures], ["class"])
        answers = self.answers("model.charade", "data.csv")
        self.assertEqual([a["cure"] for a in answers], [row["cure"] for row in rows])

    def test_a_later_goal_does_not_rely_on_what_cannot_be_predicted(self):
        chance = random.Random(1)
        rows = [
            row | {"class": chance.choice("ny"), "cure": "ny"[row["d"] == "p"]}
            for row in self.grid()
        ]
        rows = [
            row | {"class": row["cure"] + row["class"] if row["d"] == "p" else row["class"]}
            for row in rows
        ]
        self.rules_for("structure a, b, c, d -> class -> cure", rows)
        answers = self.answers("model.charade", "data.csv")
        self.assertEqual([a["cure"] for a in answers], [row["cure"] for row in rows])

    def test_random_languages(self):
        """Rich kinds, hostile names and structure: the claims hold, and all kernels agree."""
        generator = Path(CHARADE).parent / "tests" / "random_system"
        learned = 0
        for seed in range(int(os.environ.get("CHARADE_SEEDS", 30))):
            self.execute(generator, seed, ".", RICH_LANGUAGE_WITH_GOALS)
            source = (self.folder / "system.charade").read_text()
            if seed % 2:
                source = re.sub(r"^rule .*", "", source, flags=re.MULTILINE)
            self.write("in.charade", f'{source}\nexamples "cases.csv"\n')
            command = ["learn", "in.charade", "--size", ("large", "medium", "small")[seed % 3]]
            result = self.charade(*command, status=None)
            if result.returncode:
                self.assertRegex(result.stderr, "is a number, and rules|no example has a value")
                continue
            learned += 1
            self.assertEqual(self.charade(*command, "--kernel", "portable").stdout, result.stdout)
            self.charade("check", self.write("model.charade", result.stdout), "cases.csv")
        self.assertGreater(learned, 5)


@needs_shared
class ReferenceTableTest(ClassifierTest):
    def test_tic_tac_toe_is_the_eight_lines(self):
        for name in "small", "medium", "large":
            model = self.learned(SHARED / "data/tic-tac-toe.csv", "--goal", "Class", "--size", name)
            rules = with_premise(model)
            self.assertEqual([[c["value"] for c in rule["if"]] for rule in rules], [["x"] * 3] * 8)
            self.assertTrue(all(rule["covers"] == rule["correct"] for rule in rules))

    def test_a_wrong_label_leaves_tic_tac_toe_short(self):
        header, *lines = (SHARED / "data/tic-tac-toe.csv").read_text().splitlines()
        for at in range(0, len(lines), 120):
            board, label = lines[at].rsplit(",", 1)
            flipped = f"{board},{'negative' if label == 'positive' else 'positive'}"
            self.write("t.csv", "\n".join([header, *lines[:at], flipped, *lines[at + 1 :]]))
            self.assertLessEqual(size(self.learned("t.csv", "--goal", "Class")["rules"]), 40)

    def test_tight_caps_are_well_used(self):
        for table, goal, cap, least in [
            ("iris", "class", 2, 0.64),
            ("iris", "class", 3, 0.94),
            ("breast-w", "Class", 2, 0.92),
            ("tic-tac-toe", "Class", 3, 0.72),
        ]:
            path = SHARED / f"data/{table}.csv"
            flags = ["--goal", goal, "--test", path, "--max-rules", cap, "--json"]
            result = json.loads(self.charade("eval", path, *flags).stdout)
            self.assertEqual(result["rules"], cap)
            self.assertGreaterEqual(result["accuracy"], least)

    def test_iris_and_mushroom_take_a_handful_of_rules(self):
        for table, most in ("iris", 10), ("mushroom", 6):
            model = self.learned(SHARED / f"data/{table}.csv", "--goal", "class")
            self.assertLessEqual(len(with_premise(model)), most)
