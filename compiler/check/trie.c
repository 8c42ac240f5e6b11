#include "compiler/check/trie.h"

#include <stdlib.h>

// A node gets a table if it has this many children, and they fill this part of it.
enum { TABLE_CHILDREN = 12, TABLE_SPARSENESS = 64 };

// A premise, sorted and without repeats.
typedef struct Path {
    const uint32_t *facts;
    uint32_t length, rule;
} Path;

// The sorted paths that pass through a node.
typedef struct Subtree {
    uint32_t end, depth;
} Subtree;

typedef struct TrieBuilder {
    RuleTrie *trie;
    Pool *pool, scratch;
    LIST(Path) paths;
    LIST(Subtree) subtrees;
} TrieBuilder;

static int compare_paths(const void *a, const void *b) {
    const Path *x = a, *y = b;
    for (uint32_t i = 0; i < x->length && i < y->length; i++)
        if (x->facts[i] != y->facts[i])
            return compare_indexes(&x->facts[i], &y->facts[i]);
    return x->length != y->length ? compare_indexes(&x->length, &y->length)
                                  : compare_indexes(&x->rule, &y->rule);
}

static bool add_path(TrieBuilder *builder, const IndexList *premise, uint32_t index) {
    uint32_t *facts = pool_copy(&builder->scratch, premise->items, premise->count, sizeof *facts);
    if (!facts)
        return false;
    qsort(facts, premise->count, sizeof *facts, compare_indexes);
    uint32_t length = 0;
    for (uint32_t i = 0; i < premise->count; i++)
        if (!length || facts[i] != facts[length - 1])
            facts[length++] = facts[i];
    return LIST_PUSH(&builder->scratch, &builder->paths, (Path){facts, length, index});
}

static bool add_node(TrieBuilder *builder, uint32_t fact, uint32_t first, Subtree subtree) {
    return LIST_PUSH(&builder->scratch, &builder->subtrees, subtree) &&
           LIST_PUSH(builder->pool, &builder->trie->nodes,
                     (TrieNode){.fact = fact, .first_rule = first});
}

// The paths that end at the node sort first, and the rest are parted by their next fact.
static bool add_children(TrieBuilder *builder, uint32_t index) {
    RuleTrie *trie = builder->trie;
    const Path *paths = builder->paths.items;
    const Subtree subtree = builder->subtrees.items[index];
    TrieNode node = trie->nodes.items[index];
    uint32_t next = node.first_rule;
    while (next < subtree.end && paths[next].length == subtree.depth)
        next++;
    node.rule_count = next - node.first_rule;
    node.first_child = trie->nodes.count;
    for (; next < subtree.end; node.child_count++) {
        const uint32_t first = next, fact = paths[first].facts[subtree.depth];
        while (next < subtree.end && paths[next].facts[subtree.depth] == fact)
            next++;
        if (!add_node(builder, fact, first, (Subtree){next, subtree.depth + 1}))
            return false;
    }
    trie->nodes.items[index] = node;
    return true;
}

static bool add_tables(RuleTrie *trie, uint32_t fact_count, Pool *pool) {
    LIST_FOR_EACH (TrieNode, node, &trie->nodes) {
        if (node->child_count < TABLE_CHILDREN || node->child_count < fact_count / TABLE_SPARSENESS)
            continue;
        node->child_of_fact = POOL_NEW(pool, uint32_t, fact_count);
        if (!node->child_of_fact)
            return false;
        for (uint32_t child = node->first_child; child < node->first_child + node->child_count;
             child++)
            node->child_of_fact[trie->nodes.items[child].fact] = child;
    }
    return true;
}

static bool build(TrieBuilder *builder, const Logic *logic, RuleFilter *wanted) {
    RuleTrie *trie = builder->trie;
    for (uint32_t rule = 0; rule < logic->system->rules.count; rule++)
        if (wanted(&logic->system->rules.items[rule]) &&
            !add_path(builder, &logic->banded[rule], rule))
            return false;
    if (builder->paths.items)
        qsort(builder->paths.items, builder->paths.count, sizeof(Path), compare_paths);
    LIST_FOR_EACH (const Path, path, &builder->paths)
        if (!LIST_PUSH(builder->pool, &trie->rules, path->rule))
            return false;
    if (!add_node(builder, NO_INDEX, 0, (Subtree){builder->paths.count, 0}))
        return false;
    for (uint32_t node = 0; builder->paths.items && node < trie->nodes.count; node++)
        if (!add_children(builder, node))
            return false;
    return add_tables(trie, logic->fact_count, builder->pool);
}

bool trie_build(RuleTrie *trie, const Logic *logic, RuleFilter *wanted, Pool *pool) {
    *trie = (RuleTrie){0};
    TrieBuilder builder = {.trie = trie, .pool = pool};
    const bool built = build(&builder, logic, wanted);
    pool_free(&builder.scratch);
    return built;
}
