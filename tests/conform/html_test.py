"""The report in headless Chromium. Any script error, dialog or request fails a test."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from harness import ROOT, CharadeTest

FLAWED = """\
attribute spots: none | brown | yellow
attribute wilting: boolean
attribute disease: healthy | mildew | blight
attribute remedy: copper | uproot
structure spots, wilting -> disease -> remedy
claims minimal
rule plain: if spots = none then disease = healthy
rule brown: if spots = brown then disease = mildew
rule again: if spots = brown and wilting then disease = mildew
rule guess: if wilting then disease = blight certainty 0.4
rule spray: if disease = mildew then remedy = copper
example a: spots = brown, wilting, disease = mildew, remedy = copper
example b: spots = brown, not wilting, disease = mildew, remedy = copper
example c: spots = brown, not wilting, disease = blight
example d: spots = yellow, not wilting, disease = blight
example e: spots = none, not wilting, disease = healthy
"""


class ReportTest(CharadeTest):
    @classmethod
    def setUpClass(cls):
        command = ["node", Path(__file__).with_name("browser.cjs"), shutil.which("chromium")]
        cls.browser = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        cls.addClassCleanup(cls.browser.communicate)

    def call(self, method, *arguments):
        print(json.dumps([method, *arguments]), file=self.browser.stdin, flush=True)
        reply = json.loads(self.browser.stdout.readline())
        self.assertEqual(reply["faults"], [])
        return reply.get("result")

    def open(self, source):
        self.charade("compile", self.write("rules.charade", source), "-o", "report.html")
        self.call("goto", (self.folder / "report.html").as_uri())

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.call("evaluate", f"{found}.map((element) => element.textContent)")

    def listed(self):
        return self.texts("tr.rule th button")

    def press(self, *keys):
        for key in keys:
            self.call("keyboard.press", key)

    def test_search_filter_and_sort(self):
        self.open(FLAWED)
        self.assertEqual(self.listed(), ["plain", "brown", "again", "guess", "spray"])
        self.call("fill", "#search", "SPOTS=brown wilt")
        self.assertEqual(self.listed(), ["again"])
        self.call("fill", "#search", "")
        self.call("click", ".by-covers button")
        self.assertEqual(self.listed()[:2], ["brown", "spray"])
        self.call("click", ".by-certainty button")
        self.call("click", ".by-certainty button")
        self.assertEqual(self.listed()[0], "guess")
        widths = "[...document.querySelectorAll('.certainty i')].map((bar) => bar.style.width)"
        self.assertEqual(self.call("evaluate", widths)[:2], ["40%", "100%"])
        self.call("selectOption", "#kind", "Evidence rules")
        self.assertEqual(self.listed(), ["guess"])

    def test_the_keyboard_reaches_the_examples_of_a_rule(self):
        self.open(FLAWED)
        self.press("/", "b", "r", "ArrowDown", "Enter")
        self.assertEqual(self.texts(".detail h3"), ["1 example against", "2 examples behind it"])
        self.assertEqual(self.texts(".detail tbody th"), ["c", "a", "b"])
        self.press("Space")
        self.assertEqual(self.texts(".detail"), [])

    def test_the_picture_follows_the_chain_and_selects_rules(self):
        self.open(FLAWED)
        left = "document.querySelector('[aria-label$=\"{}\"]').getBoundingClientRect().x"
        places = [
            self.call("evaluate", left.format(x)) for x in ["spots", "on disease", "on remedy"]
        ]
        self.assertEqual(places, sorted(set(places)))
        self.call("focus", '[aria-label="2 rules concluding disease = mildew"]')
        self.assertEqual(len(self.texts("path.traced")), 3)
        self.press("Enter")
        self.assertEqual(self.listed(), ["brown", "again"])

    def test_findings_and_confusion(self):
        self.open(FLAWED)
        self.assertIn("✗ claimed minimal, but is not", self.texts("#properties li"))
        self.assertEqual(
            self.texts("#examples > :nth-child(2) tbody tr"),
            ["healthy1···100%", "mildew·2··100%", "blight·1·10%"],
        )
        self.assertIn(
            "d (disease = blight): no rule concludes on it Values", self.texts("#examples li")
        )
        self.call("click", "li:has-text('again follows from brown') button")
        self.assertEqual(self.listed(), ["again"])

    def test_names_stay_text(self):
        name = "</script><img src=x onerror=alert(1)>&amp;'é"
        self.open(
            f'attribute "{name}": "{name}" | __proto__\nattribute constructor: "{name}" | b\n'
            f'goal constructor\nnote "{name}"\n'
            f'rule "{name}": if "{name}" = "{name}" then constructor = "{name}"\n'
            f'example "{name}": "{name}" = "{name}", constructor = b\n'
        )
        self.call("click", "tr.rule button")
        self.assertEqual(self.listed(), [name])
        self.assertEqual(self.texts(".detail tbody tr > *"), [name, name, "b"])
        self.assertEqual(self.texts("img"), [])

    def test_systems_with_no_rules_with_cycles_and_with_nevers(self):
        self.open("attribute a: boolean")
        self.assertEqual(self.texts("#chain-hint"), ["There are no rules."])
        for flags in [[], ["--method", "kcnf", "--max-premise", 2]]:
            rules = self.charade("learn", ROOT / "samples/people.charade", *flags).stdout
            self.open(rules)
            self.assertEqual(len(self.listed()), rules.count("\nrule "))
            self.assertNotEqual(self.texts("#diagram path"), [])

    def test_ten_thousand_rules_are_paged_searched_and_printed(self):
        values = " | ".join(f"v{i}" for i in range(100))
        source = "".join(f"attribute {name}: {values}\n" for name in "abc") + "goal c\n"
        source += "".join(
            f"rule if a = v{i // 100} and b = v{i % 100} then c = v{i % 97}\n" for i in range(10000)
        )
        self.open(source)
        self.assertLess(len(self.texts("main *")), 5000)
        self.call("click", "#next")
        self.assertEqual(self.listed()[0], "r101")
        self.call("fill", "#search", "a = v77 b = v42")
        self.assertEqual(self.listed(), ["r7743"])

        self.call("fill", "#search", "a = v7")
        self.assertEqual(self.texts("#matches"), ["1,100 of 10,000"])
        self.call("pdf", {"path": str(self.folder / "report.pdf")})
        pages = re.findall(rb"/Type /Page\b", (self.folder / "report.pdf").read_bytes())
        self.assertGreater(len(pages), 1100 / 50, "a printout has every match")
        self.assertEqual(len(self.listed()), 100)
