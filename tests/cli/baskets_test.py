"""Baskets of items, as lists and as pairs, as examples and as cases."""

import random
import resource
import unittest

from harness import SANITIZED, CharadeTest

BASKETS = [["tea", "milk"], ["bread", "jam", "tea"], ["jam"], ["milk", "tea", "bread"]] * 2
RULES = """\
attribute tea: boolean
attribute milk: boolean
attribute "rye bread": boolean
option baskets
rule if milk and not "rye bread" then tea
"""


def lists(baskets, separator=","):
    return "".join(separator.join(basket) + "\n" for basket in baskets)


def pairs(baskets):
    return [f"{100 + i},{item}\n" for i, basket in enumerate(baskets) for item in basket]


def random_baskets(count, items):
    chance = random.Random(1)
    return [[f"i{i}" for i in chance.sample(range(items), 1 + n % 9)] for n in range(count)]


class BasketsTest(CharadeTest):
    def rules(self, text, *flags):
        self.write("b.csv", text)
        lines = self.charade("learn", "b.csv", "--baskets", *flags).stdout.splitlines()
        return [line for line in lines if not line.startswith("option")]

    def test_rules_name_only_items_that_are_present(self):
        self.write("b.csv", lists(BASKETS))
        self.charade("learn", "b.csv", "--baskets", "--min-support", 3, "-o", "m.charade")
        text = (self.folder / "m.charade").read_text()
        self.assertEqual(
            [line.split(": ")[1] for line in text.splitlines() if line.startswith("rule")],
            ["if bread then tea covers 4", "if milk then tea covers 4"],
        )
        self.assertNotIn("jam", text)
        self.charade("check", "m.charade", "b.csv")
        self.write("other.csv", "milk,jam\n")
        self.charade("check", "m.charade", "other.csv", status=1)

    def test_every_form_gives_the_same_rules(self):
        rows = pairs(BASKETS)
        forms = {
            "semicolons": lists(BASKETS, "; "),
            "spaces": lists(BASKETS, "  "),
            "padded": lists([(basket + ["", "NA"])[:4] for basket in BASKETS]),
            "repeats and blank lines": lists([basket * 2 for basket in BASKETS] + [[]]),
            "headed": "Item1,Item 2,ITEM_3\n" + lists(BASKETS),
            "pairs": "".join(rows),
            "pairs with a header": "Bon,Artikel\n" + "".join(rows),
            "pairs apart": "order_id,item\n" + "".join(sorted(rows, key=lambda row: row[4:])),
        }
        expected = self.rules(lists(BASKETS))
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(self.rules(text), expected)

    def test_a_table_of_orders_is_not_read_as_lists(self):
        for text in ["Member_number,Date,item\n18,1-2-2024,tea\n", "item,order\ntea,1\njam,1\n"]:
            self.write("b.csv", text)
            said = self.charade("learn", "b.csv", "--baskets", status=1).stderr
            self.assertIn("b.csv:1: error: this looks like a table's header", said)
            self.charade("learn", "b.csv", "--baskets", "--no-header")

    def test_items_that_differ_only_in_case_are_pointed_out(self):
        self.write("b.csv", "tea,Milk,jam\nmilk,tea\n")
        said = self.charade("learn", "b.csv", "--baskets").stderr
        self.assertIn("'Milk' and 'milk' are two items", said)

    def test_lists_of_two_are_not_pairs(self):
        found = self.rules("tea,milk\ntea,milk\ncoffee,sugar\n" * 4)
        self.assertIn("attribute coffee: boolean", found)

    def test_a_classifier_learns_from_the_other_items(self):
        baskets = [b + ["goal"] * ("i1" in b and "i2" not in b) for b in random_baskets(400, 12)]
        self.write("b.csv", lists(baskets))
        self.charade("learn", "b.csv", "--baskets", "-g", "goal", "-o", "m.charade")
        self.assertEqual(
            [row["goal"] for row in self.answers("m.charade", "b.csv")],
            [str("goal" in basket).lower() for basket in baskets],
        )
        self.assertNotRegex((self.folder / "m.charade").read_text(), r"(not i|is unknown)")
        self.charade("eval", "b.csv", "--baskets", "-g", "goal", "--test", "b.csv")

    def test_run_concludes_on_items_that_a_basket_lacks(self):
        self.write("m.charade", RULES)
        self.write("c.csv", "Milk,soap\n\nmilk,rye bread\ntea\n")
        result = self.charade("run", "m.charade", "c.csv")
        self.assertEqual(result.stdout.split()[1:], ["true,", "?,", "?,", "true,"])
        self.assertEqual(result.stderr, "")
        self.write("c.csv", "order,item\nb7,milk\nb3,milk\nb7,rye bread\n")
        self.assertEqual(
            [(row["order"], row["tea"]) for row in self.answers("m.charade", "c.csv")],
            [("b7", "?"), ("b3", "true")],
        )

    def test_a_basket_of_one_item_does_not_hide_that_spaces_part_the_others(self):
        self.write("m.charade", RULES + "attribute jam: boolean\n")
        for cases, answers, warns in [
            ("jam\njam milk\n", ["?,", "true,"], False),
            ("milk\nrye bread\njam milk\n", ["true,", "?,", "?,"], False),
            ("jam\nsoy milk\n", ["?,", "?,"], True),
        ]:
            with self.subTest(cases):
                result = self.charade("run", "m.charade", "-", stdin=cases)
                self.assertEqual(result.stdout.split()[1:], answers)
                self.assertEqual("is read as one item" in result.stderr, warns)

    def test_an_ordinary_table_is_pointed_out(self):
        self.write("m.charade", RULES)
        self.write("c.csv", "milk,tea\ntrue,false\nfalse,false\n")
        self.assertIn("read as baskets", self.charade("run", "m.charade", "c.csv").stderr)

    def test_axioms_add_items(self):
        self.write("b.csv", "cola,crisps\nfanta,crisps\nmilk\n" * 2)
        self.write(
            "d.charade",
            "option baskets\nattribute soda: boolean\nexamples b.csv\n"
            "axiom if cola then soda\naxiom if fanta then soda\n",
        )
        self.assertIn("if soda then crisps covers 4", self.charade("learn", "d.charade").stdout)

    def test_threads_do_not_change_the_result(self):
        text = lists([b + ['"two\nlines"'] * ("i1" in b) for b in random_baskets(40000, 30)])
        flags = ["--max-premise", 1, "--threads"]
        found = self.rules(text, *flags, 1)
        self.assertIn('attribute "two\\nlines": boolean', found)
        self.assertEqual(self.rules(text, *flags, 3), found)

    @unittest.skipIf(SANITIZED, "the sanitizer reserves more memory")
    def test_many_items_are_held_sparsely(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

        self.write("b.csv", lists(random_baskets(30000, 10000)))
        flags = ["b.csv", "--baskets", "--threads", 1]
        described = self.charade("describe", *flags, preexec_fn=limit).stdout
        self.assertEqual(described.count(": boolean"), 10000)
        self.charade("learn", *flags, "--min-support", 25, preexec_fn=limit)
        refusal = self.charade("learn", *flags, "-g", "i1", preexec_fn=limit, status=1).stderr
        self.assertIn("10000 items in each of 30000 baskets", refusal)

    def test_without_the_flag_the_error_names_it(self):
        self.write("b.csv", lists(BASKETS))
        self.assertIn("--baskets", self.charade("learn", "b.csv", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
