// Open addressing with linear probing, at most half full.
#include "support/name_index.h"

#include <string.h>

typedef struct NameSlot {
    const void *key;
    uint32_t length, value;
} NameSlot;

static uint32_t hash_bytes(const unsigned char *bytes, size_t length) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = length, word = 0;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32;
    }
    for (word = 0; length;)
        word = word << 8 | bytes[--length];
    hash = (hash ^ word) * golden_ratio;
    return (uint32_t)(((hash ^ hash >> 32) * golden_ratio) >> 32);
}

static NameSlot *slot_for(const NameIndex *index, const void *key, size_t length) {
    for (uint32_t at = hash_bytes(key, length);; at++) {
        NameSlot *slot = &index->slots[at & (index->capacity - 1)];
        if (!slot->key || (slot->length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

uint32_t name_index_find(const NameIndex *index, const void *key, size_t length) {
    const NameSlot *slot = index->count ? slot_for(index, key, length) : NULL;
    return slot && slot->key ? slot->value : NO_INDEX;
}

bool name_index_add(NameIndex *index, Pool *pool, const void *key, size_t length, uint32_t value) {
    if (index->count >= index->capacity / 2) {
        NameIndex grown = {.count = index->count,
                           .capacity = index->capacity ? index->capacity * 2 : 8};
        grown.slots = POOL_NEW(pool, NameSlot, grown.capacity);
        if (!grown.slots)
            return false;
        for (uint32_t i = 0; i < index->capacity; i++)
            if (index->slots[i].key)
                *slot_for(&grown, index->slots[i].key, index->slots[i].length) = index->slots[i];
        *index = grown;
    }
    *slot_for(index, key, length) = (NameSlot){key, (uint32_t)length, value};
    index->count++;
    return true;
}
