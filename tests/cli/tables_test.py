"""Tables as people bring them, as examples and as cases."""

import gzip
import re
import unicodedata
import unittest
from pathlib import Path

from harness import CharadeTest

CLEAN = """\
name,size,price,day,class
Zoë,3,1234.5,2024-01-15,+
"x, y",12000,0.25,2024-03-02,-
q,7,-2.75,2023-12-31,+
Zoë,?,3.125,2024-05-13,-
"""
INFERRED = [
    'attribute name: Zoë | q | "x, y"',
    "attribute size: number  # 3 to 12000; 1 unknown",
    "attribute price: number  # -2.75 to 1234.5",
    "attribute day: date  # 2023-12-31 to 2024-05-13",
    "attribute class: + | -",
]
RULES = (
    "\n".join(INFERRED)
    + """
goal class
rule if name = Zoë and price = 1234.5 then class = + certainty 0.5
rule if name = "x, y" and size = 12000 then class = - certainty 0.6
rule if price = -2.75 and day = 2023-12-31 then class = + certainty 0.7
rule if size is unknown and price = 3.125 then class = - certainty 0.8
"""
)
ANSWERS = "class,certainty\n+,0.500\n-,0.600\n+,0.700\n-,0.800\n"


def separated(separator):
    return re.sub(",(?! )", separator, CLEAN)


def each_line(pattern):
    return "".join(pattern.format(line) for line in CLEAN.splitlines())


COMMAS = separated(";").replace(".", ",")
ALIKE = {
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "tabs around an empty cell": separated("\t").replace("?", ""),
    "bars": separated("|"),
    "decimal commas": COMMAS,
    "thousands points": COMMAS.replace("1234", "1.234").replace("12000", "12.000"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("12000", '"12,000"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows": each_line("{}\r\n"),
    "old Mac": each_line("{}\r"),
    "no last line end": CLEAN.rstrip(),
    "spaces": separated(" , "),
    "spaces in quotes": CLEAN.replace("Zoë,3", '" Zoë\u00a0"," 3 "'),
    "Windows twice over": each_line("{}\r\r\n"),
    "blank lines": each_line("{}\n\n  \n"),
    "empty rows at the end": CLEAN + ",,,,\n" * 3,
    "title": "Sales, north\n\n" + CLEAN,
    "padded title": "Sales;;;;\n" + COMMAS,
    "export details": "Exported by,Ann\nDate,2024-06-01\n\n" + CLEAN,
    "comment": "# a, b\n" + CLEAN,
    "sep line": "sep=;\n" + separated(";"),
    "empty last column": each_line("{},\n"),
    "separator after each row": each_line("{},\n").replace("class,", "class"),
    "index column": each_line("0,{}\n")[1:],
    "row names": "".join(
        f'"{i}",' * (i > 0) + f"{row}\n" for i, row in enumerate(CLEAN.splitlines())
    ),
    "aligned": separated(" \t  ").replace("q ", "  q "),
    "single quotes": CLEAN.replace('"', "'").replace("q,", "'q',"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip in two members": gzip.compress(CLEAN[:9].encode()) + gzip.compress(CLEAN[9:].encode()),
    "decomposed": CLEAN.replace("Zoë,3", unicodedata.normalize("NFD", "Zoë,3")),
    "exponent and minus sign": CLEAN.replace("12000", "1.2E+04").replace("-2.75", "\u22122.75"),
    "time of day": CLEAN.replace("2024-01-15", "2024-01-15 00:00:00"),
    **{
        f"missing as {word!r}": CLEAN.replace("?", word) for word in ["", "NA", "N/A", "NaN", "nan"]
    },
}


class TableTest(CharadeTest):
    def declarations(self, content, *flags, name="t.csv", **options):
        self.write(name, content)
        return self.attributes(self.charade("describe", name, *flags, **options))

    def attributes(self, result):
        return [line for line in result.stdout.splitlines() if line.startswith("attribute")]

    def kind(self, cells, *flags):
        """What is inferred for one column of cells."""
        table = "x;y\n" + "".join(f"{cell};k\n" for cell in cells)
        return self.declarations(table, *flags)[0].removeprefix("attribute x: ").split("  #")[0]

    def refuses(self, content, message, *flags, name="t.csv"):
        self.write(name, content)
        result = self.charade("describe", name, *flags, status=1)
        self.assertRegex(result.stderr, message)
        self.assertEqual(result.stdout, "")


class Forms(TableTest):
    def check_alike(self, content, *flags):
        self.assertEqual(self.declarations(content, *flags), INFERRED)
        self.write("r.charade", RULES)
        self.assertEqual(self.charade("run", "r.charade", "t.csv", *flags).stdout, ANSWERS)

    def test_infinity_is_a_number_among_numbers(self):
        self.assertEqual(self.kind(["1.5", "inf", "-Infinity", "2"]), "number")
        self.assertEqual(self.kind(["inf", "sup"]), "inf | sup")
        self.write(
            "r.charade", "attribute x: number\nattribute y: boolean\nrule if x > 1e300 then y"
        )
        self.write("t.csv", "x\n+INF\n-inf\n")
        self.assertEqual([row["y"] for row in self.answers("r.charade", "t.csv")], ["true", "?"])
        self.assertEqual(self.answers("r.charade", "t.csv", "--missing", "+inf")[0]["y"], "?")

    def test_a_code_for_unknown_is_a_number_or_a_date_and_not_both(self):
        self.write(
            "r.charade", "attribute x: date\nattribute y: boolean\nrule if x is unknown then y"
        )
        self.write("t.csv", "x\n1970-01-01\n1900-01-01 00:00:00\n")
        rows = self.answers("r.charade", "t.csv", "--missing", "0,1900-01-01")
        self.assertEqual([row["y"] for row in rows], ["?", "true"])

    def test_examples_skip_empty_rows(self):
        self.assertEqual(self.declarations(each_line("{}\n,,,,\n")), INFERRED)

    def test_every_form_reads_as_the_clean_one(self):
        for form, content in {"clean": CLEAN, **ALIKE}.items():
            with self.subTest(form):
                self.check_alike(content)

    def test_other_encodings_need_their_flag(self):
        for encoding, place in [("windows-1252", "2:1"), ("UTF-16", "1")]:
            self.refuses(CLEAN.encode(encoding), f"t.csv:{place}: error: .*--encoding")
            self.check_alike(CLEAN.encode(encoding), "--encoding", encoding)
        self.refuses(CLEAN, "t.csv:2: error: this is not ASCII text", "--encoding", "ASCII")
        self.refuses(CLEAN, "unknown encoding 'klingon'", "--encoding", "klingon")

    def test_flags_settle_the_layout(self):
        self.refuses("a,b\n" + CLEAN, "t.csv:2: error: ragged row: .*--header-line")
        self.check_alike("a,b\n" + CLEAN, "--header-line", "2")
        self.check_alike(separated(":"), "--separator", ":")
        self.check_alike(CLEAN.replace("?", "-999.0"), "--missing", "-999")
        self.check_alike(each_line("{},id\n"), "--ignore", "ID")

    def test_cases_match_in_any_order_and_case(self):
        self.write("r.charade", RULES)
        self.write("t.csv", "extra,PRICE,Name,size,day\n1,1234.5,ZOE\u0308,3,\n")
        result = self.charade("run", "r.charade", "t.csv")
        self.assertEqual((result.stdout, result.stderr), ("class,certainty\n+,0.500\n", ""))

    def test_rows_may_be_far_more_than_the_first_suggest(self):
        rows = [f"{'w' * 200},1"] * 1000 + ["v,2", "", "v,3"] * 100000
        for threads in 1, 3:
            self.write("t.csv", "\n".join(["x,n", *rows, "u,4"]))
            described = self.charade("describe", "t.csv", "--threads", threads).stdout
            self.assertIn("from 201001 rows", described)
            self.assertRegex(described, r"x: u \| v \| w+\nattribute n: number  # 1 to 4\n")

    def test_a_cell_of_several_lines_is_no_gap_above_a_footer(self):
        self.write("t.csv", 'text,y\nfine,p\n"two\nlines",q\n,p\n')
        self.assertIn("from 3 rows", self.charade("describe", "t.csv").stdout)

    def test_standard_input_can_be_read_twice(self):
        table = "x,y\n" + "1,2\n" * 900000 + "007,3\n"
        result = self.charade("describe", "-", "--threads", "3", stdin=table)
        self.assertEqual(
            self.attributes(result), ["attribute x: 1 | 007", "attribute y: number  # 2 to 3"]
        )

    def test_an_encoded_file_can_be_read_twice(self):
        table = "x,y\n" + "1,é\n" * 20000 + "007,é\n"
        declared = self.declarations(table.encode("utf-16"), "--encoding", "UTF-16")
        self.assertEqual(declared, ["attribute x: 1 | 007", 'attribute y: "é"'])

    def test_a_compressed_file_can_be_read_twice(self):
        table = "x\n" + "1\n" * 90000 + "007\n"
        self.assertEqual(self.declarations(gzip.compress(table.encode())), ["attribute x: 1 | 007"])

    def test_a_table_with_no_header(self):
        rows = ["33,south,red", "64,south,blue", "27,north,red", "19,south,blue"] * 3
        for separator in [",", "  "]:
            self.refuses("\n".join(rows).replace(",", separator), "t.csv:1: error: .*--no-header")
            self.charade("learn", "t.csv", "--no-header", "-g", "column3", "-o", "m.charade")
            self.assertEqual(len(self.answers("m.charade", "t.csv")), len(rows))
        self.assertEqual(
            self.declarations("\n".join(rows), "--no-header")[:2],
            ["attribute column1: number  # 19 to 64", "attribute column2: north | south"],
        )
        self.write("c.csv", "column2,column1\nsouth,64\n")
        self.assertEqual(len(self.answers("m.charade", "c.csv")), 1)

    def test_spaces_beside_a_tab_and_as_r_writes_them(self):
        expected = ["attribute a: number  # 1 to 4", "attribute b: number  # 2 to 5"]
        for table in [
            'a  b  c\tname\n1  2  3\t"x y"\n4  5  6\t"z"\n',
            '"a" "b" "name"\n"r1" 1 2 "x y"\n"r2" 4 5 "z"\n',
        ]:
            self.assertEqual(self.declarations(table)[:2], expected)

    def test_quotes_that_are_declared_stay(self):
        rules = "attribute x: \"'a'\" | b\nattribute go: boolean\nrule if x = \"'a'\" then go\n"
        self.write("r.charade", rules)
        self.write("t.csv", "x,z\n'a','b'\n")
        self.assertEqual(self.answers("r.charade", "t.csv")[0]["go"], "true")

    def test_words_and_apostrophes_are_not_layout(self):
        self.assertEqual(
            self.declarations("home town\nNew York\nLos Angeles\n"),
            ['attribute "home town": "Los Angeles" | "New York"'],
        )
        self.assertEqual(self.kind(["'tis", "'90s"]), '"\'90s" | "\'tis"')

    def test_five_thousand_columns(self):
        rows = [",".join(f"{letter}{i}" for i in range(5000)) for letter in "cxyx"]
        declared = self.declarations("\n".join(rows))
        self.assertEqual(declared, [f"attribute c{i}: x{i} | y{i}" for i in range(5000)])


class Inference(TableTest):
    def test_labels(self):
        self.assertEqual(self.kind(["-", "none", "NA", "Na"]), "- | Na | none")
        self.assertEqual(self.kind(["1", "1.0", "1.1", "1.10"], "--goal=x"), "1 | 1.1 | 1.10")
        self.assertEqual(self.kind(["A", "a"]), "A | a")
        self.assertEqual(self.kind(["yes", "no"]), "no | yes")
        self.assertEqual(self.kind(["120", "007", "15"]), "007 | 15 | 120")
        self.assertEqual(self.kind(["2", "3", "5more"] * 3), "2 | 3 | 5more")
        self.assertEqual(self.kind(["10", "2"], "--nominal", "x"), "2 | 10")
        self.assertEqual(self.kind(["0", "1", "2"], "--goal", "x"), "0 | 1 | 2")
        self.assertEqual(self.kind(["NA", "x", "-"], "--missing", "-"), "NA | x")
        self.assertEqual(self.kind(['5" disk', "x"]), '"5\\" disk" | x')

    def test_numbers(self):
        self.assertEqual(self.kind(["0", "2"]), "number")
        self.assertEqual(self.kind(["05", "2.5"]), "number")

    def test_a_table_has_one_decimal_mark(self):
        late = "a;b\n" + "1.277;2\n" * 100 + "1.250;2,5\n"
        self.refuses(late, "t.csv:102:2: error: .*--decimal")
        self.assertIn("# 1250 to 1277", self.declarations(late, "--decimal", ",")[0])
        self.refuses("a;b\n1.5;1,5\n2.25;2,5\n", "t.csv:2:2: error: .*--decimal")
        self.refuses("a;b;c\n1.5;1.5;1,5\n", "t.csv:2:3: error: .*--decimal")
        self.write("r.charade", "attribute a: number\nattribute b: number\n")
        self.write("t.csv", late)
        self.assertIn("--decimal", self.charade("run", "r.charade", "t.csv", status=1).stderr)

    def test_a_dropped_time_of_day_is_pointed_out(self):
        self.write("t.csv", "x\n2024-01-01T00:00\n2024-01-01T18:00\n")
        self.assertRegex(self.charade("describe", "t.csv").stderr, "t.csv:3:1: .*times of day")

    def test_a_stray_word_is_located_wherever_it_is(self):
        for count, line in [(3, 2), (3, 4), (30000, 25000)]:
            cells = [str(i % 7) for i in range(count)]
            cells[line - 2] = "oops"
            table = "y,x\n" + "".join(f"k,{cell}\n" for cell in cells)
            self.refuses(
                table, f"^t.csv:{line}:2: error: 'oops' is not a number.*--missing.*--nominal"
            )

    def test_a_frequent_word_among_measurements_is_located(self):
        table = "x\n" + "".join(f"{i}\nnull\nnull\n" for i in range(20))
        self.refuses(table, "t.csv:3:1: error: 'null' is not a number")

    def test_a_day_that_does_not_exist_is_located(self):
        self.refuses("x\n2023-01-01\n2023-02-29\n2023-03-01\n", "t.csv:3:1: .* is not a date")

    def test_an_ambiguous_comma_needs_its_flag(self):
        table = "x;y\n12;k\n1,234;k\n"
        self.refuses(table, "t.csv:3:1: error: .*'1,234'.*--decimal")
        self.assertIn("# 1.234 to 12", self.declarations(table, "--decimal", ",")[0])
        self.assertIn("# 12 to 1234", self.declarations(table, "--decimal", ".")[0])

    def test_a_later_table_adds_values_and_columns(self):
        self.write("1.csv", "a,n\ny,1\n")
        self.write("2.csv", "b,A\n5,x\n6,y\n")
        self.write("d.charade", 'examples "1.csv"\nexamples "2.csv"\n')
        printed = self.charade("compile", "d.charade").stdout
        self.assertEqual(printed, "attribute a: x | y\nattribute n: number\nattribute b: number\n")

    def test_a_misspelt_declaration_is_pointed_out(self):
        self.write("t.csv", "humidity\nlow\n")
        self.write("d.charade", 'attribute humidty: low < high\nexamples "t.csv"\n')
        self.assertEqual(
            self.charade("compile", "d.charade").stderr,
            "t.csv:1: warning: there is no column 'humidty'; did you mean 'humidity'?\n",
        )

    def test_an_undeclared_value_in_examples_is_an_error(self):
        self.write("t.csv", "a\nred\ngren\n")
        self.write("d.charade", 'attribute a: red | green\nexamples "t.csv"\n')
        self.assertEqual(
            self.charade("compile", "d.charade", status=1).stderr,
            "t.csv:3:1: error: 'gren' is not a declared value of 'a'; did you mean 'green'?\n",
        )


class Faults(TableTest):
    def test_each_is_located(self):
        long_table = "a,b\n" + "x,y\n" * 40000
        for content, message in [
            ("", "1: error: the file is empty"),
            (" \n\n", "1: error: the file is empty"),
            ("a,b\n", "1: error: the table is empty"),
            (b"\x7fELF\x00\x00", "1: error: this is a binary file"),
            (b"PK\x03\x04\x00\x00", "1: error: this is an Excel .* save the sheet as CSV"),
            (b"PAR1\x15\x00", "1: error: this is a Parquet file; convert it"),
            (gzip.compress(CLEAN.encode())[:-3], " error: this gzip file is cut short"),
            (gzip.compress(CLEAN.encode())[:-8] + bytes(8), " error: this gzip file is damaged"),
            (b"\x89\xfe\x91\n\x92\n", "1:1: error: this is not UTF-8"),
            (long_table + "x,\0\n", "40002:2: error: this cell is binary"),
            ("a,b,a\n1,2,3\n", "1:3: error: duplicate header: columns 1 and 3"),
            ("a,b\nx,y\nx\n", "3: error: ragged row: it has 1 cell, but the header has 2"),
            ("a,b\nx,y,z\nx,y,z\n", "2: error: ragged row: it has 3 cells"),
            ("a,b,c\nx,y,z\nx,y,z,x,y,z\n", "3: error: ragged row: it has 6 cells"),
            ('a,b\r\n"x\r\ny",z\r\n\r\nx\r\n', "5: error: ragged row"),
            (long_table + "x\n" + "x,y\n" * 9, "40002: error: ragged row"),
            ('a,b\nx,y\n"x,y\n' + long_table, "3: error: a quote in this row is never closed"),
            ('a,b\n"x,y\n"x",y\n', "2: error: text follows a closing quote"),
            ("5.1,3.5,1.4,setosa\n4.9,3,1.4,setosa\n", "1: error: this row looks like data"),
            ("Survey, 2024\n\na,b\nx,p\n", "1: error: .* title; give --header-line 3 if so"),
            ("a,c\nx,p\na,c\ny,q\n", "3: error: this row repeats the header"),
            ("a,b\nx,p\ny,q\n\nSource: us,\n", "5: error: this row looks like a footer"),
            ('a,b\nx,p\n"y\ny",q\n\nSource: us,\n', "6: error: this row looks like a footer"),
            ("a,b\nx,1\ny,2\nTotal,3\n", "4: error: this row holds the totals"),
            ("a\n" + "x" * 70000, "2:1: error: a cell may have at most 65536 bytes"),
            ("c," * 100001 + "\n", "1:100001: error: a table may have at most 100000 columns"),
            ("x" * (33 << 20), "1: error: a row may have at most"),
            ("a,b\n" + "x,y\n" * 9 + "x," + " " * ((32 << 20) - 2) + "y", "11: error: a row may"),
        ]:
            with self.subTest(message):
                self.refuses(content, "^t.csv:" + message)

    def test_a_mistyped_column_is_an_error(self):
        self.refuses(
            CLEAN, "t.csv:1: error: .*'prise' for --ignore; did you mean 'price'", "--ignore=prise"
        )
        self.refuses(CLEAN, "t.csv:1: error: .*'clas'", "--goal=clas")


ARFF = """\
% A comment
@RELATION 'a b'
@attribute 'the sky' {sunny, 'over cast', '?'}
@attribute size NUMERIC
@attribute day date "yyyy-MM-dd"
@attribute note string
@data
"""
WEKA = Path("/usr/share/doc/weka/examples")


class Arff(TableTest):
    def test_dense_and_sparse_rows_agree(self):
        dense = "sunny,0,2024-01-02,'it\\'s'\n'?',2.5,?,b % c\n?,-1,2024-01-03,b\n"
        sparse = "{2 2024-01-02, 3 \"it's\"}\n{0 '?',1 2.5,2 ?,3 b}\n{0 ?,1 -1,2 2024-01-03,3 b}\n"
        expected = [
            'attribute "the sky": sunny | "over cast" | "?"  # 1 unknown',
            "attribute size: number  # -1 to 2.5",
            "attribute day: date  # 2024-01-02 to 2024-01-03; 1 unknown",
            'attribute note: b | "it\'s"',
        ]
        self.assertEqual(self.declarations(ARFF + dense, name="t.arff"), expected)
        self.assertEqual(
            self.attributes(self.charade("describe", "-", stdin=ARFF + sparse)), expected
        )

    def test_escapes(self):
        rows = "sunny,5,?,'caf\\351 50\\% \\101\\tb'\n"
        self.assertEqual(
            self.declarations(ARFF + rows, name="t.arff")[3], 'attribute note: "café 50% A\\tb"'
        )

    def test_cases(self):
        self.write("t.arff", ARFF + "{1 3}\n'over cast',3,?,?\n")
        rules = 'attribute "The Sky": "over cast" | sunny\nattribute go: boolean\n'
        self.write("r.charade", rules + 'rule if "The Sky" = sunny then go\n')
        self.assertEqual([row["go"] for row in self.answers("r.charade", "t.arff")], ["true", "?"])

    def test_faults(self):
        for content, message in [
            (ARFF + "rainy,1,?,a\n", "8:1: error: 'rainy' is not a declared value"),
            (ARFF + "sunny,big,?,a\n", "8:2: error: 'big' in 'size' is not a number"),
            (ARFF + "sunny,1\n", "8: error: ragged row"),
            (ARFF + "sunny,1,?,'a\n", "8: error: a quote in this row is never closed"),
            (ARFF + "{1 1, 0 sunny}\n", "8: error: the indexes of a sparse row must ascend"),
            (ARFF + "{4 1}\n", "8: error: the indexes of a sparse row must ascend"),
            (ARFF + "sunny,1,?,a,{-2}\n", "8: error: a row.s weight must be a number from 0"),
            (ARFF.replace("string", "relational"), "6: error: .*relational ones cannot be read"),
            (ARFF.replace("note", "size"), "6: error: duplicate header"),
            (ARFF.replace("@data\n", ""), "7: error: the file ends before @data"),
        ]:
            with self.subTest(message):
                self.refuses(content, "^t.arff:" + message, name="t.arff")

    @unittest.skipUnless(WEKA.is_dir(), "Debian's weka package is absent")
    def test_the_examples_of_weka(self):
        paths = sorted(WEKA.glob("*.arff"))
        self.assertTrue(paths)
        for path in paths:
            lines = [line.strip().lower() for line in path.read_text().splitlines()]
            rows = [line for line in lines[lines.index("@data") + 1 :] if line and line[0] != "%"]
            result = self.charade("describe", path)
            self.assertIn(f"from {len(rows)} rows", result.stdout, path)
            self.assertEqual(result.stderr, "")


class Describe(TableTest):
    def test_it_stands_for_the_table_from_another_folder(self):
        (self.folder / "out").mkdir()
        self.write("my data.csv", each_line("{},id\n").replace("?", "none").encode("latin-1"))
        flags = ["--encoding=latin1", "--missing=none", "--ignore=id", "--goal=class"]
        self.charade("describe", "my data.csv", *flags, "-o", "out/d.charade")
        self.assertIn('examples "../my data.csv"\n', (self.folder / "out/d.charade").read_text())
        described, direct = self.learned("out/d.charade"), self.learned("my data.csv", *flags)
        # Only an inferred column has its unused labels withheld.
        self.assertEqual(
            described["attributes"].pop(0)["name"], direct["attributes"].pop(0)["name"]
        )
        self.assertEqual(described, direct)

    def test_identifiers_and_bits_stay_inferred(self):
        (self.folder / "in").mkdir()
        self.write("in/t.csv", "id,a,y\n" + "".join(f"{i},{i % 7},{i // 50}\n" for i in range(100)))
        self.write("in/d.charade", self.charade("describe", "in/t.csv").stdout)
        direct = self.learned("in/t.csv", "--goal=y")["rules"]
        self.assertEqual(self.learned("in/d.charade", "--goal=y")["rules"], direct)

    def test_it_never_replaces_its_table(self):
        self.refuses(CLEAN, "this is an input", "-o", "t.csv")
        self.assertEqual((self.folder / "t.csv").read_text(), CLEAN)
