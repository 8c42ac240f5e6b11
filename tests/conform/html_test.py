"""The report in headless Chromium and Firefox. Any script error, dialog or request fails a test."""

import json
import random
import shutil
import subprocess
from pathlib import Path

from harness import ROOT, CharadeTest
from subjects import RANDOM_SYSTEM, features_of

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

CENSUS = """\
attribute race: White | Black | Other
attribute sex: male | female
attribute age: number
attribute born: date
attribute school: low < middle < high
attribute organ: aerial(leaf | stem) | root
attribute owner: boolean
attribute disease: "late blight" | blight
attribute income: "<=50K" | ">50K"
rule r1: if race in {Black, Other} and sex = female then income = "<=50K" certainty 0.6
rule r2: if race not in {Black} and age > 40 then income = ">50K" certainty 0.7
rule r3: if disease = "late blight" and sex = male then income = ">50K" certainty 0.2
rule r4: if school >= middle and not owner then disease = "late blight" certainty 0.2
rule r5: if organ = aerial and age <= 30 and race is unknown then disease = blight certainty 0.2
rule r10: if born > 2001-05-01 and owner then disease = blight certainty 0.2
rule r11: never age > 90 and school = low
"""

LOANS = """\
attribute late: boolean
attribute job: clerk | driver | any other
attribute age: number
attribute risk: low | high
attribute action: accept | "refer to a loan-manager" | decline
structure late, job, age -> risk -> action
calibrated risk odds 2 per point
cost risk = high 3
option positive high
option increasing late
rule start: prior risk = low points 2
rule arrears: if late then risk = high points 3
rule steady: if job not in {driver} and age > 40.5 then risk = low points 1
list action
rule first: if risk = high and late then action = decline certainty 0.7 others accept 0.1
rule second: if risk = high then action = "refer to a loan-manager" certainty 0.6
rule last: otherwise action = accept certainty 0.95
"""


def loans():
    rows, draw = ["late,job,age,risk,action"], random.Random(1)
    for _ in range(400):
        late, job = draw.random() < 0.3, draw.choice(["clerk", "driver", "nurse"])
        risk = "high" if draw.random() < (0.7 if late else 0.1) else "low"
        action = "decline" if late and risk == "high" else "accept"
        rows.append(f"{late},{job},{draw.randint(18, 80)},{risk},{action}")
    return "\n".join(rows)


class ReportTests:
    @classmethod
    def setUpClass(cls):
        command = ["node", Path(__file__).with_name("browser.cjs"), shutil.which(cls.program)]
        cls.browser = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        cls.addClassCleanup(cls.browser.communicate)

    def call(self, method, *arguments):
        print(json.dumps([method, *arguments]), file=self.browser.stdin, flush=True)
        reply = json.loads(self.browser.stdout.readline())
        self.assertEqual(reply["faults"], [])
        return reply.get("result")

    def value(self, script):
        return self.call("evaluate", script)

    def show(self, address="", width=1200):
        self.call("setViewport", {"width": width, "height": 900})
        self.call("goto", "about:blank")
        self.call("goto", (self.folder / "report.html").as_uri() + address)

    def open(self, source, *flags, **view):
        self.charade("compile", self.write("rules.charade", source), "-o", "report.html", *flags)
        self.show(**view)

    def open_loans(self, **view):
        self.open(LOANS, "--examples", self.write("loans.csv", loans()), **view)

    def each(self, selector, script):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map({script})")

    def texts(self, selector):
        return self.each(selector, "(element) => element.textContent")

    def rows(self, selector):
        return self.each(selector, "(row) => [...row.cells].map((cell) => cell.textContent)")

    def terms(self, section):
        return dict(zip(self.texts(f"{section} dt"), self.texts(f"{section} dd"), strict=True))

    def listed(self):
        return self.texts("tr.rule th button")

    def press(self, *keys):
        for key in keys:
            self.call("keyboard.press", key)

    def search(self, query):
        self.value(
            f"search.focus(); search.value = {json.dumps(query)};"
            "search.dispatchEvent(new Event('input'))"
        )
        return self.listed()

    def frames(self):
        self.value(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def back(self):
        self.value("new Promise((done) => { onpopstate = () => done(); history.back(); })")
        self.frames()

    def is_in_view(self, selector):
        [top] = self.each(selector, "(element) => element.getBoundingClientRect().top")
        return 0 <= top < 900

    def printed(self):
        self.call("pdf", {"path": str(self.folder / "report.pdf"), "format": "A4"})
        return self.execute("pdftotext", "-raw", "report.pdf", "-").stdout

    def test_search_reads_the_structure(self):
        self.open(CENSUS)
        for query, found in {
            "disease = late blight": "r3 r4",
            'DISEASE="late blight"': "r3 r4",
            "disease = late bl": "r3 r4",
            "disease = blight": "r5 r10",
            "disease = late blight sex = male": "r3",
            "if disease = late blight": "r3",
            "then: disease = late blight": "r4",
            "then disease": "r4 r5 r10",
            "if age and race then >50K": "r2",
            ">50K": "r2 r3",
            "<=50k": "r1",
            "income = >50K": "r2 r3",
            "income>50K": "r2 r3",
            "race = Black": "r1",
            "race = Other": "r1 r2",
            "race != Black": "r2",
            "race not in {Black}": "r2",
            "race in {Other, Black}": "r1",
            "race is unknown": "r5",
            "Black": "r1 r2",
            "male": "r3",
            "age = 45": "r2",
            "age > 40": "r2 r11",
            "age>41": "r11",
            "age <": "r2 r5 r11",
            "> 90": "r11",
            "born > 2000-01-01": "r10",
            "school = high": "r4",
            "organ = leaf": "r5",
            "not owner": "r4",
            "owner = true": "r10",
            "r1": "r1",
            "never": "r11",
            "race = Green": "",
            'race in {"': "r1 r2 r5",
            '"': "r1 r2 r3 r4 r5 r10 r11",
        }.items():
            self.assertEqual(self.search(query), found.split(), query)

    def test_sorting(self):
        self.open(FLAWED)
        self.assertEqual(self.listed(), ["plain", "brown", "again", "guess", "spray"])
        self.call("click", ".by-covers button")
        self.assertEqual(self.listed()[:2], ["brown", "spray"])
        self.call("click", ".by-right button")
        self.assertEqual(self.listed()[:2], ["guess", "brown"])

    def test_associations_show_and_sort_by_lift(self):
        self.open(
            "attribute tea: boolean\nattribute milk: boolean\n"
            "rule r1: if tea then milk certainty 0.8 covers 10 correct 8 lift 2\n"
            "rule r2: if milk then tea certainty 0.4 covers 20 correct 8 lift 12.5\n"
        )
        self.assertEqual(self.texts("td.lift"), ["×2", "×12.5"])  # noqa: RUF001
        self.assertEqual(self.texts("td.strength")[0], "80.0% confidence")
        self.call("click", ".by-lift button")
        self.assertEqual(self.listed(), ["r2", "r1"])
        self.assertIn("Lift", self.terms("#guide"))
        self.assertNotIn("Certainty", self.terms("#guide"))

    def test_a_filter_says_what_it_hides(self):
        self.open(FLAWED)
        self.call("select", "#kind", "evidence")
        self.assertEqual(self.search("brown"), [])
        self.assertIn("only evidence rules", self.texts("#filter")[0])
        self.assertIn("hides 2 more", self.texts("#filter")[0])
        self.call("click", "#filter button")
        self.assertEqual(self.listed(), ["brown", "again"])

    def test_the_keyboard_reaches_the_examples_of_a_rule(self):
        self.open(FLAWED)
        self.press("/", "b", "r", "ArrowDown", "Enter")
        self.assertEqual(self.texts(".detail h3"), ["1 row against", "2 rows behind it"])
        self.assertEqual(self.texts(".detail tbody th"), ["c", "a", "b"])
        self.press(" ")
        self.assertEqual(self.texts(".detail"), [])

    def test_the_picture_follows_the_chain_and_selects_rules(self):
        self.open(FLAWED)
        places = self.each(
            "#diagram a", "(a) => [a.firstChild.textContent, a.getBoundingClientRect().x]"
        )
        chain = [
            "3 rules reading spots",
            "4 rules concluding on disease",
            "1 rule concluding on remedy",
        ]
        lefts = [dict(places)[title] for title in chain]
        self.assertEqual(lefts, sorted(set(lefts)))
        mildew = [title for title, _ in places].index("2 rules concluding disease = mildew")
        self.value(f"document.querySelectorAll('#diagram a')[{mildew}].focus()")
        self.assertEqual(len(self.texts("path.traced")), 3)
        self.press("Enter")
        self.assertEqual(self.listed(), ["brown", "again"])

    def test_a_finding_marks_and_links_all_its_rules(self):
        self.open(FLAWED)
        self.assertIn("✗ minimal: fails", self.texts("#verdicts a"))
        self.assertEqual(self.texts("#survey-redundant_rules a"), ["again", "brown", "Show both"])
        self.search("guess")
        self.call("click", "#survey-redundant_rules .links a")
        self.assertEqual(self.listed(), ["brown", "again"])
        self.assertEqual(len(self.texts("tr.rule .badge")), 2)
        self.assertIn("again follows from brown", self.texts("#filter")[0])

    def test_back_and_reload_keep_the_place(self):
        self.open(FLAWED)
        self.search("spots")
        self.call("click", ".by-covers button")
        self.call("click", "tr.rule button")
        self.call("click", "#declarations summary")
        self.value(
            "document.querySelector('#survey-redundant_rules').scrollIntoView({block: 'center'})"
        )
        self.frames()
        place = "[search.value, location.hash, Math.round(scrollY), declarations.open]"

        def look():
            return self.value(place), self.listed(), self.texts(".detail h3")

        before = look()
        self.assertEqual(before[1], ["brown", "plain", "again"])
        self.call("click", "#survey-redundant_rules a")
        self.assertEqual(self.value("location.hash"), "#rule=again")
        self.assertTrue(self.is_in_view("tr.addressed"))
        self.back()
        self.assertEqual(look(), before)
        self.call("reload")
        self.frames()
        self.assertEqual(look(), before)

    def test_figures_say_which_rows_they_come_from(self):
        self.write("loans.csv", loans())
        flags = ["loans.csv", "--goal", "risk", "--ignore", "action"]
        self.charade("learn", *flags, "-o", "report.html")
        self.show()
        self.assertRegex(self.texts("#headlines dt")[0], "risk righton unseen rows .5-fold")
        head, right = self.rows(".figures tr")[:2]
        self.assertEqual(head[1:], ["Unseen rows", "Training rows", "Without rules"])
        accuracy = json.loads(self.charade("eval", *flags, "--json").stdout)["accuracy"]
        self.assertAlmostEqual(
            float(self.texts("#headlines dd")[0][:-1]), 100 * accuracy, delta=0.051
        )
        self.assertTrue(right[1].startswith(self.texts("#headlines dd")[0]))
        self.assertIn("400 training rows of loans.csv", self.texts("#counts")[0])

        self.open_loans()
        self.assertEqual(list(self.terms("#performance")), ["Given rows", "Without rules"])
        self.assertIn("cannot tell whether", self.terms("#performance")["Given rows"])
        self.assertEqual(len(self.texts(".plot .curve")), 2)
        self.assertEqual(len(self.texts(".plot .trend")), 2)
        for card in self.texts("#performance .cards > *"):
            self.assertIn("the 400 rows of loans.csv", card)
        mistakes = [int(row[2]) for row in self.rows(".mistakes table:first-of-type tbody tr")[:2]]
        self.assertGreater(mistakes[0], mistakes[1])

    def test_a_scorecard_and_a_list_can_be_applied_by_hand(self):
        self.open(LOANS)
        self.assertEqual(
            [row[:2] for row in self.rows(".scorecard > :first-child tbody tr")],
            [
                ["To start", "−2"],
                ["late", "+3"],
                ["job not in {driver} and age > 40.5", "−1"],
                ["Score", "−2"],
            ],
        )
        self.call("click", ".scorecard input")
        self.assertEqual(self.rows(".reached"), [["+1", "66.7%", "high"]])
        [answer] = self.answers(
            "rules.charade", self.write("case.csv", "late\ntrue\n"), "--probabilities"
        )
        self.assertEqual((answer["risk"], answer["P(risk=high)"]), ("high", "0.666667"))
        self.assertEqual(
            [row[:3] for row in self.rows("#by-hand > .scroll tbody tr")],
            [
                ["1", "if risk = high and late", "then decline"],
                ["2", "else if risk = high", "then refer to a loan-manager"],
                ["3", "otherwise", "then accept"],
            ],
        )

    def test_plain_words(self):
        self.open(LOANS)
        guide = self.terms("#guide")
        self.assertIn("low has a probability of 80.0%", guide["Starting point"])
        self.assertIn("high once that has a probability above 25.0%", guide["Costs"])
        promise = "high never gets less likely when late rises"
        self.assertIn(promise, self.terms("#promises")["Monotone ✓ holds"])
        self.open("attribute c: ab(a | b) | d\ncalibrated c\nrule prior c = d certainty 0.5")
        self.assertIn("d has a probability of 50.0%", self.terms("#guide")["Starting point"])
        self.open(LOANS + "rule odd: if not late then risk = high points 9")
        self.assertIn(promise, self.terms("#promises")["Monotone ✗ fails"])
        self.assertIn("odd", self.texts("#survey-reversals a"))

        source = "attribute a: boolean\nattribute c: p | q\ncalibrated c\n"
        source += "rule if a then c = p certainty 0.9\n"
        self.open(source + "example a, c = p\n" + "example a, c = q\n" * 2 + "example c = q\n" * 7)
        self.assertEqual(self.rows("tr.rule")[0][3:], ["odds ×10", "3", "33.3%all rows: 10.0%"])
        self.assertIn("would become 52.6%", self.terms("#guide")["Odds"])
        widths = self.each("tr.rule .right i", "(bar) => parseInt(bar.style.width)")
        self.assertEqual(widths, [33])

    def test_a_derived_attribute_is_explained_and_has_an_effect(self):
        self.open(
            "attribute inlet: number\nattribute outlet: number\nattribute rise = outlet - inlet\n"
            "attribute c: no | yes\ngoal c\ncalibrated c\n"
            "rule if rise > 5 then c = yes certainty 0.75\n"
            "example inlet = 10, outlet = 20, c = yes\nexample inlet = 20, outlet = 21, c = no\n"
        )
        self.assertIn("rise = outlet - inlet", self.terms("#guide")["Computed values"])
        self.assertEqual(
            self.rows(".effect tr"), [["up to 5 (1)", "50.0%"], ["over 5 (1)", "80.0%"]]
        )
        self.assertNotIn("Read by no rule", self.texts("#effects")[0])

    def test_names_stay_text(self):
        name = "</script><img src=x onerror=alert(1)>&amp;'é+%"
        self.open(
            f'attribute "{name}": "{name}" | __proto__\nattribute constructor: "{name}" | b\n'
            f'goal constructor\nnote "{name}"\n'
            f'rule "{name}": if "{name}" = "{name}" then constructor = "{name}"\n'
            f'example "{name}": "{name}" = "{name}", constructor = b\n'
        )
        self.call("click", "#survey-refuted a")
        self.show(self.value("location.hash"))
        self.assertEqual(self.texts("tr.addressed button"), [name])
        self.assertEqual(self.texts(".detail tbody tr > *"), [name, name, "b"])
        self.assertEqual(self.search(name), [name])
        self.assertEqual(self.texts("img"), [])
        self.show("#rule=gone&kind=__proto__&only=constructor&sort=x&page=9%")
        self.assertIn("There is no rule named gone", self.texts("#filter")[0])
        self.assertEqual(self.listed(), [name])

    def test_systems_with_no_rules_with_cycles_and_with_nevers(self):
        self.open("attribute a: boolean")
        self.assertEqual(self.texts("#rule-table td"), ["There are no rules."])
        for flags in [[], ["--method", "kcnf", "--max-premise", 2]]:
            rules = self.charade("learn", ROOT / "samples/people.charade", *flags).stdout
            self.open(rules)
            self.assertEqual(len(self.listed()), rules.count("\nrule "))
            self.assertNotEqual(self.texts("#diagram path"), [])
        self.assertIn("up to 2 conditions", self.terms("#promises")["Kind of guarantee"])
        self.assertIn("Must never happen", self.terms("#guide"))

    def test_random_systems_open_and_each_condition_finds_its_rule(self):
        find_each = """(rows) => rows.filter(([name, text]) => {
            search.value = text;
            search.dispatchEvent(new Event("input"));
            const found = [...document.querySelectorAll("tr.rule th button")];
            return !found.some((button) => button.textContent === name);
        })"""
        pair = "(c) => [c.closest('tr').querySelector('button').textContent, c.textContent]"
        for seed in range(self.random_systems):
            self.execute(RANDOM_SYSTEM, seed, self.folder, features_of(seed))
            self.charade(
                "compile", "system.charade", "--examples", "cases.csv", "-o", "report.html"
            )
            self.show()
            self.each("tr.rule button", "(button) => button.click()")
            shown = self.texts("section > :not(details)")
            self.assertNotRegex(" ".join(shown), r"NaN%|undefined|\[object", seed)
            conditions = json.dumps(self.each("tr.rule .condition", pair)[:40])
            with self.subTest(seed):
                self.assertEqual(self.value(f"({find_each})({conditions})"), [])

    def test_a_phone_shows_each_conclusion(self):
        self.open_loans(address="#rule=steady", width=390)
        self.assertLessEqual(self.value("document.documentElement.scrollWidth"), 390)
        edges = self.each(".conclusion .condition", "(e) => e.getBoundingClientRect().right")
        self.assertEqual([0 < edge <= 390 for edge in edges], [True] * 6)

    def test_accessibility(self):
        for width in [1200, 390]:
            self.open_loans(address="#rule=steady&search=risk", width=width)
            self.each("details", "(details) => (details.open = true)")
            self.assertEqual(self.call("audit"), [])
        self.open(FLAWED, address="#rule=brown")
        self.assertEqual(self.call("audit"), [])

    def test_a_printout_states_its_filter_and_omits_closed_lists(self):
        self.open_loans(address="#rules&search=then%20action")
        paper = self.printed()
        words = " ".join(paper.split())
        self.assertIn("3 of 6 rules shown: only rules in which a conclusion mentions", words)
        self.assertIn("The search was: then action", words)
        self.assertEqual(paper.count("refer to"), paper.count("refer to a loan-manager"))
        self.assertIn("Confusion matrix (closed, and not printed)", words)
        self.assertNotIn("loans.csv:", words)
        self.call("click", "#survey-unclassified summary")
        self.assertIn("loans.csv:", self.printed())

    def test_thirty_thousand_rules_are_paged_searched_and_printed(self):
        values = " | ".join(f"v{i}" for i in range(300))
        source = "".join(f"attribute {name}: {values}\n" for name in "abc") + "goal c\n"
        source += "".join(
            f"rule if a = v{i // 100} and b = v{i % 100} then c = v{i % 97}\n" for i in range(30000)
        )
        self.open(source, address="#rule=r25050")
        self.assertTrue(self.is_in_view("tr.addressed"))
        self.assertLess(self.value("document.querySelectorAll('*').length"), 5000)
        self.call("click", "#next")
        self.assertEqual(self.listed()[0], "r25101")
        self.assertEqual(self.search("a = v77 b = v42"), ["r7743"])
        self.search("b = v7")
        self.assertEqual(self.printed().count("b = v7"), 300 + 1, "every match, and the search")
        self.assertEqual(len(self.listed()), 100)


class ChromiumTest(ReportTests, CharadeTest):
    program, random_systems = "chromium", 40

    def test_accessibility_in_the_dark(self):
        self.call("emulateMediaFeatures", [{"name": "prefers-color-scheme", "value": "dark"}])
        self.addCleanup(self.call, "emulateMediaFeatures", [])
        self.test_accessibility()


class FirefoxTest(ReportTests, CharadeTest):
    program, random_systems = "firefox-esr", 5
