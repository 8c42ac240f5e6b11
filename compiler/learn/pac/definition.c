#include "compiler/learn/pac/definition.h"

#include "runtime/certainty.h"
#include "support/limits.h"

#include <inttypes.h>

enum { ACCEPTED_NEGATIVES_SHOWN = 5 };

bool definition_add(PacTask *task, const Condition *conditions, uint32_t count, bool accepts) {
    const uint32_t wanted = task->problem->options.max_rules;
    const uint32_t learned = task->system->rules.count - task->first_rule;
    // Leaving some out would void the guarantee.
    if (task->system->rules.count + 1 >= MAX_RULES || (wanted && learned >= wanted))
        return report_error(task->diagnostics, NOWHERE,
                            "the result needs more than %u rule%s, the most allowed", learned,
                            plural(learned));
    if (count > MAX_CONDITIONS)
        return report_error(task->diagnostics, NOWHERE,
                            "a rule needs %u conditions; the limit is %d", count, MAX_CONDITIONS);
    Rule rule = {.kind = RULE_EXACT,
                 .premise = conditions,
                 .premise_count = count,
                 .covers = UNCOUNTED,
                 .correct = UNCOUNTED};
    Condition conclusion;
    if (task->goal != NO_INDEX) {
        conclusion = pac_task_condition(task, accepts);
        rule.conclusions = &conclusion;
        rule.conclusion_count = 1;
    }
    return system_add_rule(task->system, &rule) || report_out_of_memory(task->diagnostics);
}

// The examples, run through the engine.
typedef struct Replay {
    PacTask *task;
    Engine *engine;
    Datum *given;
    uint64_t *covers;                          // for each rule
    uint64_t accepted, accepted_whole, missed; // negative, also fully known; positive
} Replay;

// Whether each describing attribute has a number or a leaf.
static bool is_whole(const PacTask *task, const Datum *row) {
    for (uint32_t a = 0; a < task->system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(task->system, a);
        const bool is_settled = attribute->kind == ATTRIBUTE_NUMBER
                                    ? datum_is_known(row[a])
                                    : row[a].value < attribute->leaf_count;
        if (task->describes[a] && !is_settled)
            return false;
    }
    return true;
}

static bool try_example(void *context, const Datum *row, Location where) {
    Replay *replay = context;
    const PacTask *task = replay->task;
    memcpy(replay->given, row, task->system->attributes.count * sizeof *row);
    replay->given[task->goal] = UNKNOWN_DATUM;
    const Outcome *outcome = engine_run(replay->engine, replay->given);
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        replay->covers[outcome->fired[i]]++;
    const bool accepted = outcome->answers[task->goal].datum.value == task->value;
    if (row[task->goal].value == task->value) {
        replay->missed += !accepted;
    } else if (accepted) {
        const bool whole = is_whole(task, row);
        replay->accepted_whole += whole;
        if (replay->accepted++ < ACCEPTED_NEGATIVES_SHOWN)
            report_warning(task->diagnostics, where, "this negative example is accepted%s",
                           whole ? "" : "; it has unknown values");
    }
    return true;
}

static bool replay_examples(Replay *replay, unsigned sides) {
    PacTask *task = replay->task;
    replay->given = POOL_NEW(&task->pool, Datum, task->system->attributes.count);
    replay->covers = POOL_NEW(&task->pool, uint64_t, task->system->rules.count);
    Plan plan = {0};
    if (!task->pool.failed && plan_build(&plan, task->system))
        replay->engine = engine_new(&plan, 0);
    const bool ok = replay->engine ? pac_task_visit(task, sides, try_example, replay)
                                   : report_out_of_memory(task->diagnostics);
    engine_free(replay->engine);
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

static void report_accepted(const Replay *replay, const char *target) {
    const PacTask *task = replay->task;
    if (replay->accepted)
        report_warning(task->diagnostics, NOWHERE,
                       "the rules accept %" PRIu64 " of the %" PRIu64 " negative examples: %s %s",
                       replay->accepted, task->negatives,
                       replay->accepted_whole ? "the target is not"
                                              : "their unknown values matter, or the target is not",
                       target);
    else if (task->negatives)
        report_summary(task->diagnostics,
                       "The rules accept none of the %" PRIu64 " negative examples.",
                       task->negatives);
    if (task->unlabelled)
        report_summary(task->diagnostics, "Left out %" PRIu64 " example%s with no goal value.",
                       task->unlabelled, plural(task->unlabelled));
}

// Only an expert's rule, or a negative example that is accepted by a term, can be refuted.
static void claim_soundness(PacTask *task, bool learned_are_sound) {
    task->system->claims = learned_are_sound ? CLAIM_SOUND : 0;
    for (uint32_t r = 0; r < task->first_rule; r++)
        if (task->system->rules.items[r].kind == RULE_EXACT)
            task->system->claims = 0;
}

bool definition_finish(PacTask *task, bool accepts_the_rest, const char *target, bool *refuted) {
    RuleSystem *system = task->system;
    *refuted = false;
    if (task->goal == NO_INDEX) {
        claim_soundness(task, true);
        return true;
    }
    const uint32_t end = system->rules.count;
    const Condition conclusion = pac_task_condition(task, accepts_the_rest);
    // Among several other values there is none to prefer, and the answer stays unknown.
    const bool has_rest = conclusion.op == OP_EQUAL;
    if (has_rest && !system_add_rule(system, &(Rule){.kind = RULE_EVIDENCE,
                                                     .conclusions = &conclusion,
                                                     .conclusion_count = 1,
                                                     .certainty = 1,
                                                     .covers = UNCOUNTED,
                                                     .correct = UNCOUNTED}))
        return report_out_of_memory(task->diagnostics);

    // No positive example meets a rejecting term, so those need not be run.
    Replay replay = {.task = task};
    if (task->negatives || !accepts_the_rest) {
        if (!replay_examples(&replay,
                             accepts_the_rest ? SIDE_NEGATIVE : SIDE_NEGATIVE | SIDE_POSITIVE))
            return false;
        for (uint32_t r = task->first_rule; r < end; r++)
            system->rules.items[r].covers =
                replay.covers[r] < UNCOUNTED ? (uint32_t)replay.covers[r] : UNCOUNTED;
    }
    if (has_rest && accepts_the_rest)
        weigh_the_rest(&system->rules.items[end], task->positives, replay.accepted);
    else if (has_rest)
        weigh_the_rest(&system->rules.items[end], task->negatives - replay.accepted, replay.missed);
    claim_soundness(task, accepts_the_rest || !replay.accepted);
    report_accepted(&replay, target);
    *refuted = replay.accepted_whole > 0;
    return true;
}
