#include "backends/common/partition.h"

#include <math.h>
#include <string.h>

// A number in the cell; not finite if it holds none.
static double number_in(const Attribute *declared, const PlanAttribute *attribute, uint32_t cell) {
    const NumberList *points = &attribute->points;
    if (cell % 2 || !points->count)
        return points->count ? points->items[cell / 2] : 0;
    const double low = cell ? points->items[cell / 2 - 1] : -INFINITY;
    const double high = cell / 2 < points->count ? points->items[cell / 2] : INFINITY;
    const double tries[] = {floor(low) + 1, ceil(high) - 1, low / 2 + high / 2,
                            nextafter(low, high), nextafter(high, low)};
    for (size_t i = 0; i < (declared->is_date ? 2 : COUNT_OF(tries)); i++)
        if (low < tries[i] && tries[i] < high)
            return tries[i];
    return NAN;
}

// Gives two cells one part if no test tells them apart. `renamed` has room for two for each cell.
static void split_cells(const Plan *plan, const PlanAttribute *attribute, uint32_t *parts,
                        uint32_t *renamed) {
    LIST_FOR_EACH (const uint32_t, test, &attribute->tests) {
        memset(renamed, 0xFF, 2 * (size_t)attribute->cell_count * sizeof *renamed);
        for (uint32_t cell = 0, count = 0; cell < attribute->cell_count; cell++) {
            uint32_t *part =
                &renamed[2 * parts[cell] + cells_have(plan->tests.items[*test].cells, cell)];
            if (*part == NO_INDEX)
                *part = count++;
            parts[cell] = *part;
        }
    }
}

bool partition_build(Partition *partition, const Plan *plan, uint32_t attribute, bool as_intervals,
                     Pool *pool) {
    const Attribute *declared = attribute_at(plan->system, attribute);
    const PlanAttribute *planned = &plan->attributes[attribute];
    const bool is_number = declared->kind == ATTRIBUTE_NUMBER;
    uint32_t *parts = POOL_NEW(pool, uint32_t, planned->cell_count);
    uint32_t *class_of_part = POOL_NEW(pool, uint32_t, 2 * (size_t)planned->cell_count);
    *partition = (Partition){.class_of_cell = POOL_NEW(pool, uint32_t, planned->cell_count)};
    if (pool->failed)
        return false;
    split_cells(plan, planned, parts, class_of_part);
    memset(class_of_part, 0xFF, planned->cell_count * sizeof *class_of_part);
    for (uint32_t cell = 0; cell < planned->cell_count; cell++) {
        const Datum datum = is_number ? (Datum){.number = number_in(declared, planned, cell)}
                                      : (Datum){.value = cell};
        uint32_t *place = &class_of_part[parts[cell]];
        if (as_intervals && is_number && cell && parts[cell] != parts[cell - 1])
            *place = NO_INDEX;
        if (*place == NO_INDEX && isfinite(datum.number) &&
            LIST_PUSH(pool, &partition->classes, (CellClass){.datum = datum}))
            *place = partition->classes.count - 1;
        if (*place != NO_INDEX)
            (void)LIST_PUSH(pool, &partition->classes.items[*place].cells, cell);
        partition->class_of_cell[cell] = *place;
    }
    return !pool->failed;
}
