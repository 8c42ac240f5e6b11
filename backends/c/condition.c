#include "backends/c/condition.h"

#include "backends/c/numbers.h"

#include <math.h>

enum { TERMS_PER_LINE = 2 };

static const char *c_operator(Operator op) {
    return op == OP_EQUAL ? "==" : operator_text(op);
}

static void add_known(CModel *model, Text *out, uint32_t index) {
    const CAttribute *named = &model->attributes[index];
    if (named->constants)
        text_format(out, "%s_is_value((uint32_t)%s, %uU)", model->prefix, named->given,
                    attribute_at(model->system, index)->values.count);
    else
        text_format(out, "%s_is_known(%s)", model->prefix, named->given);
    form_flag(&model->form, named->constants ? "@tests_values@" : "@tests_known@", true);
}

// An x87 keeps a constant in more bits than its type has, unless it is cast.
static void add_comparison(CModel *model, Text *out, uint32_t index, Operator op, double number) {
    const bool is_short = fabs(number) < 1e5 && 4 * number == rint(4 * number);
    text_format(out, "(%s %s ", model->attributes[index].given, c_operator(op));
    if (!is_short && !number_type_is_whole(model->number))
        text_format(out, "(%s)", c_number_type(model->number));
    c_add_number(model, out, number);
    text_add(out, ")");
}

// NaN fails every comparison but `!=`, and a whole type's unknown is less than its numbers.
static void add_number_test(CModel *model, Text *out, const Condition *condition) {
    const bool is_whole = number_type_is_whole(model->number);
    const double number = number_type_floor(model->number, condition->number);
    const bool is_exact = number_type_has(model->number, condition->number);
    const bool is_last = is_whole && number == number_type_limit(model->number);
    Operator op = condition->op;
    if (!is_exact && op == OP_LESS)
        op = OP_LESS_EQUAL;
    if (!is_exact && op == OP_GREATER_EQUAL)
        op = OP_GREATER;
    if ((op == OP_EQUAL && !is_exact) || (op == OP_GREATER && is_last)) {
        text_add(out, "false");
    } else if ((op == OP_NOT_EQUAL && !is_exact) || (op == OP_LESS_EQUAL && is_last)) {
        add_known(model, out, condition->attribute);
    } else if (op == OP_NOT_EQUAL || (is_whole && (op == OP_LESS || op == OP_LESS_EQUAL))) {
        text_add(out, "(");
        add_known(model, out, condition->attribute);
        text_add(out, " && ");
        add_comparison(model, out, condition->attribute, op, number);
        text_add(out, ")");
    } else {
        add_comparison(model, out, condition->attribute, op, number);
    }
}

// Names the values that it accepts, or those that it does not if they are fewer.
static void add_value_test(CModel *model, Text *out, const Check *check) {
    const uint32_t index = check->condition.attribute;
    const Attribute *attribute = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    uint32_t accepted = 0;
    LIST_FOR_EACH (const Value, value, &attribute->values)
        accepted += check_accepts(check, value);
    const uint32_t rejected = attribute->values.count - accepted;
    const bool denies = check->condition.op == OP_NOT_EQUAL || check->condition.op == OP_NOT_IN;
    const bool is_negated = accepted > rejected + !denies && accepted > 1;
    uint32_t terms = is_negated;
    text_add(out, !accepted ? "false" : accepted > 1 ? "(" : "");
    if (is_negated)
        add_known(model, out, index);
    for (uint32_t v = 0; v < attribute->values.count; v++) {
        if (check_accepts(check, &attribute->values.items[v]) == is_negated)
            continue;
        if (terms)
            text_format(out, " %s%s", is_negated ? "&&" : "||",
                        terms % TERMS_PER_LINE ? " " : "\n             ");
        text_format(out, "(%s %s %s)", named->given, is_negated ? "!=" : "==", named->constants[v]);
        terms++;
    }
    text_add(out, accepted > 1 ? ")" : "");
}

void c_add_test(CModel *model, Text *out, const Check *check) {
    const Condition *condition = &check->condition;
    if (!model->layout.attributes[condition->attribute].is_input) {
        text_add(out, condition->op == OP_UNKNOWN ? "true" : "false");
    } else if (condition->op == OP_UNKNOWN) {
        text_add(out, "!");
        add_known(model, out, condition->attribute);
    } else if (model->attributes[condition->attribute].constants) {
        add_value_test(model, out, check);
    } else {
        add_number_test(model, out, condition);
    }
}
