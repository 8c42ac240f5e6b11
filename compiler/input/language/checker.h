// From a syntax tree to a problem. Each step reports its errors and goes on, to find more.
#pragma once

#include "compiler/problem/problem.h"
#include "grammar/syntax.h"
#include "support/number.h"

typedef struct Checker {
    Problem *problem;
    RuleSystem *system;
    const SyntaxTree *tree;
    Diagnostics *diagnostics;
    Pool scratch;
    NameIndex declared;   // attribute names that the text declares, soundly or not
    NameIndex rule_names; // that the text gives
    NameIndex asked;      // attributes that have a question
    uint32_t axiom_count, rule_count;
    uint32_t
        *first_readers; // for each attribute, one more than a derived one that names it; else 0
    bool learns_from_examples;
    bool table_failed;        // so an unknown name may be one of its columns
    ConditionList conditions; // of the statement at hand
} Checker;

static inline bool word_number(const Word *word, double *number) {
    return number_parse(word->text, strlen(word->text), number);
}

// NO_INDEX if there is none, which is reported unless an earlier error explains it.
uint32_t check_attribute_name(Checker *checker, const Word *name);

void check_attribute(Checker *checker, const Statement *statement);
// What a derived attribute has until check_formulas, so that tables pass over its column.
extern const Formula pending_formula;
AttributeKind kind_of_formula(const WordTree *tree);
void check_formulas(Checker *checker);
// Every `calibrated`, `list` and `cost`; before the rules.
void check_decisions(Checker *checker);
// Appends them to `conditions`.
bool check_clauses(Checker *checker, const ClauseList *clauses);
void check_rule(Checker *checker, const Statement *statement);
// Like system_add_rule, after checking its name and its shape. Errors are at `rule->where`.
bool add_checked_rule(Checker *checker, const Rule *rule);
void check_question(Checker *checker, const Statement *statement);
void check_example(Checker *checker, const Statement *statement, Datum *row);
void check_option(Checker *checker, const Statement *statement, const Options *from_caller);
// `structure`, `modifier`, `claims` and `note`.
void check_control(Checker *checker, const Statement *statement);
// After the structure.
void check_goals(Checker *checker);
// Last, and only if each statement was sound.
void check_question_order(Checker *checker);
