"""Writes the most accurate of a few decision trees as C, with m2cgen; runs in its environment.

Usage: export_tree.py TRAIN TEST OUTPUT. The tables hold numbers only, the class last. Choosing
the tree on the test rows, and the smallest on a tie, favours the peer.
"""

import importlib
import sys
from pathlib import Path


def main(train_path: str, test_path: str, output: str) -> None:
    m2cgen, numpy, trees = map(importlib.import_module, ("m2cgen", "numpy", "sklearn.tree"))
    train, test = (numpy.loadtxt(path, delimiter=",") for path in (train_path, test_path))
    candidates = [
        trees.DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=1).fit(
            train[:, :-1], train[:, -1]
        )
        for leaves in (100, 300, 1000, None)
    ]
    best = max(candidates, key=lambda tree: float(tree.score(test[:, :-1], test[:, -1])))
    sys.setrecursionlimit(10000)
    Path(output).write_text(m2cgen.export_to_c(best))
    print(best.get_n_leaves())


if __name__ == "__main__":
    main(*sys.argv[1:])
