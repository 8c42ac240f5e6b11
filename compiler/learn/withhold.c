#include "compiler/learn/withhold.h"

#include "runtime/flag.h"
#include "runtime/fold.h"
#include "runtime/formula.h"
#include "runtime/item.h"
#include "support/matcher.h"

typedef struct Mentions {
    bool read, concluded;
    bool needs_all; // a conclusion on it speaks of all its values, as `!=` does
    bool *named;    // by leaf; NULL unless the attribute is inferred, nominal and no operand
} Mentions;

static void note_reading(Mentions *mentions, const Condition *conditions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Condition *condition = &conditions[i];
        Mentions *of = &mentions[condition->attribute];
        of->read = true;
        if (of->named && operator_has_set(condition->op))
            for (uint32_t j = 0; j < condition->value; j++)
                of->named[condition->set[j]] = true;
        else if (of->named && condition->op != OP_UNKNOWN)
            of->named[condition->value] = true;
    }
}

static bool should_open(const RuleSystem *system, uint32_t index, const Mentions *mentions) {
    const Attribute *attribute = attribute_at(system, index);
    if (!mentions->named || mentions->needs_all || system_is_goal(system, index) ||
        attribute_has_probabilities(attribute))
        return false;
    // An answer of "any other" says less than the label, so it must hide something, or be declared.
    if (mentions->concluded && !attribute->reopens &&
        !memchr(mentions->named, false, attribute->leaf_count))
        return false;
    // Without a goal a system checks cases, and then an unheard-of value deserves its warning.
    const bool is_idle =
        system->goals.count && !mentions->read && flag_true_value(attribute) == NO_INDEX;
    return is_idle || attribute_has_private_labels(system, index);
}

// Cases are matched loosely, so "PARIS" must stay listed beside "Paris" to stay apart from it.
static void keep_variant_spellings(const Attribute *attribute, bool *kept, Pool *pool) {
    NameMatcher named = {0};
    Text scratch = {0};
    for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++)
        if (kept[leaf])
            matcher_add(&named, pool, &scratch, attribute->values.items[leaf].name, leaf);
    for (uint32_t leaf = 0; named.meanings.count && leaf < attribute->leaf_count; leaf++) {
        const char *name = attribute->values.items[leaf].name;
        kept[leaf] |= matcher_find(&named, &scratch, name, strlen(name)) != NO_INDEX;
    }
    pool->failed |= scratch.failed;
    text_free(&scratch);
}

static bool choose_and_fold(Problem *problem, Pool *pool) {
    RuleSystem *system = &problem->system;
    Mentions *mentions = POOL_NEW(pool, Mentions, system->attributes.count);
    const bool **kept = POOL_NEW(pool, const bool *, system->attributes.count);
    bool *in_formula = POOL_NEW(pool, bool, system->attributes.count);
    if (!mentions || !kept || !in_formula)
        return false;
    formulas_mark_all(system, in_formula);
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(system, a);
        if (attribute->inferred && attribute->kind == ATTRIBUTE_NOMINAL && !in_formula[a])
            mentions[a].named = POOL_NEW(pool, bool, attribute->leaf_count);
    }
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        note_reading(mentions, rule->premise, rule->premise_count);
        note_reading(mentions, rule->conclusions, rule->conclusion_count);
        for (const Condition *conclusion = rule->conclusions;
             conclusion < rule->conclusions + rule->conclusion_count; conclusion++) {
            mentions[conclusion->attribute].concluded = true;
            mentions[conclusion->attribute].needs_all |= conclusion->op != OP_EQUAL;
        }
    }
    LIST_FOR_EACH (const Question, question, &system->questions)
        note_reading(mentions, question->conditions, question->condition_count);
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (should_open(system, a, &mentions[a])) {
            keep_variant_spellings(attribute_at(system, a), mentions[a].named, pool);
            kept[a] = mentions[a].named;
        }
    return !pool->failed && fold_values(system, &problem->examples, kept);
}

// A basket may list any item, so one that no rule names need not be declared.
static bool remove_unnamed_items(Problem *problem, Pool *pool) {
    const RuleSystem *system = &problem->system;
    bool *unnamed = system_mentions(system, pool);
    for (uint32_t a = 0; unnamed && a < system->attributes.count; a++)
        unnamed[a] = !unnamed[a] && attribute_is_item(system, a) &&
                     attribute_at(system, a)->inferred && !attribute_at(system, a)->layer &&
                     !system_is_goal(system, a);
    return unnamed && problem_remove_attributes(problem, unnamed);
}

bool withhold_unnamed_values(Problem *problem, Diagnostics *diagnostics) {
    Pool pool = {0};
    const bool ok = choose_and_fold(problem, &pool) &&
                    (!problem->options.baskets || remove_unnamed_items(problem, &pool));
    pool_free(&pool);
    return ok || report_out_of_memory(diagnostics);
}
