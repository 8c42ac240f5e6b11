#include "compiler/learn/classifier/train/definition.h"

#include "compiler/learn/classifier/train/cover.h"

#include <math.h>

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

// Whether to prefer a cover, which promises the loss `own`. Of two definitions the shorter wins,
// and the second to be tried needs a rule more, since its default is not the commonest class.
static bool is_better_cover(const Model *cover, double own, const Model *model, double loss) {
    const double saved = model_cost(model) - model_cost(cover);
    if (!cover->objective.definition)
        return own < loss;
    return model->objective.definition ? saved > BLANK_COST
                                       : own < loss + DEFINITION_FAVOUR * (saved + DEFINITION_LEAD);
}

static bool try_cover(Workspace *work, Model *model, uint32_t default_class, double *loss,
                      double rival_loss) {
    const Dataset *data = model->data;
    const double favour = DEFINITION_FAVOUR * (model_cost(model) + DEFINITION_LEAD);
    CoverBudget budget = {COVER_SLACK * specified_cost(data),
                          COVER_SLACK * fmin(*loss + favour, rival_loss), true};
    Objective objective = objective_on_labels(data);
    objective.lone_prior = data->logit_count > 1;
    Model cover;
    bool ok = model_start(&cover, data, &objective);
    if (ok && cover_classes(work, &cover, default_class, &budget)) {
        const bool exact = budget.exact;
        cover.objective = exact ? objective_of_definition(data) : objective;
        ok = select_rules(work, &cover, 0);
        // One with exceptions is only a start, worth a search if it is already near.
        if (ok && !exact && expected_loss(work, &cover) < COVER_SLACK * *loss)
            ok = select_rules(work, &cover, 1);
        const bool believed =
            exact && !data->evidence && model_cost(&cover) <= specified_cost(data);
        const double own = !ok || believed ? 0 : expected_loss(work, &cover);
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

bool try_covers(Workspace *work, Model *model, double *loss, double rival_loss) {
    const Dataset *data = model->data;
    const uint32_t commonest = commonest_class(data);
    return data->features.count > COVERED_FEATURES ||
           (data->whole_rows > COVERED_ROWS && model->noise > COVERED_NOISE) ||
           (try_cover(work, model, commonest, loss, rival_loss) &&
            (data->classes.count > 2 || try_cover(work, model, !commonest, loss, rival_loss)));
}
