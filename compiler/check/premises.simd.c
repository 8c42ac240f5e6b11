// Plain loops over bitsets, which the compiler turns into each kernel's instructions.
#include "compiler/check/premises.h"

#include "support/bits.h"

#include <string.h>

enum { ROWS_SAMPLED = 12, FEW_CONCLUSIONS = 32, WORK_PER_CALL = 16 };

// A premise on the path from the empty one; its depth is its length.
typedef struct PremiseLevel {
    uint64_t *cover;
    uint64_t *excluded; // for each member, the examples that it alone excludes
    uint64_t *open;     // what a longer premise may still be the first to conclude
    uint32_t *extensions, *supports;
    uint32_t support;
} PremiseLevel;

typedef struct Walk {
    PremiseSearch *search;
    const DescriptorTable *table;
    Pool pool;
    PremiseLevel levels[MAX_PREMISE_DEPTH + 1];
    uint32_t members[MAX_PREMISE_DEPTH + 1];
    uint64_t *found;
} Walk;

static void spend(Walk *walk, uint64_t work) {
    uint64_t *left = &walk->search->work_left;
    *left -= work < *left ? work : *left;
}

static void spend_passes(Walk *walk, uint64_t passes) {
    spend(walk, passes * (walk->table->example_words + WORK_PER_CALL));
}

static const uint64_t *cover_of(const Walk *walk, uint32_t descriptor) {
    return walk->table->covers + (size_t)descriptor * walk->table->example_words;
}

static uint64_t *excluded_by(const Walk *walk, uint32_t depth, uint32_t member) {
    return walk->levels[depth].excluded + (size_t)member * walk->table->example_words;
}

static uint32_t count_common(const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t count = 0;
    for (size_t i = 0; i < words; i++)
        count += (uint64_t)__builtin_popcountll(a[i] & b[i]);
    return (uint32_t)count;
}

// The bits of `a` that are set in `b`, or with `flip` all ones, clear in it.
static void keep(uint64_t *restrict into, const uint64_t *a, const uint64_t *b, uint64_t flip,
                 size_t words) {
    for (size_t i = 0; i < words; i++)
        into[i] = a[i] & (b[i] ^ flip);
}

// The members from this one on can each be dropped, leaving more than modifiers.
static uint32_t first_droppable(const Walk *walk, uint32_t length) {
    return length < 2 || walk->members[1] >= walk->table->first_modifier;
}

// Whether some member excludes no counter-example of the conclusion.
static bool has_idle_member(Walk *walk, uint32_t depth, uint32_t conclusion) {
    for (uint32_t i = first_droppable(walk, depth); i < depth; i++)
        if (bits_within(excluded_by(walk, depth, i), cover_of(walk, conclusion),
                        walk->table->example_words))
            return true;
    return false;
}

// Leaves in `found` the open conclusions that all covered examples have, and closes them.
static void find_common(Walk *walk, PremiseLevel *level) {
    const DescriptorTable *table = walk->table;
    const uint32_t words = table->descriptor_words;
    memcpy(walk->found, level->open, words * sizeof *walk->found);
    // A few rows rule out nearly all the others.
    uint32_t row = bits_next(level->cover, table->example_words, 0);
    for (uint32_t i = 0; i < ROWS_SAMPLED && row != NO_INDEX; i++) {
        bits_and(walk->found, table->rows + (size_t)row * words, words);
        row = bits_next(level->cover, table->example_words, (size_t)row + 1);
    }
    spend(walk, ROWS_SAMPLED * (words + WORK_PER_CALL / 2));
    if (row != NO_INDEX)
        BITS_FOR_EACH (conclusion, walk->found, words) {
            spend_passes(walk, 1);
            if (!bits_within(level->cover, cover_of(walk, conclusion), table->example_words))
                bits_remove(walk->found, conclusion);
        }
    bits_subtract(level->open, walk->found, words);
}

static void report_conclusions(Walk *walk, uint32_t depth) {
    const PremiseLevel *level = &walk->levels[depth];
    const uint32_t words = walk->table->descriptor_words;
    bool any = false;
    BITS_FOR_EACH (conclusion, walk->found, words) {
        spend_passes(walk, 1);
        if (level->support < walk->table->least_cover[conclusion] ||
            has_idle_member(walk, depth, conclusion))
            bits_remove(walk->found, conclusion);
        else
            any = true;
    }
    const Regularity regularity = {walk->members, depth, level->support, walk->found};
    if (any)
        spend(walk, walk->search->visit(walk->search->context, &regularity));
}

// A longer premise covers fewer examples, and its members exclude fewer, so these stay hopeless.
static bool close_hopeless(Walk *walk, uint32_t depth) {
    const DescriptorTable *table = walk->table;
    PremiseLevel *level = &walk->levels[depth];
    if (bits_count(level->open, table->descriptor_words) > FEW_CONCLUSIONS)
        return false;
    BITS_FOR_EACH (conclusion, level->open, table->descriptor_words) {
        spend_passes(walk, 2);
        if (count_common(level->cover, cover_of(walk, conclusion), table->example_words) <
                table->least_cover[conclusion] ||
            has_idle_member(walk, depth, conclusion))
            bits_remove(level->open, conclusion);
    }
    return bits_next(level->open, table->descriptor_words, 0) == NO_INDEX;
}

// Whether every member would still exclude something, with this one added.
static bool keeps_members_busy(Walk *walk, uint32_t depth, uint32_t descriptor) {
    walk->members[depth] = descriptor;
    for (uint32_t i = first_droppable(walk, depth + 1); i < depth; i++)
        if (!bits_meet(excluded_by(walk, depth, i), cover_of(walk, descriptor),
                       walk->table->example_words))
            return false;
    return true;
}

// What fails here fails for every longer premise, so only the rest is handed down.
static uint32_t list_extensions(Walk *walk, uint32_t depth, const uint32_t *offered,
                                uint32_t offered_count) {
    PremiseLevel *level = &walk->levels[depth];
    uint32_t count = 0;
    for (uint32_t i = 0; i < offered_count; i++) {
        const uint32_t support =
            count_common(level->cover, cover_of(walk, offered[i]), walk->table->example_words);
        if (support >= walk->table->min_support &&
            (!depth || (support < level->support && keeps_members_busy(walk, depth, offered[i]))) &&
            bits_meet(level->open, walk->table->allowed[offered[i]],
                      walk->table->descriptor_words)) {
            level->extensions[count] = offered[i];
            level->supports[count++] = support;
        }
    }
    spend_passes(walk, 2 * (uint64_t)offered_count);
    return count;
}

static bool make_level(Walk *walk, uint32_t depth) {
    const DescriptorTable *table = walk->table;
    Pool *pool = &walk->pool;
    if (!walk->levels[depth].cover)
        walk->levels[depth] = (PremiseLevel){
            .cover = POOL_NEW(pool, uint64_t, table->example_words),
            .excluded = POOL_NEW(pool, uint64_t, (size_t)depth * table->example_words),
            .open = POOL_NEW(pool, uint64_t, table->descriptor_words),
            .extensions = POOL_NEW(pool, uint32_t, table->descriptor_count),
            .supports = POOL_NEW(pool, uint32_t, table->descriptor_count)};
    return !pool->failed;
}

static void extend(Walk *walk, uint32_t depth, uint32_t choice) {
    const PremiseLevel *parent = &walk->levels[depth];
    PremiseLevel *child = &walk->levels[depth + 1];
    const uint32_t descriptor = parent->extensions[choice], words = walk->table->example_words;
    const uint64_t *cover = cover_of(walk, descriptor);
    walk->members[depth] = descriptor;
    child->support = parent->supports[choice];
    keep(child->cover, parent->cover, cover, 0, words);
    for (uint32_t i = 0; i < depth; i++)
        keep(excluded_by(walk, depth + 1, i), excluded_by(walk, depth, i), cover, 0, words);
    keep(excluded_by(walk, depth + 1, depth), parent->cover, cover, UINT64_MAX, words);
    keep(child->open, parent->open, walk->table->allowed[descriptor], 0,
         walk->table->descriptor_words);
    bits_remove(child->open, descriptor);
    spend_passes(walk, depth + 2);
}

static void explore(Walk *walk, uint32_t depth, const uint32_t *offered, uint32_t offered_count) {
    PremiseSearch *search = walk->search;
    PremiseLevel *level = &walk->levels[depth];
    find_common(walk, level);
    if (depth >= search->shortest)
        report_conclusions(walk, depth);
    if (!offered_count || (depth == search->longest && search->more) || close_hopeless(walk, depth))
        return;
    const uint32_t count = list_extensions(walk, depth, offered, offered_count);
    if (depth == search->longest) {
        search->more = count;
        return;
    }
    for (uint32_t i = 0; i < count && search->work_left && make_level(walk, depth + 1); i++) {
        if (!depth && level->extensions[i] >= walk->table->first_modifier)
            return;
        extend(walk, depth, i);
        explore(walk, depth + 1, level->extensions + i + 1, count - i - 1);
    }
}

bool KERNEL_NAME(search_premises)(PremiseSearch *search) {
    const DescriptorTable *table = search->incidence;
    Walk walk = {.search = search, .table = table};
    walk.found = POOL_NEW(&walk.pool, uint64_t, table->descriptor_words);
    uint32_t *all = POOL_NEW(&walk.pool, uint32_t, table->descriptor_count);
    if (make_level(&walk, 0) && table->example_count >= table->min_support) {
        for (uint32_t i = 0; i < table->descriptor_count; i++)
            all[i] = i;
        bits_add_range(walk.levels[0].cover, 0, table->example_count);
        bits_or(walk.levels[0].open, table->conclusions, table->descriptor_words);
        walk.levels[0].support = table->example_count;
        explore(&walk, 0, all, table->descriptor_count);
    }
    const bool failed = walk.pool.failed;
    pool_free(&walk.pool);
    return !failed;
}
