"""verify can fail: its own cases catch each fault planted in a target."""

import os
import shutil

from harness import CharadeTest
from systems import CLASSIFIER, CLINIC

CALIBRATED = CLASSIFIER + "calibrated state\n"


class Verify(CharadeTest):
    def verify(self, rules, target, *cases, edit="", status=1):
        """Runs verify with programs that first edit the generated file with sed."""
        for program, generated in (("cc", "model.c"), ("clips", "model.clp")):
            script = f'sed -i "$EDIT" {generated}\nexec {shutil.which(program)} "$@"\n'
            self.write(program, "#!/bin/sh\n" + script).chmod(0o755)
        scratch = self.folder / "scratch"
        scratch.mkdir(exist_ok=True)
        settings = {"CC": "cc -O0", "EDIT": edit, "TMPDIR": str(scratch)}
        environment = os.environ | settings | {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        path = self.write("rules.charade", rules)
        result = self.charade(
            "verify", path, *cases, "--to", target, env=environment, status=status
        )
        self.assertEqual(list(scratch.iterdir()), [])
        return result.stderr

    def test_untouched_targets_agree(self):
        for target in ("c", "clips"):
            self.assertRegex(self.verify(CLINIC, target, status=0), r"agrees .* on \d\d\d cases")

    def test_faults_in_c_are_caught(self):
        for rules, edit, symptom in [
            (CLASSIFIER, "s/70.5,/70.50000000000001,/", "heat = 70.50000000000001"),
            (CLASSIFIER, "s/MODEL_KEEP;/return count;/", "state is"),
            (CLINIC, r"s/result->conflict = true/(void)0/", "only charade finds a conflict"),
            (CLINIC, "s/11211/11212/", "(weight 11212) in the target but mildew (weight 11211)"),
            (CLASSIFIER + "calibrated state", "s/0.5, 0.25/0.5, 0.26/", "P(state=fine) is"),
            (CLINIC, "s/row < MODEL_EXACT/& + nonsense/", "nonsense"),
        ]:
            with self.subTest(edit):
                self.assertIn(symptom, self.verify(rules, "c", edit=edit))

    def test_faults_in_clips_are_caught(self):
        for rules, edit, symptom in [
            (CLASSIFIER, "s/(> ?heat 90.0)/(>= ?heat 90.0)/", "heat = 90"),
            (CLASSIFIER, "/(rule r4)/s/5415/5416/", "broken (weight 5416) in the"),
            (CALIBRATED, "s/-4096.0/-4096.1/", "P(state=fine) is 0."),
            (CLASSIFIER, "s/(shift night)/(shift ~day)/", "state is worn"),
            (CLINIC, "/model-used (rule r5)/d", "fires other rules"),
            (CLINIC, "s/?sown&~nil/?sown/", "CLIPS says: [ARGACCES"),
        ]:
            with self.subTest(edit):
                self.assertIn(symptom, self.verify(rules, "clips", edit=edit))

    def test_a_rule_is_met_together_with_the_one_that_feeds_it(self):
        rules = "".join(f"attribute x{i}: number\n" for i in range(12))
        rules += "attribute ripe: boolean\nattribute pick: boolean\ngoal ripe, pick\n"
        rules += f"rule if {' and '.join(f'x{i} > 1' for i in range(1, 12))} then ripe\n"
        rules += f"rule if ripe and {' and '.join(f'x{i} < 2' for i in range(12))} then pick\n"
        self.assertIn("x0 = 2,", self.verify(rules, "clips", edit="s/(< ?x0 /(<= ?x0 /"))

    def test_a_target_that_stops_early_disagrees(self):
        said = self.verify(CLASSIFIER, "clips", edit="s/(model-publish ?id [^)]*)/(exit 0)/")
        self.assertIn("the target gives no answer", said)

    def test_a_given_case_is_named_by_its_line(self):
        self.write("cases.csv", "heat,state\n50,broken\n90,fine\n")
        said = self.verify(CLASSIFIER, "clips", "cases.csv", edit="s/(> ?heat 90/(>= ?heat 90/")
        self.assertIn("cases.csv:3: error: state is broken", said)
        self.assertIn("CLIPS disagrees on 1 of 2 cases", said)

    def test_an_interrupt_ends_the_target_and_leaves_no_files(self):
        self.write("slow", "#!/bin/sh\nkill -TERM $PPID\nexec sleep 600\n").chmod(0o755)
        rules = self.write("rules.charade", CLASSIFIER)
        settings = {"CC": str(self.folder / "slow"), "TMPDIR": str(self.folder)}
        self.charade("verify", rules, "--to", "c", env=os.environ | settings, status=-15)
        self.assertEqual(list(self.folder.glob("charade-*")), [])

    def test_nothing_to_run_is_no_success(self):
        rules = self.write("rules.charade", CLASSIFIER)
        self.charade("verify", rules, status=2)
        self.charade("verify", rules, "--to", "html", status=2)
        self.charade("verify", rules, self.write("none.csv", "heat\n"), "--to", "c", status=1)
        absent = os.environ | {"CC": "no-such-compiler"}
        result = self.charade("verify", rules, "--to", "c", env=absent, status=1)
        self.assertIn("cannot start 'no-such-compiler'", result.stderr)
