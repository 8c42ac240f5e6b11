"""The generated C on an ATmega328P in simavr and a Cortex-M0 in QEMU, and under the MISRA addon."""

import os
import re

from harness import ROOT, SHARED, CharadeTest, needs_shared
from subjects import learned_subject, random_subjects
from systems import CLINIC, STRICT

CHIPS = {"uno": "-Os", "m0": "-O2"}
FORMS = [[], ["--dialect", "plain"]]
FORMULAS = """
attribute a: number
attribute b: number
attribute gap = abs(a - b) * 2 + min(-a, max(a * b, 3))
attribute over = a > b
attribute y: p | q
goal y
rule if gap > 5 and over then y = q certainty 0.7
"""


class Chips(CharadeTest):
    def verify(self, chip, rules, *options):
        compiler = " ".join([f"'{ROOT}/tests/chips/cc'", chip, "-std=c99", CHIPS[chip], *STRICT])
        with self.subTest(chip=chip, rules=str(rules), options=options):
            self.charade("verify", rules, *options, "--to", "c", env=os.environ | {"CC": compiler})

    def test_random_systems_run(self):
        for seed, subject in enumerate(random_subjects(self, 24)):
            number = ["float", "int16", "int32"][seed % 3]
            asked = ["compile", subject.rules, "--to", "c", "--number", number]
            # A whole type refuses a system that concludes a fraction.
            number = "float" if self.charade(*asked, status=None).returncode else number
            form = FORMS[seed // 6 % 2]
            self.verify("uno", subject.rules, "--number", number, *form)
            self.verify("m0", subject.rules, "--number", number if seed % 4 else "double", *form)

    @needs_shared
    def test_learned_systems_run_on_their_own_rows(self):
        for table, number, options in [
            ("iris", "float", []),
            ("wine", "float", ["--method", "list"]),
            ("breast-w", "int16", ["--points"]),
            ("segment", "float", []),
            ("credit-g", "int16", []),
            ("soybean", "int16", ["--size", "small"]),
            ("car", "double", ["--method", "exact"]),
        ]:
            subject = learned_subject(self, table, 100, *options)
            for chip in CHIPS:
                for form in FORMS:
                    self.verify(chip, subject.rules, subject.table, "--number", number, *form)

    @needs_shared
    def test_a_default_model_of_segment_fits_an_uno(self):
        self.write(
            "sketch.c",
            """
            #include "segment.h"
            int main(void) {
                segment_case input;
                segment_result result;
                segment_init(&input);
                segment_run(&input, &result);
                return segment_certainty(result.class_.weight) > 0.9F;
            }
            """,
        )
        table = SHARED / "data" / "segment.csv"
        for form in FORMS:
            self.charade(
                "learn", table, "-g", "class", "--number", "float", *form, "-o", "segment.c"
            )
            self.execute("avr-gcc", "-mmcu=atmega328p", "-Os", "sketch.c", "segment.c", "-o", "uno")
            code, data, zeroed = map(int, self.execute("avr-size", "uno").stdout.split()[6:9])
            print(f"segment {form}: {code + data} bytes of flash, {data + zeroed} of static RAM")
            self.assertLessEqual(code + data, 12000)
            self.assertLessEqual(data + zeroed, 64)

    def test_an_avr_says_why_it_cannot_take_doubles(self):
        self.charade("compile", self.write("clinic.charade", CLINIC), "-o", "clinic.c")
        result = self.execute("avr-gcc", "-mmcu=atmega328p", "-c", "clinic.c", status=1)
        self.assertIn("generate this file with --number float", result.stderr)
        self.assertNotIn("fast-math", result.stderr)

    def test_the_plain_form_deviates_from_misra_only_as_the_manual_lists(self):
        listed = re.findall(r"^\| (\d+\.\d+) \|", (ROOT / "docs" / "c.md").read_text(), re.M)
        found = set()
        systems = [subject.rules for subject in random_subjects(self, 12)]
        whole = self.write("whole.charade", FORMULAS)
        real = self.write("real.charade", FORMULAS.replace("* 2", "/ 2"))
        for i, rules in enumerate([whole, self.write("clinic.charade", CLINIC), real, *systems]):
            number = ["int16", "float", "double", "int32"][i % 4]
            asked = ["compile", rules, "--dialect", "plain", "-o", "model.c"]
            if self.charade(*asked, "--number", number, status=None).returncode:
                self.charade(*asked)
            check = ["cppcheck", "-q", "--addon=misra", "--template={id} {file}:{line} {code}"]
            report = self.execute(*check, "model.c").stderr
            for line in re.findall(r"^\w.*", report, re.M):
                rule = line.split()[0].removeprefix("misra-c2012-")
                found.add(rule)
                with self.subTest(rules=str(rules)):
                    self.assertIn(rule, listed, line)
            source = (self.folder / "model.c").read_text()
            banned = r"\bunion\b" if rules == real else r"\b(volatile|union)\b"
            self.assertNotRegex(re.sub(r'//.*|".*"', "", source), banned)
        self.assertEqual(found, set(listed))
