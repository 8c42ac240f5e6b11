#include "compiler/problem/theory.h"

#include "runtime/engine.h"

void theory_free(Theory *theory) {
    plan_free(&theory->plan);
    system_free(&theory->view);
    pool_free(&theory->pool);
}

static bool gather_rules(RuleSystem *view, const RuleSystem *system, const uint64_t *trusted) {
    system_view(view, system, trusted ? NULL : rule_completes_examples);
    for (uint32_t i = 0; trusted && i < system->rules.count; i++)
        if (bits_has(trusted, i))
            (void)LIST_PUSH(&view->pool, &view->rules, system->rules.items[i]);
    return !view->pool.failed;
}

static bool has_consequences(const Theory *theory, uint32_t index) {
    const PlanAttribute *attribute = &theory->plan.attributes[index];
    const IndexList *descriptors = &theory->descriptors[index];
    LIST_FOR_EACH (const uint32_t, descriptor, descriptors)
        if (!theory->plan.tests.items[theory->plan.asked[*descriptor]].definite)
            return true;
    return attribute->has_exact_rules || attribute->readers.count;
}

bool theory_build(Theory *theory, const RuleSystem *system, const Lexicon *lexicon,
                  const uint64_t *trusted) {
    *theory = (Theory){.lexicon = lexicon};
    Pool *pool = &theory->pool;
    theory->descriptors = POOL_NEW(pool, IndexList, system->attributes.count);
    theory->involved = POOL_NEW(pool, uint64_t, lexicon->words);
    if (pool->failed || !gather_rules(&theory->view, system, trusted) ||
        !plan_build_asking(&theory->plan, &theory->view, lexicon->descriptors, lexicon->count))
        return false;
    for (uint32_t i = 0; i < lexicon->count; i++)
        (void)LIST_PUSH(pool, &theory->descriptors[lexicon->descriptors[i].attribute], i);
    for (uint32_t i = 0; i < system->attributes.count; i++)
        if (has_consequences(theory, i) && LIST_PUSH(pool, &theory->attributes, i))
            LIST_FOR_EACH (const uint32_t, descriptor, &theory->descriptors[i])
                bits_add(theory->involved, *descriptor);
    return !pool->failed;
}

Knowledge *theory_workspace(const Theory *theory, Pool *pool) {
    Knowledge *workspace = POOL_NEW(pool, Knowledge, theory->view.attributes.count);
    for (uint32_t i = 0; workspace && i < theory->attributes.count; i++) {
        const uint32_t attribute = theory->attributes.items[i];
        const uint32_t words = theory->plan.attributes[attribute].cell_words;
        // A rule is about cases that may give anything, so `is unknown` never holds.
        workspace[attribute] = (Knowledge){.given = true,
                                           .words = words,
                                           .values = POOL_NEW(pool, uint64_t, words),
                                           .remaining = POOL_NEW(pool, uint64_t, words)};
    }
    return pool->failed ? NULL : workspace;
}

static bool holds(const Plan *plan, const Knowledge *workspace, uint32_t test) {
    const Test *tested = &plan->tests.items[test];
    return knowledge_holds(&workspace[tested->condition->attribute], tested);
}

static bool assume(const Plan *plan, Knowledge *workspace, uint32_t test) {
    const Test *assumed = &plan->tests.items[test];
    return knowledge_conclude(&workspace[assumed->condition->attribute], assumed);
}

// One pass over the rules; true if anything was learned.
static bool apply_rules(const Theory *theory, Knowledge *workspace) {
    const Plan *plan = &theory->plan;
    bool learned = false;
    for (uint32_t r = 0; r < theory->view.rules.count; r++) {
        const Rule *rule = &theory->view.rules.items[r];
        uint32_t held = 0;
        while (held < rule->premise_count && holds(plan, workspace, plan->rules[r].premise[held]))
            held++;
        for (uint32_t i = 0; held == rule->premise_count && i < rule->conclusion_count; i++)
            learned |= assume(plan, workspace, plan->rules[r].conclusions[i]);
    }
    return learned;
}

void theory_close(const Theory *theory, Knowledge *workspace, uint64_t *known,
                  const uint64_t *bounds) {
    const uint32_t words = theory->lexicon->words;
    LIST_FOR_EACH (const uint32_t, attribute, &theory->attributes)
        knowledge_forget(&workspace[*attribute]);
    BITS_FOR_EACH (descriptor, known, words)
        if (bits_has(theory->involved, descriptor))
            assume(&theory->plan, workspace, theory->plan.asked[descriptor]);
    while (apply_rules(theory, workspace))
        continue;
    for (uint32_t word = 0; word < words; word++)
        for (uint64_t open = bounds[word] & theory->involved[word] & ~known[word]; open;
             open &= open - 1) {
            const uint32_t descriptor = bits_lowest(open, word);
            if (holds(&theory->plan, workspace, theory->plan.asked[descriptor]))
                bits_add(known, descriptor);
        }
}

bool theory_describe_examples(const Problem *problem, const Lexicon *lexicon, uint64_t **described,
                              Pool *pool) {
    Theory axioms;
    bool ok = theory_build(&axioms, &problem->system, lexicon, NULL);
    bool narrows = false;
    for (uint32_t i = 0; ok && i < problem->system.attributes.count; i++)
        narrows |= axioms.plan.attributes[i].narrowed;
    if (narrows && !*described)
        *described = POOL_NEW(pool, uint64_t, (size_t)problem->examples.count * lexicon->words);
    Engine *engine = narrows ? engine_new(&axioms.plan, 0) : NULL;
    Datum *data = POOL_NEW(pool, Datum, problem->system.attributes.count);
    ok = ok && !pool->failed && (engine || !narrows);
    for (uint32_t row = 0; ok && narrows && row < problem->examples.count; row++) {
        examples_row(&problem->examples, row, data);
        engine_run(engine, data);
        BITS_FOR_EACH (descriptor, axioms.involved, lexicon->words)
            if (engine_test_holds(engine, axioms.plan.asked[descriptor]))
                bits_add(*described + (size_t)row * lexicon->words, descriptor);
    }
    engine_free(engine);
    theory_free(&axioms);
    return ok;
}
