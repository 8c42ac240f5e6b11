// Turns attributes into features.
#include "compiler/learn/classifier/data/dataset.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "compiler/learn/classifier/kernels/cuts.h"
#include "compiler/problem/descriptors.h"
#include "runtime/item.h"
#include "support/radix.h"

#include <assert.h>
#include <string.h>

enum { FEW_POSITIONS = 2048, FEW_SLOT_BITS = 14, USUAL_ROWS = 256 };

// What one thread needs to make a feature, kept from one to the next.
typedef struct Binner {
    const Dataset *data;
    Pool pool, scratch; // the first is for the features
    uint32_t *ids;      // for each row, which of the distinct positions it has
    double *positions, *shares;
    float *class_shares; // what a row of each class counts for, in cutting bins
    SortItem *order;
    uint32_t *slots, *ranks;
    unsigned slot_bits;
} Binner;

static double position_of(const Attribute *attribute, const Column *column, uint32_t example) {
    if (!column->is_number) {
        const uint32_t value = column->values.items[example];
        return value == NO_INDEX ? (double)NAN : value;
    }
    const double number = column->numbers.items[example];
    return attribute->cuts.count && !isnan(number) ? numbers_below(&attribute->cuts, number)
                                                   : number;
}

// Numbers the distinct positions from 1, through a hash table of 2^bits slots. NO_INDEX if there
// are more than `most`.
static uint32_t collect_positions(Binner *binner, const Feature *feature, unsigned bits,
                                  uint32_t most) {
    const Dataset *data = binner->data;
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    const Column *column = &data->task->columns[feature->attribute];
    const size_t mask = ((size_t)1 << bits) - 1;
    memset(binner->slots, 0, (mask + 1) * sizeof *binner->slots);
    uint32_t count = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        const double position = position_of(attribute, column, data->examples[row]);
        binner->ids[row] = 0;
        if (isnan(position))
            continue;
        const uint64_t key = sort_key(position);
        size_t slot = (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
        while (binner->slots[slot] && binner->positions[binner->slots[slot]] != position)
            slot = (slot + 1) & mask;
        if (!binner->slots[slot]) {
            if (count == most)
                return NO_INDEX;
            binner->order[count] = (SortItem){key, count + 1};
            binner->positions[binner->slots[slot] = ++count] = position;
        }
        binner->ids[row] = binner->slots[slot];
    }
    return count;
}

// Bins get about equal shares, half by row and half by class, so that a rare class has bins of its
// own. A frequent level is a bin alone, and uses up no more than one share.
static void cut_bins(Binner *binner, Feature *feature, uint32_t budget) {
    const Dataset *data = binner->data;
    double *shares = binner->shares, limit = INFINITY;
    memset(shares, 0, feature->level_count * sizeof *shares);
    for (uint32_t row = 0; row < data->row_count; row++)
        shares[feature->levels[row]] += binner->class_shares[data->classes_of[row]];
    for (int pass = 0; pass < 5; pass++) {
        double total = 0;
        for (uint32_t level = 1; level < feature->level_count; level++)
            total += shares[level] < limit ? shares[level] : limit;
        limit = total / budget;
    }
    uint32_t *bin_of = binner->ranks;
    double held = 0;
    bin_of[UNKNOWN_LEVEL] = UNKNOWN_LEVEL;
    for (uint32_t level = 1; level < feature->level_count; level++) {
        held += shares[level];
        bin_of[level] = feature->bin_count;
        if (level + 1 == feature->level_count || held + shares[level + 1] / 2 > limit) {
            feature->ends[feature->bin_count++] = (uint16_t)level;
            held = 0;
        }
    }
    // Any two neighbours have a whole share between them.
    static_assert(2 * MOST_BINS + 2 <= MOST_SCALE_BINS, "find_cuts has room for every bin");
    assert(feature->bin_count <= 2 * budget + 2);
    for (uint32_t row = 0; row < data->row_count; row++)
        feature->bins[row] = (uint16_t)bin_of[feature->levels[row]];
}

static void make_scale(Binner *binner, Feature *feature) {
    const Dataset *data = binner->data;
    // Most columns have few, and a small table stays in the cache.
    uint32_t count = collect_positions(binner, feature, smaller(binner->slot_bits, FEW_SLOT_BITS),
                                       FEW_POSITIONS);
    if (count == NO_INDEX)
        count = collect_positions(binner, feature, binner->slot_bits, data->row_count);
    const uint32_t budget =
        (uint32_t)clamp((double)data->row_count / ROWS_PER_BIN, FEWEST_BINS, MOST_BINS);
    feature->stride = count / MAX_LEVELS + 1;
    feature->level_count = 1 + (count + feature->stride - 1) / feature->stride;
    feature->positions = (NumberList){POOL_NEW(&binner->pool, double, count), count, count};
    feature->ends = POOL_NEW(&binner->pool, uint16_t, feature->level_count);
    if (count > budget)
        feature->bins = POOL_NEW(&binner->pool, uint16_t, padded_rows(data));
    binner->pool.failed |= !radix_sort(binner->order, count);
    if (binner->pool.failed)
        return;
    binner->ranks[0] = UNKNOWN_LEVEL;
    for (uint32_t i = 0; i < count; i++) {
        feature->positions.items[i] = binner->positions[binner->order[i].index];
        binner->ranks[binner->order[i].index] = 1 + i / feature->stride;
    }
    for (uint32_t row = 0; row < data->row_count; row++)
        feature->levels[row] = (uint16_t)binner->ranks[binner->ids[row]];
    feature->bin_count = 1;
    if (count > budget)
        cut_bins(binner, feature, budget);
    else
        for (; feature->bin_count <= count; feature->bin_count++)
            feature->ends[feature->bin_count] = (uint16_t)feature->bin_count;
}

// From the rows of each value to its level. If there are too many, the rarest share one.
static void number_names(Feature *feature, uint32_t *of_value, uint32_t count) {
    uint32_t fewest = 0;
    for (uint32_t kept = UINT32_MAX; kept + UINT64_C(2) > MAX_LEVELS;) {
        fewest++;
        kept = 0;
        for (uint32_t value = 0; value < count; value++)
            kept += of_value[value] >= fewest;
    }
    if (fewest > 1)
        feature->values[feature->level_count++] = NO_INDEX;
    for (uint32_t value = 0; value < count; value++) {
        const bool kept = of_value[value] >= fewest;
        of_value[value] = kept ? feature->level_count : 1;
        if (kept)
            feature->values[feature->level_count++] = value;
    }
}

// Each leaf comes after the groups that start with it, outermost first.
static void number_tree(Feature *feature, const Attribute *attribute, uint32_t *of_value) {
    const Value *values = attribute->values.items;
    for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++) {
        for (uint32_t v = leaf; v != NO_INDEX && values[v].first_leaf == leaf; v = values[v].parent)
            feature->level_count++;
        uint32_t level = feature->level_count;
        for (uint32_t v = leaf; v != NO_INDEX && values[v].first_leaf == leaf; v = values[v].parent)
            feature->values[of_value[v] = --level] = v;
    }
    for (uint32_t v = 0; v < attribute->values.count; v++)
        feature->ends[of_value[v]] = (uint16_t)of_value[values[v].last_leaf];
}

static void make_names(Binner *binner, Feature *feature) {
    const Dataset *data = binner->data;
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    const uint32_t *column = data->task->columns[feature->attribute].values.items;
    const uint32_t count = attribute->values.count, room = smaller(count + 1, MAX_LEVELS);
    uint32_t *of_value = POOL_NEW(&binner->scratch, uint32_t, count + 1);
    feature->values = POOL_NEW(&binner->pool, uint32_t, room);
    feature->ends = POOL_NEW(&binner->pool, uint16_t, room);
    if (!of_value || binner->pool.failed)
        return;
    of_value++; // NO_INDEX is -1
    for (uint32_t row = 0; row < data->row_count; row++)
        of_value[(int32_t)column[data->examples[row]]]++;
    // An absent item counts as unknown, so that no condition can speak of it.
    const bool is_item = attribute_is_item(data->task->system, feature->attribute);
    if (is_item)
        of_value[VALUE_FALSE] = 0;
    feature->level_count = 1;
    if (feature->kind == FEATURE_TREE)
        number_tree(feature, attribute, of_value);
    else
        number_names(feature, of_value, count);
    for (uint32_t level = 0; feature->kind == FEATURE_NAMES && level < feature->level_count;
         level++)
        feature->ends[level] = (uint16_t)level;
    of_value[-1] = UNKNOWN_LEVEL;
    if (is_item)
        of_value[VALUE_FALSE] = UNKNOWN_LEVEL;
    for (uint32_t row = 0; row < data->row_count; row++)
        feature->levels[row] = (uint16_t)of_value[(int32_t)column[data->examples[row]]];
    feature->bin_count = feature->level_count;
}

// Judged on a few rows, since only speed depends on it.
static uint32_t usual_bin(const Binner *binner, const Feature *feature) {
    const uint32_t rows = binner->data->row_count, step = rows / USUAL_ROWS + 1;
    if (feature->bin_count > rows)
        return NO_INDEX;
    uint32_t *counts = memset(binner->ranks, 0, feature->bin_count * sizeof *counts), usual = 0;
    for (uint32_t row = 0; row < rows; row += step)
        if (++counts[feature->bins[row]] > counts[usual])
            usual = feature->bins[row];
    return counts[usual] * step >= USUAL_SHARE * rows ? usual : NO_INDEX;
}

static void make_feature(Binner *binner, uint32_t index, Feature *feature) {
    const Dataset *data = binner->data;
    const Task *task = data->task;
    const Attribute *attribute = attribute_at(task->system, index);
    const bool nested =
        attribute->values.count > attribute->leaf_count && attribute->values.count < MAX_LEVELS;
    const bool scale = attribute->kind == ATTRIBUTE_NUMBER ||
                       attribute->kind == ATTRIBUTE_ORDERED || task->directions[index];
    *feature = (Feature){.attribute = index,
                         .kind = scale    ? FEATURE_SCALE
                                 : nested ? FEATURE_TREE
                                          : FEATURE_NAMES,
                         .modifier = attribute->modifier,
                         .direction = task->directions[index]};
    feature->bins = feature->levels = POOL_NEW(&binner->pool, uint16_t, padded_rows(data));
    if (binner->pool.failed || binner->scratch.failed)
        return;
    (scale ? make_scale : make_names)(binner, feature);
    if (binner->pool.failed || binner->scratch.failed)
        return;
    feature->usual_bin = usual_bin(binner, feature);
    uint16_t lowest = MAX_LEVELS;
    for (uint32_t row = 0; row < data->row_count; row++)
        lowest = feature->levels[row] < lowest ? feature->levels[row] : lowest;
    feature->has_unknown = lowest == UNKNOWN_LEVEL;
    // `is unknown` looks at the case as given, and not at what rules make of it.
    feature->tests_unknown =
        feature->has_unknown && !task->concluded[index] && !attribute_is_item(task->system, index);
}

static Binner binner_start(const Dataset *data) {
    Binner binner = {data, .slot_bits = 2};
    const size_t rows = data->row_count + 1;
    while ((size_t)1 << binner.slot_bits < 2 * rows)
        binner.slot_bits++;
    binner.ids = POOL_NEW(&binner.scratch, uint32_t, rows);
    binner.positions = POOL_NEW(&binner.scratch, double, rows);
    binner.shares = POOL_NEW(&binner.scratch, double, rows);
    binner.order = POOL_NEW(&binner.scratch, SortItem, rows);
    binner.ranks = POOL_NEW(&binner.scratch, uint32_t, rows);
    binner.slots = POOL_NEW(&binner.scratch, uint32_t, (size_t)1 << binner.slot_bits);
    binner.class_shares = POOL_NEW(&binner.scratch, float, data->classes.count);
    for (uint32_t k = 0; binner.class_shares && k < data->classes.count; k++)
        binner.class_shares[k] =
            1 + (float)data->row_count / (float)(data->classes.count * data->classes.items[k].rows);
    return binner;
}

void dataset_list_slots(Dataset *data) {
    const uint64_t most = (uint64_t)data->row_count * (data->features.count / SLOT_GROUP + 1);
    if (data->by_row.groups || data->slot_count + SPARE_SLOTS > UINT16_MAX || most > UINT32_MAX)
        return;
    uint16_t *slots = POOL_NEW(&data->pool, uint16_t, (most + 1) * SLOT_GROUP);
    uint32_t *starts = POOL_NEW(&data->pool, uint32_t, data->row_count + 1);
    const Feature *features = data->features.items;
    const uint32_t count = data->features.count, spare = data->slot_count;
    for (uint32_t row = 0; slots && starts && row < data->row_count; row++) {
        uint16_t *own = slots + (size_t)starts[row] * SLOT_GROUP;
        uint32_t length = 0;
        for (const Feature *feature = features; feature < features + count; feature++) {
            const uint32_t bin = feature->bins[row];
            own[length] = (uint16_t)(feature->first_slot + bin);
            length += bin != feature->usual_bin;
        }
        for (uint32_t i = 0; i + 1 < SLOT_GROUP; i++)
            own[length + i] = (uint16_t)(spare + (row * SLOT_GROUP + i) % SPARE_SLOTS);
        starts[row + 1] = starts[row] + (length + SLOT_GROUP - 1) / SLOT_GROUP;
    }
    if (slots && starts)
        data->by_row = (RowSlots){(uint16_t(*)[SLOT_GROUP])slots, starts};
}

bool dataset_add_features(Dataset *data) {
    const IndexList *attributes = &data->task->attributes;
    if (!LIST_RESERVE(&data->pool, &data->features, attributes->count))
        return false;
#pragma omp parallel num_threads(dataset_threads(data, 2))
    {
        Binner binner = binner_start(data);
#pragma omp for schedule(dynamic)
        for (uint32_t i = 0; i < attributes->count; i++)
            make_feature(&binner, attributes->items[i], &data->features.items[i]);
        binner.pool.failed |= binner.scratch.failed;
        pool_free(&binner.scratch);
#pragma omp critical(charade_features)
        pool_adopt(&data->pool, &binner.pool);
    }
    double conditions = 2;
    for (uint32_t i = 0; !data->pool.failed && i < attributes->count; i++) {
        Feature *feature = &data->features.items[i];
        assert(feature->bin_count <= feature->level_count && feature->level_count <= MAX_LEVELS);
        if (feature->level_count + feature->has_unknown < 3)
            continue; // a constant
        feature->first_slot = data->slot_count;
        data->slot_count += feature->bin_count;
        conditions +=
            fmin(feature->bin_count - 1, feature->kind == FEATURE_SCALE ? FEWEST_BINS : MAX_LEVELS);
        (void)LIST_PUSH(&data->pool, &data->all_features, data->features.count);
        data->features.items[data->features.count++] = *feature;
    }
    data->choice = steady_log(conditions);
    return !data->pool.failed;
}

void dataset_price_values(Dataset *data, double price) {
    LIST_FOR_EACH (Feature, feature, &data->features) {
        const double chance = VALUE_PRICE * steady_log(feature->level_count / FEW_VALUES);
        feature->cost = system_is_goal(data->task->system, feature->attribute) ? CHAIN_COST : 1;
        if (feature->attribute + data->task->candidate_count >=
            data->task->system->attributes.count)
            feature->cost = CANDIDATE_COST;
        if (feature->kind != FEATURE_SCALE)
            feature->cost *= fmax(1, chance / price);
    }
}
