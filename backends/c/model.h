// What the parts of the C back end share: the system's layout, its identifiers in C, and the form
// that fills the templates. In a template, `model_` and `MODEL_` stand for the prefix.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/layout.h"
#include "backends/common/mangle.h"
#include "backends/common/template.h"

extern const char backends_c_model_h_in[], backends_c_model_c_in[], backends_c_support_c_in[],
    backends_c_masks_c_in[], backends_c_ranks_c_in[], backends_c_grid_c_in[],
    backends_c_general_c_in[], backends_c_state_c_in[], backends_c_program_c_in[],
    backends_c_plain_c_in[], backends_c_certainty_c_in[], backends_c_main_c_in[],
    backends_c_cells_c_in[], backends_c_dates_c_in[], backends_c_formulas_c_in[],
    backends_c_scores_c_in[], backends_c_conclusions_c_in[];

typedef struct CAttribute {
    const char *field;      // in the case and the result
    const char *given;      // the expression by which every engine reads what a case says of it
    const char *type;       // its enum, or the type of numbers
    const char *unknown;    // the constant for "unknown"
    const char **constants; // for each value; its enum number is its index plus 1
    const char *names;      // the table of its values' names
    const uint32_t *costs;  // if it has evidence: what each leaf's cost adds to its total
} CAttribute;

typedef struct CModel {
    Layout layout;
    const RuleSystem *system;
    Pool *pool; // the layout's
    const char *prefix, *macro_prefix;
    Mangler symbols; // everything at file scope
    CAttribute *attributes;
    NumberType number;
    uint32_t *first_shares;     // of each rule of a list, in the table of their probabilities
    bool has_probabilities;     // some goal has, so each result has `weights` to work them out from
    uint64_t greatest_standing; // no total, with its cost, is more
    Form form;
    Text phrase; // scratch
} CModel;

// False when memory ran out. Call c_model_free either way.
bool c_model_build(CModel *model, const Emission *emission);
void c_model_free(CModel *model);
// New identifiers: "prefix_name_suffix" and "PREFIX_NAME".
const char *c_symbol(CModel *model, const char *name, const char *suffix);
const char *c_constant(CModel *model, const char *name);
void c_add_rule_comment(CModel *model, Text *out, const char *indent, uint32_t rule);
// For a scorecard of two classes, appends the card as a comment, and the statement that sets
// `score`.
void c_add_signed_score(CModel *model, uint32_t goal, Text *comment, Text *statement);
// Whether the filter reads a column for the attribute.
bool c_is_read(const CModel *model, uint32_t attribute);

// Each fills its fields of the form. The three engines also fill "@engine@".
void c_fill_interface(CModel *model);
// Comes before the engines. False, and reported, if the type of numbers cannot compute one.
bool c_fill_formulas(CModel *model, Diagnostics *diagnostics);
bool c_fill_certainty(CModel *model); // false when memory ran out
void c_fill_program(CModel *model);
void c_fill_plain(CModel *model);
void c_fill_main(CModel *model);
// False, with nothing filled, if the rules chain or their masks would be too large.
bool c_fill_masks(CModel *model);
