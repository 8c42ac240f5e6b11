// What a verifier is given, and how it hands back the answers of its target.
// Each function that fails has reported why.
#pragma once

#include "backends/common/backend.h"
#include "runtime/engine.h"
#include "support/process.h"

// What the target said about one attribute of one case. It starts as unknown, with no weight.
typedef struct Reply {
    Datum datum;
    bool conflict;
    uint64_t weight; // Answer.weight
    // If Trial.gives_probabilities: answer_certainty, and answer_probability of each leaf, or NaN
    // for none. `probabilities` is NULL unless the goal is a calibrated or list one with rules.
    double certainty, *probabilities;
} Reply;

typedef struct Response {
    bool answered;  // a case that the target passes over is a disagreement
    bool conflict;  // Outcome.conflict
    Reply *replies; // parallel to Plan.outputs
    // A target that can name the rules that fired sets Trial.lists_rules and calls trial_fired.
    uint64_t fired_digest;
    // NULL, or for each attribute what the target made of the case's cell; see
    // trial_expect_readings.
    Datum *readings;
} Response;

typedef struct Trial {
    Pool pool; // for the verifier too
    Emission settings;
    const Plan *plan;
    // Goals are unknown in every case. A named value past the attribute's last stands for one
    // that is not declared, which the target must treat as unknown.
    const Examples *cases;
    Response *responses; // for each case
    bool lists_rules;
    bool gives_probabilities; // which are then compared in place of such a goal's weight
    bool is_advisory;         // a disagreement is only a warning
    const char *form;         // in which the target had the cases, for messages; may be NULL
    const char *engine;       // what ran, for the summary: the verifier may set it
    const char *folder;       // private and empty at first; removed afterwards
    Diagnostics *diagnostics;
} Trial;

static inline bool plan_gives_probabilities(const Plan *plan, uint32_t attribute) {
    return attribute_has_probabilities(attribute_at(plan->system, attribute)) &&
           plan->attributes[attribute].evidence.count;
}

// The verifiers. Each fills the responses, and is false only if the target could not be run.
bool verify_c(Trial *trial);
bool verify_clips(Trial *trial);
bool verify_ruleml(Trial *trial);
bool verify_sql(Trial *trial);

// compare.c
// Gives each case a response that says nothing yet.
bool trial_clear_responses(Trial *trial);
// Reports the responses that differ from the engine's. A verifier that gives the cases in several
// forms calls it after each but the last.
bool trial_compare(Trial *trial);
// Gives each response its `readings`, set to charade's own, for the verifier to overwrite.
bool trial_expect_readings(Trial *trial);

// trial.c
// Files in the trial's folder. The path is NULL when memory ran out.
const char *trial_path(Trial *trial, const char *name);
bool trial_write(Trial *trial, const char *name, const Text *text);
// Writes the system through a back end, with Trial.settings. `header` may be NULL.
bool trial_emit(Trial *trial, bool (*emit)(const Emission *), const char *name, const char *header);
// Runs a program in the folder, on the file `input` there or on nothing; see process_run.
bool trial_run(Trial *trial, const char *const *arguments, const char *input, Text *output);

// What a case gives, with an undeclared value as unknown.
Datum trial_datum(const Trial *trial, uint32_t row, uint32_t attribute);
void trial_case(const Trial *trial, uint32_t row, Datum *given);
// What a case gives, but every other unknown number or date is one of the codes for it, if any.
Datum trial_coded_datum(const Trial *trial, uint32_t row, uint32_t attribute,
                        const NumberList *codes);
// Whether the cases came from a table, whose cells a target that reads text must get as they are.
bool trial_has_cells(const Trial *trial);
// A cell as that table wrote it, or else as `run` would; empty for an unknown.
const char *trial_cell(Trial *trial, uint32_t row, uint32_t attribute);
// The name of a known, named value of a case; for an undeclared one, a name that is not declared.
const char *trial_value_name(Trial *trial, uint32_t attribute, Datum datum);
// Notes that a rule fired; their order is not compared.
void trial_fired(Response *response, uint32_t rule);
