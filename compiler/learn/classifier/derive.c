// Chooses derived attributes. The classifier is offered every difference, ratio and product of the
// numbers that matter most; of those that it takes up, each must then pay for its declaration.
#include "compiler/learn/classifier/classifier.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "compiler/learn/classifier/train/train.h"
#include "compiler/problem/monotone.h"
#include "runtime/formula.h"
#include "support/limits.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

typedef struct Deriver {
    Problem sample; // some of the examples, with the candidates declared
    uint32_t goal;
    uint32_t first; // candidate among the attributes
    bool *barred;   // for each attribute
    double *uses;   // for each attribute: the weight of the last model's rules on it
    double choice;  // of a condition, in nats, with no candidate offered
    Watch *watch;
} Deriver;

static void count_uses(const Model *model, double *uses) {
    const Dataset *data = model->data;
    memset(uses, 0, data->task->system->attributes.count * sizeof *uses);
    for (const Logit *logit = model->logits; logit < model->logits + data->logit_count; logit++)
        for (uint32_t i = 0; i < logit->votes.count; i++) {
            const Vote *vote = logit->votes.items[i];
            const double worth =
                fabs(logit->weights.items[i]) * sqrt(sum_over(data, data->masses, vote->cover));
            for (uint32_t j = 0; j < vote->premise.count; j++)
                uses[data->features.items[vote->premise.items[j].feature].attribute] += worth;
        }
}

// The loss to expect of a model that does without the barred attributes. NaN when memory ran out.
static double try_attributes(Deriver *deriver) {
    Task task;
    Dataset data = {0};
    Model model = {0};
    double loss = 0;
    bool ok = task_prepare(&task, &deriver->sample, &deriver->sample.system, deriver->goal);
    uint32_t kept = 0;
    LIST_FOR_EACH (const uint32_t, attribute, &task.attributes)
        if (!deriver->barred[*attribute])
            task.attributes.items[kept++] = *attribute;
    task.attributes.count = kept;
    task.candidate_count = deriver->sample.system.attributes.count - deriver->first;
    ok = ok && dataset_choose_rows(&data, &task);
    data.watch = deriver->watch;
    if (ok && data.classes.count > 1 && data.classes.count <= MAX_CLASSES) {
        ok = dataset_add_features(&data) && dataset_scale_masses(&data) &&
             train_on_labels(&model, &data, &loss);
        if (ok)
            count_uses(&model, deriver->uses);
        deriver->choice = task.candidate_count ? deriver->choice : data.choice;
    }
    loss += ok && model.logits ? DERIVING_CAUTION * model_cost(&model) * deriver->choice : 0;
    model_free(&model);
    pool_free(&data.pool);
    pool_free(&task.pool);
    return ok ? loss : (double)NAN;
}

// The unbarred attribute from `first` on that is used most, or least. NO_INDEX if there is none.
static uint32_t most_used(const Deriver *deriver, uint32_t first, const bool *barred, double sign) {
    uint32_t best = NO_INDEX;
    for (uint32_t i = first; i < deriver->sample.system.attributes.count; i++)
        if (!barred[i] &&
            (best == NO_INDEX || sign * deriver->uses[i] > sign * deriver->uses[best]))
            best = i;
    return best;
}

static void offer_pair(Problem *sample, uint32_t left, uint32_t right) {
    static const FormulaKind kinds[] = {FORMULA_SUBTRACT, FORMULA_DIVIDE, FORMULA_MULTIPLY};
    RuleSystem *system = &sample->system;
    const unsigned dates =
        attribute_at(system, left)->is_date + attribute_at(system, right)->is_date;
    for (size_t i = 0; i < (dates == 0 ? COUNT_OF(kinds) : dates == 2) && !system->pool.failed;
         i++) {
        const uint32_t derived = system_derive(system, kinds[i], right, left);
        system->pool.failed |=
            derived == NO_INDEX || !examples_derive(&sample->examples, system, derived);
    }
}

// A monotone attribute is no operand, since a product or a ratio could turn it round.
static bool offer_candidates(Deriver *deriver) {
    Problem *sample = &deriver->sample;
    RuleSystem *system = &sample->system;
    Monotone monotone = {.goal = NO_INDEX};
    bool *passed = POOL_NEW(&system->pool, bool, deriver->first);
    if (!passed ||
        !monotone_resolve(&monotone, system, &sample->options, &system->pool, &(Diagnostics){0}))
        return !system->pool.failed; // a fault in the options is reported later
    for (uint32_t i = 0; i < deriver->first; i++)
        passed[i] = !may_be_operand(system, i) || !system_allows(system, i, deriver->goal) ||
                    (monotone.goal != NO_INDEX && monotone.directions[i]);
    uint32_t operands[MOST_OPERANDS], count = 0;
    for (uint32_t next;
         count < MOST_OPERANDS && (next = most_used(deriver, 0, passed, 1)) != NO_INDEX;)
        passed[operands[count++] = next] = true;
    qsort(operands, count, sizeof *operands, compare_indexes);
    for (uint32_t i = 0; i < count && system->attributes.count + 3 * count < MAX_ATTRIBUTES; i++)
        for (uint32_t j = 0; j < i; j++)
            offer_pair(sample, operands[j], operands[i]);
    return !system->pool.failed;
}

// Bars the candidates that the last model left unused, and returns how many remain.
static uint32_t bar_unused(Deriver *deriver) {
    uint32_t left = 0;
    for (uint32_t i = deriver->first; i < deriver->sample.system.attributes.count; i++)
        left += !(deriver->barred[i] |= deriver->uses[i] == 0);
    return left;
}

// Backward elimination, the least used first. False when memory ran out.
static bool choose_candidates(Deriver *deriver, double plain_loss) {
    const uint32_t count = deriver->sample.system.attributes.count;
    const double price = DECLARATION_COST * deriver->choice;
    if (isnan(try_attributes(deriver)))
        return false;
    for (uint32_t left = bar_unused(deriver); left > MOST_DERIVED; left--)
        deriver->barred[most_used(deriver, deriver->first, deriver->barred, -1)] = true;
    double loss = try_attributes(deriver);
    bool *settled =
        pool_copy(&deriver->sample.system.pool, deriver->barred, count, sizeof *settled);
    uint32_t kept = 0;
    for (uint32_t next; settled && !isnan(loss) &&
                        (next = most_used(deriver, deriver->first, settled, -1)) != NO_INDEX;) {
        settled[next] = deriver->barred[next] = true;
        const double without = try_attributes(deriver);
        deriver->barred[next] = !(without > loss + price);
        kept += !deriver->barred[next];
        loss = deriver->barred[next] ? without : loss;
    }
    if (loss + kept * price >= plain_loss)
        memset(deriver->barred + deriver->first, true, count - deriver->first);
    return settled && !isnan(loss);
}

static bool take_sample(Problem *sample, const Problem *problem) {
    const uint32_t count = problem->examples.count, wanted = smaller(count, DERIVING_ROWS);
    uint32_t *rows = system_copy(&sample->system, &problem->system)
                         ? POOL_NEW(&sample->system.pool, uint32_t, wanted)
                         : NULL;
    Random random = {0};
    for (uint32_t row = 0, taken = 0; rows && taken < wanted; row++)
        if (random_below(&random, count - row) < wanted - taken)
            rows[taken++] = row;
    return rows && examples_select(&sample->examples, &problem->examples, rows, wanted);
}

static bool derive_for(Problem *problem, uint32_t goal, Watch *watch) {
    Deriver deriver = {{.options = problem->options},
                       goal,
                       .first = problem->system.attributes.count,
                       .watch = watch};
    const RuleSystem *system = &deriver.sample.system;
    const size_t room = deriver.first + 3 * MOST_OPERANDS * MOST_OPERANDS / 2;
    bool ok = take_sample(&deriver.sample, problem);
    deriver.barred = POOL_NEW(&deriver.sample.system.pool, bool, room);
    deriver.uses = POOL_NEW(&deriver.sample.system.pool, double, room);
    const double plain_loss = ok && !system->pool.failed ? try_attributes(&deriver) : (double)NAN;
    ok = !isnan(plain_loss) && offer_candidates(&deriver) &&
         (system->attributes.count == deriver.first || choose_candidates(&deriver, plain_loss));
    for (uint32_t i = deriver.first; ok && i < system->attributes.count; i++) {
        if (deriver.barred[i])
            continue;
        const Formula *formula = attribute_at(system, i)->formula;
        const uint32_t derived = system_derive(&problem->system, formula->kind,
                                               formula->left->attribute, formula->right->attribute);
        ok = derived != NO_INDEX && examples_derive(&problem->examples, &problem->system, derived);
    }
    problem_free(&deriver.sample);
    return ok;
}

bool derive_attributes(Problem *problem, Watch *watch) {
    LIST_FOR_EACH (const uint32_t, goal, &problem->system.goals)
        if (attribute_at(&problem->system, *goal)->kind != ATTRIBUTE_NUMBER &&
            !derive_for(problem, *goal, watch))
            return false;
    return true;
}

bool drop_unused_derived(Problem *problem, uint32_t first) {
    RuleSystem *system = &problem->system;
    bool *unused = POOL_NEW(&system->pool, bool, system->attributes.count);
    for (uint32_t i = first; unused && i < system->attributes.count; i++)
        unused[i] = true;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; unused && i < rule->premise_count; i++)
            unused[rule->premise[i].attribute] = false;
    // A later goal's may be computed from an earlier one's.
    for (uint32_t i = system->attributes.count; unused && i-- > first;) {
        const Formula *formula = attribute_at(system, i)->formula;
        if (!unused[i])
            unused[formula->left->attribute] = unused[formula->right->attribute] = false;
    }
    return unused && problem_remove_attributes(problem, unused);
}
