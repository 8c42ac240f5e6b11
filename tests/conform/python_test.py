"""The Python package, installed by pip into fresh environments, where python/tests then run."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import ROOT, CharadeTest

PYTHON = Path(os.environ["CHARADE_PYTHON"]) / "bin" / "python"
OLDEST_PYTHON = Path(os.environ["CHARADE_OLDEST_PYTHON"]) / "bin" / "python"
OFFLINE = "--no-index", "--find-links=wheels", "--no-cache-dir", "--disable-pip-version-check"


class PythonTest(CharadeTest):
    def setUp(self):
        super().setUp()
        self.succeed(PYTHON, Path(__file__).parent / "wheelhouse.py", "wheels", "scikit-build-core")

    def succeed(self, *command):
        """With no time limit, since pip compiles the whole library."""
        settings = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()), "SKBUILD_BUILD_DIR": "build"}
        settings["PYTHONPATH"] = str(ROOT / "tests" / "support")
        result = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode, 0, result.stdout[-8000:])
        return result.stdout

    def checkout(self):
        """A repository of the files as they are now."""
        copy = self.folder / "checkout"
        listed = self.succeed("git", "-C", ROOT, "ls-files", "-zco", "--exclude-standard")
        for name in listed.split("\0"):
            if (ROOT / name).is_file():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, copy / name)
        author = "-c", "user.name=test", "-c", "user.email=test@example.com"
        for command in ["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]:
            self.succeed("git", "-C", copy, *command)
        return copy

    def install(self, source, base=PYTHON):
        """Gives the environment's Python, once the sources are gone."""
        bare = "--clear", "--system-site-packages", "--without-pip"
        self.succeed(base, "-m", "venv", *bare, "fresh")
        python = self.folder / "fresh" / "bin" / "python"
        self.succeed(python, "-m", "pip", "install", *OFFLINE, source)
        shutil.rmtree(self.folder / "checkout", ignore_errors=True)
        found = self.succeed(python, "-c", "import charade; print(charade.__file__)")
        package = Path(found.strip()).parent
        self.assertIn(self.folder.resolve() / "fresh", package.resolve().parents)
        self.assertTrue((package / "py.typed").exists() and (package / "_core.pyi").exists())
        return python

    def run_tests(self, python, pattern):
        folder = ROOT / "python" / "tests"
        said = self.succeed(python, "-m", "unittest", "discover", "-s", folder, "-p", pattern)
        self.assertRegex(said, r"Ran [1-9]")

    def test_from_a_wheel(self):
        self.succeed(
            PYTHON, "-m", "pip", "wheel", *OFFLINE, "--no-deps", self.checkout() / "python"
        )
        (wheel,) = self.folder.glob("charade-*-abi3-*.whl")
        for base in PYTHON, OLDEST_PYTHON:
            with self.subTest(base):
                self.run_tests(self.install(wheel, base), "*_test.py")

    def test_from_a_git_url(self):
        url = f"git+{self.checkout().as_uri()}#subdirectory=python"
        self.run_tests(self.install(url), "manual_test.py")
