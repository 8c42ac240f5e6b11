"""The SQL in SQLite. tests/conform runs it in the other engines."""

import json
import os
import random
import sqlite3
from contextlib import closing

import spellings
from harness import SHARED, CharadeTest, needs_shared
from subjects import (
    DERIVED,
    RANDOM_SYSTEM,
    compare,
    features_of,
    learned_subject,
    load,
    sql_results,
)

LOANS = """\
attribute income: number
attribute code: 1 | 2
attribute owner: boolean
attribute risk: low | high
attribute loan: grant | deny
goal loan
rule if income > 50.5 then risk = low
rule if income is unknown then risk = high
rule if risk = low and code = 1 then loan = grant certainty 0.75
rule if not owner then loan = deny certainty 0.5
"""
RISK = "attribute job: clerk | driver | nurse\nattribute risk: low | high\ngoal risk\n"
JOBS = "CREATE TABLE cases (job); INSERT INTO cases VALUES ('clerk'), ('nurse'), (NULL);"


class SqlTest(CharadeTest):
    def query(self, source, *options, status=0):
        self.write("rules.charade", source)
        return self.charade("compile", "rules.charade", "--to", "sql", *options, status=status)

    def rows(self, setup, query):
        with closing(sqlite3.connect(":memory:")) as database:
            database.row_factory = sqlite3.Row
            database.executescript(setup)
            return [dict(row) for row in database.execute(query)]

    def verify(self, source):
        self.write("rules.charade", source)
        self.assertIn(
            "SQLite agrees", self.charade("verify", "rules.charade", "--to", "sql").stderr
        )

    def test_random_systems(self):
        for seed in range(int(os.environ.get("CHARADE_SEEDS", "36"))):
            with self.subTest(seed=seed):
                self.execute(
                    RANDOM_SYSTEM, seed, self.folder, features_of(seed) | DERIVED * (seed % 3 == 0)
                )
                self.charade("verify", "system.charade", "--to", "sql")

    @needs_shared
    def test_learned_systems(self):
        for table, goal in ("people", False), ("soybean", True):
            subject = learned_subject(self, table, 200, goal=goal)
            self.charade("verify", subject.rules, subject.table, "--to", "sql")

    def test_a_table_of_text_with_a_goal_and_without_a_concluded_column(self):
        lines = ["60,1,yes,deny", "9,1,NO,grant", "?,2,0,", ",3,?,x", "60x,1,t,", "5.1e1,1,f,"]
        table = self.write("cases.csv", "\n".join(["income,code,owner,loan", *lines]))
        query = self.query(LOANS, "--table", "main.my loans").stdout
        values = ", ".join(str(tuple(line.split(","))) for line in lines)
        setup = f"""CREATE TABLE "my loans" (income TEXT, code TEXT, owner TEXT, loan TEXT);
                    INSERT INTO "my loans" VALUES {values}"""
        rows = self.rows(setup, query)
        self.assertEqual(
            [row["predicted_loan"] for row in rows], ["grant", "deny", "deny", None, None, "grant"]
        )
        table.write_text(table.read_text().replace("60x", "?"))
        subject = load(self, "loans", self.folder / "rules.charade", table)
        compare(self, subject, rows, sql_results(subject, query))

    def test_a_scorecard_adds_its_points_and_a_cost_moves_the_decision(self):
        source = RISK + (
            "calibrated risk odds 2 per point\ncost risk = high 3\n"
            "rule prior risk = low points 3\nrule if job not in {clerk} then risk = high points 2\n"
        )
        query = self.query(source).stdout
        self.assertRegex(query, r"THEN 2 ELSE 0 END -- r2 points 2")
        rows = self.rows(JOBS, query)
        self.assertEqual(
            [(row["predicted_risk"], row["score_risk"]) for row in rows],
            [("low", -3), ("high", -1), ("low", -3)],
        )
        self.assertAlmostEqual(rows[0]["certainty_risk"], 8 / 9)
        self.assertAlmostEqual(rows[1]["certainty_risk"], 1 / 3)
        self.assertAlmostEqual(rows[1]["probability_risk_low"], 2 / 3)

    def test_a_list_is_one_case(self):
        source = RISK + (
            "list risk\nrule if job = nurse then risk = high certainty 0.75\n"
            "rule otherwise risk = low\n"
        )
        query = self.query(source).stdout
        self.assertRegex(query, r"CASE\s+WHEN .* THEN 'high' -- r1 .*\s+ELSE 'low' -- r2\s+END")
        self.assertEqual(
            [(row["rule_risk"], row["probability_risk_low"]) for row in self.rows(JOBS, query)],
            [("r2", 1), ("r1", 0.25), ("r2", 1)],
        )

    def verify_cells(self, source, table, *flags, status=0):
        files = self.write("rules.charade", source), self.write("cases.csv", table)
        return self.charade("verify", *files, "--to", "sql", *flags, status=status).stderr

    def test_cells_are_read_as_run_reads_them(self):
        self.verify_cells(spellings.RULES, spellings.as_csv(spellings.raw_rows()))
        self.verify_cells(LOANS, "income;code\n50,75;1\n-1;2\n", "--decimal", ",", "--missing=-1")
        self.verify_cells(LOANS, 'income\n"1,200"\n', "--decimal", ".")

    def test_units_and_orders_of_dates_are_read_as_run_reads_them(self):
        for rules, cells in spellings.NOTATIONS:
            self.verify_cells(rules, spellings.as_csv(spellings.raw_rows(cells)))
        rules = LOANS.replace("50.5", "0.3") + 'option unit "income=$"'
        self.verify_cells(rules, "income\n0.30000000000000004\n")

    def test_a_line_end_after_a_number_does_not_move_its_point(self):
        setup = "CREATE TABLE cases AS SELECT '60.5' || char(13) AS income, 1 AS code, 1 AS owner"
        self.assertEqual(self.rows(setup, self.query(LOANS).stdout)[0]["income_"], 60.5)

    def test_a_query_stripped_of_comments_is_right_or_refused(self):
        rows = spellings.raw_rows()
        fields = ", ".join(f"value ->> '{name}' AS {name}" for name in rows[0])
        cells = json.dumps(rows).replace("'", "''")
        setup = f"CREATE TABLE cases AS SELECT {fields} FROM json_each('{cells}')"
        for source in spellings.RULES, spellings.RULES + "rule if ok then flag = True":
            query = self.query(source).stdout
            expected, refused = self.rows(setup, query), 0
            for stripped in spellings.without_comments(query):
                try:
                    self.assertEqual(self.rows(setup, stripped), expected)
                except sqlite3.OperationalError:
                    refused += 1
            self.assertEqual(refused, 2)

    def test_verify_names_a_cell_that_sql_cannot_read(self):
        said = self.verify_cells(LOANS, "income,code\n1,1\n1 200,1\n", status=1)
        self.assertIn("cases.csv:3: error: the cell '1 200' of 'income' is unknown in the", said)
        self.assertIn("disagrees on 1 of 2 cases, given the cells as text", said)
        self.assertNotIn("decimal", said)
        said = self.verify_cells(LOANS, "income;code\n1,5;1\n1,200;1\n", status=1)
        self.assertIn("cases.csv:3: error: the cell '1,200'", said)
        self.assertIn("option decimal", said)
        said = self.verify_cells(LOANS, "income;code\n1,5;1\n1.200;1\n", status=1)
        self.assertIn("option decimal", said)

    def test_sqlite_does_not_misround_a_cell_with_a_comma(self):
        for cell, number in ("295,519914", "295.519914"), ("0,295519914", "0.295519914"):
            self.verify_cells(LOANS.replace("50.5", number), f"income;code\n{cell};1\n")
        dice = random.Random(1)
        numbers = [f"{dice.uniform(1e3, 1e6):,.6f}" for _ in range(4000)]
        rules = "attribute n: number\nattribute listed: boolean\ngoal listed\n"
        rules += "".join(f"rule if n = {n.replace(',', '')} then listed\n" for n in numbers)
        query = self.charade("compile", self.write("listed.charade", rules), "--to", "sql").stdout
        swapped = [n.translate(str.maketrans(",.", ".,")) for n in numbers]
        database = sqlite3.connect(":memory:")
        database.execute("CREATE TABLE cases (n TEXT)")
        cells = [*numbers, *swapped, *(n.replace(".", "") for n in swapped)]
        database.executemany("INSERT INTO cases VALUES (?)", zip(cells))
        self.assertEqual({row[0] for row in database.execute(query)}, {"true"})
        database.close()

    def test_verify_tries_typed_columns(self):
        said = self.verify_cells(LOANS, "owner\nno\n", "--missing", "0", status=1)
        self.assertIn("given typed columns", said)
        said = self.verify_cells(LOANS.replace("50.5", "20.1"), "income\n20.1\n")
        self.assertIn("warning: SQLite disagrees on 1 of 1 case, given single-precision", said)

    @needs_shared
    def test_reference_cases(self):
        folder = SHARED / "cases" / "targets"
        for table, cases, *flags in (
            ("missing-code", "missing-code", "-g", "alarm", "--missing", "-999"),
            ("timestamps", "timestamps", "-g", "late"),
            ("true-false", "true-false", "-g", "y"),
            ("codes", "codes-cases", "-g", "y", "--nominal", "code"),
            ("float", "float", "-g", "y"),
        ):
            rules = self.charade("learn", folder / f"{table}.csv", *flags).stdout
            self.verify_cells(rules, (folder / f"{cases}.csv").read_text())
        self.verify_cells(*((folder / f"spelling.{e}").read_text() for e in ("charade", "csv")))

    def test_what_any_rule_concludes_needs_no_column(self):
        source = "attribute a: boolean\nattribute b: 1 | 2\nattribute c: date\n"
        source += "rule if a then b = 2 covers 3\nrule if b = 2 then c = 2024-01-01 covers 3\n"
        [row] = self.rows("CREATE TABLE cases AS SELECT 1 AS a", self.query(source).stdout)
        self.assertEqual(row["predicted_c"], "2024-01-01")

    def test_scoring_a_table_that_was_scored_before(self):
        setup = f"""CREATE TABLE t AS SELECT 60 AS income, 1 AS code, 1 AS owner, NULL AS risk;
                    CREATE TABLE cases AS {self.query(LOANS, "--table", "t").stdout}
                    UPDATE cases SET income = 1"""
        self.assertIsNone(self.rows(setup, self.query(LOANS).stdout)[0]["predicted_loan"])

    def test_past_the_limits_on_depth_and_on_32_bit_sums(self):
        names = [f"x{i}" for i in range(1100)]
        source = (
            "".join(f"attribute {name}: a | b\n" for name in names) + "attribute y: p | q\ngoal y\n"
        )
        source += "rule if x0 = a then y = p certainty 1\n" * 8200
        source += (
            f"rule if {' and '.join(f'{name} = b' for name in names)} then y = q certainty 0.5\n"
        )
        self.write("rules.charade", source)
        self.write("cases.csv", "\n".join(",".join(row) for row in (names, "a" * 1100, "b" * 1100)))
        self.charade("verify", "rules.charade", "cases.csv", "--to", "sql")

    def test_a_long_chain_is_not_expanded_exponentially(self):
        source = "".join(f"attribute x{i}: a | b\n" for i in range(71))
        for i in range(70):
            source += f"rule if x{i} = a then x{i + 1} = b\nrule if x{i} != a then x{i + 1} != b\n"
        self.verify(source)
        refused = self.query(source, "--dialect", "mysql", status=1).stderr
        self.assertRegex(refused, r"rule 'r\d+': MariaDB allows a query 64 steps")

    def test_a_long_chain_of_decisions_keeps_its_rows_and_their_order(self):
        source = "".join(f"attribute x{i}: boolean\n" for i in range(31))
        source += "".join(f"rule if x{i} then x{i + 1} certainty 0.5\n" for i in range(30))
        query = self.query(source).stdout
        self.assertEqual(query.count("UNION ALL"), 3)  # which spare SQLite a long search
        setup = """CREATE TABLE cases (price REAL, x0);
                   INSERT INTO cases VALUES (3, 1), (1, 0), (3, 1), (2, NULL)"""
        self.assertEqual(
            [(repr(row["price"]), row["predicted_x30"]) for row in self.rows(setup, query)],
            [("3.0", "true"), ("1.0", None), ("3.0", "true"), ("2.0", None)],
        )

    def test_thresholds_are_read_exactly(self):
        """SQLite reads the first two as a neighbouring double if they are spelled so briefly."""
        generator = random.Random(1)
        numbers = [0.061657, 0.107689, 1e-7, 1e22, 5e-324, 1.7976931348623157e308]
        numbers += [generator.uniform(-1, 1) * 10 ** generator.randint(-30, 30) for _ in range(60)]
        rules = "".join(f"rule if x <= {number!r} then y certainty 0.5\n" for number in numbers)
        source = f"attribute x: number\nattribute y: boolean\ngoal y\n{rules}"
        self.verify(source)
        self.verify_cells(source.replace("<=", "="), "x\n0.061657\n0.107689\n")

    def test_names_that_differ_only_by_case(self):
        source = "attribute a: boolean\nattribute A: boolean\ngoal A\nrule if a then A\n"
        result = self.query(source)
        self.assertIn("so it is read from the column a_2", result.stderr)
        self.verify(source)

    def test_only_the_attributes_that_rules_mention_count_as_columns(self):
        source = "".join(f"attribute g{i}: number\n" for i in range(5000))
        source += "attribute c: p | q\ngoal c\n"
        query = self.query(source + "rule if g77 <= 0 then c = q\n").stdout
        rows = self.rows("CREATE TABLE cases (g77); INSERT INTO cases VALUES (0), (1);", query)
        self.assertEqual([row["predicted_c"] for row in rows], ["q", None])
        source += "".join(f"rule on_{i}: if g{i} <= 0 then c = q\n" for i in range(1700))
        self.assertIn("'on_1600': the rules use 1700 columns", self.query(source, status=1).stderr)

    def test_a_large_lookup_is_one_column_unless_its_rules_can_disagree(self):
        source = f"attribute x: number\nattribute y: {' | '.join(f'v{i}' for i in range(1700))}\n"
        source += "attribute side: a | b\ngoal y\n"
        rules = [
            f"rule if side = {'ab'[i % 2]} and x > {i // 2} and x <= {i // 2 + 1} then y = v{i}\n"
            for i in range(1700)
        ]
        random.Random(1).shuffle(rules)
        source += "".join(rules)
        setup = "CREATE TABLE cases AS SELECT 'b' AS side, 700.5 AS x"
        for same in "", "rule if side = b and x = 700.5 then y = v1401":
            [row] = self.rows(setup, self.query(source + same).stdout)
            self.assertEqual((row["predicted_y"], row["conflict_y"]), ("v1401", 0))
            self.assertIsNone(row["conflict_cause"])
        for clash in "side = a and x = 700.5", "x > 849", "side = b":
            self.query(source + f"rule if {clash} then y = v0", status=1)

    def test_a_goal_that_reads_a_large_lookup_has_a_column_for_conflicts(self):
        source = "attribute x: number\nattribute y: a | b\nattribute z: c | d\ngoal y, z\n"
        source += "rule if y = a then z = c\nrule if y = b then z = d\n"
        source += "".join(f"rule if x = {i} then y = {'ab'[i % 2]}\n" for i in range(501))
        [row] = self.rows("CREATE TABLE cases AS SELECT 7 AS x", self.query(source).stdout)
        self.assertEqual((row["predicted_z"], row["conflict_z"]), ("d", 0))

    def test_a_list_of_many_classes_names_each_rule_a_few_times(self):
        source = f"attribute x: number\nattribute y: {' | '.join(f'v{i}' for i in range(50))}\n"
        source += "goal y\nlist y\n"
        source += "".join(f"rule if x < {i} then y = v{i} certainty 0.51\n" for i in range(50))
        query = self.query(source).stdout
        self.assertEqual(query.count("'r7'"), 4)
        [row] = self.rows("CREATE TABLE cases AS SELECT 5.5 AS x", query)
        self.assertAlmostEqual(row["probability_y_v6"], 0.51)
        self.assertAlmostEqual(row["probability_y_v7"], 0.01)

    def test_too_many_columns_are_refused_by_rule(self):
        values = [f"v{i}" for i in range(1700)]
        source = f"attribute x: boolean\nattribute y: {' | '.join(values)}\ngoal y\n"
        source += "".join(f"rule for_{v}: if x then y = {v} certainty 0.5\n" for v in values)
        self.assertRegex(self.query(source, status=1).stderr, r"cannot express rule 'for_v15\d\d'")
        self.query(source, "--dialect", "spark")
        self.assertIn("only spark", self.query(LOANS, "--dialect", "x", status=1).stderr)
