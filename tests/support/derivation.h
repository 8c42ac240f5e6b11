// What a premise derives, as the real engine finds it: the slow oracle for tests of `check`.
#pragma once

#include "runtime/system.h"

// Chains the system's axioms and exact rules, but for rule `skipped`, from `facts`. Sets `holds`
// for each of `asked`, and returns whether an attribute is in conflict. No rule may use `is
// unknown`.
bool engine_derives(const RuleSystem *system, uint32_t skipped, const Condition *facts,
                    uint32_t fact_count, const Condition *asked, uint32_t asked_count, bool *holds);

// Takes out the rules that use `is unknown`, and the evidence.
void keep_plain_rules(RuleSystem *system);
