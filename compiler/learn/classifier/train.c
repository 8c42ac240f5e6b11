// The selector runs on the labels. It runs again from a cover, if there is a short one, and on a
// teacher's probabilities, if the table is small and the teacher predicts better than either.
#include "compiler/learn/classifier/train.h"

#include "compiler/learn/classifier/numeric.h"
#include "compiler/learn/classifier/starts.h"
#include "compiler/learn/classifier/window.h"

static bool is_taught(const Dataset *data) {
    return (double)data->whole_rows * data->logit_count <= size_of(data)->taught_scores;
}

static double price_unit(const Dataset *data) {
    return data->choice * steady_power(data->mass / data->logit_count / 1000, PRICE_GROWTH) *
           sqrt(fmax(1, data->mass / MANY_ROWS));
}

static Objective objective_on_labels(const Dataset *data) {
    const double unit = price_unit(data);
    return (Objective){
        data->labels,
        fmax(size_of(data)->least_price, unit * size_of(data)->price),
        unit * fmax(size_of(data)->noise_price, is_taught(data) ? size_of(data)->taught_price : 0),
        size_of(data)->ridge,
        .noise_ridge = size_of(data)->noise_ridge * (is_taught(data) ? TAUGHT_RIDGE : 1),
        .least_price =
            size_of(data)->least_price * TALL_PRICE * steady_log(data->mass / TALL_ROWS)};
}

static double student_price(const Dataset *data) {
    return (data->task->options->points ? SCORECARD_PRICE : 1) * size_of(data)->student_price *
           steady_power(fmax(data->mass, STUDENT_ROWS) / 1000, STUDENT_GROWTH);
}

static bool fit_model(Workshop *shop, Model *model, const Dataset *data, Objective objective) {
    Pool pool = model->pool; // it may hold the targets
    model->pool = (Pool){0};
    model_free(model);
    const bool started = model_start(model, data, &objective);
    pool_adopt(&model->pool, &pool);
    return started && select_rules(shop, model, size_of(data)->patience);
}

// The loss to expect on as many new rows.
static double expected_loss(Workshop *shop, const Model *model) {
    const Dataset *data = model->data;
    Solver *solver = &shop->selectors->solver;
    float *gains = shop->proposers->gains;
    double loss = 0;
    for (uint32_t logit = 0; logit < data->logit_count; logit++) {
        solver_attach(solver, model, logit);
        // Each row's error shows in two of several logits.
        loss += solver->fit.loss.total / (data->logit_count > 1 ? 2 : 1);
        for (uint32_t i = logit_has_prior(solver->logit); i < solver->fit.count; i++) {
            const Vote *vote = solver->fit.votes[i];
            KERNEL_PICK(data->kernel, measure_gains)
            (gains, solver->fit.probabilities, &solver->labels, vote->cover,
             solver->fit.weights[i]);
            loss += premise_optimism(data, &vote->premise, sum_over(data, gains, vote->cover));
        }
    }
    return loss;
}

// A table that lists every case, or one for each class, states a concept and is no sample of one.
// So an exact cover of it is right, if it costs no more than this.
static double specified_cost(const Dataset *data) {
    double cases = 1;
    LIST_FOR_EACH (const Feature, feature, &data->features)
        cases = fmin(cases * (feature->level_count - 1), UINT32_MAX);
    return data->whole_rows <= 2 * data->classes.count ? INFINITY
           : cases <= data->whole_rows                 ? TRUTH_TABLE_COST
                                                       : FREE_LENGTH / data->choice;
}

static Objective objective_of_definition(const Dataset *data) {
    const double scale = fmin(1, data->mass / data->classes.count / COVER_RIDGE_ROWS);
    return (Objective){data->labels, objective_on_labels(data).price * scale,
                       .ridge = COVER_RIDGE * scale, .definition = true,
                       .lone_prior = data->logit_count > 1};
}

// Whether to prefer a cover, which promises the loss `own`. Of two definitions the shorter wins,
// and the second to be tried needs a rule more, since its default is not the commonest class.
static bool is_better_cover(const Model *cover, double own, const Model *model, double loss) {
    const double saved = model_cost(model) - model_cost(cover);
    if (!cover->objective.definition)
        return own < loss;
    return model->objective.definition ? saved > BLANK_COST
                                       : own < loss + DEFINITION_FAVOUR * (saved + DEFINITION_LEAD);
}

// Replaces the model by a better cover, and then lowers `loss` to what that promises.
static bool try_cover(Workshop *shop, Model *model, uint32_t default_class, double *loss,
                      double teacher_loss) {
    const Dataset *data = model->data;
    const double favour = DEFINITION_FAVOUR * (model_cost(model) + DEFINITION_LEAD);
    CoverBudget budget = {COVER_SLACK * specified_cost(data),
                          COVER_SLACK * fmin(*loss + favour, teacher_loss), true};
    Objective objective = objective_on_labels(data);
    objective.lone_prior = data->logit_count > 1;
    Model cover;
    bool ok = model_start(&cover, data, &objective);
    if (ok && cover_classes(shop, &cover, default_class, &budget)) {
        const bool exact = budget.exact;
        cover.objective = exact ? objective_of_definition(data) : objective;
        ok = select_rules(shop, &cover, 0);
        // One with exceptions is only a start, worth a search if it is already near.
        if (ok && !exact && expected_loss(shop, &cover) < COVER_SLACK * *loss)
            ok = select_rules(shop, &cover, 1);
        const bool believed =
            exact && !data->evidence && model_cost(&cover) <= specified_cost(data);
        const double own = !ok || believed ? 0 : expected_loss(shop, &cover);
        if (ok && (is_better_cover(&cover, own, model, *loss) ||
                   (believed && *loss > 0 && !model->objective.definition))) {
            const Model beaten = *model;
            *model = cover;
            cover = beaten;
            *loss = fmin(*loss, own);
        }
    }
    ok = ok && !model_failed(&cover);
    model_free(&cover);
    return ok;
}

static bool try_covers(Workshop *shop, Model *model, double *loss, double teacher_loss) {
    const Dataset *data = model->data;
    const uint32_t commonest = commonest_class(data);
    return data->features.count > COVERED_FEATURES ||
           (data->whole_rows > COVERED_ROWS && model->noise > COVERED_NOISE) ||
           (try_cover(shop, model, commonest, loss, teacher_loss) &&
            (data->classes.count > 2 || try_cover(shop, model, !commonest, loss, teacher_loss)));
}

static uint32_t prior_count(const Model *model) {
    const Dataset *data = model->data;
    const uint32_t leaves = attribute_at(data->task->system, data->task->goal)->leaf_count;
    return model->objective.lone_prior ? 1 : data->classes.count - (leaves == data->classes.count);
}

static bool keep_within(Workshop *shop, Model *model, uint32_t max_rules) {
    const Dataset *data = model->data;
    if (model_rule_count(model) + prior_count(model) <= max_rules)
        return true;
    Objective frugal = model->objective;
    frugal.lone_prior = data->logit_count > 1 && max_rules < RULES_PER_PRIOR * data->classes.count;
    return (frugal.lone_prior <= model->objective.lone_prior ||
            fit_model(shop, model, data, frugal)) &&
           limit_rules(shop, model, max_rules - smaller(max_rules, prior_count(model)),
                       size_of(data)->patience);
}

// Whether the rules stand well clear of the price. Real tables have rules of every strength, so a
// gap under the weakest means a sharp concept, and that what a lower price would buy is noise.
static bool is_sharp(Workshop *shop, const Model *model) {
    Solver *solver = &shop->selectors->solver;
    double marginal = 0;
    for (uint32_t logit = 0; logit < model->data->logit_count; logit++) {
        solver_load(solver, model, logit);
        for (uint32_t i = logit_has_prior(solver->logit); i < solver->fit.count; i++) {
            const double cost = solver->fit.votes[i]->cost;
            marginal +=
                solver_removal_gain(solver, i) > -SHARP_GAP * model->price * cost ? cost : 0;
        }
    }
    return marginal < MARGINAL_SHARE * model_cost(model);
}

// At a price that chance cannot pay.
static bool fit_strictly(Workshop *shop, Model *model, Dataset *data) {
    Objective strict = objective_on_labels(data);
    const double highest = strict.price + strict.noise_price;
    strict.price = fmax(STRICT_PRICE * data->choice, highest);
    strict.noise_price = 0;
    dataset_price_values(data, highest);
    return model_start(model, data, &strict) && select_rules(shop, model, 1);
}

// Strictly, and then at the usual price unless the concept is sharp.
static bool fit_labels(Workshop *shop, Model *model, Dataset *data, double *loss) {
    bool ok = fit_strictly(shop, model, data);
    const bool sharp = ok && is_sharp(shop, model);
    if (!sharp)
        model->objective = objective_on_labels(data);
    // Weak signal in much noise is the teacher's to find.
    if (sharp || !is_taught(data) || model->noise < TAUGHT_NOISE)
        ok = ok && select_rules(shop, model, size_of(data)->patience);
    *loss = ok ? expected_loss(shop, model) : 0;
    return ok;
}

// The model of the labels, or else an empty one with the targets of a teacher that predicts better.
static bool choose_start(Workshop *shop, Model *model, Dataset *data) {
    double loss;
    dataset_list_slots(data);
    if (!fit_labels(shop, model, data, &loss))
        return false;
    Teacher teacher = {.loss = INFINITY};
    Pool pool = {0};
    bool ok = !is_taught(data) || teacher_fit(&teacher, &pool, data);
    const double negligible = TEACHER_MARGIN + NEGLIGIBLE_LOSS * null_loss(data);
    ok = ok && try_covers(shop, model, &loss, teacher.loss + negligible);
    if (ok && teacher.loss + (model->objective.definition ? negligible : -TEACHER_MARGIN) < loss) {
        const Objective objective = {teacher.targets, student_price(data), .ridge = STUDENT_RIDGE};
        model_free(model);
        dataset_price_values(data, objective.price / TEACHER_CHANCE);
        ok = model_start(model, data, &objective);
        pool_adopt(&model->pool, &pool);
    }
    pool_free(&pool);
    return ok;
}

// Round 0 is a pilot on a small sample, which is worth only its own rows. Round 1 starts afresh,
// and later ones go on from `model`, which is of the whole table.
static bool fit_window(const Window *window, uint32_t round, Model *model, Dataset *whole) {
    Dataset part;
    Workshop shop = {0};
    Model own = {0};
    bool ok = window_open(window, &part);
    if (ok && round == 0)
        dataset_discount(&part);
    if (ok)
        dataset_list_slots(&part);
    ok = ok && workshop_start(&shop, &part) &&
         (round == 0   ? fit_strictly(&shop, &own, &part)
          : round == 1 ? choose_start(&shop, &own, &part)
                       : model_transfer(&own, &part, model) && model_score_all(&own) &&
                             select_rules(&shop, &own, 1));
    model_free(model);
    for (uint32_t i = 0; ok && i < whole->features.count; i++)
        whole->features.items[i].cost = part.features.items[i].cost;
    ok = ok && model_transfer(model, whole, &own);
    model_free(&own);
    workshop_free(&shop);
    pool_free(&part.pool);
    return ok;
}

// As choose_start, by windows as far as they serve.
static bool search_table(Workshop *shop, Model *model, Dataset *data) {
    if (!window_may_help(data))
        return choose_start(shop, model, data);
    Window window;
    bool ok = window_start(&window, data), settled = false;
    uint32_t round = 0;
    for (; ok && round < MOST_WINDOWS; round++) {
        ok = fit_window(&window, round, model, data);
        const double missed = ok ? window_judge(&window, model) : 0;
        settled = round && missed <= WINDOW_TOLERANCE * model->price;
        if (!ok || settled || !window_widen(&window))
            break;
    }
    pool_free(&window.pool);
    if (ok && round == 0) {
        model_free(model);
        return choose_start(shop, model, data);
    }
    if (ok && !settled)
        dataset_list_slots(data);
    return ok && model_score_all(model) &&
           (settled || select_rules(shop, model, size_of(data)->patience));
}

static bool has_nothing_to_learn(const Dataset *data) {
    return data->classes.count < 2 || !data->features.count;
}

bool train_on_labels(Model *model, Dataset *data, double *loss) {
    *model = (Model){0};
    Workshop shop;
    dataset_list_slots(data);
    const bool ok = workshop_start(&shop, data) && fit_labels(&shop, model, data, loss);
    workshop_free(&shop);
    return ok;
}

bool train_guide(Model *model, Dataset *data) {
    *model = (Model){0};
    Workshop shop = {0};
    const bool ok = has_nothing_to_learn(data)
                        ? model_start(model, data, &(Objective){.targets = data->labels})
                        : workshop_start(&shop, data) && search_table(&shop, model, data);
    workshop_free(&shop);
    return ok;
}

Objective list_objective(const Dataset *data, const float *targets) {
    if (targets)
        return (Objective){targets, .price = LIST_STUDENT_PRICE * student_price(data)};
    const double unit = price_unit(data);
    return (Objective){data->labels,
                       fmax(size_of(data)->least_price, LIST_PRICE * unit * size_of(data)->price),
                       .noise_price = LIST_NOISE_PRICE * unit * size_of(data)->noise_price};
}

bool train_model(Model *model, Dataset *data, uint32_t max_rules) {
    const Options *options = data->task->options;
    *model = (Model){0};
    Workshop shop;
    bool ok = workshop_start(&shop, data);
    if (ok && has_nothing_to_learn(data)) {
        ok = model_start(model, data, &(Objective){.targets = data->labels, .price = 1});
    } else if (ok) {
        ok = search_table(&shop, model, data) &&
             (model->objective.targets == data->labels ||
              select_rules(&shop, model, size_of(data)->patience)) &&
             keep_within(&shop, model, max_rules) &&
             (!options->coverage || limit_coverage(&shop, model, options->coverage));
        if (ok && data->classes.count == 2 && !data->evidence && !options->coverage &&
            !model->objective.definition)
            orient_votes(&shop, model);
    }
    ok = ok && (!options->points || choose_points(&shop, model));
    workshop_free(&shop);
    return ok;
}
