#include "compiler/problem/budget.h"

#include "support/number.h"

bool state_limits(SearchLimits limits, RuleSystem *system) {
    return system_state(system, "min-support", number_text(limits.min_support).text) &&
           (limits.max_premise == NO_LIMIT ||
            system_state(system, "max-premise", number_text(limits.max_premise).text));
}

uint64_t round_number_above(uint32_t number) {
    uint64_t unit = 1;
    while (10 * unit <= number)
        unit *= 10;
    return unit * (number < unit ? 1 : number < 2 * unit ? 2 : number < 5 * unit ? 5 : 10);
}

uint32_t round_number_below(uint32_t number) {
    uint32_t below = 1;
    for (uint64_t next; (next = round_number_above(below)) < number;)
        below = (uint32_t)next;
    return below;
}

// Costs only grow, so whether they pass the budget does not depend on the order of the threads.
bool cost_share(SharedCost *shared, Cost *own, bool sound) {
    const uint64_t work = atomic_fetch_add(&shared->work, own->work) + own->work;
    const uint64_t size = atomic_fetch_add(&shared->size, own->size) + own->size;
    *own = (Cost){0};
    if (work > shared->budget.work || size > shared->budget.size || !sound)
        shared->stopped = true;
    return !shared->stopped;
}
