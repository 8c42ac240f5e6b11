#include "compiler/run/explain.h"

#include "runtime/certainty.h"
#include "runtime/condition.h"
#include "runtime/phrase.h"
#include "support/bits.h"

// One text under way.
typedef struct Telling {
    Explainer *explainer;
    const RuleSystem *system;
    const Datum *given;
    const Outcome *outcome;
    Text *text;
    size_t start; // of this text within `text`
} Telling;

void explainer_free(Explainer *explainer) {
    pool_free(&explainer->pool);
    text_free(&explainer->scratch);
}

static bool prepare(Explainer *explainer) {
    const Plan *plan = explainer->plan;
    if (!explainer->premises) {
        uint32_t most_leaves = 0;
        LIST_FOR_EACH (const uint32_t, goal, &plan->decisions)
            if (plan->attributes[*goal].cell_count > most_leaves)
                most_leaves = plan->attributes[*goal].cell_count;
        explainer->premises = POOL_NEW(&explainer->pool, const char *, plan->system->rules.count);
        explainer->told = POOL_NEW(&explainer->pool, uint64_t, bits_words(plan->tests.count));
        explainer->totals = POOL_NEW(&explainer->pool, uint64_t, most_leaves);
    }
    return !explainer->pool.failed;
}

static void forget_told(const Explainer *explainer) {
    memset(explainer->told, 0, bits_words(explainer->plan->tests.count) * sizeof(uint64_t));
}

static bool tell_once(const Telling *telling, uint32_t test) {
    const bool is_new = !bits_has(telling->explainer->told, test);
    bits_add(telling->explainer->told, test);
    return is_new;
}

static const Rule *fired_rule(const Telling *telling, uint32_t position) {
    return &telling->system->rules.items[telling->outcome->fired[position]];
}

static uint32_t concluded_test(const Telling *telling, uint32_t position, uint32_t conclusion) {
    return telling->explainer->plan->rules[telling->outcome->fired[position]]
        .conclusions[conclusion];
}

static void begin_clause(const Telling *telling) {
    if (telling->text->length > telling->start)
        text_add(telling->text, "; ");
}

// "r1 (a = x and b)"
static void cite_rule(const Telling *telling, uint32_t position) {
    Explainer *explainer = telling->explainer;
    const char **cited = &explainer->premises[telling->outcome->fired[position]];
    if (!*cited) {
        const Rule *rule = fired_rule(telling, position);
        Text *scratch = text_clear(&explainer->scratch);
        phrase_name(scratch, rule->name);
        text_add(scratch, !rule->conclusion_count ? " (never "
                          : rule->premise_count   ? " ("
                                                  : " (always");
        phrase_conditions(scratch, telling->system, rule->premise, rule->premise_count);
        text_add(scratch, ")");
        *cited = pool_string(&explainer->pool, text_string(scratch), scratch->length);
    }
    telling->text->failed |= !*cited || explainer->scratch.failed;
    text_add(telling->text, *cited ? *cited : "");
}

static void tell_datum(const Telling *telling, uint32_t attribute, Datum datum) {
    const Condition equality = {
        .attribute = attribute, .op = OP_EQUAL, .value = datum.value, .number = datum.number};
    phrase_condition(telling->text, telling->system, &equality);
}

// The end of the run of evidence on one attribute that starts at `first`.
static uint32_t evidence_end(const Telling *telling, uint32_t first) {
    const uint32_t attribute = fired_rule(telling, first)->conclusions->attribute;
    uint32_t end = first;
    while (end < telling->outcome->fired_count && fired_rule(telling, end)->kind == RULE_EVIDENCE &&
           fired_rule(telling, end)->conclusions->attribute == attribute)
        end++;
    return end;
}

// The leaf that the evidence favoured, whether or not it became the answer; NO_INDEX if none.
static uint32_t leading_leaf(const Telling *telling, uint32_t first, uint32_t end) {
    const Answer *answer =
        &telling->outcome->answers[fired_rule(telling, first)->conclusions->attribute];
    if (answer->basis == BASIS_EVIDENCE)
        return answer->datum.value;
    uint64_t *totals = telling->explainer->totals;
    uint32_t leader = NO_INDEX;
    for (uint32_t i = first; i < end; i++)
        totals[fired_rule(telling, i)->conclusions->value] += fired_rule(telling, i)->weight;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t leaf = fired_rule(telling, i)->conclusions->value;
        if (answer->weight && totals[leaf] == answer->weight && leaf < leader)
            leader = leaf;
        totals[leaf] = 0;
    }
    return leader;
}

static bool was_decided(const Telling *telling, uint32_t attribute) {
    return telling->outcome->answers[attribute].weight >=
           certainty_weight(telling->explainer->min_certainty);
}

static void tell_side(const Telling *telling, uint32_t first, uint32_t end, uint32_t leader,
                      bool in_favour) {
    const char *before = in_favour ? ", for: " : ", against: ";
    for (uint32_t i = first; i < end; i++) {
        const Rule *rule = fired_rule(telling, i);
        if ((rule->conclusions->value == leader) != in_favour)
            continue;
        text_add(telling->text, before);
        before = ", ";
        cite_rule(telling, i);
        text_format(telling->text, " %g", rule->certainty);
        if (!in_favour) {
            const Attribute *attribute =
                attribute_at(telling->system, rule->conclusions->attribute);
            text_add(telling->text, " for ");
            phrase_name(telling->text, attribute->values.items[rule->conclusions->value].name);
        }
    }
}

static void tell_evidence(const Telling *telling, uint32_t first, uint32_t end) {
    const uint32_t attribute = fired_rule(telling, first)->conclusions->attribute;
    const uint32_t leader = leading_leaf(telling, first, end);
    begin_clause(telling);
    if (leader == NO_INDEX) {
        phrase_name(telling->text, attribute_at(telling->system, attribute)->name);
        text_add(telling->text, " has evidence only for values that are ruled out");
    } else {
        tell_datum(telling, attribute, (Datum){.value = leader});
        text_format(telling->text,
                    was_decided(telling, attribute) ? " with certainty %.3f"
                                                    : " reaches only certainty %.3f",
                    weight_certainty(telling->outcome->answers[attribute].weight));
    }
    tell_side(telling, first, end, leader, true);
    tell_side(telling, first, end, leader, false);
}

// The conclusions of an exact rule that are still untold, and that the case does or does not give.
static void tell_exact(const Telling *telling, uint32_t position, bool given) {
    const Rule *rule = fired_rule(telling, position);
    bool any = false;
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Condition *conclusion = &rule->conclusions[i];
        const Datum datum = telling->given[conclusion->attribute];
        if (condition_holds(telling->system, conclusion, datum) != given ||
            !tell_once(telling, concluded_test(telling, position, i)))
            continue;
        if (any)
            text_add(telling->text, " and ");
        else
            begin_clause(telling);
        phrase_condition(telling->text, telling->system, conclusion);
        any = true;
    }
    if (any) {
        text_add(telling->text, given ? " as given, and by " : " by ");
        cite_rule(telling, position);
    }
}

// "conflict on a: a = x as given, a = y by r1, a = z by evidence"
static void tell_conflict(const Telling *telling, uint32_t attribute) {
    Text *text = telling->text;
    const char *before = ": ";
    begin_clause(telling);
    text_add(text, "conflict on ");
    phrase_name(text, attribute_at(telling->system, attribute)->name);
    if (datum_is_known(telling->given[attribute])) {
        text_add(text, before);
        tell_datum(telling, attribute, telling->given[attribute]);
        text_add(text, " as given");
        before = ", ";
    }
    for (uint32_t at = 0; at < telling->outcome->fired_count; at++) {
        const Rule *rule = fired_rule(telling, at);
        const bool is_evidence = rule->kind == RULE_EVIDENCE;
        const uint32_t end = is_evidence ? evidence_end(telling, at) : at + 1;
        for (uint32_t i = 0; i < rule->conclusion_count; i++) {
            if (rule->conclusions[i].attribute != attribute ||
                !(is_evidence ? was_decided(telling, attribute)
                              : tell_once(telling, concluded_test(telling, at, i))))
                continue;
            text_add(text, before);
            before = ", ";
            if (is_evidence)
                tell_datum(telling, attribute, (Datum){.value = leading_leaf(telling, at, end)});
            else
                phrase_condition(text, telling->system, &rule->conclusions[i]);
            text_add(text, " by ");
            phrase_name(text, is_evidence ? "evidence" : rule->name);
        }
        at = end - 1;
    }
}

static void tell_conflicts(const Telling *telling) {
    forget_told(telling->explainer);
    LIST_FOR_EACH (const uint32_t, output, &telling->explainer->plan->outputs)
        if (telling->outcome->answers[*output].conflict)
            tell_conflict(telling, *output);
    for (uint32_t at = 0; at < telling->outcome->fired_count; at++)
        if (!fired_rule(telling, at)->conclusion_count) {
            begin_clause(telling);
            text_add(telling->text, "breaks ");
            cite_rule(telling, at);
        }
}

static bool anything_fired_on(const Telling *telling, uint32_t attribute) {
    for (uint32_t at = 0; at < telling->outcome->fired_count; at++)
        for (uint32_t i = 0; i < fired_rule(telling, at)->conclusion_count; i++)
            if (fired_rule(telling, at)->conclusions[i].attribute == attribute)
                return true;
    return false;
}

static void tell_outcome(const Telling *telling) {
    const uint32_t count = telling->outcome->fired_count;
    forget_told(telling->explainer);
    for (uint32_t at = 0, end; at < count; at = end) {
        const bool is_evidence = fired_rule(telling, at)->kind == RULE_EVIDENCE;
        end = is_evidence ? evidence_end(telling, at) : at + 1;
        if (is_evidence)
            tell_evidence(telling, at, end);
        else
            tell_exact(telling, at, false);
    }
    for (uint32_t at = 0; at < count; at++)
        if (fired_rule(telling, at)->kind != RULE_EVIDENCE)
            tell_exact(telling, at, true);
    if (telling->outcome->conflict)
        tell_conflicts(telling);
    LIST_FOR_EACH (const uint32_t, goal, &telling->system->goals)
        if (!datum_is_known(telling->given[*goal]) && !anything_fired_on(telling, *goal)) {
            begin_clause(telling);
            text_add(telling->text, "no rule concludes on ");
            phrase_name(telling->text, attribute_at(telling->system, *goal)->name);
        }
}

void explain_outcome(Explainer *explainer, Text *text, const Datum *given, const Outcome *outcome) {
    if (prepare(explainer))
        tell_outcome(
            &(Telling){explainer, explainer->plan->system, given, outcome, text, text->length});
    text->failed |= explainer->pool.failed;
}

void explain_conflicts(Explainer *explainer, Text *text, const Datum *given,
                       const Outcome *outcome) {
    if (prepare(explainer))
        tell_conflicts(
            &(Telling){explainer, explainer->plan->system, given, outcome, text, text->length});
    text->failed |= explainer->pool.failed;
}
