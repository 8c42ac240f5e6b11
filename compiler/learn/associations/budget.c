// A sample of the search tells whether it would fit. Costs are counted, not timed, so every machine
// chooses alike, and the search is complete within the limits chosen.
#include "compiler/learn/associations/budget.h"

// Some seconds, and a share of the memory that a small machine has.
static const Cost USUAL = {4000000000, 200 << 20};

enum {
    LONGEST_UNASKED = 6,
    // Longer premises than usual are rarely productive, so they get this part of the budget.
    LENGTHENING_PART = 8,
    // Past this part of the examples, support is raised only if no shorter premise can be tried.
    SUPPORT_PART = 20,
    SAMPLED_ITEMS = 8,
    WIDEST_STRIDE = 32,
    SAMPLING_ERROR = 2, // how many times over its budget a search may go, if its sample fitted
};

typedef struct Chooser {
    const Transactions *transactions;
    const Options *options;
    Diagnostics *diagnostics;
    ItemsetTree *tree;
} Chooser;

static bool mine(Chooser *chooser, SearchLimits limits, uint32_t stride, Cost budget) {
    if (chooser->tree->pool.failed)
        return false;
    pool_free(&chooser->tree->pool);
    *chooser->tree = (ItemsetTree){0};
    const MiningRequest request = {fewest_correct(chooser->options, limits.min_support),
                                   limits.max_premise + 1, stride, budget};
    return itemsets_mine(chooser->tree, chooser->transactions, &request, chooser->diagnostics);
}

static Cost scale_budget(const Chooser *chooser, uint32_t times, uint32_t part) {
    const uint64_t factor = (uint64_t)times * chooser->options->effort;
    const uint64_t bytes = USUAL.size * factor / part;
    return (Cost){USUAL.work * factor / part, bytes < MAX_SEARCH_BYTES ? bytes : MAX_SEARCH_BYTES};
}

static bool sample_fits(Chooser *chooser, SearchLimits limits, uint32_t part) {
    const uint32_t wanted = chooser->transactions->items->premise_count / SAMPLED_ITEMS + 1;
    const uint32_t stride = wanted < WIDEST_STRIDE ? wanted : WIDEST_STRIDE;
    return mine(chooser, limits, stride, scale_budget(chooser, 1, part * stride));
}

static bool mine_if_it_fits(Chooser *chooser, SearchLimits *limits, bool may_lengthen) {
    if (!sample_fits(chooser, *limits, 1))
        return false;
    const uint32_t support = limits->min_support;
    uint32_t longest = limits->max_premise;
    while (may_lengthen && longest < LONGEST_UNASKED &&
           sample_fits(chooser, (SearchLimits){support, longest + 1}, LENGTHENING_PART))
        longest++;
    const Cost budget = scale_budget(chooser, SAMPLING_ERROR, 1);
    for (; longest >= limits->max_premise; longest--)
        if (mine(chooser, (SearchLimits){support, longest}, 1, budget)) {
            limits->max_premise = longest;
            return true;
        }
    return false;
}

// The next round number that asks more of an itemset.
static uint64_t raise_support(const Options *options, uint32_t support) {
    uint64_t raised = round_number_above(support);
    while (raised <= UINT32_MAX &&
           fewest_correct(options, (uint32_t)raised) == fewest_correct(options, support))
        raised = round_number_above((uint32_t)raised);
    return raised;
}

static bool choose(Chooser *chooser, SearchLimits *limits) {
    const Options *options = chooser->options;
    const uint32_t rows = chooser->transactions->items->problem->examples.count;
    const uint32_t lowest = options->min_support ? options->min_support : 1;
    for (;; limits->max_premise--) {
        const bool is_shortest = options->max_premise || limits->max_premise == 1;
        const uint64_t highest = options->min_support ? 0
                                 : is_shortest        ? rows
                                                      : rows / SUPPORT_PART;
        for (uint64_t support = lowest; support == lowest || support <= highest;
             support = raise_support(options, limits->min_support)) {
            limits->min_support = (uint32_t)support;
            if (mine_if_it_fits(chooser, limits,
                                !options->max_premise && support == lowest &&
                                    limits->max_premise == USUAL_PREMISE))
                return true;
        }
        if (is_shortest)
            return false;
    }
}

bool mine_within_budget(ItemsetTree *tree, const Transactions *transactions, SearchLimits *limits,
                        Diagnostics *diagnostics) {
    const Options *options = &transactions->items->problem->options;
    Chooser chooser = {transactions, options, diagnostics, tree};
    const uint32_t asked = options->max_premise ? options->max_premise : USUAL_PREMISE;
    *limits = (SearchLimits){options->min_support,
                             asked < MAX_ASSOCIATION_PREMISE ? asked : MAX_ASSOCIATION_PREMISE};
    if (options->min_support && options->max_premise
            ? mine(&chooser, *limits, 1, (Cost){UINT64_MAX, MAX_SEARCH_BYTES})
            : choose(&chooser, limits))
        return true;
    return tree->pool.failed ? report_out_of_memory(diagnostics)
                             : report_error(diagnostics, NOWHERE,
                                            "there are too many itemsets to count; raise "
                                            "--min-support, or lower --max-premise");
}
