// What the two general engines in C share: the tables that track what is known of an attribute,
// and the steps of model_run. The rules themselves are a table (program.c) or code (plain.c).
#pragma once

#include "backends/c/model.h"

// Each entry is NULL for what is not tracked.
typedef struct CState {
    CModel *model;
    Form *form;
    const char **attributes; // the constant of each
    const char **conditions; // the constant of each check
    uint32_t span_count, flag_count, largest_index;
    bool is_kept; // something is tracked
    bool narrowing;
} CState;

typedef bool TrackFilter(const Layout *layout, uint32_t attribute);

// False when memory ran out.
bool c_state_build(CState *state, CModel *model, TrackFilter *is_tracked);
// Appends what model_weigh takes after the totals.
void c_add_weighing(CState *state, Text *out, uint32_t goal);
// Around the statements that decide a goal, which go to the text returned.
Text *c_open_decision(CState *state, uint32_t goal);
void c_close_decision(CState *state, uint32_t goal);
// Fills "@engine@" around the rules' own template.
void c_state_finish(CState *state, const char *rules);
