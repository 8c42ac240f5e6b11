// Builds the generated C with $CC (else `cc`) and a driver that calls it as a user's code would.
// For each case the driver reads a byte 1, then for each input a byte that says whether it is
// known and, if so, its bytes. It writes a report.
#include "compiler/verify/c.h"
#include "backends/c/numbers.h"
#include "backends/c/parts.h"
#include "runtime/item.h"
#include "runtime/phrase.h"

#include <stdlib.h>

extern const char backends_c_driver_c_in[];

bool c_write_program(Trial *trial, const char *name, const CModel *model, const char *template) {
    Text source = {.failed = model->pool->failed};
    form_fill(&model->form, template, &source);
    const bool done = trial_write(trial, name, &source);
    text_free(&source);
    return done;
}

static void fill_reading(CModel *model) {
    Text *out = form_field(&model->form, "@read@");
    for (uint32_t a = 0; a < model->system->attributes.count; a++) {
        const CAttribute *named = &model->attributes[a];
        if (!layout_is_supplied(&model->layout, a))
            continue;
        text_add(out, "    if (getchar()) ");
        if (named->constants)
            text_format(out, "get_bytes(&value, 4), input->%s = (%s)value;\n", named->field,
                        named->type);
        else
            text_format(out, "get_bytes(&input->%s, sizeof(%s));\n", named->field, named->type);
    }
    c_cut_into_parts(model, out,
                     (Scope){"model_case *input, uint32_t value", .arguments = "input, value"},
                     form_field(&model->form, "@parts@"));
}

static void add_printing(CModel *model, Text *out, uint32_t index) {
    const Plan *plan = &model->layout.plan;
    const Attribute *attribute = attribute_at(model->system, index);
    const char *field = model->attributes[index].field;
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    const bool is_whole = number_type_is_whole(model->number);
    const char *putter = !is_number ? "count((uint64_t)" : is_whole ? "whole(" : "real(";
    form_flag(&model->form, is_whole ? "@wholes@" : "@reals@", is_number);
    text_format(out, "put_%sresult->%s.value);\n", putter, field);
    if (plan->can_conflict)
        text_format(out, "put_count(result->%s.conflict);\n", field);
    else
        text_add(out, "put_count(0);\n");
    if (!plan->attributes[index].evidence.count) {
        text_add(out, "put_count(0);\n");
    } else if (attribute_has_probabilities(attribute)) {
        text_format(out,
                    "put_count(0);\n"
                    "put_fraction(result->%2$s.value != 0, %1$s_certainty(result->%2$s.weight));\n"
                    "put_probabilities(&result->%2$s.weights, (size_t)result->%2$s.value, %3$u);\n",
                    model->prefix, field, attribute->leaf_count);
        form_flag(&model->form, "@probabilities@", true);
        form_flag(&model->form, "@reals@", !is_whole);
    } else {
        text_format(out, "put_count(result->%s.weight);\n", field);
    }
}

static void fill_printing(CModel *model) {
    const Plan *plan = &model->layout.plan;
    Text *out = form_field(&model->form, "@print@");
    text_format(out, "put_count(%s);\n", plan->can_conflict ? "result->conflict" : "0");
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs)
        add_printing(model, out, *output);
    c_cut_into_parts(model, out, (Scope){"const model_result *result", .arguments = "result"},
                     form_field(&model->form, "@parts@"));
}

static bool write_driver(Trial *trial, CModel *model) {
    form_set(&model->form, "@stem@", trial->settings.stem);
    c_fill_numbers(model);
    fill_reading(model);
    fill_printing(model);
    return c_write_program(trial, "driver.c", model, backends_c_driver_c_in);
}

static void add_number(Text *bytes, NumberType type, double number) {
    if (type == NUMBER_INT16)
        text_add_bytes(bytes, (const char *)&(int16_t){(int16_t)number}, sizeof(int16_t));
    else if (type == NUMBER_INT32)
        text_add_bytes(bytes, (const char *)&(int32_t){(int32_t)number}, sizeof(int32_t));
    else if (type == NUMBER_FLOAT)
        text_add_bytes(bytes, (const char *)&(float){(float)number}, sizeof(float));
    else
        text_add_bytes(bytes, (const char *)&number, sizeof number);
}

// A float is rounded as the user's own code would round it, which may rightly show as a difference.
static bool add_input(Trial *trial, Text *bytes, uint32_t row, uint32_t index) {
    const Attribute *attribute = attribute_at(trial->plan->system, index);
    const Datum datum = examples_datum(trial->cases, row, index);
    const NumberType type = trial->settings.number;
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    const bool is_given =
        datum_is_known(datum) && (!is_number || trial->plan->attributes[index].is_used);
    text_add_bytes(bytes, is_given ? "\1" : "", 1);
    if (!is_given)
        return true;
    if (!is_number)
        text_add_bytes(bytes, (const char *)&(uint32_t){datum.value + 1}, sizeof(uint32_t));
    else if (!number_type_is_whole(type) || number_type_has(type, datum.number))
        add_number(bytes, type, datum.number);
    else
        return report_error(trial->diagnostics, examples_location(trial->cases, row),
                            "'%s' is %s, which no %s can be", attribute->name,
                            attribute_number_text(attribute, datum.number).text,
                            c_number_type(type));
    return true;
}

static bool write_cases(Trial *trial, const Layout *layout) {
    const RuleSystem *system = trial->plan->system;
    Text bytes = {0};
    bool done = true;
    for (uint32_t row = 0; done && row < trial->cases->count; row++) {
        text_add(&bytes, "\1");
        for (uint32_t a = 0; done && a < system->attributes.count; a++)
            done = !layout_is_supplied(layout, a) || add_input(trial, &bytes, row, a);
    }
    done = done && trial_write(trial, "cases", &bytes);
    text_free(&bytes);
    return done;
}

// $CC may hold flags; its own level of optimisation wins.
static bool build(Trial *trial, const char *name, const char *others, Text *output) {
    const char *compiler = getenv("CC");
    compiler = compiler && *compiler ? compiler : "cc";
    const char *line = pool_format(&trial->pool, "%s -o %s %s %s.c", compiler, name, others, name);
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

bool c_build_and_run(Trial *trial, const char *name, const char *others, const char *input,
                     Text *output) {
    const char *program = pool_format(&trial->pool, "./%s", name);
    return build(trial, name, others, output) &&
           trial_run(trial, (const char *[]){program, NULL}, input, text_clear(output));
}

bool verify_c(Trial *trial) {
    CModel model;
    Text output = {0};
    trial->gives_probabilities = true;
    const bool has_filter = trial_has_cells(trial) && !system_reads_baskets(trial->plan->system);
    const bool ran =
        (c_model_build(&model, &trial->settings) || report_out_of_memory(trial->diagnostics)) &&
        trial_emit(trial, emit_c, "model.c", "model.h") && write_driver(trial, &model) &&
        write_cases(trial, &model.layout) &&
        c_build_and_run(trial, "driver", "model.c", "cases", &output) &&
        c_read_report(trial, text_string(&output)) &&
        (!has_filter || verify_c_filter(trial, &model));
    c_model_free(&model);
    text_free(&output);
    return ran;
}
