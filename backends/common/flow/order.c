// Kosaraju's two searches for strongly connected components, with stacks of their own, since a
// chain of attributes can be long.
#include "backends/common/flow/order.h"

typedef struct Graph {
    uint32_t count;
    IndexList *targets, *sources;
    uint32_t *finished; // attributes, as the first search leaves them
    uint32_t finished_count;
} Graph;

// `is unknown` reads the case as given, so it depends on no rule.
static bool reads(const Rule *rule, uint32_t attribute) {
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (rule->premise[i].attribute == attribute && rule->premise[i].op != OP_UNKNOWN)
            return true;
    return false;
}

static void link_from(Graph *graph, const Plan *plan, uint32_t source, Pool *pool) {
    LIST_FOR_EACH (const uint32_t, index, &plan->attributes[source].readers) {
        const Rule *rule = &plan->system->rules.items[*index];
        if (rule->kind == RULE_EVIDENCE || !reads(rule, source))
            continue;
        for (uint32_t i = 0; i < rule->conclusion_count; i++) {
            const uint32_t target = rule->conclusions[i].attribute;
            IndexList *sources = &graph->sources[target];
            if (sources->count && sources->items[sources->count - 1] == source)
                continue;
            (void)LIST_PUSH(pool, sources, source);
            (void)LIST_PUSH(pool, &graph->targets[source], target);
        }
    }
}

// `next` has, for each attribute met, one more than the number of its targets already tried.
static void search_forward(Graph *graph, uint32_t root, uint32_t *next, uint32_t *stack) {
    uint32_t depth = 0;
    stack[depth++] = root;
    next[root] = 1;
    while (depth) {
        const uint32_t top = stack[depth - 1];
        if (next[top] > graph->targets[top].count) {
            graph->finished[graph->finished_count++] = stack[--depth];
            continue;
        }
        const uint32_t target = graph->targets[top].items[next[top]++ - 1];
        if (!next[target]) {
            next[target] = 1;
            stack[depth++] = target;
        }
    }
}

// Fills `members` with all that leads to the root and is in no component yet.
static Component search_back(const Graph *graph, Order *order, uint32_t root, uint32_t *members,
                             Pool *pool) {
    const uint32_t id = order->components.count;
    Component component = {.attributes = members};
    members[component.count++] = root;
    order->component_of[root] = id;
    for (uint32_t i = 0; i < component.count; i++) {
        LIST_FOR_EACH (const uint32_t, source, &graph->sources[members[i]]) {
            uint32_t *home = &order->component_of[*source];
            if (*home == NO_INDEX) {
                *home = id;
                members[component.count++] = *source;
            }
            if (*home == id)
                component.cyclic = true;
            else
                (void)LIST_PUSH(pool, &component.sources, *home);
        }
    }
    return component;
}

bool order_build(Order *order, const Plan *plan, Pool *pool) {
    const uint32_t count = plan->system->attributes.count;
    Graph graph = {.count = count,
                   .targets = POOL_NEW(pool, IndexList, count),
                   .sources = POOL_NEW(pool, IndexList, count),
                   .finished = POOL_NEW(pool, uint32_t, count)};
    uint32_t *next = POOL_NEW(pool, uint32_t, count), *members = POOL_NEW(pool, uint32_t, count);
    order->component_of = POOL_NEW(pool, uint32_t, count);
    if (pool->failed)
        return false;
    for (uint32_t attribute = 0; attribute < count; attribute++) {
        link_from(&graph, plan, attribute, pool);
        order->component_of[attribute] = NO_INDEX;
    }
    for (uint32_t attribute = count; attribute--;)
        if (!next[attribute])
            search_forward(&graph, attribute, next, members);
    for (uint32_t i = count; i--;) {
        if (order->component_of[graph.finished[i]] != NO_INDEX)
            continue;
        const Component component = search_back(&graph, order, graph.finished[i], members, pool);
        members += component.count;
        if (!LIST_PUSH(pool, &order->components, component))
            return false;
    }
    return !pool->failed;
}
