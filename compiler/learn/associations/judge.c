// Rules with k conditions share 1 / 2^k of the chance of a false discovery, equally among all that
// the items could make. So that chance holds for the whole search, however long the premises.
#include "compiler/learn/associations/judge.h"

#include "support/steady.h"

static const double FALSE_DISCOVERY = 0.05;

// Fewer examples make an anecdote, and far more itemsets.
enum { FEWEST_CORRECT = 3 };

uint32_t fewest_correct(const Options *options, uint32_t min_support) {
    const uint32_t share = class_share_floor(options->min_confidence, min_support);
    return share > FEWEST_CORRECT ? share : FEWEST_CORRECT;
}

bool judge_start(Judge *judge, const Items *items, const ItemsetTree *tree, uint32_t min_support,
                 Pool *pool) {
    *judge = (Judge){items, tree, min_support,
                     .log_factorial = log_factorials(items->problem->examples.count, pool)};
    const uint32_t min_count = fewest_correct(&items->problem->options, min_support);
    double premises = 0, targets = 0;
    for (uint32_t i = 0; i < items->list.count; i++)
        if (item_at(items, i)->rows.count >= min_count) {
            premises += i < items->premise_count;
            targets += item_at(items, i)->is_target;
        }
    judge->log_levels[0] = steady_log(FALSE_DISCOVERY / fmax(targets, 1));
    for (uint32_t k = 1; k < MAX_ITEMSET; k++)
        judge->log_levels[k] =
            judge->log_levels[k - 1] - steady_log(2 * fmax((premises - k + 1) / k, 1));
    return judge->log_factorial;
}

// Adds an item to an ascending set, which then has none that another implies. Returns its size.
static uint32_t set_add(const Items *items, uint32_t *set, uint32_t size, uint32_t item) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < size; i++)
        if (set[i] == item || item_implies(item_at(items, set[i]), item))
            return size;
    for (uint32_t i = 0; i < size; i++)
        if (!item_implies(item_at(items, item), set[i]))
            set[kept++] = set[i];
    uint32_t at = kept;
    for (; at && set[at - 1] > item; at--)
        set[at] = set[at - 1];
    set[at] = item;
    return kept + 1;
}

Premise widened(const Judge *judge, const Association *rule, uint32_t place, uint32_t item) {
    Premise premise = premise_part(rule->items, rule->length, ~(1U << place));
    premise.length = set_add(judge->items, premise.items, premise.length, item);
    return premise;
}

uint32_t count_with(const Judge *judge, Premise premise, uint32_t item) {
    Subset subset = empty_subset(judge);
    for (uint32_t i = 0; i < premise.length; i++) {
        if (item < premise.items[i]) {
            subset = subset_with(judge, subset, item);
            item = NO_INDEX;
        }
        subset = subset_with(judge, subset, premise.items[i]);
    }
    return item == NO_INDEX ? subset.count : subset_with(judge, subset, item).count;
}

Tally tally_of(const Judge *judge, Premise premise, uint32_t target) {
    return (Tally){count_with(judge, premise, item_at(judge->items, target)->known),
                   count_with(judge, premise, target)};
}
