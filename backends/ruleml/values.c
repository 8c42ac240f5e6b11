// What a declaration says, as logic for a prover: a case has exactly one of the attribute's leaves,
// and a group is its leaves. Each formula's key tells the reader that the declaration implies it.
#include "backends/ruleml/writer.h"
#include "runtime/phrase.h"

// A list of n values takes about n log n atoms.
enum { MAX_LISTED = 10000 };

// `variable` is a second one, or NULL.
static void open_axiom(Writer *writer, const char *variable, const char *connective) {
    xml_open_line(&writer->xml, "Forall");
    text_format(text_clear(&writer->text), IMPLIED_KEY "%u", ++writer->implied);
    xml_attribute(&writer->xml, "key", text_string(&writer->text));
    xml_leaf(&writer->xml, "Var", "case");
    if (variable)
        xml_leaf(&writer->xml, "Var", variable);
    xml_open_line(&writer->xml, connective);
}

static void open_premise(Writer *writer, const char *variable) {
    open_axiom(writer, variable, "Implies");
    xml_open_line(&writer->xml, "if");
    xml_open_line(&writer->xml, "And");
}

static void write_leaves(Writer *writer, const Attribute *attribute, uint32_t first, uint32_t end) {
    xml_open_line(&writer->xml, "Or");
    for (uint32_t leaf = first; leaf < end; leaf++)
        write_atom(writer, attribute, (Datum){.value = leaf}, NULL);
    xml_close(&writer->xml);
}

// Concludes one of the first `count` leaves, and so false if that is 0.
static void conclude(Writer *writer, const Attribute *attribute, uint32_t count) {
    xml_close_many(&writer->xml, 2);
    xml_open_line(&writer->xml, "then");
    write_leaves(writer, attribute, 0, count);
    xml_close_many(&writer->xml, 3);
}

// A case has one of the leaves, and nothing that is not a value. The schema allows no Equal in a
// conclusion's Or.
static void write_closure(Writer *writer, const Attribute *attribute) {
    open_premise(writer, NULL);
    conclude(writer, attribute, attribute->leaf_count);
    open_premise(writer, "x");
    open_atom(writer, attribute, NULL);
    xml_leaf(&writer->xml, "Var", "x");
    xml_close(&writer->xml);
    LIST_FOR_EACH (const Value, value, &attribute->values) {
        xml_open_line(&writer->xml, "Neg");
        xml_open(&writer->xml, "Equal");
        xml_leaf(&writer->xml, "Var", "x");
        write_name(writer, "Ind", value->name);
        xml_close_many(&writer->xml, 2);
    }
    conclude(writer, attribute, 0);
}

// Each half excludes the other. That needs neither every pair nor the unique-name assumption.
static void write_exclusion(Writer *writer, const Attribute *attribute, uint32_t first,
                            uint32_t end) {
    const uint32_t middle = first + (end - first) / 2;
    if (middle == first)
        return;
    open_premise(writer, NULL);
    write_leaves(writer, attribute, first, middle);
    write_leaves(writer, attribute, middle, end);
    conclude(writer, attribute, 0);
    write_exclusion(writer, attribute, first, middle);
    write_exclusion(writer, attribute, middle, end);
}

void write_value_axioms(Writer *writer, const Attribute *attribute) {
    if (!attribute->leaf_count || attribute->leaf_count > MAX_LISTED)
        return;
    phrase_attribute(text_clear(&writer->text), attribute);
    xml_comment(&writer->xml, text_string(&writer->text));
    if (!attribute->open)
        write_closure(writer, attribute);
    write_exclusion(writer, attribute, 0, attribute_listed_count(attribute));
    for (uint32_t group = attribute->leaf_count; group < attribute->values.count; group++) {
        const Value *value = &attribute->values.items[group];
        open_axiom(writer, NULL, "Equivalent");
        write_atom(writer, attribute, (Datum){.value = group}, NULL);
        write_leaves(writer, attribute, value->first_leaf, value->last_leaf + 1);
        xml_close_many(&writer->xml, 2);
    }
}
