// The names of the user's table and columns, and of the columns that the query adds.
// Working columns end in an underscore, which keeps them clear of keywords and of users' columns.
#include "backends/common/mangle.h"
#include "backends/sql/writer.h"

#include <stdlib.h>
#include <utf8proc.h>

// PostgreSQL cuts a name at 63 bytes.
enum { SIGNIFICANT_BYTES = 63, SHORTENED_BYTES = 48 };

// The words that SQLite, PostgreSQL, DuckDB or Spark do not take as the name of a table or column.
static const char reserved_words[] =
    " add all alter analyse analyze and anti any array as asc asymmetric authorization"
    " autoincrement between binary both call case cast check collate collation column commit"
    " concurrently constraint create cross current_catalog current_date current_role current_schema"
    " current_time current_timestamp current_user default deferrable delete desc distinct do drop"
    " else end escape except execute exists false fetch filter for foreign freeze from full grant"
    " group having if ilike in index indexed initially inner insert intersect into is isnull join"
    " lateral leading left like limit localtime localtimestamp minus natural not nothing notnull"
    " null offset on only or order outer overlaps placing primary raise recursive references"
    " returning right select semi session_user set similar some symmetric system_user table"
    " tablesample then time to trailing transaction true union unique unknown update user using"
    " values variadic verbose when where window with"
    " asof at by describe glob lambda pivot pivot_longer pivot_wider positional qualify show "
    "summarize"
    " unpack unpivot ";

static bool is_plain(Pool *pool, const char *name, size_t length) {
    if (*name < 'a' || *name > 'z' ||
        strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") < length)
        return false;
    const char *word = pool_format(pool, " %.*s ", (int)length, name);
    return word && !strstr(reserved_words, word);
}

static void add_identifier(Text *text, SqlQuery *query, const char *name, size_t length) {
    // The keywords of the other dialects are not listed.
    const bool is_bare =
        query->dialect->family <= SQL_SPARK && is_plain(&query->flow.pool, name, length);
    const char *quote = is_bare ? "" : query->dialect->quote;
    text_add(text, quote);
    for (size_t i = 0; i < length; i++) {
        text_add_bytes(text, &name[i], 1);
        if (name[i] == *quote)
            text_add(text, quote);
    }
    text_add(text, quote);
}

// Quotes each part of `name` between the separators.
static const char *identifier(SqlQuery *query, const char *name, const char *separators) {
    Text text = {0};
    for (const char *part = name;; part++) {
        const size_t length = strcspn(part, separators);
        add_identifier(&text, query, part, length);
        part += length;
        if (!*part)
            break;
        text_add(&text, ".");
    }
    const char *kept = pool_string(&query->flow.pool, text_string(&text), text.length);
    query->flow.pool.failed |= text.failed;
    text_free(&text);
    return kept ? kept : "";
}

// Records a column name. False if some engine would take it for one recorded before.
static bool claim(Pool *pool, NameIndex *taken, const char *name) {
    uint8_t *folded = NULL;
    const utf8proc_ssize_t size =
        utf8proc_map((const uint8_t *)name, 0, &folded, UTF8PROC_NULLTERM | UTF8PROC_CASEFOLD);
    const size_t length = size < SIGNIFICANT_BYTES ? (size_t)size : SIGNIFICANT_BYTES;
    const char *key = size < 0 ? NULL : pool_string(pool, (const char *)folded, length);
    free(folded);
    pool->failed |= !key;
    if (key && name_index_find(taken, key, length) != NO_INDEX)
        return false;
    if (key)
        name_index_add(taken, pool, key, length, 0);
    return true;
}

static const char *numbered(Pool *pool, NameIndex *taken, const char *name) {
    size_t length = strnlen(name, SHORTENED_BYTES);
    while (((uint8_t)name[length] & 0xC0) == 0x80)
        length--;
    for (uint32_t number = 2;; number++) {
        const char *candidate = pool_format(pool, "%.*s_%u", (int)length, name, number);
        if (!candidate || claim(pool, taken, candidate))
            return candidate ? candidate : name;
    }
}

// Goals claim their names first, so that no other attribute is ever read from a goal's column.
static void name_inputs(SqlQuery *query, NameIndex *taken, Diagnostics *diagnostics) {
    const RuleSystem *system = query->flow.plan.system;
    Pool *pool = &query->flow.pool;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals) {
        const char *name = attribute_at(system, *goal)->name;
        query->inputs[*goal].column = claim(pool, taken, name) ? identifier(query, name, "") : NULL;
    }
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const char *name = attribute_at(system, i)->name;
        if (!system_is_goal(system, i) && claim(pool, taken, name))
            query->inputs[i].column = identifier(query, name, "");
    }
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const Attribute *attribute = attribute_at(system, i);
        SqlInput *input = &query->inputs[i];
        input->is_read = !system_is_goal(system, i) && !attribute->formula &&
                         query->flow.plan.attributes[i].is_used;
        if (input->column)
            continue;
        input->column = identifier(query, numbered(pool, taken, attribute->name), "");
        if (input->is_read)
            report_warning(diagnostics, attribute->where,
                           "SQL cannot tell '%s' from another attribute, so it is read from the "
                           "column %s",
                           attribute->name, input->column);
    }
}

typedef struct Namer {
    SqlQuery *query;
    Mangler mangler;
    NameIndex taken;
} Namer;

static const char *fresh_name(Namer *namer, const char *prefix, const char *title,
                              const char *ending) {
    Pool *pool = namer->mangler.pool;
    for (;;) {
        const char *name =
            pool_format(pool, "%s%s", mangle(&namer->mangler, prefix, title), ending);
        if (!name || pool->failed || claim(pool, &namer->taken, name))
            return name ? name : "";
    }
}

static void name_result(Namer *namer, const Node *node, const char *prefix, const char *title) {
    if (node)
        *column_of(namer->query, node) =
            (SqlNode){.name = fresh_name(namer, prefix, title, ""), .is_result = true};
}

static void name_results(Namer *namer) {
    const Flow *flow = &namer->query->flow;
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        const char *name = declaration_of(namer->query, output->answer)->name;
        name_result(namer, output->answer, "predicted", name);
        LIST_FOR_EACH (const FlowResult, result, &output->results) {
            const char *title =
                result->leaf ? pool_format(namer->mangler.pool, "%s %s", name, result->leaf) : name;
            name_result(namer, result->node, result->role, title ? title : name);
        }
        name_result(namer, output->conflict, "conflict", name);
    }
    name_result(namer, flow->conflict, "conflict", "cause");
}

static void name_node(Namer *namer, const Node *node) {
    SqlNode *column = column_of(namer->query, node);
    if (column->is_result || node->helper)
        return;
    if (node->kind == NODE_INPUT) {
        SqlInput *input = &namer->query->inputs[node->attribute];
        input->node = node;
        input->cell =
            input->has_alias ? fresh_name(namer, "given", node->title, "_") : input->column;
    }
    if (node->kind != NODE_FLAGS) {
        column->name = fresh_name(namer, NULL, node->title, "_");
    } else {
        column->flags = POOL_NEW(namer->mangler.pool, const char *, node->flags.count);
        for (uint32_t i = 0; column->flags && i < node->flags.count; i++)
            column->flags[i] = fresh_name(namer, NULL, node->flags.items[i], "_");
    }
}

void name_columns(SqlQuery *query, const Emission *emission) {
    Flow *flow = &query->flow;
    query->inputs = POOL_NEW(&flow->pool, SqlInput, flow->plan.system->attributes.count);
    query->columns = POOL_NEW(&flow->pool, SqlNode, flow->nodes.count);
    if (flow->pool.failed)
        return;
    Namer namer = {.query = query, .mangler = {&flow->pool, LETTERS_LOWER, '_', {0}, {0}}};
    name_inputs(query, &namer.taken, emission->diagnostics);
    sql_find_aliases(query);
    query->table = identifier(query, emission->table ? emission->table : "cases", ".");
    name_results(&namer);
    LIST_FOR_EACH (Node *const, node, &flow->nodes)
        name_node(&namer, *node);
}
