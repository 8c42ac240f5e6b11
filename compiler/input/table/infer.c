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

static int compare_texts(const LabelEntry *a, const LabelEntry *b) {
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->start != b->start ? (a->start < b->start ? -1 : 1) : strcmp(a->text, b->text);
}

static int compare_entries(const void *first, const void *second) {
    const int order = compare_texts(first, second);
    return order ? order : entry_precedes(second, first) - entry_precedes(first, second);
}

static bool means_unknown(const Field *field, const char *text) {
    // A host that lists a goal's classes has said which rows have none.
    const bool is_class = field->is_goal && field->stated == STATED_LABELS && field->series;
    const bool may_be_missing = (table_has_missing_words(field->table, field) && !is_class) ||
                                field->stated == STATED_NUMBER || !*text;
    return may_be_missing && notation_is_missing(&field->notation, text, false) &&
           attribute_find_value(attribute_at(field->table->system, field->attribute), text) ==
               NO_INDEX;
}

static void add_entry(Inference *inference, const Field *field, Label *label) {
    Text *tidy = &inference->field->table->scratch;
    name_tidy(tidy, label->text, strlen(label->text));
    if (tidy->failed)
        return;
    LabelEntry entry = {.text = label->text, .label = label, .field = field};
    if (means_unknown(field, text_string(tidy))) {
        label->meaning.number = NAN;
        (void)LIST_PUSH(inference->pool, &inference->unknowns, label);
        if (strcmp(text_string(tidy), "NA") != 0)
            inference->has_other_unknown = true;
        else if (!inference->spelled_na.label || entry_precedes(&entry, &inference->spelled_na))
            inference->spelled_na = entry;
        return;
    }
    if (strcmp(entry.text, tidy->bytes) != 0)
        entry.text = pool_string(inference->pool, tidy->bytes, tidy->length);
    if (!number_parse(tidy->bytes, tidy->length, &entry.rank))
        entry.rank = INFINITY;
    for (size_t i = 0; i < sizeof entry.start; i++)
        entry.start = entry.start << 8 | (i < tidy->length ? (uint8_t)tidy->bytes[i] : 0);
    entry.is_word = (signed char)*tidy->bytes > '9' &&
                    !notation_is_missing(&field->notation, tidy->bytes, true);
    (void)LIST_PUSH(inference->pool, &inference->entries, entry);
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

static bool gather_entries(Inference *inference) {
    const Field *field = inference->field;
    for (const Field *part = field; part; part = part->next)
        for (uint32_t i = 0; i < part->table->decoder_count; i++)
            LIST_FOR_EACH (Label, label, &part->table->decoders[i].lanes[field_column(part)].labels)
                if (label->uses)
                    add_entry(inference, part, label);
    if (!table_has_memory(field->table))
        return false;
    LabelEntry *entries = inference->entries.items;
    if (!entries)
        return true;
    qsort(entries, inference->entries.count, sizeof *entries, compare_entries);
    for (uint32_t i = 1; i < inference->entries.count; i++) {
        if ((field->holds_labels || field->is_goal) && !isinf(entries[i].rank) &&
            differ_only_in_zeros(entries[i].text, entries[i - 1].text)) {
            entries[i].text = entries[i - 1].text;
            entries[i].start = entries[i - 1].start;
        }
        entries[i].repeats = compare_texts(&entries[i - 1], &entries[i]) == 0;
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
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries) {
        const double number = entry->label->meaning.number;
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
    Diagnostics *diagnostics = inference->diagnostics;
    const Census census = best_census(inference);
    const bool is_forced = inference->field->holds_numbers;
    *type = census.is_date ? DECODE_DATE : DECODE_NUMBER;
    const LabelEntry *word = census.words.first, *ambiguous = census.ambiguous.first;
    const Excerpt name = excerpt(inference->field->name);
    const char *noun = census.is_date ? "date" : "number";
    if (word && census.other_mark.uses == census.words.uses)
        return report_error(diagnostics, entry_location(word),
                            "'%s' does not have this table's decimal mark; correct it, give "
                            "--decimal, or read '%s' as labels with --nominal",
                            excerpt(word->text).text, name.text);
    if (!word && census.timed.uses)
        report_warning(diagnostics, entry_location(census.timed.first),
                       "'%s' is read as days, so its times of day are dropped; to learn from them, "
                       "give them a column of their own",
                       name.text);
    const bool holds_codes = census.codes.uses && !census.measures.uses;
    if (!is_forced && (!census.read.uses || holds_codes || (word && !words_are_slips(&census)))) {
        *type = DECODE_LABEL;
        remark_on_lookalikes(inference, &census);
        if (word && !holds_codes && census.read.uses > census.words.uses)
            report_warning(diagnostics, entry_location(word),
                           "'%s' mixes %ss with words such as '%s', so it is read as labels; give "
                           "--nominal if that is meant, or else --missing",
                           name.text, noun, excerpt(word->text).text);
        return true;
    }
    if (word)
        return report_error(
            diagnostics, entry_location(word),
            "'%s' is not a %s%s%s, unlike %" PRIu64 " other cells of '%s'; correct it, "
            "list it in --missing, or read the column as labels with --nominal",
            excerpt(word->text).text, noun, census.notation.unit ? " in " : "",
            census.notation.unit ? census.notation.unit : "", census.read.uses, name.text);
    if (ambiguous)
        return report_error(diagnostics, entry_location(ambiguous), AMBIGUOUS_NUMERAL,
                            ambiguous->text);
    if (census.unsettled)
        return report_error(
            diagnostics, entry_location(census.unsettled),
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

// A label finds a declared value by any of its spellings, as it would in a case.
static bool add_values(const Inference *inference, RuleSystem *system) {
    Field *field = inference->field;
    const Attribute *attribute = attribute_at(system, field->attribute);
    const uint32_t first_new = attribute->values.count;
    NameMatcher declared = {0};
    notation_match_values(&declared, attribute, inference->pool);
    for (uint32_t i = 0; i < inference->unknowns.count; i++)
        inference->unknowns.items[i]->meaning.value = NO_INDEX;
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries) {
        uint32_t value = attribute_find_value(attribute, entry->text);
        if (value == NO_INDEX && first_new)
            value =
                matcher_find(&declared, &field->table->scratch, entry->text, strlen(entry->text));
        if (value == NO_INDEX && attribute->values.count >= MAX_VALUES)
            return report_error(inference->diagnostics, field->where, TOO_MANY_VALUES, MAX_VALUES);
        if (value == NO_INDEX &&
            (value = system_add_leaf(system, field->attribute, entry->text)) == NO_INDEX)
            return report_out_of_memory(inference->diagnostics);
        entry->label->meaning.value = value;
    }
    remark_on_labels(inference, attribute, first_new);
    return true;
}

static bool holds_bits(const Inference *inference) {
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries)
        if (!is_bit_label(inference->field->table, entry->text))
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
    if (options_choose_pac(field->table->request->options) || !is_measurement(inference))
        return true;
    report(inference->diagnostics, SEVERITY_SUMMARY, field->where,
           "the goal '%s' holds measurements; give --nominal if its values are classes",
           excerpt(field->name).text);
    return false;
}

bool infer_attribute(RuleSystem *system, Field *field, bool is_new) {
    Inference inference = {field, &field->table->pool, .diagnostics = field->table->diagnostics};
    Decoding type = DECODE_LABEL;
    if (!gather_entries(&inference) ||
        (is_new && inference.entries.count && !holds_labels(&inference) &&
         !choose_type(&inference, &type)))
        return false;
    if (type != DECODE_LABEL)
        type_as_quantity(&system->attributes.items[field->attribute], type);
    return (type != DECODE_LABEL || add_values(&inference, system)) &&
           table_has_memory(field->table);
}
