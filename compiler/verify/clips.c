// Loads the generated file into the real `clips`, several cases at a time, with a driver that
// prints a report. CLIPS never fails by its exit status, so its messages are looked for instead.
#include "backends/clips/base.h"
#include "compiler/verify/report.h"

#include <regex.h>

enum { CASES_AT_ONCE = 8 };

// Warnings of undeclared values come before a report, on lines of their own.
static const char driver[] =
    "(defglobal ?*loaded* = FALSE)\n"
    "(bind ?*loaded* (load* \"model.clp\"))\n"
    "(if (not ?*loaded*) then (exit 2))\n"
    "(deffunction verify_answer (?id ?attribute ?place)\n"
    "  (do-for-all-facts ((?a model-answer)) (and (eq ?a:case ?id) (eq ?a:attribute ?attribute))\n"
    "    (bind ?values (model-values ?attribute))\n"
    "    (if (numberp ?a:value) then (format t \" %.17g\" ?a:value)\n"
    "     else (printout t \" \" (if (neq ?a:value nil) then (member$ ?a:value ?values)\n"
    "                           else (if (> (length$ ?values) 0) then 0 else \"+nan\"))))\n"
    "    (printout t (if ?a:conflict then \" 1 \" else \" 0 \") ?a:weight)\n"
    "    (bind ?leaves (nth$ ?place (create$@leaf_counts@)))\n"
    "    (if (> ?leaves 0) then\n"
    "      (if (eq ?a:value nil) then (printout t \" +nan\")\n"
    "       else (format t \" %.17g\" ?a:certainty)))\n"
    "    (loop-for-count (?i ?leaves)\n"
    "      (bind ?cell (member$ ?a:value ?values))\n"
    "      (if (> (length$ ?a:probabilities) 0)\n"
    "       then (format t \" %.17g\" (nth$ ?i ?a:probabilities))\n"
    "       else (printout t (if (and ?cell (<= ?cell ?leaves))\n"
    "                         then (if (= ?cell ?i) then \" 1\" else \" 0\") else \" +nan\"))))))\n"
    "(deffunction verify_report (?first ?last)\n"
    "  (run)\n"
    "  (loop-for-count (?id ?first ?last)\n"
    "    (printout t (if (any-factp ((?c model-conflict)) (eq ?c:case ?id)) then 1 else 0))\n"
    "    (progn$ (?attribute (create$@outputs@)) \n"
    "      (verify_answer ?id ?attribute ?attribute-index))\n"
    "    (do-for-all-facts ((?f model-fired)) (eq ?f:case ?id) (printout t \" \" ?f:rule))\n"
    "    (printout t crlf)\n"
    "    (model-forget ?id)))\n"
    "@cases@\n"
    "(exit 0)\n";

// CLIPS reads an `assert` in time that grows with the slots given times the slots declared.
static void add_case(Trial *trial, const ClipsBase *base, Text *out, uint32_t row) {
    text_format(out, "(assert (%s-case (id %u)", base->prefix, row);
    for (uint32_t a = 0; a < base->system->attributes.count; a++) {
        const Datum datum = examples_datum(trial->cases, row, a);
        if (!datum_is_known(datum) || !clips_is_used(base, a))
            continue;
        text_format(out, " (%s ", base->attributes[a].slot);
        if (attribute_at(base->system, a)->kind != ATTRIBUTE_NUMBER)
            clips_add_value(base, out, a, trial_value_name(trial, a, datum));
        else if (fabs(datum.number) < 1e9 && datum.number == trunc(datum.number) && row % 2)
            text_format(out, "%.0f", datum.number); // users give integers too
        else
            add_float_literal(out, datum.number);
        text_add(out, ")");
    }
    text_add(out, "))\n");
}

static bool write_driver(Trial *trial, ClipsBase *base) {
    Form *form = &base->form;
    text_format(form_field(form, "model-"), "%s-", base->prefix);
    form_field(form, "@leaf_counts@");
    Text *outputs = form_field(form, "@outputs@"), *cases = form_field(form, "@cases@");
    LIST_FOR_EACH (const uint32_t, output, &trial->plan->outputs) {
        const Attribute *attribute = attribute_at(base->system, *output);
        text_format(outputs, " %s", base->attributes[*output].slot);
        text_format(form_field(form, "@leaf_counts@"), " %u",
                    attribute_has_probabilities(attribute) &&
                            trial->plan->attributes[*output].evidence.count
                        ? attribute->leaf_count
                        : 0);
    }
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        add_case(trial, base, cases, row);
        if ((row + 1) % CASES_AT_ONCE == 0 || row + 1 == trial->cases->count)
            text_format(cases, "(verify_report %u %u)\n", row - row % CASES_AT_ONCE, row);
    }
    Text batch = {0};
    form_fill(form, driver, &batch);
    const bool done = trial_write(trial, "driver.bat", &batch);
    text_free(&batch);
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
    trial->gives_probabilities = true;
    bool ran =
        (clips_base_build(&base, &trial->settings) || report_out_of_memory(trial->diagnostics)) &&
        trial_emit(trial, emit_clips, "model.clp", NULL) && write_driver(trial, &base) &&
        trial_run(trial, (const char *[]){"clips", "-f2", "driver.bat", NULL}, NULL, &output) &&
        has_no_error(trial, text_string(&output));
    if (ran) {
        make_report(&base, text_string(&output), &lines);
        ran = lines.failed ? report_out_of_memory(trial->diagnostics)
                           : trial_read_report(trial, text_string(&lines));
    }
    clips_base_free(&base);
    text_free(&output);
    text_free(&lines);
    return ran;
}
