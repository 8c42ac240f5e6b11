"""`charade run`: its columns, explanations and reports."""

import csv
import io
import json
import random

from harness import CharadeTest

CLINIC = """\
attribute spots: none | brown | yellow
attribute wilting: boolean
attribute organ: aerial(leaf | fruit) | root
attribute age: number
attribute disease: mildew | blight
attribute remedy: copper | ventilate
axiom never wilting and organ = fruit
structure spots, wilting, organ, age -> disease -> remedy
rule r1: if disease = mildew then remedy = copper
rule r2: if spots = brown and organ = aerial then disease = mildew certainty 0.8
rule r3: if wilting then disease = mildew certainty 0.5
rule r4: if age > 10 then disease = blight certainty 0.4
rule r5: if spots = yellow then remedy = ventilate
"""
HEADER = "spots,wilting,organ,age\n"


class Run(CharadeTest):
    def run_on(self, cases, *flags, rules=CLINIC, **options):
        self.write("r.charade", rules)
        return self.charade("run", "r.charade", "-", *flags, stdin=cases, **options)

    def column(self, name, cases, *flags, **options):
        output = self.run_on(cases, *flags, **options).stdout
        return [row[name] for row in csv.DictReader(io.StringIO(output))]

    def test_answers(self):
        result = self.run_on(
            HEADER + "brown,no,aerial,1\nbrown,Y,leaf,12\nnone,0,root,11\n?,?,?,?\n"
        )
        self.assertEqual(
            result.stdout,
            "disease,certainty,remedy,conflict\nmildew,0.800,copper,\nmildew,0.900,copper,\n"
            "blight,0.400,?,\n?,,?,\n",
        )
        self.assertEqual(result.stderr, "")

    def test_no_cases_give_only_the_header(self):
        self.assertEqual(self.run_on(HEADER).stdout, "disease,certainty,remedy,conflict\n")

    def test_empty_rows_are_counted(self):
        self.assertEqual(
            self.run_on(HEADER + ",,,\n\nnone,no,root,1\n,,,\n,,,\n").stderr,
            "-: warning: answered 1 empty row, with every cell unknown\n"
            "-: warning: skipped 2 empty rows at the end; write ? in one that is a case\n",
        )
        arff = "@relation r\n@attribute age numeric\n@data\n\n% no row\n11\n"
        self.assertEqual(self.column("disease", arff), ["blight"])

    def test_a_row_of_totals_is_pointed_out(self):
        rows = HEADER + "".join(f"none,no,root,{age}\n" for age in [4, 9.5, 2])
        self.assertIn(
            "-:5: warning: this row's 'age' is the sum", self.run_on(rows + ",,,15.5").stderr
        )
        self.assertEqual(self.run_on(rows + ",,,15").stderr, "")

    def test_goals_are_hidden(self):
        cases = "spots,wilting,organ,age,disease,remedy\nnone,no,root,1,mildew,nonsense\n"
        result = self.run_on(cases)
        self.assertEqual((result.stdout.splitlines()[1], result.stderr), ("?,,?,", ""))
        self.assertEqual(self.column("remedy", cases, "--goal", "remedy"), ["copper"])

    def test_without_a_goal_nothing_is_hidden(self):
        rules = "attribute a: boolean\nattribute b: x | y\nrule r1: if a then b = x\n"
        self.assertEqual(
            self.run_on("a,b\n1,x\n0,y\n1,y\n", "--explain", rules=rules).stdout.splitlines()[1:],
            [
                'x,,"b = x as given, and by r1 (a)"',
                "y,,",
                (
                    '?,"conflict on b: b = y as given, b = x by r1",'
                    '"b = x by r1 (a); conflict on b: b = y as given, b = x by r1"'
                ),
            ],
        )

    def test_explanations(self):
        cases = HEADER + "brown,yes,leaf,12\nnone,no,root,11\nnone,no,root,1\n"
        self.assertEqual(
            self.column("explanation", cases, "--explain", "--min-certainty", "0.5"),
            [
                (
                    "disease = mildew with certainty 0.900, for: r2 (spots = brown and organ = "
                    "aerial) 0.8, r3 (wilting) 0.5, against: r4 (age > 10) 0.4 for blight; "
                    "remedy = copper by r1 (disease = mildew)"
                ),
                (
                    "disease = blight reaches only certainty 0.400, for: r4 (age > 10) 0.4; "
                    "no rule concludes on remedy"
                ),
                "no rule concludes on disease; no rule concludes on remedy",
            ],
        )

    def test_abstaining(self):
        cases = HEADER + "none,yes,root,1\nnone,no,root,11\n"
        self.assertEqual(self.column("disease", cases, "--min-certainty", "0.5"), ["mildew", "?"])

    def test_conflicts_are_named_and_counted(self):
        cases = HEADER + "yellow,yes,leaf,1\n" + "none,yes,fruit,1\n" * 4 + "none,no,root,1\n"
        clash = "conflict on remedy: remedy = ventilate by r5, remedy = copper by r1"
        broken = "breaks a1 (never wilting and organ = fruit)"
        self.assertEqual(self.column("conflict", cases), [clash, *[broken] * 4, ""])
        self.assertEqual(
            self.run_on(cases).stderr,
            f"-:2: warning: {clash}\n-:3: warning: {broken}\n-:4: warning: {broken}\n"
            "-: warning: 5 of 6 cases had a conflict\n",
        )

    def test_undeclared_values_are_unknown_and_reported(self):
        result = self.run_on(HEADER + "brwn,no,leaf,old\n" + "brwn,no,leaf,1\n" * 2)
        self.assertEqual(result.stdout.splitlines()[1:], ["?,,?,"] * 3)
        self.assertEqual(
            result.stderr.splitlines(),
            [
                (
                    "-:2:1: warning: 'brwn' is not a declared value of 'spots'; it counts as "
                    "unknown; did you mean 'brown'?"
                ),
                "-:2:4: warning: 'old' in 'age' is not a number; it counts as unknown",
                "-: warning: in all, 3 cells of 'spots' had no valid value",
            ],
        )

    def test_an_absent_column_is_reported(self):
        self.assertRegex(
            self.run_on("spots,wiltin,organ,age\nnone,no,root,1\n").stderr,
            "^-:1: warning: there is no column 'wilting', .* did you mean 'wiltin'",
        )

    def test_the_wrong_file_is_refused(self):
        self.write("r.charade", CLINIC)
        self.write("c.csv", "other,disease\nx,mildew\n")
        for command in ["run", "check"]:
            refusal = self.charade(command, "r.charade", "c.csv", status=1).stderr
            self.assertIn("c.csv:1: error: the table has none of the columns", refusal)
        self.assertIn("no rules", self.charade("run", "c.csv", "r.charade", status=1).stderr)

    def test_declared_values_come_before_words_for_unknown_and_looser_matches(self):
        values = ["NA", "?", "ab", "AB", "Nan", "1"]
        rules = f"attribute a: {' | '.join(map(json.dumps, values))}\nattribute b: number\n"
        rules += "".join(f'rule if a = "{value}" then b = {i}\n' for i, value in enumerate(values))
        cases = "a\nNA\n?\nab\nAB\nAb\nNaN\nnAN\n1.0\n01\n"
        self.assertEqual(self.column("b", cases, rules=rules), list("0123??45?"))

    def test_output_is_no_formula_and_reads_back(self):
        written = {
            "=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", "+cmd|x": "'+cmd|x",
            '=A("b",1)': "'=A(\"b\",1)", "\t=x": "'\t=x", "'=y": "''=y", "+": "+", "-": "-",
            "-1": "-1", "+/-": "+/-", "a\nb": "a\nb", " c": " c", "?": "?",
        }  # fmt: skip
        names = [json.dumps(value) for value in written]
        declarations = f'attribute n: number\nattribute "=v": {" | ".join(names)}\n'
        forth = "".join(f'rule if n = {i} then "=v" = {name}\n' for i, name in enumerate(names))
        back = "".join(f'rule if "=v" = {name} then n = {i}\n' for i, name in enumerate(names))
        numbers = [str(i) for i in range(len(names))]
        cases = "\n".join(["n", *numbers, "99"])
        self.assertEqual(
            self.column("'=v", cases, rules=declarations + forth), [*written.values(), ""]
        )
        output = self.run_on(cases, rules=declarations + forth).stdout
        self.assertEqual(self.column("n", output, rules=declarations + back), numbers)

    def test_added_columns_have_names_of_their_own(self):
        rules = "attribute conflict: boolean\nattribute b: boolean\nattribute c: boolean\n"
        rules += "rule always conflict\nrule always b certainty 0.5\nrule always c certainty 0.5\n"
        header = self.run_on("x\n1\n", rules=rules).stdout.splitlines()[0]
        self.assertEqual(header, "conflict,b,b_certainty,c,c_certainty,conflict_")

    def test_threads_change_nothing(self):
        draw = random.Random(1)
        columns = [
            ["none", "brown", "yellow", "odd"],
            ["yes", "no"],
            ["leaf", "fruit"],
            ["1", "20"],
        ]
        cases = HEADER + "".join(",".join(map(draw.choice, columns)) + "\n" for _ in range(40000))
        one, three = (self.run_on(cases, "--explain", "--threads", count) for count in "13")
        self.assertEqual(one.stdout.count("\n"), 40001)
        self.assertEqual((one.stdout, one.stderr), (three.stdout, three.stderr))

    def test_cases_may_be_examples(self):
        self.write("r.charade", CLINIC)
        self.write("c.charade", "example wilting, disease = blight\n")
        self.assertEqual(self.answers("r.charade", "c.charade")[0]["disease"], "mildew")

    def test_a_file_is_replaced_only_by_whole_output(self):
        cases = self.write("c.csv", HEADER + "none,yes,root,1\n")
        self.run_on(cases.read_text(), "-o", "out.csv")
        expected = "disease,certainty,remedy,conflict\nmildew,0.500,copper,\n"
        self.assertIn(
            "ragged", self.run_on(cases.read_text() + "x\n", "-o", "out.csv", status=1).stderr
        )
        self.assertEqual((self.folder / "out.csv").read_text(), expected)
        refusal = self.charade("run", "r.charade", "c.csv", "-o", "c.csv", status=1)
        self.assertIn("this is an input", refusal.stderr)
