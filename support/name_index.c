#include "support/name_probe.h"

#include <assert.h>

// A small index is kept sparse: a collision costs a mispredicted branch.
enum { SPARSE_CAPACITY = 1024 };

uint32_t name_index_find(const NameIndex *index, const void *key, size_t length) {
    const NameSlot *slot = name_index_probe(index, key, length);
    return slot ? slot->value : NO_INDEX;
}

static void place(NameIndex *index, NameSlot slot) {
    assert(index->count + 1 < index->capacity); // an empty slot ends every search
    uint32_t at = name_first_place(index, slot.hash);
    while (index->slots[at].size)
        at = (at + 1) & (index->capacity - 1);
    index->slots[at] = slot;
    index->count++;
}

bool name_index_add(NameIndex *index, Pool *pool, const void *key, size_t length, uint32_t value) {
    if (index->count >= index->capacity / (index->capacity < SPARSE_CAPACITY ? 4 : 2)) {
        NameIndex grown = {.capacity = index->capacity ? index->capacity * 2 : 16};
        grown.slots = POOL_NEW(pool, NameSlot, grown.capacity);
        if (!grown.slots)
            return false;
        for (uint32_t i = 0; i < index->capacity; i++)
            if (index->slots[i].size)
                place(&grown, index->slots[i]);
        *index = grown;
    }
    NameSlot slot = name_slot(key, length);
    slot.value = value;
    place(index, slot);
    return true;
}
