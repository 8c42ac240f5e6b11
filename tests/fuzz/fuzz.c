#include "tests/fuzz/fuzz.h"

#include "backends/common/backend.h"
#include "compiler/input/load.h"
#include "compiler/input/table/cases.h"
#include "compiler/input/table/gather.h"
#include "compiler/run/sheet.h"
#include "grammar/message.h"

#include <stdlib.h>

enum { MOST_CASES_RUN = 8 };

void fuzz_fail(const char *property, const char *file, int line) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, property);
    abort();
}

static void render(void *warnings, Severity severity, Location where, const char *message) {
    Text text = {0};
    message_render(&text, severity, where, message, false);
    text_free(&text);
    *(uint32_t *)warnings += severity == SEVERITY_WARNING;
}

Diagnostics fuzz_diagnostics(uint32_t *warnings) {
    return (Diagnostics){.on_message = render, .context = warnings};
}

static Input input_of(const void *data, size_t size) {
    return (Input){.path = "input", .bytes = size ? data : "", .length = size};
}

bool fuzz_load(Problem *problem, const uint8_t *data, size_t size, InputFormat format) {
    uint32_t warnings = 0;
    Diagnostics diagnostics = fuzz_diagnostics(&warnings);
    const bool ok = problem_load(problem, input_of(data, size), format, &diagnostics);
    REQUIRE(ok == (diagnostics.error_count == 0));
    return ok;
}

static char *print_system(const RuleSystem *system) {
    char *text;
    size_t length;
    Diagnostics diagnostics = {0};
    FILE *stream = open_memstream(&text, &length);
    REQUIRE(stream);
    REQUIRE(
        emit_charade(&(Emission){system, stream, .stem = "model", .diagnostics = &diagnostics}));
    fclose(stream);
    return text;
}

static void require_round_trip(const RuleSystem *system) {
    char *printed = print_system(system);
    Problem again = {.options = options_default()};
    if (*printed) {
        REQUIRE(fuzz_load(&again, (const uint8_t *)printed, strlen(printed), INPUT_CHARADE));
        char *reprinted = print_system(&again.system);
        REQUIRE(strcmp(printed, reprinted) == 0);
        free(reprinted);
    }
    problem_free(&again);
    free(printed);
}

static void run_examples(const Problem *problem) {
    Plan plan;
    Sheet sheet;
    REQUIRE(plan_build(&plan, &problem->system) &&
            sheet_build(&sheet, &plan,
                        (SheetRequest){.probabilities = true, .reasons = 2, .explanation = true}));
    Explainer explainer = {.plan = &plan};
    Engine *engine = engine_new(&plan, 0);
    Datum *given = unknown_case(&explainer.pool, &problem->system);
    Text lines = {0}, prose = {0};
    REQUIRE(engine && given);
    for (uint32_t row = 0;; row++) {
        sheet_add_row(&sheet, &lines, &explainer, &prose, given, engine_run(engine, given));
        if (row == problem->examples.count || row == MOST_CASES_RUN)
            break;
        examples_row(&problem->examples, row, given);
    }
    text_free(&lines);
    text_free(&prose);
    engine_free(engine);
    explainer_free(&explainer);
    sheet_free(&sheet);
    plan_free(&plan);
}

void fuzz_exercise(const Problem *problem) {
    require_round_trip(&problem->system);
    run_examples(problem);
}

typedef struct Comparison {
    const Problem *problem;
    uint32_t rows;
    bool differs;
} Comparison;

static bool compare_row(void *context, const Datum *data, Location where) {
    Comparison *comparison = context;
    const Examples *examples = &comparison->problem->examples;
    const uint32_t row = comparison->rows++;
    comparison->differs |= row >= examples->count || examples->lines.items[row] != where.line;
    for (uint32_t i = 0; i < comparison->problem->system.attributes.count; i++) {
        const Attribute *attribute = attribute_at(&comparison->problem->system, i);
        REQUIRE(!datum_is_known(data[i]) ||
                (attribute->kind == ATTRIBUTE_NUMBER ? isfinite(data[i].number)
                                                     : data[i].value < attribute->values.count));
        if (comparison->differs)
            continue;
        const Datum example = examples_datum(examples, row, i);
        comparison->differs = example.value != data[i].value || example.number != data[i].number;
    }
    return true;
}

// True unless the table gave other rows than the problem's examples, with no word of warning.
static bool streams_alike(const Problem *problem, Input input, InputFormat format) {
    uint32_t warnings = 0;
    Diagnostics diagnostics = fuzz_diagnostics(&warnings);
    const TableRequest request = {input, format, &problem->options, NULL,
                                  .diagnostics = &diagnostics};
    Comparison comparison = {.problem = problem};
    const bool ok = table_stream_cases(&request, &problem->system, compare_row, &comparison);
    REQUIRE(ok == (diagnostics.error_count == 0));
    return !ok || warnings || (!comparison.differs && comparison.rows == problem->examples.count);
}

void fuzz_table(const uint8_t *data, size_t size, InputFormat format, Options options) {
    static const char declared[] = "attribute a: x | X | \"é\" | NA | \"1\"\n"
                                   "attribute b: boolean\nattribute c: number\nattribute d: date\n"
                                   "attribute e: g(p | q) | r";
    Problem inferred = {.options = options}, fixed = {.options = options_default()};
    if (fuzz_load(&inferred, data, size, format)) {
        fuzz_exercise(&inferred);
        REQUIRE(streams_alike(&inferred, input_of(data, size), format));
    }
    REQUIRE(fuzz_load(&fixed, (const uint8_t *)declared, sizeof declared - 1, INPUT_CHARADE));
    fixed.options = options;
    streams_alike(&fixed, input_of(data, size), format);
    uint32_t warnings = 0;
    Diagnostics diagnostics = fuzz_diagnostics(&warnings);
    const TableInput table = {input_of(data, size), format};
    if (problem_read_tables(&fixed, (TableInput[]){table, table}, 2, NULL, &diagnostics))
        run_examples(&fixed);
    problem_free(&inferred);
    problem_free(&fixed);
}
