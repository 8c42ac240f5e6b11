// The services that verifiers share: files in the scratch folder, programs, and values as text.
#include "compiler/verify/trial.h"

#include "runtime/phrase.h"
#include "support/number.h"
#include "support/random.h"

#include <errno.h>

// Only a target that hangs should meet it.
enum { TIMEOUT_SECONDS = 900 };

const char *trial_path(Trial *trial, const char *name) {
    return pool_format(&trial->pool, "%s/%s", trial->folder, name);
}

static FILE *create(Trial *trial, const char *name) {
    const char *path = trial_path(trial, name);
    FILE *file = path ? fopen(path, "we") : NULL;
    if (!file)
        report(trial->diagnostics, SEVERITY_ERROR, NOWHERE, "cannot create %s/%s: %s",
               trial->folder, name, strerror(errno));
    return file;
}

static bool finish(Trial *trial, FILE *file, const char *name) {
    const bool failed = ferror(file);
    if (fclose(file) || failed)
        return report_error(trial->diagnostics, NOWHERE, "cannot write %s/%s: %s", trial->folder,
                            name, strerror(errno));
    return true;
}

bool trial_write(Trial *trial, const char *name, const Text *text) {
    if (text->failed)
        return report_out_of_memory(trial->diagnostics);
    FILE *file = create(trial, name);
    if (!file)
        return false;
    fwrite(text_string(text), 1, text->length, file);
    return finish(trial, file, name);
}

bool trial_emit(Trial *trial, bool (*emit)(const Emission *), const char *name,
                const char *header) {
    Emission emission = trial->settings;
    emission.out = create(trial, name);
    if (!emission.out)
        return false;
    emission.header = header ? create(trial, header) : NULL;
    bool done = (emission.header || !header) && emit(&emission);
    if (emission.header)
        done &= finish(trial, emission.header, header);
    return finish(trial, emission.out, name) && done;
}

bool trial_run(Trial *trial, const char *const *arguments, const char *input, Text *output) {
    const char *path = input ? trial_path(trial, input) : NULL;
    if (trial->pool.failed)
        return report_out_of_memory(trial->diagnostics);
    const Program program = {arguments, trial->folder, TIMEOUT_SECONDS};
    return process_run(&program, path, output, trial->diagnostics);
}

const char *trial_value_name(Trial *trial, uint32_t attribute, Datum datum) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    if (datum.value < attribute_named_count(declared))
        return declared->values.items[datum.value].name;
    const char *name = "undeclared";
    while (name && attribute_find_value(declared, name) != NO_INDEX)
        name = pool_format(&trial->pool, "%s_", name);
    return name ? name : "";
}

Datum trial_datum(const Trial *trial, uint32_t row, uint32_t attribute) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    const Datum datum = examples_datum(trial->cases, row, attribute);
    return declared->kind == ATTRIBUTE_NUMBER || datum.value < declared->values.count
               ? datum
               : UNKNOWN_DATUM;
}

void trial_case(const Trial *trial, uint32_t row, Datum *given) {
    for (uint32_t a = 0; a < trial->plan->system->attributes.count; a++)
        given[a] = trial_datum(trial, row, a);
}

Datum trial_coded_datum(const Trial *trial, uint32_t row, uint32_t attribute,
                        const NumberList *codes) {
    const Datum datum = examples_datum(trial->cases, row, attribute);
    const bool is_number = attribute_at(trial->plan->system, attribute)->kind == ATTRIBUTE_NUMBER;
    return is_number && !datum_is_known(datum) && codes->count && row % 2
               ? (Datum){.number = codes->items[row / 2 % codes->count]}
               : datum;
}

bool trial_has_cells(const Trial *trial) {
    LIST_FOR_EACH (const Column, column, &trial->cases->columns)
        if (column->cells.count)
            return true;
    return false;
}

const char *trial_cell(Trial *trial, uint32_t row, uint32_t attribute) {
    const StringList *cells = &trial->cases->columns.items[attribute].cells;
    if (row < cells->count)
        return cells->items[row];
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    const Datum datum = examples_datum(trial->cases, row, attribute);
    if (!datum_is_known(datum))
        return "";
    if (declared->kind != ATTRIBUTE_NUMBER)
        return trial_value_name(trial, attribute, datum);
    const char *text =
        pool_format(&trial->pool, "%s", attribute_number_text(declared, datum.number).text);
    return text ? text : "";
}

void trial_fired(Response *response, uint32_t rule) {
    response->fired_digest += random_bits(&(Random){rule});
}
