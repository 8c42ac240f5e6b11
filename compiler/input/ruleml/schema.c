// The one check of what a document may hold. Whatever these tables do not list is refused, so
// nothing is dropped unread, and the rest of the reader can trust the shape of the tree.
#include "compiler/input/ruleml/translator.h"

#include <libxml/uri.h>
#include <stdlib.h>
#include <utf8proc.h>

#define T(tag) (1 << TAG_##tag)

enum {
    ANY = ~0,
    CONSTANT = T(IND) | T(DATA),
    TERM = CONSTANT | T(VAR),
    NAME = TERM | T(REL) | T(FUN),
    CONDITION = T(ATOM) | T(EQUAL) | T(NEG) | T(NAF) | T(AND) | T(OR) | T(EXISTS),
    FORMULA = CONDITION | T(IMPLIES) | T(EQUIVALENT) | T(FORALL) | T(BLOCK),
    STRIPE = T(STRIPE) | T(IF) | T(THEN), // what it holds takes its place
    ASIDE = T(META) | T(QUERY), // by the standard they assert nothing, so they are passed over
    SINGLE = T(REL) | T(FUN) | T(DEGREE) | T(OID) | T(RESL),
    HEADER = SINGLE | T(SLOT) | T(STATEMENT),
};

static const struct {
    const char *names;
    int holds;
    uint32_t operands; // exactly so many, unless 0
    const char *hint;  // for when it is out of place
} elements[TAG_OTHER + 1] = {
    [TAG_BLOCK] = {"RuleML Assert Rulebase", .holds = FORMULA | T(STATEMENT) | T(QUERY)},
    [TAG_FORALL] = {"Forall", .holds = T(VAR) | FORMULA | T(STATEMENT)},
    [TAG_IMPLIES] = {"Implies", .holds = CONDITION | STRIPE | T(DEGREE) | T(OID) | T(STATEMENT), 2},
    [TAG_EQUIVALENT] = {"Equivalent", .holds = CONDITION, 2},
    [TAG_IF] = {.names = "if body"},
    [TAG_THEN] = {.names = "then head"},
    [TAG_STRIPE] = {.names = "op arg formula declare strong weak left right act torso"},
    [TAG_AND] = {"And", .holds = CONDITION},
    [TAG_OR] = {"Or", .holds = CONDITION},
    [TAG_EXISTS] = {"Exists", .holds = T(VAR) | CONDITION},
    [TAG_NEG] = {"Neg", .holds = T(ATOM) | T(EQUAL), 1},
    [TAG_NAF] = {"Naf", .holds = T(ATOM) | T(EQUAL) | T(NEG), 1},
    [TAG_ATOM] = {"Atom", .holds = T(REL) | TERM | T(DEGREE) | T(OID) | T(SLOT) | T(RESL)},
    [TAG_SLOT] = {"slot", .holds = TERM, 2},
    [TAG_RESL] = {"resl", .holds = T(VAR), 1},
    [TAG_EQUAL] = {"Equal", .holds = TERM, 2},
    [TAG_DEGREE] = {"degree", .holds = CONSTANT, 1},
    [TAG_OID] = {"oid", .holds = TERM, 1},
    [TAG_REL] = {.names = "Rel"},
    [TAG_VAR] = {.names = "Var"},
    [TAG_IND] = {.names = "Ind"},
    [TAG_DATA] = {.names = "Data"},
    [TAG_STATEMENT] = {.holds = T(REL) | CONSTANT | T(EXPR) | T(PLEX)},
    [TAG_EXPR] = {"Expr", .holds = T(FUN) | CONSTANT | T(EXPR),
                  .hint = "; rules have no functions"},
    [TAG_FUN] = {.names = "Fun"},
    [TAG_PLEX] = {"Plex", .holds = CONSTANT, .hint = "; rules have no lists"},
    [TAG_META] = {.names = "meta"},
    [TAG_QUERY] = {.names = "Query"},
};

// The second group changes no answer of rules that run forwards.
static const struct {
    const char *names, *values; // NULL for any value
    int on, inside;             // the element, and its parent
} properties[] = {
    {"iri uri", NULL, T(REL) | T(IND) | T(FUN), ANY},
    {"type", NULL, CONSTANT, ANY},
    {"index", NULL, STRIPE, ANY},
    {"closure mapClosure", "universal", FORMULA, T(BLOCK) | T(FORALL)},

    {"key id node schemaLocation noNamespaceSchemaLocation", NULL, ANY, ANY},
    {"direction mapDirection", "forward backward bidirectional", FORMULA, ANY},
    {"style", "http://ruleml.org/1.03/profiles/splittableHeadConjunction", ANY, ANY},
    {"material mapMaterial oriented", "yes no", FORMULA, ANY},
};

// By the names of XML Schema, and of OO jDREW.
static const char *const datatypes[] = {
    [TYPE_NUMBER] = ("double float decimal integer int long short byte nonNegativeInteger"
                     " positiveInteger nonPositiveInteger negativeInteger unsignedLong unsignedInt"
                     " unsignedShort unsignedByte Real Integer Numeric Double Float real numeric"),
    [TYPE_NAME] = "string normalizedString token anyURI Name NCName language String",
    [TYPE_BOOLEAN] = "boolean",
    [TYPE_DATE] = "date"};

static bool has(int tags, const XmlElement *element) {
    return tags & 1 << element->tag;
}

Tag tag_named(const char *name) {
    Tag tag = 0;
    while (elements[tag].names && !is_among(name, elements[tag].names))
        tag++;
    return elements[tag].names ? tag : TAG_OTHER;
}

const XmlElement *header_of(const XmlElement *element, Tag tag) {
    const XmlElement *found = element->header;
    while (found && found->tag != tag)
        found = found->next;
    return found;
}

static bool decode_name(Translator *translator, XmlElement *element, const char *encoded) {
    char *text = POOL_NEW(&translator->tree.pool, char, strlen(encoded) + 1);
    if (!text)
        return false;
    element->text = xmlURIUnescapeString(encoded, 0, text);
    return (utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0 &&
            !strstr(encoded, "%00")) ||
           refuse(translator, element, "its name does not decode to UTF-8 text");
}

// False if the value is not understood.
static bool take_property(XmlElement *element, const char *name, const char *value) {
    if (is_among(name, "iri uri"))
        element->iri = value;
    if (!strcmp(name, "index"))
        return (element->position = (uint32_t)strtoul(value, NULL, 10));
    if (strcmp(name, "type") != 0)
        return true;
    for (const char *at = value; *at; at++)
        value = strchr(":#/", *at) ? at + 1 : value;
    for (element->type = TYPE_DATE; element->type && !is_among(value, datatypes[element->type]);)
        element->type--;
    return element->type;
}

static bool check_properties(Translator *translator, XmlElement *element,
                             const XmlElement *parent) {
    for (const XmlAttribute *property = element->properties; property; property = property->next) {
        size_t i = 0;
        while (i < COUNT_OF(properties) && !is_among(property->name, properties[i].names))
            i++;
        if (i == COUNT_OF(properties) || !has(properties[i].on, element) ||
            (properties[i].values && !is_among(property->value, properties[i].values)) ||
            !has(properties[i].inside, parent) ||
            !take_property(element, property->name, property->value))
            return refuse(translator, element, "Charade has no meaning for %s=\"%s\" here",
                          property->name, property->value);
    }
    if (*element->text && !has(NAME, element))
        return refuse(translator, element, "it cannot hold text");
    // The text of an implication is its name.
    const char *key = element->tag == TAG_IMPLIES ? property_of(element, "key") : NULL;
    if (after(key, ":"))
        return decode_name(translator, element, key + 1);
    if (!*element->text && (key || element->iri))
        element->text = key ? key : element->iri;
    const char *encoded = after(element->iri, LITERAL_IRI);
    encoded = encoded ? encoded : after(element->iri, OTHER_LITERAL_IRI);
    element->iri = encoded ? NULL : element->iri;
    return !encoded || decode_name(translator, element, encoded);
}

// Operands that state no position take the free ones, in order.
static bool put_in_order(Translator *translator, XmlElement *parent) {
    XmlElement **places = POOL_NEW(&translator->tree.pool, XmlElement *, parent->count + 1);
    for (XmlElement *operand = parent->first; places && operand; operand = operand->next) {
        if (operand->position > parent->count || (operand->position && places[operand->position]))
            return refuse(translator, operand, "its position is taken, or leaves a gap");
        places[operand->position] = operand;
    }
    uint32_t free = 1;
    for (XmlElement *operand = parent->first; places && operand; operand = operand->next) {
        while (!operand->position && places[free])
            free++;
        places[operand->position ? operand->position : free] = operand;
    }
    parent->first = NULL;
    for (uint32_t i = parent->count; places && i; i--) {
        places[i]->next = parent->first;
        parent->first = places[i];
    }
    return places;
}

static bool has_own_relation(const XmlElement *atom) {
    FOR_EACH_ELEMENT (element, atom->first)
        if (element->tag == TAG_REL ? after(property_of(element, "iri"), OWN_NAMESPACE) != NULL
                                    : element->tag == TAG_STRIPE && has_own_relation(element))
            return true;
    return false;
}

static bool check(Translator *translator, XmlElement **slot, const XmlElement *parent);

static bool check_children(Translator *translator, XmlElement *parent) {
    XmlElement *child = parent->first, **operand = &parent->first, **header = &parent->header;
    bool sound = true, ordered = false;
    int seen = 0;
    for (XmlElement *next; child && !is_hopeless(translator); child = next) {
        next = child->next;
        sound &= check(translator, &child, parent);
        if (has(ASIDE, child))
            continue;
        if (has(seen & SINGLE, child))
            sound = refuse(translator, child, "<%s> already has one", parent->name);
        seen |= 1 << child->tag;
        ordered |= child->position && !has(T(BLOCK) | T(AND) | T(OR), parent);
        parent->count += !has(HEADER, child);
        XmlElement ***end = has(HEADER, child) ? &header : &operand;
        **end = child;
        *end = &child->next;
    }
    *operand = *header = NULL;
    const uint32_t wanted = elements[parent->tag].operands;
    if (!sound || child)
        return false;
    if (wanted && parent->count != wanted)
        return refuse(translator, parent, "it takes %u operand%s", wanted, plural(wanted));
    if (elements[parent->tag].holds & (T(REL) | T(FUN)) & ~seen)
        return refuse(translator, parent, "its <Rel> or <Fun> is missing");
    return !ordered || put_in_order(translator, parent);
}

// A stripe in `*slot` gives way to what it holds.
static bool check(Translator *translator, XmlElement **slot, const XmlElement *parent) {
    XmlElement *element = *slot, *inner = element->first;
    if (element->tag == TAG_META && inner && inner->tag == TAG_ATOM && has_own_relation(inner)) {
        element->tag = TAG_STRIPE;
        inner->tag = TAG_STATEMENT;
    }
    if (element->tag == TAG_FORALL && after(property_of(element, "key"), IMPLIED_KEY))
        element->tag = TAG_META;
    const char *hint = elements[element->tag].hint;
    if (!has(elements[parent->tag].holds | T(STRIPE) | T(META), element) || has(NAME, parent))
        return refuse(translator, element, "Charade has no meaning for it in <%s>%s", parent->name,
                      hint ? hint : "");
    if (has(ASIDE, element))
        return true;
    if (!check_properties(translator, element, parent))
        return false;
    if (!has(STRIPE, element))
        return check_children(translator, element);
    if (!inner || inner->next)
        return refuse(translator, element, "it must hold one element");
    inner->position = has(T(IF), element) ? 1 : has(T(THEN), element) ? 2 : element->position;
    *slot = inner;
    return check(translator, slot, parent);
}

bool schema_check(Translator *translator, XmlElement *root) {
    return check(translator, &root, root);
}
