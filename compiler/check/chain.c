// A trie node is reached once every fact on its path holds. Its children whose fact does not hold
// yet wait for it in a list, unless the node has a table, which each new fact is looked up in.
#include "compiler/check/chain.h"

#include <assert.h>
#include <string.h>

static bool watch(Chainer *chain, const bool *wanted, Pool *pool) {
    const Logic *logic = chain->logic;
    const uint32_t count = logic->system->attributes.count;
    SegmentTree *trees = POOL_NEW(pool, SegmentTree, count);
    SegmentList *segments = POOL_NEW(pool, SegmentList, count);
    for (uint32_t index = 0; !pool->failed && index < logic->fact_count; index++) {
        const Fact *fact = &logic->facts[index];
        if (wanted[index] && fact->cells.first < fact->cells.last)
            (void)LIST_PUSH(pool, &segments[fact->attribute], (Segment){fact->cells, index});
    }
    for (uint32_t i = 0; !pool->failed && i < count; i++)
        trees[i] = segment_tree_build(&segments[i], logic->plan->attributes[i].cell_count, pool);
    chain->watched = trees;
    return !pool->failed;
}

bool chain_open(Chainer *chain, const Logic *logic, RuleFilter *wanted, Pool *pool) {
    Chainer model = {.logic = logic};
    bool *is_read = POOL_NEW(pool, bool, logic->fact_count);
    if (!is_read || !trie_build(&model.trie, logic, wanted, pool))
        return false;
    for (uint32_t node = 1; node < model.trie.nodes.count; node++)
        is_read[model.trie.nodes.items[node].fact] = true;
    return watch(&model, is_read, pool) && chain_open_like(chain, &model, pool);
}

bool chain_open_like(Chainer *chain, const Chainer *model, Pool *pool) {
    const Logic *logic = model->logic;
    *chain = (Chainer){.logic = logic, .trie = model->trie, .watched = model->watched};
    const uint32_t attributes = logic->system->attributes.count, nodes = chain->trie.nodes.count;
    chain->struck = POOL_NEW(pool, bool, logic->effect_count);
    chain->domains = POOL_NEW(pool, Domain, attributes);
    chain->holds = POOL_NEW(pool, bool, logic->fact_count);
    chain->held = index_room(pool, logic->fact_count);
    chain->narrowed = index_room(pool, attributes);
    chain->steps = index_room(pool, chain->trie.rules.count);
    chain->reached = index_room(pool, nodes + 1);
    chain->tables = POOL_NEW(pool, const uint32_t *, nodes);
    chain->awaited = index_room(pool, logic->fact_count + 1);
    chain->first_waiting = POOL_NEW(pool, uint32_t, logic->fact_count);
    chain->next_waiting = POOL_NEW(pool, uint32_t, nodes);
    chain->marks = POOL_NEW(pool, bool, attributes);
    for (uint32_t i = 0; !pool->failed && i < attributes; i++)
        chain->domains[i].room = POOL_NEW(pool, uint64_t, logic->plan->attributes[i].cell_words);
    return !pool->failed;
}

bool chain_watch_all(Chainer *chain, Pool *pool) {
    const Logic *logic = chain->logic;
    bool *is_fact = POOL_NEW(pool, bool, logic->fact_count);
    for (uint32_t i = 0; is_fact && i < logic->fact_count; i++)
        is_fact[i] = i >= logic->plan->tests.count || logic->fact_of_test[i] == i;
    return is_fact && watch(chain, is_fact, pool);
}

void chain_strike_rule(Chainer *chain, uint32_t index, bool struck) {
    const Implication *rule = &chain->logic->rules[index];
    memset(chain->struck + rule->first_effect, struck, effect_count(rule));
}

static void hold(Chainer *chain, uint32_t fact) {
    if (fact != NO_INDEX && !chain->holds[fact]) {
        chain->holds[fact] = true;
        push_index(&chain->held, fact);
    }
}

static void hold_implied(Chainer *chain, uint32_t attribute, Cells cells) {
    chain->work++;
    if (cells_are_empty(cells))
        return;
    if (cells.first == cells.last)
        hold(chain, chain->logic->attributes[attribute].of_cell[cells.first]);
    const SegmentTree *watched = &chain->watched[attribute];
    for (uint32_t node = segment_leaf(watched, cells.first); node; node /= 2) {
        const IndexList facts = segment_items(watched, node);
        chain->work += facts.count / 2;
        LIST_FOR_EACH (const uint32_t, fact, &facts)
            if (cells_within(cells, chain->logic->facts[*fact].cells))
                hold(chain, *fact);
    }
}

static void narrow(Chainer *chain, uint32_t attribute, Cells cells) {
    Domain *domain = &chain->domains[attribute];
    if (domain->known) {
        const uint32_t words = chain->logic->plan->attributes[attribute].cell_words;
        assert(cells_meet(domain->cells, cells));
        cells = cells_common(domain->cells, cells, domain->room, words);
    } else {
        push_index(&chain->narrowed, attribute);
        domain->mentions = 1;
    }
    domain->known = true;
    domain->cells = cells;
    if (!chain->starting)
        hold_implied(chain, attribute, cells);
}

static void note_clash(Chainer *chain, uint32_t rule, uint32_t attribute) {
    if (!chain->clash_count++)
        chain->first_clash = (Clash){rule, attribute, chain->steps.count};
}

bool chain_holds(const Chainer *chain, uint32_t index) {
    const Fact *fact = &chain->logic->facts[index];
    const Domain *domain = &chain->domains[fact->attribute];
    return chain->holds[index] || (domain->known && cells_within(domain->cells, fact->cells));
}

bool chain_excludes(const Chainer *chain, uint32_t index) {
    const Fact *fact = &chain->logic->facts[index];
    const Domain *domain = &chain->domains[fact->attribute];
    return !fact->is_unknown &&
           !cells_meet(domain->known ? domain->cells : fact->cells, fact->cells);
}

// True if that was news.
static bool establish(Chainer *chain, uint32_t index, uint32_t rule) {
    const Fact *fact = &chain->logic->facts[index];
    chain->domains[fact->attribute].mentions++;
    if (chain_holds(chain, index))
        return false;
    if (chain_excludes(chain, index)) {
        note_clash(chain, rule, fact->attribute);
        hold_implied(chain, fact->attribute, fact->cells);
    } else if (!fact->is_unknown) {
        narrow(chain, fact->attribute, fact->cells);
    }
    hold(chain, index);
    return true;
}

void chain_assume(Chainer *chain, uint32_t fact) {
    establish(chain, fact, NO_INDEX);
}

void chain_start(Chainer *chain, const uint32_t *facts, uint32_t count) {
    for (uint32_t i = 0; i < chain->held.count; i++)
        chain->holds[chain->held.items[i]] = false;
    for (uint32_t i = 0; i < chain->awaited.count; i++)
        chain->first_waiting[chain->awaited.items[i]] = 0;
    for (uint32_t i = 0; i < chain->narrowed.count; i++)
        chain->domains[chain->narrowed.items[i]].known = false;
    chain->held.count = chain->awaited.count = chain->narrowed.count = chain->steps.count = 0;
    chain->reached.count = chain->visited = chain->table_count = chain->announced =
        chain->clash_count = 0;
    push_index(&chain->reached, 0);
    chain->work += 1 + count;
    chain->starting = true;
    for (uint32_t i = 0; i < count; i++)
        chain_assume(chain, facts[i]);
    chain->starting = false;
    LIST_FOR_EACH (const uint32_t, attribute, &chain->narrowed)
        hold_implied(chain, *attribute, chain->domains[*attribute].cells);
}

static void assume_datum(Chainer *chain, uint32_t index, Datum datum) {
    const Attribute *attribute = attribute_at(chain->logic->system, index);
    if (!datum_is_known(datum)) {
        hold(chain, chain->logic->attributes[index].unknown);
    } else if (attribute->kind == ATTRIBUTE_NUMBER) {
        const PlanAttribute *planned = &chain->logic->plan->attributes[index];
        const uint32_t cell = plan_cell_of_number(planned, datum.number);
        narrow(chain, index, cells_run(cell, cell + 1));
    } else {
        narrow(chain, index, value_cells(&attribute->values.items[datum.value]));
    }
}

void chain_example(Chainer *chain, const Examples *examples, uint32_t row) {
    chain_start(chain, NULL, 0);
    for (uint32_t i = 0; i < chain->logic->system->attributes.count; i++)
        if (chain->logic->plan->attributes[i].tests.count)
            assume_datum(chain, i, examples_datum(examples, row, i));
    chain_run(chain, NO_INDEX);
}

void chain_case(Chainer *chain, const Datum *data) {
    chain_start(chain, NULL, 0);
    for (uint32_t i = 0; i < chain->logic->system->attributes.count; i++)
        if (chain->logic->plan->attributes[i].tests.count)
            assume_datum(chain, i, data[i]);
    chain_run(chain, NO_INDEX);
}

static void fire(Chainer *chain, uint32_t index) {
    const Implication *rule = &chain->logic->rules[index];
    const bool *struck = chain->struck + rule->first_effect;
    if (!rule->conclusion_count && !*struck)
        note_clash(chain, index, NO_INDEX);
    bool news = false;
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        news |= !struck[i] && establish(chain, rule->conclusions[i], index);
    if (news)
        push_index(&chain->steps, index);
    chain->work += effect_count(rule);
}

// The processor cannot guess these conditions, so there is no branch on them. The lists have a
// spare place for that.
static uint32_t *push_if(uint32_t *end, uint32_t index, bool wanted) {
    *end = index;
    return end + wanted;
}

static void announce(Chainer *chain, uint32_t fact) {
    uint32_t *end = chain->reached.items + chain->reached.count;
    for (uint32_t node = chain->first_waiting[fact]; node; node = chain->next_waiting[node])
        *end++ = node;
    for (uint32_t i = 0, count = chain->table_count; i < count; i++)
        end = push_if(end, chain->tables[i][fact], chain->tables[i][fact]);
    chain->reached.count = (uint32_t)(end - chain->reached.items);
    chain->work += chain->table_count;
}

static void look_up_children(Chainer *chain, const uint32_t *table) {
    uint32_t *end = chain->reached.items + chain->reached.count;
    for (uint32_t i = 0, count = chain->held.count; i < count; i++)
        end = push_if(end, table[chain->held.items[i]], table[chain->held.items[i]]);
    chain->reached.count = (uint32_t)(end - chain->reached.items);
    chain->tables[chain->table_count++] = table;
    chain->work += chain->held.count;
}

// A child whose fact holds waits too, but in vain: that fact is not announced again.
static void scan_children(Chainer *chain, uint32_t first, uint32_t count) {
    uint32_t *reached = chain->reached.items + chain->reached.count;
    uint32_t *awaited = chain->awaited.items + chain->awaited.count;
    for (uint32_t child = first; child < first + count; child++) {
        const uint32_t fact = chain->trie.nodes.items[child].fact;
        reached = push_if(reached, child, chain->holds[fact]);
        awaited = push_if(awaited, fact, !chain->first_waiting[fact]);
        chain->next_waiting[child] = chain->first_waiting[fact];
        chain->first_waiting[fact] = child;
    }
    chain->reached.count = (uint32_t)(reached - chain->reached.items);
    chain->awaited.count = (uint32_t)(awaited - chain->awaited.items);
    chain->work += 1 + count;
}

static void visit(Chainer *chain, const TrieNode *node) {
    assert(chain->announced == chain->held.count); // or a child would be reached twice
    if (node->child_of_fact)
        look_up_children(chain, node->child_of_fact);
    else
        scan_children(chain, node->first_child, node->child_count);
    for (uint32_t i = 0; i < node->rule_count; i++)
        fire(chain, chain->trie.rules.items[node->first_rule + i]);
}

bool chain_run(Chainer *chain, uint32_t target) {
    while (target == NO_INDEX || !chain_holds(chain, target)) {
        while (chain->announced < chain->held.count)
            announce(chain, chain->held.items[chain->announced++]);
        if (chain->visited == chain->reached.count || chain->clash_count >= MAX_CLASHES)
            return false;
        visit(chain, &chain->trie.nodes.items[chain->reached.items[chain->visited++]]);
    }
    return true;
}

static void mark_premise(Chainer *chain, uint32_t index, bool mark) {
    const Implication *rule = &chain->logic->rules[index];
    for (uint32_t i = 0; i < rule->premise_count; i++)
        chain->marks[chain->logic->facts[rule->premise[i]].attribute] = mark;
}

static bool concludes_on_marked(const Chainer *chain, uint32_t index) {
    const Implication *rule = &chain->logic->rules[index];
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        if (chain->marks[chain->logic->facts[rule->conclusions[i]].attribute])
            return true;
    return false;
}

// Going back, a step is needed if it concludes on an attribute that a needed one reads.
static void trace(Chainer *chain, Clash end, IndexList *rules) {
    rules->count = 0;
    if (end.attribute != NO_INDEX)
        chain->marks[end.attribute] = true;
    if (end.rule != NO_INDEX) {
        push_index(rules, end.rule);
        mark_premise(chain, end.rule, true);
    }
    for (uint32_t step = end.steps; step--;)
        if (concludes_on_marked(chain, chain->steps.items[step])) {
            push_index(rules, chain->steps.items[step]);
            mark_premise(chain, chain->steps.items[step], true);
        }
    LIST_FOR_EACH (const uint32_t, rule, rules)
        mark_premise(chain, *rule, false);
    if (end.attribute != NO_INDEX)
        chain->marks[end.attribute] = false;
}

void chain_trace(Chainer *chain, uint32_t attribute, IndexList *rules) {
    trace(chain, (Clash){NO_INDEX, attribute, chain->steps.count}, rules);
}

void chain_trace_clash(Chainer *chain, IndexList *rules) {
    trace(chain, chain->first_clash, rules);
}
