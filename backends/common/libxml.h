// libxml2, opened when a job needs it. Linked in the usual way it brings ICU and the C++ library
// into every run, which takes longer than learning a small table.
#pragma once

#include "support/diagnostics.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <libxml/uri.h>
#include <libxml/xmlwriter.h>

// clang-format off
#define LIBXML_FUNCTIONS(X)                                                                        \
    X(__xmlGenericError) X(__xmlGenericErrorContext) X(xmlCreateMemoryParserCtxt)                  \
    X(xmlCtxtUseOptions) X(xmlFreeDoc) X(xmlFreeParserCtxt) X(xmlFreeTextWriter)                   \
    X(xmlGetLastError) X(xmlInitParser) X(xmlNewTextWriter) X(xmlOutputBufferClose)                \
    X(xmlOutputBufferCreateIO) X(xmlParseDocument) X(xmlResetLastError) X(xmlSAX2EntityDecl)       \
    X(xmlSAX2GetEntity) X(xmlSAX2GetLineNumber) X(xmlSAX2InternalSubset) X(xmlSAX2StartDocument)   \
    X(xmlSetGenericErrorFunc) X(xmlStopParser) X(xmlTextWriterEndComment)                          \
    X(xmlTextWriterEndElement) X(xmlTextWriterFlush) X(xmlTextWriterStartComment)                  \
    X(xmlTextWriterStartElement) X(xmlTextWriterWriteAttribute) X(xmlTextWriterWriteRawLen)        \
    X(xmlURIUnescapeString)
// clang-format on

typedef struct Libxml {
#define DECLARE_POINTER(name) __typeof__(name) *(name);
    LIBXML_FUNCTIONS(DECLARE_POINTER)
#undef DECLARE_POINTER
    xmlGenericErrorFunc host_printer;
    void *host_context;
} Libxml;

// Between these two, libxml2 prints no error from this thread. Close only what opened.
bool libxml_open(Libxml *libxml, Diagnostics *diagnostics);
void libxml_close(const Libxml *libxml);
