"""The classifier on noisy labels: its probabilities, weights, costs, constraints and points."""

import itertools
import json
import math
import random
import re
import statistics
from functools import partial

from concepts import ClassifierTest, attributes_used, covered, noisy_rows, size, with_premise
from harness import SHARED, needs_shared


def risk(row):
    logit = -3 + 2 * (row["debt"] > 0.7) + 1.5 * (row["job"] in "ab") + row["age"] / 50
    return 1 / (1 + math.exp(-logit))


def loans(count, seed, chance_of=risk):
    chance = random.Random(seed)
    rows = [
        {
            "debt": round(chance.random(), 3),
            "age": chance.randrange(20, 70),
            "job": chance.choice("abcdefgh"),
            "owner": chance.choice(["yes", "no"]),
        }
        for _ in range(count)
    ]
    return [row | {"class": "bad" if chance.random() < chance_of(row) else "good"} for row in rows]


class NoisyTest(ClassifierTest):
    def learn(self, rows, *flags):
        self.charade("learn", self.table(rows), "--goal", "class", "-o", "model.charade", *flags)

    def chances(self, rows, value="bad"):
        answers = self.answers("model.charade", self.table(rows, "cases.csv"), "--probabilities")
        return [float(answer[f"P(class={value})"]) for answer in answers]


class ProbabilityTest(NoisyTest):
    def test_probabilities_are_near_the_true_ones(self):
        cases = loans(1000, 99)
        for seed, (count, error) in enumerate([(400, 0.09), (3000, 0.045), (12000, 0.03)]):
            for flags in [], ["--method", "list"], ["--points"]:
                self.learn(loans(count, seed), *flags)
                errors = map(lambda p, row: abs(p - risk(row)), self.chances(cases), cases)
                self.assertLess(
                    statistics.mean(errors), error * (2.3 if "list" in flags else 1.2), flags
                )

    def test_models_of_a_graded_risk_grow_with_size(self):
        rows = loans(2000, 1, lambda row: row["debt"] * row["age"] / 70)
        models = [self.classifier(rows, "--size", s) for s in ("small", "medium", "large")]
        sizes = [size(model["rules"]) for model in models]
        self.assertEqual(sizes, sorted(set(sizes)))

    def test_each_class_gets_its_share_of_the_probability(self):
        for count in 500, 4000:
            rows = noisy_rows(count)
            self.learn(rows)
            for value in "pqr":
                share = statistics.mean(row["class"] == value for row in rows)
                self.assertAlmostEqual(
                    statistics.mean(self.chances(rows, value)), share, delta=0.01
                )

    def test_a_risk_that_never_wins_is_kept(self):
        self.learn(loans(3000, 1, lambda row: 0.4 if row["debt"] > 0.9 else 0.02))
        low, high = self.chances([loans(1, 1)[0] | {"debt": debt} for debt in (0.3, 0.96)])
        self.assertAlmostEqual(low, 0.02, delta=0.02)
        self.assertAlmostEqual(high, 0.4, delta=0.12)

    def test_wrong_labels_do_not_swell_a_short_concept(self):
        def concept(row):
            return (
                (row["debt"] > 0.7 and row["job"] in "ab")
                or (row["age"] < 30 and row["owner"] == "no")
                or (row["age"] > 60 and row["debt"] < 0.3)
            )

        for noise, count in itertools.product((0.02, 0.1), (1500, 6000)):
            chance_of = partial(lambda noise, row: noise + (1 - 2 * noise) * concept(row), noise)
            models = [self.classifier(loans(count, seed, chance_of)) for seed in range(3)]
            self.assertLessEqual(statistics.median(len(with_premise(m)) for m in models), 4)

    def test_codes_are_not_memorised(self):
        for count, codes in (300, 200), (3000, 600), (12000, 900):
            chance = random.Random(count)
            rows = [row | {"zip": f"z{chance.randrange(codes)}"} for row in loans(count, 1)]
            self.assertNotIn("zip", attributes_used(self.classifier(rows)))

    def test_a_case_with_nothing_known_gets_the_commonest_class(self):
        concepts = [
            lambda row: row["debt"] > 0.95,
            lambda row: row["debt"] < 0.9 and row["age"] < 65,
            lambda row: row["job"] in "abc" or row["debt"] > 0.5 or row["age"] < 30,
            lambda row: 0.9 * row["debt"] + 0.1 * (row["job"] == "a"),
        ]
        for seed, concept in itertools.product(range(3), concepts):
            rows = loans(501, seed, concept)
            self.learn(rows)
            (bad,) = self.chances([dict.fromkeys(rows[0], "?")])
            self.assertEqual(bad > 0.5, sum(row["class"] == "bad" for row in rows) > 250)

    def test_a_declared_class_with_no_example_is_unlikely(self):
        rows = loans(200, 1)
        self.write(
            "in.charade", f'attribute class: bad | good | odd\nexamples "{self.table(rows)}"'
        )
        self.charade("learn", "in.charade", "--goal", "class", "-o", "model.charade")
        self.assertLess(max(self.chances(rows, "odd")), 0.01)

    def test_each_rule_is_evidence_for_its_class(self):
        rows = noisy_rows(1200)
        for rule in with_premise(self.classifier(rows, "--size", "large")):
            total = sum(row["class"] == rule["then"][0]["value"] for row in rows)
            self.assertGreaterEqual(rule["correct"] * len(rows), total * rule["covers"])


class ControlTest(NoisyTest):
    def test_whole_weights_on_twin_rows_are_counts(self):
        counts = {("a", "bad"): 300, ("a", "good"): 700, ("b", "bad"): 900, ("b", "good"): 100}
        rows = [{"job": job, "n": n, "class": label} for (job, label), n in counts.items()]
        self.learn(rows, "--weight", "n")
        for found, true in zip(self.chances([{"job": "a"}, {"job": "b"}]), (0.3, 0.9), strict=True):
            self.assertAlmostEqual(found, true, delta=0.02)

    def test_the_unit_of_other_weights_is_irrelevant(self):
        rows, shares = loans(1500, 1), []
        for unit in 1, 1024, 1 / 1024:
            weighted = [row | {"w": unit * (3 if row["class"] == "bad" else 1)} for row in rows]
            self.learn(weighted, "--weight", "w")
            shares.append(self.chances(rows))
        self.assertEqual(shares[0], shares[1])
        self.assertEqual(shares[0], shares[2])
        self.assertGreater(statistics.mean(shares[0]), 1.5 * statistics.mean(map(risk, rows)))

    def test_rows_of_no_weight_change_no_probability(self):
        rows = [row | {"w": 1} for row in loans(600, 1)]
        found = []
        for idle in [], [row | {"w": 0, "class": "bad"} for row in rows[:300]]:
            self.learn(rows + idle, "--weight", "w")
            found.append(self.chances(rows))
        self.assertEqual(*found)

    def test_a_cost_moves_the_decision_alone(self):
        rows = loans(1500, 1)
        for flags in [], ["--method", "list"], ["--points"]:
            self.learn(rows, *flags)
            plain = self.chances(rows)
            answers = self.predictions(rows, "--cost", "bad=4", *flags)
            for before, after, answer in zip(plain, self.chances(rows), answers, strict=True):
                self.assertAlmostEqual(before, after, delta=0.001)
                self.assertTrue((answer == "bad") == (after > 0.2) or abs(after - 0.2) < 0.002)

    def test_monotone_attributes(self):
        """The truth dips in the middle, so an unconstrained model does too."""
        rows = loans(2500, 1, lambda row: risk(row) * (0.2 if 0.4 < row["debt"] < 0.8 else 1))
        debts = [step / 20 for step in range(21)]
        sweep = [row | {"debt": debt} for row in rows[:40] for debt in debts]

        def rises():
            found = self.chances(sweep)
            lines = [found[at : at + len(debts)] for at in range(0, len(found), len(debts))]
            return all(line == sorted(line) for line in lines)

        self.learn(rows)
        self.assertFalse(rises())
        for flags in (
            [],
            ["--size", "large"],
            ["--method", "list"],
            ["--points"],
            ["--max-rules", 3],
        ):
            for positive, flag in ("bad", "--increasing"), ("good", "--decreasing"):
                self.learn(rows, "--positive", positive, flag, "debt,owner", *flags)
                self.assertTrue(rises(), flags)
                self.assertIn(
                    "debt >", (self.folder / "model.charade").read_text().replace("<=", ">")
                )
                self.charade("check", "model.charade", "data.csv")


class PointsTest(NoisyTest):
    def test_points_are_whole_and_decide(self):
        for rows, flags in (loans(2000, 1), ["--max-rules", 6]), (noisy_rows(900), []):
            rules = self.classifier(rows, "--points", *flags)["rules"]
            self.assertLessEqual({rule["points"] for rule in rules}, set(range(1, 10)))
            self.assertLessEqual(len(rules), flags[1] if flags else 60)
            classes = sorted({row["class"] for row in rows})
            for row, answer in zip(rows, self.predictions(rows, "--points", *flags), strict=True):
                score = dict.fromkeys(classes, 0)
                for rule in rules:
                    score[rule["then"][0]["value"]] += rule["points"] * len(
                        covered(rule["if"], [row])
                    )
                self.assertEqual(answer, max(classes, key=score.get))

    def test_points_lose_little(self):
        self.table(loans(3000, 1), "train.csv")
        self.table(loans(3000, 2), "test.csv")
        command = "eval", "train.csv", "--goal", "class", "--test", "test.csv", "--json"
        free, whole = (json.loads(self.charade(*command, *f).stdout) for f in ([], ["--points"]))
        self.assertLess(whole["log_loss"], free["log_loss"] + 0.004)

    def test_rules_of_another_kind_are_refused(self):
        self.learn(loans(300, 1))
        self.write(
            "in.charade", (self.folder / "model.charade").read_text() + 'examples "data.csv"'
        )
        for flags in ["--points"], ["--method", "list"]:
            self.assertIn(
                "has a certainty", self.charade("learn", "in.charade", *flags, status=1).stderr
            )


class DeriveTest(NoisyTest):
    def formulas(self, rows, *flags):
        self.learn(rows, "--derive", *flags)
        return re.findall(
            r"^attribute \S+ = (.*)", (self.folder / "model.charade").read_text(), re.M
        )

    def readings(self, seed, fails):
        chance = random.Random(seed)
        rows = [{name: round(chance.uniform(1, 9), 2) for name in "abcdef"} for _ in range(1500)]
        return [row | {"class": "ny"[fails(row) != (chance.random() < 0.03)]} for row in rows]

    def test_planted_terms_are_declared_and_no_others(self):
        for seed, flags in enumerate([[], ["--method", "list"], ["--points"]]):
            rows = self.readings(seed, lambda r: r["b"] - r["a"] > 3 or r["c"] * r["d"] > 50)
            self.assertCountEqual(self.formulas(rows, *flags), ["b - a", "d * c"])
            self.charade("check", "model.charade", "data.csv")
        command = "eval", "data.csv", "--goal", "class", "--json", "--derive"
        self.assertGreater(json.loads(self.charade(*command).stdout)["accuracy"], 0.955)

    def test_nothing_is_declared_that_does_not_pay(self):
        for seed in range(3):
            self.assertEqual(
                self.formulas(self.readings(seed, lambda r: r["a"] > 6 and r["b"] < 5)), []
            )

    def test_a_monotone_attribute_is_no_operand(self):
        rows = self.readings(1, lambda r: r["b"] - r["a"] > 3 or r["c"] * r["d"] > 50)
        formulas = self.formulas(rows, "--increasing", "b")
        self.assertIn("d * c", formulas)
        self.assertNotIn("b", "".join(formulas))
        self.charade("check", "model.charade", "data.csv")


@needs_shared
class FloorTest(NoisyTest):
    """Floors a little under what the benchmark measures, on the tables that are quick to learn."""

    def scores(self, names, *flags):
        results = []
        for name in names.split():
            path = SHARED / f"data/{name}.csv"
            goal = path.read_text().split("\n", 1)[0].rsplit(",", 1)[1]
            results.append(
                json.loads(self.charade("eval", path, "--goal", goal, "--json", *flags).stdout)
            )
        means = {
            key: statistics.mean(r[key] for r in results) for key in ("accuracy", "auc", "log_loss")
        }
        return means | {"size": statistics.geometric_mean(r["size"] for r in results)}

    def test_noisy_tables(self):
        names = "cmc colic credit-a haberman heart hepatitis machine page-blocks shoppers sick"
        names = " ".join(f"noisy/{name}" for name in names.split())
        for name, auc, loss, most in ("small", 0.855, 0.355, 20), ("medium", 0.865, 0.345, 40):
            found = self.scores(names, "--size", name)
            self.assertGreater(found["auc"], auc, found)
            self.assertLess(found["log_loss"], loss, found)
            self.assertLess(found["size"], most, found)

    def test_derived_attributes_explain_the_machine(self):
        self.assertGreater(self.scores("noisy/machine", "--derive")["accuracy"], 0.99)

    def test_older_tables(self):
        names = "breast-w car credit-g iris kr-vs-kp soybean tic-tac-toe vote wine"
        for flags, accuracy, most in [
            (["--size", "small"], 0.925, 32),
            ([], 0.93, 50),
            (["--size", "large"], 0.935, 150),
            (["--method", "list"], 0.915, 20),
        ]:
            found = self.scores(names, *flags)
            self.assertGreater(found["accuracy"], accuracy, found)
            self.assertLess(found["size"], most, found)
