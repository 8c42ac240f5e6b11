// The formulas of derived attributes. They are checked after the tables, whose columns they may
// name.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/validity.h"
#include "runtime/formula.h"
#include "support/limits.h"
#include "support/number.h"
#include "support/text.h"

#include <string.h>

static const char SIGNS[] = "+-*/";

// The operation that a tree with children names; FORMULA_ATTRIBUTE if there is none such.
static Formula operation_named(const WordTree *tree) {
    const bool is_unary = tree->children.count == 1;
    for (Operator op = OP_EQUAL; op <= OP_GREATER_EQUAL; op++)
        if (!strcmp(tree->name.text, operator_text(op)))
            return (Formula){FORMULA_COMPARE, .comparison = op};
    for (Formula known = {.kind = is_unary ? FORMULA_NEGATE : FORMULA_ABS};
         known.kind < FORMULA_COMPARE; known.kind++)
        if (!strcmp(tree->name.text, formula_symbol(&known)))
            return known;
    return (Formula){.kind = FORMULA_ATTRIBUTE};
}

AttributeKind kind_of_formula(const WordTree *tree) {
    return tree->children.count && operation_named(tree).kind == FORMULA_COMPARE ? ATTRIBUTE_BOOLEAN
                                                                                 : ATTRIBUTE_NUMBER;
}

// This and the other checks of a part return NULL after an error.
#define REFUSE(word, ...)                                                                          \
    (report(checker->diagnostics, SEVERITY_ERROR, (word)->where, __VA_ARGS__), NULL)

static const Formula *keep(Checker *checker, Formula formula) {
    return pool_copy(&checker->scratch, &formula, 1, sizeof formula);
}

// Whether a word that names nothing is names and numbers with signs between them. If so, says so.
static bool report_lack_of_spaces(Checker *checker, const Word *word) {
    Text spaced = {0};
    bool all_known = strpbrk(word->text, SIGNS) != NULL;
    for (const char *at = word->text; *at && all_known;) {
        const size_t length = strcspn(at, SIGNS);
        const char *part = pool_string(&checker->scratch, at, length);
        double number;
        all_known = part && (!length || number_parse(at, length, &number) ||
                             operation_named(&(WordTree){.name.text = part}).kind ||
                             system_find_attribute(checker->system, part) != NO_INDEX);
        text_add_bytes(&spaced, at, length);
        at += length;
        if (*at) {
            text_format(&spaced, at[1] ? " %c " : " %c", *at);
            at++;
        }
    }
    if (all_known)
        report(checker->diagnostics, SEVERITY_ERROR, word->where,
               "'%s' is read as one name; put spaces around an operator, as in '%s'", word->text,
               text_string(&spaced));
    text_free(&spaced);
    return all_known;
}

static const Formula *check_leaf(Checker *checker, const Word *word) {
    const size_t length = strlen(word->text);
    const bool is_attribute = system_find_attribute(checker->system, word->text) != NO_INDEX;
    Formula leaf = {.kind = FORMULA_CONSTANT};
    leaf.is_date = !word->quoted && date_parse(word->text, length, &leaf.constant);
    if (leaf.is_date || (!word->quoted && number_parse(word->text, length, &leaf.constant))) {
        if (is_attribute)
            report_warning(checker->diagnostics, word->where,
                           "%s is a constant here; the attribute of that name needs quotes",
                           word->text);
        if (leaf.is_date || !signbit(leaf.constant))
            return keep(checker, leaf);
        leaf.constant = -leaf.constant;
        return keep(checker, (Formula){FORMULA_NEGATE, .left = keep(checker, leaf)});
    }
    if (!is_attribute && !word->quoted && report_lack_of_spaces(checker, word))
        return NULL;
    const uint32_t attribute = check_attribute_name(checker, word);
    return attribute == NO_INDEX
               ? NULL
               : keep(checker,
                      (Formula){.attribute = attribute,
                                .is_date = attribute_at(checker->system, attribute)->is_date});
}

// The attribute, if the formula is just one that has named values.
static const Attribute *labelled(const Checker *checker, const Formula *formula) {
    const Attribute *attribute = formula && formula->kind == FORMULA_ATTRIBUTE
                                     ? attribute_at(checker->system, formula->attribute)
                                     : NULL;
    return attribute && attribute->kind != ATTRIBUTE_NUMBER ? attribute : NULL;
}

static bool have_same_values(const Attribute *a, const Attribute *b) {
    bool same = a->values.count && a->values.count == b->values.count;
    for (uint32_t i = 0; same && i < a->values.count; i++)
        same = !strcmp(a->values.items[i].name, b->values.items[i].name);
    return same;
}

static bool check_side(Checker *checker, const Word *sign, Operator op, const Attribute *side) {
    if (side->open || side->reopens || side->kind == ATTRIBUTE_HIERARCHY)
        return report_error(checker->diagnostics, sign->where,
                            "'%s' cannot be compared with an attribute, as it %s", side->name,
                            side->kind == ATTRIBUTE_HIERARCHY ? "has groups"
                                                              : "takes any other value");
    return require_operator(side, op, sign->where, checker->diagnostics);
}

static bool check_comparable(Checker *checker, const Word *sign, Operator op, const Attribute *a,
                             const Attribute *b) {
    if (!check_side(checker, sign, op, a) || !check_side(checker, sign, op, b))
        return false;
    return have_same_values(a, b) ||
           report_error(checker->diagnostics, sign->where,
                        "to be compared, '%s' and '%s' must be declared with the same values, in "
                        "the same order",
                        a->name, b->name);
}

static const Formula *check_types(Checker *checker, const Word *sign, Formula formula) {
    const Attribute *left = labelled(checker, formula.left);
    const Attribute *right = labelled(checker, formula.right);
    if (formula.kind == FORMULA_COMPARE && left && right)
        return check_comparable(checker, sign, formula.comparison, left, right)
                   ? keep(checker, formula)
                   : NULL;
    if (left || right)
        return REFUSE(
            sign, "'%s' has named values, so it can only be compared with another such attribute",
            (left ? left : right)->name);
    const bool picks = formula.kind == FORMULA_MIN || formula.kind == FORMULA_MAX;
    const bool takes_dates =
        picks || formula.kind == FORMULA_SUBTRACT || formula.kind == FORMULA_COMPARE;
    const int dates = formula.left->is_date + (formula.right && formula.right->is_date);
    if (dates && (dates == 1 || !takes_dates))
        return REFUSE(sign, "a date can only be subtracted from, or compared with, another date");
    formula.is_date = dates && picks;
    return keep(checker, formula);
}

// min(a, b, c) is min(min(a, b), c).
static const Formula *check_part(Checker *checker, const WordTree *tree, uint32_t depth) {
    const Word *sign = &tree->name;
    const uint32_t count = tree->children.count;
    if (!count)
        return check_leaf(checker, sign);
    Formula formula = operation_named(tree);
    if (formula.kind == FORMULA_ATTRIBUTE)
        return report_lack_of_spaces(checker, sign)
                   ? NULL
                   : REFUSE(sign, "there is no function '%s'; those are abs, min and max",
                            sign->text);
    const bool is_unary = formula.kind <= FORMULA_ABS;
    if (is_unary ? count != 1 : count < 2 || (count > 2 && !formula_is_function(&formula)))
        return REFUSE(sign, "'%s' takes %s", sign->text, is_unary ? "one operand" : "two operands");
    if (formula.kind == FORMULA_COMPARE && depth)
        return REFUSE(sign, "a comparison must be the whole formula");
    depth += is_unary ? 1 : count - 1;
    if (depth > MAX_FORMULA_DEPTH)
        return REFUSE(sign, "this formula is too deep: the limit is %d steps", MAX_FORMULA_DEPTH);
    const Formula *result = check_part(checker, tree->children.items, depth);
    for (uint32_t i = !is_unary; result && i < count; i++) {
        formula.left = result;
        formula.right = is_unary ? NULL : check_part(checker, &tree->children.items[i], depth);
        result = is_unary || formula.right ? check_types(checker, sign, formula) : NULL;
    }
    return result;
}

static const char *flaw_in_formula(const Checker *checker, const Formula *formula,
                                   const IndexList *operands) {
    if (!operands->count)
        return "reads no attribute";
    if (formula->is_date || labelled(checker, formula))
        return "must give a number or a comparison";
    return formula_stays_in_range(formula)
               ? NULL
               : "could overflow; compute a part of it as another attribute";
}

// `operands` has a list for each attribute.
static void check_formula(Checker *checker, const Statement *statement, IndexList *operands) {
    const Word *name = &statement->name;
    const uint32_t index = system_find_attribute(checker->system, name->text);
    // Otherwise its declaration failed.
    if (index == NO_INDEX || attribute_at(checker->system, index)->formula != &pending_formula ||
        (attribute_at(checker->system, index)->kind !=
         kind_of_formula(statement->attribute.values.items)))
        return;
    const Formula *formula = check_part(checker, statement->attribute.values.items, 0);
    if (checker->scratch.failed || !formula ||
        !formula_operands(formula, &checker->scratch, &operands[index]))
        return;
    LIST_FOR_EACH (const uint32_t, operand, &operands[index])
        if (!checker->first_readers[*operand])
            checker->first_readers[*operand] = index + 1;
    const char *flaw = flaw_in_formula(checker, formula, &operands[index]);
    if (flaw)
        report(checker->diagnostics, SEVERITY_ERROR, name->where, "the formula of '%s' %s",
               name->text, flaw);
    else
        system_set_formula(checker->system, index, formula);
}

// Depth first, with a stack of its own since chains can be long. It uses up `operands`.
static void order_formulas(Checker *checker, IndexList *operands) {
    enum { UNSEEN, ON_PATH, ORDERED };
    RuleSystem *system = checker->system;
    uint8_t *states = POOL_NEW(&checker->scratch, uint8_t, system->attributes.count);
    uint32_t *path = POOL_NEW(&checker->scratch, uint32_t, system->attributes.count), depth = 0;
    for (uint32_t root = 0;
         !checker->scratch.failed && (depth || root < system->attributes.count);) {
        IndexList *waiting = depth ? &operands[path[depth - 1]] : NULL;
        if (waiting && !waiting->count) {
            states[path[--depth]] = ORDERED;
            (void)LIST_PUSH(&system->pool, &system->derived_order, path[depth]);
            continue;
        }
        const uint32_t next = waiting ? waiting->items[--waiting->count] : root++;
        const Attribute *attribute = attribute_at(system, next);
        if (states[next] == ON_PATH) {
            report(checker->diagnostics, SEVERITY_ERROR, attribute->where,
                   "'%s' is computed from itself", attribute->name);
        } else if (states[next] == UNSEEN && attribute->formula) {
            states[next] = ON_PATH;
            path[depth++] = next;
        }
    }
}

const Formula pending_formula = {.kind = FORMULA_CONSTANT};

void check_formulas(Checker *checker) {
    IndexList *operands = POOL_NEW(&checker->scratch, IndexList, checker->system->attributes.count);
    checker->first_readers =
        POOL_NEW(&checker->scratch, uint32_t, checker->system->attributes.count);
    if (checker->scratch.failed)
        return;
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        if (statement->kind == STATEMENT_ATTRIBUTE && statement->attribute.derived)
            check_formula(checker, statement, operands);
    order_formulas(checker, operands);
}
