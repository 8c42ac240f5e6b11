// Runs the generated query in the sqlite3 shell, on a table of the cases.
// Numbers go in and come out as exact binary fractions, so only the query's own are parsed.
#include "backends/sql/query.h"
#include "compiler/verify/trial.h"
#include "support/number.h"

#include <jansson.h>
#include <stdlib.h>

static bool is_input(const SqlQuery *query, uint32_t attribute) {
    return query->flow.plan.attributes[attribute].tests.count &&
           !system_is_goal(query->flow.plan.system, attribute);
}

static void add_datum(Text *script, Trial *trial, uint32_t attribute, Datum datum) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    if (!datum_is_known(datum)) {
        text_add(script, "NULL");
    } else if (declared->kind != ATTRIBUTE_NUMBER) {
        sql_string(script, trial_value_name(trial, attribute, datum), false);
    } else if (declared->is_date) {
        text_format(script, "'%s'", date_text(datum.number).text);
    } else {
        uint64_t bits = 0;
        memcpy(&bits, &datum.number, sizeof bits);
        text_format(script, "ieee754_from_blob(x'%016llx')", (unsigned long long)bits);
    }
}

// The table has no column for a goal, so a query that read one would fail.
static void add_table(Text *script, Trial *trial, const SqlQuery *query) {
    const uint32_t attribute_count = trial->plan->system->attributes.count;
    text_add(script, "BEGIN;\nCREATE TABLE cases (\"row of the case, counted from 0\"");
    for (uint32_t attribute = 0; attribute < attribute_count; attribute++)
        if (is_input(query, attribute))
            text_format(script, ", %s", query->inputs[attribute]);
    text_add(script, ");\n");
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        text_format(script, "INSERT INTO cases VALUES (%u", row);
        for (uint32_t attribute = 0; attribute < attribute_count; attribute++) {
            if (!is_input(query, attribute))
                continue;
            text_add(script, ", ");
            add_datum(script, trial, attribute, examples_datum(trial->cases, row, attribute));
        }
        text_add(script, ");\n");
    }
    text_add(script, "COMMIT;\n");
}

static const char *name_or(const SqlQuery *query, const Node *node, const char *otherwise) {
    return node ? query->columns[node->id].name : otherwise;
}

// A line for each case: row|conflict|, then for each output [answer, conflict, weight]| in JSON,
// and if it has them, its certainty| and each probability|.
static void add_report(Text *script, const SqlQuery *query) {
    const Flow *flow = &query->flow;
    text_format(script, "SELECT \"row of the case, counted from 0\", %s IS NOT NULL",
                name_or(query, flow->conflict, "NULL"));
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        const Attribute *attribute = attribute_at(flow->plan.system, flow->plan.outputs.items[i]);
        const char *answer = name_or(query, output->answer, "");
        if (attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date)
            text_format(script, ",\n  json_array(nullif(hex(ieee754_to_blob(%s)), '')", answer);
        else
            text_format(script, ",\n  json_array(%s", answer);
        text_format(script, ", %s, iif(%s IS NULL, 0, %s))", name_or(query, output->conflict, "0"),
                    name_or(query, output->decided, "NULL"), name_or(query, output->weight, "0"));
        if (!output->probabilities || !output->certainty)
            continue;
        text_format(script, ", %s", name_or(query, output->certainty, ""));
        for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++)
            text_format(script, ", %s", name_or(query, output->probabilities[leaf], ""));
    }
    text_add(script, "\nFROM answers;\n");
}

static bool read_datum(Trial *trial, uint32_t attribute, const char *text, Datum *datum) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    if (declared->kind != ATTRIBUTE_NUMBER)
        return trial_parse_datum(trial, attribute, text, datum);
    *datum = (Datum){0};
    if (declared->is_date)
        return date_parse(text, strlen(text), &datum->number);
    const uint64_t bits = strtoull(text, NULL, 16);
    memcpy(&datum->number, &bits, sizeof bits);
    return true;
}

static bool read_probability(const char **at, double *probability) {
    if (*(*at)++ != '|')
        return false;
    const size_t length = strcspn(*at, "|\n");
    *at += length;
    return !length || number_parse(*at - length, length, probability);
}

static bool read_reply(Trial *trial, uint32_t attribute, const char **at, Reply *reply) {
    json_error_t error;
    json_t *fields = **at == '|' ? json_loads(*at + 1, JSON_DISABLE_EOF_CHECK, &error) : NULL;
    if (!fields)
        return false;
    *at += 1 + error.position;
    const char *answer = json_string_value(json_array_get(fields, 0));
    reply->conflict = json_integer_value(json_array_get(fields, 1));
    reply->weight = (uint64_t)json_integer_value(json_array_get(fields, 2));
    bool read = !answer || read_datum(trial, attribute, answer, &reply->datum);
    json_decref(fields);
    if (!reply->probabilities)
        return read;
    read = read && read_probability(at, &reply->certainty);
    for (uint32_t leaf = 0; leaf < attribute_at(trial->plan->system, attribute)->leaf_count; leaf++)
        read = read && read_probability(at, &reply->probabilities[leaf]);
    return read;
}

static bool read_verdict(Trial *trial, const char **at) {
    char *end = NULL;
    const unsigned long row = strtoul(*at, &end, 10);
    if (*end != '|' || row >= trial->cases->count || trial->responses[row].answered)
        return false;
    Response *response = &trial->responses[row];
    response->answered = true;
    response->conflict = strtoul(end + 1, &end, 10);
    *at = end;
    for (uint32_t i = 0; i < trial->plan->outputs.count; i++)
        if (!read_reply(trial, trial->plan->outputs.items[i], at, &response->replies[i]))
            return false;
    return *(*at)++ == '\n';
}

static bool run_query(Trial *trial, const SqlQuery *query) {
    static const char *const arguments[] = {"sqlite3",   "-batch",   "-bail", "-init",
                                            "/dev/null", ":memory:", NULL};
    Text script = {0}, output = {0};
    add_table(&script, trial, query);
    text_add(&script, "CREATE TABLE answers AS\n");
    text_add_bytes(&script, query->text.bytes, query->text.length);
    add_report(&script, query);
    bool done = trial_write(trial, "trial.sql", &script) &&
                trial_run(trial, arguments, "trial.sql", &output);
    for (const char *at = text_string(&output); done && *at;) {
        const char *line = at;
        if (!read_verdict(trial, &at))
            done = report_error(trial->diagnostics, NOWHERE, "sqlite3 answered: %.*s",
                                (int)strcspn(line, "\n"), line);
    }
    text_free(&script);
    text_free(&output);
    return done;
}

bool verify_sql(Trial *trial) {
    Emission settings = trial->settings;
    if (settings.dialect && !strcmp(settings.dialect, "spark"))
        return report_error(trial->diagnostics, NOWHERE,
                            "verify runs SQL in SQLite, which does not speak Spark's dialect");
    settings.table = "cases";
    trial->engine = "SQLite";
    trial->gives_probabilities = true;
    SqlQuery query;
    const bool done = sql_query_build(&query, &settings) && run_query(trial, &query);
    sql_query_free(&query);
    return done;
}
