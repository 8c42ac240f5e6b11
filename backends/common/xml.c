#include "backends/common/xml.h"

#include <libxml/parser.h>
#include <pthread.h>

static void note_message(void *failed, const char *format, ...) {
    (void)format;
    if (failed)
        *(bool *)failed = true;
}

XmlHandlers xml_enter(bool *failed) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    const XmlHandlers host = {xmlGenericError, xmlStructuredError, xmlGenericErrorContext,
                              xmlStructuredErrorContext};
    xmlSetGenericErrorFunc(failed, note_message);
    xmlSetStructuredErrorFunc(NULL, NULL);
    return host;
}

void xml_leave(XmlHandlers host) {
    xmlSetGenericErrorFunc(host.generic_context, host.generic);
    xmlSetStructuredErrorFunc(host.structured_context, host.structured);
}

static void check(Xml *xml, int status) {
    xml->failed |= status < 0;
}

// As in text_write, a short write that ferror will not show means that memory ran out.
static int write_bytes(void *out, const char *bytes, int length) {
    return fwrite(bytes, 1, (size_t)length, out) == (size_t)length || ferror(out) ? length : -1;
}

void xml_begin(Xml *xml, FILE *out) {
    *xml = (Xml){0};
    xml->host = xml_enter(&xml->failed);
    xmlOutputBufferPtr buffer = xmlOutputBufferCreateIO(write_bytes, NULL, out, NULL);
    xml->writer = buffer ? xmlNewTextWriter(buffer) : NULL;
    if (buffer && !xml->writer)
        xmlOutputBufferClose(buffer);
    // Declared through the writer, UTF-8 would be converted to itself, at some cost.
    static const char declaration[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";
    xml_markup(xml, declaration, sizeof declaration - 1);
}

bool xml_finish(Xml *xml, Diagnostics *diagnostics) {
    xml_markup(xml, "\n", 1);
    check(xml, xmlTextWriterFlush(xml->writer));
    xmlFreeTextWriter(xml->writer);
    xml_leave(xml->host);
    const bool failed = xml->failed || xml->scratch.failed;
    text_free(&xml->scratch);
    return !failed || report_out_of_memory(diagnostics);
}

void xml_markup(Xml *xml, const char *markup, size_t length) {
    check(xml, xmlTextWriterWriteRawLen(xml->writer, (const xmlChar *)markup, (int)length));
}

void xml_new_line(Xml *xml) {
    static const char indent[] = "\n                        ";
    const size_t length = 1 + 2 * (size_t)xml->depth;
    xml_markup(xml, indent, length < sizeof indent ? length : sizeof indent - 1);
    xml->broken = xml->depth;
}

void xml_open(Xml *xml, const char *name) {
    check(xml, xmlTextWriterStartElement(xml->writer, (const xmlChar *)name));
    xml->depth++;
}

void xml_open_line(Xml *xml, const char *name) {
    xml_new_line(xml);
    xml_open(xml, name);
}

void xml_close(Xml *xml) {
    if (xml->depth-- == xml->broken)
        xml_new_line(xml);
    check(xml, xmlTextWriterEndElement(xml->writer));
}

void xml_close_many(Xml *xml, uint32_t count) {
    while (count--)
        xml_close(xml);
}

static const xmlChar *legal(Xml *xml, const char *text, bool in_comment) {
    Text *copy = text_clear(&xml->scratch);
    for (const char *at = text; *at; at++) {
        const size_t forbidden = xml_forbidden_length(at);
        if (forbidden || (in_comment && at[0] == '-' && at[1] == '-'))
            text_add(copy, forbidden ? "\uFFFD" : "- ");
        else
            text_add_bytes(copy, at, 1);
        at += forbidden ? forbidden - 1 : 0;
    }
    return (const xmlChar *)text_string(copy);
}

void xml_attribute(Xml *xml, const char *name, const char *value) {
    check(xml, xmlTextWriterWriteAttribute(xml->writer, (const xmlChar *)name,
                                           legal(xml, value, false)));
}

// The writer's own escaping would spell out every quotation mark, and hides a failed allocation.
void xml_text(Xml *xml, const char *text) {
    static const char special[] = "&<>\r";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&#13;"};
    for (const char *at = (const char *)legal(xml, text, false); *at;) {
        const size_t plain = strcspn(at, special);
        const char *markup = plain ? at : entities[strchr(special, *at) - special];
        xml_markup(xml, markup, plain ? plain : strlen(markup));
        at += plain ? plain : 1;
    }
}

void xml_leaf(Xml *xml, const char *name, const char *text) {
    xml_open(xml, name);
    xml_text(xml, text);
    xml_close(xml);
}

void xml_comment(Xml *xml, const char *text) {
    xml_new_line(xml);
    xml_markup(xml, "<!-- ", strlen("<!-- "));
    check(xml, xmlTextWriterWriteRaw(xml->writer, legal(xml, text, true)));
    xml_markup(xml, " -->", strlen(" -->"));
}
