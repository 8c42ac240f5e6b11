// The registry of verifiers, and the course of a trial.
#include "compiler/verify/verify.h"

#include "compiler/verify/trial.h"
#include "runtime/notation.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdlib.h>

typedef struct Verifier {
    const char *target;
    bool (*answer)(Trial *trial);
} Verifier;

static const Verifier *verifier_named(const char *target) {
    static const Verifier verifiers[] = {
        {"c", verify_c}, {"clips", verify_clips}, {"ruleml", verify_ruleml}, {"sql", verify_sql}};
    for (size_t i = 0; i < COUNT_OF(verifiers); i++)
        if (!strcmp(verifiers[i].target, target))
            return &verifiers[i];
    return NULL;
}

bool verify_supports(const char *target) {
    return verifier_named(target) != NULL;
}

static bool make_folder(Trial *trial) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char *pattern = pool_format(&trial->pool, "%s/charade-XXXXXX", parent);
    trial->folder = pattern ? mkdtemp(pattern) : NULL;
    return trial->folder || report_error(trial->diagnostics, NOWHERE,
                                         "cannot make a folder in %s: %s", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

// The folder holds the user's rules and cases, so it goes even on Ctrl-C.
static bool answer_in_folder(Trial *trial, const Verifier *verifier) {
    const sigset_t held = process_hold_signals();
    const bool answered = make_folder(trial) && verifier->answer(trial);
    if (trial->folder)
        nftw(trial->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    process_release_signals(&held);
    return answered;
}

// A made-up case may hit on a code for unknown, which no table could give as a number.
static bool forget_codes(const RuleSystem *system, Examples *cases) {
    const Notation table = notation_of(system, &cases->pool);
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(system, a);
        const Notation notation = notation_of_column(&table, attribute->name, &cases->pool);
        LIST_FOR_EACH (double, number, &cases->columns.items[a].numbers)
            *number = notation_is_code(&notation, attribute->is_date, *number) ? NAN : *number;
    }
    return !cases->pool.failed;
}

bool verify_target(const char *target, const Emission *settings, Examples *cases) {
    LIST_FOR_EACH (const uint32_t, goal, &settings->system->goals)
        for (uint32_t row = 0; row < cases->count; row++)
            examples_set(cases, row, *goal, UNKNOWN_DATUM);
    Plan plan = {0};
    Trial trial = {.settings = *settings,
                   .plan = &plan,
                   .cases = cases,
                   .engine = target,
                   .diagnostics = settings->diagnostics};
    trial.settings.stem = "model";
    const bool agreed =
        ((forget_codes(settings->system, cases) && plan_build(&plan, settings->system)) ||
         report_out_of_memory(trial.diagnostics)) &&
        trial_clear_responses(&trial) && answer_in_folder(&trial, verifier_named(target)) &&
        trial_compare(&trial);
    if (agreed)
        report_summary(trial.diagnostics, "%s agrees with charade on %u case%s", trial.engine,
                       cases->count, plural(cases->count));
    pool_free(&trial.pool);
    plan_free(&plan);
    return agreed;
}
