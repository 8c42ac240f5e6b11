// `axiom`, `rule` and `example` statements, and the conditions in them.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/validity.h"
#include "support/limits.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)RELATION_NOT_IN == (int)OP_NOT_IN, "relations begin with the operators");

static bool check_set(Checker *checker, const Clause *clause, Condition *condition) {
    uint32_t *set = POOL_NEW(&checker->scratch, uint32_t, clause->operand_count);
    if (!set)
        return report_out_of_memory(checker->diagnostics);
    bool ok = true;
    for (uint32_t i = 0; i < clause->operand_count; i++) {
        Datum datum;
        ok &= require_datum(attribute_at(checker->system, condition->attribute),
                            clause->operands[i].text, &datum, clause->operands[i].where,
                            checker->diagnostics);
        set[i] = datum.value;
    }
    qsort(set, clause->operand_count, sizeof *set, compare_indexes);
    for (uint32_t i = 0; i < clause->operand_count; i++)
        if (i == 0 || set[i] != set[i - 1])
            set[condition->value++] = set[i];
    condition->set = set;
    return ok;
}

static bool check_clause(Checker *checker, const Clause *clause, bool is_fact,
                         Condition *condition) {
    const Word *name = &clause->attribute;
    *condition = (Condition){.attribute = check_attribute_name(checker, name)};
    if (condition->attribute == NO_INDEX)
        return false;
    const Attribute *attribute = attribute_at(checker->system, condition->attribute);
    if (clause->relation == RELATION_TRUE || clause->relation == RELATION_FALSE) {
        condition->value = clause->relation == RELATION_TRUE ? VALUE_TRUE : VALUE_FALSE;
        return attribute->kind == ATTRIBUTE_BOOLEAN ||
               report_error(checker->diagnostics, name->where,
                            "'%s' is not boolean, so it needs a comparison such as '= value'",
                            name->text);
    }
    condition->op = (Operator)clause->relation;
    if (!require_operator(attribute, condition->op, name->where, checker->diagnostics))
        return false;
    if (condition->op == OP_UNKNOWN)
        return true;
    if (operator_has_set(condition->op))
        return check_set(checker, clause, condition);
    const Word *operand = clause->operands;
    if (is_fact && attribute->reopens &&
        attribute_find_value(attribute, operand->text) == NO_INDEX &&
        (!require_new_value(attribute, operand->text, operand->where, checker->diagnostics) ||
         system_add_leaf(checker->system, condition->attribute, operand->text) == NO_INDEX))
        return false;
    Datum datum;
    const bool ok = (is_fact ? require_given : require_datum)(attribute, operand->text, &datum,
                                                              operand->where, checker->diagnostics);
    condition->value = datum.value;
    condition->number = datum.number;
    return ok;
}

bool check_clauses(Checker *checker, const ClauseList *clauses) {
    bool ok = true;
    LIST_FOR_EACH (const Clause, clause, clauses) {
        Condition condition;
        ok &= check_clause(checker, clause, false, &condition) &&
              LIST_PUSH(&checker->scratch, &checker->conditions, condition);
    }
    return ok;
}

static bool check_count(Checker *checker, const Word *word, uint32_t *count) {
    double number;
    *count = UNCOUNTED;
    if (!word->text)
        return true;
    if (!word_number(word, &number) || number < 0 || number >= UNCOUNTED || number != floor(number))
        return report_error(checker->diagnostics, word->where, "'%s' is not a count of examples",
                            word->text);
    *count = (uint32_t)number;
    return true;
}

static bool check_probability(Checker *checker, const Word *word, const char *noun,
                              double *number) {
    return (word_number(word, number) && *number >= 0 && *number <= 1) ||
           report_error(checker->diagnostics, word->where, "a %s lies between 0 and 1", noun);
}

static bool check_lift(Checker *checker, const Word *word, Rule *rule) {
    if (word->text && (rule->kind != RULE_EVIDENCE || rule->points))
        return report_error(checker->diagnostics, word->where,
                            "only a rule with a certainty, outside a list, has a lift");
    return !word->text || (word_number(word, &rule->lift) && rule->lift > 0) ||
           report_error(checker->diagnostics, word->where, "a lift is a number above 0");
}

static bool check_points(Checker *checker, const RuleSyntax *syntax, Rule *rule) {
    const Word *word = &syntax->points;
    double number;
    if (syntax->certainty.text)
        return report_error(checker->diagnostics, word->where,
                            "a rule has points or a certainty, not both");
    if (!word_number(word, &number) || number < 1 || number > MAX_POINTS || number != floor(number))
        return report_error(checker->diagnostics, word->where,
                            "points are a whole number from 1 to %d", MAX_POINTS);
    rule->points = (uint32_t)number;
    return true;
}

static int compare_shares(const void *left, const void *right) {
    return compare_indexes(&((const ClassShare *)left)->leaf, &((const ClassShare *)right)->leaf);
}

static bool check_others(Checker *checker, const FigureList *others, Rule *rule) {
    if (rule->kind != RULE_LIST || !rule->conclusion_count)
        return report_error(checker->diagnostics, others->items->value.where,
                            "only a rule of a list gives other values' probabilities");
    ClassShare *shares = POOL_NEW(&checker->scratch, ClassShare, others->count);
    if (!shares)
        return report_out_of_memory(checker->diagnostics);
    for (uint32_t i = 0; i < others->count; i++) {
        const FigureSyntax *other = &others->items[i];
        Datum datum;
        if (!require_datum(attribute_at(checker->system, rule->conclusions->attribute),
                           other->value.text, &datum, other->value.where, checker->diagnostics) ||
            !check_probability(checker, &other->number, "probability", &shares[i].probability))
            return false;
        shares[i].leaf = datum.value;
    }
    qsort(shares, others->count, sizeof *shares, compare_shares);
    rule->others = shares;
    rule->other_count = others->count;
    return true;
}

static bool concludes_on_list(const Checker *checker, const RuleSyntax *syntax) {
    LIST_FOR_EACH (const Clause, clause, &syntax->conclusions) {
        const uint32_t goal = system_find_attribute(checker->system, clause->attribute.text);
        if (goal != NO_INDEX && attribute_at(checker->system, goal)->is_list)
            return true;
    }
    return false;
}

// Settles the kind of a rule that came as an axiom or as exact, and its certainty or points.
static bool check_strength(Checker *checker, const RuleSyntax *syntax, Rule *rule) {
    const Word *strength = syntax->points.text ? &syntax->points : &syntax->certainty;
    if (rule->kind == RULE_AXIOM && strength->text)
        return report_error(checker->diagnostics, strength->where,
                            "an axiom always holds; make this a 'rule' to give it %s",
                            syntax->points.text ? "points" : "a certainty");
    if (syntax->exact.text && strength->text)
        return report_error(checker->diagnostics, strength->where,
                            "an exact rule has no certainty or points");
    if (rule->kind == RULE_EXACT && !syntax->exact.text && concludes_on_list(checker, syntax)) {
        rule->kind = RULE_LIST;
        rule->certainty = 1;
    } else if (strength->text) {
        rule->kind = RULE_EVIDENCE;
    }
    if (syntax->otherwise.text && rule->kind != RULE_LIST)
        return report_error(checker->diagnostics, syntax->otherwise.where,
                            "'otherwise' ends a list, so its goal needs a 'list' statement");
    if (syntax->prior.text && rule->kind != RULE_EVIDENCE)
        return report_error(checker->diagnostics, syntax->prior.where, "%s",
                            rule->kind == RULE_LIST ? "a list has no prior; it ends in 'otherwise'"
                                                    : "a prior needs a certainty or points");
    if (syntax->points.text)
        return check_points(checker, syntax, rule);
    return !strength->text || check_probability(checker, strength, "certainty", &rule->certainty);
}

// Named after its position, unless the text gives that name to another.
static const char *implied_name(Checker *checker, char letter, uint32_t position) {
    const char *name = pool_format(&checker->scratch, "%c%u", letter, position);
    while (name && name_index_find(&checker->rule_names, name, strlen(name)) != NO_INDEX)
        name = pool_format(&checker->scratch, "%s_", name);
    return name;
}

void check_rule(Checker *checker, const Statement *statement) {
    const RuleSyntax *syntax = &statement->rule;
    const bool is_axiom = statement->kind == STATEMENT_AXIOM;
    const uint32_t position = is_axiom ? ++checker->axiom_count : ++checker->rule_count;
    const Word *name = &statement->name;
    Rule rule = {.name = name->text ? name->text
                                    : implied_name(checker, is_axiom ? 'a' : 'r', position),
                 .kind = is_axiom ? RULE_AXIOM : RULE_EXACT,
                 .premise_count = syntax->premise.count,
                 .conclusion_count = syntax->conclusions.count,
                 .where = name->text ? name->where : statement->where};
    checker->conditions.count = 0;
    bool ok = check_clauses(checker, &syntax->premise);
    ok &= check_clauses(checker, &syntax->conclusions);
    ok &= check_strength(checker, syntax, &rule);
    ok &= check_count(checker, &syntax->covers, &rule.covers);
    ok &= check_count(checker, &syntax->correct, &rule.correct);
    ok = ok && check_lift(checker, &syntax->lift, &rule);
    if (ok) {
        rule.premise = checker->conditions.items;
        rule.conclusions = rule.conclusion_count ? rule.premise + rule.premise_count : NULL;
        if (!syntax->others.count || check_others(checker, &syntax->others, &rule))
            add_checked_rule(checker, &rule);
    }
}

static bool check_fact(Checker *checker, const Clause *clause, Datum *row) {
    const Word *name = &clause->attribute;
    Condition condition;
    if (clause->relation == RELATION_EQUAL && !clause->operands->quoted &&
        strcmp(clause->operands->text, "?") == 0)
        return check_attribute_name(checker, name) != NO_INDEX;
    if (!check_clause(checker, clause, true, &condition))
        return false;
    if (condition.op == OP_UNKNOWN)
        return true;
    if (condition.op != OP_EQUAL)
        return report_error(checker->diagnostics, name->where,
                            "an example gives values, with '=', and cannot use '%s'",
                            operator_text(condition.op));
    if (datum_is_known(row[condition.attribute]))
        return report_error(checker->diagnostics, name->where, "this example already gives '%s'",
                            name->text);
    row[condition.attribute] = (Datum){condition.value, condition.number};
    return true;
}

void check_example(Checker *checker, const Statement *statement, Datum *row) {
    for (uint32_t i = 0; i < checker->system->attributes.count; i++)
        row[i] = UNKNOWN_DATUM;
    bool ok = true;
    LIST_FOR_EACH (const Clause, clause, &statement->facts)
        ok &= check_fact(checker, clause, row);
    if (ok &&
        !examples_add(&checker->problem->examples, row, statement->name.text, statement->where))
        report_out_of_memory(checker->diagnostics);
}
