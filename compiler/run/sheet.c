#include "compiler/run/sheet.h"

#include "backends/phrase.h"
#include "compiler/table/csv_writer.h"
#include "runtime/certainty.h"

#include <math.h>

void sheet_free(Sheet *sheet) {
    pool_free(&sheet->pool);
}

static void add_answer_column(Sheet *sheet, const RuleSystem *system, uint32_t index) {
    const Attribute *attribute = attribute_at(system, index);
    const SheetColumn column = {
        .name = attribute->name,
        .attribute = index,
        .cells = POOL_NEW(&sheet->pool, const char *, attribute->values.count),
        .unknown = attribute_find_value(attribute, "?") == NO_INDEX ? "?" : "",
    };
    Text cell = {0};
    for (uint32_t i = 0; column.cells && i < attribute->values.count; i++) {
        csv_add_cell(text_clear(&cell), attribute->values.items[i].name);
        column.cells[i] = pool_string(&sheet->pool, text_string(&cell), cell.length);
    }
    sheet->pool.failed |= cell.failed;
    text_free(&cell);
    (void)LIST_PUSH(&sheet->pool, &sheet->columns, column);
}

// Its name gives way to those of attributes, and of earlier such columns.
static void add_own_column(Sheet *sheet, const RuleSystem *system, NameIndex *taken,
                           SheetColumn column) {
    while (column.name && (system_find_attribute(system, column.name) != NO_INDEX ||
                           name_index_find(taken, column.name, strlen(column.name)) != NO_INDEX))
        column.name = pool_format(&sheet->pool, "%s_", column.name);
    if (column.name && name_index_add(taken, &sheet->pool, column.name, strlen(column.name), 0))
        (void)LIST_PUSH(&sheet->pool, &sheet->columns, column);
}

bool sheet_build(Sheet *sheet, const Plan *plan, bool with_explanation) {
    *sheet = (Sheet){0};
    const RuleSystem *system = plan->system;
    NameIndex taken = {0};
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs) {
        add_answer_column(sheet, system, *output);
        if (!plan->attributes[*output].evidence.count)
            continue;
        const char *name =
            plan->decisions.count == 1
                ? "certainty"
                : pool_format(&sheet->pool, "%s_certainty", attribute_at(system, *output)->name);
        add_own_column(sheet, system, &taken,
                       (SheetColumn){COLUMN_CERTAINTY, name, .attribute = *output});
    }
    // Even a system with no rules gives a row for each case.
    if (plan->can_conflict || !plan->outputs.count)
        add_own_column(sheet, system, &taken, (SheetColumn){COLUMN_CONFLICT, .name = "conflict"});
    if (with_explanation)
        add_own_column(sheet, system, &taken,
                       (SheetColumn){COLUMN_EXPLANATION, .name = "explanation"});
    return !sheet->pool.failed;
}

void sheet_add_header(const Sheet *sheet, Text *lines) {
    for (uint32_t i = 0; i < sheet->columns.count; i++) {
        csv_add_cell(lines, sheet->columns.items[i].name);
        text_add(lines, i + 1 < sheet->columns.count ? "," : "\n");
    }
}

static void add_answer(Text *lines, const RuleSystem *system, const SheetColumn *column,
                       Datum datum) {
    const Attribute *attribute = attribute_at(system, column->attribute);
    if (!datum_is_known(datum))
        text_add(lines, column->unknown);
    else if (attribute->kind == ATTRIBUTE_NUMBER)
        text_add(lines, attribute_number_text(attribute, datum.number).text);
    else
        text_add(lines, column->cells[datum.value]);
}

// As "%.3f" would, at a fraction of its cost.
static void add_certainty(Text *lines, const Answer *answer) {
    const bool is_sure = answer->basis == BASIS_GIVEN || answer->basis == BASIS_EXACT;
    if (answer->conflict || (!is_sure && !answer->weight))
        return;
    // A group is known for sure, but evidence too weak to choose within it is what is reported.
    long rest = answer->weight ? lrint(weight_certainty(answer->weight) * 1000) : 1000;
    char digits[] = "0.000";
    for (size_t i = sizeof digits - 1; i--;)
        if (digits[i] != '.') {
            digits[i] = (char)('0' + rest % 10);
            rest /= 10;
        }
    text_add_bytes(lines, digits, sizeof digits - 1);
}

static void add_prose(Text *lines, const Text *prose) {
    lines->failed |= prose->failed;
    if (prose->length)
        csv_add_cell(lines, prose->bytes);
}

void sheet_add_row(const Sheet *sheet, Text *lines, Explainer *explainer, Text *prose,
                   const Datum *given, const Outcome *outcome) {
    const size_t start = lines->length;
    for (uint32_t i = 0; i < sheet->columns.count; i++) {
        const SheetColumn *column = &sheet->columns.items[i];
        if (i)
            text_add(lines, ",");
        if (column->role == COLUMN_ANSWER) {
            add_answer(lines, explainer->plan->system, column,
                       outcome->answers[column->attribute].datum);
        } else if (column->role == COLUMN_CERTAINTY) {
            add_certainty(lines, &outcome->answers[column->attribute]);
        } else if (column->role == COLUMN_EXPLANATION) {
            explain_outcome(explainer, text_clear(prose), given, outcome);
            add_prose(lines, prose);
        } else if (outcome->conflict) {
            explain_conflicts(explainer, text_clear(prose), given, outcome);
            add_prose(lines, prose);
        }
    }
    // Readers skip a blank line.
    text_add(lines, lines->length == start ? "\"\"\n" : "\n");
}
