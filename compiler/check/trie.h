// Rules filed by premise. A path from the root spells a set of facts, so the rules that some facts
// fire are found by following only those facts, however many other rules there are.
#pragma once

#include "compiler/check/logic.h"

typedef struct TrieNode {
    uint32_t fact; // on the edge that leads here
    uint32_t first_child, child_count;
    uint32_t first_rule, rule_count; // in RuleTrie.rules: those with this very premise, ascending
    uint32_t *child_of_fact;         // only where there are many children; 0 stands for none
} TrieNode;

typedef struct RuleTrie {
    LIST(TrieNode) nodes; // the root is first
    IndexList rules;
} RuleTrie;

// False when memory ran out.
bool trie_build(RuleTrie *trie, const Logic *logic, RuleFilter *wanted, Pool *pool);
