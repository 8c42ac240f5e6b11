#include "compiler/learn/classifier/counts.h"

#include "compiler/learn/classifier/lanes.h"

static bool passes(const Filter *filter, size_t example) {
    if (!filter->column->is_number)
        return filter->accepted[filter->column->values.items[example] + 1];
    const double number = filter->column->numbers.items[example];
    return filter->unknown ? isnan(number) : (number >= filter->low) & (number <= filter->high);
}

static uint64_t numbers_in_range(const double *numbers, double low, double high) {
    uint64_t word = 0;
    for (uint32_t lane = 0; lane < 64; lane += VECTOR_WORDS)
        word |= (uint64_t)doubles_within(doubles_load(numbers + lane), low, high) << lane;
    return word;
}

static uint64_t values_in_mask(const uint32_t *values, uint32_t mask) {
    uint64_t word = 0;
    for (uint32_t lane = 0; lane < 64; lane += WIDTH) {
        const Unsigneds places = (Unsigneds)floats_load(values + lane) % MASK_VALUES;
        word |= (uint64_t)lanes_mask((mask >> places & 1) != 0) << lane;
    }
    return word;
}

void KERNEL_NAME(apply_filter)(const Filter *filter, uint32_t first, uint32_t end, uint64_t *rows,
                               size_t words) {
    const Column *column = filter->column;
    for (size_t i = 0; i < words; i++) {
        const size_t start = first + i * 64;
        const bool whole = rows[i] && start + 64 <= end;
        if (whole && filter->masked)
            rows[i] &= values_in_mask(column->values.items + start, filter->mask);
        else if (whole && column->is_number && !filter->unknown)
            rows[i] &= numbers_in_range(column->numbers.items + start, filter->low, filter->high);
        else
            for (uint64_t word = rows[i]; word; word &= word - 1)
                rows[i] ^= passes(filter, start + (size_t)__builtin_ctzll(word)) ? 0 : word & -word;
    }
}
