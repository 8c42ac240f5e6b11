// Names things, and declares the attributes that a document uses without declaring them.
#include "compiler/input/ruleml/translator.h"
#include "runtime/phrase.h"

void *map_entry(Translator *translator, Map *map, const char *key, size_t size) {
    Pool *pool = &translator->tree.pool;
    const uint32_t found = key ? name_index_find(&map->index, key, strlen(key)) : NO_INDEX;
    if (found < map->entries.count)
        return map->entries.items[found];
    void *entry = key && size ? pool_alloc(pool, 1, size) : NULL;
    return entry && LIST_PUSH(pool, &map->entries, entry) &&
                   name_index_add(&map->index, pool, key, strlen(key), map->entries.count - 1)
               ? entry
               : NULL;
}

const char *concatenate(Translator *translator, const char *left, const char *glue,
                        const char *right) {
    const char *text = pool_format(&translator->tree.pool, "%s%s%s", left, glue, right);
    return text ? text : "";
}

bool is_declared(Translator *translator, const char *identity) {
    const Usage *usage = map_entry(translator, &translator->usages, identity, 0);
    return usage && usage->declared;
}

// An IRI is called by its first text, unless that already names another.
const char *name_in(Translator *translator, Scope *scope, const XmlElement *element) {
    const char **name = map_entry(translator, &scope->names, element->iri, sizeof *name);
    if (!name || *name)
        return name ? *name : element->text;
    const char **owner = map_entry(translator, &scope->owners, element->text, sizeof *owner);
    *name = owner && *owner ? element->iri : element->text;
    if (owner && *owner)
        report_warning(translator->diagnostics, word_at(translator, element, NULL).where,
                       "'%s' already stands for %s, so this one is called '%s'", element->text,
                       *owner, *name);
    else if (owner)
        *owner = element->iri;
    return *name;
}

Usage *usage_of(Translator *translator, const char *identity, Word name) {
    Usage *usage = map_entry(translator, &translator->usages, identity, sizeof *usage);
    if (!usage || usage->identity)
        return usage;
    const char *wanted = name.text;
    while (map_entry(translator, &translator->usages_by_name, name.text, 0))
        name.text = pool_format(&translator->tree.pool, "%s_", name.text);
    Usage **namesake = map_entry(translator, &translator->usages_by_name, name.text, sizeof usage);
    if (!namesake)
        return NULL;
    if (name.text != wanted)
        report_warning(translator->diagnostics, name.where,
                       "'%s' already names another attribute, so this one is called '%s'", wanted,
                       name.text);
    *usage = (Usage){identity, .name = name};
    return *namesake = usage;
}

// Untyped Data is a number if it looks like one, and so is an individual that is compared by size.
ValueType type_of(const XmlElement *value, bool ranked) {
    double number = 0;
    if (value->type)
        return value->type;
    return (ranked || value->tag == TAG_DATA) &&
                   number_parse(value->text, strlen(value->text), &number)
               ? TYPE_NUMBER
               : TYPE_NAME;
}

Word use_value(Translator *translator, Usage *usage, const XmlElement *value, bool ranked) {
    Word word = word_at(translator, value, name_in(translator, &usage->scope, value));
    if (usage->declared)
        return word;
    // Whatever is not a plain name settles the type. The language then checks each value against
    // it.
    if (usage->type <= TYPE_NAME)
        usage->type = type_of(value, ranked);
    double number = 0; // equal values get one spelling
    if (usage->type == TYPE_NUMBER && number_parse(word.text, strlen(word.text), &number))
        word.text = concatenate(translator, number_text(number).text, "", "");
    if (usage->type == TYPE_BOOLEAN && is_among(word.text, "0 1"))
        word.text = *word.text == '1' ? "true" : "false";
    Word *first = usage->type == TYPE_NAME
                      ? map_entry(translator, &usage->values, word.text, sizeof *first)
                      : NULL;
    if (first && !first->text)
        *first = word;
    return word;
}

Usage *usage_of_value(Translator *translator, Usage *usage, const XmlElement *value) {
    Word name = use_value(translator, usage, value, false);
    const char *identity = concatenate(translator, usage->identity, JOINT JOINT, name.text);
    name.text = concatenate(translator, usage->name.text, "_", name.text);
    return usage_of(translator, identity, name);
}

// Counts the clause among those of `key`. False if no value is in every one of them.
static bool keeps_a_common_value(Translator *translator, Map *seen, const char *key,
                                 const Clause *clause) {
    uint32_t *clauses = map_entry(translator, seen, key, sizeof *clauses);
    if (!clauses)
        return true;
    const uint32_t earlier = (*clauses)++;
    bool is_shared = !earlier;
    for (uint32_t i = 0; i < clause->operand_count; i++) {
        const char *value = concatenate(translator, key, JOINT "=", clause->operands[i].text);
        uint32_t *run = map_entry(translator, seen, value, sizeof *run);
        if (run && *run == earlier) {
            ++*run;
            is_shared = true;
        }
    }
    return is_shared;
}

// The clauses of one `group` hold together, so if they share no value a case has several.
static bool compare_values(Translator *translator, Map *seen, const char *group,
                           const ClauseList *clauses) {
    bool found = false;
    LIST_FOR_EACH (const Clause, clause, clauses) {
        const char *name = clause->attribute.text;
        if (clause->relation != RELATION_EQUAL && clause->relation != RELATION_IN)
            continue;
        Usage *usage = *(Usage **)map_entry(translator, &translator->usages_by_name, name, 0);
        const char *key = usage->declared || usage->many_valued
                              ? NULL
                              : concatenate(translator, group, JOINT, name);
        if (!keeps_a_common_value(translator, seen, key, clause)) {
            found = usage->many_valued = true;
            report_warning(translator->diagnostics, clause->attribute.where,
                           "a case has several values of '%s', so each becomes a boolean such as "
                           "'%s_%s'",
                           name, name, clause->operands->text);
        }
    }
    return found;
}

// A group is one case's facts, one premise, or all that is concluded outright from one premise.
// A `never` shows nothing, since it may only be saying that values exclude each other.
bool find_many_values(Translator *translator) {
    Map seen = {0};
    Text group = {0};
    bool found = false, undeclared = false;
    MAP_FOR_EACH (const Usage, usage, &translator->usages)
        undeclared |= !usage->declared;
    for (uint32_t i = 0; undeclared && i < translator->tree.statements.count; i++) {
        const Statement *statement = &translator->tree.statements.items[i];
        const RuleSyntax *rule = &statement->rule;
        text_add_count(text_clear(&group), i);
        if (statement->kind == STATEMENT_EXAMPLE)
            found |= compare_values(translator, &seen, text_string(&group), &statement->facts);
        if (statement->kind != STATEMENT_RULE || !rule->conclusions.count)
            continue;
        found |= compare_values(translator, &seen, text_string(&group), &rule->premise);
        text_clear(&group);
        LIST_FOR_EACH (const Clause, clause, &rule->premise) {
            text_format(&group, JOINT JOINT "%d%s", clause->relation, clause->attribute.text);
            for (uint32_t j = 0; j < clause->operand_count; j++)
                text_format(&group, JOINT "%s", clause->operands[j].text);
        }
        if (!rule->certainty.text)
            found |= compare_values(translator, &seen, text_string(&group), &rule->conclusions);
    }
    translator->tree.pool.failed |= group.failed;
    text_free(&group);
    return found;
}

bool declare_the_rest(Translator *translator) {
    static const char *const type_names[] = {
        [TYPE_BOOLEAN] = "boolean", [TYPE_NUMBER] = "number", [TYPE_DATE] = "date"};
    Pool *pool = &translator->tree.pool;
    MAP_FOR_EACH (const Usage, usage, &translator->usages) {
        if (usage->naf.line && usage->indirect && !usage->many_valued)
            return report_error(translator->diagnostics, usage->naf,
                                "cannot read <Naf>: it can test only what a case gives outright, "
                                "and '%s' may follow from something else",
                                usage->name.text);
        if (usage->declared || usage->many_valued)
            continue;
        const Word type = {type_names[usage->type], usage->name.where, false};
        AttributeSyntax syntax = {0};
        MAP_FOR_EACH (const Word, value, &usage->values)
            (void)LIST_PUSH(pool, &syntax.values, (WordTree){.name = *value});
        if (type.text) {
            syntax.values.count = 0;
            (void)LIST_PUSH(pool, &syntax.values, (WordTree){.name = type});
        }
        (void)LIST_PUSH(pool, &translator->tree.statements,
                        (Statement){STATEMENT_ATTRIBUTE, type.where, usage->name, {syntax}});
        if (usage->type == TYPE_NAME && usage->open_test.line)
            report_warning(translator->diagnostics, usage->open_test,
                           "'%s' is not declared, so a value that this document never mentions "
                           "counts as unknown, not as different",
                           usage->name.text);
        if (usage->second_variable.line)
            report_warning(translator->diagnostics, usage->second_variable,
                           "a case has one value of '%s', so both atoms are about the same one",
                           usage->name.text);
    }
    return !pool->failed;
}
