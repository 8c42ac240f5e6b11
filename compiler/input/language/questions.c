// Questions whose conditions wait for each other, so that a consultation never reaches them.
#include "compiler/input/language/checker.h"
#include "runtime/formula.h"

static bool reads_any(const Formula *formula, const bool *marked) {
    if (!formula || formula->kind == FORMULA_ATTRIBUTE)
        return formula && marked[formula->attribute];
    return reads_any(formula->left, marked) || reads_any(formula->right, marked);
}

// An attribute that the question waits for, or NO_INDEX.
static uint32_t awaited(const Question *question, const bool *waiting) {
    for (uint32_t i = 0; i < question->condition_count; i++)
        if (question->conditions[i].op != OP_UNKNOWN && waiting[question->conditions[i].attribute])
            return question->conditions[i].attribute;
    return NO_INDEX;
}

// Leaves marked the attributes that neither a reply nor a rule can give.
static void find_waiting(const RuleSystem *system, bool *waiting) {
    LIST_FOR_EACH (const Question, question, &system->questions)
        waiting[question->attribute] = question->condition_count;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            waiting[rule->conclusions[i].attribute] = false;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        waiting[*goal] = false;
    for (bool changed = true; changed;) {
        changed = false;
        LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
            waiting[*index] = reads_any(attribute_at(system, *index)->formula, waiting);
        LIST_FOR_EACH (const Question, question, &system->questions)
            if (waiting[question->attribute] && awaited(question, waiting) == NO_INDEX) {
                waiting[question->attribute] = false;
                changed = true;
            }
    }
}

void check_question_order(Checker *checker) {
    const RuleSystem *system = checker->system;
    bool *waiting = POOL_NEW(&checker->scratch, bool, system->attributes.count);
    if (!waiting)
        return;
    find_waiting(system, waiting);
    LIST_FOR_EACH (const Question, question, &system->questions) {
        const Attribute *attribute = attribute_at(system, question->attribute);
        if (waiting[question->attribute])
            report_warning(
                checker->diagnostics, attribute->where,
                "'%s' is never asked: its question waits for '%s', which cannot be known first",
                attribute->name, attribute_at(system, awaited(question, waiting))->name);
    }
}
