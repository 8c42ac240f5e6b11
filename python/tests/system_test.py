"""Rule systems from frames, beside the program on the same tables."""

import json
import pickle

import charade
import numpy as np
import pandas as pd
from harness import ROOT
from mixed import PackageTest, flags_of, mixed_table

RULES = """attribute hot: boolean
attribute load: number
attribute fan: off | on
attribute speed: number
goal fan
rule r1: if hot then fan = on and speed = 1.5
rule r2: if load < 0 then fan = off
rule r3: if load > 5 then fan = on certainty 0.6
"""


class SystemTest(PackageTest):
    def test_every_method_learns_and_answers_as_the_program_does(self):
        for seed, options in enumerate(
            [
                {"goal": "risk"},
                {"goal": "risk", "method": "list", "missing": "?,padded=-1"},
                {"goal": "member", "points": True, "max_rules": 8, "nominal": "visits"},
                {"goal": "risk", "consistent": True, "ignore": "town,load"},
                {"goal": "risk", "method": "exact", "max_premise": 2, "min_support": 20},
                {"goal": "risk", "derive": True, "size": "small"},
                {"method": "kcnf", "max_premise": 1},
                {"goal": "risk=high", "method": "kcnf", "max_premise": 1},
            ]
        ):
            with self.subTest(**options):
                table, cases = mixed_table(seed), mixed_table(seed + 100, 300)
                cases.loc[::7, "town"] = "nowhere"
                cases.loc[::5, "zip"] = "99999"
                system = charade.learn(table, **options)
                self.assertEqual(str(system), self.program_learns(table, **options))
                expected = self.program_answers(cases, "--explain")
                answers = system.run(cases[cases.columns[::-1]], explain=True)
                for name in expected:
                    found = answers[name]
                    if found.dtype == float:
                        wanted = pd.to_numeric(expected[name], errors="coerce")
                        np.testing.assert_allclose(found, wanted, atol=0.00051)
                    else:
                        found = found.astype(object).where(found.notna(), "?")
                        self.assertEqual(found.tolist(), expected[name].tolist())

    def test_threads_change_nothing(self):
        table = mixed_table(1, 12_000)
        one, four = (charade.learn(table, goal="risk", size="small", threads=n) for n in (1, 4))
        self.assertEqual(str(one), str(four))
        answers = [one.run(table, probabilities=True, explain=True, threads=n) for n in (1, 4)]
        pd.testing.assert_frame_equal(*answers)
        self.assertEqual(one.explain(table.iloc[-1]), answers[1]["explanation"].iloc[-1])

    def test_identifiers_and_unnamed_labels_stay_out(self):
        system = charade.learn(mixed_table(0), goal="risk")
        self.assertIn("'email' looks like an identifier", system.summary)
        self.assertNotIn(b"example.com", pickle.dumps(system))
        self.assertLess(str(system).count('"town '), 30)

    def test_check_evaluate_and_every_target(self):
        table = mixed_table(2)
        system = charade.learn(table, goal="risk", size="small")
        self.program_learns(table, goal="risk", size="small")
        for target in "charade", "c", "clips", "ruleml", "json", "dmn", "sql":
            said = self.charade("compile", "rules.charade", "--to", target).stdout
            self.assertEqual(system.emit(target), said)
        for target in "html", "ruleml":
            self.assertGreater(len(system.emit(target, examples=table)), len(system.emit(target)))
        self.assertIn("FROM loans", system.emit("sql", table="loans").replace('"', ""))
        said = self.charade("eval", "rules.charade", "--test", "table.csv", "--json").stdout
        self.assertEqual(system.evaluate(table)["accuracy"], json.loads(said)["accuracy"])
        said = self.charade("check", "rules.charade", "--json").stdout
        self.assertEqual(system.check(), json.loads(said))

    def test_examples_can_fail_a_check(self):
        system = charade.loads(RULES)
        self.assertTrue(system.check(pd.DataFrame({"load": [-1], "fan": ["off"]}))["passed"])
        self.assertFalse(system.check(pd.DataFrame({"load": [-1], "fan": ["on"]}))["passed"])

    def test_save_load_and_pickle(self):
        system = charade.learn(mixed_table(3), goal="risk", size="small")
        for name in "rules.charade", "rules.ruleml":
            system.save(self.folder / name)
            self.assertEqual(str(charade.load(self.folder / name)), str(system))
        system.save(self.folder / "rules.c")
        self.assertTrue((self.folder / "rules.h").exists())
        copy = pickle.loads(pickle.dumps(system))
        self.assertEqual((str(copy), copy.summary), (str(system), system.summary))

    def test_descriptions(self):
        path = ROOT / "samples" / "people.charade"
        self.assertEqual(str(charade.learn(path)), self.charade("learn", path).stdout)
        text = 'attribute job: clerk < nurse < "café, bar"\ngoal risk\n'
        text += "axiom never member = True and load > 9\n"
        table = mixed_table(4)
        self.csv(table)
        said = self.charade("learn", self.write("whole.charade", text + "examples table.csv\n"))
        for description in text, str(self.write("bare.charade", text)):
            self.assertEqual(str(charade.learn(table, description=description)), said.stdout)

    def test_an_ordered_category_is_as_if_declared(self):
        plain = mixed_table(4)
        plain = plain[["job", "risk", *plain.columns.drop(["job", "risk"])]]  # as they are declared
        jobs = pd.CategoricalDtype(["nurse", "pilot", "café, bar", "clerk", "?"], ordered=True)
        risks = pd.CategoricalDtype(["low", "middle", "high"], ordered=True)
        table = plain.astype(object).astype({"job": jobs, "risk": risks})
        text = 'attribute job: nurse < pilot < "café, bar" < clerk\n'
        text += "attribute risk: low < middle < high\n"
        for options in {}, {"method": "list"}, {"method": "exact", "max_premise": 1}:
            declared = charade.learn(plain, description=text, goal="risk", **options)
            system = charade.learn(table, goal="risk", **options)
            self.assertEqual(str(system), str(declared))
            self.assertEqual(system.evaluate(table), declared.evaluate(plain))
        self.assertIn("attribute job: nurse < pilot", str(system))
        self.assertNotIn("pilot", str(charade.learn(table, goal="risk", nominal=["job"])))
        text = 'attribute job: clerk | "café, bar" | nurse\n'
        self.assertIn(text, str(charade.learn(table, description=text, goal="risk")))

    def test_an_expert_answers_questions(self):
        table = pd.DataFrame({"a": [True, True, False], "b": [True, False, True]})
        asked = []
        charade.learn(table, method="dnf", ask=lambda question: asked.append(question) or True)
        self.assertTrue(asked)
        with self.assertRaises(ZeroDivisionError):
            charade.learn(table, method="dnf", ask=lambda question: 1 / 0)

    def test_answers_and_rules_as_frames(self):
        system = charade.loads(RULES)
        cases = pd.DataFrame({"hot": [1, 1, 0, 0], "load": [0, -1, 7, None]}, index=list("wxyz"))
        with self.assertWarnsRegex(charade.CharadeWarning, "1 of 4 cases had a conflict"):
            answers = system.run(cases)
        self.assertEqual(answers["fan"].dropna().to_dict(), {"w": "on", "y": "on"})
        self.assertEqual(answers["speed"].dropna().to_dict(), {"w": 1.5, "x": 1.5})
        self.assertEqual(list(answers.index[answers["conflict"] != ""]), ["x"])
        self.assertEqual(len(system.run(cases[:0], explain=True)), 0)
        self.assertEqual(system.rules["if"].tolist(), ["hot", "load < 0", "load > 5"])
        self.assertIn("<td>load &lt; 0</td>", system._repr_html_())

    def test_errors_and_warnings_are_the_programs(self):
        table = mixed_table(5, 50)
        for options in {"goal": "rsik"}, {"goal": "load"}, {"goal": "risk", "size": "huge"}:
            said = self.charade("learn", self.csv(table), *flags_of(options), status=None).stderr
            with self.assertRaises(charade.CharadeError) as raised:
                charade.learn(table, **options)
            self.assertIn(str(raised.exception).partition("error: ")[2], said)
        with self.assertRaisesRegex(
            charade.CharadeError, "frame:3:1: error: 'null' is not a number"
        ):
            charade.learn(pd.DataFrame({"heat": [21.5, 3.5, "null"]}))
        with self.assertWarnsRegex(charade.CharadeWarning, "'blank' has no values"):
            charade.learn(table, goal="risk")
        with self.assertWarnsRegex(charade.CharadeWarning, "times of day are dropped"):
            charade.learn(table.assign(opened=table["opened"] + pd.Timedelta("1h")), goal="risk")
        with self.assertRaisesRegex(charade.CharadeError, "duplicate header"):
            charade.learn(table[["load", "load", "risk"]])
        with self.assertRaisesRegex(charade.CharadeError, "No such file"):
            charade.load(self.folder / "absent.charade")
        with self.assertRaisesRegex(TypeError, "'cost' is not an option of 'run'"):
            charade.loads(RULES).run(table, cost={"on": 2})
