#include "backends/common/backend.h"

#include <string.h>
#include <strings.h>

static const Backend backends[] = {
    {"charade", ".charade", NULL, emit_charade, false, false},
    {"clips", ".clp", ".clips", emit_clips, false, false},
    {"c", ".c", NULL, emit_c, true, false},
    {"ruleml", ".ruleml", ".xml", emit_ruleml, false, false},
    {"json", ".json", NULL, emit_json, false, false},
    {"dmn", ".dmn", NULL, emit_dmn, false, false},
    {"sql", ".sql", NULL, emit_sql, false, false},
    {"html", ".html", ".htm", emit_html, false, true},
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
    if (text->failed)
        return report_out_of_memory(emission->diagnostics);
    if (last || text->length >= WORTH_A_CALL) {
        fwrite(text_string(text), 1, text->length, emission->out);
        text_clear(text);
    }
    return true;
}
