// Makes clauses, and declares the attributes that a document uses without declaring them.
#include "compiler/input/ruleml/translator.h"
#include "support/number.h"

#include <string.h>
#include <strings.h>

static uint32_t find_usage(const Translator *translator, const char *name) {
    return name_index_find(&translator->usage_index, name, strlen(name));
}

bool is_declared(const Translator *translator, const char *name) {
    const uint32_t found = find_usage(translator, name);
    return found != NO_INDEX && translator->usages.items[found].declared;
}

Usage *usage_of(Translator *translator, const Word *attribute) {
    Pool *pool = &translator->tree.pool;
    uint32_t found = find_usage(translator, attribute->text);
    if (found == NO_INDEX) {
        found = translator->usages.count;
        if (!LIST_PUSH(pool, &translator->usages, (Usage){*attribute, .type = TYPE_UNSEEN}) ||
            !name_index_add(&translator->usage_index, pool, attribute->text,
                            strlen(attribute->text), found))
            return NULL;
    }
    return &translator->usages.items[found];
}

// Data says what it is, by XML Schema's names or OO jDREW's. Untyped Data is a number if it looks
// like one, and so is an individual that is compared by size.
static ValueType type_of(const Element *value, bool ranked) {
    static const char *const numeric[] = {"double",
                                          "float",
                                          "decimal",
                                          "integer",
                                          "int",
                                          "long",
                                          "short",
                                          "byte",
                                          "real",
                                          "numeric",
                                          "nonNegativeInteger",
                                          "positiveInteger",
                                          "nonPositiveInteger",
                                          "negativeInteger",
                                          "unsignedLong",
                                          "unsignedInt",
                                          "unsignedShort",
                                          "unsignedByte"};
    const char *type = value->type ? value->type : "";
    for (const char *at = type; *at; at++)
        type = strchr(":#/", *at) ? at + 1 : type;
    for (size_t i = 0; *type && i < COUNT_OF(numeric); i++)
        if (!strcasecmp(type, numeric[i]))
            return TYPE_NUMBER;
    if (!strcmp(type, "date") || !strcmp(type, "boolean"))
        return *type == 'd' ? TYPE_DATE : TYPE_BOOLEAN;
    double number = 0;
    const bool may_be_number = !*type && (ranked || value->tag == TAG_DATA);
    return may_be_number && number_parse(value->text, strlen(value->text), &number) ? TYPE_NUMBER
                                                                                    : TYPE_NAME;
}

// Whatever is not a plain name settles the type. The language then checks every value against it.
static void note_type(Usage *usage, ValueType type) {
    if (usage->type == TYPE_UNSEEN || usage->type == TYPE_NAME)
        usage->type = type;
}

static void note_value(Pool *pool, Usage *usage, const Word *value) {
    const size_t length = strlen(value->text);
    if (usage->type == TYPE_NAME &&
        name_index_find(&usage->value_index, value->text, length) == NO_INDEX &&
        name_index_add(&usage->value_index, pool, value->text, length, 0))
        (void)LIST_PUSH(pool, &usage->values, (ValueTree){.name = *value});
}

bool add_clause(Translator *translator, ClauseList *clauses, const Element *attribute,
                Relation relation, const Element *const *values, uint32_t count) {
    Pool *pool = &translator->tree.pool;
    Word *operands = POOL_NEW(pool, Word, count);
    Clause clause = {.relation = relation, .operands = operands, .operand_count = count};
    if (!read_word(translator, attribute, &clause.attribute))
        return false;
    Usage *usage = usage_of(translator, &clause.attribute);
    if (!usage || !operands)
        return report_out_of_memory(translator->diagnostics);
    if (relation == RELATION_TRUE || relation == RELATION_FALSE)
        note_type(usage, TYPE_BOOLEAN);
    if (relation == RELATION_NOT_EQUAL && !usage->open_test.line)
        usage->open_test = attribute->where;
    for (uint32_t i = 0; i < count; i++) {
        if (!read_word(translator, values[i], &operands[i]))
            return false;
        if (usage->declared)
            continue;
        const bool ranked = relation >= RELATION_LESS && relation <= RELATION_GREATER_EQUAL;
        note_type(usage, type_of(values[i], ranked));
        note_value(pool, usage, &operands[i]);
        if (usage->type == TYPE_BOOLEAN && strlen(operands[i].text) == 1 &&
            strchr("01", *operands[i].text))
            operands[i].text = *operands[i].text == '1' ? "true" : "false";
    }
    return LIST_PUSH(pool, clauses, clause) || report_out_of_memory(translator->diagnostics);
}

void declare_the_rest(Translator *translator) {
    static const char *const type_names[] = {
        [TYPE_BOOLEAN] = "boolean", [TYPE_NUMBER] = "number", [TYPE_DATE] = "date"};
    Pool *pool = &translator->tree.pool;
    LIST_FOR_EACH (const Usage, usage, &translator->usages) {
        if (usage->declared)
            continue;
        Statement statement = {STATEMENT_ATTRIBUTE, usage->name.where, usage->name,
                               .attribute = {.values = {0}}};
        if (usage->type == TYPE_NAME || usage->type == TYPE_UNSEEN)
            statement.attribute.values = usage->values;
        else
            (void)LIST_PUSH(
                pool, &statement.attribute.values,
                (ValueTree){.name = {type_names[usage->type], usage->name.where, false}});
        (void)LIST_PUSH(pool, &translator->tree.statements, statement);
        if (usage->type == TYPE_NAME && usage->open_test.line)
            report_warning(translator->diagnostics, usage->open_test,
                           "'%s' is not declared, so a value that this document never mentions "
                           "counts as unknown, not as different",
                           usage->name.text);
    }
}
