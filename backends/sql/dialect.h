// How the SQL of one family of engines is spelled.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum SqlFamily { SQL_PORTABLE, SQL_SPARK, SQL_MYSQL, SQL_DUCKDB } SqlFamily;

typedef struct SqlDialect {
    SqlFamily family;
    uint32_t max_columns;
    const char *name, *engines;
    const char *quote;                 // around an identifier
    const char *text_start, *text_end; // around a value of any type, to make text of it
    const char *matches;               // the operator for a regular expression, if there is one
    const char *is_text;               // a test that the column & is of a type of text
    const char *real_type, *wide_type; // a double, and a 64-bit integer
    const char *fence;                 // keeps a step from being merged into the next; may be NULL
} SqlDialect;

// NULL names the portable one. NULL if there is no such dialect.
const SqlDialect *sql_dialect_named(const char *name);

// The portable query holds some lines twice. Comments nest in every engine but SQLite, so it alone
// reads what stands between these two, and the others alone read the rest of the line.
#define ONLY_SQLITE "/* /* */ "
#define NOT_SQLITE " -- */"
