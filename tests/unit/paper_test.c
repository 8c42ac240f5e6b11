// The values that Ganascia (IJCAI 1987) states for his table of nine people.
#include "tests/support/unit.h"

#include "compiler/input/load.h"
#include "compiler/learn/exact/task.h"
#include "compiler/problem/cover.h"

typedef struct Fixture {
    Problem problem;
    Diagnostics diagnostics;
    ExactTask task;
    CandidateSet premises;
} Fixture;

static int search_people(void **state) {
    Fixture *people = *state = test_calloc(1, sizeof *people);
    people->problem.options = options_default();
    const Budget unbounded = {UINT64_MAX, UINT32_MAX, UINT32_MAX};
    return !problem_load(&people->problem, (Input){.path = "samples/people.charade"}, INPUT_CHARADE,
                         &people->diagnostics) ||
           !task_start(&people->task, &people->problem, &people->diagnostics) ||
           search_premises(&people->task, &(SearchRequest){.limits = {1, NO_LIMIT}}, &unbounded,
                           &people->premises) != SEARCH_DONE;
}

static int free_people(void **state) {
    Fixture *people = *state;
    pool_free(&people->premises.pool);
    task_free(&people->task);
    problem_free(&people->problem);
    test_free(people);
    return 0;
}

static uint64_t descriptor(const Fixture *people, const char *name, const char *value) {
    const RuleSystem *system = &people->problem.system;
    const uint32_t attribute = system_find_attribute(system, name);
    for (uint32_t i = 0; i < people->task.lexicon.count; i++) {
        const Condition *known = &people->task.lexicon.descriptors[i];
        if (known->attribute == attribute &&
            known->value == attribute_find_value(attribute_at(system, attribute), value))
            return UINT64_C(1) << i;
    }
    fail();
    return 0;
}

#define EXAMPLE(number) (UINT64_C(1) << ((number)-1))

static uint64_t tr(const Fixture *people, uint64_t description) {
    uint64_t examples = UINT64_MAX;
    BITS_FOR_EACH (member, &description, 1) {
        uint64_t cover = 0;
        assert_true(cover_premise(&people->problem, &people->task.lexicon.descriptors[member], 1,
                                  &cover, 1));
        examples &= cover;
    }
    return examples;
}

static uint64_t sub(const Fixture *people, uint64_t examples) {
    uint64_t common = 0;
    for (uint32_t i = 0; i < people->task.lexicon.count; i++)
        common |= (uint64_t)((examples & ~tr(people, UINT64_C(1) << i)) == 0) << i;
    return common;
}

static uint64_t imp(const Fixture *people, uint64_t description) {
    for (uint32_t i = 0; i < people->premises.items.count; i++)
        if (*PREMISE(people->premises.items.items[i]) == description)
            return *CONCLUSIONS(people->premises.items.items[i], 1);
    return 0;
}

static void tr_sub_and_imp_are_the_papers(void **state) {
    const Fixture *people = *state;
    const uint64_t brown_hair = descriptor(people, "hair", "brown");
    const uint64_t blue_eyes = descriptor(people, "eyes", "blue");
    const uint64_t negative = descriptor(people, "class", "-");
    assert_int_equal(
        tr(people, descriptor(people, "size", "short") | descriptor(people, "hair", "fair")),
        EXAMPLE(1) | EXAMPLE(8));
    assert_int_equal(sub(people, EXAMPLE(4) | EXAMPLE(5) | EXAMPLE(7)), brown_hair | negative);
    assert_int_equal(imp(people, brown_hair), negative);
    assert_int_equal(imp(people, blue_eyes), 0);
    assert_int_equal(imp(people, brown_hair | blue_eyes), 0);
}

static void each_closure_is_sub_of_tr(void **state) {
    const Fixture *people = *state;
    assert_int_equal(people->premises.items.count, 21);
    for (uint32_t i = 0; i < people->premises.items.count; i++) {
        const Candidate *found = people->premises.items.items[i];
        assert_int_equal(*CLOSURE(found, 1), sub(people, tr(people, *PREMISE(found))));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tr_sub_and_imp_are_the_papers),
        cmocka_unit_test(each_closure_is_sub_of_tr),
    };
    return cmocka_run_group_tests(tests, search_people, free_people);
}
