// Numbers as text, against strtod, and as people write them in tables.
#include "runtime/numeral.h"
#include "support/random.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

static void expect_as_strtod(const char *text) {
    double number = 0;
    if (!number_parse(text, strlen(text), &number) || number != strtod(text, NULL))
        fail_msg("%s was read as %a, not %a", text, number, strtod(text, NULL));
}

static void random_numerals_round_as_strtod_does(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 300000; round++) {
        char text[64], *at = text;
        const uint32_t digits = 1 + random_below(&random, 23);
        const uint32_t point = random_below(&random, digits + 3), zeros = random_below(&random, 8);
        if (random_below(&random, 2))
            *at++ = '-';
        for (uint32_t i = 0; i < digits; i++) {
            if (i == point)
                *at++ = '.';
            *at++ = (char)('0' + (i + 3 < zeros ? 0 : random_below(&random, 10)));
        }
        *at = '\0';
        if (random_below(&random, 2))
            snprintf(at, sizeof "e-99", "e%d", (int)random_below(&random, 70) - 35);
        expect_as_strtod(text);
    }
}

static void ties_go_to_the_even_neighbour(void **state) {
    (void)state;
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740995",
                                       "4503599627370496.5",
                                       "4503599627370497.5",
                                       "4503599627370496.501",
                                       "18446744073709551615",
                                       "18446744073709551617",
                                       "1e23",
                                       "9999999999999999999e27",
                                       "1e-27",
                                       "0e9",
                                       "1e0005",
                                       "5e-324",
                                       "1.7976931348623157e308"};
    for (size_t i = 0; i < COUNT_OF(hard); i++)
        expect_as_strtod(hard[i]);
}

static void other_text_is_no_number(void **state) {
    (void)state;
    static const char *const words[] = {"",    "-",   ".",    "e5", "1e", "1e+",   "1e5x", "1e999",
                                        "inf", "nan", "0x10", " 1", "1 ", "1.2.3", "--1"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_false(is_number(words[i]));
}

static void numerals_follow_their_decimal_mark(void **state) {
    (void)state;
    static const struct {
        const char *text;
        DecimalMark mark;
        NumeralStatus status;
        double number;
    } cases[] = {
        {"1.234", DECIMAL_UNSETTLED, NUMERAL_READ, 1.234},
        {"1.234", DECIMAL_COMMA, NUMERAL_READ, 1234},
        {"1,234", DECIMAL_UNSETTLED, NUMERAL_AMBIGUOUS, 0},
        {"1,234", DECIMAL_POINT, NUMERAL_READ, 1234},
        {"1,234", DECIMAL_COMMA, NUMERAL_READ, 1.234},
        {"0,234", DECIMAL_UNSETTLED, NUMERAL_AMBIGUOUS, 0},
        {"1,234,567", DECIMAL_UNSETTLED, NUMERAL_READ, 1234567},
        {"1\u00A0234,5", DECIMAL_COMMA, NUMERAL_READ, 1234.5},
        {"\u22121,5e2", DECIMAL_COMMA, NUMERAL_READ, -150},
        {"1,5", DECIMAL_POINT, NUMERAL_NONE, 0},
        {"1.5", DECIMAL_COMMA, NUMERAL_NONE, 0},
        {"1,2,3", DECIMAL_UNSETTLED, NUMERAL_NONE, 0},
        {"192.168.100.200", DECIMAL_UNSETTLED, NUMERAL_NONE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double number;
        const char *text = cases[i].text;
        assert_int_equal(numeral_read(text, strlen(text), cases[i].mark, &number), cases[i].status);
        assert_true(cases[i].status != NUMERAL_READ || number == cases[i].number);
    }
}

// date_text asks the C library.
static void each_real_day_is_a_date_and_no_other(void **state) {
    (void)state;
    double next = -719528, days; // 0000-01-01
    for (int year = 0; year <= 2400; year++)
        for (int month_and_day = 0; month_and_day < 14 * 33; month_and_day++) {
            char text[32];
            snprintf(text, sizeof text, "%04d-%02d-%02d", year, month_and_day / 33,
                     month_and_day % 33);
            const bool is_real = strcmp(text, date_text(next).text) == 0;
            assert_int_equal(date_parse(text, strlen(text), &days), is_real);
            assert_true(!is_real || days == next++);
        }
    assert_string_equal(date_text(next).text, "2401-01-01");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_numerals_round_as_strtod_does),
        cmocka_unit_test(ties_go_to_the_even_neighbour),
        cmocka_unit_test(other_text_is_no_number),
        cmocka_unit_test(numerals_follow_their_decimal_mark),
        cmocka_unit_test(each_real_day_is_a_date_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
