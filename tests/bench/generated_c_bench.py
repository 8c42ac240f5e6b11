"""The generated C: its speed beside an m2cgen tree, its size, and the time to make and build it.

Arguments choose among `speed`, `footprint`, `instructions` and `scale`; with none, all run.
"""

import array
import csv
import json
import math
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import CHARADE, DATA, conda_environment, print_header, print_row, time_command

HERE = Path(__file__).parent
SENSORS = 6
Rows = list[list[str]]


def run(*command: object, stdin: bytes = b"") -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, check=True).stdout.decode()


def write_table(path: Path, rows: Rows) -> Path:
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


def read_table(name: str) -> Rows:
    with (DATA / f"{name}.csv").open() as file:
        return list(csv.reader(file))


def learn_model(folder: Path, table: Rows, flags: str = "") -> Path:
    train = write_table(folder / "train.csv", table)
    options = ["--goal", table[0][-1], *flags.split(), "--quiet"]
    run(CHARADE, "learn", train, *options, "-o", folder / "model.charade")
    run(CHARADE, "compile", folder / "model.charade", "-o", folder / "model.c")
    return folder / "model.c"


def encode(rows: Rows, labels: list[list[str] | None]) -> list[list[float]]:
    """Numbers as they are, a named value as its place among the labels, and NaN for the rest."""

    def number(cell: str, names: list[str] | None) -> float:
        if names is None:
            return math.nan if cell == "?" else float(cell)
        return names.index(cell) if cell in names else math.nan

    return [[number(*pair) for pair in zip(row, labels, strict=True)] for row in rows]


def column_labels(rows: Rows) -> list[list[str] | None]:
    """The sorted values of each column; None for numbers."""
    columns = [sorted(set(column) - {"?"}) for column in zip(*rows, strict=True)]
    return [None if re.fullmatch(r"[-\d.e]+", values[0]) else values for values in columns]


def write_fields(folder: Path, labels: list[list[str] | None]) -> str:
    """Writes the assignments that fill a case from a row, and returns the goal's field."""
    header = (folder / "model.h").read_text()
    case, result = re.findall(r"struct model_(?:case|result) {(.*?)\n}", header, re.S)
    system = json.loads(run(CHARADE, "compile", folder / "model.charade", "--to", "json"))
    lines = []
    for i, field in enumerate(re.findall(r"^ +\w+ (\w+);", case, re.M)):
        cell, listed = f"row[{i}]", system["attributes"][i].get("values")
        if listed is not None:
            # A label that the model does not list is its last value, "any other".
            values = [[*listed, label].index(label) + 1 for label in labels[i] or []]
            cell = f"{cell} == {cell} ? (int[]){{{str(values)[1:-1]}}}[(int){cell}] : 0"
        lines.append(f"input->{field} = {cell};")
    (folder / "fields.h").write_text("\n".join(lines) + "\n")
    return str(re.findall(r"} (\w+);", result)[0])


def export_tree(folder: Path, train: list[list[float]], test: list[list[float]]) -> int:
    python = conda_environment("m2cgen", "m2cgen=0.10", "scikit-learn") / "bin" / "python"
    tables = [
        write_table(folder / name, [["-1" if math.isnan(x) else str(x) for x in r] for r in rows])
        for name, rows in (("train.txt", train), ("test.txt", test))
    ]
    return int(run(python, HERE / "export_tree.py", *tables, folder / "tree.c"))


def race(folder: Path, name: str, flags: str) -> None:
    header, *rows = read_table(name)
    train, test = [row for i, row in enumerate(rows) if i % 5], rows[::5]
    labels = column_labels(train)
    model = learn_model(folder, [header, *train], flags)
    leaves = export_tree(folder, encode(train, labels), encode(test, labels))
    timer = shutil.copy(HERE / "generated_c_timer.c.in", folder / "timer.c")
    sizes = [f"-DWIDTH={len(header) - 1}", f"-DCLASSES={len(labels[-1] or [])}"]
    sources = [timer, model, folder / "tree.c"]
    run(
        "gcc",
        "-O2",
        *sizes,
        f"-DGOAL={write_fields(folder, labels)}",
        *sources,
        "-o",
        folder / "timer",
    )
    cells = array.array("d", [cell for row in encode(test, labels) for cell in row])
    figures = map(float, run(folder / "timer", stdin=cells.tobytes()).split())
    tree, tree_right, alone, right, batch, _ = figures
    print_row(
        name,
        f"`{flags}`" if flags else "default",
        f"{tree:.1f} ({leaves} leaves)",
        f"{alone:.1f} ({tree / alone:.1f}x)",
        f"{batch:.1f} ({tree / batch:.1f}x)",
        f"{tree_right:.1%}",
        f"{right:.1%}",
    )


def speed(folder: Path) -> None:
    print_header(
        "Generated C beside an m2cgen tree: ns a row, gcc -O2, test fold 0",
        *("table", "rules", "m2cgen", "one case", "batch", "m2cgen accuracy", "accuracy"),
    )
    for name in ("adult", "letter"):
        for flags in ("", "--size small", "--method list"):
            race(folder, name, flags)
    race(folder, "adult", "--points --max-rules 8")
    race(folder, "nursery", "--consistent")


def footprint(folder: Path) -> None:
    compilers = {"gcc": [], "arm-none-eabi-gcc": ["-mcpu=cortex-m0", "-mthumb"]}
    print_header("Generated C: bytes of code and data at -Os", "table", "this machine", "Cortex-M0")
    for name in ("iris", "adult", "letter"):
        model, sizes = learn_model(folder, read_table(name)), []
        for compiler, flags in compilers.items():
            run(compiler, *flags, "-Os", "-ffreestanding", "-c", model, "-o", folder / "model.o")
            sizes.append(run("size", folder / "model.o").splitlines()[1].split()[3])
        print_row(name, *sizes)


def sensor_rules(draw: random.Random) -> str:
    """70 rules of one to four conditions each over six 12-bit sensors, for four classes."""
    lines = [f"attribute s{s}: number" for s in range(SENSORS)]
    lines += ["attribute state: a | b | c | d", "goal state", "calibrated state"]
    for rule in range(70):
        premise = " and ".join(
            f"s{s} {draw.choice(['<=', '>'])} {draw.randrange(4096)}.5"
            for s in sorted(draw.sample(range(SENSORS), draw.randint(1, 4)))
        )
        certainty = draw.randrange(10, 90) / 100
        lines.append(f"rule if {premise} then state = {'abcd'[rule % 4]} certainty {certainty}")
    return "\n".join(lines) + "\n"


def count_instructions(folder: Path, level: str) -> float:
    """For each case, in QEMU's trace, from the entry of model_run until it is back in main."""
    chip, trace = folder / "chip", folder / "trace"
    sources = [folder / "model.c", folder / "cases.c"]
    run(HERE.parent / "chips" / "cc", "m0", level, *sources, "-o", chip)
    run(chip, "-singlestep", "-d", "exec,nochain", "-D", trace)
    count, calls, inside = 0, 0, False
    for line in trace.read_text().splitlines():
        function = line.split()[-1]
        calls += function == "model_run" and not inside
        inside = function == "model_run" or (inside and function != "main")
        count += inside
    return count / calls


def instructions(folder: Path) -> None:
    print_header(
        "70 rules on six sensors: instructions a case on a Cortex-M0",
        *("--number", "-O2", "-Os", "plain, -O2"),
    )
    draw = random.Random(1)
    rules = folder / "sensors.charade"
    rules.write_text(sensor_rules(draw))
    cases = [[str(draw.randrange(4096)) for _ in range(SENSORS)] for _ in range(50)]
    (folder / "cases.c").write_text(
        '#include "model.h"\nstatic const model_case cases[] = {'
        + ", ".join("{" + ", ".join(case) + "}" for case in cases)
        + "};\nint main(void) {\n    model_result result;\n"
        + f"    for (int i = 0; i < {len(cases)}; i++)\n        model_run(&cases[i], &result);\n"
        + "    return 0;\n}\n"
    )
    for number in ("double", "float", "int32", "int16"):
        counts = []
        for form, level in (([], "-O2"), ([], "-Os"), (["--dialect", "plain"], "-O2")):
            run(CHARADE, "compile", rules, "--number", number, *form, "-o", folder / "model.c")
            counts.append(f"{count_instructions(folder, level):.0f}")
        print_row(number, *counts)


def synthetic_rules(count: int, certainty: str) -> str:
    """Rules of four conditions each over 20 named attributes and 10 numbers."""
    draw = random.Random(count)
    values = " | ".join(f"v{v}" for v in range(12))
    lines = [f"attribute a{a}: {values if a < 20 else 'number'}" for a in range(30)]
    lines += [f"attribute class: {values}", "goal class"]
    for rule in range(count):
        premise = " and ".join(
            f"a{a} = v{draw.randrange(12)}" if a < 20 else f"a{a} > {draw.randrange(10000) / 10}"
            for a in sorted(draw.sample(range(30), 4))
        )
        lines.append(f"rule r{rule}: if {premise} then class = v{draw.randrange(12)} {certainty}")
    return "\n".join(lines) + "\n"


def scale(folder: Path) -> None:
    print_header("Large systems: seconds", "rules", "kind", "to CLIPS", "to C", "gcc -O2")
    for count in (3000, 30000):
        for kind, certainty in (("exact", ""), ("evidence", "certainty 0.7")):
            rules = folder / "large.charade"
            rules.write_text(synthetic_rules(count, certainty))
            commands: list[list[object]] = [
                [CHARADE, "compile", rules, "-o", folder / "large.clp"],
                [CHARADE, "compile", rules, "-o", folder / "large.c"],
                ["gcc", "-O2", "-c", folder / "large.c", "-o", folder / "large.o"],
            ]
            print_row(count, kind, *(f"{time_command(c, 2).seconds:.3f}" for c in commands))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (speed, footprint, instructions, scale):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(Path(scratch))
