"""What every SQL engine is put through. Each engine's test says how to run a query in it."""

from dataclasses import dataclass, replace

import spellings
from harness import needs_shared
from subjects import (
    DERIVED,
    compare,
    learned_subjects,
    load,
    random_subjects,
    sql_columns,
    sql_results,
)

# What a rule concludes may have a column, of any type, or none.
CONCLUDED = """
attribute x: p | q
attribute n: number
attribute day: date
attribute b: boolean
attribute code: 1 | 2
attribute "/* \\nx": number
attribute y: u | v
goal y
rule if x = p then n = 1 and day = 2024-01-01 and b and code = 1 and "/* \\nx" = 2 covers 3
rule if n = 1 and day > 2023-01-01 and b and code = 1 and "/* \\nx" > 1 then y = u
"""

# Each is concluded on, so that its value is a result.
FORMULAS = """
attribute a: number
attribute b: number
attribute d: date
attribute e: date
attribute p: low < high
attribute q: low < high
attribute ratio = max(a, 1) / b + 1 / 3
attribute least = min(a / b, 7) / 2
attribute square = ratio * ratio - -a
attribute days = max(d, 1900-02-28) - e
attribute below = p < q
rule always ratio != 0.123 and least != 0.123 and square != 0.123 and days != 0.123
rule if a = 0.123 then below
"""


@dataclass
class Job:
    query: str
    types: dict[str, str]  # of each column, in the engine's words
    rows: list[list[str | None]]  # as text; the first column is `row number`
    heading: str = ""  # that names the results, if the query has lost its own


def quoted(text, mark):
    return mark + text.replace(mark, mark * 2) + mark


def literal(cell):
    return "NULL" if cell is None else quoted(cell, "'")


def table_script(job, name, quote='"', spell=literal):
    fields = ", ".join(f"{quoted(column, quote)} {kind}" for column, kind in job.types.items())
    values = ",\n".join(f"({', '.join(map(spell, row))})" for row in job.rows)
    return f"CREATE TABLE {name} ({fields});\nINSERT INTO {name} VALUES {values};\n"


def as_text(cell):
    return None if cell is None else str(int(cell) if isinstance(cell, bool) else cell)


class SqlChecks:
    """Goes with CharadeTest. `answer(jobs)` yields the rows of each job, in order."""

    types = {
        "text": "text",
        "boolean": "boolean",
        "number": "double",
        "date": "date",
        "single": "real",
        "timestamp": "timestamp",
        "integer": "integer",
        "decimal": "decimal(12, 3)",
    }
    dialects = ([],)  # the flags of each that the engine runs
    random_count = 40
    learned_rows = 200

    def job(self, subject, dialect, kinds=None):
        """The table has the columns of `kinds`, or else all, the goals' too."""
        kinds = kinds or subject.kinds
        names = sql_columns(subject)
        return Job(
            self.charade("compile", subject.rules, "--to", "sql", *dialect).stdout,
            {"row number": "integer"} | {names[k]: self.types[kind] for k, kind in kinds.items()},
            [[str(i), *(as_text(case[k]) for k in kinds)] for i, case in enumerate(subject.cases)],
        )

    def check(self, pairs, may_fail=False):
        """Takes subjects, each with a job."""
        answers = self.answer([job for _, job in pairs])
        for (subject, job), rows in zip(pairs, answers, strict=True):
            if may_fail and isinstance(rows, str):
                continue
            with self.subTest(subject.name, types=job.types):
                self.assertIsInstance(rows, list)
                rows.sort(key=lambda row: int(row["row number"]))
                results = sql_results(subject, job.heading or job.query)
                for output, (answer, *_) in results.items():
                    for row in rows:
                        if subject.kinds[output] == "number" and row[answer] is not None:
                            row[answer] = float(row[answer])
                compare(self, subject, rows, results)

    def check_in_turn(self, subjects):
        """Takes the subjects two by two in each dialect."""
        dialects = self.dialects
        self.check(
            [(s, self.job(s, dialects[i // 2 % len(dialects)])) for i, s in enumerate(subjects)]
        )

    def table_jobs(self, name, rules, rows, kinds):
        """`run` reads the same cells as the engine is given, but an empty typed one is NULL."""
        table = self.write(f"{name}.csv", spellings.as_csv(rows))
        subject = load(self, name, self.write(f"{name}.charade", rules), table, decodes=False)
        cases = [{k: v if v or kinds[k] == "text" else None for k, v in r.items()} for r in rows]
        subject = replace(subject, cases=cases)
        return [(subject, self.job(subject, dialect, kinds)) for dialect in self.dialects]

    def typed_jobs(self, name, columns, rules=spellings.RULES):
        columns = {key: columns.get(key, "text|").split("|") for key in spellings.RAW}
        rows = spellings.crossed({key: cells[1:] for key, cells in columns.items()})
        kinds = {key: cells[0] for key, cells in columns.items()}
        return self.table_jobs(name, rules, rows, kinds)

    def suits(self, subject):
        return True

    def test_random_systems(self):
        self.check_in_turn(
            list(filter(self.suits, random_subjects(self, self.random_count, DERIVED)))
        )

    @needs_shared
    def test_learned_systems(self):
        self.check_in_turn(list(learned_subjects(self, self.learned_rows)))

    def test_raw_and_typed_columns(self):
        text = dict.fromkeys(spellings.RAW, "text")
        pairs = self.table_jobs("raw", spellings.RULES, spellings.raw_rows(), text)
        for i, columns in enumerate(self.typed_columns()):
            pairs += self.typed_jobs(f"typed{i}", columns)
        self.check(pairs)

    def test_formulas(self):
        rows = spellings.crossed(
            {
                "a": ["7", "1", "-3", "0", ""] * 12,
                "b": ["2", "0", "0.1", "1e39", "1e-39", "3e-38", ""],
                "d": ["2024-02-29", "2100-03-01", "1899-12-31", ""],
                "e": ["1970-01-01", "2000-02-29", "2023-12-31", "1900-03-01"],
                "p": ["low", "high", ""],
                "q": ["high", "low"],
            }
        )
        types = "integer", "number", "date", "date", "text", "text"
        self.check(
            self.table_jobs("formulas", FORMULAS, rows, dict(zip("abdepq", types, strict=True)))
        )

    def test_units_and_orders_of_dates(self):
        text = dict.fromkeys(spellings.RAW, "text")
        pairs = self.typed_jobs("typed", spellings.TYPED[0], spellings.NOTATIONS[0][0])
        # A numeric column has a point whatever the rules say, and `run` is given one without them.
        commas = self.write("commas.charade", spellings.NOTATIONS[-1][0])
        subject, job = self.typed_jobs("points", spellings.TYPED[1])[0]
        for dialect in self.dialects:
            query = self.charade("compile", commas, "--to", "sql", *dialect).stdout
            pairs.append((subject, replace(job, query=query)))
        for i, (rules, cells) in enumerate(spellings.NOTATIONS):
            pairs += self.table_jobs(f"notation{i}", rules, spellings.raw_rows(cells), text)
        self.check(pairs)

    def test_a_query_stripped_of_comments_is_right_or_refused(self):
        text = dict.fromkeys(spellings.RAW, "text")
        pairs = self.table_jobs("raw", spellings.RULES, spellings.raw_rows(), text)
        pairs += self.table_jobs("absent", CONCLUDED, [{"x": "p"}, {"x": "q"}], {"x": "text"})
        stripped = [
            (subject, replace(job, query=query, heading=job.query))
            for subject, job in pairs
            for query in spellings.without_comments(job.query)[:2]
        ]
        self.check(stripped, may_fail=True)

    def typed_columns(self):
        return [*spellings.TYPED, {"n": "number|NaN|Infinity|-Infinity|1.6000000000000003"}]

    def test_columns_that_may_be_absent(self):
        given = [{"x": "q", "n": "1", "day": "2024-06-01", "b": "1", "code": "1", "/* \nx": "3"}]
        types = "text", "single", "date", "boolean", "integer", "number"
        kinds = dict(zip(given[0], types, strict=True))
        self.check(
            self.table_jobs("absent", CONCLUDED, [{"x": "p"}, {"x": "q"}], {"x": "text"})
            + self.table_jobs("typed", CONCLUDED, given, kinds)
            + self.table_jobs("raw", CONCLUDED, given, dict.fromkeys(kinds, "text"))
        )
