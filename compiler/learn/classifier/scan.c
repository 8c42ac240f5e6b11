#include "compiler/learn/classifier/scan.h"

#include "compiler/learn/classifier/numeric.h"

// The query's constants, in units of the amounts. A merit is a fraction, so that it can be compared
// with the best without dividing.
typedef struct Scorer {
    bool linear;
    double sign, lean, per_parent, damping, purity;
} Scorer;

typedef struct Fraction {
    double above, below;
} Fraction;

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

static inline Fraction score_test(const Scorer *scorer, double excess, double gross) {
    return (Fraction){excess * fabs(excess),
                      gross * (1 - gross * scorer->per_parent) + scorer->damping};
}

static inline double merit_with(const Scorer *scorer, Sums sums) {
    if (scorer->linear)
        return net_of(sums);
    const Fraction merit = score_test(scorer, excess_of(scorer, sums), gross_of(sums));
    const double square = (gross_of(sums) + scorer->damping) * (gross_of(sums) + scorer->damping);
    return merit.above * (square + scorer->purity * fabs(merit.above)) / (merit.below * square);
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
    const Query *query;
    Scorer scorer;
    const Feature *feature;
    uint32_t index;
    const Sums *bins;
    Sums known;
    double price; // of a condition on the feature, in units
    Choice *best;
} Scan;

// Whether it is the best so far, in which case the caller fills in the predicate.
static bool offer(const Scan *scan, double merit) {
    if (merit * scan->query->unit <= scan->best->merit)
        return false;
    scan->best->merit = merit * scan->query->unit;
    return true;
}

// For each side, the bin at which a bound would end the lower one (0 if none), and the sums below.
typedef struct Cuts {
    uint32_t bins[2];
    Sums below[2];
} Cuts;

// At a fixed weight, the best cuts are where the running sum is greatest and least. Each key holds
// that sum above its bin, so that finding them takes no branch.
static Cuts best_linear_cuts(const Scan *scan) {
    const int64_t span = MAX_LEVELS + 1;
    int64_t net = 0, greatest = INT64_MIN, least = INT64_MAX;
    for (uint32_t bin = 1; bin + 1 < scan->feature->bin_count; bin++) {
        net += (int64_t)(uint32_t)scan->bins[bin] - (int64_t)(scan->bins[bin] >> 32);
        const int64_t key = net * span + bin;
        greatest = key > greatest ? key : greatest;
        least = key < least ? key : least;
    }
    Cuts cuts = {0};
    for (int side = 0; side < 2 && greatest >= least; side++) {
        const int64_t key = side ? least : greatest;
        cuts.bins[side] = (uint32_t)(key & MAX_LEVELS);
        const int64_t sum = (key - cuts.bins[side]) / span;
        cuts.below[side] = sum < 0 ? (Sums)-sum << 32 : (Sums)sum;
    }
    return cuts;
}

static Cuts best_scored_cuts(const Scan *scan) {
    const Scorer scorer = scan->scorer;
    const double gross = gross_of(scan->known), excess = excess_of(&scorer, scan->known);
    // No cut under this can be the best, even if it is free and pure.
    const double floor = scan->best->merit / scan->query->unit / (1 + scorer.purity);
    double tops[2] = {floor, floor};
    Cuts cuts = {0};
    Sums below = 0;
    for (uint32_t bin = 1; bin + 1 < scan->feature->bin_count; bin++) {
        below += scan->bins[bin];
        const double own_gross = gross_of(below), own_excess = excess_of(&scorer, below);
        const Fraction merits[2] = {score_test(&scorer, own_excess, own_gross),
                                    score_test(&scorer, excess - own_excess, gross - own_gross)};
        for (int side = 0; side < 2; side++)
            if (merits[side].above > tops[side] * merits[side].below && below &&
                below != scan->known) {
                tops[side] = merits[side].above / merits[side].below;
                cuts.bins[side] = bin;
                cuts.below[side] = below;
            }
    }
    return cuts;
}

// A bound that takes the place of one on the same side costs nothing.
static void scan_bounds(const Scan *scan, unsigned present) {
    const bool linear = scan->scorer.linear;
    const Cuts cuts = linear ? best_linear_cuts(scan) : best_scored_cuts(scan);
    for (int side = 0; side < 2; side++) {
        const Relation relation = side ? IS_ABOVE : IS_AT_MOST;
        if (!cuts.bins[side] || !bound_is_monotone(scan->feature, relation, scan->query->sign))
            continue;
        const double merit = !side    ? merit_with(&scan->scorer, cuts.below[side])
                             : linear ? net_of(scan->known) - net_of(cuts.below[side])
                                      : merit_with(&scan->scorer, scan->known - cuts.below[side]);
        if (offer(scan, merit - (present >> relation & 1 ? 0 : scan->price)))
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

void scan_feature(const Dataset *data, const Histogram *histogram, const Query *query,
                  uint32_t index, Choice *best) {
    const Feature *feature = &data->features.items[index];
    const Sums *bins = histogram->slots + feature->first_slot;
    const Scan scan = {query,
                       scorer_of(query),
                       feature,
                       index,
                       bins,
                       histogram->total - bins[UNKNOWN_LEVEL],
                       query->price * feature->cost / query->unit,
                       best};
    unsigned present = 0;
    for (uint32_t i = 0; i < query->premise->count; i++)
        if (i != query->without && query->premise->items[i].feature == index)
            present |= 1U << query->premise->items[i].relation;
    if ((present & ~(1U << IS_AT_MOST | 1U << IS_ABOVE)) ||
        (feature->modifier && !premise_is_anchored(data, query->premise, query->without)))
        return;
    if (feature->tests_unknown && !present && bins[UNKNOWN_LEVEL] &&
        offer(&scan, merit_with(&scan.scorer, bins[UNKNOWN_LEVEL]) - scan.price))
        best->predicate = predicate_of(index, IS_UNKNOWN, UNKNOWN_LEVEL);
    if (feature->kind != FEATURE_SCALE) {
        scan_sets(&scan, IS_IN);
        if (feature->kind == FEATURE_NAMES && feature->level_count > 3)
            scan_sets(&scan, IS_NOT_IN);
        return;
    }
    scan_bounds(&scan, present);
}
