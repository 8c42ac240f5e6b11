// Rules, conclusions and conditions that follow from the rest by logic alone.
//
// An effect found redundant stays struck out, so all that is listed can be deleted together.
// Rules are taken from the last to the first, so that of two copies the later one is listed.
#include "compiler/check/reviewer.h"

#include "compiler/check/probe.h"
#include "runtime/phrase.h"

enum { RULES_FOR_THREADS = 4096 };

typedef struct Pass {
    Reviewer *reviewer;
    Chainer *chain;
    uint64_t work_end;
    Probe probe;
} Pass;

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
    *struck = pass->chain->clash_count;
    Text *text = *struck ? begin_redundant(reviewer, FINDING_REDUNDANT_RULE, index) : NULL;
    if (text) {
        text_add(text, " follows from ");
        chain_trace_clash(pass->chain, &reviewer->trace);
        end_traced(reviewer, FINDING_REDUNDANT_RULE, index, "the declarations");
    }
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
    probe_conclusion(&pass->probe, facts, first);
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
        struck_count += probe_conclusion(&pass->probe, rule, i);
    if (struck_count)
        report_conclusions(pass, index, struck_count);
    else if (pass->chain->clash_count)
        report_doomed(pass, index);
}

// Lists one condition at most, as two may each follow from the other.
static void examine_conditions(Pass *pass, uint32_t index) {
    Reviewer *reviewer = pass->reviewer;
    const Rule *rule = &reviewer->system->rules.items[index];
    for (uint32_t i = rule->premise_count; i-- && pass->chain->work < pass->work_end;) {
        if (!may_drop(reviewer->system, rule, i) ||
            !probe_condition(&pass->probe, &reviewer->logic.rules[index], i))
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

static bool is_weighed(const Rule *rule) {
    return rule->kind == RULE_EVIDENCE;
}

// Evidence rules with one premise meet at one node, where their conclusions should differ.
static bool find_repeated_evidence(Reviewer *reviewer) {
    RuleTrie trie;
    uint32_t *concluder = POOL_NEW(&reviewer->scratch, uint32_t, reviewer->logic.fact_count);
    uint32_t *node_of = POOL_NEW(&reviewer->scratch, uint32_t, reviewer->logic.fact_count);
    if (!trie_build(&trie, &reviewer->logic, is_weighed, &reviewer->scratch) ||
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
    if (*faulted || rule_is_axiom(rule))
        return;
    probe_rule(&pass->probe, index);
    if (!rule->conclusion_count)
        examine_never(pass, index);
    else if (rule_chains(rule))
        examine_conclusions(pass, index);
    if (!*faulted)
        examine_conditions(pass, index);
}

bool find_redundancy(Reviewer *reviewer) {
    Chainer *chain = POOL_NEW(&reviewer->scratch, Chainer, 1);
    if (!chain || !chain_open(chain, &reviewer->logic, rule_chains, &reviewer->scratch))
        return false;
    const uint32_t count = reviewer->system->rules.count;
    // A quarter of the work is kept for the rules that are not clear.
    const uint64_t kept = logic_work_allowed(reviewer) / 4;
    uint64_t work = logic_work_allowed(reviewer) - kept;
    Probe probe;
    bool *clear = POOL_NEW(&reviewer->scratch, bool, count);
    const uint32_t threads =
        count < RULES_FOR_THREADS ? 1 : options_threads(&reviewer->problem->options);
    if (!probe_open(&probe, chain, &reviewer->scratch) || !find_repeated_evidence(reviewer) ||
        !probe_all(chain, threads, &work, clear))
        return false;
    Pass pass = {reviewer, chain, chain->work + work + kept, probe};
    uint32_t examined = 0;
    for (; examined < count; examined++) {
        if (!clear[count - 1 - examined])
            examine(&pass, count - 1 - examined);
        if (chain->work >= pass.work_end)
            break;
    }
    memset(chain->struck, false, reviewer->logic.effect_count);
    if (examined == count && !pass.probe.gave_up)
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
