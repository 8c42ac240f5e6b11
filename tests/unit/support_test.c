// Pools and the index of names.
#include "support/name_index.h"
#include "tests/support/unit.h"

static void names_of_every_length_are_told_apart(void **state) {
    (void)state;
    enum { LONGEST = 40 };
    // For each length: all zero bytes, and each single byte changed.
    char keys[LONGEST + 1][LONGEST + 1] = {0};
    for (size_t i = 0; i < LONGEST; i++)
        keys[i + 1][i] = 'x';
    Pool pool = {0};
    NameIndex index = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t length = 0, value = 0; length <= LONGEST; length++)
            for (uint32_t i = 0; i <= length; i++, value++) {
                assert_int_equal(name_index_find(&index, keys[i], length), pass ? value : NO_INDEX);
                assert_true(pass || name_index_add(&index, &pool, keys[i], length, value));
            }
    pool_free(&pool);
}

// Some are cut from the slab, some find it used up, and all outgrow their room.
static void lists_outgrow_what_was_expected(void **state) {
    (void)state;
    enum { LISTS = 8 };
    for (uint32_t rows = 1000; rows <= 100000; rows *= 10) {
        Pool pool = {0}, heir = {0};
        IndexList lists[LISTS] = {0};
        pool_expect(&pool, LISTS / 2 * (size_t)rows * sizeof(uint32_t));
        for (uint32_t i = 0; i < LISTS; i++)
            assert_true(LIST_RESERVE(&pool, &lists[i], rows));
        pool_adopt(&heir, &pool);
        for (uint32_t item = 0; item < 3 * rows * LISTS; item++)
            (void)LIST_PUSH(&heir, &lists[item % LISTS], item);
        assert_false(heir.failed);
        uint32_t wrong = 0;
        for (uint32_t item = 0; item < 3 * rows * LISTS; item++)
            wrong += lists[item % LISTS].items[item / LISTS] != item;
        assert_int_equal(wrong, 0);
        pool_free(&heir);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_of_every_length_are_told_apart),
        cmocka_unit_test(lists_outgrow_what_was_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
