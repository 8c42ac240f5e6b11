// Open addressing with linear probing. Every cell of a table is looked up here, so a short key is
// packed into its slot, and a small index is kept sparse: a collision costs a mispredicted branch.
#include "support/name_index.h"

#include <assert.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), SPARSE_CAPACITY = 1024 };

typedef struct NameSlot {
    union {
        uint64_t packed; // a key of at most WORD bytes
        const char *key;
    };
    uint32_t size;        // one more than the key's length; 0 in an empty slot
    uint32_t value, hash; // the hash spares a large index most visits to its keys
} NameSlot;

static inline uint64_t load(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// Overlapping loads take in every byte without a loop, so keys of one length pack differently.
static inline uint64_t pack(const char *key, size_t length) {
    if (length >= WORD / 2)
        return load(key, WORD / 2) ^ __builtin_bswap64(load(key + length - WORD / 2, WORD / 2));
    return length ? (uint64_t)(uint8_t)key[0] | (uint64_t)(uint8_t)key[length / 2] << 8 |
                        (uint64_t)(uint8_t)key[length - 1] << 16
                  : 0;
}

static inline uint64_t mix(uint64_t word) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    return (word ^ word >> 29) * golden_ratio;
}

static inline bool long_keys_equal(const char *a, const char *b, size_t length) {
    uint64_t difference = load(a + length - WORD, WORD) ^ load(b + length - WORD, WORD);
    for (size_t at = 0; !difference && at + WORD < length; at += WORD)
        difference = load(a + at, WORD) ^ load(b + at, WORD);
    return !difference;
}

// The slot that the key would have, but for its value.
static inline NameSlot slot_for(const char *key, size_t length) {
    NameSlot slot = {.key = key, .size = (uint32_t)length + 1};
    uint64_t hash = length;
    if (length <= WORD) {
        hash = slot.packed = pack(key, length);
    } else {
        for (size_t at = 0; at + WORD < length; at += WORD)
            hash = mix(hash ^ load(key + at, WORD));
        hash ^= load(key + length - WORD, WORD);
    }
    slot.hash = (uint32_t)(mix(hash) >> 32);
    return slot;
}

static inline uint32_t first_place(const NameIndex *index, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * index->capacity >> 32);
}

uint32_t name_index_find(const NameIndex *index, const void *key, size_t length) {
    if (!index->count)
        return NO_INDEX;
    const NameSlot wanted = slot_for(key, length);
    for (uint32_t at = first_place(index, wanted.hash);; at = (at + 1) & (index->capacity - 1)) {
        const NameSlot *slot = &index->slots[at];
        if (slot->hash == wanted.hash && slot->size == wanted.size &&
            (length <= WORD ? slot->packed == wanted.packed
                            : long_keys_equal(slot->key, key, length)))
            return slot->value;
        if (!slot->size)
            return NO_INDEX;
    }
}

static void place(NameIndex *index, NameSlot slot) {
    assert(index->count + 1 < index->capacity); // an empty slot ends every search
    uint32_t at = first_place(index, slot.hash);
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
    NameSlot slot = slot_for(key, length);
    slot.value = value;
    place(index, slot);
    return true;
}
