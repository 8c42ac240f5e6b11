#include "compiler/problem/problem.h"

#include "runtime/formula.h"
#include "support/limits.h"

#include <assert.h>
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

void problem_replace_system(Problem *problem, RuleSystem *system) {
    pool_adopt(&system->pool, &problem->system.pool);
    problem->system = *system;
    *system = (RuleSystem){0};
}

static void renumber(uint32_t *attribute, const uint32_t *places) {
    *attribute = places[*attribute];
    assert(*attribute != NO_INDEX);
}

static const Condition *renumbered(const Condition *conditions, uint32_t count,
                                   const uint32_t *places, Pool *pool) {
    Condition *copy = pool_copy(pool, conditions, count, sizeof *copy);
    for (uint32_t i = 0; copy && i < count; i++)
        renumber(&copy[i].attribute, places);
    return copy;
}

bool problem_remove_attributes(Problem *problem, const bool *removed) {
    RuleSystem *system = &problem->system;
    Pool *pool = &system->pool;
    assert(problem->examples.columns.count == system->attributes.count);
    uint32_t *places = POOL_NEW(pool, uint32_t, system->attributes.count), kept = 0;
    if (!places)
        return false;
    system->attribute_index = (NameIndex){0};
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        places[i] = removed[i] ? NO_INDEX : kept;
        if (removed[i])
            continue;
        const char *name = attribute_at(system, i)->name;
        system->attributes.items[kept] = system->attributes.items[i];
        problem->examples.columns.items[kept] = problem->examples.columns.items[i];
        name_index_add(&system->attribute_index, pool, name, strlen(name), kept++);
    }
    system->attributes.count = problem->examples.columns.count = kept;
    LIST_FOR_EACH (uint32_t, goal, &system->goals)
        renumber(goal, places);
    kept = 0;
    LIST_FOR_EACH (const uint32_t, attribute, &system->structure)
        if (places[*attribute] != NO_INDEX)
            system->structure.items[kept++] = places[*attribute];
    system->structure.count = kept;
    LIST_FOR_EACH (Rule, rule, &system->rules) {
        rule->premise = renumbered(rule->premise, rule->premise_count, places, pool);
        rule->conclusions = renumbered(rule->conclusions, rule->conclusion_count, places, pool);
    }
    LIST_FOR_EACH (Question, question, &system->questions) {
        renumber(&question->attribute, places);
        question->conditions =
            renumbered(question->conditions, question->condition_count, places, pool);
    }
    return formulas_renumber(system, places);
}

uint32_t count_kept_rules(const Problem *problem) {
    uint32_t count = 0;
    LIST_FOR_EACH (const Rule, rule, &problem->system.rules)
        count += !rule_is_axiom(rule);
    return count;
}

void summarise_kept_rules(const Problem *problem, Diagnostics *diagnostics) {
    const uint32_t kept = count_kept_rules(problem);
    if (kept)
        report_summary(diagnostics, "Kept the %u rule%s of the input.", kept, plural(kept));
}

bool problem_make_dense(Problem *problem, Diagnostics *diagnostics) {
    Examples *examples = &problem->examples;
    uint32_t items = 0;
    LIST_FOR_EACH (const Column, column, &examples->columns)
        items += column->is_sparse;
    if ((uint64_t)items * examples->count > MAX_DENSE_CELLS)
        return report_error(diagnostics, (Location){.file = examples_location(examples, 0).file},
                            "this needs a cell for each of %u items in each of %u baskets, and may "
                            "have at most %d; use fewer baskets",
                            items, examples->count, MAX_DENSE_CELLS);
    for (uint32_t i = 0; i < examples->columns.count; i++)
        if (!examples_make_dense(examples, i))
            return report_out_of_memory(diagnostics);
    return true;
}

InputFormat input_format(const char *path, InputFormat otherwise) {
    static const struct {
        const char *extension;
        InputFormat format;
    } known[] = {{".charade", INPUT_CHARADE}, {".csv", INPUT_CSV},       {".tsv", INPUT_CSV},
                 {".arff", INPUT_ARFF},       {".ruleml", INPUT_RULEML}, {".xml", INPUT_RULEML},
                 {".arff.gz", INPUT_ARFF},    {".csv.gz", INPUT_CSV}};
    const size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const size_t ending = strlen(known[i].extension);
        if (ending <= length && strcasecmp(path + length - ending, known[i].extension) == 0)
            return known[i].format;
    }
    return otherwise;
}

bool problem_adopt_path(Problem *problem, Input *input, Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    input->path = pool_string(pool, input->path, strlen(input->path));
    return (input->path && (input->bytes || LIST_PUSH(pool, &problem->files, input->path))) ||
           report_out_of_memory(diagnostics);
}
