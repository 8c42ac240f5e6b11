"""A seeded table with every kind of column, and the program's view of it."""

import io
import warnings

import charade
import numpy as np
import pandas as pd
from harness import CharadeTest


def mixed_table(seed, rows=1500):
    chance = np.random.default_rng(seed)

    def with_gaps(values, dtype=None):
        return pd.Series(values, dtype=dtype).mask(chance.random(rows) < 0.1)

    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(chance.integers(0, 700, rows), "D")
    table = pd.DataFrame(
        {
            "id": np.arange(rows),
            "email": [f"user{row}@example.com" for row in range(rows)],
            "load": with_gaps(chance.normal(size=rows)),
            "ratio": np.where(chance.random(rows) < 0.02, np.inf, chance.random(rows).round(2)),
            "visits": with_gaps(chance.integers(0, 9, rows), "Int64"),
            "job": with_gaps(chance.choice(["clerk", "café, bar", "nurse", "?"], rows), "category"),
            "town": with_gaps([f"town {k}" for k in chance.integers(0, 30, rows)], "string"),
            "colour": with_gaps(chance.choice(["red", " red", "green", "NA"], rows), object),
            "price": [f"${k:,}" for k in chance.integers(500, 3000, rows)],
            "zip": chance.choice(["00123", "04500", "71000"], rows),
            "card": 2**60 + chance.integers(0, 3, rows),
            "member": chance.random(rows) < 0.4,
            "late": with_gaps(chance.random(rows) < 0.3, "boolean"),
            "opened": with_gaps(days),
            "zoned": days[::-1].tz_localize("Asia/Tokyo"),
            " padded ": with_gaps(chance.integers(-1, 5, rows)).astype(object),
            "blank": np.nan,
        }
    )
    signs = [
        table["load"] > 0.3,
        table["ratio"] > 0.7,
        table["visits"].isna(),
        table["job"] == "café, bar",
        table["town"].isin(["town 3", "town 7", "town 11"]),
        table["colour"] == "green",
        table["price"].str.len() == 4,
        table["zip"] == "00123",
        table["card"] == 2**60 + 1,
        table["member"],
        table["late"].fillna(False),
        table["opened"] > "2024-03-01",
        table["zoned"] < "2023-06-01",
        table[" padded "] == -1,
    ]
    score = sum(sign.to_numpy(float) for sign in signs) + chance.normal(0, 0.3, rows)
    table["risk"] = np.array(["low", "middle", "high"])[np.digitize(score, [3.2, 4.6])]
    return table


def flags_of(options):
    for keyword, value in options.items():
        yield f"--{keyword.replace('_', '-')}"
        if value is not True:
            yield value


class PackageTest(CharadeTest):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", charade.CharadeWarning)

    def csv(self, table, name="table.csv"):
        return self.write(name, table.to_csv(index=False))

    def program_learns(self, table, **options):
        self.charade("learn", self.csv(table), *flags_of(options), "-o", "rules.charade")
        return (self.folder / "rules.charade").read_text()

    def program_answers(self, table, *flags):
        said = self.charade("run", "rules.charade", self.csv(table, "cases.csv"), *flags).stdout
        return pd.read_csv(io.StringIO(said), dtype=str, keep_default_na=False)
