// `question` statements, and those whose conditions wait for each other, so that a consultation
// never reaches them.
#include "compiler/input/language/checker.h"
#include "runtime/formula.h"

void check_question(Checker *checker, const Statement *statement) {
    const QuestionSyntax *syntax = &statement->question;
    const Word *name = &statement->name, *cost = &syntax->cost;
    Question question = {check_attribute_name(checker, name), syntax->text.text, .cost = 1};
    checker->conditions.count = 0;
    bool ok = check_clauses(checker, &syntax->conditions) && question.attribute != NO_INDEX;
    if (question.attribute != NO_INDEX &&
        attribute_at(checker->system, question.attribute)->formula)
        ok = report_error(checker->diagnostics, name->where,
                          "'%s' is computed, so the questions are for its operands", name->text);
    if (cost->text && (!word_number(cost, &question.cost) || question.cost <= 0))
        ok = report_error(checker->diagnostics, cost->where, "a cost is a number above 0");
    LIST_FOR_EACH (const Clause, clause, &syntax->conditions)
        if (strcmp(clause->attribute.text, name->text) == 0)
            ok = report_error(checker->diagnostics, clause->attribute.where,
                              "a question cannot wait for its own answer");
    if (name_index_find(&checker->asked, name->text, strlen(name->text)) != NO_INDEX)
        ok = report_error(checker->diagnostics, name->where, "'%s' already has a question",
                          name->text);
    else
        name_index_add(&checker->asked, &checker->scratch, name->text, strlen(name->text), 0);
    question.conditions = checker->conditions.items;
    question.condition_count = checker->conditions.count;
    if (ok)
        system_add_question(checker->system, &question);
}

// What must be known before an attribute can be.
typedef struct Wait {
    uint32_t count;       // of such attributes that are not yet shown to be knowable
    IndexList dependants; // those that wait for this one
    bool is_given;        // a rule may give it, or it is a goal, so its question holds nothing up
} Wait;

static void wait_for(Checker *checker, Wait *waits, uint32_t attribute, uint32_t awaited) {
    waits[attribute].count++;
    (void)LIST_PUSH(&checker->scratch, &waits[awaited].dependants, attribute);
}

static void list_waits(Checker *checker, Wait *waits) {
    const RuleSystem *system = checker->system;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            waits[rule->conclusions[i].attribute].is_given = true;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        waits[*goal].is_given = true;
    LIST_FOR_EACH (const Question, question, &system->questions)
        for (uint32_t i = 0; i < question->condition_count; i++)
            if (question->conditions[i].op != OP_UNKNOWN && !waits[question->attribute].is_given)
                wait_for(checker, waits, question->attribute, question->conditions[i].attribute);
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order) {
        IndexList operands = {0};
        formula_operands(attribute_at(system, *index)->formula, &checker->scratch, &operands);
        LIST_FOR_EACH (const uint32_t, operand, &operands)
            wait_for(checker, waits, *index, *operand);
    }
}

// A topological sort, which leaves a count only where a cycle is in the way.
static void end_waits(Checker *checker, Wait *waits) {
    IndexList knowable = {0};
    for (uint32_t a = 0; a < checker->system->attributes.count; a++)
        if (!waits[a].count)
            (void)LIST_PUSH(&checker->scratch, &knowable, a);
    for (uint32_t i = 0; i < knowable.count; i++)
        LIST_FOR_EACH (const uint32_t, dependant, &waits[knowable.items[i]].dependants)
            if (!--waits[*dependant].count)
                (void)LIST_PUSH(&checker->scratch, &knowable, *dependant);
}

void check_question_order(Checker *checker) {
    const RuleSystem *system = checker->system;
    Wait *waits = system->questions.count
                      ? POOL_NEW(&checker->scratch, Wait, system->attributes.count)
                      : NULL;
    if (!waits)
        return;
    list_waits(checker, waits);
    end_waits(checker, waits);
    LIST_FOR_EACH (const Question, question, &system->questions) {
        if (!waits[question->attribute].count || checker->scratch.failed)
            continue;
        const Condition *awaited = question->conditions;
        while (awaited->op == OP_UNKNOWN || !waits[awaited->attribute].count)
            awaited++;
        const Attribute *attribute = attribute_at(system, question->attribute);
        report_warning(
            checker->diagnostics, attribute->where,
            "'%s' is never asked: its question waits for '%s', which cannot be known first",
            attribute->name, attribute_at(system, awaited->attribute)->name);
    }
}
