"""The SQL on a PostgreSQL server of the test's own, which listens only on a private socket."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import CharadeTest, needs_shared
from subjects import compare, learned_subjects, load, random_subjects, sql_columns, sql_results

TYPES = {"text": "text", "boolean": "boolean", "number": "double precision", "date": "date"}


def quoted(text, mark):
    return mark + text.replace(mark, mark * 2) + mark


def literal(cell):
    return "NULL" if cell is None else quoted(str(cell), "'")


class PostgresTest(CharadeTest):
    @classmethod
    def setUpClass(cls):
        cls.programs = max(
            Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name)
        )
        cls.home = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, cls.home)
        user = "postgres" if os.geteuid() == 0 else None  # the server will not run as root
        if user:
            shutil.chown(cls.home, user)

        def control(program, *arguments):
            command = [cls.programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=cls.home, user=user, stdout=subprocess.DEVNULL, check=True)

        control("initdb", "--no-sync", "-A", "trust", "-U", "tester", "-E", "UTF8", "--no-locale")
        control("pg_ctl", "start", "-l", "log", "-o", f"-h '' -k {cls.home} -p 5432 -F")
        cls.addClassCleanup(control, "pg_ctl", "stop", "-m", "immediate")

    def psql(self, script):
        command = [self.programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1"]
        command += ["-h", self.home, "-p", "5432", "-U", "tester", "postgres"]
        return self.execute(*command, stdin=script, env={"PGCLIENTENCODING": "UTF8"}).stdout

    def check(self, subject, types=None):
        """The query becomes a view, over a table that has the goals' columns too."""
        query = self.charade("compile", subject.rules, "--to", "sql", "--table", "s.User").stdout
        columns = sql_columns(subject)
        fields = ['"row number" integer'] + [
            quoted(column, '"') + " " + (types or {}).get(name, TYPES[subject.kinds[name]])
            for name, column in columns.items()
        ]
        values = ",\n".join(
            f"({i}, {', '.join(literal(case[name]) for name in columns)})"
            for i, case in enumerate(subject.cases)
        )
        answer = self.psql(f"""
            BEGIN;
            CREATE SCHEMA s;
            CREATE TABLE s."User" ({", ".join(fields)});
            INSERT INTO s."User" VALUES {values};
            CREATE VIEW scored AS {query}
            SELECT json_agg(scored ORDER BY "row number") FROM scored;
        """)
        compare(self, subject, json.loads(answer, parse_int=float), sql_results(subject, query))

    def test_random_systems(self):
        for subject in random_subjects(self, 300):
            with self.subTest(subject.name):
                self.check(subject)

    @needs_shared
    def test_learned_systems(self):
        for subject in learned_subjects(self, 1000):
            with self.subTest(subject.name):
                self.check(subject)

    def test_columns_of_other_types(self):
        rules = self.write(
            "rules.charade",
            """attribute x: number
               attribute n: number
               attribute code: 1 | 2
               attribute ok: boolean
               attribute y: a | b
               goal y
               rule if x > 0.1 and n <= 3 then y = a
               rule if x is unknown and code = 2 and ok then y = b""",
        )
        table = self.write(
            "cases.csv", "x,n,code,ok\n0.2,3,1,no\n0.1,3,2,yes\n" + "?,1,2,yes\n" * 2
        )
        subject = load(self, "types", rules, table)
        self.assertEqual([row["y"] for row in subject.expected], ["a", "?", "b", "b"])
        for case, x in zip(subject.cases, ("0.2", "0.1", "NaN", "Infinity"), strict=True):
            case.update(x=x, n=int(case["n"]))
        self.check(subject, {"n": "smallint", "code": "integer", "ok": "varchar(5)"})
        self.check(subject, {"x": "numeric", "n": "real", "code": "text"})
