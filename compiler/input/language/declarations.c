// `attribute` statements.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/validity.h"
#include "runtime/plan.h"
#include "support/spelling.h"

#include <string.h>
#include <strings.h>

uint32_t check_attribute_name(Checker *checker, const Word *name) {
    const uint32_t found = system_find_attribute(checker->system, name->text);
    if (found != NO_INDEX || checker->table_failed ||
        name_index_find(&checker->declared, name->text, strlen(name->text)) != NO_INDEX)
        return found;
    return require_attribute(checker->system, name->text, name->where, checker->diagnostics);
}

static bool add_leaves(Checker *checker, uint32_t attribute, const WordForest *forest) {
    LIST_FOR_EACH (const WordTree, tree, forest) {
        if (tree->children.count) {
            if (!add_leaves(checker, attribute, &tree->children))
                return false;
        } else if (!require_new_value(attribute_at(checker->system, attribute), tree->name.text,
                                      tree->name.where, checker->diagnostics)) {
            return false;
        } else if (system_add_leaf(checker->system, attribute, tree->name.text) == NO_INDEX) {
            return report_out_of_memory(checker->diagnostics);
        }
    }
    return true;
}

// `*leaf` moves from the forest's first leaf to just past its last.
static bool add_groups(Checker *checker, uint32_t attribute, const WordForest *forest,
                       uint32_t *leaf) {
    LIST_FOR_EACH (const WordTree, tree, forest) {
        const uint32_t first = *leaf;
        if (tree->children.count == 0) {
            ++*leaf;
            continue;
        }
        if (!add_groups(checker, attribute, &tree->children, leaf) ||
            !require_new_value(attribute_at(checker->system, attribute), tree->name.text,
                               tree->name.where, checker->diagnostics))
            return false;
        if (system_add_group(checker->system, attribute, tree->name.text, first, *leaf - 1) ==
            NO_INDEX)
            return report_out_of_memory(checker->diagnostics);
    }
    return true;
}

static void add_cuts(Checker *checker, Attribute *attribute, const WordList *cuts) {
    LIST_FOR_EACH (const Word, cut, cuts) {
        Datum datum;
        if (attribute->kind != ATTRIBUTE_NUMBER) {
            report(checker->diagnostics, SEVERITY_ERROR, cut->where,
                   "only a number or a date has cuts");
            return;
        }
        if (require_datum(attribute, cut->text, &datum, cut->where, checker->diagnostics))
            (void)LIST_PUSH(&checker->system->pool, &attribute->cuts, datum.number);
    }
    numbers_sort_distinct(&attribute->cuts);
}

// The type that a lone word was probably meant to be, or NULL. Taking it for the attribute's one
// value would only show later, as a puzzle.
static const char *intended_type(const char *word) {
    static const char *const synonyms[][2] = {
        {"bool", "boolean"}, {"numeric", "number"}, {"integer", "number"},    {"int", "number"},
        {"real", "number"},  {"float", "number"},   {"continuous", "number"}, {"double", "number"}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcasecmp(word, synonyms[i][0]) == 0)
            return synonyms[i][1];
    Speller speller = {.typed = word};
    speller_offer(&speller, "boolean");
    speller_offer(&speller, "number");
    return speller.best;
}

static AttributeKind kind_of_values(const AttributeSyntax *syntax) {
    LIST_FOR_EACH (const WordTree, tree, &syntax->values)
        if (tree->children.count)
            return ATTRIBUTE_HIERARCHY;
    return syntax->ordered ? ATTRIBUTE_ORDERED : ATTRIBUTE_NOMINAL;
}

void check_attribute(Checker *checker, const Statement *statement) {
    const AttributeSyntax *syntax = &statement->attribute;
    AttributeKind kind =
        syntax->derived ? kind_of_formula(syntax->values.items) : kind_of_values(syntax);
    bool is_date = false;
    if (syntax->open && kind != ATTRIBUTE_NOMINAL) {
        report(checker->diagnostics, SEVERITY_ERROR, statement->name.where,
               "'any other' cannot follow values that have groups");
        return;
    }
    if (kind == ATTRIBUTE_NOMINAL && !syntax->open && syntax->values.count == 1 &&
        !syntax->values.items->name.quoted) {
        const Word *type = &syntax->values.items->name;
        is_date = strcmp(type->text, "date") == 0;
        if (is_date || strcmp(type->text, "number") == 0) {
            kind = ATTRIBUTE_NUMBER;
        } else if (strcmp(type->text, "boolean") == 0) {
            kind = ATTRIBUTE_BOOLEAN;
        } else if (intended_type(type->text)) {
            report(checker->diagnostics, SEVERITY_ERROR, type->where,
                   "'%s' is not a type (in quotes it is a lone value); did you mean '%s'?",
                   type->text, intended_type(type->text));
            return;
        }
    }
    const uint32_t index = add_checked_attribute(checker->system, statement->name.text, kind,
                                                 statement->name.where, checker->diagnostics);
    if (index == NO_INDEX)
        return;
    checker->system->attributes.items[index].is_date = is_date;
    add_cuts(checker, &checker->system->attributes.items[index], &syntax->cuts);
    uint32_t leaf = 0;
    if (kind != ATTRIBUTE_NUMBER && kind != ATTRIBUTE_BOOLEAN &&
        add_leaves(checker, index, &syntax->values))
        add_groups(checker, index, &syntax->values, &leaf);
    Attribute *attribute = &checker->system->attributes.items[index];
    attribute->inferred = attribute->reopens = syntax->open && checker->learns_from_examples;
    attribute->formula = syntax->derived ? &pending_formula : NULL;
    if (syntax->open && !attribute->reopens)
        system_open_attribute(checker->system, index);
}
