"""Run in pyfim's environment: TABLE MIN_SUPPORT MAX_PREMISE gives "generators seconds"."""

import csv
import sys
import time

import fim  # type: ignore[import-not-found]


def main(table: str, min_support: int, max_premise: int) -> None:
    items: dict[tuple[int, str], int] = {}
    with open(table, newline="") as file:
        header, *rows = csv.reader(file)
    transactions = [
        [items.setdefault(item, len(items)) for item in enumerate(row) if item[1] != "?"]
        for row in rows
    ]
    limited = max_premise < len(header)
    miner, limit = (fim.apriori, {"zmax": max_premise}) if limited else (fim.fpgrowth, {})
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.perf_counter()
        spectrum = miner(transactions, target="g", supp=-min_support, report="#", **limit)
        times.append(time.perf_counter() - start)
    print(int(sum(spectrum.values())), min(times))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:4]))
