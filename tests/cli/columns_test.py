"""What a column is taken for: an identifier or a descriptor, classes or a measurement."""

import itertools
import os
import random
import re
import resource
import threading

from harness import SHARED, CharadeTest, needs_shared


class ColumnTest(CharadeTest):
    def table(self, file="t.csv", **columns):
        rows = zip(*([name, *cells] for name, cells in columns.items()), strict=True)
        return self.write(file, "".join(",".join(map(str, row)) + "\n" for row in rows))

    def declared(self, *arguments):
        return [attribute["name"] for attribute in self.learned(*arguments)["attributes"]]


class Identifiers(ColumnTest):
    def is_kept(self, name, cells):
        """A table that streams must fare like one that is held."""
        cells = list(cells)
        self.table(**{name: cells}, u=["pqr"[i % 3] for i in range(len(cells))])
        held = name in self.declared("t.csv", "--max-premise", 1)
        streamed = name in self.declared("t.csv", "--method", "kcnf", "--max-premise", 1)
        self.assertEqual(held, streamed, name)
        return held

    def test_these_are_left_out(self):
        draw = random.Random(1)
        for name, cells in [
            ("id", [7, 3, 9]),
            ("x", range(8)),
            ("x", range(900, 100, -7)),
            ("x", itertools.accumulate(draw.randint(1, 3) for _ in range(1000))),
            ("x", draw.sample(range(3000), 2900)),
            ("x", ["" if i % 9 == 4 else i for i in range(100)]),
            ("order_no", draw.sample(range(10**6), 40)),
            ("x", [f"note {i}" if i % 20 else "ok" for i in range(200)]),
            ("x", [f"u{draw.randrange(200)}@example.org" for _ in range(600)]),
        ]:
            self.assertFalse(self.is_kept(name, cells), name)

    def test_these_are_kept(self):
        draw = random.Random(1)
        for name, cells in [
            ("name", "abcdefg"),
            ("code", [404, 200, 500]),
            ("acid", draw.sample(range(10**6), 40)),
            ("x", sorted(draw.randrange(2000) for _ in range(1000))),
            ("x", sorted(draw.sample(range(10**6), 300))),
            ("x", sorted(round(draw.random(), 6) for _ in range(300))),
            ("x", [draw.randrange(3000) for _ in range(3000)]),
            ("x", range(0, 1000, 10)),
            ("x", range(-20, 40)),
            ("weight_kg", range(40, 120)),
            ("store_id", [i % 700 for i in range(2100)]),
            ("x", [f"z{i % 700}" for i in range(2100)]),
            ("x", [f"u{i % 5}@example.org" for i in range(40)]),
        ]:
            self.assertTrue(self.is_kept(name, cells), name)

    def test_the_only_column_is_kept_unless_it_is_surely_one(self):
        y = ["ab"[i >= 10] for i in range(20)]
        self.table(id=range(20), x=range(20), y=y)
        self.assertEqual(self.declared("t.csv", "--goal", "y"), ["x", "y"])
        self.table(id=range(20))
        self.assertIn("only identifiers", self.charade("learn", "t.csv", status=1).stderr)

    def test_an_added_identifier_leaves_the_only_column_as_it_was(self):
        draw = random.Random(1)
        shuffled = draw.sample(range(40), 40)
        labels = [f"k{i}" for i in shuffled]
        for x, identifiers in [
            (range(40), [labels, shuffled, range(1001, 1041), range(1, 41)]),
            (range(0, 120, 3), [labels, shuffled, range(40)]),
            (draw.sample(range(40), 40), [labels, shuffled, range(40)]),
        ]:
            y = ["ab"[10 <= sorted(x).index(value) < 25] for value in x]
            alone = self.learned(self.table(x=x, y=y), "-g", "y")
            self.assertEqual(alone["attributes"][0]["name"], "x")
            for z in identifiers:
                self.assertEqual(self.learned(self.table(z=z, x=x, y=y), "-g", "y"), alone)
                self.assertEqual(self.learned(self.table(x=x, y=y, z=z), "-g", "y"), alone)

    def test_a_counter_may_start_again_in_each_table(self):
        for file in "a.csv", "b.csv":
            self.table(file, x=range(30), u="pq" * 15)
        self.write("d.charade", "examples a.csv\nexamples b.csv\n")
        self.assertEqual(self.declared("d.charade"), ["u"])

    def test_tables_of_one_row_count_nothing(self):
        for i in range(9):
            self.table(f"t{i}.csv", x=[3], u=["pq"[i % 2]])
        self.write("d.charade", "".join(f"examples t{i}.csv\n" for i in range(9)))
        self.assertEqual(self.declared("d.charade"), ["x", "u"])

    def test_rules_of_a_description_keep_their_columns(self):
        self.table(id=range(30), x=range(30), u="pq" * 15, v="ab" * 15, y="ny" * 15)
        self.write("d.charade", "examples t.csv\nstructure u, v -> y\naxiom if x < 0 then u = p\n")
        text = self.charade("compile", "d.charade").stdout
        self.assertNotIn("attribute id", text)
        self.assertIn("axiom if x < 0 then u = p\n", text)
        self.assertIn("structure u, v -> y\n", text)

    @needs_shared
    def test_the_reference_cases(self):
        for file, goal, expected in [
            ("core/identifier.csv", "cls", ["colour", "x", "shape", "cls"]),
            ("core/personal.csv", "sick", ["secret", "age", "sick"]),
            ("classifier/sorted.csv", "y", ["u", "v", "y"]),
        ]:
            for flags in ["-g", goal], ["-g", goal, "--method", "exact"], [], ["--method", "kcnf"]:
                self.assertEqual(self.declared(SHARED / "cases" / file, *flags), expected)


class NumericGoals(ColumnTest):
    def learn(self, name, cells, *flags, **options):
        cells = list(cells)
        self.table(**{name: cells}, u=["pq"[i % 2] for i in range(len(cells))])
        return self.charade("learn", "t.csv", "--goal", name, *flags, **options)

    def test_a_measurement_is_refused(self):
        draw = random.Random(1)
        for name, cells in [
            ("y", [round(draw.random(), 3) for _ in range(10)]),
            ("y", [round(draw.gauss(20, 2), 1) for _ in range(2000)]),
            ("y", [draw.randrange(100) for _ in range(100)]),
            ("y", [100 * draw.randrange(500) for _ in range(8000)]),
            ("age", [draw.randrange(18, 90) for _ in range(2000)]),
            ("y", [f"2024-{i % 12 + 1:02}-{i % 27 + 1:02}" for i in range(400)]),
        ]:
            log = self.learn(name, cells, status=1).stderr
            self.assertIn(f"the goal '{name}' is a number", log)
            self.assertIn("--nominal", log)

    def test_class_codes_are_classes(self):
        for name, codes, copies in [
            ("y", [0, 1], 20),
            ("y", range(1, 8), 1),
            ("y", range(65, 91), 1),
            ("score", [i / 2 for i in range(21)], 1),
            ("y", range(100), 5),
            ("y", range(200, 600, 11), 12),
            ("y", [f"{7 * i:04}" for i in range(50)], 1),
            ("y", [*range(20), "other"], 1),
        ]:
            self.assertIn(" | ", self.learn(name, list(codes) * copies).stdout.splitlines()[0])

    def test_nominal_makes_classes_and_exact_rules_conclude_on_ranges(self):
        cells = [i % 2 * 50 + i / 100 for i in range(40)]
        self.assertIn("y: 0.0 | 0.02", self.learn("y", cells, "--nominal", "y").stdout)
        self.assertIn("if u = q then y > ", self.learn("y", cells, "--method", "exact").stdout)


class SeveralTables(ColumnTest):
    """However the rows are dealt into tables, they are typed as one table of them is."""

    def outcome(self, tables, *flags):
        for i, rows in enumerate(tables):
            self.write(f"t{i}.csv", "".join(";".join(row) + "\n" for row in [("x", "u"), *rows]))
        self.write("d.charade", "".join(f"examples t{i}.csv\n" for i in range(len(tables))))
        result = self.charade("learn", "d.charade", *flags, status=None)
        return result.returncode, result.stdout, re.findall("error: .*", result.stderr)[:1]

    def test_order_and_splitting_never_matter(self):
        draw = random.Random(1)
        few = [str(draw.randrange(9)) for _ in range(30)]
        columns = [
            [str(draw.randrange(1000)) for _ in range(40)],
            [*few, "1.0", "2.00"],
            [*few, "007"],
            [*few, "many"],
            [*few, *["5more"] * 9],
            ["?"] * 20 + few[:6],
            [draw.choice("zyxwv") for _ in range(30)],
            [f"{draw.randint(1, 12)}/{draw.randint(1, 12)}/2024" for _ in range(30)]
            + ["1/31/2024"],
            [f"{n} kg" for n in few] + few[:3],
            [f"{int(n) + 1}.250" for n in few] + ["2,5"],
        ]
        for cells, flags in itertools.product(
            columns,
            [["--max-premise", 1], ["-g", "x", "--method", "list"], ["--method", "kcnf"]],
        ):
            rows = [(cell, "pq"[cell < "4"]) for cell in cells]
            cut = draw.randrange(2, len(rows) - 1)
            for tables in [rows[:5], rows[5:-1], rows[-1:]], [rows[cut:], rows[:cut]]:
                whole = [row for table in tables for row in table]
                self.assertEqual(
                    self.outcome(tables, *flags), self.outcome([whole], *flags), (cells, flags)
                )

    def test_pipes_may_be_written_one_after_the_other(self):
        def write_both():
            self.table("a.csv", x=[1] * 200000)
            self.table("b.csv", x=["02"])

        for name in "a.csv", "b.csv":
            os.mkfifo(self.folder / name)
        threading.Thread(target=write_both, daemon=True).start()
        self.write("d.charade", "examples a.csv\nexamples b.csv\n")
        self.assertEqual(self.charade("compile", "d.charade").stdout, "attribute x: 1 | 02\n")

    def test_a_flag_may_name_a_column_of_any_table(self):
        self.table("a.csv", u="pq")
        self.table("b.csv", u="pq", z="12", n="34")
        self.write("d.charade", "examples a.csv\nexamples b.csv\n")
        self.assertEqual(self.declared("d.charade", "--ignore", "z", "--weight", "n"), ["u"])

    def test_stated_values_and_items_are_joined(self):
        for name, values in ("a", "p,q"), ("b", "q,r"):
            self.write(f"{name}.arff", f"@relation r\n@attribute u {{{values}}}\n@data\nq\n")
        self.write("d.charade", "examples a.arff\nexamples b.arff\n")
        self.assertEqual(self.charade("compile", "d.charade").stdout, "attribute u: p | q | r\n")
        self.write("a.csv", "tea,milk\n")
        self.write("b.csv", "jam,tea\n")
        self.write("d.charade", "option baskets\nexamples a.csv\nexamples b.csv\n")
        self.assertRegex(self.charade("compile", "d.charade").stdout, "(?s)jam.*milk.*tea")

    def test_what_one_table_states_holds_for_all(self):
        header = '@attribute k {z,y,x}\n@attribute n numeric\n@attribute d date "dd/MM/yyyy"\n'
        self.write("a.arff", f"@relation r\n{header}@data\nz,007,01/02/2024\n")
        for tables in itertools.permutations(["a.arff", "b.csv"]):
            self.write("d.charade", "".join(f"examples {name}\n" for name in tables))
            self.table("b.csv", k="yy", n="34", d=["2024-01-05", "03/04/2024"])
            self.assertEqual(
                self.charade("compile", "d.charade").stdout,
                "attribute k: z | y | x\nattribute n: number\nattribute d: date\n\n"
                'option date-format "d=D/M/Y"\n',
            )
            self.table("b.csv", k="yw", n="34")
            refusal = self.charade("compile", "d.charade", status=1).stderr
            self.assertIn("b.csv:3:1: error: 'w' is not a declared value of 'k'", refusal)

    def test_a_faulty_table_makes_no_rule_seem_wrong(self):
        rules = "attribute twice = n * 2\naxiom if n > 3 then u = p\ngoal u\n"
        self.write("d.charade", "examples a.csv\nexamples b.csv\n" + rules)
        self.table("a.csv", u="pq", n="12")
        for faulty in "u,n\n", "u,n\np,1\np,1,1\n", "u,n\np,many\n", "u,u\np,q\n":
            self.write("b.csv", faulty)
            errors = self.charade("learn", "d.charade", status=1).stderr
            self.assertRegex(errors, r"\Ab.csv:.*error: .*\n\Z")

    def test_a_label_finds_a_declared_value_by_any_spelling(self):
        self.table(u=["1.0", "RED", "z"] * 3, y="aab" * 3)
        self.write("d.charade", "attribute u: 1 | red | any other\nexamples t.csv\n")
        learned = self.charade("learn", "d.charade").stdout
        self.assertIn("if u = 1 then y = a", learned)
        self.assertIn("if u = red then y = a", learned)

    def test_there_may_be_more_tables_than_open_files(self):
        for i in range(100):
            self.table(f"t{i}.csv", x=["01" if i == 99 else 2], u="p")
        self.write("d.charade", "".join(f"examples t{i}.csv\n" for i in range(100)))
        result = self.charade(
            "compile",
            "d.charade",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
        )
        self.assertIn("attribute x: 01 | 2\n", result.stdout)


class ClassShare(ColumnTest):
    def test_learners_and_check_agree_that_7_of_100_is_a_share_of_007(self):
        self.table(a="u" * 7 + "v" * 143, c="p" * 100 + "q" * 50)
        flags = ["t.csv", "--goal", "c", "--method", "exact", "--class-share"]
        self.assertNotIn("rule ", self.charade("learn", *flags, 0.071).stdout)
        declarations, rule = self.charade("learn", *flags, 0.07).stdout.split("rule ")
        self.assertIn("if a = u then c = p", rule)
        self.write("r.charade", declarations)
        review = self.charade("check", "r.charade", "t.csv", status=1).stdout
        self.assertIn("Claim complete: fails", review)
