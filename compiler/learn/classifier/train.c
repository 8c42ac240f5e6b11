// Searches run in batches against a model that stands still; their results are then weighed again
// and taken in a fixed order. Batches do not depend on the threads, so neither does the model.
#include "compiler/learn/classifier/train.h"

#include "compiler/learn/classifier/caution.h"
#include "support/bits.h"
#include "support/random.h"

#include <omp.h>
#include <string.h>

enum { BATCH = 32, CYCLES = 2 };

typedef struct Job {
    Attempt attempt;
    Vote vote;
    uint32_t revised; // the index of the model's vote
    bool changed;
} Job;

typedef struct Trainer {
    Pool pool;
    Model *model;
    Searcher **searchers; // for each thread
    Attempt *attempts;    // for each class
    Job jobs[BATCH];
    uint8_t *conclusions; // NULL without --coverage
    Caution caution;
    Random random;
    Diagnostics *diagnostics;
} Trainer;

static bool trainer_start(Trainer *trainer) {
    const Dataset *data = trainer->model->data;
    Pool *pool = &trainer->pool;
    trainer->searchers = POOL_NEW(pool, Searcher *, data->threads);
    trainer->attempts = POOL_NEW(pool, Attempt, data->classes.count);
    if (data->task->options->coverage)
        trainer->conclusions = POOL_NEW(pool, uint8_t, data->row_count);
    for (uint32_t i = 0; i < BATCH; i++)
        trainer->jobs[i].vote.cover = POOL_NEW(pool, uint64_t, data->words);
    for (uint32_t i = 0; !pool->failed && i < data->threads; i++)
        trainer->searchers[i] = searcher_new(pool, trainer->model);
    for (uint32_t k = 0; !pool->failed && k < data->classes.count; k++)
        trainer->attempts[k] = (Attempt){.class = k,
                                         .expected = class_rows(&data->classes.items[k]) / 4.0,
                                         .conclusions = trainer->conclusions};
    return !pool->failed;
}

static bool has_twin(const Model *model, const Vote *vote, uint32_t itself) {
    for (uint32_t i = 0; i < model->votes.count; i++) {
        const Vote *other = &model->votes.items[i];
        if (i != itself && other->class == vote->class &&
            !memcmp(other->cover, vote->cover, model->data->words * sizeof(uint64_t)))
            return true;
    }
    return false;
}

static bool take_proposal(Trainer *trainer, Vote *vote) {
    Model *model = trainer->model;
    const uint32_t coverage = model->data->task->options->coverage;
    Attempt *attempt = &trainer->attempts[vote->class];
    attempt->searches++;
    if (vote->worth <= 0 || !vote_is_allowed(model, vote) ||
        (coverage && !vote_is_wanted(model, vote, trainer->conclusions, coverage)) ||
        has_twin(model, vote, NO_INDEX)) {
        // A coarse sample may have hidden a small gain.
        attempt->failures += attempt->expected < 20 * model->price;
        attempt->expected = 0;
        return true;
    }
    model_weigh(model, &model->workspace, vote, NULL);
    if (vote->worth <= 0)
        return true; // a better proposal of this batch did its work
    attempt->failures = 0;
    attempt->expected = vote->worth;
    return model_add(model, vote);
}

static bool propose_batch(Trainer *trainer, uint32_t count) {
#pragma omp parallel for schedule(dynamic) num_threads(model_threads(trainer->model))
    for (uint32_t i = 0; i < count; i++)
        propose_vote(trainer->searchers[omp_get_thread_num()], &trainer->jobs[i].attempt,
                     &trainer->jobs[i].vote);
    Keyed order[BATCH], spare[BATCH];
    for (uint32_t i = 0; i < count; i++)
        order[i] = (Keyed){-trainer->jobs[i].vote.worth, i};
    sort_keyed(order, spare, count);
    for (uint32_t i = 0; i < count; i++)
        if (!take_proposal(trainer, &trainer->jobs[order[i].item].vote))
            return false;
    return true;
}

// One search for each class that is not resting. Sets `searched` to their number.
static bool propose_round(Trainer *trainer, uint32_t *searched) {
    const Model *model = trainer->model;
    const uint32_t classes = model->data->classes.count;
    if (trainer->conclusions)
        count_conclusions(model, trainer->conclusions);
    *searched = 0;
    for (uint32_t next = 0; next < classes;) {
        uint32_t count = 0;
        for (; next < classes && count < BATCH; next++) {
            trainer->attempts[next].salt = (uint32_t)random_bits(&trainer->random);
            if (trainer->attempts[next].failures < model->tuning.patience)
                trainer->jobs[count++].attempt = trainer->attempts[next];
        }
        if (!propose_batch(trainer, count))
            return false;
        *searched += count;
    }
    return true;
}

static void run_revision(const Trainer *trainer, Searcher *searcher, Job *job) {
    const Model *model = trainer->model;
    const Vote *original = &model->votes.items[job->revised];
    uint64_t *cover = memcpy(job->vote.cover, original->cover, model->data->words * sizeof *cover);
    job->vote = *original;
    job->vote.cover = cover;
    model_weigh(model, &searcher->workspace, &job->vote, original);
    job->changed =
        job->vote.weight > 0 && revise_vote(searcher, &job->attempt, &job->vote, original);
}

static void take_revision(Model *model, Job *job) {
    Vote *original = &model->votes.items[job->revised], refitted = *original;
    original->settled = !job->changed;
    if (!job->changed) {
        original->worth = job->vote.worth;
        return;
    }
    model_weigh(model, &model->workspace, &refitted, original);
    model_weigh(model, &model->workspace, &job->vote, original);
    if (job->vote.worth > refitted.worth && !has_twin(model, &job->vote, job->revised))
        model_replace(model, job->revised, &job->vote);
}

static void revise_batch(Trainer *trainer, uint32_t count) {
#pragma omp parallel for schedule(dynamic) num_threads(model_threads(trainer->model))
    for (uint32_t i = 0; i < count; i++)
        run_revision(trainer, trainer->searchers[omp_get_thread_num()], &trainer->jobs[i]);
    for (uint32_t i = 0; i < count; i++)
        take_revision(trainer->model, &trainer->jobs[i]);
}

static void revise_all(Trainer *trainer) {
    Model *model = trainer->model;
    // Rules of one class are each revised in ignorance of the others' changes, so few go together.
    const uint32_t batch = (uint32_t)clamp(model->votes.count / 8.0, 1, BATCH / 2.0) * 2;
    for (uint32_t next = 0; next < model->votes.count;) {
        uint32_t count = 0;
        for (; next < model->votes.count && count < batch; next++) {
            Vote *vote = &model->votes.items[next];
            if (!vote->settled || model->tuning.thorough) {
                Job *job = &trainer->jobs[count++];
                job->revised = next;
                job->attempt = (Attempt){.class = vote->class,
                                         .salt = (uint32_t)random_bits(&trainer->random)};
            }
            vote->settled = false;
        }
        revise_batch(trainer, count);
    }
}

static void settle(Model *model, uint32_t sweeps) {
    while (sweeps-- && model_refit(model) > 0.05)
        continue;
}

static int compare_votes(const void *a, const void *b) {
    const Vote *x = a, *y = b;
    if (x->class != y->class)
        return x->class < y->class ? -1 : 1;
    return x->serial < y->serial ? -1 : 1;
}

static void consolidate(Trainer *trainer) {
    caution_apply(&trainer->caution, trainer->model);
    // Taken class by class, the votes find their odds in the cache.
    if (trainer->model->votes.count)
        qsort(trainer->model->votes.items, trainer->model->votes.count, sizeof(Vote),
              compare_votes);
    settle(trainer->model, 2);
    revise_all(trainer);
    prune_votes(trainer->model);
}

// Adds rules until no class finds one, consolidating whenever the model has grown by two thirds.
static bool grow(Trainer *trainer, uint32_t cycle) {
    Model *model = trainer->model;
    const uint32_t classes = model->data->classes.count;
    for (uint32_t k = 0; k < classes; k++)
        trainer->attempts[k].failures = 0;
    caution_apply(&trainer->caution, model);
    uint32_t added = 0, searched = 1, crowded = 0, rounds = 0;
    while (searched && crowded < 2) {
        const uint32_t before = model->votes.count;
        if (!propose_round(trainer, &searched))
            return false;
        added += model->votes.count - before;
        model_fit_priors(model);
        caution_apply(&trainer->caution, model);
        // The end cannot be foreseen, so the bar slows as the rounds go by.
        rounds++;
        report_progress(trainer->diagnostics, "learning",
                        (cycle + rounds / (rounds + 20.0)) / CYCLES);
        if (searched && added >= 4 && added >= model->votes.count * 0.4) {
            crowded += model->votes.count > most_votes(model);
            consolidate(trainer);
            added = 0;
        }
    }
    return true;
}

static bool weigh_evidence(Trainer *trainer) {
    Model *model = trainer->model;
    for (uint32_t cycle = 0; cycle < CYCLES; cycle++) {
        if (!grow(trainer, cycle))
            return false;
        caution_measure(&trainer->caution, model);
        consolidate(trainer);
    }
    caution_measure(&trainer->caution, model);
    consolidate(trainer);
    settle(model, 3);
    if (!try_definition(model, trainer->searchers))
        return false;
    return model->is_definition ||
           (trim_model(model) && rescue_rare_classes(model, trainer->searchers[0]));
}

bool train_model(Model *model, Diagnostics *diagnostics) {
    Trainer trainer = {.model = model, .diagnostics = diagnostics};
    const bool done = trainer_start(&trainer) && try_evident_definition(model, trainer.searchers) &&
                      (model->is_definition || weigh_evidence(&trainer));
    report_progress(diagnostics, "learning", 1);
    pool_free(&trainer.pool);
    return done;
}
