"""The line of progress. Work is made long by holding back its input until the line has shown."""

import os
import pty
import re
import subprocess
from contextlib import suppress

from harness import CHARADE, CharadeTest

TABLE = "a,b,c\n1,0,1\n1,1,1\n0,1,0\n0,0,0\n"
RULES = "attribute a: boolean\nattribute c: boolean\ngoal c\nrule if a then c\n"
ERASE = "\r\033[K"
LINE = re.escape(ERASE) + r"[a-z]+, \d+ s[^\r\n]*"


class ProgressTest(CharadeTest):
    def start(self, arguments, term="xterm"):
        """Runs the program on a terminal, and gives it with our end of that."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        program = subprocess.Popen(
            [CHARADE, *arguments.split()],
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=theirs,
            stderr=theirs,
            env={**os.environ, "TERM": term},
        )
        self.addCleanup(program.kill)
        os.close(theirs)
        return program, ours

    def finish(self, program, terminal):
        program.communicate(TABLE.encode())
        shown = b""
        with suppress(OSError):  # the terminal is closed
            while more := os.read(terminal, 4096):
                shown += more
        return shown.decode()

    def test_long_work_shows_a_line_that_is_erased_before_anything_else(self):
        self.write("rules.charade", RULES)
        activities = {
            "learn -": "learning",
            "learn - --goal c": "learning",
            "learn - --method kcnf": "learning",
            "learn - --goal typo": "learning",
            "eval - --goal c --folds 2": "evaluating",
            "run rules.charade -": "running",
            "check rules.charade -": "checking",
            "verify rules.charade - --to ruleml": "verifying",
            "diff rules.charade rules.charade -": "comparing",
            "describe -": "describing",
        }
        # These start first, so they have waited longest.
        silent = [self.start("learn - --quiet"), self.start("learn -", term="dumb")]
        started = {arguments: self.start(arguments) for arguments in activities}
        for arguments, (program, terminal) in started.items():
            with self.subTest(arguments):
                shown = os.read(terminal, 4096).decode() + self.finish(program, terminal)
                self.assertTrue(shown.startswith(f"{ERASE}{activities[arguments]}, "), shown)
                plain = self.finish(*self.start(arguments, term="dumb"))
                lasting = re.sub(f"({LINE})+{re.escape(ERASE)}|\033\\[[0-9;]*m", "", shown)
                self.assertEqual(lasting, plain)
        for program, terminal in silent:
            self.assertNotIn("\033", self.finish(program, terminal))
