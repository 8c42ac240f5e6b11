"""Whole rule systems: the paper's problems, and `check` and `compile` as systems grow."""

import csv
import random
import subprocess
import tempfile
from pathlib import Path

from measure import CHARADE, DATA, ROOT, print_header, print_row, time_command

SIZES = (3000, 30000)
TARGETS = ("charade", "json", "clips", "c", "ruleml", "dmn", "sql", "html")


def milliseconds(*arguments: object, repeats: int = 3) -> float:
    return 1000 * time_command([CHARADE, *arguments], repeats).seconds


def learn(table: Path, *flags: object) -> str:
    command = [str(word) for word in (CHARADE, "learn", table, "--quiet", *flags)]
    return subprocess.check_output(command, text=True)


def paper_size_table(path: Path, seed: int) -> None:
    """43 examples with 116 descriptors: 24 booleans, 15 attributes of four values, 8 diseases."""
    dice = random.Random(seed)
    domains = [["false", "true"]] * 24 + [["a", "b", "c", "d"]] * 15
    typical = [[dice.choice(domain) for domain in domains] for _ in range(8)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"symptom{i}" for i in range(len(domains))), "disease"])
        for example in range(43):
            values = zip(typical[example % 8], domains, strict=True)
            row = [usual if dice.random() < 0.5 else dice.choice(any_) for usual, any_ in values]
            writer.writerow([*row, f"disease{example % 8}"])


def time_paper_problems(folder: Path) -> None:
    print_header("The paper's problems, whole command", "problem", "ms")
    print_row(
        "nine people", f"{milliseconds('learn', ROOT / 'samples/people.charade', repeats=30):.1f}"
    )
    for coverage in (1, 3):
        times = []
        for seed in range(5):
            paper_size_table(folder / "clinic.csv", seed)
            flags = ("--method", "exact", "--goal", "disease", "--coverage", coverage)
            times.append(milliseconds("learn", folder / "clinic.csv", *flags))
        print_row(
            f"43 examples, 116 descriptors, coverage {coverage}: worst of 5", f"{max(times):.1f}"
        )


def layered_system(count: int, certainty: str = "") -> str:
    """Random rules from 40 symptoms to 10 findings, and from both to a class."""
    dice = random.Random(count)
    symptoms, findings = [f"s{i}" for i in range(40)], [f"f{i}" for i in range(10)]
    lines = [f"attribute {name}: a | b | c | d" for name in [*symptoms, *findings, "class"]]
    lines.append(f"structure {', '.join(symptoms)} -> {', '.join(findings)} -> class")
    for _ in range(count):
        last = dice.random() < 0.3
        read = dice.sample(symptoms + findings if last else symptoms, dice.randint(3, 5))
        premise = " and ".join(f"{name} = {dice.choice('abcd')}" for name in read)
        conclusion = f"{'class' if last else dice.choice(findings)} = {dice.choice('abcd')}"
        lines.append(f"rule if {premise} then {conclusion}{certainty}")
    return "\n".join(lines) + "\n"


def banded_system(count: int) -> str:
    """A lookup by bands of one number."""
    lines = ["attribute n: number", "attribute class: c0 | c1 | c2", "goal class"]
    lines += [f"rule if n > {i} and n <= {i + 1} then class = c{i % 3}" for i in range(count)]
    return "\n".join(lines) + "\n"


def thinned(system: str, count: int) -> str:
    """The system with a random sample of its rules, and no claims."""
    lines = [line for line in system.splitlines() if not line.startswith("claims")]
    rules = [line for line in lines if line.startswith("rule ")]
    kept = random.Random(1).sample(rules, min(count, len(rules)))
    return "\n".join([line for line in lines if not line.startswith("rule ")] + kept) + "\n"


def print_growth(label: str, times: list[float]) -> None:
    print_row(label, *(f"{time:.0f}" for time in times), f"{times[1] / times[0]:.1f}x")


def time_growth(folder: Path) -> None:
    systems = {
        "random exact": [layered_system(size) for size in SIZES],
        "random evidence": [layered_system(size, " certainty 0.5") for size in SIZES],
        "bands of one number": [banded_system(size) for size in SIZES],
    }
    if DATA.is_dir():
        for table, support, premise in [("kr-vs-kp", 1, 5), ("splice", 10, 3)]:
            whole = learn(DATA / f"{table}.csv", "--min-support", support, "--max-premise", premise)
            systems[f"learned from {table}"] = [thinned(whole, size) for size in SIZES]
    columns = [*(f"{size:,} rules, ms" for size in SIZES), "growth"]
    print_header("`check` with no examples", "rules", *columns)
    for label, sources in systems.items():
        paths = [folder / f"{label} {size}.charade" for size in SIZES]
        for path, source in zip(paths, sources, strict=True):
            path.write_text(source)
        print_growth(label, [milliseconds("check", path, repeats=2) for path in paths])
    print_header("`compile`, the random exact rules", "target", *columns)
    for target in TARGETS:
        paths = [folder / f"random exact {size}.charade" for size in SIZES]
        print_growth(
            target, [milliseconds("compile", path, "--to", target, repeats=2) for path in paths]
        )


def time_proofs(folder: Path) -> None:
    print_header(
        "`check` of a learned system on its table",
        "table",
        "limits",
        "rules",
        "claims proved",
        "ms",
    )
    rules = folder / "learned.charade"
    for name, support, premise in [("vote", 5, 4), ("mushroom", 1, 99), ("splice", 10, 3)]:
        table = DATA / f"{name}.csv"
        rules.write_text(learn(table, "--min-support", support, "--max-premise", premise))
        proved = subprocess.check_output([CHARADE, "check", rules, table], text=True).count(
            ": holds"
        )
        time = milliseconds("check", rules, table, repeats=1)
        count = rules.read_text().count("\nrule ")
        print_row(
            name, f"support {support}, premise {premise}", f"{count:,}", proved, f"{time:.0f}"
        )


def time_verifying(folder: Path) -> None:
    print_header("`verify --to clips` of a classifier for letter", "rules", "ms")
    rules = folder / "letter.charade"
    flags = ("--goal", "class", "--size", "large", "--max-rules", 728)
    rules.write_text(learn(DATA / "letter.csv", *flags))
    time = milliseconds("verify", rules, "--to", "clips", repeats=1)
    print_row(rules.read_text().count("\nrule "), f"{time:.0f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        time_paper_problems(Path(scratch))
        time_growth(Path(scratch))
        if DATA.is_dir():
            time_proofs(Path(scratch))
            time_verifying(Path(scratch))


if __name__ == "__main__":
    main()
