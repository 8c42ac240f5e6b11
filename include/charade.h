/* libcharade: learn a rule system from examples, run it on cases, and compile it for other engines.
 *
 *     charade_session *session = charade_session_new();
 *     charade_model *model;
 *     charade_set_option(session, "goal", "class");
 *     if (charade_learn(session, "data.csv", NULL, 0, &model) != CHARADE_OK)
 *         fputs(charade_error(session), stderr);
 *
 * The library has no global state, never prints, and gives the results of the `charade` program
 * whatever the host's locale. All text is UTF-8. A session or a case belongs to one thread at a
 * time; a model never changes, so any number of threads can share it. Each function that frees
 * accepts NULL; no other pointer may be NULL unless that is said.
 */
#ifndef CHARADE_H
#define CHARADE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum charade_status {
    CHARADE_OK,
    CHARADE_FAILED,   /* bad input, a file that cannot be read or written, or a refusal */
    CHARADE_BAD_CALL, /* an unknown option or format, or an argument out of range */
    CHARADE_NO_MEMORY,
    CHARADE_STOPPED /* see charade_set_stop */
} charade_status;

/* No such attribute or value. */
#define CHARADE_NONE UINT32_MAX

/* Such as "0.2.0". */
const char *charade_version(void);

/* ---- Sessions: options and messages ---- */

typedef struct charade_session charade_session;

/* NULL when memory ran out. */
charade_session *charade_session_new(void);
void charade_session_free(charade_session *session);

/* Sets an option of `charade learn`, `run` or `eval` for later calls, named as on the command line
 * without the dashes: "goal", "size", "max-premise". The value is copied; it is NULL for a flag. */
charade_status charade_set_option(charade_session *session, const char *name, const char *value);

/* The options that charade_set_option takes. */
typedef struct charade_option {
    const char *name;
    const char *argument; /* as in the program's help, such as "N" or "a|b"; NULL for a flag */
    const char *help;
    bool learns, runs, compiles, checks, evaluates; /* the commands that take it */
} charade_option;

/* From 0; false past the last. */
bool charade_option_at(uint32_t index, charade_option *option);

/* Why the session's last call failed, as the program would print it; "" if it did not. */
const char *charade_error(const charade_session *session);

/* Any member may be NULL. They are called on the thread that called the library. */
typedef struct charade_callbacks {
    /* A line of the summary, or a warning; the text ends in a newline. */
    void (*message)(void *context, bool is_warning, const char *text);
    void (*progress)(void *context, const char *task, double fraction);
    /* The expert, for the method "dnf". Return false to stop without an answer. */
    bool (*question)(void *context, const char *question, bool *yes);
    void *context;
} charade_callbacks;

void charade_set_callbacks(charade_session *session, charade_callbacks callbacks);

/* Long work calls `should_stop` on the calling thread, many times a second, so it must be quick.
 * Once it returns true the call soon ends with CHARADE_STOPPED. NULL removes it. */
void charade_set_stop(charade_session *session, bool (*should_stop)(void *context), void *context);

/* ---- Frames: tables in memory ---- */

/* A column. Give either `numbers`, with NaN for unknown, or `codes`, which index `labels` and are
 * negative for unknown. A cell means what its text would in a CSV file, so labels such as
 * "2024-01-15" and "$5" are dates and amounts, and "?" is unknown. */
typedef struct charade_series {
    const char *name;
    const double *numbers;
    const int32_t *codes;
    const char *const *labels;
    size_t label_count;
    bool is_nominal; /* as with the option "nominal"; in a goal, "?" and "NA" are then classes */
    bool is_ordered; /* the labels are declared, from the least, unless a description does that */
} charade_series;

/* It is only read. Messages say "frame:ROW:COLUMN", counting from 1. */
typedef struct charade_frame {
    const charade_series *columns;
    size_t column_count, row_count;
} charade_frame;

/* Examples for later calls of charade_save and charade_emit, like those of the option "examples".
 * The frame is not copied. NULL removes it. */
void charade_set_examples(charade_session *session, const charade_frame *examples);

/* ---- Models: learning, loading and saving ---- */

typedef struct charade_model charade_model;

/* Learns from a CSV or ARFF table or a .charade description. If `bytes` is NULL it reads the file
 * `name`; otherwise it reads those bytes, and `name` only stands in messages. The name's extension
 * gives the format, CSV by default. Here and below, `*model` is NULL after a failure. */
charade_status charade_learn(charade_session *session, const char *name, const void *bytes,
                             size_t length, charade_model **model);

/* Give either `numbers`, with NaN for unknown, or `labels`, with NULL or "" for unknown. */
typedef struct charade_column {
    const char *name;
    const double *numbers;
    const char *const *labels;
} charade_column;

/* Learns from arrays of `row_count` items each. A goal must be a column of labels. */
charade_status charade_learn_columns(charade_session *session, const charade_column *columns,
                                     size_t column_count, size_t row_count, charade_model **model);

/* Learns from a frame as charade_learn would from the same table. Unless `name` is NULL, the rows
 * are examples for a .charade description, from a file or bytes as in charade_learn. */
charade_status charade_learn_frame(charade_session *session, const charade_frame *frame,
                                   const char *name, const void *bytes, size_t length,
                                   charade_model **model);

/* Reads a rule system, from a file or bytes as in charade_learn: .charade by default, or RuleML. */
charade_status charade_load(charade_session *session, const char *name, const void *bytes,
                            size_t length, charade_model **model);

/* Writes a file in the format of the option "to", or else of its extension, or else .charade; C
 * gets a header beside it. A file that exists is replaced only once the new one is whole. */
charade_status charade_save(charade_session *session, const charade_model *model, const char *path);

/* Compiles to text, in a format of `charade compile`: "charade", "c", "clips", "sql" and so on.
 * C comes as one file. `*text` ends in NUL and is yours to free(); `length` may be NULL. */
charade_status charade_emit(charade_session *session, const charade_model *model,
                            const char *format, char **text, size_t *length);

void charade_model_free(charade_model *model);

/* Attributes and values are numbered from 0. Look them up by name: a column that only identifies
 * the rows is left out. Names live as long as the model. Out of range, these give NULL, 0 or
 * CHARADE_NONE. */
uint32_t charade_rule_count(const charade_model *model); /* axioms too */
uint32_t charade_attribute_count(const charade_model *model);
const char *charade_attribute_name(const charade_model *model, uint32_t attribute);
uint32_t charade_find_attribute(const charade_model *model, const char *name);
/* 0 for a number. A boolean has the values "false" and "true", in that order. */
uint32_t charade_value_count(const charade_model *model, uint32_t attribute);
const char *charade_value_name(const charade_model *model, uint32_t attribute, uint32_t value);
/* Where an attribute's last value is "any other", each name that is not listed finds that one. */
uint32_t charade_find_value(const charade_model *model, uint32_t attribute, const char *name);
/* As charade_find_value, but as a cell is matched: in any case, with spaces around, "1.0" for "1".
 * It never gives "any other". */
uint32_t charade_match_value(const charade_model *model, uint32_t attribute, const char *name);
bool charade_is_date(const charade_model *model, uint32_t attribute);
/* Whether what a case says of the attribute can change an answer. */
bool charade_is_input(const charade_model *model, uint32_t attribute);
/* Whether rules with a certainty conclude on it, and whether those give probabilities. */
bool charade_has_certainty(const charade_model *model, uint32_t attribute);
bool charade_has_probabilities(const charade_model *model, uint32_t attribute);
/* The attributes that the rules conclude on, goals first; CHARADE_NONE past the last. */
uint32_t charade_output(const charade_model *model, uint32_t position);

typedef struct charade_rule {
    const char *name;
    const char *kind;                          /* "axiom", "exact", "evidence" or "list" */
    const char *premise, *conclusion;          /* as in a .charade file; "" if it has none */
    double certainty, points, covers, correct; /* NaN where it has none */
} charade_rule;

/* Rules are numbered from 0, in order. The texts are valid until the session's next call. */
charade_status charade_rule_at(charade_session *session, const charade_model *model, uint32_t index,
                               charade_rule *rule);

/* ---- Checking and evaluation ---- */

/* Reviews a model as `charade check` does. A model keeps no examples, and `examples` may be NULL.
 * A failed review is no failure of the call. `*json` gets all that `charade check --json` prints,
 * yours to free(), or NULL after a failure. */
charade_status charade_check(charade_session *session, const charade_model *model,
                             const charade_frame *examples, bool *passed, char **json);

/* The chief figures of `charade eval`, for the first goal. NaN where one does not apply. */
typedef struct charade_figures {
    double examples; /* those tested, each by its weight */
    double accuracy, balanced_accuracy;
    double baseline_accuracy;    /* of always answering the commonest class */
    double auc, log_loss, brier; /* these need probabilities */
    double expected_cost;        /* this needs costs */
    double size;                 /* conditions, a set counting once for each of its values */
} charade_figures;

/* Scores a model as it is on a table, from a file or bytes as in charade_learn. Unless `json` is
 * NULL it gets all that `charade eval --json` prints, yours to free(), or NULL after a failure. */
charade_status charade_evaluate(charade_session *session, const charade_model *model,
                                const char *name, const void *bytes, size_t length,
                                charade_figures *figures, char **json);

charade_status charade_evaluate_frame(charade_session *session, const charade_model *model,
                                      const charade_frame *frame, charade_figures *figures,
                                      char **json);

/* The same for what charade_learn would make of the input, by the options "folds" and "seed". */
charade_status charade_cross_validate(charade_session *session, const char *name, const void *bytes,
                                      size_t length, charade_figures *figures, char **json);

/* ---- Cases: running and explaining ---- */

typedef struct charade_case charade_case;

/* A case of which nothing is known yet, with the engine's working memory; reuse it for many. It
 * takes the session's "min-certainty", and must not outlive the model. NULL when memory ran out. */
charade_case *charade_case_new(const charade_session *session, const charade_model *model);
void charade_case_free(charade_case *item);

/* Makes every attribute unknown again. */
void charade_clear(charade_case *item);
/* Gives an attribute a value by its exact name, or a number or date as text; NULL is unknown. Text
 * that is no value of the attribute counts as unknown, and gives CHARADE_FAILED, unless the
 * attribute takes "any other" value. */
charade_status charade_set_text(charade_case *item, uint32_t attribute, const char *text);
/* The same with a number (for a date, days since 1970) or the index of a value; NaN is unknown. */
charade_status charade_set_number(charade_case *item, uint32_t attribute, double number);

/* Runs the rules. What the case says of a goal is never looked at. False if it has a conflict: it
 * breaks a `never`, or rules disagree. */
bool charade_run(charade_case *item);

typedef struct charade_answer {
    bool known;
    bool conflict;     /* rules disagree on this attribute, so it is not known */
    uint32_t value;    /* CHARADE_NONE if unknown, or a number */
    const char *label; /* the name of `value`, or NULL */
    double number;     /* NaN unless it is a known number */
    double certainty;  /* as in `charade run`: a learned classifier's is a probability; 0 if none */
} charade_answer;

/* As of the last run; unknown before the first. */
charade_answer charade_answer_for(const charade_case *item, uint32_t attribute);

/* The probability of one value in the last run. NaN unless the attribute is calibrated or a list,
 * as a learned classifier's goal is; and when it is in conflict, or no rule of its list holds. */
double charade_probability(const charade_case *item, uint32_t attribute, uint32_t value);

/* The rules behind the last run's answers and conflicts, on one line, valid until the next call on
 * the case. NULL before the first run, or when memory ran out. */
const char *charade_explain(charade_case *item);

/* Runs `count` cases, each a row of charade_attribute_count numbers as for charade_set_number, and
 * stores each one's answer for `attribute`. CHARADE_FAILED if a cell was no value, and so unknown.
 */
charade_status charade_run_rows(charade_case *item, const double *rows, size_t count,
                                uint32_t attribute, charade_answer *answers);

/* Where charade_run_frame stores what it finds of one attribute. Each array has an item for each
 * row, NaN where there is none, and may be NULL. */
typedef struct charade_result {
    uint32_t attribute;
    double *answers; /* the number, or the index of the value */
    double *certainties;
    double *probabilities; /* charade_value_count for each row; see charade_probability */
} charade_result;

typedef struct charade_results {
    const charade_result *items;
    size_t count;
    /* Unless NULL, these get a line for each row, as `charade run --explain` words them, yours to
     * free(); or NULL after a failure, or if there is no row. */
    char **conflicts, **explanations;
} charade_results;

/* Runs every row as `charade run` would, on the session's threads. Columns are found by name. */
charade_status charade_run_frame(charade_session *session, const charade_model *model,
                                 const charade_frame *frame, const charade_results *results);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
