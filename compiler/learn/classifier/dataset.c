// Chooses the rows of a dataset, and builds its panels.
#include "compiler/learn/classifier/dataset.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    MOST_SCORES = 1 << 26, // rows times classes
    NEAR_FEATURES = 100,
    THREADED_WORK = 3000000,
};

static uint64_t rows_under_quota(const Dataset *data, uint32_t quota) {
    uint64_t rows = 0;
    LIST_FOR_EACH (const Class, class, &data->classes)
        rows += smaller(class->examples, quota);
    return rows;
}

// The most rows that each class may keep: large classes are thinned, and rare ones stay whole.
static uint32_t class_quota(const Dataset *data, uint32_t most_rows) {
    uint32_t low = 1, high = most_rows;
    while (low < high) {
        const uint32_t middle = high - (high - low) / 2;
        if (rows_under_quota(data, middle) <= most_rows)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// Returns the class of each value of the goal.
static uint32_t *find_classes(Dataset *data) {
    const Task *task = data->task;
    const uint32_t leaves = attribute_at(task->system, task->goal)->leaf_count;
    uint32_t *tally = POOL_NEW(&data->pool, uint32_t, leaves);
    if (!tally)
        return NULL;
    for (uint32_t example = 0; example < task->example_count; example++)
        if (task->labels[example] != NO_INDEX)
            tally[task->labels[example]]++;
    for (uint32_t value = 0; value < leaves; value++) {
        const Class class = {.value = value, .examples = tally[value]};
        data->example_count += class.examples;
        tally[value] = data->classes.count;
        if (class.examples && !LIST_PUSH(&data->pool, &data->classes, class))
            return NULL;
    }
    return tally;
}

// Selection sampling: each example is kept with the odds that leave its class exactly full.
static bool place_rows(Dataset *data, const uint32_t *class_of_value) {
    const Task *task = data->task;
    struct {
        uint32_t seen, kept;
    } *progress = pool_alloc(&data->pool, data->classes.count, sizeof *progress);
    if (!progress)
        return false;
    Random random = {0};
    for (uint32_t example = 0; example < task->example_count; example++) {
        if (task->labels[example] == NO_INDEX)
            continue;
        const uint32_t k = class_of_value[task->labels[example]];
        const Class *class = &data->classes.items[k];
        const uint32_t left = class->examples - progress[k].seen++;
        if (random_below(&random, left) < class_rows(class) - progress[k].kept)
            data->examples[class->first + progress[k].kept++] = example;
    }
    return true;
}

static void weigh_rows(Dataset *data) {
    LIST_FOR_EACH (const Class, class, &data->classes) {
        const double share = data->task->options->balance
                                 ? 1.0 / data->classes.count
                                 : (double)class->examples / data->example_count;
        for (uint32_t row = class->first; row < class->end; row++)
            data->masses[row] = (float)(share * data->row_count / class_rows(class));
    }
}

bool dataset_choose_rows(Dataset *data, const Task *task, uint32_t most_rows) {
    *data = (Dataset){.task = task, .kernel = kernel_resolve(task->options->kernel)};
    const uint32_t *class_of_value = find_classes(data);
    if (!class_of_value || !data->classes.count)
        return class_of_value;
    const uint32_t quota = class_quota(data, smaller(most_rows, MOST_SCORES / data->classes.count));
    LIST_FOR_EACH (Class, class, &data->classes) {
        class->first = data->row_count;
        class->end = data->row_count += smaller(class->examples, quota);
    }
    data->threads = options_threads(task->options);
    data->words = block_words(data->row_count);
    data->examples = POOL_NEW(&data->pool, uint32_t, data->words * 64);
    data->masses = POOL_NEW(&data->pool, float, data->words * 64);
    if (data->pool.failed)
        return false;
    weigh_rows(data);
    return place_rows(data, class_of_value);
}

double dataset_choice(const Dataset *data) {
    return steady_log(data->descriptor_count + 2.0);
}

uint32_t dataset_threads(const Dataset *data, uint32_t passes) {
    const uint64_t cells = (uint64_t)data->row_count * data->task->attributes.count;
    return cells * passes < THREADED_WORK ? 1 : data->threads;
}

static void fill_panel(const Dataset *data, Panel *panel) {
    const Feature *first = data->features.items + panel->first_feature;
    const Feature *end = data->features.items + panel->end_feature;
    uint16_t *entries = panel->entries;
    uint32_t count = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        for (const Feature *feature = first; feature < end; feature++) {
            const uint32_t bin = feature->bins[row];
            entries[count] = (uint16_t)(feature->first_slot + bin);
            count += bin != feature->usual_bin;
        }
        for (uint32_t i = 0; i < ENTRY_GROUP; i++)
            entries[count + i] = (uint16_t)(panel->slot_count + i);
        count += -count % ENTRY_GROUP;
        for (; count < panel->starts[row] + panel->least_entries; count++)
            entries[count] = (uint16_t)(panel->slot_count + count % ENTRY_GROUP);
        panel->starts[row + 1] = count;
    }
}

// Pearson's chi-squared of bins against classes, in standard deviations above chance.
static double measure_relevance(const Dataset *data, const Feature *feature) {
    double in_bin[MAX_BINS] = {0}, squares[MAX_BINS] = {0};
    LIST_FOR_EACH (const Class, class, &data->classes) {
        uint32_t tally[MAX_BINS] = {0};
        for (uint32_t row = class->first; row < class->end; row++)
            tally[feature->bins[row]]++;
        for (uint32_t bin = 0; bin < feature->bin_count; bin++) {
            in_bin[bin] += tally[bin];
            squares[bin] += (double)tally[bin] * tally[bin] / class_rows(class);
        }
    }
    double dependence = -1, bins = 0;
    for (uint32_t bin = 0; bin < feature->bin_count; bin++) {
        dependence += in_bin[bin] > 0 ? squares[bin] / in_bin[bin] : 0;
        bins += in_bin[bin] > 0;
    }
    const double freedom = (bins - 1) * (data->classes.count - 1);
    return (dependence * data->row_count - freedom) / sqrt(2 * freedom + 1);
}

static int compare_relevance(const void *a, const void *b) {
    const Feature *x = a, *y = b;
    if (x->relevance != y->relevance)
        return x->relevance > y->relevance ? -1 : 1;
    return x->serial < y->serial ? -1 : 1;
}

// Puts the features of a wide table in order of relevance, and returns how many are near.
static uint32_t rank_features(Dataset *data) {
    const uint32_t count = data->features.count;
    const uint32_t near = NEAR_FEATURES + 4 * data->classes.count + count / 50;
    if (count < 2 * near)
        return count;
#pragma omp parallel for num_threads(dataset_threads(data, 5))
    for (uint32_t i = 0; i < count; i++) {
        data->features.items[i].relevance = measure_relevance(data, &data->features.items[i]);
        data->features.items[i].serial = i;
    }
    qsort(data->features.items, count, sizeof(Feature), compare_relevance);
    return near;
}

bool dataset_add_panels(Dataset *data) {
    const uint32_t near_features = rank_features(data);
    for (uint32_t next = 0; next < data->features.count;) {
        Panel panel = {.first_feature = next};
        size_t entries = 0;
        for (; next < data->features.count; next++) {
            Feature *feature = &data->features.items[next];
            if (panel.slot_count + feature->bin_count + ENTRY_GROUP > PANEL_SLOTS ||
                (next == near_features && panel.slot_count))
                break;
            feature->first_slot = panel.slot_count;
            panel.slot_count += feature->bin_count;
            entries += feature->unusual_rows;
        }
        panel.end_feature = next;
        data->near_panels += next <= near_features;
        // Where rows are short, giving most of them one length spares a mispredicted branch each.
        const uint32_t typical = (uint32_t)(entries * 11 / 10 / data->row_count) + 1;
        panel.least_entries = typical <= 24 ? typical + -typical % ENTRY_GROUP : 0;
        entries += ((size_t)data->row_count + 1) * (ENTRY_GROUP + panel.least_entries);
        panel.starts = POOL_NEW(&data->pool, uint32_t, data->row_count + 1);
        panel.entries = POOL_NEW(&data->pool, uint16_t, entries);
        if (!LIST_PUSH(&data->pool, &data->panels, panel) || data->pool.failed)
            return false;
    }
#pragma omp parallel for schedule(dynamic) num_threads(dataset_threads(data, 5))
    for (uint32_t i = 0; i < data->panels.count; i++)
        fill_panel(data, &data->panels.items[i]);
    return true;
}
