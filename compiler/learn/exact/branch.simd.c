// The depth-first search over premises, from general to specific, for all conclusions at once.
//
// A premise is free if each of its descriptors excludes a row that the others let through. If one
// does not, the premise without it covers the same rows, and so do all their extensions: only free
// premises are visited. Every subset of a free premise is free, so a premise is extended only by
// the descriptors of its later siblings.
//
// A conclusion is open for a premise while no subset of the premise has it and the controls allow
// it. Both can only stop being true as a premise grows, so open sets are intersected down the
// tree, and a premise with none left ends its branch.
//
// Modifiers bend this: a premise of modifiers alone is no rule, so it cannot stand in for a longer
// one. They come last in the order, so that concerns only a premise whose second descriptor is a
// modifier, and its first descriptor is then never asked to be needed.
#include "compiler/learn/exact/closure.h"
#include "compiler/learn/exact/frequent.h"

// Steps of work: for looking at one premise, and before the cost is shared.
enum { WORK_PER_PREMISE = 24, WORK_BETWEEN_CHECKS = 1 << 18 };

static inline uint32_t count_examples(const Incidence *incidence, const RowSet *rows,
                                      uint32_t row_count) {
    for (uint32_t plane = 0; plane < incidence->plane_count; plane++)
        row_count += row_set_count_in(rows, incidence->planes + plane * incidence->row_words)
                     << plane;
    return row_count;
}

static inline bool has_examples(const Incidence *incidence, const RowSet *rows, uint32_t row_count,
                                uint32_t wanted) {
    return row_count >= wanted || ((uint64_t)row_count << incidence->plane_count >= wanted &&
                                   count_examples(incidence, rows, row_count) >= wanted);
}

// Closes the conclusions for which the trial premise covers too few examples, or none that is
// uncovered. Returns the work that it took.
static uint64_t apply_controls(Searcher *searcher, uint32_t row_count, uint64_t *open) {
    const ExactTask *task = searcher->task;
    const Incidence *incidence = &task->incidence;
    const SearchRequest *request = searcher->request;
    const bool has_goal = task->problem->system.goals.count;
    const uint32_t examples = count_examples(incidence, &searcher->trial, row_count);
    uint64_t work = 0;
    BITS_FOR_EACH (target, open, incidence->words) {
        const uint32_t class_need = task->class_needs[target];
        const uint32_t need =
            class_need > request->limits.min_support ? class_need : request->limits.min_support;
        bool viable = examples >= need;
        // With few conclusions it pays to count the examples that each could keep.
        if (viable && has_goal) {
            const uint32_t kept = row_set_filter(&searcher->part, &searcher->trial,
                                                 incidence_column(incidence, target), 0);
            const uint64_t *uncovered = request->uncovered ? request->uncovered[target] : NULL;
            viable = has_examples(incidence, &searcher->part, kept, need) &&
                     (!uncovered || row_set_meets(&searcher->part, uncovered, uncovered, NULL));
            work += searcher->trial.block_count + WORK_PER_LOOP;
        }
        if (!viable)
            bits_remove(open, target);
    }
    return work;
}

// Lists the trial premise, which is the path's first `length` - 1 descriptors and `descriptor`.
// Its closure lies within `searcher->closure`, and its conclusions are `searcher->hits`.
SIZED void list_candidate(Searcher *searcher, uint32_t length, uint32_t descriptor,
                          uint32_t row_count, size_t span) {
    const Incidence *incidence = &searcher->task->incidence;
    const size_t words = span <= SHORT_SPAN ? span : incidence->words;
    if (length < searcher->request->min_length)
        return;
    Candidate *candidate = pool_alloc(&searcher->results, 1, candidate_size(words));
    if (!candidate)
        return;
    candidate->covers = count_examples(incidence, &searcher->trial, row_count);
    candidate->length = length;
    for (uint32_t i = 1; i <= length; i++)
        bits_add(PREMISE(candidate), i < length ? searcher->path[i].descriptor : descriptor);
    uint64_t *untested = searcher->hits; // once they are copied
    for (size_t word = 0; word < words; word++) {
        CONCLUSIONS(candidate, words)[word] = searcher->hits[word];
        untested[word] = ~(searcher->hits[word] | PREMISE(candidate)[word]);
    }
    if (!length || !caches_all(searcher, descriptor, row_count))
        test_closure(searcher, untested, span);
    memcpy(CLOSURE(candidate, words), searcher->closure, words * sizeof(uint64_t));
    *searcher->last = candidate;
    searcher->last = &candidate->next;
    searcher->cost.size++;
    searcher->cost.work += WORK_PER_TEST * (WORK_PER_LOOP * words + searcher->trial.block_count);
}

SIZED bool is_empty(const uint64_t *set, size_t span) {
    uint64_t any = 0;
    for (size_t word = 0; word < span; word++)
        any |= set[word];
    return !any;
}

// Moves the open conclusions that hold on the node's rows with the descriptor to `hits`. If there
// are any, those rows are left in `trial`.
SIZED bool find_hits(Searcher *searcher, const PremiseNode *node, Extension extension,
                     uint64_t *open, size_t span) {
    const uint64_t *all = searcher->cache.rows + CACHED_ROWS * span;
    if (!bound_closure(searcher, extension.descriptor, open, all, span))
        return false;
    const uint64_t *column = incidence_column(&searcher->task->incidence, extension.descriptor);
    row_set_filter(&searcher->trial, &node->cover, column, 0);
    if (!caches_all(searcher, extension.descriptor, extension.rows))
        test_closure(searcher, open, span);
    const bool any = intersect(searcher->hits, open, searcher->closure, span);
    bits_subtract(open, searcher->hits, span);
    return any;
}

// Whether each descriptor of the node at `length` excludes a row that is in `column` and, unless
// that is NULL, lacks the conclusion. The last was already tested through the sibling. Most nodes
// are leaves, so this reads the parent's critical rows.
static inline bool all_needed(const Searcher *searcher, uint32_t length, const uint64_t *column,
                              const uint64_t *conclusion) {
    const PremiseNode *node = &searcher->path[length];
    const uint64_t *last = incidence_column(&searcher->task->incidence, node->descriptor);
    const bool first_is_excused =
        length > 1 && searcher->path[2].descriptor >= searcher->task->lexicon.first_modifier;
    for (uint32_t i = first_is_excused; i + 1 < length; i++)
        if (!row_set_meets(&node[-1].critical[i], last, column, conclusion))
            return false;
    return true;
}

// Drops the hits that a shorter premise has. True if any is left.
SIZED bool keep_own_hits(Searcher *searcher, uint32_t length, const uint64_t *column, size_t span) {
    uint64_t *hits = searcher->hits, any = 0;
    for (size_t word = 0; word < span; word++) {
        for (uint64_t rest = hits[word]; rest; rest &= rest - 1) {
            const uint32_t hit = bits_lowest(rest, word);
            if (!all_needed(searcher, length, column,
                            incidence_column(&searcher->task->incidence, hit)))
                hits[word] ^= rest & -rest;
            searcher->cost.work += WORK_PER_TEST;
        }
        any |= hits[word];
    }
    return any;
}

// Gives the node at `length`, the parent's extension `position`, an extension for each later
// sibling that leaves it free and frequent. Leaves its own open conclusions in `pending`.
SIZED void find_extensions(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                           uint32_t length, size_t span) {
    const Incidence *incidence = &searcher->task->incidence;
    const uint32_t min_support = searcher->request->limits.min_support;
    PremiseNode *node = &searcher->path[length];
    const uint32_t end = parent->extension_count;
    const uint64_t *inherited = parent->open + position * span;
    const bool is_sifted = find_frequent(searcher, node, end - position);
    // What is too rare to join the premise is too rare to be concluded from it.
    uint64_t *restrict own = searcher->pending;
    intersect(own, inherited, is_sifted ? searcher->frequent : inherited, span);
    uint32_t found = 0, counted = 1, word = 0;
    // Gathered a word at a time, so that no sibling waits for the last one's store.
    uint64_t rare = 0;
    for (uint32_t i = position + 1; i < end; i++) {
        if (is_sifted && (i = next_frequent(searcher, parent, i)) == end)
            break;
        const Extension sibling = parent->extensions[i];
        const uint64_t *column = incidence_column(incidence, sibling.descriptor);
        const uint32_t rows = row_set_count_in(&node->cover, column);
        bool is_rare = rows < min_support;
        if (incidence->plane_count && is_rare && rows) {
            row_set_filter(&searcher->trial, &node->cover, column, 0);
            is_rare = !has_examples(incidence, &searcher->trial, rows, min_support);
        }
        if (span > 1 && sibling.descriptor / 64 != word) {
            own[word] &= ~rare;
            word = sibling.descriptor / 64;
            rare = 0;
        }
        rare |= (uint64_t)is_rare << sibling.descriptor % 64;
        node->extensions[found] = (Extension){sibling.descriptor, rows, i};
        found += (uint32_t)!is_rare & (rows != node->rows) & (rows != sibling.rows);
        counted++;
    }
    own[word] &= ~rare;
    node->extension_count = found;
    searcher->cost.work += (uint64_t)counted * (WORK_PER_LOOP + node->cover.block_count);
}

// Finds the conclusions of each extension, and keeps the extensions that have any left open. At the
// greatest length two of them show that the search could go on, and no more are kept.
SIZED void extend_sized(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                        uint32_t length, size_t span) {
    const ExactTask *task = searcher->task;
    PremiseNode *node = &searcher->path[length];
    find_extensions(searcher, parent, position, length, span);
    searcher->cache.covered = UINT64_MAX;
    for (uint32_t i = 1; i <= length; i++)
        searcher->cache.covered = cached_with(searcher, searcher->path[i].descriptor);
    const uint32_t most = length + 1 == searcher->request->limits.max_premise ? 2 : UINT32_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node->extension_count; i++) {
        const Extension extension = node->extensions[i];
        const uint64_t *inherited = parent->open + extension.sibling * span;
        // Once no more are kept only hits matter, and the cache dismisses nearly all the rest.
        const bool is_full = kept == most;
        if (is_full && (span > SHORT_SPAN || task->class_needs) &&
            !bound_closure(searcher, extension.descriptor, inherited, searcher->pending, span))
            continue;
        const uint64_t *column = incidence_column(&task->incidence, extension.descriptor);
        uint64_t *open = node->open + kept * span;
        if (!intersect(open, inherited, searcher->pending, span) ||
            (!is_full && !all_needed(searcher, length, column, NULL)))
            continue;
        if (task->class_needs) {
            row_set_filter(&searcher->trial, &node->cover, column, 0);
            const uint64_t work = apply_controls(searcher, extension.rows, open);
            // No count may depend on what the cache dismissed.
            searcher->cost.work += is_full ? 0 : work;
        }
        if (find_hits(searcher, node, extension, open, span) &&
            keep_own_hits(searcher, length, column, span))
            list_candidate(searcher, length + 1, extension.descriptor, extension.rows, span);
        node->extensions[kept] = extension;
        kept += !is_full && !is_empty(open, span);
    }
    searcher->cost.work +=
        node->extension_count * (WORK_PER_PREMISE + node->cover.block_count + span / 2);
    node->extension_count = kept;
}

static void extend(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                   uint32_t length) {
    switch (searcher->span) {
    case 1: extend_sized(searcher, parent, position, length, 1); break;
    case 2: extend_sized(searcher, parent, position, length, 2); break;
    case BLOCK_WORDS: extend_sized(searcher, parent, position, length, BLOCK_WORDS); break;
    default: extend_sized(searcher, parent, position, length, searcher->span);
    }
}

// Visits the parent's extension `position`, which has a later sibling.
static void descend(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                    uint32_t length) {
    PremiseNode *node = &searcher->path[length];
    if ((!node->extensions && !searcher_make_node(searcher, length)) || searcher->scratch.failed ||
        (searcher->cost.work > WORK_BETWEEN_CHECKS && !searcher_settle(searcher)) ||
        atomic_load_explicit(&searcher->shared->stopped, memory_order_relaxed))
        return;
    node->descriptor = parent->extensions[position].descriptor;
    node->rows = parent->extensions[position].rows;
    const uint64_t *column = incidence_column(&searcher->task->incidence, node->descriptor);
    row_set_filter(&node->cover, &parent->cover, column, 0);
    extend(searcher, parent, position, length);
    if (node->extension_count < 2)
        return;
    if (length + 1 == searcher->request->limits.max_premise) {
        searcher->went_deep = true;
        return;
    }
    for (uint32_t i = 0; i + 1 < length; i++) {
        row_set_filter(&node->critical[i], &parent->critical[i], column, 0);
        searcher->cost.work += parent->critical[i].block_count;
    }
    row_set_filter(&node->critical[length - 1], &parent->cover, column, UINT64_MAX);
    for (uint32_t i = 0; i + 1 < node->extension_count; i++)
        descend(searcher, node, i, length + 1);
}

void KERNEL_NAME(search_branch)(Searcher *searcher, uint32_t extension) {
    const PremiseNode *root = searcher->root;
    if (extension + 1 == root->extension_count ||
        root->extensions[extension].descriptor >= searcher->task->lexicon.first_modifier)
        return;
    if (searcher->request->limits.max_premise == 1)
        searcher->went_deep = true;
    else
        descend(searcher, root, extension, 1);
}

static void fill_with_all_rows(RowSet *rows, const Incidence *incidence) {
    rows->block_count = (uint32_t)(incidence->row_words / BLOCK_WORDS);
    bits_add_range(rows->blocks, 0, incidence->row_count);
    for (uint32_t i = 0; i < rows->block_count; i++)
        rows->offsets[i] = i * BLOCK_WORDS;
}

void KERNEL_NAME(search_root)(Searcher *searcher) {
    const ExactTask *task = searcher->task;
    const Incidence *incidence = &task->incidence;
    const Lexicon *lexicon = &task->lexicon;
    const uint32_t min_support = searcher->request->limits.min_support;
    const size_t span = searcher->span;
    PremiseNode *root = searcher->path;
    fill_with_all_rows(&root->cover, incidence);
    if (!has_examples(incidence, &root->cover, incidence->row_count, min_support))
        return;
    uint64_t *own = searcher->pending;
    memcpy(own, task->targets, incidence->words * sizeof *own);
    row_set_filter(&searcher->trial, &root->cover, root->cover.blocks, 0);
    if (task->class_needs)
        searcher->cost.work += apply_controls(searcher, incidence->row_count, own);
    bits_add_range(searcher->closure, 0, lexicon->count);
    test_closure(searcher, own, span);
    if (intersect(searcher->hits, own, searcher->closure, span)) {
        bits_subtract(own, searcher->hits, span);
        list_candidate(searcher, 0, NO_INDEX, incidence->row_count, span);
    }
    searcher->cache.covered = UINT64_MAX;

    for (uint32_t descriptor = 0; descriptor < lexicon->count; descriptor++) {
        const uint64_t *column = incidence_column(incidence, descriptor);
        const uint32_t rows = row_set_filter(&searcher->trial, &root->cover, column, 0);
        const bool is_modifier = descriptor >= lexicon->first_modifier;
        // A descriptor that every row has is still of use as the one non-modifier of a premise.
        const bool may_be_constant = !is_modifier && lexicon->first_modifier < lexicon->count;
        if (!has_examples(incidence, &searcher->trial, rows, min_support)) {
            bits_remove(own, descriptor);
            continue;
        }
        uint64_t *open = root->open + root->extension_count * span;
        memcpy(open, own, span * sizeof *open);
        bits_and(open, task->allowed[lexicon->descriptors[descriptor].attribute], incidence->words);
        bits_remove(open, descriptor);
        if (rows == incidence->row_count && !may_be_constant)
            continue;
        // No count of rows equals NO_INDEX, so a modifier alone never makes a pair look unfree.
        const Extension extension = {descriptor, .rows = is_modifier ? NO_INDEX : rows};
        if (!is_modifier && task->class_needs)
            searcher->cost.work += apply_controls(searcher, rows, open);
        if (!is_modifier && find_hits(searcher, root, extension, open, span))
            list_candidate(searcher, 1, descriptor, rows, span);
        root->extensions[root->extension_count] = extension;
        root->extension_count += !is_empty(open, span);
    }
}
