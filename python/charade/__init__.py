"""Readable rules from data frames: `RuleClassifier` for scikit-learn, and `learn` for the rest."""

import os

from . import _core
from ._calls import CharadeWarning
from ._classifier import RuleClassifier
from ._core import CharadeError
from ._system import RuleSystem, learn, load, loads

__all__ = [
    "CharadeError",
    "CharadeWarning",
    "RuleClassifier",
    "RuleSystem",
    "learn",
    "load",
    "loads",
]
__version__ = _core.version

# A child of fork would wait for ever for its parent's OpenMP threads. They start again when needed.
os.register_at_fork(before=_core.release_threads)
