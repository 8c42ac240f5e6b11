// What the files behind include/charade.h share.
#pragma once

#include "compiler/problem/problem.h"
#include "runtime/engine.h"
#include "support/text.h"
#include "support/watch.h"

#include <charade.h>
#include <locale.h>

struct charade_session {
    Pool pool; // the options' text
    Options options;
    charade_callbacks callbacks;
    Diagnostics diagnostics; // of the current call
    Text errors, premise, conclusion;
    bool (*should_stop)(void *context);
    void *stop_context;
    const charade_frame *examples;
    Watch watch; // of the current call
    locale_t plain, host;
};

struct charade_model {
    Problem problem; // without its examples
    Plan plan;
    const bool *mentioned; // see system_mentions
};

// Every call that can report stands between these two, and so runs in the "C" locale.
Diagnostics *session_enter(charade_session *session);
// `failure` is the status unless it is `ok`, or memory ran out.
charade_status session_leave(charade_session *session, bool ok, charade_status failure);

// For work that adds examples or a review to the problem, while the model is shared. Call
// problem_free either way.
bool model_copy_problem(Problem *copy, charade_session *session, const charade_model *model);

// How the model's own tables were read, and its positive class, hold unless the session says
// otherwise. `frame` is the table to be read, or NULL for a file.
bool adopt_settings(Options *options, const RuleSystem *system, const charade_frame *frame,
                    Diagnostics *diagnostics);

// See charade_probability.
double value_probability(const Answer *answer, const Attribute *goal, uint32_t value);

static inline Input frame_input(const charade_frame *frame) {
    return (Input){.path = "frame", .bytes = "", .frame = frame};
}

// Adds the columns to a problem that has only its options.
bool columns_read(Problem *problem, const charade_column *columns, size_t column_count,
                  size_t row_count, Diagnostics *diagnostics);
