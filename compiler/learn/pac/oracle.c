// The protocol for programs is in docs/pac.md: a JSON object on a line, answered by yes or no.
#include "compiler/learn/pac/oracle.h"

#include "runtime/flag.h"
#include "runtime/phrase.h"
#include "support/json.h"

static bool start_program(Oracle *oracle) {
    PacTask *task = oracle->task;
    const Options *options = &task->problem->options;
    StringList words = {0};
    if (!process_split(options->oracle_program, &task->pool, &words, task->diagnostics))
        return false;
    if (!words.count)
        return report_error(task->diagnostics, NOWHERE, "--oracle-program names no program");
    if (!LIST_PUSH(&task->pool, &words, NULL))
        return report_out_of_memory(task->diagnostics);
    const Program program = {.arguments = words.items, .timeout = options->oracle_timeout};
    return process_start(&oracle->process, &program, task->diagnostics);
}

// An expert's answers are kept by default, beside the input.
static const char *answers_path(PacTask *task) {
    const Problem *problem = task->problem;
    if (problem->options.answers || problem->options.oracle || problem->options.oracle_program ||
        !problem->files.count || strcmp(problem->files.items[0], "-") == 0)
        return problem->options.answers;
    return pool_format(&task->pool, "%s.answers", problem->files.items[0]);
}

bool oracle_open(Oracle *oracle, PacTask *task) {
    const Options *options = &task->problem->options;
    oracle->task = task;
    if (options->oracle && options->oracle_program)
        return report_error(task->diagnostics, NOWHERE,
                            "give --oracle or --oracle-program, not both");
    const bool expert = !options->oracle && !options->oracle_program;
    if (expert && !task->diagnostics->on_question)
        return report_error(task->diagnostics, NOWHERE,
                            "the dnf method needs an oracle: give --oracle or --oracle-program");
    const char *path = answers_path(task);
    if (task->pool.failed)
        return report_out_of_memory(task->diagnostics);
    if (path && !answers_open(&oracle->answers, path, task->diagnostics))
        return false;
    if (expert && path)
        report_summary(task->diagnostics, "Your answers are kept in %s, and not asked for again.",
                       path);
    if (expert)
        return true;
    return options->oracle ? rule_oracle_start(&oracle->rules, task) : start_program(oracle);
}

void oracle_close(Oracle *oracle) {
    rule_oracle_free(&oracle->rules);
    process_stop(&oracle->process);
    answers_close(&oracle->answers);
    text_free(&oracle->line);
    text_free(&oracle->reply);
}

static json_t *datum_json(const Attribute *attribute, Datum datum) {
    if (!datum_is_known(datum))
        return json_null();
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return attribute->is_date ? json_string(date_text(datum.number).text)
                                  : json_real(datum.number);
    const uint32_t truth = flag_true_value(attribute);
    return truth == NO_INDEX ? json_string(attribute->values.items[datum.value].name)
                             : json_boolean(datum.value == truth);
}

// With sorted keys, so that kept answers outlive a change in the order of the columns.
static bool add_case_json(Text *text, const PacTask *task, const Datum *data) {
    json_t *object = json_object();
    bool ok = object != NULL;
    for (uint32_t a = 0; ok && a < task->system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(task->system, a);
        ok = !task->describes[a] ||
             json_object_set_new(object, attribute->name, datum_json(attribute, data[a])) == 0;
    }
    ok = ok && json_dump_callback(object, json_into_text, text, JSON_SORT_KEYS) == 0;
    json_decref(object);
    return ok && !text->failed;
}

static bool ask_program(Oracle *oracle, const char *object, bool *yes) {
    Diagnostics *diagnostics = oracle->task->diagnostics;
    if (!process_ask(&oracle->process, object, NULL, diagnostics) ||
        !process_ask(&oracle->process, "\n", text_clear(&oracle->reply), diagnostics))
        return false;
    const uint32_t truth = flag_reply_truth(text_string(&oracle->reply));
    *yes = truth == VALUE_TRUE;
    return truth != NO_INDEX ||
           report_error(diagnostics, NOWHERE, "the oracle program answered '%.60s', not yes or no",
                        text_string(&oracle->reply));
}

static bool ask_expert(Oracle *oracle, const Datum *data, bool *yes) {
    const PacTask *task = oracle->task;
    Diagnostics *diagnostics = task->diagnostics;
    const Condition goal = pac_task_condition(task, true);
    Text *question = text_clear(&oracle->reply);
    text_add(question, "Given ");
    const size_t before = question->length;
    phrase_case(question, task->system, data);
    text_add(question, question->length == before ? "nothing: " : ": ");
    phrase_condition(question, task->system, &goal);
    text_add(question, "?");
    if (question->failed)
        return report_out_of_memory(diagnostics);
    return diagnostics->on_question(diagnostics->context, text_string(question), yes) ||
           report_error(diagnostics, NOWHERE, "no answer came%s",
                        oracle->answers.path ? "; the same command will go on from here" : "");
}

bool oracle_ask(Oracle *oracle, const Datum *data, bool *yes) {
    const PacTask *task = oracle->task;
    // The goal, a tab and the case: how the file of answers knows the question.
    Text *line = text_clear(&oracle->line);
    size_t object = 0;
    if (oracle->answers.path || !oracle->rules.engine) {
        const Condition goal = pac_task_condition(task, true);
        phrase_condition(line, task->system, &goal);
        text_add(line, "\t");
        object = line->length;
        if (!add_case_json(line, task, data))
            return report_out_of_memory(task->diagnostics);
        const uint32_t kept = answers_find(&oracle->answers, line->bytes);
        if (kept != NO_INDEX) {
            *yes = kept == VALUE_TRUE;
            oracle->recalled++;
            return true;
        }
    }
    oracle->calls++;
    if (oracle->rules.engine)
        *yes = rule_oracle_accepts(&oracle->rules, task->system, data);
    else if (!(oracle->process.id ? ask_program(oracle, line->bytes + object, yes)
                                  : ask_expert(oracle, data, yes)))
        return false;
    return !oracle->answers.path ||
           answers_add(&oracle->answers, line->bytes, *yes, task->diagnostics);
}
