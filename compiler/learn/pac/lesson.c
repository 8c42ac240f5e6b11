#include "compiler/learn/pac/lesson.h"

#include "runtime/flag.h"

static bool resolve_goal(Lesson *lesson) {
    RuleSystem *system = lesson->system;
    if (!system->goals.count)
        return true;
    if (system->goals.count > 1)
        return report_error(lesson->diagnostics, NOWHERE,
                            "this method learns one goal at a time; choose it with --goal");
    lesson->goal = system->goals.items[0];
    const Attribute *goal = attribute_at(system, lesson->goal);
    lesson->value = lesson->problem->goal_value;
    if (lesson->value == NO_INDEX)
        lesson->value = flag_true_value(goal);
    if (lesson->value >= goal->leaf_count)
        return report_error(
            lesson->diagnostics, NOWHERE,
            "name the one value that marks a positive example, as in --goal '%s=%s'", goal->name,
            goal->leaf_count ? goal->values.items[0].name : "VALUE");
    if (goal->leaf_count > 1)
        return true;
    // A rejected case needs some other answer.
    if (!goal->inferred)
        return report_error(lesson->diagnostics, goal->where,
                            "the goal '%s' needs a second value, for the cases that are rejected",
                            goal->name);
    const char *other = pool_format(&lesson->pool, "not %s", goal->values.items[0].name);
    return (other && system_add_leaf(system, lesson->goal, other) != NO_INDEX) ||
           report_out_of_memory(lesson->diagnostics);
}

bool lesson_start(Lesson *lesson, Problem *problem, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    *lesson = (Lesson){.problem = problem,
                       .system = system,
                       .diagnostics = diagnostics,
                       .goal = NO_INDEX,
                       .first_rule = system->rules.count};
    // One spare: a learner may declare a goal of its own.
    lesson->describes = POOL_NEW(&lesson->pool, bool, system->attributes.count + 1);
    lesson->row = POOL_NEW(&lesson->pool, Datum, system->attributes.count + 1);
    if (lesson->pool.failed || !flags_complete(system))
        return report_out_of_memory(diagnostics);
    if (!resolve_goal(lesson))
        return false;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        lesson->describes[a] = lesson->goal == NO_INDEX ||
                               (a != lesson->goal && system_allows(system, a, lesson->goal));
    return !problem->streamed.count || axiom_engine_start(&lesson->axioms, system, diagnostics);
}

void lesson_free(Lesson *lesson) {
    axiom_engine_free(&lesson->axioms);
    pool_free(&lesson->pool);
}

typedef struct Visit {
    Lesson *lesson;
    unsigned sides;
    RowVisitor *visit;
    void *context;
} Visit;

static bool sort_row(const Visit *visit, const Datum *row, Location where) {
    Lesson *lesson = visit->lesson;
    Side side = SIDE_POSITIVE;
    if (lesson->goal != NO_INDEX) {
        const uint32_t label = row[lesson->goal].value;
        const Value *values = attribute_at(lesson->system, lesson->goal)->values.items;
        if (label == NO_INDEX ||
            (label != lesson->value && values[label].first_leaf <= lesson->value &&
             lesson->value <= values[label].last_leaf)) {
            lesson->unlabelled++;
            return true;
        }
        side = label == lesson->value ? SIDE_POSITIVE : SIDE_NEGATIVE;
    }
    ++*(side == SIDE_POSITIVE ? &lesson->positives : &lesson->negatives);
    return !(visit->sides & side) || visit->visit(visit->context, row, where);
}

static bool sort_streamed_row(void *context, const Datum *row, Location where) {
    const Visit *visit = context;
    Lesson *lesson = visit->lesson;
    if (!lesson->axioms.all.engine)
        return sort_row(visit, row, where);
    memcpy(lesson->row, row, lesson->system->attributes.count * sizeof *row);
    return axioms_complete_row(&lesson->axioms, lesson->row, where, lesson->diagnostics) &&
           sort_row(visit, lesson->row, where);
}

bool lesson_visit(Lesson *lesson, unsigned sides, RowVisitor *visit, void *context) {
    const Problem *problem = lesson->problem;
    Visit state = {lesson, sides, visit, context};
    lesson->positives = lesson->negatives = lesson->unlabelled = 0;
    for (uint32_t row = 0; row < problem->examples.count; row++) {
        examples_row(&problem->examples, row, lesson->row);
        if (!sort_row(&state, lesson->row, examples_location(&problem->examples, row)))
            return false;
    }
    LIST_FOR_EACH (const Input, input, &problem->streamed) {
        const TableRequest request = {.input = *input,
                                      .format = input_format(input->path, INPUT_CSV),
                                      .options = &problem->options,
                                      .diagnostics = lesson->diagnostics};
        if (!table_stream_cases(&request, lesson->system, sort_streamed_row, &state))
            return false;
    }
    return lesson->positives ||
           report_error(lesson->diagnostics, NOWHERE, "there is no positive example to learn from");
}

Condition lesson_condition(const Lesson *lesson, bool holds) {
    Condition condition = {.attribute = lesson->goal, .op = OP_EQUAL, .value = lesson->value};
    if (holds)
        return condition;
    if (attribute_at(lesson->system, lesson->goal)->leaf_count == 2)
        condition.value = !lesson->value;
    else
        condition.op = OP_NOT_EQUAL;
    return condition;
}

uint32_t lesson_inferred_values(const Lesson *lesson) {
    uint32_t count = 0;
    for (uint32_t a = 0; a < lesson->system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(lesson->system, a);
        if (lesson->describes[a] && attribute->inferred && flag_true_value(attribute) == NO_INDEX)
            count += attribute->values.count;
    }
    return count;
}
