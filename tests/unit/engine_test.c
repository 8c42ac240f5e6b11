// The engine against a second one that follows runtime/engine.h word for word: no cells, no masks,
// and the rules taken in a random order.
#include "tests/support/unit.h"

#include "runtime/certainty.h"
#include "runtime/condition.h"
#include "runtime/engine.h"
#include "tests/support/random_system.h"

#include <math.h>

enum { MOST_ATTRIBUTES = 8, MOST_WORLDS = 1024, MOST_RULES = 160, MOST_LEAVES = 5 };

// Everything that one attribute could be, and what is known of each possibility.
typedef struct Worlds {
    Datum data[MOST_WORLDS];
    bool is_value[MOST_WORLDS], excluded[MOST_WORLDS];
    uint32_t count;
    bool narrowed;
} Worlds;

typedef struct Plain {
    const RuleSystem *system;
    const Datum *given;
    Worlds attributes[MOST_ATTRIBUTES];
    bool fired[MOST_RULES];
    double min_certainty;
    uint64_t weights[MOST_ATTRIBUTES];
    bool has_probabilities[MOST_ATTRIBUTES];
    double probabilities[MOST_ATTRIBUTES][MOST_LEAVES];
} Plain;

static void add_world(Worlds *worlds, Datum datum) {
    for (uint32_t i = 0; i < worlds->count; i++)
        if (worlds->data[i].value == datum.value && worlds->data[i].number == datum.number)
            return;
    worlds->data[worlds->count++] = datum;
}

static void add_numbers_around(Plain *plain, const Condition *conditions, uint32_t count) {
    for (const Condition *condition = conditions; condition < conditions + count; condition++) {
        if (attribute_at(plain->system, condition->attribute)->kind != ATTRIBUTE_NUMBER)
            continue;
        Worlds *worlds = &plain->attributes[condition->attribute];
        add_world(worlds, (Datum){.number = -1e300});
        add_world(worlds, (Datum){.number = 1e300});
        add_world(worlds, (Datum){.number = condition->number});
        add_world(worlds, (Datum){.number = nextafter(condition->number, INFINITY)});
        add_world(worlds, (Datum){.number = nextafter(condition->number, -INFINITY)});
    }
}

static void conclude(Plain *plain, const Condition *conclusion) {
    Worlds *worlds = &plain->attributes[conclusion->attribute];
    const bool definite = condition_is_definite(plain->system, conclusion);
    worlds->narrowed |= !definite;
    for (uint32_t i = 0; i < worlds->count; i++) {
        const bool holds = condition_holds(plain->system, conclusion, worlds->data[i]);
        worlds->is_value[i] |= definite && holds;
        worlds->excluded[i] |= !definite && !holds;
    }
}

static bool premise_holds(const Plain *plain, const Rule *rule) {
    for (const Condition *test = rule->premise; test < rule->premise + rule->premise_count;
         test++) {
        const Worlds *worlds = &plain->attributes[test->attribute];
        bool on_a_value = false, on_all_remaining = worlds->narrowed;
        for (uint32_t i = 0; i < worlds->count; i++) {
            const bool holds = condition_holds(plain->system, test, worlds->data[i]);
            on_a_value |= holds && worlds->is_value[i];
            on_all_remaining &= holds || worlds->excluded[i];
        }
        if (test->op == OP_UNKNOWN ? datum_is_known(plain->given[test->attribute])
                                   : !on_a_value && !on_all_remaining)
            return false;
    }
    return true;
}

static void chain(Plain *plain, Random *random) {
    const uint32_t count = plain->system->rules.count;
    for (uint32_t idle = 0, r = random_below(random, count); idle < count; r = (r + 1) % count) {
        const Rule *rule = &plain->system->rules.items[r];
        idle++;
        if (!rule_chains(rule) || plain->fired[r] || !premise_holds(plain, rule))
            continue;
        plain->fired[r] = true;
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            conclude(plain, &rule->conclusions[i]);
        idle = 0;
        r = random_below(random, count);
    }
}

static Answer answer_of(const Plain *plain, uint32_t index) {
    const Worlds *worlds = &plain->attributes[index];
    const Attribute *attribute = attribute_at(plain->system, index);
    Answer answer = {.datum = UNKNOWN_DATUM};
    uint32_t values = 0, remaining = 0, first = 0, last = 0;
    for (uint32_t i = 0; i < worlds->count; i++) {
        values += worlds->is_value[i];
        answer.conflict |= worlds->is_value[i] && worlds->excluded[i];
        answer.datum = worlds->is_value[i] ? worlds->data[i] : answer.datum;
        if (!worlds->excluded[i]) {
            first = remaining++ ? first : i;
            last = i;
        }
    }
    answer.conflict |= values > 1 || (worlds->narrowed && remaining == 0);
    if (answer.conflict)
        answer.datum = UNKNOWN_DATUM;
    else if (values == 0 && worlds->narrowed && remaining == 1)
        answer.datum = worlds->data[first];
    else if (values == 0 && worlds->narrowed)
        for (uint32_t group = attribute->values.count; group-- > attribute->leaf_count;)
            if (attribute->values.items[group].first_leaf <= first &&
                last <= attribute->values.items[group].last_leaf)
                answer.datum = (Datum){.value = group};
    return answer;
}

// This and the next return the leaf that is decided, or NO_INDEX.
static uint32_t follow_list(Plain *plain, uint32_t goal) {
    const Worlds *worlds = &plain->attributes[goal];
    for (uint32_t r = 0; r < plain->system->rules.count; r++) {
        const Rule *rule = &plain->system->rules.items[r];
        if (rule->kind != RULE_LIST || rule->conclusions->attribute != goal ||
            worlds->excluded[rule->conclusions->value] || !premise_holds(plain, rule))
            continue;
        plain->fired[r] = plain->has_probabilities[goal] = true;
        double *probabilities = plain->probabilities[goal], rest = 1 - rule->certainty;
        for (uint32_t i = 0; i < rule->other_count; i++)
            rest -= rule->others[i].probability;
        for (uint32_t leaf = 0; leaf < worlds->count; leaf++)
            probabilities[leaf] = rest / fmax(1, worlds->count - 1 - rule->other_count);
        for (uint32_t i = 0; i < rule->other_count; i++)
            probabilities[rule->others[i].leaf] = rule->others[i].probability;
        probabilities[rule->conclusions->value] = rule->certainty;
        return rule->certainty >= plain->min_certainty ? rule->conclusions->value : NO_INDEX;
    }
    return NO_INDEX;
}

static uint32_t weigh(Plain *plain, uint32_t goal) {
    const Worlds *worlds = &plain->attributes[goal];
    const Attribute *attribute = attribute_at(plain->system, goal);
    double totals[MOST_LEAVES] = {0}, best_standing = attribute->calibrated ? -INFINITY : 0;
    for (uint32_t r = 0; r < plain->system->rules.count; r++) {
        const Rule *rule = &plain->system->rules.items[r];
        if (rule->kind == RULE_EVIDENCE && rule->conclusions->attribute == goal &&
            premise_holds(plain, rule)) {
            plain->fired[r] = true;
            totals[rule->conclusions->value] +=
                rule->points ? rule->points * round(4096 * log2(attribute->odds_per_point))
                             : certainty_weight(rule->certainty);
        }
    }
    uint32_t best = NO_INDEX;
    for (uint32_t leaf = 0; leaf < worlds->count; leaf++) {
        const double standing =
            totals[leaf] + round(4096 * log2(attribute->values.items[leaf].cost));
        if (worlds->excluded[leaf])
            continue;
        if (standing > best_standing) {
            best_standing = standing;
            best = leaf;
            plain->weights[goal] = (uint64_t)totals[leaf];
        }
        double against = 0;
        for (uint32_t other = 0; other < worlds->count; other++)
            against += worlds->excluded[other] ? 0 : exp2((totals[other] - totals[leaf]) / 4096);
        plain->probabilities[goal][leaf] = 1 / against;
    }
    plain->has_probabilities[goal] = attribute->calibrated;
    const bool suffices = attribute->calibrated && best != NO_INDEX
                              ? plain->probabilities[goal][best] >= plain->min_certainty
                              : plain->weights[goal] >= certainty_weight(plain->min_certainty);
    return suffices ? best : NO_INDEX;
}

static void decide(Plain *plain, uint32_t goal) {
    const Answer so_far = answer_of(plain, goal);
    if (so_far.conflict || so_far.datum.value < plain->attributes[goal].count)
        return;
    const uint32_t leaf =
        attribute_at(plain->system, goal)->is_list ? follow_list(plain, goal) : weigh(plain, goal);
    if (leaf != NO_INDEX)
        conclude(plain, &(Condition){goal, OP_EQUAL, .value = leaf});
}

static void run_plainly(Plain *plain, const IndexList *decisions, Random *random) {
    const RuleSystem *system = plain->system;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        add_numbers_around(plain, rule->premise, rule->premise_count);
        add_numbers_around(plain, rule->conclusions, rule->conclusion_count);
    }
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const Condition fact = {i, OP_EQUAL, plain->given[i].value,
                                .number = plain->given[i].number};
        for (uint32_t leaf = 0; leaf < attribute_at(system, i)->leaf_count; leaf++)
            add_world(&plain->attributes[i], (Datum){.value = leaf});
        add_numbers_around(plain, &fact, 1);
        if (datum_is_known(plain->given[i]))
            conclude(plain, &fact);
    }
    chain(plain, random);
    LIST_FOR_EACH (const uint32_t, goal, decisions) {
        decide(plain, *goal);
        chain(plain, random);
    }
}

static void assert_same(const Plain *plain, const Outcome *outcome) {
    bool conflict = false;
    uint32_t fired = 0;
    for (uint32_t r = 0; r < plain->system->rules.count; r++) {
        fired += plain->fired[r];
        conflict |= plain->fired[r] && plain->system->rules.items[r].conclusion_count == 0;
    }
    assert_int_equal(outcome->fired_count, fired);
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        assert_true(plain->fired[outcome->fired[i]]);
    for (uint32_t i = 0; i < plain->system->attributes.count; i++) {
        const Answer expected = answer_of(plain, i), *actual = &outcome->answers[i];
        assert_int_equal(actual->conflict, expected.conflict);
        assert_int_equal(actual->datum.value, expected.datum.value);
        assert_true(actual->datum.number == expected.datum.number);
        assert_int_equal(actual->weight, plain->weights[i]);
        assert_int_equal(actual->probabilities != NULL, plain->has_probabilities[i]);
        for (uint32_t leaf = 0; actual->probabilities && leaf < plain->attributes[i].count; leaf++)
            assert_true(fabs(actual->probabilities[leaf] - plain->probabilities[i][leaf]) < 1e-12);
        conflict |= expected.conflict;
    }
    assert_int_equal(outcome->conflict, conflict);
}

static void agrees_with_a_plain_engine(void **state) {
    (void)state;
    uint32_t conflicts = 0, quiet_conclusions = 0, with_probabilities = 0;
    for (uint32_t seed = 0; seed < 2048; seed++) {
        Random random = {seed};
        RuleSystem system = {0};
        Plan plan;
        const unsigned features =
            seed < 512 ? seed & RANDOM_ALL : random_below(&random, RANDOM_EVERYTHING + 1);
        const double min_certainty = seed % 3 ? 0 : 0.61;
        random_system(&random, features, &system);
        assert_true(plan_build(&plan, &system));
        Plan opposite = plan;
        opposite.is_sparse = !plan.is_sparse;
        Engine *engine = engine_new(&plan, min_certainty),
               *twin = engine_new(&opposite, min_certainty);
        for (uint32_t i = 0; system.rules.count && i < 12; i++) {
            Datum given[MOST_ATTRIBUTES];
            random_case(&random, &system, given);
            Plain plain = {.system = &system, .given = given, .min_certainty = min_certainty};
            run_plainly(&plain, &plan.decisions, &random);
            const Outcome *outcome = engine_run(engine, given);
            const Outcome *twins = engine_run(twin, given);
            assert_same(&plain, outcome);
            assert_same(&plain, twins);
            assert_memory_equal(outcome->fired, twins->fired,
                                outcome->fired_count * sizeof(uint32_t));
            conflicts += outcome->conflict;
            with_probabilities += plain.has_probabilities[system.attributes.count - 1];
            quiet_conclusions += !outcome->conflict && outcome->fired_count;
        }
        engine_free(engine);
        engine_free(twin);
        plan_free(&plan);
        system_free(&system);
    }
    assert_true(conflicts > 1000 && quiet_conclusions > 1000 && with_probabilities > 1000);
}

// So many that most cells have no mask of their own, and that the agenda's trees are deep.
static void thousands_of_thresholds_fire_what_holds(void **state) {
    (void)state;
    enum { RULES = 2000, POINTS = 3000, CASES = 300 };
    static const char *const operators[] = {"<", "<=", ">", ">=", "!="};
    Random random = {1};
    Text source = {0};
    text_add(&source, "attribute n: number\n attribute m: number\n attribute y: boolean\n");
    for (uint32_t rule = 0; rule < RULES; rule++) {
        text_add(&source, rule % 50 ? "rule if " : "rule if m is unknown and ");
        for (uint32_t i = 0; i < 3; i++)
            text_format(&source, "%s %s %u %s ", random_below(&random, 3) ? "n" : "m",
                        operators[random_below(&random, COUNT_OF(operators))],
                        random_below(&random, POINTS), i < 2 ? "and" : "then y\n");
    }
    Problem problem;
    Plan plan;
    load_source(&problem, text_string(&source));
    assert_true(plan_build(&plan, &problem.system));
    for (int sparse = 0; sparse < 2; sparse++) {
        plan.is_sparse = sparse;
        Engine *engine = engine_new(&plan, 0);
        for (uint32_t i = 0; i < CASES; i++) {
            const Datum n = {.number = random_below(&random, 2 * POINTS) / 2.0};
            const Datum m = {.number = random_below(&random, POINTS)};
            const Datum given[] = {n, i % 4 ? m : UNKNOWN_DATUM, UNKNOWN_DATUM};
            const Outcome *outcome = engine_run(engine, given);
            uint32_t fired = 0;
            for (uint32_t rule = 0; rule < RULES; rule++)
                if (rule_premise_holds(&problem.system, &problem.system.rules.items[rule], given))
                    assert_int_equal(outcome->fired[fired++], rule);
            assert_true(fired && outcome->fired_count == fired);
        }
        engine_free(engine);
    }
    plan_free(&plan);
    problem_free(&problem);
    text_free(&source);
}

static void evidence_combines_as_in_mycin(void **state) {
    (void)state;
    assert_int_equal(2 * certainty_weight(0.5), certainty_weight(0.75));
    const double combined = weight_certainty(certainty_weight(0.6) + certainty_weight(0.3));
    assert_true(fabs(combined - (0.6 + 0.3 - 0.6 * 0.3)) < 1e-4);
    assert_true(certainty_weight(1) > certainty_weight(nextafter(1, 0)));
}

static void an_attribute_is_decided_after_those_that_it_reads(void **state) {
    (void)state;
    Problem problem;
    load_source(&problem, "attribute loan: grant | deny\n attribute risk: low | high\n"
                          "rule if risk = low then loan = grant certainty 0.8\n"
                          "rule always risk = low certainty 0.5\n");
    Plan plan;
    assert_true(plan_build(&plan, &problem.system));
    assert_int_equal(plan.decisions.count, 2);
    assert_int_equal(plan.decisions.items[0], system_find_attribute(&problem.system, "risk"));
    plan_free(&plan);
    problem_free(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_plain_engine),
        cmocka_unit_test(thousands_of_thresholds_fire_what_holds),
        cmocka_unit_test(evidence_combines_as_in_mycin),
        cmocka_unit_test(an_attribute_is_decided_after_those_that_it_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
