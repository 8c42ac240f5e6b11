// Each column is judged on its own, in one pass and in constant memory, so a table that streams
// fares like one that is held. Most columns are cleared by their first few rows.
#include "compiler/input/identifiers.h"

#include "compiler/input/table/column_name.h"
#include "compiler/input/table/gather.h"
#include "compiler/problem/lookup.h"
#include "support/limits.h"
#include "support/radix.h"

#include <string.h>

enum {
    FEWEST_CELLS = 8,      // below this, all-different values are no sign of anything
    FEWEST_SHUFFLED = 16,  // fewer could fill a range by chance
    FEWEST_ADDRESSES = 20, // fewer e-mail addresses are a team, not a list of people
    ROWS_PER_ADDRESS = 10, // ... and so are those that average more rows than this
    NUMBERS_WATCHED = 512, // the first so many different numbers are looked for again
    ROUND_STEP = 5,        // multiples of this were set or rounded, not counted
    TELLING_TIES = 7,      // where chance gives so many ties, it gives none once in 1,000 tables
};

static const double MOSTLY = 0.9;     // the share of cells that differ in "nearly all different"
static const double WITH_GAPS = 1.25; // a counter's range per row, after some rows were deleted

// A name or an address is sure; the mere pattern of the values is likely.
typedef enum Suspicion { SUSPICION_NONE, SUSPICION_LIKELY, SUSPICION_SURE } Suspicion;

typedef struct Suspect {
    uint32_t attribute;
    NameHint hint;
    bool is_number, holds_addresses;
    bool cleared;
    double most_cells; // labels: with more, they repeat too often
    uint64_t cells;    // the known ones
    // Numbers, all whole. The first four count steps from one to the next.
    uint64_t rises, falls, increments, even_steps;
    uint64_t round, repeats; // repeats are of watched numbers
    double last, step, low, high;
    NameIndex watched;
    Suspicion suspicion;
    uint32_t goal_changes; // see count_goal_changes
} Suspect;

typedef struct Inquiry {
    Pool pool;
    LIST(Suspect) suspects;
    uint32_t tables;
    double most_rows;
} Inquiry;

static bool is_named(const Suspect *suspect) {
    return suspect->hint == HINT_CODE || suspect->hint == HINT_IDENTIFIER;
}

static bool holds_addresses(const Attribute *column) {
    uint32_t count = 0;
    LIST_FOR_EACH (const Value, value, &column->values) {
        const char *at = strchr(value->name, '@');
        count += at && at != value->name && strchr(at, '.');
    }
    return count >= FEWEST_ADDRESSES && count >= MOSTLY * column->leaf_count;
}

// A column that --increasing or --decreasing names is a quantity, whatever it looks like.
static void mark_named(const RuleSystem *system, const char *list, bool *marks, Pool *pool) {
    StringList names = {0};
    if (list)
        split_list(pool, list, &names);
    for (uint32_t i = 0; !pool->failed && i < names.count; i++) {
        const uint32_t index =
            lookup_attribute(system, names.items[i], strlen(names.items[i]), pool);
        if (index != NO_INDEX)
            marks[index] = true;
    }
}

static bool list_suspects(Inquiry *inquiry, const Problem *problem) {
    const RuleSystem *system = &problem->system;
    bool *mentioned = system_mentions(system, &inquiry->pool);
    if (!mentioned)
        return false;
    mark_named(system, problem->options.increasing, mentioned, &inquiry->pool);
    mark_named(system, problem->options.decreasing, mentioned, &inquiry->pool);
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        const Attribute *column = attribute_at(system, a);
        if (!column->inferred || column->kind == ATTRIBUTE_BOOLEAN || column->is_date ||
            column->layer || column->modifier || mentioned[a] || system_is_goal(system, a))
            continue;
        Suspect suspect = {a,
                           column_name_hint(column->name),
                           column->kind == ATTRIBUTE_NUMBER,
                           holds_addresses(column),
                           .low = INFINITY,
                           .high = -INFINITY};
        suspect.most_cells =
            column->leaf_count * (suspect.holds_addresses ? ROWS_PER_ADDRESS : 1 / MOSTLY);
        // A table may well have one row for each year or each degree.
        if (!suspect.is_number || suspect.hint != HINT_QUANTITY)
            (void)LIST_PUSH(&inquiry->pool, &inquiry->suspects, suspect);
    }
    return !inquiry->pool.failed;
}

static void watch_for_repeat(Suspect *suspect, double number, Pool *pool) {
    if (number >= suspect->low && number <= suspect->high &&
        name_index_find(&suspect->watched, &number, sizeof number) != NO_INDEX) {
        suspect->repeats++;
    } else if (suspect->watched.count < NUMBERS_WATCHED) {
        const double *key = pool_copy(pool, &number, 1, sizeof number);
        if (key)
            name_index_add(&suspect->watched, pool, key, sizeof number, 0);
    }
}

// Each table may start again, provided that most steps still count up.
static bool counts_each_table(const Inquiry *inquiry, const Suspect *suspect) {
    const uint64_t starts = suspect->cells - suspect->increments;
    return starts <= inquiry->tables && starts <= suspect->increments + 1;
}

static bool may_identify(const Inquiry *inquiry, const Suspect *suspect) {
    if (counts_each_table(inquiry, suspect))
        return true;
    if (is_named(suspect))
        return suspect->repeats <= NUMBERS_WATCHED;
    return !suspect->repeats && suspect->rises + suspect->falls + 1 == suspect->cells &&
           (!suspect->rises || !suspect->falls ||
            suspect->high - suspect->low <= WITH_GAPS * inquiry->most_rows);
}

static void observe(Inquiry *inquiry, Suspect *suspect, Datum datum) {
    if (suspect->cleared || !datum_is_known(datum))
        return;
    suspect->cells++;
    if (!suspect->is_number) {
        suspect->cleared = (double)suspect->cells > suspect->most_cells;
        return;
    }
    const double number = datum.number, step = number - suspect->last;
    if (suspect->cells > 1) {
        suspect->rises += step > 0;
        suspect->falls += step < 0;
        suspect->increments += step == 1;
        suspect->even_steps += suspect->cells == 2 || step == suspect->step;
    }
    suspect->round += number == ROUND_STEP * floor(number / ROUND_STEP);
    watch_for_repeat(suspect, number, &inquiry->pool);
    suspect->last = number;
    suspect->step = step;
    suspect->low = fmin(suspect->low, number);
    suspect->high = fmax(suspect->high, number);
    suspect->cleared = number != floor(number) || (number < 0 && !is_named(suspect)) ||
                       !may_identify(inquiry, suspect);
}

// False once every column is cleared, which ends the reading.
static bool observe_row(void *context, const Datum *row, Location where) {
    (void)where;
    Inquiry *inquiry = context;
    bool open = false;
    LIST_FOR_EACH (Suspect, suspect, &inquiry->suspects) {
        observe(inquiry, suspect, row[suspect->attribute]);
        open |= !suspect->cleared;
    }
    return open;
}

static bool observe_all(Inquiry *inquiry, const Problem *problem) {
    // The learner reads these rows again, and reports any fault in them.
    Diagnostics silent = {0};
    problem_stream_rows(problem, &problem->system, observe_row, inquiry, &silent);
    LIST_FOR_EACH (Suspect, suspect, &inquiry->suspects)
        for (uint32_t row = 0; row < problem->examples.count && !suspect->cleared; row++)
            observe(inquiry, suspect, examples_datum(&problem->examples, row, suspect->attribute));
    return !silent.out_of_memory && !inquiry->pool.failed;
}

// Of whole numbers that never repeat. A measurement that the table is sorted by steps unevenly, and
// has ties unless its values lie far apart: n of them in a range r have at least n(n - 1)/2r.
static bool counts_rows(const Suspect *suspect) {
    const double cells = (double)suspect->cells, range = suspect->high - suspect->low + 1;
    if (suspect->rises && suspect->falls)
        return cells >= FEWEST_SHUFFLED && cells <= range && range <= WITH_GAPS * cells;
    return suspect->round < suspect->cells && (suspect->even_steps + 1 == suspect->cells ||
                                               cells * (cells - 1) / (2 * range) >= TELLING_TIES);
}

static Suspicion judge(const Inquiry *inquiry, const Suspect *suspect, const RuleSystem *system) {
    if (suspect->cleared || suspect->cells < (suspect->hint == HINT_IDENTIFIER ? 1 : FEWEST_CELLS))
        return SUSPICION_NONE;
    const bool is_sure = is_named(suspect) || suspect->holds_addresses;
    bool identifies;
    if (!suspect->is_number) {
        // With one example for each class, all-different labels may be just what tells them apart.
        const uint64_t classes =
            system->goals.count ? attribute_at(system, system->goals.items[0])->leaf_count : 0;
        identifies = is_sure || suspect->cells >= 2 * classes;
    } else if (counts_each_table(inquiry, suspect)) {
        identifies = true;
    } else if (is_sure) {
        identifies =
            suspect->watched.count >= MOSTLY * (double)(suspect->watched.count + suspect->repeats);
    } else {
        identifies = counts_rows(suspect);
    }
    return !identifies ? SUSPICION_NONE : is_sure ? SUSPICION_SURE : SUSPICION_LIKELY;
}

// How often the goal changes from one held example to the next, in the order of the numbers.
static uint32_t count_goal_changes(Inquiry *inquiry, const Problem *problem, uint32_t attribute) {
    const Examples *examples = &problem->examples;
    LIST(SortItem) order = {0};
    for (uint32_t row = 0; problem->system.goals.count && row < examples->count; row++) {
        const Datum datum = examples_datum(examples, row, attribute);
        if (datum_is_known(datum))
            (void)LIST_PUSH(&inquiry->pool, &order,
                            (SortItem){(uint64_t)fmin(datum.number, 0x1p63), row});
    }
    inquiry->pool.failed |= !radix_sort(order.items, order.count);
    uint32_t changes = 0;
    for (uint32_t i = 1; i < order.count; i++) {
        const uint32_t goal = problem->system.goals.items[0];
        const Datum before = examples_datum(examples, order.items[i - 1].index, goal);
        const Datum after = examples_datum(examples, order.items[i].index, goal);
        changes += before.value != after.value || before.number != after.number;
    }
    return changes;
}

// Of two likely identifiers, whether the later column has more to teach. Labels that never repeat
// have nothing. Where the goal does not tell, a row number is what counts in ones, or from further
// up, or stands first.
static bool teaches_more(const Suspect *later, const Suspect *earlier) {
    if (!later->is_number || !earlier->is_number)
        return !earlier->is_number;
    if (later->goal_changes != earlier->goal_changes)
        return later->goal_changes < earlier->goal_changes;
    if (later->increments != earlier->increments)
        return later->increments < earlier->increments;
    return later->low <= earlier->low;
}

// Where nothing else is left to learn from, one likely identifier gets the benefit of the doubt.
static void spare_one(Inquiry *inquiry, const Problem *problem) {
    uint32_t left = problem->system.attributes.count - problem->system.goals.count;
    LIST_FOR_EACH (const Suspect, suspect, &inquiry->suspects)
        left -= suspect->suspicion != SUSPICION_NONE;
    Suspect *spared = NULL;
    LIST_FOR_EACH (Suspect, suspect, &inquiry->suspects) {
        if (left || suspect->suspicion != SUSPICION_LIKELY)
            continue;
        if (suspect->is_number)
            suspect->goal_changes = count_goal_changes(inquiry, problem, suspect->attribute);
        if (!spared || teaches_more(suspect, spared))
            spared = suspect;
    }
    if (spared)
        spared->suspicion = SUSPICION_NONE;
}

static bool remove_found(Inquiry *inquiry, Problem *problem) {
    RuleSystem *system = &problem->system;
    LIST_FOR_EACH (Suspect, suspect, &inquiry->suspects)
        suspect->suspicion = judge(inquiry, suspect, system);
    spare_one(inquiry, problem);
    bool *removed = POOL_NEW(&inquiry->pool, bool, system->attributes.count);
    if (inquiry->pool.failed)
        return false;
    LIST_FOR_EACH (const Suspect, suspect, &inquiry->suspects) {
        removed[suspect->attribute] = suspect->suspicion != SUSPICION_NONE;
        if (removed[suspect->attribute] &&
            !LIST_PUSH(&system->pool, &problem->identifiers,
                       attribute_at(system, suspect->attribute)->name))
            return false;
    }
    return !problem->identifiers.count || problem_remove_attributes(problem, removed);
}

bool remove_identifiers(Problem *problem) {
    Inquiry inquiry = {.tables = problem->streamed.count + problem->examples.sources.count,
                       .most_rows =
                           problem->streamed.count ? MAX_EXAMPLES : problem->examples.count};
    const bool ok = list_suspects(&inquiry, problem) &&
                    (!inquiry.suspects.count ||
                     (observe_all(&inquiry, problem) && remove_found(&inquiry, problem)));
    pool_free(&inquiry.pool);
    return ok;
}

void report_identifiers(const Problem *problem, Diagnostics *diagnostics) {
    for (uint32_t i = 0; i < problem->identifiers.count; i++)
        report_summary(
            diagnostics,
            "'%s' looks like an identifier, so it is left out; declare it to change that",
            problem->identifiers.items[i]);
}
