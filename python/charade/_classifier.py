"""The classifier as an estimator of scikit-learn."""

import inspect
import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from . import _core
from ._calls import OPTIONS, Call, CharadeWarning
from ._frames import Column, frame_of, free_name, labels_of, names_of, places_read
from ._system import RuleSystem

# `fit` is given the first two, and the others say how a file is laid out.
NO_PARAMETERS = {"goal", "weight", "separator", "header_line", "no_header", "baskets", "encoding"}
DEFAULTS: dict[str, object] = {
    keyword: None if option.argument else False
    for keyword, option in OPTIONS.items()
    if {"learn", "eval"} <= option.commands and keyword not in NO_PARAMETERS
}


def with_own_types(given: Any, array: Any) -> Any:
    """From a list with strings, NumPy makes text of numbers and of NaN too."""
    is_text = array.dtype.kind == "U" and isinstance(given, list | tuple)
    return np.array(given, dtype=object) if is_text else array


def table_of(X: Any) -> Any:
    """A DataFrame keeps the type of each column. Anything else becomes an array."""
    if isinstance(X, pd.DataFrame):
        return X
    return with_own_types(X, check_array(X, dtype=None, ensure_all_finite=False))


def classes_of(y: Any) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The sorted labels, in their own type, and each row's place among them, or -1."""
    if isinstance(y, pd.DataFrame) or not isinstance(
        getattr(y, "array", y), pd.api.extensions.ExtensionArray
    ):
        y = column_or_1d(with_own_types(y, np.asarray(y)), warn=True)
    codes, distinct = pd.factorize(y)
    labels = np.asarray(distinct, dtype=y.dtype if isinstance(y, np.ndarray) else None)
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise ValueError("Unknown label type: continuous. Rules conclude on classes")
    try:
        order = np.argsort(labels)
    except TypeError:  # such as 1 beside "other"
        order = np.argsort(labels_of(labels))
    return labels[order], np.append(np.argsort(order), -1).astype(np.int32)[codes]


def column_names(table: Any) -> list[str]:
    """A frame's own, even if they are numbers, so that its rows can be explained."""
    names = names_of(table) if isinstance(table, pd.DataFrame) else []
    if len(set(names)) == table.shape[1]:
        return names
    return [f"x{place}" for place in range(table.shape[1])]


def name_of(cells: object, default: str, taken: list[str]) -> str:
    name = getattr(cells, "name", None)
    return free_name(name.strip() if isinstance(name, str) and name.strip() else default, taken)


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of a few readable rules, with probabilities.

    Attributes
    ----------
    classes_ : the labels, sorted.
    system_ : the RuleSystem, to explain, check, save or compile.
    rules_ : its rules, as a DataFrame.
    n_features_in_, feature_names_in_ : as for any estimator.

    Parameters
    ----------
    """

    threads: int | None

    def __init__(self, **options: object) -> None:
        for keyword in options.keys() - DEFAULTS.keys():
            raise TypeError(f"RuleClassifier has no parameter '{keyword}'")
        self.__dict__.update(DEFAULTS | options)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self.__dict__.pop("system_", None)  # a fit that fails leaves no rules for other columns
        table = table_of(X)
        validate_data(self, X if hasattr(X, "columns") else table, y, skip_check_array=True)
        names = list(getattr(self, "feature_names_in_", column_names(table)))
        classes, codes = classes_of(y)
        if len(codes) != len(table):
            raise ValueError(f"X has {len(table)} rows, but y has {len(codes)}")
        if len(codes) and not len(classes):
            raise ValueError("y is missing in every row")
        if unlabelled := np.count_nonzero(codes < 0):
            message = f"left out {unlabelled} rows in which y is missing"
            warnings.warn(message, CharadeWarning, stacklevel=2)

        goal = Column(name_of(y, "class", names), None, codes, labels_of(classes), True)
        columns = [*frame_of(table, names, learning=True)[1], goal]
        options = {k: v for k in DEFAULTS if (v := getattr(self, k)) is not DEFAULTS[k]}
        options["goal"] = goal.name
        if sample_weight is not None:
            weights = np.ascontiguousarray(sample_weight, np.float64)
            if weights.shape != (len(table),):
                raise ValueError(f"sample_weight needs a number for each of {len(table)} rows")
            if not weights.any():
                raise ValueError("every sample weight is zero")
            options["weight"] = name = name_of(sample_weight, "weight", [*names, goal.name])
            columns.append(Column(name, weights))
        call = Call("learn", options)
        with call as setup:
            model = _core.learn(setup, (len(table), tuple(columns)), b"", None)

        system = RuleSystem(model, call.summary())
        values = [_core.match_value(model, system._outputs[0].attribute, v) for v in goal.labels]
        for label, value in zip(goal.labels, values, strict=True):
            if value < 0 or values.count(value) > 1:
                raise ValueError(f"the class {label!r} reads as blank or as another; rename it")
        self.classes_, self.system_, self._values = classes, system, values
        self._names = names
        self._shares = np.bincount(codes[codes >= 0]) / (len(codes) - unlabelled)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The answers of `charade run`. With `cost` or `balance` they may not be the likeliest."""
        places = self._answer(X)
        return self.classes_[np.where(places < 0, self._shares.argmax(), places)]

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """A column for each of `classes_`."""
        check_is_fitted(self)
        if self.system_._outputs[0].has_probabilities:
            return self._run(X, probabilities=True).take(self._values, axis=1)
        return np.vstack([np.eye(len(self.classes_)), self._shares])[self._answer(X)]

    @property
    def rules_(self) -> pd.DataFrame:
        check_is_fitted(self)
        return self.system_.rules

    def _run(self, X: Any, probabilities: bool) -> NDArray[np.float64]:
        names = self._names
        is_named = hasattr(self, "feature_names_in_") and isinstance(X, pd.DataFrame)
        table = table_of(X)
        # The general check takes longer than the rules do on a small table.
        if not (is_named and table.columns.tolist() == names):
            given = X if hasattr(X, "columns") else table
            validate_data(self, given, reset=False, skip_check_array=True)
        system, goal = self.system_, self.system_._outputs[0]
        frame = frame_of(table, names, places_read(names, system._inputs))
        found = np.empty((len(table), len(goal.values)) if probabilities else len(table))
        wanted = (None, None, found) if probabilities else (found, None, None)
        with Call("run", {"threads": self.threads}) as setup:
            _core.run(setup, system._model, frame, [(goal.attribute, *wanted)], False, False)
        return found

    def _answer(self, X: Any) -> NDArray[np.intp]:
        """Each row's place in `classes_`, or -1 where exact rules give no answer."""
        check_is_fitted(self)
        place_of = np.full(len(self.system_._outputs[0].values) + 1, -1)
        place_of[self._values] = range(len(self._values))
        places = place_of[np.nan_to_num(self._run(X, probabilities=False), nan=-1).astype(int)]
        if unanswered := np.count_nonzero(places < 0):
            message = f"the rules give no class to {unanswered} rows, which get the commonest"
            warnings.warn(message, CharadeWarning, stacklevel=3)
        return places

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "system_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags


# scikit-learn, help() and notebooks find the parameters in the signature and the docstring.
RuleClassifier.__init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
    + [inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY, default=v) for k, v in DEFAULTS.items()]
)
RuleClassifier.__doc__ = inspect.cleandoc(RuleClassifier.__doc__ or "") + "".join(
    f"\n{keyword} : {OPTIONS[keyword].argument or 'bool'}\n    {OPTIONS[keyword].help}"
    for keyword in DEFAULTS
)
