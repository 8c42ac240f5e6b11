"""A system whose answers show how each cell was read, and cells as they are really written."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

ATTRIBUTES = r"""
attribute n:    number
attribute day:  date
attribute debt: none | heavy | Light | a | A | "a " | NA | "é" | "back\\slash" | "say \"it's\""
attribute code: 0 | 2 | 10 | 1.50
attribute flag: False | True
attribute ok:   boolean
attribute city: Paris | 7 | any other
option missing "?,NA,-999,1900-01-01"
"""
TESTS = {
    "n": ["= 1.6", "= 20.1", "= 1200.5", "> 1e300", "< -1e300", "> 4", "<= 4"],
    "day": ["= 2024-05-01", "= 2024-02-29", "> 2000-01-01", "<= 2000-01-01"],
    "debt": [f"= {v}" for v in ATTRIBUTES.split("debt: ")[1].split("\n")[0].split(" | ")],
    "code": ["= 0", "= 2", "= 10", "= 1.50"],
    "flag": ["= False", "= True"],
    "ok": ["= false", "= true"],
    "city": ["= Paris", "= 7", "not in {Paris, 7}"],
}
RULES = ATTRIBUTES + "".join(
    f"attribute {name}_is: {' | '.join(f't{i}' for i in range(len(tests)))}\n"
    f"goal {name}_is\nlist {name}_is\n"
    + "".join(f"rule if {name} {test} then {name}_is = t{i}\n" for i, test in enumerate(tests))
    for name, tests in TESTS.items()
)

RAW = {
    "n": "1.6|20.10| 1200.5 |1,200.5|1,234,567|12,00.5|+5|.5|5.|2E3|1e-7|-999|-999.0|?|na||1e999"
    "|0x10|inf|-Infinity|NaN|1-2|.|60x|1e",
    "day": "2024-05-01|2024-05-01 10:00:00|2024-05-01T23:59+02:00| 2024-02-29|2023-02-29|1900-02-29"
    "|2000-02-29|2024-99-99|2024-04-31|2024-05-01x|2024-05-01 noon|1900-01-01 00:00|?||20240501",
    "debt": 'none|Heavy| heavy |LIGHT|a|A|a | A|NA|na|?||é|e|back\\slash|SAY "IT\'S"|other|NULL',
    "code": "0|0.0|2|2.0|2.000|10|10.0|1|20|1.5|1.50|02|?|",
    "flag": "True|false|TRUE|1|0.0|yes|N|maybe|",
    "ok": "true|Off| y|1.0|0|2|?",
    "city": "Paris|PARIS |7|7.0|Rome|NA|na|-999|?| |",
}

# The same rules with a unit and an order of dates, and cells for each.
NOTATIONS = [
    (
        RULES + f'option unit "n={unit}"\noption date-format "day={order}"\noption decimal .\n',
        RAW | {"n": f"1.6|-999|?|inf|{amounts}", "day": f"2024-05-01|2023-02-29|?|{days}"},
    )
    for unit, amounts, order, days in [
        (
            "$",
            "$1.6|$1,200.50|-$5|$-5|20.1 $|$-999|$|1$6",
            "D/M/Y",
            "1/5/2024|01.05.24 10:15|29-2-2024|29/02/2023|29/2/1900|29/2/2000|31/4/2024|05/13/2024"
            "|00/05/2024|32/1/2024|1/1/70|1/5/2024 or so|1/1/1900",
        ),
        ("days", "1.6 days|1 day|-3days|2day5", "M/D/Y", "5/1/2024|05/01/24|13/05/2024|2/30/2024"),
        ("m", "1.6m|1m75", "Y/M/D", "2024/5/1|2024.02.29 9:00|2024-02-30|2024/00/10"),
        # It must not end the comment that holds SQLite's spelling.
        ("*/", "5", "Y/M/D", "1999/12/31"),
    ]
]
# With no mark stated, a cell that can mean only one number is read.
COMMAS = "1,6|20,10|-3,25|1200,5|1.200,5|0,125|-1.234.567,8|4|1,2,3"
COMMAS += "|1234,567|-1234,567|,125|+0,125|1.200,5,5|1.200,5.5"
NOTATIONS.append((RULES, dict.fromkeys(RAW, "?") | {"n": COMMAS}))
NOTATIONS.append(
    (
        RULES + 'option unit "n=€"\noption decimal ","\n',
        RAW | {"n": "1,6|1200,500|-3|1.200,5|1.200,50 €|1.200|-1.234.567|20,1€|1,2,3|1.20,5"},
    )
)

# A column's type, then its cells.
TYPED = [
    {
        "n": "single|1.6|20.1|1200.5|-999|4|",
        "day": "timestamp|2024-05-01 23:59:59|2024-02-29 00:00:00|1900-01-01 00:00:00|",
        "code": "number|0|2|10|1.5|3|",
        "flag": "boolean|1|0|",
        "ok": "integer|1|0|2|",
        "city": "integer|7|8|-999|",
    },
    {
        "n": "decimal|1.6|20.1|-999|4.001|",
        "day": "date|2024-05-01|1999-12-31|",
        "code": "decimal|0|2|10|1.5|",
        "flag": "integer|1|0|",
        "ok": "boolean|1|0|",
    },
]


def crossed(columns: Mapping[str, Sequence[str]]) -> list[dict[str, str]]:
    """Rows that use every cell of each column."""
    count = max(map(len, columns.values()))
    return [{name: cells[i % len(cells)] for name, cells in columns.items()} for i in range(count)]


def raw_rows(columns: Mapping[str, str] = RAW) -> list[dict[str, str]]:
    return crossed({name: cells.split("|") for name, cells in columns.items()})


def without_comments(query: str) -> list[str]:
    """As it is left by tools that nest comments, that do not, and that know only one kind."""
    patterns = r"/\*.*\*/|--.*", r"/\*.*?\*/|--.*", r"/\*.*\*/", r"/\*.*?\*/", r"--.*"
    return [re.sub(rf"('[^'\n]*')|{pattern}", r"\1", query) for pattern in patterns]


def as_csv(rows: Sequence[Mapping[str, str]]) -> str:
    """Quotes keep the spaces around a cell."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
