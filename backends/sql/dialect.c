#include "backends/sql/dialect.h"

#include "support/pool.h"

#include <string.h>

// Of a table or view in PostgreSQL; SQLite and MariaDB allow a few more.
enum { MOST_COLUMNS = 1600 };

static const SqlDialect dialects[] = {
    {SQL_PORTABLE, MOST_COLUMNS, "", "SQLite, PostgreSQL, DuckDB and Spark 4.1", .quote = "\"",
     .text_start = "", .text_end = " || ''",
     // The literal takes the column's type. In SQLite it does not, and the test always holds.
     .is_text = "CASE WHEN 1 = 0 THEN & ELSE '01' END || '' = '01'",
     // No name for a double suits both PostgreSQL and Spark, where a backslash continues a comment.
     .real_type = "DOUBLE -- Spark skips the next line \\\n      PRECISION\n    ",
     .wide_type = "BIGINT", .fence = ONLY_SQLITE "LIMIT -1" NOT_SQLITE "\n  OFFSET 0"},
    {SQL_SPARK, UINT32_MAX, "spark", "Spark", .quote = "`", .text_start = "CAST(",
     .text_end = " AS STRING)", .matches = "RLIKE", .is_text = "typeof(&) = 'string'",
     .real_type = "DOUBLE", .wide_type = "BIGINT"},
    {SQL_MYSQL, MOST_COLUMNS, "mysql", "MariaDB and MySQL", .quote = "`", .text_start = "CONVERT(",
     .text_end = " USING utf8mb4)", .matches = "REGEXP", .is_text = "charset(&) <> 'binary'",
     .real_type = "DOUBLE", .wide_type = "SIGNED", .fence = "LIMIT 18446744073709551615"},
    {SQL_DUCKDB, UINT32_MAX, "duckdb", "DuckDB", .quote = "\"", .text_start = "CAST(",
     .text_end = " AS VARCHAR)", .matches = "SIMILAR TO", .is_text = "typeof(&) = 'VARCHAR'",
     .real_type = "DOUBLE", .wide_type = "BIGINT"},
};

const SqlDialect *sql_dialect_named(const char *name) {
    for (size_t i = 1; name && i < COUNT_OF(dialects); i++)
        if (strcmp(dialects[i].name, name) == 0)
            return &dialects[i];
    return name ? NULL : dialects;
}
