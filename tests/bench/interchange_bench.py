"""Compiling large systems to RuleML, DMN and SQL, and reading RuleML."""

import subprocess
import tempfile
from pathlib import Path

from generated_c_bench import synthetic_rules
from measure import CHARADE, DATA, print_header
from system_bench import SIZES, layered_system, learn, milliseconds, print_growth, thinned


def time_targets(label: str, sources: list[str], folder: Path) -> None:
    paths = [folder / f"{size}.charade" for size in SIZES]
    for path, source in zip(paths, sources, strict=True):
        path.write_text(source)
        subprocess.run([CHARADE, "compile", path, "-o", path.with_suffix(".ruleml")], check=True)
    for target in ("ruleml", "dmn", "sql"):
        times = [milliseconds("compile", path, "--to", target, repeats=2) for path in paths]
        print_growth(f"{label}, to {target}", times)
    times = [milliseconds("compile", path.with_suffix(".ruleml"), repeats=2) for path in paths]
    print_growth(f"{label}, from ruleml", times)


def main() -> None:
    systems = {
        "chained exact": [layered_system(size) for size in SIZES],
        "evidence on numbers": [synthetic_rules(size, "certainty 0.7") for size in SIZES],
    }
    if DATA.is_dir():
        whole = learn(DATA / "splice.csv", "--min-support", 10, "--max-premise", 3)
        systems["cyclic, from splice"] = [thinned(whole, size) for size in SIZES]
    print_header("Whole command", "rules", *(f"{size:,} rules, ms" for size in SIZES), "growth")
    with tempfile.TemporaryDirectory() as scratch:
        for label, sources in systems.items():
            time_targets(label, sources, Path(scratch))


if __name__ == "__main__":
    main()
