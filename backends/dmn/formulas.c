// FEEL for derived attributes, as runtime/formula.h defines them, but in the engine's decimals.
#include "backends/dmn/model.h"
#include "runtime/formula.h"

#include <math.h>

static void add_operand(DmnModel *model, uint32_t attribute) {
    feel_reference(model, model->readings[attribute]);
}

static void add_leaves(DmnModel *model, const char *function, uint32_t attribute) {
    text_format(&model->text, "%s([", function);
    feel_first_values(model, attribute, declaration_of(model, attribute)->leaf_count);
    text_add(&model->text, "], ");
    add_operand(model, attribute);
    text_add(&model->text, ")");
}

static bool is_named(const DmnModel *model, const Formula *leaf) {
    return declaration_of(model, leaf->attribute)->kind != ATTRIBUTE_NUMBER;
}

static void add_size_test(DmnModel *model, const Formula *leaf, const char *symbol, double limit) {
    text_add(&model->text, "abs(");
    add_operand(model, leaf->attribute);
    text_format(&model->text, ") %s 10 ** (%.0f)", symbol, log10(limit));
}

static void add_attribute(DmnModel *model, const Formula *leaf) {
    if (is_named(model, leaf)) {
        add_leaves(model, "index of", leaf->attribute);
        text_add(&model->text, "[1]");
    } else if (leaf->is_bounded) {
        text_add(&model->text, "(if ");
        add_size_test(model, leaf, "<", MIN_OPERAND);
        text_add(&model->text, " then 0 else ");
        add_operand(model, leaf->attribute);
        text_add(&model->text, ")");
    } else {
        add_operand(model, leaf->attribute);
    }
}

static bool gives_date(const Formula *formula) {
    return formula_is_function(formula) ? gives_date(formula->left)
                                        : !formula->left && formula->is_date;
}

static void add_formula(DmnModel *model, const Formula *formula);

static void add_part(DmnModel *model, const Formula *formula, const Formula *part) {
    const bool encloses = formula_needs_parentheses(formula, part);
    text_add(&model->text, encloses ? "(" : "");
    add_formula(model, part);
    text_add(&model->text, encloses ? ")" : "");
}

static void add_formula(DmnModel *model, const Formula *formula) {
    Text *text = &model->text;
    if (formula->kind == FORMULA_ATTRIBUTE) {
        add_attribute(model, formula);
    } else if (formula->kind == FORMULA_CONSTANT) {
        feel_number(text, &(Attribute){.is_date = formula->is_date}, formula->constant);
    } else if (formula_is_function(formula) || formula->kind == FORMULA_NEGATE) {
        text_format(text, "%s(", formula_symbol(formula));
        add_formula(model, formula->left);
        if (formula->right) {
            text_add(text, ", ");
            add_formula(model, formula->right);
        }
        text_add(text, ")");
    } else {
        const bool counts_days = formula->kind == FORMULA_SUBTRACT && gives_date(formula->left);
        text_add(text, counts_days ? "((" : "");
        add_part(model, formula, formula->left);
        text_format(text, " %s ", formula_symbol(formula));
        add_part(model, formula, formula->right);
        text_add(text, counts_days ? ").days)" : "");
    }
}

// A clause for each way to be unknown. Inner ones come first, so that no step is taken on a null.
static void add_guards(DmnModel *model, const Formula *formula) {
    Text *text = &model->text;
    if (!formula)
        return;
    add_guards(model, formula->left);
    add_guards(model, formula->right);
    if (formula->kind == FORMULA_DIVIDE) {
        text_add(text, "if (");
        add_formula(model, formula->right);
        text_add(text, ") = 0");
    } else if (formula->kind != FORMULA_ATTRIBUTE) {
        return;
    } else if (is_named(model, formula)) {
        add_leaves(model, "if not(list contains", formula->attribute);
        text_add(text, ")");
    } else {
        text_add(text, "if ");
        add_operand(model, formula->attribute);
        text_add(text, " = null");
        if (formula->is_bounded) {
            text_add(text, " or ");
            add_size_test(model, formula, ">", MAX_OPERAND);
        }
    }
    text_add(text, " then null\nelse ");
}

void feel_formula(DmnModel *model, uint32_t attribute) {
    const Formula *formula = declaration_of(model, attribute)->formula;
    if (formula_reads_goal(model->flow.plan.system, formula)) {
        text_add(&model->text, "null");
        return;
    }
    add_guards(model, formula);
    add_formula(model, formula);
}
