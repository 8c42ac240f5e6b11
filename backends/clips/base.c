// Names and values as CLIPS reads them. A name that is a plain symbol stays as it is.
#include "backends/clips/base.h"

#include "backends/common/mangle.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>

// `nil` is unknown, and a consultation marks what it has not asked.
static bool is_plain_symbol(const char *name) {
    const char *at = name;
    while (isascii(*at) && (isalnum(*at) || *at == '-' || *at == '_'))
        at++;
    return !*at && isalpha((unsigned char)*name) && strcmp(name, "nil") != 0 &&
           strcmp(name, "not-asked-yet") != 0;
}

// Replaces each name by a symbol of its own. Plain names go first, so that they keep theirs.
static void make_symbols(Pool *pool, const char **names, uint32_t count, const char *reserved) {
    Mangler mangler = {.pool = pool, .letters = LETTERS_KEPT, .separator = '-'};
    mangle_reserve(&mangler, "nil not-asked-yet FALSE");
    mangle_reserve(&mangler, reserved);
    bool *kept = POOL_NEW(pool, bool, count);
    for (uint32_t i = 0; kept && i < count; i++) {
        kept[i] = is_plain_symbol(names[i]) &&
                  name_index_find(&mangler.taken, names[i], strlen(names[i])) == NO_INDEX;
        if (kept[i])
            mangle_reserve(&mangler, names[i]);
    }
    for (uint32_t i = 0; kept && i < count; i++)
        if (!kept[i])
            names[i] = mangle(&mangler, NULL, names[i]);
}

static bool lay_out(ClipsBase *base) {
    ConditionList gates = {0};
    LIST_FOR_EACH (const Question, question, &base->system->questions)
        for (uint32_t i = 0; i < question->condition_count; i++)
            (void)LIST_PUSH(&base->gates, &gates, question->conditions[i]);
    return !base->gates.failed &&
           layout_build_asking(&base->layout, base->system, gates.items, gates.count);
}

static void note_what_is_asked(ClipsBase *base) {
    const uint32_t *gate = base->layout.plan.asked;
    LIST_FOR_EACH (const Question, question, &base->system->questions) {
        base->attributes[question->attribute].question = question;
        for (uint32_t i = 0; i < question->condition_count; i++)
            (void)LIST_PUSH(base->pool, &base->attributes[question->attribute].gate, *gate++);
    }
    LIST_FOR_EACH (const Rule, rule, &base->system->rules)
        for (uint32_t i = 0; rule->kind == RULE_EXACT && i < rule->conclusion_count; i++)
            base->attributes[rule->conclusions[i].attribute].is_inferred = true;
}

static void add_source(ClipsBase *base, ClipsAttribute *derived, uint32_t source) {
    LIST_FOR_EACH (const uint32_t, listed, &derived->sources)
        if (*listed == source)
            return;
    (void)LIST_PUSH(base->pool, &derived->sources, source);
    LIST_FOR_EACH (const uint32_t, test, &base->attributes[source].gate)
        (void)LIST_PUSH(base->pool, &derived->gate, *test);
}

static void note_operands(ClipsBase *base) {
    LIST_FOR_EACH (const uint32_t, index, &base->layout.computed) {
        ClipsAttribute *derived = &base->attributes[*index];
        formula_operands(attribute_at(base->system, *index)->formula, base->pool,
                         &derived->operands);
        LIST_FOR_EACH (const uint32_t, operand, &derived->operands) {
            base->attributes[*operand].is_operand = true;
            if (!attribute_at(base->system, *operand)->formula)
                add_source(base, derived, *operand);
            LIST_FOR_EACH (const uint32_t, source, &base->attributes[*operand].sources)
                add_source(base, derived, *source);
        }
    }
}

bool clips_base_build(ClipsBase *base, const Emission *emission) {
    const RuleSystem *system = emission->system;
    *base = (ClipsBase){.system = system,
                        .pool = &base->layout.pool,
                        .is_plain = emission->dialect && !strcmp(emission->dialect, "plain")};
    if (!lay_out(base))
        return false;
    const char **slots = POOL_NEW(base->pool, const char *, system->attributes.count);
    base->attributes = POOL_NEW(base->pool, ClipsAttribute, system->attributes.count);
    base->rules = POOL_NEW(base->pool, const char *, system->rules.count);
    if (base->pool->failed)
        return false;
    note_what_is_asked(base);
    note_operands(base);
    base->prefix = emission->prefix ? emission->prefix : emission->stem;
    make_symbols(base->pool, &base->prefix, 1, "");
    text_format(form_field(&base->form, "model-"), "%s-", base->prefix);
    for (uint32_t a = 0; a < system->attributes.count; a++)
        slots[a] = attribute_at(system, a)->name;
    make_symbols(base->pool, slots, system->attributes.count, "id");
    base->notation = notation_of(system, base->pool);
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        base->attributes[a].slot = slots[a];
        const Attribute *attribute = attribute_at(system, a);
        base->attributes[a].notation =
            notation_of_column(&base->notation, attribute->name, base->pool);
        for (uint32_t v = 0; v < attribute_named_count(attribute); v++)
            base->attributes[a].has_strings |= !is_plain_symbol(attribute->values.items[v].name);
    }
    for (uint32_t r = 0; r < system->rules.count; r++)
        base->rules[r] = system->rules.items[r].name;
    make_symbols(base->pool, base->rules, system->rules.count, "");
    return !base->pool->failed;
}

void clips_base_free(ClipsBase *base) {
    form_free(&base->form);
    text_free(&base->phrase);
    layout_free(&base->layout);
    pool_free(&base->gates);
}

void clips_add_string(Text *out, const char *string) {
    text_add(out, "\"");
    while (*string) {
        if (*string == '"' || *string == '\\')
            text_add(out, "\\");
        const size_t length = 1 + strcspn(string + 1, "\"\\");
        text_add_bytes(out, string, length);
        string += length;
    }
    text_add(out, "\"");
}

void clips_add_number(Text *out, double number) {
    assert(isfinite(number));             // CLIPS would read any other as a symbol
    add_float_literal(out, number + 0.0); // which makes -0 into 0
}

void clips_add_value(const ClipsBase *base, Text *out, uint32_t attribute, const char *name) {
    if (base->attributes[attribute].has_strings || !is_plain_symbol(name))
        clips_add_string(out, name);
    else
        text_add(out, name);
}

void clips_add_datum(const ClipsBase *base, Text *out, uint32_t attribute, Datum datum) {
    const Attribute *declared = attribute_at(base->system, attribute);
    if (declared->kind == ATTRIBUTE_NUMBER)
        clips_add_number(out, datum.number);
    else
        clips_add_value(base, out, attribute, declared->values.items[datum.value].name);
}

void clips_add_values(const ClipsBase *base, Text *out, uint32_t attribute, uint32_t count) {
    for (uint32_t value = 0; value < count; value++) {
        text_add(out, " ");
        clips_add_datum(base, out, attribute, (Datum){.value = value});
    }
}

void clips_add_numbers(Text *out, NumberList numbers) {
    LIST_FOR_EACH (const double, number, &numbers) {
        text_add(out, " ");
        clips_add_number(out, *number);
    }
}

void clips_list(ClipsBase *base, const char *key, uint32_t attribute) {
    text_format(form_field(&base->form, key), " %s", base->attributes[attribute].slot);
}

Text *clips_open_case(ClipsBase *base, const char *key, uint32_t attribute) {
    Text *out = form_field(&base->form, key);
    text_format(out, "      (case %s then ", base->attributes[attribute].slot);
    return out;
}

void clips_list_values(ClipsBase *base, const char *key, uint32_t attribute) {
    Text *out = clips_open_case(base, key, attribute);
    text_add(out, "(create$");
    clips_add_values(base, out, attribute, attribute_at(base->system, attribute)->values.count);
    text_add(out, "))\n");
}

void clips_add_condition(ClipsBase *base, Text *out, const Condition *condition) {
    phrase_condition(text_clear(&base->phrase), base->system, condition);
    clips_add_string(out, text_string(&base->phrase));
}
