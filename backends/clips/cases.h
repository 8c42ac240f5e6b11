// Every case that a consultation could meet, with its answer: each that the axioms allow, and in
// which an attribute has a value just when the conditions of its question hold.
#pragma once

#include "backends/clips/base.h"
#include "backends/common/partition.h"
#include "runtime/engine.h"

enum { MAX_SUBJECTS = 20, NO_REPLY = UINT8_MAX };

// An attribute that can be asked.
typedef struct Subject {
    uint32_t attribute;
    double cost;
    bool is_number; // then each reply counts as one case, and else each of its leaves does
    Partition replies;
} Subject;

static inline uint32_t reply_count(const Subject *subject) {
    return subject->replies.classes.count;
}

static inline const CellClass *reply_at(const Subject *subject, uint32_t reply) {
    return &subject->replies.classes.items[reply];
}

typedef struct PossibleCase {
    uint64_t answer; // a digest of the goals' answers
    float weight;
    uint8_t replies[MAX_SUBJECTS]; // a class, or NO_REPLY
} PossibleCase;

typedef struct CaseSpace {
    Pool pool;
    const ClipsBase *base;
    Engine *engine;
    Datum *given;
    LIST(Subject) subjects;
    LIST(PossibleCase) cases; // those with one answer are together
} CaseSpace;

// It has no cases if listing them would take over `effort` steps. Running out of memory shows in
// its pool.
void case_space_build(CaseSpace *space, const ClipsBase *base, double effort);
void case_space_free(CaseSpace *space);
// The digest for any replies, possible or not.
uint64_t case_space_answer(CaseSpace *space, const uint8_t *replies);
