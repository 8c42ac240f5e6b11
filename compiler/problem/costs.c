#include "compiler/problem/costs.h"

#include "compiler/problem/lookup.h"
#include "support/matcher.h"
#include "support/number.h"

#include <string.h>

typedef struct CostReader {
    Pool pool;
    RuleSystem *system;
    const IndexList *goals;
    bool multiplies;
    Diagnostics *diagnostics;
} CostReader;

static const double COST_RANGE = 1e15; // either way from 1

static double to_three_digits(double number) {
    char text[32];
    const int length = snprintf(text, sizeof text, "%.3g", fmin(number, COST_RANGE));
    return number_parse(text, (size_t)length, &number) ? number : 1;
}

static bool balance(Attribute *goal, const Examples *examples, const uint32_t *labels, Pool *pool) {
    double *counts = POOL_NEW(pool, double, goal->leaf_count), most = 0;
    if (!counts)
        return false;
    for (uint32_t row = 0; row < examples->count; row++)
        if (labels[row] < goal->leaf_count)
            most = fmax(most, counts[labels[row]] += examples_weight(examples, row));
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        goal->values.items[leaf].cost = counts[leaf] > 0 ? to_three_digits(most / counts[leaf]) : 1;
    return true;
}

// Gives the cost to that class of each goal that has it, and counts those.
static uint32_t set_cost(CostReader *reader, const char *label, size_t length, double cost) {
    uint32_t count = 0;
    LIST_FOR_EACH (const uint32_t, index, reader->goals) {
        Attribute *goal = &reader->system->attributes.items[*index];
        const uint32_t leaf = lookup_value(goal, label, length, &reader->pool);
        if (leaf >= goal->leaf_count)
            continue;
        double *own = &goal->values.items[leaf].cost;
        *own = reader->multiplies ? to_three_digits(*own * cost) : cost;
        count++;
    }
    return count;
}

// A label may hold '=' and ',', so an item ends at the first "=NUMBER" that follows a class.
static const char *read_item(CostReader *reader, const char *item) {
    const char *first_sign = NULL;
    for (const char *sign = strchr(item, '='); sign; sign = strchr(sign + 1, '=')) {
        const char *figure = sign + 1 + strspn(sign + 1, " "),
                   *end = figure + strcspn(figure, ", ");
        const char *next = end + strspn(end, " ");
        double cost;
        if ((*next && *next != ',') || !number_parse(figure, (size_t)(end - figure), &cost) ||
            cost < 1 / COST_RANGE || cost > COST_RANGE)
            continue;
        if (set_cost(reader, item, (size_t)(sign - item), cost))
            return next + strspn(next, ", ");
        first_sign = first_sign ? first_sign : sign;
    }
    const char *label =
        first_sign ? pool_string(&reader->pool, item, (size_t)(first_sign - item)) : NULL;
    if (reader->pool.failed)
        report_out_of_memory(reader->diagnostics);
    else if (label)
        report_no_class(reader->system, reader->goals, "cost", label, reader->diagnostics);
    else
        report(reader->diagnostics, SEVERITY_ERROR, NOWHERE,
               "--cost takes a class and a number above 0, as in fraud=20, not '%s'",
               excerpt(item).text);
    return NULL;
}

static bool read_costs(CostReader *reader, const char *list) {
    do
        list = read_item(reader, list);
    while (list && *list);
    return list && (!reader->pool.failed || report_out_of_memory(reader->diagnostics));
}

bool costs_choose(RuleSystem *system, const Problem *problem, Diagnostics *diagnostics) {
    const Options *options = &problem->options;
    CostReader reader = {.system = system,
                         .goals = &system->goals,
                         .multiplies = options->balance,
                         .diagnostics = diagnostics};
    bool ok = true;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (ok && options->balance && attribute_at(system, *goal)->leaf_count)
            ok = balance(&system->attributes.items[*goal], &problem->examples,
                         problem->examples.columns.items[*goal].values.items, &reader.pool) ||
                 report_out_of_memory(diagnostics);
    ok = ok && (!options->cost || !system->goals.count || read_costs(&reader, options->cost));
    pool_free(&reader.pool);
    return ok;
}

bool costs_override(Problem *problem, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    if (!problem->options.cost)
        return true;
    IndexList goals = {0};
    CostReader reader = {.system = system, .goals = &goals, .diagnostics = diagnostics};
    bool has_list = false;
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        has_list |= attribute_at(system, a)->is_list;
        if (attribute_at(system, a)->calibrated)
            (void)LIST_PUSH(&reader.pool, &goals, a);
    }
    const bool ok =
        reader.pool.failed ? report_out_of_memory(diagnostics)
        : goals.count
            ? read_costs(&reader, problem->options.cost)
            : report_error(diagnostics, NOWHERE,
                           "--cost needs a calibrated goal%s; learn the rules again with it",
                           has_list ? ", and a list's answers are fixed" : "");
    pool_free(&reader.pool);
    return ok;
}
