"""The form of the DMN. unit/flow_test.c checks its logic, and tests/conform runs it in engines."""

from xml.etree import ElementTree

from harness import SHARED, CharadeTest, needs_shared
from subjects import RANDOM_SYSTEM, features_of


def ring(size):
    return "".join(
        f"attribute x{i}: boolean\nrule if x{i} then x{(i + 1) % size}\n" for i in range(size)
    )


class DmnTest(CharadeTest):
    def model(self, source):
        self.write("rules.charade", source)
        return ElementTree.fromstring(
            self.charade("compile", "rules.charade", "--to", "dmn").stdout
        )

    def documents(self):
        for seed in range(30):
            if seed:
                self.execute(RANDOM_SYSTEM, seed, self.folder, features_of(seed))
            else:
                self.write("system.charade", ring(150))
            self.charade("compile", "system.charade", "-o", f"{seed}.dmn")
            yield self.folder / f"{seed}.dmn"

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
            self.assertEqual(len(set(places.values())), len(root.findall("*[@name]")))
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
            [(each.get("label"), each.get("name")) for each in root.findall("*[@name]")],
            [("x y", "x_y_2"), ("x_y", "x_y"), ("z", "z")],
        )
        self.assertEqual(
            [list(row.itertext()) for row in root.findall(".//{*}rule")],
            [
                ["r1 covers 3", "(0.0000001..1500000000000000000000]", "-", '"low"'],
                ["r2", "<= -0.000025", r'"say \"hi\""', '"high"'],
            ],
        )

    def test_only_a_large_cycle_needs_more_than_tables(self):
        self.assertIsNone(self.model(ring(10)).find(".//{*}literalExpression"))
        self.assertIsNotNone(self.model(ring(150)).find(".//{*}literalExpression"))

    def test_a_system_that_unfolds_too_far_is_refused_by_rule(self):
        source = "attribute a: boolean\nattribute x: number\n"
        source += "".join(f"rule if a then x < {i}\nrule if x < {i} then a\n" for i in range(3000))
        self.write("rules.charade", source)
        result = self.charade("compile", "rules.charade", "--to", "dmn", status=1)
        self.assertRegex(result.stderr, r"rules.charade:\d+:\d+: error: DMN cannot express rule 'r")
