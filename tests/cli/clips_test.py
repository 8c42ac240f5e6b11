"""The generated knowledge base in the real CLIPS: beside other rules, and in consultation."""

import re

from harness import CharadeTest
from systems import CLASSIFIER, CLINIC, ECHO, ODD, TRUTHS

ANIMALS = """
attribute hair:     boolean
attribute feathers: boolean
attribute stripes:  boolean
attribute swims:    boolean
attribute colour:   tawny | white
attribute group:    mammal | bird
attribute animal:   tiger | penguin
structure hair, feathers, stripes, swims, colour -> group -> animal
rule r1: if hair then group = mammal
rule r2: if feathers and not hair then group = bird
rule r3: if group = mammal and stripes then animal = tiger
rule r4: if group = bird and swims then animal = penguin
"""


class Clips(CharadeTest):
    def clips(self, rules, commands, stdin=""):
        self.charade("compile", self.write("model.charade", rules), "-o", "model.clp")
        self.write("run.bat", f'(load* "model.clp")\n{commands}\n(exit)\n')
        result = self.execute("clips", "-f2", "run.bat", stdin=stdin)
        self.assertNotRegex(result.stdout + result.stderr, r"\[[A-Z]+\d+\]")
        return result.stdout

    def consult(self, rules, *replies):
        """The attributes asked about, in order, and all that was printed."""
        said = self.clips(rules, "(consult)", "".join(f"{reply}\n" for reply in replies))
        return re.findall(r"^(\S+)\? \(", said, re.M), said

    def test_it_loads_beside_other_rules_and_holds_many_cases(self):
        self.charade("compile", self.write("b.charade", CLINIC), "-o", "b.clp", "--prefix", "farm")
        said = self.clips(
            CLASSIFIER,
            """
            (deffunction consult () (printout t "mine" crlf))
            (load* "b.clp")
            (defglobal ?*worn* = 0)
            (defrule r2 (model-answer (value worn)) => (bind ?*worn* (+ ?*worn* 1)))
            (defrule r1 (farm-answer (attribute remedy) (value ?v)) => (printout t ?v crlf))
            (loop-for-count (?i 1000) (assert (model-case (heat (mod ?i 100)))))
            (assert (model-case (id odd) (heat warm)) (farm-case (spots yellow)))
            (run)
            (printout t ?*worn* crlf)
            (consult)
            """,
        )
        self.assertEqual(
            sorted(said.splitlines()),
            [
                "200",
                "mine",
                "ventilate",
                "warning: case odd: warm is no value of heat, and counts as unknown",
            ],
        )

    def test_a_boolean_takes_the_words_of_tables(self):
        for word, truth in TRUTHS.items():
            self.assertIn(f"b = {truth}\n", self.consult(ECHO, word)[1])

    def test_odd_systems_agree_and_consult(self):
        for name, rules in ODD.items():
            with self.subTest(name):
                self.charade("verify", self.write("odd.charade", rules), "--to", "clips")
                self.assertRegex(self.consult(rules, "#2", "why", "1")[1], "rules? fired")

    def test_a_case_may_have_hundreds_of_attributes(self):
        rules = "".join(f"attribute a{i}: x | y\n" for i in range(600))
        rules += "rule r: if a598 = x and a300 != x then a599 = y\n"
        self.write("cases.csv", "a598,a300,a86,a44\nx,y,y,x\ny,x,x,y\n")
        self.charade("verify", self.write("wide.charade", rules), "cases.csv", "--to", "clips")

    def test_unread_slots_are_accepted_and_never_looked_at(self):
        rules = "".join(f"attribute a{i}: x | y\n" for i in range(2000))
        rules += "attribute day: date\nattribute part: top(leaf | stem) | root\n"
        rules += "attribute c: p | q\ngoal c\nrule r: if a77 = x then c = q\n"
        said = self.clips(
            rules,
            """
            (defrule show (model-answer (value ?v)) => (printout t ?v (model-inputs) crlf))
            (assert (model-case (a0 y) (a77 x) (a1999 other) (day 3) (part top)))
            (run)
            """,
        )
        self.assertEqual(said, "q(a77)\n")
        self.assertEqual(self.consult(rules, "x")[0], ["a77"])
        rows = [[f"a{i}" for i in range(2000)], ["x"] * 2000, ["y"] * 2000]
        self.write("cases.csv", "".join(",".join(row) + "\n" for row in rows))
        self.charade("verify", "model.charade", "cases.csv", "--to", "clips")

    def test_it_keeps_to_what_later_versions_accept(self):
        source = self.charade("compile", self.write("a.charade", CLINIC), "--to", "clips").stdout
        self.assertNotRegex(source, r"\((member|nth|length|subset|print|initial-fact)[ )]|werror")

    def test_a_value_that_clips_cannot_read_is_refused(self):
        rules = self.write("a.charade", 'attribute a: "x\by" | z\n')
        self.assertIn("backspace", self.charade("compile", rules, "--to", "clips", status=1).stderr)

    def test_consult_stops_once_no_answer_can_change_the_winner(self):
        asked, said = self.consult(CLASSIFIER, "95")
        self.assertEqual(asked, ["heat"])
        self.assertIn("state = broken (certainty 0.990)\nThese rules fired:\n", said)
        self.assertIn("  r3: if heat > 90 then state = broken (certainty 0.990)\n", said)
        # Noise would only tie with heat, and a tie goes to the value declared first.
        self.assertEqual(self.consult(CLASSIFIER, "80")[0], ["heat"])
        self.assertEqual(self.consult(CLASSIFIER, "50", "y")[0], ["heat", "noise"])

    def test_consult_follows_only_the_chains_that_are_alive(self):
        asked, said = self.consult(ANIMALS, "yes", "yes")
        self.assertEqual(asked, ["hair", "stripes"])
        self.assertTrue(
            said.endswith(
                "group = mammal\nanimal = tiger\nThese rules fired:\n"
                "  r1: if hair then group = mammal\n"
                "  r3: if group = mammal and stripes then animal = tiger\n"
            )
        )
        self.assertEqual(self.consult(ANIMALS, "unknown")[0], ["hair"])

    def test_consult_explains_a_question_and_asks_again_after_nonsense(self):
        asked, said = self.consult(CLASSIFIER, "why", '"(', "1 2", " 10\r", "no", "NIGHT")
        self.assertEqual(asked, ["heat"] * 4 + ["noise", "shift"])
        self.assertIn("These rules wait for it:\n  r2: if heat > 70.5 then state = worn", said)
        self.assertEqual(said.count("Please give one of the choices"), 2)
        self.assertIn("shift? (day, night)\nstate = worn (certainty 0.400)", said)

    def test_consult_concludes_at_the_end_of_input(self):
        asked, said = self.consult(CLASSIFIER)
        self.assertEqual(asked, ["heat"])
        self.assertIn("state = fine (certainty 0.300)", said)

    def test_consult_checks_constraints_when_there_is_no_goal(self):
        self.assertIn("Conflict: the case breaks r\n", self.consult(ODD["only never"], "x", 2)[1])
        self.assertEqual(self.consult(ODD["only never"], "y")[0], ["a"])
