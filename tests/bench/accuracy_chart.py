"""The chart of accuracy against model size, as SVG."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

WIDTH, HEIGHT = 720, 400
LEFT, RIGHT, TOP, BOTTOM = 64, 676, 56, 344
DECADES = range(1, 7)
OURS, THEIRS, GRID = "#0b62c4", "#5c6470", "#e3e6ea"


@dataclass(frozen=True)
class Score:
    accuracy: float
    conditions: float


def label(x: float, y: float, words: str, anchor: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>{words}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{GRID}"/>'


def chart(ours: Mapping[str, Score], peers: Mapping[str, Score]) -> str:
    accuracies = [100 * score.accuracy for score in [*ours.values(), *peers.values()]]
    low, high = math.floor(min(accuracies)), math.ceil(max(accuracies))

    def place(score: Score) -> tuple[float, float]:
        across = (math.log10(score.conditions) - DECADES[0]) / (len(DECADES) - 1)
        up = (100 * score.accuracy - low) / (high - low)
        return LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP)

    title = "Accuracy against model size: 16 tables, five folds"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'font-family="sans-serif" font-size="13" fill="{THEIRS}"><title>{title}</title>',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        label(LEFT, 30, title, "start", 'font-size="16" fill="#1b1f24"'),
        label(WIDTH / 2, HEIGHT - 12, "conditions in a model (geometric mean)", "middle"),
    ]
    for percent in range(low, high + 1):
        _, y = place(Score(percent / 100, 1))
        parts += [line(LEFT, y, RIGHT, y), label(LEFT - 8, y + 4, f"{percent}%", "end")]
    for decade in DECADES:
        x, _ = place(Score(0, 10**decade))
        parts += [line(x, TOP, x, BOTTOM), label(x, BOTTOM + 20, f"{10**decade:,}", "middle")]
    points = " ".join("{:.0f},{:.0f}".format(*place(score)) for score in ours.values())
    parts.append(f'<polyline points="{points}" fill="none" stroke="{OURS}" stroke-width="2"/>')
    for scores, colour in (ours, OURS), (peers, THEIRS):
        for name, score in scores.items():
            x, y = place(score)
            parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{colour}"/>')
            parts.append(label(x + 10, y + 8, name, "start", f'fill="{colour}"'))
    return "\n".join([*parts, "</svg>\n"])
