"""What the command-line tests share: the program, a scratch folder, and the reference data."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CHARADE = os.environ.get("CHARADE", str(ROOT / "build" / "charade"))
SANITIZED = bool(os.environ.get("CHARADE_SANITIZE"))

needs_shared = unittest.skipUnless(SHARED.is_dir(), "../shared is absent")


class CharadeTest(unittest.TestCase):
    """Each test runs in a folder of its own, `self.folder`."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def execute(self, *command, status=0, stdin="", **options):
        """Runs a program and asserts its exit status, unless `status` is None."""
        result = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=240,
            check=False,
            **options,
        )
        if status is not None:
            self.assertEqual(
                result.returncode, status, f"{command}\n{result.stdout[-2000:]}{result.stderr}"
            )
        return result

    def charade(self, *arguments, **options):
        return self.execute(CHARADE, *arguments, **options)

    def learned(self, *arguments):
        """The JSON form of what `learn` gives."""
        return json.loads(self.charade("learn", *arguments, "--to", "json").stdout)

    def answers(self, *arguments):
        """The rows that `run` gives."""
        return list(csv.DictReader(io.StringIO(self.charade("run", *arguments).stdout)))
