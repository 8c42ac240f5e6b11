// What is known only grows, so a premise that holds goes on holding, and comes to hold only when
// one of its attributes changes.
#include "runtime/agenda.h"

#include <stdlib.h>

enum { STEPS_PER_RULE = 8 };

// The readers of an attribute: those that need it to have one cell, by that cell, and then the
// rest.
typedef struct Watchers {
    uint32_t *starts; // for each cell, for the rest, and the end
    uint32_t *rules;
} Watchers;

// The cell that a rule needs of an attribute, or else `cell_count`.
static uint32_t watched_cell(const Plan *plan, uint32_t rule, uint32_t attribute) {
    for (uint32_t i = 0; i < plan->system->rules.items[rule].premise_count; i++) {
        const Test *test = &plan->tests.items[plan->rules[rule].premise[i]];
        if (test->condition->attribute == attribute && test->definite)
            return test->cells.first;
    }
    return plan->attributes[attribute].cell_count;
}

double agenda_cost(const Plan *plan) {
    double rules = 0;
    for (uint32_t rule = 0; rule < plan->system->rules.count; rule++) {
        const uint32_t count = plan->system->rules.items[rule].premise_count;
        for (uint32_t i = 0; i < count; i++) {
            const Test *test = &plan->tests.items[plan->rules[rule].premise[i]];
            rules += (double)count /
                     (test->definite ? plan->attributes[test->condition->attribute].cell_count : 1);
        }
    }
    return STEPS_PER_RULE * rules;
}

static void sort_watchers(Watchers *watchers, Pool *pool, const Plan *plan, uint32_t attribute) {
    const PlanAttribute *read = &plan->attributes[attribute];
    uint32_t *starts = watchers->starts = POOL_NEW(pool, uint32_t, (size_t)read->cell_count + 3);
    watchers->rules = POOL_NEW(pool, uint32_t, read->readers.count);
    if (pool->failed)
        return;
    LIST_FOR_EACH (const uint32_t, rule, &read->readers)
        starts[watched_cell(plan, *rule, attribute) + 2]++;
    for (uint32_t cell = 0; cell <= read->cell_count; cell++)
        starts[cell + 2] += starts[cell + 1];
    LIST_FOR_EACH (const uint32_t, rule, &read->readers)
        watchers->rules[starts[watched_cell(plan, *rule, attribute) + 1]++] = *rule;
}

void agenda_open(Agenda *agenda, Pool *pool, const Plan *plan, const Knowledge *const *known) {
    const uint32_t attributes = plan->system->attributes.count, rules = plan->system->rules.count;
    *agenda = (Agenda){plan,
                       known,
                       .watchers = POOL_NEW(pool, Watchers, attributes),
                       .is_changed = POOL_NEW(pool, bool, attributes),
                       .is_ready = POOL_NEW(pool, bool, rules),
                       .newest = POOL_NEW(pool, uint32_t, attributes),
                       .earlier = POOL_NEW(pool, uint32_t, rules)};
    (void)LIST_RESERVE(pool, &agenda->changed, attributes);
    (void)LIST_RESERVE(pool, &agenda->ready, rules);
    for (uint32_t i = 0; !pool->failed && i < attributes; i++)
        if (plan->attributes[i].readers.count)
            sort_watchers(&agenda->watchers[i], pool, plan, i);
    for (uint32_t rule = 0; rule < rules; rule++)
        if (!plan->system->rules.items[rule].premise_count)
            (void)LIST_PUSH(pool, &agenda->unconditional, rule);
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

static void try_watchers(Agenda *agenda, const Watchers *watchers, uint32_t first, uint32_t last) {
    for (uint32_t i = watchers->starts[first]; i < watchers->starts[last + 1]; i++)
        try_rule(agenda, watchers->rules[i]);
}

static void update(Agenda *agenda) {
    LIST_FOR_EACH (const uint32_t, attribute, &agenda->changed) {
        const Knowledge *known = agenda->known[*attribute];
        const Watchers *watchers = &agenda->watchers[*attribute];
        const uint32_t rest = agenda->plan->attributes[*attribute].cell_count;
        const bool plain = !known->several && !known->narrowed;
        agenda->is_changed[*attribute] = false;
        if (plain && known->value != NO_INDEX)
            try_watchers(agenda, watchers, known->value, known->value);
        try_watchers(agenda, watchers, plain ? rest : 0, rest);
    }
    agenda->changed.count = 0;
}

void agenda_note(Agenda *agenda, uint32_t attribute) {
    if (agenda->watchers[attribute].starts && !agenda->is_changed[attribute]) {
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
    LIST_FOR_EACH (const uint32_t, rule, &agenda->unconditional)
        try_rule(agenda, *rule);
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
