// Compares a target's responses with the engine's outcomes, and says how they differ.
#include "compiler/verify/trial.h"
#include "runtime/phrase.h"
#include "support/matcher.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { MAX_DISAGREEMENTS_SHOWN = 5 };

// A weight that is off by one moves a probability by far more than this share of it.
static const double PROBABILITY_TOLERANCE = 1e-9;

// C in a narrower type of number works out its probabilities in floats, or in billionths.
static const double NARROW_PROBABILITY_ERROR = 2e-6;

static bool probabilities_agree(NumberType type, double a, double b) {
    const double error =
        type == NUMBER_DOUBLE ? PROBABILITY_TOLERANCE * fmax(a, b) : NARROW_PROBABILITY_ERROR;
    return isnan(a) || isnan(b) ? isnan(a) && isnan(b) : fabs(a - b) <= error;
}

static void phrase_probabilities(Text *text, double target, double expected) {
    text_format(text, " is %s in the target", isnan(target) ? "absent" : number_text(target).text);
    text_format(text, " but %s in charade",
                isnan(expected) ? "absent" : number_text(expected).text);
}

static void find_other_probability(NumberType type, const Attribute *goal, const Reply *reply,
                                   const Answer *answer, Text *text) {
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++) {
        const double expected = answer_probability(answer, goal, leaf);
        if (probabilities_agree(type, reply->probabilities[leaf], expected))
            continue;
        text_format(text, "P(%s=%s)", goal->name, goal->values.items[leaf].name);
        phrase_probabilities(text, reply->probabilities[leaf], expected);
        return;
    }
    if (!probabilities_agree(type, reply->certainty, answer_certainty(answer))) {
        text_format(text, "the certainty of %s", goal->name);
        phrase_probabilities(text, reply->certainty, answer_certainty(answer));
    }
}

static bool replies_agree(const Attribute *attribute, Reply a, Reply b) {
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER && datum_is_known(a.datum);
    return a.datum.value == b.datum.value && (!is_number || a.datum.number == b.datum.number) &&
           a.conflict == b.conflict && a.weight == b.weight;
}

static void phrase_reply(Text *text, const Attribute *attribute, Reply reply) {
    if (!datum_is_known(reply.datum))
        text_add(text, "unknown");
    else if (attribute->kind == ATTRIBUTE_NUMBER)
        text_add(text, attribute_number_text(attribute, reply.datum.number).text);
    else if (reply.datum.value < attribute->values.count)
        phrase_name(text, attribute->values.items[reply.datum.value].name);
    else
        text_add(text, "an undeclared value");
    if (reply.conflict)
        text_add(text, " (a conflict)");
    if (reply.weight)
        text_format(text, " (weight %" PRIu64 ")", reply.weight);
}

// Says in `text` how the response differs from the outcome, or leaves it empty.
static void find_difference(const Trial *trial, const Response *response, const Outcome *outcome,
                            Text *text) {
    if (!response->answered) {
        text_add(text, "the target gives no answer");
        return;
    }
    for (uint32_t i = 0; i < trial->plan->outputs.count; i++) {
        const uint32_t output = trial->plan->outputs.items[i];
        const Attribute *attribute = attribute_at(trial->plan->system, output);
        const Answer *answer = &outcome->answers[output];
        const Reply *reply = &response->replies[i];
        const bool by_probability = trial->gives_probabilities && reply->probabilities;
        const Datum datum = {answer->datum.value,
                             number_type_nearest(trial->settings.number, answer->datum.number)};
        const Reply expected = {datum, answer->conflict,
                                .weight = by_probability ? reply->weight : answer->weight};
        if (replies_agree(attribute, expected, *reply)) {
            if (by_probability)
                find_other_probability(trial->settings.number, attribute, reply, answer, text);
            if (text->length)
                return;
            continue;
        }
        phrase_name(text, attribute->name);
        text_add(text, " is ");
        phrase_reply(text, attribute, *reply);
        text_add(text, " in the target but ");
        phrase_reply(text, attribute, expected);
        text_add(text, " in charade");
        return;
    }
    Response expected = {0};
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        trial_fired(&expected, outcome->fired[i]);
    if (response->conflict != outcome->conflict)
        text_format(text, "only %s finds a conflict", outcome->conflict ? "charade" : "the target");
    else if (trial->lists_rules && response->fired_digest != expected.fired_digest)
        text_add(text, "the target fires other rules than charade");
}

// An engine may round a decimal to a neighbouring double, which matters only if an answer changes.
static bool readings_agree(const Attribute *attribute, Datum a, Datum b) {
    return a.value == b.value && (attribute->kind != ATTRIBUTE_NUMBER || !datum_is_known(a) ||
                                  fabs(a.number - b.number) <= FLT_EPSILON * fabs(a.number));
}

// Says in `text` which cell the target misread, or leaves it empty.
static void find_misreading(Trial *trial, uint32_t row, const Datum *given, Text *text) {
    const RuleSystem *system = trial->plan->system;
    const Datum *readings = trial->responses[row].readings;
    for (uint32_t a = 0; readings && a < system->attributes.count && !text->length; a++) {
        const Attribute *attribute = attribute_at(system, a);
        if (readings_agree(attribute, given[a], readings[a]))
            continue;
        text_format(text, "the cell '%s' of '%s' is ", excerpt(trial_cell(trial, row, a)).text,
                    attribute->name);
        phrase_reply(text, attribute, (Reply){.datum = readings[a]});
        text_add(text, " in the target but ");
        phrase_reply(text, attribute, (Reply){.datum = given[a]});
        text_add(text, " in charade");
        if (attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date &&
            strpbrk(trial_cell(trial, row, a), ",.") && !system_setting(system, "decimal"))
            text_add(text,
                     "; to say what a comma or point means, give the rules an `option decimal`");
    }
}

bool trial_expect_readings(Trial *trial) {
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        Datum *readings = POOL_NEW(&trial->pool, Datum, trial->plan->system->attributes.count);
        if (!readings)
            return report_out_of_memory(trial->diagnostics);
        trial_case(trial, row, readings);
        trial->responses[row].readings = readings;
    }
    return true;
}

bool trial_compare(Trial *trial) {
    const RuleSystem *system = trial->plan->system;
    Datum *given = POOL_NEW(&trial->pool, Datum, system->attributes.count);
    Engine *engine = given && !trial->pool.failed ? engine_new(trial->plan, 0) : NULL;
    if (!engine)
        return report_out_of_memory(trial->diagnostics);
    Text text = {0};
    const uint32_t count = trial->cases->count;
    const Severity severity = trial->is_advisory ? SEVERITY_WARNING : SEVERITY_ERROR;
    uint32_t wrong = 0;
    for (uint32_t row = 0; row < count; row++) {
        trial_case(trial, row, given);
        find_misreading(trial, row, given, text_clear(&text));
        const bool misread = text.length;
        if (!misread)
            find_difference(trial, &trial->responses[row], engine_run(engine, given), &text);
        if (!text.length || ++wrong > MAX_DISAGREEMENTS_SHOWN)
            continue;
        if (!misread) {
            text_add(&text, ", on the case: ");
            phrase_case(&text, system, given);
        }
        report(trial->diagnostics, severity, examples_location(trial->cases, row), "%s",
               text_string(&text));
    }
    const bool out_of_memory = text.failed;
    text_free(&text);
    engine_free(engine);
    if (out_of_memory)
        return report_out_of_memory(trial->diagnostics);
    if (wrong)
        report(trial->diagnostics, severity, NOWHERE, "%s disagrees on %u of %u case%s%s%s",
               trial->engine, wrong, count, plural(count), trial->form ? ", " : "",
               trial->form ? trial->form : "");
    return !wrong || trial->is_advisory;
}

bool trial_clear_responses(Trial *trial) {
    const size_t width = trial->plan->outputs.count, count = trial->cases->count;
    trial->responses = POOL_NEW(&trial->pool, Response, count);
    Reply *replies = POOL_NEW(&trial->pool, Reply, count * width);
    if (!trial->responses || !replies)
        return report_out_of_memory(trial->diagnostics);
    for (size_t i = 0; i < count * width; i++) {
        const uint32_t output = trial->plan->outputs.items[i % width];
        const Attribute *goal = attribute_at(trial->plan->system, output);
        replies[i] = (Reply){UNKNOWN_DATUM, .certainty = NAN};
        if (!plan_gives_probabilities(trial->plan, output))
            continue;
        replies[i].probabilities = POOL_NEW(&trial->pool, double, goal->leaf_count);
        if (!replies[i].probabilities)
            return report_out_of_memory(trial->diagnostics);
        for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
            replies[i].probabilities[leaf] = NAN;
    }
    for (size_t row = 0; row < count; row++)
        trial->responses[row].replies = replies + row * width;
    return true;
}
