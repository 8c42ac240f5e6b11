// The registry of targets. A back end writes a rule system as text, or refuses and says why.
// Write errors are the caller's to find, with ferror.
#pragma once

#include "backends/common/dossier.h"
#include "runtime/examples.h"
#include "runtime/system.h"
#include "support/number_type.h"
#include "support/text.h"

#include <stdio.h>

typedef struct Emission {
    const RuleSystem *system;
    FILE *out;
    FILE *header;             // C only: takes STEM.h; when NULL, `out` is self-contained
    const char *stem;         // the output's name without folder or extension, or "model"
    const char *prefix;       // --prefix, or NULL for the target's default
    const char *dialect;      // --dialect, or NULL
    NumberType number;        // --number
    const char *table;        // --table, or NULL
    bool with_main;           // --main
    const Examples *examples; // --examples, or NULL: facts for RuleML, evidence for the report
    Dossier dossier;          // for a back end that wants a review
    Diagnostics *diagnostics;
} Emission;

typedef struct Backend {
    const char *name;
    const char *extension, *other_extension; // with the dot; the second may be NULL
    bool (*emit)(const Emission *emission);
    // Whether a header with this first line is the back end's own. NULL if it writes none.
    bool (*wrote_header)(const char *line);
    bool wants_review;
} Backend;

// NULL past the last.
const Backend *backend_at(uint32_t index);
// NULL when there is none.
const Backend *backend_named(const char *name);
const Backend *backend_for_path(const char *path);

bool emit_charade(const Emission *emission);
bool emit_json(const Emission *emission);
bool emit_clips(const Emission *emission);
bool emit_c(const Emission *emission);
bool emit_ruleml(const Emission *emission);
bool emit_dmn(const Emission *emission);
bool emit_sql(const Emission *emission);
bool emit_html(const Emission *emission);
bool c_wrote_header(const char *line);

// Writes what has gathered in `text` and empties it, once that is worth a call or if `last`.
// False, and reported, if the text ran out of memory.
bool emission_drain(const Emission *emission, Text *text, bool last);
