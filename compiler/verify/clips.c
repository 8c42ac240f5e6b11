// Loads the generated file into the real `clips`, with a driver that prints these lines on each
// case:
//
//   answer ATTRIBUTE VALUE CONFLICT WEIGHT CERTAINTY PROBABILITY...   as far as the fact has them
//   fired RULE...
//   conflict
//   done
//
// A named value is its index plus 1, and an unknown one `nan`. CLIPS never fails by its exit
// status, so its messages are looked for instead.
#include "backends/clips/base.h"
#include "compiler/verify/trial.h"

#include <regex.h>
#include <stdlib.h>

extern const char backends_clips_verify_bat_in[];

static bool is_read(const ClipsBase *base, uint32_t attribute) {
    return layout_is_supplied(&base->layout, attribute) && clips_is_used(base, attribute);
}

static void add_cell(Trial *trial, const ClipsBase *base, Text *out, uint32_t row, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    const NumberList codes = clips_codes(base, index);
    // The plain dialect has CLIPS refuse a value that is not declared.
    const Datum datum = base->is_plain && attribute->kind != ATTRIBUTE_NUMBER
                            ? trial_datum(trial, row, index)
                            : trial_coded_datum(trial, row, index, &codes);
    if (!datum_is_known(datum))
        text_add(out, "nil");
    else if (attribute->kind != ATTRIBUTE_NUMBER)
        clips_add_value(base, out, index, trial_value_name(trial, index, datum));
    else if (fabs(datum.number) < 1e9 && datum.number == trunc(datum.number) && row % 2)
        text_format(out, "%.0f", datum.number); // users give integers too
    else
        add_float_literal(out, datum.number);
    text_add(out, " ");
}

static bool write_cases(Trial *trial, const ClipsBase *base) {
    Text cases = {0};
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        for (uint32_t a = 0; a < base->system->attributes.count; a++)
            if (is_read(base, a))
                add_cell(trial, base, &cases, row, a);
        text_add(&cases, "\n");
    }
    const bool done = trial_write(trial, "cases.txt", &cases);
    text_free(&cases);
    return done;
}

static bool write_driver(Trial *trial, ClipsBase *base) {
    Form *form = &base->form;
    Text *slots = form_field(form, "@read_slots@");
    for (uint32_t a = 0; a < base->system->attributes.count; a++)
        if (is_read(base, a))
            text_format(slots, "\n         (%s (read cases))", base->attributes[a].slot);
    form_flag(form, "@plain@", base->is_plain);
    form_flag(form, "@conflicts@", !base->is_plain);
    LIST_FOR_EACH (const Rule, rule, &base->system->rules)
        form_flag(form, "@conflicts@", !rule->conclusion_count);
    LIST_FOR_EACH (const uint32_t, output, &trial->plan->outputs) {
        clips_list_values(base, "@values@", *output);
        form_flag(form, "@probabilities@", plan_gives_probabilities(trial->plan, *output));
    }
    form_set_count(form, "@count@", trial->cases->count);
    Text batch = {0};
    form_fill(form, backends_clips_verify_bat_in, &batch);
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

typedef struct ReportReader {
    Trial *trial;
    const ClipsBase *base;
    NameIndex outputs, rules; // by their symbols
    const char *at;
    uint32_t row, answers; // the case being read, and how many answers it has had
} ReportReader;

static bool take_word(ReportReader *reader, const char *word) {
    const bool found = !strncmp(reader->at, word, strlen(word));
    reader->at += found ? strlen(word) : 0;
    return found;
}

// NO_INDEX at the end of the line, or if the symbol is none of them.
static uint32_t take_symbol(ReportReader *reader, const NameIndex *symbols) {
    if (!take_word(reader, " "))
        return NO_INDEX;
    const size_t length = strcspn(reader->at, " \n");
    const uint32_t found = name_index_find(symbols, reader->at, length);
    reader->at += found == NO_INDEX ? 0 : length;
    return found;
}

static double take_number(ReportReader *reader, double if_absent) {
    if (!take_word(reader, " ") || *reader->at == '\n')
        return if_absent;
    char *end;
    const double number = strtod(reader->at, &end);
    reader->at = end;
    return number;
}

// In the plain dialect what the case gives is no answer, and a conflict is two values.
static void add_plain_value(Response *response, Reply *reply, Datum datum) {
    if (datum_is_known(reply->datum) &&
        (reply->datum.value != datum.value || reply->datum.number != datum.number))
        response->conflict = reply->conflict = true;
    reply->datum = reply->conflict ? UNKNOWN_DATUM : datum;
}

static void read_answer(ReportReader *reader, Response *response, uint32_t output) {
    const Plan *plan = reader->trial->plan;
    const Attribute *attribute = attribute_at(plan->system, plan->outputs.items[output]);
    Reply *reply = &response->replies[output];
    const double value = take_number(reader, NAN);
    const Datum datum = isnan(value) ? UNKNOWN_DATUM
                        : attribute->kind == ATTRIBUTE_NUMBER
                            ? (Datum){.number = value}
                            : (Datum){.value = (uint32_t)value - 1};
    const bool conflict = take_number(reader, 0) != 0;
    if (reader->base->is_plain) {
        add_plain_value(response, reply, datum);
        return;
    }
    reader->answers++;
    reply->datum = datum;
    reply->conflict = conflict;
    reply->weight = (uint64_t)take_number(reader, 0);
    const double certainty = take_number(reader, NAN);
    reply->certainty = datum_is_known(datum) ? certainty : NAN;
    for (uint32_t leaf = 0; reply->probabilities && leaf < attribute->leaf_count; leaf++)
        reply->probabilities[leaf] = take_number(reader, NAN);
}

static void finish_case(ReportReader *reader, Response *response) {
    const IndexList *outputs = &reader->trial->plan->outputs;
    for (uint32_t i = 0; reader->base->is_plain && i < outputs->count; i++) {
        const Datum given = trial_datum(reader->trial, reader->row, outputs->items[i]);
        if (datum_is_known(given))
            add_plain_value(response, &response->replies[i], given);
    }
    response->answered = reader->base->is_plain || reader->answers == outputs->count;
    reader->answers = 0;
    reader->row++;
}

static bool read_line(ReportReader *reader) {
    Response *response = &reader->trial->responses[reader->row];
    uint32_t index;
    if (take_word(reader, "warning: "))
        reader->at += strcspn(reader->at, "\n");
    else if (take_word(reader, "answer") &&
             (index = take_symbol(reader, &reader->outputs)) != NO_INDEX)
        read_answer(reader, response, index);
    else if (take_word(reader, "fired"))
        while ((index = take_symbol(reader, &reader->rules)) != NO_INDEX)
            trial_fired(response, index);
    else if (take_word(reader, "conflict"))
        response->conflict = true;
    else if (take_word(reader, "done"))
        finish_case(reader, response);
    return take_word(reader, "\n");
}

static bool read_report(Trial *trial, const ClipsBase *base, const char *output) {
    ReportReader reader = {trial, base, .at = output};
    for (uint32_t i = 0; i < trial->plan->outputs.count; i++) {
        const char *slot = base->attributes[trial->plan->outputs.items[i]].slot;
        name_index_add(&reader.outputs, base->pool, slot, strlen(slot), i);
    }
    for (uint32_t r = 0; r < base->system->rules.count; r++)
        name_index_add(&reader.rules, base->pool, base->rules[r], strlen(base->rules[r]), r);
    if (base->pool->failed)
        return report_out_of_memory(trial->diagnostics);
    while (*reader.at && reader.row < trial->cases->count) {
        const char *line = reader.at;
        if (!read_line(&reader))
            return report_error(trial->diagnostics, NOWHERE,
                                "the target wrote no answer but: %.400s", line);
    }
    return true;
}

bool verify_clips(Trial *trial) {
    ClipsBase base;
    Text output = {0};
    trial->engine = "CLIPS";
    trial->gives_probabilities = trial->lists_rules = !trial->settings.dialect;
    const bool ran =
        (clips_base_build(&base, &trial->settings) || report_out_of_memory(trial->diagnostics)) &&
        trial_emit(trial, emit_clips, "model.clp", NULL) && write_driver(trial, &base) &&
        write_cases(trial, &base) &&
        trial_run(trial, (const char *[]){"clips", "-f2", "driver.bat", NULL}, NULL, &output) &&
        has_no_error(trial, text_string(&output)) &&
        read_report(trial, &base, text_string(&output));
    clips_base_free(&base);
    text_free(&output);
    return ran;
}
