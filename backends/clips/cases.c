#include "backends/clips/cases.h"

#include "support/random.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CASES = 1 << 20, STEPS_PER_ATTRIBUTE = 8 };

static bool add_subject(CaseSpace *space, uint32_t index) {
    const ClipsBase *base = space->base;
    Subject subject = {index, clips_asking_cost(base, index),
                       .is_number = attribute_at(base->system, index)->kind == ATTRIBUTE_NUMBER};
    return space->subjects.count < MAX_SUBJECTS &&
           partition_build(&subject.replies, &base->layout.plan, index, false, &space->pool) &&
           reply_count(&subject) && reply_count(&subject) < NO_REPLY &&
           LIST_PUSH(&space->pool, &space->subjects, subject);
}

static uint32_t gate_size(const CaseSpace *space, const Subject *subject) {
    return space->base->attributes[subject->attribute].gate.count;
}

// A derived attribute can be asked like any other, if its sources tell nothing else.
static bool claim_sources(const ClipsBase *base, uint32_t attribute, bool *claimed) {
    LIST_FOR_EACH (const uint32_t, source, &base->attributes[attribute].sources) {
        if (claimed[*source] || base->layout.plan.attributes[*source].tests.count)
            return false;
        claimed[*source] = true;
    }
    return true;
}

// Whether every case that matters can be listed: not if the rules' own conclusions may be asked.
static bool find_subjects(CaseSpace *space, double effort) {
    const ClipsBase *base = space->base;
    const RuleSystem *system = base->system;
    double steps = STEPS_PER_ATTRIBUTE * system->attributes.count + system->rules.count;
    bool *claimed = POOL_NEW(&space->pool, bool, system->attributes.count);
    for (uint32_t a = 0; claimed && a < system->attributes.count; a++) {
        const PlanAttribute *attribute = &base->layout.plan.attributes[a];
        if (clips_asking_cost(base, a) == 0 || !attribute->tests.count)
            continue;
        if (clips_is_asked_last(base, a) || !claim_sources(base, a, claimed) ||
            (double)attribute->tests.count * attribute->cell_count > effort ||
            !add_subject(space, a))
            return false;
        const Subject *subject = &space->subjects.items[space->subjects.count - 1];
        steps *= reply_count(subject) + (gate_size(space, subject) > 0);
    }
    return system->goals.count && space->subjects.count && steps <= effort;
}

uint64_t case_space_answer(CaseSpace *space, const uint8_t *replies) {
    for (uint32_t s = 0; s < space->subjects.count; s++) {
        const Subject *subject = &space->subjects.items[s];
        space->given[subject->attribute] =
            replies[s] == NO_REPLY ? UNKNOWN_DATUM : reply_at(subject, replies[s])->datum;
    }
    const Outcome *outcome = engine_run(space->engine, space->given);
    uint64_t digest = 0;
    LIST_FOR_EACH (const uint32_t, goal, &space->base->system->goals) {
        const Answer *answer = &outcome->answers[*goal];
        uint64_t number;
        memcpy(&number, &answer->datum.number, sizeof number);
        digest = random_bits(&(Random){digest + answer->datum.value});
        digest = random_bits(&(Random){digest + number + answer->conflict});
    }
    return digest;
}

// After case_space_answer on the same replies.
static bool obeys_gates(const CaseSpace *space, const uint8_t *replies) {
    for (uint32_t s = 0; s < space->subjects.count; s++) {
        const Subject *subject = &space->subjects.items[s];
        const uint32_t *gate = space->base->attributes[subject->attribute].gate.items;
        bool is_open = true;
        for (uint32_t i = 0; i < gate_size(space, subject); i++)
            is_open &= engine_test_holds(space->engine, gate[i]);
        if (is_open == (replies[s] == NO_REPLY))
            return false;
    }
    return true;
}

// As an odometer does. A subject with a gate has NO_REPLY after its last class.
static bool next_replies(const CaseSpace *space, uint8_t *replies) {
    for (uint32_t s = 0; s < space->subjects.count; s++) {
        const Subject *subject = &space->subjects.items[s];
        if (replies[s] != NO_REPLY && replies[s] + 1U < reply_count(subject))
            replies[s]++;
        else
            replies[s] = replies[s] != NO_REPLY && gate_size(space, subject) ? NO_REPLY : 0;
        if (replies[s])
            return true;
    }
    return false;
}

static int compare_cases(const void *left, const void *right) {
    const PossibleCase *a = left, *b = right;
    if (a->answer != b->answer)
        return a->answer < b->answer ? -1 : 1;
    return memcmp(a->replies, b->replies, sizeof a->replies);
}

static void list_cases(CaseSpace *space, Engine *axioms) {
    PossibleCase found = {0};
    do {
        found.answer = case_space_answer(space, found.replies);
        if (!obeys_gates(space, found.replies) || engine_run(axioms, space->given)->conflict)
            continue;
        found.weight = 1;
        for (uint32_t s = 0; s < space->subjects.count; s++)
            if (found.replies[s] != NO_REPLY && !space->subjects.items[s].is_number)
                found.weight *=
                    (float)reply_at(&space->subjects.items[s], found.replies[s])->cells.count;
        if (!isfinite(found.weight) || space->cases.count == MAX_CASES ||
            !LIST_PUSH(&space->pool, &space->cases, found)) {
            space->cases.count = 0;
            return;
        }
    } while (next_replies(space, found.replies));
    if (space->cases.count)
        qsort(space->cases.items, space->cases.count, sizeof found, compare_cases);
}

void case_space_build(CaseSpace *space, const ClipsBase *base, double effort) {
    *space = (CaseSpace){.base = base};
    if (!find_subjects(space, effort))
        return;
    RuleSystem axioms;
    Plan plan = {0};
    Engine *checker =
        system_view(&axioms, base->system, rule_is_axiom) && plan_build(&plan, &axioms)
            ? engine_new(&plan, 0)
            : NULL;
    space->engine = engine_new(&base->layout.plan, 0);
    space->given = POOL_NEW(&space->pool, Datum, base->system->attributes.count);
    if (checker && space->engine && space->given) {
        for (uint32_t a = 0; a < base->system->attributes.count; a++)
            space->given[a] = UNKNOWN_DATUM;
        list_cases(space, checker);
    } else {
        space->pool.failed = true;
    }
    engine_free(checker);
    plan_free(&plan);
    system_free(&axioms);
}

void case_space_free(CaseSpace *space) {
    engine_free(space->engine);
    pool_free(&space->pool);
}
