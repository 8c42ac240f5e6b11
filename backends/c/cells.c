#include "backends/c/cells.h"

#include "backends/c/syntax.h"
#include "runtime/amount.h"
#include "runtime/notation.h"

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

// Wraps an expression for the reader in a call of one of the template's functions.
static const char *wrap(CModel *model, const char *reader, const char *function,
                        const char *argument) {
    form_flag(&model->form, function, true);
    c_add_string(text_clear(&model->phrase), argument);
    const char *call =
        pool_format(model->pool, "%s_%.*s(%s, %s)", model->prefix, (int)strlen(function) - 2,
                    function + 1, reader, text_string(&model->phrase));
    return call ? call : "";
}

// The reader, inside the calls that turn a cell in its column's own notation into a plain one.
static const char *plain_reader(CModel *model, const Attribute *attribute) {
    const Notation *table = &model->notation;
    const Notation own = notation_of_column(table, attribute->name, model->pool);
    const bool is_amount = attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date;
    const char *reader = "reader";
    if (is_amount && own.unit) {
        const UnitForms unit = unit_forms(own.unit);
        reader = wrap(model, reader, "@drop@", unit.longer.text);
        if (*unit.shorter.text)
            reader = wrap(model, reader, "@drop@", unit.shorter.text);
        if (own.decimal != table->decimal)
            reader = wrap(model, reader, "@drop@", ",");
    }
    if (attribute->is_date && *own.date_format.order)
        reader = wrap(model, reader, "@reorder@", own.date_format.order);
    for (uint32_t i = table->missing.count; i < own.missing.count; i++) {
        const char *word = own.missing.items[i];
        if (attribute_find_value(attribute, word) == NO_INDEX)
            reader = wrap(model, reader,
                          is_amount && is_number(word) ? "@forget_code@" : "@forget_word@", word);
    }
    return reader;
}

void c_add_cell_reading(CModel *model, Text *out, uint32_t index) {
    const Attribute *attribute = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    Form *form = &model->form;
    const char *reader = plain_reader(model, attribute);
    if (attribute->kind == ATTRIBUTE_NUMBER) {
        text_format(out, "%s_read_%s(%s)", model->prefix, attribute->is_date ? "date" : "number",
                    reader);
        form_flag(form, attribute->is_date ? "@reads_dates@" : "@reads_numbers@", true);
        form_flag(form, "@reads_quantities@", true);
        return;
    }
    text_format(out, "(%s)%s_read_name(%s, %s, %u, %s, %s)", named->type, model->prefix, reader,
                named->names, attribute->values.count - attribute->open,
                add_spellings(model, index), attribute->open ? "true" : "false");
    form_flag(form, "@reads_names@", true);
}

static void end_words(Text *out) {
    c_next_item(out);
    text_add(out, "NULL\n");
}

static void fill_codes(Text *out, const NumberList *codes) {
    LIST_FOR_EACH (const double, code, codes) {
        add_float_literal(out, *code);
        text_add(out, ", ");
    }
}

static void fill_numerals(Form *form, const Notation *notation) {
    Text *separators = form_field(form, "@group_separators@");
    for (size_t i = 0; i < GROUP_SEPARATOR_COUNT; i++)
        c_add_string_item(separators, group_separators[i]);
    end_words(separators);
    for (size_t i = 0; i < INFINITY_WORD_COUNT; i++)
        text_format(form_field(form, "@infinity_words@"), "\"%s\", ", infinity_words[i]);
    c_add_string(form_field(form, "@typographic_minus@"), TYPOGRAPHIC_MINUS);
    c_add_string(form_field(form, "@time_marks@"), TIME_MARKS);
    c_add_string(form_field(form, "@time_letters@"), TIME_LETTERS);
    text_add(form_field(form, "@decimal_mark@"), notation->decimal == DECIMAL_COMMA ? "," : ".");
    form_flag(form, "@unsettled_mark@", notation->decimal == DECIMAL_UNSETTLED);
    fill_codes(form_field(form, "@number_codes@"), notation_codes(notation, false));
    fill_codes(form_field(form, "@day_codes@"), notation_codes(notation, true));
}

void c_fill_cells(CModel *model) {
    Form *form = &model->form;
    const Notation notation = model->notation;
    if (model->pool->failed)
        return;
    for (size_t i = 0; i < NAME_SPACE_COUNT; i++)
        c_add_string_item(form_field(form, "@spaces@"), name_spaces[i]);
    for (uint32_t i = 0; i < notation.missing.count; i++)
        c_add_string_item(form_field(form, "@missing_words@"), notation.missing.items[i]);
    end_words(form_field(form, "@spaces@"));
    end_words(form_field(form, "@missing_words@"));
    end_words(form_field(form, "@letters@"));
    fill_numerals(form, &notation);
    form_flag(form, "@refuses@",
              number_type_is_whole(model->number) || (notation.decimal == DECIMAL_UNSETTLED &&
                                                      form_field(form, "@reads_numbers@")->length));
    form_fill(form, backends_c_cells_c_in, form_field(form, "@cells@"));
}
