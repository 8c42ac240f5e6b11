// (consult) in the real CLIPS, answered from seeded random cases: though it skips questions, it
// must reach what the engine does on the whole case. Its tree of questions promises that for
// cases with no gaps; without the tree it holds for any.
#include "backends/common/backend.h"
#include "runtime/engine.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"
#include "support/process.h"
#include "tests/support/random_system.h"
#include "tests/support/seeds.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <unistd.h>

enum { CASES_PER_SYSTEM = 6, MAX_RANDOM_ATTRIBUTES = 16 };

typedef struct Session {
    RuleSystem system;
    RuleSystem axioms;
    Plan plan, axiom_plan;
    Engine *engine, *axiom_engine;
    bool has_tree;
    Process clips;
    Diagnostics diagnostics;
    Text log, line, reply, transcript;
    uint32_t asked, askable, compared;
} Session;

static void add_datum(Text *text, const Attribute *attribute, Datum datum) {
    if (!datum_is_known(datum))
        text_add(text, "unknown");
    else if (attribute->kind == ATTRIBUTE_NUMBER)
        text_add(text, attribute_number_text(attribute, datum.number).text);
    else
        text_add(text, attribute->values.items[datum.value].name);
}

// The random attributes are x0, x1 and so on.
static void consult(Session *session, const Datum *given) {
    bool asked[MAX_RANDOM_ATTRIBUTES] = {false};
    text_add(text_clear(&session->reply), "go\n");
    text_clear(&session->transcript);
    for (;;) {
        if (!process_ask(&session->clips, text_string(&session->reply), &session->line,
                         &session->diagnostics))
            fail_msg("%s%s", text_string(&session->log), text_string(&session->transcript));
        const char *line = text_string(&session->line), *mark = strstr(line, "? (");
        text_format(&session->transcript, "\n%s\n", line);
        text_clear(&session->reply);
        if (!strcmp(line, "done"))
            return;
        if (!mark)
            continue;
        const uint32_t attribute = (uint32_t)strtoul(line + 1, NULL, 10);
        assert_false(asked[attribute] || system_is_goal(&session->system, attribute));
        asked[attribute] = true;
        session->asked++;
        add_datum(&session->reply, attribute_at(&session->system, attribute), given[attribute]);
        text_add(&session->reply, "\n");
        text_add(&session->transcript, text_string(&session->reply));
    }
}

static bool says(Session *session, uint32_t index, const Answer *answer) {
    const Attribute *attribute = attribute_at(&session->system, index);
    Text *start = text_clear(&session->line);
    text_format(start, "\n%s %s ", attribute->name, datum_is_known(answer->datum) ? "=" : "is");
    const char *found = strstr(text_string(&session->transcript), text_string(start));
    if (!found)
        return false;
    found += start->length;
    // CLIPS prints 15 digits of a number.
    if (attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date && datum_is_known(answer->datum))
        return fabs(strtod(found, NULL) - answer->datum.number) <=
               1e-14 * fabs(answer->datum.number);
    add_datum(text_clear(start), attribute, answer->datum);
    return !strncmp(found, text_string(start), start->length) &&
           strchr(answer->conflict ? ":" : " \n", found[start->length]);
}

static bool is_vague(const Attribute *attribute, Datum datum) {
    return datum.value >= (attribute->kind == ATTRIBUTE_NUMBER ? 1 : attribute->leaf_count);
}

static void draw_case(const Session *session, Random *random, Datum *given) {
    const RuleSystem *system = &session->system;
    random_case(random, system, given);
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        Datum other[MAX_RANDOM_ATTRIBUTES];
        while (session->has_tree && !attribute_at(system, a)->formula &&
               is_vague(attribute_at(system, a), given[a])) {
            random_case(random, system, other);
            given[a] = other[a];
        }
        if (system_is_goal(system, a) || session->plan.attributes[a].evidence.count)
            given[a] = UNKNOWN_DATUM;
    }
    case_derive(system, given);
}

// A consultation fills in what the axioms force, which `run` does not.
static bool filled_a_gap(Session *session, const Datum *given) {
    for (uint32_t a = 0; a < session->system.attributes.count; a++) {
        text_format(text_clear(&session->line), "Taking x%u =", a);
        if (is_vague(attribute_at(&session->system, a), given[a]) &&
            strstr(text_string(&session->transcript), text_string(&session->line)))
            return true;
    }
    return false;
}

static void try_case(Session *session, Random *random, uint32_t seed) {
    const RuleSystem *system = &session->system;
    Datum given[MAX_RANDOM_ATTRIBUTES];
    draw_case(session, random, given);
    const Outcome *outcome = engine_run(session->engine, given);
    if (system->goals.count && engine_run(session->axiom_engine, given)->conflict)
        return;
    // A consultation trusts the case not to contradict the rules about its inputs.
    LIST_FOR_EACH (const uint32_t, output, &session->plan.outputs)
        if (outcome->answers[*output].conflict && !system_is_goal(system, *output))
            return;
    session->askable += system->attributes.count - system->goals.count;
    consult(session, given);
    if (filled_a_gap(session, given))
        return;
    session->compared++;
    LIST_FOR_EACH (const uint32_t, a, system->goals.count ? &system->goals : &session->plan.outputs)
        if (!says(session, *a, &outcome->answers[*a])) {
            emit_charade(&(Emission){system, stderr, .diagnostics = &session->diagnostics});
            phrase_case(&session->transcript, system, given);
            fputs(text_string(&session->transcript), stderr);
            fail_msg("seed %u: wrong on %s", seed, attribute_at(system, *a)->name);
        }
}

static void try_system(Session *session, uint32_t seed, unsigned features) {
    Random random = {seed};
    random_system(&random, features, &session->system);
    assert_true(plan_build(&session->plan, &session->system));
    assert_true(system_view(&session->axioms, &session->system, rule_is_axiom) &&
                plan_build(&session->axiom_plan, &session->axioms));
    session->has_tree = seed % 2;
    char path[] = P_tmpdir "/charade-consult-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    assert_true(emit_clips(&(Emission){&session->system, file, .stem = "model",
                                       .diagnostics = &session->diagnostics}));
    if (!session->has_tree)
        fputs("(deffunction model-follow-tree (?given) ?given)\n", file);
    fputs("(while (neq (readline) EOF) (consult) (printout t \"done\" crlf))\n(exit)\n", file);
    assert_int_equal(fclose(file), 0);
    // Later versions do not flush their questions into a pipe.
    const Program clips = {(const char *[]){"stdbuf", "-oL", "clips", "-f2", path, NULL}, NULL, 60};
    assert_true(process_start(&session->clips, &clips, &session->diagnostics));
    session->engine = engine_new(&session->plan, 0);
    session->axiom_engine = engine_new(&session->axiom_plan, 0);
    for (uint32_t i = 0; i < CASES_PER_SYSTEM; i++)
        try_case(session, &random, seed);
    process_stop(&session->clips);
    unlink(path);
    engine_free(session->engine);
    engine_free(session->axiom_engine);
    plan_free(&session->axiom_plan);
    system_free(&session->axioms);
    plan_free(&session->plan);
    system_free(&session->system);
}

static void consultations_agree_with_the_engine(void **state) {
    (void)state;
    enum { ALL = RANDOM_EVERYTHING & ~(RANDOM_HOSTILE_NAMES | RANDOM_QUESTIONS) };
    const unsigned kinds[] = {ALL, ALL & ~RANDOM_CYCLES, ALL & ~RANDOM_GOALS,
                              ALL & ~(RANDOM_CYCLES | RANDOM_EXACT),
                              ALL & ~(RANDOM_CYCLES | RANDOM_EVIDENCE | RANDOM_PARTIAL)};
    Session session = {0};
    session.diagnostics = diagnostics_into(&session.log);
    for (uint32_t seed = 0; seed < seed_count(10) * COUNT_OF(kinds); seed++)
        try_system(&session, seed,
                   kinds[seed % COUNT_OF(kinds)] | (seed % 3 ? 0U : RANDOM_DERIVED));
    assert_in_range(session.asked, 1, session.askable * 4 / 5);
    assert_true(session.compared >= seed_count(10) * COUNT_OF(kinds) * CASES_PER_SYSTEM / 3);
    Text *const texts[] = {&session.log, &session.line, &session.reply, &session.transcript};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(texts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(consultations_agree_with_the_engine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
