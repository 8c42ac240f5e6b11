"""Attributes that take any other value, and the labels that a learned result withholds."""

import random
from pathlib import Path

from harness import CHARADE, CharadeTest

RANDOM_SYSTEM = Path(CHARADE).parent / "tests" / "random_system"
TARGETS = ("c", "clips", "sql", "ruleml")
OPEN = 1 << 13  # a RandomFeature
RULES = (
    "attribute city: paris | rome | any other\nattribute far: boolean\nattribute lost: boolean\n"
    "goal far, lost\nrule if city != paris then far\nrule if city is unknown then lost\n"
)


class OpenTest(CharadeTest):
    def write_customers(self):
        draw = random.Random(1)
        lines = ["town,agent,plan,churn"]
        for _ in range(600):
            town = draw.choice(["Lyon"] * 10 + ["LYON"] + [f"secret{n}" for n in range(25)])
            plan = draw.choice(["basic", "gold"])
            churn = "yes" if town == "Lyon" and plan == "basic" else "no"
            lines.append(f"{town},private{draw.randrange(40)},{plan},{churn}")
        self.write("t.csv", "\n".join(lines) + "\n")

    def test_an_unlisted_label_is_a_value(self):
        self.write("m.charade", RULES)
        self.write("c.csv", "city\nparis\nrome\noslo\nNA\nPARIS\n")
        self.write("c.charade", "example city = oslo\n")
        self.charade("compile", "m.charade", "--main", "-o", "m.c")
        self.execute("cc", "-Wall", "-Werror", "m.c", "-o", "m")
        table = (self.folder / "c.csv").read_text()
        for result in (self.charade("run", "m.charade", "c.csv"), self.execute("./m", stdin=table)):
            self.assertEqual(
                (result.stdout, result.stderr),
                ("far,lost,conflict\n?,?,\ntrue,?,\ntrue,?,\n?,true,\n?,?,\n", ""),
            )
        self.assertEqual(self.answers("m.charade", "c.charade")[0]["far"], "true")

    def test_no_rule_names_it_or_narrows_it(self):
        for rule, cause in (
            ('rule if city = "any other" then far', "only the values that are listed"),
            ("rule if far then city != rome", "only a listed value"),
        ):
            refused = self.charade("compile", self.write("m.charade", RULES + rule), status=1)
            self.assertIn(cause, refused.stderr)

    def test_a_column_that_is_concluded_on_lists_only_what_is_named(self):
        wards = "abcdef" * 60
        doctors = [f"z{w}" if w in "ab" else f"secret{i % 23}" for i, w in enumerate(wards)]
        lines = [f"{ward},{doctor}" for ward, doctor in zip(wards, doctors, strict=True)]
        self.write("t.csv", "\n".join(["ward,doctor", *lines, ""]))
        self.charade("learn", "t.csv", "--min-support", 30, "-o", "m.charade")
        self.assertIn("doctor: za | zb | any other", (self.folder / "m.charade").read_text())
        self.charade("check", "m.charade", "t.csv")
        answers = self.answers("m.charade", self.write("c.csv", "ward,doctor\nb,?\nc,new\n"))
        self.assertEqual([answer["doctor"] for answer in answers], ["zb", "any other"])
        for target in ["c"], ["sql"], ["ruleml"], ["clips"], ["clips", "--dialect", "plain"]:
            self.charade("verify", "m.charade", "t.csv", "--to", *target)

    def test_a_declared_other_stays_although_every_label_is_named(self):
        self.write("t.csv", "ward,doctor\n" + "a,za\nb,zb\n" * 2)
        self.write(
            "d.charade",
            "attribute doctor: za | zb | any other\nattribute far: boolean\n"
            'axiom if doctor != za then far\nexamples "t.csv"\n',
        )
        self.charade("learn", "d.charade", "-o", "m.charade")
        answers = self.answers("m.charade", self.write("c.csv", "ward,doctor\nc,new\n"))
        self.assertEqual(answers[0]["far"], "true")

    def test_targets_agree(self):
        for seed in range(8):
            self.execute(RANDOM_SYSTEM, seed, self.folder, OPEN | (0x30 + 37 * seed) & 0xFD)
            for target in TARGETS:
                self.charade("verify", "system.charade", "--to", target)

    def test_a_result_holds_no_label_that_its_rules_do_not_name(self):
        self.write_customers()
        for method in (["approximate"], ["exact", "--min-support", 40]):
            learn = ["learn", "t.csv", "--goal", "churn", "--method", *method]
            for target in ("charade", "json", "dmn", "html", *TARGETS):
                result = self.charade(*learn, "--to", target).stdout
                self.assertNotRegex(result, r"(?i)(secret|private)\d")
            self.charade(*learn, "-o", "m.charade")
            self.charade("check", "m.charade", "t.csv")
            ran = self.charade("run", "m.charade", "t.csv", "--keep", "churn")
            self.assertEqual(ran.stderr, "")
            self.assertNotRegex(ran.stdout, "(?m)^(no,yes|yes,(?!yes))")

    def test_learning_again_sees_the_labels(self):
        self.write_customers()
        self.write("d.charade", 'attribute town: any other\ngoal churn\nexamples "t.csv"\n')
        town = self.learned("d.charade")["attributes"][0]
        self.assertEqual((town["values"], town["open"]), (["LYON", "Lyon"], True))
