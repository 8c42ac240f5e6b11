"""A rule system as an object."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._calls import Call, CharadeWarning
from ._frames import Frame, frame_of, free_name, labels_of, names_of, places_read

Path: TypeAlias = str | os.PathLike[str]
RULES_SHOWN = 200


class Output(NamedTuple):
    """An attribute that rules conclude on."""

    attribute: int
    name: str
    values: list[str]  # none for a number
    is_date: bool
    has_certainty: bool
    has_probabilities: bool

    def column(self, answers: Any) -> Any:
        if self.values:
            codes = np.nan_to_num(answers, nan=-1).astype(int)
            return pd.Categorical.from_codes(codes, self.values)
        return pd.to_datetime(answers, unit="D") if self.is_date else answers


def examples_frame(examples: pd.DataFrame | None) -> Frame | None:
    return None if examples is None else frame_of(examples, names_of(examples))


class RuleSystem:
    """Rules that never change, so threads may share them. `learn`, `load` and `loads` make one."""

    def __init__(self, model: _core.Model, summary: str = "") -> None:
        self._model = model
        self._outputs = [Output(*output) for output in _core.outputs(model)]
        self._inputs = frozenset(_core.inputs(model))
        self.summary = summary
        """What the program would have printed of the learning."""

    @property
    def rules(self) -> pd.DataFrame:
        """A row for each axiom and rule, in order."""
        words = dict.fromkeys(("name", "kind", "if", "then"), object)
        counts = dict.fromkeys(("points", "covers", "correct"), "Int64")
        types = words | {"certainty": float} | counts
        return pd.DataFrame(_core.rules(self._model), columns=list(types)).astype(types)

    def run(
        self,
        cases: pd.DataFrame,
        *,
        probabilities: bool = False,
        explain: bool = False,
        **options: object,
    ) -> pd.DataFrame:
        """The answers of `charade run`, under the index of the cases."""
        frame, rows = self._cases(cases), len(cases)
        if probabilities and not any(output.has_probabilities for output in self._outputs):
            raise _core.CharadeError(
                "error: probabilities need a goal that is calibrated or a list"
            )
        results = [
            (
                output.attribute,
                np.empty(rows),
                np.empty(rows) if output.has_certainty else None,
                np.empty((rows, len(output.values)))
                if probabilities and output.has_probabilities
                else None,
            )
            for output in self._outputs
        ]
        with Call("run", options) as setup:
            texts = _core.run(setup, self._model, frame, results, True, explain)
        conflicts, explanations = (text.split("\n")[:-1] for text in texts)
        if any(conflicts):
            message = f"{sum(map(bool, conflicts))} of {rows} cases had a conflict"
            warnings.warn(message, CharadeWarning, stacklevel=2)

        columns: dict[str, Any] = {}
        taken = self._inputs | {output.name for output in self._outputs}
        several = sum(output.has_certainty for output in self._outputs) > 1
        for output, (_, answers, certainties, shares) in zip(self._outputs, results, strict=True):
            columns[output.name] = output.column(answers)
            if certainties is not None:
                name = f"{output.name}_certainty" if several else "certainty"
                columns[free_name(name, taken)] = certainties
            if shares is not None:
                for value, share in zip(output.values, shares.T, strict=True):
                    columns[f"P({output.name}={value})"] = share
        columns[free_name("conflict", taken)] = conflicts
        if explain:
            columns[free_name("explanation", taken)] = explanations
        return pd.DataFrame(columns, index=cases.index)

    def explain(
        self,
        case: Mapping[str, object] | pd.Series | pd.DataFrame | NDArray[Any],
        **options: object,
    ) -> str:
        """The rules behind the answers to one row. An array's items are x0, x1 and so on."""
        table = case if isinstance(case, pd.DataFrame) else self._table_of_row(case)
        if len(table) != 1:
            raise ValueError("explain takes one row; for many, use run(cases, explain=True)")
        with Call("run", options) as setup:
            return _core.run(setup, self._model, self._cases(table), [], False, True)[1][:-1]

    def check(self, examples: pd.DataFrame | None = None, **options: object) -> dict[str, Any]:
        """What `charade check --json` prints. Its "passed" says whether all the claims hold."""
        with Call("check", options) as setup:
            return dict(json.loads(_core.check(setup, self._model, examples_frame(examples))))

    def evaluate(self, examples: pd.DataFrame, **options: object) -> dict[str, Any]:
        """What `charade eval --test --json` prints."""
        frame = frame_of(examples, names_of(examples))
        with Call("eval", options) as setup:
            return dict(json.loads(_core.evaluate(setup, self._model, frame)))

    def emit(
        self, to: str = "charade", *, examples: pd.DataFrame | None = None, **options: object
    ) -> str:
        """The text of a target of `charade compile`, such as "c", "sql" or "html".

        A report is on the `examples`, and RuleML takes them as facts.
        """
        with Call("compile", options) as setup:
            return _core.emit(setup, self._model, examples_frame(examples), to)

    def save(self, path: Path, *, examples: pd.DataFrame | None = None, **options: object) -> None:
        """Writes the target of the path's extension, or of `to`. C gets a header beside it."""
        with Call("compile", options) as setup:
            _core.save(setup, self._model, examples_frame(examples), os.fsencode(path))

    def _table_of_row(self, case: Any) -> pd.DataFrame:
        """Just the cells that the rules read, since each column costs pandas dearly."""
        if isinstance(case, np.ndarray):
            names, cells = [f"x{place}" for place in range(case.size)], case.ravel()
        elif isinstance(case, pd.Series):
            names, cells = list(labels_of(case.index.tolist())), case.array
        else:
            names, cells = list(labels_of(case)), list(case.values())
        return pd.DataFrame([{names[at]: cells[at] for at in places_read(names, self._inputs)}])

    def _cases(self, cases: pd.DataFrame) -> Frame:
        names = names_of(cases)
        return frame_of(cases, names, places_read(names, self._inputs))

    def __str__(self) -> str:
        return self.emit()

    def __repr__(self) -> str:
        goals = ", ".join(output.name for output in self._outputs) or "nothing"
        return f"<RuleSystem that concludes on {goals}>"

    def _repr_html_(self) -> str:
        rules = self.rules.dropna(axis="columns", how="all").astype(object)
        shown = rules.where(rules.notna(), "")
        # The classes keep a notebook from reading dollar signs as mathematics.
        classes = "tex2jax_ignore mathjax_ignore"
        return str(shown.to_html(index=False, max_rows=RULES_SHOWN, classes=classes))

    def __reduce__(self) -> tuple[Any, ...]:
        return loads, (self.emit(),), {"summary": self.summary}


def learn(
    examples: pd.DataFrame | Path | None = None,
    *,
    description: Path | None = None,
    ask: Callable[[str], bool] | None = None,
    **options: object,
) -> RuleSystem:
    """Learns as `charade learn` does, with its options as keywords: `goal`, `method`, `max_rules`.

    `examples` is a DataFrame, or the path of a table or a description. `description` is the path of
    a .charade file, or its text; a DataFrame adds to its examples. `ask` is the expert for "dnf".
    """
    frame, name, text = None, b"", None
    if isinstance(description, str) and (
        "\n" in description or not description.endswith(".charade")
    ):
        name, text = b"description.charade", description
    elif description is not None:
        name = os.fsencode(description)
    if isinstance(examples, str | os.PathLike):
        if name:
            raise TypeError("beside a description, give the examples as a DataFrame")
        name = os.fsencode(examples)
    elif examples is not None:
        frame = frame_of(examples, names_of(examples), learning=True)
    elif not name:
        raise TypeError("learn needs examples or a description")
    call = Call("learn", options, ask)
    with call as setup:
        return RuleSystem(_core.learn(setup, frame, name, text), call.summary())


def load(path: Path) -> RuleSystem:
    """Reads a .charade or RuleML file."""
    with Call("compile", {}) as setup:
        return RuleSystem(_core.load(setup, os.fsencode(path), None))


def loads(text: str) -> RuleSystem:
    """Reads the text of a .charade file."""
    with Call("compile", {}) as setup:
        return RuleSystem(_core.load(setup, b"rules.charade", text))
