// Strings, numbers and comments, spelled so that SQLite, PostgreSQL and Spark all read them alike.
#include "backends/sql/writer.h"
#include "runtime/phrase.h"

#include <assert.h>
#include <float.h>

void sql_string(Text *text, const char *string, bool spark) {
    text_add(text, "'");
    for (const char *at = string; *at; at++) {
        if (spark && (*at == '\'' || *at == '\\'))
            text_format(text, "\\%c", *at);
        else if (*at == '\'')
            text_add(text, "''");
        else if (*at == '\\') // an escape in Spark, and a letter elsewhere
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
    else
        text_format(text, "%.*g", DBL_DECIMAL_DIG + 1, number);
}

void sql_comment(Text *text, const char *words) {
    text_add(text, *words && *words != '\n' ? "-- " : "--");
    for (const char *at = words; *at && *at != '\n'; at++) {
        text_add_bytes(text, at, 1);
        if (at[0] == '$' && at[1] == '{')
            text_add(text, " ");
    }
}
