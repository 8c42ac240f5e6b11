// A flow, evaluated row by row as its header says, must give the engine's answers.
#include "backends/common/flow/flow.h"
#include "runtime/certainty.h"
#include "runtime/engine.h"
#include "support/bits.h"
#include "tests/support/random_system.h"
#include "tests/support/unit.h"

#include <math.h>
#include <string.h>

enum { SYSTEMS = 600, CASES = 25, MAX_FLAGS = 64 };

typedef struct State {
    Datum datum;
    uint64_t number; // flags as bits, or a truth
    double figure;   // a sum, a best, odds, or what a choice among numbers gave; else NaN
    const char *label;
} State;

typedef struct Machine {
    const Flow *flow;
    const Datum *given;
    State *states;
} Machine;

static double figure_of(const Machine *machine, const Node *node, double otherwise) {
    return node ? machine->states[node->id].figure : otherwise;
}

static bool row_holds(const Machine *machine, const Row *row);

static bool any_row_holds(const Machine *machine, const Node *node) {
    LIST_FOR_EACH (const Row, row, &node->rows)
        if (row_holds(machine, row))
            return true;
    return false;
}

static bool is_member(const Machine *machine, const Term *term, Datum datum) {
    const uint32_t attribute = term->node->attribute;
    if (!datum_is_known(datum))
        return false;
    if (attribute_at(machine->flow->plan.system, attribute)->kind != ATTRIBUTE_NUMBER)
        return cells_have(term->set, datum.value);
    Interval range;
    for (uint32_t cell = 0; flow_next_interval(machine->flow, term, &cell, &range);)
        if ((!range.has_low || datum.number > range.low ||
             (range.low_closed && datum.number == range.low)) &&
            (!range.has_high || datum.number < range.high ||
             (range.high_closed && datum.number == range.high)))
            return true;
    return false;
}

static bool term_holds(const Machine *machine, const Term *term) {
    const State *state = &machine->states[term->node->id];
    switch (term->kind) {
    case TERM_IN: return is_member(machine, term, state->datum);
    case TERM_FLAG: return state->number >> term->flag & 1;
    case TERM_SEVERAL: return bits_count(&state->number, 1) > 1;
    case TERM_TRUE: return any_row_holds(machine, term->node);
    case TERM_FALSE: return !any_row_holds(machine, term->node);
    case TERM_LABEL: return state->label == term->label;
    default:
        assert_int_equal(term->kind, TERM_EQUALS);
        return state->figure == figure_of(machine, term->sum, 0);
    }
}

static bool row_holds(const Machine *machine, const Row *row) {
    for (uint32_t i = 0; i < row->term_count; i++)
        if (!term_holds(machine, &row->terms[i]))
            return false;
    return true;
}

static State result_of(const Machine *machine, const Node *node, const Row *row) {
    if (row->result == RESULT_COPY)
        return machine->states[row->source->id];
    const double source = figure_of(machine, row->source, 0),
                 base = figure_of(machine, row->base, 0);
    const double figure = row->result == RESULT_NUMBER      ? row->number
                          : row->result == RESULT_SHARE     ? source / base
                          : row->result == RESULT_LEAD      ? base - source
                          : row->result == RESULT_CERTAINTY ? weight_certainty((uint64_t)source)
                                                            : NAN;
    if (row->result != RESULT_VALUE)
        return (State){.datum = UNKNOWN_DATUM, .figure = figure, .label = row->label};
    if (attribute_at(machine->flow->plan.system, node->attribute)->kind == ATTRIBUTE_NUMBER)
        return (State){.datum.number = flow_point(machine->flow, node->attribute, row->index)};
    return (State){.datum.value = row->index};
}

static State evaluate(const Machine *machine, const Node *node) {
    State state = {.datum =
                       node->kind == NODE_INPUT ? machine->given[node->attribute] : UNKNOWN_DATUM,
                   .figure = node->kind == NODE_SUM ? 0 : NAN};
    assert_true(node->flags.count <= MAX_FLAGS);
    LIST_FOR_EACH (const Row, row, &node->rows) {
        if (!row_holds(machine, row))
            continue;
        if (node->kind == NODE_CHOICE)
            return result_of(machine, node, row);
        const double source = figure_of(machine, row->source, 1);
        if (node->kind == NODE_SUM)
            state.figure += row->number * source;
        else if (node->kind == NODE_BEST)
            state.figure = fmax(state.figure, source);
        else if (node->kind == NODE_ODDS)
            state.figure =
                weight_doubt((uint64_t)(row->number * (figure_of(machine, row->base, 0) - source)));
        else
            state.number |= UINT64_C(1) << row->index;
    }
    return state;
}

static void run_flow(Machine *machine) {
    Node *const *nodes = machine->flow->nodes.items;
    const uint32_t count = machine->flow->nodes.count;
    memset(machine->states, 0, count * sizeof *machine->states);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1;
             end < count && nodes[end]->loop == nodes[first]->loop && nodes[first]->loop;)
            end++;
        for (bool changed = true; changed;) {
            changed = false;
            for (uint32_t id = first; id < end; id++) {
                const State state = evaluate(machine, nodes[id]);
                changed |= nodes[id]->loop && state.number != machine->states[id].number;
                machine->states[id] = state;
            }
        }
    }
}

static bool same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static void compare_answers(const Machine *machine, const Outcome *outcome) {
    const Flow *flow = machine->flow;
    const State *states = machine->states;
    assert_int_equal(outcome->conflict, flow->conflict && states[flow->conflict->id].label);
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        const Answer *answer = &outcome->answers[flow->plan.outputs.items[i]];
        const Datum datum = states[output->answer->id].datum;
        const bool decided = output->decided && datum_is_known(states[output->decided->id].datum);
        assert_int_equal(datum.value, answer->datum.value);
        assert_true(!datum_is_known(datum) || datum.number == answer->datum.number);
        assert_int_equal(output->conflict && states[output->conflict->id].number, answer->conflict);
        const Attribute *goal = attribute_at(flow->plan.system, output->answer->attribute);
        assert_true(!output->weight || (decided ? figure_of(machine, output->weight, 0) : 0) ==
                                           (double)answer->weight);
        assert_true(!output->certainty ||
                    same(figure_of(machine, output->certainty, 0), answer_certainty(answer)));
        for (uint32_t leaf = 0; attribute_has_probabilities(goal) && leaf < goal->leaf_count;
             leaf++)
            assert_true(same(figure_of(machine, output->probabilities[leaf], 0),
                             answer_probability(answer, goal, leaf)));
    }
}

// The number of loops in all the flows.
static uint32_t compare_systems(FlowStyle style) {
    uint32_t loops = 0;
    for (uint64_t seed = 0; seed < SYSTEMS; seed++) {
        Random random = {seed};
        RuleSystem system = {0};
        const unsigned features =
            seed % 2 ? RANDOM_EVERYTHING : random_below(&random, RANDOM_EVERYTHING);
        random_system(&random, features | (seed % 3 ? 0U : RANDOM_INDICATORS), &system);
        Flow flow;
        assert_true(flow_build(&flow, &system, style, &(Diagnostics){0}));
        Engine *engine = engine_new(&flow.plan, 0);
        Datum *given = POOL_NEW(&flow.pool, Datum, system.attributes.count);
        Machine machine = {&flow, given, POOL_NEW(&flow.pool, State, flow.nodes.count)};
        for (uint32_t i = 0; i < CASES; i++) {
            random_case(&random, &system, given);
            run_flow(&machine); // before the goals are hidden, which it must not read
            LIST_FOR_EACH (const uint32_t, goal, &system.goals)
                given[*goal] = UNKNOWN_DATUM;
            compare_answers(&machine, engine_run(engine, given));
        }
        loops += flow.loop_count;
        engine_free(engine);
        flow_free(&flow);
        system_free(&system);
    }
    return loops;
}

static void loops_agree_with_the_engine(void **state) {
    (void)state;
    assert_true(compare_systems((FlowStyle){"test", 2, 0}) > SYSTEMS / 10);
}

static void unrolled_cycles_agree_with_the_engine(void **state) {
    (void)state;
    assert_int_equal(compare_systems((FlowStyle){"test", UINT32_MAX, UINT32_MAX}), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(loops_agree_with_the_engine),
                                       cmocka_unit_test(unrolled_cycles_agree_with_the_engine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
