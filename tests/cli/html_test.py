"""The report's markup and content. tests/conform/html_test.py tries the page in a browser."""

import json
from html.parser import HTMLParser

from harness import ROOT, CharadeTest


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.links, self.in_content = [], [], False
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.in_content = ("id", "content") in attributes

    def handle_data(self, data):
        if self.in_content:
            self.content, self.in_content = json.loads(data), False


class HtmlTest(CharadeTest):
    def page(self, source, *flags):
        self.write("rules.charade", source)
        return Page(self.charade("compile", "rules.charade", "--to", "html", *flags).stdout)

    def test_names_add_no_markup(self):
        source = 'attribute "{0}": "{0}" | b\nrule "{0}": always "{0}" = "{0}"\nnote "{0}"'
        name = "</script><!--<script><b>"
        page = self.page(source.format(name))
        self.assertEqual(page.tags, self.page(source.format("a")).tags)
        self.assertEqual(page.content["rules"][0][0], name)
        self.assertTrue(all(link.startswith("#") for link in page.links))

    def test_examples_are_counted_and_shown(self):
        source = "attribute a: boolean\nattribute c: p | q\ngoal c\n"
        source += "rule if a then c = p certainty 0.6"
        self.assertEqual(self.page(source).content["examples"], [])
        self.write("t.csv", "a,c\ntrue,p\ntrue,q\nfalse,q\ntrue,\ntrue,p\n")
        content = self.page(source, "--examples", "t.csv").content
        self.assertEqual(content["rules"][0][-1], [4, 2, 1, [0, 4], [1]])
        self.assertEqual(
            content["measurements"][0]["goals"][0]["cells"], [[0, 0, 2], [1, 0, 1], [1, 2, 1]]
        )
        self.assertIn({"row": 1, "name": "line 3", "values": ["true", "q"]}, content["examples"])

    def report(self, *arguments):
        self.charade(*arguments, "-o", self.folder / "out.html")
        self.markup = (self.folder / "out.html").read_text()
        return Page(self.markup).content

    def test_learn_cross_validates_as_eval_does(self):
        soybean = ROOT / "samples/soybean/soybean.charade"
        content = self.report("learn", soybean)
        unseen, own = content["measurements"]
        self.assertEqual((content["title"], content["sample"]["count"]), ("out", 683))
        self.assertEqual(
            (unseen["folds"], own["folds"], content["sample"]["training"]), (5, 0, True)
        )
        accuracy = json.loads(self.charade("eval", soybean, "--json").stdout)["accuracy"]
        self.assertAlmostEqual(unseen["goals"][0]["figures"]["accuracy"], accuracy, 4)
        self.assertGreater(own["goals"][0]["figures"]["accuracy"], accuracy)

    def test_given_rows_are_not_called_training_rows(self):
        table = self.write("t.csv", "a,c\n" + "x,p\ny,q\n" * 10)
        self.charade("learn", table, "--goal", "c", "-o", "rules.charade")
        content = self.report("compile", "rules.charade", "--examples", table)
        self.assertEqual((content["training"], content["sample"]["training"]), (None, False))
        content = self.report("learn", table, "--goal", "c", "--examples", table)
        self.assertEqual((content["training"]["rows"], content["sample"]["training"]), (20, False))

    def test_validation_is_bounded_and_may_be_impossible(self):
        table = self.write("t.csv", "a,c\n" + "x,p\n" * 55000 + "y,q\n" * 5000)
        content = self.report("learn", table, "--goal", "c")
        [unseen] = content["measurements"][0]["goals"]
        self.assertEqual((content["training"]["validatedRows"], unseen["rows"]), (50000, 50000))
        self.assertAlmostEqual(unseen["baseline"]["accuracy"], 55 / 60, 2)
        content = self.report("learn", self.write("t.csv", "a,c\nx,p\ny,q\n"), "--goal", "c")
        self.assertEqual([each["folds"] for each in content["measurements"]], [0])
        self.assertIn("enough rows", content["training"]["excuse"])

    def test_no_folder_is_named(self):
        (self.folder / "private").mkdir()
        table = self.write("private/t.csv", "a,c\ntrue,q\ntrue,p\n")
        source = "attribute a: boolean\nattribute c: p | q\ngoal c\nrule if a then c = p\n"
        source += f'option oracle "{self.folder}/private/expert.charade"\nexamples "{table}"\n'
        rules = self.write("private/rules.charade", source)
        for arguments in [["compile", rules], ["compile", rules, "--examples", table]]:
            self.assertEqual(self.report(*arguments)["source"], "rules.charade")
            self.assertNotRegex(self.markup, f"private|{self.folder.name}")
            self.assertIn("t.csv:2", self.markup)
            self.assertIn("option oracle expert.charade", self.markup)
        self.report("learn", table, "--goal", "c")
        self.assertNotRegex(self.markup, f"private|{self.folder.name}")

    def test_rows_show_nothing_that_the_rules_do_not_name(self):
        rows = [
            f"secret{i},secret{i % 7},{98765000 + i % 11},"
            + (f"secret{i % 29}," if i % 4 else "paris,")
            + "pq"[i % 4 > 0]
            for i in range(200)
        ]
        table = self.write("t.csv", "\n".join(["id,ward,phone,city,c", *rows]))
        source = 'examples "t.csv"\ngoal c\noption max-rules 1\n'
        source += "rule if city = paris then c = p\nrule if city != paris then c = q\n"
        self.charade("learn", self.write("t.charade", source), "-o", "rules.charade")
        for arguments in [
            ["learn", "t.charade"],
            ["compile", "rules.charade", "--examples", table],
        ]:
            content = self.report(*arguments)
            self.assertIn(["any other", "q"], [row["values"] for row in content["examples"]])
            self.assertNotRegex(self.markup, "secret|98765")
        content = self.report("compile", "t.charade")
        self.assertEqual(content["attributes"][0]["declaration"], "attribute ward: ... # 7 values")
        self.assertEqual({len(row["values"]) for row in content["examples"]}, {2})

    def test_effects_are_averages_over_the_rows(self):
        source = "attribute a: boolean\nattribute n: number\nattribute c: no | yes\ncalibrated c\n"
        source += "rule if a then c = yes certainty 0.75\nrule if n > 2 then c = no certainty 0.5\n"
        source += "example a, n = 1, c = yes\nexample not a, n = 5, c = no\nexample a, c = no\n"
        [effects] = self.page(source + "goal c").content["effects"]
        a, n = (
            [(level[0], level[1], round(level[3], 3)) for level in effect["levels"]]
            for effect in effects["attributes"]
        )
        self.assertEqual(a, [("false", 1, 0.444), ("true", 2, 0.756)])
        self.assertEqual(n, [("up to 2", 1, 0.7), ("over 2", 1, 0.556), (None, 1, 0.7)])

    def test_lists_points_and_not_in(self):
        source = "attribute a: p | q | any other\nattribute c: x | y\nattribute d: x | y\nlist c\n"
        source += "rule if a not in {p, q} then c = x certainty 0.7\nrule otherwise c = y\n"
        content = self.page(source + "rule if a = p then d = y points 3").content
        self.assertEqual([rule[1] for rule in content["rules"]], ["list", "list", "evidence"])
        self.assertEqual(content["rules"][2][5], 3)
        self.assertEqual(content["conditions"][0]["text"], "a not in {p, q}")
