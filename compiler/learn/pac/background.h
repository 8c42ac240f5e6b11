// What the axioms and the expert's exact rules already say, put to the engine in two ways.
#pragma once

#include "compiler/learn/pac/sieve.h"
#include "compiler/learn/pac/task.h"

typedef struct AskedDescriptor {
    uint32_t descriptor, asked; // in the vocabulary, and in Plan.asked
} AskedDescriptor;

// Zeroed is empty, and says nothing.
typedef struct Background {
    const PacTask *task;
    RuleSystem system; // a view of those rules
    Plan plan;
    Engine *engine;
    LIST(AskedDescriptor) descriptors; // those that the rules can derive
    bool *mentioned;                   // for each attribute: whether the rules read or conclude it
    IndexList order;                   // scratch: the attributes to try values for
    Datum *given;                      // scratch
} Background;

// False when memory ran out. Call background_free either way.
bool background_start(Background *background, const PacTask *task, const Vocabulary *vocabulary);
void background_free(Background *background);

// Marks the descriptors that the rules derive on an example. They can hold with the value unknown,
// as `x != a` does, and a clause that they break would reject that very example.
void background_mark(Background *background, const Datum *row, Sieve *sieve);
// Whether the rules already reject every case that meets the conditions. When the search for a
// case that they accept runs too long, the answer is no, which only costs a redundant rule.
bool background_rejects(Background *background, const Condition *conditions, uint32_t count);
