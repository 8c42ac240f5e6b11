// How a goal is decided: `calibrated`, `list` and `cost`.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/validity.h"
#include "support/limits.h"

static const double DEFAULT_ODDS_PER_POINT = 2;
static const double LEAST_ODDS_PER_POINT = 1.01; // so the table of scores is short enough to print

// Makes the goal a list, or else calibrated.
static bool set_decision(Attribute *goal, bool is_list, Location where, Diagnostics *diagnostics) {
    if (goal->kind == ATTRIBUTE_NUMBER || goal->open)
        return report_error(diagnostics, where, "'%s' cannot have probabilities, as it %s",
                            goal->name, goal->open ? "takes any other value" : "is a number");
    if (is_list ? goal->calibrated : goal->is_list)
        return report_error(
            diagnostics, where,
            "'%s' cannot be both calibrated and a list; a list has its own probabilities",
            goal->name);
    goal->is_list = is_list;
    goal->calibrated = !is_list;
    return true;
}

static Attribute *check_goal_name(Checker *checker, const Word *name) {
    const uint32_t index = check_attribute_name(checker, name);
    return index == NO_INDEX ? NULL : &checker->system->attributes.items[index];
}

static bool check_scorecard(Checker *checker, const Statement *statement) {
    Attribute *goal = check_goal_name(checker, &statement->name);
    const Word *word = &statement->figure.number;
    double odds;
    if (!goal || !set_decision(goal, false, statement->name.where, checker->diagnostics))
        return false;
    if (!word_number(word, &odds) || odds < LEAST_ODDS_PER_POINT || odds > MAX_ODDS_PER_POINT)
        return report_error(checker->diagnostics, word->where,
                            "the odds per point lie between %g and %d", LEAST_ODDS_PER_POINT,
                            MAX_ODDS_PER_POINT);
    if (is_scorecard(goal))
        return report_error(checker->diagnostics, word->where,
                            "'%s' already has its odds per point", goal->name);
    goal->odds_per_point = odds;
    return true;
}

// What is wrong with such a rule is reported when its own turn comes.
static void imply_scorecard(Checker *checker, const RuleSyntax *rule) {
    if (!rule->points.text || rule->conclusions.count != 1)
        return;
    const uint32_t index =
        system_find_attribute(checker->system, rule->conclusions.items->attribute.text);
    Attribute *goal = index == NO_INDEX ? NULL : &checker->system->attributes.items[index];
    if (goal && !is_scorecard(goal) && set_decision(goal, false, NOWHERE, &(Diagnostics){0}))
        goal->odds_per_point = DEFAULT_ODDS_PER_POINT;
}

static void check_decision(Checker *checker, const Statement *statement) {
    LIST_FOR_EACH (const Word, name, &statement->words) {
        Attribute *goal = check_goal_name(checker, name);
        if (goal)
            set_decision(goal, statement->kind == STATEMENT_LIST, name->where,
                         checker->diagnostics);
    }
}

static bool check_cost(Checker *checker, const Statement *statement) {
    Diagnostics *diagnostics = checker->diagnostics;
    const Word *name = &statement->figure.value, *word = &statement->figure.number;
    Attribute *goal = check_goal_name(checker, &statement->name);
    Datum datum;
    double cost;
    if (!goal || !require_datum(goal, name->text, &datum, name->where, diagnostics))
        return false;
    if (!attribute_has_probabilities(goal))
        return report_error(diagnostics, word->where,
                            "a cost needs probabilities, and '%s' is neither calibrated nor a list",
                            goal->name);
    if (datum.value >= goal->leaf_count)
        return report_error(diagnostics, word->where, "a cost is for one value, not for a group");
    if (!word_number(word, &cost) || cost <= 0)
        return report_error(diagnostics, word->where, "a cost is a number above 0");
    Value *value = &goal->values.items[datum.value];
    if (value->cost != 1)
        return report_error(diagnostics, word->where, "'%s' already has a cost", value->name);
    value->cost = cost;
    return true;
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
