#include "tests/support/derivation.h"

#include "runtime/engine.h"
#include "tests/support/unit.h"

bool engine_derives(const RuleSystem *system, uint32_t skipped, const Condition *facts,
                    uint32_t fact_count, const Condition *asked, uint32_t asked_count,
                    bool *holds) {
    Pool pool = {0};
    RuleSystem probe = *system;
    probe.rules.items = POOL_NEW(&pool, Rule, system->rules.count + 2);
    probe.rules.count = 0;
    Datum *nothing = POOL_NEW(&pool, Datum, system->attributes.count);
    assert_false(pool.failed);
    // The first rule, a `never`, only gives each asked condition a test.
    probe.rules.items[probe.rules.count++] =
        (Rule){.kind = RULE_EXACT, .premise = asked, .premise_count = asked_count};
    if (fact_count)
        probe.rules.items[probe.rules.count++] =
            (Rule){.kind = RULE_EXACT, .conclusions = facts, .conclusion_count = fact_count};
    for (uint32_t i = 0; i < system->rules.count; i++)
        if (i != skipped)
            probe.rules.items[probe.rules.count++] = system->rules.items[i];
    for (uint32_t i = 0; i < system->attributes.count; i++)
        nothing[i] = UNKNOWN_DATUM;
    Plan plan;
    assert_true(plan_build(&plan, &probe));
    Engine *engine = engine_new(&plan, 0);
    const Outcome *outcome = engine_run(engine, nothing);
    bool conflict = false;
    for (uint32_t i = 0; i < system->attributes.count; i++)
        conflict |= outcome->answers[i].conflict;
    for (uint32_t i = 0; i < asked_count; i++)
        holds[i] = engine_test_holds(engine, plan.rules[0].premise[i]);
    engine_free(engine);
    plan_free(&plan);
    pool_free(&pool);
    return conflict;
}

void keep_plain_rules(RuleSystem *system) {
    uint32_t kept = 0;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        bool plain = rule->kind != RULE_EVIDENCE;
        for (uint32_t i = 0; i < rule->premise_count; i++)
            plain &= rule->premise[i].op != OP_UNKNOWN;
        if (plain)
            system->rules.items[kept++] = *rule;
    }
    system->rules.count = kept;
}
