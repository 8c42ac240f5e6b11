// A number with a currency, a percent sign or a unit. The unit is dropped, so 9.5% is 9.5.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A unit or a numeral, as a string.
typedef struct AmountPart {
    char text[48];
} AmountPart;

// The unit that a cell seems to have; empty if it has none.
AmountPart amount_unit(const char *text);
// What is left of $-5, -$5, ($5) or -5 $ without the unit; empty if the text does not have it.
AmountPart amount_numeral(const char *unit, const char *text, size_t length);
// A unit that is a word may be singular or plural. The shorter form is empty for any other.
typedef struct UnitForms {
    AmountPart longer, shorter;
} UnitForms;

UnitForms unit_forms(const char *unit);
// Whether those who write this unit also write a decimal point.
bool unit_implies_point(const char *unit);
