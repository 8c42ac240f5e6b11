"""The manual's examples run as tests.

A fenced block marked `file=NAME` is written to NAME. In a `console` block each `$` line is run,
and what it prints must be the lines that follow; a line `...` stands for any lines.
"""

import os
import re
import subprocess
from pathlib import Path

from harness import CHARADE, ROOT, CharadeTest

BLOCK = re.compile(r"^```(\S*)(?: file=(\S+))?\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "samples/README.md"]


def pattern_of(expected):
    lines = expected.splitlines()
    return "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in lines)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class DocsTest(CharadeTest):
    def run_page(self, page, folder):
        (folder / "samples").symlink_to(ROOT / "samples")
        path = f"{Path(CHARADE).parent}:{os.environ['PATH']}"
        ran = 0
        for language, name, body in BLOCK.findall(page.read_text()):
            if name:
                (folder / name).write_text(body)
            for command, expected in COMMAND.findall(body) if language == "console" else []:
                printed = subprocess.run(
                    ["bash", "-c", command],
                    cwd=folder,
                    env={**os.environ, "PATH": path},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    encoding="utf-8",
                    timeout=120,
                ).stdout
                printed += "\n" if printed and not printed.endswith("\n") else ""
                if not re.fullmatch(pattern_of(expected), printed):
                    self.assertEqual(printed, expected, f"{page.name}: {command}")
                ran += 1
        return ran

    def test_examples_print_what_the_pages_show(self):
        ran = 0
        for index, page in enumerate(PAGES):
            with self.subTest(page=page.name):
                folder = self.folder / str(index)
                folder.mkdir()
                ran += self.run_page(page, folder)
        self.assertGreater(ran, 20)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = BLOCK.sub("", page.read_text())
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, file=file, anchor=anchor):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))
