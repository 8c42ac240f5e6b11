// What is known only grows, so a premise that holds goes on holding, and comes to hold only when
// one of its attributes changes. So a rule watches each of them that rules conclude on. If there is
// none, its premise holds from the start or never, and it watches only the most selective.
#include "runtime/agenda.h"

#include <stdlib.h>

enum { STEPS_PER_TEST = 8 };

// What one rule needs of the attributes that it watches.
typedef struct Needs {
    IndexList attributes;
    Cells *cells;     // for each attribute: the ends that all its tests leave
    uint32_t *reader; // for each attribute: the last rule to compare it, plus 1
} Needs;

static bool open_needs(Needs *needs, const Plan *plan, Pool *pool) {
    const uint32_t count = plan->system->attributes.count;
    *needs = (Needs){{POOL_NEW(pool, uint32_t, count), 0, count},
                     POOL_NEW(pool, Cells, count),
                     POOL_NEW(pool, uint32_t, count)};
    return !pool->failed;
}

static double share_needed(const Needs *needs, const Plan *plan, uint32_t attribute) {
    return (double)cells_count(needs->cells[attribute]) / plan->attributes[attribute].cell_count;
}

static void list_compared(Needs *needs, const Plan *plan, uint32_t rule) {
    needs->attributes.count = 0;
    for (uint32_t i = 0; i < plan->system->rules.items[rule].premise_count; i++) {
        const Test *test = &plan->tests.items[plan->rules[rule].premise[i]];
        const uint32_t attribute = test->condition->attribute;
        if (test->condition->op == OP_UNKNOWN)
            continue;
        if (needs->reader[attribute] != rule + 1) {
            needs->reader[attribute] = rule + 1;
            needs->attributes.items[needs->attributes.count++] = attribute;
            needs->cells[attribute] = test->cells;
        }
        needs->cells[attribute] = cells_overlap(needs->cells[attribute], test->cells);
    }
}

static void find_needs(Needs *needs, const Plan *plan, uint32_t rule) {
    list_compared(needs, plan, rule);
    uint32_t kept = 0, rarest = NO_INDEX;
    LIST_FOR_EACH (const uint32_t, attribute, &needs->attributes)
        if (is_concluded(&plan->attributes[*attribute]))
            needs->attributes.items[kept++] = *attribute;
        else if (rarest == NO_INDEX ||
                 share_needed(needs, plan, *attribute) < share_needed(needs, plan, rarest))
            rarest = *attribute;
    if (!kept && rarest != NO_INDEX)
        needs->attributes.items[kept++] = rarest;
    needs->attributes.count = kept;
}

double agenda_cost(const Plan *plan, Pool *scratch) {
    Needs needs;
    double tests = 0;
    if (!open_needs(&needs, plan, scratch))
        return 0;
    for (uint32_t rule = 0; rule < plan->system->rules.count; rule++) {
        find_needs(&needs, plan, rule);
        LIST_FOR_EACH (const uint32_t, attribute, &needs.attributes)
            tests += plan->system->rules.items[rule].premise_count *
                     share_needed(&needs, plan, *attribute);
    }
    return STEPS_PER_TEST * tests;
}

static void file_watchers(Agenda *agenda, Pool *pool, Pool *scratch) {
    const Plan *plan = agenda->plan;
    SegmentList *segments = POOL_NEW(scratch, SegmentList, plan->system->attributes.count);
    Needs needs;
    if (!open_needs(&needs, plan, scratch))
        return;
    for (uint32_t rule = 0; rule < plan->system->rules.count; rule++) {
        find_needs(&needs, plan, rule);
        if (!needs.attributes.count)
            (void)LIST_PUSH(pool, &agenda->unwatched, rule);
        LIST_FOR_EACH (const uint32_t, attribute, &needs.attributes)
            if (!cells_are_empty(needs.cells[*attribute]))
                (void)LIST_PUSH(scratch, &segments[*attribute],
                                (Segment){needs.cells[*attribute], rule});
    }
    for (uint32_t i = 0; i < plan->system->attributes.count; i++)
        agenda->watchers[i] =
            segment_tree_build(&segments[i], plan->attributes[i].cell_count, pool);
}

void agenda_open(Agenda *agenda, Pool *pool, const Plan *plan, const Knowledge *const *known) {
    const uint32_t attributes = plan->system->attributes.count, rules = plan->system->rules.count;
    *agenda = (Agenda){plan,
                       known,
                       .watchers = POOL_NEW(pool, SegmentTree, attributes),
                       .is_changed = POOL_NEW(pool, bool, attributes),
                       .is_ready = POOL_NEW(pool, bool, rules),
                       .newest = POOL_NEW(pool, uint32_t, attributes),
                       .earlier = POOL_NEW(pool, uint32_t, rules)};
    (void)LIST_RESERVE(pool, &agenda->changed, attributes);
    (void)LIST_RESERVE(pool, &agenda->ready, rules);
    Pool scratch = {0};
    if (!pool->failed)
        file_watchers(agenda, pool, &scratch);
    pool->failed |= scratch.failed;
    pool_free(&scratch);
}

static void try_rule(Agenda *agenda, uint32_t index) {
    const Plan *plan = agenda->plan;
    const Rule *rule = &plan->system->rules.items[index];
    if (agenda->is_ready[index])
        return;
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (!knowledge_holds(agenda->known[rule->premise[i].attribute],
                             &plan->tests.items[plan->rules[index].premise[i]]))
            return;
    agenda->is_ready[index] = true;
    agenda->ready.items[agenda->ready.count++] = index;
    if (!rule_chains(rule)) {
        agenda->earlier[index] = agenda->newest[rule->conclusions->attribute];
        agenda->newest[rule->conclusions->attribute] = index + 1;
    }
}

static void try_rules(Agenda *agenda, IndexList rules) {
    LIST_FOR_EACH (const uint32_t, rule, &rules)
        try_rule(agenda, *rule);
}

static void update(Agenda *agenda) {
    LIST_FOR_EACH (const uint32_t, attribute, &agenda->changed) {
        const Knowledge *known = agenda->known[*attribute];
        const SegmentTree *watchers = &agenda->watchers[*attribute];
        agenda->is_changed[*attribute] = false;
        if (knowledge_is_one_value(known))
            for (uint32_t node = segment_leaf(watchers, known->value); node; node /= 2)
                try_rules(agenda, segment_items(watchers, node));
        else if (known->several || known->narrowed)
            try_rules(agenda, agenda->plan->attributes[*attribute].readers);
    }
    agenda->changed.count = 0;
}

void agenda_note(Agenda *agenda, uint32_t attribute) {
    if (agenda->plan->attributes[attribute].readers.count && !agenda->is_changed[attribute]) {
        agenda->is_changed[attribute] = true;
        agenda->changed.items[agenda->changed.count++] = attribute;
    }
}

void agenda_restart(Agenda *agenda) {
    LIST_FOR_EACH (const uint32_t, rule, &agenda->ready)
        agenda->is_ready[*rule] = false;
    agenda->ready.count = agenda->taken = 0;
    for (uint32_t i = 0; i < agenda->plan->system->attributes.count; i++) {
        agenda->newest[i] = 0;
        agenda_note(agenda, i);
    }
    try_rules(agenda, agenda->unwatched);
}

static uint32_t sorted(uint32_t *rules, uint32_t count) {
    if (count > 1)
        qsort(rules, count, sizeof *rules, compare_indexes);
    return count;
}

uint32_t agenda_take(Agenda *agenda, uint32_t *rules) {
    update(agenda);
    uint32_t count = 0;
    for (; agenda->taken < agenda->ready.count; agenda->taken++)
        if (rule_chains(&agenda->plan->system->rules.items[agenda->ready.items[agenda->taken]]))
            rules[count++] = agenda->ready.items[agenda->taken];
    return sorted(rules, count);
}

uint32_t agenda_evidence(Agenda *agenda, uint32_t goal, uint32_t *rules) {
    update(agenda);
    uint32_t count = 0;
    for (uint32_t next = agenda->newest[goal]; next; next = agenda->earlier[next - 1])
        rules[count++] = next - 1;
    return sorted(rules, count);
}
