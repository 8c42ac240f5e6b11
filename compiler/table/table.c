// Reads a comma-separated table.
#include "compiler/table/table.h"

#include "support/number.h"

#include <csv.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    const TableRequest *request;
    Pool pool;
    StringList cells;
    uint32_t width;
} Reader;

static void on_cell(void *text, size_t length, void *context) {
    Reader *reader = context;
    (void)LIST_PUSH(&reader->pool, &reader->cells, pool_string(&reader->pool, text, length));
}

static void on_row(int end, void *context) {
    Reader *reader = context;
    (void)end;
    if (!reader->width)
        reader->width = reader->cells.count;
}

static bool read_cells(Reader *reader) {
    const Input input = reader->request->input;
    Diagnostics *diagnostics = reader->request->diagnostics;
    const Location where = {.file = input.path};
    FILE *file = input.bytes               ? fmemopen((void *)input.bytes, input.length, "r")
                 : strcmp(input.path, "-") ? fopen(input.path, "r")
                                           : stdin;
    if (!file)
        return report_error(diagnostics, where, "%s", strerror(errno));
    struct csv_parser parser;
    csv_init(&parser, 0);
    char buffer[65536];
    for (size_t length; (length = fread(buffer, 1, sizeof buffer, file));)
        csv_parse(&parser, buffer, length, on_cell, on_row, reader);
    csv_fini(&parser, on_cell, on_row, reader);
    csv_free(&parser);
    fclose(file);
    if (reader->pool.failed)
        return report_out_of_memory(diagnostics);
    if (!reader->width || reader->cells.count % reader->width)
        return report_error(diagnostics, where, "the table is empty or ragged");
    return true;
}

static bool is_missing(const char *text) {
    return !*text || !strcmp(text, "?");
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static uint32_t infer(Reader *reader, RuleSystem *system, uint32_t column) {
    const char *name = reader->cells.items[column];
    const StringList *labels = reader->request->labels;
    bool numeric = true;
    for (uint32_t i = 0; labels && i < labels->count; i++)
        numeric &= strcmp(labels->items[i], name) != 0;
    StringList values = {0};
    NameIndex seen = {0};
    for (uint32_t at = column + reader->width; at < reader->cells.count; at += reader->width) {
        const char *text = reader->cells.items[at];
        double number;
        if (is_missing(text) || name_index_find(&seen, text, strlen(text)) != NO_INDEX)
            continue;
        numeric &= number_parse(text, strlen(text), &number);
        if (!name_index_add(&seen, &reader->pool, text, strlen(text), 0) ||
            !LIST_PUSH(&reader->pool, &values, text))
            return NO_INDEX;
    }
    uint32_t attribute = system_find_attribute(system, name);
    if (attribute == NO_INDEX) {
        attribute =
            system_add_attribute(system, name, numeric ? ATTRIBUTE_NUMBER : ATTRIBUTE_NOMINAL);
        if (attribute == NO_INDEX)
            return NO_INDEX;
        system->attributes.items[attribute].inferred = true;
    }
    if (attribute_at(system, attribute)->inferred &&
        attribute_at(system, attribute)->kind == ATTRIBUTE_NOMINAL && values.count) {
        qsort(values.items, values.count, sizeof *values.items, compare_names);
        for (uint32_t i = 0; i < values.count; i++)
            if (attribute_find_value(attribute_at(system, attribute), values.items[i]) == NO_INDEX)
                system_add_leaf(system, attribute, values.items[i]);
    }
    return attribute;
}

static bool visit_rows(Reader *reader, const RuleSystem *system, Severity undeclared,
                       RowVisitor *visit, void *context) {
    Datum *row = POOL_NEW(&reader->pool, Datum, system->attributes.count);
    if (!row)
        return report_out_of_memory(reader->request->diagnostics);
    for (uint32_t line = 1; line < reader->cells.count / reader->width; line++) {
        const Location where = {.file = reader->request->input.path, .line = line + 1};
        for (uint32_t i = 0; i < system->attributes.count; i++)
            row[i] = UNKNOWN_DATUM;
        for (uint32_t column = 0; column < reader->width; column++) {
            const uint32_t index = system_find_attribute(system, reader->cells.items[column]);
            const char *text = reader->cells.items[line * reader->width + column];
            if (index == NO_INDEX)
                continue;
            const Attribute *attribute = attribute_at(system, index);
            if (attribute->kind != ATTRIBUTE_NUMBER)
                row[index].value = attribute_find_value(attribute, text);
            else if (number_parse(text, strlen(text), &row[index].number))
                row[index].value = 0;
            if (datum_is_known(row[index]) || is_missing(text))
                continue;
            report(reader->request->diagnostics, undeclared, where, "'%s' is not a value of '%s'",
                   text, attribute->name);
            if (undeclared == SEVERITY_ERROR)
                return false;
        }
        if (!visit(context, row, where))
            return false;
    }
    return true;
}

static bool keep_row(void *examples, const Datum *row, Location where) {
    return examples_add(examples, row, NULL, where);
}

bool table_read_examples(const TableRequest *request, RuleSystem *system, Examples *examples) {
    Reader reader = {.request = request};
    bool ok = read_cells(&reader);
    for (uint32_t column = 0; ok && column < reader.width; column++)
        ok = infer(&reader, system, column) != NO_INDEX ||
             report_out_of_memory(request->diagnostics);
    if (ok && examples)
        ok = examples_widen(examples, system) &&
             visit_rows(&reader, system, SEVERITY_ERROR, keep_row, examples);
    pool_free(&reader.pool);
    return ok;
}

bool table_stream_cases(const TableRequest *request, const RuleSystem *system, RowVisitor *visit,
                        void *context) {
    Reader reader = {.request = request};
    const bool ok =
        read_cells(&reader) && visit_rows(&reader, system, SEVERITY_WARNING, visit, context);
    pool_free(&reader.pool);
    return ok;
}
