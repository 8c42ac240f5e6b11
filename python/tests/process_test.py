"""What the package does to its process: threads, fork and Ctrl-C."""

import multiprocessing
import os
import signal
import threading
import warnings

import charade
import numpy as np
import pandas as pd
from mixed import PackageTest, mixed_table
from sklearn.ensemble import HistGradientBoostingClassifier


def rules_on_two_threads():
    return str(charade.learn(mixed_table(0, 8000), goal="risk", size="small", threads=2))


def noise(rows, columns, values, classes):
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.integers(0, values, (rows, columns))).add_prefix("x")
    return table.assign(goal=(table["x0"] * 31 + table["x1"] * 7 + table["x2"]) % classes)


class ProcessTest(PackageTest):
    def test_a_child_of_fork_can_use_threads(self):
        warnings.simplefilter("ignore", DeprecationWarning)
        table = noise(2000, 5, 10, 2)
        HistGradientBoostingClassifier(max_iter=2).fit(table, table["goal"])  # OpenMP too
        expected = rules_on_two_threads()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(rules_on_two_threads).get(timeout=120), expected)
        self.assertEqual(rules_on_two_threads(), expected)

    def assert_stops(self, function):
        """The signal comes from a Python thread, so the GIL was free. A call that went on to its
        end would raise the same exception, but only after its summary had been written."""
        timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
        messages = []
        self.addCleanup(timer.cancel)
        with self.assertRaises(KeyboardInterrupt):
            timer.start()
            function(messages)
        self.assertNotRegex("".join(text for _, text in messages), "[Ll]earned|survive")

    def test_ctrl_c_stops_each_learner(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        classes, bits = noise(40_000, 20, 50, 200), noise(3000, 150, 2, 2)
        for table, options in (
            (classes, {"goal": "goal", "size": "large"}),
            (classes, {"goal": "goal", "method": "list"}),
            (noise(400_000, 20, 50, 200), {"goal": "goal", "consistent": True}),
            (bits, {"min_support": 1, "max_premise": 8}),
            (bits, {"method": "associations", "min_support": 1, "max_premise": 8}),
            (noise(300_000, 150, 2, 2), {"method": "kcnf", "max_premise": 4}),
        ):
            frame = charade._frames.frame_of(table, list(table))
            pairs = charade._calls.option_pairs("learn", options | {"threads": 2})
            with self.subTest(**options):
                self.assert_stops(
                    lambda said, f=frame, p=pairs: charade._core.learn(
                        (p, said, None), f, b"", None
                    )
                )
