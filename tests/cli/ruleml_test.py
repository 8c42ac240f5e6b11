"""RuleML out and in: the schema, round trips, dialects, other tools' documents, and refusals."""

import itertools
import os
import random
import re
from xml.etree import ElementTree

from harness import ROOT, SHARED, CharadeTest, needs_shared
from subjects import RANDOM_SYSTEM, features_of

CLINIC = """\
attribute spots: none | brown
attribute wilting: boolean
attribute humidity: low < medium < high
attribute age: number cuts 10, 30
attribute sown: date
attribute organ: aerial(green(leaf | stem) | fruit) | root
attribute disease: mildew | "leaf mould"
attribute remedy: copper | air
structure spots, wilting, humidity, age, sown, organ -> disease -> remedy
modifier age
option min-support 2
claims sound
note "two\\nlines -- and more"
axiom roots: if organ = root then spots = none and humidity >= medium
axiom never wilting and organ = fruit
rule "a b": if disease != mildew and age is unknown then remedy = air covers 12
rule if organ = aerial and age > 0.1 and sown <= 2024-02-29 then disease = mildew certainty 0.85
rule if humidity <= medium then organ = green and age < 1e+21 and spots != none
rule always disease = "leaf mould" certainty 0.1 covers 4 correct 1
"""
EXACT = """\
attribute date: number
attribute size: small < medium < large
attribute a: boolean
attribute b: x | y
rule sets: if size >= medium and date = 3 then a and b = x
rule if size != large and date is unknown then b = y
"""
DECIDED = """\
attribute job: clerk | driver | "007" | any other
attribute seen: date
attribute late: boolean
attribute risk: low | medium | high
attribute ill: no | yes
attribute fee: none | some
list risk
calibrated ill odds 1.5 per point
calibrated fee
cost ill = yes 5
question late "Is it <late>?" cost 2 if job not in {clerk} and seen > 2024-01-01 and ill is unknown
rule first: if job not in {clerk, "007"} then risk = high certainty 0.7 others medium 0.2
rule second: if late then risk = medium
rule last: otherwise risk = low certainty 0.9
rule if job = driver then risk not in {low, high} exact
rule start: prior ill = no points 2
rule if late then fee = some certainty 0.5
"""


def atom(relation, *terms):
    return f"<Atom><Rel>{relation}</Rel>{''.join(terms)}</Atom>"


def has(attribute, value):
    return atom(attribute, "<Var>c</Var>", f"<Ind>{value}</Ind>")


def rule(premise, conclusion, key=""):
    return f"<Implies{key}><if>{premise}</if><then>{conclusion}</then></Implies>"


def document(*formulas, prolog=""):
    """The first formula is on line 2."""
    body = "\n".join(formulas)
    return f'{prolog}<RuleML xmlns="http://ruleml.org/spec"><Assert>\n{body}</Assert></RuleML>'


def slot(name, filler):
    return f"<slot><Ind>{name}</Ind>{filler}</slot>"


def said(text):
    """`p(?c,v)` as an Atom."""
    relation, *terms = re.findall(r"[^(),]+", text)
    return atom(
        relation, *(f"<Var>{t[1:]}</Var>" if t[0] == "?" else f"<Ind>{t}</Ind>" for t in terms)
    )


def horn(text, *more):
    """`a(?c) b(?c) c(?c)` as a rule that concludes the last."""
    *premise, conclusion = map(said, text.split())
    return rule(f"<And>{''.join([*premise, *more])}</And>", conclusion)


CASE, X = "<Var>c</Var>", "<Var>x</Var>"
AGE = atom("age", CASE, X)


class RuleMLTest(CharadeTest):
    def compiled(self, source, *options, name="rules.charade", status=0):
        self.write(name, source)
        return self.charade("compile", name, *options, status=status)

    def rules_of(self, text):
        lines = self.compiled(text, name="in.ruleml").stdout.splitlines()
        return [line for line in lines if line.startswith("rule")]

    def random_documents(self, count):
        for seed in range(count):
            self.execute(RANDOM_SYSTEM, seed, self.folder, features_of(seed))
            self.charade(
                "compile",
                "system.charade",
                "--examples",
                "cases.csv",
                "-o",
                f"{seed}.xml",
                "--to",
                "ruleml",
            )
            yield self.folder / f"{seed}.xml"

    def test_everything_reads_back_from_the_logic_alone(self):
        text = self.compiled(CLINIC, "--to", "ruleml").stdout
        self.assertNotIn("Naf", text)
        bare = re.sub("<!--.*?-->", "", text)
        self.assertEqual(self.compiled(bare, name="in.ruleml").stdout, self.compiled(CLINIC).stdout)
        edited = self.compiled(text.replace("#greaterThan", "#lessThan"), name="in.ruleml")
        self.assertIn("age < 0.1", edited.stdout)

    def test_probabilities_lists_and_questions_read_back(self):
        text = self.compiled(DECIDED, "--to", "ruleml").stdout
        self.assertEqual(self.compiled(text, name="a.ruleml").stdout, self.compiled(DECIDED).stdout)
        moved = text.replace('integer">1<', 'integer">4<')
        self.assertIn("order of their places", self.compiled(moved, name="a.xml", status=1).stderr)
        for dialect in "oojdrew", "tptp":
            errors = self.compiled(DECIDED, "--to=ruleml", "--dialect", dialect, status=1).stderr
            listed = re.findall(r"rule '(\w+)': it is in a decision list", errors)
            self.assertEqual(listed, ["first", "second", "last"])
            self.assertIn("rule 'start': it has points", errors)

    def test_names_that_xml_cannot_hold(self):
        names = ['" a"', '"a  b"', r'"a\tb"', r'"\r\n"', '"%20a"', '"\x01"', '"\uffff"', "notEqual"]
        source = "".join(f"attribute {name}: {' | '.join(names)}\n" for name in names)
        source += "".join(f"rule {a}: if {a} = {a} then notEqual != {a}\n" for a in names)
        text = self.compiled(source, "--to", "ruleml").stdout
        individuals = {each.text for each in ElementTree.fromstring(text).findall(".//{*}Ind")}
        self.assertEqual(len({" ".join(each.split()) for each in individuals}), len(names))
        self.assertEqual(self.compiled(text, name="in.ruleml").stdout, self.compiled(source).stdout)

    def test_random_systems_verify(self):
        accepted = 0
        for seed in range(40):
            self.execute(RANDOM_SYSTEM, seed, self.folder, features_of(seed))
            self.charade("verify", "system.charade", "--to", "ruleml")
            self.execute(RANDOM_SYSTEM, seed, self.folder, 1 + 2 + 8 + 32 + 4 * (seed % 4 == 1))
            dialect = ("oojdrew", "tptp")[seed % 2]
            result = self.charade(
                "verify", "system.charade", "--to", "ruleml", "--dialect", dialect, status=None
            )
            accepted += result.returncode == 0
            self.assertRegex(
                result.stderr, "cannot express rule" if result.returncode else "agrees"
            )
        self.assertGreater(accepted, 15)

    @needs_shared
    def test_schema(self):
        self.compiled(CLINIC, "-o", "clinic.ruleml")
        self.compiled(DECIDED, "-o", "decided.ruleml")
        self.compiled(EXACT, "-o", "exact.ruleml", "--dialect", "oojdrew")
        schemas = SHARED / "schemas" / "ruleml"
        self.execute(
            *("xmllint", "--nonet", "--noout", "--schema", schemas / "nafnegdishornlogplus.xsd"),
            *("clinic.ruleml", "decided.ruleml", "exact.ruleml", *self.random_documents(25)),
            env={**os.environ, "XML_CATALOG_FILES": str(schemas / "catalog.xml")},
        )

    def test_cases_become_facts_and_then_examples(self):
        self.write("cases.csv", "a,size,date\nyes,small,\nno,large,2.5\n")
        source = EXACT + "goal a\n"
        text = self.compiled(source, "--to", "ruleml", "--examples", "cases.csv").stdout
        facts = ElementTree.fromstring(text).findall("{*}Assert/{*}Atom")
        self.assertEqual(
            [" ".join(fact.itertext()) for fact in facts],
            ["charade:case case1", "charade:unknown case1 date", "size case1 small"]
            + ["charade:case case2", "date case2 2.5", "size case2 large"],
        )
        self.write("in.ruleml", text)
        self.assertIn("2 examples", self.charade("learn", "in.ruleml").stderr)

    def test_oojdrew_gets_only_plain_clauses(self):
        text = self.compiled(EXACT, "--to", "ruleml", "--dialect", "oojdrew").stdout
        self.assertEqual(text.count("<Implies"), 5)
        self.assertNotRegex(text[text.index("<Assert") :], "Forall|<Or|meta|xsi:type|<Rel>date<")

    def test_tptp_symbols_stay_apart(self):
        """Its translator takes an IRI over the text, and lowers a first capital."""
        source = "attribute a: a | A | é\nattribute A: a | b\n"
        source += "rule if a != é and A is unknown then A = a\n"
        root = ElementTree.fromstring(self.compiled(source, "--to=ruleml", "--dialect=tptp").stdout)
        relations, constants = (
            {each.get("iri", each.text) for each in root.findall(f"{{*}}Assert//{{*}}{tag}")}
            for tag in ("Rel", "Ind")
        )
        self.assertEqual(relations, {"a", "data:,A", "urn:charade:unknown"})
        self.assertEqual(constants, {"data:text/plain,a", "data:text/plain,A", "data:,%C3%A9", "b"})

    def test_dialects_name_the_rules_that_they_refuse(self):
        common = {"r2", "r3", "r4"}
        for dialect, names in ("oojdrew", common | {"roots", "a2"}), ("tptp", common):
            result = self.compiled(CLINIC, "-o", "out.ruleml", "--dialect", dialect, status=1)
            self.assertEqual(
                set(re.findall(r":\d+: error: .* rule '(.*?)':", result.stderr)), names
            )
            self.assertFalse((self.folder / "out.ruleml").exists())
        self.assertIn(
            "oojdrew", self.compiled(EXACT, "--to=ruleml", "--dialect=x", status=1).stderr
        )

    def test_rules_from_other_tools(self):
        seven = f"<Equal>{X}<Data>7</Data></Equal>"
        at_least = '<Rel iri="&swrlb;#lessThanOrEqual"/><Data>18</Data>'
        text = document(
            rule(f"<And><Atom>{at_least}{X}</Atom>{AGE}</And>", atom("adult", CASE), ' key=":r2"'),
            f"<Implies>{atom('adult', CASE)}<Neg>{atom('minor', CASE)}</Neg></Implies>",
            "<Implies><oid><Ind>old style</Ind></oid><head><Atom><op><Rel>job</Rel></op>"
            f'<arg index="2"><Ind>\n no \t job</Ind></arg><arg index="1">{CASE}</arg></Atom></head>'
            f"<body><Or>{has('town', 'a')}{has('town', 'b')}</Or></body></Implies>",
            rule(
                f"<Or>{has('town', 'a')}<And>{AGE}{seven}</And></Or>",
                "<Or/>",
            ),
            f"<Forall>{CASE}{has('town', 'b')}</Forall>",
            prolog='<!DOCTYPE RuleML [<!ENTITY swrlb "http://www.w3.org/2003/11/swrlb">]>',
        )
        self.assertEqual(
            self.rules_of(text),
            [
                "rule r2: if age >= 18 then adult",
                "rule r2_: if adult then not minor",
                'rule "old style": if town in {a, b} then job = "no job"',
                "rule r4: never town = a",
                "rule r5: never age = 7",
                "rule r6: always town = b",
            ],
        )

    def test_slots(self):
        over = atom("greaterThan", X, "<Data>50</Data>")
        gold, ann = slot("level", "<Ind>gold</Ind>"), "<Ind>Ann</Ind>"
        named = [f"<oid>{CASE}</oid>", f"<oid>{ann}</oid>"], [CASE, ann], ["", ""]
        for case, who in *named, [slot("id", CASE), slot("id", ann)]:
            client = atom("client", case, slot("income", X), gold, "<resl><Var/></resl>")
            offer = atom("offer", slot("loan", "<Ind>grant</Ind>"), case, gold)
            fact = atom("client", gold, who, slot("income", "<Data>60</Data>"))
            with self.subTest(case):
                self.assertEqual(
                    self.rules_of(document(rule(f"<And>{client}{over}</And>", offer), fact)),
                    [
                        "rule r1: if client_level = gold and income > 50"
                        " then loan = grant and offer_level = gold"
                    ],
                )
                self.write("in.ruleml", document(rule(f"<And>{client}{over}</And>", "<Or/>"), fact))
                refuted = self.charade("check", "in.ruleml", status=1).stdout
                self.assertRegex(
                    refuted, "Refuted rules: 1\n.*" + ("Ann" if who else "in.ruleml:3")
                )

    def test_ground_rules(self):
        text = document(
            horn("raining() outside(John) wet(John)"),
            horn("likes(John,Mary) outside(Mary) wet(Mary)"),
            horn("heat(?t) greaterThan(?t,30) alarm()"),
            f"<Equivalent>{said('alarm()')}<Neg>{said('calm()')}</Neg></Equivalent>",
            f"<And>{said('raining()')}{said('outside(John)')}</And>",
        )
        self.assertEqual(
            [line.partition(": ")[2] for line in self.rules_of(text)],
            [
                "if raining and outside_John then wet_John",
                "if likes_John_Mary and outside_Mary then wet_Mary",
                "if heat > 30 then alarm",
                "if alarm then not calm",
                "if not calm then alarm",
                "always raining",
                "always outside_John",
            ],
        )

    def test_constants_that_are_no_value_name_the_attribute(self):
        text = document(
            horn("lab(?c,salt,?x) lab(?c,sugar,?y) lessThan(?x,2) lessThan(7,?y) ill(?c)")
        )
        self.assertEqual(
            self.rules_of(text), ["rule r1: if lab_salt < 2 and lab_sugar > 7 then ill"]
        )

    def test_random_datalog_agrees_with_plain_chaining(self):
        """A case has three parts. Each relation has its own order of some, and each rule its own
        names for them. Ground atoms are chained as text."""
        for seed in range(12):
            chance = random.Random(seed)
            forms = [(f"p{i}", chance.sample(range(3), chance.choice([1, 3]))) for i in range(7)]

            def spelt(form, names):
                return f"{form[0]}({','.join(names[part] for part in form[1])})"

            rules = [
                (
                    chance.sample(forms[:i], 2),
                    chance.sample(forms[:3], chance.randrange(2)),
                    forms[i],
                )
                for i in (3, 4, 4, 5, 6, 6)
            ]
            formulas = []
            for premise, absent, conclusion in rules:
                names = chance.sample(["?w", "?x", "?y", "?z"], 3)
                nafs = (f"<Naf>{said(spelt(form, names))}</Naf>" for form in absent)
                formulas.append(
                    horn(" ".join(spelt(f, names) for f in [*premise, conclusion]), *nafs)
                )
            self.write("in.ruleml", document(*formulas))
            cases = list(itertools.product(["true", "false", "?"], repeat=3))
            self.write("cases.csv", "p0,p1,p2\n" + "".join(",".join(c) + "\n" for c in cases))
            for case, row in zip(cases, self.answers("in.ruleml", "cases.csv"), strict=True):
                known = {
                    spelt(f, "ABC") for f, cell in zip(forms, case, strict=False) if cell == "true"
                }
                for (premise, absent, conclusion), names in itertools.product(
                    rules, itertools.product("ABC", repeat=3)
                ):
                    if all(
                        (spelt(f, names) in known) == wanted
                        for side, wanted in ((premise, True), (absent, False))
                        for f in side
                    ):
                        known.add(spelt(conclusion, names))
                for form in forms[3:]:
                    self.assertEqual(
                        row[form[0]] == "true", spelt(form, "ABC") in known, (seed, case)
                    )

    def test_keyref_stands_for_the_element_with_that_key(self):
        hot, noisy = atom("hot", CASE), '<Atom><Rel keyref=":n"/><Var keyref=":c"/></Atom>'
        text = document(
            rule('<And keyref=":p"/>', atom("early", CASE)),
            f'<Implies><if key=":if"><And key=":p">{hot}{noisy}</And></if>'
            f"{atom('alarm', CASE)}</Implies>",
            f'<Implies><if keyref=":if"/><then>{atom("shutdown", CASE)}</then></Implies>',
            '<meta><Atom><Rel key=":n" iri="data:,noisy"/><Var key=":c">c</Var></Atom></meta>',
        )
        self.assertEqual(
            [line.partition(": ")[2] for line in self.rules_of(text)],
            [f"if hot and noisy then {what}" for what in ("early", "alarm", "shutdown")],
        )

    def test_one_iri_is_one_thing_and_two_are_two(self):
        def named(tag, iri, text):
            return f'<{tag} iri="urn:{iri}">{text}</{tag}>'

        def says(relation, value):
            return f"<Atom>{relation}{CASE}{value}</Atom>"

        risk, other = named("Rel", "a", "risk"), named("Rel", "b", "risk")
        facts = [atom("seen", named("Ind", iri, "Ann")) for iri in "pq"]
        text = document(
            rule(says(risk, named("Ind", "x", "high")), says(other, named("Ind", "y", "high"))),
            rule(says(named("Rel", "a", "hazard"), named("Ind", "x", "big")), has("b", "1")),
            rule(says(risk, named("Ind", "y", "high")), has("b", "2")),
            rule(has("risk", "high"), has("b", "1")),
            *facts,
        )
        self.assertEqual(
            self.rules_of(text),
            [
                'rule r1: if risk = high then "urn:b" = high',
                "rule r2: if risk = high then b = 1",
                'rule r3: if risk = "urn:y" then b = 2',
                "rule r4: if risk = high then b = 1",
            ],
        )
        messages = self.charade("learn", "in.ruleml").stderr
        self.assertIn("in.ruleml:2: warning: 'risk' already stands for urn:a", messages)
        self.assertIn("2 examples", messages)

    def test_a_relation_with_many_values_gives_a_boolean_for_each(self):
        fever, cough, rash = (has("sign", each) for each in ("fever", "cough", "rash"))
        ill, either = atom("ill", CASE), f"<Or>{cough}{rash}</Or>"
        probe = rule(f"<And><Neg>{fever}</Neg>{either}</And>", atom("other", CASE))
        split = [f"if not sign_fever and sign_{each} then other" for each in ("cough", "rash")]
        whole = ["if sign != fever and sign in {cough, rash} then other"]
        unsure = cough.replace("<Rel>", "<degree><Data>0.5</Data></degree><Rel>")
        ann, bob = (f"<Ind>{name}</Ind>" for name in ("Ann", "Bob"))
        for formulas, expected in [
            (rule(f"<And>{fever}{cough}</And>", ill), split),
            (rule(f"<And>{fever}{either}</And>", ill), split),
            (rule(f"<And>{either}{cough}{rash}</And>", ill), split),
            (rule(ill, f"<And>{fever}{cough}</And>"), split),
            (rule(ill, fever) + rule(ill, cough), split),
            ((fever + cough).replace(CASE, ann), split),
            (rule(f"<And>{cough}{either}</And>", ill), whole),
            (rule(f"<And>{fever}{cough}</And>", "<Or/>"), whole),
            (rule(ill, fever) + rule(atom("cold", CASE), cough), whole),
            (rule(ill, fever) + rule(ill, unsure), whole),
            (fever.replace(CASE, ann) + cough.replace(CASE, bob), whole),
        ]:
            with self.subTest(formulas):
                lines = self.rules_of(document(probe, formulas))
                self.assertEqual([x.partition(": ")[2] for x in lines if "other" in x], expected)
        taken = rule(f"<And>{fever}{cough}{atom('sign_fever', CASE)}</And>", ill)
        self.assertEqual(
            self.rules_of(document(taken)),
            ["rule r1: if sign_fever_ and sign_cough and sign_fever then ill"],
        )

    @needs_shared
    def test_nothing_in_the_schema_is_dropped(self):
        """Each element and attribute of the XSD, wherever it is put, changes the result or is
        refused at its line, unless the standard gives it no part in the meaning."""
        schema = ElementTree.parse(SHARED / "schemas" / "ruleml" / "nafnegdishornlogplus.xsd")
        elements, attributes = (
            {each.get("name") or each.get("ref") for each in schema.findall(f".//{{*}}{kind}")}
            for kind in ("element[@name]", "attribute")
        )
        self.assertGreater(len(elements), 35)
        self.assertGreater(len(attributes), 18)
        text = document(rule(f"<And>{has('a', 'x')}</And>", has("b", "y")))
        plain = self.compiled(text, name="in.ruleml").stdout

        def outcome(old, new):
            result = self.compiled(text.replace(old, new, 1), name="in.ruleml", status=None)
            if result.returncode:
                self.assertRegex(result.stderr, r"\Ain.ruleml:[12]: error: ")
            return result.stdout

        unheeded = {
            name
            for name in elements
            for tag in ("Assert", "Implies", "Atom")
            if outcome(f"<{tag}>", f"<{tag}><{name}>{has('d', 'z')}</{name}>") == plain
        }
        self.assertEqual(unheeded, {"meta", "Query"})
        unheeded = {
            name
            for name in attributes
            for tag in ("Assert", "Implies", "if", "Rel", "Var")
            if outcome(f"<{tag}>", f'<{tag} {name}="urn:x">') == plain
        }
        self.assertEqual(unheeded, {"key", "node", "xml:id", "iri"})  # an IRI has its own test
        hints = 'closure="universal" direction="backward" material="no"'
        self.assertEqual(outcome("<Implies>", f"<Implies {hints}>"), plain)

    def test_encodings(self):
        text = document(rule(has("größe", "groß"), has("b", "é")))
        for encoding in "utf-8-sig", "utf-16", "iso-8859-1":
            declared = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n{text}'
            self.assertEqual(
                self.rules_of(declared.encode(encoding)), ["rule r1: if größe = groß then b = é"]
            )

    def test_refusals_give_the_element_and_line(self):
        b, degree = has("b", "y"), "<degree><Data>0.5</Data></degree>"
        compared = f"<And>{AGE}{atom('lessThan', X, '<Data>3</Data>')}</And>"
        pair = atom("a", CASE, slot("k", "<Ind>u</Ind>"), slot("m", "<Ind>v</Ind>"))
        twice = '<And key=":{1}"><And keyref=":{0}"/><And keyref=":{0}"/></And>'
        doubling = "".join(twice.format(i, i + 1) for i in range(40))
        for element, formula in [
            ("Naf", rule(f"<Naf>{b}</Naf>", b)),
            ("Naf", rule(b, f"<Naf>{has('a', 'x')}</Naf>")),
            ("Var", horn("parent(?x,?y) parent(?y,?z) grandparent(?x,?z)")),
            ("Var", horn("rich(?x) rich(?y) rival(?x)")),
            ("Var", horn("age(?c,?x) greater(?x,18) adult(?c)")),
            ("Var", horn("colour(?c,?x) paint(?c,?x)")),
            ("Var", rule(f"<Exists>{CASE}{has('a', 'x')}</Exists>", b)),
            ("Rel", horn("size(?c,?x,?y) add(?z,?x,?y) total(?c,?z)")),
            ("Ind", horn("near(?c,?c,?c) alone(?c)") + said("near(Ann,Ann,Bob)")),
            ("Var", rule(atom("a", '<Var type="x:Car">c</Var>'), b)),
            ("Var", rule(f"<And>{AGE}{atom('size', CASE, X)}</And>", b)),
            ("Var", rule(AGE, b)),
            ("Var", rule(compared, atom("size", CASE, X))),
            ("Var", rule(b, f"<Exists>{CASE}{b}</Exists>")),
            ("Ind", horn("a(John) b(John)") + horn("a(?c) b(?c)")),
            ("Or", rule(b, f"<Or>{b}{has('a', 'x')}</Or>")),
            ("Or", rule(f"<Or>{b}{compared}</Or>", b.replace("<Rel>", degree + "<Rel>"))),
            ("Or", rule(f"<And>{b}<Or/></And>", b)),
            ("And", rule("<And>" + f"<Or>{b}{has('a', 'x')}</Or>" * 40 + "</And>", b)),
            ("degree", rule(b.replace("<Rel>", degree + "<Rel>"), b)),
            ("Var", rule(atom("a", CASE, slot("k", "<Var/>")), b)),
            ("Var", rule(atom("a", f"<slot>{X}<Ind>v</Ind></slot>"), b)),
            ("resl", rule(atom("a", CASE, "<resl><Var/></resl>"), b)),
            ("Ind", rule(f"<Neg>{pair}</Neg>", b)),
            ("Ind", rule(f"<And>{pair}{pair.replace('>u<', '>w<')}</And>", b)),
            ("Expr", rule(atom("a", CASE, "<Expr><Fun>f</Fun></Expr>"), b)),
            ("Implies", rule(b, b, ' closure="existential"')),
            ("Atom", rule(b.replace("<Atom>", '<Atom closure="universal">'), b)),
            ("Data", rule(atom("a", CASE, '<Data type="dateTime">2024-01-01T00:00:00</Data>'), b)),
            ("And", rule(f"<And>not {b}</And>", b)),
            ("{urn:x}Atom", rule(b.replace("<Atom>", '<Atom xmlns="urn:x">'), b)),
            ("Rel", rule(atom("a", "<Rel>b</Rel>"), b)),
            ("Ind", rule(atom("a", f'<arg index="1">{CASE}</arg><arg index="1"><Ind/></arg>'), b)),
            ("And", rule('<And keyref=":none"/>', b)),
            ("And", rule(f'<And key=":k">{b}</And>', f'<And keyref=":k">{b}</And>')),
            ("And", rule('<And keyref=":k"/>', b.replace("<Atom>", '<Atom key=":k">'))),
            ("And", rule('<And><And key=":k"/><And key=":k"/><And keyref=":k"/></And>', b)),
            ("And", rule(f'<And key=":k">{b}<And keyref=":k"/></And>', b)),
            ("And", rule('<And key=":k" keyref=":k"/>', b)),
            ("And", rule(f'<And><And key=":0">{b}</And>{doubling}</And>', b)),
            ("Equivalent", f"<Equivalent>{b}</Equivalent>"),
            ("Implies", f"<Implies><if>{b}</if></Implies>"),
            ("Rel", '<meta><Atom><Rel iri="urn:charade:option"/></Atom></meta>'),
        ]:
            with self.subTest(formula):
                result = self.compiled(document(formula), name="in.ruleml", status=1)
                self.assertIn(f"in.ruleml:2: error: cannot read <{element}>: ", result.stderr)

    def test_files_that_are_not_read(self):
        secret = self.write("secret.txt", "hidden")
        uses = rule(has("a", "&e;"), has("b", "y"))
        for message, text in [
            ("external", document(uses, prolog=f'<!DOCTYPE r [<!ENTITY e SYSTEM "{secret}">]>')),
            ("external", document(uses, prolog='<!DOCTYPE r [<!ENTITY % p SYSTEM "own.dtd">%p;]>')),
            ("not defined", document(uses, prolog='<!DOCTYPE r SYSTEM "own.dtd">')),
            (
                "plain text",
                document(uses, prolog='<!DOCTYPE r [<!ENTITY d "x"><!ENTITY e "&d;&d;">]>'),
            ),
            ("nested too deeply", document(rule("<And>" * 200 + "</And>" * 200, has("b", "y")))),
            ("too long", document(rule(has("a", "x" * 300000), has("b", "y")))),
            ("malformed XML", document(rule(has("a", "x"), has("b", "y")))[:-12]),
            ("malformed XML", document(has("é", "x")).encode("latin-1")),
            ("NUL byte", document(has("a", "x\0y"))),
            ("not RuleML", "<html/>"),
            ("no rule", document()),
            ("empty", ""),
        ]:
            with self.subTest(message):
                self.write("own.dtd", '<!ENTITY e "hidden">')
                result = self.compiled(text, name="in.ruleml", status=1)
                self.assertRegex(result.stderr, rf"\Ain.ruleml:\d+: error: .*{message}.*\n\Z")

    @needs_shared
    def test_the_official_examples_load_as_the_manual_says(self):
        own = ["if buy and keep then own", "if sell then buy"]
        spending = '"spending_min 5000 euro_previous year"'
        unknown = "if mp and government is unknown then opposition"
        loaded = {
            **dict.fromkeys(["own", "own_compact", "own_expanded"], own),
            "own-fuzzy": [own[0] + " certainty 0.87", own[1]],
            "discount": [
                'if premium and regular then discount = "5.0 percent"',
                'if premium and luxury then discount = "7.5 percent"',
                f"if {spending} then premium",
            ],
            "parliament-naf": ["if mp and not government then opposition", unknown],
            "parliament-nafneg": ["if mp and government then opposition", unknown],
        }
        refused = {
            "datalogplus_min": "Retract",
            "factorial": "Expr",
            "oojdrew": "Plex",
            "swrl-built-ins": "RuleML",
        }
        paths = {p.stem: p for p in (SHARED / "schemas" / "ruleml-examples").glob("*.ruleml")}
        self.assertEqual(set(paths), {*loaded, *refused})
        manual = (ROOT / "docs" / "ruleml.md").read_text()
        for name, rules in loaded.items():
            lines = self.rules_of(paths[name].read_bytes())
            self.assertEqual([line.partition(": ")[2] for line in lines], rules)
            self.assertRegex(manual, rf"(?m)^\|[^|]*`{name}`[^|]*\| yes ")
        for name, element in refused.items():
            result = self.charade("compile", paths[name], status=1)
            self.assertRegex(result.stderr, rf"\A.*:\d+: error: cannot read <{element}>")
            self.assertRegex(manual, rf"(?m)^\|[^|]*`{name}`[^|]*\| no ")
        # keep(Mary, XMLBible) is a fact of the case that sell(John, Mary, XMLBible) names.
        self.assertIn("always keep and sell covers 1", self.charade("learn", paths["own"]).stdout)

    @needs_shared
    def test_documents_written_for_other_engines_run(self):
        self.write("cases.csv", "income,debt\n60,no\n40,yes\n")
        for name in "loan.ruleml", "loan-oojdrew.ruleml", "loan-tptp.ruleml":
            rows = self.answers(SHARED / "examples" / name, "cases.csv")
            self.assertEqual([row["loan"] for row in rows], ["grant", "?"])
