"""The SQL on a PostgreSQL server of the test's own, which listens only on a private socket."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import spellings
from harness import CharadeTest
from sql_checks import SqlChecks, table_script


class PostgresTest(SqlChecks, CharadeTest):
    types = SqlChecks.types | {"number": "double precision"}
    dialects = (["--table", "s.User"],)
    random_count = 120
    date_style = "ISO"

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

    def answer(self, jobs):
        """The query becomes a view."""
        command = [self.programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1"]
        command += ["-h", self.home, "-p", "5432", "-U", "tester", "postgres"]
        table = 's."User"'
        for job in jobs:
            script = f"""
                BEGIN;
                CREATE SCHEMA s;
                {table_script(job, table)}
                CREATE VIEW scored AS {job.query}
                SET DateStyle = '{self.date_style}';
                SELECT json_agg(scored) FROM scored;
            """
            environment = {"PGCLIENTENCODING": "UTF8"}
            result = self.execute(*command, stdin=script, env=environment, status=None)
            yield result.stderr if result.returncode else json.loads(result.stdout)

    def test_dates_in_every_style(self):
        for style in "German, MDY", "SQL, DMY", "Postgres, MDY":
            self.date_style = style
            for i, columns in enumerate(spellings.TYPED):
                self.check(self.typed_jobs(f"typed{i}", columns))
            self.test_units_and_orders_of_dates()
