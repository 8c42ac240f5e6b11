"""The generated knowledge base in the real CLIPS: beside other rules, and in consultation."""

import os
import re

from harness import CharadeTest
from subjects import ALL_FEATURES, RANDOM_SYSTEM
from systems import CLASSIFIER, CLINIC, CODED, CODED_CASES, ECHO, ODD, TRUTHS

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

CARD = """
attribute late: boolean
attribute job:  clerk | nurse
attribute risk: low | high
goal risk
rule prior risk = low points 2
rule if late then risk = high points 4
rule if job not in {nurse} then risk = low points 3
"""

ENGINE = """
attribute starts: boolean
attribute lights: boolean
attribute points: clean | worn
attribute fault:  none | battery | points | fuel
goal fault
question starts "Does it start?"
question lights "Do the lights work?"
question points "What state are the points in?" cost 5 if not starts
rule if starts then fault = none
rule if not starts and not lights then fault = battery
rule if lights and points = worn then fault = points
rule if lights and points = clean then fault = fuel
"""

PARTIAL, EVIDENCE = 1 << 2, 1 << 4  # of RandomFeature


class Clips(CharadeTest):
    def clips(self, rules, commands, stdin="", before="", options=()):
        self.charade("compile", self.write("model.charade", rules), "-o", "model.clp", *options)
        self.write("run.bat", f'{before}\n(load* "model.clp")\n{commands}\n(exit)\n')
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

    def test_codes_for_unknown_are_unknown(self):
        rules, cases = self.write("a.charade", CODED), self.write("a.csv", CODED_CASES)
        for dialect in [], ["--dialect", "plain"]:
            self.charade("verify", rules, "--to", "clips", *dialect)
            self.charade("verify", rules, cases, "--to", "clips", *dialect)
        show = "(defrule show (model-answer (value ?v)) => (printout t ?v crlf))"
        known = {"heat": "5", "age": "5", "day": "5", "job": "clerk"}
        for slot, value, plain_too in [
            ("heat", "-999", True),
            ("age", "-1.0", True),
            ("heat", '"-999.00"', False),
            ("day", '"1900-01-01"', False),
            ("job", "none", False),
        ]:
            slots = " ".join(f"({k} {v})" for k, v in (known | {slot: value}).items())
            for options in [[], ["--dialect", "plain"]][: 1 + plain_too]:
                commands = f"{show}\n(assert (model-case {slots}))\n(run)"
                self.assertEqual(self.clips(CODED, commands, options=options), f"no_{slot}\n")

    def test_a_value_may_be_a_float_or_have_spaces_around_it(self):
        rules = "attribute a: 4 | 40 | up | any other\nattribute b: 4 | 40 | up\ngoal b\n"
        rules += "".join(f"rule if a = {v} then b = {v}\n" for v in ("4", "40", "up"))
        commands = "(defrule show (model-answer (value ?v)) => (printout t ?v crlf))\n"
        for value in "4.0", '"40.00"', "40", '" UP "', "400":
            commands += f"(assert (model-case (a {value})))\n(run)\n"
        self.assertEqual(self.clips(rules, commands).split(), ["4", "40", "40", "up", "nil"])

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

    def test_a_long_chain_is_answered_whole_under_any_strategy(self):
        rules = "".join(f"attribute a{i}: x | y\n" for i in range(41)) + "goal a40\n"
        for i in range(40):
            rules += f"rule if a{i} = x then a{i + 1} = x{' certainty 0.5' * (i % 2)}\n"
        count = "(printout t (length$ (find-all-facts ((?a model-answer)) (eq ?a:value x))) crlf)"
        commands = "".join(
            f"(reset)\n(set-strategy {strategy})\n(assert (model-case (a0 x)))\n(run)\n{count}\n"
            for strategy in ("depth", "breadth", "lex", "random")
        )
        self.assertEqual(self.clips(rules, commands).split(), ["40"] * 4)

    def test_it_keeps_to_what_later_versions_accept(self):
        source = self.charade("compile", self.write("a.charade", CLINIC), "--to", "clips").stdout
        self.assertNotRegex(source, r"\((member|nth|length|subset|print|initial-fact)[ )]|werror")

    def test_it_holds_no_machinery_that_is_never_called(self):
        public = {"consult", "model-day", "model-probability"}
        for rules in ANIMALS, CARD, CLASSIFIER, CLINIC, ECHO, ENGINE, ODD["only never"]:
            source = self.charade("compile", self.write("a.charade", rules), "--to", "clips").stdout
            defined = set(re.findall(r"\(deffunction (\S+)", source))
            self.assertEqual(defined - public - set(re.findall(r"\(([\w-]+)", source)), set())

    def test_a_value_that_clips_cannot_read_is_refused(self):
        rules = self.write("a.charade", 'attribute a: "x\by" | z\n')
        self.assertIn("backspace", self.charade("compile", rules, "--to", "clips", status=1).stderr)
        rules = self.write("a.charade", 'attribute a: x | z\nquestion a "x\by"\n')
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

    def test_consult_looks_for_a_conflict_unless_there_can_be_none(self):
        rules = ANIMALS + "rule if colour = white then animal = penguin\n"
        rules += "axiom never colour = white and stripes and swims\n"
        rules += "axiom never colour = white and stripes and not swims\n"
        prelude = "(deffunction model-follow-tree (?given) ?given)\n(consult)"
        costs = 'question swims "swims?" cost 99\nquestion colour "colour?" cost 99\n'
        self.assertIn("colour?", self.clips(rules + costs, prelude, "yes\nyes\n"))
        said = self.clips(rules + costs + "claims consistent", prelude, "yes\nyes\n")
        self.assertIn("stripes? (yes, no)\ngroup = mammal\nanimal = tiger\n", said)

    def test_consult_explains_a_question_and_asks_again_after_nonsense(self):
        asked, said = self.consult(CLASSIFIER, "why", '"(', "1 2", " 10\r", "no", "NIGHT")
        self.assertEqual(asked, ["heat"] * 4 + ["noise", "shift"])
        self.assertIn("These rules wait for it:\n  r2: if heat > 70.5 then state = worn", said)
        self.assertEqual(said.count("Please give a number"), 2)
        self.assertIn("shift? (day, night)\nstate = worn (certainty 0.400)", said)

    def test_consult_concludes_at_the_end_of_input(self):
        asked, said = self.consult(CLASSIFIER)
        self.assertEqual(asked, ["heat"])
        self.assertIn("state = fine (certainty 0.300)", said)

    def test_answers_follow_their_case(self):
        said = self.clips(
            CLASSIFIER,
            """
            (deffunction show ()
               (do-for-all-facts ((?a model-answer)) TRUE (printout t ?a:case "=" ?a:value " "))
               (printout t (length$ (find-all-facts ((?f model-fired)) TRUE)) crlf))
            (deffunction case (?id) (nth$ 1 (find-fact ((?c model-case)) (eq ?c:id ?id))))
            (deffunction heat (?id ?heat) (bind ?case (case ?id)) (modify ?case (heat ?heat)))
            (assert (model-case (id a) (heat 95)))
            (progn (run) (show) (heat a 80) (show) (run) (show))
            (progn (heat a 95) (run 3) (heat a 10) (run) (show))
            (progn (assert (model-case (id b))) (retract (case a)) (run) (show))
            (progn (model-forget b) (show))
            """,
        )
        self.assertEqual(
            said.splitlines(), ["a=broken 3", "0", "a=worn 2", "a=fine 1", "b=fine 1", "0"]
        )

    def test_a_case_does_not_depend_on_one_that_is_retracted(self):
        rules = "attribute a: boolean\nattribute n: x < y < z\nattribute b: boolean\n"
        rules += "structure a -> n -> b\nrule if a then n >= y\nrule if n != x then b\n"
        commands = (
            "(defrule show (model-answer (case 2) (attribute b) (value ?v)) => (printout t ?v))"
        )
        for steps in range(4):
            commands += f"""
                (progn (assert (model-case (id 1) (a true))) (run))
                (progn (assert (model-case (id 2) (a true))) (run {steps}))
                (progn (model-forget 1) (run) (model-forget 2))"""
        self.assertEqual(re.findall("true|nil", self.clips(rules, commands)), ["true"] * 4)

    def test_a_bridge_feeds_it_and_a_fallback_comes_last(self):
        for dialect in [], ["--dialect", "plain"]:
            said = self.clips(
                ANIMALS,
                """
                (deftemplate pet (slot name) (slot furry) (slot striped))
                (defrule bridge (logical (pet (name ?name) (furry ?f) (striped ?s)))
                   => (assert (model-case (id ?name) (hair ?f) (stripes ?s))))
                (defrule fallback (declare (salience -10)) (pet (name ?name))
                   (not (model-answer (case ?name) (attribute animal) (value ~nil)))
                   => (printout t ?name " is a puzzle" crlf))
                (defglobal ?*tom* = nil)
                (bind ?*tom* (assert (pet (name tom) (furry true) (striped true))))
                (assert (pet (name rex) (furry true)))
                (run)
                (modify ?*tom* (striped false))
                (run)
                """,
                options=dialect,
            )
            self.assertEqual(said, "rex is a puzzle\ntom is a puzzle\n")

    def test_strings_and_truths_count_as_declared(self):
        said = self.clips(
            CLINIC,
            """
            (defrule show (model-answer (attribute disease) (value ?v)) => (printout t ?v crlf))
            (progn (assert (model-case (spots "brown") (humidity "high"))) (run))
            (progn (assert (model-case (wilting TRUE) (age "31") (sown "2024-02-29"))) (run))
            (progn (assert (model-case (wilting FALSE) (age 31) (sown 0) (spots ""))) (run))
            """,
        )
        self.assertEqual(said, "mildew\nblight\nnil\n")

    def test_consult_works_in_a_rule_and_in_a_module(self):
        show = '(defrule show (model-answer (value ?v)) => (printout t "got " ?v crlf))'
        in_rule = '(defrule start => (consult) (printout t "over" crlf))\n(reset)\n(run)'
        module = "(defmodule MAIN (export ?ALL))\n(defmodule SHOP (export ?ALL))"
        for before, commands, ending in [
            ("", in_rule, "over\ngot broken\n"),
            (module, "(consult)", "got broken\n"),
            (module, f"(defmodule HOST (import SHOP ?ALL))\n{in_rule}", "over\ngot broken\n"),
        ]:
            commands = commands.replace("(run)", "(focus HOST)\n(run)" if before else "(run)")
            said = self.clips(CLASSIFIER, f"{show}\n{commands}", "95\n", before=before)
            self.assertIn("state = broken (certainty 0.990)\nThese rules fired:", said)
            self.assertTrue(said.endswith(ending), said)

    def test_a_scorecard_adds_its_points(self):
        said = self.clips(
            CARD,
            """
            (defrule show ?a <- (model-answer (value ?v) (score ?score))
               => (printout t ?v " " ?score " " (model-probability ?a high) crlf))
            (consult)
            """,
            "yes\nnurse\n",
        )
        self.assertIn("risk = high (score 2, certainty 0.800)\n", said)
        self.assertIn("if late then risk = high (points 4)\n", said)
        self.assertTrue(said.endswith("high 2 0.8\n"))

    def test_questions_are_worded_priced_and_gated(self):
        said = self.consult(ENGINE, "no", "why", "yes", "worn")[1]
        self.assertIn("Does it start? (yes, no)\nDo the lights work? (yes, no)\n", said)
        self.assertIn("  points: asked if not starts\n", self.consult(ENGINE, "why")[1])
        self.assertIn("What state are the points in? (clean, worn)\nfault = points\n", said)
        self.assertEqual(self.consult(ENGINE, "yes")[1].count("? ("), 1)
        # With `starts` unknown, its condition can never hold.
        self.assertNotIn("points in?", self.consult(ENGINE, "unknown", "yes", "worn")[1])

    def test_consult_does_not_ask_what_the_axioms_settle(self):
        rules = ECHO.replace("if not a", "if not a and c and d") + "axiom never a and c\n"
        rules += 'attribute c: boolean\nattribute d: boolean\nquestion a "a?" cost 50\n'
        for prelude in "", "(deffunction model-follow-tree (?given) ?given)":
            said = self.clips(rules, f"{prelude}\n(consult)", "yes\nyes\n")
            self.assertNotIn("a? (", said)
            self.assertIn("Taking a = false, as nothing else is possible.\n", said)
            self.assertIn("b = no\n", said)

    def test_the_plain_dialect_is_only_templates_and_rules(self):
        plain = "--to", "clips", "--dialect", "plain"
        source = self.charade("compile", self.write("a.charade", ANIMALS), *plain).stdout
        self.assertEqual(re.findall(r"(?m)^\((\w+)", source), ["deftemplate"] * 2 + ["defrule"] * 4)
        for rules, reason in [
            (CLASSIFIER, "rule 'r1': it has a certainty"),
            (CLINIC, "rule 'a2': it narrows"),
            (CARD, "rule 'r1': it has points"),
        ]:
            refusal = self.charade("compile", self.write("a.charade", rules), *plain, status=1)
            self.assertIn(reason, refusal.stderr)

    def test_the_plain_dialect_agrees_on_whatever_it_accepts(self):
        accepted = 0
        for seed in range(int(os.environ.get("CHARADE_SEEDS", "40"))):
            features = ALL_FEATURES - PARTIAL - (EVIDENCE if seed % 4 == 0 else 0)
            self.execute(RANDOM_SYSTEM, seed, self.folder, features)
            lines = (self.folder / "system.charade").read_text().split("\n")
            lists = tuple(f"then {line[5:]} = " for line in lines if line.startswith("list "))
            kept = [
                line
                for line in lines
                if not re.search(r" (certainty|points) \d", line) or any(s in line for s in lists)
            ]
            rules = self.write("plain.charade", "\n".join(kept))
            result = self.charade("verify", rules, "--to", "clips", "--dialect=plain", status=None)
            self.assertRegex(result.stderr, "cannot express rule|CLIPS agrees", seed)
            accepted += not result.returncode
        self.assertGreater(accepted, 20)

    def test_consult_checks_constraints_when_there_is_no_goal(self):
        self.assertIn("Conflict: the case breaks r\n", self.consult(ODD["only never"], "x", 2)[1])
        self.assertEqual(self.consult(ODD["only never"], "y")[0], ["a"])
