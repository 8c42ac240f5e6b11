// The search sorts in its inner loops, where qsort's calls would cost more than the rest.
#include "compiler/learn/classifier/numeric.h"

#include <string.h>

enum { INSERTION_LIMIT = 12 };

static void sort_by_insertion(Keyed *entries, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const Keyed entry = entries[i];
        uint32_t place = i;
        for (; place && entries[place - 1].key > entry.key; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

void sort_keyed(Keyed *entries, Keyed *spare, uint32_t count) {
    if (count <= INSERTION_LIMIT) {
        sort_by_insertion(entries, count);
        return;
    }
    const uint32_t half = count / 2;
    sort_keyed(entries, spare, half);
    sort_keyed(entries + half, spare, count - half);
    if (entries[half - 1].key <= entries[half].key)
        return;
    memcpy(spare, entries, half * sizeof *spare);
    const Keyed *left = spare, *right = entries + half;
    Keyed *out = entries;
    while (left < spare + half && right < entries + count) {
        const int from_right = right->key < left->key;
        *out++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    memcpy(out, left, (size_t)(spare + half - left) * sizeof *out);
}
