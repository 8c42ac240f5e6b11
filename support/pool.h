// A pool owns every allocation of one job and frees them together.
// Failure is sticky: allocate several things, then test `failed` once before using any of them.
// A zeroed Pool is ready for use. One thread at a time.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Pool {
    struct PoolBlock *blocks;
    char *next;
    size_t left, chunk_bytes; // of the latest chunk
    bool failed;
} Pool;

// Zeroed memory, or NULL on failure (never for a count of zero). A size that is a multiple of 64
// is aligned to 64, so that bitsets start on a cache line.
void *pool_alloc(Pool *pool, size_t count, size_t size);
void *pool_copy(Pool *pool, const void *items, size_t count, size_t size);
char *pool_string(Pool *pool, const char *text, size_t length);
char *pool_format(Pool *pool, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Says that lists of so many bytes in all are about to be reserved and filled. They then lie
// together, in memory that is mapped in a few large steps and not page by page.
void pool_expect(Pool *pool, size_t bytes);
// Takes over all that `other` owns, and its failure; `other` is left empty.
void pool_adopt(Pool *pool, Pool *other);
// Frees everything, and leaves the pool ready for use again.
void pool_free(Pool *pool);

#define POOL_NEW(pool, Type, count) ((Type *)pool_alloc(pool, count, sizeof(Type)))

// A growable array whose storage belongs to one pool. Zeroed is empty. Growing moves the items.
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t count, capacity;                                                                  \
    }

// Both are false when memory ran out, and the list is then unchanged. New room is not zeroed.
#define LIST_RESERVE(pool, list, wanted)                                                           \
    ((wanted) <= (list)->capacity ||                                                               \
     ((list)->items =                                                                              \
          pool_grow(pool, (list)->items, &(list)->capacity, wanted, sizeof *(list)->items),        \
      (wanted) <= (list)->capacity))
#define LIST_PUSH(pool, list, ...)                                                                 \
    (LIST_RESERVE(pool, list, (size_t)(list)->count + 1)                                           \
         ? ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true)                   \
         : false)
#define LIST_FOR_EACH(Type, item, list)                                                            \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */                                \
    for (Type *item = (list)->items; item && item < (list)->items + (list)->count; item++)

// The work behind LIST_RESERVE: on failure it returns `items` and leaves `capacity` alone.
void *pool_grow(Pool *pool, void *items, uint32_t *capacity, size_t wanted, size_t size);

typedef LIST(uint32_t) IndexList;
typedef LIST(const char *) StringList;

// Orders uint32_t, for qsort and bsearch.
static inline int compare_indexes(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

#define NO_INDEX UINT32_MAX
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Appends the items of "a, b", less the spaces around them. False when memory ran out.
bool split_list(Pool *pool, const char *list, StringList *items);
