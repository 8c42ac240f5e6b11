// Relations, individuals and data.
#include "backends/ruleml/writer.h"
#include "runtime/phrase.h"

#include <ctype.h>

// Whether the name is an xs:token as it stands, and cannot be taken for an encoded name.
static bool is_token(const char *name) {
    for (const char *at = name; *at; at++)
        if ((uint8_t)*at < ' ' || xml_forbidden_length(at) ||
            (*at == ' ' && (at == name || at[1] == ' ' || !at[1])) ||
            (*at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])))
            return false;
    return true;
}

// RuleML2TPTP lowers a first capital, which could merge two names, and TPTP has only ASCII.
static bool survives_tptp(const char *name) {
    for (const char *at = name; *at; at++)
        if ((uint8_t)*at > '~')
            return false;
    return !isupper((uint8_t)*name);
}

static const char *encode(Text *text, const char *prefix, const char *name, bool first_too) {
    text_add(text_clear(text), prefix);
    for (const char *at = name; *at; at++) {
        if ((isalnum((uint8_t)*at) || strchr("-._~", *at)) && !(first_too && at == name))
            text_add_bytes(text, at, 1);
        else
            text_format(text, "%%%02X", (uint8_t)*at);
    }
    return text_string(text);
}

void write_name(Writer *writer, const char *element, const char *name) {
    const bool is_relation = !strcmp(element, "Rel"), tptp = writer->dialect == DIALECT_TPTP;
    const bool reserved =
        is_relation && (after(name, OWN_PREFIX) ||
                        (writer->dialect == DIALECT_OOJDREW && is_oojdrew_builtin(name)));
    // A prover refuses one symbol as both a predicate and a constant.
    const bool namesake =
        tptp && !is_relation && system_find_attribute(writer->system, name) != NO_INDEX;
    if (!reserved && !namesake && is_token(name) && (!tptp || survives_tptp(name))) {
        xml_leaf(&writer->xml, element, name);
        return;
    }
    xml_open(&writer->xml, element);
    xml_attribute(
        &writer->xml, "iri",
        encode(&writer->text, namesake ? OTHER_LITERAL_IRI : LITERAL_IRI, name, reserved));
    xml_text(&writer->xml, encode(&writer->text, "", name, reserved));
    xml_close(&writer->xml);
}

void write_key(Writer *writer, const char *name) {
    xml_attribute(&writer->xml, "key", encode(&writer->text, ":", name, false));
}

static void write_relation(Writer *writer, const char *namespace, const char *prefix,
                           const char *word) {
    xml_open(&writer->xml, "Rel");
    text_add(text_clear(&writer->text), namespace);
    text_add(&writer->text, word);
    xml_attribute(&writer->xml, "iri", text_string(&writer->text));
    xml_text(&writer->xml, prefix);
    xml_text(&writer->xml, word);
    xml_close(&writer->xml);
}

void open_builtin(Writer *writer, Operator op) {
    xml_open_line(&writer->xml, "Atom");
    write_relation(writer, SWRLB_NAMESPACE, "", builtin_name(op));
}

void open_meta(Writer *writer, const char *word) {
    xml_open_line(&writer->xml, "meta");
    xml_open(&writer->xml, "Atom");
    write_relation(writer, OWN_NAMESPACE, OWN_PREFIX, word);
}

static void write_data(Writer *writer, const char *typing, const char *type, const char *text) {
    xml_open(&writer->xml, "Data");
    xml_attribute(&writer->xml, typing, type);
    xml_text(&writer->xml, text);
    xml_close(&writer->xml);
}

void write_count(Writer *writer, uint32_t count) {
    text_add_count(text_clear(&writer->text), count);
    write_data(writer, "xsi:type", "xs:integer", text_string(&writer->text));
}

void write_real(Writer *writer, double number) {
    write_data(writer, "xsi:type", "xs:double", number_text(number).text);
}

void write_datum(Writer *writer, const Attribute *attribute, Datum datum) {
    if (attribute->kind != ATTRIBUTE_NUMBER)
        write_name(writer, "Ind", attribute->values.items[datum.value].name);
    else if (writer->dialect != DIALECT_OOJDREW)
        write_data(writer, "xsi:type", attribute->is_date ? "xs:date" : "xs:double",
                   attribute_number_text(attribute, datum.number).text);
    else // With xsi:type its comparisons fail. It has no dates, so they count days.
        write_data(writer, "type", "Real", number_text(datum.number).text);
}

void write_operand(Writer *writer, const Condition *condition, uint32_t index) {
    write_datum(writer, attribute_at(writer->system, condition->attribute),
                operator_has_set(condition->op) ? (Datum){.value = condition->set[index]}
                                                : (Datum){condition->value, condition->number});
}

static void write_case(Writer *writer) {
    if (writer->subject)
        write_name(writer, "Ind", writer->subject);
    else
        xml_leaf(&writer->xml, "Var", "case");
}

void open_case_atom(Writer *writer, const char *word) {
    xml_open_line(&writer->xml, "Atom");
    write_relation(writer, OWN_NAMESPACE, OWN_PREFIX, word);
    write_case(writer);
}

void open_atom(Writer *writer, const Attribute *attribute, const Rule *evidence) {
    xml_open_line(&writer->xml, "Atom");
    if (evidence) {
        xml_open(&writer->xml, "degree");
        write_real(writer, evidence->certainty);
        xml_close(&writer->xml);
    }
    write_name(writer, "Rel", attribute->name);
    write_case(writer);
}

void write_atom(Writer *writer, const Attribute *attribute, Datum datum, const Rule *evidence) {
    open_atom(writer, attribute, evidence);
    write_datum(writer, attribute, datum);
    xml_close(&writer->xml);
}

void write_unknown(Writer *writer, const Attribute *attribute) {
    open_case_atom(writer, "unknown");
    write_name(writer, "Ind", attribute->name);
    xml_close(&writer->xml);
}
