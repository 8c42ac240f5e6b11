"""Includes go one way between folders, and a learner shows only its entry header."""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import PurePosixPath

from harness import ROOT

LEARN = PurePosixPath("compiler/learn")


def includes():
    """Pairs of a source file and a header of the project that it includes."""
    for top in "support", "runtime", "grammar", "compiler", "backends":
        for path in sorted((ROOT / top).rglob("*.[chly]")):
            for header in re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE):
                yield PurePosixPath(path.relative_to(ROOT)), PurePosixPath(header)


def learner_of(path):
    return next((folder for folder in path.parents if folder.parent == LEARN), None)


class Layout(unittest.TestCase):
    def test_no_cycle_of_includes_between_folders(self):
        needs = defaultdict(set)
        for source, header in includes():
            needs[source.parent] |= {header.parent} - {source.parent}
        order = list(graphlib.TopologicalSorter(needs).static_order())
        self.assertEqual(str(order[0]), "support")

    def test_nothing_reaches_past_a_learners_entry_header(self):
        reached = {
            header
            for source, header in includes()
            if learner_of(header) not in (None, learner_of(source))
        }
        learners = [path.name for path in (ROOT / LEARN).iterdir() if path.is_dir()]
        self.assertEqual(reached, {LEARN / name / f"{name}.h" for name in learners})
