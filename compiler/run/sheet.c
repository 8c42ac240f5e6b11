#include "compiler/run/sheet.h"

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

// A rare class's probability ranks cases, so it needs more digits than a certainty.
enum { CERTAINTY_DECIMALS = 3, PROBABILITY_DECIMALS = 6 };

// As "%.*f" would, at a fraction of its cost. NaN is an empty cell.
static void add_fraction(Text *lines, double fraction, size_t decimals) {
    if (isnan(fraction))
        return;
    long rest = lrint(fraction * (decimals == CERTAINTY_DECIMALS ? 1e3 : 1e6));
    char digits[2 + PROBABILITY_DECIMALS];
    for (size_t i = decimals; i--; rest /= 10)
        digits[2 + i] = (char)('0' + rest % 10);
    digits[0] = (char)('0' + rest);
    digits[1] = '.';
    text_add_bytes(lines, digits, 2 + decimals);
}

static void add_prose(Text *lines, const Text *prose) {
    lines->failed |= prose->failed;
    if (prose->length)
        csv_add_cell(lines, prose->bytes);
}

void sheet_add_kept(const Sheet *sheet, Text *lines, const char *const *cells) {
    for (uint32_t i = 0; i < sheet->kept.count; i++) {
        const char *cell = cells ? cells[i] : "";
        // A formula that came with its apostrophe must not get a second one.
        if (*cell)
            csv_add_cell(lines, cell + (*cell == '\'' && is_formula(cell + 1, strlen(cell + 1))));
        text_add(lines, ",");
    }
}

void sheet_add_row(const Sheet *sheet, Text *lines, Explainer *explainer, Text *prose,
                   const Datum *given, const Outcome *outcome) {
    const size_t start = lines->length;
    uint64_t last_reason = 0;
    for (uint32_t i = 0; i < sheet->columns.count; i++) {
        const SheetColumn *column = &sheet->columns.items[i];
        if (i)
            text_add(lines, ",");
        if (column->role == COLUMN_ANSWER) {
            add_answer(lines, explainer->plan->system, column,
                       outcome->answers[column->attribute].datum);
        } else if (column->role == COLUMN_CERTAINTY) {
            add_fraction(lines, answer_certainty(&outcome->answers[column->attribute]),
                         CERTAINTY_DECIMALS);
        } else if (column->role == COLUMN_PROBABILITY) {
            const Attribute *goal = attribute_at(explainer->plan->system, column->attribute);
            add_fraction(
                lines,
                answer_probability(&outcome->answers[column->attribute], goal, column->index),
                PROBABILITY_DECIMALS);
        } else if (column->role == COLUMN_REASON) {
            last_reason = explain_reason(explainer, text_clear(prose), outcome, column->attribute,
                                         column->index ? last_reason : UINT64_MAX);
            add_prose(lines, prose);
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
