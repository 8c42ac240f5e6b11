"""The SQL in DuckDB's shell, in its own dialect and in the portable one."""

import json
import os
from pathlib import Path

import spellings
from harness import CharadeTest
from sql_checks import SqlChecks, table_script


class DuckdbTest(SqlChecks, CharadeTest):
    dialects = ["--dialect", "duckdb"], []
    programs = Path(os.environ["CHARADE_DUCKDB"]) / "bin"

    def answer(self, jobs):
        for job in jobs:
            result = self.execute(
                *(self.programs / "duckdb", "-bail", "-init", os.devnull, "-json", ":memory:"),
                stdin=table_script(job, "cases") + job.query,
                status=None,
            )
            yield result.stderr if result.returncode else json.loads(result.stdout)

    def test_verify_runs_it(self):
        rules = self.write("rules.charade", spellings.RULES)
        rows = [row for row in spellings.raw_rows() if row["n"] in ("1.6", "20.10", "-999", "?")]
        path = {"PATH": f"{self.programs}:{os.environ['PATH']}"}
        command = "verify", rules, "--to", "sql", "--dialect", "duckdb"
        for cases in [], [self.write("cases.csv", spellings.as_csv(rows))]:
            said = self.charade(*command, *cases, env=os.environ | path).stderr
            self.assertIn("DuckDB agrees", said)
            self.assertNotIn("disagrees", said)
