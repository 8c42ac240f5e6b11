// Charade's own relations: declarations, controls, the counts of a rule, and cases.
// Any other meta is no part of the logic, and is passed over.
#include "compiler/input/ruleml/translator.h"
#include "support/limits.h"

#include <string.h>

// The Rel of the Atom in a meta, if it is one of Charade's.
static const Element *own_relation(const Element *meta) {
    const Element *atom = meta->first;
    return atom && atom->tag == TAG_ATOM && own_word(atom->first) ? atom->first : NULL;
}

static bool read_constant(Translator *translator, const Element *relation, const Element *element,
                          Word *word) {
    if (!element)
        return refuse(translator, relation, "an argument is missing");
    return is_constant(element) ? read_word(translator, element, word)
                                : refuse(translator, element, "an <Ind> or <Data> belongs here");
}

static bool read_constants(Translator *translator, const Element *first, WordList *words) {
    for (const Element *element = first; element; element = element->next) {
        Word word;
        if (!read_constant(translator, NULL, element, &word) ||
            !LIST_PUSH(&translator->tree.pool, words, word))
            return false;
    }
    return true;
}

static bool read_forest(Translator *translator, const Element *first, uint32_t room,
                        ValueForest *forest) {
    for (const Element *element = first; element; element = element->next) {
        ValueTree tree = {0};
        const Element *function = element->tag == TAG_EXPR ? element->first : NULL;
        if (function && (function->tag != TAG_FUN || !room))
            return refuse(translator, element,
                          room ? "a group starts with <Fun>" : "groups cannot nest here");
        if (function ? !read_word(translator, function, &tree.name) ||
                           !read_forest(translator, function->next, room - 1, &tree.children)
                     : !read_constant(translator, NULL, element, &tree.name))
            return false;
        if (!LIST_PUSH(&translator->tree.pool, forest, tree))
            return false;
    }
    return true;
}

static bool is_one_of(const char *word, const char *a, const char *b, const char *c) {
    return !strcmp(word, a) || !strcmp(word, b) || !strcmp(word, c);
}

static bool read_declaration(Translator *translator, const Element *relation, bool has_values,
                             Statement *statement) {
    const char *word = own_word(relation);
    AttributeSyntax *syntax = &statement->attribute;
    statement->kind = STATEMENT_ATTRIBUTE;
    if (!read_constant(translator, relation, relation->next, &statement->name))
        return false;
    Usage *usage = usage_of(translator, &statement->name);
    if (!usage)
        return false;
    translator->declares = usage->declared = true;
    syntax->ordered = !strcmp(word, "ordered");
    if (has_values)
        return read_forest(translator, relation->next->next,
                           syntax->ordered ? 0 : MAX_HIERARCHY_DEPTH, &syntax->values);
    const Word type = {pool_string(&translator->tree.pool, word, strlen(word)), relation->where,
                       false};
    return type.text &&
           LIST_PUSH(&translator->tree.pool, &syntax->values, (ValueTree){type, {0}}) &&
           read_constants(translator, relation->next->next, &syntax->cuts);
}

static bool read_structure(Translator *translator, const Element *relation, Statement *statement) {
    statement->kind = STATEMENT_STRUCTURE;
    for (const Element *layer = relation->next; layer; layer = layer->next) {
        WordList names = {0};
        if (layer->tag != TAG_PLEX || !layer->first)
            return refuse(translator, layer, "a layer is a <Plex> of attributes");
        if (!read_constants(translator, layer->first, &names) ||
            !LIST_PUSH(&translator->tree.pool, &statement->layers, names))
            return false;
    }
    return true;
}

static bool read_statement(Translator *translator, const Element *relation, Statement *statement) {
    const char *word = own_word(relation);
    const bool has_values = is_one_of(word, "nominal", "ordered", "hierarchy");
    if (has_values || is_one_of(word, "boolean", "number", "date"))
        return read_declaration(translator, relation, has_values, statement);
    if (!strcmp(word, "structure"))
        return read_structure(translator, relation, statement);
    if (is_one_of(word, "goal", "modifier", "claims")) {
        statement->kind = *word == 'g'   ? STATEMENT_GOAL
                          : *word == 'm' ? STATEMENT_MODIFIER
                                         : STATEMENT_CLAIMS;
        return read_constants(translator, relation->next, &statement->words);
    }
    if (strcmp(word, "option") != 0 && strcmp(word, "note") != 0)
        return refuse(translator, relation, "Charade has no such relation here");
    statement->kind = *word == 'o' ? STATEMENT_OPTION : STATEMENT_NOTE;
    return read_constant(translator, relation, relation->next, &statement->name) &&
           read_constants(translator, relation->next->next, &statement->words);
}

ClauseList *facts_of(Translator *translator, const Element *individual) {
    Pool *pool = &translator->tree.pool;
    Word name;
    if (!read_word(translator, individual, &name))
        return NULL;
    uint32_t found = name_index_find(&translator->case_index, name.text, strlen(name.text));
    if (found == NO_INDEX) {
        found = translator->cases.count;
        const Statement example = {STATEMENT_EXAMPLE, name.where, name, .facts = {0}};
        if (!LIST_PUSH(pool, &translator->cases, example) ||
            !name_index_add(&translator->case_index, pool, name.text, strlen(name.text), found))
            return NULL;
    }
    return &translator->cases.items[found].facts;
}

// expected(case, attribute, value)
static bool read_expected(Translator *translator, const Element *relation) {
    const Element *terms[3], *term = relation;
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        Word word;
        terms[i] = term = term->next;
        if (!read_constant(translator, relation, term, &word))
            return false;
    }
    ClauseList *facts = facts_of(translator, terms[0]);
    return facts && add_clause(translator, facts, terms[1], RELATION_EQUAL, &terms[2], 1);
}

bool read_meta(Translator *translator, const Element *meta) {
    const Element *relation = own_relation(meta);
    if (!relation)
        return true;
    if (!strcmp(own_word(relation), "expected"))
        return read_expected(translator, relation);
    Statement statement;
    memset(&statement, 0, sizeof statement); // an initializer would clear only part of the union
    statement.where = meta->where;
    return read_statement(translator, relation, &statement) &&
           LIST_PUSH(&translator->tree.pool, &translator->tree.statements, statement);
}

bool read_rule_meta(Translator *translator, const Element *meta, Statement *rule) {
    const Element *relation = own_relation(meta);
    const char *word = relation ? own_word(relation) : NULL;
    if (word && !strcmp(word, "axiom"))
        rule->kind = STATEMENT_AXIOM;
    else if (word && !strcmp(word, "covers"))
        return read_constant(translator, relation, relation->next, &rule->rule.covers);
    else if (word && !strcmp(word, "correct"))
        return read_constant(translator, relation, relation->next, &rule->rule.correct);
    else if (word)
        return refuse(translator, relation, "Charade has no such relation on a rule");
    return true;
}
