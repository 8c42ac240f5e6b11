"""The filter that --main adds, against `run`, on cells as people write them."""

import csv
import io
import itertools
import os
import random
import re

from harness import SHARED, CharadeTest, needs_shared
from subjects import ALL_FEATURES, RANDOM_SYSTEM
from systems import CLASSIFIER, CLINIC, ECHO, ODD, STRICT, TRUTHS

HOSTILE_NAMES = 1

# A rule reads each kind of column, and `verify` compares what each cell was taken for.
KINDS = """
attribute n: number
attribute d: date
attribute b: boolean
attribute f: no | yes
attribute c: 4 | 0.5 | 40 | "\u00e9t\u00e9" | Up | UP | NA | "-x"
attribute o: p | q | any other
attribute g: a | z
goal g
rule if n > 1 and d > 2024-01-01 and b and f = no and c = 4 and o != p then g = z certainty 0.5
"""
CELLS = {
    "n": [
        "1",
        " 2.5 ",
        "-999.0",
        "-999",
        "+.5",
        "1e3",
        "1e999",
        "inf",
        "-Infinity",
        "nan",
        "1 234",
    ],
    "d": ["2024-02-29", "2024-02-30", "1900-01-01", "2024-03-01 10:15", "2024-03-01T10:15:00Z"],
    "b": ["TRUE", "t", "1.0", "0", "\u00a0No", "on", "2", "none"],
    "f": ["yes", "TRUE", "0.00", "F", "YES "],
    "c": ["4.0", "4.", "40", "40.0", ".5", "0.50", "\u00c9T\u00c9", "Up", "up", " UP", "NA", "'-x"],
    "o": ["p", "P", "other", "none", "NONE", "any other", "na"],
}
CELLS["n"] += ["\u22127", "1'234.5", "12 34", "0x10", "007", "--1", "-", "1,234,567", "1.234.567"]
CELLS["d"] += ["2024-03-01 noon", "2024-3-01", " 2024-03-01\t", "1900-01-01T00:00", "+024-03-01"]


class Filter(CharadeTest):
    def build_filter(self, rules, *options):
        path = self.write("model.charade", rules)
        self.charade("compile", path, "--main", "-o", "model.c", *options)
        self.execute("gcc", "-std=c99", *STRICT, "model.c", "-o", "f")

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
        for seed in range(int(os.environ.get("CHARADE_SEEDS", "4"))):
            with self.subTest(seed):
                self.execute(RANDOM_SYSTEM, seed, self.folder, ALL_FEATURES & ~HOSTILE_NAMES)
                self.build_filter((self.folder / "system.charade").read_text())
                cases = (self.folder / "cases.csv").read_text()
                asked = ["model.charade", "cases.csv", "--probabilities"]
                refused = self.charade("run", *asked, status=None).returncode
                self.assert_filter_answers_as_run(cases, *([] if refused else asked[2:]))

    def test_the_filter_writes_more_columns_than_one_function_holds(self):
        values = " | ".join(f"v{v}" for v in range(110))
        rules = f"attribute a: boolean\nattribute g: {values}\ngoal g\ncalibrated g\n"
        self.build_filter(rules + "rule if a then g = v105 certainty 0.9")
        self.assert_filter_answers_as_run("a\nyes\nno\n", "--probabilities")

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
        tables = [*itertools.product([narrow, wide], ends, [(5, 1)] * 4)]
        tables += zip([narrow, wide, wide, narrow], ends, [(30, 15000)] * 4, strict=True)
        for (header, kinds), end, (runs, longest) in tables:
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

    def test_baskets_and_a_table_with_no_header_are_not_misread(self):
        shop = self.write("shop.csv", "tea,milk\nbread,jam,tea\nmilk,tea,bread\njam\n")
        self.charade("learn", shop, "--baskets", "-o", "shop.charade")
        refusal = self.charade("compile", "shop.charade", "--main", "--to", "c", status=1)
        self.assertIn("these rules state 'option baskets'", refusal.stderr)
        self.charade("verify", "shop.charade", shop, "--to", "c")
        rows = "u,p\nv,q\n" * 3
        table = self.write("rows.csv", rows)
        self.build_filter(self.charade("learn", table, "--no-header", "-g", "column2").stdout)
        self.assertIn("names no attribute", self.execute("./f", stdin=rows, status=1).stderr)

    def write_cells(self, cells):
        rows = itertools.zip_longest(*[[*column, "", "?"] for column in cells.values()])
        with (self.folder / "cells.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([cells, *rows, ["1"] * len(cells)])
        return "cells.csv"

    def test_each_cell_is_read_as_run_reads_it(self):
        compiler = {"CC": " ".join(["gcc -std=c99 -O0 -fsanitize=address,undefined", *STRICT])}
        for options, numbers in [
            ("option decimal .", ["1,234", "1,23"]),
            ('option missing "-999,none,1900-01-01,inf"\noption decimal ","', ["2,5", "1.234,5"]),
        ]:
            with self.subTest(options):
                table = self.write_cells(CELLS | {"n": CELLS["n"] + numbers})
                rules = self.write("kinds.charade", KINDS + options)
                self.charade("verify", rules, table, "--to", "c", env=os.environ | compiler)

    def test_units_orders_of_dates_and_a_column_s_own_codes_are_read_as_run_reads_them(self):
        dates = [
            "3/4/2024",
            "13.4.24",
            "4/13/70",
            "31/2/2024",
            "2024-02-03",
            "20240304",
            "03042024",
        ]
        dates += ["3 March 2024", "Mon, 3rd Mar 2024 10:15 PM UTC", "March 3, 2024", "2024 Mar 3"]
        dates += ["3/4/2024T10:15+02:00", "3/4", "3/4/5/6", "3 Ma 2024", "3/4/202", "Mar 2024", "x"]
        amounts = [
            "5",
            "$5",
            "-$5",
            "$-5",
            "($1,200.50)",
            "5 $",
            "$",
            "$$5",
            "-999",
            "$-999",
            "(5)",
        ]
        amounts += ["1 day", "2.5 days", "-3days", "9.5%", "\u22124\u00a0%", "days"]
        table = self.write_cells(CELLS | {"n": amounts, "d": dates, "o": ["p", "q", "none"]})
        quick = os.environ | {"CC": "gcc -O0"}
        for unit, order in [("$", "D/M/Y"), ("days", "M/D/Y"), ("%", "Y/M/D"), ("day", "D/MMM/Y")]:
            options = f'option unit "n={unit}"\noption date-format "d={order}"\n'
            options += 'option missing-in "n=-999,o=none"\noption decimal .'
            with self.subTest(options):
                rules = self.write("k.charade", KINDS + options)
                self.charade("verify", rules, table, "--to", "c", env=quick)

    def test_verify_names_a_cell_that_the_filter_misreads(self):
        table = self.write_cells(CELLS | {"n": ["1"], "c": ["e\u0301te\u0301"]})
        result = self.charade(
            "verify", self.write("k.charade", KINDS), table, "--to", "c", status=1
        )
        self.assertIn("the cell 'e\u0301te\u0301' of 'c' is unknown in the target", result.stderr)

    def test_a_number_that_might_be_misread_stops_the_filter(self):
        for options, cell, cause in [
            ([], '"1,5"', "'1,5' in 'heat' may have a decimal comma"),
            (["--number", "int16"], "70.5", "'70.5' in 'heat' is no int16_t"),
            (["--number", "int16"], "-32768", "'-32768' in 'heat' is no int16_t"),
        ]:
            self.build_filter(CLASSIFIER, *options)
            self.assertIn(cause, self.execute("./f", stdin=f"heat\n{cell}\n", status=1).stderr)

    def test_each_type_of_number_is_read_and_written(self):
        rules = (
            CLINIC + "axiom if wilting then sown = 2024-05-06\naxiom if organ = stem then age = 7"
        )
        cases = "age,sown,wilting,organ\n31,2024-01-01,no,\n,,yes,stem\n-4.0,,,\n?,,,leaf\n"
        for number in ("float", "int32", "int16"):
            self.build_filter(rules, "--number", number)
            self.assert_filter_answers_as_run(cases)

    @needs_shared
    def test_tables_that_were_once_misread(self):
        folder = SHARED / "cases" / "targets"
        for source, cases, options in [
            ("missing-code.csv", "missing-code.csv", ["-g", "alarm", "--missing", "-999"]),
            ("timestamps.csv", "timestamps.csv", ["-g", "late"]),
            ("true-false.csv", "true-false.csv", ["-g", "y"]),
            ("codes.csv", "codes-cases.csv", ["-g", "y", "--nominal", "code"]),
            ("../tables/units.csv", "../tables/units.csv", ["-g", "y"]),
            ("spelling.charade", "spelling.csv", None),
        ]:
            with self.subTest(source):
                command = ["learn", *options] if options else ["compile"]
                self.build_filter(self.charade(*command, folder / source).stdout)
                self.assert_filter_answers_as_run((folder / cases).read_text())
