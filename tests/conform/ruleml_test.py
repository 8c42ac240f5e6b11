"""The RuleML against the Relax NG schema of 1.03, with jing, and its logic in the E prover."""

import re
from itertools import chain
from urllib.parse import unquote
from xml.etree import ElementTree

from harness import SHARED, CharadeTest, needs_shared
from subjects import RANDOM_SYSTEM, learned_subjects, random_subjects

VALUES = """\
attribute colour: red | green | blue | black | white
attribute organ: aerial(green(leaf | stem) | fruit) | root
attribute wet: boolean
attribute stop: boolean
rule if wet then colour != red and colour != blue
rule if organ = aerial then colour in {red, green}
rule if not wet then stop
rule if colour != red then stop
"""
CONNECTIVES = {"And": "&", "Or": "|", "Implies": "=>", "Equivalent": "<=>", "Equal": "="}


def symbol(kind, name):
    return kind + name.encode().hex()


def tptp(element):
    """A formula or term in first-order TPTP. Distinct names are not assumed to differ."""
    tag = element.tag.partition("}")[2]
    parts = [tptp(child) for child in element if not child.tag.endswith("meta")]
    if tag in ("Rel", "Ind", "Var"):
        name = unquote(element.text) if element.get("iri") else element.text
        return symbol({"Rel": "r", "Ind": "i", "Var": "V"}[tag], name)
    if tag == "Atom":
        return f"{parts[0]}({','.join(parts[1:])})"
    if tag == "Forall":
        return f"(![{','.join(parts[:-1])}]: {parts[-1]})"
    if tag in ("if", "then", "Neg"):
        return f"~{parts[0]}" if tag == "Neg" else parts[0]
    return f"({CONNECTIVES[tag].join(parts)})" if parts else {"And": "$true", "Or": "$false"}[tag]


def has(attribute, value, case="case1"):
    return f"{symbol('r', attribute)}({symbol('i', case)},{symbol('i', value)})"


class ProverTest(CharadeTest):
    def axioms(self, rules, *options):
        text = self.charade("compile", rules, "--to=ruleml", "--dialect=tptp", *options).stdout
        return [tptp(each) for each in ElementTree.fromstring(text).findall("{*}Assert/*")]

    def proves(self, axioms, conjecture):
        problem = "".join(f"fof(a{i},axiom,{each}).\n" for i, each in enumerate(axioms))
        problem += f"fof(c,conjecture,{conjecture})."
        result = self.execute(
            "eprover", "--auto", "-s", "--cpu-limit=20", stdin=problem, status=None
        )
        status = re.search(r"SZS status (\w+)", result.stdout + result.stderr)
        return {"Theorem": True, "ContradictoryAxioms": True, "CounterSatisfiable": False}[
            status[1]
        ]

    def test_closed_lists(self):
        axioms = self.axioms(self.write("values.charade", VALUES))
        colours = ["red", "green", "blue", "black", "white"]
        for one in colours:
            others = [has("colour", other) for other in colours if other != one]
            self.assertTrue(self.proves(axioms, f"{has('colour', one)} <=> ~({'|'.join(others)})"))
            self.assertFalse(self.proves(axioms, f"~{has('colour', one)}"))
        purple = "|".join(f"{symbol('i', 'purple')}={symbol('i', each)}" for each in colours)
        for conjecture, follows in [
            (f"{has('colour', 'purple')} => ({purple})", True),
            (f"{has('organ', 'leaf')} => {has('organ', 'aerial')}", True),
            (f"{has('organ', 'aerial')} => ~{has('organ', 'root')}", True),
            (f"{has('organ', 'aerial')} => {has('organ', 'green')}", False),
            (f"({has('organ', 'stem')} & {has('wet', 'true')}) => {has('colour', 'green')}", True),
            (has("stop", "true"), True),  # whether wet or not
            (has("wet", "true"), False),
        ]:
            self.assertEqual(self.proves(axioms, conjecture), follows, conjecture)

    def test_answers_are_theorems(self):
        """Nominal attributes, with partial conclusions and cycles, one case at a time."""
        proved = 0
        for seed in range(30):
            self.execute(RANDOM_SYSTEM, seed, self.folder, 4 + 8 + 32)
            header, *cases = (self.folder / "cases.csv").read_text().splitlines()
            rows = self.answers("system.charade", "cases.csv")
            for case, row in zip(cases[:5], rows, strict=False):
                self.write("one.csv", f"{header}\n{case}\n")
                axioms = self.axioms("system.charade", "--examples", "one.csv")
                answers = [has(*item) for item in row.items() if item[1] not in ("?", "")]
                if row.get("conflict"):
                    self.assertTrue(self.proves(axioms, "$false"), (seed, case))
                elif answers:
                    self.assertTrue(self.proves(axioms, "&".join(answers)), (seed, case))
                    proved += not self.proves(axioms, "$false")
        self.assertGreater(proved, 20)


@needs_shared
class RuleMLTest(CharadeTest):
    def test_relax_ng(self):
        for i, subject in enumerate(chain(random_subjects(self, 100), learned_subjects(self, 20))):
            self.charade("compile", subject.rules, "--examples", subject.table, "-o", f"{i}.ruleml")
            self.charade("verify", subject.rules, subject.table, "--to", "ruleml")
        schema = SHARED / "schemas" / "ruleml" / "relaxng" / "nafhologeq_relaxed.rnc"
        self.execute("jing", "-c", schema, *self.folder.glob("*.ruleml"))
