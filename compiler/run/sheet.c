#include "compiler/run/sheet.h"

#include "runtime/certainty.h"
#include "runtime/phrase.h"
#include "support/csv_writer.h"

#include <math.h>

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
