// A noise-free concept should come out as its definition: pure rules that cover each class but one,
// which is the default. Weighing evidence tends to a mixture instead, and misses interactions, so a
// definition is sought by sequential covering. It replaces the model if it is within a budget.
#include "compiler/learn/classifier/budget.h"
#include "compiler/learn/classifier/pure.h"
#include "compiler/learn/classifier/train.h"

#include "support/bits.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

enum {
    MOST_RULES = 24, // for one class
    MOST_OPENINGS = 6,
    COARSE_ROWS = 1000, // from here on, a bin holds dozens of rows
    CELLS_PER_RULE = 100000,
};

typedef struct Definition {
    uint32_t class, count;
    Vote *votes, trial;
    uint64_t *covers; // room for those of the votes
    uint64_t *wanted;
    Effort effort;
    double cost; // infinite if the class has none
} Definition;

// Sets `wanted` to the rows of the class that no vote covers but `without`, and counts them.
static uint32_t find_uncovered(const Dataset *data, Definition *definition, uint32_t without) {
    const Class *class = &data->classes.items[definition->class];
    memset(definition->wanted, 0, data->words * sizeof(uint64_t));
    bits_add_range(definition->wanted, class->first, class->end);
    for (uint32_t i = 0; i < definition->count; i++)
        if (i != without)
            bits_subtract(definition->wanted, definition->votes[i].cover, data->words);
    return bits_count(definition->wanted, data->words);
}

static void swap_votes(Vote *a, Vote *b) {
    const Vote held = *a;
    *a = *b;
    *b = held;
}

static double definition_cost(const Definition *definition) {
    double cost = 0;
    for (uint32_t i = 0; i < definition->count; i++)
        cost += premise_cost(&definition->votes[i].premise);
    return cost;
}

// A small table can afford many tries at each rule, and needs them most.
static uint32_t count_openings(const Dataset *data) {
    const double cells = (double)data->row_count * data->features.count;
    return smaller((uint32_t)clamp(CELLS_PER_RULE / cells, 1, MOST_OPENINGS), data->features.count);
}

static bool try_opening(Searcher *searcher, Definition *definition, uint32_t opening) {
    if (definition->effort.is_seeded)
        return !opening && find_seeded_vote(searcher, &definition->effort.seeded,
                                            definition->wanted, &definition->trial);
    const PureSearch search = {definition->wanted, opening, .no_sets = definition->effort.no_sets,
                               .shrinks = searcher->model->data->row_count >= COARSE_ROWS};
    return find_pure_vote(searcher, search, &definition->trial);
}

static void keep_if_better(Searcher *searcher, Definition *definition, Vote *vote, double *best) {
    const size_t words = searcher->model->data->words;
    memcpy(searcher->spare, definition->trial.cover, words * sizeof(uint64_t));
    bits_and(searcher->spare, definition->wanted, words);
    const double yield =
        bits_count(searcher->spare, words) / premise_cost(&definition->trial.premise);
    if (yield > *best) {
        *best = yield;
        swap_votes(vote, &definition->trial);
    }
}

// Of the pure rules found, takes the one that covers most wanted rows for its cost.
static bool find_next_rule(Searcher *searcher, Definition *definition, Vote *vote) {
    const Dataset *data = searcher->model->data;
    // Bins are too coarse to follow each of many small classes, so growth would cut corners off.
    if (definition->effort.whole_first && definition->count == 1 &&
        find_pure_vote(searcher, (PureSearch){definition->wanted, .covetous = true}, vote) &&
        bits_within(definition->wanted, vote->cover, data->words))
        return true;
    double best = 0;
    for (uint32_t opening = 0; opening < count_openings(data) + (best == 0); opening++)
        if (try_opening(searcher, definition, opening))
            keep_if_better(searcher, definition, vote, &best);
    if (!definition->effort.is_seeded && data->row_count >= COARSE_ROWS)
        for (int as_band = 0; as_band < 2; as_band++)
            if (salvage_vote(searcher, definition->wanted, as_band, &definition->trial))
                keep_if_better(searcher, definition, vote, &best);
    return best > 0;
}

static bool cover_class(Searcher *searcher, Definition *definition) {
    const Dataset *data = searcher->model->data;
    uint32_t left = find_uncovered(data, definition, NO_INDEX), patches = 0;
    const int64_t allowance = definition->effort.seeded.allowance;
    while (left && definition->count < MOST_RULES &&
           definition_cost(definition) < 1.5 * definition->effort.budget) {
        Vote *vote = &definition->votes[definition->count];
        if (!vote->cover)
            *vote = (Vote){.class = definition->class,
                           .cover = definition->covers + definition->count * data->words};
        definition->count++;
        if (!find_next_rule(searcher, definition, vote))
            return false;
        const uint32_t before = left;
        left = find_uncovered(data, definition, NO_INDEX);
        // A rule for a good part of the class is a sign that the search will pay.
        if ((before - left) * UINT64_C(20) >= class_rows(&data->classes.items[definition->class]))
            definition->effort.seeded.allowance = 3 * allowance;
        patches += before - left < definition->effort.least_rows;
        if (patches > (definition->effort.is_seeded ? 3 : 1) ||
            (before - left) * (uint64_t)definition->effort.least_progress < before)
            return false;
    }
    return !left;
}

// Looks for a cheaper rule for the rows that only this one covers.
static void regrow(Searcher *searcher, Definition *definition, Vote *vote) {
    const Dataset *data = searcher->model->data;
    for (uint32_t opening = 0; opening < count_openings(data) && vote->premise.count > 2; opening++)
        if (try_opening(searcher, definition, opening) &&
            bits_within(definition->wanted, definition->trial.cover, data->words) &&
            definition->trial.premise.count < vote->premise.count)
            swap_votes(vote, &definition->trial);
}

// Early rules are the likeliest to have been made needless, or too wide, by later ones.
static void simplify(Searcher *searcher, Definition *definition) {
    const Dataset *data = searcher->model->data;
    for (uint32_t i = 0; i < definition->count;) {
        if (find_uncovered(data, definition, i))
            regrow(searcher, definition, &definition->votes[i++]);
        else
            swap_votes(&definition->votes[i], &definition->votes[--definition->count]);
    }
    for (uint32_t i = 0; i < definition->count; i++) {
        Vote *trial = &definition->trial;
        find_uncovered(data, definition, i);
        trial->premise = definition->votes[i].premise;
        memcpy(trial->cover, definition->votes[i].cover, data->words * sizeof(uint64_t));
        tighten_vote(searcher, definition->wanted, trial);
        widen_thresholds(searcher, trial);
        if (premise_cost(&trial->premise) < premise_cost(&definition->votes[i].premise) &&
            vote_is_allowed(searcher->model, trial))
            swap_votes(&definition->votes[i], trial);
    }
}

static bool cover_simply(Searcher *searcher, Definition *definition) {
    const int64_t allowance = definition->effort.seeded.allowance;
    if (!cover_class(searcher, definition))
        return false;
    definition->effort.seeded.allowance = 4 * allowance; // a whole cover is worth finishing
    simplify(searcher, definition);
    simplify(searcher, definition);
    return true;
}

static bool has_patch(const Dataset *data, Definition *definition) {
    for (uint32_t i = 0; i < definition->count; i++)
        if (find_uncovered(data, definition, i) < definition->effort.least_rows)
            return true;
    return false;
}

// Several rules that mostly repeat others may together stand in for one that was missed.
static bool drop_repetitive_rules(const Dataset *data, Definition *definition) {
    bool repetitive[MOST_RULES] = {0};
    const uint32_t count = definition->count;
    for (uint32_t i = 0; i < count; i++)
        repetitive[i] = 3 * find_uncovered(data, definition, i) <
                        bits_count(definition->votes[i].cover, data->words);
    for (uint32_t i = count; i--;)
        if (repetitive[i])
            swap_votes(&definition->votes[i], &definition->votes[--definition->count]);
    return definition->count < count;
}

static void define_class(Searcher *searcher, Definition *definition) {
    const Dataset *data = searcher->model->data;
    bool covered = cover_simply(searcher, definition);
    if (covered && definition->effort.is_seeded && has_patch(data, definition))
        covered = drop_repetitive_rules(data, definition) && cover_simply(searcher, definition);
    if (covered && !has_patch(data, definition))
        definition->cost = definition_cost(definition);
}

static bool adopt(Model *model, Definition *definitions, uint32_t default_class) {
    const Dataset *data = model->data;
    const double prior = steady_log(class_rows(&data->classes.items[default_class]) + 2.0);
    model_clear(model);
    model_set_prior(model, default_class, prior);
    for (uint32_t k = 0; k < data->classes.count; k++) {
        for (uint32_t i = 0; k != default_class && i < definitions[k].count; i++) {
            Vote *vote = &definitions[k].votes[i];
            vote->weight = prior + steady_log(bits_count(vote->cover, data->words) + 1.0);
            if (!model_add(model, vote))
                return false;
        }
    }
    model->is_definition = true;
    return true;
}

static bool adopt_if_better(Model *model, Definition *definitions, double budget) {
    const uint32_t classes = model->data->classes.count;
    uint32_t costliest = 0, rules = 1;
    for (uint32_t k = 1; k < classes; k++)
        if (definitions[k].cost > definitions[costliest].cost)
            costliest = k;
    double cost = 0;
    for (uint32_t k = 0; k < classes; k++) {
        cost += k == costliest ? 0 : definitions[k].cost;
        rules += k == costliest ? 0 : definitions[k].count;
    }
    return cost > budget || rules > model->tuning.max_rules || adopt(model, definitions, costliest);
}

static Definition *definitions_new(Pool *pool, const Dataset *data) {
    Definition *definitions = POOL_NEW(pool, Definition, data->classes.count);
    // Most searches fail early, and leave these two untouched.
    const size_t most = (size_t)data->classes.count * MOST_RULES;
    Vote *votes = POOL_NEW(pool, Vote, most);
    uint64_t *covers = POOL_NEW(pool, uint64_t, most * data->words);
    for (uint32_t k = 0; !pool->failed && k < data->classes.count; k++) {
        Definition *definition = &definitions[k];
        definition->class = k;
        definition->cost = INFINITY;
        definition->wanted = POOL_NEW(pool, uint64_t, data->words);
        definition->votes = votes + (size_t)k * MOST_RULES;
        definition->covers = covers + (size_t)k * MOST_RULES * data->words;
        definition->trial = (Vote){.class = k, .cover = POOL_NEW(pool, uint64_t, data->words)};
    }
    return pool->failed ? NULL : definitions;
}

static bool uses_sets(const Model *model) {
    LIST_FOR_EACH (const Vote, vote, &model->votes)
        for (const Term *term = vote->premise.terms;
             term < vote->premise.terms + vote->premise.count; term++)
            if (term->kind == TERM_AMONG &&
                bits_count(term->bins.bits, COUNT_OF(term->bins.bits)) > 1)
                return true;
    return false;
}

static bool search(Model *model, Searcher *const *searchers, Effort effort) {
    const Dataset *data = model->data;
    if (data->task->evidence.count || data->classes.count < 2 ||
        effort.budget < data->classes.count - 1)
        return true;
    Pool pool = {0};
    Definition *definitions = definitions_new(&pool, data);
    const uint32_t count = definitions ? data->classes.count : 0;
    // Only the default may go undefined, so after two failures the rest cannot change the outcome.
    atomic_uint failures = 0;
#pragma omp parallel for schedule(dynamic) num_threads(model_threads(model))
    for (uint32_t k = 0; k < count; k++) {
        definitions[k].effort = effort;
        if (failures < 2)
            define_class(searchers[omp_get_thread_num()], &definitions[k]);
        failures += isinf(definitions[k].cost) ? 1 : 0;
    }
    bool done = definitions;
    for (uint32_t k = 0; k < count; k++)
        done = done && !definitions[k].effort.seeded.out_of_memory;
    done = done && adopt_if_better(model, definitions, effort.budget);
    pool_free(&pool);
    return done;
}

bool try_evident_definition(Model *model, Searcher *const *searchers) {
    return search(model, searchers, evident_effort(model));
}

// Sets make wide rules, which can lead the covering astray.
static bool search_without_sets(Model *model, Searcher *const *searchers) {
    Effort effort = growth_effort(model);
    effort.no_sets = true;
    return search(model, searchers, effort);
}

bool try_definition(Model *model, Searcher *const *searchers) {
    return search(model, searchers, growth_effort(model)) &&
           (!uses_sets(model) || search_without_sets(model, searchers)) &&
           search(model, searchers, seeded_effort(model));
}
