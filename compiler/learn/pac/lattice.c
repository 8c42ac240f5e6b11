#include "compiler/learn/pac/lattice.h"

#include <stdlib.h>

// The terms of a cost whose parts all lie on axes below that of `part`.
static uint32_t terms_under(const Lattice *lattice, uint32_t cost, const Part *part) {
    const uint32_t first_part = lattice->vocabulary->axes.items[part->axis].first_part;
    return cost ? lattice->levels[cost].below[first_part] : 1;
}

// False when that makes too many.
static bool count_level(Lattice *lattice, uint32_t cost) {
    Level *level = &lattice->levels[cost];
    for (uint32_t p = 0; p < lattice->vocabulary->parts.count; p++) {
        const Part *part = &lattice->vocabulary->parts.items[p];
        const uint32_t terms =
            part->cost <= cost ? terms_under(lattice, cost - part->cost, part) : 0;
        lattice->size += terms;
        if (lattice->size > MAX_CLAUSES)
            return false;
        level->below[p + 1] = level->size += terms;
    }
    return true;
}

bool lattice_build(Lattice *lattice, const Vocabulary *vocabulary, uint32_t k,
                   Diagnostics *diagnostics) {
    lattice->vocabulary = vocabulary;
    for (uint32_t cost = 1; cost <= k; cost++) {
        if (cost <= MAX_CLAUSE_LITERALS) {
            lattice->levels[cost].below =
                POOL_NEW(&lattice->pool, uint32_t, vocabulary->parts.count + 1);
            if (lattice->pool.failed)
                return report_out_of_memory(diagnostics);
        }
        if (cost > MAX_CLAUSE_LITERALS || !count_level(lattice, cost))
            return report_error(diagnostics, NOWHERE,
                                "too many clauses: the limits are %d clauses and %d literals in "
                                "each; use --max-premise %u, or --ignore some attributes",
                                MAX_CLAUSES, MAX_CLAUSE_LITERALS, cost - 1);
        if (!lattice->levels[cost].size)
            break;
        lattice->k = cost;
    }
    for (uint32_t cost = 1; cost <= lattice->k; cost++) {
        Level *level = &lattice->levels[cost];
        level->alive = POOL_NEW(&lattice->pool, uint64_t, bits_words(level->size) + 1);
        if (!level->alive)
            return report_out_of_memory(diagnostics);
        bits_add_range(level->alive, 0, level->size);
        level->alive_count = level->size;
    }
    return true;
}

uint64_t lattice_survivors(const Lattice *lattice) {
    uint64_t survivors = 0;
    for (uint32_t cost = 1; cost <= lattice->k; cost++)
        survivors += lattice->levels[cost].alive_count;
    return survivors;
}

// The last index at which an ascending table, that starts with 0, is at most `rank`. Runs are
// mostly visited in order, so it is usually the `hint` or the next.
static uint32_t last_at_most(const uint32_t *table, uint32_t count, uint32_t rank, uint32_t hint) {
    for (uint32_t index = hint; index < count && index <= hint + 1; index++)
        if (table[index] <= rank && rank < table[index + 1])
            return index;
    uint32_t index = 0;
    for (; count > 1; count -= count / 2)
        index += table[index + count / 2] <= rank ? count / 2 : 0;
    return index;
}

void lattice_run(const Lattice *lattice, uint32_t cost, uint32_t rank, TermRun *run) {
    const Vocabulary *vocabulary = lattice->vocabulary;
    Monomial *stem = &run->stem;
    stem->count = stem->cost = run->first = 0;
    uint32_t end_part = vocabulary->parts.count;
    while (cost - stem->cost > 1) {
        const uint32_t *below = lattice->levels[cost - stem->cost].below;
        const uint32_t p =
            last_at_most(below, end_part, rank - run->first, stem->parts[stem->count]);
        const Part *part = &vocabulary->parts.items[p];
        run->first += below[p];
        stem->parts[stem->count++] = p;
        stem->cost += part->cost;
        end_part = vocabulary->axes.items[part->axis].first_part;
    }
    run->end = run->first + (stem->cost == cost ? 1 : lattice->levels[1].below[end_part]);
}

// The rank of a term that has this cost without its part at `skipped`, which may be NO_INDEX. For a
// stem, which costs one less than that, it is the first rank of its run.
static uint32_t rank_of(const Lattice *lattice, const Monomial *term, uint32_t skipped,
                        uint32_t cost) {
    uint32_t rank = 0;
    for (uint32_t i = 0; i < term->count; i++) {
        if (i == skipped)
            continue;
        rank += lattice->levels[cost].below[term->parts[i]];
        cost -= lattice->vocabulary->parts.items[term->parts[i]].cost;
    }
    return rank;
}

// Any example falsifies the empty clause.
static bool survives(const Lattice *lattice, const Monomial *term) {
    return term->cost && bits_has(lattice->levels[term->cost].alive,
                                  rank_of(lattice, term, NO_INDEX, term->cost));
}

void lattice_frontier(const Lattice *lattice, const TermRun *run, uint32_t cost, uint32_t end,
                      Frontier *frontier) {
    const Monomial *stem = &run->stem;
    frontier->alive = lattice->levels[cost].alive;
    frontier->first = run->first;
    frontier->end = stem->cost < cost && survives(lattice, stem) ? 0 : end;
    frontier->count = 0;
    for (uint32_t i = 0; i < stem->count; i++) {
        const uint32_t less = cost - lattice->vocabulary->parts.items[stem->parts[i]].cost;
        if (!less)
            continue;
        frontier->shorter[frontier->count] = lattice->levels[less].alive;
        frontier->firsts[frontier->count++] = rank_of(lattice, stem, i, less);
    }
}

// Whether the term survives with the part at `position` widened to more cells.
static bool has_wider(const Lattice *lattice, const Monomial *term, uint32_t position) {
    const Part *parts = lattice->vocabulary->parts.items, *part = &parts[term->parts[position]];
    const PartAxis *axis = &lattice->vocabulary->axes.items[part->axis];
    Monomial wider = *term;
    for (uint32_t p = axis->first_part; p < axis->end_part; p++) {
        wider.parts[position] = p;
        wider.cost = term->cost - part->cost + parts[p].cost;
        if (wider.cost > lattice->k)
            break;
        if (&parts[p] != part &&
            bits_within(part->cells, parts[p].cells, bits_words(axis->cell_count)) &&
            survives(lattice, &wider))
            return true;
    }
    return false;
}

// For a term of the frontier. Neighbours suffice. If a wider term survives, so does this one with
// any one part taken from it, and one of those costs no more than the dearer of the two.
static bool is_strongest(const Lattice *lattice, const Monomial *term) {
    for (uint32_t position = 0; position < term->count; position++)
        if (has_wider(lattice, term, position))
            return false;
    return true;
}

static int compare_terms(const void *left, const void *right) {
    const Monomial *a = left, *b = right;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (uint32_t i = a->count; i-- > 0;)
        if (a->parts[i] != b->parts[i])
            return a->parts[i] < b->parts[i] ? -1 : 1;
    return 0;
}

static void collect_run(Lattice *lattice, const TermRun *run, uint32_t cost, MonomialList *terms) {
    Frontier frontier;
    lattice_frontier(lattice, run, cost, run->end, &frontier);
    for (uint32_t rank = run->first; (rank = frontier_next(&frontier, rank)) != NO_INDEX; rank++) {
        Monomial term = run->stem;
        if (term.cost < cost)
            term.parts[term.count++] =
                lattice->vocabulary->descriptors.items[rank - run->first].part;
        term.cost = cost;
        if (is_strongest(lattice, &term))
            LIST_PUSH(&lattice->pool, terms, term);
    }
}

bool lattice_strongest(Lattice *lattice, uint32_t most, MonomialList *terms) {
    for (uint32_t cost = 1; cost <= lattice->k; cost++) {
        const Level *level = &lattice->levels[cost];
        TermRun run = {0};
        while (terms->count <= most && !lattice->pool.failed) {
            const uint32_t rank = bits_next(level->alive, bits_words(level->size), run.end);
            if (rank == UINT32_MAX)
                break;
            lattice_run(lattice, cost, rank, &run);
            collect_run(lattice, &run, cost, terms);
        }
    }
    if (terms->count)
        qsort(terms->items, terms->count, sizeof(Monomial), compare_terms);
    return !lattice->pool.failed;
}
