// The order in which evidence is weighed: that of `structure`, and outside it each attribute
// after those that its rules read. A depth-first walk with its own stack, as chains can be long.
#include "runtime/plan.h"

typedef struct Node {
    IndexList rules;        // that conclude on the attribute
    uint32_t rule, premise; // how far the walk has read them
    bool seen;
} Node;

// The next attribute that this one waits for, or NO_INDEX.
static uint32_t next_needed(const RuleSystem *system, const Node *nodes, Node *node) {
    for (; node->rule < node->rules.count; node->rule++, node->premise = 0) {
        const Rule *rule = &system->rules.items[node->rules.items[node->rule]];
        while (node->premise < rule->premise_count) {
            const uint32_t read = rule->premise[node->premise++].attribute;
            if (!nodes[read].seen && attribute_at(system, read)->layer == 0)
                return read;
        }
    }
    return NO_INDEX;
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
        next = next_needed(plan->system, nodes, &nodes[top]);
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
    bool ok = nodes && stack;
    for (uint32_t r = 0; ok && r < system->rules.count; r++) {
        const Rule *rule = &system->rules.items[r];
        for (uint32_t i = 0; ok && i < rule->conclusion_count; i++)
            ok = LIST_PUSH(&scratch, &nodes[rule->conclusions[i].attribute].rules, r);
    }
    LIST_FOR_EACH (const uint32_t, attribute, &system->structure)
        ok = ok && walk_from(plan, nodes, stack, *attribute);
    LIST_FOR_EACH (const uint32_t, attribute, &plan->outputs)
        ok = ok && walk_from(plan, nodes, stack, *attribute);
    pool_free(&scratch);
    return ok;
}
