// libxml2's SAX events become trees of elements. Only the latest formulas are in memory.
#include "compiler/input/ruleml/elements.h"

#include "backends/common/xml.h"
#include "backends/ruleml/vocabulary.h"
#include "support/limits.h"
#include "support/text.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>

enum {
    MAX_DEPTH = 2 * MAX_HIERARCHY_DEPTH + 16, // room for a stripe at every level
    MAX_ENTITY_BYTES = 200,
    MAX_TEXT_BYTES = 3 * MAX_NAME_BYTES + 4096, // a name, percent-encoded and indented
    FORMULAS_PER_POOL = 64,
};

typedef struct Frame {
    Tag tag;
    Element *element; // the innermost that is open; NULL between formulas
    const char *index;
    bool existential;
} Frame;

typedef struct Parser {
    xmlParserCtxtPtr xml;
    const char *path;
    FormulaVisitor *visit;
    void *context;
    Diagnostics *diagnostics;
    Pool pool;
    Text text;
    Frame frames[MAX_DEPTH + 1];
    uint32_t depth, formulas;
    bool stopped;
} Parser;

// libxml2 passes its own context, which the handlers that are left to it need.
static Parser *parser_of(void *context) {
    return ((xmlParserCtxtPtr)context)->_private;
}

static Location here(const Parser *parser) {
    return (Location){.file = parser->path, .line = (uint32_t)xmlSAX2GetLineNumber(parser->xml)};
}

static void stop(Parser *parser) {
    parser->stopped = true;
    xmlStopParser(parser->xml);
}

#define REFUSE(parser, ...)                                                                        \
    (report((parser)->diagnostics, SEVERITY_ERROR, here(parser), __VA_ARGS__), stop(parser))

static Tag tag_named(const char *name, const char *namespace) {
    static const struct {
        const char *name;
        Tag tag;
    } tags[] = {{"Atom", TAG_ATOM},
                {"Rel", TAG_REL},
                {"Var", TAG_VAR},
                {"Ind", TAG_IND},
                {"Data", TAG_DATA},
                {"meta", TAG_META},
                {"And", TAG_AND},
                {"Or", TAG_OR},
                {"if", TAG_IF},
                {"then", TAG_THEN},
                {"Implies", TAG_IMPLIES},
                {"Forall", TAG_FORALL},
                {"Exists", TAG_EXISTS},
                {"degree", TAG_DEGREE},
                {"Neg", TAG_NEG},
                {"Naf", TAG_NAF},
                {"Equal", TAG_EQUAL},
                {"body", TAG_IF},
                {"head", TAG_THEN},
                {"oid", TAG_OID},
                {"Expr", TAG_EXPR},
                {"Fun", TAG_FUN},
                {"Plex", TAG_PLEX},
                {"Query", TAG_QUERY},
                {"RuleML", TAG_CONTAINER},
                {"Assert", TAG_CONTAINER},
                {"Rulebase", TAG_CONTAINER},
                {"op", TAG_STRIPE},
                {"arg", TAG_STRIPE},
                {"formula", TAG_STRIPE},
                {"declare", TAG_STRIPE},
                {"strong", TAG_STRIPE},
                {"weak", TAG_STRIPE},
                {"left", TAG_STRIPE},
                {"right", TAG_STRIPE},
                {"act", TAG_STRIPE}};
    static const char older[] = "http://www.ruleml.org/"; // up to 1.0, with the version after it
    if (namespace && strcmp(namespace, RULEML_NAMESPACE) != 0 &&
        strncmp(namespace, older, sizeof older - 1) != 0)
        return TAG_OTHER;
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (*name == *tags[i].name && !strcmp(name, tags[i].name))
            return tags[i].tag;
    return TAG_OTHER;
}

// Each attribute is five pointers: name, prefix, namespace, and the start and end of its value.
static const char *attribute_named(Parser *parser, const xmlChar **attributes, int count,
                                   const char *name) {
    for (const xmlChar **at = attributes; count--; at += 5)
        if (!strcmp((const char *)at[0], name))
            return pool_string(&parser->pool, (const char *)at[3], (size_t)(at[4] - at[3]));
    return NULL;
}

static void adopt(Element *parent, Element *child) {
    *(parent->first ? &parent->last->next : &parent->first) = child;
    parent->last = child;
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix,
                     const xmlChar *namespace, int namespace_count, const xmlChar **namespaces,
                     int count, int defaulted, const xmlChar **attributes) {
    (void)prefix, (void)namespace_count, (void)namespaces, (void)defaulted;
    Parser *parser = parser_of(context);
    const Frame outer = parser->frames[parser->depth];
    const Tag tag = tag_named((const char *)name, (const char *)namespace);
    if (parser->depth == MAX_DEPTH) {
        REFUSE(parser, "<%s> is nested too deeply: the limit is %d levels", name, MAX_DEPTH);
        return;
    }
    if (parser->depth == 0 && tag != TAG_CONTAINER) {
        REFUSE(parser, "this is not RuleML: it starts with <%s>, not <RuleML> in the namespace %s",
               name, RULEML_NAMESPACE);
        return;
    }
    Frame *frame = &parser->frames[++parser->depth];
    *frame = (Frame){tag == TAG_CONTAINER && outer.element ? TAG_OTHER : tag, outer.element, NULL,
                     outer.existential};
    const char *closure =
        attribute_named(parser, attributes, count, tag == TAG_CONTAINER ? "mapClosure" : "closure");
    if (closure)
        frame->existential = !strcmp(closure, "existential");
    if (tag == TAG_STRIPE && !strcmp((const char *)name, "arg"))
        frame->index = attribute_named(parser, attributes, count, "index");
    if (frame->tag >= TAG_CONTAINER)
        return;
    frame->element = POOL_NEW(&parser->pool, Element, 1);
    if (!frame->element) {
        stop(parser);
        return;
    }
    *frame->element = (Element){.tag = frame->tag,
                                .where = here(parser),
                                .name = (const char *)name,
                                .text = "",
                                .iri = attribute_named(parser, attributes, count, "iri"),
                                .type = attribute_named(parser, attributes, count, "type"),
                                .key = attribute_named(parser, attributes, count, "key"),
                                .index = outer.index,
                                .existential = frame->existential};
    if (outer.element)
        adopt(outer.element, frame->element);
    text_clear(&parser->text);
}

static bool holds_text(Tag tag) {
    return tag == TAG_REL || tag == TAG_VAR || tag == TAG_IND || tag == TAG_DATA || tag == TAG_FUN;
}

static void on_text(void *context, const xmlChar *bytes, int length) {
    Parser *parser = parser_of(context);
    const Frame *frame = &parser->frames[parser->depth];
    if (!holds_text(frame->tag))
        return;
    text_add_bytes(&parser->text, (const char *)bytes, (size_t)length);
    if (parser->text.length > MAX_TEXT_BYTES)
        REFUSE(parser, "the text of <%s> is too long: the limit for a name is %d bytes",
               frame->element->name, MAX_NAME_BYTES);
}

static const char *token_of(Pool *pool, const Text *text) {
    char *const token = POOL_NEW(pool, char, text->length + 1), *end = token;
    bool gap = false;
    for (const char *at = text_string(text); token && *at; at++) {
        if (IS_BLANK_CH(*at)) {
            gap = end > token;
            continue;
        }
        if (gap)
            *end++ = ' ';
        *end++ = *at;
        gap = false;
    }
    return token;
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix,
                   const xmlChar *namespace) {
    (void)name, (void)prefix, (void)namespace;
    Parser *parser = parser_of(context);
    if (parser->stopped)
        return;
    const Frame *frame = &parser->frames[parser->depth--];
    if (holds_text(frame->tag))
        frame->element->text = token_of(&parser->pool, &parser->text);
    const bool is_formula = frame->tag < TAG_CONTAINER && !parser->frames[parser->depth].element;
    if (parser->pool.failed || parser->text.failed ||
        (is_formula && !parser->visit(parser->context, frame->element))) {
        stop(parser);
    } else if (is_formula && ++parser->formulas % FORMULAS_PER_POOL == 0) {
        pool_free(&parser->pool);
        parser->frames[parser->depth].index = NULL;
    }
}

// With no entity inside another, and none long, expansion cannot blow up.
static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content) {
    Parser *parser = parser_of(context);
    if (type != XML_INTERNAL_GENERAL_ENTITY)
        REFUSE(parser, "<!ENTITY %s> is an external or parameter entity, which is never read",
               name);
    else if (strlen((const char *)content) > MAX_ENTITY_BYTES ||
             strpbrk((const char *)content, "&<"))
        REFUSE(parser, "<!ENTITY %s> must be plain text of at most %d bytes", name,
               MAX_ENTITY_BYTES);
    else
        xmlSAX2EntityDecl(context, name, type, public_id, system_id, content);
}

static void on_error(void *context, xmlErrorPtr error) {
    Parser *parser = parser_of(context);
    if (parser->stopped || error->level < XML_ERR_ERROR)
        return;
    const xmlParserInput *input = parser->xml->input;
    if (error->code == XML_ERR_NO_MEMORY || errno == ENOMEM || !error->message)
        parser->pool.failed = true; // libxml2 often reports that as a fault of the document
    else if (input && input->cur < input->end && !*input->cur) // taken for the end of the file
        report(parser->diagnostics, SEVERITY_ERROR, here(parser), "malformed XML: a NUL byte");
    else
        report(parser->diagnostics, SEVERITY_ERROR,
               (Location){.file = parser->path, .line = (uint32_t)error->line},
               "malformed XML: %.*s", (int)strcspn(error->message, "\n"), error->message);
    stop(parser);
}

static void parse(Parser *parser, const char *bytes, size_t length) {
    xmlSAXHandler handlers = {.initialized = XML_SAX2_MAGIC,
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
    parser->xml = xmlCreateMemoryParserCtxt(bytes, (int)length);
    if (!parser->xml) {
        parser->pool.failed = true;
        return;
    }
    *parser->xml->sax = handlers;
    parser->xml->_private = parser;
    xmlCtxtUseOptions(parser->xml, XML_PARSE_NONET | XML_PARSE_NOENT);
    if (xmlParseDocument(parser->xml) != 0 && !parser->stopped)
        REFUSE(parser, "malformed XML: the text is not in the encoding that it declares");
    xmlFreeDoc(parser->xml->myDoc);
    xmlFreeParserCtxt(parser->xml);
}

bool elements_read(const char *path, const char *bytes, size_t length, FormulaVisitor *visit,
                   void *context, Diagnostics *diagnostics) {
    if (length == 0)
        return report_error(diagnostics, (Location){.file = path, .line = 1}, "the file is empty");
    Parser parser = {.path = path, .visit = visit, .context = context, .diagnostics = diagnostics};
    errno = 0;
    bool complained = false; // the parser then fails too, and says where
    const XmlHandlers host = xml_enter(&complained);
    parse(&parser, bytes, length);
    xml_leave(host);
    const bool starved = parser.pool.failed || parser.text.failed;
    pool_free(&parser.pool);
    text_free(&parser.text);
    return starved ? report_out_of_memory(diagnostics) : !parser.stopped;
}
