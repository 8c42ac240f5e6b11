// The program that --main adds. Its columns and cells come from the sheet that `run` prints.
#include "backends/c/cells.h"
#include "backends/c/parts.h"
#include "backends/c/syntax.h"
#include "backends/common/sheet_columns.h"

static void add_input(CModel *model, const Notation *table, uint32_t index, uint32_t column) {
    c_add_string_item(form_field(&model->form, "@columns@"),
                      attribute_at(model->system, index)->name);
    Text *out = form_field(&model->form, "@read_fields@");
    text_format(out, "    case %u:\n", column);
    c_add_cell_reading(model, out, table, index);
    text_add(out, "        break;\n");
}

static void add_answer(CModel *model, Text *out, const SheetColumn *column, bool is_alone) {
    const Attribute *attribute = attribute_at(model->system, column->attribute);
    const char *field = model->attributes[column->attribute].field;
    if (attribute->kind == ATTRIBUTE_NUMBER) {
        text_format(out, "    %s_write_%s(result->%s.value);\n", model->prefix,
                    attribute->is_date ? "date" : "number", field);
        form_flag(&model->form, attribute->is_date ? "@writes_dates@" : "@writes_numbers@", true);
        form_flag(&model->form, "@tests_known@", true);
        return;
    }
    const char *table = c_symbol(model, field, "cells");
    Text *tables = form_field(&model->form, "@cell_tables@");
    text_format(tables, "static const char *const %s[] = {\n", table);
    c_add_string_item(tables, is_alone && !*column->unknown ? "\"\"" : column->unknown);
    for (uint32_t v = 0; v < attribute->values.count; v++)
        c_add_string_item(tables, column->cells[v]);
    text_add(tables, "\n};\n");
    text_format(out, "    fputs(%s[result->%s.value], stdout);\n", table, field);
}

static void add_probability(CModel *model, Text *out, const SheetColumn *column) {
    const CAttribute *named = &model->attributes[column->attribute];
    const char *value = named->constants[column->index];
    text_format(out, "        if (result->%s.value && (size_t)result->%s.value <= %u)\n",
                named->field, named->field,
                attribute_at(model->system, column->attribute)->leaf_count);
    if (model->layout.plan.attributes[column->attribute].evidence.count)
        text_format(out,
                    "            %s_write_fraction(%s_probability(&result->%s.weights, %s), 6);\n",
                    model->prefix, model->prefix, named->field, value);
    else
        text_format(out, "            printf(\"%%d.000000\", result->%s.value == %s);\n",
                    named->field, value);
    text_add(out, "    }\n");
}

static void add_column(CModel *model, const SheetColumn *column, bool is_alone) {
    Text *out = form_field(&model->form, "@write_fields@");
    const CAttribute *named = &model->attributes[column->attribute];
    if (column->role == COLUMN_PROBABILITY)
        text_add(out, "    if (with_probabilities) {\n        putchar(',');\n");
    else if (out->length)
        text_add(out, "    putchar(',');\n");
    if (column->role == COLUMN_ANSWER)
        add_answer(model, out, column, is_alone);
    else if (column->role == COLUMN_CERTAINTY)
        text_format(
            out,
            "    if (result->%2$s.value != %3$s)\n"
            "        %1$s_write_fraction(result->%2$s.weight ? %1$s_certainty(result->%2$s.weight)"
            " : %4$s_CERTAIN, 3);\n",
            model->prefix, named->field, named->unknown, model->macro_prefix);
    else if (column->role == COLUMN_PROBABILITY)
        add_probability(model, out, column);
    else if (model->layout.plan.can_conflict)
        text_format(out, "    fputs(result->conflict ? \"conflict\" : \"%s\", stdout);\n",
                    is_alone ? "\\\"\\\"" : "");
    else
        text_add(out, "    fputs(\"\\\"\\\"\", stdout);\n");
}

bool c_is_read(const CModel *model, uint32_t attribute) {
    return layout_is_supplied(&model->layout, attribute) &&
           model->layout.plan.attributes[attribute].is_used;
}

static void fill_inputs(CModel *model) {
    Form *form = &model->form;
    const uint32_t attribute_count = model->system->attributes.count;
    const Notation table = notation_of(model->system, model->pool);
    uint32_t input_count = 0;
    if (model->pool->failed)
        return;
    c_add_string_item(form_field(form, "@columns@"), "");
    for (uint32_t a = 0; a < attribute_count; a++)
        if (c_is_read(model, a))
            add_input(model, &table, a, ++input_count);
    for (uint32_t a = 0; a < attribute_count; a++)
        if (!c_is_read(model, a))
            c_add_string_item(form_field(form, "@columns@"), attribute_at(model->system, a)->name);
    text_add(form_field(form, "@columns@"), "\n");
    form_set_count(form, "@input_count@", input_count);
    form_set_count(form, "@name_count@", attribute_count);
}

static void fill_header(CModel *model, const Sheet *sheet, const char *key) {
    sheet_add_header(sheet, text_clear(&model->phrase));
    c_add_string(form_field(&model->form, key), text_string(&model->phrase));
    form_flag(&model->form, "@long_names@", model->phrase.length > LONGEST_PORTABLE_STRING);
}

void c_fill_main(CModel *model) {
    Form *form = &model->form;
    fill_inputs(model);
    c_fill_cells(model);
    form_set(form, "@fewest_digits@", model->number == NUMBER_FLOAT ? "6" : "15");
    Sheet brief, full = {0};
    if (sheet_build(&brief, &model->layout.plan, (SheetRequest){0}) &&
        sheet_build(&full, &model->layout.plan, (SheetRequest){.probabilities = true})) {
        LIST_FOR_EACH (const SheetColumn, column, &full.columns)
            add_column(model, column, brief.columns.count == 1);
        const Scope scope = {"const model_result *result, bool with_probabilities",
                             .arguments = "result, with_probabilities"};
        c_cut_into_parts(model, form_field(form, "@write_fields@"), scope,
                         form_field(form, "@write_parts@"));
        form_set(form, "@probabilities_flag@",
                 full.columns.count > brief.columns.count ? "[--probabilities] " : "");
        fill_header(model, &brief, "@header_line@");
        fill_header(model, &full, "@full_header_line@");
        form_fill(form, backends_c_main_c_in, form_field(form, "@main@"));
    } else {
        model->pool->failed = true;
    }
    sheet_free(&brief);
    sheet_free(&full);
}
