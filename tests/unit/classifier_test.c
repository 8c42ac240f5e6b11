// The classifier's histograms and kernels against plain loops.
#include "tests/support/unit.h"

#include "compiler/learn/classifier/propose/histogram.h"
#include "support/bits.h"
#include "support/random.h"

#include <math.h>

enum { TRIALS = 60, MOST_ROWS = 5000, WORDS = MOST_ROWS / 64 + BLOCK_WORDS, FEATURES = 11 };

static Kernel kernel_of(uint32_t trial) {
    return kernel_resolve((Kernel)(KERNEL_PORTABLE + trial % 3));
}

// Of any density.
static void random_rows(Random *random, uint64_t *rows, uint32_t count) {
    const double share = pow(random_unit(random), 3) * 1.2;
    memset(rows, 0, WORDS * sizeof *rows);
    for (uint32_t row = 0; row < count; row++)
        if (random_unit(random) < share)
            bits_add(rows, row);
}

static void rows_are_listed_and_packed(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        Random random = {trial};
        const uint32_t count = 1 + random_below(&random, MOST_ROWS);
        uint64_t kept[WORDS], rows[WORDS], packed[WORDS];
        uint32_t list[MOST_ROWS + LIST_SLACK], place = 0;
        random_rows(&random, kept, count);
        random_rows(&random, rows, count);
        const size_t words = bits_words(count);
        const uint32_t listed = KERNEL_PICK(kernel_of(trial), list_rows)(list, kept, words);
        KERNEL_PICK(kernel_of(trial), pack_rows)(packed, rows, kept, words);
        BITS_FOR_EACH (row, kept, words) {
            assert_int_equal(list[place], row);
            assert_int_equal(bits_has(packed, place++), bits_has(rows, row));
        }
        assert_int_equal(listed, place);
        assert_int_equal(bits_next(packed, bits_words(place), place), UINT32_MAX);
    }
}

static double merit_of_sums(Sums sums, const ScoreTest *test) {
    const double pros = (uint32_t)sums, cons = (uint32_t)(sums >> 32), gross = pros + cons;
    if (!test)
        return pros - cons;
    const double excess = test->sign * (pros - cons - test->lean * gross);
    return excess * fabs(excess) / (gross * (1 - gross / test->parent) + test->damping);
}

static void check_cuts(Kernel kernel, const Sums *bins, uint32_t count, Sums known,
                       const ScoreTest *test) {
    Cuts cuts;
    KERNEL_PICK(kernel, find_cuts)(&cuts, bins, count, known, test);
    for (int side = 0; side < 2; side++) {
        double top = -INFINITY;
        Sums below = 0;
        for (uint32_t bin = 1; bin + 1 < count; bin++) {
            below += bins[bin];
            const Sums own = side ? known - below : below;
            if (!test || (below && below != known))
                top = fmax(top, merit_of_sums(own, test));
            if (bin == cuts.bins[side])
                assert_int_equal(cuts.sums[side], own);
        }
        assert_int_equal(cuts.bins[side] == 0, top == -INFINITY);
        if (cuts.bins[side])
            assert_true(merit_of_sums(cuts.sums[side], test) >= top - 1e-4 * fabs(top));
    }
}

static void the_best_cuts_are_found(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 20 * TRIALS; trial++) {
        Random random = {trial};
        const uint32_t count = 2 + random_below(&random, trial % 2 ? 20 : MOST_SCALE_BINS - 1);
        Sums bins[MOST_SCALE_BINS + SPARE_SLOTS], known = 0;
        for (uint32_t bin = 0; bin < COUNT_OF(bins); bin++) {
            const Sums amounts = random_bits(&random) & UINT64_C(0xFFFFF000FFFFF);
            // What lies past the last bin must not matter.
            bins[bin] = bin >= count ? random_bits(&random) : amounts * random_below(&random, 2);
            known += bin && bin < count ? bins[bin] : 0;
        }
        const int32_t parent = (int32_t)((uint32_t)known + (known >> 32)) + 1000000;
        const ScoreTest test = {parent, trial & 4 ? 1 : -1, 0.125F, 1 / (float)parent, 5000};
        check_cuts(kernel_of(trial), bins, count, known, NULL);
        check_cuts(kernel_of(trial), bins, count, known, &test);
    }
}

static void random_dataset(Dataset *data, Random *random, Kernel kernel) {
    const uint32_t rows = 1 + random_below(random, MOST_ROWS);
    *data = (Dataset){.kernel = kernel, .row_count = rows, .words = bits_words(rows)};
    for (uint32_t i = 0; i < FEATURES; i++) {
        const uint32_t count = 2 + random_below(random, 40);
        const Feature feature = {.bins = POOL_NEW(&data->pool, uint16_t, rows),
                                 .bin_count = count,
                                 .first_slot = data->slot_count,
                                 .usual_bin = i % 3 ? random_below(random, count) : NO_INDEX};
        for (uint32_t row = 0; row < rows; row++)
            feature.bins[row] =
                (uint16_t)(i % 3 && random_below(random, 3) ? feature.usual_bin
                                                            : random_below(random, count));
        data->slot_count += count;
        assert_true(LIST_PUSH(&data->pool, &data->features, feature));
    }
}

static void check_histogram(const Dataset *data, const Histogram *histogram, const uint64_t *rows) {
    const RowSample *sample = histogram->sample;
    LIST_FOR_EACH (const uint32_t, index, histogram->features) {
        const Feature *feature = &data->features.items[*index];
        Sums bins[64] = {0}, total = 0;
        BITS_FOR_EACH (row, rows, data->words) {
            const Sums amount =
                bits_has(sample->rows, row) * (sample->pros[row] | (Sums)sample->cons[row] << 32);
            bins[feature->bins[row]] += amount;
            total += amount;
        }
        assert_int_equal(histogram->total, total);
        assert_memory_equal(histogram->slots + feature->first_slot, bins,
                            feature->bin_count * sizeof *bins);
    }
}

static void a_histogram_is_the_same_however_it_was_reached(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        Random random = {trial};
        Dataset data;
        random_dataset(&data, &random, kernel_of(trial));
        if (trial % 4)
            dataset_list_slots(&data);
        IndexList features = {0};
        for (uint32_t i = 0; i < FEATURES; i++)
            if (trial % 2 || random_below(&random, 2))
                assert_true(LIST_PUSH(&data.pool, &features, i));
        RowSample sample;
        Histogram histogram;
        Filler filler;
        sample_start(&sample, &data.pool, &data);
        histogram_start(&histogram, &data.pool, &data);
        filler_start(&filler, &data.pool, &data);
        float *values = POOL_NEW(&data.pool, float, padded_rows(&data));
        for (uint32_t row = 0; row < data.row_count; row++)
            values[row] = (float)(2 * random_unit(&random) - 1);
        uint64_t rows[WORDS], flipped[WORDS];
        random_rows(&random, rows, data.row_count);
        for (uint32_t step = 0; step < 12; step++) {
            if (step % 6 == 0) {
                sample_rows(&data, &sample, values, NULL, data.row_count, 10, step);
                histogram_reset(&histogram, &sample, &features);
            }
            random_rows(&random, flipped, data.row_count);
            for (size_t word = 0; word < data.words; word++)
                rows[word] ^= flipped[word];
            histogram_fill(&histogram, &filler, rows);
            check_histogram(&data, &histogram, rows);
        }
        pool_free(&data.pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_listed_and_packed),
        cmocka_unit_test(the_best_cuts_are_found),
        cmocka_unit_test(a_histogram_is_the_same_however_it_was_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
