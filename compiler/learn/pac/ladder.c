#include "compiler/learn/pac/ladder.h"

#include "runtime/flag.h"

static bool collect_numbers(void *context, const Datum *row, Location where) {
    (void)where;
    Ladders *ladders = context;
    PacTask *task = ladders->task;
    for (uint32_t a = 0; a < task->system->attributes.count; a++)
        if (task->describes[a] && attribute_lacks_cuts(attribute_at(task->system, a)) &&
            datum_is_known(row[a]) && !LIST_PUSH(&task->pool, &ladders->numbers[a], row[a].number))
            return report_out_of_memory(task->diagnostics);
    return true;
}

bool ladders_start(Ladders *ladders, PacTask *task) {
    const uint32_t count = task->system->attributes.count;
    *ladders = (Ladders){.task = task, .numbers = POOL_NEW(&task->pool, NumberList, count)};
    if (!ladders->numbers)
        return report_out_of_memory(task->diagnostics);
    if (!pac_task_visit(task, SIDE_POSITIVE, collect_numbers, ladders))
        return false;
    for (uint32_t a = 0; a < count; a++)
        numbers_sort_distinct(&ladders->numbers[a]);
    return true;
}

Datum ladder_floor(const Attribute *attribute) {
    if (attribute->kind == ATTRIBUTE_ORDERED)
        return (Datum){.value = 0};
    const uint32_t truth = flag_true_value(attribute);
    return truth == NO_INDEX ? UNKNOWN_DATUM : (Datum){.value = !truth};
}

static void add_number_rung(Ladders *ladders, uint32_t attribute, Operator op, double operand,
                            double number) {
    LIST_PUSH(&ladders->task->pool, &ladders->rungs,
              (Rung){{.number = number}, {.attribute = attribute, .op = op, .number = operand}});
}

static void raise_number(Ladders *ladders, uint32_t index, double number) {
    const Attribute *attribute = attribute_at(ladders->task->system, index);
    const NumberList *seen = &ladders->numbers[index], *cuts = &attribute->cuts;
    for (uint32_t i = 0; i < seen->count && seen->items[i] <= number; i++)
        add_number_rung(ladders, index, OP_GREATER_EQUAL, seen->items[i], seen->items[i]);
    // A round number just above each cut stands for its interval.
    for (uint32_t i = 0; i < cuts->count && cuts->items[i] < number; i++) {
        const double cut = cuts->items[i], above = nextafter(cut, INFINITY);
        const double top =
            fmin(floor(cut) + 1, i + 1 < cuts->count ? cuts->items[i + 1] : INFINITY);
        add_number_rung(ladders, index, OP_GREATER, cut, fmax(top, above));
    }
}

static void add_value_rung(Ladders *ladders, uint32_t attribute, Operator op, uint32_t value) {
    LIST_PUSH(&ladders->task->pool, &ladders->rungs,
              (Rung){{.value = value}, {.attribute = attribute, .op = op, .value = value}});
}

static void raise_groups(Ladders *ladders, uint32_t index, uint32_t value) {
    const uint32_t parent = attribute_at(ladders->task->system, index)->values.items[value].parent;
    if (parent != NO_INDEX)
        raise_groups(ladders, index, parent);
    add_value_rung(ladders, index, OP_EQUAL, value);
}

bool ladder_raise(Ladders *ladders, uint32_t index, Datum datum) {
    const Attribute *attribute = attribute_at(ladders->task->system, index);
    ladders->rungs.count = 0;
    if (!datum_is_known(datum) || datum.value == ladder_floor(attribute).value)
        return true;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        raise_number(ladders, index, datum.number);
    else if (attribute->kind != ATTRIBUTE_ORDERED)
        raise_groups(ladders, index, datum.value);
    else
        for (uint32_t value = 1; value <= datum.value; value++)
            add_value_rung(ladders, index, OP_GREATER_EQUAL, value);
    return !ladders->task->pool.failed;
}

bool ladder_is_below(const Attribute *attribute, Datum low, Datum high) {
    if (!datum_is_known(low) || !datum_is_known(high))
        return !datum_is_known(low);
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return low.number <= high.number;
    if (low.value == high.value || attribute->kind == ATTRIBUTE_ORDERED)
        return low.value <= high.value;
    const Value *wide = &attribute->values.items[low.value],
                *narrow = &attribute->values.items[high.value];
    return low.value > high.value && wide->first_leaf <= narrow->first_leaf &&
           narrow->last_leaf <= wide->last_leaf;
}
