#include "compiler/learn/classifier/dataset.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"
#include "support/radix.h"
#include "support/random.h"

enum { MOST_SCORES = 1 << 25, THREADED_WORK = 100000 };
#define LEAST_MASS 1e-15 // beside the heaviest row, so that no class weighs nothing

// Lists the classes that occur, and returns the class of each leaf.
static uint32_t *find_classes(Dataset *data) {
    const Task *task = data->task;
    const uint32_t leaves = attribute_at(task->system, task->goal)->leaf_count;
    uint32_t *of_leaf = POOL_NEW(&data->pool, uint32_t, leaves);
    for (uint32_t example = 0; of_leaf && example < task->example_count; example++)
        if (task->labels[example] != NO_INDEX)
            of_leaf[task->labels[example]]++;
    for (uint32_t leaf = 0; of_leaf && leaf < leaves; leaf++) {
        const uint32_t examples = of_leaf[leaf];
        of_leaf[leaf] = examples ? data->classes.count : NO_INDEX;
        data->example_count += examples;
        if (examples &&
            !LIST_PUSH(&data->pool, &data->classes, (Class){leaf, .examples = examples}))
            return NULL;
    }
    return of_leaf;
}

// The most rows that one class may have, so that rare classes stay whole.
static uint32_t class_quota(const Dataset *data, uint32_t most_rows) {
    uint32_t low = 1, high = data->example_count;
    while (low < high) {
        const uint32_t quota = high - (high - low) / 2;
        uint64_t rows = 0;
        LIST_FOR_EACH (const Class, class, &data->classes)
            rows += smaller(class->examples, quota);
        if (rows <= most_rows)
            low = quota;
        else
            high = quota - 1;
    }
    return low;
}

// A power of two near the greatest weight, in which single precision can hold any of them.
static double weight_unit(const Task *task) {
    double greatest = 0;
    for (uint32_t example = 0; example < task->example_count; example++)
        if (task->labels[example] != NO_INDEX && task_weight(task, example) > greatest)
            greatest = task_weight(task, example);
    return ldexp(1, ilogb(greatest));
}

// Selection sampling: each example is taken with the chance that fills its class's quota exactly.
static void place_rows(Dataset *data, const uint32_t *of_leaf, Class *left) {
    const Task *task = data->task;
    const double unit = weight_unit(task);
    Random random = {0};
    for (uint32_t example = 0, row = 0; example < task->example_count; example++) {
        if (task->labels[example] == NO_INDEX)
            continue;
        const uint32_t k = of_leaf[task->labels[example]];
        if (random_below(&random, left[k].examples--) >= left[k].rows)
            continue;
        left[k].rows--;
        const Class *class = &data->classes.items[k];
        data->examples[row] = example;
        data->classes_of[row] = k;
        bits_add(class->members, row);
        data->masses[row] = (float)(fmax(LEAST_MASS, task_weight(task, example) / unit) *
                                    class->examples / class->rows);
        if (data->logit_count > 1 || k == 1)
            data->labels[(data->logit_count > 1 ? k : 0) * padded_rows(data) + row] = 1;
        row++;
    }
}

static void place_evidence(Dataset *data, const uint32_t *of_leaf) {
    uint32_t row = 0;
    LIST_FOR_EACH (const Evidence, evidence, &data->task->evidence) {
        while (row + 1 < data->row_count && data->examples[row] < evidence->example)
            row++;
        const uint32_t k = of_leaf[evidence->value];
        if (k == NO_INDEX || data->examples[row] != evidence->example)
            continue;
        if (data->logit_count > 1)
            data->evidence[k * padded_rows(data) + row] += (float)evidence->weight;
        else
            data->evidence[row] += (float)(k ? evidence->weight : -evidence->weight);
    }
}

bool dataset_choose_rows(Dataset *data, const Task *task) {
    *data = (Dataset){.task = task, .kernel = kernel_resolve(task->options->kernel)};
    const uint32_t *of_leaf = find_classes(data), classes = data->classes.count;
    if (!of_leaf || !classes)
        return of_leaf;
    const uint32_t quota =
        class_quota(data, smaller(size_of(data)->most_rows, MOST_SCORES / classes));
    LIST_FOR_EACH (Class, class, &data->classes)
        data->row_count += class->rows = smaller(class->examples, quota);
    data->words = bits_words(data->row_count);
    data->logit_count = classes > 2 ? classes : 1;
    Pool *pool = &data->pool;
    const size_t rows = padded_rows(data);
    data->all_rows = POOL_NEW(pool, uint64_t, data->words);
    data->examples = POOL_NEW(pool, uint32_t, rows);
    data->classes_of = POOL_NEW(pool, uint32_t, rows);
    data->masses = POOL_NEW(pool, float, rows);
    data->labels = POOL_NEW(pool, float, rows * data->logit_count);
    data->evidence = task->evidence.count ? POOL_NEW(pool, float, rows * data->logit_count) : NULL;
    LIST_FOR_EACH (Class, class, &data->classes)
        class->members = POOL_NEW(pool, uint64_t, data->words);
    Class *left = pool_copy(pool, data->classes.items, classes, sizeof *left);
    if (pool->failed)
        return false;
    bits_add_range(data->all_rows, 0, data->row_count);
    place_rows(data, of_leaf, left);
    place_evidence(data, of_leaf);
    return true;
}

uint64_t *dataset_fingerprints(const Dataset *data, Pool *pool) {
    uint64_t *prints = POOL_NEW(pool, uint64_t, data->row_count);
    LIST_FOR_EACH (const Feature, feature, &data->features)
        for (uint32_t row = 0; prints && row < data->row_count; row++)
            prints[row] = random_bits(&(Random){prints[row] + feature->levels[row]});
    return prints;
}

// Whether the weights count examples, as in a contingency table: they are whole, and most rows have
// a twin of another class.
static bool weights_are_counts(Dataset *data) {
    const uint64_t *prints = dataset_fingerprints(data, &data->pool);
    SortItem *order = POOL_NEW(&data->pool, SortItem, data->row_count);
    for (uint32_t row = 0; !data->pool.failed && row < data->row_count; row++) {
        const double weight = task_weight(data->task, data->examples[row]);
        if (weight != floor(weight))
            return false;
        order[row] = (SortItem){prints[row], row};
    }
    data->pool.failed = data->pool.failed || !radix_sort(order, data->row_count);
    uint32_t twinned = 0;
    for (uint32_t first = 0, end = 0; !data->pool.failed && first < data->row_count; first = end) {
        bool mixed = false;
        for (; end < data->row_count && order[end].key == order[first].key; end++)
            mixed |= data->classes_of[order[end].index] != data->classes_of[order[first].index];
        twinned += mixed && end - first <= TWINS_PER_CLASS * data->classes.count ? end - first : 0;
    }
    return 2 * (uint64_t)twinned >= data->row_count;
}

// Other weights say only how much each row matters. They are scaled to sum to Kish's effective
// sample size, so that their unit changes nothing, and large ones do not pass for much evidence.
bool dataset_scale_masses(Dataset *data) {
    double sum = 0, squares = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        sum += data->masses[row];
        squares += (double)data->masses[row] * data->masses[row];
    }
    const double scale = data->task->weights && weights_are_counts(data)
                             ? fmin(weight_unit(data->task), MOST_MASS / sum)
                             : sum / squares;
    for (uint32_t row = 0; row < data->row_count; row++) {
        data->masses[row] = (float)(data->masses[row] * scale);
        data->classes.items[data->classes_of[row]].mass += data->masses[row];
    }
    data->mass = sum * scale;
    return !data->pool.failed;
}

double null_loss(const Dataset *data) {
    double loss = 0;
    LIST_FOR_EACH (const Class, class, &data->classes)
        loss -= class->mass * steady_log(class->mass / data->mass);
    return loss;
}

double absent_lead(const Dataset *data) {
    const uint32_t absent =
        attribute_at(data->task->system, data->task->goal)->leaf_count - data->classes.count;
    return absent ? steady_log(2 * data->mass * absent) : 0;
}

uint32_t dataset_threads(const Dataset *data, uint32_t passes) {
    const uint64_t cells = (uint64_t)data->row_count * data->task->attributes.count;
    return cells * passes < THREADED_WORK ? 1 : options_threads(data->task->options);
}
