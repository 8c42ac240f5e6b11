#include "backends/common/mangle.h"
#include "tests/support/unit.h"

static void names_become_distinct_identifiers(void **state) {
    (void)state;
    static const char *const expected[][2] = {
        {"Leaf mould", "leaf_mould"},
        {"leaf-mould 2", "leaf_mould_2"},
        {"leaf_mould", "leaf_mould_3"},
        {"<=50K", "le_50k"},
        {">50K", "gt_50k"},
        {"+", "plus"},
        {"-", "minus"},
        {"été", "ete"},
        {"日本", "u65e5u672c"},
        {"007", "x007"},
        {"*/", "x"},
        {"__", "x_2"},
        {"int", "int_2"},
        {"\xff", "x_3"},
        {"a name that goes on and on and on and on", "a_name_that_goes_on_and_on_and_on_an"}};
    Pool pool = {0};
    Mangler mangler = {.pool = &pool, .letters = LETTERS_LOWER, .separator = '_'};
    mangle_reserve(&mangler, "char int");
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(mangle(&mangler, NULL, expected[i][0]), expected[i][1]);
    mangler.letters = LETTERS_UPPER;
    assert_string_equal(mangle(&mangler, "Iris", "007 up"), "Iris_007_UP");
    pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_become_distinct_identifiers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
