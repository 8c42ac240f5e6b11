// The selector runs on the labels. It runs again from a cover, if there is a short one, and on a
// teacher's probabilities, if the table is small and the teacher predicts better than either.
#include "compiler/learn/classifier/train/train.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "compiler/learn/classifier/train/adjust.h"
#include "compiler/learn/classifier/train/definition.h"
#include "compiler/learn/classifier/train/teacher.h"
#include "compiler/learn/classifier/train/window.h"

// Whether the rules stand well clear of the price. Real tables have rules of every strength, so a
// gap under the weakest means a sharp concept, and that what a lower price would buy is noise.
static bool is_sharp(Workspace *work, const Model *model) {
    Solver *solver = &work->selectors->solver;
    double marginal = 0;
    for (uint32_t logit = 0; logit < model->data->logit_count; logit++) {
        solver_load(solver, model, logit);
        for (uint32_t i = logit_has_prior(solver->logit); i < solver->fit.count; i++) {
            const double cost = solver->fit.votes[i]->cost;
            marginal +=
                solver_removal_gain(solver, i) > -SHARP_GAP * model->price * cost ? cost : 0;
        }
    }
    const double ample = model->data->tall ? fmin(1, null_loss(model->data) / AMPLE_LOSS) : 0;
    return marginal <
           MARGINAL_SHARE * model_cost(model) + TALL_MARGINAL * ample * (1 - model->noise);
}

static bool fit_strictly(Workspace *work, Model *model, Dataset *data) {
    const Objective usual = objective_on_labels(data), strict = strict_objective(data);
    dataset_price_values(data, usual.price + usual.noise_price);
    dataset_list_slots(data);
    return !data->pool.failed && model_start(model, data, &strict) && select_rules(work, model, 1);
}

// Strictly, and then at the usual price unless the concept is sharp.
static bool fit_labels(Workspace *work, Model *model, Dataset *data, double *loss) {
    if (!fit_strictly(work, model, data))
        return false;
    const bool sharp = is_sharp(work, model);
    if (!sharp)
        model->objective = objective_on_labels(data);
    // Weak signal in much noise is the teacher's to find.
    if ((sharp || !is_taught(data) || model->noise < TAUGHT_NOISE) &&
        !select_rules(work, model, size_of(data)->patience))
        return false;
    *loss = expected_loss(work, model);
    return true;
}

// The model of the labels, or else an empty one with the targets of a teacher that predicts better.
static bool search_rows(Workspace *work, Model *model, Dataset *data) {
    double loss;
    Teacher teacher = {.loss = INFINITY};
    const double negligible = TEACHER_MARGIN + NEGLIGIBLE_LOSS * null_loss(data);
    if (!fit_labels(work, model, data, &loss) ||
        (is_taught(data) && !teacher_fit(&teacher, data)) ||
        !try_covers(work, model, &loss, teacher.loss + negligible))
        return false;
    if (teacher.loss + (model->objective.definition ? negligible : -TEACHER_MARGIN) >= loss)
        return true;
    const Objective objective = objective_of_student(data, teacher.targets);
    dataset_price_values(data, objective.price / TEACHER_CHANCE);
    model_free(model);
    return model_start(model, data, &objective);
}

typedef enum Start {
    START_PILOT, // on a small sample, which is worth only its own rows
    START_AFRESH,
    START_FROM_MODEL,
} Start;

// Replaces the model, which is of the whole table, by one that is fitted to the window. Sets
// `intact` to whether all its rules are allowed on the whole.
static bool fit_window(const Window *window, Start start, Model *model, Dataset *whole,
                       bool *intact) {
    Dataset part;
    Workspace work = {0};
    Model own = {0};
    bool ok = window_open(window, &part) && workspace_start(&work, &part);
    if (ok && start == START_PILOT) {
        dataset_discount(&part);
        ok = fit_strictly(&work, &own, &part);
    } else if (ok && start == START_AFRESH) {
        ok = search_rows(&work, &own, &part);
    } else if (ok) {
        dataset_list_slots(&part);
        ok = !part.pool.failed && model_transfer(&own, &part, model) && model_score_all(&own) &&
             select_rules(&work, &own, 1);
    }
    for (uint32_t i = 0; ok && i < whole->features.count; i++)
        whole->features.items[i].cost = part.features.items[i].cost;
    model_free(model);
    ok = ok && model_transfer(model, whole, &own);
    *intact = ok && model_rule_count(model) == model_rule_count(&own);
    model_free(&own);
    workspace_free(&work);
    pool_free(&part.pool);
    return ok;
}

// A window that missed most of the doubt gave a false picture. And a definition is not searched
// further, since its low price would buy near copies of its rules.
static bool is_worth_continuing(const Window *window, const Model *model) {
    return window->missed <= MISLEADING_SHARE * window->doubt && !model->objective.definition;
}

// If the window grows too wide, or the rounds run out, the search goes on with all rows.
static bool search_windows(Workspace *work, Model *model, Dataset *data) {
    Window window;
    bool ok = window_start(&window, data), settled = false, intact = false;
    Start start = START_PILOT;
    for (uint32_t round = 0; ok && round < MOST_WINDOWS; round++) {
        ok = fit_window(&window, start, model, data, &intact);
        if (!ok)
            break;
        window_judge(&window, model);
        settled = round && window.missed <= WINDOW_TOLERANCE * model->price;
        start = round && is_worth_continuing(&window, model) ? START_FROM_MODEL : START_AFRESH;
        if (settled || !window_widen(&window))
            break;
    }
    pool_free(&window.pool);
    if (!ok || settled)
        return ok && model_score_all(model) && (intact || select_rules(work, model, 0));
    if (start == START_AFRESH) {
        model_free(model);
        return search_rows(work, model, data);
    }
    dataset_list_slots(data);
    return model_score_all(model) && select_rules(work, model, size_of(data)->patience);
}

static bool has_nothing_to_learn(const Dataset *data) {
    return data->classes.count < 2 || !data->features.count;
}

static bool search(Workspace *work, Model *model, Dataset *data) {
    if (has_nothing_to_learn(data))
        return model_start(model, data, &(Objective){.targets = data->labels, .price = 1});
    return (window_may_help(data) ? search_windows : search_rows)(work, model, data);
}

static uint32_t prior_count(const Model *model) {
    const Dataset *data = model->data;
    const uint32_t leaves = attribute_at(data->task->system, data->task->goal)->leaf_count;
    return model->objective.lone_prior ? 1 : data->classes.count - (leaves == data->classes.count);
}

static bool keep_within(Workspace *work, Model *model, uint32_t max_rules) {
    const Dataset *data = model->data;
    if (model_rule_count(model) + prior_count(model) <= max_rules)
        return true;
    if (!model->objective.lone_prior && data->logit_count > 1 &&
        max_rules < RULES_PER_PRIOR * data->classes.count) {
        Objective frugal = model->objective;
        frugal.lone_prior = true;
        model_free(model);
        if (!model_start(model, data, &frugal) ||
            !select_rules(work, model, size_of(data)->patience))
            return false;
    }
    return limit_rules(work, model, max_rules - smaller(max_rules, prior_count(model)));
}

static bool finish_rules(Workspace *work, Model *model, uint32_t max_rules) {
    const Dataset *data = model->data;
    const uint32_t coverage = data->task->options->coverage;
    const bool is_student = model->objective.targets != data->labels;
    if ((is_student && !select_rules(work, model, size_of(data)->patience)) ||
        !keep_within(work, model, max_rules) ||
        (coverage && !limit_coverage(work, model, coverage)))
        return false;
    if (data->classes.count == 2 && !data->evidence && !coverage && !model->objective.definition)
        orient_votes(work, model);
    return !model_failed(model);
}

bool train_model(Model *model, Dataset *data, uint32_t max_rules) {
    *model = (Model){0};
    Workspace work;
    const bool ok = workspace_start(&work, data) && search(&work, model, data) &&
                    (has_nothing_to_learn(data) || finish_rules(&work, model, max_rules)) &&
                    (!data->task->options->points || choose_points(&work, model));
    workspace_free(&work);
    return ok;
}

bool train_on_labels(Model *model, Dataset *data, double *loss) {
    *model = (Model){0};
    Workspace work;
    const bool ok = workspace_start(&work, data) && fit_labels(&work, model, data, loss);
    workspace_free(&work);
    return ok;
}

bool train_guide(Model *model, Dataset *data) {
    *model = (Model){0};
    Workspace work;
    const bool ok = workspace_start(&work, data) && search(&work, model, data);
    workspace_free(&work);
    return ok;
}
