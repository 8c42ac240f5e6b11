// Choosing the rules among the candidates that share a closure.
//
// Chaining from a premise never leaves its closure, so it can use only rules of that closure (its
// peers) and of smaller ones, which are settled. A candidate is first saturated by the settled
// rules and the background; call the result its base. If conclusions are not restricted, any
// complete system needs a rule for each smallest base short of the closure (Duquenne and Guigues),
// and one is enough. Dropping every rule that the others derive, while all still have their whole
// conclusions, leaves exactly that many. Only then are conclusions trimmed.
#include "compiler/learn/exact/reduce.h"

#include "support/vector.h"

// A kept rule is a copy of its candidate with the base as a fourth set.
#define BASE(rule, words) ((rule)->sets + CANDIDATE_SETS * (size_t)(words))

// The first rule from `from` on whose premise lies within `known`, or NO_INDEX.
static inline uint32_t find_ready(Reducer *reducer, const Shelf *shelf, uint32_t from,
                                  const uint64_t *known) {
    const size_t words = reducer->task->lexicon.words;
    const Signature present = signature_of(known, words);
    const uint32_t count = shelf->rules.count;
    for (uint32_t first = from / BLOCK_WORDS * BLOCK_WORDS; first < count; first += BLOCK_WORDS) {
        const SignatureBlock *block = &shelf->blocks.items[first / BLOCK_WORDS];
        uint32_t failing = 0;
        for (uint32_t lane = 0; lane < BLOCK_WORDS; lane += VECTOR_WORDS)
            failing |= vector_nonzero_words((vector_load(block->even + lane) & ~present.even) |
                                            (vector_load(block->odd + lane) & ~present.odd))
                       << lane;
        for (uint32_t passing = failing ^ UINT8_MAX; passing; passing &= passing - 1) {
            const uint32_t at = first + (uint32_t)__builtin_ctz(passing);
            if (at >= from && at < shelf->rules.count && shelf->rules.items[at] &&
                bits_within(PREMISE(shelf->rules.items[at]), known, words)) {
                reducer->work += (at - from) / BLOCK_WORDS + WORK_PER_TEST;
                return at;
            }
        }
    }
    reducer->work += (shelf->rules.count - from) / BLOCK_WORDS + WORK_PER_TEST;
    return NO_INDEX;
}

// One pass over what the closure has and `known` lacks. True if it grew.
static bool apply_settled(Reducer *reducer, const uint64_t *closure, uint64_t *known) {
    const size_t words = reducer->task->lexicon.words;
    bool grew = false;
    for (size_t word = 0; word < words; word++)
        for (uint64_t missing = closure[word] & ~known[word]; missing;
             missing &= missing - 1, missing &= ~known[word]) {
            const Shelf *shelf = &reducer->settled[bits_lowest(missing, word)];
            const uint32_t ready = find_ready(reducer, shelf, 0, known);
            if (ready != NO_INDEX) {
                bits_or(known, CONCLUSIONS(shelf->rules.items[ready], words), words);
                grew = true;
            }
        }
    return grew;
}

static void apply_theory(Reducer *reducer, const uint64_t *closure, uint64_t *known) {
    const Theory *theory = &reducer->task->theory;
    if (theory->attributes.count == 0)
        return;
    theory_close(theory, reducer->workspace, known, closure);
    reducer->work += WORK_PER_TEST * ((uint64_t)bits_count(closure, theory->lexicon->words) +
                                      theory->attributes.count + theory->view.rules.count + 1);
}

// Chains the background and the settled rules, and stops early once `wanted` is known.
static bool saturate(Reducer *reducer, const uint64_t *closure, uint64_t *known,
                     const uint64_t *wanted) {
    const size_t words = reducer->task->lexicon.words;
    do {
        apply_theory(reducer, closure, known);
        if (bits_within(wanted, known, words))
            return true;
    } while (apply_settled(reducer, closure, known));
    return false;
}

// Whether the peers on the shelf carry `known`, which is saturated, as far as `wanted`.
static bool peers_derive(Reducer *reducer, const uint64_t *closure, uint64_t *known,
                         const uint64_t *wanted) {
    const size_t words = reducer->task->lexicon.words;
    const Shelf *peers = &reducer->peers;
    for (;;) {
        bool grew = false;
        for (uint32_t at = 0; (at = find_ready(reducer, peers, at, known)) != NO_INDEX; at++) {
            const Candidate *peer = peers->rules.items[at];
            if (bits_within(CONCLUSIONS(peer, words), known, words))
                continue;
            bits_or(known, BASE(peer, words), words);
            bits_or(known, CONCLUSIONS(peer, words), words);
            if (bits_within(wanted, known, words))
                return true;
            grew = true;
        }
        if (!grew)
            return false;
        if (saturate(reducer, closure, known, wanted))
            return true;
    }
}

// Sets `known` to the candidate's base. True if that already holds its conclusions.
static bool find_base(Reducer *reducer, const Candidate *candidate, uint64_t *known) {
    const ExactTask *task = reducer->task;
    const size_t words = task->lexicon.words;
    const uint64_t *premise = PREMISE(candidate), *closure = CLOSURE(candidate, words);
    const uint64_t *conclusions = CONCLUSIONS(candidate, words);
    // Unless conclusions are restricted, the rest of the closure follows from shorter premises.
    uint64_t stepping_stones = 0;
    for (size_t word = 0; word < words; word++) {
        const uint64_t rest = closure[word] & ~conclusions[word];
        known[word] = task->class_needs ? premise[word] : rest;
        stepping_stones |= rest & ~premise[word] & task->targets[word];
    }
    // With nothing to chain through, only a shorter premise could serve, and the search found none.
    if (!stepping_stones && task->theory.attributes.count == 0)
        return false;
    return saturate(reducer, closure, known, conclusions);
}

static void keep_unless_derived(Reducer *reducer, const Candidate *candidate) {
    const size_t words = reducer->task->lexicon.words, bytes = words * sizeof(uint64_t);
    uint64_t *base = reducer->base;
    if (find_base(reducer, candidate, base) ||
        peers_derive(reducer, CLOSURE(candidate, words), memcpy(reducer->known, base, bytes),
                     CONCLUSIONS(candidate, words)))
        return;
    Candidate *rule = pool_alloc(&reducer->results, 1, candidate_size(words) + bytes);
    if (!rule)
        return;
    memcpy(rule, candidate, candidate_size(words));
    memcpy(BASE(rule, words), base, bytes);
    bits_subtract(CONCLUSIONS(rule, words), base, words);
    shelf_add(&reducer->peers, &reducer->scratch, rule, words);
}

// Whether a rule that is off the shelf would reach all its conclusions if it stated just `stated`.
// What it does reach is left in `known`.
static bool suffices(Reducer *reducer, const Candidate *rule, const uint64_t *stated) {
    const size_t words = reducer->task->lexicon.words;
    const uint64_t *closure = CLOSURE(rule, words), *wanted = CONCLUSIONS(rule, words);
    uint64_t *known = memcpy(reducer->known, BASE(rule, words), words * sizeof *known);
    if (stated)
        bits_or(known, stated, words);
    return (stated && saturate(reducer, closure, known, wanted)) ||
           peers_derive(reducer, closure, known, wanted);
}

// Picks conclusions, rarest and so strongest first, until the rest follow; then drops each that
// the later ones made needless. False if none is needed.
static bool trim(Reducer *reducer, Candidate *rule) {
    const size_t words = reducer->task->lexicon.words;
    uint64_t *conclusions = CONCLUSIONS(rule, words);
    if (bits_count(conclusions, words) == 1)
        return true;
    uint64_t *chosen = memset(reducer->chosen, 0, words * sizeof *chosen);
    uint32_t last = NO_INDEX;
    for (bool done = suffices(reducer, rule, NULL); !done; done = suffices(reducer, rule, chosen)) {
        do
            last = bits_next(conclusions, words, last + 1);
        while (bits_has(reducer->known, last));
        bits_add(chosen, last);
    }
    BITS_FOR_EACH (conclusion, chosen, words) {
        bits_remove(chosen, conclusion);
        if (conclusion == last || !suffices(reducer, rule, chosen))
            bits_add(chosen, conclusion);
    }
    memcpy(conclusions, chosen, words * sizeof *chosen);
    return last != NO_INDEX;
}

void KERNEL_NAME(reduce_class)(Reducer *reducer, Candidate **candidates, uint32_t count) {
    Shelf *peers = &reducer->peers;
    peers->rules.count = peers->blocks.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + FETCHED_AHEAD < count)
            __builtin_prefetch(candidates[i + FETCHED_AHEAD]->sets);
        keep_unless_derived(reducer, candidates[i]);
    }
    Candidate **kept = peers->rules.items;
    const uint32_t kept_count = peers->rules.count;
    // The worst go first. The last kept has already been tried against all the others.
    for (uint32_t i = kept_count ? kept_count - 1 : 0; i--;) {
        Candidate *rule = kept[i];
        kept[i] = NULL;
        kept[i] = suffices(reducer, rule, NULL) ? NULL : rule;
    }
    for (uint32_t i = kept_count; i--;) {
        Candidate *rule = kept[i];
        kept[i] = NULL;
        kept[i] = rule && trim(reducer, rule) ? rule : NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        candidates[i] = i < kept_count ? kept[i] : NULL;
}
