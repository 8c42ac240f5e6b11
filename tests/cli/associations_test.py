"""Associations: against brute force, on planted rules and noise, and through every command."""

import itertools
import math
import random
import re
import resource
import shutil
import unittest
from collections import Counter
from fractions import Fraction

from harness import SANITIZED, CharadeTest

PLANTED = [(["ale"], "bun"), (["cod", "dill"], "egg"), (["fig", "gin", "ham"], "ice")]


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def table(rows):
    return lines([[f"c{i}" for i in range(len(rows[0]))], *rows])


def noise_baskets(draw, count, items):
    rates = {f"i{i}": 0.3 / (1 + i / 4) for i in range(items)}
    return [
        ["bag", *(item for item, rate in rates.items() if draw.random() < rate)]
        for _ in range(count)
    ]


def planted_baskets(draw, count=4000):
    baskets = noise_baskets(draw, count, 40)
    for basket in baskets:
        for premise, conclusion in PLANTED:
            held = [item for item in premise if draw.random() < 0.05 ** (1 / len(premise))]
            chance = 0.85 if held == premise else 0.2
            basket += held + [conclusion] * (draw.random() < chance)
    return baskets


def rules_of(system):
    def word(condition):
        name, op, value = condition["attribute"], condition["op"], condition["value"]
        return name if value is True else f"{name} {op} {value}"

    return {
        (frozenset(map(word, rule["if"])), word(rule["then"][0])): rule for rule in system["rules"]
    }


def fisher(rule, wider):
    (covers, correct), (total, hits) = rule, wider
    tail = range(correct, min(covers, hits) + 1)
    ways = sum(math.comb(hits, k) * math.comb(total - hits, covers - k) for k in tail)
    return Fraction(ways, math.comb(total, covers))


def brute_force(rows, known, confidence, support, longest):
    """`rows` are sets of (attribute, word), and known(row, attribute) says where a rule counts."""
    fewest = max(3, math.ceil(confidence * support))
    counts = Counter(item for row in rows for item in row)
    items = sorted(item for item in counts if counts[item] >= fewest)
    having = {item: {i for i, row in enumerate(rows) if item in row} for item in items}
    found = {}
    for target in items:
        counted = {i for i, row in enumerate(rows) if known(row, target[0])}
        others = [item for item in items if item[0] != target[0]]
        tallies = {}
        for length in range(longest + 1):
            level = Fraction(1, 20 * 2**length * len(items) * math.comb(len(items), length))
            for premise in itertools.combinations(others, length):
                cover = counted.intersection(*(having[item] for item in premise))
                tally = tallies[premise] = len(cover), len(cover & having[target])
                if not length or tally[0] < support or tally[1] < max(3, confidence * tally[0]):
                    continue
                parts = (part for k in range(length) for part in itertools.combinations(premise, k))
                if all(fisher(tally, tallies[part]) <= level for part in parts):
                    lift = tally[1] * tallies[()][0] / (tally[0] * tallies[()][1])
                    found[frozenset(word for _, word in premise), target[1]] = (*tally, lift)
    return found


def linked_rows(draw, count, columns, values):
    """Most columns follow, with exceptions, from the sum of up to three earlier ones."""
    causes = [draw.sample(range(i), min(i, draw.randint(0, 3))) for i in range(columns)]
    rows = []
    for _ in range(count):
        row = []
        for cause in causes:
            follows = cause and draw.random() < 0.9
            row.append(sum(row[i] for i in cause) % values if follows else draw.randrange(values))
        rows.append(row)
    return rows


class Search(CharadeTest):
    def compare(self, expected, *arguments):
        found = rules_of(self.learned(*arguments))
        self.assertEqual(
            {key: (rule["covers"], rule["correct"]) for key, rule in found.items()},
            {key: figures[:2] for key, figures in expected.items()},
        )
        for key, (covers, correct, lift) in expected.items():
            self.assertAlmostEqual(found[key]["certainty"], correct / covers, delta=0.001)
            self.assertAlmostEqual(found[key]["lift"], lift, delta=0.00501)
        return Counter(len(premise) for premise, _ in expected)

    def test_tables_agree_with_brute_force(self):
        lengths = Counter()
        for seed in range(12):
            draw = random.Random(seed)
            gaps = draw.choice([0, 0.05])
            rows = [
                ["?" if draw.random() < gaps else f"v{value}" for value in row]
                for row in linked_rows(draw, draw.choice([90, 400, 1300]), 5, draw.randint(2, 3))
            ]
            self.write("t.csv", table(rows))
            confidence, support = draw.choice([0.25, 0.5, 0.875]), draw.choice([1, 12, 40])
            sets = [{(i, f"c{i} = {v}") for i, v in enumerate(row) if v != "?"} for row in rows]
            expected = brute_force(sets, lambda row, a: a in dict(row), confidence, support, 3)
            limits = ["--min-confidence", confidence, "--min-support", support, "--max-premise", 3]
            with self.subTest(seed=seed):
                lengths += self.compare(expected, "t.csv", *limits)
        self.assertEqual(set(lengths), {1, 2, 3})

    def test_baskets_agree_with_brute_force(self):
        lengths = Counter()
        for seed, (items, longest) in enumerate([(12, 3), (14, 3), (40, 2), (150, 1)]):
            draw = random.Random(seed)
            baskets = []
            for _ in range(900):
                basket = set(draw.sample(range(items), draw.randint(1, 3)))
                for first in range(0, 12, 4):
                    group = [i for i in range(first, first + 1 + first // 4) if draw.random() < 0.4]
                    whole = len(group) > first // 4 and draw.random() < 0.9
                    basket |= {*group, *[first + 3] * whole}
                baskets.append([f"i{i}" for i in sorted(basket)])
            self.write("b.csv", lines(baskets))
            sets = [{(item, item) for item in basket} for basket in baskets]
            expected = brute_force(sets, lambda *_: True, 0.25, 4, longest)
            limits = ["--min-confidence", 0.25, "--min-support", 4, "--max-premise", longest]
            with self.subTest(seed=seed):
                lengths += self.compare(expected, "b.csv", "--baskets", *limits)
        self.assertEqual(set(lengths), {1, 2, 3})

    def test_sparse_baskets_are_counted_right(self):
        draw = random.Random(1)
        kits = [[f"k{k}x{i}" for i in range(5)] for k in range(60)]
        baskets = [
            {f"i{draw.randrange(800)}" for _ in range(3)}
            | {item for item in draw.choice(kits) if draw.random() < 0.6}
            for _ in range(6000)
        ]
        for basket in baskets:
            basket |= {"hit"} if {"k0x0", "k0x1", "k0x2"} <= basket else set()
        self.write("b.csv", lines(map(sorted, baskets)))
        self.charade("learn", "b.csv", "--baskets", "--min-confidence", 0.3, "-o", "m.charade")
        self.assertGreater((self.folder / "m.charade").read_text().count("\nrule "), 1190)
        self.assertIn("Stale counts: none", self.charade("check", "m.charade", "b.csv").stdout)

    def test_planted_associations_come_out_with_few_others(self):
        for seed in range(4):
            self.write("b.csv", lines(planted_baskets(random.Random(seed))))
            found = rules_of(self.learned("b.csv", "--baskets", "--min-confidence", 0.7))
            planted = {(frozenset(premise), conclusion) for premise, conclusion in PLANTED}
            self.assertLessEqual(planted, set(found))
            # The others can only be the planted ones, turned round.
            strays = [
                (premise, conclusion)
                for premise, conclusion in found
                if not any({*premise, conclusion} <= {*p, c} for p, c in PLANTED)
            ]
            self.assertEqual(strays, [])
            self.assertLessEqual(len(found), 9)

    def test_noise_gives_no_rules(self):
        with_rules = 0
        for seed in range(100):
            draw = random.Random(seed)
            count, flags = draw.choice([40, 150, 500]), ["--min-confidence", 0.1]
            cells = [
                lambda d=draw: d.choice("ab"),
                lambda d=draw: d.choice("aaaabbc?"),
                lambda d=draw: round(d.gauss(0, 1), 2),
            ]
            if seed % 3:
                kinds = draw.choices(cells, k=draw.randint(3, 7))
                self.write("t.csv", table([[kind() for kind in kinds] for _ in range(count)]))
            else:
                self.write("t.csv", lines(noise_baskets(draw, count, 30)))
                flags.append("--baskets")
            with_rules += bool(self.learned("t.csv", *flags)["rules"])
        self.assertLessEqual(with_rules, 10)

    def test_threads_and_kernels_change_nothing(self):
        rows = linked_rows(random.Random(1), 3000, 14, 3)
        self.write("t.csv", table([[f"v{value}" for value in row] for row in rows]))
        results = {
            self.charade("learn", "t.csv", "--min-confidence", 0.5, *flags).stdout
            for flags in (["--threads", 3], ["--kernel", "portable"], ["--kernel", "avx2"])
        }
        self.assertEqual(len(results), 1)
        self.write("m.charade", results.pop())
        self.assertIn("Stale counts: none", self.charade("check", "m.charade", "t.csv").stdout)

    def test_a_search_that_is_too_wide_is_narrowed(self):
        rows = linked_rows(random.Random(1), 200, 150, 2)
        self.write("t.csv", table([["xy"[value] for value in row] for row in rows]))
        result = self.charade("learn", "t.csv", "--min-confidence", 0.8)
        self.assertIn("The limits were chosen", result.stderr)
        self.assertIn("option max-premise 2", result.stdout)
        self.assertIn("\nrule r1:", result.stdout)

    @unittest.skipIf(SANITIZED, "the sanitizer reserves more memory")
    def test_baskets_stay_sparse(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

        draw = random.Random(1)
        baskets = [[f"i{i}" for i in draw.sample(range(10000), 6)] for _ in range(30000)]
        self.write("b.csv", lines(baskets + [["tea", "milk", "i1"]] * 9))
        flags = ["--baskets", "--min-confidence", 0.9, "--threads", 1]
        self.assertIn(
            "if tea then milk", self.charade("learn", "b.csv", *flags, preexec_fn=limit).stdout
        )


SHOP = """\
attribute food: fruit(apple | pear) | bread | fish
attribute size: small < medium < large < huge
attribute age: number cuts 30, 50, 70
attribute cheese: boolean
attribute wine: boolean
attribute car: boolean
attribute cash: boolean
examples shop.csv
"""


class Language(CharadeTest):
    def setUp(self):
        super().setUp()
        draw = random.Random(1)
        rows = [["food", "size", "age", "cheese", "wine", "car", "cash"]]
        for _ in range(1500):
            food = draw.choice(["apple", "pear", "bread", "fish", "bread", "fish"])
            size, age = draw.choice(["small", "medium", "large", "huge"]), draw.randint(10, 90)
            causes = [
                food in ("apple", "pear"),
                food == "apple",
                size in ("large", "huge"),
                age > 70,
            ]
            effects = [str(draw.random() < (0.9 if cause else 0.1)).lower() for cause in causes]
            rows.append([food, size, "?" if draw.random() < 0.05 else age, *effects])
        self.write("shop.csv", lines(rows))

    def bodies(self, statements="", *flags, confidence=0.45):
        self.write("d.charade", SHOP + statements)
        self.charade(
            "learn", "d.charade", "--min-confidence", confidence, *flags, "-o", "m.charade"
        )
        self.assertIn("Stale counts: none", self.charade("check", "m.charade", "shop.csv").stdout)
        self.text = (self.folder / "m.charade").read_text()
        rules = [line for line in self.text.splitlines() if " lift " in line]
        return [line.split(": if ")[1].split(" certainty")[0] for line in rules]

    def test_a_premise_is_as_wide_as_its_cause(self):
        found = self.bodies("goal cheese, wine, car, cash\n")
        self.assertCountEqual(
            [body for body in found if "then not" not in body],
            [
                "food = fruit then cheese",
                "food = apple then wine",
                "size >= large then car",
                "age > 70 then cash",
            ],
        )

    def test_numbers_groups_and_ranges_are_concluded(self):
        found = self.bodies()
        for body in (
            'cash then "age > 70"',
            'cheese then "food = fruit"',
            'car then "size >= large"',
        ):
            self.assertIn(body, found)
        for echo in 'cash then "age > 50"', "cheese then food = pear":
            self.assertNotIn(echo, found)
        self.write("c.csv", "cash,age\ntrue,?\ntrue,20\n")
        answers = self.answers("m.charade", "c.csv")
        self.assertEqual([row["age > 70"] for row in answers], ["true", "false"])

    def test_opposite_conclusions_share_an_indicator(self):
        found = self.bodies("", "--negation")
        for body in (
            'not car then not "size >= large"',
            'not cash then not "age > 70"',
            'not wine then not "food = apple"',
        ):
            self.assertIn(body, found)
        self.assertNotRegex(self.text, r'attribute "\w+ [<!]=')

    def test_check_takes_no_conclusion_for_a_goal(self):
        self.bodies()
        report = self.charade("check", "m.charade", "shop.csv").stdout
        self.assertIn("Unclassified examples: not checked (there is no goal)", report)

    def test_formulas_are_not_discovered(self):
        draw = random.Random(1)
        self.write("t.csv", table([[draw.randint(1, 99) for _ in "wh"] for _ in range(500)]))
        self.write(
            "d.charade",
            "attribute c0: number\nattribute c1: number\nattribute ratio = c0 / c1\n"
            "attribute twice = ratio * 2\nattribute gap = c0 - c1\nexamples t.csv\n",
        )
        self.assertEqual(self.learned("d.charade", "--min-confidence", 0.6)["rules"], [])

    def test_labels_that_no_rule_names_stay_out(self):
        rows = [["rome", "ann"]] * 60 + [[f"town{i % 20}", f"dr{i % 19}"] for i in range(100)]
        self.write("t.csv", table(rows))
        self.charade("learn", "t.csv", "--min-confidence", 0.9, "-o", "m.charade")
        text = (self.folder / "m.charade").read_text()
        self.assertNotRegex(text, r"town\d|dr\d")
        self.assertIn("if c0 = rome then c1 = ann certainty 1 covers 60", text)
        self.assertIn("Stale counts: none", self.charade("check", "m.charade", "t.csv").stdout)
        self.write("c.csv", "c0,c1\nrome,?\nrome,dr3\n")
        answers = self.answers("m.charade", "c.csv")
        self.assertEqual([row["c1"] for row in answers], ["ann", "any other"])

    def test_the_labels_of_an_open_column_compete(self):
        rows = [["a", "x", "ann"]] * 50 + [["a", "x", "dr0"]] * 5 + [["b", "y", "bob"]] * 60
        self.write("t.csv", table(rows + [["c", "z", f"dr{i % 19}"] for i in range(100)]))
        self.write("c.csv", "c0,c1\na,y\n")
        for flags in [], ["--negation"]:
            self.charade("learn", "t.csv", "--min-confidence", 0.9, *flags, "-o", "m.charade")
            self.assertIn("c2: ann | bob | any other", (self.folder / "m.charade").read_text())
            (answer,) = self.answers("m.charade", "c.csv")
            self.assertEqual(answer["c2"], "bob")
            self.assertEqual(answer.get("c2 = ann"), "false" if flags else None)

    def test_a_suggested_range_settles_the_others(self):
        causes = {80: "pension", 50: "mortgage", 20: "school"}
        rows = [[cause, age, "yes" if age > 40 else "no"] for age, cause in causes.items()]
        self.write("t.csv", table(rows * 40))
        declared = "attribute c1: number cuts 40, 70\nstructure c0 -> c1 -> c2\nexamples t.csv\n"
        self.write("d.charade", declared)
        self.charade("learn", "d.charade", "--min-confidence", 0.9, "-o", "m.charade")
        lines = (self.folder / "m.charade").read_text().splitlines(keepends=True)
        rules = "".join(line for line in lines if "if c0" not in line)
        self.write("c.csv", "c0\npension\n")
        for suggested, expected in (
            (['"c1 > 70"'], ["true", "true", "yes"]),
            (['not "c1 > 40"'], ["false", "false", "no"]),
            (['"c1 > 70"', 'not "c1 > 40"'], None),
        ):
            more = "".join(f"rule if c0 = pension then {c} certainty 0.9\n" for c in suggested)
            (answer,) = self.answers(self.write("m.charade", rules + more), "c.csv")
            found = [answer["c1 > 70"], answer["c1 > 40"], answer["c2"]]
            coherent = [["true", "true", "yes"], ["false", "false", "no"]]
            self.assertIn(found, [expected] if expected else coherent)
            self.assertEqual(answer["conflict"], "")

    def test_sql_grows_with_the_indicators_and_not_with_their_square(self):
        lines = ["attribute x: number", "attribute y: boolean"]
        for cut in range(20):
            name = f'"x > {cut}"'
            lines += [
                f"attribute {name}: boolean",
                f"axiom if x > {cut} then {name}",
                f"axiom if {name} then x > {cut}",
                f"axiom if x <= {cut} then not {name}",
                f"axiom if not {name} then x <= {cut}",
                f"rule if y then {name} certainty 0.6",
                f"rule if x > {cut // 2} then not {name} certainty 0.7",
            ]
        self.write("m.charade", "\n".join(lines))
        query = self.charade("compile", "m.charade", "--to", "sql").stdout
        self.assertNotIn("RECURSIVE", query)
        self.assertLess(len(re.findall(r" AS \w+,$", query, re.M)), 15 * 20)
        self.write("c.csv", "x,y,x > 9\n,yes,\n,yes,yes\n3,no,\n3,no,yes\n,,no\n")
        self.charade("verify", "m.charade", "c.csv", "--to", "sql")

    def test_a_number_may_be_a_goal(self):
        for control in "goal age\n", "structure cash, car -> age, size -> wine\n":
            found = self.bodies(control)
            self.assertIn('cash then "age > 70"', found)
            self.assertFalse([body for body in found if body.endswith(("cash", "car"))])
            self.assertEqual(self.charade("compile", "m.charade").stdout, self.text)

    def test_layers_chain_through_a_range(self):
        found = self.bodies("structure food -> age, size -> cash, car\n")
        for body in "age > 70 then cash", "size >= large then car":
            self.assertIn(body, found)
        self.write("m.charade", self.text + "rule if food = fish then size = huge certainty 0.5\n")
        self.write("c.csv", "food,age\nfish,80\n")
        self.assertEqual(self.answers("m.charade", "c.csv")[0]["car"], "true")
        self.assertEqual(self.answers("m.charade", "c.csv", "--goal", "cash")[0]["cash"], "true")

    def test_check_does_not_grade_a_number_that_is_concluded_on_indicators(self):
        self.write("t.csv", "a,age\n" + "p,80\nq,20\n" * 50)
        self.write("d.charade", 'attribute age: number cuts 40\ngoal age\nexamples "t.csv"\n')
        self.charade("learn", "d.charade", "--method", "associations", "-o", "m.charade")
        self.assertIn(
            "Unclassified examples: none", self.charade("check", "m.charade", "t.csv").stdout
        )

    def test_a_modifier_is_never_alone(self):
        self.assertIn('cash then "age > 70"', self.bodies("modifier age\n"))
        self.assertNotRegex(self.text, r"rule \w+: if age . \d+ then")

    def test_axioms_are_not_restated(self):
        found = self.bodies(
            "attribute treat: boolean\naxiom if wine and car then treat\n"
            "axiom if not wine then not treat\naxiom if not car then not treat\n"
        )
        self.assertIn("food = apple and car then treat", found)
        for body in "wine and car then treat", "not wine then not treat":
            self.assertNotIn(body, found)

    def test_learning_again_adds_nothing(self):
        self.bodies()
        self.write("again.charade", self.text + "examples shop.csv\n")
        self.assertEqual(self.charade("learn", "again.charade").stdout, self.text)

    def test_the_strongest_are_kept(self):
        self.assertEqual(self.bodies()[:5], self.bodies("", "--max-rules", 5))

    def test_lift_is_stored_and_recounted(self):
        self.bodies()
        self.charade("compile", "m.charade", "-o", "m.ruleml")
        read = self.charade("compile", "m.ruleml").stdout
        self.assertEqual(read.split("option")[-1], self.text.split("option")[-1])
        self.write("m.charade", self.text.replace(" lift ", " lift 1", 1))
        self.assertRegex(
            self.charade("check", "m.charade", "shop.csv").stdout, r"r1 .*says .* lift 1"
        )

    def test_lift_is_a_name_too_and_needs_a_certainty(self):
        start = "attribute lift: lift | drag\nattribute b: boolean\nrule if b then lift = lift"
        self.write("m.charade", start + " certainty 0.5 lift 2\n")
        self.assertIn("= lift certainty 0.5 lift 2", self.charade("compile", "m.charade").stdout)
        for ending, cause in (" lift 2", "with a certainty"), (" certainty 1 lift 0", "above 0"):
            self.write("m.charade", start + ending)
            self.assertIn(cause, self.charade("compile", "m.charade", status=1).stderr)

    def test_every_target_agrees(self):
        self.bodies()
        for target, program in ("c", "cc"), ("clips", "clips"), ("sql", "sqlite3"):
            with self.subTest(target):
                if not shutil.which(program):
                    self.skipTest(f"{program} is absent")
                self.charade("verify", "m.charade", "--to", target)
        self.assertLess(len(self.charade("compile", "m.charade", "--to", "dmn").stdout), 500_000)

    def test_other_methods_refuse_a_confidence(self):
        for flags in ["--method", "exact"], ["--goal", "car", "--consistent"]:
            result = self.charade("learn", "shop.csv", "--min-confidence", 0.5, *flags, status=1)
            self.assertIn("--min-confidence asks for associations", result.stderr)


class Baskets(CharadeTest):
    def test_an_absent_item_is_suggested(self):
        self.write("b.csv", lines(planted_baskets(random.Random(1))))
        self.charade("learn", "b.csv", "--baskets", "--min-confidence", "70%", "-o", "m.charade")
        self.write("c.csv", "ale,i1,i2\ncod\n")
        self.assertEqual([row["bun"] for row in self.answers("m.charade", "c.csv")], ["true", "?"])

    def test_a_column_of_marks_is_an_item(self):
        baskets = planted_baskets(random.Random(1), 1000)
        rows = [
            ["t" if item in basket else "?" for item in ("ale", "bun", "i1")] for basket in baskets
        ]
        self.write("t.csv", table(rows))
        result = self.charade("learn", "t.csv", "--min-confidence", 0.6).stdout
        self.assertIn("if c0 = t then c1 = t", result)
        self.write("m.charade", result)
        report = self.charade("check", "m.charade", "t.csv").stdout
        self.assertIn("Stale counts: none", report)

    def test_exact_rules_point_to_associations(self):
        self.write("b.csv", lines(planted_baskets(random.Random(1), 200)))
        self.assertIn("--min-confidence", self.charade("learn", "b.csv", "--baskets").stderr)


if __name__ == "__main__":
    unittest.main()
