// Pairs of rules whose conclusions clash and whose premises one case can meet. For each rule the
// trie is walked along the facts that its premise leaves possible, to find the earlier partners.
#include "compiler/check/witness.h"

#include "runtime/phrase.h"

enum { PAIRS_SOUGHT = 50, SEARCH_WORK = 20000000 };

typedef struct ConflictSearch {
    Reviewer *reviewer;
    Witness witness;
    IndexList pending;    // trie nodes
    IndexList *concluded; // for each attribute, the facts that certain rules conclude on it
    uint64_t work, allowed;
} ConflictSearch;

static bool exhausted(const ConflictSearch *search) {
    const Reviewer *reviewer = search->reviewer;
    const uint64_t work =
        search->work + search->witness.work + reviewer->certain.work + reviewer->constraints.work;
    return work >= search->allowed || reviewer->review->surveys[FINDING_CONFLICT].count >=
                                          work_allowed(reviewer, PAIRS_SOUGHT);
}

static bool list_concluded(ConflictSearch *search) {
    const Logic *logic = &search->reviewer->logic;
    Pool *pool = &search->reviewer->scratch;
    search->concluded = POOL_NEW(pool, IndexList, logic->system->attributes.count);
    bool *seen = POOL_NEW(pool, bool, logic->fact_count);
    if (pool->failed)
        return false;
    LIST_FOR_EACH (const uint32_t, rule, &search->reviewer->certain.trie.rules)
        for (uint32_t i = 0; i < logic->rules[*rule].conclusion_count; i++) {
            const uint32_t fact = logic->rules[*rule].conclusions[i];
            if (!seen[fact])
                LIST_PUSH(pool, &search->concluded[logic->facts[fact].attribute], fact);
            seen[fact] = true;
        }
    return !pool->failed;
}

// Which of the rule's conclusions clashes with one of the facts, or NO_INDEX.
static uint32_t clashing_conclusion(ConflictSearch *search, const Implication *rule,
                                    const uint32_t *facts, uint32_t count) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        for (uint32_t j = 0; j < count; j++, search->work++)
            if (facts_clash(&search->reviewer->logic, rule->conclusions[i], facts[j]))
                return i;
    return NO_INDEX;
}

static bool is_opposed(ConflictSearch *search, const Implication *rule) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const IndexList *rivals =
            &search->concluded[search->reviewer->logic.facts[rule->conclusions[i]].attribute];
        if (clashing_conclusion(search, rule, rivals->items, rivals->count) != NO_INDEX)
            return true;
    }
    return false;
}

static void report_pair(ConflictSearch *search, uint32_t earlier, uint32_t later,
                        uint32_t conclusion) {
    Reviewer *reviewer = search->reviewer;
    const RuleSystem *system = reviewer->system;
    Text *text = finding_begin(reviewer, FINDING_CONFLICT);
    if (!text)
        return;
    word_rule(reviewer, text, earlier);
    text_add(text, " and ");
    word_rule(reviewer, text, later);
    text_add(text, " conflict on ");
    const uint32_t attribute = system->rules.items[later].conclusions[conclusion].attribute;
    phrase_name(text, attribute_at(system, attribute)->name);
    text_add(text, ", witness: ");
    const size_t length = text->length;
    phrase_case(text, system, search->witness.data);
    if (text->length == length)
        text_add(text, "a case with no values");
    finding_end(reviewer, FINDING_CONFLICT, later, NO_INDEX);
}

// Two axioms that clash only say that no such case exists.
static void try_pair(ConflictSearch *search, uint32_t earlier, uint32_t later) {
    const Reviewer *reviewer = search->reviewer;
    const Rule *rules = reviewer->system->rules.items;
    const Implication *rival = &reviewer->logic.rules[earlier];
    const uint32_t conclusion = clashing_conclusion(search, &reviewer->logic.rules[later],
                                                    rival->conclusions, rival->conclusion_count);
    if (conclusion != NO_INDEX &&
        !(rule_is_axiom(&rules[earlier]) && rule_is_axiom(&rules[later])) &&
        witness_find(&search->witness, earlier, later))
        report_pair(search, earlier, later, conclusion);
}

static void find_partners(ConflictSearch *search, uint32_t rule) {
    Chainer *chain = &search->reviewer->certain;
    const Implication *facts = &search->reviewer->logic.rules[rule];
    chain_start(chain, facts->premise, facts->premise_count);
    search->pending.count = 0;
    push_index(&search->pending, 0);
    // Breadth first, so that short premises, and with them short witnesses, come first.
    for (uint32_t next = 0; next < search->pending.count && !exhausted(search); next++) {
        const TrieNode *node = &chain->trie.nodes.items[search->pending.items[next]];
        for (uint32_t i = 0; i < node->rule_count && !exhausted(search); i++) {
            const uint32_t other = chain->trie.rules.items[node->first_rule + i];
            if (other < rule)
                try_pair(search, other, rule);
        }
        for (uint32_t i = 0; i < node->child_count; i++)
            if (!chain_excludes(chain, chain->trie.nodes.items[node->first_child + i].fact))
                push_index(&search->pending, node->first_child + i);
        search->work += 1 + node->rule_count + node->child_count;
    }
}

static void search_pairs(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const uint32_t count = reviewer->system->rules.count;
    uint32_t rule = 0;
    for (; rule < count; rule++) {
        if (is_certain(&reviewer->system->rules.items[rule]) &&
            is_opposed(search, &reviewer->logic.rules[rule]))
            find_partners(search, rule);
        if (exhausted(search))
            break;
    }
    if (rule < count)
        survey_limit(reviewer, FINDING_CONFLICT, EXTENT_CUT,
                     pool_format(reviewer->pool, "%u of %u rules were examined", rule, count));
}

bool find_conflicts(Reviewer *reviewer) {
    ConflictSearch search = {.reviewer = reviewer,
                             .pending =
                                 index_room(&reviewer->scratch, reviewer->certain.trie.nodes.count),
                             .allowed = reviewer->certain.work + reviewer->constraints.work +
                                        work_allowed(reviewer, SEARCH_WORK)};
    const bool ready = witness_open(&search.witness, reviewer) && list_concluded(&search);
    if (ready)
        search_pairs(&search);
    witness_close(&search.witness);
    return ready;
}
