// Examples from the host's arrays. Labels are declared in sorted order, as a table's are, so that
// ties fall the same way whatever the order of the rows.
#include "compiler/library/library.h"

#include "compiler/input/language/validity.h"
#include "compiler/input/load.h"
#include "compiler/problem/lookup.h"
#include "runtime/numeral.h"
#include "support/limits.h"
#include "support/matcher.h"
#include "support/name_index.h"

#include <stdlib.h>

static bool require_name(const char *name, Diagnostics *diagnostics) {
    return (name && *name && strlen(name) <= MAX_NAME_BYTES && is_plain_text(name, strlen(name))) ||
           report_error(diagnostics, NOWHERE,
                        "each name and label must be UTF-8 text of 1 to %d bytes", MAX_NAME_BYTES);
}

// Numbers the labels as they first appear.
static bool number_labels(const char *const *labels, IndexList *values, Pool *scratch,
                          StringList *distinct) {
    NameIndex seen = {0};
    for (uint32_t row = 0; row < values->count && !scratch->failed; row++) {
        const size_t length = labels[row] ? strlen(labels[row]) : 0;
        uint32_t value = length ? name_index_find(&seen, labels[row], length) : NO_INDEX;
        if (length && value == NO_INDEX) {
            value = distinct->count;
            name_index_add(&seen, scratch, labels[row], length, value);
            (void)LIST_PUSH(scratch, distinct, labels[row]);
        }
        values->items[row] = value;
    }
    return !scratch->failed;
}

static bool read_labels(Problem *problem, uint32_t index, const char *const *labels, Pool *scratch,
                        Diagnostics *diagnostics) {
    IndexList *values = &problem->examples.columns.items[index].values;
    const Attribute *attribute = attribute_at(&problem->system, index);
    StringList distinct = {0};
    if (!number_labels(labels, values, scratch, &distinct))
        return report_out_of_memory(diagnostics);
    if (!distinct.count)
        return report_error(diagnostics, NOWHERE, "the column '%s' has no label", attribute->name);
    const char **sorted = pool_copy(scratch, distinct.items, distinct.count, sizeof *sorted);
    uint32_t *leaves = POOL_NEW(scratch, uint32_t, distinct.count);
    if (scratch->failed)
        return report_out_of_memory(diagnostics);
    qsort(sorted, distinct.count, sizeof *sorted, compare_names);
    for (uint32_t i = 0; i < distinct.count; i++) {
        if (!require_name(sorted[i], diagnostics) ||
            !require_new_value(attribute, sorted[i], NOWHERE, diagnostics))
            return false;
        if (system_add_leaf(&problem->system, index, sorted[i]) == NO_INDEX)
            return report_out_of_memory(diagnostics);
    }
    for (uint32_t i = 0; i < distinct.count; i++)
        leaves[i] = attribute_find_value(attribute, distinct.items[i]);
    LIST_FOR_EACH (uint32_t, value, values)
        *value = *value == NO_INDEX ? NO_INDEX : leaves[*value];
    return true;
}

static void read_numbers(NumberList *numbers, const double *given) {
    for (uint32_t row = 0; row < numbers->count; row++)
        numbers->items[row] = finite_number(given[row]);
}

static bool declare(RuleSystem *system, const charade_column *column, Diagnostics *diagnostics) {
    if (!require_name(column->name, diagnostics))
        return false;
    if (!column->numbers == !column->labels)
        return report_error(diagnostics, NOWHERE, "the column '%s' needs either numbers or labels",
                            column->name);
    const AttributeKind kind = column->numbers ? ATTRIBUTE_NUMBER : ATTRIBUTE_NOMINAL;
    const uint32_t index = add_checked_attribute(system, column->name, kind, NOWHERE, diagnostics);
    if (index != NO_INDEX)
        system->attributes.items[index].inferred = true;
    return index != NO_INDEX;
}

bool columns_read(Problem *problem, const charade_column *columns, size_t column_count,
                  size_t row_count, Diagnostics *diagnostics) {
    if (!column_count || !row_count || row_count > MAX_EXAMPLES)
        return report_error(diagnostics, NOWHERE, "give at least one column, of 1 to %d rows",
                            MAX_EXAMPLES);
    for (size_t c = 0; c < column_count; c++)
        if (!declare(&problem->system, &columns[c], diagnostics))
            return false;
    // With no column yet, rows cost only their place; widening then makes every cell at once.
    for (uint32_t row = 0; row < row_count; row++)
        if (!examples_add(&problem->examples, NULL, NULL,
                          (Location){.file = "columns", .line = row + 1}))
            return report_out_of_memory(diagnostics);
    if (!examples_widen(&problem->examples, &problem->system))
        return report_out_of_memory(diagnostics);
    bool ok = true;
    for (uint32_t c = 0; ok && c < column_count; c++) {
        Pool scratch = {0};
        if (columns[c].labels)
            ok = read_labels(problem, c, columns[c].labels, &scratch, diagnostics);
        else
            read_numbers(&problem->examples.columns.items[c].numbers, columns[c].numbers);
        pool_free(&scratch);
    }
    const char *weight = problem->options.weight;
    if (ok && weight &&
        lookup_attribute(&problem->system, weight, strlen(weight), &problem->system.pool) ==
            NO_INDEX)
        return problem->system.pool.failed
                   ? report_out_of_memory(diagnostics)
                   : report_no_attribute(&problem->system, "weight", weight, diagnostics);
    return ok && problem_finish(problem, NOWHERE, diagnostics);
}
