// Cases: the engine and its explanations.
#include "compiler/library/library.h"

#include "compiler/input/language/validity.h"
#include "compiler/input/table/cases.h"
#include "compiler/run/explain.h"
#include "runtime/formula.h"
#include "runtime/numeral.h"

#include <stdlib.h>

struct charade_case {
    Pool pool;
    const RuleSystem *system;
    Engine *engine;
    Datum *given, *last_given; // as it is now, and as the last run saw it
    const Outcome *outcome;
    Explainer explainer;
    Text explanation;
    locale_t plain;
};

charade_case *charade_case_new(const charade_session *session, const charade_model *model) {
    charade_case *item = calloc(1, sizeof *item);
    if (!item)
        return NULL;
    item->system = &model->problem.system;
    item->explainer =
        (Explainer){.plan = &model->plan, .min_certainty = session->options.min_certainty};
    item->engine = engine_new(&model->plan, session->options.min_certainty);
    item->given = unknown_case(&item->pool, item->system);
    item->last_given = unknown_case(&item->pool, item->system);
    item->plain = duplocale(session->plain);
    if (item->engine && item->plain && !item->pool.failed)
        return item;
    charade_case_free(item);
    return NULL;
}

void charade_case_free(charade_case *item) {
    if (!item)
        return;
    if (item->plain)
        freelocale(item->plain);
    text_free(&item->explanation);
    explainer_free(&item->explainer);
    engine_free(item->engine);
    pool_free(&item->pool);
    free(item);
}

void charade_clear(charade_case *item) {
    for (uint32_t a = 0; a < item->system->attributes.count; a++)
        item->given[a] = UNKNOWN_DATUM;
}

charade_status charade_set_text(charade_case *item, uint32_t attribute, const char *text) {
    if (attribute >= item->system->attributes.count)
        return CHARADE_BAD_CALL;
    Datum *datum = &item->given[attribute];
    const locale_t host = uselocale(item->plain);
    const bool known = text && require_given(attribute_at(item->system, attribute), text, datum,
                                             NOWHERE, &(Diagnostics){0});
    uselocale(host);
    if (!known)
        *datum = UNKNOWN_DATUM;
    return known || !text ? CHARADE_OK : CHARADE_FAILED;
}

// False if the number is neither unknown nor a value.
static inline bool read_number(const Attribute *attribute, double number, Datum *datum) {
    if (attribute->kind == ATTRIBUTE_NUMBER)
        *datum = isnan(number) ? UNKNOWN_DATUM : (Datum){.number = finite_number(number)};
    else if (number >= 0 && number < attribute->values.count && number == (uint32_t)number)
        *datum = (Datum){.value = (uint32_t)number};
    else
        *datum = UNKNOWN_DATUM;
    return datum_is_known(*datum) || isnan(number);
}

charade_status charade_set_number(charade_case *item, uint32_t attribute, double number) {
    if (attribute >= item->system->attributes.count)
        return CHARADE_BAD_CALL;
    return read_number(attribute_at(item->system, attribute), number, &item->given[attribute])
               ? CHARADE_OK
               : CHARADE_FAILED;
}

static void run_last_given(charade_case *item) {
    case_hide_goals(item->system, item->last_given);
    case_derive(item->system, item->last_given);
    item->outcome = engine_run(item->engine, item->last_given);
}

bool charade_run(charade_case *item) {
    memcpy(item->last_given, item->given, item->system->attributes.count * sizeof(Datum));
    run_last_given(item);
    return !item->outcome->conflict;
}

charade_answer charade_answer_for(const charade_case *item, uint32_t attribute) {
    charade_answer result = {.value = CHARADE_NONE, .number = NAN};
    if (!item->outcome || attribute >= item->system->attributes.count)
        return result;
    const Answer *answer = &item->outcome->answers[attribute];
    const Attribute *declared = attribute_at(item->system, attribute);
    result.known = datum_is_known(answer->datum);
    result.conflict = answer->conflict;
    result.certainty = fmax(answer_certainty(answer), 0); // NaN becomes 0
    if (result.known && declared->kind == ATTRIBUTE_NUMBER) {
        result.number = answer->datum.number;
    } else if (result.known) {
        result.value = answer->datum.value;
        result.label = declared->values.items[result.value].name;
    }
    return result;
}

double value_probability(const Answer *answer, const Attribute *goal, uint32_t value) {
    if (!attribute_has_probabilities(goal) || value >= goal->values.count)
        return NAN;
    const Value *range = &goal->values.items[value];
    double sum = 0;
    for (uint32_t leaf = range->first_leaf; leaf <= range->last_leaf; leaf++)
        sum += answer_probability(answer, goal, leaf);
    return sum;
}

double charade_probability(const charade_case *item, uint32_t attribute, uint32_t value) {
    if (!item->outcome || attribute >= item->system->attributes.count)
        return NAN;
    return value_probability(&item->outcome->answers[attribute],
                             attribute_at(item->system, attribute), value);
}

const char *charade_explain(charade_case *item) {
    if (!item->outcome)
        return NULL;
    const locale_t host = uselocale(item->plain);
    explain_outcome(&item->explainer, text_clear(&item->explanation), item->last_given,
                    item->outcome);
    uselocale(host);
    if (!item->explanation.failed)
        return text_string(&item->explanation);
    // Failure is sticky, so both start afresh for the next call.
    const Explainer fresh = {.plan = item->explainer.plan,
                             .min_certainty = item->explainer.min_certainty};
    explainer_free(&item->explainer);
    item->explainer = fresh;
    text_free(&item->explanation);
    return NULL;
}

charade_status charade_run_rows(charade_case *item, const double *rows, size_t count,
                                uint32_t attribute, charade_answer *answers) {
    const uint32_t width = item->system->attributes.count;
    if (attribute >= width)
        return CHARADE_BAD_CALL;
    bool all_values = true;
    for (size_t row = 0; row < count; row++, rows += width) {
        for (uint32_t a = 0; a < width; a++)
            all_values &=
                read_number(attribute_at(item->system, a), rows[a], &item->last_given[a]) ||
                system_is_goal(item->system, a) || attribute_at(item->system, a)->formula;
        run_last_given(item);
        answers[row] = charade_answer_for(item, attribute);
    }
    return all_values ? CHARADE_OK : CHARADE_FAILED;
}
