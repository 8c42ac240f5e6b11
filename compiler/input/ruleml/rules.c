// An implication becomes a rule, or one for each branch of the Ors and Nafs in its premise. An Or
// of values of one attribute is a set instead. A fact is read as a conclusion.
#include "compiler/input/ruleml/assertion.h"

enum { MAX_BRANCHES = 1000 };

static bool read_formula(Assertion *assertion, const XmlElement *formula);

// Which of `width` alternatives this branch takes.
static uint32_t choose(Assertion *assertion, uint32_t width) {
    const bool known =
        assertion->choices_met < assertion->choices.count ||
        LIST_PUSH(&assertion->translator->tree.pool, &assertion->choices, (Branching){0, width});
    return known ? assertion->choices.items[assertion->choices_met++].taken : 0;
}

// What a case gives outright cannot be proved if it is contradicted, or else unknown.
static bool read_naf(Assertion *assertion, const XmlElement *naf) {
    const bool negated = naf->first->tag == TAG_NEG;
    const uint32_t start = assertion->tests.count;
    if (!read_atom(assertion, negated ? naf->first->first : naf->first, !negated))
        return false;
    AtomTest *test = assertion->tests.count == start + 1 ? &assertion->tests.items[start] : NULL;
    if (assertion->concluding || !test || (test->usage && test->variable))
        return REFUSE(naf, "it can test one constant value, in a premise");
    if (test->usage)
        test->usage->naf = word_at(assertion->translator, naf, NULL).where;
    if (test->usage && choose(assertion, 2))
        *test = (AtomTest){test->atom, test->usage, .relation = RELATION_UNKNOWN};
    return true;
}

static bool read_branch(Assertion *assertion, const XmlElement *choice) {
    if (!choice->first)
        return REFUSE(choice, "an empty one can only be a whole conclusion");
    if (assertion->concluding && choice->count > 1)
        return REFUSE(choice, "a conclusion can leave open only the values of one attribute");
    if (choice->count > 1 && !assertion->fork)
        assertion->fork = choice;
    const XmlElement *branch = choice->first;
    for (uint32_t i = choose(assertion, choice->count); i; i--)
        branch = branch->next;
    return read_formula(assertion, branch);
}

static bool read_or(Assertion *assertion, const XmlElement *choice) {
    const uint32_t start = assertion->tests.count;
    uint32_t members = 0;
    FOR_EACH_ELEMENT (atom, choice->first) {
        if (atom->tag != TAG_ATOM || header_of(atom, TAG_DEGREE))
            break;
        if (!read_atom(assertion, atom, false))
            return false;
        const AtomTest *test = assertion->tests.count == start + members + 1
                                   ? &assertion->tests.items[start + members]
                                   : NULL;
        if (!test || test->variable || test->relation != RELATION_EQUAL ||
            test->usage != assertion->tests.items[start].usage ||
            type_of(test->value, false) != TYPE_NAME)
            break;
        members++;
    }
    if (!members || members < choice->count) {
        assertion->tests.count = start;
        return read_branch(assertion, choice);
    }
    assertion->tests.items[start].relation = RELATION_IN;
    assertion->tests.items[start].others = members - 1;
    return true;
}

static bool read_formula(Assertion *assertion, const XmlElement *formula) {
    switch (formula->tag) {
    case TAG_ATOM:
    case TAG_EQUAL: return read_atom(assertion, formula, false);
    case TAG_NEG: return read_atom(assertion, formula->first, true);
    case TAG_NAF: return read_naf(assertion, formula);
    case TAG_OR: return read_or(assertion, formula);
    case TAG_VAR: { // of an Exists
        Variable *variable = variable_of(assertion, formula);
        if (variable)
            variable->quantified_in = variable->side;
        return variable;
    }
    default:
        FOR_EACH_ELEMENT (inner, formula->first)
            if (!read_formula(assertion, inner))
                return false;
        return true;
    }
}

static bool bind(Assertion *assertion, const AtomTest *test) {
    Translator *translator = assertion->translator;
    Variable *variable = variable_of(assertion, test->variable);
    if (!variable)
        return false;
    if (variable->usage && *test->variable->text)
        return REFUSE(test->variable, "a rule cannot compare two attributes");
    if (assertion->concluding && variable->quantified_in != variable->side)
        return REFUSE(test->variable, "a conclusion cannot copy a value; it needs a constant");
    variable->usage = test->usage;
    if (test->usage->bound_in == translator->sides)
        test->usage->second_variable = word_at(translator, test->atom, NULL).where;
    test->usage->bound_in = translator->sides;
    return true;
}

static bool add_clause(Assertion *assertion, const AtomTest *test, ClauseList *clauses) {
    Translator *translator = assertion->translator;
    Variable *variable = test->variable ? variable_of(assertion, test->variable) : NULL;
    Usage *usage = variable && *test->variable->text ? variable->usage : test->usage;
    if (!usage)
        return REFUSE(test->variable, "it is not the value of any attribute");
    if (variable)
        variable->compared = true;
    const uint32_t count = test->value ? 1 + test->others : 0;
    Word *operands = POOL_NEW(&translator->tree.pool, Word, count);
    const RelationSign relation = test->relation;
    for (uint32_t i = 0; operands && i < count; i++)
        operands[i] = use_value(translator, usage, test[i].value,
                                relation >= RELATION_LESS && relation <= RELATION_GREATER_EQUAL);
    const Word name = word_at(translator, test->atom, usage->name.text);
    if ((relation == RELATION_TRUE || relation == RELATION_FALSE) && usage->type <= TYPE_NAME)
        usage->type = TYPE_BOOLEAN;
    usage->indirect |= assertion->concluding && !assertion->is_fact;
    if ((relation == RELATION_NOT_EQUAL || relation == RELATION_NOT_IN) && !usage->naf.line &&
        !usage->open_test.line)
        usage->open_test = name.where;
    return operands &&
           LIST_PUSH(&translator->tree.pool, clauses, (Clause){name, relation, operands, count});
}

static bool excludes_name(const AtomTest *test) {
    return !test->usage && test->relation == RELATION_NOT_EQUAL &&
           type_of(test->value, false) == TYPE_NAME;
}

// Built-ins in a row that keep one variable from several names are a `not in`.
static void gather_exclusions(TestList *tests) {
    AtomTest *set = NULL;
    LIST_FOR_EACH (AtomTest, test, tests) {
        if (!excludes_name(test)) {
            set = NULL;
        } else if (set && !strcmp(set->variable->text, test->variable->text)) {
            set->relation = RELATION_NOT_IN;
            set->others++;
        } else {
            set = test;
        }
    }
}

// Takes the branches that the assertion lists, and the first of any further Or. NULL is no premise.
static bool read_side(Assertion *assertion, const XmlElement *formula, bool concluding,
                      ClauseList *clauses) {
    assertion->concluding = concluding;
    assertion->tests.count = 0;
    assertion->translator->sides++;
    if (!formula || (concluding && formula->tag == TAG_OR && !formula->first))
        return true;
    if (!read_formula(assertion, formula))
        return false;
    gather_exclusions(&assertion->tests);
    LIST_FOR_EACH (const AtomTest, test, &assertion->tests)
        if (test->usage && test->variable && !bind(assertion, test))
            return false;
    LIST_FOR_EACH (const AtomTest, test, &assertion->tests) {
        if (!(test->usage && test->variable) && !add_clause(assertion, test, clauses))
            return false;
        test += test->others;
    }
    LIST_FOR_EACH (const AtomTest, test, &assertion->tests)
        if (test->variable && !variable_of(assertion, test->variable)->compared)
            return REFUSE(test->variable, "a value must be a constant, or be compared with one");
    return !concluding || assertion->is_fact || clauses->count ||
           REFUSE(formula, "it concludes nothing");
}

// Moves to the next combination of branches, as an odometer does.
static bool next_branches(Assertion *assertion) {
    assertion->choices_met = 0;
    for (; assertion->choices.count; assertion->choices.count--) {
        Branching *last = &assertion->choices.items[assertion->choices.count - 1];
        if (++last->taken < last->width)
            return true;
    }
    return false;
}

static bool read_rule(Assertion *assertion, const XmlElement *premise,
                      const XmlElement *conclusion) {
    SyntaxTree *tree = &assertion->translator->tree;
    RuleSyntax *rule = &assertion->statement.rule;
    Statement blank = assertion->statement;
    blank.name = (Word){0};
    for (uint32_t count = 1; count == 1 || next_branches(assertion); count++) {
        if (!read_side(assertion, premise, false, &rule->premise) ||
            !read_side(assertion, conclusion, true, &rule->conclusions))
            return false;
        if (assertion->fork && rule->certainty.text)
            return REFUSE(assertion->fork,
                          "in a rule with a degree it can list only values of one attribute");
        if (count > MAX_BRANCHES)
            return REFUSE(premise, "the premise has over %d alternatives", MAX_BRANCHES);
        if (rule->points.text) // its degree is what they amount to
            rule->certainty.text = NULL;
        else if (!rule->certainty.text && !rule->otherwise.text)
            rule->exact.text = "exact";
        if (!LIST_PUSH(&tree->pool, &tree->statements, assertion->statement))
            return false;
        assertion->statement = blank;
    }
    return true;
}

// Whether it is a ground atom about some case, or the Neg of one.
static bool is_fact(const XmlElement *atom) {
    bool about_a_case = false;
    FOR_EACH_ELEMENT (term, atom->tag == TAG_ATOM ? atom->first : NULL) {
        if (term->tag == TAG_VAR || !term->place)
            return false;
        about_a_case |= term->place->role || term->place->slot;
    }
    return about_a_case;
}

static bool read_assertion(Assertion *assertion, const XmlElement *formula) {
    Translator *translator = assertion->translator;
    const XmlElement *oid = header_of(formula, TAG_OID), *first = formula->first;
    const XmlElement *label =
        oid && formula->tag == TAG_IMPLIES && oid->first->tag != TAG_VAR ? oid->first : formula;
    const XmlElement *atom = formula->tag == TAG_NEG ? first : formula;
    const Word name = word_at(translator, label, *label->text ? label->text : NULL);
    *assertion = (Assertion){translator,
                             assertion->tests,
                             assertion->variables,
                             {STATEMENT_RULE, name.where, name, .rule = {.premise = {0}}},
                             .first_side = translator->sides + 1,
                             .is_fact = is_fact(atom)};
    if (assertion->is_fact) {
        ClauseList *facts = facts_of(translator, atom);
        return facts && read_side(assertion, formula, true, facts);
    }
    if (formula->tag == TAG_EQUIVALENT)
        return read_rule(assertion, first, first->next) && read_rule(assertion, first->next, first);
    if (formula->tag != TAG_IMPLIES)
        return read_rule(assertion, NULL, formula);
    return read_meta(translator, formula, &assertion->statement) &&
           read_degree(assertion, formula, true) && read_rule(assertion, first, first->next);
}

// One formula that is refused does not hide the next.
void read_formulas(Translator *translator) {
    Assertion assertion = {.translator = translator};
    for (uint32_t i = 0; i < translator->formulas.count && !is_hopeless(translator); i++)
        (void)read_assertion(&assertion, translator->formulas.items[i]);
}
