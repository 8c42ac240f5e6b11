#include "compiler/input/table/infer.h"

#include "compiler/input/table/column_name.h"
#include "compiler/input/table/remarks.h"
#include "support/limits.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    RARE_WORDS = 10, // words in fewer than one cell of this many are slips
    FEW_WORDS = 3,   // so are this few different words, among measurements
};

// Telling a goal's class codes from a measurement, by the number of different values.
enum {
    FEWEST_FRACTIONS = 8, // below this, even fractions that never repeat may be classes
    MOST_GRADES = 30,     // a scale of so many steps is a rating, or letters
    MOST_SCATTERED_CODES = 200,
    ROWS_PER_SCATTERED_CODE = 10,
};

bool declare_field(Table *table, RuleSystem *system, Field *field, Decoding decoding) {
    if (system->attributes.count >= MAX_ATTRIBUTES)
        return report_error(table->diagnostics, field->where, "there may be at most %d attributes",
                            MAX_ATTRIBUTES);
    const AttributeKind kind = decodes_numbers(decoding) ? ATTRIBUTE_NUMBER : ATTRIBUTE_NOMINAL;
    const char *file = pool_string(&system->pool, field->where.file, strlen(field->where.file));
    field->attribute = file ? system_add_attribute(system, field->name, kind) : NO_INDEX;
    if (field->attribute == NO_INDEX)
        return report_out_of_memory(table->diagnostics);
    Attribute *attribute = &system->attributes.items[field->attribute];
    attribute->is_date = decoding == DECODE_DATE;
    attribute->inferred = decoding != DECODE_VALUE;
    attribute->where = field->where;
    attribute->where.file = file;
    return true;
}

static int compare_entries(const void *first, const void *second) {
    const LabelEntry *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : strcmp(a->text, b->text);
}

static void add_entry(Inference *inference, const Label *label, uint32_t code) {
    Table *table = inference->table;
    Text *tidy = &table->scratch;
    name_tidy(tidy, label->text, strlen(label->text));
    const uint32_t attribute = inference->field->attribute;
    if (tidy->failed)
        return;
    const Notation *notation = &inference->field->notation;
    // A host that lists a goal's classes has said which rows have none.
    const bool is_class = inference->field->is_goal && inference->field->stated == STATED_LABELS &&
                          inference->field->series;
    const bool may_be_missing = (table_has_missing_words(table, inference->field) && !is_class) ||
                                inference->field->stated == STATED_NUMBER || !tidy->length;
    if (may_be_missing && notation_is_missing(notation, text_string(tidy), false) &&
        (attribute == NO_INDEX || attribute_find_value(attribute_at(table->system, attribute),
                                                       text_string(tidy)) == NO_INDEX)) {
        if (strcmp(text_string(tidy), "NA") != 0)
            inference->has_other_unknown = true;
        else if (!inference->spelled_na || label->line < inference->spelled_na->line)
            inference->spelled_na = label;
        return;
    }
    LabelEntry entry = {
        .text = label->text, .uses = label->uses, .line = label->line, .code = code};
    if (strcmp(entry.text, tidy->bytes) != 0)
        entry.text = pool_string(&table->pool, tidy->bytes, tidy->length);
    if (!number_parse(tidy->bytes, tidy->length, &entry.rank))
        entry.rank = INFINITY;
    for (size_t i = 0; i < sizeof entry.start; i++)
        entry.start = entry.start << 8 | (i < tidy->length ? (uint8_t)tidy->bytes[i] : 0);
    entry.is_word =
        (signed char)*tidy->bytes > '9' && !notation_is_missing(notation, tidy->bytes, true);
    (void)LIST_PUSH(&table->pool, &inference->entries, entry);
}

// As labels, 1 and 1.0 are one; 1.1 and 1.10 may be two codes.
static size_t length_without_zeros(const char *numeral) {
    const char *point = strchr(numeral, '.');
    return point && !point[1 + strspn(point + 1, "0")] ? (size_t)(point - numeral)
                                                       : strlen(numeral);
}

static bool differ_only_in_zeros(const char *numeral, const char *other) {
    const size_t length = length_without_zeros(numeral);
    return length == length_without_zeros(other) && !strncmp(numeral, other, length);
}

static bool merges_zeros(const Inference *inference, const LabelEntry *entry) {
    return (inference->field->holds_labels || inference->field->is_goal) && !isinf(entry->rank);
}

static bool gather_entries(Inference *inference, uint32_t column) {
    Table *table = inference->table;
    for (uint32_t i = 0; i < table->decoder_count; i++) {
        const Lane *lane = &table->decoders[i].lanes[column];
        for (uint32_t code = 0; code < lane->labels.count; code++)
            if (lane->labels.items[code].uses)
                add_entry(inference, &lane->labels.items[code], shared_code(table, i, code));
        const uint32_t end = shared_code(table, 0, lane->labels.count);
        inference->code_count = end > inference->code_count ? end : inference->code_count;
    }
    inference->meanings = POOL_NEW(&table->pool, Cell, inference->code_count);
    if (table->pool.failed || table->scratch.failed)
        return report_out_of_memory(table->diagnostics);
    LabelEntry *entries = inference->entries.items;
    if (!entries)
        return true;
    qsort(entries, inference->entries.count, sizeof *entries, compare_entries);
    for (uint32_t i = 1; i < inference->entries.count; i++) {
        if (merges_zeros(inference, &entries[i]) &&
            differ_only_in_zeros(entries[i].text, entries[i - 1].text)) {
            entries[i].text = entries[i - 1].text;
            entries[i].start = entries[i - 1].start;
        }
        entries[i].repeats = compare_entries(&entries[i - 1], &entries[i]) == 0;
    }
    return true;
}

// Labels such as 2, 3, 4 and 5more are told from measurements with slips among them.
static bool words_are_slips(const Census *census) {
    const uint64_t words = census->words.uses, read = census->read.uses;
    // "10+ years" among a few other lengths of service is a class.
    if (census->notation.unit && census->read.spellings <= MEASURED_NUMBERS)
        return false;
    const bool are_measured =
        census->read.spellings > MEASURED_NUMBERS || census->measures.uses > words;
    return (words == 1 && read > 1) || words * RARE_WORDS < words + read ||
           (census->words.spellings <= FEW_WORDS && are_measured);
}

// The steps, whole or else half, from the least number to the greatest. Infinite for finer ones.
static double count_steps(const Inference *inference) {
    double low = INFINITY, high = -INFINITY, unit = 1;
    for (uint32_t i = 0; i < inference->code_count; i++) {
        const double number = inference->meanings[i].number;
        if (isnan(number))
            continue;
        if (2 * number != floor(2 * number))
            return INFINITY;
        unit = number == floor(number) ? unit : 0.5;
        low = fmin(low, number);
        high = fmax(high, number);
    }
    return (high - low) / unit + 1;
}

// Classes recur, and their codes are few or lie close together.
static bool is_measurement(const Inference *inference) {
    const Census census = best_census(inference);
    const uint64_t values = census.read.spellings, cells = census.read.uses;
    const double steps = count_steps(inference);
    if (census.words.uses * RARE_WORDS > cells || (census.codes.uses && !census.measures.uses) ||
        steps <= MOST_GRADES || values < (isinf(steps) ? FEWEST_FRACTIONS : MEASURED_NUMBERS + 1))
        return false;
    if (cells < 2 * values)
        return true;
    if (values <= MOST_GRADES)
        return false;
    const bool is_scattered = steps > 2 * (double)values;
    return isinf(steps) || census.is_date ||
           column_name_hint(inference->field->name) == HINT_QUANTITY ||
           (is_scattered &&
            (values > MOST_SCATTERED_CODES || cells < ROWS_PER_SCATTERED_CODE * values));
}

// Chooses among DECODE_LABEL, DECODE_NUMBER and DECODE_DATE.
static bool choose_type(const Inference *inference, Decoding *type) {
    Diagnostics *diagnostics = inference->table->diagnostics;
    const Census census = best_census(inference);
    const bool is_forced = inference->field->holds_numbers;
    *type = census.is_date ? DECODE_DATE : DECODE_NUMBER;
    const LabelEntry *word = census.words.first, *ambiguous = census.ambiguous.first;
    const Excerpt name = excerpt(inference->field->name);
    const char *noun = census.is_date ? "date" : "number";
    if (word && census.other_mark.uses == census.words.uses)
        return report_error(diagnostics, entry_location(inference, word),
                            "'%s' does not have this table's decimal mark; correct it, give "
                            "--decimal, or read '%s' as labels with --nominal",
                            excerpt(word->text).text, name.text);
    if (!word && census.timed.uses)
        report_warning(diagnostics, entry_location(inference, census.timed.first),
                       "'%s' is read as days, so its times of day are dropped; to learn from them, "
                       "give them a column of their own",
                       name.text);
    const bool holds_codes = census.codes.uses && !census.measures.uses;
    if (!is_forced && (!census.read.uses || holds_codes || (word && !words_are_slips(&census)))) {
        *type = DECODE_LABEL;
        remark_on_lookalikes(inference, &census);
        if (word && !holds_codes && census.read.uses > census.words.uses)
            report_warning(diagnostics, entry_location(inference, word),
                           "'%s' mixes %ss with words such as '%s', so it is read as labels; give "
                           "--nominal if that is meant, or else --missing",
                           name.text, noun, excerpt(word->text).text);
        return true;
    }
    if (word)
        return report_error(
            diagnostics, entry_location(inference, word),
            "'%s' is not a %s%s%s, unlike %" PRIu64 " other cells of '%s'; correct it, "
            "list it in --missing, or read the column as labels with --nominal",
            excerpt(word->text).text, noun, census.notation.unit ? " in " : "",
            census.notation.unit ? census.notation.unit : "", census.read.uses, name.text);
    if (ambiguous)
        return report_error(diagnostics, entry_location(inference, ambiguous), AMBIGUOUS_NUMERAL,
                            ambiguous->text);
    if (census.unsettled)
        return report_error(
            diagnostics, entry_location(inference, census.unsettled),
            "no cell of '%s' settles the order of day, month and year in '%s'; give "
            "--date-format D/M/Y, M/D/Y or Y/M/D, or read it as labels with --nominal",
            name.text, excerpt(census.unsettled->text).text);
    const DateFormat given = inference->field->notation.date_format;
    if (*given.order && strcmp(given.order, census.notation.date_format.order) != 0)
        report_warning(diagnostics, inference->field->where,
                       "'%s' does not fit the --date-format %s, so it is read as %s", name.text,
                       date_format_text(given).text,
                       date_format_text(census.notation.date_format).text);
    inference->field->notation = census.notation;
    return true;
}

// The value that an earlier table spelled with more or fewer zeros, else NO_INDEX.
static uint32_t find_with_other_zeros(const Attribute *attribute, const char *numeral) {
    enum { LONGEST = 32 };
    char spelling[LONGEST + 1] = {0};
    const size_t whole = length_without_zeros(numeral);
    if (whole > LONGEST)
        return NO_INDEX;
    memcpy(spelling, numeral, whole);
    uint32_t value = attribute_find_value(attribute, spelling);
    for (size_t end = whole; value == NO_INDEX && end < LONGEST && !memchr(numeral, '.', whole);
         end++) {
        spelling[end] = end == whole ? '.' : '0';
        value = attribute_find_value(attribute, spelling);
    }
    return value;
}

static bool add_values(const Inference *inference, RuleSystem *system) {
    const uint32_t index = inference->field->attribute;
    Diagnostics *diagnostics = inference->table->diagnostics;
    const uint32_t first_new = index == NO_INDEX ? 0 : attribute_at(system, index)->values.count;
    for (uint32_t i = 0; i < inference->code_count; i++)
        inference->meanings[i].value = NO_INDEX;
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries) {
        const Attribute *attribute = attribute_at(system, index);
        uint32_t value = attribute_find_value(attribute, entry->text);
        if (value == NO_INDEX && first_new && merges_zeros(inference, entry))
            value = find_with_other_zeros(attribute, entry->text);
        if (value == NO_INDEX && attribute->values.count >= MAX_VALUES)
            return report_error(diagnostics, inference->field->where, TOO_MANY_VALUES, MAX_VALUES);
        if (value == NO_INDEX && (value = system_add_leaf(system, index, entry->text)) == NO_INDEX)
            return report_out_of_memory(diagnostics);
        inference->meanings[entry->code].value = value;
    }
    if (index != NO_INDEX)
        remark_on_labels(inference, attribute_at(system, index), first_new);
    return true;
}

static bool holds_bits(const Inference *inference) {
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries)
        if (!is_bit_label(inference->table, entry->text))
            return false;
    return true;
}

static bool holds_labels(const Inference *inference) {
    const Field *field = inference->field;
    if (field->holds_numbers)
        return false;
    if (field->holds_labels || holds_bits(inference))
        return true;
    if (!field->is_goal)
        return false;
    // A PAC learner's goal is one value, against all others.
    if (options_choose_pac(inference->table->request->options) || !is_measurement(inference))
        return true;
    report(inference->table->diagnostics, SEVERITY_SUMMARY, field->where,
           "the goal '%s' holds measurements; give --nominal if its values are classes",
           excerpt(field->name).text);
    return false;
}

const Cell *infer_column(Table *table, RuleSystem *system, uint32_t column) {
    Field *field = &table->fields.items[column];
    Inference inference = {.table = table, .field = field};
    Decoding type = DECODE_LABEL;
    if (!gather_entries(&inference, column))
        return NULL;
    if (field->attribute == NO_INDEX && inference.entries.count &&
        !((holds_labels(&inference) || choose_type(&inference, &type)) &&
          declare_field(table, system, field, type)))
        return NULL;
    return type != DECODE_LABEL || add_values(&inference, system) ? inference.meanings : NULL;
}
