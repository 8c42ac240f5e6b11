#include "compiler/input/table/baskets.h"

#include "compiler/input/table/decoder.h"
#include "compiler/input/table/remarks.h"
#include "support/limits.h"

#include <stdlib.h>

enum { UNSEEN = NO_INDEX - 1 };

// One column's names, numbered in the order in which they first come.
typedef struct Register {
    Pool *pool;
    StringList names;
    NameIndex index;
    IndexList *numbers; // for each decoder, of its codes; NO_INDEX for a word for unknown
} Register;

// Packs one table. Until bind_items, Baskets.items are numbers in the register.
typedef struct Packer {
    Table *table;
    Baskets *baskets;
    Register keys, *items;
    IndexList starts; // of lists: where each basket starts in Baskets.items
    IndexList owners; // of pairs: the basket of each of Baskets.items
    bool blanks;
} Packer;

static uint32_t enter(Register *known, Table *table, const char *spelling) {
    name_tidy(&table->scratch, spelling, strlen(spelling));
    const char *name = text_string(&table->scratch);
    const size_t length = table->scratch.length;
    if (notation_is_missing(&table->notation, name, false) &&
        system_find_attribute(table->system, name) == NO_INDEX)
        return NO_INDEX;
    const uint32_t number = name_index_find(&known->index, name, length);
    if (number != NO_INDEX)
        return number;
    name = pool_string(known->pool, name, length);
    return name && LIST_PUSH(known->pool, &known->names, name) &&
                   name_index_add(&known->index, known->pool, name, length, known->names.count - 1)
               ? known->names.count - 1
               : NO_INDEX;
}

// Makes room for the codes that a decoder has by now. NULL when memory ran out.
static uint32_t *numbers_of_codes(Register *known, Table *table, uint32_t decoder,
                                  const Lane *lane) {
    IndexList *numbers = &known->numbers[decoder];
    while (numbers->count <= lane->labels.count)
        if (!LIST_PUSH(&table->pool, numbers, UNSEEN))
            return NULL;
    return numbers->items;
}

static inline uint32_t number_of(Register *known, Table *table, const Lane *lane, uint32_t *numbers,
                                 uint32_t code) {
    if (numbers[code] == UNSEEN)
        numbers[code] = enter(known, table, lane->labels.items[code].text);
    return numbers[code];
}

static void start_list(Packer *packer, uint32_t line) {
    Pool *pool = &packer->table->pool;
    IndexList *lines = &packer->baskets->lines;
    for (uint32_t last = lines->count ? lines->items[lines->count - 1] : line - 1; last < line;) {
        last = packer->blanks ? last + 1 : line;
        (void)LIST_PUSH(pool, lines, last);
        (void)LIST_PUSH(pool, &packer->starts, packer->baskets->items.count);
    }
}

// For the whole file's items, judging by its first batch.
static void expect_items(Table *table, IndexList *items, const Batch *batch) {
    const size_t expected = table->feed.size / batch->extent.bytes * batch->items.count;
    if (!items->capacity && expected && expected <= MAX_EXAMPLES) {
        pool_expect(&table->pool, expected * sizeof *items->items);
        (void)LIST_RESERVE(&table->pool, items, expected);
    }
}

static bool pack_lists(Packer *packer, uint32_t decoder) {
    Table *table = packer->table;
    const Batch *batch = &table->decoders[decoder].batch;
    const Lane *lane = table->decoders[decoder].lanes;
    IndexList *items = &packer->baskets->items;
    expect_items(table, items, batch);
    uint32_t *numbers = numbers_of_codes(packer->items, table, decoder, lane);
    if (!numbers || !LIST_RESERVE(&table->pool, items, (size_t)items->count + batch->items.count))
        return report_out_of_memory(table->diagnostics);
    const uint32_t *code = batch->items.items;
    for (uint32_t row = 0; row < batch->lines.count; row++, code++) {
        if (*code != NO_INDEX)
            start_list(packer, batch->start.line + batch->lines.items[row]);
        uint32_t count = items->count;
        for (; *code != NO_INDEX; code++) {
            items->items[count] = number_of(packer->items, table, lane, numbers, *code);
            count += items->items[count] != NO_INDEX;
        }
        items->count = count;
    }
    return true;
}

static bool pack_pairs(Packer *packer, uint32_t decoder) {
    Table *table = packer->table;
    Baskets *baskets = packer->baskets;
    const Batch *batch = &table->decoders[decoder].batch;
    const Lane *keys = table->decoders[decoder].lanes, *items = keys + 1;
    uint32_t *key_numbers = numbers_of_codes(&packer->keys, table, decoder, keys);
    uint32_t *item_numbers = numbers_of_codes(packer->items, table, decoder, items);
    for (uint32_t row = 0; !table->pool.failed && row < batch->lines.count; row++) {
        const Location where = batch_location(batch, batch->lines.items[row], 0);
        const uint32_t at = batch->first_row + row;
        const uint32_t basket =
            number_of(&packer->keys, table, keys, key_numbers, keys->values[at]);
        const uint32_t item =
            number_of(packer->items, table, items, item_numbers, items->values[at]);
        if (basket == NO_INDEX)
            return table_has_memory(table) &&
                   report_error(table->diagnostics, where, "this row names no basket");
        if (basket == baskets->lines.count)
            (void)LIST_PUSH(&table->pool, &baskets->lines, where.line);
        if (item != NO_INDEX && LIST_PUSH(&table->pool, &packer->owners, basket))
            (void)LIST_PUSH(&table->pool, &baskets->items, item);
    }
    return true;
}

static bool pack_batch(Packer *packer, uint32_t decoder) {
    Table *table = packer->table;
    const Baskets *baskets = packer->baskets;
    if (!(table->lists_items ? pack_lists(packer, decoder) : pack_pairs(packer, decoder)))
        return false;
    table->pool.failed |= packer->items->pool->failed;
    return table_has_memory(table) &&
           ((baskets->items.count <= MAX_EXAMPLES && baskets->lines.count <= MAX_EXAMPLES) ||
            report_error(table->diagnostics, table->decoders[decoder].batch.start,
                         "baskets may list at most %d items in all", MAX_EXAMPLES));
}

// A counting sort, since the rows of one basket may lie apart. NULL when memory ran out.
static uint32_t *group_pairs(Packer *packer) {
    Pool *pool = &packer->table->pool;
    IndexList *items = &packer->baskets->items;
    const uint32_t *owners = packer->owners.items, count = packer->baskets->count;
    uint32_t *grouped = POOL_NEW(pool, uint32_t, items->count);
    uint32_t *starts = POOL_NEW(pool, uint32_t, (size_t)count + 2);
    if (pool->failed)
        return NULL;
    for (uint32_t i = 0; i < packer->owners.count; i++)
        starts[owners[i] + 2]++;
    for (uint32_t basket = 0; basket < count; basket++)
        starts[basket + 2] += starts[basket + 1];
    for (uint32_t i = 0; i < packer->owners.count; i++)
        grouped[starts[owners[i] + 1]++] = items->items[i];
    items->items = grouped;
    return starts;
}

static bool pack(Baskets *baskets, Table *table, Register *items, bool blanks) {
    *baskets = (Baskets){0};
    Packer packer = {table, baskets, {.pool = &table->pool}, items, .blanks = blanks};
    table->feed.retain = false;
    bool ok = scan_start(table);
    packer.keys.numbers = POOL_NEW(&table->pool, IndexList, table->decoder_count);
    items->numbers = POOL_NEW(&table->pool, IndexList, table->decoder_count);
    ok = ok && table_has_memory(table);
    while (scan_next(table, &ok))
        for (uint32_t i = 0; ok && i < table->batch_count; i++)
            ok = pack_batch(&packer, i);
    if (!ok)
        return false;
    baskets->count = baskets->lines.count;
    baskets->names = packer.keys.names;
    (void)LIST_PUSH(&table->pool, &packer.starts, baskets->items.count);
    baskets->starts = table->lists_items ? packer.starts.items : group_pairs(&packer);
    return table_has_memory(table);
}

static bool declare_item(Table *table, RuleSystem *system, const char *name, uint32_t *attribute) {
    const Location where = {.file = table->feed.path};
    if (system->attributes.count == MAX_ATTRIBUTES)
        return report_error(table->diagnostics, where, "there may be at most %d different items",
                            MAX_ATTRIBUTES);
    *attribute = system_add_attribute(system, name, ATTRIBUTE_BOOLEAN);
    if (*attribute == NO_INDEX)
        return report_out_of_memory(table->diagnostics);
    system->attributes.items[*attribute].inferred = true;
    system->attributes.items[*attribute].where = where;
    return true;
}

static bool is_listed(const StringList *names, const char *name) {
    for (uint32_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

// The attribute of each item, or NO_INDEX; NULL after an error. With `growing`, new ones are
// declared there, in sorted order, whatever that of the rows and the tables is.
static const uint32_t *bind_items(Table *table, Register *items, RuleSystem *growing) {
    StringList *names = &items->names, ignored = {0};
    const char *ignore = table->request->options->ignore;
    uint32_t *attributes = POOL_NEW(&table->pool, uint32_t, names->count);
    split_list(&table->pool, ignore ? ignore : "", &ignored);
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    for (uint32_t i = 0; table_has_memory(table) && i < names->count; i++) {
        const char *name = names->items[i];
        uint32_t *attribute = &attributes[name_index_find(&items->index, name, strlen(name))];
        *attribute = NO_INDEX;
        if (is_listed(&ignored, name))
            continue;
        *attribute = matcher_find(&table->attribute_names, &table->scratch, name, strlen(name));
        if (*attribute == NO_INDEX && growing && !declare_item(table, growing, name, attribute))
            return NULL;
        if (*attribute != NO_INDEX &&
            attribute_at(table->system, *attribute)->kind != ATTRIBUTE_BOOLEAN) {
            report(table->diagnostics, SEVERITY_ERROR,
                   attribute_at(table->system, *attribute)->where,
                   "'%s' is an item of the baskets, so it must be a boolean", excerpt(name).text);
            return NULL;
        }
    }
    return table_has_memory(table) ? attributes : NULL;
}

// Drops the items that have no attribute.
static void renumber_items(Baskets *baskets, const uint32_t *attributes) {
    uint32_t *items = baskets->items.items, kept = 0;
    for (uint32_t basket = 0, i = 0; basket < baskets->count; basket++) {
        for (const uint32_t end = baskets->starts[basket + 1]; i < end; i++) {
            items[kept] = attributes[items[i]];
            kept += items[kept] != NO_INDEX;
        }
        baskets->starts[basket + 1] = kept;
    }
    baskets->items.count = kept;
}

bool baskets_read(Baskets *baskets, Table *table, bool blanks) {
    Register items = {.pool = &table->pool};
    const uint32_t *attributes =
        pack(baskets, table, &items, blanks) ? bind_items(table, &items, NULL) : NULL;
    if (attributes)
        renumber_items(baskets, attributes);
    return attributes;
}

// Until there is a row, any boolean can be held sparsely. An item that earlier baskets did not list
// was absent from them.
static bool add_columns(Examples *examples, const RuleSystem *system) {
    if (!examples->count)
        examples->columns.count = 0;
    while (examples->columns.count < system->attributes.count) {
        const AttributeKind kind = attribute_at(system, examples->columns.count)->kind;
        const Column column = {.is_number = kind == ATTRIBUTE_NUMBER,
                               .is_sparse = kind == ATTRIBUTE_BOOLEAN};
        if (!LIST_PUSH(&examples->pool, &examples->columns, column))
            return false;
    }
    return true;
}

// Leaves a dense column as it is in baskets with no item.
static bool make_room(Examples *examples, const Baskets *baskets, Table *table) {
    Pool *pool = &examples->pool;
    const size_t end = (size_t)examples->count + baskets->count;
    uint32_t *uses = POOL_NEW(&table->pool, uint32_t, examples->columns.count);
    for (uint32_t i = 0; uses && i < baskets->items.count; i++)
        uses[baskets->items.items[i]]++;
    pool_expect(pool, ((size_t)baskets->items.count + baskets->count) * sizeof(uint32_t));
    (void)LIST_RESERVE(pool, &examples->lines, end);
    for (uint32_t a = 0; uses && a < examples->columns.count && !pool->failed; a++) {
        Column *column = &examples->columns.items[a];
        const bool is_boolean = attribute_at(table->system, a)->kind == ATTRIBUTE_BOOLEAN;
        if (column->is_sparse)
            (void)LIST_RESERVE(pool, &column->present, (size_t)column->present.count + uses[a]);
        else if (column->is_number)
            while (column->numbers.count < end && LIST_PUSH(pool, &column->numbers, NAN))
                continue;
        else
            while (column->values.count < end &&
                   LIST_PUSH(pool, &column->values, is_boolean ? VALUE_FALSE : NO_INDEX))
                continue;
    }
    return uses && !pool->failed;
}

static bool append_baskets(Examples *examples, const Baskets *baskets, Table *table) {
    if (!examples_start_source(examples, table->feed.path) ||
        !add_columns(examples, table->system) || !make_room(examples, baskets, table))
        return false;
    Column *columns = examples->columns.items;
    for (uint32_t basket = 0; basket < baskets->count; basket++) {
        const uint32_t row = examples->count++, end = baskets->starts[basket + 1];
        for (uint32_t i = baskets->starts[basket]; i < end; i++) {
            Column *column = &columns[baskets->items.items[i]];
            IndexList *present = &column->present;
            if (!column->is_sparse)
                column->values.items[row] = VALUE_TRUE;
            else if (!present->count || present->items[present->count - 1] != row)
                present->items[present->count++] = row;
        }
        examples->lines.items[examples->lines.count++] = baskets->lines.items[basket];
    }
    return !examples->weights.count || !baskets->count ||
           examples_weigh(examples, examples->count - 1, 1);
}

static void remark_on_items(Table *table, uint32_t first_new) {
    NameIndex seen = {0};
    for (uint32_t item = first_new; item < table->system->attributes.count; item++) {
        const char *name = attribute_at(table->system, item)->name;
        const uint32_t other = earlier_variant(&table->pool, &seen, name, item);
        if (other == NO_INDEX)
            continue;
        report_warning(table->diagnostics, (Location){.file = table->feed.path},
                       "'%s' and '%s' are two items; if they mean the same, correct one",
                       excerpt(attribute_at(table->system, other)->name).text, excerpt(name).text);
        return;
    }
}

typedef struct BasketTable {
    Table table;
    Baskets baskets;
} BasketTable;

static bool append_tables(Problem *problem, BasketTable *tables, uint32_t count, Register *items) {
    Table *first = &tables->table;
    RuleSystem *growing = first->request->declares ? &problem->system : NULL;
    const uint32_t known = problem->system.attributes.count;
    const uint32_t *attributes = bind_items(first, items, growing);
    if (!attributes)
        return false;
    uint64_t baskets = 0, listed = 0;
    for (BasketTable *one = tables; one < tables + count; one++) {
        renumber_items(&one->baskets, attributes);
        baskets += one->baskets.count;
        listed += one->baskets.items.count;
        if (one->baskets.count > MAX_EXAMPLES - problem->examples.count)
            return report_error(first->diagnostics, (Location){.file = one->table.feed.path},
                                TOO_MANY_EXAMPLES, MAX_EXAMPLES);
        if (!append_baskets(&problem->examples, &one->baskets, &one->table))
            return report_out_of_memory(first->diagnostics);
    }
    remark_on_items(first, known);
    if (growing && baskets > 1 && listed <= baskets)
        report_warning(first->diagnostics, (Location){.file = first->feed.path},
                       "the baskets have only one item each; see --separator");
    return !growing || system_state(growing, "baskets", NULL) ||
           report_out_of_memory(first->diagnostics);
}

bool table_read_baskets(Problem *problem, const TableRequest *requests, uint32_t count) {
    Pool pool = {0};
    Register items = {.pool = &pool};
    BasketTable *tables = POOL_NEW(&pool, BasketTable, count);
    bool ok = tables || report_out_of_memory(requests->diagnostics);
    uint32_t opened = 0;
    for (; ok && opened < count; opened++) {
        Table *table = &tables[opened].table;
        ok = table_open(table, &requests[opened], &problem->system) &&
             pack(&tables[opened].baskets, table, &items, false);
        scan_stop(table);
        feed_suspend(&table->feed);
    }
    ok = ok && append_tables(problem, tables, count, &items);
    while (opened)
        table_close(&tables[--opened].table);
    pool_free(&pool);
    return ok;
}
