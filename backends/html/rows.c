// The examples that the page holds: only those that a rule or a finding points to, only as many as
// keep it small, and only the columns that bear on the rules. Any other may tell who a row is.
#include "backends/html/content.h"
#include "runtime/phrase.h"

enum { MAX_CELLS = 300000 };

typedef struct RowWriter {
    Content *content;
    json_t *rows;
    size_t cells;
} RowWriter;

static json_t *datum_json(const Attribute *attribute, Datum datum) {
    if (!datum_is_known(datum))
        return json_null();
    return json_string(attribute->kind == ATTRIBUTE_NUMBER
                           ? attribute_number_text(attribute, datum.number).text
                           : attribute->values.items[datum.value].name);
}

static json_t *row_name(Content *content, uint32_t row) {
    const Examples *examples = content->examples;
    const Location where = examples_location(examples, row);
    if (examples_name(examples, row))
        text_add(&content->text, examples_name(examples, row));
    else if (examples->sources.count > 1 && where.file)
        text_format(&content->text, "%s:%u", where.file, where.line);
    else
        text_format(&content->text, "line %u", where.line);
    return take_text(content);
}

static void include_row(RowWriter *writer, uint32_t row) {
    Content *content = writer->content;
    if (content->included[row] || writer->cells >= MAX_CELLS)
        return;
    content->included[row] = true;
    json_t *values = json_array();
    for (uint32_t i = 0; i < content->system->attributes.count; i++)
        if (content->shown[i])
            values = json_push(values, datum_json(attribute_at(content->system, i),
                                                  examples_datum(content->examples, row, i)));
    writer->cells += json_array_size(values);
    writer->rows = json_push(writer->rows, json_pack("{s:i, s:o, s:o}", "row", (int)row, "name",
                                                     row_name(content, row), "values", values));
}

// False if no rule has an example of this rank.
static bool include_rank(RowWriter *writer, uint32_t rank) {
    bool any = false;
    for (uint32_t rule = 0; rule < writer->content->system->rules.count; rule++) {
        const RuleRecord *record = &writer->content->review->records[rule];
        if (rank < record->against.count)
            include_row(writer, record->against.items[rank]);
        if (rank < record->behind.count)
            include_row(writer, record->behind.items[rank]);
        any |= rank < record->against.count || rank < record->behind.count;
    }
    return any;
}

// Each rule gets its first examples before any gets more.
json_t *rows_json(Content *content) {
    if (!content->examples)
        return json_array();
    content->included = POOL_NEW(&content->pool, bool, content->examples->count);
    if (!content->included)
        return NULL;
    RowWriter writer = {content, .rows = json_array()};
    include_rank(&writer, 0);
    LIST_FOR_EACH (const Finding, finding, &content->review->surveys[FINDING_UNCLASSIFIED].listed)
        include_row(&writer, finding->example);
    for (uint32_t rank = 1; include_rank(&writer, rank);)
        rank++;
    return writer.rows;
}

json_t *sample_json(Content *content) {
    const Examples *examples = content->examples;
    if (!examples)
        return json_null();
    const Dossier *dossier = &content->emission->dossier;
    json_t *columns = json_array();
    for (uint32_t i = 0; i < content->system->attributes.count; i++)
        if (content->shown[i])
            columns = json_push(columns, json_integer(i));
    return json_pack("{s:i, s:o, s:b, s:b, s:o}", "count", (int)examples->count, "files",
                     json_strings(&dossier->files), "training", dossier->are_training_rows,
                     "weighted", examples->weights.count > 0, "columns", columns);
}
