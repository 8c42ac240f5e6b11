// The names of the user's table and columns, and of the columns that the query adds.
// Working columns end in an underscore, which keeps them clear of keywords and of users' columns.
#include "backends/common/mangle.h"
#include "backends/sql/writer.h"
#include "support/number.h"

#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

// PostgreSQL cuts a name at 63 bytes.
enum { SIGNIFICANT_BYTES = 63, SHORTENED_BYTES = 48 };

// The words that SQLite, PostgreSQL or Spark do not take as the name of a table or column.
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
    " values variadic verbose when where window with ";

static bool is_plain(Pool *pool, const char *name, size_t length) {
    if (*name < 'a' || *name > 'z' ||
        strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") < length)
        return false;
    const char *word = pool_format(pool, " %.*s ", (int)length, name);
    return word && !strstr(reserved_words, word);
}

static void add_identifier(Text *text, SqlQuery *query, const char *name, size_t length) {
    const char *quote = is_plain(&query->flow.pool, name, length) ? "" : query->spark ? "`" : "\"";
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
        query->inputs[*goal] = claim(pool, taken, name) ? identifier(query, name, "") : NULL;
    }
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const char *name = attribute_at(system, i)->name;
        if (!system_is_goal(system, i) && claim(pool, taken, name))
            query->inputs[i] = identifier(query, name, "");
    }
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const Attribute *attribute = attribute_at(system, i);
        if (query->inputs[i])
            continue;
        query->inputs[i] = identifier(query, numbered(pool, taken, attribute->name), "");
        if (!system_is_goal(system, i) && query->flow.plan.attributes[i].tests.count)
            report_warning(diagnostics, attribute->where,
                           "SQL cannot tell '%s' from another attribute, so it is read from the "
                           "column %s",
                           attribute->name, query->inputs[i]);
    }
}

// Its column may then hold numbers, not text.
static bool has_numeric_label(const Attribute *attribute) {
    double number = 0;
    LIST_FOR_EACH (const Value, value, &attribute->values)
        if (number_parse(value->name, strlen(value->name), &number))
            return true;
    return false;
}

// SQLite renames a column called true or false when it passes through a subquery.
static bool is_lost_in_subquery(const Attribute *attribute) {
    return !strcasecmp(attribute->name, "true") || !strcasecmp(attribute->name, "false");
}

bool input_needs_copy(const SqlQuery *query, const Node *input) {
    const Attribute *attribute = declaration_of(query, input);
    if (query->flow.loop_count || attribute->kind == ATTRIBUTE_NUMBER ||
        attribute->kind == ATTRIBUTE_BOOLEAN)
        return true;
    return attribute->open || is_lost_in_subquery(attribute) || has_numeric_label(attribute);
}

// A null of the type that the attribute's column would have, or NULL if that is not clear.
static const char *typed_null(const Attribute *attribute) {
    if (attribute->is_date || has_numeric_label(attribute))
        return NULL;
    return attribute->kind == ATTRIBUTE_NUMBER    ? "CAST(NULL AS INTEGER)"
           : attribute->kind == ATTRIBUTE_BOOLEAN ? "CAST(NULL AS BOOLEAN)"
                                                  : "NULL";
}

// What a hand-written rule concludes may well have no column, though it is no goal. A natural join
// with an empty table adds the columns that are absent, and leaves the others alone.
static const char *name_source(SqlQuery *query, const char *table) {
    const RuleSystem *system = query->flow.plan.system;
    Pool *pool = &query->flow.pool;
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        if (is_lost_in_subquery(attribute))
            return table;
    bool *optional = POOL_NEW(pool, bool, system->attributes.count);
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; optional && i < rule->conclusion_count; i++)
            optional[rule->conclusions[i].attribute] |=
                rule->covers == UNCOUNTED && (rule->kind != RULE_AXIOM || !system->goals.count);
    Text columns = {0};
    for (uint32_t i = 0; optional && i < system->attributes.count; i++)
        if (optional[i] && !system_is_goal(system, i) && typed_null(attribute_at(system, i)))
            text_format(&columns, "%s%s AS %s", columns.length ? ", " : "",
                        typed_null(attribute_at(system, i)), query->inputs[i]);
    const char *source = columns.length ? pool_format(pool,
                                                      "(SELECT * FROM %s NATURAL LEFT JOIN\n"
                                                      "    (SELECT %s WHERE 1 = 0) absent_)",
                                                      table, columns.bytes)
                                        : table;
    pool->failed |= columns.failed;
    text_free(&columns);
    return source;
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
    if (node->kind == NODE_INPUT && !input_needs_copy(namer->query, node)) {
        column->name = namer->query->inputs[node->attribute];
    } else if (node->kind != NODE_FLAGS) {
        column->name = fresh_name(namer, NULL, node->title, "_");
    } else {
        column->flags = POOL_NEW(namer->mangler.pool, const char *, node->flags.count);
        for (uint32_t i = 0; column->flags && i < node->flags.count; i++)
            column->flags[i] = fresh_name(namer, NULL, node->flags.items[i], "_");
    }
}

void name_columns(SqlQuery *query, const Emission *emission) {
    Flow *flow = &query->flow;
    query->inputs = POOL_NEW(&flow->pool, const char *, flow->plan.system->attributes.count);
    query->columns = POOL_NEW(&flow->pool, SqlNode, flow->nodes.count);
    if (flow->pool.failed)
        return;
    Namer namer = {.query = query, .mangler = {&flow->pool, LETTERS_LOWER, '_', {0}, {0}}};
    name_inputs(query, &namer.taken, emission->diagnostics);
    query->table =
        name_source(query, identifier(query, emission->table ? emission->table : "cases", "."));
    name_results(&namer);
    LIST_FOR_EACH (Node *const, node, &flow->nodes)
        name_node(&namer, *node);
}
