// What is left to learn about one goal, once the axioms and the rules so far have had their say.
#pragma once

#include "compiler/problem/problem.h"
#include "runtime/certainty.h"

#include <math.h>

// The weight, in nats, that an existing evidence rule gives one value of the goal in one example.
typedef struct Evidence {
    uint32_t example, value;
    double weight;
} Evidence;

typedef struct Task {
    Pool pool;
    const RuleSystem *system;
    const Options *options;
    uint32_t goal;
    uint32_t example_count;
    // For each example, the leaf to learn; NO_INDEX if it has none or exact rules decide it.
    uint32_t *labels;
    uint32_t unlabelled, decided;
    // For each attribute, as a rule will see it at run time: earlier goals are predictions.
    Column *columns;
    bool *concluded;          // for each attribute: it is a goal, or some rule concludes on it
    IndexList attributes;     // those that a premise may use
    uint32_t candidate_count; // so many of the last attributes are derived ones on trial
    LIST(Evidence) evidence;
    const double *weights; // for each example; NULL if all count alike
    int8_t *directions;    // for each attribute; see Feature.direction
} Task;

static inline double rule_nats(const Rule *rule) {
    return rule->weight * (M_LN2 / WEIGHT_PER_HALVING);
}

static inline double task_weight(const Task *task, uint32_t example) {
    return task->weights ? task->weights[example] : 1;
}

// `system` has the rules so far. False when memory ran out; free `pool` either way.
bool task_prepare(Task *task, const Problem *problem, const RuleSystem *system, uint32_t goal);
