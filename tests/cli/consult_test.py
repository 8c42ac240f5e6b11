"""Consultations in the real CLIPS against the best tree of questions, on seeded domains."""

import os
import random

from consultation import Domain
from harness import CharadeTest


def fault_finding(seed):
    """Observations lead to a subsystem and then a fault, by exact rules, lists or evidence."""
    chance = random.Random(seed)
    signs = [f"s{i}" for i in range(7 + seed % 5)]
    kinds = dict.fromkeys(signs, "boolean")
    kinds |= dict(zip(chance.sample(signs, 2), ["low < mid < high", "number"], strict=True))

    def premise(count, among=signs):
        forms = {
            "boolean": ["{}", "not {}"],
            "low < mid < high": ["{} = low", "{} >= mid", "{} = high"],
            "number": ["{} > 10", "{} <= 10", "{} > 20"],
        }
        chosen = chance.sample(among, count)
        return " and ".join(chance.choice(forms[kinds[sign]]).format(sign) for sign in chosen)

    lines = [f"attribute {sign}: {kind}" for sign, kind in kinds.items()]
    lines += ["attribute part: p0 | p1 | p2", "attribute fault: f0 | f1 | f2 | f3 | f4 | f5"]
    # Exact rules may conflict on the part, and `run` then does not show which conditions hold.
    gate = " if part != p2" if seed % 3 else ""
    lines += ["attribute worn: boolean", f'question worn "Is the part worn?" cost 3{gate}']
    lines.append(f"structure worn, {', '.join(signs)} -> part -> fault")
    lines += [f"axiom never {premise(2)}", f"axiom never {premise(3)}"]
    for place, sign in enumerate(signs):
        gate = f" if {premise(1, signs[:4])}" if place >= len(signs) - 3 else ""
        lines.append(f'question {sign} "Is {sign} so?" cost {chance.choice([1, 1, 2, 5])}{gate}')
    lines += ["", "list part, fault", "calibrated part, fault\ncost fault = f1 3"][seed % 3 :][:1]
    conclusions = [(premise(2), f"part = p{i % 3}") for i in range(4)]
    conclusions += [
        (f"part = p{i % 3} and {premise(1 + i % 2)}", f"fault = f{i % 6}") for i in range(9)
    ]
    conclusions.insert(4, (f"worn and {premise(1)}", "fault = f5"))
    for conditions, conclusion in conclusions:
        strength = f" certainty 0.{chance.randint(5, 9)}" if seed % 3 else ""
        lines.append(f"rule if {conditions} then {conclusion}{strength}")
    return "\n".join(lines), {sign: [5, 15, 25] for sign in signs if kinds[sign] == "number"}


class Consult(CharadeTest):
    def test_it_gives_runs_answer_with_few_questions(self):
        for seed in range(int(os.environ.get("CHARADE_SEEDS", "5"))):
            with self.subTest(seed):
                rules, numbers = fault_finding(seed)
                found = Domain(self, self.write("domain.charade", rules), numbers).compare()
                self.assertGreater(found.best.questions, 1.5)
                self.assertLessEqual(found.consultation.questions, 1.1 * found.best.questions)
                self.assertLessEqual(found.best.cost, found.consultation.cost + 1e-9)
                self.assertLessEqual(found.consultation.cost, 1.1 * found.best.cost)

    def test_it_gives_runs_answer_without_a_tree_too(self):
        cost = least = 0
        for seed in range(5, 5 + 5 * int(os.environ.get("CHARADE_SEEDS", "3")), 5):
            rules, numbers = fault_finding(seed)
            domain = Domain(self, self.write("domain.charade", rules), numbers)
            cost += domain.consult_all("(deffunction model-follow-tree (?given) ?given)").cost
            least += domain.best_tree().cost
        self.assertTrue(least < cost < 1.3 * least, (cost, least))

    def test_questions_that_wait_for_each_other_are_named(self):
        source = """
            attribute a: boolean
            attribute b: boolean
            attribute n: number
            attribute twice = n * 2
            question a "A?" if b
            question b "B?" if twice > 1
            question n "N?" if a
        """
        said = self.charade("compile", self.write("in.charade", source)).stderr
        self.assertEqual(said.count("is never asked"), 3)
        self.assertIn("'b' is never asked: its question waits for 'twice'", said)
        for sound in [source.replace(" if a", ""), source + "rule if n is unknown then a"]:
            self.assertEqual(self.charade("compile", self.write("in.charade", sound)).stderr, "")
