// Lays a flow out as a chain of common table expressions: each step adds the columns that need
// only those of the step before.
//
// Without loops the user's rows pass through every step. A recursive step must list its columns,
// and the user's are not known. So with loops the steps run on the distinct inputs alone, and the
// last one is joined back to the table.
#include "backends/sql/writer.h"

static void start_with(StepLayout *layout) {
    text_add(&layout->query->text, layout->has_with                 ? ", "
                                   : layout->query->flow.loop_count ? "WITH RECURSIVE "
                                                                    : "WITH ");
    layout->has_with = true;
}

static void add_source(StepLayout *layout, uint32_t step) {
    text_add(&layout->query->text, "\n  FROM ");
    if (step > 1)
        text_format(&layout->query->text, "step_%u_ c", step - 1);
    else
        sql_source(layout->query);
}

static void carry(StepLayout *layout, const char *name) {
    (void)LIST_PUSH(&layout->query->flow.pool, &layout->carried, name ? name : "");
}

static void end_column(StepLayout *layout, const char *name) {
    text_format(&layout->query->text, " AS %s" NEXT_COLUMN, name);
    carry(layout, name);
}

static void add_columns(StepLayout *layout, uint32_t step) {
    SqlQuery *query = layout->query;
    LIST_FOR_EACH (const uint32_t, id, &layout->steps[step]) {
        const Node *node = query->flow.nodes.items[*id];
        const SqlNode *column = column_of(query, node);
        if (node->kind == NODE_FLAGS) {
            sql_flags(query, node);
            for (uint32_t i = 0; i < node->flags.count; i++)
                carry(layout, column->flags[i]);
            text_add(&query->text, NEXT_COLUMN);
        } else {
            sql_value(query, node);
            end_column(layout, column->name);
        }
    }
}

// New columns come first: of two with one name SQLite reads the first, where others complain.
static void add_plain_step(StepLayout *layout, uint32_t step) {
    text_add(&layout->query->text, "SELECT\n    ");
    add_columns(layout, step);
    text_add(&layout->query->text, "c.*");
    add_source(layout, step);
}

// An input with unknown spelled as a value, since engines can index or hash only plain equality.
static void add_key(SqlQuery *query, const Node *input) {
    const Attribute *attribute = declaration_of(query, input);
    text_add(&query->text, "coalesce(");
    sql_tidy_input(query, input);
    text_add(&query->text,
             attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date ? ", 0)" : ", '')");
}

// A named value is its own key, since the empty text is no declared value.
static const char *key_name(SqlQuery *query, const Node *input) {
    const char *name = column_of(query, input)->name;
    const char *key = declaration_of(query, input)->kind == ATTRIBUTE_NUMBER
                          ? pool_format(&query->flow.pool, "%s_key", name)
                          : name;
    return key ? key : name;
}

static void add_distinct_step(StepLayout *layout) {
    SqlQuery *query = layout->query;
    text_add(&query->text, "SELECT DISTINCT\n    ");
    LIST_FOR_EACH (const uint32_t, id, &layout->steps[1]) {
        const Node *input = query->flow.nodes.items[*id];
        if (declaration_of(query, input)->kind == ATTRIBUTE_NUMBER) {
            sql_tidy_input(query, input);
            end_column(layout, column_of(query, input)->name);
        }
        add_key(query, input);
        end_column(layout, key_name(query, input));
    }
    text_add(&query->text, "1 AS any__");
    carry(layout, "any__");
    add_source(layout, 1);
}

static void add_carried(StepLayout *layout, uint32_t first, uint32_t end, const char *joint) {
    enum { NAMES_PER_LINE = 5 };
    Text *text = &layout->query->text;
    const bool is_sum = *joint == '+';
    for (uint32_t i = 0; i < end - first; i++) {
        const char *gap = i % NAMES_PER_LINE ? " " : "\n    ";
        text_format(text, "%s%s%s", i && is_sum ? " " : "", i ? joint : "", i ? gap : "");
        sql_before_item(text, i, is_sum ? end - first : 0, "");
        text_format(text, "c.%s", layout->carried.items[first + i]);
        sql_after_item(text, i, is_sum ? end - first : 0);
    }
}

// Each pass makes a row from the one before, until the count of raised flags stops growing. Two
// columns hold the last two counts: a WHERE on the flags themselves costs Spark exponential time.
static void add_loop(StepLayout *layout, uint32_t step) {
    SqlQuery *query = layout->query;
    Text *text = &query->text;
    const uint32_t first_flag = layout->carried.count;
    text_format(text, "passes_%u_ AS (\n  SELECT\n    ", step);
    add_carried(layout, 0, first_flag, ",");
    LIST_FOR_EACH (const uint32_t, id, &layout->steps[step])
        for (uint32_t i = 0; i < query->flow.nodes.items[*id]->flags.count; i++)
            text_format(text, NEXT_COLUMN "0 AS %s", query->columns[*id].flags[i]);
    text_format(text, NEXT_COLUMN "-1 AS raised__%u, -2 AS before__%u", step, step);
    add_source(layout, step);
    text_add(text, "\n  UNION ALL\n  SELECT\n    ");
    add_carried(layout, 0, first_flag, ",");
    text_add(text, NEXT_COLUMN);
    add_columns(layout, step);
    add_carried(layout, first_flag, layout->carried.count, "+");
    text_format(text,
                NEXT_COLUMN "c.raised__%1$u\n  FROM passes_%1$u_ c\n"
                            "  WHERE c.before__%1$u < c.raised__%1$u\n"
                            "), step_%1$u_ AS (\n  SELECT c.* FROM passes_%1$u_ c\n"
                            "  WHERE c.before__%1$u = c.raised__%1$u",
                step);
}

static void add_join(StepLayout *layout) {
    SqlQuery *query = layout->query;
    Text *text = &query->text;
    text_add(text, "SELECT\n    ");
    LIST_FOR_EACH (Node *const, node, &query->flow.nodes)
        if (column_of(query, *node)->is_result)
            text_format(text, "r.%s" NEXT_COLUMN, column_of(query, *node)->name);
    for (const FlowOutput *output = query->flow.outputs;
         output < query->flow.outputs + query->flow.plan.outputs.count; output++) {
        if (output->decided && output->decided != output->answer)
            text_format(text, "r.%s" NEXT_COLUMN, column_of(query, output->decided)->name);
        if (output->weight)
            text_format(text, "r.%s" NEXT_COLUMN, column_of(query, output->weight)->name);
    }
    const IndexList *inputs = &layout->steps[1];
    text_add(text, "c.*");
    add_source(layout, 1);
    text_format(text, " LEFT JOIN step_%u_ r\n    ON %s", layout->step_count,
                inputs->count ? "" : "r.any__ = 1");
    for (uint32_t i = 0; i < inputs->count; i++) {
        const Node *input = query->flow.nodes.items[inputs->items[i]];
        const char *name = column_of(query, input)->name;
        sql_before_item(text, i, inputs->count, "\n    AND ");
        text_format(text, "r.%s = ", key_name(query, input));
        add_key(query, input);
        if (declaration_of(query, input)->kind == ATTRIBUTE_NUMBER) {
            text_format(text, "\n    AND (r.%s IS NULL) = (", name);
            sql_tidy_input(query, input);
            text_add(text, " IS NULL)");
        }
        sql_after_item(text, i, inputs->count);
    }
}

// MySQL would take `||` for OR and "name" for a string, so the portable query starts with a type
// that it refuses, and words for it to quote in the error.
static void add_preamble(StepLayout *layout) {
    SqlQuery *query = layout->query;
    if (query->dialect->family == SQL_PORTABLE) {
        start_with(layout);
        text_add(
            &query->text,
            "guard_ AS (\n  SELECT CAST(0 AS BIGINT), 'MySQL and MariaDB need --dialect mysql'\n)");
    }
    if (sql_has_optional_inputs(query)) {
        start_with(layout);
        text_add(&query->text, "absent_ AS (\n  ");
        sql_absent_columns(query);
        text_add(&query->text, "\n)");
    }
}

// For each column of each step SQLite looks for a declared type in all the steps before, which on a
// long chain takes a minute. It looks no further than a recursive step, even one that adds no row.
static void end_type_search(StepLayout *layout, uint32_t step) {
    enum { LONG_CHAIN = 48, STEPS_SEARCHED = 16 };
    if (layout->query->dialect->family == SQL_PORTABLE && layout->step_count > LONG_CHAIN &&
        step % STEPS_SEARCHED == 0)
        text_format(&layout->query->text,
                    "\n  " ONLY_SQLITE "UNION ALL SELECT * FROM step_%u_ WHERE 1 = 0" NOT_SQLITE,
                    step);
}

void sql_steps(StepLayout *layout) {
    const Flow *flow = &layout->query->flow;
    Text *text = &layout->query->text;
    const uint32_t last = layout->step_count + (flow->loop_count || !layout->step_count);
    add_preamble(layout);
    for (uint32_t step = 1; step < last; step++) {
        const IndexList *nodes = &layout->steps[step];
        start_with(layout);
        if (nodes->count && flow->nodes.items[nodes->items[0]]->loop) {
            add_loop(layout, step);
        } else {
            text_format(text, "step_%u_ AS (\n  ", step);
            if (step == 1 && flow->loop_count)
                add_distinct_step(layout);
            else
                add_plain_step(layout, step);
            end_type_search(layout, step);
        }
        if (layout->fenced)
            text_format(text, "\n  %s", layout->query->dialect->fence);
        text_add(text, "\n)");
    }
    text_add(text, layout->has_with ? "\n" : "");
    if (flow->loop_count)
        add_join(layout);
    else
        add_plain_step(layout, last);
    text_add(text, ";\n");
}
