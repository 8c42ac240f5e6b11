// Cases that the constraints allow, and on which the rules conflict.
//
// The first conflict of a run is nearly always between two rules whose conclusions clash and whose
// premises do not. For each rule the trie is walked along the facts that its premise leaves
// possible, to find the earlier partners. The other ways to a first conflict are searched apart.
#include "compiler/check/reviewer.h"

#include "runtime/phrase.h"

enum { WORK_PER_SEARCH = 20000000 };

typedef struct ConflictSearch {
    Reviewer *reviewer;
    Witness *witness;
    IndexList pending;    // trie nodes
    IndexList *concluded; // for each attribute, the facts that certain rules conclude on it
    IndexList facts;
    uint32_t rules[2], attribute; // what is sought, where not NO_INDEX
    uint64_t work, allowed;
    uint64_t counting_end; // what is allowed once a conflict is found, which settles the claim
    bool cut;              // some search for a witness was
} ConflictSearch;

static uint64_t work_done(const ConflictSearch *search) {
    const Reviewer *reviewer = search->reviewer;
    return search->work + search->witness->forecast.box.work + reviewer->certain.work +
           reviewer->constraints.work;
}

static bool exhausted(const ConflictSearch *search) {
    return work_done(search) >= search->allowed || search->reviewer->scratch.failed;
}

static bool list_concluded(ConflictSearch *search) {
    const Logic *logic = &search->reviewer->logic;
    Pool *pool = &search->reviewer->scratch;
    search->concluded = POOL_NEW(pool, IndexList, logic->system->attributes.count);
    bool *seen = POOL_NEW(pool, bool, logic->fact_count);
    if (pool->failed)
        return false;
    LIST_FOR_EACH (const uint32_t, rule, &search->reviewer->certain.trie.rules)
        for (uint32_t i = 0; i < logic->rules[*rule].conclusion_count; i++) {
            const uint32_t fact = logic->rules[*rule].conclusions[i];
            if (!seen[fact])
                LIST_PUSH(pool, &search->concluded[logic->facts[fact].attribute], fact);
            seen[fact] = true;
        }
    return !pool->failed;
}

// Which of the rule's conclusions clashes with one of the facts, or NO_INDEX.
static uint32_t clashing_conclusion(ConflictSearch *search, const Implication *rule,
                                    const uint32_t *facts, uint32_t count) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        for (uint32_t j = 0; j < count; j++, search->work++)
            if (facts_clash(&search->reviewer->logic, rule->conclusions[i], facts[j]))
                return i;
    return NO_INDEX;
}

static bool is_opposed(ConflictSearch *search, const Implication *rule) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const IndexList *rivals =
            &search->concluded[search->reviewer->logic.facts[rule->conclusions[i]].attribute];
        if (clashing_conclusion(search, rule, rivals->items, rivals->count) != NO_INDEX)
            return true;
    }
    return false;
}

static bool shows_conflict(void *context) {
    const ConflictSearch *search = context;
    Chainer *constraints = &search->reviewer->constraints;
    const Outcome *outcome = witness_run(search->witness);
    for (size_t i = 0; i < COUNT_OF(search->rules); i++)
        if (search->rules[i] != NO_INDEX && !outcome_has_fired(outcome, search->rules[i]))
            return false;
    if (search->attribute != NO_INDEX && !outcome->answers[search->attribute].conflict)
        return false;
    chain_case(constraints, search->witness->data);
    return !constraints->clash_count;
}

static bool may_clash(void *context, Split *split) {
    const ConflictSearch *search = context;
    Forecast *forecast = &search->witness->forecast;
    if (!forecast_may_clash(forecast, search->attribute))
        return false;
    *split = forecast_split_concluders(forecast, search->attribute, NULL, forecast->last_stage);
    if (!split_exists(*split))
        *split = box_split_choices(&forecast->box, search->attribute);
    return true;
}

// Fills `facts` with the premises. False if they contradict each other.
static bool join_premises(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    search->facts.count = 0;
    for (size_t i = 0; i < COUNT_OF(search->rules) && search->rules[i] != NO_INDEX; i++) {
        const Implication *rule = &reviewer->logic.rules[search->rules[i]];
        for (uint32_t j = 0; j < rule->premise_count; j++)
            (void)LIST_PUSH(&reviewer->scratch, &search->facts, rule->premise[j]);
    }
    chain_start(&reviewer->constraints, search->facts.items, search->facts.count);
    return !reviewer->constraints.clash_count;
}

// Without constraints, premises that read only what the case gives need no trial.
static bool is_plain(const ConflictSearch *search) {
    const Reviewer *reviewer = search->reviewer;
    LIST_FOR_EACH (const uint32_t, fact, &search->facts)
        if (search->witness->forecast.outlooks[reviewer->logic.facts[*fact].attribute].possible)
            return false;
    return !reviewer->constraints.trie.rules.count && !reviewer->system->derived_order.count;
}

static bool find_case(ConflictSearch *search, uint32_t one, uint32_t other, uint32_t attribute) {
    Reviewer *reviewer = search->reviewer;
    search->rules[0] = one;
    search->rules[1] = other;
    search->attribute = attribute;
    if (!join_premises(search))
        return false;
    const bool is_unlisted =
        reviewer->review->surveys[FINDING_CONFLICT].count >= reviewer->list_limit;
    const WitnessQuery query = {
        .facts = search->facts.items,
        .fact_count = search->facts.count,
        .stage = search->witness->forecast.last_stage,
        .is_open = one == NO_INDEX ? may_clash : NULL,
        .accepts = is_unlisted && other != NO_INDEX && is_plain(search) ? NULL : shows_conflict,
        .context = search};
    const uint64_t work = exhausted(search) ? 0 : search->allowed - work_done(search);
    const uint64_t most = work_allowed(reviewer, WORK_PER_SEARCH);
    const WitnessResult result =
        witness_find(search->witness, &query, one == NO_INDEX || work < most ? work : most);
    search->cut |= result == WITNESS_CUT;
    return result == WITNESS_FOUND;
}

// The trace has the rules, the last first.
static void report_conflict(ConflictSearch *search, uint32_t attribute) {
    Reviewer *reviewer = search->reviewer;
    const RuleSystem *system = reviewer->system;
    reviewer->broken |= CLAIM_CONSISTENT;
    if (search->counting_end < search->allowed)
        search->allowed = search->counting_end;
    Text *text = finding_begin(reviewer, FINDING_CONFLICT);
    if (!text)
        return;
    word_rules(reviewer, text, &reviewer->trace);
    text_add(text, reviewer->trace.count > 1 ? " conflict" : " conflicts");
    if (attribute != NO_INDEX) {
        text_add(text, " on ");
        phrase_name(text, attribute_at(system, attribute)->name);
    }
    text_add(text, ", witness: ");
    const size_t length = text->length;
    phrase_case(text, system, search->witness->data);
    if (text->length == length)
        text_add(text, "a case with no values");
    finding_end(reviewer, FINDING_CONFLICT, *reviewer->trace.items, NO_INDEX);
}

// If only constraints lead to a constraint, the cases that break it are not allowed.
static bool is_beyond_constraints(const ConflictSearch *search, uint32_t rule) {
    return !is_constraint(&search->reviewer->system->rules.items[rule]) ||
           forecast_last_stage(&search->witness->forecast, rule) != STAGE_CONSTRAINTS;
}

static void try_pair(ConflictSearch *search, uint32_t earlier, uint32_t later) {
    Reviewer *reviewer = search->reviewer;
    const Implication *rival = &reviewer->logic.rules[earlier];
    const uint32_t conclusion = clashing_conclusion(search, &reviewer->logic.rules[later],
                                                    rival->conclusions, rival->conclusion_count);
    if (conclusion == NO_INDEX ||
        !(is_beyond_constraints(search, earlier) || is_beyond_constraints(search, later)) ||
        !find_case(search, earlier, later, NO_INDEX))
        return;
    reviewer->trace.count = 0;
    push_index(&reviewer->trace, later);
    push_index(&reviewer->trace, earlier);
    report_conflict(search, reviewer->system->rules.items[later].conclusions[conclusion].attribute);
}

static void find_partners(ConflictSearch *search, uint32_t rule) {
    Chainer *chain = &search->reviewer->certain;
    const Implication *facts = &search->reviewer->logic.rules[rule];
    chain_start(chain, facts->premise, facts->premise_count);
    search->pending.count = 0;
    push_index(&search->pending, 0);
    // Breadth first, so that short premises, and with them short witnesses, come first.
    for (uint32_t next = 0; next < search->pending.count && !exhausted(search); next++) {
        const TrieNode *node = &chain->trie.nodes.items[search->pending.items[next]];
        for (uint32_t i = 0; i < node->rule_count && !exhausted(search); i++) {
            const uint32_t other = chain->trie.rules.items[node->first_rule + i];
            if (other < rule)
                try_pair(search, other, rule);
        }
        for (uint32_t i = 0; i < node->child_count; i++)
            if (!chain_excludes(chain, chain->trie.nodes.items[node->first_child + i].fact))
                push_index(&search->pending, node->first_child + i);
        search->work += 1 + node->rule_count + node->child_count;
    }
}

// How many rules were examined.
static uint32_t search_pairs(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    uint32_t rule = 0;
    for (; rule < reviewer->system->rules.count; rule++) {
        if (is_certain(&reviewer->system->rules.items[rule]) &&
            is_opposed(search, &reviewer->logic.rules[rule]))
            find_partners(search, rule);
        if (exhausted(search))
            break;
    }
    return rule;
}

static bool concludes_on_any(const Rule *rule, const Condition *conditions, uint32_t count) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        for (uint32_t j = 0; j < count; j++)
            if (rule->conclusions[i].attribute == conditions[j].attribute)
                return true;
    return false;
}

// Adds to the trace the rules that fired on the witness, and conclude on one of these attributes.
static void trace_concluders(ConflictSearch *search, const Condition *conditions, uint32_t count) {
    Reviewer *reviewer = search->reviewer;
    const Outcome *outcome = search->witness->outcome;
    for (uint32_t i = outcome->fired_count; i--;)
        if (concludes_on_any(&reviewer->system->rules.items[outcome->fired[i]], conditions, count))
            push_index(&reviewer->trace, outcome->fired[i]);
}

static void search_nevers(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    LIST_FOR_EACH (const uint32_t, never, &search->witness->forecast.nevers) {
        const Rule *rule = &reviewer->system->rules.items[*never];
        if (!is_beyond_constraints(search, *never) ||
            !find_case(search, *never, NO_INDEX, NO_INDEX))
            continue;
        reviewer->trace.count = 0;
        push_index(&reviewer->trace, *never);
        trace_concluders(search, rule->premise, rule->premise_count);
        report_conflict(search, NO_INDEX);
    }
}

static bool clashes_with_itself(ConflictSearch *search, const Implication *rule) {
    Chainer *chain = &search->reviewer->certain;
    chain_start(chain, rule->conclusions, rule->conclusion_count);
    return chain->clash_count;
}

// Whether the attribute can be in conflict though no two rules are: a conclusion meets the value
// given or decided, or several leave nothing together. Runs of cells that meet in pairs all meet.
static bool may_clash_otherwise(ConflictSearch *search, uint32_t attribute) {
    const Forecast *forecast = &search->witness->forecast;
    const Concluders *concluders = &forecast->concluders[attribute];
    bool odd = concluders->overruled || box_may_give(&forecast->box, attribute);
    LIST_FOR_EACH (const uint32_t, fact, &search->concluded[attribute]) {
        const Cells cells = forecast->logic->facts[*fact].cells;
        odd |= cells.bits || cells.first > cells.last;
    }
    LIST_FOR_EACH (const uint32_t, rule, &concluders->chaining)
        odd |= clashes_with_itself(search, &forecast->logic->rules[*rule]);
    return odd && concluders->last_stage != STAGE_CONSTRAINTS;
}

static void search_attributes(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    LIST_FOR_EACH (const uint32_t, attribute, &search->witness->forecast.chained) {
        if (reviewer->broken & CLAIM_CONSISTENT || !may_clash_otherwise(search, *attribute) ||
            !find_case(search, NO_INDEX, NO_INDEX, *attribute))
            continue;
        reviewer->trace.count = 0;
        trace_concluders(search, &(Condition){.attribute = *attribute}, 1);
        report_conflict(search, *attribute);
    }
}

// A case that gives what the rules conclude could contradict them, which is no fault of theirs.
static void search_others(ConflictSearch *search) {
    Box *box = &search->witness->forecast.box;
    const uint32_t mark = box->trail.count;
    LIST_FOR_EACH (const Rule, rule, &search->reviewer->system->rules)
        for (uint32_t i = 0; !rule_is_axiom(rule) && i < rule->conclusion_count; i++) {
            const uint32_t attribute = rule->conclusions[i].attribute;
            if (box_may_give(box, attribute))
                box_fix(box, attribute, box->choices[attribute].unknown);
        }
    search_nevers(search);
    search_attributes(search);
    box_undo(box, mark);
}

bool find_conflicts(Reviewer *reviewer, uint64_t counting_work, uint64_t proof_work) {
    ConflictSearch search = {
        .reviewer = reviewer,
        .witness = &reviewer->witness,
        .pending = index_room(&reviewer->scratch, reviewer->certain.trie.nodes.count)};
    search.counting_end = work_done(&search) + work_allowed(reviewer, counting_work);
    search.allowed = work_done(&search) + work_allowed(reviewer, proof_work);
    if (!list_concluded(&search))
        return false;
    const uint32_t count = reviewer->system->rules.count, examined = search_pairs(&search);
    if (examined == count)
        search_others(&search);
    if (examined < count)
        survey_limit(reviewer, FINDING_CONFLICT, EXTENT_CUT,
                     pool_format(reviewer->pool, "%u of %u rules were examined", examined, count));
    else if (search.cut)
        survey_limit(reviewer, FINDING_CONFLICT, EXTENT_CUT, "some were not settled");
    return true;
}
