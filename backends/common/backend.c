#include "backends/common/backend.h"

#include <string.h>
#include <strings.h>

static const Backend backends[] = {
    {"charade", ".charade", NULL, emit_charade, NULL, false},
    {"clips", ".clp", ".clips", emit_clips, NULL, false},
    {"c", ".c", NULL, emit_c, c_wrote_header, false},
    {"ruleml", ".ruleml", ".xml", emit_ruleml, NULL, false},
    {"json", ".json", NULL, emit_json, NULL, false},
    {"dmn", ".dmn", NULL, emit_dmn, NULL, false},
    {"sql", ".sql", NULL, emit_sql, NULL, false},
    {"html", ".html", ".htm", emit_html, NULL, true},
};

const Backend *backend_at(uint32_t index) {
    return index < COUNT_OF(backends) ? &backends[index] : NULL;
}

const Backend *backend_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(backends); i++)
        if (strcasecmp(backends[i].name, name) == 0)
            return &backends[i];
    return NULL;
}

const Backend *backend_for_path(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(backends); i++)
        if (strcasecmp(backends[i].extension, extension) == 0 ||
            (backends[i].other_extension &&
             strcasecmp(backends[i].other_extension, extension) == 0))
            return &backends[i];
    return NULL;
}

bool emission_drain(const Emission *emission, Text *text, bool last) {
    enum { WORTH_A_CALL = 60 << 10 };
    if (!last && !text->failed && text->length < WORTH_A_CALL)
        return true;
    const bool written = text_write(text, emission->out);
    text_clear(text);
    return written || report_out_of_memory(emission->diagnostics);
}
