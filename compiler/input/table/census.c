#include "compiler/input/table/census.h"

#include "runtime/amount.h"

enum { PROBES = 5 }; // spellings, spread over the column, of which one must suit a rarer notation

typedef struct Probes {
    const char *texts[PROBES];
    uint32_t count;
} Probes;

static void count(CellTally *tally, const LabelEntry *entry) {
    tally->uses += entry->label->uses;
    tally->spellings += !entry->repeats;
    if (!tally->first || entry_precedes(entry, tally->first))
        tally->first = entry;
}

static void count_word(Census *census, const LabelEntry *entry, double *meaning) {
    const Notation *notation = &census->notation;
    if (!entry->is_word && notation_is_missing(notation, entry->text, true))
        return;
    // Infinity is a number among numbers, but no sign that a column holds them.
    double infinity;
    if (!census->is_date && infinity_read(entry->text, &infinity)) {
        *meaning = infinity;
        return;
    }
    count(&census->words, entry);
    if (census->is_date || entry->is_word || notation->decimal == DECIMAL_UNSETTLED)
        return;
    Notation other = *notation;
    other.decimal = notation->decimal == DECIMAL_COMMA ? DECIMAL_POINT : DECIMAL_COMMA;
    if (notation_read(&other, false, entry->text, strlen(entry->text), &(double){0}) ==
        NUMERAL_READ)
        count(&census->other_mark, entry);
}

static bool has_time_of_day(const char *text) {
    const char *colon = strchr(text, ':');
    return colon && colon - text >= 2 && strcspn(colon - 2, "123456789") < strlen("hh:mm:ss") &&
           strpbrk(colon - 2, "123456789");
}

static void count_entry(Census *census, const LabelEntry *entry, double *meaning) {
    const Notation *notation = &census->notation;
    const bool may_be_word =
        census->is_date ? *notation->date_format.order : notation->unit != NULL;
    const size_t length = entry->is_word && !may_be_word ? 0 : strlen(entry->text);
    double number;
    const NumeralStatus status =
        notation_read(notation, census->is_date, entry->text, length, &number);
    if (status == NUMERAL_NONE) {
        count_word(census, entry, meaning);
        return;
    }
    count(&census->read, entry);
    if (census->is_date && has_time_of_day(entry->text))
        count(&census->timed, entry);
    if (status == NUMERAL_AMBIGUOUS)
        count(&census->ambiguous, entry);
    if (census->is_date || strspn(entry->text, "0123456789") < length)
        count(&census->measures, entry);
    else if (looks_like_code(entry->text, length))
        count(&census->codes, entry);
    if (notation_is_code(notation, census->is_date, number))
        return;
    *meaning = number;
    census->low = fmin(census->low, number);
    census->high = fmax(census->high, number);
}

static Census take_census(const Inference *inference, Notation notation, bool is_date) {
    Census census = {notation, .is_date = is_date, .low = INFINITY, .high = -INFINITY};
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries) {
        census.notation.decimal = entry->field->notation.decimal; // each table has its own
        entry->label->meaning.number = NAN;
        count_entry(&census, entry, &entry->label->meaning.number);
    }
    return census;
}

// Those with no digit are neither amounts nor dates, and are left out.
static Probes choose_probes(const Inference *inference) {
    const uint64_t count = inference->entries.count, most = count < PROBES ? count : PROBES;
    Probes probes = {0};
    for (uint32_t i = 0; i < most; i++) {
        const char *text = inference->entries.items[count * i / most].text;
        if (strpbrk(text, "0123456789"))
            probes.texts[probes.count++] = text;
    }
    return probes;
}

// 2, 3, 4 and "5 more" are no amounts: most cells must have the unit.
static void try_units(const Inference *inference, const Probes *probes, Census *best) {
    const uint64_t plain = best->read.uses;
    Notation notation = inference->field->notation;
    for (uint32_t i = 0; i < probes->count && best->words.uses; i++) {
        const AmountPart unit = amount_unit(probes->texts[i]);
        if (!*unit.text || (notation.unit && strcmp(notation.unit, unit.text) == 0))
            continue;
        notation.unit = pool_string(inference->pool, unit.text, strlen(unit.text));
        const Census census = take_census(inference, notation, false);
        if (census.read.uses > best->read.uses && census.read.uses > 2 * plain)
            *best = census;
    }
}

// 20240115 is rather a number, and 1.2.10 a version.
static bool suggests_date(DateFormat format, const char *text) {
    const size_t length = strlen(text);
    return length >= strlen("d/m/yy") && !is_number(text) &&
           (length >= strlen("dd.mm.yy") || !strchr(text, '.')) &&
           date_read(format, text, length, &(double){0});
}

// Of a later order that reads as many cells. Nearly any 15/01/24 could start with its year, so that
// counts only where the dates would then lie closer together.
static bool is_rival(const Census *later, const Census *best) {
    const char *order = later->notation.date_format.order;
    return strcmp(order, "ymd") == 0
               ? later->high - later->low < best->high - best->low
               : !strcmp(order, "mdy") && !strcmp(best->notation.date_format.order, "dmy");
}

// The first date that is not in ISO form, which every usual order reads alike.
static const LabelEntry *first_ordered_date(const Inference *inference) {
    CellTally ordered = {0};
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries)
        if (!isnan(entry->label->meaning.number) &&
            !day_read(entry->text, strlen(entry->text), &(double){0}))
            count(&ordered, entry);
    return ordered.first;
}

static void try_date_formats(const Inference *inference, const Probes *probes, Census *best) {
    Notation notation = inference->field->notation;
    const DateFormat given = notation.date_format;
    for (size_t i = 0; i < USUAL_DATE_FORMATS; i++) {
        notation.date_format = usual_date_formats[i];
        bool suits = false;
        for (uint32_t j = 0; j < probes->count; j++)
            suits |= suggests_date(notation.date_format, probes->texts[j]);
        if (!suits)
            continue;
        const Census census = take_census(inference, notation, true);
        if (census.read.uses > best->read.uses)
            *best = census;
        else if (census.read.uses == best->read.uses && is_rival(&census, best) &&
                 strcmp(best->notation.date_format.order, given.order) != 0)
            best->unsettled = first_ordered_date(inference);
    }
}

Census best_census(const Inference *inference) {
    const Field *field = inference->field;
    const Census dates = take_census(inference, field->notation, true);
    Census best = take_census(inference, field->notation, false);
    if (dates.read.uses && dates.read.uses >= best.read.uses && !field->holds_numbers)
        best = dates;
    else if (!best.words.uses)
        return best;
    const Probes probes = choose_probes(inference);
    if (best.words.uses && !field->notation.unit)
        try_units(inference, &probes, &best);
    if (best.words.uses && !field->holds_numbers)
        try_date_formats(inference, &probes, &best);
    if (best.read.uses)
        take_census(inference, best.notation, best.is_date);
    return best;
}
