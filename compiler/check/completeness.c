// Missing rules: what the examples show, within the limits that the file states, and chaining does
// not derive. Short premises are searched first, so that a cut search still proves something.
#include "compiler/check/reviewer.h"

#include "compiler/check/premises.h"
#include "compiler/problem/descriptors.h"
#include "runtime/item.h"
#include "runtime/phrase.h"
#include "support/bits.h"

#include <assert.h>
#include <stdlib.h>

enum { MISSING_SOUGHT = 50, MAX_DESCRIPTORS = 20000, SHORT_PREMISE = 3, WORK_PER_CHAIN_STEP = 12 };

// Proving a claim is worth a longer search than merely looking for missing rules.
static const uint64_t proof_work = 40000000000, search_work = 2000000000;
static const uint64_t max_incidence_bits = UINT64_C(1) << 32;

typedef struct RankedDescriptor {
    const Condition *condition;
    uint32_t fact, support, rank;
    bool modifier;
} RankedDescriptor;

typedef struct Proof {
    Reviewer *reviewer;
    Pool pool;
    ConditionList conditions;
    RuleSystem system; // a view of the rules that chain
    Plan plan;
    Logic logic;
    Chainer axioms, certain;
    LIST(RankedDescriptor) descriptors; // those with enough support, in the order of `incidence`
    DescriptorTable incidence;
} Proof;

static double stated_number(const RuleSystem *system, const char *option, double otherwise) {
    const char *text = system_setting(system, option);
    double number;
    return text && number_parse(text, strlen(text), &number) ? number : otherwise;
}

static bool build_logic(Proof *proof) {
    Pool *pool = &proof->pool;
    return system_view(&proof->system, proof->reviewer->system, rule_chains) &&
           plan_build_asking(&proof->plan, &proof->system, proof->conditions.items,
                             proof->conditions.count) &&
           logic_build(&proof->logic, &proof->plan, pool) &&
           chain_open(&proof->axioms, &proof->logic, rule_completes_examples, pool) &&
           chain_open(&proof->certain, &proof->logic, rule_chains, pool) &&
           chain_watch_all(&proof->axioms, pool) && chain_watch_all(&proof->certain, pool);
}

static int compare_descriptors(const void *a, const void *b) {
    const RankedDescriptor *x = a, *y = b;
    if (x->modifier != y->modifier)
        return x->modifier ? 1 : -1;
    if (x->support != y->support)
        return x->support < y->support ? -1 : 1;
    return x->rank < y->rank ? -1 : 1;
}

// Rare descriptors go first, which keeps the search narrow.
static bool choose_descriptors(Proof *proof) {
    const Examples *examples = proof->reviewer->examples;
    uint32_t *supports = POOL_NEW(&proof->pool, uint32_t, proof->logic.fact_count);
    if (!supports)
        return false;
    for (uint32_t row = 0; row < examples->count; row++) {
        chain_example(&proof->axioms, examples, row);
        LIST_FOR_EACH (const uint32_t, fact, &proof->axioms.held)
            supports[*fact]++;
    }
    for (uint32_t i = 0; i < proof->conditions.count; i++) {
        const Condition *condition = &proof->conditions.items[i];
        const bool modifier = attribute_at(&proof->system, condition->attribute)->modifier;
        const uint32_t fact = proof->logic.fact_of_test[proof->plan.asked[i]];
        if (supports[fact] >= proof->incidence.min_support)
            LIST_PUSH(&proof->pool, &proof->descriptors,
                      (RankedDescriptor){condition, fact, supports[fact], i, modifier});
    }
    if (proof->descriptors.items)
        qsort(proof->descriptors.items, proof->descriptors.count, sizeof(RankedDescriptor),
              compare_descriptors);
    return !proof->pool.failed;
}

static void describe_examples(Proof *proof) {
    DescriptorTable *table = &proof->incidence;
    for (uint32_t row = 0; row < table->example_count; row++) {
        chain_example(&proof->axioms, proof->reviewer->examples, row);
        for (uint32_t i = 0; i < table->descriptor_count; i++)
            if (proof->axioms.holds[proof->descriptors.items[i].fact]) {
                bits_add(table->covers + (size_t)i * table->example_words, row);
                bits_add(table->rows + (size_t)row * table->descriptor_words, i);
            }
    }
}

static const uint64_t *allowed_from(Proof *proof, uint32_t attribute) {
    const DescriptorTable *table = &proof->incidence;
    uint64_t *allowed = POOL_NEW(&proof->pool, uint64_t, table->descriptor_words);
    if (!allowed)
        return NULL;
    BITS_FOR_EACH (i, table->conclusions, table->descriptor_words)
        if (system_allows(&proof->system, attribute,
                          proof->descriptors.items[i].condition->attribute))
            bits_add(allowed, i);
    return allowed;
}

static bool apply_controls(Proof *proof) {
    const RuleSystem *system = &proof->system;
    DescriptorTable *table = &proof->incidence;
    const double share = stated_number(system, "class-share", 0);
    for (uint32_t i = 0; i < table->descriptor_count; i++) {
        const RankedDescriptor *descriptor = &proof->descriptors.items[i];
        table->first_modifier += !descriptor->modifier;
        table->least_cover[i] =
            (uint32_t)fmax(table->min_support, class_share_floor(share, descriptor->support));
        if (!system->goals.count || system_is_goal(system, descriptor->condition->attribute))
            bits_add(table->conclusions, i);
    }
    const uint64_t **of_attribute =
        POOL_NEW(&proof->pool, const uint64_t *, system->attributes.count);
    for (uint32_t i = 0; of_attribute && i < table->descriptor_count; i++) {
        const uint32_t attribute = proof->descriptors.items[i].condition->attribute;
        if (!of_attribute[attribute])
            of_attribute[attribute] = allowed_from(proof, attribute);
        table->allowed[i] = of_attribute[attribute];
    }
    return !proof->pool.failed;
}

static bool build_incidence(Proof *proof) {
    DescriptorTable *table = &proof->incidence;
    Pool *pool = &proof->pool;
    table->min_support = (uint32_t)fmax(1, stated_number(&proof->system, "min-support", 1));
    if (!choose_descriptors(proof))
        return false;
    const size_t rows = table->example_count = proof->reviewer->examples->count;
    const size_t count = table->descriptor_count = proof->descriptors.count;
    table->example_words = (uint32_t)block_words(rows);
    table->descriptor_words = (uint32_t)bits_words(count);
    table->covers = POOL_NEW(pool, uint64_t, count * table->example_words);
    table->rows = POOL_NEW(pool, uint64_t, rows * table->descriptor_words);
    table->conclusions = POOL_NEW(pool, uint64_t, table->descriptor_words);
    table->allowed = POOL_NEW(pool, const uint64_t *, count);
    table->least_cover = POOL_NEW(pool, uint32_t, count);
    if (pool->failed)
        return false;
    describe_examples(proof);
    return apply_controls(proof);
}

static void report_missing(Proof *proof, const Regularity *regularity, uint32_t conclusion) {
    Reviewer *reviewer = proof->reviewer;
    reviewer->broken |= CLAIM_COMPLETE;
    Text *text = finding_begin(reviewer, FINDING_MISSING);
    if (!text)
        return;
    // The premise is worded in the order of the declarations.
    Condition premise[MAX_PREMISE_DEPTH];
    assert(regularity->premise_count <= COUNT_OF(premise));
    const RankedDescriptor *descriptors = proof->descriptors.items;
    for (uint32_t i = 0; i < regularity->premise_count; i++) {
        uint32_t place = 0;
        for (uint32_t j = 0; j < regularity->premise_count; j++)
            place +=
                descriptors[regularity->premise[j]].rank < descriptors[regularity->premise[i]].rank;
        premise[place] = *descriptors[regularity->premise[i]].condition;
    }
    const Rule rule = {.kind = RULE_EXACT,
                       .premise = premise,
                       .premise_count = regularity->premise_count,
                       .conclusions = descriptors[conclusion].condition,
                       .conclusion_count = 1};
    phrase_rule_body(text, reviewer->system, &rule);
    text_format(text, " (true of %u example%s)", regularity->support, plural(regularity->support));
    finding_end(reviewer, FINDING_MISSING, NO_INDEX, NO_INDEX);
}

static bool found_enough(const Reviewer *reviewer) {
    return reviewer->review->surveys[FINDING_MISSING].count >=
           work_allowed(reviewer, MISSING_SOUGHT);
}

static uint64_t check_derived(void *context, const Regularity *regularity) {
    Proof *proof = context;
    Chainer *chain = &proof->certain;
    if (watch_says_stop(proof->reviewer->watch))
        return UINT64_MAX;
    const uint64_t before = chain->work;
    chain_start(chain, NULL, 0);
    for (uint32_t i = 0; i < regularity->premise_count; i++)
        chain_assume(chain, proof->descriptors.items[regularity->premise[i]].fact);
    BITS_FOR_EACH (conclusion, regularity->conclusions, proof->incidence.descriptor_words) {
        if (found_enough(proof->reviewer))
            return UINT64_MAX;
        if (!chain_run(chain, proof->descriptors.items[conclusion].fact))
            report_missing(proof, regularity, conclusion);
    }
    return (chain->work - before) * WORK_PER_CHAIN_STEP;
}

static void report_cut(Reviewer *reviewer, uint32_t shortest) {
    const char *remark = "no premise length was searched in full";
    if (found_enough(reviewer))
        remark = "only the first are sought";
    else if (shortest)
        remark = pool_format(reviewer->pool, "all premises of up to %u condition%s were tried",
                             shortest - 1, plural(shortest - 1));
    survey_limit(reviewer, FINDING_MISSING, EXTENT_CUT, remark);
}

static bool search_by_length(Proof *proof) {
    Reviewer *reviewer = proof->reviewer;
    const double limit = stated_number(&proof->system, "max-premise", INFINITY);
    const uint32_t deepest = (uint32_t)fmin(limit, MAX_PREMISE_DEPTH);
    const Kernel kernel = kernel_resolve(reviewer->problem->options.kernel);
    const bool claimed = proof->system.claims & CLAIM_COMPLETE;
    PremiseSearch search = {.incidence = &proof->incidence,
                            .visit = check_derived,
                            .context = proof,
                            .work_left =
                                work_allowed(reviewer, claimed ? proof_work : search_work)};
    do {
        search.longest = search.shortest <= SHORT_PREMISE ? search.shortest : deepest;
        search.more = false;
        if (!KERNEL_PICK(kernel, search_premises)(&search))
            return false;
        if (!search.work_left)
            break;
        if (!search.more || search.longest >= limit)
            return true;
        search.shortest = search.longest + 1;
    } while (search.shortest <= deepest);
    report_cut(reviewer, search.shortest);
    return true;
}

// No rule can name an open attribute's other leaf, and none is learned on an absent item.
static void drop_unnameable(const RuleSystem *system, ConditionList *conditions) {
    uint32_t kept = 0;
    LIST_FOR_EACH (const Condition, condition, conditions) {
        const Attribute *attribute = attribute_at(system, condition->attribute);
        if ((!attribute->open || condition->value < attribute_listed_count(attribute)) &&
            !descriptor_is_absence(system, condition))
            conditions->items[kept++] = *condition;
    }
    conditions->count = kept;
}

static bool prove(Proof *proof) {
    Reviewer *reviewer = proof->reviewer;
    const bool negation = system_has_flag(reviewer->system, "negation");
    if (!descriptors_list(reviewer->system, negation, &proof->pool, &proof->conditions))
        return false;
    drop_unnameable(reviewer->system, &proof->conditions);
    const uint64_t count = proof->conditions.count;
    if (count > work_allowed(reviewer, MAX_DESCRIPTORS) ||
        count * reviewer->examples->count > work_allowed(reviewer, max_incidence_bits)) {
        survey_limit(reviewer, FINDING_MISSING, EXTENT_CUT,
                     "there are too many descriptors and examples to search");
        return true;
    }
    return build_logic(proof) && build_incidence(proof) && search_by_length(proof);
}

bool find_missing_rules(Reviewer *reviewer) {
    Proof proof = {.reviewer = reviewer};
    const bool done = prove(&proof);
    plan_free(&proof.plan);
    system_free(&proof.system);
    pool_free(&proof.pool);
    return done;
}
