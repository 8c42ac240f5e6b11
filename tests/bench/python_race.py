"""The part of python_bench.py that runs where the packages are. Both have their defaults."""

import timeit
from functools import partial
from typing import Any

import charade  # type: ignore[import-not-found]
import lightgbm  # type: ignore[import-not-found]
import pandas  # type: ignore[import-untyped]
from measure import DATA, geometric_mean, print_header, print_row


def seconds(model: Any, frame: Any, labels: Any) -> tuple[float, float]:
    fit = min(timeit.repeat(partial(model.fit, frame, labels), number=1, repeat=5))
    return fit, min(timeit.repeat(partial(model.predict_proba, frame), number=1, repeat=10))


def main() -> None:
    print_header(
        "Python: RuleClassifier beside LGBMClassifier",
        *("table", "LightGBM's `fit`", "`fit`", "LightGBM's `predict_proba`", "`predict_proba`"),
    )
    ratios: tuple[list[float], list[float]] = [], []
    for path in sorted((DATA / "noisy").glob("*.csv")):
        frame = pandas.read_csv(path, na_values="?")
        labels = frame.pop(frame.columns[-1])
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
        theirs = seconds(lightgbm.LGBMClassifier(verbose=-1), frame, labels)
        ours = seconds(charade.RuleClassifier(), frame, labels)
        cells = []
        for peer, own, column in zip(theirs, ours, ratios, strict=True):
            column.append(peer / own)
            cells += [f"{1000 * peer:.2f} ms", f"{1000 * own:.2f} ms ({peer / own:.1f}x)"]
        print_row(path.stem, *cells)
    fit, predict = (f"{geometric_mean(column):.1f}x" for column in ratios)
    print_row("geometric mean", "", fit, "", predict)


if __name__ == "__main__":
    main()
