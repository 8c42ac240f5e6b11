"""The classifier on tables that are tall enough to be searched by windows."""

import functools
import json
import math
import random
import statistics

from concepts import ClassifierTest, size

ROWS = 32_000


def state(row):
    """Four classes, of which the rarest has about one row in 2,000."""
    if row["heat"] > 980 and row["mode"] == "c" and row["load"] < 100:
        return "fire"
    if row["load"] > 950 and row["mode"] in "ab":
        return "strain"
    return "warm" if row["heat"] > 800 else "calm"


@functools.cache
def readings(seed, wrong=0.0):
    chance = random.Random(seed)
    rows = [
        {name: chance.randrange(1000) for name in ("heat", "load", "hum")}
        | {"mode": chance.choice("abcd")}
        for _ in range(ROWS)
    ]
    return [
        row | {"class": chance.choice(["warm", "calm"]) if chance.random() < wrong else state(row)}
        for row in rows
    ]


class TallTest(ClassifierTest):
    def errors(self, source, table, *flags):
        self.charade("learn", source, "--goal", "class", "-o", "model.charade", *flags)
        scores = json.loads(self.charade("eval", "model.charade", "--test", table, "--json").stdout)
        return scores["examples"] - scores["correct"]

    def test_no_row_of_a_noise_free_concept_is_missed(self):
        table = self.table(readings(1))
        for flags in [], ["--size", "large"], ["--method", "list"], ["--min-support", 2]:
            self.assertEqual(self.errors(table, table, *flags), 0, flags)
            self.charade("check", "model.charade", table)

    def test_a_short_definition_gets_no_further_rules(self):
        def holds(row):
            return (row["heat"] > 800 and row["mode"] == "a") or max(row["load"], row["hum"]) < 90

        for seed in 1, 2, 3:
            rows = [row | {"class": "ny"[holds(row)]} for row in readings(seed)]
            rules = self.learned(self.table(rows), "--goal", "class")["rules"]
            self.assertEqual(size(rules), 4, seed)

    def test_a_boundary_is_drawn_finely_from_little_evidence(self):
        def ball(seed, radius):
            def inside(row):
                return math.dist((row["heat"], row["load"], row["hum"]), (500, 300, 600)) < radius

            return [
                row | {"class": "ny"[inside(row)], "w": 1 if i % 8 else 30}
                for i, row in enumerate(readings(seed))
            ]

        # A class of one row in 240, and weights that leave the rows worth a sixth of their number.
        for radius, flags, most in (100, ["--ignore", "w"], 100), (250, ["--weight", "w"], 5000):
            cases = self.table(ball(1, radius), "cases.csv")
            errors = [self.errors(self.table(ball(s, radius)), cases, *flags) for s in (2, 3, 4)]
            self.assertLess(sum(errors), most, flags)

    def test_wrong_labels_get_no_rules(self):
        clean = self.table(readings(1), "clean.csv")
        for seed, wrong in (2, 0.0005), (3, 0.005):
            table = self.table(readings(seed, wrong))
            self.assertLess(self.errors(table, clean), 12)
            self.assertLess(size(self.learned(table, "--goal", "class")["rules"]), 30)

    def test_given_rules_and_caps_hold(self):
        table = self.table(readings(1))
        given = "rule own: if heat > 800 then class = warm certainty 0.999"
        self.write("in.charade", f'examples "{table}"\n{given}\n')
        self.assertEqual(self.errors("in.charade", table), 0)
        self.assertLess(self.errors(table, table, "--max-rules", 4), ROWS / 1000)

    def test_a_rare_class_gets_its_probability(self):
        def risk(row):
            return 1 / (1 + math.exp(6.5 - 3 * (row["heat"] > 900) - 2 * (row["mode"] == "a")))

        chance = random.Random(1)
        rows = [row | {"class": "ny"[chance.random() < risk(row)]} for row in readings(1)]
        # Half of the rows stand for few, so a window must go by weight too.
        rows = [row | {"w": 0.01 if row["hum"] % 2 else 1} for row in rows]
        cases = self.table(rows[:2000], "cases.csv")
        for flags in ["--ignore", "w"], ["--weight", "w"]:
            self.errors(self.table(rows), cases, *flags)
            answers = self.answers("model.charade", cases, "--probabilities")
            ratios = [float(a["P(class=y)"]) / risk(r) for a, r in zip(answers, rows, strict=False)]
            self.assertLess(statistics.mean(abs(math.log(ratio)) for ratio in ratios), 0.4, flags)

    def test_same_bytes_for_every_kernel_and_thread_count(self):
        two = [row | {"class": row["class"] == "calm"} for row in readings(4, 0.3)]
        # So many noisy rows that threads share each evaluation of the loss.
        many = [{"heat": row["heat"], "class": row["class"]} for row in two] * 9
        for rows, flags in (readings(3, 0.005), []), (two, []), (many, ["--size", "large"]):
            command = ["learn", self.table(rows), "--goal", "class", *flags]
            outputs = {
                self.charade(*command, "--kernel", kernel, "--threads", threads).stdout
                for kernel, threads in (("portable", 1), ("avx2", 3), ("avx512", 2))
            }
            self.assertEqual(len(outputs), 1)
