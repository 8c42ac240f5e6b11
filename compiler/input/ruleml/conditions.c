// The premise or the conclusion of an implication about one case becomes clauses.
//
// The first argument of every attribute is the same variable, the case. Any other variable stands
// for the value of one attribute, and only built-ins compare it, each with a constant. An Or of
// values of one attribute is a set. Any other Or in a premise makes a rule for each branch.
#include "backends/ruleml/vocabulary.h"
#include "compiler/input/ruleml/translator.h"

#include <string.h>

typedef struct Binding {
    const Element *attribute, *variable;
    bool compared;
} Binding;

// Read once every binding is known, into the place kept for it among the clauses.
typedef struct Comparison {
    Literal literal;
    uint32_t place;
} Comparison;

// The premise or the conclusion.
typedef struct Side {
    bool concluding;
    ClauseList *clauses;
    NameIndex quantified; // the variables of its Exists
    LIST(Binding) bindings;
    NameIndex binding_index;
    LIST(Comparison) comparisons;
} Side;

static bool has(const NameIndex *index, const Element *variable) {
    return name_index_find(index, variable->text, strlen(variable->text)) != NO_INDEX;
}

static bool require_case(Reading *reading, const Side *side, const Element *term) {
    if (term->tag != TAG_VAR)
        return refuse(reading->translator, term,
                      "a rule is about any case, so an atom's first argument is a <Var>");
    if (term->type)
        return refuse(reading->translator, term, "a case cannot be limited to a type");
    reading->subject = reading->subject ? reading->subject : term;
    return (*term->text && !strcmp(term->text, reading->subject->text) &&
            !has(&side->quantified, term)) ||
           refuse(reading->translator, term,
                  "a rule is about one case, so every atom starts with the same variable");
}

// The comparison that a literal stands for, or OP_UNKNOWN.
static Operator comparison_of(const Reading *reading, const Literal *literal) {
    const Element *relation = literal->relation;
    if (!relation)
        return OP_EQUAL;
    const char *name = relation->text;
    if (relation->iri && !strncmp(relation->iri, SWRLB_NAMESPACE, strlen(SWRLB_NAMESPACE)))
        name = relation->iri + strlen(SWRLB_NAMESPACE);
    else if (relation->iri && !strncmp(relation->iri, "swrlb:", strlen("swrlb:")))
        name = relation->iri + strlen("swrlb:");
    else if (relation->iri || is_declared(reading->translator, name))
        return OP_UNKNOWN;
    for (Operator op = OP_EQUAL; op <= OP_GREATER_EQUAL; op++)
        if (!strcmp(name, builtin_name(op)))
            return op;
    return OP_UNKNOWN;
}

static bool bind(Reading *reading, Side *side, const Element *attribute, const Element *variable) {
    Translator *translator = reading->translator;
    if (has(&side->binding_index, variable) || !strcmp(variable->text, reading->subject->text))
        return refuse(translator, variable, "a rule cannot compare two attributes");
    if (side->concluding && !has(&side->quantified, variable))
        return refuse(translator, variable,
                      "a conclusion cannot copy a value; it needs a constant");
    Word name; // noted now, so that attributes are declared in the order of the text
    return read_word(translator, attribute, &name) && usage_of(translator, &name) &&
           name_index_add(&side->binding_index, reading->pool, variable->text,
                          strlen(variable->text), side->bindings.count) &&
           LIST_PUSH(reading->pool, &side->bindings, (Binding){attribute, variable, false});
}

bool read_degree(Reading *reading, const Element *degree, bool allowed) {
    Word *certainty = &reading->statement.rule.certainty;
    if (!allowed || certainty->text)
        return refuse(reading->translator, degree, "a rule has one degree, on its conclusion");
    return degree->first && is_constant(degree->first)
               ? read_word(reading->translator, degree->first, certainty)
               : refuse(reading->translator, degree, "it must hold a number in <Data>");
}

static bool read_unknown(Reading *reading, Side *side, const Literal *literal) {
    if (strcmp(own_word(literal->relation), "unknown") != 0 || literal->count != 2 ||
        !is_constant(literal->arguments[1]))
        return refuse(reading->translator, literal->relation,
                      "Charade has no such relation in a rule");
    return require_case(reading, side, literal->arguments[0]) &&
           add_clause(reading->translator, side->clauses, literal->arguments[1], RELATION_UNKNOWN,
                      NULL, 0);
}

// `negation` is the Neg around it, or NULL.
static bool read_atom(Reading *reading, Side *side, const Element *atom, const Element *negation) {
    Translator *translator = reading->translator;
    Literal literal;
    if (!read_literal(translator, atom, &literal) ||
        (literal.degree && !read_degree(reading, literal.degree, side->concluding && !negation)))
        return false;
    const Element *relation = literal.relation, *value = literal.arguments[1];
    const bool compares = comparison_of(reading, &literal) != OP_UNKNOWN;
    if (negation && (compares || own_word(relation) || (value && !is_constant(value))))
        return refuse(translator, negation, "only an attribute with a constant can be negated");
    if (compares)
        return LIST_PUSH(reading->pool, &side->comparisons,
                         (Comparison){literal, side->clauses->count}) &&
               LIST_PUSH(reading->pool, side->clauses, (Clause){0});
    if (own_word(relation))
        return read_unknown(reading, side, &literal);
    if (relation->iri && strstr(relation->iri, "swrlb"))
        return refuse(translator, relation, "the only built-ins are the six comparisons");
    if (literal.count && !require_case(reading, side, literal.arguments[0]))
        return false;
    if (!value)
        return add_clause(translator, side->clauses, relation,
                          negation ? RELATION_FALSE : RELATION_TRUE, NULL, 0);
    if (!is_constant(value))
        return bind(reading, side, relation, value);
    return add_clause(translator, side->clauses, relation,
                      negation ? RELATION_NOT_EQUAL : RELATION_EQUAL, &value, 1);
}

static const Element *skip_meta(const Element *element) {
    while (element && element->tag == TAG_META)
        element = element->next;
    return element;
}

// The value of a plain `attribute(variable, value)` that could share a set with `first`, or NULL.
static const Element *set_member(const Reading *reading, const Element *atom,
                                 const Element *first) {
    const Element *relation = atom->tag == TAG_ATOM ? atom->first : NULL;
    const Element *subject = relation ? relation->next : NULL;
    const Element *value = subject ? subject->next : NULL;
    if (!value || value->next || relation->tag != TAG_REL || subject->tag != TAG_VAR ||
        value->tag != TAG_IND || value->type || (value->index && strcmp(value->index, "2") != 0))
        return NULL;
    const bool is_attribute =
        comparison_of(reading, &(Literal){.relation = relation}) == OP_UNKNOWN &&
        (!relation->iri || !strncmp(relation->iri, LITERAL_IRI, strlen(LITERAL_IRI)));
    return is_attribute && *relation->text && !strcmp(relation->text, first->first->text) ? value
                                                                                          : NULL;
}

static bool read_formula(Reading *reading, Side *side, const Element *formula);

static bool read_branch(Reading *reading, Side *side, const Element *choice, uint32_t width) {
    if (side->concluding)
        return refuse(reading->translator, choice,
                      "a conclusion can leave open only the values of one attribute");
    if (width > 1 && !reading->fork)
        reading->fork = choice;
    const uint32_t place = reading->widths.count;
    if (!LIST_PUSH(reading->pool, &reading->widths, width) ||
        (place == reading->branches.count && !LIST_PUSH(reading->pool, &reading->branches, 0)))
        return false;
    const Element *branch = skip_meta(choice->first);
    for (uint32_t i = 0; branch && i < reading->branches.items[place]; i++)
        branch = branch->next;
    return !branch || read_formula(reading, side, branch);
}

static bool read_or(Reading *reading, Side *side, const Element *choice) {
    const Element *first = skip_meta(choice->first);
    LIST(const Element *) values = {0};
    uint32_t width = 0;
    for (const Element *atom = first; atom; atom = atom->next, width++) {
        const Element *value = values.count == width ? set_member(reading, atom, first) : NULL;
        if (value && !LIST_PUSH(reading->pool, &values, value))
            return false;
    }
    if (!first)
        return refuse(reading->translator, choice, "an empty one can only be a whole conclusion");
    if (values.count < width)
        return read_branch(reading, side, choice, width);
    for (const Element *atom = first; atom; atom = atom->next)
        if (!require_case(reading, side, atom->first->next))
            return false;
    return add_clause(reading->translator, side->clauses, first->first, RELATION_IN, values.items,
                      width);
}

static bool read_formula(Reading *reading, Side *side, const Element *formula) {
    const Element *inner = skip_meta(formula->first);
    if (formula->existential)
        return refuse(reading->translator, formula, "a rule must hold of every case, not of some");
    if (formula->tag == TAG_ATOM || formula->tag == TAG_EQUAL)
        return read_atom(reading, side, formula, NULL);
    if (formula->tag == TAG_OR)
        return read_or(reading, side, formula);
    if (formula->tag == TAG_NEG)
        return inner && !inner->next && inner->tag == TAG_ATOM
                   ? read_atom(reading, side, inner, formula)
                   : refuse(reading->translator, formula, "it must hold one <Atom>");
    if (formula->tag == TAG_NAF)
        return refuse(reading->translator, formula,
                      "no condition holds for want of a proof; use <Neg> or notEqual");
    if (formula->tag != TAG_AND && formula->tag != TAG_EXISTS)
        return refuse(reading->translator, formula, "it is not a condition on an attribute");
    for (; inner; inner = inner->next) {
        if (formula->tag == TAG_EXISTS && inner->tag == TAG_VAR) {
            if (!has(&side->quantified, inner))
                name_index_add(&side->quantified, reading->pool, inner->text, strlen(inner->text),
                               0);
        } else if (!read_formula(reading, side, inner)) {
            return false;
        }
    }
    return true;
}

// The operator that says the same with its sides exchanged.
static Operator mirrored(Operator op) {
    switch (op) {
    case OP_LESS: return OP_GREATER;
    case OP_LESS_EQUAL: return OP_GREATER_EQUAL;
    case OP_GREATER: return OP_LESS;
    case OP_GREATER_EQUAL: return OP_LESS_EQUAL;
    default: return op;
    }
}

static bool read_comparison(Reading *reading, Side *side, const Literal *literal) {
    const bool swapped = literal->count == 2 && is_constant(literal->arguments[0]);
    const Element *variable = literal->arguments[swapped], *value = literal->arguments[!swapped];
    if (literal->count != 2 || is_constant(variable) || !is_constant(value))
        return refuse(reading->translator, literal->element,
                      "a comparison is between a variable and a constant");
    const uint32_t found =
        name_index_find(&side->binding_index, variable->text, strlen(variable->text));
    if (found == NO_INDEX || !*variable->text)
        return refuse(reading->translator, variable, "it is not the value of any attribute");
    Binding *binding = &side->bindings.items[found];
    binding->compared = true;
    const Operator op = comparison_of(reading, literal);
    return add_clause(reading->translator, side->clauses, binding->attribute,
                      (Relation)(swapped ? mirrored(op) : op), &value, 1);
}

bool read_side(Reading *reading, const Element *formula, bool concluding) {
    RuleSyntax *rule = &reading->statement.rule;
    Side side = {concluding, concluding ? &rule->conclusions : &rule->premise, .bindings = {0}};
    if (!formula || (concluding && formula->tag == TAG_OR && !skip_meta(formula->first)))
        return true;
    if (!read_formula(reading, &side, formula))
        return false;
    LIST_FOR_EACH (const Comparison, comparison, &side.comparisons) {
        if (!read_comparison(reading, &side, &comparison->literal))
            return false;
        side.clauses->items[comparison->place] = side.clauses->items[--side.clauses->count];
    }
    LIST_FOR_EACH (const Binding, binding, &side.bindings)
        if (!binding->compared)
            return refuse(reading->translator, binding->variable,
                          "a value must be a constant, or be compared with one");
    return !concluding || rule->conclusions.count ||
           refuse(reading->translator, formula, "it concludes nothing");
}
