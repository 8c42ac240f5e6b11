"""A build for aarch64, under qemu: its unit tests pass, and it learns the same bytes as ours."""

import os
import random
import re

from harness import CHARADE, ROOT, CharadeTest

BUILD = ROOT / "build-aarch64"
GOAL = ["--goal", "goal"]
# What a learner needs besides the table, if not just the goal.
FLAGS = {
    "exact": ["--min-support", 4, "--max-premise", 3, "--negation"],
    "associations": ["--min-support", 4, "--max-premise", 2],
    "kcnf": ["--goal", "goal=k1", "--max-premise", 2, "--epsilon", 0.01],
    "dnf": ["--goal", "alarm", "--oracle", "oracle.charade"],
}
ORACLE = """
attribute colour: red | "grün" | "blå"
attribute flag: boolean
attribute count: number
attribute alarm: boolean
goal alarm
rule if colour = red and flag then alarm
rule if count >= 7 then alarm
"""


def seeded_table(seed, rows, classes):
    """Labels, counts, measurements, dates and unknowns, and a goal that follows them noisily."""
    draw = random.Random(seed)
    lines = ["id,colour,town,flag,count,size,ratio,day,alarm,goal"]
    for row in range(rows):
        colour, town, count = draw.randrange(3), draw.randrange(25), draw.randrange(9)
        flag, size, ratio = draw.random() < 0.3, draw.gauss(0, 30), draw.expovariate(1)
        month = draw.randint(1, 12)
        score = colour + town % 3 + flag * count / 3 + size / 25 + ratio * (month > 6)
        cells = [["red", "grün", "blå"][colour], f"t{town}", ["no", "yes"][flag], count]
        cells += [f"{size:.2f}", repr(ratio), f"2024-{month:02}-15"]
        cells = ["?" if draw.random() < 0.03 else str(cell) for cell in cells]
        goal = int(score / 2 + draw.gauss(0, 0.3)) % classes
        alarm = (cells[0], cells[2]) == ("red", "yes") or cells[3] in ("7", "8")
        lines.append(",".join([f"case{row}", *cells, str(alarm), f"k{goal}"]))
    return "\n".join(lines) + "\n"


class Aarch64(CharadeTest):
    def build(self, *targets):
        toolchain = f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/tests/conform/aarch64.cmake"
        self.execute("cmake", "-S", ROOT, "-B", BUILD, toolchain, "-DCHARADE_WERROR=ON")
        self.execute("cmake", "--build", BUILD, "--parallel", os.cpu_count(), "--target", *targets)

    def assert_learn_alike(self, jobs):
        self.build("charade")
        emulated = ("qemu-aarch64", "-L", os.environ["CHARADE_AARCH64"], BUILD / "charade")
        for job in jobs:
            with self.subTest(" ".join(map(str, job))):
                ours = self.execute(CHARADE, "learn", *job, "--quiet").stdout
                self.assertIn("\nrule ", ours)
                self.assertEqual(self.execute(*emulated, "learn", *job, "--quiet").stdout, ours)

    def test_the_unit_tests(self):
        self.build(*(source.stem for source in ROOT.glob("tests/unit/*_test.c")))
        flags = ("--parallel", os.cpu_count(), "--output-on-failure", "--no-tests=error")
        self.execute("cmake", "-E", "chdir", BUILD, "ctest", *flags, "-R", "^unit/")

    def test_the_samples(self):
        samples = sorted(ROOT.glob("samples/**/*.charade"))
        goals = {"genes": ["--goal", "c_on"]}
        self.assert_learn_alike([sample, *goals.get(sample.stem, [])] for sample in samples)

    def test_each_learner_on_seeded_tables(self):
        (methods,) = re.findall(r"--method (\w+\|\S+)", self.charade("learn", "--help").stdout)
        ways = [["--method", name, *FLAGS.get(name, GOAL)] for name in methods.split("|")]
        ways += [[*GOAL, flag] for flag in ("--size=small", "--size=large", "--balance")]
        self.write("oracle.charade", ORACLE)
        tables = [
            self.write(f"{seed}.csv", seeded_table(seed, rows, classes)).name
            for seed, (rows, classes) in enumerate([(150, 2), (600, 5), (8000, 3)])
        ]
        self.assert_learn_alike([table, *way] for table in tables for way in ways)
