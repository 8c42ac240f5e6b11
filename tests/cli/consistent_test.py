"""`--consistent`, against running every case."""

import itertools
import random
import re
from collections import defaultdict

from harness import CharadeTest

VALUES = {
    "a": ["true", "false"],
    "b": ["x", "y", "z", "w"],
    "c": ["low", "mid", "high"],
    "d": ["p", "q", "r", "pq"],
    "n": ["0", "1", "2", "3"],
}
LANGUAGE = """\
attribute a: boolean
attribute b: x | y | z | w
attribute c: low < mid < high
attribute d: pq(p | q) | r
attribute n: number
attribute g: u | v | t
attribute h: boolean
examples "train.csv"
"""


def table(names, rows):
    return "".join(",".join(row) + "\n" for row in [names, *rows])


class ConsistentTest(CharadeTest):
    def learn(self, source, rows, *flags):
        self.write("train.csv", table([*VALUES, "g", "h"], rows))
        self.write("in.charade", LANGUAGE + source)
        result = self.charade("learn", "in.charade", "--consistent", "-o", "out.charade", *flags)
        self.assertRegex(
            (self.folder / "out.charade").read_text(), "claims .*consistent", result.stderr
        )
        self.charade("check", "out.charade", "train.csv")

    def conflicts(self, rules):
        cases = itertools.product(*(["?", *values] for values in VALUES.values()))
        self.write("all.csv", table(VALUES, cases))
        return [bool(row.get("conflict")) for row in self.answers(rules, "all.csv")]

    def test_random_tables_with_blanks_and_twins(self):
        for seed in range(12):
            dice = random.Random(seed)
            choices = [values[:3] + ["?"] * (seed % 2) for values in VALUES.values()]
            rows = [[*map(dice.choice, choices), dice.choice("uvt"), "?"] for _ in range(40)]
            self.learn("goal g", rows)
            self.assertFalse(any(self.conflicts("out.charade")))
            labels = defaultdict(set)
            for row in rows:
                labels[tuple(row[:5])].add(row[5])
            for row, answer in zip(rows, self.answers("out.charade", "train.csv"), strict=True):
                self.assertEqual(answer["g"] == row[5], len(labels[tuple(row[:5])]) == 1, seed)

    def test_axioms_and_a_chain(self):
        source = """
            axiom never g = u and b = w
            axiom if n > 2 then g != v
            axiom if c = high then a
            axiom never h and g = t and a
            structure a, b, c, d, n -> g -> h
        """
        self.write("axioms.charade", LANGUAGE.replace("examples", "#") + source)
        for seed in range(8):
            dice = random.Random(seed)
            cases = dice.sample(
                list(itertools.product(*(v[:3] if k == "d" else v for k, v in VALUES.items()))), 30
            )
            rows = []
            for a, b, c, d, n in cases:
                g = dice.choice([g for g in "uvt" if (g, b) != ("u", "w") and (g, n) != ("v", "3")])
                if c != "high" or a == "true":
                    rows.append(
                        [a, b, c, d, n, g, str(g == "u" or (g, a) == ("t", "false")).lower()]
                    )
            self.learn(source, rows)
            self.assertEqual(self.conflicts("out.charade"), self.conflicts("axioms.charade"))
            answers = self.answers("out.charade", "train.csv")
            self.assertEqual(
                [[each["g"], each["h"]] for each in answers], [row[5:] for row in rows]
            )

    def test_random_axioms_between_inputs(self):
        forms = [["a", "not a"], ["b = x", "b != y"], ["c >= mid", "c = low"], ["d = pq", "d = r"]]
        forms.append(["n > 1", "n <= 0"])
        whole = list(itertools.product(*(v[:3] if k == "d" else v for k, v in VALUES.items())))
        self.write("whole.csv", table(VALUES, whole))
        for seed in range(8):
            dice = random.Random(seed)
            p, q, r, s = map(dice.choice, dice.sample(forms, 4))
            source = f"goal g\naxiom if {p} then {q}\naxiom never {r} and {dice.choice([q, s])}\n"
            self.write("axioms.charade", LANGUAGE.replace("examples", "#") + source)
            verdicts = zip(whole, self.answers("axioms.charade", "whole.csv"), strict=True)
            allowed = [case for case, verdict in verdicts if not verdict["conflict"]]
            rows = [[*case, dice.choice("uvt"), "?"] for case in dice.sample(allowed, 12)]
            self.learn(source, rows)
            self.assertEqual(self.conflicts("out.charade"), self.conflicts("axioms.charade"))
            answers = self.answers("out.charade", "train.csv")
            self.assertEqual([each["g"] for each in answers], [row[5] for row in rows])

    def test_a_concept_comes_out_as_its_shortest_rules(self):
        cases = itertools.product([0, 1], repeat=4)
        rows = [
            [str(bool(x)).lower() for x in (a, b, c, d, a and b or c and d)] for a, b, c, d in cases
        ]
        self.write("t.csv", table("abcdy", rows))
        rules = self.charade("learn", "t.csv", "-g", "y", "--consistent").stdout
        self.assertEqual(
            sorted(re.findall("if (.*) then y = true", rules)),
            ["a = true and b = true", "c = true and d = true"],
        )
        self.assertEqual(len(re.findall(r"if \w = false and \w = false then y = false", rules)), 4)

    def test_it_looks_past_the_split_that_gains_most(self):
        # `hint` gains most at the root, but the concept has no need of it.
        rows = []
        for row, (s, a, b) in enumerate([*itertools.product([0, 1], repeat=3)] * 5):
            y = a if s else b
            rows.append([*("ny"[x] for x in (s, a, b, y ^ (row % 9 == 0) ^ (row % 11 == 5), y))])
        self.write("t.csv", table(["s", "a", "b", "hint", "y"], rows))
        rules = self.learned("t.csv", "-g", "y", "--consistent")["rules"]
        self.assertEqual({c["attribute"] for rule in rules for c in rule["if"]}, {"s", "a", "b"})

    def test_a_log_gives_rules_for_cases_with_every_answer(self):
        def consult(case):
            first = case[0]
            second = case[1 + first]
            third = 3 + 2 * first + second
            return {0, 1 + first, third}, f"f{third}{case[third]}"

        dice = random.Random(1)
        cases = [
            [int(dice.random() < 0.8), *(dice.randrange(2) for _ in range(7))] for _ in range(200)
        ]
        names = [*(f"q{i}" for i in range(8)), "fault"]
        log = [
            [*(["no", "yes"][x] if i in asked or i == 7 else "" for i, x in enumerate(case)), fault]
            for case in cases
            for asked, fault in [consult(case)]
        ]
        self.write("log.csv", table(names, log))
        self.charade("learn", "log.csv", "-g", "fault", "--consistent", "-o", "out.charade")
        self.write(
            "full.csv", table(names[:8], ([["no", "yes"][x] for x in case] for case in cases))
        )
        self.assertEqual(
            [row["fault"] for row in self.answers("out.charade", "full.csv")],
            [row[8] for row in log],
        )

    def test_the_summary_counts_pairs_and_names_the_flag(self):
        self.write("t.csv", "a,b,y\np,r,one\nq,s,two\n")
        summary = self.charade("learn", "t.csv", "-g", "y", "--method", "exact").stderr
        self.assertIn("2 pairs of rules can conflict on other cases; --consistent", summary)

    def test_no_claim_is_made_over_kept_rules_that_conflict(self):
        self.write("train.csv", "a,b,g\ntrue,y,u\nfalse,x,v\n")
        self.write(
            "in.charade", LANGUAGE + "goal g\nrule if a then g = u\nrule if b = x then g = v"
        )
        result = self.charade("learn", "in.charade", "--consistent")
        self.assertIn("not claimed consistent: r1 and r2 conflict on g", result.stderr)
        self.assertNotIn("consistent\n", result.stdout.replace("option consistent", ""))

    def test_what_it_needs(self):
        self.write("t.csv", "a,y\np,one\nq,two\n")
        for flags, message in [([], "needs a goal"), (["-g", "y", "--method", "list"], "exact")]:
            self.assertIn(
                message, self.charade("learn", "t.csv", "--consistent", *flags, status=1).stderr
            )
