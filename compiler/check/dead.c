// Rules that can never fire, or only in a case that is in conflict.
#include "compiler/check/reviewer.h"

#include "runtime/phrase.h"
#include "support/bits.h"

static Text *begin_dead(Reviewer *reviewer, uint32_t rule) {
    reviewer->faulted[rule] = true;
    Text *text = finding_begin(reviewer, FINDING_DEAD);
    if (text)
        word_rule(reviewer, text, rule);
    return text;
}

// Such a rule could be deleted, so the system is not minimal.
static void note_useless(Reviewer *reviewer, uint32_t rule) {
    if (!rule_is_axiom(&reviewer->system->rules.items[rule]))
        reviewer->broken |= CLAIM_MINIMAL;
}

// The attribute on which the assumed premise contradicts itself, or NO_INDEX.
static uint32_t contradicted_attribute(const Chainer *chain, const Implication *rule) {
    if (chain->clash_count)
        return chain->first_clash.attribute;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const Fact *fact = &chain->logic->facts[rule->premise[i]];
        const PlanAttribute *planned = &chain->logic->plan->attributes[fact->attribute];
        if (fact->is_unknown && chain->domains[fact->attribute].known && !is_concluded(planned))
            return fact->attribute;
    }
    return NO_INDEX;
}

static bool contradicts_itself(Reviewer *reviewer, uint32_t index) {
    const Implication *rule = &reviewer->logic.rules[index];
    chain_start(&reviewer->constraints, rule->premise, rule->premise_count);
    const uint32_t attribute = contradicted_attribute(&reviewer->constraints, rule);
    if (attribute == NO_INDEX)
        return false;
    note_useless(reviewer, index);
    Text *text = begin_dead(reviewer, index);
    if (text) {
        text_add(text, " can never fire: no value of ");
        phrase_name(text, attribute_at(reviewer->system, attribute)->name);
        text_add(text, " meets its conditions");
        finding_end(reviewer, FINDING_DEAD, index, NO_INDEX);
    }
    return true;
}

static void report_clash(Reviewer *reviewer, uint32_t rule, const char *what) {
    Text *text = begin_dead(reviewer, rule);
    if (!text)
        return;
    chain_trace_clash(&reviewer->constraints, &reviewer->trace);
    text_add(text, what);
    if (reviewer->trace.count)
        word_rules(reviewer, text, &reviewer->trace);
    else
        text_add(text, "the rule itself");
    finding_end(reviewer, FINDING_DEAD, rule, NO_INDEX);
}

// Goes on from the assumed premise, by the axioms and `never` rules other than this one.
static bool breaks_constraint(Reviewer *reviewer, uint32_t index) {
    const Implication *rule = &reviewer->logic.rules[index];
    Chainer *chain = &reviewer->constraints;
    chain_run(chain, NO_INDEX);
    if (chain->clash_count) {
        note_useless(reviewer, index);
        report_clash(reviewer, index, " can never fire: its premise is ruled out by ");
        return true;
    }
    if (!rule_chains(&reviewer->system->rules.items[index]))
        return false;
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        chain_assume(chain, rule->conclusions[i]);
    chain_run(chain, NO_INDEX);
    if (chain->clash_count)
        report_clash(reviewer, index, " fires only in a conflict: its conclusion is ruled out by ");
    return chain->clash_count;
}

// For each goal, the cells that some conclusion leaves possible; NULL for other attributes.
static uint64_t **concluded_cells(Reviewer *reviewer) {
    const Logic *logic = &reviewer->logic;
    uint64_t **cells = POOL_NEW(&reviewer->scratch, uint64_t *, logic->system->attributes.count);
    if (!cells)
        return NULL;
    LIST_FOR_EACH (const uint32_t, goal, &logic->system->goals)
        cells[*goal] =
            POOL_NEW(&reviewer->scratch, uint64_t, logic->plan->attributes[*goal].cell_words);
    // A value of a calibrated goal can win with no rule of its own.
    LIST_FOR_EACH (const uint32_t, goal, &logic->plan->decisions)
        if (cells[*goal] && attribute_at(logic->system, *goal)->calibrated)
            bits_add_range(cells[*goal], 0, logic->plan->attributes[*goal].cell_count);
    for (uint32_t rule = 0; rule < logic->system->rules.count; rule++)
        for (uint32_t i = 0; i < logic->rules[rule].conclusion_count; i++) {
            const Test *test = &logic->plan->tests.items[logic->rules[rule].conclusions[i]];
            const uint32_t attribute = test->condition->attribute;
            if (cells[attribute])
                bits_or_cells(cells[attribute], test->cells);
        }
    return reviewer->scratch.failed ? NULL : cells;
}

// A goal is not given to the engine, so a condition on it needs a rule to make it true.
static void check_supply(Reviewer *reviewer, uint32_t index, uint64_t *const *concluded) {
    const Rule *rule = &reviewer->system->rules.items[index];
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const Plan *plan = &reviewer->plan;
        const uint32_t attribute = rule->premise[i].attribute;
        if (!concluded[attribute] || rule->premise[i].op == OP_UNKNOWN ||
            bits_meet_cells(concluded[attribute],
                            plan->tests.items[plan->rules[index].premise[i]].cells))
            continue;
        // It is not faulted, as it still has to be examined for redundancy.
        Text *text = finding_begin(reviewer, FINDING_DEAD);
        if (text) {
            word_rule(reviewer, text, index);
            text_add(text, " can never fire: no rule concludes ");
            phrase_condition(text, reviewer->system, &rule->premise[i]);
            finding_end(reviewer, FINDING_DEAD, index, NO_INDEX);
        }
        return;
    }
}

static void examine(Reviewer *reviewer, uint32_t index, uint64_t *const *concluded) {
    const Rule *rule = &reviewer->system->rules.items[index];
    // A `never` that the others rule out is redundant rather than dead.
    if (contradicts_itself(reviewer, index) || !rule->conclusion_count)
        return;
    chain_strike_rule(&reviewer->constraints, index, true);
    if (!breaks_constraint(reviewer, index) && !rule_is_axiom(rule))
        check_supply(reviewer, index, concluded);
    chain_strike_rule(&reviewer->constraints, index, false);
}

bool find_dead_rules(Reviewer *reviewer) {
    uint64_t *const *concluded = concluded_cells(reviewer);
    if (!concluded)
        return false;
    const uint32_t count = reviewer->system->rules.count;
    // A quarter of a pass suffices, as only the constraints chain.
    const uint64_t end = reviewer->constraints.work + logic_work_allowed(reviewer) / 4;
    uint32_t rule = 0;
    for (; rule < count && reviewer->constraints.work < end; rule++)
        examine(reviewer, rule, concluded);
    if (rule < count)
        survey_limit(reviewer, FINDING_DEAD, EXTENT_CUT,
                     pool_format(reviewer->pool, "%u of %u rules were examined", rule, count));
    return true;
}
