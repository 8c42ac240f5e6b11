"""Failed allocations, a full disk and Ctrl-C each leave existing output intact."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

from harness import CHARADE, ROOT, SANITIZED, CharadeTest

BUILT = Path(CHARADE).parent / "tests" / "library"
CLIENT = BUILT / "library_client"
NO_MEMORY = 3  # CHARADE_NO_MEMORY
# As the first release began a header.
OLD = "// 1 rule compiled by Charade. To change them, edit their source and compile it again.\n"

# Every allocation of every command takes minutes, so by default a long run has an even sample of
# its allocations failed. FAULT_RUNS=1000000 fails them all.
RUNS = int(os.environ.get("FAULT_RUNS", 12 if SANITIZED else 50))

DESCRIPTION = """
attribute sky: sun | cloud | rain
attribute heat: low < medium < high
attribute part: top(leaf | stem) | root
attribute wet: boolean
attribute play: go | stay
attribute chill = max(wind - 2, 0) / 3
axiom if sky = rain then wet
axiom never chill > 100
goal play
example first: sky = sun, heat = low, part = root, not wet, play = stay
examples "days.csv"
"""
DAYS = "sky,heat,part,wet,wind,play\n" + 3 * (
    "sun,high,leaf,false,1.5,go\nsun,medium,stem,false,2,go\ncloud,high,leaf,true,3,go\n"
    "rain,high,root,true,1,stay\ncloud,low,stem,false,30,stay\nrain,?,leaf,?,?,stay\n"
)
ARFF = "@relation r\n@attribute a {x,y}\n@attribute n numeric\n@data\nx,1\n{0 y, 1 2}\n"


class FaultTest(CharadeTest):
    def setUp(self):
        super().setUp()
        self.write("days.charade", DESCRIPTION)
        self.write("days.csv", DAYS)
        self.write("two.arff", ARFF)

    def snapshot(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def restore(self, files):
        for name, content in self.snapshot().items():
            if name not in files:
                (self.folder / name).unlink()
            elif files[name] != content:
                self.write(name, files[name])


class Allocations(FaultTest):
    def attempt(self, command, position, before):
        """The result and the files that it left, or None if there are not so many allocations."""
        self.restore(before)
        # libxml2 itself leaks when some of its allocations fail.
        leaks = not any(str(word).endswith(("ruleml", "dmn")) for word in command)
        environment = {
            **os.environ,
            "LD_PRELOAD": str(BUILT / "libfailing_malloc.so"),
            "ASAN_OPTIONS": f"verify_asan_link_order=0:detect_leaks={leaks:d}",
            "FAIL_ALLOCATION": str(position),
            "LC_ALL": "C",  # setlocale leaks when it cannot load another
        }
        result = self.execute(*command, status=None, env=environment, errors="replace")
        files = self.snapshot()
        return (result, files) if files.pop("failed", None) is not None else None

    def fail_each(self, *command):
        for name in ("out.charade", "out.c", "out.h", "out"):
            self.write(name, OLD)
        before = self.snapshot()
        whole = self.execute(*command).stdout, self.snapshot()
        stride = 1
        while self.attempt(command, stride * RUNS, before):
            stride = stride * 2 + 1
        position, faults = 1, []
        while attempt := self.attempt(command, position, before):
            result, files = attempt
            if result.returncode == 0:
                # The C library does without a buffer that it cannot get.
                fine = (result.stdout, files) == whole
            elif command[0] == CLIENT:
                fine = (result.returncode, result.stderr) == (NO_MEMORY, "")
                fine &= files in (before, whole[1])
            else:
                fine = (result.returncode, files) == (1, before)
                fine &= "memory" in result.stderr.lower() and "Sanitizer" not in result.stderr
            if not fine:
                faults.append(f"{position}: exit {result.returncode}: {result.stderr[-300:]}")
            position += stride
        self.restore(before)
        self.assertGreater(position, 5)
        self.assertFalse(faults, f"FAIL_ALLOCATION for {command}:\n" + "\n".join(faults[:9]))

    def test_learning(self):
        self.charade("learn", "days.charade", "--method", "exact", "-o", "oracle.charade")
        for flags in [
            ("--method", "exact"),
            ("--method", "approximate"),
            ("--method", "list", "--balance"),
            ("--points", "--max-rules", 2),
            ("--method", "kcnf", "--goal", "play=go"),
            ("--method", "dnf", "--goal", "play=go", "--answers", "/dev/null")
            + ("--oracle-program", "sed -u 's/.*/yes/'"),
        ]:
            with self.subTest(flags):
                self.fail_each(CHARADE, "learn", "days.charade", *flags, "-o", "out.charade")

    def test_learning_without_a_goal(self):
        rows = [f"{i % 3},{'abc'[i % 3]},{'xy?'[i % 3 if i % 7 else 0]}\n" for i in range(90)]
        self.write("t.csv", "n,p,q\n" + "".join(rows))
        self.write("b.csv", "".join(f"a{i % 40}x,b{i % 40}x,c{i % 8}x\n" for i in range(240)))
        limits = ["--min-support", 2, "--max-premise", 2, "-o", "out.charade"]
        for flags in [
            ("t.csv",),
            ("t.csv", "--min-confidence", 0.5),
            ("b.csv", "--baskets", "--min-confidence", 0.5),
        ]:
            with self.subTest(flags):
                self.fail_each(CHARADE, "learn", *flags, *limits)

    def test_compiling(self):
        self.charade("learn", "days.charade", "-o", "rules.charade")
        self.charade("compile", "rules.charade", "-o", "rules.ruleml")
        for target in ("c", "clips", "json", "ruleml", "dmn", "sql", "html"):
            with self.subTest(target):
                self.fail_each(CHARADE, "compile", "rules.charade", "--to", target, "-o", "out.c")
        with self.subTest("indicators"):
            stored = ROOT / "tests" / "cases" / "stored-0.2-associations.charade"
            self.fail_each(CHARADE, "compile", stored, "--to", "sql", "-o", "out")
        with self.subTest("from RuleML"):
            self.fail_each(CHARADE, "compile", "rules.ruleml", "-o", "out")

    def test_the_other_commands(self):
        self.charade("learn", "days.charade", "-o", "rules.charade")
        for command in [
            ("run", "rules.charade", "days.csv", "--explain", "-o", "out"),
            ("check", "rules.charade", "days.csv"),
            ("eval", "days.csv", "--goal", "play", "--folds", 2, "--json", "-o", "out"),
            ("eval", "days.csv", "--goal", "play", "--test", "days.csv", "-o", "out"),
            ("diff", "rules.charade", "rules.charade", "days.csv"),
            ("describe", "two.arff", "-o", "out"),
        ]:
            with self.subTest(command[0]):
                self.fail_each(CHARADE, *command)

    def test_the_library(self):
        self.fail_each(CLIENT, "days.csv", "out.charade", "c", "goal", "play")


class Interruptions(FaultTest):
    def setUp(self):
        super().setUp()
        for name in ("out.charade", "out.c", "out.h"):
            self.write(name, OLD)
        self.before = self.snapshot()

    def test_a_full_disk(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for command in [
            (CHARADE, "learn", "days.charade", "-o", "out.c"),
            (CHARADE, "learn", "days.charade", "-o", "new.charade"),
            (CHARADE, "describe", "days.csv", "-o", "out.charade"),
            (CLIENT, "days.charade", "out.charade", "json"),
        ]:
            result = self.execute(*command, status=1, preexec_fn=limit_files)
            self.assertIn("cannot write it", result.stdout + result.stderr)
            self.assertEqual(self.snapshot(), self.before)
        result = self.execute("sh", "-c", '"$0" learn days.charade >/dev/full', CHARADE, status=1)
        self.assertIn("No space left", result.stderr)

    def test_a_signal_while_learning(self):
        # An oracle that never answers holds the program after it has opened its output.
        sample = ROOT / "samples" / "configuration" / "valid.csv"
        command = [CHARADE, "learn", sample, "--method", "dnf", "--oracle-program", "sed d"]
        for number in (signal.SIGINT, signal.SIGTERM):
            with subprocess.Popen(
                [*command, "-o", "out.c"],
                cwd=self.folder,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process:
                while len(os.listdir(self.folder)) < len(self.before) + 2:
                    self.assertIsNone(process.poll())
                    time.sleep(0.01)
                process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(self.snapshot(), self.before)
