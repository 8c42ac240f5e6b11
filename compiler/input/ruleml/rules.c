// An implication about one case becomes a rule, or one for each branch of the Ors in its premise.
//
// The first argument of every attribute is the case. Any other variable stands for the value of one
// attribute, and only built-ins compare it, each with a constant. An Or of values of one attribute
// is a set. A fact is read as a conclusion whose case is a constant.
#include "compiler/input/ruleml/translator.h"

enum { MAX_BRANCHES = 1000 };

// What an atom says: `usage RELATION value`. If a variable stands for the value, the atom that
// binds it has no value here, and one that compares it has no usage.
typedef struct Test {
    const Element *atom;
    Usage *usage;
    Relation relation;
    const Element *value, *variable;
    uint32_t others; // of a set, whose further values are the tests that follow
} Test;

typedef LIST(Test) TestList;

typedef struct Choice {
    uint32_t taken, width;
} Choice;

// One rule on its way.
typedef struct Reading {
    Translator *translator;
    TestList tests; // of the side being read
    Map variables;
    Statement statement;
    const Element *subject; // the case
    const Element *fork;    // the first Or that splits the rule
    LIST(Choice) choices;   // at each such Or, in the order met
    uint32_t choices_met;
    bool is_fact, concluding;

} Reading;

typedef struct Variable {
    uint32_t side; // in which the rest holds
    Usage *usage;  // whose value it is
    bool existential, compared;
} Variable;

#define REFUSE(element, ...) refuse(reading->translator, element, __VA_ARGS__)

static Variable *variable_of(Reading *reading, const Element *term) {
    Variable *variable =
        map_entry(reading->translator, &reading->variables, term->text, sizeof *variable);
    if (variable && variable->side != reading->translator->sides)
        *variable = (Variable){.side = reading->translator->sides};
    return variable;
}

static bool add_test(Reading *reading, Test test) {
    return LIST_PUSH(&reading->translator->tree.pool, &reading->tests, test);
}

static bool read_degree(Reading *reading, const Element *formula, bool allowed) {
    const Element *degree = header_of(formula, TAG_DEGREE);
    Word *certainty = &reading->statement.rule.certainty;
    if (degree && (!allowed || reading->is_fact || certainty->text))
        return REFUSE(degree, "only a rule has one, once, on its conclusion");
    if (degree)
        *certainty = word_at(reading->translator, degree->first, degree->first->text);
    return true;
}

static bool require_case(Reading *reading, const Element *term) {
    if (term->tag != TAG_VAR && !reading->is_fact)
        return REFUSE(term, "a rule is about any case, so an atom's first argument is a <Var>");
    reading->subject = reading->subject ? reading->subject : term;
    const Variable *variable = variable_of(reading, term);
    return variable &&
           ((*term->text && !strcmp(term->text, reading->subject->text) &&
             !variable->existential) ||
            REFUSE(term, "a rule is about one case, so every atom starts with the same variable"));
}

// The comparison that an atom stands for, or OP_UNKNOWN. NULL is an Equal's relation.
static Operator comparison_of(Translator *translator, const Element *relation) {
    if (!relation)
        return OP_EQUAL;
    const char *name = relation->iri ? after(relation->iri, SWRLB_NAMESPACE) : relation->text;
    name = name ? name : after(relation->iri, "swrlb:");
    for (Operator op = OP_EQUAL; name && op <= OP_GREATER_EQUAL; op++)
        if (!strcmp(name, builtin_name(op)))
            return relation->iri || !map_entry(translator, &translator->usages, name, 0)
                       ? op
                       : OP_UNKNOWN;
    return OP_UNKNOWN;
}

static bool read_comparison(Reading *reading, const Element *atom, Operator op, bool negated) {
    static const Operator opposite[] = {OP_NOT_EQUAL, OP_EQUAL,      OP_GREATER_EQUAL,
                                        OP_GREATER,   OP_LESS_EQUAL, OP_LESS};
    static const Operator mirrored[] = {OP_EQUAL,         OP_NOT_EQUAL, OP_GREATER,
                                        OP_GREATER_EQUAL, OP_LESS,      OP_LESS_EQUAL};
    const Element *left = atom->first, *right = left ? left->next : NULL;
    if (!right || right->next || (left->tag == TAG_VAR) == (right->tag == TAG_VAR))
        return REFUSE(atom, "a comparison is between a variable and a constant");
    op = negated ? opposite[op] : op;
    const bool swapped = right->tag == TAG_VAR;
    return add_test(reading, (Test){atom, NULL, (Relation)(swapped ? mirrored[op] : op),
                                    swapped ? left : right, .variable = swapped ? right : left});
}

// `value` is NULL for a boolean.
static bool read_value(Reading *reading, const Element *atom, Usage *usage, const Element *value,
                       bool negated) {
    if (!usage)
        return false;
    if (value && value->tag == TAG_VAR)
        return negated || usage->many_valued
                   ? REFUSE(value, "a constant belongs here, since %s",
                            negated ? "the atom is negated" : "a case has several such values")
                   : add_test(reading, (Test){atom, usage, .variable = value});
    if (value && usage->many_valued)
        return read_value(reading, atom, usage_of_value(reading->translator, usage, value), NULL,
                          negated);
    static const Relation relations[2][2] = {{RELATION_EQUAL, RELATION_NOT_EQUAL},
                                             {RELATION_TRUE, RELATION_FALSE}};
    return add_test(reading, (Test){atom, usage, relations[!value][negated], .value = value});
}

static bool read_atom(Reading *reading, const Element *atom, bool negated) {
    Translator *translator = reading->translator;
    const Element *relation = header_of(atom, TAG_REL);
    if (!read_degree(reading, atom, reading->concluding && !negated))
        return false;
    const Operator op = comparison_of(translator, relation);
    if (op != OP_UNKNOWN)
        return read_comparison(reading, atom, op, negated);
    if (relation->iri && strstr(relation->iri, "swrlb"))
        return REFUSE(relation, "the only built-ins are the six comparisons");
    if (atom->count > 2)
        return REFUSE(atom, "it has over two arguments, and an attribute gives a case one value");
    if (atom->count && !require_case(reading, atom->first))
        return false;
    const Element *value = atom->count == 2 ? atom->first->next : NULL;
    const char *own = after(relation->iri, OWN_NAMESPACE);
    if (own && (negated || strcmp(own, value && value->tag != TAG_VAR ? "unknown" : "case") != 0))
        return REFUSE(relation, "Charade has no such relation here");
    if (own && !value)
        return true;
    const char *name = own ? value->text : name_in(translator, &translator->relations, relation);
    Usage *usage = usage_of(translator, name, word_at(translator, relation, name));
    return own ? usage && add_test(reading, (Test){atom, usage, .relation = RELATION_UNKNOWN})
               : read_value(reading, atom, usage, value, negated);
}

static bool read_formula(Reading *reading, const Element *formula);

static bool read_branch(Reading *reading, const Element *choice) {
    if (!choice->first)
        return REFUSE(choice, "an empty one can only be a whole conclusion");
    if (reading->concluding && choice->count > 1)
        return REFUSE(choice, "a conclusion can leave open only the values of one attribute");
    if (choice->count > 1 && !reading->fork)
        reading->fork = choice;
    if (reading->choices_met == reading->choices.count &&
        !LIST_PUSH(&reading->translator->tree.pool, &reading->choices, (Choice){0, choice->count}))
        return false;
    const Element *branch = choice->first;
    for (uint32_t i = reading->choices.items[reading->choices_met++].taken; i; i--)
        branch = branch->next;
    return read_formula(reading, branch);
}

static bool read_or(Reading *reading, const Element *choice) {
    const uint32_t start = reading->tests.count;
    uint32_t members = 0;
    FOR_EACH_ELEMENT (atom, choice->first) {
        if (atom->tag != TAG_ATOM || header_of(atom, TAG_DEGREE))
            break;
        if (!read_atom(reading, atom, false))
            return false;
        const Test *test = reading->tests.count == start + members + 1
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

static bool read_formula(Reading *reading, const Element *formula) {
    switch (formula->tag) {
    case TAG_ATOM:
    case TAG_EQUAL: return read_atom(reading, formula, false);
    case TAG_NEG: return read_atom(reading, formula->first, true);
    case TAG_OR: return read_or(reading, formula);
    case TAG_VAR: { // of an Exists
        Variable *variable = variable_of(reading, formula);
        return variable && (variable->existential = true);
    }
    default:
        FOR_EACH_ELEMENT (inner, formula->first)
            if (!read_formula(reading, inner))
                return false;
        return true;
    }
}

static bool bind(Reading *reading, const Test *test) {
    Translator *translator = reading->translator;
    Variable *variable = variable_of(reading, test->variable);
    if (!variable)
        return false;
    if (variable->usage || !strcmp(test->variable->text, reading->subject->text))
        return REFUSE(test->variable, "a rule cannot compare two attributes");
    if (reading->concluding && !variable->existential)
        return REFUSE(test->variable, "a conclusion cannot copy a value; it needs a constant");
    variable->usage = test->usage;
    if (test->usage->bound_in == translator->sides)
        test->usage->second_variable = word_at(translator, test->atom, NULL).where;
    test->usage->bound_in = translator->sides;
    return true;
}

static bool add_clause(Reading *reading, const Test *test, ClauseList *clauses) {
    Translator *translator = reading->translator;
    Variable *variable = test->variable ? variable_of(reading, test->variable) : NULL;
    Usage *usage = variable && *test->variable->text ? variable->usage : test->usage;
    if (!usage)
        return REFUSE(test->variable, "it is not the value of any attribute");
    if (variable)
        variable->compared = true;
    const uint32_t count = test->value ? 1 + test->others : 0;
    Word *operands = POOL_NEW(&translator->tree.pool, Word, count);
    const Relation relation = test->relation;
    for (uint32_t i = 0; operands && i < count; i++)
        operands[i] = use_value(translator, usage, test[i].value,
                                relation >= RELATION_LESS && relation <= RELATION_GREATER_EQUAL);
    const Word name = word_at(translator, test->atom, usage->name.text);
    if ((relation == RELATION_TRUE || relation == RELATION_FALSE) && usage->type <= TYPE_NAME)
        usage->type = TYPE_BOOLEAN;
    if (relation == RELATION_NOT_EQUAL && !usage->open_test.line)
        usage->open_test = name.where;
    return operands &&
           LIST_PUSH(&translator->tree.pool, clauses, (Clause){name, relation, operands, count});
}

// Takes the branches that the reading lists, and the first of any further Or. NULL is no premise.
static bool read_side(Reading *reading, const Element *formula, bool concluding,
                      ClauseList *clauses) {
    reading->concluding = concluding;
    reading->tests.count = 0;
    reading->translator->sides++;
    if (!formula || (concluding && formula->tag == TAG_OR && !formula->first))
        return true;
    if (!read_formula(reading, formula))
        return false;
    LIST_FOR_EACH (const Test, test, &reading->tests)
        if (test->usage && test->variable && !bind(reading, test))
            return false;
    LIST_FOR_EACH (const Test, test, &reading->tests) {
        if (!(test->usage && test->variable) && !add_clause(reading, test, clauses))
            return false;
        test += test->others;
    }
    LIST_FOR_EACH (const Test, test, &reading->tests)
        if (test->variable && !variable_of(reading, test->variable)->compared)
            return REFUSE(test->variable, "a value must be a constant, or be compared with one");
    return !concluding || reading->is_fact || clauses->count ||
           REFUSE(formula, "it concludes nothing");
}

// Moves to the next combination of branches, as an odometer does.
static bool next_branches(Reading *reading) {
    reading->choices_met = 0;
    for (; reading->choices.count; reading->choices.count--) {
        Choice *last = &reading->choices.items[reading->choices.count - 1];
        if (++last->taken < last->width)
            return true;
    }
    return false;
}

static bool read_rule(Reading *reading, const Element *premise, const Element *conclusion) {
    SyntaxTree *tree = &reading->translator->tree;
    RuleSyntax *rule = &reading->statement.rule;
    Statement blank = reading->statement;
    for (uint32_t count = 1; count == 1 || next_branches(reading); count++) {
        reading->statement = blank;
        blank.name = (Word){0};
        if (!read_side(reading, premise, false, &rule->premise) ||
            !read_side(reading, conclusion, true, &rule->conclusions))
            return false;
        if (reading->fork && rule->certainty.text)
            return REFUSE(reading->fork,
                          "in a rule with a degree it can list only values of one attribute");
        if (count > MAX_BRANCHES)
            return REFUSE(premise, "the premise has over %d alternatives", MAX_BRANCHES);
        if (!LIST_PUSH(&tree->pool, &tree->statements, reading->statement))
            return false;
    }
    return true;
}

// An Implies, or a formula that is asserted outright.
static bool read_assertion(Reading *reading, const Element *formula) {
    const Element *oid = header_of(formula, TAG_OID), *label = oid ? oid->first : formula;
    const Element *atom = formula->tag == TAG_NEG ? formula->first : formula;
    const Word name = word_at(reading->translator, label, *label->text ? label->text : NULL);
    *reading =
        (Reading){reading->translator,
                  reading->tests,
                  reading->variables,
                  {STATEMENT_RULE, name.where, name, .rule = {.premise = {0}}},
                  .is_fact = atom->tag == TAG_ATOM && atom->first && atom->first->tag != TAG_VAR};
    if (reading->is_fact) {
        ClauseList *facts = facts_of(reading->translator, atom->first);
        return facts && read_side(reading, formula, true, facts);
    }
    if (formula->tag != TAG_IMPLIES)
        return read_rule(reading, NULL, formula);
    return read_statements(reading->translator, formula, &reading->statement) &&
           read_degree(reading, formula, true) &&
           read_rule(reading, formula->first, formula->first->next);
}

// One formula that is refused does not hide the next.
static void read_block(Reading *reading, const Element *block) {
    (void)read_statements(reading->translator, block, NULL);
    FOR_EACH_ELEMENT (inner, block->first)
        if (inner->tag == TAG_BLOCK || inner->tag == TAG_FORALL)
            read_block(reading, inner);
        else if (inner->tag != TAG_VAR && !is_hopeless(reading->translator))
            (void)read_assertion(reading, inner);
}

void read_rules(Translator *translator, const Element *root) {
    read_block(&(Reading){.translator = translator}, root);
}
