#include "runtime/dependency.h"

// `last_read` has, for each attribute, one more than the last that was linked to it.
static void link_readers(LinkList *links, const RuleSystem *system, LinkChoice choice,
                         uint32_t read, const IndexList *readers, uint32_t *last_read, Pool *pool) {
    LIST_FOR_EACH (const uint32_t, reader, readers) {
        const Rule *rule = &system->rules.items[*reader];
        if (choice.rules && !choice.rules(rule))
            continue;
        for (uint32_t i = 0; i < rule->conclusion_count; i++) {
            const uint32_t concluded = rule->conclusions[i].attribute;
            if (last_read[concluded] == read + 1)
                continue;
            last_read[concluded] = read + 1;
            if (choice.backward)
                (void)LIST_PUSH(pool, &links[concluded], (Link){read, *reader});
            else
                (void)LIST_PUSH(pool, &links[read], (Link){concluded, *reader});
        }
    }
}

// For each attribute, the rules that do more than ask whether it is unknown.
static const IndexList *list_comparers(const RuleSystem *system, Pool *pool) {
    IndexList *comparers = POOL_NEW(pool, IndexList, system->attributes.count);
    for (uint32_t index = 0; comparers && index < system->rules.count; index++) {
        const Rule *rule = &system->rules.items[index];
        for (uint32_t i = 0; i < rule->premise_count; i++)
            if (rule->premise[i].op != OP_UNKNOWN)
                (void)LIST_PUSH(pool, &comparers[rule->premise[i].attribute], index);
    }
    return comparers;
}

bool walk_open(DependencyWalk *walk, const Plan *plan, LinkChoice choice, Pool *pool) {
    const uint32_t count = plan->system->attributes.count;
    *walk = (DependencyWalk){.links = POOL_NEW(pool, LinkList, count),
                             .path = POOL_NEW(pool, PathStep, count),
                             .place = POOL_NEW(pool, uint32_t, count)};
    uint32_t *last_read = POOL_NEW(pool, uint32_t, count);
    const IndexList *comparers = choice.skips_unknown ? list_comparers(plan->system, pool) : NULL;
    for (uint32_t read = 0; !pool->failed && read < count; read++)
        if (!choice.skips_structure || !attribute_at(plan->system, read)->layer)
            link_readers(walk->links, plan->system, choice, read,
                         comparers ? &comparers[read] : &plan->attributes[read].readers, last_read,
                         pool);
    return !pool->failed;
}

void walk_enter(DependencyWalk *walk, uint32_t attribute) {
    if (walk->place[attribute])
        return;
    walk->path[walk->depth++] = (PathStep){.attribute = attribute};
    walk->place[attribute] = walk->depth;
}

WalkEvent walk_next(DependencyWalk *walk, uint32_t *attribute) {
    while (walk->depth) {
        PathStep *step = &walk->path[walk->depth - 1];
        const LinkList *links = &walk->links[step->attribute];
        if (step->followed == links->count) {
            *attribute = step->attribute;
            walk->place[*attribute] = NO_INDEX;
            walk->depth--;
            return WALK_LEFT;
        }
        *attribute = links->items[step->followed++].to;
        if (walk->place[*attribute] && walk->place[*attribute] != NO_INDEX)
            return WALK_CYCLE;
        walk_enter(walk, *attribute);
    }
    return WALK_DONE;
}
