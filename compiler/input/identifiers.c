#include "compiler/input/identifiers.h"

#include "runtime/plan.h"
#include "support/bits.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    FEWEST_ROWS = 8,      // below this, all-different values are no sign of anything
    FEWEST_SHUFFLED = 16, // fewer could fill a range by chance
    ROWS_COMPARED = 512,  // for repeats
};

// Whether the name's last word is `word`: "id", "patient_id" and "patientId", but not "acid".
static bool ends_in_word(const char *name, const char *word) {
    size_t end = strlen(name);
    while (end && !isalpha((unsigned char)name[end - 1]) && name[end - 1] != '#')
        end--;
    const size_t length = strlen(word);
    if (end < length || strncasecmp(name + end - length, word, length) != 0)
        return false;
    const unsigned char *start = (const unsigned char *)name + end - length;
    return end == length || !isalpha(start[-1]) || (islower(start[-1]) && !islower(start[0]));
}

static bool ends_in_any(const char *name, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ends_in_word(name, words[i]))
            return true;
    return false;
}

// A table may well have one row for each year or each degree.
static bool is_named_like_a_quantity(const char *name) {
    static const char *const words[] = {
        "age",   "year",  "years",   "month",   "months",  "week",  "weeks",       "days",
        "hour",  "hours", "minutes", "seconds", "time",    "temp",  "temperature", "degrees",
        "angle", "size",  "length",  "width",   "height",  "depth", "weight",      "distance",
        "speed", "dose",  "level",   "score",   "percent", "price", "amount",      "quantity"};
    return ends_in_any(name, words, COUNT_OF(words));
}

static bool is_named_like_one(const char *name) {
    static const char *const words[] = {"id",      "identifier", "idx",    "index",  "key",
                                        "no",      "nr",         "num",    "number", "#",
                                        "row",     "rowid",      "rownum", "record", "serial",
                                        "unnamed", "uid",        "uuid",   "guid",   "code"};
    return ends_in_any(name, words, COUNT_OF(words));
}

// Whether nearly all of the first rows have different values, and whole ones if they are numbers.
static bool rarely_repeats(const Examples *examples, uint32_t attribute) {
    double values[ROWS_COMPARED];
    NumberList seen = {values, 0, ROWS_COMPARED};
    const uint32_t rows = examples->count < ROWS_COMPARED ? examples->count : ROWS_COMPARED;
    for (uint32_t row = 0; row < rows; row++) {
        const Datum datum = examples_datum(examples, row, attribute);
        if (datum.number != floor(datum.number))
            return false;
        if (datum_is_known(datum))
            values[seen.count++] = datum.value + datum.number;
    }
    numbers_sort_distinct(&seen);
    return seen.count * 10 >= rows * 9;
}

// Whether the numbers go up or down by `step` with each line, which holds in a subset too.
static bool follows_lines(const Examples *examples, const double *numbers, double step) {
    const uint32_t *lines = examples->lines.items;
    for (uint32_t row = 1; row < examples->count; row++)
        if (numbers[row] - numbers[0] != step * ((double)lines[row] - lines[0]))
            return false;
    return true;
}

// Spares most columns a pass over all of their rows.
static bool repeats_early(const double *numbers) {
    for (uint32_t row = 1; row < FEWEST_SHUFFLED; row++)
        for (uint32_t earlier = 0; earlier < row; earlier++)
            if (numbers[row] == numbers[earlier])
                return true;
    return false;
}

// Whether the numbers are whole, all different, and span little more than the file has lines (some
// rows may have been deleted). False too when memory ran out, which the pool records.
static bool fills_a_range(const Examples *examples, const double *numbers, Pool *pool) {
    const double lines = fmax(examples->count, examples->lines.items[examples->count - 1]);
    double low = numbers[0], high = numbers[0];
    for (uint32_t row = 0; row < examples->count; row++) {
        low = fmin(low, numbers[row]);
        high = fmax(high, numbers[row]);
        if (numbers[row] != floor(numbers[row]) || low < 0 || high - low > 1.25 * lines)
            return false;
    }
    uint64_t *seen = POOL_NEW(pool, uint64_t, bits_words((size_t)(high - low) + 1));
    for (uint32_t row = 0; seen && row < examples->count; row++) {
        if (bits_has(seen, (size_t)(numbers[row] - low)))
            return false;
        bits_add(seen, (size_t)(numbers[row] - low));
    }
    return seen;
}

static bool counts_rows(const Examples *examples, uint32_t attribute, Pool *pool) {
    const double *numbers = examples->columns.items[attribute].numbers.items;
    return numbers[0] >= 0 && numbers[0] == floor(numbers[0]) &&
           (follows_lines(examples, numbers, 1) || follows_lines(examples, numbers, -1) ||
            (examples->count >= FEWEST_SHUFFLED && !repeats_early(numbers) &&
             fills_a_range(examples, numbers, pool)));
}

bool is_identifier(const Problem *problem, uint32_t attribute, Pool *pool) {
    const RuleSystem *system = &problem->system;
    const Examples *examples = &problem->examples;
    const Attribute *column = attribute_at(system, attribute);
    if (!column->inferred || column->is_date || system_is_goal(system, attribute))
        return false;
    const bool alone = system->attributes.count == system->goals.count + 1;
    if (is_named_like_one(column->name) && (!alone || examples->count >= FEWEST_ROWS) &&
        rarely_repeats(examples, attribute))
        return true;
    if (alone || examples->count < FEWEST_ROWS)
        return false;
    if (column->kind == ATTRIBUTE_NUMBER)
        return !is_named_like_a_quantity(column->name) && counts_rows(examples, attribute, pool);
    // With one example for each class, all-different values may be just what tells them apart.
    const uint32_t classes = attribute_at(system, system->goals.items[0])->leaf_count;
    return examples->count >= 2 * (uint64_t)classes &&
           column->leaf_count * UINT64_C(10) >= examples->count * UINT64_C(9) &&
           rarely_repeats(examples, attribute);
}

static void renumber_conditions(const Condition *conditions, uint32_t count,
                                const uint32_t *places) {
    Condition *own = (Condition *)conditions; // each rule has its own copy, in the system's pool
    for (uint32_t i = 0; i < count; i++)
        own[i].attribute = places[own[i].attribute];
}

static void renumber_list(IndexList *attributes, const uint32_t *places) {
    LIST_FOR_EACH (uint32_t, attribute, attributes)
        *attribute = places[*attribute];
}

// NO_INDEX for each attribute to remove, and 0 for the others.
static uint32_t *mark_removals(RuleSystem *system, const bool *identifiers) {
    uint32_t *places = POOL_NEW(&system->pool, uint32_t, system->attributes.count);
    if (!places)
        return NULL;
    for (uint32_t i = 0; i < system->attributes.count; i++)
        if (identifiers[i] && attribute_at(system, i)->kind != ATTRIBUTE_NUMBER &&
            !attribute_at(system, i)->layer)
            places[i] = NO_INDEX;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        for (uint32_t i = 0; i < rule->premise_count; i++)
            places[rule->premise[i].attribute] = 0;
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            places[rule->conclusions[i].attribute] = 0;
    }
    return places;
}

bool remove_identifiers(Problem *problem, const bool *identifiers) {
    RuleSystem *system = &problem->system;
    uint32_t *places = mark_removals(system, identifiers), kept = 0;
    if (!places)
        return false;
    system->attribute_index = (NameIndex){0};
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        if (places[i] == NO_INDEX)
            continue;
        const char *name = attribute_at(system, i)->name;
        system->attributes.items[kept] = system->attributes.items[i];
        problem->examples.columns.items[kept] = problem->examples.columns.items[i];
        name_index_add(&system->attribute_index, &system->pool, name, strlen(name), kept);
        places[i] = kept++;
    }
    system->attributes.count = problem->examples.columns.count = kept;
    renumber_list(&system->goals, places);
    renumber_list(&system->structure, places);
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        renumber_conditions(rule->premise, rule->premise_count, places);
        renumber_conditions(rule->conclusions, rule->conclusion_count, places);
    }
    return !system->pool.failed;
}
