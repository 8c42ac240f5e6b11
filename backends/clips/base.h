// What the parts of the CLIPS back end share: the system's layout, its symbols in CLIPS, and the
// form that fills the templates. In a template, `model-` stands for the prefix.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/layout.h"
#include "backends/common/template.h"

typedef struct ClipsAttribute {
    const char *slot;
    bool has_strings; // its values are written as strings, since some cannot be symbols
} ClipsAttribute;

typedef struct ClipsBase {
    Layout layout;
    const RuleSystem *system;
    Pool *pool; // the layout's
    const char *prefix;
    ClipsAttribute *attributes;
    const char **rules; // a symbol for each
    Form form;
    Text phrase; // scratch
} ClipsBase;

// False when memory ran out. Call clips_base_free either way.
bool clips_base_build(ClipsBase *base, const Emission *emission);
void clips_base_free(ClipsBase *base);

void clips_add_string(Text *out, const char *string);
// Always a float: CLIPS matches 1 and 1.0 as different values.
void clips_add_number(Text *out, double number);
// A value's name, declared or not, in the attribute's form.
void clips_add_value(const ClipsBase *base, Text *out, uint32_t attribute, const char *name);
// The condition's phrase as a string, by which facts name it.
void clips_add_condition(ClipsBase *base, Text *out, const Condition *condition);

// Whether what is known of the attribute is kept as a range of cells, as well as by values.
static inline bool clips_has_range(const ClipsBase *base, uint32_t attribute) {
    const AttributeLayout *place = &base->layout.attributes[attribute];
    return place->is_narrowed && place->is_concluded;
}

// Any other attribute gets a slot in the case and nothing more, so that it costs a case no time.
static inline bool clips_is_used(const ClipsBase *base, uint32_t attribute) {
    return base->layout.plan.attributes[attribute].tests.count ||
           base->layout.attributes[attribute].is_output;
}

// Fills "@rules@" with a defrule for each rule.
void clips_fill_rules(ClipsBase *base);
