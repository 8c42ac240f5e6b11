// Improves a rule by local search.
//
// At a fixed weight, a rule's gain is a plain sum over the rows that it covers. One move changes
// one term, so only rows that fail at most one term can matter, and one pass over those prices
// every addition, removal and swap at once.
#include "compiler/learn/classifier/search.h"

#include "support/bits.h"

#include <string.h>

enum { MOST_MOVES = 8 };

typedef struct Revision {
    Searcher *searcher;
    const Dataset *data;
    Vote *vote;
    const Vote *original;
    Query query;
    Sample covered, missed[MAX_TERMS]; // by that term alone
} Revision;

typedef struct Move {
    double gain;      // in amounts
    uint32_t removed; // NO_INDEX for none
    Choice added;
} Move;

static void find_misses(const Revision *revision) {
    const Premise *premise = &revision->vote->premise;
    const size_t words = revision->data->words;
    uint64_t *const *misses = revision->searcher->misses;
    uint64_t *restrict once = revision->searcher->trial_cover, *restrict twice =
                                                                   revision->searcher->spare;
    for (size_t word = 0; word < words; word++)
        once[word] = twice[word] = ~revision->searcher->model->all_rows[word];
    for (uint32_t i = 0; i < premise->count; i++) {
        uint64_t *restrict met = misses[i];
        term_cover(revision->data, &premise->terms[i], met);
        for (size_t word = 0; word < words; word++) {
            twice[word] |= once[word] & ~met[word];
            once[word] |= ~met[word];
        }
    }
    for (uint32_t i = 0; i < premise->count; i++) {
        uint64_t *restrict met = misses[i];
        for (size_t word = 0; word < words; word++)
            met[word] = ~(met[word] | twice[word]);
    }
}

// Samples the gains of some rows into the room after the sample `previous`.
static Sample sample_gains(const Revision *revision, const uint64_t *rows, const Sieve *sieve,
                           const Sample *previous) {
    Workspace *workspace = &revision->searcher->workspace;
    const Kernel kernel = revision->data->kernel;
    model_gather(revision->searcher->model, workspace, revision->vote->class, rows,
                 revision->original);
    KERNEL_PICK(kernel, measure_gains)
    (&workspace->shares, (float)steady_exp(revision->vote->weight), workspace->values);
    Sample sample = {0, previous->rows + previous->count, previous->amounts + previous->count};
    KERNEL_PICK(kernel, sift_rows)(&sample, &workspace->shares, workspace->values, sieve);
    return sample;
}

static void sample_neighbourhood(Revision *revision, const Attempt *attempt) {
    Searcher *searcher = revision->searcher;
    const Vote *vote = revision->vote;
    Attempt own = *attempt;
    own.expected = vote->worth;
    const Sieve sieve = searcher_sieve(searcher, &own, vote->weight);
    revision->query = searcher_query(searcher, vote->class, sieve.unit);
    revision->query.of_gains = true;
    find_misses(revision);
    searcher->sample.count = 0;
    revision->covered = sample_gains(revision, vote->cover, &sieve, &searcher->sample);
    for (uint32_t i = 0; i < vote->premise.count; i++)
        revision->missed[i] = sample_gains(revision, searcher->misses[i], &sieve,
                                           i ? &revision->missed[i - 1] : &revision->covered);
}

static double sample_total(const Sample *sample) {
    int64_t total = 0;
    for (uint32_t i = 0; i < sample->count; i++)
        total += sample->amounts[i];
    return (double)total;
}

static void consider_removals(const Revision *revision, Move *best) {
    const Premise *premise = &revision->vote->premise;
    for (uint32_t i = 0; i < premise->count; i++) {
        const double gain =
            sample_total(&revision->missed[i]) + revision->query.price * premise->terms[i].cost;
        if (gain > best->gain && premise_is_anchored(revision->data, premise, i))
            *best = (Move){.gain = gain, .removed = i};
    }
}

// `level` is the score at which a new term would gain nothing.
static void consider_terms(Histogram *histogram, const Query *query, const Panel *panel,
                           uint32_t removed, double level, Move *best) {
    Choice choice = {.score = level + best->gain};
    histogram_scan(histogram, query, panel, &choice);
    if (choice.found)
        *best = (Move){choice.score - level, removed, choice};
}

static void consider_panel(const Revision *revision, const Panel *panel, Move *best) {
    Searcher *searcher = revision->searcher;
    const Premise *premise = &revision->vote->premise;
    Query query = revision->query;
    histogram_fill(&searcher->base, NULL, &query, panel, &revision->covered);
    const double level = (double)sums_net(searcher->base.amounts.total);
    if (premise->count < searcher->model->tuning.max_terms)
        consider_terms(&searcher->base, &query, panel, NO_INDEX, level, best);
    for (uint32_t i = 0; i < premise->count; i++) {
        query.no_modifier = !premise_is_anchored(revision->data, premise, i);
        histogram_fill(&searcher->histogram, &searcher->base, &query, panel, &revision->missed[i]);
        consider_terms(&searcher->histogram, &query, panel, i,
                       level - query.price * premise->terms[i].cost, best);
    }
}

// Appends the rows in the bins around a threshold, in the order of the scale.
static uint32_t list_near_cut(const Revision *revision, const Term *term, const Sample *sample,
                              const BinSet *near, Keyed *out) {
    const Feature *feature = &revision->data->features.items[term->feature];
    uint32_t count = 0;
    for (uint32_t i = 0; i < sample->count; i++)
        if (bits_has(near->bits, feature->bins[sample->rows[i]]))
            out[count++] = (Keyed){feature_position(revision->data, feature, sample->rows[i]),
                                   (uint32_t)sample->amounts[i]};
    return count;
}

// Looks for a better place for a threshold inside the bins next to it.
static void consider_shift(const Revision *revision, uint32_t index, Move *best) {
    const Term *term = &revision->vote->premise.terms[index];
    const Feature *feature = &revision->data->features.items[term->feature];
    BinSet near = {0};
    for (uint32_t bin = term->cut_bin - (term->cut_bin > FIRST_BIN); bin <= term->cut_bin; bin++)
        if (feature->low[bin] < feature->high[bin])
            bits_add(near.bits, bin);
    if (!bits_count(near.bits, COUNT_OF(near.bits)))
        return;
    Keyed *rows = revision->searcher->keyed;
    uint32_t count = list_near_cut(revision, term, &revision->covered, &near, rows);
    count += list_near_cut(revision, term, &revision->missed[index], &near, rows + count);
    sort_keyed(rows, rows + count, count);
    const double sign = term->kind == TERM_AT_MOST ? 1 : -1;
    double gain = -revision->query.price * 0.1, top = best->gain, cut = NAN;
    for (uint32_t i = 0; i < count && rows[i].key <= term->cut; i++)
        gain -= sign * (int32_t)rows[i].item;
    for (uint32_t i = 0; i + 1 < count; i++) {
        gain += sign * (int32_t)rows[i].item;
        if (gain > top && rows[i].key < rows[i + 1].key)
            top = gain, cut = rows[i].key;
    }
    if (!isnan(cut))
        *best = (Move){
            top, index, {0, true, term_threshold(revision->data, term->feature, term->kind, cut)}};
}

static Move best_move(const Revision *revision) {
    const Premise *premise = &revision->vote->premise;
    Move best = {.gain = revision->query.price * 0.05, .removed = NO_INDEX};
    consider_removals(revision, &best);
    for (uint32_t i = 0; i < revision->query.panel_count; i++)
        consider_panel(revision, &revision->data->panels.items[i], &best);
    for (uint32_t i = 0; i < premise->count; i++)
        if (term_is_threshold(&premise->terms[i]))
            consider_shift(revision, i, &best);
    return best;
}

// The move was chosen on a sample, so it stands only if all the rows bear it out.
static bool try_move(const Revision *revision, const Move *move) {
    Searcher *searcher = revision->searcher;
    const size_t words = revision->data->words;
    Vote *vote = revision->vote, trial = *vote;
    trial.cover = memcpy(searcher->trial_cover, vote->cover, words * sizeof(uint64_t));
    if (move->removed != NO_INDEX) {
        premise_remove(&trial.premise, move->removed);
        bits_or(trial.cover, searcher->misses[move->removed], words);
    }
    if (move->added.found) {
        premise_add(revision->data, &trial.premise, &move->added.term);
        term_cover(revision->data, &move->added.term, searcher->spare);
        bits_and(trial.cover, searcher->spare, words);
    }
    model_weigh(searcher->model, &searcher->workspace, &trial, revision->original);
    if (trial.worth <= vote->worth || !vote_is_allowed(searcher->model, &trial))
        return false;
    trial.cover = memcpy(vote->cover, trial.cover, words * sizeof(uint64_t));
    *vote = trial;
    return true;
}

bool revise_vote(Searcher *searcher, const Attempt *attempt, Vote *vote, const Vote *original) {
    Revision revision = {searcher, searcher->model->data, vote, .original = original};
    uint32_t moves = 0;
    for (; moves < MOST_MOVES; moves++) {
        sample_neighbourhood(&revision, attempt);
        const Move move = best_move(&revision);
        if ((move.removed == NO_INDEX && !move.added.found) || !try_move(&revision, &move))
            break;
    }
    return moves > 0;
}
