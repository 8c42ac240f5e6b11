"""Help, usage errors, and what is shown on a terminal."""

import os
import pty
import subprocess

from harness import CHARADE, ROOT, CharadeTest

PEOPLE = ROOT / "samples" / "people.charade"
COMMANDS = ["learn", "compile", "run", "check", "diff", "eval", "verify", "describe"]


class UsageTest(CharadeTest):
    def on_terminal(self, *arguments, until=None, **environment):
        """What the program writes to standard error when that is a terminal."""
        ours, theirs = pty.openpty()
        command = [CHARADE, *map(str, arguments)]
        environment = {"TERM": "xterm", **environment}
        shown = b""
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment
        ) as program:
            os.close(theirs)
            try:
                while until is None or until not in shown:
                    shown += os.read(ours, 4096)
            except OSError:
                pass  # the program closed the terminal
            program.kill()
        os.close(ours)
        return shown

    def test_help_has_examples_for_each_command(self):
        overview = self.charade("--help").stdout
        for command in COMMANDS:
            self.assertIn(f"  charade {command} ", overview)
            self.assertIn(
                f"Examples:\n  charade {command} ", self.charade(command, "--help").stdout
            )
        self.assertRegex(self.charade("--version").stdout, r"^charade \d+\.\d+\.\d+\n$")

    def test_bad_usage_exits_2_and_says_why(self):
        for arguments, cause in (
            ([], "Usage:"),
            (["lern"], "did you mean 'learn'?"),
            (["learn"], "usage: charade learn INPUT"),
            (["learn", PEOPLE, "--gaol", "x"], "no option --gaol; did you mean 'goal'?"),
            (["learn", PEOPLE, "-x"], "no option -x"),
            (["learn", PEOPLE, "--goal"], "'goal' needs a value"),
            (["learn", PEOPLE, "--negation=3"], "--negation takes no value"),
            (["learn", PEOPLE, "--min-support", "0"], "a whole number from 1"),
            (["learn", PEOPLE, "--size", "huge"], "small|medium|large"),
            (["learn", PEOPLE, "--to", "cobol"], "no format 'cobol'"),
            (["compile", PEOPLE, "--explain"], "'charade compile' has no option --explain"),
        ):
            result = self.charade(*arguments, status=2)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_quiet_leaves_only_the_result(self):
        loud, quiet = self.charade("learn", PEOPLE), self.charade("learn", PEOPLE, "--quiet")
        self.assertIn("19 exact rules", loud.stderr)
        self.assertEqual((quiet.stdout, quiet.stderr), (loud.stdout, ""))

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.assertIn(b"\033[1;31merror", self.on_terminal("lern"))
        self.assertNotIn(b"\033", self.on_terminal("lern", NO_COLOR="1"))
        self.assertNotIn("\033", self.charade("lern\033[2J", status=2).stderr)

    def test_long_work_shows_a_progress_bar(self):
        table = ROOT / "samples" / "soybean" / "plants.csv"
        limits = ["--min-support", 1, "--max-premise", 99, "--negation", "--threads", 1]
        self.assertRegex(
            self.on_terminal("learn", table, *limits, until=b"%"), rb"searching \[.*\] +\d+%"
        )

    def test_the_file_is_written_even_if_nobody_reads_the_messages(self):
        reading, writing = os.pipe()
        os.close(reading)
        subprocess.run([CHARADE, "learn", PEOPLE, "-o", "out"], cwd=self.folder, stderr=writing)
        os.close(writing)
        self.assertEqual(os.listdir(self.folder), ["out"])

    def test_a_flag_of_another_method_is_pointed_out(self):
        self.assertIn(
            "--size has no effect", self.charade("learn", PEOPLE, "--size", "small").stderr
        )
        result = self.charade("learn", PEOPLE, "--size", "small", "--goal", "class")
        self.assertNotIn("no effect", result.stderr)

    def test_a_table_is_not_taken_for_rules(self):
        table = self.write("t.csv", "a,b\nx,y\n")
        for arguments in (["compile"], ["check"], ["run", table], ["verify", "--to", "c"]):
            result = self.charade(arguments[0], table, *arguments[1:], status=1)
            self.assertIn("a table has no rules", result.stderr)

    def test_idle_threads_soon_sleep_unless_the_user_says_otherwise(self):
        for wish, spins in [
            ({}, 10000),
            ({"GOMP_SPINCOUNT": "7"}, 7),
            ({"OMP_WAIT_POLICY": "passive"}, 0),
        ]:
            shown = self.charade("--version", env={"OMP_DISPLAY_ENV": "verbose", **wish}).stderr
            if "GOMP_STACKSIZE" not in shown:
                self.skipTest("the OpenMP runtime is not GNU's")
            self.assertIn(f"GOMP_SPINCOUNT = '{spins}'", shown)

    def test_eval_writes_json_to_a_json_file(self):
        self.charade("eval", PEOPLE, "--goal", "class", "--folds", 3, "-o", "e.json")
        self.assertIn('"accuracy"', (self.folder / "e.json").read_text())
