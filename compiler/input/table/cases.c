#include "compiler/input/table/cases.h"

#include "compiler/input/table/marks.h"
#include "compiler/input/table/remarks.h"
#include "runtime/formula.h"
#include "support/limits.h"

#include <assert.h>
#include <inttypes.h>

enum { STRAYS_SHOWN_PER_COLUMN = 3, ABSENT_COLUMNS_SHOWN = 10, DEALT_CELLS = 1 << 18 };

// A spreadsheet may end in a row of totals. A longer table is spared the adding.
enum { FEWEST_TERMS = 3, MOST_LINES_SUMMED = 1 << 16 };

typedef struct Use {
    bool read, concluded;
} Use;

// What the rules conclude need not be given; but beside goals, an axiom only completes an input.
static const Use *find_uses(Pool *pool, const RuleSystem *system) {
    Use *uses = POOL_NEW(pool, Use, system->attributes.count);
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        for (uint32_t i = 0; uses && i < rule->premise_count; i++)
            uses[rule->premise[i].attribute].read = true;
        for (uint32_t i = 0; uses && i < rule->conclusion_count; i++)
            uses[rule->conclusions[i].attribute].concluded |=
                rule->kind != RULE_AXIOM || !system->goals.count;
    }
    return uses;
}

static bool check_absent_columns(Table *table) {
    const RuleSystem *system = table->system;
    const bool *present = table_columns_present(table);
    const Use *uses = find_uses(&table->pool, system);
    bool *read = POOL_NEW(&table->pool, bool, system->attributes.count);
    if (!present || !uses || !read)
        return report_out_of_memory(table->diagnostics);
    for (uint32_t i = 0; i < system->attributes.count; i++)
        read[i] = uses[i].read;
    formulas_mark_operands(system, read);
    uint32_t absent = 0;
    bool any_wanted = false, any_present = false;
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const bool wanted =
            read[i] && !system_is_goal(system, i) && !attribute_at(system, i)->formula;
        any_wanted |= wanted;
        any_present |= present[i] && (wanted || !system->goals.count);
        if (wanted && !present[i])
            absent += absent < ABSENT_COLUMNS_SHOWN
                          ? table_warn_of_absence(table, i, !uses[i].concluded)
                          : !uses[i].concluded;
    }
    const Location header = table_header_location(table);
    if (any_wanted && !any_present)
        return report_error(table->diagnostics, header,
                            "the table has none of the columns that the rules read");
    if (absent > ABSENT_COLUMNS_SHOWN)
        report_warning(table->diagnostics, header,
                       "in all, %u columns that the rules read are absent", absent);
    return true;
}

// An item that a basket lacks is false, unless it is for the rules to say.
static bool open_baskets(Cases *cases) {
    Table *table = &cases->table;
    const RuleSystem *system = table->system;
    const char *keep = table->request->options->keep, *key = table->fields.items->name;
    if (keep && (table->lists_items || strcmp(keep, key) != 0))
        return report_error(table->diagnostics, feed_location(&table->feed, 0),
                            "baskets have no column '%s' for --keep", excerpt(keep).text);
    bool *concluded = POOL_NEW(&table->pool, bool, system->attributes.count);
    cases->empty_basket = unknown_case(&table->pool, system);
    if (table->pool.failed)
        return report_out_of_memory(table->diagnostics);
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; cases->to_answer && i < rule->conclusion_count; i++)
            concluded[rule->conclusions[i].attribute] = true;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (attribute_at(system, a)->kind == ATTRIBUTE_BOOLEAN && !concluded[a])
            cases->empty_basket[a].value = VALUE_FALSE;
    const Baskets *baskets = &cases->baskets;
    if (!baskets_read(&cases->baskets, table, cases->to_answer))
        return false;
    // As when the first row is the header of an ordinary table.
    if (baskets->count > 2 && baskets->starts[1] == baskets->items.count &&
        system->attributes.count)
        report_warning(table->diagnostics, (Location){.file = table->feed.path},
                       "the rows are read as baskets, but none below the first lists an item that "
                       "the rules name");
    return table->lists_items || LIST_PUSH(&table->pool, &table->kept, key) ||
           report_out_of_memory(table->diagnostics);
}

// A batch's `first_row` is then its first basket.
static bool deal_baskets(Cases *cases, bool *ok) {
    Table *table = &cases->table;
    const Baskets *baskets = &cases->baskets;
    const uint32_t share = DEALT_CELLS / (table->system->attributes.count + 1) + 1;
    table->batch_count = 0;
    while (*ok && table->batch_count < table->decoder_count && cases->dealt < baskets->count) {
        Decoder *decoder = &table->decoders[table->batch_count++];
        Batch *batch = &decoder->batch;
        batch->start = (Location){.file = table->feed.path};
        batch->first_row = cases->dealt;
        batch->lines.count = batch->gaps.count = batch->kept.count = 0;
        for (uint32_t i = 0; i < share && cases->dealt < baskets->count; i++, cases->dealt++) {
            (void)LIST_PUSH(&decoder->pool, &batch->lines, baskets->lines.items[cases->dealt]);
            (void)LIST_PUSH(&decoder->pool, &batch->gaps, 0);
            if (table->kept.count)
                (void)LIST_PUSH(&decoder->pool, &batch->kept, baskets->names.items[cases->dealt]);
        }
        *ok = !decoder->pool.failed || report_out_of_memory(table->diagnostics);
    }
    return *ok && table->batch_count;
}

static void unpack_basket(const Cases *cases, uint32_t basket, Datum *data) {
    const Baskets *baskets = &cases->baskets;
    const RuleSystem *system = cases->table.system;
    memcpy(data, cases->empty_basket, system->attributes.count * sizeof *data);
    for (uint32_t i = baskets->starts[basket]; i < baskets->starts[basket + 1]; i++)
        data[baskets->items.items[i]].value = VALUE_TRUE;
    for (uint32_t i = 0; cases->to_answer && i < system->goals.count; i++)
        data[system->goals.items[i]] = UNKNOWN_DATUM;
}

static bool open_cases(Cases *cases, const TableRequest *request, const RuleSystem *system,
                       bool to_answer, bool keeps_cells) {
    *cases = (Cases){.to_answer = to_answer};
    Table *table = &cases->table;
    if (!table_open(table, request, system))
        return false;
    if (request->options->baskets)
        return open_baskets(cases);
    if (!table_mark_fields(table) ||
        !(to_answer ? table_mark_kept(table) : table_mark_weight(table)))
        return false;
    if (!to_answer)
        table_warn_if_unweighted(table);
    if (!check_absent_columns(table))
        return false;
    table->feed.retain = false;
    LIST_FOR_EACH (Field, field, &table->fields) {
        if (field->ignored || field->attribute == NO_INDEX ||
            (to_answer && system_is_goal(system, field->attribute)))
            continue;
        field->decoding = decoding_for(attribute_at(system, field->attribute));
        (void)LIST_PUSH(&table->pool, &cases->reads,
                        (FieldRead){field_column(field), field->attribute});
        if (keeps_cells && LIST_PUSH(&table->pool, &table->kept, field->name))
            field->kept_as = table->kept.count;
    }
    cases->strays = POOL_NEW(&table->pool, Strays, table->fields.count);
    cases->sums = POOL_NEW(&table->pool, Sum, table->fields.count);
    return table_has_memory(table) && scan_start(table);
}

bool cases_open(Cases *cases, const TableRequest *request, const RuleSystem *system,
                bool to_answer) {
    return open_cases(cases, request, system, to_answer, false);
}

void cases_close(Cases *cases) {
    table_close(&cases->table);
}

// The first few different ones in each column are shown; the rest are counted.
static void note_stray(Cases *cases, const Batch *batch, const Remark *stray) {
    Table *table = &cases->table;
    Strays *strays = &cases->strays[stray->column - 1];
    strays->count++;
    if (strays->shown.count == STRAYS_SHOWN_PER_COLUMN || cases->shown_count == MAX_ERRORS_SHOWN)
        return;
    const size_t length = strlen(stray->text);
    if (name_index_find(&strays->shown, stray->text, length) != NO_INDEX)
        return;
    const char *kept = pool_string(&table->pool, stray->text, length);
    if (kept)
        name_index_add(&strays->shown, &table->pool, kept, length, 0);
    cases->shown_count++;
    describe_stray(text_clear(&table->scratch), table, stray, "; it counts as unknown");
    report_warning(table->diagnostics, batch_location(batch, stray->line, stray->column), "%s",
                   text_string(&table->scratch));
}

static void sum_up_strays(const Cases *cases) {
    const Table *table = &cases->table;
    for (uint32_t i = 0; i < table->fields.count; i++) {
        const Strays *strays = &cases->strays[i];
        if (strays->count > strays->shown.count)
            report_warning(table->diagnostics, (Location){.file = table->feed.path},
                           "in all, %" PRIu64 " cell%s of '%s' had no valid value", strays->count,
                           plural(strays->count), excerpt(table->fields.items[i].name).text);
    }
}

// Empty rows wait for a row that follows them, since spreadsheets pad a table's end with them.
static void carry_gap(Cases *cases, Batch *batch) {
    assert(batch->gaps.count == batch->lines.count);
    if (batch->gaps.count) {
        batch->gaps.items[0] += cases->last_gap;
        cases->last_gap = 0;
    }
    cases->last_gap += batch->last_gap;
    cases->empty_rows += batch->empty_rows;
}

static void sum_up_empty_rows(const Cases *cases) {
    const Location file = {.file = cases->table.feed.path};
    const uint64_t answered = cases->empty_rows - cases->last_gap;
    if (answered)
        report_warning(cases->table.diagnostics, file,
                       "answered %" PRIu64 " empty row%s, with every cell unknown", answered,
                       plural(answered));
    if (cases->last_gap)
        report_warning(cases->table.diagnostics, file,
                       "skipped %u empty row%s at the end; write ? in one that is a case",
                       cases->last_gap, plural(cases->last_gap));
}

static void add_up(Cases *cases, const Batch *batch) {
    const uint32_t width = cases->table.fields.count, rows = batch->lines.count;
    if (rows)
        cases->last_row = batch_location(batch, batch->lines.items[rows - 1], 0);
    for (uint32_t i = 0; i < width && cases->last_row.line <= MOST_LINES_SUMMED; i++) {
        Sum *sum = &cases->sums[i];
        const bool is_number = cases->table.fields.items[i].decoding == DECODE_NUMBER;
        for (uint32_t row = 0; is_number && row < rows; row++) {
            const double number =
                cases->table.rows.columns.items[i].numbers.items[batch->first_row + row];
            sum->above += sum->last;
            sum->terms += sum->last != 0;
            sum->last = isnan(number) ? 0 : number;
        }
    }
}

// The row has been passed on by now, like any other.
static void warn_of_totals(const Cases *cases) {
    const Table *table = &cases->table;
    for (uint32_t i = 0; i < table->fields.count && cases->last_row.line <= MOST_LINES_SUMMED;
         i++) {
        const Sum *sum = &cases->sums[i];
        if (sum->terms < FEWEST_TERMS || !is_total(sum->last, sum->above))
            continue;
        report_warning(table->diagnostics, cases->last_row,
                       "this row's '%s' is the sum of those above; delete it if it holds totals",
                       excerpt(table->fields.items[i].name).text);
        return;
    }
}

bool cases_next(Cases *cases, bool *ok) {
    Table *table = &cases->table;
    if (cases->empty_basket)
        return deal_baskets(cases, ok);
    if (!scan_next(table, ok)) {
        if (*ok)
            sum_up_strays(cases);
        if (*ok && cases->to_answer)
            sum_up_empty_rows(cases);
        if (*ok)
            warn_of_totals(cases);
        return false;
    }
    for (uint32_t i = 0; i < table->batch_count; i++) {
        Batch *batch = &table->decoders[i].batch;
        LIST_FOR_EACH (const Remark, stray, &batch->strays)
            note_stray(cases, batch, stray);
        carry_gap(cases, batch);
        add_up(cases, batch);
    }
    return *ok = table_has_memory(table);
}

static void unpack_row(const Cases *cases, uint32_t row, Datum *data) {
    LIST_FOR_EACH (const FieldRead, read, &cases->reads) {
        const Column *column = &cases->table.rows.columns.items[read->column];
        if (!column->is_number)
            data[read->attribute].value = column->values.items[row];
        else if (isnan(column->numbers.items[row]))
            data[read->attribute] = UNKNOWN_DATUM;
        else
            data[read->attribute] = (Datum){.number = column->numbers.items[row]};
    }
}

void cases_row(const Cases *cases, const Batch *batch, uint32_t row, Datum *data) {
    assert(row < batch->lines.count);
    if (cases->empty_basket)
        unpack_basket(cases, batch->first_row + row, data);
    else
        unpack_row(cases, batch->first_row + row, data);
    case_derive(cases->table.system, data);
}

Datum *unknown_case(Pool *pool, const RuleSystem *system) {
    Datum *data = POOL_NEW(pool, Datum, system->attributes.count);
    for (uint32_t i = 0; data && i < system->attributes.count; i++)
        data[i] = UNKNOWN_DATUM;
    return data;
}

static bool keep_cells(Examples *examples, const Table *table, const Batch *batch, uint32_t row) {
    for (uint32_t i = 0; table->kept.count && i < table->fields.count; i++) {
        const Field *field = &table->fields.items[i];
        if (!field->kept_as)
            continue;
        const char *cell = batch->kept.items[(size_t)row * table->kept.count + field->kept_as - 1];
        (void)LIST_PUSH(&examples->pool, &examples->columns.items[field->attribute].cells,
                        pool_string(&examples->pool, cell, strlen(cell)));
    }
    return !examples->pool.failed;
}

// Adds each row to `examples`, or else visits it.
static bool read_cases(const TableRequest *request, const RuleSystem *system, Examples *examples,
                       RowVisitor *visit, void *context) {
    Cases cases;
    bool ok = open_cases(&cases, request, system, false, examples && examples->keeps_cells);
    Datum *data = unknown_case(&cases.table.pool, system);
    ok = ok && (data || report_out_of_memory(request->diagnostics));
    while (cases_next(&cases, &ok)) {
        for (uint32_t i = 0; i < cases.table.batch_count; i++) {
            const Batch *batch = &cases.table.decoders[i].batch;
            for (uint32_t row = 0; ok && row < batch->lines.count; row++) {
                cases_row(&cases, batch, row, data);
                const Location where = batch_location(batch, batch->lines.items[row], 0);
                if (!examples)
                    ok = visit(context, data, where);
                else if (examples->count == MAX_EXAMPLES)
                    ok = report_error(request->diagnostics, where, TOO_MANY_EXAMPLES, MAX_EXAMPLES);
                else if (!examples_add(examples, data, NULL, where) ||
                         !keep_cells(examples, &cases.table, batch, row) ||
                         !examples_weigh(examples, examples->count - 1, batch_weight(batch, row)))
                    ok = report_out_of_memory(request->diagnostics);
            }
        }
    }
    cases_close(&cases);
    return ok;
}

bool table_read_cases(const TableRequest *request, const RuleSystem *system, Examples *examples) {
    return read_cases(request, system, examples, NULL, NULL);
}

bool table_stream_cases(const TableRequest *request, const RuleSystem *system, RowVisitor *visit,
                        void *context) {
    return read_cases(request, system, NULL, visit, context);
}
