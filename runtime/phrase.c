#include "runtime/phrase.h"

#include "runtime/formula.h"

#define NO_BREAK_SPACE "\xC2\xA0"

// The words of grammar/scanner.l that could be misread, by it or by a person, where a name stands.
static bool is_keyword(const char *name) {
    static const char *const keywords[] = {
        "always", "and",     "attribute", "axiom",     "certainty", "claims", "correct", "covers",
        "cuts",   "example", "examples",  "goal",      "if",        "in",     "is",      "modifier",
        "never",  "not",     "option",    "structure", "rule",      "then",   "unknown"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i][0] == name[0] && strcmp(keywords[i], name) == 0)
            return true;
    return false;
}

static bool is_bare(unsigned char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte >= 0x80 ||
           (byte >= '-' && byte <= '9') || byte == '_' || byte == '+';
}

static void phrase_quoted(Text *text, const char *name) {
    text_add(text, "\"");
    for (; *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        if (byte == '"' || byte == '\\')
            text_format(text, "\\%c", byte);
        else if (byte == '\n' || byte == '\r' || byte == '\t')
            text_add(text, byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\t");
        else if (byte < ' ' || byte == 0x7F)
            text_format(text, "\\x%02x", byte);
        else
            text_add_bytes(text, name, 1);
    }
    text_add(text, "\"");
}

void phrase_name(Text *text, const char *name) {
    size_t length = 0;
    while (is_bare((unsigned char)name[length]))
        length++;
    if (length && !name[length] && !is_keyword(name) && !strstr(name, NO_BREAK_SPACE))
        text_add_bytes(text, name, length);
    else
        phrase_quoted(text, name);
}

NumberText attribute_number_text(const Attribute *attribute, double number) {
    return attribute->is_date ? date_text(number) : number_text(number);
}

void phrase_condition(Text *text, const RuleSystem *system, const Condition *condition) {
    const Attribute *attribute = attribute_at(system, condition->attribute);
    const bool is_flag = attribute->kind == ATTRIBUTE_BOOLEAN && condition->op == OP_EQUAL;
    if (is_flag && condition->value == VALUE_FALSE)
        text_add(text, "not ");
    phrase_name(text, attribute->name);
    if (is_flag)
        return;
    text_add(text, " ");
    text_add(text, operator_text(condition->op));
    if (condition->op == OP_UNKNOWN)
        return;
    text_add(text, " ");
    if (operator_has_set(condition->op)) {
        for (uint32_t i = 0; i < condition->value; i++) {
            text_add(text, i ? ", " : "{");
            phrase_name(text, attribute->values.items[condition->set[i]].name);
        }
        text_add(text, "}");
    } else if (attribute->kind == ATTRIBUTE_NUMBER) {
        text_add(text, attribute_number_text(attribute, condition->number).text);
    } else {
        phrase_name(text, attribute->values.items[condition->value].name);
    }
}

void phrase_datum(Text *text, const RuleSystem *system, uint32_t attribute, Datum datum) {
    phrase_condition(text, system,
                     &(Condition){attribute, OP_EQUAL, datum.value, .number = datum.number});
}

static void phrase_remembered(Text *text, const RuleSystem *system, const Condition *condition,
                              Phrasebook *book) {
    if (!book || operator_has_set(condition->op)) {
        phrase_condition(text, system, condition);
        return;
    }
    uint64_t operand = condition->value;
    if (attribute_at(system, condition->attribute)->kind == ATTRIBUTE_NUMBER)
        memcpy(&operand, &condition->number, sizeof operand);
    const uint64_t hash = (condition->attribute * UINT64_C(8) + condition->op) * 61 + operand;
    Remembered *entry = &book->entries[hash % COUNT_OF(book->entries)];
    if (entry->length && entry->attribute == condition->attribute && entry->op == condition->op &&
        entry->operand == operand) {
        text_add_bytes(text, entry->bytes, entry->length);
        return;
    }
    const size_t start = text->length;
    phrase_condition(text, system, condition);
    if (!text->failed && text->length - start <= sizeof entry->bytes) {
        *entry = (Remembered){condition->attribute, condition->op, operand,
                              .length = (uint32_t)(text->length - start)};
        memcpy(entry->bytes, text->bytes + start, entry->length);
    }
}

static void phrase_conjunction(Text *text, const RuleSystem *system, const Condition *conditions,
                               uint32_t count, Phrasebook *book) {
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            text_add(text, " and ");
        phrase_remembered(text, system, &conditions[i], book);
    }
}

void phrase_conditions(Text *text, const RuleSystem *system, const Condition *conditions,
                       uint32_t count) {
    phrase_conjunction(text, system, conditions, count, NULL);
}

static void phrase_body(Text *text, const RuleSystem *system, const Rule *rule, Phrasebook *book) {
    if (rule->conclusion_count == 0)
        text_add(text, "never ");
    else if (rule->premise_count)
        text_add(text, "if ");
    else
        text_add(text, rule_chains(rule)         ? "always "
                       : rule->kind == RULE_LIST ? "otherwise "
                                                 : "prior ");
    phrase_conjunction(text, system, rule->premise, rule->premise_count, book);
    if (rule->premise_count && rule->conclusion_count)
        text_add(text, " then ");
    phrase_conjunction(text, system, rule->conclusions, rule->conclusion_count, book);
}

void phrase_rule_body(Text *text, const RuleSystem *system, const Rule *rule) {
    phrase_body(text, system, rule, NULL);
}

static bool concludes_on_list(const RuleSystem *system, const Rule *rule) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        if (attribute_at(system, rule->conclusions[i].attribute)->is_list)
            return true;
    return false;
}

void phrase_rule_figures(Text *text, const RuleSystem *system, const Rule *rule) {
    if (rule->points) {
        text_add(text, " points ");
        text_add_count(text, rule->points);
    } else if (rule->kind == RULE_EVIDENCE || (rule->kind == RULE_LIST && rule->certainty < 1)) {
        text_add(text, " certainty ");
        text_add(text, number_text(rule->certainty).text);
    } else if (rule->kind == RULE_EXACT && concludes_on_list(system, rule)) {
        text_add(text, " exact");
    }
    for (uint32_t i = 0; i < rule->other_count; i++) {
        const Attribute *goal = attribute_at(system, rule->conclusions->attribute);
        text_add(text, i ? ", " : " others ");
        phrase_name(text, goal->values.items[rule->others[i].leaf].name);
        text_format(text, " %s", number_text(rule->others[i].probability).text);
    }
    if (rule->covers != UNCOUNTED) {
        text_add(text, " covers ");
        text_add_count(text, rule->covers);
    }
    if (rule->correct != UNCOUNTED) {
        text_add(text, " correct ");
        text_add_count(text, rule->correct);
    }
    if (rule->lift > 0) {
        text_add(text, " lift ");
        text_add(text, number_text(rule->lift).text);
    }
}

void phrase_rule_by_book(Text *text, const RuleSystem *system, const Rule *rule, Phrasebook *book) {
    text_add(text, rule->kind == RULE_AXIOM ? "axiom " : "rule ");
    phrase_name(text, rule->name);
    text_add(text, ": ");
    phrase_body(text, system, rule, book);
    phrase_rule_figures(text, system, rule);
}

void phrase_rule(Text *text, const RuleSystem *system, const Rule *rule) {
    phrase_rule_by_book(text, system, rule, NULL);
}

// The values directly under `parent` (NO_INDEX: the top), which stand for the leaves first..last.
static void phrase_values(Text *text, const Attribute *attribute, uint32_t parent, uint32_t first,
                          uint32_t last) {
    for (uint32_t leaf = first; leaf <= last;) {
        uint32_t child = leaf;
        while (attribute->values.items[child].parent != parent)
            child = attribute->values.items[child].parent;
        const Value *value = &attribute->values.items[child];
        if (leaf > first)
            text_add(text, attribute->kind == ATTRIBUTE_ORDERED ? " < " : " | ");
        phrase_name(text, value->name);
        if (child != leaf) {
            text_add(text, "(");
            phrase_values(text, attribute, child, value->first_leaf, value->last_leaf);
            text_add(text, ")");
        }
        leaf = value->last_leaf + 1;
    }
}

// In a formula a sign is an operator, and a numeral is a constant.
static void phrase_operand_name(Text *text, const char *name) {
    double number;
    if (strchr("-+/", *name) || number_parse(name, strlen(name), &number) ||
        date_parse(name, strlen(name), &number))
        phrase_quoted(text, name);
    else
        phrase_name(text, name);
}

static void phrase_operand(Text *text, const Formula *formula, const Formula *operand) {
    const bool enclosed = formula_needs_parentheses(formula, operand);
    text_add(text, enclosed ? "(" : "");
    phrase_formula(text, operand);
    text_add(text, enclosed ? ")" : "");
}

void phrase_formula(Text *text, const Formula *formula) {
    if (formula->kind == FORMULA_ATTRIBUTE) {
        phrase_operand_name(text, formula->name);
    } else if (formula->kind == FORMULA_CONSTANT) {
        text_add(text, (formula->is_date ? date_text : number_text)(formula->constant).text);
    } else if (formula->kind == FORMULA_NEGATE) {
        text_add(text, "-");
        phrase_operand(text, formula, formula->left);
    } else if (formula_is_function(formula)) {
        text_format(text, "%s(", formula_symbol(formula));
        phrase_formula(text, formula->left);
        if (formula->right) {
            text_add(text, ", ");
            phrase_formula(text, formula->right);
        }
        text_add(text, ")");
    } else {
        phrase_operand(text, formula, formula->left);
        text_format(text, " %s ", formula_symbol(formula));
        phrase_operand(text, formula, formula->right);
    }
}

void phrase_attribute(Text *text, const Attribute *attribute) {
    text_add(text, "attribute ");
    phrase_name(text, attribute->name);
    text_add(text, attribute->formula ? " = " : ": ");
    if (attribute->formula) {
        phrase_formula(text, attribute->formula);
    } else if (attribute->kind == ATTRIBUTE_BOOLEAN) {
        text_add(text, "boolean");
    } else if (attribute->kind == ATTRIBUTE_NUMBER) {
        text_add(text, attribute->is_date ? "date" : "number");
    } else if (attribute->open) {
        for (uint32_t leaf = 0; leaf < attribute_listed_count(attribute); leaf++) {
            phrase_name(text, attribute->values.items[leaf].name);
            text_add(text, " | ");
        }
        text_add(text, "any other");
    } else if (attribute->values.count == 0) {
        text_add(text, "()");
    } else if (attribute->values.count == 1) {
        phrase_quoted(text, attribute->values.items[0].name); // a bare word could be a type
    } else {
        phrase_values(text, attribute, NO_INDEX, 0, attribute->leaf_count - 1);
    }
    for (uint32_t i = 0; i < attribute->cuts.count; i++) {
        text_add(text, i ? ", " : " cuts ");
        text_add(text, attribute_number_text(attribute, attribute->cuts.items[i]).text);
    }
}

void phrase_case(Text *text, const RuleSystem *system, const Datum *data) {
    const char *separator = "";
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        if (!datum_is_known(data[i]))
            continue;
        text_add(text, separator);
        phrase_datum(text, system, i, data[i]);
        separator = ", ";
    }
}

// Whether the goals are just the later layers, which `structure` says by itself.
static bool goals_follow_structure(const RuleSystem *system) {
    uint32_t matched = 0;
    LIST_FOR_EACH (const uint32_t, attribute, &system->structure)
        if (attribute_at(system, *attribute)->layer > 1 &&
            (matched == system->goals.count || system->goals.items[matched++] != *attribute))
            return false;
    return matched == system->goals.count;
}

static void end_line_since(Text *text, size_t start) {
    if (text->length > start)
        text_add(text, "\n");
}

static void phrase_roles(Text *text, const RuleSystem *system) {
    size_t start = text->length;
    uint32_t layer = 0;
    LIST_FOR_EACH (const uint32_t, index, &system->structure) {
        const Attribute *attribute = attribute_at(system, *index);
        text_add(text, !layer ? "structure " : attribute->layer == layer ? ", " : " -> ");
        phrase_name(text, attribute->name);
        layer = attribute->layer;
    }
    end_line_since(text, start);

    start = text->length;
    if (!goals_follow_structure(system))
        LIST_FOR_EACH (const uint32_t, goal, &system->goals) {
            text_add(text, text->length == start ? "goal " : ", ");
            phrase_name(text, attribute_at(system, *goal)->name);
        }
    end_line_since(text, start);

    start = text->length;
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        if (attribute->modifier) {
            text_add(text, text->length == start ? "modifier " : ", ");
            phrase_name(text, attribute->name);
        }
    end_line_since(text, start);
}

static void phrase_decision(Text *text, const Attribute *goal) {
    text_add(text, goal->is_list ? "list " : "calibrated ");
    phrase_name(text, goal->name);
    if (is_scorecard(goal))
        text_format(text, " odds %s per point", number_text(goal->odds_per_point).text);
    text_add(text, "\n");
    LIST_FOR_EACH (const Value, value, &goal->values)
        if (value->cost != 1) {
            text_add(text, "cost ");
            phrase_name(text, goal->name);
            text_add(text, " = ");
            phrase_name(text, value->name);
            text_format(text, " %s\n", number_text(value->cost).text);
        }
}

static void phrase_question(Text *text, const RuleSystem *system, const Question *question) {
    text_add(text, "question ");
    phrase_name(text, attribute_at(system, question->attribute)->name);
    text_add(text, " ");
    phrase_quoted(text, question->text);
    if (question->cost != 1)
        text_format(text, " cost %s", number_text(question->cost).text);
    text_add(text, question->condition_count ? " if " : "");
    phrase_conditions(text, system, question->conditions, question->condition_count);
    text_add(text, "\n");
}

void phrase_controls(Text *text, const RuleSystem *system) {
    phrase_roles(text, system);
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        if (attribute_has_probabilities(attribute))
            phrase_decision(text, attribute);
    LIST_FOR_EACH (const Question, question, &system->questions)
        phrase_question(text, system, question);
    LIST_FOR_EACH (const Setting, setting, &system->settings) {
        text_format(text, "option %s%s", setting->name, setting->value ? " " : "");
        if (setting->value)
            phrase_name(text, setting->value);
        text_add(text, "\n");
    }
    const size_t start = text->length;
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        if (system->claims >> i & 1)
            text_format(text, "%s%s", text->length == start ? "claims " : ", ", claim_name(i));
    end_line_since(text, start);
    for (uint32_t i = 0; i < system->notes.count; i++) {
        text_add(text, "note ");
        phrase_quoted(text, system->notes.items[i]);
        text_add(text, "\n");
    }
}
