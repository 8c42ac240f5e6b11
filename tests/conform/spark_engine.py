"""Runs queries in a local Spark: spark_engine.py JOBS RESULTS, both JSON files."""

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession  # type: ignore[import-not-found, unused-ignore]

SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.log.level": "OFF",
}


def main(jobs: Path, results: Path) -> None:
    spark = SparkSession.builder.config(map=SETTINGS).getOrCreate()
    answers: list[object] = []
    for job in json.loads(jobs.read_text()):
        is_portable = "doubleQuotedIdentifiers" in job["query"]
        spark.conf.set("spark.sql.ansi.doubleQuotedIdentifiers", is_portable)
        # The rows go in as text, under plain names, and are then cast and renamed.
        rows = jobs.with_name(f"rows{len(answers)}.json")
        fields = [f"c{i}" for i in range(len(job["types"]))]
        rows.write_text(
            "".join(json.dumps(dict(zip(fields, r, strict=True))) + "\n" for r in job["rows"])
        )
        table = spark.read.json(str(rows), schema=", ".join(f"{f} string" for f in fields))
        casts = [f"CAST(c{i} AS {kind})" for i, kind in enumerate(job["types"].values())]
        table.selectExpr(*casts).toDF(*job["types"]).createOrReplaceTempView("cases")
        try:
            answers.append([row.asDict() for row in spark.sql(job["query"]).collect()])
        except Exception as error:  # reported with the system that caused it
            answers.append(str(error)[:2000])
    results.write_text(json.dumps(answers, default=str))
    spark.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
