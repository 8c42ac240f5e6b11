#include "compiler/learn/pac/concept.h"

#include "compiler/learn/pac/flag.h"

static bool resolve_goal(Concept *concept) {
    RuleSystem *system = concept->system;
    if (!system->goals.count)
        return true;
    if (system->goals.count > 1)
        return report_error(concept->diagnostics, NOWHERE,
                            "this method learns one goal at a time; choose it with --goal");
    concept->goal = system->goals.items[0];
    const Attribute *goal = attribute_at(system, concept->goal);
    concept->value = concept->problem->goal_value;
    if (concept->value == NO_INDEX)
    concept->value = flag_true_value(goal);
    if (concept->value >= goal->leaf_count)
        return report_error(
            concept->diagnostics, NOWHERE,
            "name the one value that marks a positive example, as in --goal '%s=%s'", goal->name,
            goal->leaf_count ? goal->values.items[0].name : "VALUE");
    if (goal->leaf_count > 1)
        return true;
    // A rejected case needs some other answer.
    if (!goal->inferred)
        return report_error(concept->diagnostics, goal->where,
                            "the goal '%s' needs a second value, for the cases that are rejected",
                            goal->name);
    const char *other = pool_format(&concept->pool, "not %s", goal->values.items[0].name);
    return (other && system_add_leaf(system, concept->goal, other) != NO_INDEX) ||
           report_out_of_memory(concept->diagnostics);
}

bool concept_start(Concept *concept, Problem *problem, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    *concept = (Concept){.problem = problem,
                         .system = system,
                         .diagnostics = diagnostics,
                         .goal = NO_INDEX,
                         .first_rule = system->rules.count};
    // One spare: a learner may declare a goal of its own.
    concept->describes = POOL_NEW(&concept->pool, bool, system->attributes.count + 1);
    concept->row = POOL_NEW(&concept->pool, Datum, system->attributes.count + 1);
    if (concept->pool.failed || !flags_complete(system))
        return report_out_of_memory(diagnostics);
    if (!resolve_goal(concept))
        return false;
    for (uint32_t a = 0; a < system->attributes.count; a++)
    concept->describes[a] = concept->goal == NO_INDEX ||
                            (a != concept->goal && system_allows(system, a, concept->goal));
    return !problem->streamed.count || axiom_engine_start(&concept->axioms, system, diagnostics);
}

void concept_free(Concept *concept) {
    axiom_engine_free(&concept->axioms);
    pool_free(&concept->pool);
}

typedef struct Visit {
    Concept *concept;
    unsigned sides;
    RowVisitor *visit;
    void *context;
} Visit;

static bool sort_row(const Visit *visit, const Datum *row, Location where) {
    Concept *concept = visit->concept;
    Side side = SIDE_POSITIVE;
    if (concept->goal != NO_INDEX) {
        const uint32_t label = row[concept->goal].value;
        const Value *values = attribute_at(concept->system, concept->goal)->values.items;
        if (label == NO_INDEX ||
            (label != concept->value && values[label].first_leaf <= concept->value &&
             concept->value <= values[label].last_leaf)) {
            concept->unlabelled++;
            return true;
        }
        side = label == concept->value ? SIDE_POSITIVE : SIDE_NEGATIVE;
    }
    ++*(side == SIDE_POSITIVE ? &concept->positives : &concept->negatives);
    return !(visit->sides & side) || visit->visit(visit->context, row, where);
}

static bool sort_streamed_row(void *context, const Datum *row, Location where) {
    const Visit *visit = context;
    Concept *concept = visit->concept;
    if (!concept->axioms.engine)
        return sort_row(visit, row, where);
    memcpy(concept->row, row, concept->system->attributes.count * sizeof *row);
    return axioms_complete_row(&concept->axioms, concept->row, where, concept->diagnostics) &&
           sort_row(visit, concept->row, where);
}

bool concept_visit(Concept *concept, unsigned sides, RowVisitor *visit, void *context) {
    const Problem *problem = concept->problem;
    Visit state = {concept, sides, visit, context};
    concept->positives = concept->negatives = concept->unlabelled = 0;
    for (uint32_t row = 0; row < problem->examples.count; row++) {
        examples_row(&problem->examples, row, concept->row);
        if (!sort_row(&state, concept->row, examples_location(&problem->examples, row)))
            return false;
    }
    LIST_FOR_EACH (const Input, input, &problem->streamed) {
        const TableRequest request = {.input = *input,
                                      .format = input_format(input->path, INPUT_CSV),
                                      .options = &problem->options,
                                      .diagnostics = concept->diagnostics};
        if (!table_stream_cases(&request, concept->system, sort_streamed_row, &state))
            return false;
    }
    return concept->positives || report_error(concept->diagnostics, NOWHERE,
                                              "there is no positive example to learn from");
}

Condition concept_condition(const Concept *concept, bool holds) {
    Condition condition = {.attribute = concept->goal, .op = OP_EQUAL, .value = concept->value};
    if (holds)
        return condition;
    if (attribute_at(concept->system, concept->goal)->leaf_count == 2)
    condition.value = !concept->value;
    else condition.op = OP_NOT_EQUAL;
    return condition;
}

uint32_t concept_inferred_values(const Concept *concept) {
    uint32_t count = 0;
    for (uint32_t a = 0; a < concept->system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(concept->system, a);
        if (concept->describes[a] && attribute->inferred && flag_true_value(attribute) == NO_INDEX)
            count += attribute->values.count;
    }
    return count;
}
