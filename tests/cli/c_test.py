"""The generated C as firmware; native_test.c compares its answers at random."""

import itertools
import os
import platform
import re
import shutil
import unittest

from harness import SHARED, CharadeTest, needs_shared
from systems import CLASSIFIER, CLINIC, ODD, STRICT

CORTEX_M0 = ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-std=c99"]

# Prints each number, of either sign, on which two models of the same rules differ.
RANKS = r"""
#include "fast.h"
#include "plain.h"
#include <float.h>
#include <math.h>
#include <stdio.h>

static void compare(double number) {
    fast_result fast;
    plain_result plain;
    fast_run(&(fast_case){(fast_number)number}, &fast);
    plain_run(&(plain_case){(plain_number)number}, &plain);
    for (size_t rule = 0; rule < FAST_RULE_COUNT; rule++)
        if (fast_fired(&fast, rule) != plain_fired(&plain, rule) ||
            (int)fast.g.value != (int)plain.g.value || fast.g.weight != plain.g.weight)
            printf("%a ", number);
}

int main(void) {
    const double numbers[] = {CUTS, 0, DBL_MIN, DBL_MAX, INFINITY, NAN};
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
            const double number = copysign(numbers[i], sign);
            compare(number);
            compare(nextafter(number, INFINITY));
            compare(nextafter(number, -INFINITY));
        }
        for (double number = 0.001; number < 1000; number *= 1.001)
            compare(sign * number);
    }
}
"""


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class GeneratedC(CharadeTest):
    def compile(self, rules, stem="model", *options):
        self.charade("compile", self.write(f"{stem}.charade", rules), "-o", f"{stem}.c", *options)
        return f"{stem}.c"

    @needs("arm-none-eabi-gcc")
    def test_links_for_a_cortex_m0_with_no_c_library_and_no_variables(self):
        sources = [self.compile(CLASSIFIER, "pump"), self.compile(CLINIC, "clinic")]
        link = ["-nostdlib", "-Wl,-e,pump_run", "-lgcc", "-o", "firmware"]
        self.execute(*CORTEX_M0, *STRICT, "-Os", *sources, *link)
        self.execute(*CORTEX_M0, *STRICT, "-O2", "-c", *sources)
        for stem in ("pump", "clinic"):
            for line in self.execute("arm-none-eabi-nm", f"{stem}.o").stdout.splitlines():
                self.assertRegex(line, rf" [TtRr] ({stem}_|factors)| U __(aeabi|gnu)_(?!mem)")

    @needs("arm-none-eabi-gcc")
    def test_whole_types_need_no_library_at_all(self):
        goal = " | ".join(f"v{v}" for v in range(12))
        wide = f"attribute n: number\nattribute g: {goal}\ngoal g\ncalibrated g\n" + "".join(
            f"rule if n > {i} then g = v{i % 12} certainty 0.5\n" for i in range(30)
        )
        clinic = CLINIC.replace("date", "number").replace("2024-03-01", "3")
        sources = [
            self.compile(rules, f"m{i}_{len(form)}", "--number", number, *form)
            for i, rules in enumerate([CLASSIFIER, wide, clinic + "calibrated disease"])
            for number, form in (("int16", []), ("int32", ["--dialect", "plain"]))
        ]
        for level in ("-Os", "-O2"):
            self.execute(*CORTEX_M0, *STRICT, level, *sources, "-nostdlib", "-Wl,-e,m0_0_run")

    def test_a_threshold_keeps_each_value_of_a_type_on_its_side(self):
        operands = [20.1, 0, -7, 16777217, 32767, -32767, -32768, 2**31, -1e39, 1e39, 1e-50]
        conditions = [f"n {op} {x}" for x in operands for op in ("<", "<=", ">", ">=", "=", "!=")]
        start = "attribute n: number\nattribute g: a | b\ngoal g\n"
        evidence = start + "".join(f"rule if {c} then g = a certainty 0.1\n" for c in conditions)
        compiler = {"CC": " ".join(["gcc -std=c99 -O0", *STRICT])}
        for number in ("float", "int32", "int16"):
            for rules, form in [
                (evidence, []),
                (evidence, ["--dialect", "plain"]),
                (evidence + "axiom if n = 5 then g = b", []),
            ]:
                with self.subTest(number=number, form=form):
                    asked = [self.write("n.charade", rules), "--to", "c", "--number", number, *form]
                    result = self.charade("verify", *asked, env=os.environ | compiler)
                    self.assertIn("compares 'n' with 20.1, which no", result.stderr)

    def test_what_a_type_cannot_hold_is_named(self):
        rules = self.write("pump.charade", CLASSIFIER.replace("70.5", "20.1"))
        cases = self.write("cases.csv", "heat\n20\n20.1\n")
        for number, cause in [
            ("int16", "cases.csv:3: error: 'heat' is 20.1, which no int16_t can be"),
            ("float", "cases.csv:3: error: state is worn"),
        ]:
            result = self.charade("verify", rules, cases, "--to", "c", "--number", number, status=1)
            self.assertIn(cause, result.stderr)
        rules = self.write("dose.charade", CLASSIFIER + "axiom half: if noise then heat = 0.5")
        result = self.charade("compile", rules, "--to", "c", "--number", "int32", status=1)
        self.assertIn("rule 'half' concludes 0.5, which no int32_t can be", result.stderr)

    @unittest.skipUnless(platform.machine() == "x86_64", "there is no x87")
    def test_an_x87_keeps_unknowns_and_thresholds(self):
        rules = self.write("x87.charade", CLASSIFIER.replace("70.5", "70.1").replace("20", "0.1"))
        compiler = {"CC": "gcc -std=c99 -O1 -mfpmath=387"}
        for options in ([], ["--dialect", "plain"], ["--dialect", "plain", "--number", "float"]):
            self.charade("verify", rules, "--to", "c", *options, env=os.environ | compiler)

    def test_a_scorecard_adds_its_points(self):
        card = "attribute late: boolean\nattribute risk: low | high\ngoal risk\n"
        card += "rule prior risk = low points 2\nrule if late then risk = high points 5\n"
        card += "rule if late then risk = low points 1\n" * 20
        card += (
            "rule if late then risk = high points 2\nrule if not late then risk = low points 9\n"
            * 10
        )
        self.write(
            "main.c",
            r"""
            #include "card.h"
            #include <stdio.h>
            int main(void) {
                card_result result;
                card_run(&(card_case){CARD_LATE_TRUE}, &result);
                printf("%d %d %lu", (int)result.risk.score, (int)result.risk.points[CARD_RISK_LOW],
                       (unsigned long)card_certainty(result.risk.weight));
            }
            """,
        )
        for more, form, code in [
            ("", [], "card_meet"),
            ("", ["--dialect", "plain"], "if (input->late"),
            ("axiom if not late then risk = low", [], "if (input->late"),
        ]:
            source = self.compile(card + more, "card", "--number", "int16", *form)
            self.assertIn(code, (self.folder / source).read_text())
            self.execute("gcc", *STRICT, "main.c", source)
            self.assertEqual(self.execute("./a.out").stdout, "3 22 888888889")

    def test_exact_rules_take_masks_only_if_nothing_chains_and_they_are_small(self):
        start = "attribute n: number\nattribute late: boolean\nattribute g: a | b | c\n"
        start += "rule if n > 3 then g = a\nrule if late then g = b\n"
        many = "".join(f"rule if n = {i} then g = c\n" for i in range(200))
        compiler = {"CC": " ".join(["gcc -std=c99 -O1", *STRICT])}
        for rules, has_masks in [
            ("goal g\naxiom never n < 0 and late", True),
            ("goal g\naxiom always g = a", True),
            ("", False),  # a case may give it
            ("goal g\nrule if n < 0 then g != a", False),
            ("goal g\nrule if n < 0 then g = a and g = c", False),
            ("goal g\naxiom never g = a and n > 9", False),
            ("goal g\n" + many, False),
        ]:
            with self.subTest(rules=rules[:50]):
                source = (self.folder / self.compile(start + rules)).read_text()
                self.assertEqual("model_meet" in source, has_masks)
                self.charade("verify", "model.charade", "--to", "c", env=os.environ | compiler)
        small = self.compile(start + "goal g", "small", "--number", "int16")
        self.assertNotIn("small_meet", (self.folder / small).read_text())

    def test_exact_rules_on_labels_take_no_masks_that_would_crowd_a_small_chip(self):
        values = " | ".join(f"v{i}" for i in range(40))
        start = f"attribute a: {values}\nattribute b: {values}\nattribute g: p | q\ngoal g\n"
        rules = [f"rule if a = v{i % 40} and b = v{i // 40} then g = p\n" for i in range(1600)]
        for count, has_masks in (400, True), (1600, False):
            source = (self.folder / self.compile(start + "".join(rules[:count]))).read_text()
            self.assertEqual("model_meet" in source, has_masks, count)

    def test_a_weight_is_a_number_that_is_zero_only_for_an_exact_answer(self):
        self.write(
            "main.c",
            r"""
            #include "pump.h"
            #include <stdio.h>
            int main(void) {
                pump_case cases[3] = {{.heat = 95}, {.heat = 50}, {.heat = 200}};
                pump_result results[3];
                pump_run_batch(cases, 3, results);
                for (const pump_result *r = results; r < results + 3; r++) {
                    const unsigned long weight = r->state.weight;
                    printf("%lu %.2f,", weight, weight ? pump_certainty(r->state.weight) : 1.0);
                }
            }
            """,
        )
        start = "attribute heat: number\nattribute state: fine | worn\ngoal state\n"
        start += "rule if heat > 70 then state = worn certainty 0.75\n"
        exact = "axiom if heat > 100 then state = worn\n"
        for rules, form, expected in [
            ("calibrated state", [], "8192 0.80,1 0.50,8192 0.80,"),
            ("calibrated state", ["--dialect", "plain"], "8192 0.80,1 0.50,8192 0.80,"),
            (exact + "calibrated state", [], "8192 0.80,1 0.50,0 1.00,"),
            (exact + "list state\nrule otherwise state = fine", [], "1 0.75,1 1.00,0 1.00,"),
        ]:
            self.execute("gcc", *STRICT, "main.c", self.compile(start + rules, "pump", *form))
            self.assertEqual(self.execute("./a.out").stdout, expected)

    @needs("g++")
    def test_two_models_serve_one_cpp_program(self):
        sources = [self.compile(CLASSIFIER, "pump"), self.compile(CLINIC, "b", "--prefix", "farm")]
        self.execute("gcc", "-std=c99", *STRICT, "-DFARM_WITH_NAMES", "-c", *sources)
        self.write(
            "main.cpp",
            r"""
            #define FARM_WITH_NAMES
            #include "pump.h"
            #include "b.h"
            #include <stdio.h>
            int main() {
                pump_case pump;
                pump_result state;
                pump_init(&pump);
                pump.heat = 95;
                pump.noise = PUMP_NOISE_TRUE;
                pump_run(&pump, &state);
                printf("%d %.3f %d%d\n", state.state.value == PUMP_STATE_BROKEN,
                       pump_certainty(state.state.weight), pump_fired(&state, 3),
                       pump_fired(&state, 4));
                farm_case plant;
                farm_result advice;
                farm_init(&plant);
                plant.spots = FARM_SPOTS_YELLOW;
                farm_run(&plant, &advice);
                printf("%s %s %.0f\n", farm_disease_names[advice.disease.value],
                       farm_rule_names[3], farm_day(2024, 2, 29));
            }
            """,
        )
        self.execute("g++", *STRICT, "main.cpp", "pump.o", "b.o", "-o", "both")
        self.assertEqual(self.execute("./both").stdout, "1 0.996 10\nleaf mould r1 19782\n")

    def test_odd_systems_build_cleanly_and_agree(self):
        compiler = {"CC": " ".join(["gcc -std=c99 -O0", *STRICT])}
        other = shutil.which("clang") or "gcc"
        for name, rules in ODD.items():
            with self.subTest(name):
                path = self.write("odd.charade", rules)
                self.charade("verify", path, "--to", "c", env=os.environ | compiler)
                source = self.charade("compile", path, "--to", "c", "--main").stdout
                self.execute(other, "-std=c99", *STRICT, "-fsyntax-only", "-xc", "-", stdin=source)

    def test_a_classifier_too_large_for_masks_gets_the_general_engine(self):
        rules = "attribute n: number\nattribute g: a | b | c\ngoal g\n" + "".join(
            f"rule r{i}: if n > {i} and n < {i + 3} then g = {'abc'[i % 3]} certainty 0.5\n"
            for i in range(2000)
        )
        source = (self.folder / self.compile(rules)).read_text()
        self.assertIn("model_program", source)
        self.assertLess(len(source), 400 * 2000)
        self.write("cases.csv", "n\n0.5\n1000\n1000.5\n2001.5\n3000\n")
        self.charade("verify", "model.charade", "cases.csv", "--to", "c")

    def test_each_way_to_rank_a_number_agrees_with_plain_comparisons(self):
        def crowded(start, crowd):
            return [start + step + i / 1000 for step in range(5) for i in range(1, crowd + 1)]

        ways = [
            ([-1, 0, 2.5], r"scan\(input->n,", "double"),
            ([0.5, 1.5, 2.5, 6.5, 9.5], r"_grid\[step\];\n    return row;", "double"),
            ([0, 30.1, 31.1, 40.1, 90.1], r"order > .*row - 1\]\)\);", "double"),
            (crowded(0, 2), r"order > .*\[row\]\)\);", "double"),
            (crowded(-2, 4), r"number > .*row \+ 2\]\);", "double"),
            (crowded(-2, 5), r"search\(input->n,", "double"),
            (crowded(-2, 1), r"search\(input->n,", "float"),
        ]
        # Masks of one word, and of more than are met at once; the last flag makes a small chip.
        for (cuts, code, number), values, flag in [
            *itertools.product(ways, [2], ["-O2"]),
            *itertools.product(ways[1:4], [70], ["-O1"]),
            *itertools.product(ways[-3:], [12], ["-U__SSE2__"]),
        ]:
            goal = " | ".join(f"v{v}" for v in range(values))
            rules = f"attribute n: number\nattribute g: {goal}\ngoal g\n" + "".join(
                f"rule if n > {cuts[i % len(cuts)]} then g = v{i % values} certainty 0.5\n"
                for i in range(max(25, values))
            )
            with self.subTest(code=code, values=values, flag=flag):
                fast = self.compile(rules, "fast", "--number", number)
                plain = self.compile(rules, "plain", "--number", number, "--dialect", "plain")
                self.assertRegex((self.folder / fast).read_text(), code)
                main = self.write("main.c", RANKS.replace("CUTS", str(cuts)[1:-1]))
                self.execute("gcc", "-std=c99", flag, *STRICT, main, fast, plain, "-lm")
                self.assertEqual(self.execute("./a.out").stdout, "")

    def test_a_classifier_computes_its_formulas(self):
        rules = "attribute a: number\nattribute b: number\nattribute gap = a - b\n"
        rules += "attribute y: p | q\ngoal y\nrule if gap > 5 then y = q certainty 0.7\n"
        for kind in ("", "calibrated y"):
            self.charade("verify", self.write("gap.charade", rules + kind), "--to", "c")

    def test_long_functions_are_cut_into_parts_that_agree(self):
        count = 120
        names = " | ".join(f"v{i}" for i in range(count))
        declared = "".join(f"attribute a{i}: boolean\n" for i in range(count + 1))
        classifier = f"{declared}attribute g: {names}\ngoal g\ncalibrated g\nattribute n: number\n"
        classifier += "".join(
            f"attribute d{i} = n > {i}\nrule if a{i} and d{i} then g = v{i} certainty 0.5\n"
            for i in range(count)
        )
        card = classifier.replace("certainty 0.5", "points 2")
        lookup = f"attribute g: {names}\ngoal g\nattribute n: number\n" + "".join(
            f"rule if n > {i % 3} and n < 9 then g = v{i}\n" for i in range(count)
        )
        chain = declared + "".join(
            f"rule if a{i} then a{i + 1} {'' if i % 9 else 'certainty 0.5'}\n"
            for i in reversed(range(count))
        )
        compiler = {"CC": " ".join(["gcc -std=c99 -O0", *STRICT])}
        forms = [[], ["--dialect", "plain"]]
        for rules, form in [
            *itertools.product([classifier, chain], forms),
            (card, []),
            (lookup, []),
        ]:
            with self.subTest(rules=rules[-40:], form=form):
                source = (self.folder / self.compile(rules, "model", *form)).read_text()
                for body in re.findall(r"\) {\n(.*?)\n}", source, re.S):
                    self.assertLess(len(re.findall(r"^    \w|^        if", body, re.M)), 110)
                asked = ["model.charade", "--to", "c", *form]
                self.charade("verify", *asked, env=os.environ | compiler)

    def test_rules_with_no_cycle_chain_in_one_sweep_however_they_are_written(self):
        rules = "".join(f"attribute {name}: boolean\n" for name in "abcd")
        rules += "rule if c then d\nrule if b then c\nrule if a and d is unknown then b\n"
        for more, is_repeated in [("", False), ("rule if d then b", True)]:
            source = (self.folder / self.compile(rules + more)).read_text()
            self.assertEqual("while (model_sweep" in source, is_repeated)
            self.charade("verify", "model.charade", "--to", "c")

    def test_fast_math_is_refused_since_it_loses_nan(self):
        result = self.execute("gcc", "-ffast-math", "-c", self.compile(CLASSIFIER), status=1)
        self.assertIn("without -ffast-math", result.stderr)

    def test_the_header_states_settings_and_notes(self):
        self.compile(CLASSIFIER + 'option min-support 2\nnote "for */ pumps"\n')
        header = (self.folder / "model.h").read_text()
        self.assertIn('// option min-support 2\n// note "for */ pumps"\n', header)
        self.assertEqual(header.splitlines()[2], "//")

    @needs_shared
    @needs("arm-none-eabi-gcc")
    def test_an_iris_model_fits_in_two_kilobytes(self):
        self.charade("learn", SHARED / "data" / "iris.csv", "--goal", "class", "-o", "iris.c")
        self.execute(*CORTEX_M0, "-Os", "-c", "iris.c")
        sizes = re.findall(r"\d+", self.execute("arm-none-eabi-size", "iris.o").stdout)
        self.assertLess(int(sizes[3]), 2000)
