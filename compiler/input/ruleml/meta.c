// Charade's own relations: declarations, controls, the figures of a rule, and expected answers.
#include "compiler/input/ruleml/translator.h"

static const struct {
    const char *words;
    StatementKind kind;
    uint32_t least, most; // arguments
} relations[] = {
    {"covers correct lift points", STATEMENT_RULE, 1, 1},
    {"probability", STATEMENT_RULE, 2, 2},
    {"axiom", STATEMENT_AXIOM, 0, 0},
    {"expected", STATEMENT_EXAMPLE, 3, 3},
    {"nominal open ordered hierarchy boolean number date", STATEMENT_ATTRIBUTE, 1, UINT32_MAX},
    {"derived", STATEMENT_ATTRIBUTE, 2, UINT32_MAX},
    {"structure", STATEMENT_STRUCTURE, 0, UINT32_MAX},
    {"goal", STATEMENT_GOAL, 0, UINT32_MAX},
    {"modifier", STATEMENT_MODIFIER, 0, UINT32_MAX},
    {"calibrated", STATEMENT_CALIBRATED, 0, UINT32_MAX},
    {"list", STATEMENT_LIST, 0, UINT32_MAX},
    {"scorecard", STATEMENT_SCORECARD, 2, 2},
    {"cost", STATEMENT_COST, 3, 3},
    {"question", STATEMENT_QUESTION, 3, UINT32_MAX},
    {"claims", STATEMENT_CLAIMS, 0, UINT32_MAX},
    {"option", STATEMENT_OPTION, 1, UINT32_MAX},
    {"note", STATEMENT_NOTE, 1, 1},
};

static bool read_word(Translator *translator, const XmlElement *element, Word *word) {
    *word = word_at(translator, element, element->text);
    return element->tag == TAG_IND || element->tag == TAG_DATA ||
           refuse(translator, element, "an <Ind> or <Data> belongs here");
}

static bool read_words(Translator *translator, const XmlElement *first, WordList *words) {
    Word word;
    FOR_EACH_ELEMENT (element, first)
        if (!read_word(translator, element, &word) ||
            !LIST_PUSH(&translator->tree.pool, words, word))
            return false;
    return true;
}

static bool read_forest(Translator *translator, const XmlElement *first, uint32_t room,
                        WordForest *forest) {
    FOR_EACH_ELEMENT (element, first) {
        const XmlElement *group = room ? header_of(element, TAG_FUN) : NULL;
        WordTree tree = {.name = group ? word_at(translator, group, group->text) : (Word){0}};
        if (!(group ? read_forest(translator, element->first, room - 1, &tree.children)
                    : read_word(translator, element, &tree.name)) ||
            !LIST_PUSH(&translator->tree.pool, forest, tree))
            return false;
    }
    return true;
}

// Data is a constant, and an individual an attribute. The reader of elements bounds the depth.
static bool read_formula(Translator *translator, const XmlElement *element, WordForest *forest) {
    const XmlElement *function = element->first ? header_of(element, TAG_FUN) : NULL;
    WordTree tree = {0};
    if (function)
        tree.name = word_at(translator, function, function->text);
    else if (!read_word(translator, element, &tree.name))
        return false;
    tree.name.quoted = element->tag != TAG_DATA;
    FOR_EACH_ELEMENT (operand, element->first)
        if (!read_formula(translator, operand, &tree.children))
            return false;
    return LIST_PUSH(&translator->tree.pool, forest, tree);
}

static bool read_declaration(Translator *translator, const char *word, const XmlElement *rest,
                             Statement *statement) {
    AttributeSyntax *syntax = &statement->attribute;
    Usage *usage = usage_of(translator, statement->name.text, statement->name);
    if (!usage)
        return false;
    usage->declared = true;
    usage->indirect |= !strcmp(word, "hierarchy");
    syntax->ordered = !strcmp(word, "ordered");
    syntax->open = !strcmp(word, "open");
    syntax->derived = !strcmp(word, "derived");
    if (syntax->derived)
        return read_formula(translator, rest, &syntax->values) &&
               read_words(translator, rest->next, &syntax->cuts);
    if (is_among(word, "nominal open ordered hierarchy"))
        return read_forest(translator, rest, syntax->ordered ? 0 : MAX_HIERARCHY_DEPTH,
                           &syntax->values);
    const WordTree type = {.name = {word, statement->where, false}};
    return LIST_PUSH(&translator->tree.pool, &syntax->values, type) &&
           read_words(translator, rest, &syntax->cuts);
}

static bool read_structure(Translator *translator, const XmlElement *first, LayerList *layers) {
    FOR_EACH_ELEMENT (layer, first) {
        WordList names = {0};
        if (layer->tag != TAG_PLEX || !layer->first)
            return refuse(translator, layer, "a layer is a <Plex> of attributes");
        if (!read_words(translator, layer->first, &names) ||
            !LIST_PUSH(&translator->tree.pool, layers, names))
            return false;
    }
    return true;
}

// expected(case, attribute, value)
static bool read_expected(Translator *translator, const XmlElement *atom) {
    const XmlElement *first = atom->first;
    WordList words = {0};
    ClauseList *facts = read_words(translator, first, &words) && words.count == 3
                            ? facts_of(translator, atom)
                            : NULL;
    Usage *usage = facts ? usage_of(translator, words.items[1].text, words.items[1]) : NULL;
    if (usage)
        words.items[2] = use_value(translator, usage, first->next->next, false);
    return usage && LIST_PUSH(&translator->tree.pool, facts,
                              (Clause){words.items[1], RELATION_EQUAL, &words.items[2], 1});
}

static bool read_figure(Translator *translator, const XmlElement *first, FigureSyntax *figure) {
    return read_word(translator, first, &figure->value) &&
           read_word(translator, first->next, &figure->number);
}

// operator(attribute, value, ...)
static bool read_clause(Translator *translator, const XmlElement *element, ClauseList *clauses) {
    const XmlElement *function = header_of(element, TAG_FUN);
    Operator op = OP_EQUAL;
    while (function && op <= OP_NOT_IN && strcmp(function->text, operator_text(op)) != 0)
        op++;
    if (!function || op > OP_NOT_IN ||
        (operator_has_set(op) ? element->count < 2 : element->count != (op == OP_UNKNOWN ? 1 : 2)))
        return refuse(translator, element, "a condition is an <Expr> of an attribute and values");
    WordList words = {0};
    return read_words(translator, element->first, &words) && words.count &&
           LIST_PUSH(&translator->tree.pool, clauses,
                     (Clause){*words.items, (RelationSign)op, words.items + 1, words.count - 1});
}

// The text, the cost, and the conditions.
static bool read_question(Translator *translator, const XmlElement *first,
                          QuestionSyntax *question) {
    if (!read_word(translator, first, &question->text) ||
        !read_word(translator, first->next, &question->cost))
        return false;
    FOR_EACH_ELEMENT (element, first->next->next)
        if (!read_clause(translator, element, &question->conditions))
            return false;
    return true;
}

static bool read_remark(Translator *translator, const char *word, const XmlElement *first,
                        Statement *statement) {
    RuleSyntax *rule = &statement->rule;
    FigureSyntax other;
    if (!first) {
        statement->kind = STATEMENT_AXIOM;
        return true;
    }
    if (!strcmp(word, "probability"))
        return read_figure(translator, first, &other) &&
               LIST_PUSH(&translator->tree.pool, &rule->others, other);
    return read_word(translator, first,
                     !strcmp(word, "points")   ? &rule->points
                     : !strcmp(word, "covers") ? &rule->covers
                     : !strcmp(word, "lift")   ? &rule->lift
                                               : &rule->correct);
}

// What follows the statement's name, if it has one.
static bool read_arguments(Translator *translator, const char *word, const XmlElement *rest,
                           Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_ATTRIBUTE: return read_declaration(translator, word, rest, statement);
    case STATEMENT_STRUCTURE: return read_structure(translator, rest, &statement->layers);
    case STATEMENT_SCORECARD: return read_word(translator, rest, &statement->figure.number);
    case STATEMENT_COST: return read_figure(translator, rest, &statement->figure);
    case STATEMENT_QUESTION: return read_question(translator, rest, &statement->question);
    default: return read_words(translator, rest, &statement->words);
    }
}

static bool read_statement(Translator *translator, const XmlElement *atom, Statement *rule) {
    const XmlElement *relation = header_of(atom, TAG_REL), *first = atom->first;
    const char *word = after(relation->iri, OWN_NAMESPACE);
    size_t i = 0;
    while (word && i < COUNT_OF(relations) && !is_among(word, relations[i].words))
        i++;
    if (!word || i == COUNT_OF(relations) ||
        (relations[i].kind == STATEMENT_RULE || relations[i].kind == STATEMENT_AXIOM) == !rule)
        return refuse(translator, relation, "Charade has no such relation here");
    if (atom->count < relations[i].least || atom->count > relations[i].most)
        return refuse(translator, relation, "it has the wrong number of arguments");
    if (rule)
        return read_remark(translator, word, first, rule);
    if (relations[i].kind == STATEMENT_EXAMPLE)
        return read_expected(translator, atom);
    Statement statement;
    memset(&statement, 0, sizeof statement); // an initializer would clear only part of the union
    statement.kind = relations[i].kind;
    statement.where = word_at(translator, atom, NULL).where;
    const bool named = relations[i].least;
    if (named && !read_word(translator, first, &statement.name))
        return false;
    return read_arguments(translator, word, named ? first->next : first, &statement) &&
           LIST_PUSH(&translator->tree.pool, &translator->tree.statements, statement);
}

bool read_meta(Translator *translator, const XmlElement *element, Statement *rule) {
    bool read = true;
    FOR_EACH_ELEMENT (atom, element->header)
        if (atom->tag == TAG_STATEMENT && !is_hopeless(translator))
            read &= read_statement(translator, atom, rule);
    return read;
}
