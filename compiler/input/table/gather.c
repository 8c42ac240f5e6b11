#include "compiler/input/table/gather.h"

#include "compiler/input/table/baskets.h"
#include "compiler/input/table/spool.h"

#include <string.h>

// Every name that --goal could mean: the whole, the part before an '=', each item of a list.
static void add_possible_goals(Pool *pool, const char *goal, StringList *names) {
    (void)LIST_PUSH(pool, names, goal);
    for (const char *sign = strchr(goal, '='); sign; sign = strchr(sign + 1, '='))
        (void)LIST_PUSH(pool, names, pool_string(pool, goal, (size_t)(sign - goal)));
    split_list(pool, goal, names);
}

// A table that can be read again is listed for the learner to stream.
static bool add_streamed(Problem *problem, TableRequest *request) {
    if (!LIST_RESERVE(&problem->system.pool, &problem->streamed, problem->streamed.count + 1))
        return report_out_of_memory(request->diagnostics);
    const bool ok = spool_input(&request->input, &request->streams, request->diagnostics);
    if (request->streams)
        problem->streamed.items[problem->streamed.count++] = request->input;
    return ok;
}

static bool read_examples(Problem *problem, TableRequest *requests, uint32_t count) {
    const bool streams = problem->may_stream && problem->options.method == METHOD_KCNF;
    uint32_t streamed = problem->streamed.count;
    for (uint32_t i = 0; streams && i < count; i++)
        if (!add_streamed(problem, &requests[i]))
            return false;
    const bool ok = table_read_examples(problem, requests, count);
    for (uint32_t i = 0; i < count; i++)
        if (requests[i].streams)
            problem->streamed.items[streamed++].decimal = requests[i].input.decimal;
    return ok;
}

static bool read_baskets(Problem *problem, const TableRequest *requests, uint32_t count) {
    return table_read_baskets(problem, requests, count) &&
           ((requests->declares && problem->may_stream) ||
            problem_make_dense(problem, requests->diagnostics));
}

bool problem_read_tables(Problem *problem, const TableInput *tables, uint32_t count,
                         const StringList *goals, Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    TableRequest *requests = POOL_NEW(pool, TableRequest, count);
    StringList names = {0};
    for (uint32_t i = 0; goals && i < goals->count; i++)
        (void)LIST_PUSH(pool, &names, goals->items[i]);
    if (problem->options.goal)
        add_possible_goals(pool, problem->options.goal, &names);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    for (uint32_t i = 0; i < count; i++) {
        requests[i] = (TableRequest){tables[i].input, tables[i].format, &problem->options,
                                     &names,          diagnostics,      .declares = true};
        if (!problem_adopt_path(problem, &requests[i].input, diagnostics))
            return false;
    }
    return problem->options.baskets ? read_baskets(problem, requests, count)
                                    : read_examples(problem, requests, count);
}

bool problem_read_cases(Problem *problem, Input input, InputFormat format,
                        Diagnostics *diagnostics) {
    TableRequest request = {input, format, &problem->options, .diagnostics = diagnostics};
    if (!problem_adopt_path(problem, &request.input, diagnostics))
        return false;
    return problem->options.baskets
               ? read_baskets(problem, &request, 1)
               : table_read_cases(&request, &problem->system, &problem->examples);
}

bool problem_stream_rows(const Problem *problem, const RuleSystem *system, RowVisitor *visit,
                         void *context, Diagnostics *diagnostics) {
    LIST_FOR_EACH (const Input, input, &problem->streamed) {
        const TableRequest request = {*input, input_format(input->path, INPUT_CSV),
                                      &problem->options, .diagnostics = diagnostics,
                                      .rereads = true};
        if (!table_stream_cases(&request, system, visit, context))
            return false;
    }
    return true;
}
