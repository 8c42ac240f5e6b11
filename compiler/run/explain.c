#include "compiler/run/explain.h"

#include "runtime/certainty.h"
#include "runtime/condition.h"
#include "runtime/phrase.h"
#include "runtime/scorecard.h"
#include "support/bits.h"

#include <math.h>

// Bits: what the rules that fired do with an attribute.
enum { ROLE_READ = 1, ROLE_CONCLUDED = 2, ROLE_WEIGHED = 4 };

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
    if (!explainer->citations) {
        explainer->citations = POOL_NEW(&explainer->pool, const char *, plan->system->rules.count);
        explainer->strengths = POOL_NEW(&explainer->pool, const char *, plan->system->rules.count);
        explainer->roles = POOL_NEW(&explainer->pool, uint8_t, plan->system->attributes.count);
        explainer->told = POOL_NEW(&explainer->pool, uint64_t, bits_words(plan->tests.count));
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

static const char *word_for_no_premise(const RuleSystem *system, const Rule *rule) {
    if (rule->kind == RULE_LIST)
        return "otherwise";
    const bool is_prior =
        !rule_chains(rule) && attribute_at(system, rule->conclusions->attribute)->calibrated;
    return is_prior ? "prior" : "always";
}

// Tells a kept text, which is first taken from the scratch if it is new.
static void tell_kept(const Telling *telling, const char **kept) {
    Explainer *explainer = telling->explainer;
    if (!*kept)
        *kept = pool_string(&explainer->pool, text_string(&explainer->scratch),
                            explainer->scratch.length);
    telling->text->failed |= !*kept || explainer->scratch.failed;
    text_add(telling->text, *kept ? *kept : "");
}

// "r1 (a = x and b)"
static void cite_rule(const Telling *telling, uint32_t position) {
    Explainer *explainer = telling->explainer;
    const char **cited = &explainer->citations[telling->outcome->fired[position]];
    if (!*cited) {
        const Rule *rule = fired_rule(telling, position);
        Text *scratch = text_clear(&explainer->scratch);
        phrase_name(scratch, rule->name);
        text_add(scratch, rule->conclusion_count ? " (" : " (never ");
        if (!rule->premise_count)
            text_add(scratch, word_for_no_premise(telling->system, rule));
        phrase_conditions(scratch, telling->system, rule->premise, rule->premise_count);
        text_add(scratch, ")");
    }
    tell_kept(telling, cited);
}

// The end of the run of evidence on one attribute that starts at `first`.
static uint32_t evidence_end(const Telling *telling, uint32_t first) {
    const uint32_t attribute = fired_rule(telling, first)->conclusions->attribute;
    uint32_t end = first;
    while (end < telling->outcome->fired_count && !rule_chains(fired_rule(telling, end)) &&
           fired_rule(telling, end)->conclusions->attribute == attribute)
        end++;
    return end;
}

static bool was_decided(const Telling *telling, uint32_t attribute) {
    const Answer *answer = &telling->outcome->answers[attribute];
    const double least = telling->explainer->min_certainty;
    return answer->probabilities ? answer->probabilities[answer->leader] >= least
                                 : answer->weight >= certainty_weight(least);
}

// Three figures, and no exponent.
static void tell_factor(Text *text, double factor) {
    text_format(text, factor < 999.5 ? "%.3g" : "%.0f", factor);
}

static void phrase_strength(Text *text, const Attribute *goal, const Rule *rule) {
    if (rule->points) {
        text_format(text, " %u point%s", rule->points, plural(rule->points));
    } else if (goal->calibrated) {
        text_add(text, " odds x");
        tell_factor(text, exp2((double)rule->weight / WEIGHT_PER_HALVING));
    } else {
        text_format(text, " %g", rule->certainty);
    }
}

static void tell_strength(const Telling *telling, const Attribute *goal, uint32_t position) {
    const char **kept = &telling->explainer->strengths[telling->outcome->fired[position]];
    if (!*kept)
        phrase_strength(text_clear(&telling->explainer->scratch), goal,
                        fired_rule(telling, position));
    tell_kept(telling, kept);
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
        const Attribute *attribute = attribute_at(telling->system, rule->conclusions->attribute);
        tell_strength(telling, attribute, i);
        if (!in_favour) {
            text_add(telling->text, " for ");
            phrase_name(telling->text, attribute->values.items[rule->conclusions->value].name);
        }
    }
}

static void tell_score(const Telling *telling, uint32_t goal, uint32_t first, uint32_t end) {
    const uint32_t positive = scorecard_positive(telling->system, goal);
    int32_t score = 0;
    for (uint32_t i = first; i < end; i++)
        score += signed_points(fired_rule(telling, i), positive);
    text_format(telling->text, " (score %d for ", score);
    phrase_name(telling->text, attribute_at(telling->system, goal)->values.items[positive].name);
    text_add(telling->text, ")");
}

static void tell_odds(Text *text, const Attribute *goal, const Answer *answer) {
    // Not 1 less the leader's, which may round to 0.
    double rest = 0;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        rest += leaf == answer->leader ? 0 : answer->probabilities[leaf];
    const double own = answer->probabilities[answer->leader];
    if (rest == 0 || own == 0)
        return;
    text_add(text, own >= rest ? " (odds " : " (odds 1 to ");
    tell_factor(text, own >= rest ? own / rest : rest / own);
    text_add(text, own >= rest ? " to 1)" : ")");
}

static bool is_outweighed(const Attribute *goal, const Answer *answer) {
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        if (answer->probabilities[leaf] > answer->probabilities[answer->leader])
            return true;
    return false;
}

// The decision on a goal, for which the rules fired from `first` to `end` spoke.
static void tell_decision(const Telling *telling, uint32_t index, uint32_t first, uint32_t end) {
    const Attribute *goal = attribute_at(telling->system, index);
    const Answer *answer = &telling->outcome->answers[index];
    Text *text = telling->text;
    begin_clause(telling);
    if (answer->leader == NO_INDEX) {
        phrase_name(text, goal->name);
        text_add(text, " has evidence only for values that are ruled out");
    } else {
        const double certainty = answer->probabilities ? answer->probabilities[answer->leader]
                                                       : weight_certainty(answer->weight);
        phrase_datum(telling->text, telling->system, index, (Datum){.value = answer->leader});
        text_format(text, " %s %s %.3f", was_decided(telling, index) ? "with" : "reaches only",
                    answer->probabilities ? "probability" : "certainty", as_printed(certainty));
    }
    if (goal->is_list) {
        text_add(text, " by ");
        cite_rule(telling, first);
        return;
    }
    if (has_signed_score(goal))
        tell_score(telling, index, first, end);
    else if (answer->probabilities && !is_scorecard(goal))
        tell_odds(text, goal, answer);
    if (answer->probabilities && is_outweighed(goal, answer))
        text_add(text, ", chosen for the cost of missing it");
    text_add(text, first == end ? ", though no rule on it holds" : "");
    tell_side(telling, first, end, answer->leader, true);
    tell_side(telling, first, end, answer->leader, false);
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
        phrase_datum(telling->text, telling->system, attribute, telling->given[attribute]);
        text_add(text, " as given");
        before = ", ";
    }
    for (uint32_t at = 0; at < telling->outcome->fired_count; at++) {
        const Rule *rule = fired_rule(telling, at);
        const bool is_evidence = !rule_chains(rule);
        const uint32_t end = is_evidence ? evidence_end(telling, at) : at + 1;
        for (uint32_t i = 0; i < rule->conclusion_count; i++) {
            if (rule->conclusions[i].attribute != attribute ||
                !(is_evidence ? was_decided(telling, attribute)
                              : tell_once(telling, concluded_test(telling, at, i))))
                continue;
            text_add(text, before);
            before = ", ";
            if (is_evidence)
                phrase_datum(telling->text, telling->system, attribute,
                             (Datum){.value = telling->outcome->answers[attribute].leader});
            else
                phrase_condition(text, telling->system, &rule->conclusions[i]);
            text_add(text, " by ");
            phrase_name(text, rule->kind == RULE_EVIDENCE ? "evidence" : rule->name);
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

static void note_roles(const Telling *telling) {
    uint8_t *roles = telling->explainer->roles;
    memset(roles, 0, telling->system->attributes.count);
    for (uint32_t at = 0; at < telling->outcome->fired_count; at++) {
        const Rule *rule = fired_rule(telling, at);
        for (uint32_t i = 0; i < rule->premise_count; i++)
            roles[rule->premise[i].attribute] |= ROLE_READ;
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            roles[rule->conclusions[i].attribute] |=
                rule_chains(rule) ? ROLE_CONCLUDED : ROLE_WEIGHED;
    }
}

// "rise = 12 from outlet - inlet"
static void tell_derived(const Telling *telling) {
    LIST_FOR_EACH (const uint32_t, index, &telling->system->derived_order) {
        if (!datum_is_known(telling->given[*index]) ||
            !(telling->explainer->roles[*index] & ROLE_READ))
            continue;
        begin_clause(telling);
        phrase_datum(telling->text, telling->system, *index, telling->given[*index]);
        text_add(telling->text, " from ");
        phrase_formula(telling->text, attribute_at(telling->system, *index)->formula);
    }
}

static void tell_outcome(const Telling *telling) {
    const uint32_t count = telling->outcome->fired_count;
    const uint8_t *roles = telling->explainer->roles;
    note_roles(telling);
    tell_derived(telling);
    forget_told(telling->explainer);
    // A calibrated goal is decided even if none of its evidence fires.
    LIST_FOR_EACH (const uint32_t, goal, &telling->explainer->plan->decisions)
        if (telling->outcome->answers[*goal].probabilities && !(roles[*goal] & ROLE_WEIGHED))
            tell_decision(telling, *goal, 0, 0);
    for (uint32_t at = 0, end; at < count; at = end) {
        const bool is_evidence = !rule_chains(fired_rule(telling, at));
        end = is_evidence ? evidence_end(telling, at) : at + 1;
        if (is_evidence)
            tell_decision(telling, fired_rule(telling, at)->conclusions->attribute, at, end);
        else
            tell_exact(telling, at, false);
    }
    for (uint32_t at = 0; at < count; at++)
        if (rule_chains(fired_rule(telling, at)))
            tell_exact(telling, at, true);
    if (telling->outcome->conflict)
        tell_conflicts(telling);
    LIST_FOR_EACH (const uint32_t, goal, &telling->system->goals)
        if (!datum_is_known(telling->given[*goal]) &&
            !(roles[*goal] & (ROLE_CONCLUDED | ROLE_WEIGHED)) &&
            !telling->outcome->answers[*goal].probabilities) {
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

// The rule's weight above the complement of its position, so no two are equal; 0 if it is no
// reason.
static uint64_t reason_strength(const Telling *telling, uint32_t position, uint32_t attribute) {
    const Rule *rule = fired_rule(telling, position);
    const Answer *answer = &telling->outcome->answers[attribute];
    bool supports = false;
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        supports |= rule->conclusions[i].attribute == attribute &&
                    condition_holds(telling->system, &rule->conclusions[i], answer->datum);
    if (!supports || (rule->kind == RULE_EVIDENCE && !rule->premise_count))
        return 0;
    const uint64_t weight = rule_chains(rule) ? INT32_MAX : rule->weight;
    return weight << 32 | (UINT32_MAX - position);
}

uint64_t explain_reason(Explainer *explainer, Text *text, const Outcome *outcome,
                        uint32_t attribute, uint64_t bound) {
    const Telling telling = {explainer, explainer->plan->system, NULL, outcome, text, text->length};
    uint64_t best = 0;
    for (uint32_t at = 0; at < outcome->fired_count; at++) {
        const uint64_t strength = reason_strength(&telling, at, attribute);
        best = strength < bound && strength > best ? strength : best;
    }
    if (best && prepare(explainer))
        cite_rule(&telling, UINT32_MAX - (uint32_t)best);
    text->failed |= explainer->pool.failed;
    return best;
}
