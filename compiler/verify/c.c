// Builds the generated C with $CC (else `cc`) and a driver that calls it as a user's code would.
// The driver reads each case as raw doubles, one for each input, and writes a report.
#include "backends/c/model.h"
#include "compiler/verify/report.h"

#include <stdlib.h>

static const char driver[] =
    "#include \"@stem@.h\"\n"
    "#include <stdio.h>\n"
    "#include <string.h>\n"
    "enum { batch = 67 };\n"
    "static model_case inputs[batch];\n"
    "static model_result results[batch], alone;\n"
    "static double row[@input_count@ + 1];\n"
    "@if probabilities\n"
    "static double total(const model_weight *weight) {\n"
    "    const size_t leaf = (size_t)weight->leader - 1;\n"
    "    return leaf < MODEL_LEAVES && weight->totals[leaf] ? (double)weight->totals[leaf] - 1 : "
    "0;\n"
    "}\n"
    "@end\n"
    "static void print(const model_result *result) {\n"
    "@print@\n"
    "    for (size_t rule = 0; rule != MODEL_RULE_COUNT; rule++)\n"
    "        if (model_fired(result, rule))\n"
    "            printf(\" %lu\", (unsigned long)rule);\n"
    "    putchar('\\n');\n"
    "}\n"
    "int main(void) {\n"
    "    for (size_t count = batch; count == batch;) {\n"
    "        for (count = 0; count < batch && fread(row, sizeof row, 1, stdin); count++) {\n"
    "            model_init(&inputs[count]);\n"
    "@read@\n"
    "        }\n"
    "        model_run_batch(inputs, count, results);\n"
    "        for (size_t i = 0; i < count; i++) {\n"
    "            model_run(&inputs[i], &alone);\n"
    "            if (memcmp(&alone, &results[i], sizeof alone))\n"
    "                puts(\"a case alone and in a batch have different results\");\n"
    "            print(&results[i]);\n"
    "        }\n"
    "    }\n"
    "    return 0;\n"
    "}\n";

static void fill_reading(CModel *model) {
    Text *out = form_field(&model->form, "@read@");
    uint32_t count = 0;
    for (uint32_t a = 0; a < model->system->attributes.count; a++) {
        const CAttribute *named = &model->attributes[a];
        if (!model->layout.attributes[a].is_input)
            continue;
        // What is unknown is left as the model's own initialisation made it.
        text_format(out, "if (row[%u] == row[%u]) inputs[count].%s = (%s)%srow[%u];\n", count,
                    count, named->field, named->type, named->constants ? "(long)" : "", count);
        count++;
    }
    text_add_count(form_field(&model->form, "@input_count@"), count);
}

static void fill_printing(CModel *model) {
    const Plan *plan = &model->layout.plan;
    Text *out = form_field(&model->form, "@print@");
    text_format(out, "printf(\"%%d\", %s);\n", plan->can_conflict ? "result->conflict" : "0");
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs) {
        const char *field = model->attributes[*output].field;
        text_format(out, "printf(\" %%.17g %%d %%.0f\", (double)result->%s.value, ", field);
        if (plan->can_conflict)
            text_format(out, "result->%s.conflict, ", field);
        else
            text_add(out, "0, ");
        if (plan->attributes[*output].evidence.count && model->has_probabilities)
            text_format(out, "total(&result->%s.weight));\n", field);
        else if (plan->attributes[*output].evidence.count)
            text_format(out, "(double)result->%s.weight);\n", field);
        else
            text_add(out, "0.0);\n");
    }
}

static bool write_driver(Trial *trial) {
    CModel model;
    Text source = {0};
    source.failed = !c_model_build(&model, &trial->settings);
    if (!source.failed) {
        text_add(form_field(&model.form, "@stem@"), trial->settings.stem);
        form_flag(&model.form, "@probabilities@", model.has_probabilities);
        fill_reading(&model);
        fill_printing(&model);
        form_fill(&model.form, driver, &source);
    }
    const bool done = trial_write(trial, "driver.c", &source);
    c_model_free(&model);
    text_free(&source);
    return done;
}

static bool write_cases(Trial *trial) {
    const RuleSystem *system = trial->plan->system;
    Text bytes = {0};
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        for (uint32_t a = 0; a < system->attributes.count; a++) {
            const Datum datum = examples_datum(trial->cases, row, a);
            const bool is_number = attribute_at(system, a)->kind == ATTRIBUTE_NUMBER;
            const double cell = !datum_is_known(datum) ? NAN
                                : is_number            ? datum.number
                                                       : datum.value + 1.0;
            if (!system_is_goal(system, a))
                text_add_bytes(&bytes, (const char *)&cell, sizeof cell);
        }
        // So that a case with no inputs still takes room.
        text_add_bytes(&bytes, (const char *)&(double){0}, sizeof(double));
    }
    const bool done = trial_write(trial, "cases", &bytes);
    text_free(&bytes);
    return done;
}

// $CC may hold flags; its own level of optimisation wins.
static bool build(Trial *trial, Text *output) {
    const char *compiler = getenv("CC");
    compiler = compiler && *compiler ? compiler : "cc";
    const char *line = pool_format(&trial->pool, "%s -o driver model.c driver.c", compiler);
    trial->engine = pool_format(&trial->pool, "the C built by %s", compiler);
    StringList words = {0};
    if (!line)
        return report_out_of_memory(trial->diagnostics);
    if (!process_split(line, &trial->pool, &words, trial->diagnostics))
        return false;
    if (!strstr(compiler, " -O"))
        (void)LIST_PUSH(&trial->pool, &words, "-O2");
    (void)LIST_PUSH(&trial->pool, &words, NULL);
    return trial_run(trial, words.items, NULL, output);
}

bool verify_c(Trial *trial) {
    Text output = {0};
    const bool ran =
        trial_emit(trial, emit_c, "model.c", "model.h") && write_driver(trial) &&
        write_cases(trial) && build(trial, &output) &&
        trial_run(trial, (const char *[]){"./driver", NULL}, "cases", text_clear(&output)) &&
        trial_read_report(trial, text_string(&output));
    text_free(&output);
    return ran;
}
