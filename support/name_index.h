// A hash table from byte strings to indexes. Zeroed is empty. It keeps pointers to its keys.
#pragma once

#include "support/pool.h"

#include <string.h>

typedef struct NameIndex {
    struct NameSlot *slots;
    uint32_t count, capacity;
} NameIndex;

// NO_INDEX when the key is absent.
uint32_t name_index_find(const NameIndex *index, const void *key, size_t length);
// The key must be absent. False when memory ran out.
bool name_index_add(NameIndex *index, Pool *pool, const void *key, size_t length, uint32_t value);

// For qsort, on an array of strings.
static inline int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}
