#include "compiler/problem.h"

#include "compiler/language/description.h"
#include "compiler/ruleml/reader.h"
#include "compiler/source.h"
#include "compiler/spool.h"
#include "compiler/table/table.h"

#include <string.h>
#include <strings.h>

void problem_drop_examples(Problem *problem) {
    LIST_FOR_EACH (const Input, input, &problem->streamed)
        if (input->copy)
            fclose(input->copy);
    problem->streamed.count = 0;
    examples_free(&problem->examples);
}

void problem_free(Problem *problem) {
    problem_drop_examples(problem);
    system_free(&problem->system);
    *problem = (Problem){0};
}

InputFormat input_format(const char *path, InputFormat otherwise) {
    static const struct {
        const char *extension;
        InputFormat format;
    } known[] = {{".charade", INPUT_CHARADE}, {".csv", INPUT_CSV},       {".tsv", INPUT_CSV},
                 {".arff", INPUT_ARFF},       {".ruleml", INPUT_RULEML}, {".xml", INPUT_RULEML}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(known); i++)
        if (strcasecmp(extension, known[i].extension) == 0)
            return known[i].format;
    return otherwise;
}

bool require_rules(const char *path, InputFormat format, Diagnostics *diagnostics) {
    return (format != INPUT_CSV && format != INPUT_ARFF) ||
           report_error(diagnostics, (Location){.file = path},
                        "a table has no rules; 'charade learn' makes them");
}

// Gives the input a path that lives as long as the problem, and records it if it is a file.
static bool adopt_path(Problem *problem, Input *input, Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    input->path = pool_string(pool, input->path, strlen(input->path));
    return (input->path && (input->bytes || LIST_PUSH(pool, &problem->files, input->path))) ||
           report_out_of_memory(diagnostics);
}

// Every name that --goal could mean: the whole, the part before an '=', each item of a list.
static bool add_possible_goals(Pool *pool, const char *goal, StringList *names) {
    (void)LIST_PUSH(pool, names, goal);
    for (const char *sign = strchr(goal, '='); sign; sign = strchr(sign + 1, '='))
        (void)LIST_PUSH(pool, names, pool_string(pool, goal, (size_t)(sign - goal)));
    return split_list(pool, goal, names) && !pool->failed;
}

// Lists a table for the learner to stream, if it can be read again.
static bool add_streamed(Problem *problem, Input *input, bool *streams, Diagnostics *diagnostics) {
    if (!LIST_RESERVE(&problem->system.pool, &problem->streamed, problem->streamed.count + 1))
        return report_out_of_memory(diagnostics);
    const bool ok = spool_input(input, streams, diagnostics);
    if (*streams)
        problem->streamed.items[problem->streamed.count++] = *input;
    return ok;
}

bool problem_read_table(Problem *problem, Input input, InputFormat format, const StringList *labels,
                        Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    if (!adopt_path(problem, &input, diagnostics))
        return false;
    StringList names = {0};
    for (uint32_t i = 0; labels && i < labels->count; i++)
        (void)LIST_PUSH(pool, &names, labels->items[i]);
    if (problem->options.goal)
        add_possible_goals(pool, problem->options.goal, &names);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    bool streams = problem->will_learn && problem->options.method == METHOD_KCNF;
    if (streams && !add_streamed(problem, &input, &streams, diagnostics))
        return false;
    const TableRequest request = {input, format, &problem->options, &names, diagnostics};
    return table_read_examples(&request, &problem->system, streams ? NULL : &problem->examples);
}

static bool read_source(Problem *problem, Input input, InputFormat format, bool examples_only,
                        Diagnostics *diagnostics) {
    size_t length = 0;
    const char *bytes = adopt_path(problem, &input, diagnostics)
                            ? source_read(input, &problem->system.pool, &length, diagnostics)
                            : NULL;
    if (!bytes)
        return false;
    if (format == INPUT_RULEML)
        return ruleml_read(problem, input.path, bytes, length, diagnostics);
    return source_as_text(input.path, &bytes, &length, diagnostics) &&
           description_read(problem, input.path, bytes, length, examples_only, diagnostics);
}

bool problem_load(Problem *problem, Input input, InputFormat format, Diagnostics *diagnostics) {
    const bool is_table = format == INPUT_CSV || format == INPUT_ARFF;
    if (!(is_table ? problem_read_table(problem, input, format, NULL, diagnostics)
                   : read_source(problem, input, format, false, diagnostics)))
        return false;
    if (!examples_widen(&problem->examples, &problem->system))
        return report_out_of_memory(diagnostics);
    // An unknown goal is shown where the names are: at the header, or the first declaration.
    const uint32_t line =
        problem->system.attributes.count ? attribute_at(&problem->system, 0)->where.line : 0;
    return problem_apply_goal(problem, (Location){.file = input.path, .line = line ? line : 1},
                              diagnostics);
}

typedef struct Collector {
    Examples *examples;
    Diagnostics *diagnostics;
} Collector;

static bool collect_row(void *context, const Datum *row, Location where) {
    const Collector *collector = context;
    return examples_add(collector->examples, row, NULL, where) ||
           report_out_of_memory(collector->diagnostics);
}

bool problem_load_examples(Problem *problem, Input input, Diagnostics *diagnostics) {
    const InputFormat format = input_format(input.path, INPUT_CSV);
    if (format == INPUT_RULEML)
        return report_error(diagnostics, (Location){.file = input.path},
                            "examples come from a CSV, ARFF or .charade file");
    if (format == INPUT_CHARADE)
        return read_source(problem, input, format, true, diagnostics);
    if (!adopt_path(problem, &input, diagnostics))
        return false;
    const TableRequest request = {input, format, &problem->options, NULL, diagnostics};
    return table_stream_cases(&request, &problem->system, collect_row,
                              &(Collector){&problem->examples, diagnostics});
}
