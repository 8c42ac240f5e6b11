// How far an exact system can be trusted. Rules are learned again without a sixth of the examples,
// and tried on all, which is what a fifth more examples would do to them.
#include "compiler/learn/exact/task.h"

#include "support/bits.h"

enum {
    FOLDS = 6,
    MOST_TRIED = 500, // rules of one fold
    // The estimate may take a part of the learner's work, or else so many steps. They are few if
    // the learner had no limits to choose, and so made just one search.
    WORK_PART = 16,
    FEW_STEPS = 1000000,
    MANY_STEPS = 300000000,
};

typedef struct Holdout {
    const ExactTask *task;
    Pool pool;
    uint64_t *cover;
    const uint64_t **known; // by attribute: the rows that give it; NULL until needed
    double tried, refuted;
} Holdout;

// A label too rare for the lexicon passes for unknown, if the attribute ever is.
static const uint64_t *known_rows(Holdout *holdout, uint32_t attribute) {
    const ExactTask *task = holdout->task;
    const Incidence *incidence = &task->incidence;
    if (holdout->known[attribute])
        return holdout->known[attribute];
    uint64_t *rows = POOL_NEW(&holdout->pool, uint64_t, incidence->row_words);
    if (rows && lexicon_has_unknown(&task->lexicon, task->problem, attribute))
        LIST_FOR_EACH (const uint32_t, descriptor, &task->theory.descriptors[attribute])
            bits_or(rows, incidence_column(incidence, *descriptor), incidence->row_words);
    else if (rows)
        bits_add_range(rows, 0, incidence->row_count);
    return holdout->known[attribute] = rows;
}

static bool is_refuted(Holdout *holdout, const Candidate *rule) {
    const Incidence *incidence = &holdout->task->incidence;
    incidence_cover(incidence, PREMISE(rule), holdout->cover);
    BITS_FOR_EACH (conclusion, CONCLUSIONS(rule, incidence->words), incidence->words) {
        const uint64_t *holds = incidence_column(incidence, conclusion);
        if (bits_within(holdout->cover, holds, incidence->row_words))
            continue;
        const uint64_t *known =
            known_rows(holdout, holdout->task->lexicon.descriptors[conclusion].attribute);
        for (size_t word = 0; known && word < incidence->row_words; word++)
            if (holdout->cover[word] & known[word] & ~holds[word])
                return true;
    }
    return false;
}

static bool try_fold(Holdout *holdout, const SearchRequest *request, uint32_t fold) {
    static const Budget unbounded = {UINT64_MAX, UINT32_MAX, UINT32_MAX};
    ExactTask part = *holdout->task;
    CandidateSet rules = {0};
    const bool ok = incidence_hold_out(&part.incidence, &holdout->task->incidence, &part.lexicon,
                                       fold, FOLDS, &holdout->pool) &&
                    learn_complete(&part, request, &unbounded, &rules) == SEARCH_DONE;
    const uint32_t step = rules.items.count / MOST_TRIED + 1;
    for (uint32_t i = 0; ok && i < rules.items.count; i += step) {
        const Candidate *rule = rules.items.items[i];
        const double weight = (double)step * (rule->length > 1 ? request->skipped + 1 : 1);
        holdout->tried += weight;
        holdout->refuted += is_refuted(holdout, rule) ? weight : 0;
    }
    pool_free(&rules.pool);
    return ok && !holdout->pool.failed;
}

bool estimate_refuted(const ExactTask *task, SearchLimits limits, uint64_t work, double *share) {
    const Options *options = &task->problem->options;
    const uint64_t steps = options->min_support && options->max_premise ? FEW_STEPS : MANY_STEPS;
    const uint64_t allowed = work / WORK_PART > steps ? work / WORK_PART : steps;
    // A fold costs at least the copying of the table.
    const uint64_t fold_work = work + task->incidence.row_words * 64 * task->lexicon.count;
    const SearchRequest request = {
        {limits.min_support - limits.min_support / FOLDS, limits.max_premise},
        .skipped = (uint32_t)(work / allowed)};
    Holdout holdout = {.task = task};
    holdout.cover = POOL_NEW(&holdout.pool, uint64_t, task->incidence.row_words);
    holdout.known =
        POOL_NEW(&holdout.pool, const uint64_t *, task->problem->system.attributes.count);
    bool ok = !holdout.pool.failed;
    for (uint32_t fold = 0; ok && fold < FOLDS && (!fold || (fold + 1) * fold_work <= allowed);
         fold++)
        ok = try_fold(&holdout, &request, fold);
    *share = holdout.tried > 0 ? holdout.refuted / holdout.tried : (double)NAN;
    pool_free(&holdout.pool);
    return ok;
}
