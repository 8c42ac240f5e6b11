// Everything that one input says: declarations, axioms and rules, examples, and options.
#pragma once

#include "compiler/options.h"
#include "runtime/examples.h"
#include "runtime/system.h"

typedef enum InputFormat { INPUT_CHARADE, INPUT_CSV, INPUT_ARFF, INPUT_RULEML } InputFormat;

// A file, standard input (path "-"), or bytes in memory (the path then only names them).
typedef struct Input {
    const char *path;
    const char *bytes; // NULL to read the path
    size_t length;
} Input;

// Set `options` and leave the rest zero before loading.
typedef struct Problem {
    Options options; // after loading: with the file's `option` lines where none was given
    bool will_learn; // may be set before loading too: it allows `streamed`
    RuleSystem system;
    Examples examples;
    uint32_t goal_value; // of `--goal attribute=value`, else NO_INDEX
    StringList files;    // every path that was read: output must not replace them
    // With `--method kcnf` tables are only scanned for their declarations, and listed here for the
    // learner to stream. Those that cannot be read twice are in `examples` as usual.
    LIST(Input) streamed;
} Problem;

// By extension; `otherwise` for standard input and for an extension that says nothing.
InputFormat input_format(const char *path, InputFormat otherwise);

// Reads and checks an input, and applies --goal. Call problem_free either way.
bool problem_load(Problem *problem, Input input, InputFormat format, Diagnostics *diagnostics);
// Adds examples to a loaded problem, from a table or a .charade file, with no new declarations.
bool problem_load_examples(Problem *problem, Input input, Diagnostics *diagnostics);
// The part of problem_load that reads one table. `labels` names goals besides those of --goal.
bool problem_read_table(Problem *problem, Input input, InputFormat format, const StringList *labels,
                        Diagnostics *diagnostics);
void problem_free(Problem *problem);
