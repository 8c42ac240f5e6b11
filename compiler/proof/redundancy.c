// Rules, conclusions and conditions that follow from the rest by logic alone.
//
// An effect found redundant stays struck out, so all that is listed can be deleted together.
// Rules are taken from the last to the first, so that of two copies the later one is listed.
#include "compiler/proof/reviewer.h"

#include "backends/phrase.h"

typedef struct Pass {
    Reviewer *reviewer;
    Chain *chain;
    uint64_t work_end;
    bool gave_up; // a run met too many clashes to reach its fixed point
} Pass;

static bool derives(Pass *pass, uint32_t fact) {
    const bool derived = chain_run(pass->chain, fact);
    pass->gave_up |= !derived && pass->chain->clash_count >= MAX_CLASHES;
    return derived;
}

static Text *begin_redundant(Reviewer *reviewer, FindingKind kind, uint32_t rule) {
    reviewer->faulted[rule] = true;
    reviewer->broken |= CLAIM_MINIMAL;
    Text *text = finding_begin(reviewer, kind);
    if (text)
        word_rule(reviewer, text, rule);
    return text;
}

// Ends a finding with the rules in the trace.
static void end_traced(Reviewer *reviewer, FindingKind kind, uint32_t rule, const char *otherwise) {
    if (reviewer->trace.count)
        word_rules(reviewer, &reviewer->text, &reviewer->trace);
    else
        text_add(&reviewer->text, otherwise);
    finding_end(reviewer, kind, rule, NO_INDEX);
}

static void examine_never(Pass *pass, uint32_t index) {
    Reviewer *reviewer = pass->reviewer;
    const Implication *rule = &reviewer->logic.rules[index];
    bool *struck = &pass->chain->struck[rule->first_effect];
    *struck = true;
    chain_start(pass->chain, rule->premise, rule->premise_count);
    chain_run(pass->chain, NO_INDEX);
    *struck = pass->chain->clash_count;
    Text *text = *struck ? begin_redundant(reviewer, FINDING_REDUNDANT_RULE, index) : NULL;
    if (text) {
        text_add(text, " follows from ");
        chain_trace_clash(pass->chain, &reviewer->trace);
        end_traced(reviewer, FINDING_REDUNDANT_RULE, index, "the declarations");
    }
}

// Strikes one conclusion out if the premise derives it all the same.
static bool strike_if_derived(Pass *pass, const Implication *rule, uint32_t conclusion) {
    bool *struck = &pass->chain->struck[rule->first_effect + conclusion];
    *struck = true;
    chain_start(pass->chain, rule->premise, rule->premise_count);
    return *struck = derives(pass, rule->conclusions[conclusion]);
}

static void report_conclusions(Pass *pass, uint32_t index, uint32_t struck_count) {
    Reviewer *reviewer = pass->reviewer;
    const Rule *rule = &reviewer->system->rules.items[index];
    const Implication *facts = &reviewer->logic.rules[index];
    Text *text = begin_redundant(reviewer, FINDING_REDUNDANT_RULE, index);
    if (!text)
        return;
    uint32_t first = 0;
    while (!pass->chain->struck[facts->first_effect + first])
        first++;
    if (struck_count < rule->conclusion_count) {
        text_add(text, ": the conclusion ");
        phrase_condition(text, reviewer->system, &rule->conclusions[first]);
    }
    text_add(text, " follows from ");
    strike_if_derived(pass, facts, first);
    chain_trace(pass->chain, rule->conclusions[first].attribute, &reviewer->trace);
    if (struck_count > 1 && struck_count == rule->conclusion_count && reviewer->trace.count)
        text_add(text, "other rules, such as ");
    end_traced(reviewer, FINDING_REDUNDANT_RULE, index, "its own premise");
}

static void report_doomed(Pass *pass, uint32_t index) {
    Reviewer *reviewer = pass->reviewer;
    Text *text = finding_begin(reviewer, FINDING_DEAD);
    if (!text)
        return;
    word_rule(reviewer, text, index);
    text_add(text, " fires only in a conflict: its premise leads to one through ");
    chain_trace_clash(pass->chain, &reviewer->trace);
    end_traced(reviewer, FINDING_DEAD, index, "the declarations");
}

static void examine_conclusions(Pass *pass, uint32_t index) {
    const Implication *rule = &pass->reviewer->logic.rules[index];
    uint32_t struck_count = 0;
    for (uint32_t i = rule->conclusion_count; i-- && pass->chain->work < pass->work_end;)
        struck_count += strike_if_derived(pass, rule, i);
    if (struck_count)
        report_conclusions(pass, index, struck_count);
    else if (pass->chain->clash_count)
        report_doomed(pass, index);
}

static bool follows_from_others(Pass *pass, const Implication *rule, uint32_t condition) {
    const Logic *logic = pass->chain->logic;
    chain_start(pass->chain, rule->premise, condition);
    for (uint32_t i = condition + 1; i < rule->premise_count; i++)
        chain_assume(pass->chain, rule->premise[i]);
    const uint32_t fact = rule->premise[condition];
    return logic->plan->attributes[logic->facts[fact].attribute].derived ? derives(pass, fact)
                                                                         : pass->chain->holds[fact];
}

// Lists one condition at most, as two may each follow from the other.
static void examine_conditions(Pass *pass, uint32_t index) {
    Reviewer *reviewer = pass->reviewer;
    const Rule *rule = &reviewer->system->rules.items[index];
    for (uint32_t i = rule->premise_count; i-- && pass->chain->work < pass->work_end;) {
        if (!may_drop(reviewer->system, rule, i) ||
            !follows_from_others(pass, &reviewer->logic.rules[index], i))
            continue;
        Text *text = begin_redundant(reviewer, FINDING_REDUNDANT_CONDITION, index);
        if (text) {
            text_add(text, ": the condition ");
            phrase_condition(text, reviewer->system, &rule->premise[i]);
            text_add(text, " follows from the others, given ");
            chain_trace(pass->chain, rule->premise[i].attribute, &reviewer->trace);
            end_traced(reviewer, FINDING_REDUNDANT_CONDITION, index, "the declarations");
        }
        return;
    }
}

// Evidence rules with one premise meet at one node, where their conclusions should differ.
static bool find_repeated_evidence(Reviewer *reviewer) {
    RuleTrie trie;
    uint32_t *concluder = POOL_NEW(&reviewer->scratch, uint32_t, reviewer->logic.fact_count);
    uint32_t *node_of = POOL_NEW(&reviewer->scratch, uint32_t, reviewer->logic.fact_count);
    if (!trie_build(&trie, &reviewer->logic, is_evidence, &reviewer->scratch) ||
        reviewer->scratch.failed)
        return false;
    for (uint32_t node = 0; node < trie.nodes.count; node++)
        for (uint32_t i = 0; i < trie.nodes.items[node].rule_count; i++) {
            const uint32_t rule = trie.rules.items[trie.nodes.items[node].first_rule + i];
            const uint32_t fact = reviewer->logic.rules[rule].conclusions[0];
            if (node_of[fact] != node + 1) {
                node_of[fact] = node + 1;
                concluder[fact] = rule;
                continue;
            }
            Text *text = begin_redundant(reviewer, FINDING_REDUNDANT_RULE, rule);
            if (text) {
                text_add(text, " repeats the premise and conclusion of ");
                word_rule(reviewer, text, concluder[fact]);
                finding_end(reviewer, FINDING_REDUNDANT_RULE, rule, NO_INDEX);
            }
        }
    return true;
}

static void examine(Pass *pass, uint32_t index) {
    const Rule *rule = &pass->reviewer->system->rules.items[index];
    const bool *faulted = &pass->reviewer->faulted[index];
    if (*faulted || is_axiom(rule))
        return;
    if (!rule->conclusion_count)
        examine_never(pass, index);
    else if (!is_evidence(rule))
        examine_conclusions(pass, index);
    if (!*faulted)
        examine_conditions(pass, index);
}

bool find_redundancy(Reviewer *reviewer) {
    Chain *chain = &reviewer->certain;
    Pass pass = {reviewer, chain, chain->work + logic_work_allowed(reviewer), false};
    if (!find_repeated_evidence(reviewer))
        return false;
    const uint32_t count = reviewer->system->rules.count;
    uint32_t examined = 0;
    for (; examined < count; examined++) {
        examine(&pass, count - 1 - examined);
        if (chain->work >= pass.work_end)
            break;
    }
    memset(chain->struck, false, reviewer->logic.effect_count);
    if (examined == count && !pass.gave_up)
        return true;
    const char *remark =
        examined < count
            ? pool_format(reviewer->pool, "%u of %u rules were examined", examined, count)
            : "some premises lead to too many conflicts to be followed";
    survey_limit(reviewer, FINDING_REDUNDANT_RULE, EXTENT_CUT, remark);
    survey_limit(reviewer, FINDING_REDUNDANT_CONDITION, EXTENT_CUT, remark);
    if (examined < count)
        survey_limit(reviewer, FINDING_DEAD, EXTENT_CUT, remark);
    return true;
}
