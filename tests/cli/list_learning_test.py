"""Learning decision lists."""

import itertools
import operator
import random
import statistics

from concepts import (
    ClassifierTest,
    covered,
    labelled,
    multiplexer,
    noisy_rows,
    parity,
    random_bits,
    size,
)

LIST = "--method", "list"


def planted_list(chance, length):
    """Rules of one or two conditions on named values and numbers, and a default."""
    tests = [
        lambda: (f"k{chance.randrange(5)}", operator.eq, chance.choice("abc")),
        lambda: (f"x{chance.randrange(3)}", operator.gt, chance.randrange(50, 90)),
    ]
    rules = [[chance.choice(tests)() for _ in range(2)] for _ in range(length)]
    return [(premise, chance.choice("pqr")) for premise in [*rules, []]]


def follow(rules, row):
    return next(label for premise, label in rules if all(op(row[a], v) for a, op, v in premise))


class ListTest(ClassifierTest):
    def test_noise_free_lists_are_learned_exactly(self):
        excess = []
        for seed in range(12):
            chance = random.Random(seed)
            truth = planted_list(chance, 3 + seed % 6)
            rows = [
                {f"k{i}": chance.choice("abc") for i in range(5)}
                | {f"x{i}": chance.randrange(100) for i in range(3)}
                for _ in range((150, 600, 2500)[seed % 3])
            ]
            rows = [row | {"class": follow(truth, row)} for row in rows]
            with self.subTest(seed=seed):
                self.assert_all_right(rows, *LIST)
            excess.append(size(self.classifier(rows, *LIST)["rules"]) / (2 * len(truth) - 2))
        self.assertLess(statistics.mean(excess), 1.3)

    def test_interactions(self):
        for width, concept, most in (8, parity(3), 12), (11, multiplexer(3), 32):
            rows = labelled(random_bits(random.Random(1), 600, width), concept)
            self.assert_all_right(rows, *LIST)
            self.assertLessEqual(size(self.classifier(rows, *LIST)["rules"]), most)

    def test_counts_and_probabilities_are_those_of_the_rows_that_arrive(self):
        for count in 400, 3000:
            left = noisy_rows(count)
            rules = self.classifier(left, *LIST)["rules"]
            self.assertEqual(
                [bool(rule["if"]) for rule in rules], [True] * (len(rules) - 1) + [False]
            )
            for rule in rules:
                taken = covered(rule["if"], left)
                left = [row for row in left if not covered(rule["if"], [row])]
                correct = sum(row["class"] == rule["then"][0]["value"] for row in taken)
                self.assertEqual((rule["covers"], rule["correct"]), (len(taken), correct))
                self.assertAlmostEqual(
                    rule["certainty"], correct / len(taken), delta=0.001 + 2 / len(taken)
                )
            self.predictions(noisy_rows(count), *LIST)
            self.charade("check", "model.charade", "data.csv")

    def test_controls(self):
        rows = noisy_rows(900)
        for cap, premise, support in itertools.product((1, 3, 6), (1, 2), (1, 100)):
            flags = "--max-rules", cap, "--max-premise", premise, "--min-support", support
            *rules, _ = self.classifier(rows, *LIST, "--size", "large", *flags)["rules"]
            self.assertIn(len(rules), range(min(2, cap - 1), cap))
            for rule in rules:
                self.assertLessEqual(len(rule["if"]), premise)
                self.assertGreaterEqual(rule["covers"], support)

    def test_chains_through_structure_and_keeps_given_rules(self):
        rows = [dict(zip("abc", bits, strict=True)) for bits in itertools.product("pq", repeat=3)]
        rows = [row | {"class": "ny"[row["a"] == "p" or row["b"] == row["c"]]} for row in rows * 20]
        rows = [row | {"cure": "spray" if row["class"] == "y" else "wait"} for row in rows]
        head = f'examples "{self.table(rows)}"\nstructure a, b, c -> class -> cure\n'
        for given in "", "list class\nrule own: if a = p then class = y\n":
            self.write("in.charade", head + given)
            self.charade("learn", "in.charade", *LIST, "-o", "model.charade")
            answers = self.answers("model.charade", "data.csv")
            self.assertEqual([a["cure"] for a in answers], [row["cure"] for row in rows])
            self.assertEqual(
                self.learned("in.charade", *LIST)["rules"][0]["name"] == "own", bool(given)
            )

    def test_degenerate_tables(self):
        self.assert_all_right([{"x": i % 4, "class": "only"} for i in range(10)], *LIST)
        rows = [{"x": "same", "class": label} for label in "abbbc"]
        self.assertEqual(self.predictions(rows, *LIST), ["b"] * 5)

    def test_same_bytes_for_every_kernel_and_thread_count(self):
        command = ["learn", self.table(noisy_rows(1500)), "--goal", "class"]
        for flags in LIST, ["--points"]:
            outputs = {
                self.charade(*command, *flags, "--kernel", kernel, "--threads", threads).stdout
                for kernel, threads in (("portable", 1), ("avx2", 3), ("avx512", 2))
            }
            self.assertEqual(len(outputs), 1)
