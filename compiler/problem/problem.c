#include "compiler/problem/problem.h"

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

bool problem_adopt_path(Problem *problem, Input *input, Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    input->path = pool_string(pool, input->path, strlen(input->path));
    return (input->path && (input->bytes || LIST_PUSH(pool, &problem->files, input->path))) ||
           report_out_of_memory(diagnostics);
}
