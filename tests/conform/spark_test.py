"""The SQL in Spark, in local mode on the loopback address."""

import json
import os
import subprocess
from pathlib import Path

from harness import CharadeTest
from sql_checks import SqlChecks


class SparkTest(SqlChecks, CharadeTest):
    types = SqlChecks.types | {"text": "string", "timestamp": "timestamp_ntz"}
    dialects = [], ["--dialect", "spark"]
    random_count = 12

    def suits(self, subject):
        """Spark takes seconds over each recursive step, so the systems with many are left out."""
        return self.charade("compile", subject.rules, "--to", "sql").stdout.count("UNION ALL") <= 2

    def answer(self, jobs):
        spark = Path(os.environ["CHARADE_SPARK"])
        engine = Path(__file__).resolve().with_name("spark_engine.py")
        self.write("jobs.json", json.dumps([vars(job) for job in jobs]))
        subprocess.run(
            [spark / "bin" / "python", engine, "jobs.json", "results.json"],
            cwd=self.folder,
            env={
                "PATH": f"{spark}/bin:{os.environ['PATH']}",
                "JAVA_HOME": f"{spark}/lib/jvm",
                "SPARK_LOCAL_IP": "127.0.0.1",
                "SPARK_LOCAL_HOSTNAME": "localhost",
                "LC_ALL": "C.UTF-8",
            },
            timeout=1800,
            check=True,
        )
        return json.loads((self.folder / "results.json").read_text())

    def test_escapes(self):
        rules = r"""attribute a: "\\" | "it's" | "${spark.master}" | "\\n"
                    attribute b: x | "\\'"
                    goal b
                    rule if a in {"\\", "${spark.master}"} then b = "\\'"
                    rule if a = "it's" then b = x"""
        rows = [{"a": cell} for cell in ("\\", "it's", "${spark.master}", "\\n")]
        self.check(self.table_jobs("escapes", rules, rows, {"a": "text"}))
