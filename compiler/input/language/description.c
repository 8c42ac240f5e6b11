// Statements may come in any order. They are taken kind by kind, because options say how tables
// are read, and tables declare attributes that the rest may name.
#include "compiler/input/language/description.h"

#include "compiler/input/language/checker.h"
#include "compiler/input/language/source.h"
#include "compiler/input/table/gather.h"

#include <string.h>

static void remember_name(Checker *checker, NameIndex *names, const char *name) {
    if (name && name_index_find(names, name, strlen(name)) == NO_INDEX)
        name_index_add(names, &checker->scratch, name, strlen(name), 0);
}

static void add_labels(Checker *checker, StringList *labels, const WordList *names) {
    LIST_FOR_EACH (const Word, name, names)
        (void)LIST_PUSH(&checker->scratch, labels, name->text);
}

// The names of the goals, which a table needs before they can be resolved.
static StringList goal_names(Checker *checker) {
    StringList labels = {0};
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        if (statement->kind == STATEMENT_GOAL)
            add_labels(checker, &labels, &statement->words);
        for (uint32_t i = 1; statement->kind == STATEMENT_STRUCTURE && i < statement->layers.count;
             i++)
            add_labels(checker, &labels, &statement->layers.items[i]);
    }
    return labels;
}

static void read_table(Checker *checker, const Word *name, bool examples_only) {
    const char *path = path_beside(&checker->system->pool, name->where.file, name->text);
    const StringList labels = goal_names(checker);
    const Input input = {.path = path};
    const InputFormat format = path ? input_format(path, INPUT_CSV) : INPUT_CSV;
    bool ok = path && require_readable(path, name->where, checker->diagnostics);
    if (ok && format != INPUT_CSV && format != INPUT_ARFF)
        ok =
            report_error(checker->diagnostics, name->where, "'examples' takes a CSV or ARFF table");
    ok = ok &&
         (examples_only
              ? problem_read_cases(checker->problem, input, format, checker->diagnostics)
              : problem_read_table(checker->problem, input, format, &labels, checker->diagnostics));
    checker->table_failed |= !ok;
}

static void read_declarations(Checker *checker) {
    const Options from_caller = checker->problem->options;
    for (uint32_t i = 0; i < checker->tree->declared.count; i++)
        remember_name(checker, &checker->declared, checker->tree->declared.items[i]);
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        if (statement->kind == STATEMENT_OPTION)
            check_option(checker, statement, &from_caller);
        else if (statement->kind == STATEMENT_ATTRIBUTE)
            check_attribute(checker, statement);
        else if (statement->kind == STATEMENT_AXIOM || statement->kind == STATEMENT_RULE)
            remember_name(checker, &checker->rule_names, statement->name.text);
    }
}

static void read_statements(Checker *checker, bool examples_only, uint32_t errors_before) {
    if (!examples_only)
        read_declarations(checker);
    // Read against broken declarations, a table would only add misleading errors.
    const bool sound_so_far = checker->diagnostics->error_count == errors_before;
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        if (statement->kind == STATEMENT_EXAMPLES) {
            checker->table_failed |= !sound_so_far;
            if (!checker->table_failed)
                read_table(checker, &statement->name, examples_only);
        }
    if (checker->problem->added_table.path) {
        const StringList labels = goal_names(checker);
        checker->table_failed = checker->table_failed || !sound_so_far ||
                                !problem_read_table(checker->problem, checker->problem->added_table,
                                                    INPUT_CSV, &labels, checker->diagnostics);
    }
    Datum *row = POOL_NEW(&checker->scratch, Datum, checker->system->attributes.count);
    if (!row || checker->diagnostics->out_of_memory ||
        !examples_widen(&checker->problem->examples, checker->system)) {
        report_out_of_memory(checker->diagnostics);
        return;
    }
    if (!examples_only) {
        check_formulas(checker);
        check_decisions(checker);
    }
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        if (statement->kind == STATEMENT_EXAMPLE && !checker->table_failed)
            check_example(checker, statement, row);
        else if (examples_only)
            continue;
        else if (statement->kind == STATEMENT_AXIOM || statement->kind == STATEMENT_RULE)
            check_rule(checker, statement);
        else if (statement->kind == STATEMENT_QUESTION)
            check_question(checker, statement);
        else
            check_control(checker, statement);
    }
    if (!examples_only)
        check_goals(checker);
    if (!examples_only && checker->diagnostics->error_count == errors_before)
        check_question_order(checker);
}

// Errors after the first `errors_before` count against the tree, those of its parsing too.
static bool check_tree(Problem *problem, const SyntaxTree *tree, bool examples_only,
                       uint32_t errors_before, Diagnostics *diagnostics) {
    Checker checker = {problem, &problem->system, tree, .diagnostics = diagnostics};
    if (!tree->pool.failed)
        read_statements(&checker, examples_only, errors_before);
    const bool starved = tree->pool.failed || checker.scratch.failed || problem->system.pool.failed;
    pool_free(&checker.scratch);
    if (starved)
        return report_out_of_memory(diagnostics);
    return diagnostics->error_count == errors_before && !diagnostics->out_of_memory;
}

bool description_check(Problem *problem, const SyntaxTree *tree, Diagnostics *diagnostics) {
    return check_tree(problem, tree, false, diagnostics->error_count, diagnostics);
}

bool description_read(Problem *problem, const char *path, const char *source, size_t length,
                      bool examples_only, Diagnostics *diagnostics) {
    const uint32_t errors_before = diagnostics->error_count;
    SyntaxTree tree;
    const bool read =
        parse_description(&tree, path, source, length, diagnostics) && tree.statements.count == 0
            ? report_error(diagnostics, (Location){.file = path, .line = 1},
                           "the file is empty: it has no statement")
            : check_tree(problem, &tree, examples_only, errors_before, diagnostics);
    pool_free(&tree.pool);
    return read;
}
