"""Derived attributes: their values, their errors, and each command and learner that meets them."""

import csv
import json
import math
import operator
import os
import platform
import random
import re
import unittest
from datetime import date, timedelta
from pathlib import Path

from consultation import Domain
from harness import CharadeTest
from subjects import ALL_FEATURES, DERIVED, RANDOM_SYSTEM

EXACT_WITH_GOALS = 2 + 32 + 128
INPUTS = """\
attribute a: number
attribute b: number
attribute a-b: number
attribute "2": number
attribute d: date
attribute e: date
attribute p: low < high
attribute q: low < high
attribute n: x | y
attribute y: boolean
"""
PUMP = 'examples "pump.csv"\nattribute rise = outlet - inlet cuts 10\n'
FAULTS = """\
attribute inlet: number
attribute outlet: number
attribute volts: number
attribute runs: boolean
attribute warm: boolean
attribute fault: none | seal | fuse | motor
attribute rise = outlet - inlet
goal fault
question runs "Does it run?"
question warm "Is it warm?"
question inlet "Inlet?" if runs
question outlet "Outlet?" if runs
question volts "Volts?" cost 3
rule if not runs and volts <= 5 then fault = fuse
rule if not runs and volts > 5 then fault = motor
rule if runs and rise <= 5 and warm then fault = motor
rule if runs and rise > 5 and warm then fault = motor
rule if runs and rise <= 5 and not warm then fault = seal
rule if runs and rise > 5 and not warm then fault = none
"""
OPERATIONS = {"+": operator.add, "*": operator.mul, "abs": abs, "min": min, "max": max}
OPERATIONS |= {"-": lambda a, b=None: -a if b is None else a - b}
OPERATIONS |= {"/": lambda a, b: a / b if b else None, "=": operator.eq, "!=": operator.ne}
OPERATIONS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def value_of(formula, case, in_arithmetic=False):
    """Of a formula in JSON."""
    if not isinstance(formula, dict):
        return float(formula)
    if "attribute" in formula:
        value = case[formula["attribute"]]
        if value is None or not in_arithmetic:
            return value
        return None if abs(value) > 1e38 else 0.0 if abs(value) < 1e-38 else value
    in_arithmetic |= formula["op"] in "+-*/" and len(formula["operands"]) == 2
    operands = [value_of(each, case, in_arithmetic) for each in formula["operands"]]
    return None if None in operands else OPERATIONS[formula["op"]](*operands)


class DerivedTest(CharadeTest):
    def compiled(self, lines, *options, status=0):
        self.write("in.charade", INPUTS + lines + "\n")
        return self.charade("compile", "in.charade", *options, status=status)

    def write_pump(self):
        """The column `rise` is wrong, and `serial` looks like an identifier."""
        rng = random.Random(1)
        rows = ["serial,inlet,outlet,rise,hot"]
        for serial in range(300):
            inlet, rise = rng.randrange(1000), rng.randrange(20)
            rows.append(f"{serial},{inlet},{inlet + rise},#REF!,{'yes' if rise > 10 else 'no'}")
        self.write("pump.csv", "\n".join(rows) + "\n")

    def test_formulas_print_as_they_are_read(self):
        for written, printed in [
            ("(a - b) - (a-b - 1)", "a - b - (a-b - 1)"),
            ("(a + b)/2 * -a", "(a + b) / 2 * -a"),
            ('--a -"2"', '-(-a) - "2"'),
            ("min(a, b, 1e-3)\n  cuts 2, -1", "min(min(a, b), 0.001) cuts -1, 2"),
            ("abs(max(d, e) - 2024-02-29) >= a * (b * 3)", None),
            ("(p < q)", "p < q"),
        ]:
            text = self.compiled(f"attribute x = {written}").stdout
            self.assertIn(f"attribute x = {printed or written}\n", text)
            self.charade("compile", "in.charade", "-o", "in.ruleml")
            self.assertEqual(self.charade("compile", "in.ruleml").stdout, text)
            self.assertEqual(self.charade("compile", self.write("b.charade", text)).stdout, text)

    def test_errors(self):
        for lines, message in [
            ("attribute x = b-a", "put spaces around an operator, as in 'b - a'"),
            ("attribute x = 2*(a + b)", "as in '2 *'"),
            ("attribute x = a - bb", "there is no attribute 'bb'"),
            ("attribute x = a -", "stops short"),
            ("attribute x = x + 1", "'x' is computed from itself"),
            ("attribute x = z\nattribute z = x", "is computed from itself"),
            ("attribute x = 1 + 1", "reads no attribute"),
            ("attribute x = sqrt(a)", "no function 'sqrt'"),
            ("attribute x = abs(a, b)", "takes one operand"),
            ("attribute x = min(a)", "takes two operands"),
            ("attribute x = d + e", "a date can only"),
            ("attribute x = d < a", "a date can only"),
            ("attribute x = min(d, e)", "must give a number or a comparison"),
            ("attribute x = p + 1", "'p' has named values"),
            ("attribute x = p = n", "the same values"),
            ("attribute x = n < n", "needs an order"),
            ("attribute x = (a < b) + 1", "must be the whole formula"),
            ("attribute x = a < b cuts 1", "only a number or a date has cuts"),
            ("attribute x = " + " * ".join("a" * 9), "could overflow"),
            ("attribute x = " + " + ".join("a" * 5000), "too deep"),
            ("attribute x = a\ngoal x", "cannot be a goal"),
            ('attribute x = a\nquestion x "?"', "the questions are for its operands"),
            ("attribute x = a\nrule if y then a = 1", "no rule can give 'a' a value"),
        ]:
            self.assertIn(message, self.compiled(lines, status=1).stderr)
        self.assertIn("needs quotes", self.compiled("attribute x = a * 2").stderr)
        self.compiled("attribute x = (" + " + ".join("a" * 50) + ") / b")

    def test_values_agree_with_python(self):
        rng = random.Random(1)
        numbers = [0.0, 0.1, 0.3, -7.5, 3.0, 1e38, -2e38, 1e-38, 9e-39, 1e300, None]

        def formula(depth):
            if not depth:
                return rng.choice(["a", "b", "a", "b", "0.1", *names])
            shape = rng.choice(["({} + {})", "({} - {})", "({} * {})", "({} / {})"] * 2 + shapes)
            return shape.format(formula(depth - 1), formula(rng.randrange(depth)))

        shapes = ["-{}", "abs({})", "min({}, {})", "max({}, {})"]
        names, lines = [], []
        for i in range(40):
            lines.append(f"attribute x{i} = {formula(2)} + a\nrule always x{i} != 0.123")
            names = [f"x{i}"]
        # A formula may come before its operands.
        system = json.loads(self.compiled("\n".join(reversed(lines)), "--to=json").stdout)
        cases = [{"a": a, "b": b} for a in numbers for b in numbers]
        table = "".join(f"{each['a']},{each['b']}\n" for each in cases).replace("None", "?")
        rows = self.answers("in.charade", self.write("cases.csv", "a,b\n" + table))
        for case, row in zip(cases, rows, strict=True):
            for each in reversed(system["attributes"][-40:]):
                name = each["name"]
                case[name] = value_of(each["formula"], case)
                self.assertEqual(None if row[name] == "?" else float(row[name]), case[name])
                self.assertTrue(case[name] is None or math.isfinite(case[name]))

    def test_every_learner_uses_them(self):
        self.write_pump()
        self.write("pump.charade", PUMP)
        self.write("oracle.charade", PUMP + "attribute ok: boolean\nrule if rise > 10 then ok\n")
        for options in (
            ["--method=approximate"],
            ["--method=list"],
            ["--method=exact", "--coverage=1"],
            ["--method=kcnf", "--max-premise=1"],
            ["--method=dnf", "--oracle=oracle.charade"],
            ["--increasing=outlet"],
        ):
            with self.subTest(options):
                self.charade("learn", "pump.charade", "--goal=hot", *options, "-o", "out.charade")
                text = (self.folder / "out.charade").read_text()
                self.assertRegex(text, r"rule .*rise (<=|>) 10")
                self.assertNotIn("serial", text)
                with (self.folder / "pump.csv").open() as table:
                    wanted = [row["hot"] for row in csv.DictReader(table)]
                result = self.charade("run", "out.charade", "pump.csv")
                self.assertEqual(result.stderr, "")
                self.assertEqual(re.findall("^(yes|no)", result.stdout, re.M), wanted)
                self.charade("check", "out.charade", "pump.csv")
        self.assertIn("100.0%", self.charade("eval", "pump.charade", "--goal=hot").stdout)

    def test_an_operand_is_kept_whole(self):
        self.write_pump()
        self.write("in.charade", PUMP + "attribute late = serial > 200\n")
        names = [each["name"] for each in self.learned("in.charade", "--goal=hot")["attributes"]]
        self.assertIn("serial", names)
        rows = [f"c{i % 20},c{(i + i // 20 % 2) % 20},{'ab'[i // 20 % 2]}" for i in range(200)]
        self.write("cities.csv", "\n".join(["home,work,kind", *rows]))
        self.write("in.charade", 'examples "cities.csv"\nattribute local = home = work\n')
        self.charade("learn", "in.charade", "--goal=kind", "-o", "out.charade")
        rows = self.answers("out.charade", self.write("new.csv", "home,work\nc3,c3\nc3,c9\n"))
        self.assertEqual([row["kind"] for row in rows], ["a", "b"])

    def test_one_that_reads_the_goal_is_never_learned_from(self):
        rng = random.Random(1)
        rows = [f"{rng.choice('uv')},{rng.choice('uv')}" for _ in range(200)]
        self.write("t.csv", "\n".join(["guess,truth", *rows]))
        self.write("in.charade", 'examples "t.csv"\nattribute right = guess = truth\n')
        for method in "approximate", "list", "exact":
            result = self.charade("learn", "in.charade", "--goal=truth", "--method", method)
            self.assertIn("'right' reads a goal", result.stderr)
            self.assertNotRegex(result.stdout, "rule .*right")

    def test_an_absent_operand_is_named(self):
        self.compiled("attribute x = a - b\nrule if x > 0 then y")
        result = self.charade("run", "in.charade", self.write("c.csv", "a,x\n1,1\n"))
        self.assertEqual(result.stdout, "y,conflict\n?,\n")
        self.assertEqual(re.findall("no column '(.*?)'", result.stderr), ["b"])

    def test_a_direction_that_a_formula_leaves_open_is_refused(self):
        self.write_pump()
        self.write("in.charade", PUMP)
        result = self.charade(
            "learn", "in.charade", "--goal=hot", "--increasing=inlet,outlet", status=1
        )
        self.assertIn("can move 'rise' either way", result.stderr)

    def test_witnesses_are_real_and_proofs_hold(self):
        def checked(premise, status):
            self.compiled(
                "attribute x = a - b\nattribute r = a / b\nattribute up = a > b\n"
                "attribute down = a < b\nattribute late = d > e\nattribute same = p = q\n"
                f"claims consistent\ngoal y\nrule if a > 10 then y\nrule if {premise} then not y"
            )
            return self.charade("check", "in.charade", status=status).stdout

        for premise in "b < 5 and x > 5 and x < 5.5", "r = 3 and late and not same", "r is unknown":
            witness = re.search("witness: (.*)", checked(premise, 1))[1]
            case = self.write("case.charade", f"example {witness}\n")
            self.assertTrue(self.answers("in.charade", case)[0]["conflict"], witness)
        for premise in "b < 5 and x < 5", "b is unknown and up", "b > 0 and b < 1 and r < 10":
            self.assertRegex(checked(premise, 0), "consistent.* holds")
        doubtful = checked("up and down", 1)
        self.assertRegex(doubtful, "consistent.* not proved")
        self.assertNotIn("witness", doubtful)

    def test_no_case_of_a_grid_refutes_a_proof(self):
        rng = random.Random(2)
        grid = [step / 2 for step in range(-10, 11)] + [0.01, -0.01, 50, -50]
        self.write("grid.csv", "a,b\n" + "".join(f"{a},{b}\n" for a in grid for b in grid))
        formulas = ["a - b", "a + b", "a * b", "a / b", "abs(a) - 1", "min(a, -b)", "max(a, b)"]
        proofs = 0
        for seed in range(70):
            tests = [
                f"{name} {rng.choice(['<', '>', '<=', '>='])} {rng.randint(-3, 3)}"
                for name in "abx"
            ]
            self.compiled(
                f"attribute x = {formulas[seed % 7]}\ngoal y\nclaims consistent\n"
                f"rule if {tests[0]} and {tests[1]} then y\nrule if {tests[2]} then not y"
            )
            report = self.charade("check", "in.charade", status=None).stdout
            if any(row["conflict"] for row in self.answers("in.charade", "grid.csv")):
                self.assertIn("witness", report, (formulas[seed % 7], tests))
            proofs += "consistent: holds" in report
        self.assertGreater(proofs, 3)

    def test_random_systems(self):
        """They print and read back, and a witness of theirs is a conflict when it is run."""
        witnesses = 0
        for seed in range(30):
            features = ALL_FEATURES if seed % 3 == 0 else EXACT_WITH_GOALS
            self.execute(RANDOM_SYSTEM, seed, self.folder, features | DERIVED)
            text = (self.folder / "system.charade").read_text()
            self.assertEqual(self.charade("compile", "system.charade").stdout, text)
            self.charade("verify", "system.charade", "--to=ruleml")
            report = self.charade("check", "system.charade", status=None).stdout
            found = [
                each for each in re.findall("witness: (.*)", report) if "no values" not in each
            ]
            if found:
                cases = self.write("w.charade", "".join(f"example {each}\n" for each in found))
                rows = self.answers("system.charade", cases)
                self.assertTrue(all(row["conflict"] for row in rows), seed)
                witnesses += len(rows)
        self.assertGreater(witnesses, 30)

    def verified(self, formula, *options, status=0, compiler="cc"):
        """`x` is concluded on if the options allow, so that all of its bits are compared."""
        rule = "if x > 7 then y" if "--number" in str(options) else "always x != 0.123"
        self.compiled(f"attribute x = {formula}\nrule {rule}")
        env = {**os.environ, "CC": compiler}
        return self.charade("verify", "in.charade", *options, status=status, env=env).stderr

    def test_narrow_types_in_c_are_exact_or_refuse(self):
        for number, formula in [
            ("int16", "a * b - abs(a) * 3 + (d - e)"),
            ("int32", "max(a - b, -a) * 1000"),
            ("float", "min(abs(a), b, 7.5)"),
        ]:
            self.verified(formula, "--to=c", "--number", number)
        for number, formula in [
            ("int16", "a / b"),
            ("int16", "a + 0.5"),
            ("int32", "a * b"),
            ("float", "a - b"),
        ]:
            errors = self.verified(formula, "--to=c", "--number", number, status=1)
            self.assertIn("'x' cannot be computed with numbers of type", errors)

    @unittest.skipUnless(platform.machine() == "x86_64", "these flags are for x86")
    def test_c_is_neither_fused_nor_rounded_twice(self):
        errors = self.verified("a * b", "--to=c", status=1, compiler="gcc -mfpmath=387")
        self.assertIn("rounds formulas twice", errors)
        if " fma " in Path("/proc/cpuinfo").read_text():
            flags = "gcc -O2 -mfma -ffp-contract=fast -freciprocal-math"
            self.verified("a * b + a / 3", "--to=c", compiler=flags)

    def test_sql_counts_days_over_the_centuries(self):
        days = [date(1, 1, 1) + timedelta(step * 9973) for step in range(366)]
        days += [date(year, 3, 1) - timedelta(i) for year in (1900, 2000, 2024) for i in (0, 1)]
        self.compiled("attribute x = d - e\nrule always x != 0.5")
        self.write("days.csv", "d,e\n" + "".join(f"{day},1970-01-01\n" for day in days))
        self.charade("verify", "in.charade", "days.csv", "--to=sql")

    def test_plain_clips(self):
        for seed in range(12):
            self.execute(RANDOM_SYSTEM, seed, self.folder, 1 + 32 + 128 + 4096 | DERIVED)
            self.charade("verify", "system.charade", "--to=clips", "--dialect=plain")

    def test_a_consultation_asks_the_operands_only_when_they_matter(self):
        numbers = {"inlet": [0, 10], "outlet": [3, 20], "volts": [0, 12]}
        domain = Domain(self, self.write("faults.charade", FAULTS), numbers)
        # With a tree: runs and volts, or runs and warm, and both operands if it is not warm.
        self.assertAlmostEqual(domain.consult_all().questions, (4 * 2 + 8 * 2 + 8 * 4) / 20)
        domain.consult_all("(deffunction model-follow-tree (?given) ?given)")
