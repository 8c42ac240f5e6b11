// An atom becomes tests of attributes. A variable that has no role stands for the value of one
// attribute, and only built-ins compare it, each with a constant.
#include "compiler/input/ruleml/assertion.h"
#include "support/number.h"

Variable *variable_of(Assertion *assertion, const XmlElement *term) {
    Variable *variable =
        map_entry(assertion->translator, &assertion->variables, term->text, sizeof *variable);
    if (variable && variable->side != assertion->translator->sides)
        *variable = (Variable){variable->quantified_in, .side = assertion->translator->sides};
    return variable;
}

static bool add_test(Assertion *assertion, AtomTest test) {
    return LIST_PUSH(&assertion->translator->tree.pool, &assertion->tests, test);
}

bool read_degree(Assertion *assertion, const XmlElement *formula, bool allowed) {
    const XmlElement *degree = header_of(formula, TAG_DEGREE);
    Word *certainty = &assertion->statement.rule.certainty;
    if (degree && (!allowed || assertion->is_fact || certainty->text))
        return REFUSE(degree, "only a rule has one, once, on its conclusion");
    if (degree)
        *certainty = word_at(assertion->translator, degree->first, degree->first->text);
    return true;
}

Operator comparison_of(Translator *translator, const XmlElement *formula) {
    if (formula->tag != TAG_ATOM)
        return formula->tag == TAG_EQUAL ? OP_EQUAL : OP_UNKNOWN;
    const XmlElement *relation = header_of(formula, TAG_REL);
    const char *name = relation->iri ? after(relation->iri, SWRLB_NAMESPACE) : relation->text;
    name = name ? name : after(relation->iri, "swrlb:");
    for (Operator op = OP_EQUAL; name && op <= OP_GREATER_EQUAL; op++)
        if (!strcmp(name, builtin_name(op)))
            return relation->iri || !is_declared(translator, name) ? op : OP_UNKNOWN;
    return OP_UNKNOWN;
}

static bool read_comparison(Assertion *assertion, const XmlElement *atom, Operator op,
                            bool negated) {
    static const Operator opposite[] = {OP_NOT_EQUAL, OP_EQUAL,      OP_GREATER_EQUAL,
                                        OP_GREATER,   OP_LESS_EQUAL, OP_LESS};
    static const Operator mirrored[] = {OP_EQUAL,         OP_NOT_EQUAL, OP_GREATER,
                                        OP_GREATER_EQUAL, OP_LESS,      OP_LESS_EQUAL};
    const XmlElement *left = atom->first, *right = left ? left->next : NULL;
    if (!right || right->next || header_of(atom, TAG_SLOT) || header_of(atom, TAG_RESL) ||
        (left->tag == TAG_VAR) == (right->tag == TAG_VAR))
        return REFUSE(atom, "a comparison is between a variable and a constant");
    op = negated ? opposite[op] : op;
    const bool swapped = right->tag == TAG_VAR;
    return add_test(assertion,
                    (AtomTest){atom, NULL, (RelationSign)(swapped ? mirrored[op] : op),
                               swapped ? left : right, .variable = swapped ? right : left});
}

// `value` is NULL for a boolean.
static bool read_value(Assertion *assertion, const XmlElement *atom, Usage *usage,
                       const XmlElement *value, bool negated) {
    if (!usage)
        return false;
    if (value && value->tag == TAG_VAR)
        return negated || usage->many_valued
                   ? REFUSE(value, "a constant belongs here, since %s",
                            negated ? "the atom is negated" : "a case has several such values")
                   : add_test(assertion, (AtomTest){atom, usage, .variable = value});
    if (value && usage->many_valued)
        return read_value(assertion, atom, usage_of_value(assertion->translator, usage, value),
                          NULL, negated);
    static const RelationSign relations[2][2] = {{RELATION_EQUAL, RELATION_NOT_EQUAL},
                                                 {RELATION_TRUE, RELATION_FALSE}};
    return add_test(assertion, (AtomTest){atom, usage, relations[!value][negated], .value = value});
}

// A term that has a role.
static bool read_part(Assertion *assertion, const XmlElement *term) {
    if (term->tag != TAG_VAR)
        return assertion->is_fact ||
               REFUSE(term, "a rule is about any case, and this place is the case's");
    const Variable *variable = variable_of(assertion, term);
    return variable && (!assertion->concluding || variable->quantified_in < assertion->first_side ||
                        REFUSE(term, "a conclusion is about the case, not about some other"));
}

// The attribute of the value at `place`, or the boolean that the atom is if that is NULL. The
// constants that are neither case nor value are part of its name.
static Usage *usage_at(Translator *translator, const XmlElement *atom,
                       const RelationShape *predicate, const Place *place) {
    const char *identity = predicate->identity, *name = predicate->name;
    uint32_t position = 0, own = 0, values = 0;
    for (const XmlElement *term = atom->first; position++ < atom->count; term = term->next) {
        own = term->place == place ? position : own;
        if (term->place->role && position == 2) {
            identity = concatenate(translator, identity, JOINT, "");
        } else if (!term->place->role && term->place->is_value) {
            values++;
        } else if (!term->place->role) {
            const char *text = name_in(translator, &translator->individuals, term);
            identity = concatenate(translator, identity, JOINT "=", text);
            name = concatenate(translator, name, "_", text);
        }
    }
    // What tells the place from the atom's others. The plain `a(case, value)` needs nothing.
    const char *part = place ? place->slot : NULL;
    if (own && (own != 2 || values > 1))
        part = pool_format(&translator->tree.pool, "%u", own);
    if (part)
        identity = concatenate(translator, identity, own ? JOINT "#" : JOINT ".", part);
    if (part && !own && !place->is_ambiguous && name == predicate->name)
        name = part;
    else if (part && (!own || values > 1))
        name = concatenate(translator, name, "_", part);
    return usage_of(translator, identity, word_at(translator, atom, name));
}

static bool read_attributes(Assertion *assertion, const XmlElement *atom, bool negated) {
    Translator *translator = assertion->translator;
    const RelationShape *predicate = predicate_of(translator, atom);
    const XmlElement *value = NULL, *rest = header_of(atom, TAG_RESL);
    if (!predicate)
        return false;
    bool several = false; // places with values
    FOR_EACH_ELEMENT (term, atom->first) {
        const Place *place = term->place;
        if (place->role && !read_part(assertion, term))
            return false;
        if (place->role || place == predicate->places)
            continue;
        if (!place->is_value && term->tag == TAG_VAR)
            return REFUSE(term, "a value must be a constant, or be compared with one");
        if (place->is_value && value && negated)
            return REFUSE(term, "only an atom with one value can be negated");
        several |= place->is_value && value && value->place != place;
        value = place->is_value ? term : value;
    }
    if (rest && (assertion->concluding || !value || *rest->first->text))
        return REFUSE(rest, "it can only be an empty <Var/> beside a value in a premise");
    if (!value)
        return read_value(assertion, atom, usage_at(translator, atom, predicate, NULL), NULL,
                          negated);
    FOR_EACH_ELEMENT (term, atom->first) {
        if (term->place->role || !term->place->is_value || term->place == predicate->places)
            continue;
        Usage *usage = usage_at(translator, atom, predicate, term->place);
        if (usage && usage->many_valued && several)
            return REFUSE(
                term, "a case has several of these, so it cannot share an atom with other values");
        if (!read_value(assertion, atom, usage, term, negated))
            return false;
    }
    return true;
}

// reaches(case, place): no earlier rule of the list has decided the case.
static bool read_place(Assertion *assertion, const XmlElement *atom, const XmlElement *place) {
    Translator *translator = assertion->translator;
    double number;
    if (assertion->concluding || !number_parse(place->text, strlen(place->text), &number))
        return REFUSE(atom, "a place in a list is a number, in a premise");
    if (number < translator->reached)
        return REFUSE(atom, "the rules of a list must stand in the order of their places");
    translator->reached = number;
    assertion->statement.rule.otherwise = word_at(translator, atom, place->text);
    return read_part(assertion, atom->first);
}

bool read_atom(Assertion *assertion, const XmlElement *atom, bool negated) {
    Translator *translator = assertion->translator;
    if (!read_degree(assertion, atom, assertion->concluding && !negated))
        return false;
    const Operator op = comparison_of(translator, atom);
    if (op != OP_UNKNOWN)
        return read_comparison(assertion, atom, op, negated);
    const XmlElement *relation = header_of(atom, TAG_REL);
    if (relation->iri ? strstr(relation->iri, "swrlb") != NULL
                      : atom->count > 2 && is_oojdrew_builtin(relation->text))
        return REFUSE(relation, "the only built-ins are the six comparisons");
    const char *own = after(relation->iri, OWN_NAMESPACE);
    if (!own)
        return read_attributes(assertion, atom, negated);
    if (!strcmp(own, "reaches") && !negated && atom->count == 2)
        return read_place(assertion, atom, atom->first->next);
    // case(case), or unknown(case, attribute)
    const XmlElement *name = atom->first ? atom->first->next : NULL;
    if (negated || !atom->first || strcmp(own, name ? "unknown" : "case") != 0 ||
        (name && (name->tag == TAG_VAR || name->next)))
        return REFUSE(relation, "Charade has no such relation here");
    Usage *usage =
        name ? usage_of(translator, name->text, word_at(translator, name, name->text)) : NULL;
    return read_part(assertion, atom->first) &&
           (!name ||
            (usage && add_test(assertion, (AtomTest){atom, usage, .relation = RELATION_UNKNOWN})));
}
