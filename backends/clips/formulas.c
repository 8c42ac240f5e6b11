// Derived attributes: a deffunction for each, which gives nil unless all that it needs is known.
#include "backends/clips/base.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"

extern const char backends_clips_formulas_clp_in[];

static void add_expression(ClipsBase *base, Text *out, const Formula *formula) {
    if (formula->kind == FORMULA_CONSTANT) {
        clips_add_number(out, formula->constant);
    } else if (formula->kind == FORMULA_ATTRIBUTE) {
        const char *slot = base->attributes[formula->attribute].slot;
        if (formula->is_bounded)
            text_format(out, "(%s-operand ?%s)", base->prefix, slot);
        else if (attribute_at(base->system, formula->attribute)->kind == ATTRIBUTE_NUMBER)
            text_format(out, "?%s", slot);
        else
            text_format(out, "(member$ ?%s ?all.values)", slot);
        form_flag(&base->form, "@bounds@", formula->is_bounded);
    } else {
        const bool differs =
            formula->kind == FORMULA_COMPARE && formula->comparison == OP_NOT_EQUAL;
        text_format(out, "(%s %s", differs ? "<>" : formula_symbol(formula),
                    formula->kind == FORMULA_NEGATE ? "0.0 " : "");
        add_expression(base, out, formula->left);
        if (formula->right) {
            text_add(out, " ");
            add_expression(base, out, formula->right);
        }
        text_add(out, ")");
    }
}

// Inner parts come first, so each test can rely on those before it.
static void add_guards(ClipsBase *base, Text *out, const Formula *formula, NameIndex *written) {
    if (!formula)
        return;
    add_guards(base, out, formula->left, written);
    add_guards(base, out, formula->right, written);
    Text guard = {0};
    if (formula->kind == FORMULA_DIVIDE) {
        text_add(&guard, "(<> ");
        add_expression(base, &guard, formula->right);
        text_add(&guard, " 0)");
    } else if (formula->kind == FORMULA_ATTRIBUTE) {
        const char *slot = base->attributes[formula->attribute].slot;
        const NumberList codes =
            base->is_plain ? clips_codes(base, formula->attribute) : (NumberList){0};
        text_add(&guard, codes.count ? "(and " : "");
        if (formula->is_bounded)
            text_format(&guard, "(%s-is-operand ?%s)", base->prefix, slot);
        else if (attribute_at(base->system, formula->attribute)->kind == ATTRIBUTE_NUMBER)
            text_format(&guard, "(numberp ?%s)", slot);
        else
            add_expression(base, &guard, formula);
        LIST_FOR_EACH (const double, code, &codes) {
            text_format(&guard, " (<> ?%s ", slot);
            clips_add_number(&guard, *code);
            text_add(&guard, ")");
        }
        text_add(&guard, codes.count ? ")" : "");
    }
    const char *kept = pool_string(base->pool, text_string(&guard), guard.length);
    if (kept && *kept && name_index_find(written, kept, guard.length) == NO_INDEX &&
        name_index_add(written, base->pool, kept, guard.length, 0))
        text_format(out, "   (if (not %s) then (return nil))\n", kept);
    out->failed |= guard.failed;
    text_free(&guard);
}

static void add_function(ClipsBase *base, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    const Formula *formula = attribute->formula;
    Text *out = form_field(&base->form, "@formulas@");
    text_format(out, "\n(deffunction %s-derive-%s ", base->prefix, base->attributes[index].slot);
    phrase_attribute(text_clear(&base->phrase), attribute);
    clips_add_string(out, text_string(&base->phrase));
    text_add(out, "\n   (");
    LIST_FOR_EACH (const uint32_t, operand, &base->attributes[index].operands)
        text_format(out, operand == base->attributes[index].operands.items ? "?%s" : " ?%s",
                    base->attributes[*operand].slot);
    text_add(out, ")\n");
    if (formula_reads_goal(base->system, formula)) {
        text_add(out, "   nil)\n");
        return;
    }
    const uint32_t count = formula_compared_values(base->system, formula);
    if (count) {
        text_add(out, "   (bind ?all.values (create$");
        clips_add_values(base, out, formula->left->attribute, count);
        text_add(out, "))\n");
    }
    add_guards(base, out, formula, &(NameIndex){0});
    text_add(out, formula->kind == FORMULA_COMPARE ? "   (if " : "   (+ 0.0 ");
    add_expression(base, out, formula);
    text_add(out, formula->kind == FORMULA_COMPARE ? " then true else false))\n" : "))\n");
}

// Where a case is read, the variable ?x.SLOT holds each operand and derived attribute.
static void add_binding(ClipsBase *base, uint32_t index) {
    const ClipsAttribute *derived = &base->attributes[index];
    Text *out = form_field(&base->form, "@derivations@");
    text_format(out, "   (bind ?x.%1$s (%2$s-derive-%1$s", derived->slot, base->prefix);
    LIST_FOR_EACH (const uint32_t, operand, &derived->operands)
        text_format(out, system_is_goal(base->system, *operand) ? " nil" : " ?x.%s",
                    base->attributes[*operand].slot);
    text_add(out, "))\n");
    text_format(form_field(&base->form, "@derived_values@"), " (%1$s ?x.%1$s)", derived->slot);
    text_format(form_field(&base->form, "@derived_slots@"), " (slot %s)", derived->slot);
}

void clips_fill_formulas(ClipsBase *base) {
    Form *form = &base->form;
    form_field(form, "@operand_slots@");
    for (uint32_t a = 0; a < base->system->attributes.count; a++) {
        const char *slot = base->attributes[a].slot;
        if (!base->attributes[a].is_operand || !layout_is_supplied(&base->layout, a))
            continue;
        if (base->is_plain)
            text_format(form_field(form, "@operand_slots@"), " (%1$s ?x.%1$s)", slot);
        else
            text_format(form_field(form, "@derivations@"),
                        "   (bind ?x.%1$s (%2$s-read ?case %1$s))\n", slot, base->prefix);
    }
    LIST_FOR_EACH (const uint32_t, index, &base->layout.computed) {
        add_function(base, *index);
        add_binding(base, *index);
    }
    clips_add_number(form_field(form, "@max_operand@"), MAX_OPERAND);
    clips_add_number(form_field(form, "@min_operand@"), MIN_OPERAND);
    if (base->layout.computed.count)
        form_fill(form, backends_clips_formulas_clp_in, form_field(form, "@derived@"));
}
