// The exact learner's promises, tested the slow and obvious way. It shares only the list of
// descriptors with the learner, and takes languages of up to 64 of them.
#pragma once

#include "compiler/problem/problem.h"

typedef uint64_t DescriptorSet;

enum { MOST_DESCRIPTORS = 64, MOST_EXAMPLES = 1200 };

typedef struct BruteForce {
    const Problem *problem; // after learning
    Pool pool;
    ConditionList descriptors;
    DescriptorSet examples[MOST_EXAMPLES];
    LIST(DescriptorSet) premises; // every description within the limits
} BruteForce;

void brute_force_start(BruteForce *brute, const Problem *problem);
void brute_force_free(BruteForce *brute);

DescriptorSet brute_force_set(const BruteForce *brute, const Condition *conditions, uint32_t count);
// The paper's TR, as a count, and SUB of it.
uint32_t brute_force_support(const BruteForce *brute, DescriptorSet description);
DescriptorSet brute_force_closure(const BruteForce *brute, DescriptorSet description);
// Those conclusions of a description that the controls allow.
DescriptorSet brute_force_conclusions(const BruteForce *brute, DescriptorSet description);

// What the real engine derives from a description. The rule `altered` keeps only the conclusions in
// `kept`; NO_INDEX leaves the system whole.
DescriptorSet brute_force_derive(const BruteForce *brute, DescriptorSet description,
                                 uint32_t altered, DescriptorSet kept);

// A premise from which the system fails to derive an allowed conclusion, or NO_INDEX.
uint32_t brute_force_find_underived(const BruteForce *brute);

// The size of the Duquenne-Guigues basis of all the rules within the limits, relative to the
// axioms and the declarations.
uint32_t brute_force_minimum(const BruteForce *brute);
