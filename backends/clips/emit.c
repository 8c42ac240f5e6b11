// The CLIPS back end: templates and a defrule for each rule, and then, unless the dialect is plain,
// the part of the machinery that those rules need.
#include "backends/clips/base.h"
#include "runtime/phrase.h"

extern const char backends_clips_model_clp_in[], backends_clips_plain_clp_in[],
    backends_clips_attributes_clp_in[], backends_clips_knowledge_clp_in[],
    backends_clips_decisions_clp_in[], backends_clips_engine_clp_in[],
    backends_clips_suppose_clp_in[], backends_clips_questions_clp_in[],
    backends_clips_dialogue_clp_in[];

static void add_comment(Text *out, const char *indent, const char *lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        text_format(out, "%s; %.*s\n", indent, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void fill_banner(ClipsBase *base) {
    const uint32_t count = base->system->rules.count;
    Text *lines = text_clear(&base->phrase);
    text_format(lines, "%u rule%s compiled by Charade for CLIPS 6.30 and later.%s\n", count,
                plural(count), base->is_plain ? "" : " To change them, edit their source.");
    phrase_controls(lines, base->system);
    add_comment(form_field(&base->form, "@banner@"), "", text_string(lines));
}

// With no engine to read the case, CLIPS itself is left to refuse an undeclared value.
static void add_allowed_values(ClipsBase *base, Text *out, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    if (attribute->open)
        return;
    text_add(out, attribute->kind == ATTRIBUTE_NUMBER ? " (type SYMBOL NUMBER) (allowed-symbols nil"
                                                      : " (allowed-values nil");
    clips_add_values(base, out, index, attribute->values.count);
    text_add(out, ")");
}

static void fill_slots(ClipsBase *base) {
    Text *slots = form_field(&base->form, "@slots@");
    for (uint32_t a = 0; a < base->system->attributes.count; a++) {
        if (!layout_is_supplied(&base->layout, a))
            continue;
        text_format(slots, "   (slot %s", base->attributes[a].slot);
        if (base->is_plain)
            add_allowed_values(base, slots, a);
        text_add(slots, ")");
        phrase_attribute(text_clear(&base->phrase), attribute_at(base->system, a));
        add_comment(slots, "  ", text_string(&base->phrase));
    }
}

static void fill_plain(ClipsBase *base) {
    text_add(form_field(&base->form, "@certainty_slot@"),
             base->layout.plan.decisions.count ? " (slot certainty (default 1.0))" : "");
    LIST_FOR_EACH (const Rule, rule, &base->system->rules)
        form_flag(&base->form, "@constraints@", !rule->conclusion_count);
}

static void fill_machinery(ClipsBase *base, bool has_alias) {
    Form *form = &base->form;
    const char *const parts[] = {backends_clips_attributes_clp_in,
                                 backends_clips_knowledge_clp_in,
                                 base->layout.plan.decisions.count ? backends_clips_decisions_clp_in
                                                                   : NULL,
                                 backends_clips_engine_clp_in,
                                 backends_clips_suppose_clp_in,
                                 backends_clips_questions_clp_in,
                                 backends_clips_dialogue_clp_in};
    text_format(form_field(form, "@consult_name@"), "%s%sconsult", has_alias ? "" : base->prefix,
                has_alias ? "" : "-");
    form_flag(form, "@alias@", has_alias);
    clips_fill_engine(base);
    clips_fill_consultation(base);
    clips_fill_tree(base);
    Text *machinery = form_field(form, "@machinery@");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i]) {
            text_add(machinery, i ? "\n" : "");
            form_fill(form, parts[i], machinery);
        }
}

static bool write_base(ClipsBase *base, const Emission *emission) {
    fill_banner(base);
    fill_slots(base);
    clips_fill_formulas(base);
    clips_fill_rules(base);
    if (base->is_plain)
        fill_plain(base);
    else
        fill_machinery(base, !emission->prefix);
    return !base->pool->failed && !base->phrase.failed &&
           form_write(&base->form,
                      base->is_plain ? backends_clips_plain_clp_in : backends_clips_model_clp_in,
                      emission->out);
}

// CLIPS's reader takes a backspace as an order to delete, even inside a string.
static bool texts_are_readable(const Emission *emission) {
    const RuleSystem *system = emission->system;
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        LIST_FOR_EACH (const Value, value, &attribute->values)
            if (strchr(value->name, '\b'))
                return report_error(emission->diagnostics, attribute->where,
                                    "a value of '%s' holds a backspace, which CLIPS cannot read",
                                    attribute->name);
    LIST_FOR_EACH (const Question, question, &system->questions)
        if (strchr(question->text, '\b'))
            return report_error(emission->diagnostics, NOWHERE,
                                "the question for '%s' holds a backspace, which CLIPS cannot read",
                                attribute_at(system, question->attribute)->name);
    return true;
}

bool emit_clips(const Emission *emission) {
    if (emission->dialect && strcmp(emission->dialect, "plain") != 0)
        return report_error(emission->diagnostics, NOWHERE,
                            "CLIPS has no dialect '%s', only 'plain'", emission->dialect);
    if (!texts_are_readable(emission))
        return false;
    ClipsBase base;
    const bool done =
        (clips_base_build(&base, emission) || report_out_of_memory(emission->diagnostics)) &&
        (!base.is_plain || clips_plain_accepts(&base, emission->diagnostics)) &&
        (write_base(&base, emission) || report_out_of_memory(emission->diagnostics));
    clips_base_free(&base);
    return done;
}
