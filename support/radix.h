// Sorting indexes by integer keys, in linear time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct SortItem {
    uint64_t key;
    uint32_t index;
} SortItem;

// Ascending, and stable. False when memory ran out.
bool radix_sort(SortItem *items, size_t count);
