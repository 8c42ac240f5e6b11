// Small requests are cut from shared chunks. A large one gets a block of its own, so that a list
// can grow in place and untouched pages cost nothing.
#include "support/pool.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, WORD_ALIGNMENT = 8, CHUNK_BYTES = 64 * 1024, LARGE_BYTES = 8 * 1024 };

typedef struct PoolBlock {
    struct PoolBlock *next, *previous;
} PoolBlock;

static void *fail(Pool *pool) {
    pool->failed = true;
    return NULL;
}

static void *link_block(Pool *pool, PoolBlock *block) {
    if (!block)
        return fail(pool);
    *block = (PoolBlock){.next = pool->blocks};
    if (pool->blocks)
        pool->blocks->previous = block;
    pool->blocks = block;
    return block + 1;
}

static size_t padding(const char *address, size_t alignment) {
    return -(uintptr_t)address & (alignment - 1);
}

void *pool_alloc(Pool *pool, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return fail(pool);
#ifdef __SANITIZE_ADDRESS__
    // A block for each request lets the sanitizer see overruns.
    const bool alone = true;
#else
    const bool alone = bytes >= LARGE_BYTES;
#endif
    const size_t alignment = bytes && bytes % CACHE_LINE == 0 ? CACHE_LINE : WORD_ALIGNMENT;
    if (alone) {
        const size_t slack = alignment - WORD_ALIGNMENT;
        char *start = link_block(pool, calloc(1, sizeof(PoolBlock) + slack + bytes));
        return start ? start + padding(start, alignment) : NULL;
    }
    if (pool->left < bytes + alignment) {
        char *chunk = link_block(pool, calloc(1, sizeof(PoolBlock) + CHUNK_BYTES));
        if (!chunk)
            return NULL;
        pool->next = chunk;
        pool->left = CHUNK_BYTES;
    }
    const size_t taken = padding(pool->next, alignment) + bytes;
    pool->next += taken;
    pool->left -= taken;
    return pool->next - bytes;
}

void *pool_copy(Pool *pool, const void *items, size_t count, size_t size) {
    void *copy = pool_alloc(pool, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *pool_string(Pool *pool, const char *text, size_t length) {
    char *copy = pool_alloc(pool, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *pool_format(Pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pool_alloc(pool, size, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

static void *resize_block(Pool *pool, void *items, size_t bytes) {
    PoolBlock *block = realloc((PoolBlock *)items - 1, sizeof(PoolBlock) + bytes);
    if (!block)
        return fail(pool);
    *(block->previous ? &block->previous->next : &pool->blocks) = block;
    if (block->next)
        block->next->previous = block;
    return block + 1;
}

void *pool_grow(Pool *pool, void *items, uint32_t *capacity, size_t wanted, size_t size) {
    if (wanted >= UINT32_MAX) {
        fail(pool);
        return items;
    }
    assert(wanted > *capacity);
    const size_t doubled = (size_t)*capacity * 2 + 4;
    const size_t count = doubled > wanted && doubled < UINT32_MAX ? doubled : wanted;
    const size_t held = *capacity * size;
    void *grown;
    if (held >= LARGE_BYTES) {
        grown = resize_block(pool, items, count * size);
    } else {
        grown = count * size >= LARGE_BYTES
                    ? link_block(pool, malloc(sizeof(PoolBlock) + count * size))
                    : pool_alloc(pool, count, size);
        if (grown && held)
            memcpy(grown, items, held);
    }
    if (!grown)
        return items;
    *capacity = (uint32_t)count;
    return grown;
}

void pool_adopt(Pool *pool, Pool *other) {
    for (PoolBlock *block = other->blocks, *next; block; block = next) {
        next = block->next;
        link_block(pool, block);
    }
    pool->failed |= other->failed;
    *other = (Pool){0};
}

void pool_free(Pool *pool) {
    for (PoolBlock *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *pool = (Pool){0};
}

bool split_list(Pool *pool, const char *list, StringList *items) {
    while (*(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ",");
        while (list[length - 1] == ' ')
            length--;
        const char *item = pool_string(pool, list, length);
        if (!item || !LIST_PUSH(pool, items, item))
            return false;
        list += length;
    }
    return true;
}
