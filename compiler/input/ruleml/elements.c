// libxml2's SAX events become a tree of elements, in which each keyref is replaced by a copy.
#include "backends/common/xml.h"
#include "compiler/input/ruleml/translator.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>

enum {
    MAX_DEPTH = 2 * MAX_HIERARCHY_DEPTH + 16, // room for a stripe at every level
    MAX_ENTITY_BYTES = 200,
    MAX_TEXT_BYTES = 3 * MAX_NAME_BYTES, // a name, percent-encoded
    MAX_COPIED_ELEMENTS = 1000000,       // references to references can double at each step
};

typedef struct Parser {
    Translator *translator;
    Pool *pool;
    xmlParserCtxtPtr xml;
    XmlElement *open[MAX_DEPTH + 1], **link; // `link` is where the next element goes
    uint32_t depth, copied;
    Text text;
    bool gap, refers;
    Map keys;   // of XmlElement *, which is NULL if two have the key
    Word fault; // kept until the host has its handlers back
} Parser;

// libxml2 passes its own context, which the handlers that are left to it need.
static Parser *parser_of(void *context) {
    return ((xmlParserCtxtPtr)context)->_private;
}

static void stop(Parser *parser, const char *fault) {
    parser->fault.text = fault;
    parser->fault.where.line = (uint32_t)xmlSAX2GetLineNumber(parser->xml);
    xmlStopParser(parser->xml);
}

#define STOP(parser, ...) stop(parser, pool_format((parser)->pool, __VA_ARGS__))

// A name from a namespace that RuleML does not use keeps it, and so is not recognised.
static const char *name_of(Pool *pool, const xmlChar *local, const xmlChar *namespace) {
    const char *uri = (const char *)namespace, *name = (const char *)local;
    const bool known = !uri || !strcmp(uri, RULEML_NAMESPACE) || !strcmp(uri, XSI_NAMESPACE) ||
                       xmlStrEqual(namespace, XML_XML_NAMESPACE) ||
                       after(uri, "http://www.ruleml.org/"); // up to 1.0, with the version after it
    return known ? pool_string(pool, name, strlen(name)) : pool_format(pool, "{%s}%s", uri, name);
}

const char *property_of(const XmlElement *element, const char *name) {
    for (const XmlAttribute *property = element->properties; property; property = property->next)
        if (!strcmp(property->name, name))
            return property->value;
    return NULL;
}

static void end_text(Parser *parser) {
    if (parser->text.length)
        parser->open[parser->depth]->text =
            pool_string(parser->pool, parser->text.bytes, parser->text.length);
    text_clear(&parser->text);
    parser->gap = false;
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix,
                     const xmlChar *namespace, int namespace_count, const xmlChar **namespaces,
                     int count, int defaulted, const xmlChar **attributes) {
    (void)prefix, (void)namespace_count, (void)namespaces, (void)defaulted;
    Parser *parser = parser_of(context);
    Pool *pool = parser->pool;
    end_text(parser);
    XmlElement read = {.line = (uint32_t)xmlSAX2GetLineNumber(parser->xml),
                       .name = name_of(pool, name, namespace),
                       .text = ""};
    // Each attribute is five pointers: name, prefix, namespace, and the start and end of its value.
    for (const xmlChar **at = attributes; count--; at += 5) {
        const char *value = pool_string(pool, (const char *)at[3], (size_t)(at[4] - at[3]));
        const XmlAttribute property = {name_of(pool, at[0], at[2]), value, read.properties};
        read.properties = pool_copy(pool, &property, 1, sizeof property);
    }
    XmlElement *element = pool_copy(pool, &read, 1, sizeof read);
    if (pool->failed || parser->depth == MAX_DEPTH) {
        STOP(parser, "<%s> is nested too deeply: the limit is %d levels", name, MAX_DEPTH);
        return;
    }
    element->tag = tag_named(element->name);
    parser->refers = parser->refers || property_of(element, "keyref");
    parser->open[++parser->depth] = *parser->link = element;
    parser->link = &element->first;
    if (parser->depth == 1 && element->tag != TAG_BLOCK)
        STOP(parser, "this is not RuleML: it starts with <%s>, not <RuleML> in the namespace %s",
             name, RULEML_NAMESPACE);
}

static void on_text(void *context, const xmlChar *bytes, int length) {
    Parser *parser = parser_of(context);
    for (const xmlChar *at = bytes; at < bytes + length; at++) {
        if (!IS_BLANK_CH(*at) && parser->gap && parser->text.length)
            text_add(&parser->text, " ");
        parser->gap = IS_BLANK_CH(*at);
        if (!parser->gap)
            text_add_bytes(&parser->text, (const char *)at, 1);
    }
    if (parser->text.length > MAX_TEXT_BYTES)
        STOP(parser, "the text of <%s> is too long: the limit for a name is %d bytes",
             parser->open[parser->depth]->name, MAX_NAME_BYTES);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix,
                   const xmlChar *namespace) {
    (void)name, (void)prefix, (void)namespace;
    Parser *parser = parser_of(context);
    end_text(parser);
    if (parser->depth)
        parser->link = &parser->open[parser->depth--]->next;
}

// With no entity inside another, and none long, expansion cannot blow up.
static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content) {
    Parser *parser = parser_of(context);
    if (type != XML_INTERNAL_GENERAL_ENTITY)
        STOP(parser, "<!ENTITY %s> is an external or parameter entity, which is never read", name);
    else if (xmlStrlen(content) > MAX_ENTITY_BYTES || strpbrk((const char *)content, "&<"))
        STOP(parser, "<!ENTITY %s> must be plain text of at most %d bytes", name, MAX_ENTITY_BYTES);
    else
        xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
}

static void on_error(void *context, xmlErrorPtr error) {
    Parser *parser = parser_of(context);
    if (parser->fault.text || error->level < XML_ERR_ERROR)
        return;
    // libxml2 takes a NUL for the end of the file, and often a failed allocation for a fault in it.
    const xmlParserInput *input = parser->xml->input;
    const char *cause =
        input && input->cur < input->end && !*input->cur ? "a NUL byte" : error->message;
    parser->pool->failed |= error->code == XML_ERR_NO_MEMORY || errno == ENOMEM || !cause;
    cause = cause ? cause : "";
    STOP(parser, "malformed XML: %.*s", (int)strcspn(cause, "\n"), cause);
}

static void parse(Parser *parser, const char *bytes, size_t length) {
    errno = 0;
    parser->xml = xmlCreateMemoryParserCtxt(bytes, (int)length);
    parser->pool->failed |= !parser->xml;
    if (!parser->xml)
        return;
    *parser->xml->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                        .startDocument = xmlSAX2StartDocument,
                                        .internalSubset = xmlSAX2InternalSubset,
                                        .getEntity = xmlSAX2GetEntity,
                                        .entityDecl = on_entity,
                                        .startElementNs = on_start,
                                        .endElementNs = on_end,
                                        .characters = on_text,
                                        .ignorableWhitespace = on_text,
                                        .cdataBlock = on_text,
                                        .serror = (xmlStructuredErrorFunc)on_error};
    parser->xml->_private = parser;
    xmlCtxtUseOptions(parser->xml, XML_PARSE_NONET | XML_PARSE_NOENT);
    if (xmlParseDocument(parser->xml) != 0 && !parser->fault.text)
        stop(parser, "malformed XML: the text is not in the encoding that it declares");
    xmlFreeDoc(parser->xml->myDoc);
    xmlFreeParserCtxt(parser->xml);
}

static void index_keys(Parser *parser, const XmlElement *first) {
    FOR_EACH_ELEMENT (element, first) {
        const uint32_t known = parser->keys.entries.count;
        const XmlElement **holder = map_entry(parser->translator, &parser->keys,
                                              property_of(element, "key"), sizeof(XmlElement *));
        if (holder)
            *holder = parser->keys.entries.count > known ? element : NULL;
        index_keys(parser, element->first);
    }
}

// Adds those of `more` that are not among `left_out`.
static const XmlAttribute *join(Pool *pool, const XmlAttribute *properties,
                                const XmlAttribute *more, const char *left_out) {
    for (; more; more = more->next)
        if (!is_among(more->name, left_out))
            properties = pool_copy(pool, &(XmlAttribute){more->name, more->value, properties}, 1,
                                   sizeof *more);
    return properties;
}

// Inside a copy, `reference` is the element that asked for it.
static bool expand(Parser *parser, XmlElement *element, const XmlElement *reference,
                   uint32_t depth) {
    Translator *translator = parser->translator;
    const char *key = property_of(element, "keyref");
    if (reference && (depth > MAX_DEPTH || ++parser->copied > MAX_COPIED_ELEMENTS))
        return refuse(translator, reference, "its keyref is circular, or stands for too much");
    if (key) {
        const XmlElement **target = map_entry(translator, &parser->keys, key, 0);
        if (!target || !*target || strcmp((*target)->name, element->name) != 0)
            return refuse(translator, element, "exactly one <%s> must have key=\"%s\"",
                          element->name, key);
        if (element->first || *element->text)
            return refuse(translator, element, "it has both a keyref and content");
        const XmlAttribute *inherited =
            join(parser->pool, NULL, (*target)->properties, "key index");
        element->properties = join(parser->pool, inherited, element->properties, "keyref");
        element->text = (*target)->text;
        element->first = (*target)->first;
        return expand(parser, element, reference ? reference : element, depth + 1);
    }
    for (XmlElement **link = &element->first; *link; link = &(*link)->next)
        if ((reference && !(*link = pool_copy(parser->pool, *link, 1, sizeof **link))) ||
            !expand(parser, *link, reference, depth + 1))
            return false;
    return true;
}

XmlElement *elements_read(Translator *translator, const char *bytes, size_t length) {
    XmlElement *root = NULL;
    Parser parser = {
        translator, &translator->tree.pool, .link = &root,
        .fault = {length ? NULL : "the file is empty", .where = {translator->path, .line = 1}}};
    const XmlHandlers host = xml_enter(NULL); // after an error the parser fails, and says where
    if (length)
        parse(&parser, bytes, length);
    xml_leave(host);
    parser.pool->failed |= parser.text.failed;
    text_free(&parser.text);
    if (parser.fault.text && !parser.pool->failed)
        report(translator->diagnostics, SEVERITY_ERROR, parser.fault.where, "%s",
               parser.fault.text);
    if (parser.fault.text || parser.pool->failed)
        return NULL;
    if (parser.refers)
        index_keys(&parser, root);
    return !parser.refers || (!parser.pool->failed && expand(&parser, root, NULL, 0)) ? root : NULL;
}
