"""The generated C as firmware and as a filter; native_test.c compares its answers at random."""

import csv
import io
import itertools
import os
import random
import re
import shutil
import unittest

from harness import SHARED, CharadeTest, needs_shared
from subjects import ALL_FEATURES, RANDOM_SYSTEM
from systems import CLASSIFIER, CLINIC, ECHO, ODD, TRUTHS

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]
HOSTILE_NAMES = 1
CORTEX_M0 = ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb", "-ffreestanding", "-std=c99"]


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class GeneratedC(CharadeTest):
    def compile(self, rules, stem="model", *options):
        self.charade("compile", self.write(f"{stem}.charade", rules), "-o", f"{stem}.c", *options)
        return f"{stem}.c"

    def build_filter(self, rules):
        self.execute("gcc", "-std=c99", *STRICT, self.compile(rules, "model", "--main"), "-o", "f")

    def assert_filter_answers_as_run(self, cases, *options):
        def without_prose(table):
            rows = list(csv.DictReader(io.StringIO(table)))
            return [row | {"conflict": bool(row.get("conflict"))} for row in rows]

        expected = self.charade(
            "run", "model.charade", self.write("cases.csv", cases), *options
        ).stdout
        filtered = self.execute("./f", *options, stdin=cases).stdout
        self.assertEqual(filtered.splitlines()[0], expected.splitlines()[0])
        self.assertEqual(without_prose(filtered), without_prose(expected))

    @needs("arm-none-eabi-gcc")
    def test_links_for_a_cortex_m0_with_no_c_library_and_no_variables(self):
        sources = [self.compile(CLASSIFIER, "pump"), self.compile(CLINIC, "clinic")]
        link = ["-nostdlib", "-Wl,-e,pump_run", "-lgcc", "-o", "firmware"]
        self.execute(*CORTEX_M0, *STRICT, "-Os", *sources, *link)
        self.execute(*CORTEX_M0, *STRICT, "-O2", "-c", *sources)
        for stem in ("pump", "clinic"):
            for line in self.execute("arm-none-eabi-nm", f"{stem}.o").stdout.splitlines():
                self.assertRegex(line, rf" [TtRr] ({stem}_|factors)| U __(aeabi|gnu)_(?!mem)")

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

    def test_each_way_to_rank_a_number_agrees_in_narrow_and_wide_masks(self):
        def crowded(start, crowd):
            return [start + step + i / 1000 for step in range(5) for i in range(crowd)]

        ways = [([-1, 0, 2.5, 7], r"scan\(input->n,"), (crowded(0, 5), r"search\(input->n,")]
        ways += [(crowded(start, n), rf"n_grid, .*, {n}\)") for start, n in ((0, 2), (-2, 4))]
        compiler = {"CC": " ".join(["gcc -std=c99 -O2", *STRICT])}
        for (cuts, call), values in zip(ways * 2, [2] * 4 + [12] * 4, strict=True):
            goal = " | ".join(f"v{v}" for v in range(values))
            rules = f"attribute n: number\nattribute g: {goal}\ngoal g\n" + "".join(
                f"rule r{i}: if n > {cuts[i % len(cuts)]} then g = v{i % values} certainty 0.5\n"
                for i in range(25)
            )
            with self.subTest(call=call, values=values):
                source = (self.folder / self.compile(rules)).read_text()
                self.assertRegex(source, call)
                self.assertEqual("model_locate" in source, values == 12)
                self.charade("verify", "model.charade", "--to", "c", env=os.environ | compiler)

    def test_fast_math_is_refused_since_it_loses_nan(self):
        result = self.execute("gcc", "-ffast-math", "-c", self.compile(CLASSIFIER), status=1)
        self.assertIn("without -ffast-math", result.stderr)

    def test_the_header_states_settings_and_notes(self):
        self.compile(CLASSIFIER + 'option min-support 2\nnote "for */ pumps"\n')
        header = (self.folder / "model.h").read_text()
        self.assertIn('// option min-support 2\n// note "for */ pumps"\n', header)
        self.assertEqual(header.splitlines()[2], "//")

    def test_the_filter_answers_as_run_does(self):
        self.build_filter(CLINIC)
        self.assert_filter_answers_as_run(
            "\ufeffDisease,organ, spots ,wilting,extra,age,sown,humidity\r\n"
            'blight,leaf,brown,no,"a,""b""\nc",3,,High\r\n'
            "\r\n"
            '?,"root" ,brown,NA,,1e1,2024-01-01,high\r\n'
            ",aerial,yellow,yes,,31,2024-02-29,damp\r\n"
            ",,,1,,30.5,2024-02-30,\r\n"
            ",fruit,,TRUE,,0x20,2023-12-31,"
        )
        self.build_filter(ODD["names"])
        self.assert_filter_answers_as_run('id,uint8_t,case\n"a\nb",y,\n,n,?\nTRUE,y,back\\\n')

    def test_the_filter_gives_the_probabilities_of_run(self):
        self.build_filter(CLASSIFIER + "calibrated state\ncost state = worn 3\n")
        for options in ([], ["--probabilities"]):
            self.assert_filter_answers_as_run("heat,noise\n95,no\n75,yes\n?,?\n", *options)
        for seed in range(int(os.environ.get("CHARADE_SEEDS", "6"))):
            with self.subTest(seed):
                self.execute(RANDOM_SYSTEM, seed, self.folder, ALL_FEATURES & ~HOSTILE_NAMES)
                self.build_filter((self.folder / "system.charade").read_text())
                cases = (self.folder / "cases.csv").read_text()
                asked = ["model.charade", "cases.csv", "--probabilities"]
                refused = self.charade("run", *asked, status=None).returncode
                self.assert_filter_answers_as_run(cases, *([] if refused else asked[2:]))
                self.charade("verify", "model.charade", "--to", "c")

    def test_the_filter_and_run_take_each_word_for_a_boolean(self):
        self.build_filter(ECHO)
        self.assert_filter_answers_as_run("\n".join(["a", *TRUTHS]))
        answers = self.answers("model.charade", "cases.csv")
        self.assertEqual([row["b"] for row in answers], list(TRUTHS.values()))

    def test_the_filter_and_run_answer_each_row_but_the_empty_ones_at_the_end(self):
        self.build_filter(ECHO)
        draw = random.Random(1)
        # A header, and rows with their answers: "" for an empty row, and None for what is no row.
        narrow = "a", {"1": "yes", "0": "no", '""': "?", "": "", " ": ""}
        wide = "a,x", {"1,": "yes", ",7": "?", ",": "", " , ,": "", '"",""': "", "": None}
        ends = ["\n", "\r\n", "\r", "\r\r\n"]
        # The long tables are read in several rounds, on several threads.
        sizes = [(5, 1)] * 4 + [(30, 15000)]
        for (header, kinds), end, (runs, longest) in itertools.product([narrow, wide], ends, sizes):
            rows = []
            for kind in draw.choices(list(kinds), k=runs):
                rows += [kind] * draw.randint(1, longest)
            expected = [kinds[row] for row in rows if kinds[row] is not None]
            padding = 0
            while expected and not expected[-1]:
                expected.pop()
                padding += 1
            cases = end.join([header, *rows, ""])
            self.write("cases.csv", cases)
            for result in [
                self.charade("run", "model.charade", "cases.csv", "--threads", 3),
                self.execute("./f", stdin=cases),
            ]:
                answers = [line.split(",")[0] for line in result.stdout.splitlines()[1:]]
                self.assertTrue(answers == [word or "?" for word in expected], repr(cases[:99]))
                skipped = re.findall(r"skipped (\d+) empty", result.stderr)
                self.assertEqual(skipped, [str(padding)] if padding else [])

    def test_the_filter_prefers_the_column_that_is_spelled_exactly(self):
        self.build_filter(
            "attribute xy: p | q\nattribute Xy: p | q\nattribute XY: p | q\ngoal XY\n"
            "attribute heat: number\n"
            "rule r1: if xy = p then XY = q certainty 0.5\n"
            "rule r2: if heat > 1 then XY = p certainty 0.9\n"
        )
        for header in ("xy,XY,heat", "Xy,xy,HEAT", "XY,Xy,heat", "xy,Heat,heat", "xy,heat,Heat"):
            with self.subTest(header):
                rows = "p,2,0\np,0,2\n" if "Heat" in header else "p,q,0\nq,p,0\nq,q,2\n"
                self.assert_filter_answers_as_run(f"{header}\n{rows}")

    def test_the_filter_refuses_what_it_would_misread(self):
        self.build_filter(CLASSIFIER)
        for cases, cause in [
            ("heat;noise\n1;yes\n", "row 1: error: the header names no attribute"),
            ("heat,noise\n1,yes\n2\n", "row 3: error: it has not as many cells"),
            ('heat,noise\n"1,yes\n', "row 2: error: a quote is not closed"),
            ("HEAT,Heat\n1,2\n", "row 1: error: two columns"),
            ("heat,heat\n1,2\n", "row 1: error: two columns"),
        ]:
            self.assertIn(cause, self.execute("./f", stdin=cases, status=1).stderr)
        warnings = self.execute("./f", stdin="heat,noise\nhot,yes\n").stderr
        self.assertIn("there is no column 'shift'", warnings)
        self.assertIn("row 2: warning: 'hot' is no value of 'heat'", warnings)

    @needs_shared
    @needs("arm-none-eabi-gcc")
    def test_an_iris_model_fits_in_two_kilobytes(self):
        self.charade("learn", SHARED / "data" / "iris.csv", "--goal", "class", "-o", "iris.c")
        self.execute(*CORTEX_M0, "-Os", "-c", "iris.c")
        sizes = re.findall(r"\d+", self.execute("arm-none-eabi-size", "iris.o").stdout)
        self.assertLess(int(sizes[3]), 2000)
