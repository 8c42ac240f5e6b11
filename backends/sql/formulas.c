// Derived attributes. Every number in a formula is a double, so no division is a whole one. One
// test before the rest finds all that makes the result unknown, since most engines' `least` skips a
// NULL; and since an engine may evaluate in any order, no part can overflow or divide by zero.
#include "backends/sql/writer.h"
#include "runtime/formula.h"

static const Attribute any_number = {.kind = ATTRIBUTE_NUMBER};

static bool is_constant(const Formula *formula) {
    return !formula || (formula->kind != FORMULA_ATTRIBUTE && is_constant(formula->left) &&
                        is_constant(formula->right));
}

static void add_real(SqlQuery *query, double number) {
    Text *text = &query->text;
    if (isnan(number)) {
        text_format(text, "CAST(NULL AS %s)", query->dialect->real_type);
        return;
    }
    text_add(text, number < 0 ? "(" : "");
    const size_t start = text->length;
    sql_number(text, &any_number, number + 0.0);
    text_add(text, text->failed || strpbrk(text_string(text) + start, ".e") ? "" : ".0");
    text_add(text, number < 0 ? ")" : "");
}

// In `sql`, @ stands for the attribute's column and # for a cast's whole type.
static void add_with_operand(SqlQuery *query, const Formula *leaf, const char *sql) {
    for (; *sql; sql++) {
        if (*sql == '@')
            sql_reference(query, query->inputs[leaf->attribute].node);
        else if (*sql == '#')
            text_add(&query->text, query->dialect->wide_type);
        else
            text_add_bytes(&query->text, sql, 1);
    }
}

// The engines share no function for days. Years here start in March, which puts the leap day last.
#define YEAR "(CAST(substr(@, 1, 4) AS #) - CASE WHEN substr(@, 6, 2) < '03' THEN 1 ELSE 0 END)"
#define DAYS_SINCE_1970                                                                            \
    "CAST(floor(" YEAR " * 365.25)" NEXT_ROW "  - floor(" YEAR " / 100.0)" NEXT_ROW                \
    "  + floor(" YEAR " / 400.0)" NEXT_ROW                                                         \
    "  + floor((CAST(substr(@, 6, 2) AS #) + 9) % 12 * 30.6 + 0.5)"                                \
    " + CAST(substr(@, 9, 2) AS #) - 719469 AS "

static void add_operand(SqlQuery *query, const Formula *leaf) {
    if (leaf->is_date) {
        add_with_operand(query, leaf, DAYS_SINCE_1970);
        text_format(&query->text, "%s)", query->dialect->real_type);
    } else if (leaf->is_bounded) {
        add_with_operand(query, leaf, "CASE WHEN abs(@) < ");
        add_real(query, MIN_OPERAND);
        add_with_operand(query, leaf, " THEN 0.0 WHEN abs(@) <= ");
        add_real(query, MAX_OPERAND);
        add_with_operand(query, leaf, " THEN @ END");
    } else {
        add_with_operand(query, leaf, "@");
    }
}

static void add_number(SqlQuery *query, const Formula *formula);

static void add_part(SqlQuery *query, const Formula *formula, const Formula *part) {
    const bool is_enclosed = formula_needs_parentheses(formula, part);
    text_add(&query->text, is_enclosed ? "(" : "");
    add_number(query, part);
    text_add(&query->text, is_enclosed ? ")" : "");
}

static void add_call(SqlQuery *query, const Formula *formula) {
    Text *text = &query->text;
    const char *const name = formula->kind == FORMULA_MIN ? "least" : "greatest";
    if (!formula->right)
        text_add(text, formula_symbol(formula));
    else if (query->dialect->family == SQL_PORTABLE)
        text_format(text, ONLY_SQLITE "%s" NOT_SQLITE " %s" NEXT_ROW, formula_symbol(formula),
                    name);
    else
        text_add(text, name);
    text_add(text, "(");
    add_number(query, formula->left);
    if (formula->right) {
        text_add(text, ", ");
        add_number(query, formula->right);
    }
    text_add(text, ")");
}

// An engine would work a constant part out in decimals, so that is done here.
static void add_number(SqlQuery *query, const Formula *formula) {
    if (is_constant(formula)) {
        add_real(query, formula_value(query->flow.plan.system, formula, NULL));
    } else if (formula->kind == FORMULA_ATTRIBUTE) {
        add_operand(query, formula);
    } else if (!formula_is_arithmetic(formula)) {
        add_call(query, formula);
    } else {
        const bool divides = formula->kind == FORMULA_DIVIDE;
        add_part(query, formula, formula->left);
        text_format(&query->text, NEXT_ROW "%s %s", formula_symbol(formula),
                    divides ? "nullif(" : "");
        add_part(query, formula, formula->right);
        text_add(&query->text, divides ? ", 0)" : "");
    }
}

static void add_guards(SqlQuery *query, const Formula *formula, const char **joint) {
    if (!formula)
        return;
    add_guards(query, formula->left, joint);
    add_guards(query, formula->right, joint);
    if (formula->kind != FORMULA_DIVIDE && formula->kind != FORMULA_ATTRIBUTE)
        return;
    text_add(&query->text, *joint);
    *joint = NEXT_ROW "AND ";
    if (formula->kind == FORMULA_DIVIDE) {
        add_number(query, formula->right);
        text_add(&query->text, " <> 0");
    } else if (formula->is_bounded) {
        add_with_operand(query, formula, "abs(@) <= ");
        add_real(query, MAX_OPERAND);
    } else if (attribute_at(query->flow.plan.system, formula->attribute)->kind ==
               ATTRIBUTE_NUMBER) {
        add_with_operand(query, formula, "@ IS NOT NULL");
    } else { // with loops, an unknown label is empty
        add_with_operand(query, formula, "length(@) > 0");
    }
}

// `count` is that of the named values.
static void add_side(SqlQuery *query, const Formula *formula, const Formula *side, uint32_t count) {
    if (!count || formula->comparison <= OP_NOT_EQUAL) {
        add_number(query, side);
        return;
    }
    const Attribute *attribute = attribute_at(query->flow.plan.system, side->attribute);
    add_with_operand(query, side, "CASE @");
    for (uint32_t value = 0; value < count; value++) {
        text_add(&query->text, " WHEN ");
        sql_string(&query->text, attribute->values.items[value].name, query->dialect);
        text_format(&query->text, " THEN %u", value);
    }
    text_add(&query->text, " END");
}

static void add_comparison(SqlQuery *query, const Formula *formula) {
    const uint32_t count = formula_compared_values(query->flow.plan.system, formula);
    text_add(&query->text, "CASE WHEN ");
    add_side(query, formula, formula->left, count);
    text_format(&query->text, NEXT_ROW "%s ",
                formula->comparison == OP_NOT_EQUAL ? "<>" : formula_symbol(formula));
    add_side(query, formula, formula->right, count);
    text_add(&query->text, " THEN 'true' ELSE 'false' END");
}

void sql_formula(SqlQuery *query, const Formula *formula) {
    const bool compares = formula->kind == FORMULA_COMPARE;
    if (formula_reads_goal(query->flow.plan.system, formula)) {
        if (compares)
            text_add(&query->text, "nullif('', '')");
        else
            add_real(query, NAN);
        return;
    }
    if (compares)
        sql_start_labels(&query->text, query);
    add_guards(query, formula, &(const char *){"CASE WHEN "});
    text_add(&query->text, NEXT_ROW "THEN ");
    (compares ? add_comparison : add_number)(query, formula);
    text_add(&query->text, END_OF_ROWS "END");
    if (compares)
        sql_end_labels(&query->text, query);
}
