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

static void add_names(Checker *checker, StringList *texts, const WordList *names) {
    LIST_FOR_EACH (const Word, name, names)
        (void)LIST_PUSH(&checker->scratch, texts, name->text);
}

// The names of the goals, which a table needs before they can be resolved.
static StringList goal_names(Checker *checker) {
    StringList goals = {0};
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        if (statement->kind == STATEMENT_GOAL)
            add_names(checker, &goals, &statement->words);
        for (uint32_t i = 1; statement->kind == STATEMENT_STRUCTURE && i < statement->layers.count;
             i++)
            add_names(checker, &goals, &statement->layers.items[i]);
    }
    return goals;
}

static bool find_table(Checker *checker, const Word *name, TableInput *table) {
    const char *path = path_beside(&checker->system->pool, name->where.file, name->text);
    if (!path || !require_readable(path, name->where, checker->diagnostics))
        return false;
    *table = (TableInput){{.path = path}, input_format(path, INPUT_CSV)};
    return table->format == INPUT_CSV || table->format == INPUT_ARFF ||
           report_error(checker->diagnostics, name->where, "'examples' takes a CSV or ARFF table");
}

// Read against broken declarations, a table would only add misleading errors.
static bool read_tables(Checker *checker, bool examples_only, bool is_sound) {
    Problem *problem = checker->problem;
    LIST(TableInput) tables = {0};
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        TableInput table;
        if (statement->kind == STATEMENT_EXAMPLES &&
            !(is_sound && find_table(checker, &statement->name, &table) &&
              LIST_PUSH(&checker->scratch, &tables, table)))
            return false;
    }
    if (problem->added_table.path &&
        !(is_sound &&
          LIST_PUSH(&checker->scratch, &tables, (TableInput){problem->added_table, INPUT_CSV})))
        return false;
    if (examples_only || !tables.count) {
        LIST_FOR_EACH (const TableInput, table, &tables)
            if (!problem_read_cases(problem, table->input, table->format, checker->diagnostics))
                return false;
        return true;
    }
    const StringList goals = goal_names(checker);
    return problem_read_tables(problem, tables.items, tables.count, &goals, checker->diagnostics);
}

static void check_declarations(Checker *checker) {
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        checker->learns_from_examples |=
            checker->problem->will_learn &&
            (statement->kind == STATEMENT_EXAMPLE || statement->kind == STATEMENT_EXAMPLES);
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

// A datum for each attribute, to gather an `example` in. NULL when memory ran out.
static Datum *begin_examples(Checker *checker, bool examples_only, uint32_t errors_before) {
    checker->table_failed =
        !read_tables(checker, examples_only, checker->diagnostics->error_count == errors_before);
    checker->scratch.failed |= checker->diagnostics->out_of_memory ||
                               !examples_widen(&checker->problem->examples, checker->system);
    Datum *row = POOL_NEW(&checker->scratch, Datum, checker->system->attributes.count);
    return checker->scratch.failed ? NULL : row;
}

static void check_examples(Checker *checker, uint32_t errors_before) {
    Datum *row = begin_examples(checker, true, errors_before);
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        if (row && statement->kind == STATEMENT_EXAMPLE && !checker->table_failed)
            check_example(checker, statement, row);
}

static void check_statements(Checker *checker, uint32_t errors_before) {
    check_declarations(checker);
    Datum *row = begin_examples(checker, false, errors_before);
    if (row)
        check_formulas(checker);
    if (checker->scratch.failed)
        return;
    check_decisions(checker);
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements) {
        if (statement->kind == STATEMENT_EXAMPLE && !checker->table_failed)
            check_example(checker, statement, row);
        else if (statement->kind == STATEMENT_AXIOM || statement->kind == STATEMENT_RULE)
            check_rule(checker, statement);
        else if (statement->kind == STATEMENT_QUESTION)
            check_question(checker, statement);
        else
            check_control(checker, statement);
    }
    check_goals(checker);
    if (checker->diagnostics->error_count == errors_before)
        check_question_order(checker);
}

// Errors after the first `errors_before` count against the tree, those of its parsing too.
static bool check_tree(Problem *problem, const SyntaxTree *tree, bool examples_only,
                       uint32_t errors_before, Diagnostics *diagnostics) {
    Checker checker = {problem, &problem->system, tree, .diagnostics = diagnostics};
    if (!tree->pool.failed)
        (examples_only ? check_examples : check_statements)(&checker, errors_before);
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
