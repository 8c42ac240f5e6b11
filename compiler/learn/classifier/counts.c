// Counts what the finished rules cover, on all the examples as they were given: the search may have
// seen only a sample of them, and predictions in place of earlier goals.
#include "compiler/learn/classifier/counts.h"

#include "compiler/learn/classifier/numeric.h"
#include "compiler/learn/classifier/wording.h"
#include "runtime/condition.h"
#include "support/bits.h"

#include <string.h>

enum { STRIP_WORDS = 32, STRIP_ROWS = STRIP_WORDS * 64, THREADED_TESTS = 1 << 22 };

static Filter number_filter(const Column *column, const Condition *condition) {
    const double number = condition->number;
    return (Filter){.column = column,
                    .unknown = condition->op == OP_UNKNOWN,
                    .low = condition->op == OP_GREATER ? nextafter(number, INFINITY)
                           : condition->op == OP_EQUAL ? number
                                                       : -INFINITY,
                    .high = condition->op == OP_GREATER ? INFINITY : number};
}

static Filter make_filter(const Problem *problem, const Condition *condition, Pool *pool) {
    const Column *column = &problem->examples.columns.items[condition->attribute];
    if (column->is_number)
        return number_filter(column, condition);
    const Attribute *attribute = attribute_at(&problem->system, condition->attribute);
    const uint32_t values = attribute->values.count;
    bool *accepted = POOL_NEW(pool, bool, (size_t)values + 1);
    Filter filter = {column, .accepted = accepted, .masked = values < MASK_VALUES};
    if (!accepted)
        return filter;
    const bool listed = condition->op == OP_IN && attribute->kind == ATTRIBUTE_NOMINAL;
    for (uint32_t i = 0; listed && i < condition->value; i++)
        accepted[condition->set[i] + 1] = true;
    for (uint32_t place = 0; !listed && place <= values; place++)
        accepted[place] = condition_holds(&problem->system, condition, (Datum){.value = place - 1});
    for (uint32_t place = 0; filter.masked && place <= values; place++)
        filter.mask |= (uint32_t)accepted[place] << (place - 1) % MASK_VALUES;
    return filter;
}

// Each rule's premise and then its conclusion, one rule after another.
static const Filter *make_filters(const Problem *problem, const RuleList *rules, Pool *pool) {
    LIST(Filter) filters = {0};
    LIST_FOR_EACH (const Rule, rule, rules) {
        for (uint32_t i = 0; i < rule->premise_count; i++)
            (void)LIST_PUSH(pool, &filters, make_filter(problem, &rule->premise[i], pool));
        (void)LIST_PUSH(pool, &filters, make_filter(problem, rule->conclusions, pool));
    }
    return pool->failed ? NULL : filters.items;
}

static void count_strip(const Problem *problem, const Filter *filter, uint32_t first,
                        RuleList *rules) {
    const Kernel kernel = kernel_resolve(problem->options.kernel);
    const uint32_t end = problem->examples.count;
    const uint32_t *labels =
        problem->examples.columns.items[rules->items->conclusions->attribute].values.items;
    uint64_t labelled[STRIP_WORDS] = {0}, rows[STRIP_WORDS];
    for (uint32_t i = 0; i < smaller(STRIP_ROWS, end - first); i++)
        labelled[i / 64] |= (uint64_t)(labels[first + i] != NO_INDEX) << i % 64;
    LIST_FOR_EACH (Rule, rule, rules) {
        memcpy(rows, labelled, sizeof rows);
        for (uint32_t i = 0; i < rule->premise_count; i++)
            KERNEL_PICK(kernel, apply_filter)(filter++, first, end, rows, STRIP_WORDS);
        const uint32_t covers = bits_count(rows, STRIP_WORDS);
        KERNEL_PICK(kernel, apply_filter)(filter++, first, end, rows, STRIP_WORDS);
#pragma omp atomic
        rule->covers += covers;
#pragma omp atomic
        rule->correct += bits_count(rows, STRIP_WORDS);
    }
}

bool count_covers(const Problem *problem, Pool *pool, RuleList *rules) {
    if (!rules->count)
        return true;
    const Filter *filters = make_filters(problem, rules, pool);
    if (!filters)
        return false;
    const uint32_t examples = problem->examples.count;
#pragma omp parallel for num_threads(                                                              \
    options_threads(&problem->options)) if ((uint64_t)examples * rules->count > THREADED_TESTS)
    for (uint32_t first = 0; first < examples; first += STRIP_ROWS)
        count_strip(problem, filters, first, rules);
    return true;
}
