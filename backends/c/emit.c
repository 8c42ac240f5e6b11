// The C back end: a typed header, and a source with the smallest engine that the rules need.
#include "backends/c/numbers.h"
#include "backends/c/syntax.h"
#include "runtime/item.h"
#include "runtime/phrase.h"
#include "support/random.h"

#include <inttypes.h>

// Headers that earlier versions wrote are known by these words too, so they must not change.
#define SIGNATURE "compiled by Charade. To change them,"

bool c_wrote_header(const char *line) {
    int end = 0;
    sscanf(line, "// %*[0-9] rule%*[s ]" SIGNATURE "%n", &end);
    return end > 0;
}

static void fill_banner(CModel *model) {
    const uint32_t count = model->system->rules.count;
    Text *lines = text_clear(&model->phrase);
    text_format(lines,
                "%u rule%s " SIGNATURE " edit their source and compile it again.\n"
                "Freestanding C99: no heap, no library calls and no mutable globals.\n\n",
                count, plural(count));
    const size_t length = lines->length;
    phrase_controls(lines, model->system);
    if (length && lines->length == length)
        lines->bytes[--lines->length] = '\0';
    c_add_comment(form_field(&model->form, "@banner@"), "", text_string(lines));
}

// Only the plain form runs a list, and a table of rules has no points.
static void fill_engine(CModel *model, const Emission *emission) {
    bool is_plain = emission->dialect || !model->system->rules.count, has_points = false;
    LIST_FOR_EACH (const Rule, rule, &model->system->rules) {
        is_plain |= rule->kind == RULE_LIST;
        has_points |= rule->points > 0;
    }
    if (!is_plain && c_fill_masks(model))
        return;
    if (is_plain || has_points)
        c_fill_plain(model);
    else
        c_fill_program(model);
}

// Two files cannot be replaced in one step, so the source checks that the header is its own.
static void fill_fingerprint(CModel *model) {
    Text *fingerprint = form_field(&model->form, "@fingerprint@");
    form_fill(&model->form, backends_c_model_h_in, text_clear(&model->phrase));
    Random digest = {0};
    for (size_t i = 0; i < model->phrase.length; i++)
        digest.state = random_bits(&digest) ^ (uint8_t)model->phrase.bytes[i];
    text_format(fingerprint, "0x%016" PRIX64, digest.state);
}

static bool write_files(CModel *model, const Emission *emission) {
    Form *form = &model->form;
    fill_banner(model);
    c_fill_interface(model);
    if (!c_fill_certainty(model))
        return false;
    fill_engine(model, emission);
    if (emission->with_main)
        c_fill_main(model);
    form_fill(form, backends_c_certainty_c_in, form_field(form, "@certainty@"));
    form_fill(form, backends_c_support_c_in, form_field(form, "@support@"));
    if (emission->header) {
        text_format(form_field(form, "@header_name@"), "%s.h", emission->stem);
        fill_fingerprint(model);
    } else {
        form_fill(form, backends_c_model_h_in, form_field(form, "@header@"));
    }
    return !model->pool->failed && !model->phrase.failed &&
           (!emission->header || form_write(form, backends_c_model_h_in, emission->header)) &&
           form_write(form, backends_c_model_c_in, emission->out);
}

bool emit_c(const Emission *emission) {
    if (emission->header && (strpbrk(emission->stem, "\"\\\n\r") || strstr(emission->stem, "??")))
        return report_error(emission->diagnostics, NOWHERE,
                            "C cannot include a file named '%s.h'; choose another name",
                            emission->stem);
    if (!emission->system->attributes.count)
        return report_error(emission->diagnostics, NOWHERE, "there is no attribute to compile");
    if (emission->dialect && strcmp(emission->dialect, "plain") != 0)
        return report_error(emission->diagnostics, NOWHERE, "C has no dialect '%s', only plain",
                            emission->dialect);
    if (emission->with_main && system_reads_baskets(emission->system))
        return report_error(emission->diagnostics, NOWHERE,
                            "--main reads a column for each attribute, and these rules state "
                            "'option baskets'; use 'charade run', or fill in a case yourself");
    if (!c_check_numbers(emission))
        return false;
    CModel model;
    Diagnostics *diagnostics = emission->diagnostics;
    bool done = c_model_build(&model, emission) || report_out_of_memory(diagnostics);
    if (done)
        c_fill_numbers(&model);
    done = done && c_fill_formulas(&model, diagnostics) &&
           (write_files(&model, emission) || report_out_of_memory(diagnostics));
    c_model_free(&model);
    return done;
}
