// The statements that steer learning or describe its result.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/source.h"
#include "compiler/input/language/validity.h"
#include "support/spelling.h"

#include <string.h>

// Several values are one list, as on the command line.
static const char *join_values(Pool *pool, const WordList *words) {
    size_t length = 0;
    LIST_FOR_EACH (const Word, word, words)
        length += strlen(word->text) + 1;
    char *const joined = length ? POOL_NEW(pool, char, length) : NULL, *end = joined;
    for (uint32_t i = 0; joined && i < words->count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), words->items[i].text);
    return joined;
}

static void report_unknown_option(Checker *checker, const Word *name) {
    if (option_named(name->text)) {
        report(checker->diagnostics, SEVERITY_ERROR, name->where,
               "'%s' can be given only on the command line", name->text);
        return;
    }
    Speller speller = {.typed = name->text};
    for (uint32_t i = 0; option_at(i); i++)
        if (option_at(i)->scope & FOR_FILES)
            speller_offer(&speller, option_at(i)->name);
    report(checker->diagnostics, SEVERITY_ERROR, name->where, "there is no option '%s'%s",
           name->text, speller_hint(&speller));
}

void check_option(Checker *checker, const Statement *statement, const Options *from_caller) {
    const OptionSpec *spec = option_named(statement->name.text);
    if (!spec || !(spec->scope & FOR_FILES)) {
        report_unknown_option(checker, &statement->name);
        return;
    }
    const char *value = join_values(&checker->system->pool, &statement->words);
    if (value && spec == option_named("oracle"))
        value = path_beside(&checker->system->pool, statement->where.file, value);
    const Location where = value ? statement->words.items->where : statement->name.where;
    // The command line wins, but the file's value must still be valid.
    Options overruled = *from_caller;
    Options *options = option_is_given(from_caller, spec) ? &overruled : &checker->problem->options;
    Pool *pool = &checker->system->pool;
    if (pool->failed || !option_set(options, spec, value, where, checker->diagnostics))
        return;
    const bool is_numeric = spec->type == OPTION_COUNT || spec->type == OPTION_REAL;
    system_state(checker->system, spec->name,
                 is_numeric ? option_text(options, spec, pool) : value);
}

static void check_structure(Checker *checker, const Statement *statement) {
    RuleSystem *system = checker->system;
    if (system->layer_count || statement->layers.count < 2) {
        report(checker->diagnostics, SEVERITY_ERROR, statement->where, "%s",
               system->layer_count ? "there is already a structure"
                                   : "a structure needs two layers or more, as in 'a, b -> c'");
        return;
    }
    LIST_FOR_EACH (const WordList, layer, &statement->layers) {
        system->layer_count++;
        LIST_FOR_EACH (const Word, name, layer) {
            const uint32_t index = check_attribute_name(checker, name);
            if (index == NO_INDEX)
                continue;
            if (attribute_at(system, index)->layer)
                report(checker->diagnostics, SEVERITY_ERROR, name->where,
                       "'%s' is already in the structure", name->text);
            else if (LIST_PUSH(&system->pool, &system->structure, index))
                system->attributes.items[index].layer = system->layer_count;
        }
    }
}

static void check_claim(Checker *checker, const Word *name) {
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        if (strcmp(name->text, claim_name(i)) == 0) {
            checker->system->claims |= 1U << i;
            return;
        }
    report(checker->diagnostics, SEVERITY_ERROR, name->where,
           "'%s' is not a claim; those are sound, complete, minimal, acyclic and consistent",
           name->text);
}

void check_control(Checker *checker, const Statement *statement) {
    if (statement->kind == STATEMENT_STRUCTURE) {
        check_structure(checker, statement);
    } else if (statement->kind == STATEMENT_NOTE) {
        system_add_note(checker->system, statement->name.text);
    } else if (statement->kind == STATEMENT_CLAIMS) {
        LIST_FOR_EACH (const Word, name, &statement->words)
            check_claim(checker, name);
    } else if (statement->kind == STATEMENT_MODIFIER) {
        LIST_FOR_EACH (const Word, name, &statement->words) {
            const uint32_t index = check_attribute_name(checker, name);
            if (index != NO_INDEX)
                checker->system->attributes.items[index].modifier = true;
        }
    }
}

void check_goals(Checker *checker) {
    IndexList goals = {0};
    Location where = NOWHERE;
    LIST_FOR_EACH (const Statement, statement, &checker->tree->statements)
        for (uint32_t i = 0; statement->kind == STATEMENT_GOAL && i < statement->words.count; i++) {
            const uint32_t index = check_attribute_name(checker, &statement->words.items[i]);
            where = statement->where;
            if (index != NO_INDEX)
                (void)LIST_PUSH(&checker->scratch, &goals, index);
        }
    if (!where.line)
        LIST_FOR_EACH (const uint32_t, index, &checker->system->structure)
            if (attribute_at(checker->system, *index)->layer > 1)
                (void)LIST_PUSH(&checker->scratch, &goals, *index);
    set_goals(checker->system, &goals, where, checker->diagnostics);
}
