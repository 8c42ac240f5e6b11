// "Did you mean": offer each known name in turn, then print the hint after the message.
#pragma once

#include <stddef.h>

typedef struct Speller {
    const char *typed; // set this and leave the rest zero
    const char *best;
    size_t distance;
    char hint[160];
} Speller;

void speller_offer(Speller *speller, const char *known);
// "; did you mean 'x'?", or "" when nothing came close.
const char *speller_hint(Speller *speller);
