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

// A name gives way to those of attributes, and of earlier columns.
static const char *take_name(Sheet *sheet, const RuleSystem *system, NameIndex *taken,
                             const char *name) {
    while (name && (system_find_attribute(system, name) != NO_INDEX ||
                    name_index_find(taken, name, strlen(name)) != NO_INDEX))
        name = pool_format(&sheet->pool, "%s_", name);
    return name && name_index_add(taken, &sheet->pool, name, strlen(name), 0) ? name : NULL;
}

static void add_own_column(Sheet *sheet, const RuleSystem *system, NameIndex *taken,
                           SheetColumn column) {
    column.name = take_name(sheet, system, taken, column.name);
    if (column.name)
        (void)LIST_PUSH(&sheet->pool, &sheet->columns, column);
}

static void add_kept_column(Sheet *sheet, const Plan *plan, NameIndex *taken, const char *name) {
    Pool *pool = &sheet->pool;
    const uint32_t attribute = system_find_attribute(plan->system, name);
    bool is_output = false;
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs)
        is_output |= *output == attribute;
    name = pool_format(pool, is_output ? "%s_given" : "%s", name);
    if (is_output || attribute == NO_INDEX)
        name = take_name(sheet, plan->system, taken, name);
    (void)LIST_PUSH(pool, &sheet->kept, name);
}

static void add_output_columns(Sheet *sheet, const Plan *plan, NameIndex *taken,
                               const SheetRequest *request, uint32_t output) {
    Pool *pool = &sheet->pool;
    const RuleSystem *system = plan->system;
    const Attribute *attribute = attribute_at(system, output);
    add_answer_column(sheet, system, output);
    if (plan->attributes[output].evidence.count) {
        const char *name = plan->decisions.count == 1
                               ? "certainty"
                               : pool_format(pool, "%s_certainty", attribute->name);
        add_own_column(sheet, system, taken,
                       (SheetColumn){COLUMN_CERTAINTY, name, .attribute = output});
    }
    if (request->probabilities && attribute_has_probabilities(attribute))
        for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++) {
            const char *name =
                pool_format(pool, "P(%s=%s)", attribute->name, attribute->values.items[leaf].name);
            add_own_column(sheet, system, taken,
                           (SheetColumn){COLUMN_PROBABILITY, name, output, .index = leaf});
        }
    if (system->goals.count && !system_is_goal(system, output))
        return;
    const bool is_alone = system->goals.count == 1 || plan->outputs.count == 1;
    for (uint32_t rank = 0; rank < request->reasons; rank++) {
        const char *name = pool_format(pool, "%s%sreason%u", is_alone ? "" : attribute->name,
                                       is_alone ? "" : "_", rank + 1);
        add_own_column(sheet, system, taken,
                       (SheetColumn){COLUMN_REASON, name, output, .index = rank});
    }
}

bool sheet_build(Sheet *sheet, const Plan *plan, SheetRequest request) {
    *sheet = (Sheet){0};
    const RuleSystem *system = plan->system;
    NameIndex taken = {0};
    for (uint32_t i = 0; i < request.kept.count; i++)
        add_kept_column(sheet, plan, &taken, request.kept.items[i]);
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs)
        add_output_columns(sheet, plan, &taken, &request, *output);
    // Even a system with no rules gives a row for each case.
    if (plan->can_conflict || !plan->outputs.count)
        add_own_column(sheet, system, &taken, (SheetColumn){COLUMN_CONFLICT, .name = "conflict"});
    if (request.explanation)
        add_own_column(sheet, system, &taken,
                       (SheetColumn){COLUMN_EXPLANATION, .name = "explanation"});
    return !sheet->pool.failed;
}

void sheet_add_header(const Sheet *sheet, Text *lines) {
    for (uint32_t i = 0; i < sheet->kept.count; i++) {
        csv_add_cell(lines, sheet->kept.items[i]);
        text_add(lines, ",");
    }
    for (uint32_t i = 0; i < sheet->columns.count; i++) {
        csv_add_cell(lines, sheet->columns.items[i].name);
        text_add(lines, i + 1 < sheet->columns.count ? "," : "\n");
    }
}
