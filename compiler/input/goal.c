#include "compiler/input/goal.h"

#include "compiler/input/language/validity.h"
#include "runtime/flag.h"
#include "support/matcher.h"

typedef struct GoalReader {
    Pool pool;
    Text scratch;
    NameMatcher attributes;
    RuleSystem *system;
    Location where;
    Diagnostics *diagnostics;
} GoalReader;

static uint32_t match(GoalReader *reader, const NameMatcher *matcher, const char *text,
                      size_t length) {
    return is_plain_text(text, length) ? matcher_find(matcher, &reader->scratch, text, length)
                                       : NO_INDEX;
}

static bool has_memory(const GoalReader *reader) {
    return !(reader->pool.failed || reader->scratch.failed || reader->system->pool.failed) ||
           report_out_of_memory(reader->diagnostics);
}

// Where the name ends: at a '=', or with the text. NULL for a list. A name may itself hold a comma
// or an equals sign, so the longest reading is tried first.
static const char *end_of_name(GoalReader *reader, const char *goal) {
    for (size_t end = strlen(goal) + 1; end--; end = length_through(goal, end, '='))
        if (match(reader, &reader->attributes, goal, end) != NO_INDEX)
            return goal + end;
    return strchr(goal, '=');
}

static bool read_value(GoalReader *reader, const Attribute *goal, const char *text,
                       uint32_t *value) {
    NameMatcher values = {0};
    for (uint32_t v = 0; v < goal->values.count; v++)
        matcher_add(&values, &reader->pool, &reader->scratch, goal->values.items[v].name, v);
    Datum datum = {.value = match(reader, &values, text, strlen(text))};
    if (!datum_is_known(datum))
        datum.value = flag_value_named(goal, text);
    const bool ok = has_memory(reader) &&
                    (datum_is_known(datum) ||
                     require_datum(goal, text, &datum, reader->where, reader->diagnostics));
    *value = datum.value;
    return ok;
}

static bool read_goal(GoalReader *reader, const char *goal, uint32_t *value) {
    RuleSystem *system = reader->system;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        matcher_add(&reader->attributes, &reader->pool, &reader->scratch,
                    attribute_at(system, a)->name, a);
    StringList names = {0};
    const char *end = end_of_name(reader, goal);
    if (end)
        (void)LIST_PUSH(&reader->pool, &names,
                        pool_string(&reader->pool, goal, (size_t)(end - goal)));
    else
        split_list(&reader->pool, goal, &names);
    IndexList goals = {0};
    for (uint32_t i = 0; has_memory(reader) && i < names.count; i++) {
        uint32_t attribute =
            match(reader, &reader->attributes, names.items[i], strlen(names.items[i]));
        if (attribute == NO_INDEX && has_memory(reader))
            attribute =
                require_attribute(system, names.items[i], reader->where, reader->diagnostics);
        if (attribute == NO_INDEX)
            return false;
        (void)LIST_PUSH(&system->pool, &goals, attribute);
    }
    if (!has_memory(reader))
        return false;
    if (goals.count == 0)
        return report_error(reader->diagnostics, reader->where,
                            "--goal needs the name of an attribute");
    return (!end || !*end ||
            read_value(reader, attribute_at(system, goals.items[0]), end + 1, value)) &&
           set_goals(system, &goals, reader->where, reader->diagnostics);
}

bool problem_apply_goal(Problem *problem, Location where, Diagnostics *diagnostics) {
    problem->goal_value = NO_INDEX;
    GoalReader reader = {.system = &problem->system, .where = where, .diagnostics = diagnostics};
    const bool ok =
        !problem->options.goal || read_goal(&reader, problem->options.goal, &problem->goal_value);
    text_free(&reader.scratch);
    pool_free(&reader.pool);
    return ok;
}
