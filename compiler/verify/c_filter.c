// Gives the user's cells, as they were written, to the reader of the filter that --main adds.
#include "compiler/verify/c.h"

#include <math.h>
#include <stdlib.h>

extern const char backends_c_readings_c_in[];

static void add_quoted(Text *line, const char *cell) {
    text_add(line, "\"");
    for (; *cell; cell++)
        text_add_bytes(line, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    text_add(line, "\",");
}

static bool write_cells(Trial *trial, const IndexList *read) {
    Text table = {0};
    LIST_FOR_EACH (const uint32_t, attribute, read)
        add_quoted(&table, attribute_at(trial->plan->system, *attribute)->name);
    text_add(&table, "\n");
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        LIST_FOR_EACH (const uint32_t, attribute, read)
            add_quoted(&table, trial_cell(trial, row, *attribute));
        text_add(&table, "\n");
    }
    const bool done = trial_write(trial, "cells.csv", &table);
    text_free(&table);
    return done;
}

// Also lists the attributes that the filter reads.
static bool write_program(Trial *trial, CModel *model, IndexList *read) {
    Text *out = form_set(&model->form, "@print@", "");
    for (uint32_t a = 0; a < model->system->attributes.count; a++)
        if (c_is_read(model, a) && LIST_PUSH(model->pool, read, a))
            text_format(out, "printf(\" %%.17g\", (double)input.%s);\n",
                        model->attributes[a].field);
    return c_write_program(trial, "readings.c", model, backends_c_readings_c_in);
}

// A number that was only rounded to the type is left as it was: the answers show if that matters.
static void note_reading(const Trial *trial, uint32_t attribute, double number, Datum *reading) {
    const NumberType type = trial->settings.number;
    if (attribute_at(trial->plan->system, attribute)->kind != ATTRIBUTE_NUMBER)
        *reading = (Datum){.value = (uint32_t)number - 1};
    else if (isnan(number) || (number_type_is_whole(type) && !number_type_has(type, number)))
        *reading = UNKNOWN_DATUM;
    else if (!datum_is_known(*reading) || number != number_type_nearest(type, reading->number))
        *reading = (Datum){.number = number};
}

static bool read_readings(Trial *trial, const IndexList *read, const char *at) {
    if (strcmp(at, "-") == 0)
        return true;
    if (!trial_expect_readings(trial))
        return false;
    for (uint32_t row = 0; row < trial->cases->count; row++)
        LIST_FOR_EACH (const uint32_t, attribute, read) {
            char *end;
            const double number = strtod(at, &end);
            if (end == at)
                return report_error(trial->diagnostics, examples_location(trial->cases, row),
                                    "the filter did not read this case, but wrote: %.400s", at);
            note_reading(trial, *attribute, number, &trial->responses[row].readings[*attribute]);
            at = end;
        }
    return true;
}

bool verify_c_filter(Trial *trial, CModel *model) {
    IndexList read = {0};
    if (!write_program(trial, model, &read))
        return false;
    if (!read.count)
        return true;
    Text output = {0};
    trial->settings.with_main = true;
    // Its warnings are not wanted again.
    Diagnostics *diagnostics = trial->settings.diagnostics, silent = {0};
    trial->settings.diagnostics = &silent;
    const bool emitted =
        trial_emit(trial, emit_c, "filter.c", NULL) || report_out_of_memory(diagnostics);
    trial->settings.diagnostics = diagnostics;
    const bool ran = emitted && write_cells(trial, &read) &&
                     c_build_and_run(trial, "readings", "", "cells.csv", &output) &&
                     read_readings(trial, &read, text_string(&output));
    text_free(&output);
    return ran;
}
