"""What -o and charade_save write, and what they leave alone."""

from pathlib import Path

from harness import CHARADE, ROOT, CharadeTest
from systems import CLASSIFIER

CLIENT = Path(CHARADE).parent / "tests" / "library" / "library_client"
PEOPLE = ROOT / "samples" / "people.charade"


class Output(CharadeTest):
    def setUp(self):
        super().setUp()
        self.rules = self.charade("learn", PEOPLE).stdout

    def link_to(self, descriptor):
        """A link like /dev/stdout. A faulty program, run as root, could replace the real one."""
        (self.folder / f"fd{descriptor}").symlink_to(f"/dev/fd/{descriptor}")
        return f"fd{descriptor}"

    def shell(self, script, status=0):
        """In the script, `learn` is the program and `save FILE` the library, on one sample."""
        learn = f'learn() {{ "{CHARADE}" learn "{PEOPLE}" "$@"; }}'
        save = f'save() {{ "{CLIENT}" "{PEOPLE}" "$1" json; }}'
        return self.execute("sh", "-c", f"{learn}; {save}; {script}", status=status)

    def read(self, name):
        return (self.folder / name).read_text()

    def test_closed_streams_change_no_file(self):
        for closed in ("2>&-", "<&- 2>&-", ">&- 2>&-", "<&- >&- 2>&-"):
            with self.subTest(closed):
                self.shell(f"learn -o out {closed}")
                self.assertEqual(self.read("out"), self.rules)

    def test_using_a_closed_stream_is_an_error(self):
        self.write("r.charade", CLASSIFIER)
        for script, cause in [
            ("learn >&-", "cannot write"),
            (f"learn -o {self.link_to(1)} >&-", "cannot write"),
            (f'"{CHARADE}" run r.charade - -o out <&-', "cannot read"),
        ]:
            self.assertIn(cause, self.shell(script, status=1).stderr)

    def test_an_open_descriptor_is_written_where_it_stands(self):
        for path, number in [("/dev/fd/1", 1), *((self.link_to(n), n) for n in (1, 2, 7))]:
            script = f"{{ echo a >&{number}; learn --quiet -o {path}; echo z >&{number}; }}"
            for arrow, kept in ((">>", "old\n"), (">", "")):
                with self.subTest(path=path, arrow=arrow):
                    self.write("log", "old\n")
                    self.shell(f"{script} {number}{arrow} log")
                    self.assertEqual(self.read("log"), f"{kept}a\n{self.rules}z\n")
        self.write("log", "# old\n")
        self.shell("save /dev/fd/7 7>> log")
        self.assertEqual(self.read("log"), "# old\n" + self.rules)

    def test_links_stay_links(self):
        (self.folder / "sub").mkdir()
        for name, target in [("first", "sub/second"), ("sub/second", "new"), ("loop", "loop")]:
            (self.folder / name).symlink_to(target)
        for _ in ("dangling", "existing"):
            self.shell("learn -o first")
            self.assertEqual(self.read("sub/new"), self.rules)
            self.write("sub/new", "old")
        self.assertIn("cannot write", self.shell("learn -o loop", status=1).stderr)

    def test_only_a_header_of_our_own_is_replaced(self):
        for ours in ("", self.shell("learn --to c").stdout.replace("\n", "\r\n")):
            self.write("app.h", ours)
            self.shell("learn -o app.c")
            self.assertIn("app_run", self.read("app.h"))
        self.write("app.c", "old")
        for theirs in ("int app(void);\n", "// Wraps 2 rules compiled by Charade.\n", "\n\nint a;"):
            self.write("app.h", theirs)
            for script in ("learn -o app.c", "save app.c >&2"):
                self.assertRegex(self.shell(script, status=1).stderr, "app.h: .* did not write")
                self.assertEqual((self.read("app.c"), self.read("app.h")), ("old", theirs))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["app.c", "app.h"])

    def test_a_source_refuses_the_header_of_another_run(self):
        rules = "attribute x: {}\nattribute y: p | q\ngoal y\nrule if x = a then y = p\n"
        self.charade("compile", "-", "-o", "m.c", stdin=rules.format("a | b"))
        first = self.read("m.h")
        self.charade("compile", "-", "-o", "m.c", stdin=rules.format("b | a"))
        self.execute("cc", "-fsyntax-only", "m.c")
        self.write("m.h", first)
        refusal = self.execute("cc", "-fsyntax-only", "m.c", status=1).stderr
        self.assertIn("the header was not generated with this source", refusal)
