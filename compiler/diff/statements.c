// Every statement but the axioms and rules, compared as it is printed.
#include "compiler/diff/diff.h"

#include "runtime/phrase.h"

static bool same_values(const Attribute *old, const Attribute *new) {
    if (old->leaf_count != new->leaf_count || old->open != new->open)
        return false;
    for (uint32_t leaf = 0; leaf < attribute_listed_count(old); leaf++)
        if (attribute_find_value(new, old->values.items[leaf].name) == NO_INDEX)
            return false;
    return true;
}

static const char *attribute_line(Diff *diff, Side side, uint32_t index, Text *text) {
    if (index == NO_INDEX)
        return NULL;
    phrase_attribute(text_clear(text), attribute_at(diff_system(diff, side), index));
    return pool_string(&diff->pool, text_string(text), text->length);
}

// The order of labels only settles a tie in the evidence for them.
static void compare_attribute(Diff *diff, uint32_t old, uint32_t new, const bool *weighed,
                              Text *text) {
    const char *before = attribute_line(diff, SIDE_OLD, old, text);
    const char *after = attribute_line(diff, SIDE_NEW, new, text);
    if (before && after) {
        const Attribute *a = attribute_at(diff_system(diff, SIDE_OLD), old);
        const Attribute *b = attribute_at(diff_system(diff, SIDE_NEW), new);
        if (!strcmp(before, after) || (a->kind == ATTRIBUTE_NOMINAL && b->kind == a->kind &&
                                       !weighed[new] && same_values(a, b)))
            return;
    }
    (void)LIST_PUSH(&diff->pool, &diff->statements, (StatementChange){{before, after}, true});
}

static void compare_attributes(Diff *diff, Text *text) {
    const RuleSystem *old = diff_system(diff, SIDE_OLD), *new = diff_system(diff, SIDE_NEW);
    bool *weighed = POOL_NEW(&diff->pool, bool, new->attributes.count);
    if (!weighed)
        return;
    LIST_FOR_EACH (const Rule, rule, &new->rules)
        if (rule->kind == RULE_EVIDENCE)
            weighed[rule->conclusions->attribute] = true;
    for (uint32_t i = 0; i < old->attributes.count; i++)
        compare_attribute(diff, i, system_find_attribute(new, attribute_at(old, i)->name), weighed,
                          text);
    for (uint32_t i = 0; i < new->attributes.count; i++)
        if (system_find_attribute(old, attribute_at(new, i)->name) == NO_INDEX)
            compare_attribute(diff, NO_INDEX, i, weighed, text);
}

static bool starts_with(const char *line, const char *word) {
    return !strncmp(line, word, strlen(word));
}

// Just past the word that starts at `at`, which may be quoted.
static size_t word_end(const char *line, size_t at) {
    if (line[at] != '"')
        return at + strcspn(line + at, " ");
    for (at++; line[at] != '"'; at++)
        at += line[at] == '\\';
    return at + 1;
}

// The length of the part that says what the statement is about, and not what it says of that.
static size_t subject_length(const char *line) {
    const size_t keyword = word_end(line, 0);
    if (starts_with(line, "cost "))
        return length_through(line, strlen(line), ' ');
    if (starts_with(line, "goal ") || starts_with(line, "structure ") ||
        starts_with(line, "modifier ") || starts_with(line, "claims "))
        return keyword;
    return word_end(line, keyword + 1);
}

static bool matters(Diff *diff, const char *line) {
    if (!starts_with(line, "option "))
        return !starts_with(line, "note ") && !starts_with(line, "claims ") &&
               !starts_with(line, "modifier ");
    const size_t start = strlen("option ");
    const char *name = pool_string(&diff->pool, line + start, word_end(line, start) - start);
    const OptionSpec *spec = name ? option_named(name) : NULL;
    return spec && spec->scope & FOR_RUN;
}

static StringList control_lines(Diff *diff, Side side, Text *text) {
    StringList lines = {0};
    phrase_controls(text_clear(text), diff_system(diff, side));
    for (const char *at = text_string(text); *at && !text->failed; at = strchr(at, '\n') + 1) {
        const char *line = pool_string(&diff->pool, at, strcspn(at, "\n"));
        if (line)
            (void)LIST_PUSH(&diff->pool, &lines, line);
    }
    return lines;
}

static void add_control(Diff *diff, const char *old, const char *new) {
    const StatementChange change = {{old, new}, matters(diff, old ? old : new)};
    (void)LIST_PUSH(&diff->pool, &diff->statements, change);
}

static void compare_controls(Diff *diff, Text *text) {
    const StringList old = control_lines(diff, SIDE_OLD, text);
    const StringList new = control_lines(diff, SIDE_NEW, text);
    bool *matched = POOL_NEW(&diff->pool, bool, new.count);
    NameIndex subjects = {0};
    for (uint32_t i = 0; matched && i < new.count; i++) {
        const size_t length = subject_length(new.items[i]);
        matched[i] = name_index_find(&subjects, new.items[i], length) != NO_INDEX; // a note, twice
        if (!matched[i])
            name_index_add(&subjects, &diff->pool, new.items[i], length, i);
    }
    for (uint32_t i = 0; matched && i < old.count; i++) {
        const uint32_t same =
            name_index_find(&subjects, old.items[i], subject_length(old.items[i]));
        const char *line = same < new.count ? new.items[same] : NULL;
        if (line)
            matched[same] = true;
        if (!line || strcmp(line, old.items[i]) != 0)
            add_control(diff, old.items[i], line);
    }
    for (uint32_t i = 0; matched && i < new.count; i++)
        if (!matched[i])
            add_control(diff, NULL, new.items[i]);
}

bool diff_statements(Diff *diff) {
    Text text = {0};
    compare_attributes(diff, &text);
    compare_controls(diff, &text);
    const bool ok = !text.failed && !diff->pool.failed;
    text_free(&text);
    return ok;
}
