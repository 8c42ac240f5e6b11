// The background theory: what follows from descriptors before anything is learned, by the meaning
// of orders, hierarchies and negation, by the axioms, and by the expert's own rules.
#pragma once

#include "compiler/problem/lexicon.h"
#include "runtime/plan.h"

// Not to be moved once built.
typedef struct Theory {
    RuleSystem view; // the background rules
    Plan plan;       // which asks for each descriptor
    Pool pool;
    const Lexicon *lexicon;
    IndexList attributes;   // those on which anything can follow; none in a plain table
    IndexList *descriptors; // by attribute
    uint64_t *involved;     // the descriptors of those attributes
} Theory;

// Takes the `trusted` axioms and rules, a bitset over the system's; or, if that is NULL, the axioms
// that complete examples.
// False when memory ran out. Call theory_free either way.
bool theory_build(Theory *theory, const RuleSystem *system, const Lexicon *lexicon,
                  const uint64_t *trusted);
void theory_free(Theory *theory);

// One thread's working memory for theory_close; NULL when memory ran out.
typedef struct TheoryWorkspace TheoryWorkspace;
TheoryWorkspace *theory_workspace(const Theory *theory, Pool *pool);
// Adds to `known` what follows from it, as far as that lies in `bounds`.
void theory_close(const Theory *theory, TheoryWorkspace *workspace, uint64_t *known,
                  const uint64_t *bounds);

// An axiom may tell something of an attribute, such as `>= medium`, without giving it a value. This
// adds such descriptors to each example's bitset. If `*described` is NULL the bitsets are made, but
// only where an axiom can do that. False when memory ran out.
bool theory_describe_examples(const Problem *problem, const Lexicon *lexicon, uint64_t **described,
                              Pool *pool);
