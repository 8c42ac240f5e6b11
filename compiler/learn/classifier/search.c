// Grows a new rule.
#include "compiler/learn/classifier/search.h"

#include "support/bits.h"

#include <string.h>

enum { IDLE_STEPS = 2 }; // terms that gain little, tried in the hope that the next will

Searcher *searcher_new(Pool *pool, const Model *model) {
    const Dataset *data = model->data;
    const size_t room = data->words * 64 + LIST_SLACK;
    Searcher *searcher = POOL_NEW(pool, Searcher, 1);
    if (!searcher)
        return NULL;
    searcher->model = model;
    workspace_start(&searcher->workspace, pool, data);
    searcher->sample.rows = POOL_NEW(pool, uint32_t, room);
    searcher->sample.amounts = POOL_NEW(pool, int32_t, room);
    for (uint32_t i = 0; i < MAX_TERMS; i++)
        searcher->misses[i] = POOL_NEW(pool, uint64_t, data->words);
    searcher->trial_cover = POOL_NEW(pool, uint64_t, data->words);
    searcher->spare = POOL_NEW(pool, uint64_t, data->words);
    searcher->keyed = POOL_NEW(pool, Keyed, 2 * room);
    searcher->banned = POOL_NEW(pool, bool, data->features.count);
    return pool->failed ? NULL : searcher;
}

static Floor class_floor(const Dataset *data, const Class *class) {
    const Options *options = data->task->options;
    const double sampled = (double)data->row_count / data->example_count;
    return (Floor){(uint32_t)ceil(options->min_support * sampled),
                   class_share_floor(options->class_share, class_rows(class))};
}

Query searcher_query(const Searcher *searcher, uint32_t class, double unit) {
    const Dataset *data = searcher->model->data;
    return (Query){.data = data,
                   .class = &data->classes.items[class],
                   .price = searcher->model->price / unit,
                   .panel_count = data->near_panels,
                   .floor = class_floor(data, &data->classes.items[class])};
}

Sieve searcher_sieve(const Searcher *searcher, const Attempt *attempt, double largest) {
    const Model *model = searcher->model;
    const Dataset *data = model->data;
    const double grain = model->tuning.grain * fmax(1, attempt->expected / (10 * model->price));
    // All the amounts together stay far inside 32 bits.
    const double unit = data->row_count * fmax(1, largest) * 0x1p-29;
    return (Sieve){.grain = (float)clamp(grain, unit, fmax(1, largest)),
                   .unit = (float)unit,
                   .salt = attempt->salt,
                   .keep_all =
                       floor_is_set(class_floor(data, &data->classes.items[attempt->class]))};
}

bool vote_is_allowed(const Model *model, const Vote *vote) {
    const Dataset *data = model->data;
    const Class *class = &data->classes.items[vote->class];
    const Floor floor = class_floor(data, class);
    const uint64_t own = count_in_class(class, vote->cover),
                   all = bits_count(vote->cover, data->words);
    return premise_is_anchored(data, &vote->premise, NO_INDEX) && own >= floor.class_rows &&
           all >= floor.rows && own * data->row_count > all * class_rows(class);
}

// Keeps the rows of the sample that the term accepts, and returns their sums.
static Sums narrow_sample(const Dataset *data, Sample *sample, const Term *term) {
    const uint8_t *bins = data->features.items[term->feature].bins;
    uint32_t kept = 0;
    for (uint32_t i = 0, count = sample->count; i < count; i++) {
        const uint32_t row = sample->rows[i];
        sample->rows[kept] = row;
        sample->amounts[kept] = sample->amounts[i];
        kept += bits_has(term->bins.bits, bins[row]);
    }
    sample->count = kept;
    Sums sums = 0;
    for (uint32_t i = 0; i < kept; i++)
        sums += sums_of(sample->amounts[i]);
    return sums;
}

static Choice best_addition(Searcher *searcher, const Query *query, double score_to_beat) {
    Choice choice = {.score = score_to_beat};
    const Panel *panels = query->data->panels.items;
    for (uint32_t i = 0; i < query->panel_count; i++) {
        const Panel *panel = &panels[i];
        histogram_fill(&searcher->histogram, NULL, query, panel, &searcher->sample);
        histogram_scan(&searcher->histogram, query, panel, &choice);
    }
    return choice;
}

// The best first term, once the features of the `failures` better ones are set aside.
static Choice choose_opening(Searcher *searcher, Query query, uint32_t failures) {
    memset(searcher->banned, 0, query.data->features.count * sizeof(bool));
    query.no_modifier = true;
    query.banned = searcher->banned;
    Choice choice = best_addition(searcher, &query, -INFINITY);
    for (uint32_t i = 0; i < failures && choice.found; i++) {
        searcher->banned[choice.term.feature] = true;
        choice = (Choice){.score = -INFINITY};
        if (query.panel_count == 1)
            histogram_scan(&searcher->histogram, &query, query.data->panels.items, &choice);
        else
            choice = best_addition(searcher, &query, -INFINITY);
    }
    return choice;
}

void grow_premise(Searcher *searcher, uint32_t opening, Query query, Premise *premise) {
    const uint32_t max_terms = searcher->model->tuning.max_terms;
    if (premise->count == max_terms)
        return;
    Choice choice = premise->count ? best_addition(searcher, &query, -INFINITY)
                                   : choose_opening(searcher, query, opening);
    double score = 0;
    for (uint32_t idle = 0; choice.found;) {
        const uint32_t rows = searcher->sample.count;
        const Sums sums = narrow_sample(query.data, &searcher->sample, &choice.term);
        if (searcher->sample.count == rows && premise->count)
            break;
        premise_add(query.data, premise, &choice.term);
        idle += query_score(&query, sums) < score + query.price * 0.5;
        score = query_score(&query, sums);
        if (!sums_against(sums) || premise->count == max_terms || idle > IDLE_STEPS)
            break;
        choice = best_addition(searcher, &query, score - query.price);
    }
}

static Query sample_residuals(Searcher *searcher, const Attempt *attempt) {
    const Model *model = searcher->model;
    const Dataset *data = model->data;
    Workspace *workspace = &searcher->workspace;
    model_gather(model, workspace, attempt->class, model->all_rows, NULL);
    const double total =
        KERNEL_PICK(data->kernel, measure_residuals)(&workspace->shares, workspace->values);
    const Class *class = &data->classes.items[attempt->class];
    for (uint32_t row = class->first; attempt->conclusions && row < class->end; row++)
        if (attempt->conclusions[row] >= data->task->options->coverage)
            workspace->values[row] = 0;
    Sieve sieve = searcher_sieve(searcher, attempt, 1);
    sieve.grain = (float)fmax(sieve.unit, fmin(sieve.grain, total / 512));
    KERNEL_PICK(data->kernel, sift_rows)
    (&searcher->sample, &workspace->shares, workspace->values, &sieve);
    return searcher_query(searcher, attempt->class, sieve.unit);
}

// Cuts the premise back to its worthiest beginning. Short ones cost most to weigh, so it stops
// once they have clearly begun to get worse.
static void keep_best_prefix(Searcher *searcher, Vote *vote) {
    const Dataset *data = searcher->model->data;
    for (uint32_t i = 0; i < vote->premise.count; i++) {
        term_cover(data, &vote->premise.terms[i], searcher->misses[i]);
        if (i)
            bits_and(searcher->misses[i], searcher->misses[i - 1], data->words);
    }
    Vote trial = *vote;
    for (; trial.premise.count &&
           trial.premise.count + 2 >= (vote->worth > -INFINITY ? vote->premise.count : 0);
         trial.premise.count--) {
        trial.cover = searcher->misses[trial.premise.count - 1];
        model_weigh(searcher->model, &searcher->workspace, &trial, NULL);
        if (trial.worth > vote->worth) {
            vote->premise.count = trial.premise.count;
            vote->weight = trial.weight;
            vote->worth = trial.worth;
        }
    }
    if (vote->premise.count)
        memcpy(vote->cover, searcher->misses[vote->premise.count - 1],
               data->words * sizeof(uint64_t));
}

void propose_vote(Searcher *searcher, const Attempt *attempt, Vote *vote) {
    *vote = (Vote){.class = attempt->class, .weight = 2, .worth = -INFINITY, .cover = vote->cover};
    Query query = sample_residuals(searcher, attempt);
    // Now and then, and after a failure, look at the features that are usually left out.
    const bool wide = query.panel_count < query.data->panels.count;
    if (attempt->failures || (attempt->searches & (attempt->searches - 1)) == 0)
        query.panel_count = query.data->panels.count;
    // Single values can lead where sets do not; revision may still widen them.
    query.no_sets = attempt->searches == 0;
    grow_premise(searcher, attempt->failures - (wide && attempt->failures), query, &vote->premise);
    keep_best_prefix(searcher, vote);
    // Revision seldom makes up for more than two conditions.
    if (vote->weight > 0 && vote->worth > -2 * searcher->model->price)
        revise_vote(searcher, attempt, vote, NULL);
}
