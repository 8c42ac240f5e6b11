#include "compiler/learn/pac/background.h"

#include "runtime/condition.h"

// Runs of the engine in one search; it also bounds the recursion.
enum { SEARCH_BUDGET = 2000 };

static bool asked_holds(const Background *background, uint32_t index) {
    return engine_test_holds(background->engine, background->plan.asked[index]);
}

// The goal's opposite comes first. Asking about a number also makes the plan's cells as fine as its
// cuts.
static bool build_plan(Background *background, const Vocabulary *vocabulary) {
    const PacTask *task = background->task;
    Pool *pool = &background->system.pool;
    ConditionList asked = {0};
    if (task->goal != NO_INDEX)
        (void)LIST_PUSH(pool, &asked, pac_task_condition(task, false));
    for (uint32_t d = 0; d < vocabulary->descriptors.count; d++) {
        const Condition *condition = &vocabulary->descriptors.items[d].condition;
        if (background->mentioned[condition->attribute]) {
            (void)LIST_PUSH(pool, &background->descriptors, (AskedDescriptor){d, asked.count});
            (void)LIST_PUSH(pool, &asked, *condition);
        }
    }
    if (pool->failed ||
        !plan_build_asking(&background->plan, &background->system, asked.items, asked.count))
        return false;
    uint32_t kept = 0;
    LIST_FOR_EACH (const AskedDescriptor, entry, &background->descriptors)
        if (background->plan
                .attributes[vocabulary->descriptors.items[entry->descriptor].condition.attribute]
                .has_exact_rules)
            background->descriptors.items[kept++] = *entry;
    background->descriptors.count = kept;
    return true;
}

bool background_start(Background *background, const PacTask *task, const Vocabulary *vocabulary) {
    background->task = task;
    RuleSystem *system = &background->system;
    if (!system_view(system, task->system, rule_chains))
        return false;
    if (!system->rules.count)
        return true;
    const uint32_t attributes = system->attributes.count;
    background->mentioned = system_mentions(system, &system->pool);
    background->given = POOL_NEW(&system->pool, Datum, attributes);
    return LIST_RESERVE(&system->pool, &background->order, attributes) && !system->pool.failed &&
           build_plan(background, vocabulary) &&
           (background->engine = engine_new(&background->plan, 0)) != NULL;
}

void background_free(Background *background) {
    engine_free(background->engine);
    plan_free(&background->plan);
    system_free(&background->system);
}

void background_mark(Background *background, const Datum *row, Sieve *sieve) {
    if (!background->descriptors.count)
        return;
    engine_run(background->engine, row);
    LIST_FOR_EACH (const AskedDescriptor, entry, &background->descriptors)
        if (asked_holds(background, entry->asked))
            sieve_mark(sieve, entry->descriptor);
}

// A search for a case that meets the conditions and passes the rules.
typedef struct CaseSearch {
    Background *background;
    const Condition *conditions;
    uint32_t count;
    uint32_t settled; // from this depth on, more values cannot take a rejection back
    uint32_t budget;
} CaseSearch;

static Datum datum_in_plan_cell(const Plan *plan, uint32_t attribute, uint32_t cell) {
    if (attribute_at(plan->system, attribute)->kind != ATTRIBUTE_NUMBER)
        return (Datum){.value = cell};
    const NumberList *points = &plan->attributes[attribute].points;
    if (cell / 2 == points->count)
        return (Datum){.number = INFINITY};
    const double point = points->items[cell / 2];
    return (Datum){.number = cell % 2 ? point : nextafter(point, -INFINITY)};
}

static bool allows(const CaseSearch *search, uint32_t attribute, Datum datum) {
    for (uint32_t i = 0; i < search->count; i++)
        if (search->conditions[i].attribute == attribute &&
            !condition_holds(&search->background->system, &search->conditions[i], datum))
            return false;
    return true;
}

static bool is_rejected(Background *background) {
    return engine_run(background->engine, background->given)->conflict ||
           (background->task->goal != NO_INDEX && asked_holds(background, 0));
}

// Whether every way to fill in the attributes from `depth` on is rejected.
static bool all_rejected(CaseSearch *search, uint32_t depth) {
    Background *background = search->background;
    if (!search->budget)
        return false;
    search->budget--;
    if (depth >= search->settled && is_rejected(background))
        return true;
    if (depth == background->order.count)
        return false;
    const uint32_t attribute = background->order.items[depth];
    for (uint32_t cell = 0; cell < background->plan.attributes[attribute].cell_count; cell++) {
        background->given[attribute] = datum_in_plan_cell(&background->plan, attribute, cell);
        if (allows(search, attribute, background->given[attribute]) &&
            !all_rejected(search, depth + 1))
            return false;
    }
    background->given[attribute] = UNKNOWN_DATUM;
    return true;
}

static void enlist(Background *background, uint32_t attribute) {
    if (!background->mentioned[attribute] || attribute == background->task->goal ||
        datum_is_known(background->given[attribute]))
        return;
    background->order.items[background->order.count++] = attribute;
    background->given[attribute].value = 0; // marks it as listed
}

static void forget_values(Background *background) {
    for (uint32_t a = 0; a < background->system.attributes.count; a++)
        background->given[a] = UNKNOWN_DATUM;
}

bool background_rejects(Background *background, const Condition *conditions, uint32_t count) {
    if (!background->engine)
        return false;
    forget_values(background);
    background->order.count = 0;
    for (uint32_t i = 0; i < count; i++)
        enlist(background, conditions[i].attribute);
    if (!background->order.count)
        return false;
    LIST_FOR_EACH (const Test, test, &background->plan.tests)
        if (test->condition->op == OP_UNKNOWN)
            enlist(background, test->condition->attribute);
    CaseSearch search = {background, conditions, count, background->order.count, SEARCH_BUDGET};
    for (uint32_t a = 0; a < background->system.attributes.count; a++)
        enlist(background, a);
    forget_values(background);
    return all_rejected(&search, 0);
}
