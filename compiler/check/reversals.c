// Pairs of cases that break --increasing or --decreasing. The trend over all cases proves most
// systems at once. For the others each step from one value to a higher one is searched.
#include "compiler/check/reviewer.h"

#include "compiler/check/trend.h"
#include "runtime/flag.h"
#include "runtime/phrase.h"

#include <math.h>

// Each step gets a short search before any gets a long one.
static const uint64_t short_search_work = 2000000, attribute_work = 500000000;

// Adding up the same odds in another order can differ by this much.
static const double rounding = 1e-12;

typedef struct ReversalSearch {
    Reviewer *reviewer;
    Witness *witness;
    Trends trends;
    uint32_t goal, leaf;   // whose probability must not fall as the attribute rises
    IndexList cells;       // of the attribute, rising
    double probability[2]; // of the positive class, before and after
} ReversalSearch;

static bool may_fall(void *context, Split *split) {
    ReversalSearch *search = context;
    Forecast *forecast = &search->witness->forecast;
    if (!(trend_of_leaf(&search->trends, search->goal, search->leaf) & TREND_FALLS))
        return false;
    *split = trend_split(&search->trends, search->goal);
    if (!split_exists(*split))
        *split = forecast_split_concluders(forecast, search->goal, NULL, forecast->last_stage);
    return true;
}

// Leaves the raised case in the witness.
static bool falls(void *context) {
    ReversalSearch *search = context;
    const Trends *trends = &search->trends;
    const uint32_t positive = search->reviewer->monotone.positive;
    for (int raised = 0; raised < 2; raised++) {
        search->witness->data[trends->attribute] = box_datum(
            &trends->forecast->box, trends->attribute, raised ? trends->to : trends->from);
        const Outcome *outcome = witness_run(search->witness);
        if (outcome->conflict)
            return false;
        search->probability[raised] =
            answer_probability(&outcome->answers[search->goal],
                               attribute_at(search->reviewer->system, search->goal), positive);
    }
    const double gain = search->probability[1] - search->probability[0];
    return (search->leaf == positive ? gain : -gain) < -rounding;
}

// Fills the trace with the rules that fire on just one of the two cases.
static void trace_difference(ReversalSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const Trends *trends = &search->trends;
    const uint32_t count = reviewer->system->rules.count;
    bool *differs = POOL_NEW(&reviewer->scratch, bool, count);
    for (int raised = 0; differs && raised < 2; raised++) {
        search->witness->data[trends->attribute] = box_datum(
            &trends->forecast->box, trends->attribute, raised ? trends->from : trends->to);
        const Outcome *outcome = witness_run(search->witness);
        for (uint32_t i = 0; i < outcome->fired_count; i++)
            differs[outcome->fired[i]] = !differs[outcome->fired[i]];
    }
    reviewer->trace.count = 0;
    for (uint32_t rule = count; differs && rule--;)
        if (differs[rule])
            push_index(&reviewer->trace, rule);
}

static void report_reversal(ReversalSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const Trends *trends = &search->trends;
    const double *probability = search->probability;
    Text *text = finding_begin(reviewer, FINDING_REVERSAL);
    if (!text)
        return;
    trace_difference(search);
    int digits = 3;
    while (fabs(probability[1] - probability[0]) < pow(10, -digits))
        digits++;
    phrase_name(text, attribute_at(reviewer->system, trends->attribute)->name);
    text_format(text, " is not %s: through ",
                probability[1] < probability[0] ? "increasing" : "decreasing");
    word_rules(reviewer, text, &reviewer->trace);
    text_add(text, ", P(");
    phrase_datum(text, reviewer->system, search->goal,
                 (Datum){.value = reviewer->monotone.positive});
    text_format(text, ") is %.*f for (", digits, probability[0]);
    phrase_case(text, reviewer->system, search->witness->data);
    text_format(text, ") and %.*f for (", digits, probability[1]);
    search->witness->data[trends->attribute] =
        box_datum(&trends->forecast->box, trends->attribute, trends->to);
    phrase_case(text, reviewer->system, search->witness->data);
    text_add(text, ")");
    const IndexList *trace = &reviewer->trace;
    finding_end(reviewer, FINDING_REVERSAL,
                trace->count ? trace->items[trace->count - 1] : NO_INDEX, NO_INDEX);
}

// Whether every case has a probability, so that steps to the next cell add up to all others.
static bool always_answers(const ReversalSearch *search) {
    const Plan *plan = &search->reviewer->plan;
    const IndexList *rules = &plan->attributes[search->goal].evidence;
    const Attribute *goal = attribute_at(plan->system, search->goal);
    return !plan->can_conflict && rules->count &&
           (goal->calibrated ||
            !plan->system->rules.items[rules->items[rules->count - 1]].premise_count);
}

static WitnessResult search_steps(ReversalSearch *search, uint64_t step_work, uint64_t end) {
    Box *box = &search->witness->forecast.box;
    const WitnessQuery query = {
        .without_conflict = true, .is_open = may_fall, .accepts = falls, .context = search};
    const uint32_t count = search->cells.count, mark = box->trail.count;
    const uint32_t longest = always_answers(search) ? 1 : count;
    WitnessResult result = WITNESS_NONE;
    for (uint32_t length = 1; length <= longest; length++)
        for (uint32_t i = 0; i + length < count; i++) {
            if (box->work >= end)
                return WITNESS_CUT;
            search->trends.from = search->cells.items[i];
            search->trends.to = search->cells.items[i + length];
            box_fix(box, search->trends.attribute, search->trends.from);
            const uint64_t left = box->work < end ? end - box->work : 0;
            const WitnessResult step =
                witness_find(search->witness, &query, step_work < left ? step_work : left);
            box_undo(box, mark);
            if (step == WITNESS_FOUND)
                return step;
            result = step == WITNESS_CUT ? step : result;
        }
    return result;
}

static void list_cells(ReversalSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const Trends *trends = &search->trends;
    const uint32_t count = reviewer->plan.attributes[trends->attribute].cell_count;
    search->cells.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = trends->downward ? count - 1 - i : i;
        if (bits_has(trends->forecast->box.choices[trends->attribute].bits, cell))
            (void)LIST_PUSH(&reviewer->scratch, &search->cells, cell);
    }
}

static WitnessResult examine(ReversalSearch *search, uint32_t index) {
    Reviewer *reviewer = search->reviewer;
    const Attribute *attribute = attribute_at(reviewer->system, index);
    Box *box = &search->witness->forecast.box;
    // A flag may be declared with its true value first.
    const bool downward = attribute->kind == ATTRIBUTE_NOMINAL && flag_true_value(attribute) == 0;
    const bool increasing = (reviewer->monotone.directions[index] > 0) != downward;
    search->leaf = increasing ? reviewer->monotone.positive : 1 - reviewer->monotone.positive;
    trends_raise(&search->trends, index, downward);
    const uint32_t mark = box->trail.count;
    box_allow_cells(box, index); // an intermediate goal is raised as if the case gave it
    list_cells(search);
    const unsigned trend = trend_of_leaf(&search->trends, search->goal, search->leaf);
    box_undo(box, mark);
    if (!(trend & TREND_FALLS))
        return WITNESS_NONE;
    const uint64_t end = box->work + work_allowed(reviewer, attribute_work);
    const WitnessResult result = search_steps(search, short_search_work, end);
    return result == WITNESS_CUT ? search_steps(search, UINT64_MAX, end) : result;
}

bool find_reversals(Reviewer *reviewer) {
    ReversalSearch search = {
        .reviewer = reviewer, .witness = &reviewer->witness, .goal = reviewer->monotone.goal};
    if (!trends_open(&search.trends, &reviewer->witness.forecast, &reviewer->scratch))
        return false;
    uint32_t count = 0, settled = 0;
    for (uint32_t i = 0; i < reviewer->system->attributes.count; i++) {
        if (!reviewer->monotone.directions[i])
            continue;
        const WitnessResult result = examine(&search, i);
        if (result == WITNESS_FOUND)
            report_reversal(&search);
        count++;
        settled += result != WITNESS_CUT;
    }
    if (!count)
        survey_limit(reviewer, FINDING_REVERSAL, EXTENT_IRRELEVANT, NULL);
    else if (settled < count)
        survey_limit(
            reviewer, FINDING_REVERSAL, EXTENT_CUT,
            pool_format(reviewer->pool, "%u of %u attributes were settled", settled, count));
    return true;
}
