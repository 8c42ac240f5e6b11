"""The SQL in Spark, in local mode on the loopback address."""

import json
import os
import subprocess
from pathlib import Path

from harness import CharadeTest, needs_shared
from subjects import compare, learned_subjects, load, random_subjects, sql_columns, sql_results

TYPES = {"text": "string", "boolean": "boolean", "number": "double", "date": "date"}


class SparkTest(CharadeTest):
    def job(self, number, subject, dialect):
        """Spark reads plain field names from JSON, and then renames them."""
        columns = sql_columns(subject)
        rows = self.folder / f"rows{number}.json"
        with rows.open("w") as file:
            for i, case in enumerate(subject.cases):
                fields = {f"c{j}": case[name] for j, name in enumerate(columns)}
                print(json.dumps({"i": i, **fields}), file=file)
        schema = [f"c{j} {TYPES[subject.kinds[name]]}" for j, name in enumerate(columns)]
        return {
            "query": self.charade("compile", subject.rules, "--to", "sql", *dialect).stdout,
            "double_quotes": not dialect,
            "rows": str(rows),
            "schema": ", ".join(["i int", *schema]),
            "columns": ["row number", *columns.values()],
        }

    def count_loops(self, subject):
        return self.charade("compile", subject.rules, "--to", "sql").stdout.count("UNION ALL")

    def check(self, subjects):
        """Takes the subjects two by two, in the portable dialect and in Spark's own."""
        dialects = [], [], ["--dialect", "spark"], ["--dialect", "spark"]
        jobs = [self.job(i, subject, dialects[i % 4]) for i, subject in enumerate(subjects)]
        spark = Path(os.environ["CHARADE_SPARK"])
        engine = Path(__file__).resolve().with_name("spark_engine.py")
        self.write("jobs.json", json.dumps(jobs))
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
        results = json.loads((self.folder / "results.json").read_text())
        for subject, job, rows in zip(subjects, jobs, results, strict=True):
            with self.subTest(subject.name):
                self.assertIsInstance(rows, list)
                rows.sort(key=lambda row: row["row number"])
                for row in rows:  # a concluded number may come back as a decimal, so as text
                    for output, (answer, *_) in sql_results(subject, job["query"]).items():
                        if subject.kinds[output] == "number" and row[answer] is not None:
                            row[answer] = float(row[answer])
                compare(self, subject, rows, sql_results(subject, job["query"]))

    def test_random_systems(self):
        rules = self.write(
            "escapes.charade",
            r"""attribute a: "\\" | "it's" | "${spark.master}" | "\\n"
                attribute b: x | "\\'"
                goal b
                rule if a in {"\\", "${spark.master}"} then b = "\\'"
                rule if a = "it's" then b = x""",
        )
        cases = self.write("escapes.csv", "a\n\\\nit's\n${spark.master}\n\\n\n")
        escapes = [load(self, "escapes", rules, cases)] * 4
        # Spark takes seconds over each recursive step, so the systems with many are left out.
        subjects = [each for each in random_subjects(self, 60) if self.count_loops(each) <= 2]
        self.check(escapes + subjects[:24])

    @needs_shared
    def test_learned_systems(self):
        self.check(list(learned_subjects(self, 400)))
