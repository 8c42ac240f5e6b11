// Rules of a list that no case reaches: whenever the premise holds, something earlier decides.
// Only cases without a conflict count.
#include "compiler/check/reviewer.h"

// Beside that of a pass over the rules, since a short list may be hard to settle.
enum { LIST_WORK = 400000000 };

// A rule that would decide first, and those of its facts that the premise in hand does not imply.
typedef struct Blocker {
    uint32_t rule, first_fact, fact_count;
    bool used; // it has ruled out some box
    bool dropped;
} Blocker;

typedef struct ShadowSearch {
    Reviewer *reviewer;
    Forecast *forecast;
    uint32_t goal, rule;
    bool listed; // the blockers, which most rules never need
    LIST(Blocker) blockers;
    IndexList facts;
} ShadowSearch;

static void add_blocker(ShadowSearch *search, uint32_t index) {
    Reviewer *reviewer = search->reviewer;
    const Implication *rule = &reviewer->logic.rules[index];
    const uint32_t first = search->facts.count;
    search->forecast->box.work += 1 + rule->premise_count;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        if (chain_excludes(&reviewer->constraints, rule->premise[i])) {
            search->facts.count = first;
            return;
        }
        if (!chain_holds(&reviewer->constraints, rule->premise[i]))
            (void)LIST_PUSH(&reviewer->scratch, &search->facts, rule->premise[i]);
    }
    (void)LIST_PUSH(&reviewer->scratch, &search->blockers,
                    (Blocker){index, first, .fact_count = search->facts.count - first});
}

// Whether an exact rule, once it fires, keeps the rule in hand from firing.
static bool preempts(const ShadowSearch *search, uint32_t index) {
    const Logic *logic = &search->reviewer->logic;
    for (uint32_t i = 0; i < logic->rules[index].conclusion_count; i++) {
        const uint32_t fact = logic->rules[index].conclusions[i];
        const Cells cells = logic->facts[fact].cells;
        if (logic->facts[fact].attribute == search->goal &&
            (cells.first == cells.last ||
             facts_clash(logic, fact, *logic->rules[search->rule].conclusions)))
            return true;
    }
    return false;
}

// Whether an exact rule can rule out this list rule's leaf, and still leave the one in hand to
// fire.
static bool may_be_passed_over(const ShadowSearch *search, uint32_t index) {
    const Logic *logic = &search->reviewer->logic;
    if (!logic->plan->attributes[search->goal].narrowed)
        return false;
    LIST_FOR_EACH (const uint32_t, exact, &search->forecast->concluders[search->goal].chaining) {
        const Implication *rule = &logic->rules[*exact];
        search->forecast->box.work += rule->conclusion_count;
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            if (facts_clash(logic, rule->conclusions[i], *logic->rules[index].conclusions) &&
                !preempts(search, *exact) &&
                forecast_premise(search->forecast, *exact,
                                 search->forecast->concluders[search->goal].turn) != TRUTH_NO)
                return true;
    }
    return false;
}

static void list_blockers(ShadowSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const Implication *rule = &reviewer->logic.rules[search->rule];
    search->listed = true;
    chain_start(&reviewer->constraints, rule->premise, rule->premise_count);
    LIST_FOR_EACH (const uint32_t, exact, &search->forecast->concluders[search->goal].chaining)
        if (preempts(search, *exact))
            add_blocker(search, *exact);
    const IndexList *list = &reviewer->plan.attributes[search->goal].evidence;
    for (const uint32_t *earlier = list->items; *earlier != search->rule; earlier++)
        add_blocker(search, *earlier);
}

// Splits on the blocker that is nearest to holding; of several on the last, which in a list of
// rising thresholds escapes all the others too.
static bool escapes_blockers(void *context, Split *split) {
    ShadowSearch *search = context;
    const uint32_t turn = search->forecast->concluders[search->goal].turn;
    const Rule *rules = search->reviewer->system->rules.items;
    if (!search->listed)
        list_blockers(search);
    const Blocker *nearest = NULL;
    uint32_t fewest = NO_INDEX;
    bool passes_over = false;
    LIST_FOR_EACH (Blocker, blocker, &search->blockers) {
        uint32_t open = blocker->dropped ? NO_INDEX : 0;
        for (uint32_t i = 0; open != NO_INDEX && i < blocker->fact_count; i++) {
            const Truth truth =
                forecast_fact(search->forecast, search->facts.items[blocker->first_fact + i], turn);
            open = truth == TRUTH_NO ? NO_INDEX : open + (truth == TRUTH_MAYBE);
        }
        if (!open && !rule_chains(&rules[blocker->rule]) &&
            may_be_passed_over(search, blocker->rule)) {
            passes_over = true;
        } else if (!open) {
            blocker->used = true;
            return false;
        } else if (open != NO_INDEX && open <= fewest) {
            fewest = open;
            nearest = blocker;
        }
    }
    if (passes_over)
        *split = forecast_split_concluders(search->forecast, search->goal, NULL, turn);
    if (nearest && !split_exists(*split)) {
        *split = forecast_split(search->forecast, search->facts.items + nearest->first_fact,
                                nearest->fact_count, turn);
        split->side = !split->side;
    }
    return true;
}

static bool reaches_rule(void *context) {
    const ShadowSearch *search = context;
    const Outcome *outcome = witness_run(&search->reviewer->witness);
    return !outcome->conflict && outcome_has_fired(outcome, search->rule);
}

// Leaves in the trace blockers that suffice, and of which none can be spared if the work allows.
static void trace_blockers(ShadowSearch *search, WitnessQuery query, uint64_t work) {
    Reviewer *reviewer = search->reviewer;
    const uint64_t end = search->forecast->box.work + work;
    query.accepts = NULL;
    LIST_FOR_EACH (Blocker, blocker, &search->blockers)
        blocker->dropped = !blocker->used;
    reviewer->trace.count = 0;
    for (uint32_t i = search->blockers.count; i--;) {
        Blocker *blocker = &search->blockers.items[i];
        if (blocker->dropped)
            continue;
        blocker->dropped = true;
        if (search->forecast->box.work >= end ||
            witness_find(&reviewer->witness, &query, end - search->forecast->box.work) !=
                WITNESS_NONE) {
            blocker->dropped = false;
            push_index(&reviewer->trace, blocker->rule);
        }
    }
}

static void report_unreached(ShadowSearch *search, WitnessQuery query, uint64_t work) {
    Reviewer *reviewer = search->reviewer;
    reviewer->faulted[search->rule] = true;
    reviewer->broken |= CLAIM_MINIMAL;
    trace_blockers(search, query, work);
    const FindingKind kind = reviewer->trace.count ? FINDING_SHADOWED : FINDING_DEAD;
    Text *text = finding_begin(reviewer, kind);
    if (!text)
        return;
    word_rule(reviewer, text, search->rule);
    if (reviewer->trace.count) {
        text_add(text, " is shadowed by ");
        word_rules(reviewer, text, &reviewer->trace);
        text_add(text, reviewer->trace.count > 1 ? " together" : "");
    } else {
        text_add(text, " can never fire: no case without a conflict reaches it");
    }
    finding_end(reviewer, kind, search->rule, NO_INDEX);
}

// False if the search was cut.
static bool examine(ShadowSearch *search, uint32_t index) {
    Reviewer *reviewer = search->reviewer;
    const Implication *rule = &reviewer->logic.rules[index];
    Box *box = &search->forecast->box;
    const uint32_t mark = box->trail.count;
    search->rule = index;
    search->goal = reviewer->system->rules.items[index].conclusions->attribute;
    search->listed = false;
    search->blockers.count = search->facts.count = 0;
    const WitnessQuery query = {.facts = rule->premise,
                                .fact_count = rule->premise_count,
                                .stage = search->forecast->concluders[search->goal].turn,
                                .without_conflict = true,
                                .is_open = escapes_blockers,
                                .accepts = reaches_rule,
                                .context = search};
    const uint64_t work = work_allowed(reviewer, WORK_PER_SEARCH);
    box_fix(box, search->goal, box->choices[search->goal].unknown);
    const WitnessResult result = witness_find(&reviewer->witness, &query, work);
    if (result == WITNESS_NONE)
        report_unreached(search, query, work);
    box_undo(box, mark);
    return result != WITNESS_CUT;
}

bool find_shadowed_rules(Reviewer *reviewer) {
    ShadowSearch search = {.reviewer = reviewer, .forecast = &reviewer->witness.forecast};
    const uint64_t *work = &search.forecast->box.work;
    const uint64_t end = *work + logic_work_allowed(reviewer) + work_allowed(reviewer, LIST_WORK);
    uint32_t count = 0, settled = 0;
    for (uint32_t rule = 0; rule < reviewer->system->rules.count; rule++)
        if (reviewer->system->rules.items[rule].kind == RULE_LIST) {
            count++;
            settled += reviewer->faulted[rule] || (*work < end && examine(&search, rule));
        }
    if (!count)
        survey_limit(reviewer, FINDING_SHADOWED, EXTENT_IRRELEVANT, NULL);
    else if (settled < count)
        survey_limit(reviewer, FINDING_SHADOWED, EXTENT_CUT,
                     pool_format(reviewer->pool, "%u of %u rules were settled", settled, count));
    return true;
}
