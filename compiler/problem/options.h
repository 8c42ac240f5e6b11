// Every flag, as a field. Names, ranges and help stand in one table in options.c, which serves the
// command line, `option` statements and the library alike.
#pragma once

#include "support/diagnostics.h"
#include "support/kernel.h"
#include "support/number_type.h"
#include "support/pool.h"

#include <stddef.h>

typedef enum Method {
    METHOD_DEFAULT,
    METHOD_EXACT,
    METHOD_APPROXIMATE,
    METHOD_LIST,
    METHOD_KCNF,
    METHOD_DNF,
    METHOD_ASSOCIATIONS,
} Method;

typedef enum ModelSize { SIZE_SMALL, SIZE_MEDIUM, SIZE_LARGE } ModelSize;

enum { MAX_OPTIONS = 128 };

// Text is NULL and a number is 0 when not given, unless a default is noted.
typedef struct Options {
    bool given[MAX_OPTIONS]; // for each row of the table

    const char *goal; // as typed: "a", "a,b" or "a=value"
    Method method;
    ModelSize size; // SIZE_MEDIUM
    uint32_t min_support, max_premise, max_rules, coverage;
    double class_share;    // 0 to 1
    double min_confidence; // 0.5
    bool consistent, negation, balance, points, derive;
    const char *weight;                  // the name of a column
    const char *cost;                    // "a=2,b=5"; see costs.h
    const char *positive;                // a value of a goal
    const char *increasing, *decreasing; // lists; see monotone.h
    double delta;                        // 0.05
    double epsilon;
    const char *oracle;         // a rule file
    const char *oracle_program; // a program and its arguments
    double oracle_timeout;      // seconds; 10
    const char *answers;        // where an expert's answers are kept

    const char *encoding, *separator, *decimal;
    const char *missing, *ignore, *nominal, *numeric; // lists, split at commas
    const char *missing_in;                           // a list of column=word
    const char *unit, *date_format; // lists too, to which reading examples adds what it infers
    uint32_t header_line;
    bool no_header, baskets;

    const char *output, *to;
    const char *prefix, *dialect, *table, *examples;
    bool with_main;
    NumberType number;

    bool explain, json;
    bool probabilities;
    const char *keep; // a list
    uint32_t reasons;
    double min_certainty;
    uint32_t folds; // 5
    const char *test;
    uint32_t seed, effort; // 1

    uint32_t threads; // 0: one for each processor; see options_threads
    Kernel kernel;    // KERNEL_BEST; see kernel_resolve
    bool quiet, help;
} Options;

// Where an option applies: commands, and the two below them.
typedef enum OptionScope {
    FOR_LEARN = 1 << 0,
    FOR_COMPILE = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_CHECK = 1 << 3,
    FOR_EVAL = 1 << 4,
    FOR_VERIFY = 1 << 5,
    FOR_DESCRIBE = 1 << 6,
    FOR_DIFF = 1 << 7,
    FOR_FILES = 1 << 8,   // allowed in an `option` statement
    FOR_RESULTS = 1 << 9, // stated in the learned system when given
} OptionScope;

typedef enum OptionType {
    OPTION_FLAG,
    OPTION_COUNT,
    OPTION_REAL,
    OPTION_TEXT,
    OPTION_LIST,   // text that grows, comma by comma, when it is repeated on the command line
    OPTION_CHOICE, // `argument` lists the choices, split at '|'; the first is stored as `low`
} OptionType;

typedef struct OptionSpec {
    const char *name;
    char letter; // the short form, or 0
    OptionType type;
    size_t offset;        // in Options
    const char *argument; // its name in the help; NULL for a flag
    double low, high;
    unsigned scope; // OptionScope bits
    const char *help;
} OptionSpec;

Options options_default(void);
// NULL past the last.
const OptionSpec *option_at(uint32_t index);
// NULL when there is none.
const OptionSpec *option_named(const char *name);
bool option_is_given(const Options *options, const OptionSpec *spec);
// Parses and stores a value (NULL for a flag); text is kept by pointer.
bool option_set(Options *options, const OptionSpec *spec, const char *value, Location where,
                Diagnostics *diagnostics);
// The number of threads to use, at least 1.
uint32_t options_threads(const Options *options);
// The fewest of a class's examples that make up the share that --class-share asks of a rule.
uint32_t class_share_floor(double share, uint32_t examples);
// The value as text that option_set accepts, in the pool; NULL for a flag.
const char *option_text(const Options *options, const OptionSpec *spec, Pool *pool);

static inline bool options_choose_classifier(const Options *options) {
    return options->method == METHOD_APPROXIMATE || options->method == METHOD_LIST;
}

static inline bool options_choose_pac(const Options *options) {
    return options->method == METHOD_KCNF || options->method == METHOD_DNF;
}
