#include "compiler/learn/pac/vocabulary.h"

#include "compiler/problem/descriptors.h"
#include "runtime/condition.h"
#include "support/bits.h"
#include "support/limits.h"

#include <string.h>

enum { PART_OVERHEAD_BYTES = 128 }; // in lists and indexes, beside its cells

// The axis under construction.
typedef struct AxisBuilder {
    Vocabulary *vocabulary;
    const Attribute *attribute;
    PartAxis axis;
    size_t words;
    NameIndex seen; // its sets of cells
    uint64_t cells[MAX_CLAUSE_CELLS / 64];
} AxisBuilder;

// Adds the builder's cells as `base`, if any, narrowed by a descriptor. False if that says nothing
// new, or memory ran out.
static bool add_part(AxisBuilder *builder, const Part *base, uint32_t descriptor) {
    Vocabulary *vocabulary = builder->vocabulary;
    Pool *pool = &vocabulary->pool;
    const size_t bytes = builder->words * sizeof(uint64_t);
    const uint32_t size = bits_count(builder->cells, builder->words);
    if (!size || size == builder->axis.cell_count ||
        name_index_find(&builder->seen, builder->cells, bytes) != NO_INDEX)
        return false;
    const uint32_t cost = base ? base->cost + 1 : 1;
    uint32_t *descriptors = POOL_NEW(pool, uint32_t, cost);
    const uint64_t *cells = pool_copy(pool, builder->cells, builder->words, sizeof *cells);
    if (pool->failed)
        return false;
    if (base)
        memcpy(descriptors, base->descriptors, base->cost * sizeof *descriptors);
    descriptors[cost - 1] = descriptor;
    return name_index_add(&builder->seen, pool, cells, bytes, 0) &&
           LIST_PUSH(pool, &vocabulary->parts,
                     (Part){vocabulary->axes.count, cost, descriptors, cells});
}

// The cells of a descriptor are one range, or all but one range.
static void find_range(const AxisBuilder *builder, Descriptor *descriptor) {
    const uint32_t count = builder->axis.cell_count;
    descriptor->outside = bits_has(builder->cells, 0) && bits_has(builder->cells, count - 1);
    descriptor->first = UINT16_MAX;
    for (uint32_t cell = 0; cell < count; cell++) {
        if (bits_has(builder->cells, cell) == descriptor->outside)
            continue;
        descriptor->last = (uint16_t)cell;
        if (descriptor->first == UINT16_MAX)
            descriptor->first = (uint16_t)cell;
    }
}

static void add_descriptor(AxisBuilder *builder, Condition condition) {
    Vocabulary *vocabulary = builder->vocabulary;
    memset(builder->cells, 0, builder->words * sizeof(uint64_t));
    for (uint32_t cell = 0; cell < builder->axis.cell_count; cell++)
        if (condition_holds(vocabulary->system, &condition, level_datum(builder->attribute, cell)))
            bits_add(builder->cells, cell);
    Descriptor descriptor = {.condition = condition, .part = vocabulary->parts.count};
    find_range(builder, &descriptor);
    if (add_part(builder, NULL, vocabulary->descriptors.count))
        LIST_PUSH(&vocabulary->pool, &vocabulary->descriptors, descriptor);
}

// The greatest cost of a part. Two cuts give every interval.
static uint32_t greatest_cost(const Attribute *attribute, uint32_t k) {
    return attribute->kind == ATTRIBUTE_NUMBER && k > 2 ? 2 : k;
}

// About what the parts will take: one for each choice of values to leave out.
static double estimate_bytes(const Attribute *attribute, uint32_t cell_count, uint32_t k) {
    const uint32_t values =
        attribute->kind == ATTRIBUTE_NUMBER ? cell_count : attribute->values.count;
    double parts = 0, choices = 1;
    for (uint32_t cost = 1; cost <= greatest_cost(attribute, k) && cost <= values; cost++) {
        choices *= (double)(values - cost + 1) / cost;
        parts += choices;
    }
    return parts * (double)(PART_OVERHEAD_BYTES + bits_words(cell_count) * sizeof(uint64_t));
}

// Breadth first, so that each set is first reached at its least cost.
static void add_intersections(AxisBuilder *builder, uint32_t k) {
    const Vocabulary *vocabulary = builder->vocabulary;
    for (uint32_t p = builder->axis.first_part; p < vocabulary->parts.count; p++) {
        const Part base = vocabulary->parts.items[p];
        if (base.cost >= greatest_cost(builder->attribute, k) || vocabulary->pool.failed)
            return;
        if (bits_count(base.cells, builder->words) == 1)
            continue;
        for (uint32_t d = builder->axis.first_descriptor; d < vocabulary->descriptors.count; d++) {
            const Part *other = &vocabulary->parts.items[vocabulary->descriptors.items[d].part];
            memcpy(builder->cells, base.cells, builder->words * sizeof(uint64_t));
            bits_and(builder->cells, other->cells, builder->words);
            add_part(builder, &base, d);
        }
    }
}

static bool refuse(const Attribute *attribute, uint32_t k, Diagnostics *diagnostics) {
    return report_error(diagnostics, attribute->where,
                        "'%s' has too many %s for clauses of %u literal%s; leave it out with "
                        "--ignore%s",
                        attribute->name, attribute->kind == ATTRIBUTE_NUMBER ? "cuts" : "values", k,
                        plural(k), k > 1 ? ", or lower --max-premise" : "");
}

// `conditions` are the descriptors of one attribute.
static bool add_axis(Vocabulary *vocabulary, const Condition *conditions, uint32_t count,
                     uint32_t k, Diagnostics *diagnostics) {
    const Attribute *attribute = attribute_at(vocabulary->system, conditions->attribute);
    const uint32_t cell_count =
        attribute->kind == ATTRIBUTE_NUMBER ? attribute->cuts.count + 1 : attribute->leaf_count;
    vocabulary->bytes += estimate_bytes(attribute, cell_count, k);
    if (cell_count > MAX_CLAUSE_CELLS || vocabulary->bytes > MAX_CLAUSE_PART_BYTES)
        return refuse(attribute, k, diagnostics);
    AxisBuilder builder = {.vocabulary = vocabulary,
                           .attribute = attribute,
                           .axis = {.attribute = conditions->attribute,
                                    .cell_count = cell_count,
                                    .leaf_count = attribute->leaf_count,
                                    .first_part = vocabulary->parts.count,
                                    .first_descriptor = vocabulary->descriptors.count},
                           .words = bits_words(cell_count)};
    // `= v` first: where two descriptors are the same set, it reads best.
    for (uint32_t i = 0; i < count; i++)
        if (conditions[i].op != OP_NOT_EQUAL)
            add_descriptor(&builder, conditions[i]);
    for (uint32_t i = 0; i < count; i++)
        if (conditions[i].op == OP_EQUAL)
            add_descriptor(&builder, (Condition){.attribute = conditions[i].attribute,
                                                 .op = OP_NOT_EQUAL,
                                                 .value = conditions[i].value});
    add_intersections(&builder, k);
    builder.axis.end_part = vocabulary->parts.count;
    builder.axis.end_descriptor = vocabulary->descriptors.count;
    if (builder.axis.end_part > builder.axis.first_part)
        LIST_PUSH(&vocabulary->pool, &vocabulary->axes, builder.axis);
    return !vocabulary->pool.failed || report_out_of_memory(diagnostics);
}

bool vocabulary_build(Vocabulary *vocabulary, const RuleSystem *system, const bool *describes,
                      uint32_t k, Diagnostics *diagnostics) {
    vocabulary->system = system;
    ConditionList list = {0};
    if (!descriptors_list(system, false, &vocabulary->pool, &list))
        return report_out_of_memory(diagnostics);
    for (uint32_t first = 0, end = 0; first < list.count; first = end) {
        const uint32_t attribute = list.items[first].attribute;
        while (end < list.count && list.items[end].attribute == attribute)
            end++;
        if (describes[attribute] &&
            !add_axis(vocabulary, list.items + first, end - first, k, diagnostics))
            return false;
    }
    return true;
}
