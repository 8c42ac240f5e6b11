"""Runs a benchmark's C program, which prints a name and a number on each line."""

import subprocess

from measure import BUILD


def program_figures(name: str, *arguments: object) -> dict[str, float]:
    command = [str(word) for word in (BUILD / "tests" / f"bench_{name}", *arguments)]
    lines = subprocess.check_output(command, text=True).splitlines()
    return {figure: float(value) for figure, value in map(str.split, lines)}
