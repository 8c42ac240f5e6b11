// The k-CNF learner against the textbook: list every clause, and strike out the falsified ones.
#include "tests/support/unit.h"

#include "compiler/learn/learn.h"
#include "compiler/problem/cover.h"
#include "compiler/problem/descriptors.h"
#include "runtime/condition.h"
#include "runtime/engine.h"
#include "runtime/phrase.h"
#include "support/bits.h"
#include "support/random.h"

enum { ATTRIBUTES = 4, MOST_LITERALS = 3, NUMBERS = 4 };

static const char *const kinds[] = {
    "boolean",
    "boolean",
    "a | b | c",
    "a | b | c | d",
    "a < b < c < d",
    "number cuts 0.5, 2",
    "g(a | h(b | c)) | d",
};

// A problem with axioms starts with the first three kinds.
static const char *const axioms[] = {
    "axiom if x0 then x1\n",
    "axiom never x0 and x1\naxiom never x0 and not x1\n",
    "axiom if x0 then x2 != a\naxiom never x1 and x2 = b\n",
};

// The choices for an attribute: its values or numbers, then unknown.
static uint32_t known_choices(const Attribute *attribute) {
    return attribute->kind == ATTRIBUTE_NUMBER ? NUMBERS : attribute->values.count;
}

static Datum choice(const Attribute *attribute, uint32_t index) {
    if (index >= known_choices(attribute))
        return UNKNOWN_DATUM;
    return attribute->kind == ATTRIBUTE_NUMBER ? (Datum){.number = index} : (Datum){.value = index};
}

// Every case, as examples; or only those with a leaf or number for each attribute.
static void list_cases(const RuleSystem *system, bool whole, Examples *cases) {
    assert_true(examples_widen(cases, system));
    for (uint32_t code = 0;; code++) {
        Datum row[ATTRIBUTES];
        uint32_t rest = code;
        for (uint32_t a = 0; a < ATTRIBUTES; a++) {
            const Attribute *attribute = attribute_at(system, a);
            const uint32_t leaves = attribute->leaf_count ? attribute->leaf_count : NUMBERS;
            const uint32_t count = whole ? leaves : known_choices(attribute) + 1;
            row[a] = choice(attribute, rest % count);
            rest /= count;
        }
        if (rest)
            return;
        assert_true(examples_add(cases, row, NULL, NOWHERE));
    }
}

// The cases on which the engine finds a conflict.
static uint64_t *rejected_cases(const RuleSystem *system, const Examples *cases, Pool *pool) {
    uint64_t *rejected = POOL_NEW(pool, uint64_t, bits_words(cases->count));
    Plan plan = {0};
    assert_true(plan_build(&plan, system));
    Engine *engine = engine_new(&plan, 0);
    for (uint32_t c = 0; c < cases->count; c++) {
        Datum row[ATTRIBUTES];
        examples_row(cases, c, row);
        if (engine_run(engine, row)->conflict)
            bits_add(rejected, c);
    }
    engine_free(engine);
    plan_free(&plan);
    return rejected;
}

static uint64_t *cover_of(const RuleSystem *system, const Rule *term, const Examples *cases,
                          Pool *pool) {
    uint64_t *cover = POOL_NEW(pool, uint64_t, bits_words(cases->count));
    for (uint32_t c = 0; c < cases->count; c++) {
        Datum row[ATTRIBUTES];
        examples_row(cases, c, row);
        if (rule_premise_holds(system, term, row))
            bits_add(cover, c);
    }
    return cover;
}

typedef struct Textbook {
    Pool *pool;
    size_t words;
    LIST(uint64_t *) literals; // the cases that each holds on
    const uint64_t *examples;  // the cases that were learned from
    uint64_t *rejected;
} Textbook;

static void strike_out(Textbook *textbook, const uint64_t *term, uint32_t from, uint32_t left) {
    for (uint32_t i = from; left && i < textbook->literals.count; i++) {
        uint64_t *longer =
            pool_copy(textbook->pool, textbook->literals.items[i], textbook->words, sizeof *longer);
        if (term)
            bits_and(longer, term, textbook->words);
        if (bits_meet(longer, textbook->examples, textbook->words))
            strike_out(textbook, longer, i + 1, left - 1);
        else
            bits_or(textbook->rejected, longer, textbook->words);
    }
}

static void eliminate(Textbook *textbook, const RuleSystem *system, const Examples *cases,
                      uint32_t k) {
    ConditionList descriptors = {0};
    assert_true(descriptors_list(system, false, textbook->pool, &descriptors));
    LIST_FOR_EACH (Condition, condition, &descriptors) {
        const Rule literal = {.premise = condition, .premise_count = 1};
        LIST_PUSH(textbook->pool, &textbook->literals,
                  cover_of(system, &literal, cases, textbook->pool));
        if (condition->op != OP_EQUAL)
            continue;
        condition->op = OP_NOT_EQUAL;
        LIST_PUSH(textbook->pool, &textbook->literals,
                  cover_of(system, &literal, cases, textbook->pool));
    }
    strike_out(textbook, NULL, 0, k);
}

static void load_language(Problem *problem, Random *random, const char *axiom) {
    Text source = {0};
    for (uint32_t a = 0; a < ATTRIBUTES; a++)
        text_format(&source, "attribute x%u: %s\n", a,
                    kinds[axiom && a < 3 ? a : random_below(random, COUNT_OF(kinds))]);
    text_add(&source, axiom ? axiom : "");
    load_source(problem, text_string(&source));
    text_free(&source);
}

// No rule may be empty or within another, or reject only what the axioms do.
static void assert_strongest(const RuleSystem *system, const uint64_t *impossible,
                             const Examples *cases, Pool *pool) {
    const size_t words = bits_words(cases->count);
    LIST(uint64_t *) covers = {0};
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (rule->kind != RULE_AXIOM)
            LIST_PUSH(pool, &covers, cover_of(system, rule, cases, pool));
    for (uint32_t i = 0; i < covers.count; i++) {
        assert_false(bits_within(covers.items[i], impossible, words));
        for (uint32_t j = 0; j < covers.count; j++)
            assert_true(i == j || !bits_within(covers.items[i], covers.items[j], words));
    }
}

static void compare_with_textbook(uint64_t seed, const char *axiom) {
    Random random = {seed};
    Pool pool = {0};
    Problem problem;
    load_language(&problem, &random, axiom);
    Examples cases = {0};
    list_cases(&problem.system, axiom != NULL, &cases);
    const size_t words = bits_words(cases.count);
    const uint64_t *impossible = rejected_cases(&problem.system, &cases, &pool);

    uint64_t *examples = POOL_NEW(&pool, uint64_t, words);
    assert_true(examples_widen(&problem.examples, &problem.system));
    const uint32_t count = 1 + random_below(&random, 1U << random_below(&random, 9));
    while (problem.examples.count < count) {
        const uint32_t c = random_below(&random, cases.count);
        if (bits_has(impossible, c))
            continue;
        Datum row[ATTRIBUTES];
        examples_row(&cases, c, row);
        assert_true(examples_add(&problem.examples, row, NULL, NOWHERE));
        bits_add(examples, c);
    }
    problem.options.method = METHOD_KCNF;
    problem.options.max_premise = 1 + random_below(&random, MOST_LITERALS);
    problem.options.kernel = (Kernel)(seed % 4);
    Textbook textbook = {.pool = &pool,
                         .words = words,
                         .examples = examples,
                         .rejected = pool_copy(&pool, impossible, words, sizeof *impossible)};
    eliminate(&textbook, &problem.system, &cases, problem.options.max_premise);

    assert_true(learn(&problem, &(Diagnostics){0}));
    assert_memory_equal(rejected_cases(&problem.system, &cases, &pool), textbook.rejected,
                        words * sizeof(uint64_t));
    assert_strongest(&problem.system, impossible, &cases, &pool);
    examples_free(&cases);
    problem_free(&problem);
    pool_free(&pool);
}

static void accepts_what_the_textbook_accepts(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++)
        compare_with_textbook(seed, NULL);
}

static void leaves_out_what_the_axioms_imply(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++)
        compare_with_textbook(seed, axioms[seed % COUNT_OF(axioms)]);
}

enum { WIDTH = 100, ROWS = 40000 };

static uint32_t count_absent_triples(const Problem *problem) {
    Pool pool = {0};
    const size_t words = bits_words(ROWS);
    uint64_t *ones = POOL_NEW(&pool, uint64_t, WIDTH * words),
             *common = POOL_NEW(&pool, uint64_t, words);
    for (uint32_t a = 0; a < WIDTH; a++)
        assert_true(cover_premise(problem, &(Condition){.attribute = a, .value = VALUE_TRUE}, 1,
                                  ones + a * words, words));
    uint32_t absent = 0;
    for (uint32_t a = 0; a < WIDTH; a++)
        for (uint32_t b = 0; b < a; b++) {
            memcpy(common, ones + a * words, words * sizeof *common);
            bits_and(common, ones + b * words, words);
            for (uint32_t c = 0; c < b; c++)
                absent += !bits_meet(common, ones + c * words, words);
        }
    pool_free(&pool);
    return absent;
}

// Rare values keep clauses dying through several batches, and enough alive for threads to start.
static void learn_sparse(Kernel kernel, uint32_t threads, Text *result) {
    Problem problem = {.options = options_default(), .goal_value = NO_INDEX};
    problem.options.method = METHOD_KCNF;
    problem.options.max_premise = 3;
    problem.options.kernel = kernel;
    problem.options.threads = threads;
    for (uint32_t a = 0; a < WIDTH; a++)
        system_add_attribute(&problem.system, number_text(a).text, ATTRIBUTE_BOOLEAN);
    assert_true(examples_widen(&problem.examples, &problem.system));
    Random random = {7};
    for (uint32_t r = 0; r < ROWS; r++) {
        Datum row[WIDTH];
        for (uint32_t a = 0; a < WIDTH; a++)
            row[a] = (Datum){.value = random_below(&random, 24) == 0};
        assert_true(examples_add(&problem.examples, row, NULL, NOWHERE));
    }
    assert_true(learn(&problem, &(Diagnostics){0}));
    // Every pair occurs, so the rules are just the triples that do not.
    if (kernel == KERNEL_PORTABLE)
        assert_int_equal(problem.system.rules.count, count_absent_triples(&problem));
    LIST_FOR_EACH (const Rule, rule, &problem.system.rules)
        phrase_rule(result, &problem.system, rule);
    phrase_controls(result, &problem.system);
    problem_free(&problem);
}

static void batches_kernels_and_threads_change_nothing(void **state) {
    (void)state;
    Text first = {0}, other = {0};
    learn_sparse(KERNEL_PORTABLE, 1, &first);
    for (Kernel kernel = KERNEL_AVX2; kernel <= KERNEL_AVX512; kernel++) {
        learn_sparse(kernel, 3, text_clear(&other));
        assert_string_equal(text_string(&other), text_string(&first));
    }
    text_free(&first);
    text_free(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_what_the_textbook_accepts),
        cmocka_unit_test(leaves_out_what_the_axioms_imply),
        cmocka_unit_test(batches_kernels_and_threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
