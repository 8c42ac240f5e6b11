// Everything that one input says: declarations, axioms and rules, examples, and options.
#pragma once

#include "compiler/problem/options.h"
#include "runtime/examples.h"
#include "runtime/numeral.h"
#include "runtime/system.h"

#include <stdio.h>

typedef enum InputFormat { INPUT_CHARADE, INPUT_CSV, INPUT_ARFF, INPUT_RULEML } InputFormat;

// A file, standard input (path "-"), or bytes in memory (the path then only names them).
typedef struct Input {
    const char *path;
    const char *bytes; // NULL to read the path
    size_t length;
    FILE *copy;                        // of a pipe, to read in its place as often as needed
    const struct charade_frame *frame; // a host's columns, in place of the bytes, which are ""
    DecimalMark decimal; // that its fellow tables show, for a table that does not show its own
} Input;

// Set `options` and leave the rest zero before loading.
typedef struct Problem {
    Options options; // after loading: with the file's `option` lines where none was given
    // These may be set before loading too.
    bool will_learn;   // so the examples' labels become values of open attributes; see `reopens`
    bool may_stream;   // it allows `streamed`, and sparse columns until a learner needs them dense
    Input added_table; // if it has a path: examples for a description, beside its own
    RuleSystem system;
    Examples examples;
    bool has_table;         // some of the examples were read from one
    uint32_t goal_value;    // of `--goal attribute=value`, else NO_INDEX
    StringList files;       // every path that was read: output must not replace them
    StringList identifiers; // the names of the columns that were left out as such
    // With `--method kcnf` tables are only scanned for their declarations, and listed here for the
    // learner to stream. The problem owns their copies.
    LIST(Input) streamed;
} Problem;

// By extension; `otherwise` for standard input and for an extension that says nothing.
InputFormat input_format(const char *path, InputFormat otherwise);

// Gives the input a path that lives as long as the problem, and records it if it is a file.
bool problem_adopt_path(Problem *problem, Input *input, Diagnostics *diagnostics);
// Moves `system` into the problem, leaving it empty. What pointed into the old one stays valid.
void problem_replace_system(Problem *problem, RuleSystem *system);
// Removes the flagged attributes, which nothing in the system may mention, and their columns, and
// renumbers the rest. False when memory ran out.
bool problem_remove_attributes(Problem *problem, const bool *removed);
// The rules, beside axioms, that learning keeps. The summary says so if there are any.
uint32_t count_kept_rules(const Problem *problem);
void summarise_kept_rules(const Problem *problem, Diagnostics *diagnostics);
// Makes every sparse column dense, or reports that there are too many baskets and items for that.
bool problem_make_dense(Problem *problem, Diagnostics *diagnostics);
// Frees the examples, and forgets the tables that were to be streamed.
void problem_drop_examples(Problem *problem);
void problem_free(Problem *problem);
