#include "backends/common/sheet_columns.h"

#include "support/csv_writer.h"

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
