// Turns any name into an identifier, [A-Za-z][A-Za-z0-9]* with separators inside, that no other
// name of the same scope has. The same names in the same order give the same identifiers.
#pragma once

#include "support/name_index.h"

typedef enum LetterCase { LETTERS_KEPT, LETTERS_LOWER, LETTERS_UPPER } LetterCase;

// One scope of identifiers. Set the first three and leave the rest zero.
typedef struct Mangler {
    Pool *pool; // owns the identifiers; if memory runs out it is `failed`, and they are "x"
    LetterCase letters;
    char separator; // '_' or '-'; never first, last or doubled
    NameIndex taken;
    IndexList repeats; // of each identifier taken: how many names have wanted it
} Mangler;

// Keeps words, split at spaces, from being given out. The text must outlive the mangler.
void mangle_reserve(Mangler *mangler, const char *words);

// "Leaf mould" gives leaf_mould, "<=50K" le_50k, "été" ete; a second taker gets leaf_mould_2.
// `prefix`, an identifier or NULL, is put first as it is. What follows it is at most 48 bytes.
const char *mangle(Mangler *mangler, const char *prefix, const char *name);
