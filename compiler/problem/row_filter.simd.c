#include "compiler/problem/row_filter.h"

#include "support/bits.h"
#include "support/vector.h"

typedef double NumberLanes __attribute__((vector_size(sizeof(Vector))));
typedef uint32_t ValueLanes __attribute__((vector_size(sizeof(Vector) / 2)));

// This and the next two test 64 cells.
static uint64_t numbers_within(const double *numbers, double low, double high) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < 64; lane += VECTOR_WORDS) {
        NumberLanes lanes;
        memcpy(&lanes, numbers + lane, sizeof lanes);
        word |= (uint64_t)vector_nonzero_words((Vector)((lanes >= low) & (lanes <= high))) << lane;
    }
    return word;
}

static uint64_t numbers_passing(const RowFilter *filter, const double *numbers) {
    uint64_t word = numbers_within(numbers, filter->low, filter->high);
    if (!isnan(filter->hole))
        word &= ~numbers_within(numbers, filter->hole, filter->hole);
    return filter->inverted ? ~word : word;
}

static uint64_t values_passing(const RowFilter *filter, const uint32_t *values) {
    uint64_t word = 0;
    if (filter->unknown > LAST_BIT) {
        for (uint32_t lane = 0; lane < 64; lane++) {
            const uint32_t place = values[lane] < filter->unknown ? values[lane] : filter->unknown;
            word |= (uint64_t)bits_has(filter->accepted, place) << lane;
        }
        return word;
    }
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < 64; lane += VECTOR_WORDS) {
        ValueLanes lanes;
        memcpy(&lanes, values + lane, sizeof lanes);
        const Vector places = __builtin_convertvector(lanes & LAST_BIT, Vector);
        word |= (uint64_t)vector_nonzero_words(*filter->accepted >> places & 1) << lane;
    }
    return word;
}

// The column's last cells are copied, so that no vector reads past it.
static uint64_t last_passing(const RowFilter *filter, size_t first, size_t count) {
    if (filter->column->is_number) {
        double numbers[64] = {0};
        memcpy(numbers, filter->column->numbers.items + first, count * sizeof *numbers);
        return numbers_passing(filter, numbers);
    }
    uint32_t values[64] = {0};
    memcpy(values, filter->column->values.items + first, count * sizeof *values);
    return values_passing(filter, values);
}

void KERNEL_NAME(filter_rows)(const RowFilter *filter, uint32_t first, uint32_t end,
                              uint64_t *rows) {
    const Column *column = filter->column;
    for (size_t start = first; start < end; start += 64, rows++) {
        if (!*rows)
            continue;
        if (end - start < 64)
            *rows &= last_passing(filter, start, end - start);
        else if (column->is_number)
            *rows &= numbers_passing(filter, column->numbers.items + start);
        else
            *rows &= values_passing(filter, column->values.items + start);
    }
}
