#include "compiler/problem.h"

#include "compiler/language/description.h"
#include "compiler/language/validity.h"
#include "compiler/ruleml/reader.h"
#include "compiler/source.h"
#include "compiler/table/table.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

void problem_free(Problem *problem) {
    system_free(&problem->system);
    examples_free(&problem->examples);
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

static bool can_be_read_twice(Input input) {
    struct stat status;
    return input.bytes || (strcmp(input.path, "-") != 0 && stat(input.path, &status) == 0 &&
                           S_ISREG(status.st_mode));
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
    const bool streams = problem->will_learn && problem->options.method == METHOD_KCNF &&
                         can_be_read_twice(input) && LIST_PUSH(pool, &problem->streamed, input);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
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

// A name may itself hold a comma or an equals sign, so the longest reading is tried first.
static bool apply_goal(Problem *problem, Location where, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    const char *goal = problem->options.goal;
    StringList names = {0};
    const char *sign = goal + strlen(goal);
    while (sign &&
           name_index_find(&system->attribute_index, goal, (size_t)(sign - goal)) == NO_INDEX)
        sign = memrchr(goal, '=', (size_t)(sign - goal));
    sign = sign ? sign : strchr(goal, '=');
    if (sign)
        (void)LIST_PUSH(&system->pool, &names,
                        pool_string(&system->pool, goal, (size_t)(sign - goal)));
    else
        split_list(&system->pool, goal, &names);
    IndexList goals = {0};
    for (uint32_t i = 0; !system->pool.failed && i < names.count; i++) {
        const uint32_t attribute = require_attribute(system, names.items[i], where, diagnostics);
        if (attribute == NO_INDEX)
            return false;
        (void)LIST_PUSH(&system->pool, &goals, attribute);
    }
    if (system->pool.failed)
        return report_out_of_memory(diagnostics);
    if (goals.count == 0)
        return report_error(diagnostics, where, "--goal needs the name of an attribute");
    if (sign && *sign) {
        Datum datum;
        if (!require_datum(attribute_at(system, goals.items[0]), sign + 1, &datum, where,
                           diagnostics))
            return false;
        problem->goal_value = datum.value;
    }
    return set_goals(system, &goals, where, diagnostics);
}

bool problem_load(Problem *problem, Input input, InputFormat format, Diagnostics *diagnostics) {
    problem->goal_value = NO_INDEX;
    const bool is_table = format == INPUT_CSV || format == INPUT_ARFF;
    if (!(is_table ? problem_read_table(problem, input, format, NULL, diagnostics)
                   : read_source(problem, input, format, false, diagnostics)))
        return false;
    if (!examples_widen(&problem->examples, &problem->system))
        return report_out_of_memory(diagnostics);
    // An unknown goal is shown where the names are: at the header, or the first declaration.
    const uint32_t line =
        problem->system.attributes.count ? attribute_at(&problem->system, 0)->where.line : 0;
    return !problem->options.goal ||
           apply_goal(problem, (Location){.file = input.path, .line = line ? line : 1},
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
