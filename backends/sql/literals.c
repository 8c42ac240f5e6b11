// Strings, numbers and comments, spelled so that all of a dialect's engines read them alike.
#include "backends/sql/writer.h"
#include "runtime/phrase.h"

#include <assert.h>
#include <float.h>

// What a backslash means depends on sql_mode, and what other bytes mean on the connection.
static void add_mysql_string(Text *text, const char *string) {
    bool is_ascii = true, is_plain = true;
    for (const char *at = string; *at; at++) {
        is_ascii &= (uint8_t)*at < 0x80;
        is_plain &= (uint8_t)*at >= ' ' && *at != '\\';
    }
    text_add(text, !is_plain ? "_utf8mb4 X'" : is_ascii ? "'" : "_utf8mb4'");
    for (const char *at = string; *at; at++)
        text_format(text, !is_plain ? "%02X" : *at == '\'' ? "'%c" : "%c", (uint8_t)*at);
    text_add(text, "'");
}

void sql_string(Text *text, const char *string, const SqlDialect *dialect) {
    if (dialect->family == SQL_MYSQL) {
        add_mysql_string(text, string);
        return;
    }
    const bool spark = dialect->family == SQL_SPARK;
    text_add(text, "'");
    for (const char *at = string; *at; at++) {
        if (spark && (*at == '\'' || *at == '\\'))
            text_format(text, "\\%c", *at);
        else if (*at == '\'')
            text_add(text, "''");
        else if (*at == '\\' &&
                 dialect->family == SQL_PORTABLE) // an escape in Spark, and a letter elsewhere
            text_add(text, "' || substr('\\\\', 1, 1) || '");
        else
            text_add_bytes(text, at, 1);
        // Spark would expand ${name}, and the sqlite3 shell would drop CR before LF.
        if ((at[0] == '$' && at[1] == '{') || (at[0] == '\r' && at[1] == '\n'))
            text_add(text, "' || '");
    }
    text_add(text, "'");
}

// SQLite reads a decimal by dividing its digits by a power of ten in extended precision, then
// rounds again. That can pick the wrong double only for a decimal almost halfway between two.
static bool every_engine_reads(const char *decimal, double number) {
    enum { EXACT_DIGITS = DBL_DIG };
    const char *point = strchr(decimal, '.');
    if (strchr(decimal, 'e') || strlen(decimal) > EXACT_DIGITS + 1)
        return false;
    double scale = 1;
    for (const char *digit = point ? point + 1 : ""; *digit; digit++)
        scale *= 10;
    const double size = fabs(number), error = fma(size, scale, -round(size * scale)) / scale;
    return fabs(error) <= 0.499 * (size - nextafter(size, 0));
}

void sql_number(Text *text, const Attribute *attribute, double number) {
    assert(isfinite(number)); // SQL has no literal for any other
    const NumberText shortest = attribute_number_text(attribute, number);
    if (attribute->is_date)
        text_format(text, "'%s'", shortest.text);
    else if (every_engine_reads(shortest.text, number))
        text_add(text, shortest.text);
    else // With an exponent it is a double from the start, and no decimal to be converted.
        text_format(text, "%.*e", DBL_DECIMAL_DIG, number);
}

// The two engines share no name for a collation that heeds spaces at the end.
const char *sql_collation(const RuleSystem *system) {
    bool pads = false;
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        LIST_FOR_EACH (const Value, value, &attribute->values)
            pads |= value->name[strlen(value->name) - 1] == ' ';
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        pads |= rule->name[strlen(rule->name) - 1] == ' ';
    return pads ? "/*M! utf8mb4_nopad_bin */ /*!80017 utf8mb4_0900_bin */" : "utf8mb4_bin";
}

void sql_start_labels(Text *text, const SqlQuery *query) {
    text_add(text, query->collation ? query->dialect->text_start : "");
}

void sql_end_labels(Text *text, const SqlQuery *query) {
    if (query->collation)
        text_format(text, "%s COLLATE %s", query->dialect->text_end, query->collation);
}

bool sql_upsets_comments(const char *words) {
    return strstr(words, "*/") || strstr(words, "/*") || strpbrk(words, "\r\n");
}

void sql_comment(Text *text, const char *words) {
    text_add(text, *words && *words != '\n' ? "-- " : "--");
    for (const char *at = words; *at && *at != '\n'; at++) {
        text_add_bytes(text, at, 1);
        if (at[0] == '$' && at[1] == '{')
            text_add(text, " ");
    }
}
