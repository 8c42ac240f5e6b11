// Each rule against each example, once the axioms have completed it: who is behind the rule, who
// refutes it, and which conditions exclude a counter-example. Examples are taken a block at a time,
// as one bit each, so memory does not grow with their number.
#include "compiler/check/reviewer.h"

#include "runtime/association.h"
#include "runtime/phrase.h"
#include "support/bits.h"

enum { BLOCK_ROWS = 1024, WORDS = BLOCK_ROWS / 64 };

// The rules share this many places for examples, and each gets a number within these bounds.
enum { SAMPLES_SHARED = 100000, FEWEST_SAMPLES = 3, MOST_SAMPLES = 200 };

// What dropping a condition would let in.
enum { ADMITS_EXAMPLE = 1, ADMITS_COUNTER_EXAMPLE = 2 };

typedef struct FactRows {
    uint64_t holds[WORDS], excluded[WORDS];
} FactRows;

typedef struct GoalRows {
    uint64_t labelled[WORDS], taken[WORDS]; // by the rules of its list so far
} GoalRows;

typedef struct BaseRate {
    uint32_t labelled, correct;
} BaseRate;

typedef struct Refuter {
    Reviewer *reviewer;
    Chainer axioms;
    FactRows *rows;      // for each fact
    IndexList concluded; // the facts for which `excluded` is kept
    uint8_t **admits;    // for each rule, for each condition
    // For each attribute that has evidence or a list, else NULL.
    GoalRows **goals;
    uint32_t sample_limit;
    BaseRate *base_rates; // for each rule that states a lift
} Refuter;

static bool open_refuter(Refuter *refuter) {
    Reviewer *reviewer = refuter->reviewer;
    const Logic *logic = &reviewer->logic;
    Pool *pool = &reviewer->scratch;
    const uint32_t count = logic->system->rules.count, share = SAMPLES_SHARED / (count + 1);
    refuter->sample_limit = share < FEWEST_SAMPLES ? FEWEST_SAMPLES
                            : share > MOST_SAMPLES ? MOST_SAMPLES
                                                   : share;
    reviewer->review->records = POOL_NEW(reviewer->pool, RuleRecord, count);
    refuter->rows = POOL_NEW(pool, FactRows, logic->fact_count);
    refuter->concluded = index_room(pool, logic->fact_count);
    refuter->admits = POOL_NEW(pool, uint8_t *, count);
    refuter->goals = POOL_NEW(pool, GoalRows *, logic->system->attributes.count);
    refuter->base_rates = POOL_NEW(pool, BaseRate, count);
    bool *seen = POOL_NEW(pool, bool, logic->fact_count);
    if (pool->failed || !reviewer->review->records)
        return false;
    LIST_FOR_EACH (const uint32_t, goal, &logic->plan->decisions)
        refuter->goals[*goal] = POOL_NEW(pool, GoalRows, 1);
    for (uint32_t rule = 0; rule < count; rule++) {
        refuter->admits[rule] = POOL_NEW(pool, uint8_t, logic->rules[rule].premise_count);
        for (uint32_t i = 0; i < logic->rules[rule].conclusion_count; i++) {
            const uint32_t fact = logic->rules[rule].conclusions[i];
            if (!seen[fact])
                push_index(&refuter->concluded, fact);
            seen[fact] = true;
        }
    }
    return chain_open(&refuter->axioms, logic, rule_completes_examples, pool) &&
           chain_watch_all(&refuter->axioms, pool);
}

static void load_block(Refuter *refuter, uint32_t first, uint32_t count) {
    memset(refuter->rows, 0, refuter->reviewer->logic.fact_count * sizeof *refuter->rows);
    const IndexList *goals = &refuter->reviewer->plan.decisions;
    LIST_FOR_EACH (const uint32_t, goal, goals)
        memset(refuter->goals[*goal], 0, sizeof(GoalRows));
    for (uint32_t row = 0; row < count; row++) {
        chain_example(&refuter->axioms, refuter->reviewer->examples, first + row);
        LIST_FOR_EACH (const uint32_t, goal, goals)
            if (refuter->axioms.domains[*goal].known)
                bits_add(refuter->goals[*goal]->labelled, row);
        LIST_FOR_EACH (const uint32_t, fact, &refuter->axioms.held)
            bits_add(refuter->rows[*fact].holds, row);
        LIST_FOR_EACH (const uint32_t, fact, &refuter->concluded)
            if (refuter->axioms.domains[refuter->reviewer->logic.facts[*fact].attribute].known &&
                chain_excludes(&refuter->axioms, *fact))
                bits_add(refuter->rows[*fact].excluded, row);
    }
}

static uint32_t count_and_sample(Refuter *refuter, uint64_t rows, uint32_t first,
                                 IndexList *sample) {
    for (uint64_t rest = rows; rest && sample->count < refuter->sample_limit; rest &= rest - 1)
        LIST_PUSH(refuter->reviewer->pool, sample, first + (uint32_t)__builtin_ctzll(rest));
    return bits_count(&rows, 1);
}

// Tries a rule on the examples `present` in one word of the block; the first of them is `first`.
static void try_rule(Refuter *refuter, uint32_t index, uint32_t first, uint64_t present) {
    const Implication *rule = &refuter->reviewer->logic.rules[index];
    const uint32_t word = first % BLOCK_ROWS / 64;
    uint64_t covered = present, just_missed = 0;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const uint64_t holds = refuter->rows[rule->premise[i]].holds[word];
        just_missed = (just_missed & holds) | (covered & ~holds);
        covered &= holds;
    }
    uint64_t right = rule->conclusion_count ? present : 0, wrong = ~right;
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        right &= refuter->rows[rule->conclusions[i]].holds[word];
        wrong |= refuter->rows[rule->conclusions[i]].excluded[word];
    }
    for (uint32_t i = 0; just_missed && i < rule->premise_count; i++) {
        const uint64_t admitted = just_missed & ~refuter->rows[rule->premise[i]].holds[word];
        refuter->admits[index][i] |=
            (admitted ? ADMITS_EXAMPLE : 0) | (admitted & ~right ? ADMITS_COUNTER_EXAMPLE : 0);
    }
    RuleRecord *record = &refuter->reviewer->review->records[index];
    const RuleSystem *system = refuter->reviewer->system;
    const Rule *source = &system->rules.items[index];
    if (!rule_chains(source)) {
        GoalRows *goal = refuter->goals[source->conclusions->attribute];
        uint64_t labelled = goal->labelled[word];
        if (source->lift > 0) {
            if (attribute_is_mark(attribute_at(system, source->conclusions->attribute))) {
                labelled = present;
                wrong = ~right;
            }
            refuter->base_rates[index].labelled += bits_count(&labelled, 1);
            refuter->base_rates[index].correct += bits_count(&right, 1);
        }
        covered &= ~goal->taken[word];
        goal->taken[word] |= source->kind == RULE_LIST ? covered : 0;
        record->labelled += (uint32_t)__builtin_popcountll(covered & labelled);
    }
    if (!covered)
        return;
    record->covers += bits_count(&covered, 1);
    record->correct += count_and_sample(refuter, covered & right & ~wrong, first, &record->behind);
    record->wrong += count_and_sample(refuter, covered & wrong, first, &record->against);
}

static void report_refuted(Reviewer *reviewer, uint32_t index) {
    const RuleRecord *record = &reviewer->review->records[index];
    reviewer->broken |= CLAIM_SOUND;
    Text *text = finding_begin(reviewer, FINDING_REFUTED);
    if (!text)
        return;
    word_rule(reviewer, text, index);
    text_add(text, " is refuted by ");
    const uint32_t named = record->wrong < FEWEST_SAMPLES ? record->wrong : FEWEST_SAMPLES;
    for (uint32_t i = 0; i < named; i++) {
        text_add(text, !i ? "" : i + 1 == record->wrong ? " and " : ", ");
        word_example(reviewer, text, record->against.items[i]);
    }
    if (named < record->wrong)
        text_format(text, " and %u more", record->wrong - named);
    text_add(text, ": ");
    phrase_rule_body(text, reviewer->system, &reviewer->system->rules.items[index]);
    finding_end(reviewer, FINDING_REFUTED, index, record->against.items[0]);
}

// Whether the rule is still true of the examples, and not vacuously, without this condition.
static bool is_needless(const Refuter *refuter, uint32_t index, uint32_t condition) {
    const RuleSystem *system = refuter->reviewer->system;
    const Rule *rule = &system->rules.items[index];
    const RuleRecord *record = &refuter->reviewer->review->records[index];
    const uint8_t admits = refuter->admits[index][condition];
    if (record->correct < record->covers || admits & ADMITS_COUNTER_EXAMPLE ||
        !may_drop(system, rule, condition))
        return false;
    // In a `never`, a condition on a goal says what the rule is about.
    return rule->conclusion_count ? record->covers || admits
                                  : !system_is_goal(system, rule->premise[condition].attribute);
}

static void report_needless_condition(const Refuter *refuter, uint32_t index) {
    Reviewer *reviewer = refuter->reviewer;
    const Rule *rule = &reviewer->system->rules.items[index];
    uint32_t condition = rule->premise_count - 1;
    while (condition != NO_INDEX && !is_needless(refuter, index, condition))
        condition--;
    if (condition == NO_INDEX)
        return;
    reviewer->broken |= CLAIM_MINIMAL;
    Text *text = finding_begin(reviewer, FINDING_REDUNDANT_CONDITION);
    if (!text)
        return;
    word_rule(reviewer, text, index);
    text_add(text, ": the condition ");
    phrase_condition(text, reviewer->system, &rule->premise[condition]);
    text_add(text, " excludes no example that would break the rule");
    finding_end(reviewer, FINDING_REDUNDANT_CONDITION, index, NO_INDEX);
}

static void report_rules(const Refuter *refuter) {
    Reviewer *reviewer = refuter->reviewer;
    // A DNF's conditions answer to an oracle, and its examples are all positive. Those of a
    // consistent system also keep its rules apart.
    const bool by_examples =
        !method_is(reviewer->system, "dnf") && !system_has_flag(reviewer->system, "consistent");
    for (uint32_t index = 0; index < reviewer->system->rules.count; index++) {
        const Rule *rule = &reviewer->system->rules.items[index];
        if (rule_chains(rule) && reviewer->review->records[index].wrong)
            report_refuted(reviewer, index);
        else if (rule->kind == RULE_EXACT && !reviewer->faulted[index] && by_examples)
            report_needless_condition(refuter, index);
    }
}

bool find_refutations(Reviewer *reviewer) {
    Refuter refuter = {.reviewer = reviewer};
    if (!open_refuter(&refuter))
        return false;
    for (uint32_t first = 0; first < reviewer->examples->count; first += BLOCK_ROWS) {
        const uint32_t left = reviewer->examples->count - first;
        const uint32_t count = left < BLOCK_ROWS ? left : BLOCK_ROWS;
        uint64_t present[WORDS] = {0};
        bits_add_range(present, 0, count);
        load_block(&refuter, first, count);
        for (uint32_t rule = 0; rule < reviewer->system->rules.count; rule++)
            for (uint32_t word = 0; word < bits_words(count); word++)
                try_rule(&refuter, rule, first + 64 * word, present[word]);
        if (!may_go_on(reviewer->watch, reviewer->pool))
            return false;
    }
    for (uint32_t rule = 0; rule < reviewer->system->rules.count; rule++) {
        RuleRecord *record = &reviewer->review->records[rule];
        const BaseRate base = refuter.base_rates[rule];
        if (base.correct)
            record->lift =
                stated_lift(record->correct, record->labelled, base.correct, base.labelled);
    }
    report_rules(&refuter);
    return true;
}
