// What the name of a column suggests that it holds.
#pragma once

#include <stdbool.h>

typedef enum NameHint {
    HINT_NONE,
    HINT_QUANTITY,   // age, price_usd
    HINT_CODE,       // order_no, name: an identifier, if its values seldom repeat
    HINT_IDENTIFIER, // id, patientId
} NameHint;

NameHint column_name_hint(const char *name);
// Whether it may head a column that says which basket each row belongs to.
bool column_names_basket(const char *name);
