"""The k-CNF and DNF learners, through the command line."""

import itertools
import json
import random
import signal
import subprocess
import sys

from harness import CHARADE, ROOT, SANITIZED, CharadeTest

KCNF = ("--method", "kcnf")
DNF = ("--method", "dnf")


def table(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows])


def cube(count):
    return list(itertools.product((0, 1), repeat=count))


class PacTest(CharadeTest):
    def rules(self, *arguments, **options):
        """The bodies of the learned rules; the whole result is left in out.charade."""
        self.log = self.charade("learn", *arguments, "-o", "out.charade", **options).stderr
        self.text = (self.folder / "out.charade").read_text()
        lines = [line for line in self.text.splitlines() if line.startswith("rule ")]
        return [line.split(": ", 1)[1].split(" covers")[0] for line in lines]

    def column(self, name, cases):
        self.write("cases.csv", cases)
        return [row[name] for row in self.answers("out.charade", "cases.csv")]

    def refusal(self, *arguments, **options):
        return self.charade("learn", *arguments, status=1, **options).stderr


class Kcnf(PacTest):
    def test_each_spelling_of_a_flag_and_a_constant_column(self):
        for no, yes in [("0", "1"), ("false", "true"), ("no", "yes"), ("N", "Y")]:
            with self.subTest(yes):
                every = [[(no, yes)[bit] for bit in row] for row in cube(3)]
                valid = [[a, b, c] for a, b, c in every if c == yes and (a, b) != (yes, no)]
                self.write("valid.csv", table("abc", valid))
                self.assertEqual(len(self.rules("valid.csv", *KCNF)), 2)
                conflicts = self.column("conflict", table("abc", every))
                self.assertEqual([not text for text in conflicts], [row in valid for row in every])

    def test_an_unknown_neither_deletes_nor_violates(self):
        self.write("valid.csv", "a,b\n0,0\n0,1\n1,1\n1,?\n?,0\n")
        self.assertEqual(self.rules("valid.csv", *KCNF), ["never a = 1 and b = 0"])
        self.assertEqual(
            self.column("conflict", "a,b\n1,?\n1,0\n"), ["", "breaks r1 (never a = 1 and b = 0)"]
        )

    def test_a_goal_is_defined_for_accepted_and_rejected_cases(self):
        cases = table("abc", cube(3))
        truth = [bool((a or b) and not (b and c)) for a, b, c in cube(3)]
        for others, rejected in [(["bad"], "bad"), (["bad", "worse"], "?"), ([], "not good")]:
            with self.subTest(others):
                rows = [
                    (*row, label)
                    for row, good in zip(cube(3), truth, strict=True)
                    for label in (["good"] if good else others)
                ]
                self.write("all.csv", table("abcy", rows))
                self.rules("all.csv", *KCNF, "--goal", "y=good")
                expected = ["good" if good else rejected for good in truth]
                self.assertEqual(self.column("y", cases), expected)
                self.charade("check", "out.charade", "all.csv")

    def test_the_goal_as_people_type_it(self):
        self.write("t.csv", "a,E\u0301tat,x=y\n0,Bon,true\n1,Mauvais,false\n")
        for goal, rule in [("\u00e9tat = bon", "= Bon"), ("X=Y=0", "= false")]:
            self.assertIn(rule, self.rules("t.csv", *KCNF, "--goal", goal)[-1])

    def test_accepted_negatives_are_located(self):
        self.write("parity.csv", table("abcy", [(*row, sum(row) % 2) for row in cube(3)]))
        self.rules("parity.csv", *KCNF, "--goal", "y")
        self.assertIn("parity.csv:2: warning: this negative example is accepted", self.log)
        self.assertIn("accept 4 of the 4 negative examples: the target is not a 2-CNF", self.log)
        self.assertIn("The target is not a 2-CNF", self.text)
        self.rules("parity.csv", *KCNF, "--goal", "y", "--max-premise", 3)
        self.assertIn("accept none of the 4", self.log)

    def test_what_an_axiom_derives_does_not_reject_an_example(self):
        self.write(
            "d.charade",
            "attribute x: a | b | c\nattribute p: boolean\naxiom if p then x != a\n"
            "example e1: p\nexample e2: not p, x = a\n",
        )
        self.rules("d.charade", *KCNF)
        self.assertEqual(self.column("conflict", "x,p\n?,true\na,false\n"), ["", ""])

    def test_numbers_keep_to_their_range_and_identifiers_are_left_out(self):
        rows = [(row, f"unit{row}", 10 + row * 7 % 31) for row in range(100)]
        self.write("valid.csv", table(["row", "serial", "volts"], rows))
        self.assertEqual(self.rules("valid.csv", *KCNF), ["never volts < 10", "never volts > 40"])

    def test_the_guarantee_is_in_the_summary_and_the_file(self):
        generator = random.Random(1)
        rows = [[generator.getrandbits(1) for _ in range(12)] for _ in range(500)]
        self.write("valid.csv", table("abcdefghijkl", rows))
        self.rules("valid.csv", *KCNF, "--epsilon", 0.05)
        for text in (self.log, self.text):
            for figure in ("L(20, 288) = 6315", "11640", "553080", "4053", "3951", "independent"):
                self.assertIn(figure, text)
        self.write("few.csv", table("abcdefghijkl", rows[:9]))
        self.rules("few.csv", *KCNF)
        self.assertIn("vacuous", self.text)

    def test_a_pipe_gives_the_same_result(self):
        valid = table("abc", cube(3)[:5])
        self.write("valid.csv", valid)
        from_file = self.charade("learn", "valid.csv", *KCNF).stdout
        self.assertEqual(self.charade("learn", "-", *KCNF, stdin=valid).stdout, from_file)

    def test_the_header_is_named_once_however_often_the_table_is_read(self):
        self.write("valid.csv", "Builds\n\nkind,size\nx,1.5\ny,2.5\n")
        self.assertEqual(self.charade("learn", "valid.csv", *KCNF).stderr.count("the header"), 1)

    def test_memory_does_not_grow_with_the_examples(self):
        if SANITIZED:
            self.skipTest("the sanitizers hold on to freed memory")

        def kilobytes(repeats, source):
            text = "a,b,c,d,e,f,g,h\n" + table(cube(8)[0], cube(8)[1:200]) * repeats
            self.write("valid.csv", text)
            command = ("time", "-f", "%M", CHARADE, "learn", source, *KCNF, "-q", "--threads", 1)
            return int(self.execute(*command, stdin=text if source == "-" else "").stderr)

        for source in ("valid.csv", "-"):
            self.assertLess(kilobytes(5000, source), kilobytes(1000, source) + 8000)

    def test_refusals(self):
        self.write("wide.csv", table([f"x{i}" for i in range(2000)], [[0] * 2000, [1] * 2000]))
        self.assertIn("use --max-premise 2", self.refusal("wide.csv", *KCNF, "--max-premise", 3))
        self.write("codes.csv", table(["code"], [[f"c{i // 2}"] for i in range(6000)]))
        self.assertIn("'code' has too many values", self.refusal("codes.csv", *KCNF))
        self.write("t.csv", "a,y\n0,p\n1,q\n")
        self.assertIn("--goal 'y=p'", self.refusal("t.csv", *KCNF, "--goal", "y"))
        self.assertIn("more than 1 rule", self.refusal("t.csv", *KCNF, "--max-rules", 1))
        self.write("none.csv", "a,y\n0,0\n1,0\n")
        self.assertIn("no positive example", self.refusal("none.csv", *KCNF, "--goal", "y"))


ORACLE_PROGRAM = """
import json, sys
with open("asked", "w") as log:
    for line in sys.stdin:
        log.write(line)
        log.flush()
        case = json.loads(line)
        print("yes" if case["a"] and case["b"] or case["c"] else "no", flush=True)
"""


class Dnf(PacTest):
    TERMS = ["if c = 1 then positive", "if a = 1 and b = 1 then positive"]

    def setUp(self):
        super().setUp()
        self.truth = [bool(a and b or c) for a, b, c, _ in cube(4)]
        self.write("good.csv", table("abcd", itertools.compress(cube(4), self.truth)))

    def program(self, source):
        self.write("the oracle.py", source)
        return ("--oracle-program", f"{sys.executable} 'the oracle.py'")

    def test_a_rule_file_over_booleans_answers_for_a_table_of_digits(self):
        declarations = "".join(f"attribute {name}: boolean\n" for name in ("a", "b", "c", "ok"))
        rules = "rule r1: if a and b then ok\nrule r2: if c then ok\n"
        self.write("oracle.charade", declarations + rules)
        self.rules("good.csv", *DNF, "--oracle", "oracle.charade")
        self.assertEqual(
            self.column("ok", table("abcd", cube(4))), [str(good).lower() for good in self.truth]
        )
        self.charade("check", "out.charade", "good.csv")

    def test_a_program_is_never_asked_twice(self):
        self.assertEqual(
            self.rules("good.csv", *DNF, *self.program(ORACLE_PROGRAM))[:2], self.TERMS
        )
        asked = (self.folder / "asked").read_text().splitlines()
        self.assertEqual(len(asked), len(set(asked)))
        self.assertIn(f"with {len(asked)} oracle calls", self.log)
        self.assertLessEqual(len(asked), 2 * 4)
        self.assertEqual(json.loads(asked[0]), dict.fromkeys("abcd", False))

    def test_programs_that_fail(self):
        for source, cause in [
            ("input(); print('maybe')", "answered 'maybe'"),
            ("while input(): print('no', flush=True)", "good.csv:2: error: the oracle says no"),
            ("pass", sys.executable),
        ]:
            self.assertIn(cause, self.refusal("good.csv", *DNF, *self.program(source)))
        slow = self.program("import time; time.sleep(200)")
        self.assertIn("0.1 s", self.refusal("good.csv", *DNF, *slow, "--oracle-timeout", 0.1))

    def converse(self, most):
        """Answers as the expert, and interrupts at the question after `most`."""
        command = [CHARADE, "learn", "good.csv", *DNF]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        asked = []
        with subprocess.Popen(command, cwd=self.folder, text=True, **pipes) as process:
            seen = ""
            while letter := process.stderr.read(1):
                seen += letter
                if not seen.endswith("[y/n] "):
                    continue
                if len(asked) == most:
                    process.send_signal(signal.SIGINT)
                    break
                asked.append(seen.splitlines()[-1])
                good = "a = 1, b = 1" in asked[-1] or "c = 1" in asked[-1]
                print("y" if good else " No", file=process.stdin, flush=True)
                seen = ""
            return asked, process.stdout.read()

    def test_an_interrupted_expert_goes_on_where_they_stopped(self):
        before, _ = self.converse(2)
        after, result = self.converse(100)
        self.assertEqual((len(before), set(before) & set(after)), (2, set()))
        for term in self.TERMS:
            self.assertIn(term, result)
        self.assertEqual(self.converse(0), ([], result))

    def test_a_mistaken_no_is_corrected_in_the_file_that_the_error_names(self):
        self.write("one.csv", "a,b,ok\n1,0,true\n0,0,false\n0,1,false\n")
        advice = "change its 'no' to 'yes' in one.csv.answers"
        self.assertIn(advice, self.refusal("one.csv", "-g", "ok", *DNF, stdin="n\n" * 9))
        self.assertIn(advice, self.refusal("one.csv", "-g", "ok", *DNF, stdin=""))
        kept = self.folder / "one.csv.answers"
        *others, last = kept.read_text().splitlines(keepends=True)
        kept.write_text("".join(others) + last.replace("no", "yes", 1))
        self.assertEqual(self.rules("one.csv", "-g", "ok", *DNF)[0], "if a = 1 then ok = true")

    def test_the_end_of_input_and_a_file_that_is_not_answers(self):
        self.assertIn("no answer", self.refusal("good.csv", *DNF, stdin="what?\n"))
        before = (self.folder / "good.csv").read_text()
        self.assertIn("not an answer", self.refusal("good.csv", *DNF, "--answers", "good.csv"))
        self.assertEqual((self.folder / "good.csv").read_text(), before)

    def test_every_kind_of_attribute_is_lowered_as_far_as_it_goes(self):
        declarations = (
            "attribute rank: a < b < c < d\nattribute part: top(leaf | stem) | root\n"
            "attribute age: number cuts 10, 30\nattribute size: number\n"
            "attribute hue: red | blue\nattribute ok: boolean\n"
        )
        terms = [
            "if rank >= c and part = top and age > 10 then ok",
            "if size >= 5 and hue = red then ok",
        ]
        rules = "".join(f"rule r{i}: {term}\n" for i, term in enumerate(terms))
        self.write("oracle.charade", declarations + rules)
        self.write(
            "t.csv",
            "rank,part,age,size,hue,ok\n?,leaf,50,1,blue,true\nd,leaf,50,1,blue,true\n"
            "a,root,1,9,red,true\nb,stem,20,5,red,true\nb,stem,20,4,red,false\n",
        )
        (self.folder / "sub").mkdir()
        controls = 'goal ok\nexamples "../t.csv"\noption oracle "../oracle.charade"\n'
        self.write("sub/d.charade", declarations + controls)
        self.assertEqual(self.rules("sub/d.charade", *DNF)[:2], terms)
        self.assertIn("left out 1 positive example", self.log)


class Samples(PacTest):
    def test_the_tables_are_what_their_scripts_print(self):
        for script, name in [
            ("configuration/generate.py", "configuration/valid.csv"),
            ("network/simulate.py", "network/transitions.csv"),
        ]:
            printed = self.execute(sys.executable, ROOT / "samples" / script).stdout
            self.assertEqual(printed, (ROOT / "samples" / name).read_text())

    def test_the_configuration_validator(self):
        sample = ROOT / "samples" / "configuration"
        self.assertEqual(
            self.rules(sample / "board.charade"),
            [
                "never chip != m7 and clock_mhz > 120",
                "never flash = small and display",
                "never radio = none and ota",
                "never radio = wifi and battery",
                "never not tls and ota",
            ],
        )
        self.charade("check", "out.charade", sample / "valid.csv")
        for target in ("c", "clips"):
            self.charade("verify", "out.charade", sample / "proposed.csv", "--to", target)

    def test_the_network_gives_back_its_activation_conditions(self):
        inhibitions = {
            "a": ["not signal", "a", "d"],
            "b": ["b", "not a and not c"],
            "c": ["c", "not signal and not a", "not b and d"],
            "d": ["not b", "not c", "d"],
        }
        for gene, terms in inhibitions.items():
            learned = self.rules(ROOT / "samples/network/genes.charade", "--goal", f"{gene}_on")
            self.assertEqual(learned[:-1], [f"if {term} then not {gene}_on" for term in terms])
