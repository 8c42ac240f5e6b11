"""Prints transitions.csv: one asynchronous step from each of many random states."""

import random
from collections.abc import Callable

State = dict[str, bool]

# A gene that is off can switch on when its condition holds.
ACTIVATION: dict[str, Callable[[State], bool]] = {
    "a": lambda s: s["signal"] and not s["d"],
    "b": lambda s: s["a"] or s["c"],
    "c": lambda s: (s["a"] or s["signal"]) and (s["b"] or not s["d"]),
    "d": lambda s: s["b"] and s["c"],
}
SPECIES = ["signal", *ACTIVATION]


def main() -> None:
    generator = random.Random(1)
    print(*SPECIES, *(f"{gene}_on" for gene in ACTIVATION), sep=",")
    for _ in range(1200):
        state = {name: generator.random() < 0.5 for name in SPECIES}
        enabled = [gene for gene, holds in ACTIVATION.items() if not state[gene] and holds(state)]
        if enabled:
            chosen = generator.choice(enabled)
            events = (1 if gene == chosen else "" for gene in ACTIVATION)
            print(*map(int, state.values()), *events, sep=",")


if __name__ == "__main__":
    main()
