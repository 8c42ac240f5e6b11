#include "compiler/input/table/footer.h"

#include <strings.h>

enum { LEAST_ROWS_WITH_TOTALS = 3 };

static bool ends_in_its_sum(const Column *column, uint32_t first, uint32_t last) {
    double sum = 0;
    for (uint32_t row = first; row < last; row++)
        sum += isnan(column->numbers.items[row]) ? 0 : column->numbers.items[row];
    return is_total(column->numbers.items[last], sum);
}

// A spreadsheet's row of totals would be learned from as one more example.
static bool refuse_totals(const Table *table, const Examples *examples, uint32_t first) {
    if (examples->count - first < LEAST_ROWS_WITH_TOTALS)
        return true;
    const uint32_t last = examples->count - 1;
    bool is_named = false;
    for (uint32_t i = 0; !is_named && i < examples->columns.count; i++) {
        const Datum datum = examples_datum(examples, last, i);
        if (examples->columns.items[i].is_number || !datum_is_known(datum))
            continue;
        const char *name = attribute_at(table->system, i)->values.items[datum.value].name;
        is_named = strcasecmp(name, "sum") == 0;
        for (const char *at = name; *at; at++)
            is_named |= strncasecmp(at, "total", strlen("total")) == 0;
    }
    for (uint32_t i = 0; is_named && i < examples->columns.count; i++)
        if (examples->columns.items[i].is_number &&
            ends_in_its_sum(&examples->columns.items[i], first, last))
            return report_error(table->diagnostics, examples_location(examples, last),
                                "this row holds the totals of those above it; delete it");
    return true;
}

static uint32_t count_known(const Examples *examples, uint32_t row) {
    uint32_t known = 0;
    for (uint32_t i = 0; i < examples->columns.count; i++)
        known += datum_is_known(examples_datum(examples, row, i));
    return known;
}

// Last rows of one cell each, which the table's only recent gap sets apart from fuller ones.
static bool refuse_footer(const Table *table, const Examples *examples, uint32_t first) {
    const uint32_t *lines = examples->lines.items;
    uint32_t row = examples->count;
    while (row > first && count_known(examples, row - 1) == 1)
        row--;
    if (table->format == INPUT_ARFF || row == examples->count || row < first + 2 ||
        lines[row] == lines[row - 1] + 1 || lines[row] == table->tall_end ||
        lines[row - 1] != lines[row - 2] + 1)
        return true;
    return report_error(table->diagnostics, examples_location(examples, row),
                        "this row looks like a footer; delete it, or else the gap above it");
}

bool check_last_rows(const Table *table, const Examples *examples, uint32_t first) {
    return refuse_totals(table, examples, first) && refuse_footer(table, examples, first);
}
