#include "compiler/learn/pac/definition.h"

#include "runtime/certainty.h"
#include "support/limits.h"

#include <inttypes.h>

enum { ACCEPTED_NEGATIVES_SHOWN = 5 };

bool definition_add(Lesson *lesson, const Condition *conditions, uint32_t count, bool accepts) {
    const uint32_t wanted = lesson->problem->options.max_rules;
    const uint32_t learned = lesson->system->rules.count - lesson->first_rule;
    // Leaving some out would void the guarantee.
    if (lesson->system->rules.count + 1 >= MAX_RULES || (wanted && learned >= wanted))
        return report_error(lesson->diagnostics, NOWHERE,
                            "the result needs more than %u rule%s, the most allowed", learned,
                            plural(learned));
    if (count > MAX_CONDITIONS)
        return report_error(lesson->diagnostics, NOWHERE,
                            "a rule needs %u conditions; the limit is %d", count, MAX_CONDITIONS);
    Rule rule = {.kind = RULE_EXACT,
                 .premise = conditions,
                 .premise_count = count,
                 .covers = UNCOUNTED,
                 .correct = UNCOUNTED};
    Condition conclusion;
    if (lesson->goal != NO_INDEX) {
        conclusion = lesson_condition(lesson, accepts);
        rule.conclusions = &conclusion;
        rule.conclusion_count = 1;
    }
    return system_add_rule(lesson->system, &rule) || report_out_of_memory(lesson->diagnostics);
}

// The examples, run through the engine.
typedef struct Trial {
    Lesson *lesson;
    Engine *engine;
    Datum *given;
    uint64_t *covers;                          // for each rule
    uint64_t accepted, accepted_whole, missed; // negative, also fully known; positive
} Trial;

static bool is_whole(const Lesson *lesson, const Datum *row) {
    for (uint32_t a = 0; a < lesson->system->attributes.count; a++)
        if (lesson->describes[a] && row[a].value >= attribute_at(lesson->system, a)->leaf_count &&
            (row[a].value || attribute_at(lesson->system, a)->kind != ATTRIBUTE_NUMBER))
            return false;
    return true;
}

static bool try_example(void *context, const Datum *row, Location where) {
    Trial *trial = context;
    const Lesson *lesson = trial->lesson;
    memcpy(trial->given, row, lesson->system->attributes.count * sizeof *row);
    trial->given[lesson->goal] = UNKNOWN_DATUM;
    const Outcome *outcome = engine_run(trial->engine, trial->given);
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        trial->covers[outcome->fired[i]]++;
    const bool accepted = outcome->answers[lesson->goal].datum.value == lesson->value;
    if (row[lesson->goal].value == lesson->value) {
        trial->missed += !accepted;
    } else if (accepted) {
        const bool whole = is_whole(lesson, row);
        trial->accepted_whole += whole;
        if (trial->accepted++ < ACCEPTED_NEGATIVES_SHOWN)
            report_warning(lesson->diagnostics, where, "this negative example is accepted%s",
                           whole ? "" : "; it has unknown values");
    }
    return true;
}

static bool run_trial(Trial *trial, unsigned sides) {
    Lesson *lesson = trial->lesson;
    trial->given = POOL_NEW(&lesson->pool, Datum, lesson->system->attributes.count);
    trial->covers = POOL_NEW(&lesson->pool, uint64_t, lesson->system->rules.count);
    Plan plan = {0};
    if (!lesson->pool.failed && plan_build(&plan, lesson->system))
        trial->engine = engine_new(&plan, 0);
    const bool ok = trial->engine ? lesson_visit(lesson, sides, try_example, trial)
                                  : report_out_of_memory(lesson->diagnostics);
    engine_free(trial->engine);
    plan_free(&plan);
    return ok;
}

// The certainty of the last rule is the share of its examples on which it was right, by Laplace's
// rule of succession.
static void weigh_the_rest(Rule *rule, uint64_t right, uint64_t wrong) {
    const double share = ((double)right + 1) / ((double)(right + wrong) + 2);
    rule->certainty = fmax(floor(100 * share), 1) / 100;
    rule->weight = certainty_weight(rule->certainty);
}

static void report_accepted(const Trial *trial, const char *target) {
    const Lesson *lesson = trial->lesson;
    if (trial->accepted)
        report_warning(lesson->diagnostics, NOWHERE,
                       "the rules accept %" PRIu64 " of the %" PRIu64 " negative examples: %s %s",
                       trial->accepted, lesson->negatives,
                       trial->accepted_whole ? "the target is not"
                                             : "their unknown values matter, or the target is not",
                       target);
    else if (lesson->negatives)
        report_summary(lesson->diagnostics,
                       "The rules accept none of the %" PRIu64 " negative examples.",
                       lesson->negatives);
    if (lesson->unlabelled)
        report_summary(lesson->diagnostics, "Left out %" PRIu64 " example%s with no goal value.",
                       lesson->unlabelled, plural(lesson->unlabelled));
}

// Only an expert's rule, or a negative example that is accepted by a term, can be refuted.
static void claim_soundness(Lesson *lesson, bool learned_are_sound) {
    lesson->system->claims = learned_are_sound ? CLAIM_SOUND : 0;
    for (uint32_t r = 0; r < lesson->first_rule; r++)
        if (lesson->system->rules.items[r].kind == RULE_EXACT)
            lesson->system->claims = 0;
}

bool definition_finish(Lesson *lesson, bool accepts_the_rest, const char *target, bool *refuted) {
    RuleSystem *system = lesson->system;
    *refuted = false;
    claim_soundness(lesson, true);
    if (lesson->goal == NO_INDEX)
        return true;
    const uint32_t end = system->rules.count;
    const Condition conclusion = lesson_condition(lesson, accepts_the_rest);
    // Among several other values there is none to prefer, and the answer stays unknown.
    const bool has_rest = conclusion.op == OP_EQUAL;
    if (has_rest && !system_add_rule(system, &(Rule){.kind = RULE_EVIDENCE,
                                                     .conclusions = &conclusion,
                                                     .conclusion_count = 1,
                                                     .certainty = 1,
                                                     .covers = UNCOUNTED,
                                                     .correct = UNCOUNTED}))
        return report_out_of_memory(lesson->diagnostics);

    // No positive example meets a rejecting term, so those need not be run.
    Trial trial = {.lesson = lesson};
    if (lesson->negatives || !accepts_the_rest) {
        if (!run_trial(&trial, accepts_the_rest ? SIDE_NEGATIVE : SIDE_NEGATIVE | SIDE_POSITIVE))
            return false;
        for (uint32_t r = lesson->first_rule; r < end; r++)
            system->rules.items[r].covers =
                trial.covers[r] < UNCOUNTED ? (uint32_t)trial.covers[r] : UNCOUNTED;
    }
    if (has_rest && accepts_the_rest)
        weigh_the_rest(&system->rules.items[end], lesson->positives, trial.accepted);
    else if (has_rest)
        weigh_the_rest(&system->rules.items[end], lesson->negatives - trial.accepted, trial.missed);
    claim_soundness(lesson, accepts_the_rest || !trial.accepted);
    report_accepted(&trial, target);
    *refuted = trial.accepted_whole > 0;
    return true;
}
