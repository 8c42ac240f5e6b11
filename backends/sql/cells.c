// Reads a column of any type as runtime/notation.h says: to a value's own name, a double, an ISO
// date, or NULL. It goes by the column's text, which also gives a single-precision number the
// decimal that was stored. Of the rarer forms it takes those that docs/sql.md lists.
#include "backends/sql/writer.h"
#include "runtime/amount.h"
#include "runtime/flag.h"

// Regular expressions that every engine takes. A larger exponent would be an error in PostgreSQL.
#define PLAIN_NUMERAL "[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?0*[0-3]?[0-9]{1,2})?"
#define GROUPED_NUMERAL "-?[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+)?"
#define COMMA_NUMERAL "[-+]?[0-9]*,[0-9]+"
#define POINT_GROUPED_NUMERAL "-?[1-9][0-9]{0,2}([.][0-9]{3})+(,[0-9]+)?"
#define ISO_DAY "[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"
#define NOT_FOURTH "([02468][1235679]|[13579][01345789])"
#define UNREAL_DAY                                                                                 \
    "....-((00|1[3-9])-..|..-(00|3[2-9])|(0[2469]|11)-31|02-30)|(.." NOT_FOURTH "|" NOT_FOURTH     \
    "00)-02-29"
#define TIME_OF_DAY "[" TIME_MARKS "][" TIME_LETTERS "]{2}:[" TIME_LETTERS "]{2,}"

// One way to write a cell. In its SQL & stands for the column, @ for its trimmed text less any
// unit, and # for that text if there is a unit, or else for the column.
typedef struct CellForm {
    const char *pattern, *value;
    const char *sqlite_test,
        *sqlite_value; // it has no regular expressions; NULL for the same value
    const char *also;  // a further test, or NULL
    unsigned marks;    // a bit for each DecimalMark that it goes with; 0 for all
} CellForm;

#define WITHOUT_COMMAS "replace(@, ',', '')"
#define COMMA_AS_POINT "replace(@, ',', '.')"
#define WITHOUT_POINTS "replace(replace(@, '.', ''), ',', '.')"
#define UNSIGNED "replace(replace(@, '-', ''), '+', '')"

#define SQLITE_IS_NUMERAL(text) text " = CAST(" text " AS NUMERIC)"
#define SQLITE_NO_LETTER " AND @ NOT GLOB '*[^0-9.,+-]*'"
#define SQLITE_POINTS_IN_PLACE                                                                     \
    " AND @ || ',' LIKE replace(printf('%,d', replace(@, '.', '')), ',', '.') || ',%'"             \
    " AND @ NOT LIKE '%,%.%'" SQLITE_NO_LETTER
#define SQLITE_GROUPED                                                                             \
    SQLITE_IS_NUMERAL(WITHOUT_COMMAS)                                                              \
    " AND @ NOT LIKE '%.%,%' AND"                                                                  \
    " @ || '.' LIKE printf('%,d.%%', " WITHOUT_COMMAS ")" SQLITE_NO_LETTER
#define SQLITE_POINT_GROUPED                                                                       \
    "typeof(&) = 'text' AND " SQLITE_IS_NUMERAL(WITHOUT_POINTS) SQLITE_POINTS_IN_PLACE
#define SQLITE_COMMA SQLITE_IS_NUMERAL(COMMA_AS_POINT) " AND @ LIKE '%,_%'" SQLITE_NO_LETTER

// SQLite's text for a double drops digits, so there a number is taken as it is. It may also
// misround a decimal, which a division of two exact numbers does not.
#define SQLITE_PLAIN                                                                               \
    "iif(typeof(#) = 'text' AND length(#) <= 16 AND # LIKE '%.%' AND # NOT GLOB '*[^ .0-9-]*',"    \
    " replace(#, '.', '') / pow(10, length(rtrim(#)) - instr(#, '.')), #)"
#define SQLITE_DIVIDED(mark, value)                                                                \
    "iif(length(@) <= 16 AND instr(@, '" mark "'), replace(replace(@, '.', ''), ',', '')"          \
    " / pow(10, length(@) - instr(@, '" mark "')), " value ")"

static const CellForm number_forms[] = {
    {PLAIN_NUMERAL, "@", "# = CAST(# AS NUMERIC) AND # - # = 0", .sqlite_value = SQLITE_PLAIN},
    {GROUPED_NUMERAL, WITHOUT_COMMAS, SQLITE_GROUPED, SQLITE_DIVIDED(".", WITHOUT_COMMAS),
     .marks = 1 << DECIMAL_POINT},
    {GROUPED_NUMERAL, WITHOUT_COMMAS, SQLITE_GROUPED, SQLITE_DIVIDED(".", WITHOUT_COMMAS),
     .also = "(@ LIKE '%,%.%' OR @ LIKE '%,%,%')", .marks = 1 << DECIMAL_UNSETTLED},
    {COMMA_NUMERAL, COMMA_AS_POINT, SQLITE_COMMA, SQLITE_DIVIDED(",", COMMA_AS_POINT),
     .marks = 1 << DECIMAL_COMMA},
    // Where the comma cannot part thousands.
    {COMMA_NUMERAL, COMMA_AS_POINT, SQLITE_COMMA, SQLITE_DIVIDED(",", COMMA_AS_POINT),
     .also = "(" UNSIGNED " NOT LIKE '%_,___' OR " UNSIGNED " LIKE '0%' OR " UNSIGNED
             " LIKE '%____,%')",
     .marks = 1 << DECIMAL_UNSETTLED},
};

// A double has no unit to take off, and its text would drop digits.
#define SQLITE_REAL NEXT_ROW ONLY_SQLITE "WHEN typeof(&) = 'real' AND & - & = 0 THEN &" NOT_SQLITE

static const CellForm iso_date = {
    ISO_DAY "(" TIME_OF_DAY ")?", "substr(@, 1, 10)",
    .sqlite_test = "substr(@, 1, 10) GLOB '" ISO_DAY "' AND (length(@) = 10 OR substr(@, 11) GLOB"
                   " '[" TIME_MARKS "]??:??*' AND rtrim(substr(@, 12), '" TIME_LETTERS "') = '')"};

// PostgreSQL writes a date as its DateStyle says, which need not be ISO. The literal takes the
// column's type, so that text is never read in the session's order.
static const CellForm styled_date = {
    "([0-9]{2}[./-]){2}[0-9]{4}.*|[A-Z][a-z]{2} .* [0-9]{4}.*",
    "lpad(date_part('year', CAST(& AS DATE)) || '', 4, '0')"
    " || '-' || lpad(date_part('month', CAST(& AS DATE)) || '', 2, '0')"
    " || '-' || lpad(date_part('day', CAST(& AS DATE)) || '', 2, '0')",
    .also = "CASE WHEN 1 = 0 THEN & ELSE '2001-02-03' END || '' <> '2001-02-03'"};

typedef struct CellReader {
    Text *text;
    SqlQuery *query;
    const Attribute *attribute;
    const char *column;
    Notation notation;
    const char *unit; // of a number
} CellReader;

static void add_untrimmed(const CellReader *reader) {
    const SqlDialect *dialect = reader->query->dialect;
    text_format(reader->text, "%sc.%s%s", dialect->text_start, reader->column, dialect->text_end);
    if (reader->query->collation && reader->attribute->kind != ATTRIBUTE_NUMBER)
        text_format(reader->text, " COLLATE %s", reader->query->collation);
}

// A space takes the unit's place, so that 1m75 is no number.
static void add_without_unit(const CellReader *reader) {
    const UnitForms unit = unit_forms(reader->unit);
    const char *const signed_unit = pool_format(&reader->query->flow.pool, "-%s", unit.longer.text);
    const char *const forms[] = {signed_unit ? signed_unit : "-", unit.longer.text,
                                 unit.shorter.text};
    text_add(reader->text,
             *unit.shorter.text ? "trim(replace(replace(replace(" : "trim(replace(replace(");
    add_untrimmed(reader);
    for (size_t i = 0; i < COUNT_OF(forms) && *forms[i]; i++) {
        text_add(reader->text, ", ");
        sql_string(reader->text, forms[i], reader->query->dialect);
        text_add(reader->text, i ? ", ' ')" : ", '-')");
    }
    text_add(reader->text, ")");
}

// As in a CellForm, and $ stands for the text with its spaces.
static void add_sql(const CellReader *reader, const char *sql) {
    for (size_t length; *sql; sql += length) {
        length = strcspn(sql, "@#$&");
        text_add_bytes(reader->text, sql, length);
        if (reader->unit && (sql[length] == '#' || sql[length] == '@'))
            add_without_unit(reader);
        else if (sql[length] == '#' || sql[length] == '&')
            text_format(reader->text, "c.%s", reader->column);
        else if (sql[length] == '$')
            add_untrimmed(reader);
        else if (sql[length] == '@')
            add_sql(reader, "trim($)");
        length += sql[length] != '\0';
    }
}

static void add_form_value(const CellReader *reader, const CellForm *form, const char *value) {
    if (form->also) {
        text_add(reader->text, " AND ");
        add_sql(reader, form->also);
    }
    text_add(reader->text, " THEN ");
    add_sql(reader, value);
}

static void add_form(const CellReader *reader, const CellForm *form) {
    Text *text = reader->text;
    const SqlDialect *dialect = reader->query->dialect;
    if (form->marks && !(form->marks >> reader->notation.decimal & 1))
        return;
    if (dialect->matches) {
        add_sql(reader, NEXT_ROW "WHEN @");
        text_format(text, " %s '^(%s)$'", dialect->matches, form->pattern);
    } else {
        text_add(text, NEXT_ROW ONLY_SQLITE);
        if (form->sqlite_test) {
            text_add(text, "WHEN ");
            add_sql(reader, form->sqlite_test);
            add_form_value(reader, form, form->sqlite_value ? form->sqlite_value : form->value);
        }
        add_sql(reader, NOT_SQLITE " WHEN regexp_replace(@, ");
        text_format(text, "'^(%s)$', '') <> ", form->pattern);
        add_sql(reader, "@");
    }
    add_form_value(reader, form, form->value);
}

// Starts a new line if this one is long.
static void add_gap(Text *text) {
    enum { LONG_LINE = 80 };
    const size_t start = length_through(text->bytes, text->length, '\n');
    text_add(text, text->length - start > LONG_LINE ? NEXT_ROW "  " : " ");
}

// "WHEN SUBJECT IN (WORDS) THEN RESULT", or nothing if there are no words.
static void add_lookup(const CellReader *reader, const char *subject, StringList words,
                       const char *result) {
    if (!words.count)
        return;
    text_add(reader->text, NEXT_ROW "WHEN ");
    add_sql(reader, subject);
    for (uint32_t i = 0; i < words.count; i++) {
        text_add(reader->text, i ? "," : " IN (");
        if (i)
            add_gap(reader->text);
        sql_string(reader->text, words.items[i], reader->query->dialect);
    }
    text_add(reader->text, ") THEN ");
    add_sql(reader, result);
}

static void add_infinity(const CellReader *reader, bool negative) {
    static const char *const signs[] = {"", "+", "-"};
    Pool *pool = &reader->query->flow.pool;
    StringList words = {0};
    for (size_t sign = negative ? 2 : 0; sign < (negative ? 3 : 2); sign++)
        for (size_t i = 0; i < INFINITY_WORD_COUNT; i++) {
            const char *word = pool_format(pool, "%s%s", signs[sign], infinity_words[i]);
            if (word && !notation_is_missing(&reader->notation, word, true))
                (void)LIST_PUSH(pool, &words, word);
        }
    add_lookup(reader, "lower(@)", words,
               negative ? "'-1.7976931348623157e308'" : "'1.7976931348623157e308'");
}

// The date whose parts, in the column's order, are short or long as the bits of `long_parts` say.
static void add_ordered_date(const CellReader *reader, unsigned long_parts) {
    static const char iso[] = "ymd";
    Pool *pool = &reader->query->flow.pool;
    const bool is_mysql = reader->query->dialect->family == SQL_MYSQL; // where || is OR
    const char *const then = is_mysql ? ", " : " || ";
    const char *glob = "", *parts[3] = {0};
    unsigned start = 1;
    for (unsigned i = 0; i < COUNT_OF(parts) && !pool->failed; i++) {
        const char part = reader->notation.date_format.order[i];
        const bool is_long = long_parts >> i & 1;
        const unsigned width = (part == 'y' ? 2U : 1U) << is_long;
        const char *digits = part == 'y'              ? "[0-9][0-9][0-9][0-9]"
                             : part == 'm' && is_long ? "[01][0-9]"
                             : is_long                ? "[0-3][0-9]"
                                                      : "[1-9]";
        glob = pool_format(pool, "%s%s%.*s", glob, i ? "[./-]" : "", (int)(width * strlen("[0-9]")),
                           digits);
        const char *padding =
            is_long ? ""
            : part != 'y'
                ? "'0'"
                : pool_format(pool, "CASE WHEN substr(@, %u, 2) < '69' THEN '20' ELSE '19' END",
                              start);
        parts[strchr(iso, part) - iso] =
            pool_format(pool, "%s%ssubstr(@, %u, %u)", padding ? padding : "", is_long ? "" : then,
                        start, width);
        start += width + 1;
    }
    if (pool->failed)
        return;
    const char *pattern = pool_format(pool, "%s( [0-9].*:.*)?", glob);
    const char *test = pool_format(pool, "@ GLOB '%s' OR @ GLOB '%s [0-9]*:*'", glob, glob);
    const char *value = pool_format(pool, "%s(%s%s'-'%s%s%s'-'%s%s)", is_mysql ? "concat" : "",
                                    parts[0], then, then, parts[1], then, then, parts[2]);
    if (!pool->failed)
        add_form(reader, &(CellForm){pattern, value, .sqlite_test = test});
}

bool sql_reads_date_format(DateFormat format) {
    return !strcmp(format.order, "dmy") || !strcmp(format.order, "mdy") ||
           !strcmp(format.order, "ymd");
}

// Each form gives YYYY-MM-DD, which is then dropped unless the calendar has it.
static void add_date(const CellReader *reader) {
    Text *text = reader->text;
    const bool is_portable = reader->query->dialect->family == SQL_PORTABLE;
    text_add(text, is_portable ? ONLY_SQLITE "(SELECT day_ FROM (SELECT" NOT_SQLITE " " : "");
    text_add(text, "nullif(regexp_replace(" END_OF_ROWS "CASE");
    add_form(reader, &iso_date);
    if (is_portable)
        add_form(reader, &styled_date);
    if (sql_reads_date_format(reader->notation.date_format))
        for (unsigned long_parts = 1 << 3; long_parts--;)
            add_ordered_date(reader, long_parts);
    text_add(text, END_OF_ROWS "END");
    if (is_portable)
        text_add(text, " " ONLY_SQLITE "AS day_) WHERE date(day_, '+0 days') = day_)" NOT_SQLITE);
    text_add(text, ", '^(" UNREAL_DAY ")$', ''), '')" END_OF_ROWS);
}

// Beside a decimal comma the text 1.200 is 1200, but a numeric column's 1.200 is not. Where no
// mark is stated, the cell must show its own.
static void add_point_groups(const CellReader *reader) {
    const char *const also = reader->notation.decimal == DECIMAL_COMMA
                                 ? reader->query->dialect->is_text
                                 : "@ LIKE '%.%,%'";
    add_form(reader, &(CellForm){POINT_GROUPED_NUMERAL, WITHOUT_POINTS, SQLITE_POINT_GROUPED,
                                 SQLITE_DIVIDED(",", WITHOUT_POINTS), .also = also});
}

static void add_number(const CellReader *reader) {
    const SqlDialect *dialect = reader->query->dialect;
    text_add(reader->text, "CAST(CASE");
    if (reader->unit && dialect->family == SQL_PORTABLE)
        add_sql(reader, SQLITE_REAL);
    if (reader->notation.decimal != DECIMAL_POINT)
        add_point_groups(reader);
    for (size_t i = 0; i < COUNT_OF(number_forms); i++)
        add_form(reader, &number_forms[i]);
    add_infinity(reader, false);
    add_infinity(reader, true);
    text_format(reader->text, END_OF_ROWS "END AS %s)", dialect->real_type);
}

static void add_quantity(const CellReader *reader) {
    Text *text = reader->text;
    const NumberList *codes = notation_codes(&reader->notation, reader->attribute->is_date);
    for (uint32_t i = 0; i < codes->count; i++)
        text_add(text, "nullif(");
    (reader->attribute->is_date ? add_date : add_number)(reader);
    LIST_FOR_EACH (const double, code, codes) {
        text_add(text, ", ");
        sql_number(text, reader->attribute, *code);
        text_add(text, ")");
    }
}

// An attribute's spellings, by the test that finds each.
typedef struct LabelSpellings {
    StringList spaced, exact; // as written, with and without spaces around
    StringList missing;       // the words for unknown that a later test would take for a value
    StringList lower;         // those that are their own key
    SpellingList keyed;       // any other key
    SpellingList numerals;    // keys that are numbers, each with a decimal point
} LabelSpellings;

static void sort_spelling(LabelSpellings *labels, Pool *pool, const Attribute *attribute,
                          Spelling spelling) {
    if (strcmp(spelling.key, attribute->values.items[spelling.value].name) != 0)
        (void)LIST_PUSH(pool, &labels->keyed, spelling);
    else
        (void)LIST_PUSH(pool, &labels->lower, spelling.key);
    if (!is_number(spelling.key) || strpbrk(spelling.key, "+e"))
        return;
    spelling.key = pool_format(pool, strchr(spelling.key, '.') ? "%s" : "%s.", spelling.key);
    (void)LIST_PUSH(pool, &labels->numerals, spelling);
}

static LabelSpellings sort_labels(const CellReader *reader) {
    Pool *pool = &reader->query->flow.pool;
    const Attribute *attribute = reader->attribute;
    const SpellingList spellings = notation_spellings(attribute, pool);
    LabelSpellings labels = {0};
    NameIndex keys = {0};
    LIST_FOR_EACH (const Spelling, spelling, &spellings) {
        name_index_add(&keys, pool, spelling->key, strlen(spelling->key), 0);
        sort_spelling(&labels, pool, attribute, *spelling);
    }
    for (uint32_t value = 0; value < attribute_named_count(attribute); value++) {
        const char *name = attribute->values.items[value].name;
        const size_t length = strlen(name);
        if (name_index_find(&keys, name, length) == NO_INDEX)
            (void)LIST_PUSH(
                pool, *name == ' ' || name[length - 1] == ' ' ? &labels.spaced : &labels.exact,
                name);
    }
    Text key = {0};
    for (uint32_t i = 0; i < reader->notation.missing.count; i++) {
        const char *word = reader->notation.missing.items[i];
        name_fold(&key, word, strlen(word));
        if (attribute_find_value(attribute, word) == NO_INDEX &&
            (attribute->open || name_index_find(&keys, text_string(&key), key.length) != NO_INDEX))
            (void)LIST_PUSH(pool, &labels.missing, word);
    }
    pool->failed |= key.failed;
    text_free(&key);
    return labels;
}

static void add_switch(const CellReader *reader, const char *subject, SpellingList spellings) {
    Text *text = reader->text;
    if (!spellings.count)
        return;
    text_add(text, NEXT_ROW "  CASE ");
    add_sql(reader, subject);
    LIST_FOR_EACH (const Spelling, spelling, &spellings) {
        add_gap(text);
        text_add(text, "WHEN ");
        sql_string(text, spelling->key, reader->query->dialect);
        text_add(text, " THEN ");
        sql_string(text, reader->attribute->values.items[spelling->value].name,
                   reader->query->dialect);
    }
    text_add(text, " END");
}

// What is left: other keys, then an open attribute's other leaf.
static void add_last_resort(const CellReader *reader, const LabelSpellings *labels) {
    Text *text = reader->text;
    const Attribute *attribute = reader->attribute;
    const int count = (labels->keyed.count > 0) + (labels->numerals.count > 0) + attribute->open;
    if (!count)
        return;
    add_sql(reader, NEXT_ROW "WHEN & IS NOT NULL THEN");
    text_add(text, count > 1 ? " coalesce(" : "");
    add_switch(reader, "lower(@)", labels->keyed);
    text_add(text, labels->keyed.count && labels->numerals.count ? "," : "");
    // No function that trims zeros is common to the engines.
    add_switch(reader, "replace(rtrim(replace(@, '0', ' ')), ' ', '0')", labels->numerals);
    if (attribute->open) {
        text_add(text, count > 1 ? ", " : " ");
        sql_string(text, attribute->values.items[attribute_listed_count(attribute)].name,
                   reader->query->dialect);
    }
    text_add(text, count > 1 ? ")" : "");
}

// The text of MySQL's BIT(1) is the byte 0 or 1.
static void add_bits(const CellReader *reader) {
    const uint32_t true_value = flag_true_value(reader->attribute);
    for (uint32_t value = 0; true_value != NO_INDEX && value < 2; value++) {
        add_sql(reader, value == true_value ? NEXT_ROW "WHEN hex($) = '01' THEN "
                                            : NEXT_ROW "WHEN hex($) = '00' THEN ");
        sql_string(reader->text, reader->attribute->values.items[value].name,
                   reader->query->dialect);
    }
}

static void add_label(const CellReader *reader) {
    Text *text = reader->text;
    const Attribute *attribute = reader->attribute;
    const LabelSpellings labels = sort_labels(reader);
    if (reader->query->flow.pool.failed || !attribute->values.count) {
        text_add(text, "NULL");
        return;
    }
    sql_start_labels(text, reader->query);
    text_add(text, "CASE");
    add_lookup(reader, "$", labels.spaced, "$");
    add_lookup(reader, "@", labels.exact, "@");
    add_lookup(reader, "@", labels.missing, "NULL");
    add_lookup(reader, "lower(@)", labels.lower, "lower(@)");
    if (reader->query->dialect->family == SQL_MYSQL)
        add_bits(reader);
    add_last_resort(reader, &labels);
    text_add(text, END_OF_ROWS "END");
    sql_end_labels(text, reader->query);
}

void sql_read_cell(Text *text, SqlQuery *query, uint32_t attribute, const char *column) {
    const Attribute *declared = attribute_at(query->flow.plan.system, attribute);
    const Notation notation =
        notation_of_column(&query->notation, declared->name, &query->flow.pool);
    const bool has_unit = declared->kind == ATTRIBUTE_NUMBER && !declared->is_date &&
                          notation.unit && !sql_upsets_comments(notation.unit);
    const CellReader reader = {text,   query,    declared,
                               column, notation, has_unit ? notation.unit : NULL};
    (reader.attribute->kind == ATTRIBUTE_NUMBER ? add_quantity : add_label)(&reader);
}
