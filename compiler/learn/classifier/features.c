// Turns attributes into features. A scale's bins only guide the search: a threshold can later move
// to any place inside a bin.
#include "compiler/learn/classifier/dataset.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/limits.h"

#include <omp.h>

enum {
    VALUE_BINS = MAX_BINS - FIRST_BIN,
    MOST_NAME_FEATURES = 16, // for one attribute; values too rare for these are not learned from
    DRAWS_PER_BIN = 16,
    STRIP = 128,
    MOST_DRAWS = DRAWS_PER_BIN * VALUE_BINS + 2 * MAX_CLASSES,
};

static double cuts_below(const NumberList *cuts, double number) {
    uint32_t low = 0, high = cuts->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (cuts->items[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double feature_rank(const Feature *feature, uint32_t example) {
    if (!feature->column->is_number) {
        const uint32_t value = feature->column->values.items[example];
        return value == NO_INDEX ? (double)NAN : value;
    }
    const double number = feature->column->numbers.items[example];
    return isnan(number) ? number : cuts_below(feature->cuts, number);
}

// Scanning bins should cost no more than filling them.
static uint32_t bin_budget(const Dataset *data) {
    return (uint32_t)clamp(data->row_count / 160.0, 32, VALUE_BINS);
}

// Half the draws follow the rows and half the classes, so that a rare class gets bins of its own.
static uint32_t draw_positions(const Dataset *data, const Feature *feature, Keyed *draws) {
    const uint64_t half = DRAWS_PER_BIN / 2 * bin_budget(data);
    uint32_t count = 0;
    LIST_FOR_EACH (const Class, class, &data->classes) {
        const uint64_t rows = class_rows(class);
        const uint64_t wanted = half * rows / data->row_count + half / data->classes.count + 1;
        for (uint64_t i = 0; i < wanted; i++) {
            const uint32_t row = class->first + (uint32_t)(i * rows / wanted);
            draws[count].key = feature_position(data, feature, row);
            count += isnan(draws[count].key) ? 0 : 1;
        }
    }
    return count;
}

// Leaves one entry for each position, with its number of draws as the item.
static uint32_t tally_draws(Keyed *draws, uint32_t count) {
    uint32_t different = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!different || draws[i].key != draws[different - 1].key)
            draws[different++] = (Keyed){draws[i].key, 0};
        draws[different - 1].item++;
    }
    return different;
}

// The upper edges of bins with about equal shares, where one frequent position is one share.
static uint32_t choose_edges(const Keyed *tallies, uint32_t count, uint32_t budget, double *edges) {
    uint32_t share = DRAWS_PER_BIN;
    for (int pass = 0; pass < 4; pass++) {
        uint32_t total = 0;
        for (uint32_t i = 0; i < count; i++)
            total += smaller(tallies[i].item, share);
        share = count <= budget ? 1 : total / budget + 1;
    }
    uint32_t edge_count = 0, held = 0;
    for (uint32_t i = 0; i < count && edge_count < VALUE_BINS - 1; i++) {
        held += tallies[i].item;
        // Undrawn rows must not share the bin of a frequent position, which may be a rare class's.
        const bool fence = count > budget && i + 1 < count && tallies[i + 1].item >= 2 * share &&
                           tallies[i].item < 2 * share;
        if (fence || held >= share || i + 1 == count) {
            edges[edge_count++] = fence ? nextafter(tallies[i + 1].key, -INFINITY) : tallies[i].key;
            held = 0;
        }
    }
    return edge_count;
}

// The rows of a strip take each step of the binary search together, so none waits for its last.
static void bin_strip(const Dataset *data, const Feature *feature, const double *edges,
                      uint32_t edge_count, uint32_t first) {
    const uint32_t count = smaller(STRIP, data->row_count - first);
    double positions[STRIP], *low = feature->low, *high = feature->high;
    uint32_t below[STRIP] = {0};
    for (uint32_t i = 0; i < count; i++)
        positions[i] = feature_position(data, feature, first + i);
    for (uint32_t step = 1U << (31 - __builtin_clz(edge_count | 1)); step; step /= 2)
        for (uint32_t i = 0; i < count; i++)
            below[i] += step & -(uint32_t)(edges[below[i] + step - 1] < positions[i]);
    uint8_t *bins = feature->bins + first;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bin = isnan(positions[i]) ? UNKNOWN_BIN : FIRST_BIN + below[i];
        bins[i] = (uint8_t)bin;
        if (positions[i] < low[bin])
            low[bin] = positions[i];
        if (positions[i] > high[bin])
            high[bin] = positions[i];
    }
}

static void bin_scale(const Dataset *data, Feature *feature, Keyed *scratch) {
    const uint32_t draws = draw_positions(data, feature, scratch);
    sort_keyed(scratch, scratch + MOST_DRAWS, draws);
    double edges[MAX_BINS];
    const uint32_t edge_count =
        choose_edges(scratch, tally_draws(scratch, draws), bin_budget(data), edges);
    for (uint32_t i = edge_count; i < MAX_BINS; i++)
        edges[i] = INFINITY;
    for (uint32_t bin = 0; bin < MAX_BINS; bin++) {
        feature->low[bin] = INFINITY;
        feature->high[bin] = -INFINITY;
    }
    for (uint32_t first = 0; first < data->row_count; first += STRIP)
        bin_strip(data, feature, edges, edge_count, first);
    // Each edge is at or above some row's position, so only the bin above the last can be empty.
    feature->bin_count =
        FIRST_BIN + edge_count + (isinf(feature->low[FIRST_BIN + edge_count]) ? 0 : 1);
}

static void find_usual_bin(const Dataset *data, Feature *feature) {
    uint32_t tally[4][MAX_BINS] = {0}; // four, so that equal neighbours do not wait for each other
    for (uint32_t row = 0; row < data->row_count; row++)
        tally[row % 4][feature->bins[row]]++;
    feature->unusual_rows = data->row_count;
    for (uint32_t bin = 0; bin < feature->bin_count; bin++) {
        const uint32_t rows = tally[0][bin] + tally[1][bin] + tally[2][bin] + tally[3][bin];
        // `is unknown` looks at the case as given, and not at what rules make of it.
        if (bin == UNKNOWN_BIN)
            feature->has_unknown = rows && !data->task->concluded[feature->attribute];
        if (data->row_count - rows < feature->unusual_rows) {
            feature->unusual_rows = data->row_count - rows;
            feature->usual_bin = bin;
        }
    }
}

// The group that holds a value at one level of its hierarchy, or the value itself if it is higher.
static uint32_t value_at_depth(const Attribute *attribute, uint32_t value, uint32_t depth) {
    uint32_t own_depth = 0;
    for (uint32_t above = value; above != NO_INDEX; above = attribute->values.items[above].parent)
        own_depth++;
    for (; depth && own_depth > depth; own_depth--)
        value = attribute->values.items[value].parent;
    return value;
}

static bool bin_names(const Dataset *data, Feature *feature) {
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    Pool pool = {0};
    uint8_t *bin_of = POOL_NEW(&pool, uint8_t, attribute->values.count + 1);
    if (!bin_of)
        return false;
    bin_of++; // NO_INDEX is -1, and finds UNKNOWN_BIN
    for (uint32_t value = 0; value < attribute->values.count; value++)
        bin_of[value] = OTHER_BIN;
    for (uint32_t bin = FIRST_BIN; bin < feature->bin_count; bin++)
        bin_of[feature->values[bin]] = (uint8_t)bin;
    for (uint32_t value = 0; feature->depth && value < attribute->values.count; value++)
        bin_of[value] = bin_of[value_at_depth(attribute, value, feature->depth)];
    const uint32_t *values = data->task->columns[feature->attribute].values.items;
    uint8_t *bins = feature->bins;
    for (uint32_t row = 0, rows = data->row_count; row < rows; row++)
        bins[row] = bin_of[(int32_t)values[data->examples[row]]];
    pool_free(&pool);
    return true;
}

static Feature *add_feature(Dataset *data, uint32_t attribute, FeatureKind kind, uint32_t depth) {
    const Task *task = data->task;
    // Between equals, take the link of the chain over the shortcut, and the group over its leaves.
    const bool preferred = system_is_goal(task->system, attribute) || depth;
    const Column *column = &task->columns[attribute];
    const NumberList *cuts = &attribute_at(task->system, attribute)->cuts;
    const Feature feature = {.attribute = attribute,
                             .kind = kind,
                             .column = column,
                             .cuts = cuts,
                             .numbers =
                                 column->is_number && !cuts->count ? column->numbers.items : NULL,
                             .bin_count = FIRST_BIN,
                             .bins = POOL_NEW(&data->pool, uint8_t, data->words * 64),
                             .depth = depth,
                             .modifier = attribute_at(task->system, attribute)->modifier,
                             .cost = preferred ? 0.8F : 1};
    return LIST_PUSH(&data->pool, &data->features, feature)
               ? &data->features.items[data->features.count - 1]
               : NULL;
}

// Lists the values that occur at a depth, most frequent first if they need several features.
static uint32_t list_values(const Dataset *data, uint32_t index, uint32_t depth, Keyed *values) {
    const Attribute *attribute = attribute_at(data->task->system, index);
    const uint32_t *column = data->task->columns[index].values.items;
    const bool few = attribute->values.count <= VALUE_BINS && !depth;
    // Inferred values that these rows lack came from other rows, such as those held out for a test.
    const bool plain = few && !attribute->inferred;
    for (uint32_t row = 0; !plain && row < data->row_count; row++) {
        const uint32_t value = column[data->examples[row]];
        if (value != NO_INDEX && few)
            values[value].key = -1;
        else if (value != NO_INDEX)
            values[value_at_depth(attribute, value, depth)].key--;
    }
    uint32_t count = 0;
    for (uint32_t value = 0; value < (depth ? attribute->values.count : attribute->leaf_count);
         value++)
        if (plain || values[value].key < 0)
            values[count++] = (Keyed){values[value].key, value};
    if (count > VALUE_BINS)
        sort_keyed(values, values + count, count);
    return smaller(count, VALUE_BINS * MOST_NAME_FEATURES);
}

static bool add_names(Dataset *data, uint32_t attribute, uint32_t depth) {
    Pool pool = {0};
    Keyed *values = POOL_NEW(&pool, Keyed,
                             2 * (size_t)attribute_at(data->task->system, attribute)->values.count);
    if (!values)
        return false;
    const uint32_t count = list_values(data, attribute, depth, values);
    for (uint32_t first = 0; first < count; first += VALUE_BINS) {
        const uint32_t taken = smaller(count - first, VALUE_BINS);
        uint32_t *of_bin = POOL_NEW(&data->pool, uint32_t, FIRST_BIN + taken);
        Feature *feature = add_feature(data, attribute, FEATURE_NAMES, depth);
        if (data->pool.failed)
            break;
        feature->values = of_bin;
        for (uint32_t i = 0; i < taken; i++)
            of_bin[feature->bin_count++] = values[first + i].item;
    }
    pool_free(&pool);
    return !data->pool.failed;
}

static bool add_attribute(Dataset *data, uint32_t index) {
    const Attribute *attribute = attribute_at(data->task->system, index);
    if (attribute->kind == ATTRIBUTE_NUMBER || attribute->kind == ATTRIBUTE_ORDERED) {
        Feature *feature = add_feature(data, index, FEATURE_SCALE, 0);
        if (feature) {
            feature->low = POOL_NEW(&data->pool, double, MAX_BINS);
            feature->high = POOL_NEW(&data->pool, double, MAX_BINS);
        }
        return !data->pool.failed;
    }
    uint32_t levels = 0;
    for (uint32_t group = attribute->leaf_count; group < attribute->values.count; group++)
        while (!levels || value_at_depth(attribute, group, levels) != group)
            levels++;
    for (uint32_t depth = 0; depth <= levels; depth++)
        if (!add_names(data, index, depth))
            return false;
    return true;
}

static void drop_constant_features(Dataset *data) {
    uint32_t kept = 0;
    LIST_FOR_EACH (const Feature, feature, &data->features) {
        if (feature->unusual_rows) {
            data->descriptor_count += feature->kind == FEATURE_SCALE
                                          ? 2 * smaller(feature->bin_count - FIRST_BIN, 64)
                                          : feature->bin_count - FIRST_BIN;
            data->features.items[kept++] = *feature;
        }
    }
    data->features.count = kept;
}

bool dataset_add_features(Dataset *data) {
    LIST_FOR_EACH (const uint32_t, attribute, &data->task->attributes)
        if (!add_attribute(data, *attribute))
            return false;
    Keyed *scratch = POOL_NEW(&data->pool, Keyed, (size_t)data->threads * 2 * MOST_DRAWS);
    if (!scratch)
        return false;
    bool done = true;
#pragma omp parallel for schedule(dynamic) num_threads(dataset_threads(data, 5)) reduction(&& : done)
    for (uint32_t i = 0; i < data->features.count; i++) {
        Feature *feature = &data->features.items[i];
        if (feature->kind == FEATURE_SCALE)
            bin_scale(data, feature, scratch + (size_t)omp_get_thread_num() * 2 * MOST_DRAWS);
        else
            done = bin_names(data, feature) && done;
        find_usual_bin(data, feature);
    }
    drop_constant_features(data);
    return done;
}
