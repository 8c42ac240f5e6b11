// Identifiers for a system in C. The public ones are given first, so they depend only on the
// declarations and stay the same when the rules are learned again.
#include "backends/c/numbers.h"
#include "backends/c/syntax.h"
#include "runtime/phrase.h"

#include <ctype.h>

// What no field may be: words of C, C++ and their common headers and compilers, then our own.
static const char reserved_words[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch cdecl char "
    "class"
    " co_await co_return co_yield compl complex concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum environ errno"
    " explicit export extern false far float for friend goto i386 if imaginary inline int interface"
    " linux long math_errhandling mips mutable namespace near new noexcept noreturn not not_eq"
    " nullptr operator or or_eq pascal private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast stderr stdin stdout"
    " struct sun switch template this thread_local throw true try typedef typeid typename typeof"
    " typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq"
    " conflict fired ";

static void reserve_template_symbols(CModel *model, const char *template, const char *marker,
                                     const char *prefix) {
    for (const char *at = template; (at = strstr(at, marker));) {
        const char *rest = at += strlen(marker);
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        const char *symbol = pool_format(model->pool, "%s_%.*s", prefix, (int)(at - rest), rest);
        mangle_reserve(&model->symbols, symbol ? symbol : "");
    }
}

static void name_prefix(CModel *model, const char *wanted) {
    Mangler kept = {.pool = model->pool, .letters = LETTERS_KEPT, .separator = '_'};
    Mangler upper = {.pool = model->pool, .letters = LETTERS_UPPER, .separator = '_'};
    model->prefix = mangle(&kept, NULL, wanted);
    model->macro_prefix = mangle(&upper, NULL, wanted);
    text_format(form_field(&model->form, "model_"), "%s_", model->prefix);
    text_format(form_field(&model->form, "MODEL_"), "%s_", model->macro_prefix);
    const char *const templates[] = {
        backends_c_model_h_in,      backends_c_model_c_in,    backends_c_support_c_in,
        backends_c_masks_c_in,      backends_c_ranks_c_in,    backends_c_general_c_in,
        backends_c_state_c_in,      backends_c_program_c_in,  backends_c_plain_c_in,
        backends_c_certainty_c_in,  backends_c_main_c_in,     backends_c_cells_c_in,
        backends_c_dates_c_in,      backends_c_formulas_c_in, backends_c_scores_c_in,
        backends_c_conclusions_c_in};
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        reserve_template_symbols(model, templates[i], "model_", model->prefix);
        reserve_template_symbols(model, templates[i], "MODEL_", model->macro_prefix);
    }
}

// A trailing underscore is never the mangler's, so adding one keeps a field unique.
static const char *name_field(CModel *model, Mangler *fields, const char *name) {
    const char *field = mangle(fields, NULL, name);
    const char *spaced = pool_format(model->pool, " %s ", field);
    const size_t prefix_length = strlen(model->prefix);
    const bool like_a_type =
        spaced && (strstr(spaced, "_t ") ||
                   (!strncmp(field, model->prefix, prefix_length) && field[prefix_length] == '_'));
    const bool is_taken = like_a_type || (spaced && strstr(reserved_words, spaced));
    const char *marked = is_taken ? pool_format(model->pool, "%s_", field) : NULL;
    return marked ? marked : field;
}

static const char *mangle_as(CModel *model, LetterCase letters, const char *prefix,
                             const char *name) {
    model->symbols.letters = letters;
    return mangle(&model->symbols, prefix, name);
}

const char *c_symbol(CModel *model, const char *name, const char *suffix) {
    const char *words = pool_format(model->pool, "%.29s %s", name, suffix);
    return mangle_as(model, LETTERS_LOWER, model->prefix, words ? words : name);
}

const char *c_constant(CModel *model, const char *name) {
    return mangle_as(model, LETTERS_UPPER, model->macro_prefix, name);
}

void c_add_rule_comment(CModel *model, Text *out, const char *indent, uint32_t rule) {
    phrase_rule(text_clear(&model->phrase), model->system, &model->system->rules.items[rule]);
    c_add_comment(out, indent, text_string(&model->phrase));
}

static void name_values(CModel *model, const Attribute *attribute, CAttribute *named) {
    named->type = c_symbol(model, named->field, "t");
    named->names = c_symbol(model, named->field, "names");
    const size_t length = strlen(named->field);
    char *stem = pool_format(model->pool, "%s_%.*s", model->prefix,
                             (int)(length - (named->field[length - 1] == '_')), named->field);
    named->constants = POOL_NEW(model->pool, const char *, attribute->values.count);
    if (!stem || !named->constants)
        return;
    for (char *letter = stem; *letter; letter++)
        *letter = (char)toupper(*letter);
    named->unknown = mangle_as(model, LETTERS_UPPER, stem, "unknown");
    for (uint32_t v = 0; v < attribute->values.count; v++)
        named->constants[v] =
            mangle_as(model, LETTERS_UPPER, stem, attribute->values.items[v].name);
}

bool c_model_build(CModel *model, const Emission *emission) {
    const RuleSystem *system = emission->system;
    *model = (CModel){.system = system, .pool = &model->layout.pool, .number = emission->number};
    if (!layout_build(&model->layout, system))
        return false;
    model->symbols = (Mangler){.pool = model->pool, .separator = '_'};
    name_prefix(model, emission->prefix ? emission->prefix : emission->stem);
    Mangler fields = {.pool = model->pool, .letters = LETTERS_LOWER, .separator = '_'};
    model->attributes = POOL_NEW(model->pool, CAttribute, system->attributes.count);
    const char *unknown_number = pool_format(model->pool, "%s_UNKNOWN_NUMBER", model->macro_prefix);
    for (uint32_t a = 0; !model->pool->failed && a < system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(system, a);
        CAttribute *named = &model->attributes[a];
        *named = (CAttribute){.field = name_field(model, &fields, attribute->name),
                              .type = c_number_type(model->number),
                              .unknown = unknown_number};
        const char *holder = attribute->formula             ? "derived."
                             : model->layout.computed.count ? "given->"
                                                            : "";
        named->given = pool_format(model->pool, "input->%s%s", holder, named->field);
        if (attribute->kind != ATTRIBUTE_NUMBER)
            name_values(model, attribute, named);
    }
    LIST_FOR_EACH (const uint32_t, decision, &model->layout.plan.decisions)
        model->has_probabilities |= attribute_has_probabilities(attribute_at(system, *decision));
    return !model->pool->failed;
}

void c_model_free(CModel *model) {
    form_free(&model->form);
    text_free(&model->phrase);
    layout_free(&model->layout);
}
