"""Prints valid.csv: random configurations that keep to the constraints below."""

import random
from dataclasses import astuple, dataclass, fields


@dataclass
class Board:
    chip: str
    flash: str
    radio: str
    battery: bool
    display: bool
    tls: bool
    ota: bool
    clock_mhz: int


def is_valid(board: Board) -> bool:
    forbidden = [
        board.chip == "m0" and board.clock_mhz > 48,
        board.chip == "m4" and board.clock_mhz > 120,
        board.radio == "wifi" and board.battery,
        board.ota and board.radio == "none",
        board.ota and not board.tls,
        board.display and board.flash == "small",
    ]
    return not any(forbidden)


def draw(generator: random.Random) -> Board:
    return Board(
        chip=generator.choice(["m0", "m4", "m7"]),
        flash=generator.choice(["small", "medium", "large"]),
        radio=generator.choice(["none", "ble", "wifi"]),
        battery=generator.random() < 0.5,
        display=generator.random() < 0.5,
        tls=generator.random() < 0.5,
        ota=generator.random() < 0.5,
        clock_mhz=generator.choice([16, 48, 80, 120, 216]),
    )


def main() -> None:
    generator = random.Random(1)
    print(*(field.name for field in fields(Board)), sep=",")
    for _ in range(600):
        while not is_valid(board := draw(generator)):
            pass
        print(*(int(cell) if isinstance(cell, bool) else cell for cell in astuple(board)), sep=",")


if __name__ == "__main__":
    main()
