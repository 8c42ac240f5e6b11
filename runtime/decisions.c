// The order in which evidence is weighed: that of `structure`, and outside it each attribute
// after those that its rules read. A depth-first walk with its own stack, as chains can be long.
#include "runtime/plan.h"

typedef struct Node {
    IndexList needs; // what the rules that conclude on the attribute read, outside `structure`
    uint32_t next;   // how many of them the walk has passed
    bool seen;
} Node;

// The next attribute that this one waits for, or NO_INDEX.
static uint32_t next_needed(const Node *nodes, Node *node) {
    while (node->next < node->needs.count)
        if (!nodes[node->needs.items[node->next++]].seen)
            return node->needs.items[node->next - 1];
    return NO_INDEX;
}

// In declared order, so that the order of rules and of their conditions changes nothing.
static void list_needs(const Plan *plan, Node *nodes, Pool *pool) {
    const RuleSystem *system = plan->system;
    for (uint32_t read = 0; read < system->attributes.count; read++) {
        if (attribute_at(system, read)->layer)
            continue;
        LIST_FOR_EACH (const uint32_t, reader, &plan->attributes[read].readers) {
            const Rule *rule = &system->rules.items[*reader];
            for (uint32_t i = 0; i < rule->conclusion_count; i++) {
                IndexList *needs = &nodes[rule->conclusions[i].attribute].needs;
                if (needs->count == 0 || needs->items[needs->count - 1] != read)
                    (void)LIST_PUSH(pool, needs, read);
            }
        }
    }
}

static bool walk_from(Plan *plan, Node *nodes, uint32_t *stack, uint32_t root) {
    if (nodes[root].seen)
        return true;
    uint32_t depth = 0;
    for (uint32_t next = root; next != NO_INDEX || depth;) {
        if (next != NO_INDEX) {
            nodes[next].seen = true;
            stack[depth++] = next;
        }
        const uint32_t top = stack[depth - 1];
        next = next_needed(nodes, &nodes[top]);
        if (next != NO_INDEX)
            continue;
        depth--;
        if (plan->attributes[top].evidence.count && !LIST_PUSH(&plan->pool, &plan->decisions, top))
            return false;
    }
    return true;
}

bool plan_order_decisions(Plan *plan) {
    const RuleSystem *system = plan->system;
    Pool scratch = {0};
    Node *nodes = POOL_NEW(&scratch, Node, system->attributes.count);
    uint32_t *stack = POOL_NEW(&scratch, uint32_t, system->attributes.count);
    if (nodes)
        list_needs(plan, nodes, &scratch);
    bool ok = nodes && stack && !scratch.failed;
    LIST_FOR_EACH (const uint32_t, attribute, &system->structure)
        ok = ok && walk_from(plan, nodes, stack, *attribute);
    LIST_FOR_EACH (const uint32_t, attribute, &plan->outputs)
        ok = ok && walk_from(plan, nodes, stack, *attribute);
    pool_free(&scratch);
    return ok;
}
