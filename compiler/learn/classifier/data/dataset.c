#include "compiler/learn/classifier/data/dataset.h"

#include "compiler/learn/classifier/data/numeric.h"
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

static bool allocate_rows(Dataset *data) {
    Pool *pool = &data->pool;
    data->words = bits_words(data->row_count);
    const size_t rows = padded_rows(data);
    data->all_rows = POOL_NEW(pool, uint64_t, data->words);
    data->examples = POOL_NEW(pool, uint32_t, rows);
    data->classes_of = POOL_NEW(pool, uint32_t, rows);
    data->masses = POOL_NEW(pool, float, rows);
    data->labels = POOL_NEW(pool, float, rows * data->logit_count);
    if (data->task->evidence.count)
        data->evidence = POOL_NEW(pool, float, rows * data->logit_count);
    LIST_FOR_EACH (Class, class, &data->classes)
        class->members = POOL_NEW(pool, uint64_t, data->words);
    if (!pool->failed)
        bits_add_range(data->all_rows, 0, data->row_count);
    return !pool->failed;
}

static void place_row(Dataset *data, uint32_t row, uint32_t example, uint32_t class, float mass) {
    data->examples[row] = example;
    data->classes_of[row] = class;
    data->masses[row] = mass;
    bits_add(data->classes.items[class].members, row);
    if (data->logit_count > 1 || class == 1)
        data->labels[(data->logit_count > 1 ? class : 0) * padded_rows(data) + row] = 1;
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
        const double weight = fmax(LEAST_MASS, task_weight(task, example) / unit);
        place_row(data, row++, example, k, (float)(weight * class->examples / class->rows));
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
    data->whole_rows = data->row_count;
    data->logit_count = classes > 2 ? classes : 1;
    Class *left = pool_copy(&data->pool, data->classes.items, classes, sizeof *left);
    if (!allocate_rows(data))
        return false;
    place_rows(data, of_leaf, left);
    place_evidence(data, of_leaf);
    return true;
}

static void scale_masses(Dataset *data, double scale) {
    double sum = 0;
    LIST_FOR_EACH (Class, class, &data->classes)
        class->mass = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        sum += data->masses[row];
        data->masses[row] = (float)(data->masses[row] * scale);
        data->classes.items[data->classes_of[row]].mass += data->masses[row];
    }
    data->mass = sum * scale;
}

static uint16_t *select_column(Dataset *part, const uint16_t *column, const uint32_t *rows) {
    uint16_t *own = POOL_NEW(&part->pool, uint16_t, padded_rows(part));
    for (uint32_t row = 0; own && row < part->row_count; row++)
        own[row] = column[rows[row]];
    return own;
}

bool dataset_select(Dataset *part, const Dataset *whole, const uint32_t *rows, uint32_t count,
                    const float *chances) {
    *part = *whole;
    part->pool = (Pool){0};
    part->by_row = (RowSlots){0};
    part->row_count = count;
    part->classes.items =
        pool_copy(&part->pool, whole->classes.items, whole->classes.count, sizeof(Class));
    part->features.items =
        pool_copy(&part->pool, whole->features.items, whole->features.count, sizeof(Feature));
    if (!allocate_rows(part))
        return false;
    LIST_FOR_EACH (Class, class, &part->classes)
        class->rows = 0;
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t source = rows[row], k = whole->classes_of[source];
        place_row(part, row, whole->examples[source], k, whole->masses[source] / chances[source]);
        part->classes.items[k].rows++;
        for (uint32_t logit = 0; whole->evidence && logit < whole->logit_count; logit++)
            part->evidence[logit * padded_rows(part) + row] =
                whole->evidence[logit * padded_rows(whole) + source];
    }
    scale_masses(part, 1);
    LIST_FOR_EACH (Feature, feature, &part->features) {
        const bool binned = feature->bins != feature->levels;
        feature->levels = select_column(part, feature->levels, rows);
        feature->bins = binned ? select_column(part, feature->bins, rows) : feature->levels;
    }
    return !part->pool.failed;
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

void dataset_discount(Dataset *data) {
    double sum = 0, squares = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        sum += data->masses[row];
        squares += (double)data->masses[row] * data->masses[row];
    }
    scale_masses(data, sum / squares);
}

// Other weights say only how much each row matters. They are discounted, so that their unit changes
// nothing, and large ones do not pass for much evidence.
bool dataset_scale_masses(Dataset *data) {
    if (data->task->weights && weights_are_counts(data)) {
        scale_masses(data, 1);
        scale_masses(data, fmin(weight_unit(data->task), MOST_MASS / data->mass));
    } else {
        dataset_discount(data);
    }
    data->tall = fmin(data->row_count, data->mass) >= TALL_ROWS;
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
