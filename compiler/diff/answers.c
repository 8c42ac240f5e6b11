// The old system answers all the cases, and then the new one, which is compared as it goes.
#include "compiler/diff/diff.h"

#include "compiler/input/table/spool.h"
#include "compiler/run/stream.h"
#include "runtime/certainty.h"
#include "runtime/phrase.h"

#include <stdlib.h>

typedef struct Compared {
    const char *name;
    uint32_t attributes[SIDE_COUNT]; // NO_INDEX where it is not declared
} Compared;

typedef struct SideAnswer {
    Datum datum;
    double certainty;
} SideAnswer;

typedef struct Comparison {
    Diff *diff;
    AnswerDiff *found;
    Pool pool;
    Diagnostics *diagnostics;
    NameIndex warnings; // so that the second reading does not repeat them
    Side side;
    Plan plans[SIDE_COUNT];
    uint64_t case_counts[SIDE_COUNT];
    LIST(Compared) goals;
    LIST(SideAnswer) old_answers; // for each case, for each goal
    NameIndex transitions;
    Text key;
} Comparison;

static void relay_message(void *context, Severity severity, Location where, const char *message) {
    Comparison *comparison = context;
    const char *key = pool_format(&comparison->pool, "%u %s", where.line, message);
    if (key && name_index_find(&comparison->warnings, key, strlen(key)) != NO_INDEX)
        return;
    if (key)
        name_index_add(&comparison->warnings, &comparison->pool, key, strlen(key), 0);
    report(comparison->diagnostics, severity, where, "%s", message);
}

// The goals of both, or else all that is concluded on.
static void list_goals(Comparison *comparison) {
    const Diff *diff = comparison->diff;
    NameIndex listed = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const RuleSystem *system = diff_system(diff, side);
        const IndexList *goals =
            system->goals.count ? &system->goals : &comparison->plans[side].outputs;
        LIST_FOR_EACH (const uint32_t, goal, goals) {
            const char *name = attribute_at(system, *goal)->name;
            const Compared compared = {name,
                                       {system_find_attribute(diff_system(diff, SIDE_OLD), name),
                                        system_find_attribute(diff_system(diff, SIDE_NEW), name)}};
            if (name_index_find(&listed, name, strlen(name)) == NO_INDEX &&
                name_index_add(&listed, &comparison->pool, name, strlen(name), 0))
                (void)LIST_PUSH(&comparison->pool, &comparison->goals, compared);
        }
    }
}

// NULL if it is unknown. A number's text is put in `room`.
static const char *answer_text(const Comparison *comparison, Side side, const Compared *goal,
                               Datum datum, NumberText *room) {
    if (!datum_is_known(datum))
        return NULL;
    const Attribute *attribute =
        attribute_at(diff_system(comparison->diff, side), goal->attributes[side]);
    if (attribute->kind != ATTRIBUTE_NUMBER)
        return attribute->values.items[datum.value].name;
    *room = attribute_number_text(attribute, datum.number);
    return room->text;
}

// NULL when memory ran out. It keeps the texts of the answers.
static Transition *find_transition(Comparison *comparison, const char *goal,
                                   const char *const *answers) {
    Pool *pool = &comparison->diff->pool;
    AnswerDiff *found = comparison->found;
    Text *key = text_clear(&comparison->key);
    const char *const parts[] = {goal, answers[SIDE_OLD], answers[SIDE_NEW]};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_add_bytes(key, parts[i] ? parts[i] : "", (parts[i] ? strlen(parts[i]) : 0) + 1);
    const uint32_t index = name_index_find(&comparison->transitions, text_string(key), key->length);
    if (index != NO_INDEX)
        return &found->transitions.items[index];
    const char *copy = key->failed ? NULL : pool_copy(pool, key->bytes, key->length, 1);
    if (!copy)
        return NULL;
    const char *old = copy + strlen(copy) + 1, *new = old + strlen(old) + 1;
    return LIST_PUSH(pool, &found->transitions,
                     (Transition){copy, {*old ? old : NULL, *new ? new : NULL}, 0}) &&
                   name_index_add(&comparison->transitions, &comparison->pool, copy, key->length,
                                  found->transitions.count - 1)
               ? &found->transitions.items[found->transitions.count - 1]
               : NULL;
}

static const char *const *copy_cells(Pool *pool, const char *const *cells, uint32_t count) {
    const char **copy = POOL_NEW(pool, const char *, count);
    for (uint32_t i = 0; copy && i < count; i++)
        copy[i] = cells ? pool_string(pool, cells[i], strlen(cells[i])) : "";
    return copy;
}

static SideAnswer answer_of(const Comparison *comparison, const Compared *goal,
                            const Outcome *outcome) {
    const uint32_t attribute = goal->attributes[comparison->side];
    if (attribute == NO_INDEX)
        return (SideAnswer){UNKNOWN_DATUM, NAN};
    const Answer *answer = &outcome->answers[attribute];
    return (SideAnswer){answer->datum, as_printed(answer_certainty(answer))};
}

static void compare_case(Comparison *comparison, const AnsweredCase *item) {
    Pool *pool = &comparison->diff->pool;
    AnswerDiff *found = comparison->found;
    const SideAnswer *old =
        comparison->old_answers.items + found->cases++ * comparison->goals.count;
    bool changed = false, certainty_changed = false;
    for (uint32_t i = 0; i < comparison->goals.count; i++) {
        const Compared *goal = &comparison->goals.items[i];
        const SideAnswer new = answer_of(comparison, goal, item->outcome);
        NumberText room[SIDE_COUNT];
        const char *const answers[] = {
            answer_text(comparison, SIDE_OLD, goal, old[i].datum, room),
            answer_text(comparison, SIDE_NEW, goal, new.datum, room + 1)};
        if (answers[0] && answers[1] ? !strcmp(answers[0], answers[1]) : answers[0] == answers[1]) {
            certainty_changed |= answers[0] && old[i].certainty != new.certainty;
            continue;
        }
        changed = true;
        Transition *transition = find_transition(comparison, goal->name, answers);
        if (!transition)
            return;
        transition->count++;
        const AnswerChange change = {found->cases,
                                     item->where,
                                     copy_cells(pool, item->kept, found->kept.count),
                                     goal->name,
                                     {transition->answers[SIDE_OLD], transition->answers[SIDE_NEW]},
                                     {old[i].certainty, new.certainty}};
        (void)LIST_PUSH(pool, &found->changes, change);
    }
    found->changed += changed;
    found->certainty_changed += certainty_changed && !changed;
}

static bool note_kept(void *context, uint32_t worker_count, StringList kept) {
    (void)worker_count;
    Comparison *comparison = context;
    Pool *pool = &comparison->diff->pool;
    for (uint32_t i = 0; comparison->side == SIDE_OLD && i < kept.count; i++)
        (void)LIST_PUSH(pool, &comparison->found->kept, pool_format(pool, "%s", kept.items[i]));
    return !pool->failed;
}

static void take_case(void *context, uint32_t worker, const AnsweredCase *item) {
    (void)worker;
    Comparison *comparison = context;
    const uint64_t number = ++comparison->case_counts[comparison->side];
    if (comparison->side == SIDE_OLD) {
        LIST_FOR_EACH (const Compared, goal, &comparison->goals)
            (void)LIST_PUSH(&comparison->pool, &comparison->old_answers,
                            answer_of(comparison, goal, item->outcome));
    } else if (number <= comparison->case_counts[SIDE_OLD] && !comparison->pool.failed) {
        compare_case(comparison, item);
    }
}

static bool answer_all(Comparison *comparison, Side side, Input input) {
    Problem *problem = comparison->diff->problems[side];
    Diagnostics relay = {.on_message = relay_message, .context = comparison};
    const CaseStream stream = {
        &comparison->plans[side], &problem->options, &relay, comparison, note_kept, take_case,
        .in_order = true};
    comparison->side = side;
    return !comparison->pool.failed && stream_file(&stream, problem, input);
}

static int compare_transitions(const void *left, const void *right) {
    const Transition *a = left, *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    int order = strcmp(a->goal, b->goal);
    for (Side side = 0; !order && side < SIDE_COUNT; side++)
        order = strcmp(a->answers[side] ? a->answers[side] : "",
                       b->answers[side] ? b->answers[side] : "");
    return order;
}

static bool compare_answers(Comparison *comparison, Input input) {
    if (!comparison->found ||
        !plan_build(&comparison->plans[SIDE_OLD], diff_system(comparison->diff, SIDE_OLD)) ||
        !plan_build(&comparison->plans[SIDE_NEW], diff_system(comparison->diff, SIDE_NEW)))
        return report_out_of_memory(comparison->diagnostics);
    list_goals(comparison);
    if (!answer_all(comparison, SIDE_OLD, input) || !answer_all(comparison, SIDE_NEW, input))
        return false;
    if (comparison->case_counts[SIDE_OLD] != comparison->case_counts[SIDE_NEW])
        return report_error(comparison->diagnostics, (Location){.file = input.path},
                            "the two systems do not find the same number of cases here");
    AnswerDiff *found = comparison->found;
    if (found->transitions.count)
        qsort(found->transitions.items, found->transitions.count, sizeof(Transition),
              compare_transitions);
    return true;
}

bool diff_answers(Diff *diff, const char *path, Diagnostics *diagnostics) {
    diff->answers = POOL_NEW(&diff->pool, AnswerDiff, 1);
    Comparison comparison = {.diff = diff, .found = diff->answers, .diagnostics = diagnostics};
    Input input = {.path = path};
    bool rereadable;
    bool ok = spool_input(&input, &rereadable, diagnostics) && compare_answers(&comparison, input);
    if (comparison.pool.failed || diff->pool.failed || comparison.key.failed)
        ok = report_out_of_memory(diagnostics);
    if (input.copy)
        fclose(input.copy);
    for (Side side = 0; side < SIDE_COUNT; side++)
        plan_free(&comparison.plans[side]);
    pool_free(&comparison.pool);
    text_free(&comparison.key);
    return ok;
}
