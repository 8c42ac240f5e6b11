#include "support/spelling.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 100 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static int same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, substitutions and swaps of neighbours; case is free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             (size_t)cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = least(best, (size_t)cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    return cost[a_length][b_length];
}

void speller_offer(Speller *speller, const char *known) {
    const size_t typed_length = strlen(speller->typed), known_length = strlen(known);
    const size_t allowed = (typed_length + 1) / 3;
    if (typed_length > LONGEST_NAME || known_length > LONGEST_NAME ||
        known_length > typed_length + allowed || typed_length > known_length + allowed)
        return;
    const size_t distance = edit_distance(speller->typed, typed_length, known, known_length);
    if (distance <= allowed && (!speller->best || distance < speller->distance)) {
        speller->best = known;
        speller->distance = distance;
    }
}

const char *speller_hint(Speller *speller) {
    if (!speller->best)
        return "";
    snprintf(speller->hint, sizeof speller->hint, "; did you mean '%s'?", speller->best);
    return speller->hint;
}
