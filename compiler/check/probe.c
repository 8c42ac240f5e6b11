#include "compiler/check/probe.h"

#include <omp.h>
#include <string.h>

// The work is added up after each batch, so that threads do not change where it ends.
enum { BATCH_RULES = 1024, CHUNK_RULES = 16, MOST_PARTS = 64 };

bool probe_open(Probe *probe, Chainer *chain, Pool *pool) {
    const Plan *plan = chain->logic->plan;
    *probe = (Probe){.chain = chain,
                     .suspect = POOL_NEW(pool, bool, chain->logic->fact_count),
                     .exclusions = POOL_NEW(pool, Exclusions, plan->system->attributes.count)};
    for (uint32_t i = 0; !pool->failed && i < plan->system->attributes.count; i++) {
        probe->exclusions[i].once = POOL_NEW(pool, uint64_t, plan->attributes[i].cell_words);
        probe->exclusions[i].twice = POOL_NEW(pool, uint64_t, plan->attributes[i].cell_words);
    }
    return !pool->failed;
}

static bool derives(Probe *probe, uint32_t fact) {
    const bool derived = chain_run(probe->chain, fact);
    probe->gave_up |= !derived && probe->chain->clash_count >= MAX_CLASHES;
    return derived;
}

static void mark_suspects(Probe *probe, const uint32_t *facts, uint32_t count) {
    const Chainer *chain = probe->chain;
    for (uint32_t i = 0; i < count; i++) {
        const Fact *fact = &chain->logic->facts[facts[i]];
        probe->suspect[facts[i]] =
            chain->clash_count || fact->is_unknown || chain->domains[fact->attribute].mentions > 1;
    }
}

// The exclusions of a suspect fact's attribute, if only the premise itself can imply the fact.
static Exclusions *own_exclusions(const Probe *probe, uint32_t index) {
    const Logic *logic = probe->chain->logic;
    const Fact *fact = &logic->facts[index];
    return probe->suspect[index] &&
                   (fact->is_unknown || !logic->plan->attributes[fact->attribute].has_exact_rules)
               ? &probe->exclusions[fact->attribute]
               : NULL;
}

static void clear_exclusions(const Logic *logic, uint32_t fact, Exclusions *seen) {
    const size_t words = logic->plan->attributes[logic->facts[fact].attribute].cell_words;
    seen->unknowns = 0;
    memset(seen->once, 0, words * sizeof *seen->once);
    memset(seen->twice, 0, words * sizeof *seen->twice);
}

static void count_exclusions(const Logic *logic, uint32_t index, Exclusions *seen) {
    const Fact *fact = &logic->facts[index];
    const uint32_t words = logic->plan->attributes[fact->attribute].cell_words;
    seen->unknowns += fact->is_unknown;
    for (uint32_t word = 0; !fact->is_unknown && word < words; word++) {
        seen->twice[word] |= seen->once[word] & ~cells_word(fact->cells, word);
        seen->once[word] |= ~cells_word(fact->cells, word);
    }
}

static bool is_needed(const Logic *logic, uint32_t index, const Exclusions *seen) {
    const Fact *fact = &logic->facts[index];
    if (fact->is_unknown)
        return seen->unknowns == 1;
    for (uint32_t word = 0; word < logic->plan->attributes[fact->attribute].cell_words; word++)
        if (~cells_word(fact->cells, word) & ~seen->twice[word])
            return true;
    return false;
}

// Such a condition is needed if it alone excludes some cell. This keeps a long premise linear.
static void acquit_needed(Probe *probe, const uint32_t *facts, uint32_t count) {
    const Logic *logic = probe->chain->logic;
    Exclusions *seen;
    for (uint32_t i = 0; i < count; i++)
        if ((seen = own_exclusions(probe, facts[i])))
            clear_exclusions(logic, facts[i], seen);
    for (uint32_t i = 0; i < count; i++)
        if ((seen = own_exclusions(probe, facts[i])))
            count_exclusions(logic, facts[i], seen);
    for (uint32_t i = 0; i < count; i++)
        if ((seen = own_exclusions(probe, facts[i])))
            probe->suspect[facts[i]] = !is_needed(logic, facts[i], seen);
}

// Conclusions may derive each other, but a lone one need not be followed.
void probe_rule(Probe *probe, uint32_t index) {
    Chainer *chain = probe->chain;
    const Implication *rule = &chain->logic->rules[index];
    chain_strike_rule(chain, index, rule->conclusion_count < 2);
    chain_start(chain, rule->premise, rule->premise_count);
    chain_run(chain, rule->conclusion_count == 1 ? *rule->conclusions : NO_INDEX);
    chain_strike_rule(chain, index, false);
    mark_suspects(probe, rule->premise, rule->premise_count);
    acquit_needed(probe, rule->premise, rule->premise_count);
    if (rule->conclusion_count == 1)
        probe->suspect[*rule->conclusions] =
            chain_holds(chain, *rule->conclusions) || chain->clash_count;
    else
        mark_suspects(probe, rule->conclusions, rule->conclusion_count);
}

bool probe_conclusion(Probe *probe, const Implication *rule, uint32_t conclusion) {
    if (!probe->suspect[rule->conclusions[conclusion]])
        return false;
    bool *struck = &probe->chain->struck[rule->first_effect + conclusion];
    *struck = true;
    chain_start(probe->chain, rule->premise, rule->premise_count);
    return *struck = derives(probe, rule->conclusions[conclusion]);
}

bool probe_condition(Probe *probe, const Implication *rule, uint32_t condition) {
    const Logic *logic = probe->chain->logic;
    const uint32_t fact = rule->premise[condition];
    if (!probe->suspect[fact])
        return false;
    chain_start(probe->chain, rule->premise, condition);
    for (uint32_t i = condition + 1; i < rule->premise_count; i++)
        chain_assume(probe->chain, rule->premise[i]);
    return logic->plan->attributes[logic->facts[fact].attribute].has_exact_rules
               ? derives(probe, fact)
               : chain_holds(probe->chain, fact);
}

static bool is_clear(Probe *probe, uint32_t index) {
    const Implication *rule = &probe->chain->logic->rules[index];
    if (rule->premise_count + rule->conclusion_count > MOST_PARTS)
        return false;
    probe_rule(probe, index);
    bool clear = !probe->chain->clash_count;
    for (uint32_t i = 0; clear && i < rule->conclusion_count; i++)
        clear = !probe_conclusion(probe, rule, i);
    chain_strike_rule(probe->chain, index, false);
    for (uint32_t i = 0; clear && i < rule->premise_count; i++)
        clear = !probe_condition(probe, rule, i);
    return clear;
}

// Each has a pool to itself, so that no two share a cache line.
typedef struct ProbeWorker {
    _Alignas(64) Pool pool;
    Chainer chain;
    Probe probe;
} ProbeWorker;

static uint64_t probe_batch(ProbeWorker *workers, uint32_t threads, uint32_t first, uint32_t end,
                            bool *clear) {
    uint64_t work = 0;
#pragma omp parallel for num_threads(threads) schedule(dynamic, CHUNK_RULES) reduction(+ : work)
    for (uint32_t rule = first; rule < end; rule++) {
        ProbeWorker *worker = &workers[omp_get_thread_num()];
        worker->chain.work = 0;
        clear[rule] = is_clear(&worker->probe, rule);
        work += worker->chain.work;
    }
    return work;
}

bool probe_all(const Chainer *model, uint32_t threads, uint64_t *work, bool *clear) {
    const Logic *logic = model->logic;
    const uint32_t count = logic->system->rules.count;
    Pool pool = {0};
    ProbeWorker *workers = POOL_NEW(&pool, ProbeWorker, threads);
    bool ready = workers;
    for (ProbeWorker *worker = workers; ready && worker < workers + threads; worker++)
        ready = chain_open_like(&worker->chain, model, &worker->pool) &&
                probe_open(&worker->probe, &worker->chain, &worker->pool);
    for (uint32_t first = 0; ready && first < count && *work; first += BATCH_RULES) {
        const uint32_t end = count - first < BATCH_RULES ? count : first + BATCH_RULES;
        const uint64_t spent = probe_batch(workers, threads, first, end, clear);
        *work -= spent < *work ? spent : *work;
    }
    for (uint32_t i = 0; workers && i < threads; i++)
        pool_free(&workers[i].pool);
    pool_free(&pool);
    return ready;
}
