// Every case that a consultation could meet, with its answer: each that the axioms allow, and in
// which an attribute has a value just when the conditions of its question hold.
#pragma once

#include "backends/clips/base.h"
#include "runtime/engine.h"

enum { MAX_SUBJECTS = 20, NO_REPLY = UINT8_MAX };

// Cells that no condition tells apart are one reply.
typedef struct ReplyClass {
    Datum datum;    // one of them
    uint32_t share; // how many cases it stands for: its leaves, or 1 for a number
} ReplyClass;

// An attribute that can be asked.
typedef struct Subject {
    uint32_t attribute;
    double cost;
    LIST(ReplyClass) classes;
    uint8_t *class_of_cell; // NO_REPLY for a gap that holds no number
} Subject;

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
