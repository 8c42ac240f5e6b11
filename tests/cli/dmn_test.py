"""The form of the DMN. unit/flow_test.c checks its logic, and tests/conform runs it in engines."""

import re
from xml.etree import ElementTree

from dmn_shapes import ladder, lookup, ring
from harness import ROOT, SHARED, CharadeTest, needs_shared
from subjects import RANDOM_SYSTEM, features_of
from systems import CODED

CAMUNDA = "{http://camunda.org/schema/1.0/dmn}"


def tables(root):
    """The hit policy and the annotations of each, by name."""
    return {
        decision.get("name"): (
            table.get("hitPolicy"),
            [each.text for each in table.findall("{*}rule/{*}description")],
        )
        for decision in root.findall("{*}decision")
        for table in decision.findall("{*}decisionTable")
    }


def evaluations(root):
    """For each decision, in an engine that follows every path to what it requires."""
    counts = {}
    for decision in root.findall("{*}decision"):
        required = decision.findall(".//{*}requiredDecision")
        counts[decision.get("id")] = 1 + sum(counts[each.get("href")[1:]] for each in required)
    return counts


class DmnTest(CharadeTest):
    def model(self, source):
        self.write("rules.charade", source)
        return ElementTree.fromstring(
            self.charade("compile", "rules.charade", "--to", "dmn").stdout
        )

    def documents(self):
        shapes = [ring(150), ladder(40), ladder(40, "certainty 0.8"), lookup(400)]
        for seed in range(30):
            if shapes:
                self.write("system.charade", shapes.pop())
            else:
                self.execute(RANDOM_SYSTEM, seed, self.folder, features_of(seed))
            self.charade("compile", "system.charade", "-o", f"{seed}.dmn")
            yield self.folder / f"{seed}.dmn"

    def test_only_a_reading_less_its_codes_requires_a_number(self):
        readers = [
            (decision.get("name"), decision.findtext(".//{*}text"))
            for decision in self.model(CODED).findall("{*}decision")
            if decision.find(".//{*}requiredInput[@href='#heat']") is not None
        ]
        text = "if heat = null then null else if heat = -999 then null else heat"
        self.assertEqual(readers, [("heat_known", text)])

    @needs_shared
    def test_schema(self):
        schema = SHARED / "schemas" / "dmn" / "1.3" / "DMN13.xsd"
        self.execute("xmllint", "--nonet", "--noout", "--schema", schema, *self.documents())

    def test_the_diagram_shows_everything_below_what_requires_it(self):
        for path in self.documents():
            root = ElementTree.parse(path).getroot()
            places = {
                shape.get("dmnElementRef"): (int(shape[0].get("y")), int(shape[0].get("x")))
                for shape in root.findall(".//{*}DMNShape")
            }
            edges = {edge.get("dmnElementRef") for edge in root.findall(".//{*}DMNEdge")}
            self.assertEqual(len(set(places.values())), len(root.findall("*[@id][@name]")))
            for decision in root.findall("{*}decision"):
                for requirement in decision.findall("{*}informationRequirement"):
                    self.assertIn(requirement.get("id"), edges)
                    required = requirement[0].get("href")[1:]
                    self.assertGreater(places[required][0], places[decision.get("id")][0])

    def test_rules_that_cannot_disagree_are_one_plain_table(self):
        root = self.model(
            """attribute "x y": number
               attribute x_y: "say \\"hi\\"" | b
               attribute z: low | high
               goal z
               note "as agreed"
               rule if "x y" > 1e-7 and "x y" <= 1.5e21 then z = low covers 3
               rule if "x y" <= -2.5e-5 and x_y != b then z = high"""
        )
        self.assertIn('note "as agreed"', root.find("{*}description").text)
        self.assertEqual(
            [(each.get("label"), each.get("name")) for each in root.findall("*[@label]")],
            [("x y", "x_y_2"), ("x_y", "x_y"), ("z", "z")],
        )
        self.assertEqual(
            [list(row.itertext()) for row in root.findall(".//{*}rule")],
            [
                ["r1 covers 3", "(0.0000001..1500000000000000000000]", "-", '"low"'],
                ["r2", "<= -0.000025", r'"say \"hi\""', '"high"'],
            ],
        )

    def test_the_hit_policy_says_whether_rules_overlap(self):
        start = "attribute x: number\nattribute y: boolean\ngoal y\nrule if x > 1 then y\n"
        for rule, policy in (("x < 0 then not y", "UNIQUE"), ("x > 2 then y", "ANY")):
            root = self.model(f"{start}rule if {rule}")
            self.assertEqual(tables(root), {"y": (policy, ["r1", "r2"])})
        self.assertEqual(list(tables(self.model(f"{start}rule if x > 2 then not y"))), ["y_values"])

    def test_tomato_has_a_table_for_each_attribute_and_a_row_for_each_rule(self):
        result = self.charade("learn", ROOT / "samples/tomato/tomato.charade", "--to", "dmn")
        found = tables(ElementTree.fromstring(result.stdout))
        rules = {
            name: [note.removeprefix("axiom ").split()[0] for note in notes[:-1]]
            for name, (_, notes) in found.items()
        }
        self.assertEqual(
            rules,
            {
                "spots_values": ["a1"],
                "organ_limits": ["a2", "a3"],
                "wilting_values": ["a4"],
                "disease_values": [f"r{i}" for i in range(1, 10)],
                "remedy_values": [f"r{i}" for i in range(10, 20)],
            },
        )

    def test_a_classifier_is_one_table(self):
        learn = ["learn", ROOT / "samples/tomato/visits.csv", "--goal", "remedy", "--method"]
        for method, policy in (("approximate", "COLLECT"), ("list", "FIRST")):
            model = self.charade(*learn, method, "--to", "dmn").stdout
            [(found, notes)] = tables(ElementTree.fromstring(model)).values()
            self.assertEqual(found, policy)
            names = [rule["name"] for rule in self.learned(*learn[1:], method)["rules"]]
            self.assertCountEqual(re.findall(r"\br\d+", " ".join(notes)), names)

    def test_evaluations_are_in_proportion_to_the_model(self):
        for path in self.documents():
            counts = evaluations(ElementTree.parse(path).getroot())
            self.assertLessEqual(max(counts.values(), default=0), 8 * len(counts), path.name)

    def test_the_last_layers_of_a_deep_system_stay_tables(self):
        self.assertIn("a40_values", tables(self.model(ladder(40))))

    def test_a_lookup_grows_with_its_rules(self):
        for ending in ("", "certainty 0.8"):
            sizes = []
            for size in (1200, 4800):
                self.write("rules.charade", lookup(size, ending))
                sizes.append(len(self.charade("compile", "rules.charade", "--to", "dmn").stdout))
            self.assertLess(sizes[1], 4.2 * sizes[0])

    def test_what_camunda_demands(self):
        ids = set()
        for path in self.documents():
            root = ElementTree.parse(path).getroot()
            self.assertNotIn(root.get("id"), ids)
            ids.add(root.get("id"))
            for decision in root.findall("{*}decision"):
                name = decision.get("id")
                self.assertRegex(name, r"^[A-Za-z]\w*$")
                self.assertEqual(decision.get(f"{CAMUNDA}historyTimeToLive"), "180")
                for part in decision.findall("{*}variable") + decision.findall(".//{*}output"):
                    self.assertEqual(part.get("name"), name)
                self.assertIsNone(decision.find(".//*[@typeRef='date']"))

    def test_dialects(self):
        self.write("rules.charade", ring(2))
        command = ["compile", "rules.charade", "--to", "dmn", "--dialect"]
        self.assertNotRegex(self.charade(*command, "drools").stdout, "<output [^>]*name=")
        self.assertIn("no dialect 'x'", self.charade(*command, "x", status=1).stderr)

    def test_only_a_large_cycle_is_a_loop(self):
        self.assertTrue(tables(self.model(ring(3))))
        self.assertIsNotNone(self.model(ring(150)).find("{*}decision[@id='cycle']"))

    def test_a_system_that_unfolds_too_far_is_refused_by_rule(self):
        source = "attribute a: boolean\nattribute x: number\n"
        source += "".join(f"rule if a then x < {i}\nrule if x < {i} then a\n" for i in range(3000))
        self.write("rules.charade", source)
        result = self.charade("compile", "rules.charade", "--to", "dmn", status=1)
        self.assertRegex(result.stderr, r"rules.charade:\d+:\d+: error: DMN cannot express rule 'r")
