// An implication becomes a rule, or one for each branch of the Ors and Nafs in its premise. An Or
// of values of one attribute is a set instead. A fact is read as a conclusion.
#include "compiler/input/ruleml/reading.h"

enum { MAX_BRANCHES = 1000 };

static bool read_formula(Reading *reading, const XmlElement *formula);

// Which of `width` alternatives this branch takes.
static uint32_t choose(Reading *reading, uint32_t width) {
    const bool known =
        reading->choices_met < reading->choices.count ||
        LIST_PUSH(&reading->translator->tree.pool, &reading->choices, (Branching){0, width});
    return known ? reading->choices.items[reading->choices_met++].taken : 0;
}

// What a case gives outright cannot be proved if it is contradicted, or else unknown.
static bool read_naf(Reading *reading, const XmlElement *naf) {
    const bool negated = naf->first->tag == TAG_NEG;
    const uint32_t start = reading->tests.count;
    if (!read_atom(reading, negated ? naf->first->first : naf->first, !negated))
        return false;
    AtomTest *test = reading->tests.count == start + 1 ? &reading->tests.items[start] : NULL;
    if (reading->concluding || !test || (test->usage && test->variable))
        return REFUSE(naf, "it can test one constant value, in a premise");
    if (test->usage)
        test->usage->naf = word_at(reading->translator, naf, NULL).where;
    if (test->usage && choose(reading, 2))
        *test = (AtomTest){test->atom, test->usage, .relation = RELATION_UNKNOWN};
    return true;
}

static bool read_branch(Reading *reading, const XmlElement *choice) {
    if (!choice->first)
        return REFUSE(choice, "an empty one can only be a whole conclusion");
    if (reading->concluding && choice->count > 1)
        return REFUSE(choice, "a conclusion can leave open only the values of one attribute");
    if (choice->count > 1 && !reading->fork)
        reading->fork = choice;
    const XmlElement *branch = choice->first;
    for (uint32_t i = choose(reading, choice->count); i; i--)
        branch = branch->next;
    return read_formula(reading, branch);
}

static bool read_or(Reading *reading, const XmlElement *choice) {
    const uint32_t start = reading->tests.count;
    uint32_t members = 0;
    FOR_EACH_ELEMENT (atom, choice->first) {
        if (atom->tag != TAG_ATOM || header_of(atom, TAG_DEGREE))
            break;
        if (!read_atom(reading, atom, false))
            return false;
        const AtomTest *test = reading->tests.count == start + members + 1
                                   ? &reading->tests.items[start + members]
                                   : NULL;
        if (!test || test->variable || test->relation != RELATION_EQUAL ||
            test->usage != reading->tests.items[start].usage ||
            type_of(test->value, false) != TYPE_NAME)
            break;
        members++;
    }
    if (!members || members < choice->count) {
        reading->tests.count = start;
        return read_branch(reading, choice);
    }
    reading->tests.items[start].relation = RELATION_IN;
    reading->tests.items[start].others = members - 1;
    return true;
}

static bool read_formula(Reading *reading, const XmlElement *formula) {
    switch (formula->tag) {
    case TAG_ATOM:
    case TAG_EQUAL: return read_atom(reading, formula, false);
    case TAG_NEG: return read_atom(reading, formula->first, true);
    case TAG_NAF: return read_naf(reading, formula);
    case TAG_OR: return read_or(reading, formula);
    case TAG_VAR: { // of an Exists
        Variable *variable = variable_of(reading, formula);
        if (variable)
            variable->quantified_in = variable->side;
        return variable;
    }
    default:
        FOR_EACH_ELEMENT (inner, formula->first)
            if (!read_formula(reading, inner))
                return false;
        return true;
    }
}

static bool bind(Reading *reading, const AtomTest *test) {
    Translator *translator = reading->translator;
    Variable *variable = variable_of(reading, test->variable);
    if (!variable)
        return false;
    if (variable->usage && *test->variable->text)
        return REFUSE(test->variable, "a rule cannot compare two attributes");
    if (reading->concluding && variable->quantified_in != variable->side)
        return REFUSE(test->variable, "a conclusion cannot copy a value; it needs a constant");
    variable->usage = test->usage;
    if (test->usage->bound_in == translator->sides)
        test->usage->second_variable = word_at(translator, test->atom, NULL).where;
    test->usage->bound_in = translator->sides;
    return true;
}

static bool add_clause(Reading *reading, const AtomTest *test, ClauseList *clauses) {
    Translator *translator = reading->translator;
    Variable *variable = test->variable ? variable_of(reading, test->variable) : NULL;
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
    usage->indirect |= reading->concluding && !reading->is_fact;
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

// Takes the branches that the reading lists, and the first of any further Or. NULL is no premise.
static bool read_side(Reading *reading, const XmlElement *formula, bool concluding,
                      ClauseList *clauses) {
    reading->concluding = concluding;
    reading->tests.count = 0;
    reading->translator->sides++;
    if (!formula || (concluding && formula->tag == TAG_OR && !formula->first))
        return true;
    if (!read_formula(reading, formula))
        return false;
    gather_exclusions(&reading->tests);
    LIST_FOR_EACH (const AtomTest, test, &reading->tests)
        if (test->usage && test->variable && !bind(reading, test))
            return false;
    LIST_FOR_EACH (const AtomTest, test, &reading->tests) {
        if (!(test->usage && test->variable) && !add_clause(reading, test, clauses))
            return false;
        test += test->others;
    }
    LIST_FOR_EACH (const AtomTest, test, &reading->tests)
        if (test->variable && !variable_of(reading, test->variable)->compared)
            return REFUSE(test->variable, "a value must be a constant, or be compared with one");
    return !concluding || reading->is_fact || clauses->count ||
           REFUSE(formula, "it concludes nothing");
}

// Moves to the next combination of branches, as an odometer does.
static bool next_branches(Reading *reading) {
    reading->choices_met = 0;
    for (; reading->choices.count; reading->choices.count--) {
        Branching *last = &reading->choices.items[reading->choices.count - 1];
        if (++last->taken < last->width)
            return true;
    }
    return false;
}

static bool read_rule(Reading *reading, const XmlElement *premise, const XmlElement *conclusion) {
    SyntaxTree *tree = &reading->translator->tree;
    RuleSyntax *rule = &reading->statement.rule;
    Statement blank = reading->statement;
    blank.name = (Word){0};
    for (uint32_t count = 1; count == 1 || next_branches(reading); count++) {
        if (!read_side(reading, premise, false, &rule->premise) ||
            !read_side(reading, conclusion, true, &rule->conclusions))
            return false;
        if (reading->fork && rule->certainty.text)
            return REFUSE(reading->fork,
                          "in a rule with a degree it can list only values of one attribute");
        if (count > MAX_BRANCHES)
            return REFUSE(premise, "the premise has over %d alternatives", MAX_BRANCHES);
        if (rule->points.text) // its degree is what they amount to
            rule->certainty.text = NULL;
        else if (!rule->certainty.text && !rule->otherwise.text)
            rule->exact.text = "exact";
        if (!LIST_PUSH(&tree->pool, &tree->statements, reading->statement))
            return false;
        reading->statement = blank;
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

static bool read_assertion(Reading *reading, const XmlElement *formula) {
    Translator *translator = reading->translator;
    const XmlElement *oid = header_of(formula, TAG_OID), *first = formula->first;
    const XmlElement *label =
        oid && formula->tag == TAG_IMPLIES && oid->first->tag != TAG_VAR ? oid->first : formula;
    const XmlElement *atom = formula->tag == TAG_NEG ? first : formula;
    const Word name = word_at(translator, label, *label->text ? label->text : NULL);
    *reading = (Reading){translator,
                         reading->tests,
                         reading->variables,
                         {STATEMENT_RULE, name.where, name, .rule = {.premise = {0}}},
                         .first_side = translator->sides + 1,
                         .is_fact = is_fact(atom)};
    if (reading->is_fact) {
        ClauseList *facts = facts_of(translator, atom);
        return facts && read_side(reading, formula, true, facts);
    }
    if (formula->tag == TAG_EQUIVALENT)
        return read_rule(reading, first, first->next) && read_rule(reading, first->next, first);
    if (formula->tag != TAG_IMPLIES)
        return read_rule(reading, NULL, formula);
    return read_statements(translator, formula, &reading->statement) &&
           read_degree(reading, formula, true) && read_rule(reading, first, first->next);
}

// One formula that is refused does not hide the next.
void read_formulas(Translator *translator) {
    Reading reading = {.translator = translator};
    for (uint32_t i = 0; i < translator->formulas.count && !is_hopeless(translator); i++)
        (void)read_assertion(&reading, translator->formulas.items[i]);
}
