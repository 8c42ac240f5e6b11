#include "compiler/input/table/gather.h"

#include "compiler/input/table/baskets.h"
#include "compiler/input/table/spool.h"

#include <string.h>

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

static bool read_baskets(Problem *problem, Input input, InputFormat format, RuleSystem *growing,
                         Diagnostics *diagnostics) {
    const TableRequest request = {input, format, &problem->options, NULL,
                                  .diagnostics = diagnostics};
    return table_read_baskets(&request, &problem->system, growing, &problem->examples) &&
           ((growing && problem->may_stream) || problem_make_dense(problem, diagnostics));
}

bool problem_read_table(Problem *problem, Input input, InputFormat format, const StringList *labels,
                        Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    if (!problem_adopt_path(problem, &input, diagnostics))
        return false;
    if (problem->options.baskets)
        return read_baskets(problem, input, format, &problem->system, diagnostics);
    StringList names = {0};
    for (uint32_t i = 0; labels && i < labels->count; i++)
        (void)LIST_PUSH(pool, &names, labels->items[i]);
    if (problem->options.goal)
        add_possible_goals(pool, problem->options.goal, &names);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    problem->has_table = true;
    bool streams = problem->may_stream && problem->options.method == METHOD_KCNF;
    if (streams && !add_streamed(problem, &input, &streams, diagnostics))
        return false;
    const TableRequest request = {input,  format,      &problem->options,
                                  &names, diagnostics, &problem->options};
    return table_read_examples(&request, &problem->system, streams ? NULL : &problem->examples);
}

bool problem_read_cases(Problem *problem, Input input, InputFormat format,
                        Diagnostics *diagnostics) {
    if (!problem_adopt_path(problem, &input, diagnostics))
        return false;
    if (problem->options.baskets)
        return read_baskets(problem, input, format, NULL, diagnostics);
    const TableRequest request = {input, format, &problem->options, NULL,
                                  .diagnostics = diagnostics};
    return table_read_cases(&request, &problem->system, &problem->examples);
}

bool problem_stream_rows(const Problem *problem, const RuleSystem *system, RowVisitor *visit,
                         void *context, Diagnostics *diagnostics) {
    LIST_FOR_EACH (const Input, input, &problem->streamed) {
        const TableRequest request = {*input, input_format(input->path, INPUT_CSV),
                                      &problem->options, NULL, .diagnostics = diagnostics};
        if (!table_stream_cases(&request, system, visit, context))
            return false;
    }
    return true;
}
