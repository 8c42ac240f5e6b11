#include "compiler/emit/dossier.h"

#include "compiler/check/review.h"
#include "compiler/eval/eval.h"
#include "support/random.h"
#include "support/staged_file.h"

// Folds of more rows would take longer than the learning itself, to move the figures by little.
enum { MOST_ROWS_VALIDATED = 50000 };

static const char *public_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : file_name(path);
}

static bool names_file(const char *option) {
    const OptionSpec *spec = option_named(option);
    return spec && spec->type == OPTION_TEXT && strcmp(spec->argument, "RULES") == 0;
}

// Done before the review, whose findings cite examples by file.
static void drop_folders(Problem *problem) {
    LIST_FOR_EACH (ExampleSource, source, &problem->examples.sources)
        source->file = source->file ? public_name(source->file) : NULL;
    LIST_FOR_EACH (Setting, setting, &problem->system.settings)
        if (names_file(setting->name))
            setting->value = file_name(setting->value);
}

// The names are copies, since --examples frees the examples that were learned from.
static StringList example_files(const Examples *examples, Pool *pool) {
    StringList files = {0};
    LIST_FOR_EACH (const ExampleSource, source, &examples->sources) {
        const char *name = source->file ? pool_format(pool, "%s", public_name(source->file)) : NULL;
        LIST_FOR_EACH (const char *, file, &files)
            name = name && strcmp(*file, name) == 0 ? NULL : name;
        if (name)
            (void)LIST_PUSH(pool, &files, name);
    }
    return files;
}

// A report can do without an evaluation, so a failure is kept quiet unless memory ran out.
static bool adopt_evaluation(Evaluation *evaluation, bool made, const Diagnostics *silent,
                             Problem *problem) {
    pool_adopt(&problem->system.pool, &evaluation->pool);
    if (!made)
        *evaluation = (Evaluation){0};
    return !silent->out_of_memory;
}

// Each set of `wanted` rows is equally likely, and they keep their order.
static bool draw_examples(Examples *drawn, const Problem *problem, uint32_t wanted) {
    const uint32_t count = problem->examples.count;
    Pool pool = {0};
    uint32_t *rows = POOL_NEW(&pool, uint32_t, wanted);
    Random random = {problem->options.seed};
    for (uint32_t row = 0, taken = 0; rows && taken < wanted; row++)
        if (random_below(&random, count - row) < wanted - taken)
            rows[taken++] = row;
    const bool ok = rows && examples_select(drawn, &problem->examples, rows, wanted);
    pool_free(&pool);
    return ok;
}

static bool validate(Training *training, Problem *problem, const Diagnostics *diagnostics) {
    Diagnostics silent = {.on_progress = diagnostics->on_progress,
                          .context = diagnostics->context,
                          .watch = diagnostics->watch};
    Examples drawn = {0};
    Problem view = *problem;
    bool ok = true;
    if (training->rows > MOST_ROWS_VALIDATED) {
        ok = draw_examples(&drawn, problem, MOST_ROWS_VALIDATED);
        view.examples = drawn;
    }
    training->validated_rows = view.examples.count;
    const bool made = ok && cross_validate(&training->validation, &view, &silent);
    examples_free(&drawn);
    if (!made)
        training->excuse = "cross-validation needs a goal of classes, and enough rows to learn "
                           "from with a fifth left out";
    return adopt_evaluation(&training->validation, made, &silent, problem) && ok;
}

bool dossier_note_training(Dossier *dossier, Problem *problem, Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    Training *training = POOL_NEW(pool, Training, 1);
    if (!training)
        return report_out_of_memory(diagnostics);
    dossier->training = training;
    training->files = example_files(&problem->examples, pool);
    training->rows = problem->examples.count;
    training->given_rules = count_kept_rules(problem);
    if (problem->options.method == METHOD_DNF)
        training->excuse = "each fold would put its questions to the oracle again";
    return training->excuse || !problem->system.goals.count ||
           validate(training, problem, diagnostics) || report_out_of_memory(diagnostics);
}

// The examples have lost any class that the rules do not know, and that must count as missed.
static bool evaluate_table(Evaluation *evaluation, const Problem *problem, Input table,
                           Diagnostics *diagnostics) {
    Problem copy = {.options = problem->options, .goal_value = problem->goal_value};
    const bool ok = ((system_copy(&copy.system, &problem->system) &&
                      examples_widen(&copy.examples, &copy.system)) ||
                     report_out_of_memory(diagnostics)) &&
                    evaluate_rules_on(evaluation, &copy, table, diagnostics);
    pool_adopt(&evaluation->pool, &copy.system.pool); // it has the classes' names
    problem_free(&copy);
    return ok;
}

static bool evaluate_examples(Dossier *dossier, Problem *problem, Input table) {
    // A stored definition of one value says nothing of the others, as the review's scores know.
    if (options_choose_pac(&problem->options) && problem->goal_value == NO_INDEX)
        return true;
    // Where no goal is declared, the review has chosen some.
    IndexList chosen = {0};
    LIST_FOR_EACH (const Score, score, &dossier->review->scores)
        (void)LIST_PUSH(&problem->system.pool, &chosen, score->attribute);
    Problem view = *problem;
    if (!view.system.goals.count)
        view.system.goals = chosen;
    Diagnostics silent = {0};
    const bool made =
        chosen.count && (table.path && problem->system.goals.count
                             ? evaluate_table(&dossier->evaluation, problem, table, &silent)
                             : evaluate_rules(&dossier->evaluation, &view, &silent));
    return adopt_evaluation(&dossier->evaluation, made, &silent, problem);
}

bool dossier_complete(Dossier *dossier, Problem *problem, Input table, Diagnostics *diagnostics) {
    Pool *pool = &problem->system.pool;
    drop_folders(problem);
    const char *source =
        problem->system.rules.count ? problem->system.rules.items->where.file : NULL;
    dossier->source = source ? public_name(source) : "";
    dossier->files = example_files(&problem->examples, pool);
    dossier->are_training_rows = dossier->training && !problem->options.examples;
    dossier->review = review_problem(problem, pool, diagnostics);
    return dossier->review && ((evaluate_examples(dossier, problem, table) && !pool->failed) ||
                               report_out_of_memory(diagnostics));
}
