// Models: making them, and what they declare.
#include "compiler/library/library.h"

#include "compiler/input/load.h"
#include "compiler/learn/learn.h"
#include "compiler/learn/withhold.h"
#include "compiler/problem/lookup.h"
#include "runtime/phrase.h"
#include "support/matcher.h"

#include <stdlib.h>

void charade_model_free(charade_model *model) {
    if (!model)
        return;
    plan_free(&model->plan);
    problem_free(&model->problem);
    free(model);
}

// NULL, and reported, when memory ran out.
static charade_model *begin_model(charade_session *session) {
    Diagnostics *diagnostics = session_enter(session);
    charade_model *model = calloc(1, sizeof *model);
    if (model)
        model->problem.options = session->options;
    else
        report_out_of_memory(diagnostics);
    return model;
}

// Lets go of all that points to the caller's memory or the session's.
static charade_status end_model(charade_session *session, charade_model *model, bool ok,
                                charade_model **result) {
    // Work that was stopped may have been cut short with no failure.
    ok = ok && !session->watch.stopped;
    if (ok) {
        problem_drop_examples(&model->problem);
        model->problem.options = options_default();
        model->problem.added_table = (Input){0};
        model->mentioned = system_mentions(&model->problem.system, &model->problem.system.pool);
        ok = (model->mentioned && plan_build(&model->plan, &model->problem.system)) ||
             report_out_of_memory(&session->diagnostics);
    }
    if (!ok)
        charade_model_free(model);
    *result = ok ? model : NULL;
    return session_leave(session, ok, CHARADE_FAILED);
}

static charade_status end_learning(charade_session *session, charade_model *model, bool loaded,
                                   charade_model **result) {
    const bool ok = loaded && learn(&model->problem, &session->diagnostics) &&
                    withhold_unnamed_values(&model->problem, &session->diagnostics);
    return end_model(session, model, ok, result);
}

charade_status charade_learn(charade_session *session, const char *name, const void *bytes,
                             size_t length, charade_model **model) {
    charade_model *made = begin_model(session);
    if (made)
        made->problem.will_learn = made->problem.may_stream = true;
    const bool loaded =
        made &&
        problem_load(&made->problem, (Input){.path = name, .bytes = bytes, .length = length},
                     input_format(name, INPUT_CSV), &session->diagnostics);
    return end_learning(session, made, loaded, model);
}

charade_status charade_learn_columns(charade_session *session, const charade_column *columns,
                                     size_t column_count, size_t row_count, charade_model **model) {
    charade_model *made = begin_model(session);
    const bool loaded = made && columns_read(&made->problem, columns, column_count, row_count,
                                             &session->diagnostics);
    return end_learning(session, made, loaded, model);
}

charade_status charade_learn_frame(charade_session *session, const charade_frame *frame,
                                   const char *name, const void *bytes, size_t length,
                                   charade_model **model) {
    charade_model *made = begin_model(session);
    const Input description = {.path = name, .bytes = bytes, .length = length};
    if (made) {
        made->problem.will_learn = true;
        made->problem.added_table = name ? frame_input(frame) : (Input){0};
    }
    const bool loaded =
        made && problem_load(&made->problem, name ? description : frame_input(frame),
                             name ? INPUT_CHARADE : INPUT_CSV, &session->diagnostics);
    return end_learning(session, made, loaded, model);
}

charade_status charade_load(charade_session *session, const char *name, const void *bytes,
                            size_t length, charade_model **model) {
    charade_model *made = begin_model(session);
    const InputFormat format = input_format(name, INPUT_CHARADE);
    // A goal that was set for learning another model says nothing about this one.
    if (made)
        made->problem.options = options_default();
    const bool ok =
        made && require_rules(name, format, &session->diagnostics) &&
        problem_load(&made->problem, (Input){.path = name, .bytes = bytes, .length = length},
                     format, &session->diagnostics);
    return end_model(session, made, ok, model);
}

bool model_copy_problem(Problem *copy, charade_session *session, const charade_model *model) {
    *copy = (Problem){.options = session->options, .goal_value = NO_INDEX};
    bool ok = system_copy(&copy->system, &model->problem.system) &&
              examples_widen(&copy->examples, &copy->system);
    LIST_FOR_EACH (const char *, file, &model->problem.files)
        ok = ok && LIST_PUSH(&copy->system.pool, &copy->files, *file);
    const char *examples = session->options.examples;
    ok = ok && (!examples || LIST_PUSH(&copy->system.pool, &copy->files, examples));
    return ok || report_out_of_memory(&session->diagnostics);
}

bool adopt_settings(Options *options, const RuleSystem *system, const charade_frame *frame,
                    Diagnostics *diagnostics) {
    LIST_FOR_EACH (const Setting, setting, &system->settings) {
        const OptionSpec *spec = option_named(setting->name);
        if (spec && (spec->scope & FOR_FILES) && !option_is_given(options, spec) &&
            !option_set(options, spec, setting->value, NOWHERE, diagnostics))
            return false;
    }
    // A frame has a column for each item, and the host keeps what it likes.
    if (frame) {
        options->baskets = false;
        options->keep = NULL;
    }
    return true;
}

static double stated_count(uint32_t count) {
    return count == UNCOUNTED ? NAN : (double)count;
}

charade_status charade_rule_at(charade_session *session, const charade_model *model, uint32_t index,
                               charade_rule *rule) {
    Diagnostics *diagnostics = session_enter(session);
    const RuleSystem *system = &model->problem.system;
    if (index >= system->rules.count)
        return session_leave(session, report_error(diagnostics, NOWHERE, "there is no such rule"),
                             CHARADE_BAD_CALL);
    const Rule *own = &system->rules.items[index];
    text_free(&session->premise);
    text_free(&session->conclusion);
    phrase_conditions(&session->premise, system, own->premise, own->premise_count);
    phrase_conditions(&session->conclusion, system, own->conclusions, own->conclusion_count);
    *rule = (charade_rule){own->name,
                           rule_kind_name(own->kind),
                           text_string(&session->premise),
                           text_string(&session->conclusion),
                           rule_chains(own) ? NAN : own->certainty,
                           own->points ? (double)own->points : NAN,
                           stated_count(own->covers),
                           stated_count(own->correct)};
    const bool ok = !session->premise.failed && !session->conclusion.failed;
    return session_leave(session, ok || report_out_of_memory(diagnostics), CHARADE_FAILED);
}

uint32_t charade_rule_count(const charade_model *model) {
    return model->problem.system.rules.count;
}

uint32_t charade_attribute_count(const charade_model *model) {
    return model->problem.system.attributes.count;
}

// NULL when out of range.
static const Attribute *declaration(const charade_model *model, uint32_t attribute) {
    return attribute < charade_attribute_count(model)
               ? attribute_at(&model->problem.system, attribute)
               : NULL;
}

const char *charade_attribute_name(const charade_model *model, uint32_t attribute) {
    return declaration(model, attribute) ? declaration(model, attribute)->name : NULL;
}

uint32_t charade_find_attribute(const charade_model *model, const char *name) {
    return system_find_attribute(&model->problem.system, name);
}

uint32_t charade_value_count(const charade_model *model, uint32_t attribute) {
    return declaration(model, attribute) ? declaration(model, attribute)->values.count : 0;
}

const char *charade_value_name(const charade_model *model, uint32_t attribute, uint32_t value) {
    return value < charade_value_count(model, attribute)
               ? declaration(model, attribute)->values.items[value].name
               : NULL;
}

uint32_t charade_find_value(const charade_model *model, uint32_t attribute, const char *name) {
    return declaration(model, attribute)
               ? attribute_match_label(declaration(model, attribute), name)
               : CHARADE_NONE;
}

uint32_t charade_match_value(const charade_model *model, uint32_t attribute, const char *name) {
    const size_t length = strlen(name);
    if (!declaration(model, attribute) || !is_plain_text(name, length))
        return CHARADE_NONE;
    const uint32_t exact = attribute_find_value(declaration(model, attribute), name);
    Pool pool = {0};
    const uint32_t value = exact != NO_INDEX
                               ? exact
                               : lookup_value(declaration(model, attribute), name, length, &pool);
    pool_free(&pool);
    return value;
}

bool charade_is_date(const charade_model *model, uint32_t attribute) {
    return declaration(model, attribute) && declaration(model, attribute)->is_date;
}

bool charade_is_input(const charade_model *model, uint32_t attribute) {
    return declaration(model, attribute) && model->mentioned[attribute] &&
           !declaration(model, attribute)->formula &&
           !system_is_goal(&model->problem.system, attribute);
}

bool charade_has_certainty(const charade_model *model, uint32_t attribute) {
    return declaration(model, attribute) && model->plan.attributes[attribute].evidence.count;
}

bool charade_has_probabilities(const charade_model *model, uint32_t attribute) {
    return declaration(model, attribute) &&
           attribute_has_probabilities(declaration(model, attribute));
}

uint32_t charade_output(const charade_model *model, uint32_t position) {
    return position < model->plan.outputs.count ? model->plan.outputs.items[position]
                                                : CHARADE_NONE;
}
