// Runs the checks in turn, and judges each property by what they found.
#include "compiler/check/review.h"

#include "compiler/check/reviewer.h"

#include <stdlib.h>

enum { FINDINGS_LISTED = 1000, SUMMARY_LISTED = 5 };

static void name_surveys(Review *review) {
    static const char *const names[FINDING_KIND_COUNT][2] = {
        {"refuted", "Refuted rules"},
        {"dead", "Rules that can never fire"},
        {"shadowed", "Shadowed rules"},
        {"redundant_rules", "Redundant rules"},
        {"redundant_conditions", "Redundant conditions"},
        {"cycles", "Cycles"},
        {"conflicts", "Pairs that can conflict"},
        {"reversals", "Attributes that are not monotone"},
        {"stale", "Stale counts"},
        {"missing", "Missing rules"},
        {"unclassified", "Unclassified examples"}};
    for (uint32_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
        review->surveys[kind] = (Survey){.key = names[kind][0], .title = names[kind][1]};
}

// With no pool, the review ends with the reviewer.
static bool open_reviewer(Reviewer *reviewer, const Problem *problem, Pool *pool, Watch *watch) {
    *reviewer = (Reviewer){.problem = problem,
                           .watch = watch,
                           .system = &problem->system,
                           .examples = &problem->examples,
                           .pool = pool ? pool : &reviewer->scratch,
                           .list_limit = 1};
    reviewer->review = POOL_NEW(reviewer->pool, Review, 1);
    reviewer->trace = index_room(&reviewer->scratch, problem->system.rules.count + 1);
    reviewer->named =
        POOL_NEW(&reviewer->scratch, uint64_t, bits_words(problem->system.rules.count));
    if (!reviewer->review || reviewer->scratch.failed)
        return false;
    name_surveys(reviewer->review);
    return plan_build(&reviewer->plan, reviewer->system);
}

static bool went_well(Reviewer *reviewer) {
    return !reviewer->pool->failed && may_go_on(reviewer->watch, &reviewer->scratch) &&
           !reviewer->text.failed;
}

// True if all went well.
static bool close_reviewer(Reviewer *reviewer, bool ok, Diagnostics *diagnostics) {
    ok = ok && went_well(reviewer);
    witness_close(&reviewer->witness);
    plan_free(&reviewer->plan);
    pool_free(&reviewer->scratch);
    text_free(&reviewer->text);
    return ok || report_out_of_memory(diagnostics);
}

static bool open_logic(Reviewer *reviewer) {
    Pool *pool = &reviewer->scratch;
    reviewer->faulted = POOL_NEW(pool, bool, reviewer->system->rules.count);
    return logic_build(&reviewer->logic, &reviewer->plan, pool) &&
           chain_open(&reviewer->constraints, &reviewer->logic, is_constraint, pool) &&
           witness_open(&reviewer->witness, &reviewer->logic, reviewer->watch, pool);
}

static bool check_logic(Reviewer *reviewer) {
    const bool claimed = reviewer->system->claims & CLAIM_CONSISTENT;
    return open_logic(reviewer) && find_dead_rules(reviewer) && find_shadowed_rules(reviewer) &&
           find_redundancy(reviewer) && find_cycles(reviewer) &&
           find_conflicts(reviewer, claimed, true) && find_reversals(reviewer);
}

static bool is_exact(const Rule *rule) {
    return rule->kind == RULE_EXACT;
}

static bool is_uncertain(const Rule *rule) {
    return !rule_chains(rule);
}

static bool concludes_exactly(const Rule *rule) {
    return is_exact(rule) && rule->conclusion_count;
}

// Why missing rules would say nothing about this system, or NULL.
static const char *why_not_complete(const RuleSystem *system) {
    if (system->claims & CLAIM_COMPLETE)
        return NULL;
    if (system_setting(system, "coverage"))
        return "learning stops early under coverage";
    if (system_has_flag(system, "consistent"))
        return "a consistent system leaves out the rules that could conflict";
    if (any_rule(system, is_uncertain) || method_is_pac(system) ||
        !any_rule(system, concludes_exactly))
        return "it is not a system of exact rules";
    return NULL;
}

static bool check_examples(Reviewer *reviewer) {
    if (!reviewer->examples->count) {
        static const char none[] = "there are no examples";
        survey_limit(reviewer, FINDING_REFUTED, EXTENT_SKIPPED, none);
        survey_limit(reviewer, FINDING_MISSING, EXTENT_SKIPPED, none);
        survey_limit(reviewer, FINDING_UNCLASSIFIED, EXTENT_SKIPPED, none);
        return true;
    }
    const char *excuse = why_not_complete(reviewer->system);
    if (excuse)
        survey_limit(reviewer, FINDING_MISSING, EXTENT_SKIPPED, excuse);
    return find_refutations(reviewer) && (excuse || find_missing_rules(reviewer)) &&
           find_unclassified(reviewer);
}

static Property cut_short(const Reviewer *reviewer) {
    return (Property){VERDICT_UNPROVED,
                      reviewer->system->derived_order.count
                          ? "the search was cut, or could not settle what the formulas allow"
                          : "the search was cut; --effort allows more",
                      true};
}

static Property judge_monotone(const Reviewer *reviewer, const Survey *survey) {
    if (survey->count)
        return (Property){.verdict = VERDICT_FAILS};
    if (survey->extent == EXTENT_IRRELEVANT)
        return (Property){.verdict = VERDICT_UNCHECKED};
    return survey->extent == EXTENT_CUT ? cut_short(reviewer)
                                        : (Property){.verdict = VERDICT_HOLDS};
}

static Property judge(const Reviewer *reviewer, Claim claim, FindingKind kind) {
    const Survey *surveys = reviewer->review->surveys, *survey = &surveys[kind];
    if (reviewer->broken & claim)
        return (Property){.verdict = VERDICT_FAILS};
    if (survey->extent == EXTENT_SKIPPED)
        return (Property){VERDICT_UNCHECKED, .remark = survey->remark};
    if (survey->extent == EXTENT_CUT ||
        (claim == CLAIM_MINIMAL && (surveys[FINDING_DEAD].extent == EXTENT_CUT ||
                                    surveys[FINDING_SHADOWED].extent == EXTENT_CUT)))
        return cut_short(reviewer);
    if (claim == CLAIM_MINIMAL && !reviewer->examples->count &&
        any_rule(reviewer->system, is_exact))
        return (Property){VERDICT_UNPROVED, .remark =
                                                "nothing is redundant by logic, but only examples "
                                                "can show that each condition is needed"};
    return (Property){.verdict = VERDICT_HOLDS};
}

static int compare_by_rule(const void *a, const void *b) {
    const Finding *x = a, *y = b;
    return x->rule != y->rule ? (x->rule > y->rule) - (x->rule < y->rule)
                              : strcmp(x->text, y->text);
}

static void conclude(Reviewer *reviewer) {
    static const FindingKind shown_by[CLAIM_COUNT] = {
        FINDING_REFUTED, FINDING_MISSING, FINDING_REDUNDANT_RULE, FINDING_CYCLE, FINDING_CONFLICT};
    Review *review = reviewer->review;
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        review->properties[i] = judge(reviewer, (Claim)(1U << i), shown_by[i]);
    review->monotone = judge_monotone(reviewer, &review->surveys[FINDING_REVERSAL]);
    review->failed = reviewer->broken & (reviewer->system->claims | CLAIM_SOUND) ||
                     review->miscounted || property_is_unmet(review->monotone);
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        review->failed |= reviewer->system->claims >> i & 1 && review->properties[i].cut;
    for (uint32_t kind = FINDING_DEAD; kind <= FINDING_REDUNDANT_CONDITION; kind++)
        if (review->surveys[kind].listed.count)
            qsort(review->surveys[kind].listed.items, review->surveys[kind].listed.count,
                  sizeof(Finding), compare_by_rule);
}

const Review *review_problem(const Problem *problem, Pool *pool, Diagnostics *diagnostics) {
    Reviewer reviewer;
    bool ok = open_reviewer(&reviewer, problem, pool, diagnostics->watch);
    reviewer.list_limit = (uint32_t)work_allowed(&reviewer, FINDINGS_LISTED);
    const bool resolved = ok && monotone_resolve(&reviewer.monotone, reviewer.system, NULL,
                                                 &reviewer.scratch, diagnostics);
    if (resolved)
        ok = check_logic(&reviewer) && check_examples(&reviewer);
    if (resolved && ok) {
        find_stale_counts(&reviewer);
        conclude(&reviewer);
    }
    return close_reviewer(&reviewer, ok, diagnostics) && resolved ? reviewer.review : NULL;
}

bool prove_consistent(const Problem *problem, bool *proved, Diagnostics *diagnostics) {
    Reviewer reviewer;
    const bool ok = open_reviewer(&reviewer, problem, NULL, diagnostics->watch) &&
                    open_logic(&reviewer) && find_conflicts(&reviewer, true, false) &&
                    went_well(&reviewer);
    const Survey *survey = ok ? &reviewer.review->surveys[FINDING_CONFLICT] : NULL;
    *proved = ok && !survey->count && survey->extent == EXTENT_WHOLE;
    if (ok && !*proved)
        report_warning(
            diagnostics, NOWHERE,
            "with the input's axioms and rules, the result is not claimed consistent: %s",
            survey->listed.count ? survey->listed.items->text : "its proof was cut");
    return close_reviewer(&reviewer, ok, diagnostics);
}

bool require_monotone(const Problem *problem, Diagnostics *diagnostics) {
    Reviewer reviewer;
    // The options have been checked, so only memory can fail.
    const bool ok = open_reviewer(&reviewer, problem, NULL, diagnostics->watch) &&
                    monotone_resolve(&reviewer.monotone, reviewer.system, NULL, &reviewer.scratch,
                                     &(Diagnostics){0}) &&
                    open_logic(&reviewer) && find_reversals(&reviewer) && went_well(&reviewer);
    const Survey *survey = ok ? &reviewer.review->surveys[FINDING_REVERSAL] : NULL;
    const bool is_reversed = ok && survey->listed.count;
    if (is_reversed)
        report(diagnostics, SEVERITY_ERROR, NOWHERE,
               "with the input's axioms and rules, %s; change those, or drop the option",
               survey->listed.items->text);
    else if (ok && survey->extent == EXTENT_CUT)
        report_warning(diagnostics, NOWHERE,
                       "with the input's axioms and rules, the result is not proved monotone; try "
                       "'charade check --effort'");
    return close_reviewer(&reviewer, ok, diagnostics) && !is_reversed;
}

static bool summarise_conflicts(Reviewer *reviewer, Diagnostics *diagnostics) {
    const RuleSystem *system = reviewer->system;
    if (!method_is(system, "exact") || system_has_flag(system, "consistent"))
        return true;
    reviewer->list_limit = 0;
    if (!open_logic(reviewer) || !find_conflicts(reviewer, false, true))
        return false;
    const Survey *survey = &reviewer->review->surveys[FINDING_CONFLICT];
    if (survey->count)
        report_summary(diagnostics,
                       "%s%u pair%s of rules can conflict on other cases; --consistent learns "
                       "rules that cannot.",
                       survey->extent == EXTENT_CUT ? "At least " : "", survey->count,
                       plural(survey->count));
    return true;
}

static void summarise_twins(Reviewer *reviewer, Diagnostics *diagnostics) {
    const Lookalikes *found = &reviewer->lookalikes;
    uint32_t row = 0;
    while (found->twin[row] == NO_INDEX)
        row++;
    Text *pair = text_clear(&reviewer->text);
    word_example(reviewer, pair, row);
    text_add(pair, " and ");
    word_example(reviewer, pair, found->twin[row]);
    word_likeness(reviewer, pair, row, found->twin[row]);
    report_summary(diagnostics, "%u examples look like another with a different goal value: %s",
                   found->twin_count, text_string(pair));
}

static void summarise(Reviewer *reviewer, Diagnostics *diagnostics) {
    const Survey *survey = &reviewer->review->surveys[FINDING_UNCLASSIFIED];
    if (survey->count)
        report_summary(diagnostics, "wrong or unanswered in %u of %u training rows", survey->count,
                       reviewer->examples->count);
    LIST_FOR_EACH (const Finding, finding, &survey->listed)
        report_summary(diagnostics, "  %s", finding->text);
    if (survey->count > survey->listed.count)
        report_summary(diagnostics, "  and %u more, which 'charade check' lists",
                       survey->count - survey->listed.count);
    if (reviewer->lookalikes.twin_count && survey->count > survey->listed.count)
        summarise_twins(reviewer, diagnostics);
}

bool report_unclassified(const Problem *problem, Diagnostics *diagnostics) {
    const RuleSystem *system = &problem->system;
    const uint32_t count = problem->examples.count;
    // A PAC learner reports the examples that its definition gets wrong by itself, and
    // associations do not set out to classify every example.
    if (!system->goals.count || !count || method_is_pac(system) ||
        method_is(system, "associations"))
        return true;
    Reviewer reviewer;
    bool ok = open_reviewer(&reviewer, problem, NULL, diagnostics->watch);
    reviewer.list_limit = SUMMARY_LISTED;
    ok = ok && find_unclassified(&reviewer) && summarise_conflicts(&reviewer, diagnostics);
    if (ok)
        summarise(&reviewer, diagnostics);
    return close_reviewer(&reviewer, ok, diagnostics);
}

bool report_lookalikes(const Problem *problem, Diagnostics *diagnostics) {
    Reviewer reviewer;
    const bool ok =
        open_reviewer(&reviewer, problem, NULL, diagnostics->watch) &&
        lookalikes_find(&reviewer.lookalikes, problem, &problem->system.goals, &reviewer.scratch);
    if (ok && reviewer.lookalikes.twin_count)
        summarise_twins(&reviewer, diagnostics);
    return close_reviewer(&reviewer, ok, diagnostics);
}
