#include "runtime/amount.h"

#include "support/number.h"
#include "support/pool.h"

#include <stdio.h>
#include <string.h>

// Each is followed by a space. Currencies may stand before a number, and these units right after
// one; after a space any word is a unit.
static const char currencies[] =
    "$ € £ ¥ ₹ ₩ ₽ ₺ R$ US$ A$ C$ USD EUR GBP CHF JPY CNY INR CAD "
    "AUD SEK NOK DKK PLN kr Rs ";
static const char units[] = "% ‰ ° °C °F mm cm m km in ft mi m² mg g kg lb lbs oz ml l L ms s sec "
                            "min h hr hrs mph km/h kW kWh Hz kB KB MB GB TB px cc hp ";

typedef struct Stretch {
    const char *start, *end;
} Stretch;

static size_t length_of(Stretch text) {
    return (size_t)(text.end - text.start);
}

static bool cut_start(Stretch *text, const char *start, size_t length) {
    const bool found = length <= length_of(*text) && memcmp(text->start, start, length) == 0;
    text->start += found ? length : 0;
    return found;
}

static bool cut_end(Stretch *text, const char *end, size_t length) {
    const bool found = length <= length_of(*text) && memcmp(text->end - length, end, length) == 0;
    text->end -= found ? length : 0;
    return found;
}

// True if there were any spaces. The last two are no-break ones.
static bool trim(Stretch *text) {
    static const char *const spaces[] = {" ", "\xC2\xA0", "\xE2\x80\xAF"};
    const size_t before = length_of(*text);
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        while (cut_start(text, spaces[i], strlen(spaces[i])) ||
               cut_end(text, spaces[i], strlen(spaces[i])))
            continue;
    return length_of(*text) < before;
}

// Brackets are an accountant's minus.
static bool cut_minus(Stretch *text) {
    if (length_of(*text) > 2 && *text->start == '(' && cut_end(text, ")", 1))
        return cut_start(text, "(", 1);
    return cut_start(text, "-", 1) || cut_start(text, "\xE2\x88\x92", 3);
}

static bool is_listed(Stretch word, const char *list) {
    for (; *list; list = strchr(list, ' ') + 1)
        if (strcspn(list, " ") == length_of(word) && !memcmp(list, word.start, length_of(word)))
            return true;
    return false;
}

static AmountPart part_of(bool is_negative, Stretch text) {
    AmountPart part = {0};
    if (length_of(text) + 2 <= sizeof part.text && !memchr(text.start, '\0', length_of(text)))
        snprintf(part.text, sizeof part.text, "%s%.*s", is_negative ? "-" : "",
                 (int)length_of(text), text.start);
    return part;
}

AmountPart amount_unit(const char *text) {
    Stretch whole = {text, text + strlen(text)};
    cut_minus(&whole);
    Stretch before = {whole.start, whole.start}, after = {whole.end, whole.end};
    while (before.end < whole.end && !strchr("0123456789.+-(", *before.end))
        before.end++;
    while (after.start > whole.start && !is_digit(after.start[-1]))
        after.start--;
    if (after.start == whole.start)
        return (AmountPart){0};
    const bool is_spaced = trim(&after);
    trim(&before);
    if (length_of(before))
        return is_listed(before, currencies) ? part_of(false, before) : (AmountPart){0};
    const bool is_word = is_spaced && length_of(after) && (unsigned char)*after.start >= 'A' &&
                         strcspn(after.start, " ,=()") >= length_of(after);
    return is_word || is_listed(after, units) || is_listed(after, currencies)
               ? part_of(false, after)
               : (AmountPart){0};
}

UnitForms unit_forms(const char *unit) {
    UnitForms forms = {0};
    const size_t length = strnlen(unit, sizeof forms.longer.text - 2);
    memcpy(forms.longer.text, unit, length);
    if (length > 1 && unit[length - 1] >= 'a' && unit[length - 1] <= 'z') {
        const size_t stem = length - (length > 2 && unit[length - 1] == 's');
        memcpy(forms.shorter.text, unit, stem);
        forms.longer.text[stem] = 's';
    }
    return forms;
}

static bool cut_unit(Stretch *text, const char *unit) {
    return *unit && (cut_start(text, unit, strlen(unit)) || cut_end(text, unit, strlen(unit)));
}

AmountPart amount_numeral(const char *unit, const char *text, size_t length) {
    Stretch rest = {text, text + length};
    bool is_negative = cut_minus(&rest);
    const UnitForms forms = unit_forms(unit);
    if (!cut_unit(&rest, forms.longer.text) && !cut_unit(&rest, forms.shorter.text))
        return (AmountPart){0};
    trim(&rest);
    is_negative = is_negative || cut_minus(&rest);
    return part_of(is_negative, rest);
}

bool unit_implies_point(const char *unit) {
    return is_listed((Stretch){unit, unit + strlen(unit)}, "$ US$ £ ¥ ₹ ");
}
