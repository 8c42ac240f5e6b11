// How a goal is decided: `calibrated`, `list` and `cost`.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/validity.h"

static const double DEFAULT_ODDS_PER_POINT = 2;

static void check_scorecard(Checker *checker, const Statement *statement) {
    const uint32_t goal = check_attribute_name(checker, &statement->name);
    if (goal != NO_INDEX &&
        set_decision(checker->system, goal, false, statement->name.where, checker->diagnostics))
        set_odds_per_point(checker->system, goal, statement->figure.number.text,
                           statement->figure.number.where, checker->diagnostics);
}

// What is wrong with such a rule is reported when its own turn comes.
static void imply_scorecard(Checker *checker, const RuleSyntax *rule) {
    if (!rule->points.text || rule->conclusions.count != 1)
        return;
    const uint32_t goal =
        system_find_attribute(checker->system, rule->conclusions.items->attribute.text);
    if (goal != NO_INDEX && !is_scorecard(attribute_at(checker->system, goal)) &&
        set_decision(checker->system, goal, false, NOWHERE, &(Diagnostics){0}))
        checker->system->attributes.items[goal].odds_per_point = DEFAULT_ODDS_PER_POINT;
}

static void check_decision(Checker *checker, const Statement *statement) {
    LIST_FOR_EACH (const Word, name, &statement->words) {
        const uint32_t goal = check_attribute_name(checker, name);
        if (goal != NO_INDEX)
            set_decision(checker->system, goal, statement->kind == STATEMENT_LIST, name->where,
                         checker->diagnostics);
    }
}

static void check_cost(Checker *checker, const Statement *statement) {
    const FigureSyntax *cost = &statement->figure;
    const uint32_t goal = check_attribute_name(checker, &statement->name);
    Datum datum;
    if (goal != NO_INDEX && require_datum(attribute_at(checker->system, goal), cost->value.text,
                                          &datum, cost->value.where, checker->diagnostics))
        set_leaf_cost(checker->system, goal, datum.value, cost->number.text, cost->number.where,
                      checker->diagnostics);
}

void check_decisions(Checker *checker) {
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        if (statement->kind == STATEMENT_CALIBRATED || statement->kind == STATEMENT_LIST)
            check_decision(checker, statement);
        else if (statement->kind == STATEMENT_SCORECARD)
            check_scorecard(checker, statement);
    }
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        if (statement->kind == STATEMENT_RULE)
            imply_scorecard(checker, &statement->rule);
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        if (statement->kind == STATEMENT_COST)
            check_cost(checker, statement);
}
