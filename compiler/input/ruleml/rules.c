// An implication becomes a rule, or one for each branch of the Ors in its premise.
#include "compiler/input/ruleml/translator.h"

enum { MAX_BRANCHES = 1000 };

// Finds the premise and the conclusion, which the compact form gives in that order with no tags.
static bool read_implies(Reading *reading, const Element *implies, const Element *sides[2]) {
    Translator *translator = reading->translator;
    if (implies->key && !read_label(translator, implies, &reading->statement.name))
        return false;
    for (const Element *child = implies->first; child; child = child->next) {
        const bool tagged = child->tag == TAG_IF || child->tag == TAG_THEN;
        const Element **side = &sides[tagged ? child->tag == TAG_THEN : sides[0] != NULL];
        bool read = true;
        if (child->tag == TAG_META)
            read = read_rule_meta(translator, child, &reading->statement);
        else if (child->tag == TAG_OID)
            read = read_label(translator, child, &reading->statement.name);
        else if (child->tag == TAG_DEGREE)
            read = read_degree(reading, child, true);
        else if (*side || (tagged && (!child->first || child->first->next)))
            read = refuse(translator, child, "a rule has one premise and one conclusion");
        else
            *side = tagged ? child->first : child;
        if (!read)
            return false;
    }
    return (sides[0] && sides[1]) || refuse(translator, implies, "it needs <if> and <then>");
}

// Moves to the next combination of branches, as an odometer does.
static bool next_branches(Reading *reading) {
    IndexList *branches = &reading->branches;
    while (branches->count &&
           ++branches->items[branches->count - 1] == reading->widths.items[branches->count - 1])
        branches->count--;
    reading->widths.count = 0;
    return branches->count;
}

static bool read_branches(Reading *reading, const Element *formula) {
    Translator *translator = reading->translator;
    const Element *sides[2] = {NULL, formula->tag == TAG_IMPLIES ? NULL : formula};
    if (formula->tag == TAG_IMPLIES && !read_implies(reading, formula, sides))
        return false;
    const Statement blank = reading->statement;
    for (uint32_t count = 1;; count++) {
        if (!read_side(reading, sides[0], false) || !read_side(reading, sides[1], true))
            return false;
        if (reading->fork && reading->statement.rule.certainty.text)
            return refuse(translator, reading->fork,
                          "in a rule with a degree it can list only values of one attribute");
        if (count > MAX_BRANCHES)
            return refuse(translator, reading->fork, "the premise has over 1000 alternatives");
        if (count > 1)
            reading->statement.name = (Word){0};
        translator->rule_count++;
        if (!LIST_PUSH(&translator->tree.pool, &translator->tree.statements, reading->statement))
            return false;
        if (!next_branches(reading))
            return true;
        reading->statement = blank;
    }
}

bool read_rule(Translator *translator, const Element *formula) {
    Reading reading = {translator, &translator->tree.pool,
                       .statement = {STATEMENT_RULE, formula->where, .rule = {.premise = {0}}}};
    return read_branches(&reading, formula);
}
