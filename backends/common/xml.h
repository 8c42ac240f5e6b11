// XML through libxml2's writer, laid out for reading: the caller says which elements start a line.
// Failure is sticky, and xml_finish reports it.
#pragma once

#include "support/text.h"

#include <libxml/xmlwriter.h>

// libxml2 keeps its error handlers for each thread, and they belong to the host.
typedef struct XmlHandlers {
    xmlGenericErrorFunc generic;
    xmlStructuredErrorFunc structured;
    void *generic_context, *structured_context;
} XmlHandlers;

// Every use of libxml2 stands between these two. Meanwhile an error only sets `*failed`, if given.
XmlHandlers xml_enter(bool *failed);
void xml_leave(XmlHandlers host);

typedef struct Xml {
    XmlHandlers host;
    xmlTextWriterPtr writer;
    uint32_t depth;
    uint32_t broken; // the open elements down to this depth span several lines
    bool failed;
    Text scratch;
} Xml;

// Call xml_finish whatever happens.
void xml_begin(Xml *xml, FILE *out);
bool xml_finish(Xml *xml, Diagnostics *diagnostics);

void xml_new_line(Xml *xml);
// Opens an element where the line has got to, or on a new line.
void xml_open(Xml *xml, const char *name);
void xml_open_line(Xml *xml, const char *name);
void xml_close(Xml *xml);
void xml_close_many(Xml *xml, uint32_t count);

// A character that XML cannot hold comes out as U+FFFD, so names need an encoding of their own.
void xml_attribute(Xml *xml, const char *name, const char *value);
void xml_text(Xml *xml, const char *text);
// An element that holds only text.
void xml_leaf(Xml *xml, const char *name, const char *text);
// On a line of its own.
void xml_comment(Xml *xml, const char *text);
// Well-formed markup, as it is.
void xml_markup(Xml *xml, const char *markup, size_t length);

// The length of the character at `at` if XML cannot hold it, else 0.
static inline size_t xml_forbidden_length(const char *at) {
    if ((uint8_t)*at < ' ')
        return *at != '\t' && *at != '\n' && *at != '\r';
    return at[0] == '\xEF' && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF') ? 3 : 0;
}
