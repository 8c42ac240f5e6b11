"""Prints the seconds that LightGBM's default fit takes on each table, already in a data frame."""

import sys
import timeit
from functools import partial

import lightgbm  # type: ignore[import-not-found]
import pandas  # type: ignore[import-untyped]

for path in sys.argv[1:]:
    frame = pandas.read_csv(path, na_values="?")
    labels = frame.pop(frame.columns[-1])
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].astype("category")
    fit = partial(lightgbm.LGBMClassifier(verbose=-1).fit, frame, labels)
    print(min(timeit.repeat(fit, number=1, repeat=5)))
