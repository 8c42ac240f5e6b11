"""The RuleML against the Relax NG schema of 1.03, with jing."""

from harness import SHARED, CharadeTest, needs_shared
from subjects import learned_subjects, random_subjects


@needs_shared
class RuleMLTest(CharadeTest):
    def test_relax_ng(self):
        for i, subject in enumerate([*random_subjects(self, 100), *learned_subjects(self, 20)]):
            self.charade("compile", subject.rules, "--examples", subject.table, "-o", f"{i}.ruleml")
            self.charade("verify", subject.rules, subject.table, "--to", "ruleml")
        schema = SHARED / "schemas" / "ruleml" / "relaxng" / "nafhologeq_relaxed.rnc"
        self.execute("jing", "-c", schema, *self.folder.glob("*.ruleml"))
