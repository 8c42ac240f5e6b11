#include "compiler/learn/classifier/propose/scan.h"

#include "compiler/learn/classifier/data/numeric.h"

// The query's constants, in units of the amounts.
typedef struct Scorer {
    bool linear;
    double sign, lean, per_parent, damping, purity;
} Scorer;

static inline double net_of(Sums sums) {
    return (double)((int64_t)(uint32_t)sums - (int64_t)(sums >> 32));
}

static inline double gross_of(Sums sums) {
    return (double)((int64_t)(uint32_t)sums + (int64_t)(sums >> 32));
}

static Scorer scorer_of(const Query *query) {
    const double per_parent = query->parent ? 1 / gross_of(query->parent) : 0;
    return (Scorer){query->fixed_weight,
                    query->fixed_weight ? 1 : query->sign,
                    net_of(query->parent) * per_parent,
                    per_parent,
                    2 * query->ridge / query->unit,
                    query->purity};
}

static inline double excess_of(const Scorer *scorer, Sums sums) {
    return scorer->sign * (net_of(sums) - scorer->lean * gross_of(sums));
}

static inline double merit_with(const Scorer *scorer, Sums sums) {
    if (scorer->linear)
        return net_of(sums);
    const double gross = gross_of(sums), excess = excess_of(scorer, sums);
    const double variance = gross * (1 - gross * scorer->per_parent) + scorer->damping;
    const double square = (gross + scorer->damping) * (gross + scorer->damping);
    return excess * fabs(excess) * (square + scorer->purity * (excess * excess)) /
           (variance * square);
}

double purity_bonus(const Dataset *data, uint32_t class) {
    const double share = fmin(0.5, data->classes.items[class].mass / data->mass);
    return -steady_log(share) / (1 - share) - 1;
}

double merit_of(const Query *query, Sums sums) {
    const Scorer scorer = scorer_of(query);
    return merit_with(&scorer, sums) * query->unit;
}

typedef struct Scan {
    const Dataset *data;
    const Histogram *histogram;
    const Query *query;
    Scorer scorer;
    ScoreTest test;
    Choice *best;
    // Of the feature in hand.
    const Feature *feature;
    uint32_t index;
    const Sums *bins;
    Sums known;
    double price; // of a condition on it, in units
} Scan;

// Whether it is the best so far, in which case the caller fills in the predicate.
static bool offer(const Scan *scan, double merit) {
    if (merit * scan->query->unit <= scan->best->merit)
        return false;
    scan->best->merit = merit * scan->query->unit;
    return true;
}

// A bound that takes the place of one on the same side costs nothing.
static void scan_bounds(const Scan *scan, unsigned present) {
    Cuts cuts;
    RUN_KERNEL(scan->data, find_cuts, &cuts, scan->bins, scan->feature->bin_count, scan->known,
               scan->scorer.linear ? NULL : &scan->test);
    for (int side = 0; side < 2; side++) {
        const Relation relation = side ? IS_ABOVE : IS_AT_MOST;
        if (cuts.bins[side] && bound_is_monotone(scan->feature, relation, scan->query->sign) &&
            offer(scan, merit_with(&scan->scorer, cuts.sums[side]) -
                            (present >> relation & 1 ? 0 : scan->price)))
            scan->best->predicate =
                predicate_of(scan->index, relation, scan->feature->ends[cuts.bins[side]]);
    }
}

typedef struct Listed {
    double key;
    Sums sums;
    uint16_t level;
} Listed;

// The values that lean most to one side, the keenest first, and a group before its equal member.
static uint32_t rank_values(const Scan *scan, double side, Listed *ranked) {
    const Feature *feature = scan->feature;
    const double damping = scan->scorer.linear ? 0 : scan->scorer.damping;
    uint32_t count = 0;
    for (uint32_t level = 1; level < feature->level_count; level++) {
        Sums sums = scan->bins[level];
        for (uint32_t member = level + 1; member <= feature->ends[level]; member++)
            sums += scan->bins[member];
        const double excess = side * excess_of(&scan->scorer, sums);
        if (excess <= 0 || feature->values[level] == NO_INDEX)
            continue;
        const double key =
            scan->scorer.linear ? excess : excess * excess / (gross_of(sums) + damping);
        if (count == MAX_LISTED && key <= ranked[count - 1].key)
            continue;
        uint32_t place = count < MAX_LISTED ? count++ : count - 1;
        for (; place && ranked[place - 1].key < key; place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = (Listed){key, sums, (uint16_t)level};
    }
    return count;
}

static bool overlaps(const Feature *feature, const Predicate *set, uint16_t level) {
    for (uint32_t i = 0; feature->kind == FEATURE_TREE && i < set->count; i++)
        if (level <= feature->ends[set->levels[i]] && set->levels[i] <= feature->ends[level])
            return true;
    return false;
}

// Lists each value in turn if it pays for itself.
static void scan_sets(const Scan *scan, Relation relation) {
    Listed ranked[MAX_LISTED];
    const uint32_t count = rank_values(scan, relation == IS_IN ? 1 : -1, ranked);
    Predicate set = {scan->index, relation, 0, {0}};
    Sums listed = 0;
    double top = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const Sums more = listed + ranked[i].sums;
        if (overlaps(scan->feature, &set, ranked[i].level))
            continue;
        const double merit =
            merit_with(&scan->scorer, relation == IS_IN ? more : scan->known - more) -
            scan->price * (set.count + 1 + (relation == IS_NOT_IN ? NEGATION_COST : 0));
        // The values of a wide set may pay together though the first few do not.
        if (merit <= top && scan->scorer.linear)
            break;
        listed = more;
        top = merit;
        set.levels[set.count++] = ranked[i].level;
        if (offer(scan, merit))
            scan->best->predicate = set;
    }
}

static void scan_feature(Scan *scan, uint32_t index) {
    const Query *query = scan->query;
    const Feature *feature = scan->feature = &scan->data->features.items[index];
    scan->index = index;
    scan->bins = scan->histogram->slots + feature->first_slot;
    const Sums unknown = scan->bins[UNKNOWN_LEVEL];
    scan->known = scan->histogram->total - unknown;
    scan->price = query->price * feature->cost / query->unit;
    unsigned present = 0;
    for (uint32_t i = 0; i < query->premise->count; i++)
        present |= (unsigned)((i != query->without) & (query->premise->items[i].feature == index))
                   << query->premise->items[i].relation;
    if ((present & ~(1U << IS_AT_MOST | 1U << IS_ABOVE)) ||
        (feature->modifier && !premise_is_anchored(scan->data, query->premise, query->without)))
        return;
    if (feature->tests_unknown && !present && unknown &&
        offer(scan, merit_with(&scan->scorer, unknown) - scan->price))
        scan->best->predicate = predicate_of(index, IS_UNKNOWN, UNKNOWN_LEVEL);
    if (feature->kind == FEATURE_SCALE)
        scan_bounds(scan, present);
    else
        scan_sets(scan, IS_IN);
    if (feature->kind == FEATURE_NAMES && feature->level_count > 3)
        scan_sets(scan, IS_NOT_IN);
}

Choice best_predicate_on(const Dataset *data, const Histogram *histogram, const Query *query,
                         const uint32_t *features, uint32_t count) {
    Choice best = {.merit = -INFINITY};
    const Scorer scorer = scorer_of(query);
    Scan scan = {data,
                 histogram,
                 query,
                 scorer,
                 {(int32_t)gross_of(query->parent), (float)scorer.sign, (float)scorer.lean,
                  (float)scorer.per_parent, (float)scorer.damping},
                 .best = &best};
    for (uint32_t i = 0; i < count; i++)
        scan_feature(&scan, features[i]);
    return best;
}

Choice best_predicate(const Dataset *data, const Histogram *histogram, const Query *query) {
    return best_predicate_on(data, histogram, query, histogram->features->items,
                             histogram->features->count);
}
