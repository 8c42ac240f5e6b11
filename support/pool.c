// Small requests are cut from shared chunks. A large one gets a block of its own, so that a list
// can grow in place and untouched pages cost nothing. After pool_expect the chunk is a slab, from
// which large lists are cut too.
// NOLINTNEXTLINE(bugprone-reserved-identifier): shows madvise, where the system has it
#define _DEFAULT_SOURCE
#include "support/pool.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, WORD_ALIGNMENT = 8, CHUNK_BYTES = 64 * 1024, LARGE_BYTES = 8 * 1024 };
enum { FIRST_CHUNK_BYTES = 2048 }; // chunks double from here, since there may be many small pools
enum { HUGE_PAGE = 2 << 20, WORTH_A_HUGE_PAGE = HUGE_PAGE / 4 };

// A block for each request lets the sanitizer see overruns.
#ifndef __has_feature
#define __has_feature(feature) 0 // NOLINT(bugprone-reserved-identifier): clang's, which gcc lacks
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
enum { SHARES_BLOCKS = false };
#else
enum { SHARES_BLOCKS = true };
#endif

// It stands before each large list. One that was cut from a slab is its own `next`.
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
    const size_t alignment = bytes && bytes % CACHE_LINE == 0 ? CACHE_LINE : WORD_ALIGNMENT;
    if (bytes >= LARGE_BYTES || !SHARES_BLOCKS) {
        const size_t slack = alignment - WORD_ALIGNMENT;
        char *start = link_block(pool, calloc(1, sizeof(PoolBlock) + slack + bytes));
        return start ? start + padding(start, alignment) : NULL;
    }
    if (pool->left < bytes + alignment) {
        size_t room = FIRST_CHUNK_BYTES;
        while (room < CHUNK_BYTES && (room <= pool->chunk_bytes || room < bytes + alignment))
            room *= 2;
        char *chunk = link_block(pool, calloc(1, sizeof(PoolBlock) + room));
        if (!chunk)
            return NULL;
        pool->next = chunk;
        pool->left = pool->chunk_bytes = room;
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

typedef enum Advice { MAP_NOW, MAP_HUGE_PAGES, UNMAP } Advice;

// On the whole pages among the bytes. It may fail, or not be known to the system.
static void advise(char *start, size_t bytes, Advice advice) {
#if defined MADV_POPULATE_WRITE && defined MADV_HUGEPAGE
    static const int codes[] = {MADV_POPULATE_WRITE, MADV_HUGEPAGE, MADV_DONTNEED};
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = padding(start, page);
    if (bytes >= skipped + page)
        madvise(start + skipped, (bytes - skipped) & -page, codes[advice]);
#else
    (void)start, (void)bytes, (void)advice;
#endif
}

void pool_expect(Pool *pool, size_t bytes) {
    if (bytes < CHUNK_BYTES || bytes > PTRDIFF_MAX / 2 || !SHARES_BLOCKS)
        return;
    const size_t alignment = bytes < WORTH_A_HUGE_PAGE ? WORD_ALIGNMENT : HUGE_PAGE;
    bytes += -bytes & (alignment - 1);
    PoolBlock *block = calloc(1, sizeof(PoolBlock) + alignment + bytes + CHUNK_BYTES);
    if (!block)
        return; // each list may yet find room of its own
    pool->next = link_block(pool, block);
    pool->next += padding(pool->next, alignment);
    pool->left = bytes + CHUNK_BYTES;
    advise(pool->next, bytes, alignment == HUGE_PAGE ? MAP_HUGE_PAGES : MAP_NOW);
}

static void *new_large_list(Pool *pool, size_t bytes) {
    const size_t taken = padding(pool->next, WORD_ALIGNMENT) + sizeof(PoolBlock) + bytes;
    if (pool->left <= CHUNK_BYTES || pool->left < taken)
        return link_block(pool, malloc(sizeof(PoolBlock) + bytes));
    pool->next += taken;
    pool->left -= taken;
    PoolBlock *block = (PoolBlock *)(pool->next - bytes) - 1;
    block->next = block;
    return block + 1;
}

static void *grow_large_list(Pool *pool, void *items, size_t held, size_t bytes) {
    PoolBlock *block = (PoolBlock *)items - 1;
    if (block->next == block) {
        void *grown = new_large_list(pool, bytes);
        if (grown) {
            memcpy(grown, items, held);
            advise(items, held, UNMAP);
        }
        return grown;
    }
    block = realloc(block, sizeof(PoolBlock) + bytes);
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
        grown = grow_large_list(pool, items, held, count * size);
    } else {
        grown = count * size >= LARGE_BYTES ? new_large_list(pool, count * size)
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
