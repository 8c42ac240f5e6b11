// Derived attributes. A double gives what the engine does. A whole type does so too as long as
// every step is whole and a double could hold it; a float, as long as there is nothing to round.
#include "backends/c/numbers.h"
#include "backends/c/parts.h"
#include "backends/c/syntax.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"

#include <float.h>

// In a template's terms.
static const struct {
    const char *name, *result;
} operations[] = {
    [FORMULA_NEGATE] = {"negate", "-a"},
    [FORMULA_ABS] = {"abs", "(a < (model_wide)0) ? -a : a"},
    [FORMULA_MIN] = {"min", "(a < b) ? a : b"},
    [FORMULA_MAX] = {"max", "(a > b) ? a : b"},
    [FORMULA_ADD] = {"plus", "a + b"},
    [FORMULA_SUBTRACT] = {"minus", "a - b"},
    [FORMULA_MULTIPLY] = {"times", "a * b"},
    [FORMULA_DIVIDE] = {"over", "(b == (model_wide)0) ? MODEL_NO_RESULT : (a / model_round(b))"}};

typedef struct FormulaWriter {
    CModel *model;
    Text *out;
    const char *functions[COUNT_OF(operations)]; // of those that are in use
    double *sizes;                               // the greatest of each derived attribute
    double greatest;                             // of any step
    const char *obstacle;
} FormulaWriter;

static const char *function_for(FormulaWriter *writer, FormulaKind kind) {
    CModel *model = writer->model;
    if (writer->functions[kind])
        return writer->functions[kind];
    const char *name = writer->functions[kind] = c_symbol(model, "formula", operations[kind].name);
    const bool is_unary = kind <= FORMULA_ABS;
    const bool rounds = !number_type_is_whole(model->number);
    const char *result =
        pool_format(model->pool,
                    "(model_wide a%s) {\n    model_wide result = MODEL_NO_RESULT;\n"
                    "    if (MODEL_ARE_KNOWN(a, %s)) {\n        result = %s;\n    }\n"
                    "    return %s;\n}\n\n",
                    is_unary ? "" : ", model_wide b", is_unary ? "a" : "b", operations[kind].result,
                    rounds ? "model_round(result)" : "result");
    Text *out = text_clear(&model->phrase);
    text_format(out, "static %s_wide %s", model->prefix, name);
    form_fill(&model->form, result ? result : "", out);
    text_add(form_field(&model->form, "@operations@"), text_string(out));
    return name;
}

static void add_field(const FormulaWriter *writer, uint32_t attribute) {
    const bool is_derived = attribute_at(writer->model->system, attribute)->formula;
    text_format(writer->out, is_derived ? "input->derived.%s" : "given->%s",
                writer->model->attributes[attribute].field);
}

// This and the next two return the greatest size that the part can have in a whole type.
static double add_operand(FormulaWriter *writer, const Formula *leaf) {
    CModel *model = writer->model;
    const bool is_derived = attribute_at(model->system, leaf->attribute)->formula;
    const bool is_whole = number_type_is_whole(model->number);
    const bool is_wrapped = is_whole ? !is_derived : leaf->is_bounded;
    if (is_wrapped)
        text_format(writer->out, "%s_%s(", model->prefix, is_whole ? "widen" : "operand");
    form_flag(&model->form, is_whole ? "@widens@" : "@bounds@", is_wrapped);
    add_field(writer, leaf->attribute);
    text_add(writer->out, is_wrapped ? ")" : "");
    return is_derived ? writer->sizes[leaf->attribute] : number_type_limit(model->number);
}

static double add_constant(FormulaWriter *writer, double constant) {
    const NumberType type = writer->model->number;
    if (number_type_is_whole(type) ? constant != floor(constant) : !number_type_has(type, constant))
        writer->obstacle = "the type does not hold one of its constants";
    else if (number_type_is_whole(type))
        text_format(writer->out, "%.0f", constant);
    else
        c_add_number(writer->model, writer->out, constant);
    return fabs(constant);
}

static double add_number(FormulaWriter *writer, const Formula *formula) {
    CModel *model = writer->model;
    double size;
    if (formula->kind == FORMULA_ATTRIBUTE) {
        size = add_operand(writer, formula);
    } else if (formula->kind == FORMULA_CONSTANT) {
        size = add_constant(writer, formula->constant);
    } else {
        const char *function = function_for(writer, formula->kind);
        text_format(writer->out, "%s(", function);
        const double a = add_number(writer, formula->left);
        text_add(writer->out, formula->right ? ", " : "");
        const double b = formula->right ? add_number(writer, formula->right) : 0;
        text_add(writer->out, ")");
        size = formula->kind == FORMULA_MULTIPLY ? a * b
               : formula_is_arithmetic(formula)  ? a + b
                                                 : fmax(a, b);
    }
    form_flag(&model->form, "@reckons@", true);
    form_flag(&model->form, "@arithmetic@", formula_is_arithmetic(formula));
    if (number_type_is_whole(model->number) && size >= ldexp(1, DBL_MANT_DIG))
        writer->obstacle = "it may be too large to be exact";
    if (model->number != NUMBER_DOUBLE && formula->kind == FORMULA_DIVIDE)
        writer->obstacle = "it divides";
    if (model->number == NUMBER_FLOAT && formula_is_arithmetic(formula))
        writer->obstacle = "a float would round it differently";
    writer->greatest = fmax(writer->greatest, size);
    return size;
}

static void add_comparison(FormulaWriter *writer, const Formula *formula) {
    CModel *model = writer->model;
    const uint32_t count = formula_compared_values(model->system, formula);
    if (count) {
        text_format(writer->out, "%s_compare_values((uint32_t)", model->prefix);
        add_field(writer, formula->left->attribute);
        text_add(writer->out, ", (uint32_t)");
        add_field(writer, formula->right->attribute);
        text_format(writer->out, ", %uU", count);
    } else {
        text_format(writer->out, "%s_compare(", model->prefix);
        add_number(writer, formula->left);
        text_add(writer->out, ", ");
        add_number(writer, formula->right);
    }
    unsigned orders = 0;
    for (int order = -1; order <= 1; order++)
        orders |= (unsigned)comparison_holds(formula->comparison, order, 0) << (order + 1);
    text_format(writer->out, ", %uU)", orders);
    form_flag(&model->form, "@compares@", true);
    form_flag(&model->form, count ? "@compares_values@" : "@compares_numbers@", true);
}

// The engine gets a whole result cut down to the type.
static void limit_result(FormulaWriter *writer, uint32_t index) {
    CModel *model = writer->model;
    const PlanAttribute *planned = &model->layout.plan.attributes[index];
    const double limit = number_type_limit(model->number);
    CAttribute *named = &model->attributes[index];
    named->given = pool_format(model->pool, "%s_limit(%s)", model->prefix, named->given);
    form_flag(&model->form, "@narrows@", true);
    LIST_FOR_EACH (const double, point, &planned->points)
        if (writer->sizes[index] > limit && (planned->has_exact_rules || fabs(*point) >= limit))
            writer->obstacle = "the rules need values of it that the type does not hold";
}

static void add_derivation(FormulaWriter *writer, uint32_t index) {
    CModel *model = writer->model;
    const Attribute *attribute = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    Text *fields = form_field(&model->form, "@derived_fields@");
    if (named->constants)
        text_format(fields, "        %s %s;\n", named->type, named->field);
    else
        text_format(fields, "        %s_wide %s;\n", model->prefix, named->field);
    form_flag(&model->form, "@reckons@", !named->constants);
    phrase_attribute(text_clear(&model->phrase), attribute);
    c_add_comment(writer->out, "    ", text_string(&model->phrase));
    text_format(writer->out, "    input->derived.%s =\n        ", named->field);
    if (formula_reads_goal(model->system, attribute->formula)) {
        text_format(writer->out, named->constants ? "%s" : "%s_NO_RESULT",
                    named->constants ? named->unknown : model->macro_prefix);
    } else if (named->constants) {
        text_format(writer->out, "(%s)", named->type);
        add_comparison(writer, attribute->formula);
    } else {
        writer->sizes[index] = add_number(writer, attribute->formula);
        const bool shows_sign =
            model->layout.attributes[index].is_output && !number_type_is_whole(model->number);
        text_add(writer->out, shows_sign ? " + 0 /* never -0 */" : "");
    }
    text_add(writer->out, ";\n");
    if (!named->constants && number_type_is_whole(model->number) &&
        model->layout.plan.attributes[index].tests.count)
        limit_result(writer, index);
}

bool c_fill_formulas(CModel *model, Diagnostics *diagnostics) {
    Form *form = &model->form;
    const bool derives = model->layout.computed.count;
    text_format(form_field(form, "@input_type@"), "%s_%s", model->prefix,
                derives ? "facts" : "case");
    if (!derives)
        return true;
    FormulaWriter writer = {model, form_field(form, "@derivations@"),
                            .sizes =
                                POOL_NEW(model->pool, double, model->system->attributes.count)};
    if (!writer.sizes)
        return report_out_of_memory(diagnostics);
    LIST_FOR_EACH (const uint32_t, index, &model->layout.computed) {
        const Attribute *attribute = attribute_at(model->system, *index);
        add_derivation(&writer, *index);
        if (writer.obstacle)
            return report_error(diagnostics, attribute->where,
                                "'%s' cannot be computed with numbers of type %s: %s",
                                attribute->name, c_number_type(model->number), writer.obstacle);
    }
    const NumberType type = model->number;
    const char *bits = writer.greatest > INT32_MAX ? "64" : "32";
    form_set(form, "@wide_bits@", bits);
    text_format(form_field(form, "@wide_type@"), number_type_is_whole(type) ? "int%s_t" : "%s",
                number_type_is_whole(type) ? bits : c_number_type(type));
    add_float_literal(form_field(form, "@max_operand@"), MAX_OPERAND);
    add_float_literal(form_field(form, "@min_operand@"), MIN_OPERAND);
    const Scope scope = {"const model_case *given, model_facts *input",
                         .arguments = "given, input"};
    c_cut_into_parts(model, writer.out, scope, form_field(form, "@derive_parts@"));
    form_fill(form, backends_c_formulas_c_in, form_field(form, "@formulas@"));
    return true;
}
