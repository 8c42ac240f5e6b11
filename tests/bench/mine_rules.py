"""Run in pyfim's environment: FILE SUPPORT CONFIDENCE PREMISE [--baskets] gives "rules seconds"."""

import csv
import sys
import time

import fim  # type: ignore[import-not-found]


def main(path: str, support: int, confidence: float, premise: int, baskets: bool) -> None:
    items: dict[tuple[int, str], int] = {}
    with open(path, newline="") as file:
        rows = list(csv.reader(file))[not baskets :]
    transactions = [
        [
            items.setdefault((0 if baskets else column, cell), len(items))
            for column, cell in enumerate(row)
            if cell != "?"
        ]
        for row in rows
    ]
    limits = {"supp": -support, "conf": 100 * confidence, "zmin": 2, "zmax": premise + 1}
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        start = time.perf_counter()
        rules = fim.fpgrowth(transactions, target="r", report="aCl", **limits)
        times.append(time.perf_counter() - start)
        count = len(rules)
        del rules
    print(count, min(times))


if __name__ == "__main__":
    path, support, confidence, premise = sys.argv[1:5]
    main(path, int(support), float(confidence), int(premise), "--baskets" in sys.argv)
