#include "compiler/problem/options.h"

#include "support/limits.h"
#include "support/number.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <string.h>

enum {
    LEARNING = FOR_LEARN | FOR_EVAL | FOR_FILES,
    STATED = LEARNING | FOR_RESULTS,
    EMITTING = FOR_LEARN | FOR_COMPILE,
    EVERYWHERE = FOR_LEARN | FOR_COMPILE | FOR_RUN | FOR_CHECK | FOR_EVAL | FOR_VERIFY |
                 FOR_DESCRIBE | FOR_DIFF,
    READING = EVERYWHERE | FOR_FILES,
};

// clang-format off
#define FLAG(field)                      OPTION_FLAG, offsetof(Options, field), NULL, 0, 0
#define TEXT(field, argument)            OPTION_TEXT, offsetof(Options, field), argument, 0, 0
#define ITEMS(field, argument)           OPTION_LIST, offsetof(Options, field), argument, 0, 0
#define COUNT(field, low, high)          OPTION_COUNT, offsetof(Options, field), "N", low, high
#define REAL(field, argument, low, high) OPTION_REAL, offsetof(Options, field), argument, low, high
#define CHOICE(field, choices, first)    OPTION_CHOICE, offsetof(Options, field), choices, first, 0

static const OptionSpec specs[] = {
    {"goal", 'g', TEXT(goal, "ATTRIBUTE"), LEARNING | FOR_RUN | FOR_CHECK | FOR_DESCRIBE,
     "what to conclude on; several as a,b; for kcnf and dnf, attribute=value"},
    {"method", 0, CHOICE(method, "exact|approximate|list|kcnf|dnf|associations", METHOD_EXACT), STATED,
     "the learner (default: approximate with a goal, else exact)"},
    {"size", 0, CHOICE(size, "small|medium|large", SIZE_SMALL), STATED,
     "how much accuracy a condition must buy (default: medium)"},
    {"min-confidence", 0, REAL(min_confidence, "P", 0.001, 1), STATED,
     "learn associations: rules that beat chance, and are right in this share of their examples"},
    {"min-support", 0, COUNT(min_support, 1, UINT32_MAX), STATED,
     "each premise covers at least N examples"},
    {"max-premise", 0, COUNT(max_premise, 1, UINT32_MAX), STATED,
     "each premise has at most N conditions"},
    {"max-rules", 0, COUNT(max_rules, 1, MAX_RULES), STATED, "learn at most N rules"},
    {"negation", 0, FLAG(negation), STATED, "exact, associations: allow conditions with !="},
    {"points", 0, FLAG(points), STATED, "learn a scorecard: each rule gives 1 to 9 points"},
    {"derive", 0, FLAG(derive), STATED,
     "also try differences, ratios and products of two columns"},
    {"weight", 0, TEXT(weight, "COLUMN"), STATED | FOR_DESCRIBE,
     "the column that says how much each row counts"},
    {"cost", 0, ITEMS(cost, "VALUE=N"), LEARNING | FOR_RUN | FOR_COMPILE,
     "missing this class costs N, and others 1; moves answers, not probabilities"},
    {"balance", 0, FLAG(balance), STATED, "set costs that make all classes matter equally"},
    {"positive", 0, TEXT(positive, "VALUE"), STATED,
     "the class of interest (default: the one that spells true; for eval, the rarer)"},
    {"increasing", 0, ITEMS(increasing, "ATTRIBUTES"), STATED,
     "the positive class never gets less likely as these rise"},
    {"decreasing", 0, ITEMS(decreasing, "ATTRIBUTES"), STATED,
     "the positive class never gets more likely as these rise"},
    {"consistent", 0, FLAG(consistent), STATED,
     "learn exact rules for the goals that can never conflict"},
    {"coverage", 0, COUNT(coverage, 1, UINT32_MAX), STATED,
     "stop once N rules conclude on each example"},
    {"class-share", 0, REAL(class_share, "P", 0, 1), STATED,
     "each rule covers at least this share of its class, as 0.2 or 20%"},
    {"delta", 0, REAL(delta, "P", 1e-300, 0.999), STATED,
     "kcnf, dnf: the chance that the error bound fails (default: 0.05)"},
    {"epsilon", 0, REAL(epsilon, "P", 1e-9, 0.999), STATED,
     "kcnf, dnf: say how many examples this error bound would take"},
    {"oracle", 0, TEXT(oracle, "RULES"), LEARNING, "dnf: a rule file answers the questions"},
    {"oracle-program", 0, TEXT(oracle_program, "COMMAND"), FOR_LEARN | FOR_EVAL,
     "dnf: a program answers the questions"},
    {"oracle-timeout", 0, REAL(oracle_timeout, "SECONDS", 0.001, 1e6), LEARNING,
     "dnf: how long the program may take for an answer (default: 10)"},
    {"answers", 0, TEXT(answers, "FILE"), FOR_LEARN, "dnf: where the expert's answers are kept"},

    {"explain", 0, FLAG(explain), FOR_RUN, "add the rules behind each conclusion"},
    {"probabilities", 0, FLAG(probabilities), FOR_RUN, "add the probability of each class"},
    {"reasons", 0, COUNT(reasons, 1, 100), FOR_RUN, "add the N strongest rules for each answer"},
    {"keep", 0, TEXT(keep, "COLUMNS"), FOR_RUN | FOR_DIFF,
     "copy these columns of the cases, as a,b"},
    {"min-certainty", 0, REAL(min_certainty, "P", 0, 1), FOR_RUN | FOR_EVAL,
     "answer unknown below this certainty"},
    {"folds", 0, COUNT(folds, 2, MAX_EXAMPLES), FOR_EVAL, "folds of cross-validation (default: 5)"},
    {"test", 0, TEXT(test, "TABLE"), FOR_EVAL, "test on this table instead of folds"},
    {"seed", 0, COUNT(seed, 0, UINT32_MAX), FOR_EVAL | FOR_VERIFY,
     "seeds the choice of folds or cases (default: 1)"},
    {"json", 0, FLAG(json), FOR_EVAL | FOR_CHECK | FOR_DIFF, "write the result as JSON"},
    {"effort", 0, COUNT(effort, 1, 1000000), FOR_CHECK | EMITTING | FOR_FILES,
     "multiply the work that a search may do before it is cut (default: 1)"},

    {"output", 'o', TEXT(output, "FILE"), EMITTING | FOR_RUN | FOR_EVAL | FOR_DESCRIBE | FOR_DIFF,
     "write here instead of to standard output"},
    {"to", 0, TEXT(to, "FORMAT"), EMITTING | FOR_VERIFY,
     "charade, clips, c, ruleml, json, dmn, sql or html (default: by FILE's extension)"},
    {"prefix", 0, TEXT(prefix, "NAME"), EMITTING | FOR_VERIFY,
     "c, clips: what every name starts with"},
    {"main", 0, FLAG(with_main), EMITTING, "c: add a program that filters CSV"},
    {"number", 0, CHOICE(number, "double|float|int32|int16", NUMBER_DOUBLE), EMITTING | FOR_VERIFY,
     "c: the type in which a case holds numbers (default: double)"},
    {"dialect", 0, TEXT(dialect, "NAME"), EMITTING | FOR_VERIFY,
     "c, clips: plain; ruleml: oojdrew or tptp; dmn: drools; sql: spark, mysql or duckdb"},
    {"table", 0, TEXT(table, "NAME"), EMITTING, "sql: the table of cases (default: cases)"},
    {"examples", 0, TEXT(examples, "TABLE"), EMITTING,
     "html: examples to report on; ruleml: cases to add as facts"},

    {"ignore", 0, TEXT(ignore, "COLUMNS"), READING, "leave out these columns, as a,b"},
    {"nominal", 0, TEXT(nominal, "COLUMNS"), READING, "read these columns as labels"},
    {"numeric", 0, TEXT(numeric, "COLUMNS"), READING, "read these columns as numbers"},
    {"missing", 0, ITEMS(missing, "WORDS"), READING | FOR_RESULTS,
     "the cells that mean unknown (default: ?,NA,N/A,NaN, and empty)"},
    {"missing-in", 0, ITEMS(missing_in, "COLUMN=WORD"), READING | FOR_RESULTS,
     "one more cell that means unknown, in one column, as age=-1"},
    {"date-format", 0, ITEMS(date_format, "FORMAT"), READING | FOR_RESULTS,
     "the order in dates, as D/M/Y or %m/%d/%Y; opened=D/M/Y for one column"},
    {"unit", 0, ITEMS(unit, "COLUMN=UNIT"), READING | FOR_RESULTS,
     "the currency or unit in a column's cells, as rate=%"},
    {"separator", 0, TEXT(separator, "CHARACTER"), READING, "what parts the cells of a row"},
    {"decimal", 0, TEXT(decimal, "CHARACTER"), READING, "the decimal mark: . or ,"},
    {"header-line", 0, COUNT(header_line, 1, UINT32_MAX), READING, "the line of the header"},
    {"no-header", 0, FLAG(no_header), READING | FOR_RESULTS,
     "the first row is data; the columns are column1, column2, ..."},
    {"baskets", 0, FLAG(baskets), READING | FOR_RESULTS,
     "each row lists items, or gives a basket and one of its items"},
    {"encoding", 0, TEXT(encoding, "NAME"), READING, "the tables' encoding (default: UTF-8)"},

    {"threads", 0, COUNT(threads, 1, MAX_THREADS), READING,
     "use at most N threads (default: one for each processor)"},
    {"kernel", 0, CHOICE(kernel, "portable|avx2|avx512", KERNEL_PORTABLE), READING,
     "use no vector instructions beyond these"},
    {"quiet", 'q', FLAG(quiet), EVERYWHERE, "print no summary or progress"},
    {"help", 'h', FLAG(help), EVERYWHERE, "show this help"},
};
// clang-format on

_Static_assert(COUNT_OF(specs) <= MAX_OPTIONS, "Options.given has a place for each");
_Static_assert(sizeof(Method) == sizeof(uint32_t), "choices are stored as counts");

Options options_default(void) {
    return (Options){.size = SIZE_MEDIUM,
                     .min_confidence = 0.5,
                     .delta = 0.05,
                     .oracle_timeout = 10,
                     .folds = 5,
                     .seed = 1,
                     .effort = 1};
}

const OptionSpec *option_at(uint32_t index) {
    return index < COUNT_OF(specs) ? &specs[index] : NULL;
}

const OptionSpec *option_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(specs); i++)
        if (strcmp(specs[i].name, name) == 0)
            return &specs[i];
    return NULL;
}

bool option_is_given(const Options *options, const OptionSpec *spec) {
    return options->given[spec - specs];
}

// The choice at a position in "a|b|c" and its length, which is 0 past the last.
static const char *choice_at(const OptionSpec *spec, uint32_t position, size_t *length) {
    const char *choice = spec->argument;
    for (; position && *choice; position--) {
        choice += strcspn(choice, "|");
        choice += *choice == '|';
    }
    *length = strcspn(choice, "|");
    return choice;
}

static bool parse_choice(const OptionSpec *spec, const char *value, uint32_t *chosen) {
    size_t length;
    for (uint32_t i = 0; *choice_at(spec, i, &length); i++)
        if (strlen(value) == length && memcmp(choice_at(spec, i, &length), value, length) == 0) {
            *chosen = (uint32_t)spec->low + i;
            return true;
        }
    return false;
}

static bool parse_in_range(const OptionSpec *spec, const char *value, double *number) {
    const size_t length = strlen(value);
    const bool percent = spec->high <= 1 && length && value[length - 1] == '%';
    if (!number_parse(value, length - percent, number))
        return false;
    *number /= percent ? 100 : 1;
    return *number >= spec->low && *number <= spec->high;
}

bool option_set(Options *options, const OptionSpec *spec, const char *value, Location where,
                Diagnostics *diagnostics) {
    void *field = (char *)options + spec->offset;
    double number;
    if (!value && spec->type != OPTION_FLAG)
        return report_error(diagnostics, where, "'%s' needs a value: %s", spec->name,
                            spec->argument);
    switch (spec->type) {
    case OPTION_FLAG:
        if (value && strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
            return report_error(diagnostics, where, "'%s' takes no value, or true or false",
                                spec->name);
        *(bool *)field = !value || strcmp(value, "true") == 0;
        break;
    case OPTION_TEXT:
    case OPTION_LIST: *(const char **)field = value; break;
    case OPTION_CHOICE:
        if (!parse_choice(spec, value, field))
            return report_error(diagnostics, where, "'%s' takes one of %s, not '%s'", spec->name,
                                spec->argument, value);
        break;
    case OPTION_COUNT:
        if (!parse_in_range(spec, value, &number) || number != floor(number))
            return report_error(diagnostics, where,
                                "'%s' takes a whole number from %.0f to %.0f, not '%s'", spec->name,
                                spec->low, spec->high, value);
        *(uint32_t *)field = (uint32_t)number;
        break;
    case OPTION_REAL:
        if (!parse_in_range(spec, value, &number))
            return report_error(diagnostics, where, "'%s' takes a number from %g to %g, not '%s'",
                                spec->name, spec->low, spec->high, value);
        *(double *)field = number;
        break;
    }
    options->given[spec - specs] = true;
    return true;
}

const char *option_text(const Options *options, const OptionSpec *spec, Pool *pool) {
    const void *field = (const char *)options + spec->offset;
    size_t length;
    switch (spec->type) {
    case OPTION_FLAG: return *(const bool *)field ? NULL : "false";
    case OPTION_TEXT:
    case OPTION_LIST: return *(const char *const *)field;
    case OPTION_COUNT: return pool_format(pool, "%u", *(const uint32_t *)field);
    case OPTION_REAL: return pool_format(pool, "%s", number_text(*(const double *)field).text);
    case OPTION_CHOICE: break;
    }
    const char *choice = choice_at(spec, *(const uint32_t *)field - (uint32_t)spec->low, &length);
    return pool_string(pool, choice, length);
}

uint32_t class_share_floor(double share, uint32_t examples) {
    // 0.07 of 100 is 7, though in binary it comes out a hair above.
    return (uint32_t)ceil(share * examples * (1 - 2 * DBL_EPSILON));
}

uint32_t options_threads(const Options *options) {
    const uint32_t available = (uint32_t)omp_get_max_threads();
    return options->threads ? options->threads : available < MAX_THREADS ? available : MAX_THREADS;
}
