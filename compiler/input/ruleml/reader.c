// Sorts a document's formulas into declarations, rules and facts, and has the language check them.
#include "compiler/input/ruleml/reader.h"

#include "compiler/input/language/description.h"
#include "compiler/input/ruleml/translator.h"
#include "support/limits.h"

#include <string.h>

// `negated` if a Neg stands around the literal.
static bool read_fact(Translator *translator, const Literal *literal, bool negated) {
    const Element *value = literal->arguments[1];
    const char *own = own_word(literal->relation);
    if (literal->degree)
        return refuse(translator, literal->degree, "a fact about a case has no degree");
    if (value && (negated || !is_constant(value)))
        return refuse(translator, literal->element, "a fact gives an attribute one value");
    if (own && strcmp(own, value ? "unknown" : "case") != 0)
        return refuse(translator, literal->relation, "Charade has no such relation in a fact");
    ClauseList *facts = facts_of(translator, literal->arguments[0]);
    if (!facts || own)
        return facts;
    const Relation relation = value ? RELATION_EQUAL : negated ? RELATION_FALSE : RELATION_TRUE;
    return add_clause(translator, facts, literal->relation, relation, &value, value != NULL);
}

// An Atom or a Neg: a fact if it names its case, else a rule that always holds.
static bool read_assertion(Translator *translator, const Element *formula) {
    const Element *atom = formula->tag == TAG_NEG ? formula->last : formula;
    Literal literal;
    if (!atom || atom->tag != TAG_ATOM)
        return refuse(translator, formula, "it must hold one <Atom>");
    if (!read_literal(translator, atom, &literal))
        return false;
    return literal.count && is_constant(literal.arguments[0])
               ? read_fact(translator, &literal, atom != formula)
               : read_rule(translator, formula);
}

static bool read_formula(Translator *translator, const Element *formula) {
    switch (formula->tag) {
    case TAG_META: return read_meta(translator, formula);
    case TAG_IMPLIES: return read_rule(translator, formula);
    case TAG_ATOM:
    case TAG_NEG: return read_assertion(translator, formula);
    case TAG_QUERY: // A question changes no rule.
        translator->query = translator->query.line ? translator->query : formula->where;
        return true;
    case TAG_FORALL:
        for (const Element *child = formula->first; child; child = child->next) {
            if (child->tag == TAG_VAR && child->type)
                return refuse(translator, child, "a variable cannot be limited to a type");
            if (child->tag != TAG_VAR && !read_formula(translator, child))
                return false;
        }
        return true;
    default: return refuse(translator, formula, "it is neither a rule nor a fact about a case");
    }
}

// One formula that is refused does not hide the next.
static bool visit_formula(void *context, const Element *formula) {
    Translator *translator = context;
    (void)read_formula(translator, formula);
    return !translator->tree.pool.failed &&
           translator->diagnostics->error_count - translator->errors_before <= MAX_ERRORS_SHOWN;
}

static bool finish_tree(Translator *translator, const char *path) {
    if (translator->diagnostics->error_count != translator->errors_before)
        return false;
    if (!translator->rule_count && !translator->declares && !translator->cases.count)
        return translator->query.line
                   ? report_error(translator->diagnostics, translator->query,
                                  "cannot read <Query>: it asks a question, and there is no rule")
                   : report_error(translator->diagnostics, (Location){.file = path, .line = 1},
                                  "<RuleML> asserts no rule");
    declare_the_rest(translator);
    LIST_FOR_EACH (const Statement, example, &translator->cases)
        (void)LIST_PUSH(&translator->tree.pool, &translator->tree.statements, *example);
    return !translator->tree.pool.failed;
}

// An Or lists values. Where `>= value`, `<= value` or `= group` says the same, that is written.
static void shorten_set(const RuleSystem *system, Condition *condition) {
    const Attribute *attribute = attribute_at(system, condition->attribute);
    const uint32_t first = condition->set[0], last = condition->set[condition->value - 1];
    const Value *widest = &attribute->values.items[last];
    bool within_last = last >= attribute->leaf_count;
    for (uint32_t i = 0; i < condition->value; i++) {
        const Value *member = &attribute->values.items[condition->set[i]];
        within_last &=
            member->first_leaf >= widest->first_leaf && member->last_leaf <= widest->last_leaf;
    }
    const bool is_run =
        attribute->kind == ATTRIBUTE_ORDERED && last - first + 1 == condition->value;
    if (within_last)
        *condition = (Condition){.attribute = condition->attribute, .op = OP_EQUAL, .value = last};
    else if (is_run && (first == 0 || last + 1 == attribute->leaf_count))
        *condition = (Condition){.attribute = condition->attribute,
                                 .op = first ? OP_GREATER_EQUAL : OP_LESS_EQUAL,
                                 .value = first ? first : last};
}

static void shorten_sets(RuleSystem *system, const Condition *conditions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (conditions[i].op == OP_IN)
            shorten_set(system, (Condition *)&conditions[i]); // the system's own copy
}

bool ruleml_read(Problem *problem, const char *path, const char *bytes, size_t length,
                 Diagnostics *diagnostics) {
    Translator translator = {.diagnostics = diagnostics, .errors_before = diagnostics->error_count};
    const bool read = elements_read(path, bytes, length, visit_formula, &translator, diagnostics) &&
                      finish_tree(&translator, path) &&
                      description_check(problem, &translator.tree, diagnostics);
    if (translator.tree.pool.failed)
        report_out_of_memory(diagnostics);
    pool_free(&translator.tree.pool);
    LIST_FOR_EACH (const Rule, rule, &problem->system.rules) {
        shorten_sets(&problem->system, rule->premise, rule->premise_count);
        shorten_sets(&problem->system, rule->conclusions, rule->conclusion_count);
    }
    return read;
}
