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

// Steps of work: for looking at one premise, and before the shared tally is consulted.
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

// Closes the conclusions for which the trial premise covers too few examples, or no needy one.
static void apply_controls(Searcher *searcher, uint32_t row_count, uint64_t *open) {
    const ExactTask *task = searcher->task;
    const Incidence *incidence = &task->incidence;
    const SearchRequest *request = searcher->request;
    const bool has_goal = task->problem->system.goals.count;
    const uint32_t examples = count_examples(incidence, &searcher->trial, row_count);
    BITS_FOR_EACH (target, open, incidence->words) {
        const uint32_t class_need = task->class_needs[target];
        const uint32_t need =
            class_need > request->limits.min_support ? class_need : request->limits.min_support;
        bool viable = examples >= need;
        // With few conclusions it pays to count the examples that each could keep.
        if (viable && has_goal) {
            const uint32_t kept = row_set_filter(&searcher->part, &searcher->trial,
                                                 incidence_column(incidence, target), 0);
            viable =
                has_examples(incidence, &searcher->part, kept, need) &&
                (!request->needy || row_set_meets(&searcher->part, request->needy[target], NULL));
            searcher->work += searcher->trial.block_count + WORK_PER_LOOP;
        }
        if (!viable)
            bits_remove(open, target);
    }
}

// Lists the trial premise, which is the path's first `length` - 1 descriptors and `descriptor`.
// Its closure is `searcher->closure`, or lies within it unless `is_exact`.
static void list_candidate(Searcher *searcher, uint32_t length, uint32_t descriptor,
                           uint32_t row_count, bool is_exact) {
    const Incidence *incidence = &searcher->task->incidence;
    const size_t words = incidence->words;
    if (length < searcher->request->min_length)
        return;
    Candidate *candidate = pool_alloc(&searcher->results, 1, candidate_size(words));
    if (!candidate)
        return;
    candidate->covers = count_examples(incidence, &searcher->trial, row_count);
    candidate->length = length;
    for (uint32_t i = 1; i <= length; i++)
        bits_add(PREMISE(candidate), i < length ? searcher->path[i].descriptor : descriptor);
    uint64_t *closure = CLOSURE(candidate, words);
    for (size_t word = 0; word < words; word++) {
        CONCLUSIONS(candidate, words)[word] = searcher->hits[word];
        closure[word] =
            searcher->closure[word] & ~(searcher->hits[word] | PREMISE(candidate)[word]);
    }
    if (!is_exact)
        keep_common(incidence, &searcher->trial, closure, words);
    for (size_t word = 0; word < words; word++)
        closure[word] |= searcher->hits[word] | PREMISE(candidate)[word];
    *searcher->last = candidate;
    searcher->last = &candidate->next;
    searcher->candidates++;
    searcher->work += WORK_PER_TEST * (WORK_PER_LOOP * words + searcher->trial.block_count);
}

SIZED bool is_empty(const uint64_t *set, size_t words) {
    uint64_t any = 0;
    for (size_t word = 0; word < words; word++)
        any |= set[word];
    return !any;
}

// Moves the open conclusions that hold on the rows of `cover` in `column` to `hits`, given that
// they lie within `searcher->closure`. If there are any, those rows are left in `trial`.
SIZED bool find_hits(Searcher *searcher, const RowSet *cover, const uint64_t *column,
                     uint64_t *restrict open, bool is_exact, size_t words) {
    const ExactTask *task = searcher->task;
    uint64_t *restrict hits = searcher->hits;
    if (task->class_needs)
        apply_controls(searcher, row_set_filter(&searcher->trial, cover, column, 0), open);
    for (size_t word = 0; word < words; word++)
        hits[word] = open[word] & searcher->closure[word];
    if (is_empty(hits, words))
        return false;
    row_set_filter(&searcher->trial, cover, column, 0);
    if (!is_exact)
        keep_common(&task->incidence, &searcher->trial, hits, words);
    bits_subtract(open, hits, words);
    return !is_empty(hits, words);
}

// Whether each of the node's descriptors excludes a row that is in `column` and, unless that is
// NULL, lacks the conclusion. The last was already tested through the sibling.
static inline bool all_needed(const Searcher *searcher, uint32_t length, const uint64_t *column,
                              const uint64_t *conclusion) {
    const PremiseNode *node = &searcher->path[length];
    const bool first_is_excused =
        length > 1 && searcher->path[2].descriptor >= searcher->task->lexicon.first_modifier;
    for (uint32_t i = first_is_excused; i + 1 < length; i++)
        if (!row_set_meets(&node->critical[i], column, conclusion))
            return false;
    return true;
}

static void list_own_hits(Searcher *searcher, uint32_t length, uint32_t descriptor,
                          uint32_t row_count, bool is_exact) {
    const Incidence *incidence = &searcher->task->incidence;
    bool any = false;
    BITS_FOR_EACH (hit, searcher->hits, incidence->words) {
        if (all_needed(searcher, length, incidence_column(incidence, descriptor),
                       incidence_column(incidence, hit)))
            any = true;
        else
            bits_remove(searcher->hits, hit);
        searcher->work += WORK_PER_TEST;
    }
    if (any)
        list_candidate(searcher, length + 1, descriptor, row_count, is_exact);
}

// Gives the node at `length`, the parent's extension `position`, an extension for each later
// sibling that leaves it free and frequent. Leaves its own open conclusions in `pending`.
SIZED void find_extensions(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                           uint32_t length, size_t words) {
    const Incidence *incidence = &searcher->task->incidence;
    const uint32_t min_support = searcher->request->limits.min_support;
    PremiseNode *node = &searcher->path[length];
    uint64_t *restrict own = searcher->pending;
    memcpy(own, parent->open + position * words, words * sizeof *own);
    uint32_t found = 0;
    for (uint32_t i = position + 1; i < parent->extension_count; i++) {
        const Extension sibling = parent->extensions[i];
        const uint64_t *column = incidence_column(incidence, sibling.descriptor);
        const uint32_t rows = row_set_count_in(&node->cover, column);
        bool is_rare = rows < min_support;
        if (incidence->plane_count && is_rare && rows) {
            row_set_filter(&searcher->trial, &node->cover, column, 0);
            is_rare = !has_examples(incidence, &searcher->trial, rows, min_support);
        }
        // What is too rare to join the premise is too rare to be concluded from it.
        own[sibling.descriptor / 64] &= ~((uint64_t)is_rare << sibling.descriptor % 64);
        node->extensions[found] = (Extension){sibling.descriptor, rows, i};
        found += (uint32_t)!is_rare & (rows != node->rows) & (rows != sibling.rows);
    }
    node->extension_count = found;
    searcher->work +=
        (uint64_t)(parent->extension_count - position) * (WORK_PER_LOOP + node->cover.block_count);
}

// Finds the conclusions of each extension, and keeps the extensions that have any left open.
SIZED void extend_sized(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                        uint32_t length, size_t words) {
    const Incidence *incidence = &searcher->task->incidence;
    PremiseNode *node = &searcher->path[length];
    find_extensions(searcher, parent, position, length, words);
    CoverSample sample;
    sample.count = 0;
    sample.group = NO_INDEX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < node->extension_count; i++) {
        const Extension extension = node->extensions[i];
        const uint64_t *column = incidence_column(incidence, extension.descriptor);
        uint64_t *open = node->open + kept * words;
        for (size_t word = 0; word < words; word++)
            open[word] = parent->open[extension.sibling * words + word] & searcher->pending[word];
        searcher->work += words;
        if (is_empty(open, words) || !all_needed(searcher, length, column, NULL))
            continue;
        const bool is_exact = bound_closure(searcher, node, i, &sample, words);
        if (find_hits(searcher, &node->cover, column, open, is_exact, words))
            list_own_hits(searcher, length, extension.descriptor, extension.rows, is_exact);
        node->extensions[kept] = extension;
        kept += !is_empty(open, words);
        searcher->work += WORK_PER_PREMISE + node->cover.block_count + words;
    }
    node->extension_count = kept;
}

static void extend(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                   uint32_t length) {
    const size_t words = searcher->task->incidence.words;
    if (words == 1)
        extend_sized(searcher, parent, position, length, 1);
    else if (words == 2)
        extend_sized(searcher, parent, position, length, 2);
    else
        extend_sized(searcher, parent, position, length, words);
}

static void descend(Searcher *searcher, const PremiseNode *parent, uint32_t position,
                    uint32_t length) {
    if (position + 1 == parent->extension_count)
        return;
    if (length == searcher->request->limits.max_premise) {
        searcher->went_deep = true;
        return;
    }
    PremiseNode *node = &searcher->path[length];
    if ((!node->extensions && !searcher_make_node(searcher, length)) || searcher->scratch.failed ||
        (searcher->work > WORK_BETWEEN_CHECKS && !searcher_settle(searcher)) ||
        atomic_load_explicit(&searcher->tally->stopped, memory_order_relaxed))
        return;
    node->descriptor = parent->extensions[position].descriptor;
    node->rows = parent->extensions[position].rows;
    const uint64_t *column = incidence_column(&searcher->task->incidence, node->descriptor);
    row_set_filter(&node->cover, &parent->cover, column, 0);
    for (uint32_t i = 0; i + 1 < length; i++) {
        row_set_filter(&node->critical[i], &parent->critical[i], column, 0);
        searcher->work += parent->critical[i].block_count;
    }
    extend(searcher, parent, position, length);
    if (node->extension_count < 2)
        return;
    row_set_filter(&node->critical[length - 1], &parent->cover, column, UINT64_MAX);
    for (uint32_t i = 0; i < node->extension_count; i++)
        descend(searcher, node, i, length + 1);
}

void KERNEL_NAME(search_branch)(Searcher *searcher, uint32_t extension) {
    if (searcher->root->extensions[extension].descriptor < searcher->task->lexicon.first_modifier)
        descend(searcher, searcher->root, extension, 1);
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
    const size_t words = incidence->words;
    PremiseNode *root = searcher->path;
    fill_with_all_rows(&root->cover, incidence);
    if (!has_examples(incidence, &root->cover, incidence->row_count, min_support))
        return;
    uint64_t *own = searcher->pending;
    memcpy(own, task->targets, words * sizeof *own);
    memset(searcher->closure, 0, words * sizeof *own);
    bits_add_range(searcher->closure, 0, lexicon->count);
    if (find_hits(searcher, &root->cover, root->cover.blocks, own, false, words))
        list_candidate(searcher, 0, NO_INDEX, incidence->row_count, false);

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
        uint64_t *open = root->open + root->extension_count * words;
        memcpy(open, own, words * sizeof *open);
        bits_and(open, task->allowed[lexicon->descriptors[descriptor].attribute], words);
        bits_remove(open, descriptor);
        if (rows == incidence->row_count && !may_be_constant)
            continue;
        if (!is_modifier && find_hits(searcher, &root->cover, column, open, false, words))
            list_candidate(searcher, 1, descriptor, rows, false);
        // No count of rows equals NO_INDEX, so a modifier alone never makes a pair look unfree.
        root->extensions[root->extension_count] =
            (Extension){descriptor, .rows = is_modifier ? NO_INDEX : rows};
        root->extension_count += !is_empty(open, words);
    }
}
