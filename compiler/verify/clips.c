// Loads the generated file into the real `clips`, several cases at a time, with a driver that
// prints a report. CLIPS never fails by its exit status, so its messages are looked for instead.
#include "backends/clips/base.h"
#include "compiler/verify/report.h"

#include <regex.h>

extern const char backends_clips_verify_bat_in[];

// CLIPS reads an `assert` in time that grows with the slots given times the slots declared.
static void add_case(Trial *trial, const ClipsBase *base, Text *out, uint32_t row) {
    text_format(out, "(%s-case (id %u)", base->prefix, row);
    for (uint32_t a = 0; a < base->system->attributes.count; a++) {
        // In the plain dialect the driver itself would take a code for a given answer.
        const bool is_echoed = base->is_plain && base->layout.attributes[a].is_output;
        const NumberList codes = is_echoed ? (NumberList){0} : clips_codes(base, a);
        const Datum datum = trial_coded_datum(trial, row, a, &codes);
        const Attribute *attribute = attribute_at(base->system, a);
        // The plain dialect has CLIPS refuse a value that is not declared.
        const bool is_refused = base->is_plain && attribute->kind != ATTRIBUTE_NUMBER &&
                                datum.value >= attribute->values.count;
        if (!datum_is_known(datum) || !clips_is_used(base, a) || attribute->formula || is_refused)
            continue;
        text_format(out, " (%s ", base->attributes[a].slot);
        if (attribute->kind != ATTRIBUTE_NUMBER)
            clips_add_value(base, out, a, trial_value_name(trial, a, datum));
        else if (fabs(datum.number) < 1e9 && datum.number == trunc(datum.number) && row % 2)
            text_format(out, "%.0f", datum.number); // users give integers too
        else
            add_float_literal(out, datum.number);
        text_add(out, ")");
    }
    text_add(out, ")");
}

static void add_output(const Trial *trial, ClipsBase *base, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    const bool has_probabilities = trial->gives_probabilities &&
                                   attribute_has_probabilities(attribute) &&
                                   trial->plan->attributes[index].evidence.count;
    Text *out = form_field(&base->form, "@outputs@");
    text_format(out, "      (verify_answer ?id %s %s %u", base->attributes[index].slot,
                base->layout.attributes[index].is_input ? "TRUE" : "FALSE",
                has_probabilities ? attribute->leaf_count : 0);
    for (uint32_t value = 0; value < attribute->values.count; value++) {
        text_add(out, " ");
        clips_add_datum(base, out, index, (Datum){.value = value});
    }
    text_add(out, ")\n");
    if (base->layout.attributes[index].is_input)
        clips_list(base, "@given_outputs@", index);
    form_flag(&base->form, "@probabilities@", has_probabilities);
}

static bool write_driver(Trial *trial, ClipsBase *base) {
    Form *form = &base->form;
    text_format(form_field(form, "model-"), "%s-", base->prefix);
    form_field(form, "@outputs@");
    form_field(form, "@given_outputs@");
    form_flag(form, "@plain@", base->is_plain);
    form_flag(form, "@conflicts@", !base->is_plain);
    LIST_FOR_EACH (const Rule, rule, &base->system->rules)
        form_flag(form, "@conflicts@", !rule->conclusion_count);
    LIST_FOR_EACH (const uint32_t, output, &trial->plan->outputs)
        add_output(trial, base, *output);
    text_add_count(form_field(form, "@count@"), trial->cases->count);
    Text batch = {0};
    form_fill(form, backends_clips_verify_bat_in, &batch);
    const bool done = trial_write(trial, "driver.bat", &batch);
    text_free(&batch);
    return done;
}

// Each is a string that holds a fact.
static bool write_cases(Trial *trial, ClipsBase *base) {
    Text cases = {0};
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        add_case(trial, base, text_clear(&base->phrase), row);
        clips_add_string(&cases, text_string(&base->phrase));
        text_add(&cases, "\n");
    }
    cases.failed |= base->phrase.failed;
    const bool done = trial_write(trial, "cases.txt", &cases);
    text_free(&cases);
    return done;
}

static bool has_no_error(Trial *trial, const char *output) {
    regex_t error;
    regmatch_t match;
    if (regcomp(&error, "\\[[A-Z]+[0-9]+]", REG_EXTENDED))
        return report_out_of_memory(trial->diagnostics);
    const bool clean = regexec(&error, output, 1, &match, 0) != 0;
    regfree(&error);
    return clean ||
           report_error(trial->diagnostics, NOWHERE, "CLIPS says: %.1000s", output + match.rm_so);
}

// Drops the warnings, and turns each rule's symbol into its number.
static void make_report(ClipsBase *base, const char *output, Text *lines) {
    NameIndex rules = {0};
    for (uint32_t r = 0; r < base->system->rules.count; r++)
        name_index_add(&rules, base->pool, base->rules[r], strlen(base->rules[r]), r);
    lines->failed |= base->pool->failed;
    while (*output) {
        const bool is_warning = !strncmp(output, "warning: ", strlen("warning: "));
        const size_t length = strcspn(output, is_warning ? "\n" : " \n");
        const size_t taken = length + (output[length] != '\0');
        const uint32_t rule = name_index_find(&rules, output, length);
        if (rule != NO_INDEX)
            text_format(lines, "%u%.1s", rule, output + length);
        else if (!is_warning)
            text_add_bytes(lines, output, taken);
        output += taken;
    }
}

bool verify_clips(Trial *trial) {
    ClipsBase base;
    Text output = {0}, lines = {0};
    trial->engine = "CLIPS";
    trial->gives_probabilities = !trial->settings.dialect;
    bool ran =
        (clips_base_build(&base, &trial->settings) || report_out_of_memory(trial->diagnostics)) &&
        trial_emit(trial, emit_clips, "model.clp", NULL) && write_driver(trial, &base) &&
        write_cases(trial, &base) &&
        trial_run(trial, (const char *[]){"clips", "-f2", "driver.bat", NULL}, NULL, &output) &&
        has_no_error(trial, text_string(&output));
    if (ran) {
        make_report(&base, text_string(&output), &lines);
        ran = lines.failed ? report_out_of_memory(trial->diagnostics)
                           : trial_read_report(trial, text_string(&lines));
    }
    trial->lists_rules = !base.is_plain;
    clips_base_free(&base);
    text_free(&output);
    text_free(&lines);
    return ran;
}
