// The slots of a NameIndex, and its search as an inline function, for the loop that looks up every
// cell of a table. Open addressing with linear probing; a short key is packed into its slot.
#pragma once

#include "support/name_index.h"

enum { PACKED_BYTES = sizeof(uint64_t) };

typedef struct NameSlot {
    union {
        uint64_t packed; // a key of at most PACKED_BYTES bytes
        const char *key;
    };
    uint32_t size;        // one more than the key's length; 0 in an empty slot
    uint32_t value, hash; // the hash spares a large index most visits to its keys
} NameSlot;

static inline uint64_t key_load(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// Overlapping loads take in every byte without a loop, so keys of one length pack differently.
static inline uint64_t key_pack(const char *key, size_t length) {
    if (length >= PACKED_BYTES / 2)
        return key_load(key, PACKED_BYTES / 2) ^
               __builtin_bswap64(key_load(key + length - PACKED_BYTES / 2, PACKED_BYTES / 2));
    return length ? (uint64_t)(uint8_t)key[0] | (uint64_t)(uint8_t)key[length / 2] << 8 |
                        (uint64_t)(uint8_t)key[length - 1] << 16
                  : 0;
}

static inline uint64_t key_mix(uint64_t word) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    return (word ^ word >> 29) * golden_ratio;
}

static inline bool long_keys_equal(const char *a, const char *b, size_t length) {
    uint64_t difference = key_load(a + length - PACKED_BYTES, PACKED_BYTES) ^
                          key_load(b + length - PACKED_BYTES, PACKED_BYTES);
    for (size_t at = 0; !difference && at + PACKED_BYTES < length; at += PACKED_BYTES)
        difference = key_load(a + at, PACKED_BYTES) ^ key_load(b + at, PACKED_BYTES);
    return !difference;
}

// The slot that the key would have, but for its value.
static inline NameSlot name_slot(const char *key, size_t length) {
    NameSlot slot = {.key = key, .size = (uint32_t)length + 1};
    uint64_t hash = length;
    if (length <= PACKED_BYTES) {
        hash = slot.packed = key_pack(key, length);
    } else {
        for (size_t at = 0; at + PACKED_BYTES < length; at += PACKED_BYTES)
            hash = key_mix(hash ^ key_load(key + at, PACKED_BYTES));
        hash ^= key_load(key + length - PACKED_BYTES, PACKED_BYTES);
    }
    slot.hash = (uint32_t)(key_mix(hash) >> 32);
    return slot;
}

static inline uint32_t name_first_place(const NameIndex *index, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * index->capacity >> 32);
}

// NULL when the key is absent.
static inline const NameSlot *name_index_probe(const NameIndex *index, const void *key,
                                               size_t length) {
    if (!index->count)
        return NULL;
    const NameSlot wanted = name_slot(key, length);
    for (uint32_t at = name_first_place(index, wanted.hash);;
         at = (at + 1) & (index->capacity - 1)) {
        const NameSlot *slot = &index->slots[at];
        if (slot->size == wanted.size &&
            (length <= PACKED_BYTES
                 ? slot->packed == wanted.packed
                 : slot->hash == wanted.hash && long_keys_equal(slot->key, key, length)))
            return slot;
        if (!slot->size)
            return NULL;
    }
}
