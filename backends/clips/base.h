// What the parts of the CLIPS back end share: the system's layout, its symbols in CLIPS, and the
// form that fills the templates. In a template, `model-` stands for the prefix.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/layout.h"
#include "backends/common/template.h"
#include "runtime/notation.h"

typedef struct ClipsAttribute {
    const char *slot;
    bool has_strings;         // its values are written as strings, since some cannot be symbols
    const Question *question; // or NULL
    // The question's conditions, as indexes into Plan.tests; or those of all its sources.
    IndexList gate;
    IndexList operands; // of a derived attribute
    IndexList sources;  // the attributes, none of them derived, that it is computed from in the end
    Notation notation;
    bool is_operand;
    bool is_inferred; // an exact rule, as against an axiom, concludes on it
} ClipsAttribute;

typedef struct ClipsBase {
    Layout layout;
    const RuleSystem *system;
    Pool *pool;    // the layout's
    Pool gates;    // the questions' conditions, which must outlive the layout
    bool is_plain; // the dialect
    const char *prefix;
    Notation notation;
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
void clips_add_datum(const ClipsBase *base, Text *out, uint32_t attribute, Datum datum);
// The attribute's first values, each after a space.
void clips_add_values(const ClipsBase *base, Text *out, uint32_t attribute, uint32_t count);
void clips_add_numbers(Text *out, NumberList numbers);
// Adds the attribute's slot to the list in a field.
void clips_list(ClipsBase *base, const char *key, uint32_t attribute);
// Starts a line of a `switch` on attributes in a field, and returns the field.
Text *clips_open_case(ClipsBase *base, const char *key, uint32_t attribute);
// Adds a whole such line, which gives all the attribute's values.
void clips_list_values(ClipsBase *base, const char *key, uint32_t attribute);
// The condition's phrase as a string, by which facts name it.
void clips_add_condition(ClipsBase *base, Text *out, const Condition *condition);

// Whether what is known of the attribute is kept as a range of cells, as well as by values.
static inline bool clips_has_range(const ClipsBase *base, uint32_t attribute) {
    const AttributeLayout *place = &base->layout.attributes[attribute];
    return place->is_narrowed && place->is_concluded;
}

// The numbers that a case may give for unknown.
static inline NumberList clips_codes(const ClipsBase *base, uint32_t attribute) {
    const Attribute *declared = attribute_at(base->system, attribute);
    return declared->kind == ATTRIBUTE_NUMBER && !declared->formula
               ? *notation_codes(&base->attributes[attribute].notation, declared->is_date)
               : (NumberList){0};
}

// Any other attribute gets a slot in the case and nothing more, so that it costs a case no time.
static inline bool clips_is_used(const ClipsBase *base, uint32_t attribute) {
    return base->layout.plan.attributes[attribute].is_used ||
           base->layout.attributes[attribute].is_output;
}

static inline bool clips_is_read(const ClipsBase *base, uint32_t attribute) {
    return base->layout.attributes[attribute].is_input && clips_is_used(base, attribute);
}

// The attribute's cost to a consultation; 0 if it is never asked. Where questions are worded, what
// the rules infer is asked only if it has one. A derived attribute is asked through its sources.
static inline double clips_asking_cost(const ClipsBase *base, uint32_t attribute) {
    const ClipsAttribute *known = &base->attributes[attribute];
    double sum = 0;
    LIST_FOR_EACH (const uint32_t, source, &known->sources) {
        if (clips_asking_cost(base, *source) == 0)
            return 0;
        sum += clips_asking_cost(base, *source);
    }
    if (known->sources.count)
        return sum;
    if (!clips_is_read(base, attribute) || base->layout.plan.attributes[attribute].evidence.count)
        return 0;
    if (known->question)
        return known->question->cost;
    return known->is_inferred && base->system->questions.count ? 0 : 1;
}

static inline bool clips_is_asked_last(const ClipsBase *base, uint32_t attribute) {
    return base->attributes[attribute].is_inferred && !base->system->questions.count;
}

// Fills "@derived@" with their functions, and the fields that call those.
void clips_fill_formulas(ClipsBase *base);
// Fills "@rules@" with a defrule for each rule.
void clips_fill_rules(ClipsBase *base);
// These fill the fields of the engine's templates, and of the consultation's.
void clips_fill_engine(ClipsBase *base);
void clips_fill_consultation(ClipsBase *base);
// Fills "@steps@" with the cheapest tree of questions, if the possible cases are few enough.
void clips_fill_tree(ClipsBase *base);
// Reports the first rule that the plain dialect cannot express.
bool clips_plain_accepts(const ClipsBase *base, Diagnostics *diagnostics);
