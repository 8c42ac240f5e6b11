"""Columns of pandas and NumPy as the library takes them: numbers, or codes with their labels."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ._calls import CharadeWarning

Cells: TypeAlias = Any  # a Series, or an array of one dimension
NUMERIC_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal"}
FEW_LABELS = 500  # more take longer to convert than it takes to find those that some rows use
LEAST_LONG_CODE = 2.0**53  # from here on a double cannot tell one whole number from the next


class Column(NamedTuple):
    name: str
    numbers: Any = None
    codes: Any = None
    labels: tuple[str, ...] = ()
    is_nominal: bool = False
    is_ordered: bool = False


Frame: TypeAlias = tuple[int, tuple[Column, ...]]


def labels_of(values: Iterable[object]) -> tuple[str, ...]:
    return tuple([value.decode() if isinstance(value, bytes) else str(value) for value in values])


def coded(name: str, codes: Any, values: Any) -> Column:
    # As objects, single-precision numbers would gain digits.
    labels = labels_of(np.asarray(values) if values.dtype.kind == "f" else values.tolist())
    return Column(name, None, np.ascontiguousarray(codes, np.int32), labels)


def factorized(name: str, cells: Cells) -> Column:
    try:
        return coded(name, *pd.factorize(cells))
    except TypeError:  # lists and the like, which a CSV file would hold as text
        return coded(name, *pd.factorize(pd.Series(cells).map(str, na_action="ignore")))


def numbers_of(cells: Cells) -> Any:
    if not isinstance(cells.dtype, np.dtype) or cells.dtype.kind == "O":
        cells = pd.Series(cells).to_numpy(np.float64, na_value=np.nan)
    return np.require(cells.values if isinstance(cells, pd.Series) else cells, np.float64, "CA")


def dated(name: str, cells: Cells, learning: bool) -> Column:
    times = pd.DatetimeIndex(cells).tz_localize(None)
    days = times.normalize()
    if learning and (times > days).any():
        message = f"'{name}' is read as days, so its times of day are dropped"
        warnings.warn(message, CharadeWarning, stacklevel=2)
    codes, distinct = pd.factorize(days)
    return coded(name, codes, np.datetime_as_string(distinct.values, "D"))


def column_of(name: str, cells: Cells, learning: bool = False) -> Column:
    dtype = cells.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        values = cells.values
        if values.categories.dtype.kind == "M":
            return dated(name, values, learning)
        codes, categories = values.codes, values.categories
        if not learning and len(categories) > max(len(codes), FEW_LABELS):
            used, codes = np.unique(np.append(codes, -1), return_inverse=True)
            codes, categories = codes[:-1] - 1, categories[used[1:]]
        column = coded(name, codes, categories)
        return column._replace(is_nominal=True, is_ordered=bool(dtype.ordered))
    kind = dtype.kind
    if kind == "O" and isinstance(dtype, np.dtype):
        inferred = pd.api.types.infer_dtype(cells)
        kind = "i" if inferred == "integer" else "f" if inferred in NUMERIC_OBJECTS else kind
    if kind in "iuf":
        numbers = numbers_of(cells)
        if kind == "f" or not (numbers >= LEAST_LONG_CODE).any():
            return Column(name, numbers)
    if kind == "M":
        return dated(name, cells, learning)
    if kind == "m":
        return Column(name, numbers_of(pd.Series(cells) / pd.Timedelta(days=1)))
    if kind == "c":
        raise ValueError(f"Complex data not supported, as in '{name}'")
    return factorized(name, cells)


def names_of(table: pd.DataFrame) -> list[str]:
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"expected a pandas DataFrame, not {type(table).__name__}")
    return list(labels_of(table.columns.tolist()))


def places_read(names: Sequence[str], inputs: Collection[str]) -> Sequence[int]:
    """The columns worth converting. The library matches names loosely, so in doubt it gets all."""
    places = [place for place, name in enumerate(names) if name in inputs]
    if len({names[place] for place in places}) < len(inputs):
        return range(len(names))
    return places or range(len(names))[:1]


def frame_of(
    table: Any, names: Sequence[str], places: Sequence[int] | None = None, learning: bool = False
) -> Frame:
    """Of a DataFrame or an array of two dimensions, under these names."""
    places = range(len(names)) if places is None else places
    if not isinstance(table, pd.DataFrame):
        cells = [table[:, place] for place in places]
    elif table.columns.is_unique:
        keys = table.columns.tolist()
        cells = [table[keys[place]] for place in places]
    else:
        cells = [table.iloc[:, place] for place in places]
    pairs = zip(places, cells, strict=True)
    return len(table), tuple([column_of(names[place], own, learning) for place, own in pairs])


def free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name
