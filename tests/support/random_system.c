#include "tests/support/random_system.h"

#include "runtime/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
static const char *const hostile_names[] = {
    "if", "then", "and", "not", "rule", "int", "case", "default", "class", "select", "nil", "NULL",
    "TRUE", "test", "unknown", "id", "007", "7", "1e5", "+5", "-", "+", "a b", "a-b", "a_b", "a.b",
    "A_B", "say \"hi\"", "it's", "back\\slash", "*/", "/*", "--", "?x", "$?x", "a;b", "a,b", "(x)",
    "<b>&amp;", "]]>", "50%s", "?\?/", "é", "日本", "two\nlines", "#1", "~a|b", "`q`", "[a]", "{x}"};
// clang-format on

static const double thresholds[] = {-1e21, -2.5, 0, 1e-7, 0.1, 0.30000000000000004, 1, 3, 50.5};
static const double certainties[] = {0, 0.1, 0.25, 0.5, 0.5, 0.5, 0.75, 0.75, 0.85, 0.9999, 1};
static const double costs[] = {0.25, 0.7, 1, 1, 2, 4, 5, 1000};
static const double odds_per_point[] = {1.1, 1.6, 2, 2, 20};
enum { FIRST_DAY = 20000, DAYS = 5, MOST_LEAVES = 5 };

#define PICK(random, array) ((array)[random_below(random, (uint32_t)COUNT_OF(array))])

static bool one_in(Random *random, uint32_t count) {
    return random_below(random, count) == 0;
}

static void must(bool allocated) {
    if (!allocated)
        abort();
}

static const char *fresh_name(Random *random, unsigned features, RuleSystem *system,
                              const NameIndex *taken, char letter) {
    const char *name = PICK(random, hostile_names);
    if (!(features & RANDOM_HOSTILE_NAMES) ||
        name_index_find(taken, name, strlen(name)) != NO_INDEX)
        name = pool_format(&system->pool, "%c%u", letter, taken->count);
    must(name);
    return name;
}

static void add_values(Random *random, unsigned features, RuleSystem *system, uint32_t index) {
    const Attribute *attribute = attribute_at(system, index);
    const bool is_tree = attribute->kind == ATTRIBUTE_HIERARCHY;
    const uint32_t leaves = 2 + is_tree + random_below(random, 3);
    for (uint32_t i = 0; i < leaves; i++)
        system_add_leaf(system, index,
                        fresh_name(random, features, system, &attribute->value_index, 'v'));
    for (uint32_t last = 1; is_tree && last + 1 < leaves; last += 1 + random_below(random, 2))
        system_add_group(system, index,
                         fresh_name(random, features, system, &attribute->value_index, 'g'), 0,
                         last);
    if ((features & RANDOM_OPEN) && attribute->kind == ATTRIBUTE_NOMINAL && one_in(random, 2))
        system_open_attribute(system, index);
}

static uint32_t add_attribute(Random *random, unsigned features, RuleSystem *system,
                              AttributeKind kind) {
    const uint32_t index = system_add_attribute(
        system, fresh_name(random, features, system, &system->attribute_index, 'x'), kind);
    must(index != NO_INDEX);
    return index;
}

void random_attributes(Random *random, unsigned features, uint32_t count, RuleSystem *system) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t kinds = features & RANDOM_RICH_KINDS ? ATTRIBUTE_NUMBER + 1 : 2;
        const AttributeKind kind = (AttributeKind)random_below(random, kinds);
        const uint32_t index = add_attribute(random, features, system, kind);
        if (kind == ATTRIBUTE_NUMBER)
            system->attributes.items[index].is_date = one_in(random, 5);
        else if (kind != ATTRIBUTE_BOOLEAN)
            add_values(random, features, system, index);
    }
    must(!system->pool.failed);
}

static const Formula *kept(RuleSystem *system, Formula formula) {
    const Formula *copy = pool_copy(&system->pool, &formula, 1, sizeof formula);
    must(copy);
    return copy;
}

static const Formula *operand(RuleSystem *system, uint32_t attribute) {
    return kept(system, (Formula){.attribute = attribute});
}

// Attributes 0 and 1 are numbers, 2 and 3 are alike, and any later ones are derived.
static const Formula *random_number(Random *random, RuleSystem *system, uint32_t depth) {
    static const double constants[] = {0, 0.1, 1, 2, 3, 2.5e-7};
    if (!depth || one_in(random, 5)) {
        const uint32_t pick = random_below(random, system->attributes.count);
        if (attribute_at(system, pick)->is_date)
            return kept(system, (Formula){FORMULA_SUBTRACT, operand(system, 2),
                                          .right = operand(system, 3)});
        return operand(system,
                       attribute_at(system, pick)->kind == ATTRIBUTE_NUMBER ? pick : pick % 2);
    }
    Formula formula = {FORMULA_NEGATE + random_below(random, FORMULA_COMPARE - FORMULA_NEGATE),
                       .left = random_number(random, system, depth - 1)};
    if (formula.kind > FORMULA_ABS)
        formula.right =
            one_in(random, 4)
                ? kept(system, (Formula){FORMULA_CONSTANT, .constant = PICK(random, constants)})
                : random_number(random, system, depth - 1);
    return kept(system, formula);
}

static const Formula *random_formula(Random *random, RuleSystem *system) {
    if (!one_in(random, 3))
        return random_number(random, system, 2);
    const AttributeKind kind = attribute_at(system, 2)->kind;
    const bool of_pair = one_in(random, 2);
    const bool has_order = !of_pair || kind == ATTRIBUTE_ORDERED || kind == ATTRIBUTE_NUMBER;
    Formula formula = {FORMULA_COMPARE, .comparison = (Operator)random_below(
                                            random, has_order ? OP_GREATER_EQUAL + 1 : 2)};
    formula.left = of_pair ? operand(system, 2) : random_number(random, system, 1);
    formula.right = of_pair ? operand(system, 3) : random_number(random, system, 1);
    return kept(system, formula);
}

static void add_derived(Random *random, unsigned features, RuleSystem *system) {
    static const AttributeKind kinds[] = {ATTRIBUTE_BOOLEAN, ATTRIBUTE_NOMINAL, ATTRIBUTE_ORDERED,
                                          ATTRIBUTE_NUMBER};
    const AttributeKind kind = PICK(random, kinds);
    for (uint32_t i = 0; i < 4; i++) {
        add_attribute(random, features, system, i < 2 ? ATTRIBUTE_NUMBER : kind);
        system->attributes.items[i].is_date = i >= 2 && kind == ATTRIBUTE_NUMBER;
    }
    if (kind == ATTRIBUTE_NOMINAL || kind == ATTRIBUTE_ORDERED) {
        add_values(random, features & ~(unsigned)RANDOM_OPEN, system, 2);
        LIST_FOR_EACH (const Value, value, &attribute_at(system, 2)->values)
            system_add_leaf(system, 3, value->name);
    }
    for (uint32_t left = 2 + random_below(random, 2); left; left--) {
        const Formula *formula = random_formula(random, system);
        const uint32_t index =
            add_attribute(random, features, system,
                          formula->kind == FORMULA_COMPARE ? ATTRIBUTE_BOOLEAN : ATTRIBUTE_NUMBER);
        must(system_set_formula(system, index, formula) &&
             LIST_PUSH(&system->pool, &system->derived_order, index));
    }
}

static double random_threshold(Random *random, const Attribute *attribute) {
    return attribute->is_date ? FIRST_DAY + random_below(random, DAYS) : PICK(random, thresholds);
}

Condition random_condition(Random *random, RuleSystem *system, uint32_t attribute) {
    const Attribute *declared = attribute_at(system, attribute);
    Condition condition = {.attribute = attribute};
    const uint32_t named = declared->values.count - declared->open;
    const bool has_order =
        declared->kind == ATTRIBUTE_NUMBER || declared->kind == ATTRIBUTE_ORDERED;
    condition.op = has_order           ? (Operator)random_below(random, OP_GREATER_EQUAL + 1)
                   : one_in(random, 4) ? OP_NOT_EQUAL
                                       : OP_EQUAL;
    if (declared->kind == ATTRIBUTE_NUMBER) {
        condition.number = random_threshold(random, declared);
    } else if (one_in(random, 6)) {
        uint32_t *set = POOL_NEW(&system->pool, uint32_t, declared->values.count);
        must(set);
        for (uint32_t value = 0; value < named; value++)
            if (one_in(random, 2) || (value + 1 == named && !condition.value))
                set[condition.value++] = value;
        condition.op = OP_IN;
        condition.set = set;
    } else {
        condition.value = random_below(random, named);
    }
    return condition;
}

static Condition random_definite(Random *random, const RuleSystem *system, uint32_t attribute) {
    const Attribute *declared = attribute_at(system, attribute);
    if (declared->kind == ATTRIBUTE_NUMBER)
        return (Condition){attribute, OP_EQUAL, .number = random_threshold(random, declared)};
    return (Condition){attribute, OP_EQUAL, .value = random_below(random, declared->leaf_count)};
}

static Condition random_test(Random *random, unsigned features, RuleSystem *system,
                             uint32_t attribute) {
    Condition condition = random_condition(random, system, attribute);
    if (!(features & RANDOM_NOT_IN))
        return condition;
    // Sets are rare, so it tries twice.
    if (condition.op != OP_IN)
        condition = random_condition(random, system, attribute);
    if (condition.op == OP_IN && !one_in(random, 3))
        condition.op = OP_NOT_IN;
    return condition;
}

// Each of the others that it names gets half of what is left, or all of it if it is the last.
static void add_shares(Random *random, const Attribute *goal, Rule *rule, ClassShare *shares) {
    double rest = 1 - rule->certainty;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        if (leaf != rule->conclusions->value && one_in(random, 3)) {
            const double share = rule->other_count + 2 == goal->leaf_count ? rest : rest / 2;
            shares[rule->other_count++] = (ClassShare){leaf, share};
            rest -= share;
        }
    rule->others = shares;
}

static void add_decision(Random *random, unsigned features, Attribute *goal) {
    if (goal->kind == ATTRIBUTE_NUMBER || goal->open)
        return;
    goal->is_list = (features & RANDOM_LISTS) && !one_in(random, 3);
    if (!goal->is_list && (features & RANDOM_POINTS) && !one_in(random, 3))
        goal->odds_per_point = PICK(random, odds_per_point);
    goal->calibrated = is_scorecard(goal) ||
                       (!goal->is_list && (features & RANDOM_CALIBRATED) && !one_in(random, 4));
    if ((features & RANDOM_COSTS) && attribute_has_probabilities(goal))
        for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
            goal->values.items[leaf].cost = PICK(random, costs);
}

static void add_random_rule(Random *random, unsigned features, RuleSystem *system) {
    const uint32_t count = system->attributes.count, inputs = count / 2;
    const uint32_t target = features & RANDOM_CYCLES
                                ? random_below(random, count)
                                : inputs + random_below(random, count - inputs);
    Condition premise[3], conclusions[2];
    Rule rule = {.kind = one_in(random, 5) ? RULE_AXIOM : RULE_EXACT,
                 .premise = premise,
                 .conclusions = conclusions,
                 .covers = UNCOUNTED,
                 .correct = UNCOUNTED};
    const bool is_never = (features & RANDOM_NEVER) && one_in(random, 10);
    if (!is_never && (features & RANDOM_EVIDENCE) &&
        (!(features & RANDOM_EXACT) || !one_in(random, 3))) {
        if (attribute_at(system, target)->kind == ATTRIBUTE_NUMBER)
            return;
        rule.kind = RULE_EVIDENCE;
        rule.certainty = PICK(random, certainties);
        rule.correct = random_below(random, 50);
        rule.covers = rule.correct + random_below(random, 5);
    }
    const bool is_prior = !is_never && one_in(random, rule.kind == RULE_EVIDENCE ? 6 : 30);
    rule.premise_count = is_prior ? 0 : 1 + random_below(random, COUNT_OF(premise));
    for (uint32_t i = 0; i < rule.premise_count; i++) {
        const uint32_t read = random_below(random, features & RANDOM_CYCLES ? count : target);
        premise[i] = one_in(random, 12) ? (Condition){.attribute = read, .op = OP_UNKNOWN}
                                        : random_test(random, features, system, read);
    }
    rule.conclusion_count = is_never ? 0 : 1U + (rule.kind != RULE_EVIDENCE && one_in(random, 6));
    for (uint32_t i = 0; i < rule.conclusion_count; i++) {
        const uint32_t on = i ? target + random_below(random, count - target) : target;
        const bool is_computed_with =
            system->derived_order.count &&
            on < system->derived_order.items[0] + system->derived_order.count &&
            attribute_at(system, on)->kind == ATTRIBUTE_NUMBER;
        const bool is_open = attribute_at(system, on)->open;
        if (is_open && !attribute_listed_count(attribute_at(system, on)))
            return;
        const bool partial = (features & RANDOM_PARTIAL) && rule.kind != RULE_EVIDENCE && !is_open;
        conclusions[i] = partial && one_in(random, 2) ? random_test(random, features, system, on)
                                                      : random_definite(random, system, on);
        if (is_open)
            conclusions[i].value %= attribute_listed_count(attribute_at(system, on));
        if (is_computed_with && conclusions[i].op == OP_EQUAL)
            return;
    }
    const Attribute *goal = attribute_at(system, target);
    ClassShare shares[MOST_LEAVES];
    if (rule.kind == RULE_EVIDENCE && is_scorecard(goal))
        rule.points = one_in(random, 20) ? 99 : 1 + random_below(random, 4);
    if (rule.kind == RULE_EVIDENCE && goal->is_list) {
        rule.kind = RULE_LIST;
        add_shares(random, goal, &rule, shares);
    }
    if (rule.kind != RULE_AXIOM && one_in(random, 3))
        rule.name = fresh_name(random, features, system, &system->rule_index, 'n');
    if (rule.kind == RULE_EVIDENCE && !rule.points && rule.correct % 3 == 0)
        rule.lift = rule.correct / 4.0;
    must(system_add_rule(system, &rule));
}

static void add_link(RuleSystem *system, RuleKind kind, double certainty, Condition premise,
                     Condition conclusion) {
    must(system_add_rule(system, &(Rule){.kind = kind,
                                         .premise = &premise,
                                         .premise_count = 1,
                                         .conclusions = &conclusion,
                                         .conclusion_count = 1,
                                         .certainty = certainty,
                                         .covers = UNCOUNTED,
                                         .correct = UNCOUNTED}));
}

// Now and then one of the four axioms is missing, or has the point on its other side.
static void add_indicator(Random *random, unsigned features, RuleSystem *system, uint32_t number) {
    static const Operator sides[] = {OP_LESS_EQUAL, OP_GREATER},
                          near[] = {OP_LESS, OP_GREATER_EQUAL};
    const uint32_t indicator = add_attribute(random, features, system, ATTRIBUTE_BOOLEAN);
    const double point = random_threshold(random, attribute_at(system, number));
    if (system->goals.count && !system->layer_count && one_in(random, 2))
        must(LIST_PUSH(&system->pool, &system->goals, indicator));
    for (uint32_t i = 0; i < 4; i++) {
        const Condition pair[] = {
            {number, (one_in(random, 80) ? near : sides)[i / 2], .number = point},
            {indicator, OP_EQUAL, .value = i / 2}};
        if (!one_in(random, 80))
            add_link(system, RULE_AXIOM, 0, pair[i % 2], pair[!(i % 2)]);
    }
}

// For each number and a new one, with evidence on them, and an attribute that only reads the rest.
static void add_indicators(Random *random, unsigned features, RuleSystem *system) {
    const uint32_t first = system->attributes.count;
    const uint32_t own = add_attribute(random, features, system, ATTRIBUTE_NUMBER);
    system->attributes.items[own].is_date = one_in(random, 5);
    if (system->goals.count && !system->layer_count && one_in(random, 2))
        must(LIST_PUSH(&system->pool, &system->goals, own));
    for (uint32_t number = 0; number <= own; number++)
        if (attribute_at(system, number)->kind == ATTRIBUTE_NUMBER)
            for (uint32_t left = (number == own) + random_below(random, 4); left; left--)
                add_indicator(random, features, system, number);
    const uint32_t end = system->attributes.count;
    const uint32_t reader = add_attribute(random, features, system, ATTRIBUTE_BOOLEAN);
    for (uint32_t left = 3 * (end - first); left; left--) {
        const uint32_t target = own + 1 + random_below(random, end - own);
        const uint32_t read = one_in(random, 3) ? own : random_below(random, end);
        const Condition premise = random_test(random, features, system, read);
        const Condition conclusion = random_definite(random, system, target);
        if (target == reader && one_in(random, 2))
            add_link(system, RULE_EXACT, 0, premise, conclusion);
        else
            add_link(system, RULE_EVIDENCE, PICK(random, certainties), premise, conclusion);
    }
}

static void add_goals(Random *random, RuleSystem *system) {
    const uint32_t count = system->attributes.count;
    const bool layered = one_in(random, 2);
    system->layer_count = layered ? 3 : 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t layer = i + 1 == count ? 3 : i < count / 2 ? 1 : 2;
        if (layered) {
            system->attributes.items[i].layer = layer;
            must(LIST_PUSH(&system->pool, &system->structure, i));
        }
        if (layer > (layered ? 1U : 2U))
            must(LIST_PUSH(&system->pool, &system->goals, i));
    }
}

// Each waits only for earlier attributes.
static void add_questions(Random *random, unsigned features, RuleSystem *system) {
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        if (one_in(random, 3) || attribute_at(system, a)->formula)
            continue;
        Condition conditions[2];
        const Question question = {
            a,
            features & RANDOM_HOSTILE_NAMES ? PICK(random, hostile_names)
                                            : pool_format(&system->pool, "x%u?", a),
            PICK(random, costs), conditions, a && one_in(random, 3) ? 1U + one_in(random, 4) : 0};
        for (uint32_t i = 0; i < question.condition_count; i++)
            conditions[i] = random_test(random, features, system, random_below(random, a));
        must(question.text && system_add_question(system, &question));
    }
}

void random_system(Random *random, unsigned features, RuleSystem *system) {
    if (features & RANDOM_DERIVED)
        add_derived(random, features, system);
    // The derived attributes stay in the first half, which holds no goal.
    random_attributes(
        random, features,
        features & RANDOM_DERIVED ? system->attributes.count : 3 + random_below(random, 6), system);
    if (features & RANDOM_GOALS)
        add_goals(random, system);
    for (uint32_t i = system->attributes.count / 2; i < system->attributes.count; i++)
        if (features & RANDOM_EVIDENCE)
            add_decision(random, features, &system->attributes.items[i]);
    // Now and then enough rules to fill more than one machine word.
    for (uint32_t left = 2 + random_below(random, one_in(random, 10) ? 150 : 14); left; left--)
        add_random_rule(random, features, system);
    if (features & RANDOM_INDICATORS)
        add_indicators(random, features, system);
    if (features & RANDOM_QUESTIONS)
        add_questions(random, features, system);
}

void random_case(Random *random, const RuleSystem *system, Datum *data) {
    const uint32_t count = system->attributes.count;
    for (uint32_t i = 0; i < count; i++) {
        const Attribute *attribute = attribute_at(system, i);
        // Later attributes are more often unknown, which leaves the rules something to conclude.
        if (i < count / 2 ? one_in(random, 6) : !one_in(random, 4)) {
            data[i] = UNKNOWN_DATUM;
        } else if (attribute->kind != ATTRIBUTE_NUMBER) {
            data[i] = (Datum){.value = random_below(random, attribute->values.count)};
        } else {
            data[i] = (Datum){.number = random_threshold(random, attribute)};
            if (!attribute->is_date && data[i].number != 0 && one_in(random, 2))
                data[i].number =
                    nextafter(data[i].number, one_in(random, 2) ? INFINITY : -INFINITY);
        }
    }
    case_derive(system, data);
}
