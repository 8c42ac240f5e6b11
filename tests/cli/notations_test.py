"""Amounts, dates and codes as people write them, and how a learned system reads them again."""

import datetime
import os
import random
import re
import unittest

from harness import CharadeTest

DAYS = [datetime.date(2023, 11, 5) + datetime.timedelta(days=19 * i) for i in range(9)]
RANGE = "date  # 2023-11-05 to 2024-04-05"


class NotationTest(CharadeTest):
    def describe(self, cells, *flags, status=0):
        self.write("t.csv", "x;y\n" + "".join(f"{cell};k\n" for cell in cells))
        return self.charade("describe", "t.csv", *flags, status=status)

    def kind(self, cells, *flags):
        return re.search("attribute x: (.*)", self.describe(cells, *flags).stdout)[1]


class Amounts(NotationTest):
    def test_one_unit_is_a_number(self):
        for cells, unit in [
            (["-2.5%", "1200 %", "7%"], "%"),
            (["-$2.50", "$1,200", "$ 7"], "$"),
            (["($2.50)", "$1,200", "0"], "$"),
            (["-2,50\u00a0€", "1.200,00 €", "7 €"], "€"),
            (["EUR -2.5", "EUR 1200", "EUR 7"], "EUR"),
            (["-2.5kg", "1200kg", "7 kg"], "kg"),
            (["-2.5 years", "1200 years", "1 year"], "years"),
        ]:
            with self.subTest(cells):
                described = self.describe(cells * 3)
                self.assertIn("attribute x: number  # -2.5 to 1200\n", described.stdout)
                self.assertIn(f"x={unit}", described.stdout)
                self.assertEqual(described.stderr, "")

    def test_other_words_stay_labels(self):
        for cells in ["1A 2A 3A", "A1 A2 A3", "1st 2nd 3rd", "1.2.10 1.2.11 1.3.12", "0-9 10-19"]:
            self.assertEqual(self.kind(cells.split() * 2), cells.replace(" ", " | "))
        self.assertIn("|", self.kind(["2", "3", "4", "5 more"] * 2))
        self.assertIn("|", self.kind(["10%", "20%"] * 2, "--goal", "x"))

    def test_mixed_units_are_pointed_out(self):
        self.assertIn("one unit", self.describe(["5 kg", "300 g", "2 lb"] * 2).stderr)
        cells = [f"${i}" for i in range(20)] + ["€5"]
        self.assertIn("t.csv:22:1: error: '€5' is not", self.describe(cells, status=1).stderr)

    def test_a_declared_number_needs_its_unit(self):
        self.write("t.csv", "x\n5%\n")
        self.write("d.charade", "attribute x: number\nexamples t.csv\n")
        self.assertIn("--unit", self.charade("compile", "d.charade", status=1).stderr)
        self.charade("compile", "d.charade", "--unit", "x=%")
        self.assertIn("no column 'z'", self.describe(["1"], "--unit", "z=%", status=1).stderr)


class Dates(NotationTest):
    def test_forms_that_the_column_settles(self):
        for pattern in [
            *["%d/%m/%Y", "%-m/%-d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%y", "%B %-d, %Y"],
            *["%a %d %b %Y", "%m/%d/%Y 12:00:00 AM", "%a %b %d 00:00:00 UTC %Y"],
        ]:
            with self.subTest(pattern):
                self.assertEqual(self.kind([day.strftime(pattern) for day in DAYS]), RANGE)

    def test_day_against_month_needs_the_flag(self):
        cells = ["01/02/2024", "03/04/2024"]
        self.assertRegex(self.describe(cells, status=1).stderr, "t.csv:2:1: .*--date-format")
        for flag in ["D/M/Y", "dmy", "DD/MM/YYYY", "%d/%m/%Y", "x=dd.MM.yyyy HH:mm"]:
            self.assertIn("2024-02-01 to 2024-04-03", self.kind(cells, "--date-format", flag))
        self.assertIn("2024-01-02 to 2024-03-04", self.kind(cells, "--date-format", "M/D/Y"))
        self.assertIn("'soon'", self.describe(cells, "--date-format", "soon", status=1).stderr)

    def test_the_date_that_is_quoted_is_an_ambiguous_one(self):
        said = self.describe(["2024-01-15", "03/04/2024", "01/02/2024"], status=1).stderr
        self.assertRegex(said, "t.csv:3:1: .* in '03/04/2024'")

    def test_a_short_year_that_comes_first_is_not_taken_for_the_day(self):
        cells = [day.strftime("%y-%m-%d") for day in DAYS]
        self.assertIn("--date-format", self.describe(cells, status=1).stderr)
        self.assertEqual(self.kind(cells, "--date-format", "Y/M/D"), RANGE)
        self.assertEqual(self.kind([day.strftime("%d-%m-%y") for day in DAYS]), RANGE)

    def test_a_format_that_the_cells_refute_is_pointed_out(self):
        said = self.describe(["13/02/2024", "01/04/2024"], "--date-format", "M/D/Y").stderr
        self.assertIn("does not fit the --date-format M/D/Y, so it is read as D/M/Y", said)

    def test_digits_alone_are_dates_only_on_request(self):
        cells = [day.strftime("%Y%m%d") for day in DAYS[:3] + DAYS[-1:]]
        self.assertEqual(self.kind(cells), "number  # 20231105 to 20240405")
        self.assertEqual(self.kind(cells, "--date-format", "%Y%m%d"), RANGE)

    def test_arff_states_its_format(self):
        for pattern, cell in [
            ("yyyy-dd-MM", "2024-01-02"),
            ("dd/MM/yy HH:mm", "01/02/24 10:30"),
            ("yyyyMMdd", "20240201"),
            ("MMM yyyy", "Feb 2024"),
        ]:
            self.write("t.arff", f"@relation r\n@attribute x date '{pattern}'\n@data\n'{cell}'\n")
            self.assertIn("# 2024-02-01 to", self.charade("describe", "t.arff").stdout)


class Labels(NotationTest):
    def test_codes(self):
        padded = [f"{i * i % 101:03}" for i in range(40)] * 2
        self.assertIn("--numeric", self.describe(padded).stderr)
        self.assertEqual(self.describe(padded, "--nominal", "x").stderr, "")
        self.assertEqual(self.kind(padded, "--numeric", "x"), "number  # 0 to 100")
        late = ["7"] * 50 + [2**53, 2**53 + 1]
        self.assertEqual(self.kind(late), f"7 | {2**53} | {2**53 + 1}")

    def test_variants_are_pointed_out(self):
        self.assertIn("'WELL' and 'well' are two", self.describe(["well", "WELL", "ill"]).stderr)
        self.write("test.csv", "x;y\n>50K.;k\n")
        self.describe([">50K", "<=50K"] * 3)
        result = self.charade("eval", "t.csv", "-g", "x", "--test", "test.csv")
        self.assertIn("test.csv:2: warning: the rules do not know this row's class", result.stderr)

    def test_na_may_be_a_label(self):
        self.assertIn("--missing", self.describe(["NA", "EU", "APAC"]).stderr)
        self.assertIn("--missing", self.describe(["NA", "Europe", ""]).stderr)
        self.assertEqual(self.describe(["NA", "male", "female"]).stderr, "")
        self.assertEqual(self.kind(["NA", "EU", ""], "--missing", "?"), "EU | NA  # 1 unknown")
        self.write("t.arff", "@relation r\n@attribute x string\n@data\nNA\n'?'\n?\n")
        self.assertIn('x: "?" | NA  # 1 unknown', self.charade("describe", "t.arff").stdout)
        self.write("t.arff", "@relation r\n@attribute x string\n@attribute z string\n@data\nNA,u\n")
        self.assertIn('x: "NA"', self.charade("describe", "t.arff", "--missing-in", "z=u").stdout)

    def test_one_column_has_its_own_code(self):
        self.write("t.csv", "a,b\n-1,-1\n5,NA\n7,3\n")
        described = self.charade("describe", "t.csv", "--missing-in", "a=-1").stdout
        self.assertIn("a: number  # 5 to 7; 1 unknown", described)
        self.assertIn("b: number  # -1 to 3; 1 unknown", described)
        self.assertIn("age=-1", self.describe(["1"], "--missing-in", "-1", status=1).stderr)

    def test_a_word_for_unknown_may_hold_an_equals_sign(self):
        for word in ["a=b", "x=b"]:
            self.assertEqual(self.kind([word, "NA", "b"], "--missing", word), "NA | b  # 1 unknown")
        self.assertIn("--missing-in", self.describe(["b"], "--missing", "x=b").stderr)


class Stored(NotationTest):
    def setUp(self):
        super().setUp()
        chance = random.Random(2)
        self.rows = []
        for _ in range(400):
            price, day, age = (
                chance.randrange(9) * 700,
                chance.choice(DAYS),
                chance.randrange(-1, 3),
            )
            y = price > 4000 or day < DAYS[2] or age == -1
            self.rows.append((f'"${price:,}"', day.strftime("%d/%m/%Y"), age, "ab"[y]))
        self.save("t.csv", self.rows)
        flags = ["-g", "y", "--missing-in", "age=-1", "--size", "large"]
        self.charade("learn", "t.csv", *flags, "-o", "m.charade")

    def save(self, name, rows):
        lines = [",".join(map(str, row)) + "\n" for row in rows]
        self.write(name, '"price, net",opened,age,y\n' + "".join(lines))

    def test_cases_that_would_not_settle_it_are_read_the_same_way(self):
        rows = [row for row in self.rows if int(row[1][:2]) <= 12]
        self.save("c.csv", rows)
        self.charade("compile", "m.charade", "-o", "m.ruleml")
        for rules in ["m.charade", "m.ruleml"]:
            self.assertEqual([a["y"] for a in self.answers(rules, "c.csv")], [r[3] for r in rows])

    def test_cases_may_be_plain(self):
        self.save("c.csv", [(5600, "2024-04-05", 1, ""), (0, "2024-04-05", 1, "")])
        self.assertEqual([a["y"] for a in self.answers("m.charade", "c.csv")], ["b", "a"])

    def test_sql_and_the_filter_read_the_same_cells(self):
        for target in ["c", "sql"]:
            self.charade("verify", "m.charade", "t.csv", "--to", target)

    def test_every_stored_form_on_the_targets(self):
        self.write(
            "r.charade",
            "attribute n: number\nattribute d: date\nattribute s: a | any other\n"
            "attribute p: boolean\nattribute q: boolean\nattribute r: boolean\n"
            'option missing-in "n=3,s=none"\nrule if n > 1.5 then p\nrule if s != a then r\n'
            "rule if d > 2023-12-31 and d < 2024-03-10 then q\n",
        )
        for amount, unit, pattern, in_sql in [
            ("{} %", "%", "%-m/%-d/%y %H:%M", True),
            ("${}", "$", "%d.%m.%Y", True),
            ("{} years", "year", "%Y/%-m/%d", True),
            ("{}kg", "kg", "%d%m%Y", False),
            ("EUR {}", "EUR", "%a, %b %-d %Y", False),
        ]:
            rows = [
                f"{amount.format(i / 2)};{day.strftime(pattern)};{['a', 'b', 'none'][i % 3]}\n"
                for i, day in enumerate(DAYS)
            ]
            self.write("c.csv", "n;d;s\n" + "".join(rows))
            flags = ["r.charade", "c.csv", "--unit", f"n={unit}", "--date-format", pattern]
            with self.subTest(pattern):
                answers = self.answers(*flags)
                self.assertEqual("".join(row["p"][0] for row in answers), "????tt?tt")
                self.assertEqual("".join(row["q"][0] for row in answers), "???tttt??")
                self.charade("verify", *flags, "--to", "c", env=os.environ | {"CC": "cc -O0"})
                said = self.charade("verify", *flags, "--to", "sql", status=int(not in_sql)).stderr
                self.assertEqual(DAYS[3].strftime(pattern) in said, not in_sql)


if __name__ == "__main__":
    unittest.main()
