// Examples on which the engine, with the goals hidden, misses the answer; and why.
#include "compiler/check/reviewer.h"

#include "runtime/engine.h"
#include "runtime/phrase.h"

enum { MAX_MATRIX_LEAVES = 500, MAX_ROWS_SCANNED = 20000000, ROWS_PER_POLL = 1024 };

typedef struct Grader {
    Reviewer *reviewer;
    Engine *engine;
    Datum *row;
    const Outcome *outcome;
    uint64_t rows_scanned;
    bool defines_concept; // the rules recognise one value of the goal, and say nothing of the rest
} Grader;

// The goals; with none, the attributes at which chaining ends. A number is graded only if
// rules conclude on it, and never a range.
static bool choose_goals(Reviewer *reviewer, IndexList *goals) {
    const RuleSystem *system = reviewer->system;
    const bool has_no_aim = method_is(system, "exact") || method_is(system, "kcnf") ||
                            method_is(system, "associations");
    LIST_FOR_EACH (const uint32_t, output, &reviewer->plan.outputs) {
        const PlanAttribute *planned = &reviewer->plan.attributes[*output];
        const Attribute *attribute = attribute_at(system, *output);
        if (system->goals.count ? !system_is_goal(system, *output)
                                : planned->readers.count || has_no_aim)
            continue;
        LIST_PUSH(&reviewer->scratch, goals, *output);
        const uint32_t leaves = attribute->leaf_count;
        if (attribute->kind == ATTRIBUTE_NUMBER && (planned->narrowed || !is_concluded(planned)))
            continue;
        Score score = {.attribute = *output};
        if (leaves && leaves <= MAX_MATRIX_LEAVES)
            score.confusion = POOL_NEW(reviewer->pool, uint32_t, leaves * (leaves + 1));
        LIST_PUSH(reviewer->pool, &reviewer->review->scores, score);
    }
    return !reviewer->scratch.failed && !reviewer->pool->failed;
}

// True if the answer is right, or none is called for.
static bool grade(const Grader *grader, Score *score, Datum given) {
    const Attribute *attribute = attribute_at(grader->reviewer->system, score->attribute);
    const Answer *answer = &grader->outcome->answers[score->attribute];
    const bool answered = datum_is_known(answer->datum);
    const uint32_t leaves = attribute->leaf_count;
    if (!datum_is_known(given) ||
        (grader->defines_concept && leaves > 2 && !answered && !answer->conflict))
        return true;
    if (score->confusion && given.value < leaves)
        score->confusion[given.value * (leaves + 1) +
                         (answer->datum.value < leaves ? answer->datum.value : leaves)]++;
    const bool right = answered && datum_within(attribute, answer->datum, given);
    const bool vague = !answered || datum_within(attribute, given, answer->datum);
    if (right)
        score->correct++;
    else if (vague)
        score->unanswered++;
    else
        score->wrong++;
    return right;
}

// Fills the trace with the fired rules that conclude on the goal; of evidence, that for the answer.
static void trace_fired(const Grader *grader, uint32_t goal) {
    Reviewer *reviewer = grader->reviewer;
    reviewer->trace.count = 0;
    for (uint32_t i = grader->outcome->fired_count; i--;) {
        const Rule *rule = &reviewer->system->rules.items[grader->outcome->fired[i]];
        if (rule_concludes_on(rule, goal) &&
            (rule_chains(rule) ||
             rule->conclusions->value == grader->outcome->answers[goal].datum.value))
            push_index(&reviewer->trace, grader->outcome->fired[i]);
    }
}

static void word_limits(const RuleSystem *system, Text *text) {
    static const char *const limits[] = {"min-support", "max-premise", "class-share"};
    const char *lead = " within ";
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const char *value = system_setting(system, limits[i]);
        if (value && (i || strcmp(value, "1") != 0)) {
            text_format(text, "%s%s %s", lead, limits[i], value);
            lead = ", ";
        }
    }
}

static void word_outcome(const Grader *grader, Text *text, uint32_t goal) {
    const Reviewer *reviewer = grader->reviewer;
    const Answer *answer = &grader->outcome->answers[goal];
    trace_fired(grader, goal);
    if (!reviewer->trace.count) {
        text_add(text, "no rule concludes on it");
        return;
    }
    if (datum_is_known(answer->datum)) {
        text_add(text, "it is given ");
        phrase_datum(text, reviewer->system, goal, answer->datum);
        text_add(text, " by ");
    } else {
        text_add(text, answer->conflict ? "there is a conflict between "
                                        : "several values are left open by ");
    }
    word_rules(reviewer, text, &reviewer->trace);
}

static void word_rival(const Reviewer *reviewer, Text *text, uint32_t row, uint32_t goal) {
    word_example(reviewer, text, row);
    text_add(text, " (");
    phrase_datum(text, reviewer->system, goal, examples_datum(reviewer->examples, row, goal));
    text_add(text, ")");
}

static uint32_t first_gap(const Reviewer *reviewer, uint32_t row, uint32_t fuller) {
    LIST_FOR_EACH (const uint32_t, input, &reviewer->lookalikes.inputs)
        if (!datum_is_known(examples_datum(reviewer->examples, row, *input)) &&
            datum_is_known(examples_datum(reviewer->examples, fuller, *input)))
            return *input;
    return NO_INDEX;
}

static bool has_gap(const Grader *grader) {
    LIST_FOR_EACH (const uint32_t, input, &grader->reviewer->lookalikes.inputs)
        if (!datum_is_known(grader->row[*input]))
            return true;
    return false;
}

// False if there is no other example that this one may be, once its unknown values are known.
static bool word_gap(Grader *grader, Text *text, uint32_t row, uint32_t goal) {
    const Reviewer *reviewer = grader->reviewer;
    if (!has_gap(grader) || grader->rows_scanned > MAX_ROWS_SCANNED)
        return false;
    grader->rows_scanned += reviewer->examples->count;
    const uint32_t fuller = lookalikes_fuller(&reviewer->lookalikes, row, goal);
    const uint32_t gap = fuller == NO_INDEX ? NO_INDEX : first_gap(reviewer, row, fuller);
    if (gap == NO_INDEX)
        return false;
    text_add(text, "with ");
    phrase_name(text, attribute_at(reviewer->system, gap)->name);
    text_add(text, " unknown, nothing tells it from ");
    word_rival(reviewer, text, fuller, goal);
    return true;
}

static void explain(Grader *grader, uint32_t row, uint32_t goal) {
    Reviewer *reviewer = grader->reviewer;
    Text *text = finding_begin(reviewer, FINDING_UNCLASSIFIED);
    if (!text)
        return;
    word_rival(reviewer, text, row, goal);
    text_add(text, ": ");
    const uint32_t twin = reviewer->lookalikes.twin[row];
    if (twin != NO_INDEX && lookalikes_differ(&reviewer->lookalikes, row, twin, goal)) {
        text_add(text, "it and ");
        word_rival(reviewer, text, twin, goal);
        word_likeness(reviewer, text, row, twin);
    } else if (!word_gap(grader, text, row, goal)) {
        word_outcome(grader, text, goal);
        if (!reviewer->trace.count)
            word_limits(reviewer->system, text);
    }
    finding_end(reviewer, FINDING_UNCLASSIFIED, NO_INDEX, row);
}

// An example is listed once, for the first goal that it misses.
static void grade_example(Grader *grader, const IndexList *goals, uint32_t row) {
    Reviewer *reviewer = grader->reviewer;
    examples_row(reviewer->examples, row, grader->row);
    LIST_FOR_EACH (const uint32_t, goal, goals)
        grader->row[*goal] = UNKNOWN_DATUM;
    grader->outcome = engine_run(grader->engine, grader->row);
    uint32_t missed = NO_INDEX;
    LIST_FOR_EACH (Score, score, &reviewer->review->scores)
        if (!grade(grader, score, examples_datum(reviewer->examples, row, score->attribute)) &&
            missed == NO_INDEX)
            missed = score->attribute;
    if (missed != NO_INDEX)
        explain(grader, row, missed);
}

bool find_unclassified(Reviewer *reviewer) {
    const RuleSystem *system = reviewer->system;
    IndexList goals = {0};
    if (!choose_goals(reviewer, &goals))
        return false;
    if (!reviewer->review->scores.count) {
        survey_limit(reviewer, FINDING_UNCLASSIFIED, EXTENT_SKIPPED,
                     goals.count ? "the rules give the goal no single number" : "there is no goal");
        return true;
    }
    Grader grader = {.reviewer = reviewer,
                     .engine = engine_new(&reviewer->plan, 0),
                     .row = POOL_NEW(&reviewer->scratch, Datum, system->attributes.count),
                     .defines_concept = method_is_pac(system)};
    bool ok = grader.engine && grader.row &&
              lookalikes_find(&reviewer->lookalikes, reviewer->problem, &goals, &reviewer->scratch);
    for (uint32_t row = 0; ok && row < reviewer->examples->count; row++) {
        grade_example(&grader, &goals, row);
        ok = row % ROWS_PER_POLL || may_go_on(reviewer->watch, &reviewer->scratch);
    }
    engine_free(grader.engine);
    return ok;
}
