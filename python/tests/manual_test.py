"""The examples of docs/python.md and of the README."""

import contextlib
import doctest
import re

from harness import ROOT, CharadeTest


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / page).read_text(), re.M | re.S)


class ManualTest(CharadeTest):
    def setUp(self):
        super().setUp()
        (self.folder / "samples").symlink_to(ROOT / "samples")
        self.enterContext(contextlib.chdir(self.folder))

    def test_the_page_prints_what_it_shows(self):
        text = "\n".join(blocks("docs/python.md", "pycon"))
        test = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        said = []
        result = runner.run(test, out=said.append)
        self.assertEqual(result.failed, 0, "".join(said))
        self.assertGreater(result.attempted, 10)

    def test_the_readme_runs(self):
        names = {}
        exec("from sklearn.datasets import load_iris; X, y = load_iris(return_X_y=True)", names)
        (block,) = blocks("README.md", "python")
        exec(block, names)
        self.assertGreater(names["model"].score(names["X"], names["y"]), 0.9)
