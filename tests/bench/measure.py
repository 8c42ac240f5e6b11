"""What the benchmarks share: the program, the peers' environments, timing and tables."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
BUILD = ROOT / "build"
CHARADE = BUILD / "charade"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "charade"


def conda_environment(name: str, *packages: str) -> Path:
    """The folder of an environment with these conda-forge packages, made on first use."""
    prefix = CACHE / name
    if not (prefix / "bin").is_dir():
        command = ["micromamba", "create", "-qy", "-p", str(prefix), "-c", "conda-forge"]
        subprocess.run([*command, *packages], check=True, stdout=sys.stderr)
    return prefix


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def time_command(command: Sequence[object], repeats: int = 5, status: int = 0) -> Timing:
    """The best wall time of a whole command, and its peak resident memory."""
    words = [str(word) for word in command]
    # A child's own peak starts from that of its parent, so GNU time stands in between.
    measured = subprocess.run(
        ["time", "-f", "%M", *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if measured.returncode != status:
        raise RuntimeError(f"{' '.join(words)} failed:\n{measured.stderr}")
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        ended = subprocess.call(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
        if ended != status:
            raise RuntimeError(f"{' '.join(words)} exited with {ended}")
    return Timing(min(times), int(measured.stderr.split()[-1]) / 1024)


def geometric_mean(values: Iterable[float]) -> float:
    return statistics.geometric_mean(values)


def print_header(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)
