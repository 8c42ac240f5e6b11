// A threshold is rounded down, never to nearest: `x > t` and `x > floor(t)` then agree on every x
// of the type.
#include "backends/c/numbers.h"

#include "backends/c/syntax.h"
#include "support/number.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

static const double BILLION = 1e9;

const char *c_number_type(NumberType type) {
    static const char *const names[] = {[NUMBER_DOUBLE] = "double",
                                        [NUMBER_FLOAT] = "float",
                                        [NUMBER_INT32] = "int32_t",
                                        [NUMBER_INT16] = "int16_t"};
    return names[type];
}

static bool lacks_operand(const Emission *emission, const Condition *condition) {
    return attribute_at(emission->system, condition->attribute)->kind == ATTRIBUTE_NUMBER &&
           condition->op != OP_UNKNOWN && !number_type_has(emission->number, condition->number);
}

static void warn_of_premise(const Emission *emission, const Rule *rule) {
    for (const Condition *c = rule->premise; c < rule->premise + rule->premise_count; c++)
        if (lacks_operand(emission, c) &&
            (c->op == OP_EQUAL || fabs(c->number) > number_type_limit(emission->number)))
            report(emission->diagnostics, SEVERITY_WARNING, rule->where,
                   "rule '%s' compares '%s' with %s, which no %s can be", rule->name,
                   attribute_at(emission->system, c->attribute)->name, number_text(c->number).text,
                   c_number_type(emission->number));
}

bool c_check_numbers(const Emission *emission) {
    LIST_FOR_EACH (const Rule, rule, &emission->system->rules) {
        warn_of_premise(emission, rule);
        for (uint32_t i = 0; number_type_is_whole(emission->number) && i < rule->conclusion_count;
             i++) {
            const Condition *c = &rule->conclusions[i];
            const bool may_answer =
                c->op == OP_EQUAL || c->op == OP_LESS_EQUAL || c->op == OP_GREATER_EQUAL;
            if (may_answer && lacks_operand(emission, c))
                return report_error(emission->diagnostics, rule->where,
                                    "rule '%s' concludes %s, which no %s can be", rule->name,
                                    number_text(c->number).text, c_number_type(emission->number));
        }
    }
    return true;
}

// With the fewest digits that read back the same.
static void add_single(Text *out, float number) {
    char digits[32];
    for (int count = FLT_DIG; count <= FLT_DECIMAL_DIG; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, (double)number);
        if (strtof(digits, NULL) == number)
            break;
    }
    text_format(out, "%s%sF", digits, strpbrk(digits, ".e") ? "" : ".0");
}

void c_add_number(CModel *model, Text *out, double number) {
    assert(!isnan(number));
    if (isinf(number)) {
        text_format(out, "%s%s_INFINITY", number < 0 ? "-" : "", model->macro_prefix);
        form_flag(&model->form, "@infinity@", true);
    } else if (model->number == NUMBER_DOUBLE) {
        add_float_literal(out, number);
    } else if (model->number == NUMBER_FLOAT) {
        add_single(out, (float)number);
    } else if (number < -number_type_limit(model->number)) {
        text_format(out, "%s_UNKNOWN_NUMBER", model->macro_prefix);
    } else {
        text_format(out, "%.0f", number + 0.0);
    }
}

void c_add_cut_item(CModel *model, Text *out, double cut) {
    c_next_item(out);
    c_add_number(model, out, number_type_floor(model->number, cut));
    text_add(out, ",");
}

void c_add_fraction(const CModel *model, Text *out, double fraction) {
    if (model->number == NUMBER_DOUBLE)
        add_float_literal(out, fraction);
    else if (model->number == NUMBER_FLOAT)
        add_single(out, (float)fraction);
    else
        text_format(out, "%.0fU", fraction * BILLION);
}

void c_fill_numbers(CModel *model) {
    Form *form = &model->form;
    const bool is_whole = number_type_is_whole(model->number);
    const char *type = c_number_type(model->number);
    form_flag(form, "@numbers@", model->layout.has_numbers);
    form_flag(form, "@integers@", is_whole);
    form_flag(form, "@doubles@", model->number == NUMBER_DOUBLE);
    form_flag(form, "@short_numbers@", model->number == NUMBER_INT16);
    form_set(form, "@number_type@", type);
    form_set(form, "@number_bits@", model->number == NUMBER_INT16 ? "16" : "32");
    form_set(form, "@fraction_type@", is_whole ? "uint32_t" : type);
    text_format(form_field(form, "@read_number@"), "%s_READ%s", model->macro_prefix,
                is_whole ? "" : "_REAL");
    c_add_fraction(model, form_field(form, "@zero@"), 0);
    c_add_fraction(model, form_field(form, "@one@"), 1);
}
