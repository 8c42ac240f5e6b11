"""Each command on made-up tables of a usual size, and of ten times the rows, columns or classes."""

import contextlib
import csv
import datetime
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from associations_bench import write_baskets
from measure import CHARADE, Timing, print_header, print_row, time_command

# Later jobs read what earlier ones write.
TABLE_JOBS = [
    "describe t.csv",
    "learn t.csv -g y -o evidence.charade",
    "learn t.csv -g y --size large -o large.charade",
    "learn t.csv -g y --points --max-rules 8 -o card.charade",
    "learn t.csv -g y --method list -o list.charade",
    "learn t.csv -g y --derive",
    "learn t.csv -g y --weight count --balance",
    "learn t.csv -g y --method exact",
    "learn t.csv -g y --consistent -o consistent.charade",
    "learn t.csv -o exact.charade",
    "learn t.csv --min-confidence 0.6 -o associations.charade",
    "learn t.csv -g y --to html",
    "eval t.csv -g y",
    "eval evidence.charade --test t.csv",
    "run evidence.charade t.csv --probabilities --reasons 3 --keep id",
    "run evidence.charade t.csv --explain",
    "run consistent.charade t.csv",
    "run associations.charade t.csv",
    "check large.charade t.csv",
    "check list.charade t.csv",
    "check consistent.charade t.csv",
    "check exact.charade t.csv",
    "check associations.charade t.csv",
    "diff evidence.charade large.charade t.csv",
    "compile large.charade --to html --examples t.csv",
    "compile consistent.charade --to clips",
    "verify evidence.charade t.csv --to c",
    "verify evidence.charade t.csv --to sql",
    "verify evidence.charade t.csv --to clips",
    "verify evidence.charade t.csv --to ruleml",
]
BASKET_JOBS = [
    "learn t.csv --baskets --min-confidence 0.5 -o associations.charade",
    "learn t.csv --baskets --min-support 10",
    "run associations.charade t.csv",
    "check associations.charade t.csv",
    "compile associations.charade --to html --examples t.csv",
]


def write_table(path: Path, rows: int, sensors: int, classes: int) -> None:
    """An export with an identifier, amounts, dates, codes and gaps; one label in 20 is wrong."""
    dice = random.Random(rows + sensors + classes)
    first_day = datetime.date(2020, 1, 1)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        names = [f"sensor{i}" for i in range(sensors)]
        writer.writerow(["id", "price", "opened", "branch", "plan", "count", *names, "y"])
        for row in range(rows):
            price, day = dice.lognormvariate(5, 1), dice.randrange(1500)
            branch, plan = int(dice.paretovariate(0.7)) % 300, dice.randrange(5)
            readings = [dice.gauss(0, 1) for _ in names]
            signs = [price > 200, readings[0] > readings[1], day > 1000, branch % 3 == 0]
            score = sum(sign * 0.5**place for place, sign in enumerate(signs, 1)) + plan / 80
            label = int(score * classes)
            if dice.random() < 0.05:
                label = dice.randrange(classes)
            cells = [f"c{row:07}", f"${price:,.2f}", first_day + datetime.timedelta(day)]
            cells += [f"b{branch}", f"plan{plan}", str(dice.randint(1, 9))]
            cells += ["" if dice.random() < 0.03 else f"{value:.3f}" for value in readings]
            writer.writerow([*cells, f"class{label}"])


def time_jobs(write: Callable[[Path, int], object], scale: int, jobs: list[str]) -> list[Timing]:
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        write(Path("t.csv"), scale)
        return [
            time_command([CHARADE, *job.split()], repeats=1, status=int(job.startswith("diff")))
            for job in jobs
        ]


def time_growth(title: str, write: Callable[[Path, int], object], jobs: list[str]) -> None:
    print_header(title, "command", "ms", "ten times, ms", "growth", "MB")
    timings = zip(jobs, time_jobs(write, 1, jobs), time_jobs(write, 10, jobs), strict=True)
    for job, usual, large in timings:
        times = [f"{timing.seconds * 1000:,.0f}" for timing in (usual, large)]
        growth = f"{large.seconds / usual.seconds:.1f}x"
        print_row(f"`{job}`", *times, growth, f"{large.megabytes:.0f}")


def main() -> None:
    time_growth("5,000 rows", lambda path, n: write_table(path, 5000 * n, 10, 3), TABLE_JOBS)
    time_growth("100 columns", lambda path, n: write_table(path, 1000, 100 * n, 3), TABLE_JOBS)
    time_growth("5 classes", lambda path, n: write_table(path, 5000, 10, 5 * n), TABLE_JOBS)
    time_growth(
        "20,000 baskets", lambda path, n: write_baskets(path, 20000 * n, 500, 1), BASKET_JOBS
    )


if __name__ == "__main__":
    main()
