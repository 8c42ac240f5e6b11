#include "compiler/input/load.h"

#include "compiler/input/goal.h"
#include "compiler/input/identifiers.h"
#include "compiler/input/language/description.h"
#include "compiler/input/language/source.h"
#include "compiler/input/ruleml/reader.h"
#include "compiler/input/table/gather.h"
#include "compiler/problem/weights.h"
#include "runtime/formula.h"

bool require_rules(const char *path, InputFormat format, Diagnostics *diagnostics) {
    return (format != INPUT_CSV && format != INPUT_ARFF) ||
           report_error(diagnostics, (Location){.file = path},
                        "a table has no rules; 'charade learn' makes them");
}

static bool read_source(Problem *problem, Input input, InputFormat format, bool examples_only,
                        Diagnostics *diagnostics) {
    size_t length = 0;
    const char *bytes = problem_adopt_path(problem, &input, diagnostics)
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
    if (!(is_table
              ? problem_read_tables(problem, &(TableInput){input, format}, 1, NULL, diagnostics)
              : read_source(problem, input, format, false, diagnostics)))
        return false;
    if (!examples_widen(&problem->examples, &problem->system))
        return report_out_of_memory(diagnostics);
    // An unknown goal is shown where the names are: at the header, or the first declaration.
    const uint32_t line =
        problem->system.attributes.count ? attribute_at(&problem->system, 0)->where.line : 0;
    return problem_finish(problem, (Location){.file = input.path, .line = line ? line : 1},
                          diagnostics);
}

// The command line wins in the targets too, which read cells as the system's settings say.
static bool state_notation(Problem *problem) {
    const Options *options = &problem->options;
    const Setting settings[] = {{"missing", options->missing},
                                {"missing-in", options->missing_in},
                                {"decimal", options->decimal},
                                {"unit", options->unit},
                                {"date-format", options->date_format}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i].value &&
            !system_state(&problem->system, settings[i].name, settings[i].value))
            return false;
    return true;
}

static bool derive_columns(Problem *problem, Diagnostics *diagnostics) {
    return examples_derive_all(&problem->examples, &problem->system) ||
           report_out_of_memory(diagnostics);
}

static void warn_of_formulas_on_goals(const RuleSystem *system, Diagnostics *diagnostics) {
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        if (attribute->formula && formula_reads_goal(system, attribute->formula))
            report_warning(diagnostics, attribute->where,
                           "'%s' reads a goal, which no case gives, so it is always unknown",
                           attribute->name);
}

bool problem_finish(Problem *problem, Location where, Diagnostics *diagnostics) {
    if (!problem_apply_goal(problem, where, diagnostics))
        return false;
    warn_of_formulas_on_goals(&problem->system, diagnostics);
    // Tables needed it before their rows were read.
    if (!problem->has_table && !resolve_weight(problem))
        return report_out_of_memory(diagnostics);
    return derive_columns(problem, diagnostics) && take_weights(problem, diagnostics) &&
           ((remove_identifiers(problem) && state_notation(problem)) ||
            report_out_of_memory(diagnostics));
}

bool problem_load_examples(Problem *problem, Input input, Diagnostics *diagnostics) {
    const InputFormat format = input_format(input.path, INPUT_CSV);
    if (format == INPUT_RULEML)
        return report_error(diagnostics, (Location){.file = input.path},
                            "examples come from a CSV, ARFF or .charade file");
    if (format == INPUT_CHARADE)
        return read_source(problem, input, format, true, diagnostics) &&
               derive_columns(problem, diagnostics);
    return problem_read_cases(problem, input, format, diagnostics);
}

bool problem_replace_examples(Problem *problem, Input input, Diagnostics *diagnostics) {
    examples_free(&problem->examples);
    return examples_widen(&problem->examples, &problem->system)
               ? problem_load_examples(problem, input, diagnostics)
               : report_out_of_memory(diagnostics);
}
