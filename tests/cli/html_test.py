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
        self.assertEqual(content["scores"][0]["cells"], [[0, 0, 2], [1, 0, 1], [1, 2, 1]])
        self.assertIn({"row": 1, "name": "line 3", "values": ["true", "q"]}, content["examples"])

    def test_learn_passes_its_examples(self):
        self.charade("learn", ROOT / "samples/soybean/soybean.charade", "-o", "soy.html")
        content = Page((self.folder / "soy.html").read_text()).content
        self.assertEqual((content["title"], content["exampleCount"]), ("soy", 683))

    def test_lists_points_and_not_in(self):
        source = "attribute a: p | q | any other\nattribute c: x | y\nattribute d: x | y\nlist c\n"
        source += "rule if a not in {p, q} then c = x certainty 0.7\nrule otherwise c = y\n"
        content = self.page(source + "rule if a = p then d = y points 3").content
        self.assertEqual([rule[1] for rule in content["rules"]], ["list", "list", "evidence"])
        self.assertEqual(content["rules"][2][5], 3)
        self.assertEqual(content["conditions"][0]["text"], "a not in {p, q}")
