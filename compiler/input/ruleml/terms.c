// Names, constants and atoms.
#include "backends/ruleml/vocabulary.h"
#include "compiler/input/ruleml/translator.h"

#include <libxml/uri.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

bool refuse(Translator *translator, const Element *element, const char *reason) {
    return report_error(translator->diagnostics, element->where, "cannot read <%s>: %s",
                        element->name, reason);
}

static bool keep(Translator *translator, const Element *element, const char *text, Word *word) {
    *word = (Word){pool_string(&translator->tree.pool, text, strlen(text)), element->where, true};
    return word->text || report_out_of_memory(translator->diagnostics);
}

static bool is_utf8(const char *text) {
    utf8proc_int32_t character = 0;
    for (utf8proc_ssize_t size = 0; *text; text += size)
        if ((size = utf8proc_iterate((const uint8_t *)text, -1, &character)) < 0)
            return false;
    return true;
}

static bool keep_decoded(Translator *translator, const Element *element, const char *encoded,
                         Word *word) {
    char *text = malloc(strlen(encoded) + 1);
    if (!text)
        return report_out_of_memory(translator->diagnostics);
    xmlURIUnescapeString(encoded, 0, text);
    const bool kept = is_utf8(text) && !strstr(encoded, "%00")
                          ? keep(translator, element, text, word)
                          : refuse(translator, element, "its name does not decode to UTF-8 text");
    free(text);
    return kept;
}

static const char *after(const char *text, const char *prefix) {
    return text && !strncmp(text, prefix, strlen(prefix)) ? text + strlen(prefix) : NULL;
}

bool read_word(Translator *translator, const Element *element, Word *word) {
    if (element->first)
        return refuse(translator, element->first, "a name or value is plain text");
    if (after(element->iri, LITERAL_IRI) || after(element->iri, OTHER_LITERAL_IRI))
        return keep_decoded(translator, element, strchr(element->iri, ',') + 1, word);
    return keep(translator, element, *element->text || !element->iri ? element->text : element->iri,
                word);
}

bool read_label(Translator *translator, const Element *element, Word *word) {
    if (element->tag == TAG_OID)
        return element->first && is_constant(element->first)
                   ? read_word(translator, element->first, word)
                   : refuse(translator, element, "only a constant can label a formula");
    return after(element->key, ":") ? keep_decoded(translator, element, element->key + 1, word)
                                    : keep(translator, element, element->key, word);
}

const char *own_word(const Element *relation) {
    return relation && relation->tag == TAG_REL ? after(relation->iri, OWN_NAMESPACE) : NULL;
}

bool is_constant(const Element *element) {
    return element->tag == TAG_IND || element->tag == TAG_DATA;
}

static bool add_argument(Translator *translator, Literal *literal, const Element *term) {
    if (literal->count == COUNT_OF(literal->arguments))
        return refuse(translator, literal->element,
                      "it has over two arguments, and an attribute relates a case to one value");
    literal->arguments[literal->count++] = term;
    const Element *first = literal->arguments[0];
    if (literal->count == 2 && first->index && term->index &&
        strtoul(first->index, NULL, 10) > strtoul(term->index, NULL, 10)) {
        literal->arguments[0] = term;
        literal->arguments[1] = first;
    }
    return true;
}

bool read_literal(Translator *translator, const Element *element, Literal *literal) {
    *literal = (Literal){.element = element};
    const bool is_atom = element->tag == TAG_ATOM;
    for (const Element *child = element->first; child; child = child->next) {
        Word label;
        bool read = true;
        if (child->tag == TAG_REL && is_atom && !literal->relation)
            literal->relation = child;
        else if (child->tag == TAG_DEGREE && is_atom && !literal->degree)
            literal->degree = child;
        else if (child->tag == TAG_VAR || is_constant(child))
            read = add_argument(translator, literal, child);
        else if (child->tag == TAG_OID)
            read = read_label(translator, child, &label);
        else if (child->tag != TAG_META)
            read = refuse(translator, child, "an argument must be a <Var>, <Ind> or <Data>");
        if (!read)
            return false;
    }
    return literal->relation || !is_atom || refuse(translator, element, "it has no <Rel>");
}
