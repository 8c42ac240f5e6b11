#include "compiler/learn/pac/definition.h"

#include "runtime/certainty.h"
#include "support/limits.h"

#include <inttypes.h>

enum { ACCEPTED_NEGATIVES_SHOWN = 5 };

bool definition_add(Concept *concept, const Condition *conditions, uint32_t count, bool accepts) {
    const uint32_t wanted = concept->problem->options.max_rules;
    const uint32_t learned = concept->system->rules.count - concept->first_rule;
    // Leaving some out would void the guarantee.
    if (concept->system->rules.count + 1 >= MAX_RULES || (wanted && learned >= wanted))
        return report_error(concept->diagnostics, NOWHERE,
                            "the result needs more than %u rule%s, the most allowed", learned,
                            plural(learned));
    if (count > MAX_CONDITIONS)
        return report_error(concept->diagnostics, NOWHERE,
                            "a rule needs %u conditions; the limit is %d", count, MAX_CONDITIONS);
    Rule rule = {.kind = RULE_EXACT,
                 .premise = conditions,
                 .premise_count = count,
                 .covers = UNCOUNTED,
                 .correct = UNCOUNTED};
    Condition conclusion;
    if (concept->goal != NO_INDEX) {
        conclusion = concept_condition(concept, accepts);
        rule.conclusions = &conclusion;
        rule.conclusion_count = 1;
    }
    return system_add_rule(concept->system, &rule) || report_out_of_memory(concept->diagnostics);
}

// The examples, run through the engine.
typedef struct Trial {
    Concept *concept;
    Engine *engine;
    Datum *given;
    uint64_t *covers;                          // for each rule
    uint64_t accepted, accepted_whole, missed; // negative, also fully known; positive
} Trial;

static bool is_whole(const Concept *concept, const Datum *row) {
    for (uint32_t a = 0; a < concept->system->attributes.count; a++)
        if (concept->describes[a] && row[a].value >= attribute_at(concept->system, a)->leaf_count &&
            (row[a].value || attribute_at(concept->system, a)->kind != ATTRIBUTE_NUMBER))
            return false;
    return true;
}

static bool try_example(void *context, const Datum *row, Location where) {
    Trial *trial = context;
    const Concept *concept = trial->concept;
    memcpy(trial->given, row, concept->system->attributes.count * sizeof *row);
    trial->given[concept->goal] = UNKNOWN_DATUM;
    const Outcome *outcome = engine_run(trial->engine, trial->given);
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        trial->covers[outcome->fired[i]]++;
    const bool accepted = outcome->answers[concept->goal].datum.value == concept->value;
    if (row[concept->goal].value == concept->value) {
        trial->missed += !accepted;
    } else if (accepted) {
        const bool whole = is_whole(concept, row);
        trial->accepted_whole += whole;
        if (trial->accepted++ < ACCEPTED_NEGATIVES_SHOWN)
            report_warning(concept->diagnostics, where, "this negative example is accepted%s",
                           whole ? "" : "; it has unknown values");
    }
    return true;
}

static bool run_trial(Trial *trial, unsigned sides) {
    Concept *concept = trial->concept;
    trial->given = POOL_NEW(&concept->pool, Datum, concept->system->attributes.count);
    trial->covers = POOL_NEW(&concept->pool, uint64_t, concept->system->rules.count);
    Plan plan = {0};
    if (!concept->pool.failed && plan_build(&plan, concept->system))
        trial->engine = engine_new(&plan, 0);
    const bool ok = trial->engine ? concept_visit(concept, sides, try_example, trial)
                                  : report_out_of_memory(concept->diagnostics);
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
    const Concept *concept = trial->concept;
    if (trial->accepted)
        report_warning(concept->diagnostics, NOWHERE,
                       "the rules accept %" PRIu64 " of the %" PRIu64 " negative examples: %s %s",
                       trial->accepted, concept->negatives,
                       trial->accepted_whole ? "the target is not"
                                             : "their unknown values matter, or the target is not",
                       target);
    else if (concept->negatives)
        report_summary(concept->diagnostics,
                       "The rules accept none of the %" PRIu64 " negative examples.",
                       concept->negatives);
    if (concept->unlabelled)
        report_summary(concept->diagnostics, "Left out %" PRIu64 " example%s with no goal value.",
                       concept->unlabelled, plural(concept->unlabelled));
}

// Only an expert's rule, or a negative example that is accepted by a term, can be refuted.
static void claim_soundness(Concept *concept, bool learned_are_sound) {
    concept->system->claims = learned_are_sound ? CLAIM_SOUND : 0;
    for (uint32_t r = 0; r < concept->first_rule; r++)
        if (concept->system->rules.items[r].kind == RULE_EXACT)
    concept->system->claims = 0;
}

bool definition_finish(Concept *concept, bool accepts_the_rest, const char *target, bool *refuted) {
    RuleSystem *system = concept->system;
    *refuted = false;
    claim_soundness(concept, true);
    if (concept->goal == NO_INDEX)
        return true;
    const uint32_t end = system->rules.count;
    const Condition conclusion = concept_condition(concept, accepts_the_rest);
    // Among several other values there is none to prefer, and the answer stays unknown.
    const bool has_rest = conclusion.op == OP_EQUAL;
    if (has_rest && !system_add_rule(system, &(Rule){.kind = RULE_EVIDENCE,
                                                     .conclusions = &conclusion,
                                                     .conclusion_count = 1,
                                                     .certainty = 1,
                                                     .covers = UNCOUNTED,
                                                     .correct = UNCOUNTED}))
        return report_out_of_memory(concept->diagnostics);

    // No positive example meets a rejecting term, so those need not be run.
    Trial trial = {.concept = concept};
    if (concept->negatives || !accepts_the_rest) {
        if (!run_trial(&trial, accepts_the_rest ? SIDE_NEGATIVE : SIDE_NEGATIVE | SIDE_POSITIVE))
            return false;
        for (uint32_t r = concept->first_rule; r < end; r++)
            system->rules.items[r].covers =
                trial.covers[r] < UNCOUNTED ? (uint32_t)trial.covers[r] : UNCOUNTED;
    }
    if (has_rest && accepts_the_rest)
        weigh_the_rest(&system->rules.items[end], concept->positives, trial.accepted);
    else if (has_rest)
        weigh_the_rest(&system->rules.items[end], concept->negatives - trial.accepted,
                       trial.missed);
    claim_soundness(concept, accepts_the_rest || !trial.accepted);
    report_accepted(&trial, target);
    *refuted = trial.accepted_whole > 0;
    return true;
}
