// A Deliberation RuleML 1.03 document: declarations and controls as meta, an Assert with the logic
// of the declared values, and one with the rules and any cases.
// What a case says of a goal is meta too, so that an engine must derive it.
#include "backends/ruleml/writer.h"
#include "runtime/formula.h"

static void write_attribute_name(Writer *writer, uint32_t attribute) {
    write_name(writer, "Ind", attribute_at(writer->system, attribute)->name);
}

// The values directly under `parent` that hold the leaves from `first` up to `end`.
static void write_values(Writer *writer, const Attribute *attribute, uint32_t parent,
                         uint32_t first, uint32_t end) {
    const Value *values = attribute->values.items;
    while (first < end) {
        uint32_t top = first;
        while (values[top].parent != parent)
            top = values[top].parent;
        if (top == first) {
            write_name(writer, "Ind", values[top].name);
        } else {
            xml_open(&writer->xml, "Expr");
            write_name(writer, "Fun", values[top].name);
            write_values(writer, attribute, top, first, values[top].last_leaf + 1);
            xml_close(&writer->xml);
        }
        first = values[top].last_leaf + 1;
    }
}

static void write_formula(Writer *writer, const Formula *formula) {
    if (formula->kind == FORMULA_ATTRIBUTE) {
        write_attribute_name(writer, formula->attribute);
    } else if (formula->kind == FORMULA_CONSTANT) {
        const Attribute type = {.kind = ATTRIBUTE_NUMBER, .is_date = formula->is_date};
        write_datum(writer, &type, (Datum){.number = formula->constant});
    } else {
        xml_open(&writer->xml, "Expr");
        xml_leaf(&writer->xml, "Fun", formula_symbol(formula));
        write_formula(writer, formula->left);
        if (formula->right)
            write_formula(writer, formula->right);
        xml_close(&writer->xml);
    }
}

static void write_declaration(Writer *writer, const Attribute *attribute) {
    const bool is_date = attribute->is_date && writer->dialect != DIALECT_OOJDREW;
    const char *word = is_date           ? "date"
                       : attribute->open ? "open"
                                         : attribute_kind_name(attribute->kind);
    open_meta(writer, attribute->formula ? "derived" : word);
    write_name(writer, "Ind", attribute->name);
    if (attribute->formula)
        write_formula(writer, attribute->formula);
    else if (attribute->kind != ATTRIBUTE_BOOLEAN)
        write_values(writer, attribute, NO_INDEX, 0, attribute_listed_count(attribute));
    LIST_FOR_EACH (const double, cut, &attribute->cuts)
        write_datum(writer, attribute, (Datum){.number = *cut});
    xml_close_many(&writer->xml, 2);
}

static void write_structure(Writer *writer) {
    const RuleSystem *system = writer->system;
    open_meta(writer, "structure");
    uint32_t layer = 0;
    LIST_FOR_EACH (const uint32_t, attribute, &system->structure) {
        if (attribute_at(system, *attribute)->layer != layer) {
            if (layer)
                xml_close(&writer->xml);
            xml_open(&writer->xml, "Plex");
            layer = attribute_at(system, *attribute)->layer;
        }
        write_attribute_name(writer, *attribute);
    }
    xml_close_many(&writer->xml, 3);
}

static void write_statement(Writer *writer, const char *word, const char *first,
                            const char *second) {
    open_meta(writer, word);
    write_name(writer, "Ind", first);
    if (second)
        write_name(writer, "Ind", second);
    xml_close_many(&writer->xml, 2);
}

static void write_decision(Writer *writer, const Attribute *goal) {
    open_meta(writer, goal->is_list ? "list" : is_scorecard(goal) ? "scorecard" : "calibrated");
    write_name(writer, "Ind", goal->name);
    if (is_scorecard(goal))
        write_real(writer, goal->odds_per_point);
    xml_close_many(&writer->xml, 2);
    LIST_FOR_EACH (const Value, value, &goal->values)
        if (value->cost != 1) {
            open_meta(writer, "cost");
            write_name(writer, "Ind", goal->name);
            write_name(writer, "Ind", value->name);
            write_real(writer, value->cost);
            xml_close_many(&writer->xml, 2);
        }
}

static void write_question(Writer *writer, const Question *question) {
    open_meta(writer, "question");
    write_attribute_name(writer, question->attribute);
    write_name(writer, "Ind", question->text);
    write_real(writer, question->cost);
    for (uint32_t i = 0; i < question->condition_count; i++) {
        const Condition *condition = &question->conditions[i];
        xml_open(&writer->xml, "Expr");
        xml_leaf(&writer->xml, "Fun", operator_text(condition->op));
        write_attribute_name(writer, condition->attribute);
        for (uint32_t operand = 0; operand < operand_count(condition); operand++)
            write_operand(writer, condition, operand);
        xml_close(&writer->xml);
    }
    xml_close_many(&writer->xml, 2);
}

static void write_controls(Writer *writer) {
    const RuleSystem *system = writer->system;
    if (system->structure.count)
        write_structure(writer);
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        write_statement(writer, "goal", attribute_at(system, *goal)->name, NULL);
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        if (attribute->modifier)
            write_statement(writer, "modifier", attribute->name, NULL);
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        if (attribute_has_probabilities(attribute))
            write_decision(writer, attribute);
    LIST_FOR_EACH (const Question, question, &system->questions)
        write_question(writer, question);
    LIST_FOR_EACH (const Setting, setting, &system->settings)
        write_statement(writer, "option", setting->name, setting->value);
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        if (system->claims >> i & 1 && writer->dialect != DIALECT_OOJDREW) // it splits rules
            write_statement(writer, "claims", claim_name(i), NULL);
    for (uint32_t i = 0; i < system->notes.count; i++)
        write_statement(writer, "note", system->notes.items[i], NULL);
}

// A case keeps its own name if no other has it or could be given it.
static const char **name_cases(const Examples *cases, Pool *pool) {
    const char **names = POOL_NEW(pool, const char *, cases->count);
    NameIndex taken = {0};
    for (uint32_t row = 0; row < cases->count && !pool->failed; row++) {
        const char *name = examples_name(cases, row);
        name = name ? name : pool_format(pool, "case%u", row + 1);
        while (name && name_index_find(&taken, name, strlen(name)) != NO_INDEX)
            name = pool_format(pool, "%s_%u", name, row + 1);
        names[row] = name;
        if (name)
            name_index_add(&taken, pool, name, strlen(name), row);
    }
    return pool->failed ? NULL : names;
}

static void write_expected(Writer *writer, const Examples *cases, uint32_t row, const char *name) {
    LIST_FOR_EACH (const uint32_t, goal, &writer->system->goals) {
        const Datum datum = examples_datum(cases, row, *goal);
        if (!datum_is_known(datum))
            continue;
        open_meta(writer, "expected");
        write_name(writer, "Ind", name);
        write_attribute_name(writer, *goal);
        write_datum(writer, attribute_at(writer->system, *goal), datum);
        xml_close_many(&writer->xml, 2);
    }
}

// `asked` tells which attributes some rule tests with `is unknown`.
static void write_facts(Writer *writer, const Examples *cases, uint32_t row, const bool *asked) {
    open_case_atom(writer, "case");
    xml_close(&writer->xml);
    for (uint32_t i = 0; i < writer->system->attributes.count; i++) {
        const Datum datum = examples_datum(cases, row, i);
        if (datum_is_known(datum) && !system_is_goal(writer->system, i))
            write_atom(writer, attribute_at(writer->system, i), datum, NULL);
        else if (asked[i])
            write_unknown(writer, attribute_at(writer->system, i));
    }
}

static void write_document(Writer *writer, const Examples *cases, const char *const *names,
                           bool *asked) {
    Xml *xml = &writer->xml;
    xml_open_line(xml, "RuleML");
    xml_attribute(xml, "xmlns", RULEML_NAMESPACE);
    xml_attribute(xml, "xmlns:xs", "http://www.w3.org/2001/XMLSchema");
    xml_attribute(xml, "xmlns:xsi", XSI_NAMESPACE);
    LIST_FOR_EACH (const Attribute, attribute, &writer->system->attributes)
        write_declaration(writer, attribute);
    write_controls(writer);
    for (uint32_t row = 0; row < cases->count; row++)
        write_expected(writer, cases, row, names[row]);
    xml_open_line(xml, "Assert");
    if (writer->dialect != DIALECT_OOJDREW) { // which takes only Horn clauses
        LIST_FOR_EACH (const Attribute, attribute, &writer->system->attributes)
            write_value_axioms(writer, attribute);
        xml_close(xml);
        xml_open_line(xml, "Assert");
    }
    if (writer->dialect == DIALECT_OOJDREW)
        xml_attribute(xml, "mapClosure", "universal");
    LIST_FOR_EACH (const Rule, rule, &writer->system->rules) {
        write_rule(writer, rule);
        for (uint32_t i = 0; i < rule->premise_count; i++)
            asked[rule->premise[i].attribute] |= rule->premise[i].op == OP_UNKNOWN;
    }
    for (uint32_t row = 0; row < cases->count; row++) {
        writer->subject = names[row];
        write_facts(writer, cases, row, asked);
    }
    xml_close_many(xml, 2);
}

static bool choose_dialect(Writer *writer, const char *name, Diagnostics *diagnostics) {
    if (name && !strcmp(name, "oojdrew"))
        writer->dialect = DIALECT_OOJDREW;
    else if (name && !strcmp(name, "tptp"))
        writer->dialect = DIALECT_TPTP;
    else if (name)
        return report_error(diagnostics, NOWHERE,
                            "RuleML has no dialect '%s', only 'oojdrew' and 'tptp'", name);
    bool accepted = true;
    LIST_FOR_EACH (const Rule, rule, &writer->system->rules)
        accepted &= dialect_accepts(writer, rule, diagnostics);
    return accepted;
}

bool emit_ruleml(const Emission *emission) {
    Writer writer = {.system = emission->system};
    if (!choose_dialect(&writer, emission->dialect, emission->diagnostics))
        return false;
    Pool pool = {0};
    xml_begin(&writer.xml, emission->out);
    const Examples *cases = emission->examples ? emission->examples : &(Examples){0};
    bool *asked = POOL_NEW(&pool, bool, writer.system->attributes.count);
    const char **names = name_cases(cases, &pool);
    if (names)
        write_document(&writer, cases, names, asked);
    writer.xml.failed |= pool.failed || writer.text.failed;
    pool_free(&pool);
    text_free(&writer.text);
    return xml_finish(&writer.xml, emission->diagnostics);
}
