// A diff for people, and as JSON.
#include "compiler/diff/diff.h"

#include "backends/common/review_json.h"
#include "runtime/phrase.h"

#include <inttypes.h>

static const char *const aspect_names[ASPECT_COUNT] = {"conditions", "conclusion", "kind",
                                                       "certainty",  "points",     "position"};

typedef enum ChangeKind { CHANGE_REMOVED, CHANGE_ADDED, CHANGE_CHANGED, CHANGE_KINDS } ChangeKind;

static ChangeKind kind_of(const RuleChange *change) {
    return change->rules[SIDE_NEW] == NO_INDEX   ? CHANGE_REMOVED
           : change->rules[SIDE_OLD] == NO_INDEX ? CHANGE_ADDED
                                                 : CHANGE_CHANGED;
}

static const Rule *rule_of(const Diff *diff, const RuleChange *change, Side side) {
    return change->rules[side] == NO_INDEX
               ? NULL
               : &diff_system(diff, side)->rules.items[change->rules[side]];
}

static uint32_t count_mattering(const Diff *diff) {
    uint32_t count = 0;
    LIST_FOR_EACH (const StatementChange, change, &diff->statements)
        count += change->matters;
    return count;
}

bool diff_is_empty(const Diff *diff) {
    return !diff->rules.count && !count_mattering(diff);
}

static void add_statements(Text *text, const Diff *diff, bool matters, const char *title) {
    const size_t start = text->length;
    LIST_FOR_EACH (const StatementChange, change, &diff->statements) {
        if (change->matters != matters)
            continue;
        text_add(text, text->length == start ? title : "");
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (change->lines[side])
                text_format(text, "%c %s\n", side == SIDE_OLD ? '-' : '+', change->lines[side]);
    }
    text_add(text, text->length == start ? "" : "\n");
}

static void add_rule_change(Text *text, const Diff *diff, const RuleChange *change) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (rule_of(diff, change, side)) {
            text_add(text, side == SIDE_OLD ? "- " : "+ ");
            phrase_rule(text, diff_system(diff, side), rule_of(diff, change, side));
            text_add(text, "\n");
        }
    const char *lead = "  in its ";
    for (unsigned i = 0; i < ASPECT_COUNT; i++)
        if (change->aspects >> i & 1) {
            text_format(text, "%s%s", lead, aspect_names[i]);
            lead = __builtin_popcount(change->aspects >> (i + 1)) > 1 ? ", " : " and ";
        }
    text_add(text, change->kept_counts ? "; its counts are as before, and may be stale" : "");
    text_add(text, change->aspects ? "\n" : "");
}

static void add_rule_changes(Text *text, const Diff *diff, uint32_t *counts) {
    static const char *const titles[CHANGE_KINDS] = {"Removed:\n", "Added:\n", "Changed:\n"};
    for (ChangeKind kind = 0; kind < CHANGE_KINDS; kind++) {
        LIST_FOR_EACH (const RuleChange, change, &diff->rules)
            if (kind_of(change) == kind) {
                text_add(text, counts[kind]++ ? "" : titles[kind]);
                add_rule_change(text, diff, change);
            }
        text_add(text, counts[kind] ? "\n" : "");
    }
}

static void add_transition(Text *text, const char *goal, const char *const *answers) {
    phrase_name(text, goal);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        text_add(text, side == SIDE_OLD ? ": " : " -> ");
        if (answers[side])
            phrase_name(text, answers[side]);
        else
            text_add(text, "unknown"); // a value of that name comes out quoted
    }
}

static void add_answer_changes(Text *text, const AnswerDiff *answers) {
    text_add(text, answers->changes.count ? "Answers:\n" : "");
    LIST_FOR_EACH (const AnswerChange, change, &answers->changes) {
        text_format(text, "  %s:%u", change->where.file, change->where.line);
        for (uint32_t i = 0; i < answers->kept.count; i++) {
            text_add(text, i ? ", " : " (");
            phrase_name(text, answers->kept.items[i]);
            text_add(text, " = ");
            phrase_name(text, change->kept[i]);
        }
        text_add(text, answers->kept.count ? "): " : ": ");
        add_transition(text, change->goal, change->answers);
        text_add(text, "\n");
    }
    text_add(text, answers->changes.count ? "\n" : "");
}

static void add_answer_totals(Text *text, const AnswerDiff *answers) {
    text_format(text, "The answer changes in %" PRIu64 " of %" PRIu64 " case%s", answers->changed,
                answers->cases, plural(answers->cases));
    if (answers->certainty_changed)
        text_format(text, ", and only its certainty in %" PRIu64, answers->certainty_changed);
    text_add(text, ".\n");
    LIST_FOR_EACH (const Transition, transition, &answers->transitions) {
        text_format(text, "%8" PRIu64 "  ", transition->count);
        add_transition(text, transition->goal, transition->answers);
        text_add(text, "\n");
    }
}

bool diff_write_text(const Diff *diff, FILE *out) {
    Text text = {0};
    uint32_t counts[CHANGE_KINDS] = {0};
    add_statements(&text, diff, true, "Declarations:\n");
    add_statements(&text, diff, false, "Statements that change no answer:\n");
    add_rule_changes(&text, diff, counts);
    if (diff->answers)
        add_answer_changes(&text, diff->answers);
    const uint32_t declarations = count_mattering(diff);
    if (diff_is_empty(diff))
        text_add(&text, "The rules are the same.\n");
    else
        text_format(&text, "Rules: %u removed, %u added, %u changed, %u the same.\n",
                    counts[CHANGE_REMOVED], counts[CHANGE_ADDED], counts[CHANGE_CHANGED],
                    diff->same_rules);
    if (declarations)
        text_format(&text, "Declarations: %u changed.\n", declarations);
    if (diff->answers)
        add_answer_totals(&text, diff->answers);
    const bool ok = text_write(&text, out);
    text_free(&text);
    return ok;
}

static json_t *rule_json(const Diff *diff, const RuleChange *change, Side side, Text *text) {
    const Rule *rule = rule_of(diff, change, side);
    phrase_rule(text_clear(text), diff_system(diff, side), rule);
    return json_pack("{s:s, s:I, s:s}", "name", rule->name, "line", (json_int_t)rule->where.line,
                     "text", text_string(text));
}

static json_t *rule_change_json(const Diff *diff, const RuleChange *change, Text *text) {
    if (kind_of(change) != CHANGE_CHANGED)
        return rule_json(diff, change, kind_of(change) == CHANGE_ADDED ? SIDE_NEW : SIDE_OLD, text);
    json_t *aspects = json_array();
    for (unsigned i = 0; i < ASPECT_COUNT; i++)
        if (change->aspects >> i & 1)
            aspects = json_push(aspects, json_string(aspect_names[i]));
    json_t *old = rule_json(diff, change, SIDE_OLD, text);
    return json_pack("{s:o, s:o, s:o, s:b}", "old", old, "new",
                     rule_json(diff, change, SIDE_NEW, text), "in", aspects, "kept_counts",
                     change->kept_counts);
}

static json_t *reply_json(const AnswerChange *change, Side side) {
    const double certainty = change->certainties[side];
    return json_pack("{s:s?, s:o}", "answer", change->answers[side], "certainty",
                     isnan(certainty) ? json_null() : json_real(certainty));
}

static json_t *answer_change_json(const AnswerDiff *answers, const AnswerChange *change) {
    json_t *kept = json_object();
    for (uint32_t i = 0; kept && i < answers->kept.count; i++)
        if (json_object_set_new(kept, answers->kept.items[i],
                                json_lenient_string(change->kept[i]))) {
            json_decref(kept);
            kept = NULL;
        }
    return json_pack("{s:I, s:I, s:o, s:s, s:o, s:o}", "case", (json_int_t)change->number, "line",
                     (json_int_t)change->where.line, "keep", kept, "goal", change->goal, "old",
                     reply_json(change, SIDE_OLD), "new", reply_json(change, SIDE_NEW));
}

static json_t *answers_json(const AnswerDiff *answers) {
    if (!answers)
        return json_null();
    json_t *transitions = json_array(), *changes = json_array();
    LIST_FOR_EACH (const Transition, each, &answers->transitions)
        transitions = json_push(transitions,
                                json_pack("{s:s, s:s?, s:s?, s:I}", "goal", each->goal, "old",
                                          each->answers[SIDE_OLD], "new", each->answers[SIDE_NEW],
                                          "count", (json_int_t)each->count));
    LIST_FOR_EACH (const AnswerChange, change, &answers->changes)
        changes = json_push(changes, answer_change_json(answers, change));
    return json_pack("{s:I, s:I, s:I, s:o, s:o}", "cases", (json_int_t)answers->cases, "changed",
                     (json_int_t)answers->changed, "only_certainty_changed",
                     (json_int_t)answers->certainty_changed, "transitions", transitions, "changes",
                     changes);
}

bool diff_write_json(const Diff *diff, FILE *out) {
    Text text = {0};
    json_t *statements = json_array(), *rules[] = {json_array(), json_array(), json_array()};
    LIST_FOR_EACH (const StatementChange, change, &diff->statements)
        statements = json_push(statements,
                               json_pack("{s:s?, s:s?, s:b}", "old", change->lines[SIDE_OLD], "new",
                                         change->lines[SIDE_NEW], "matters", change->matters));
    LIST_FOR_EACH (const RuleChange, change, &diff->rules)
        rules[kind_of(change)] =
            json_push(rules[kind_of(change)], rule_change_json(diff, change, &text));
    json_t *root = json_pack("{s:b, s:o, s:o, s:o, s:o, s:I, s:o}", "same", diff_is_empty(diff),
                             "statements", statements, "removed", rules[CHANGE_REMOVED], "added",
                             rules[CHANGE_ADDED], "changed", rules[CHANGE_CHANGED], "unchanged",
                             (json_int_t)diff->same_rules, "answers", answers_json(diff->answers));
    const bool ok = root && !text.failed;
    if (ok) {
        json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', out);
    }
    json_decref(root);
    text_free(&text);
    return ok;
}
