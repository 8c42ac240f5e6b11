// Kosaraju's two searches for strongly connected components.
#include "backends/common/flow/order.h"

#include "runtime/dependency.h"

#include <assert.h>

// Appends the attributes that are first reached from the root, as the walk leaves them.
static uint32_t *collect(DependencyWalk *walk, uint32_t root, uint32_t *end) {
    walk_enter(walk, root);
    uint32_t attribute;
    for (WalkEvent event; (event = walk_next(walk, &attribute)) != WALK_DONE;)
        if (event == WALK_LEFT)
            *end++ = attribute;
    return end;
}

static void add_component(Order *order, Component component, const LinkList *sources, Pool *pool) {
    const uint32_t id = order->components.count;
    for (uint32_t i = 0; i < component.count; i++)
        order->component_of[component.attributes[i]] = id;
    for (uint32_t i = 0; i < component.count; i++)
        LIST_FOR_EACH (const Link, source, &sources[component.attributes[i]]) {
            const uint32_t home = order->component_of[source->to];
            assert(home <= id); // links lead forward from one component to another
            if (home == id)
                component.cyclic = true;
            else
                (void)LIST_PUSH(pool, &component.sources, home);
        }
    (void)LIST_PUSH(pool, &order->components, component);
}

bool order_build(Order *order, const Plan *plan, Pool *pool) {
    const uint32_t count = plan->system->attributes.count;
    uint32_t *left = POOL_NEW(pool, uint32_t, count), *members = POOL_NEW(pool, uint32_t, count);
    order->component_of = POOL_NEW(pool, uint32_t, count);
    DependencyWalk forward, backward;
    if (!walk_open(&forward, plan, (LinkChoice){rule_chains, .skips_unknown = true}, pool) ||
        !walk_open(&backward, plan,
                   (LinkChoice){rule_chains, .backward = true, .skips_unknown = true}, pool))
        return false;
    uint32_t *end = left;
    for (uint32_t attribute = count; attribute--;)
        end = collect(&forward, attribute, end);
    for (uint32_t i = count; i--; members = end) {
        end = collect(&backward, left[i], members);
        if (end > members)
            add_component(order, (Component){members, .count = (uint32_t)(end - members)},
                          backward.links, pool);
    }
    return !pool->failed;
}
