#include "compiler/problem/theory.h"

#include "runtime/agenda.h"
#include "runtime/engine.h"

struct TheoryWorkspace {
    Knowledge *knowledge; // by attribute
    bool *is_asked;       // by attribute: whether the closure in hand may gain a descriptor of it
    IndexList asked;
    Agenda agenda; // if there are rules
    uint32_t *ready;
};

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

static const Test *descriptor_test(const Theory *theory, uint32_t descriptor) {
    return &theory->plan.tests.items[theory->plan.asked[descriptor]];
}

static bool has_consequences(const Theory *theory, uint32_t index) {
    const PlanAttribute *attribute = &theory->plan.attributes[index];
    const IndexList *descriptors = &theory->descriptors[index];
    LIST_FOR_EACH (const uint32_t, descriptor, descriptors)
        if (!descriptor_test(theory, *descriptor)->definite)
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

TheoryWorkspace *theory_workspace(const Theory *theory, Pool *pool) {
    const uint32_t count = theory->view.attributes.count;
    TheoryWorkspace *workspace = POOL_NEW(pool, TheoryWorkspace, 1);
    const Knowledge **known = POOL_NEW(pool, const Knowledge *, count);
    if (pool->failed)
        return NULL;
    *workspace = (TheoryWorkspace){POOL_NEW(pool, Knowledge, count),
                                   POOL_NEW(pool, bool, count),
                                   {POOL_NEW(pool, uint32_t, count), 0, count},
                                   .ready = POOL_NEW(pool, uint32_t, theory->view.rules.count)};
    for (uint32_t i = 0; !pool->failed && i < theory->attributes.count; i++) {
        const uint32_t attribute = theory->attributes.items[i];
        const uint32_t words = theory->plan.attributes[attribute].cell_words;
        // A rule is about cases that may give anything, so `is unknown` never holds.
        workspace->knowledge[attribute] = (Knowledge){.given = true,
                                                      .words = words,
                                                      .values = POOL_NEW(pool, uint64_t, words),
                                                      .remaining = POOL_NEW(pool, uint64_t, words)};
        known[attribute] = &workspace->knowledge[attribute];
    }
    if (theory->view.rules.count)
        agenda_open(&workspace->agenda, pool, &theory->plan, known);
    return pool->failed ? NULL : workspace;
}

static void apply_rules(const Theory *theory, TheoryWorkspace *workspace) {
    const Plan *plan = &theory->plan;
    agenda_restart(&workspace->agenda);
    for (uint32_t count; (count = agenda_take(&workspace->agenda, workspace->ready));)
        for (const uint32_t *rule = workspace->ready; rule < workspace->ready + count; rule++)
            for (uint32_t i = 0; i < theory->view.rules.items[*rule].conclusion_count; i++) {
                const Test *test = &plan->tests.items[plan->rules[*rule].conclusions[i]];
                if (knowledge_conclude(&workspace->knowledge[test->condition->attribute], test))
                    agenda_note(&workspace->agenda, test->condition->attribute);
            }
}

static void find_asked(const Theory *theory, TheoryWorkspace *workspace, const uint64_t *known,
                       const uint64_t *bounds) {
    LIST_FOR_EACH (const uint32_t, attribute, &workspace->asked)
        workspace->is_asked[*attribute] = false;
    workspace->asked.count = 0;
    for (uint32_t word = 0; word < theory->lexicon->words; word++)
        for (uint64_t open = bounds[word] & theory->involved[word] & ~known[word]; open;
             open &= open - 1) {
            const uint32_t attribute =
                theory->lexicon->descriptors[bits_lowest(open, word)].attribute;
            if (!workspace->is_asked[attribute])
                workspace->asked.items[workspace->asked.count++] = attribute;
            workspace->is_asked[attribute] = true;
        }
}

void theory_close(const Theory *theory, TheoryWorkspace *workspace, uint64_t *known,
                  const uint64_t *bounds) {
    find_asked(theory, workspace, known, bounds);
    // Only a rule carries anything from one attribute to another.
    const bool chains = theory->view.rules.count && workspace->asked.count;
    const IndexList *recalled = chains ? &theory->attributes : &workspace->asked;
    const Lexicon *lexicon = theory->lexicon;
    LIST_FOR_EACH (const uint32_t, attribute, recalled)
        knowledge_forget(&workspace->knowledge[*attribute]);
    for (uint32_t word = 0; recalled->count && word < lexicon->words; word++)
        for (uint64_t rest = known[word] & theory->involved[word]; rest; rest &= rest - 1) {
            const uint32_t descriptor = bits_lowest(rest, word);
            const uint32_t attribute = lexicon->descriptors[descriptor].attribute;
            if (chains || workspace->is_asked[attribute])
                knowledge_conclude(&workspace->knowledge[attribute],
                                   descriptor_test(theory, descriptor));
        }
    if (chains)
        apply_rules(theory, workspace);
    for (uint32_t word = 0; word < lexicon->words; word++)
        for (uint64_t open = bounds[word] & theory->involved[word] & ~known[word]; open;
             open &= open - 1) {
            const uint32_t descriptor = bits_lowest(open, word);
            if (knowledge_holds(&workspace->knowledge[lexicon->descriptors[descriptor].attribute],
                                descriptor_test(theory, descriptor)))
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
