#include "compiler/input/table/remarks.h"

#include "runtime/amount.h"
#include "support/spelling.h"

#include <stdlib.h>
#include <utf8proc.h>

enum { MOST_LABELS_COMPARED = 10000 }; // more are names or free text
enum { MOST_VALUES_TO_SUGGEST = 1000 };

static bool has_other_order(const char *text) {
    double day;
    for (size_t i = 0; i < USUAL_DATE_FORMATS; i++)
        if (date_read(usual_date_formats[i], text, strlen(text), &day))
            return true;
    return false;
}

void describe_stray(Text *message, const Table *table, const Remark *stray, const char *sequel) {
    const Field *field = &table->fields.items[stray->column - 1];
    const Excerpt text = excerpt(stray->text), name = excerpt(field->name);
    double number;
    if (field->decoding == DECODE_DATE) {
        const DateFormat format = field->notation.date_format;
        text_format(message, "'%s' in '%s' is not a date written %s%s%s", text.text, name.text,
                    *format.order ? date_format_text(format).text : "YYYY-MM-DD",
                    has_other_order(stray->text) ? " (see --date-format)" : "", sequel);
    } else if (field->decoding == DECODE_NUMBER) {
        const bool with_other_mark = numeral_read(stray->text, strlen(stray->text),
                                                  DECIMAL_UNSETTLED, &number) != NUMERAL_NONE;
        text_format(message, "'%s' in '%s' is not a number%s%s", text.text, name.text,
                    with_other_mark ? " with this table's decimal mark (see --decimal)"
                    : *amount_unit(stray->text).text ? " in this column's unit (see --unit)"
                                                     : "",
                    sequel);
    } else {
        const Attribute *attribute = attribute_at(table->system, field->attribute);
        Speller speller = {.typed = stray->text};
        for (uint32_t i = 0; i < attribute->values.count && i < MOST_VALUES_TO_SUGGEST; i++)
            speller_offer(&speller, attribute->values.items[i].name);
        text_format(message, "'%s' is not a declared value of '%s'%s%s", text.text, name.text,
                    sequel, speller_hint(&speller));
    }
}

void remark_on_lookalikes(const Inference *inference, const Census *census) {
    Diagnostics *diagnostics = inference->diagnostics;
    const Excerpt name = excerpt(inference->field->name);
    const LabelEntry *code = census->codes.first, *word = census->words.first;
    if (code && !word && census->read.spellings > MEASURED_NUMBERS)
        report_warning(diagnostics, entry_location(code),
                       "'%s' is read as labels, with no order, since '%s' looks like a code; give "
                       "--numeric if it holds quantities, and else --nominal",
                       name.text, excerpt(code->text).text);
    bool are_amounts = word && census->read.uses && census->read.uses <= census->words.uses;
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries)
        are_amounts = are_amounts && *amount_unit(entry->text).text;
    if (are_amounts && census->notation.unit)
        report_warning(diagnostics, entry_location(word),
                       "'%s' is read as labels, with no order, since '%s' is not in %s; convert it "
                       "to one unit, or give --nominal",
                       name.text, excerpt(word->text).text, census->notation.unit);
}

// Among codes such as EU, or beside another way to say unknown, NA may be a place.
static void remark_on_na(const Inference *inference) {
    bool are_codes = true;
    LIST_FOR_EACH (const LabelEntry, entry, &inference->entries)
        are_codes &=
            entry->text[1] && !entry->text[strspn(entry->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
    if (are_codes || inference->has_other_unknown)
        report_warning(inference->diagnostics, entry_location(&inference->spelled_na),
                       "'NA' in '%s' is read as unknown; if it is a label, give --missing '?', and "
                       "else --missing '?,NA'",
                       excerpt(inference->field->name).text);
}

uint32_t earlier_variant(Pool *pool, NameIndex *seen, const char *name, uint32_t number) {
    // Compatibility forms are folded too, such as letters of full width.
    char *key = (char *)utf8proc_NFKC_Casefold((const uint8_t *)name);
    size_t length = key ? strlen(key) : 0;
    length -= length > 1 && key[length - 1] == '.';
    const char *kept = key ? pool_string(pool, key, length) : NULL;
    free(key);
    pool->failed |= !kept;
    const uint32_t earlier = kept ? name_index_find(seen, kept, length) : NO_INDEX;
    if (kept && earlier == NO_INDEX)
        name_index_add(seen, pool, kept, length, number);
    return earlier;
}

static void remark_on_variants(const Inference *inference, const Attribute *attribute,
                               uint32_t first_new) {
    NameIndex seen = {0};
    for (uint32_t value = 0; value < attribute->values.count; value++) {
        const char *name = attribute->values.items[value].name;
        const uint32_t other = earlier_variant(inference->pool, &seen, name, value);
        if (other != NO_INDEX && value >= first_new) {
            const LabelEntry *entry = inference->entries.items;
            while (strcmp(entry->text, name) != 0)
                entry++;
            report_warning(inference->diagnostics, entry_location(entry),
                           "'%s' and '%s' are two %s of '%s'; if they mean the same, correct one",
                           excerpt(attribute->values.items[other].name).text, excerpt(name).text,
                           inference->field->is_goal ? "classes" : "labels",
                           excerpt(attribute->name).text);
            return;
        }
    }
}

void remark_on_labels(const Inference *inference, const Attribute *attribute, uint32_t first_new) {
    if (inference->spelled_na.label && inference->entries.count &&
        !inference->field->table->request->options->missing)
        remark_on_na(inference);
    if (first_new < attribute->values.count && attribute->values.count <= MOST_LABELS_COMPARED)
        remark_on_variants(inference, attribute, first_new);
}
