#include "backends/c/cells.h"

#include "backends/c/syntax.h"
#include "runtime/amount.h"

#include <utf8proc.h>

// The capital of each small letter beyond ASCII, once.
static void add_letters(CModel *model, const char *key) {
    Text *letters = form_field(&model->form, "@letters@");
    utf8proc_int32_t small;
    for (utf8proc_ssize_t size;
         *key && (size = utf8proc_iterate((const uint8_t *)key, -1, &small)) > 0; key += size) {
        char pair[2][8] = {0};
        const utf8proc_int32_t capital = utf8proc_toupper(small);
        utf8proc_encode_char(small, (uint8_t *)pair[1]);
        if (size == 1 || capital == small ||
            utf8proc_encode_char(capital, (uint8_t *)pair[0]) < size)
            continue;
        c_add_string(text_clear(&model->phrase), pair[0]);
        if (strstr(text_string(letters), text_string(&model->phrase)))
            continue;
        c_add_string_item(letters, pair[0]);
        c_add_string_item(letters, pair[1]);
    }
}

static const char *add_spellings(CModel *model, uint32_t index) {
    const SpellingList spellings =
        notation_spellings(attribute_at(model->system, index), model->pool);
    const char *name = c_symbol(model, model->attributes[index].field, "spellings");
    Text *out = form_field(&model->form, "@spellings@");
    text_format(out, "static const %s_spelling %s[] = {\n", model->prefix, name);
    LIST_FOR_EACH (const Spelling, spelling, &spellings) {
        c_next_item(out);
        text_add(out, "{");
        c_add_string(out, spelling->key);
        text_format(out, ", %u},", spelling->value + 1);
        add_letters(model, spelling->key);
    }
    c_next_item(out);
    text_add(out, "{NULL, 0}\n};\n\n");
    return name;
}

static void end_words(Text *out) {
    c_next_item(out);
    text_add(out, "NULL\n");
}

static void add_words(Text *out, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        c_add_string_item(out, words[i]);
    end_words(out);
}

// Returns the name of the table, or "NULL" if there are no codes.
static const char *add_codes(CModel *model, Text *out, const char *field, const NumberList *codes) {
    if (!codes->count)
        return "NULL";
    const char *name = c_symbol(model, field, "codes");
    text_format(out, "static const double %s[] = {", name);
    LIST_FOR_EACH (const double, code, codes) {
        add_float_literal(out, *code);
        text_add(out, ", ");
    }
    text_add(out, "};\n");
    return name;
}

static const char *add_notation(CModel *model, const Notation *notation, uint32_t index) {
    static const char *const marks[] = {
        [DECIMAL_UNSETTLED] = "0", [DECIMAL_POINT] = "'.'", [DECIMAL_COMMA] = "','"};
    const char *field = model->attributes[index].field;
    const char *name = c_symbol(model, field, "notation"),
               *missing = c_symbol(model, field, "missing");
    const NumberList *codes = notation_codes(notation, attribute_at(model->system, index)->is_date);
    Text *out = form_field(&model->form, "@notations@");
    text_format(out, "static const char *const %s[] = {\n", missing);
    add_words(out, notation->missing.items, notation->missing.count);
    text_add(out, "};\n");
    const char *code_table = add_codes(model, out, field, codes);
    text_format(out, "static const struct %s_notation %s = {\n    %s, %s, %u, %s, {", model->prefix,
                name, missing, code_table, codes->count, marks[notation->decimal]);
    const UnitForms unit = unit_forms(notation->unit ? notation->unit : "");
    c_add_string(out, unit.longer.text);
    text_add(out, ", ");
    c_add_string(out, unit.shorter.text);
    text_format(out, "}, \"%s\"};\n\n", notation->date_format.order);
    return name;
}

void c_add_cell_reading(CModel *model, Text *out, const Notation *table, uint32_t index) {
    const Attribute *attribute = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    const Notation notation = notation_of_column(table, attribute->name, model->pool);
    Form *form = &model->form;
    text_format(out, "        reader->notation = &%s;\n        input->%s = ",
                add_notation(model, &notation, index), named->field);
    if (attribute->kind != ATTRIBUTE_NUMBER) {
        text_format(out, "(%s)%s_read_name(\n            reader, %s, %u, %s, %s);\n", named->type,
                    model->prefix, named->names, attribute->values.count - attribute->open,
                    add_spellings(model, index), attribute->open ? "true" : "false");
        form_flag(form, "@reads_names@", true);
        return;
    }
    text_format(out, "%s_read_%s(reader);\n", model->prefix,
                attribute->is_date ? "date" : "number");
    form_flag(form, attribute->is_date ? "@reads_dates@" : "@reads_numbers@", true);
    form_flag(form, "@reads_quantities@", true);
    form_flag(form, "@refuses@", !attribute->is_date || number_type_is_whole(model->number));
    form_flag(form, "@units@", !attribute->is_date && notation.unit);
    form_flag(form, "@date_orders@", attribute->is_date && *notation.date_format.order);
}

static void fill_numerals(Form *form) {
    Text *separators = form_field(form, "@group_separators@");
    for (size_t i = 0; i < GROUP_SEPARATOR_COUNT; i++)
        c_add_string_item(separators, group_separators[i]);
    end_words(separators);
    for (size_t i = 0; i < INFINITY_WORD_COUNT; i++)
        text_format(form_field(form, "@infinity_words@"), "\"%s\", ", infinity_words[i]);
    c_add_string(form_field(form, "@typographic_minus@"), TYPOGRAPHIC_MINUS);
}

static void fill_dates(Form *form) {
    c_add_string(form_field(form, "@time_marks@"), TIME_MARKS);
    c_add_string(form_field(form, "@time_letters@"), TIME_LETTERS);
    add_words(form_field(form, "@months@"), month_names, COUNT_OF(month_names));
    add_words(form_field(form, "@weekdays@"), weekday_names, COUNT_OF(weekday_names));
    add_words(form_field(form, "@ordinals@"), ordinal_endings, COUNT_OF(ordinal_endings));
    form_set_count(form, "@first_short_year@", FIRST_SHORT_YEAR);
    form_fill(form, backends_c_dates_c_in, form_field(form, "@cells@"));
}

void c_fill_cells(CModel *model) {
    Form *form = &model->form;
    for (size_t i = 0; i < NAME_SPACE_COUNT; i++)
        c_add_string_item(form_field(form, "@spaces@"), name_spaces[i]);
    end_words(form_field(form, "@spaces@"));
    end_words(form_field(form, "@letters@"));
    fill_numerals(form);
    form_fill(form, backends_c_cells_c_in, form_field(form, "@cells@"));
    if (form_has(form, "@reads_dates@"))
        fill_dates(form);
}
