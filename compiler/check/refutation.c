// Each rule against each example, once the axioms have completed it: who is behind the rule, who
// refutes it, and which conditions exclude a counter-example. Examples are taken a block at a time,
// as one bit each, so memory does not grow with their number.
#include "compiler/check/reviewer.h"

#include "runtime/association.h"
#include "runtime/phrase.h"
#include "support/bits.h"

enum { BLOCK_ROWS = 1024, WORDS = BLOCK_ROWS / 64, CELLS_PER_TEST = 32 };

// The rules share this many places for examples, and each gets a number within these bounds.
enum { SAMPLES_SHARED = 100000, FEWEST_SAMPLES = 3, MOST_SAMPLES = 200 };

// What dropping a condition would let in.
enum { ADMITS_EXAMPLE = 1, ADMITS_COUNTER_EXAMPLE = 2 };

typedef struct Rows {
    uint64_t words[WORDS];
} Rows;

typedef struct FactRows {
    uint64_t holds[WORDS], excluded[WORDS];
} FactRows;

typedef struct GoalRows {
    Rows labelled, taken; // by the rules of its list so far
} GoalRows;

typedef struct BaseRate {
    uint32_t labelled, correct;
} BaseRate;

typedef struct Refuter {
    Reviewer *reviewer;
    Chainer axioms, thorough; // the second lists every fact that holds
    // For each attribute and cell, the examples whose one value lies below that cell. NULL for an
    // attribute with so many more cells than tests that trying each test is quicker.
    Rows **below;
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
    refuter->below = POOL_NEW(pool, Rows *, logic->system->attributes.count);
    bool *seen = POOL_NEW(pool, bool, logic->fact_count);
    if (pool->failed || !reviewer->review->records)
        return false;
    for (uint32_t i = 0; i < logic->system->attributes.count; i++)
        if (logic->plan->attributes[i].cell_count <
            (size_t)CELLS_PER_TEST * logic->plan->attributes[i].tests.count)
            refuter->below[i] =
                POOL_NEW(pool, Rows, (size_t)logic->plan->attributes[i].cell_count + 1);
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
           chain_open_like(&refuter->thorough, &refuter->axioms, pool) &&
           chain_watch_all(&refuter->thorough, pool);
}

// Whether the example has come to one value for each attribute that it says anything of.
static bool has_single_values(const Chainer *chain) {
    LIST_FOR_EACH (const uint32_t, attribute, &chain->narrowed)
        if (chain->domains[*attribute].cells.first != chain->domains[*attribute].cells.last)
            return false;
    return !chain->clash_count;
}

// It is only filed by cell, so that an example does not cost a step for each threshold.
static void load_value(const Refuter *refuter, uint32_t attribute, uint32_t cell, uint32_t row) {
    const Logic *logic = &refuter->reviewer->logic;
    if (refuter->below[attribute]) {
        bits_add(refuter->below[attribute][cell + 1].words, row);
        return;
    }
    LIST_FOR_EACH (const uint32_t, fact, &logic->plan->attributes[attribute].tests) {
        FactRows *rows = &refuter->rows[*fact];
        bits_add(cells_have(logic->facts[*fact].cells, cell) ? rows->holds : rows->excluded, row);
    }
}

static void load_example(Refuter *refuter, uint32_t example) {
    const Reviewer *reviewer = refuter->reviewer;
    const uint32_t row = example % BLOCK_ROWS;
    Chainer *chain = &refuter->axioms;
    chain_example(chain, reviewer->examples, example);
    if (has_single_values(chain)) {
        LIST_FOR_EACH (const uint32_t, attribute, &chain->narrowed)
            load_value(refuter, *attribute, chain->domains[*attribute].cells.first, row);
    } else {
        chain = &refuter->thorough;
        chain_example(chain, reviewer->examples, example);
        LIST_FOR_EACH (const uint32_t, fact, &refuter->concluded)
            if (chain->domains[reviewer->logic.facts[*fact].attribute].known &&
                chain_excludes(chain, *fact))
                bits_add(refuter->rows[*fact].excluded, row);
    }
    LIST_FOR_EACH (const uint32_t, fact, &chain->held)
        bits_add(refuter->rows[*fact].holds, row);
    LIST_FOR_EACH (const uint32_t, goal, &reviewer->plan.decisions)
        if (chain->domains[*goal].known)
            bits_add(refuter->goals[*goal]->labelled.words, row);
}

// Hands the examples that were filed by cell to the attribute's facts, and clears the file.
static void load_facts(Refuter *refuter, uint32_t attribute) {
    const Logic *logic = &refuter->reviewer->logic;
    const PlanAttribute *planned = &logic->plan->attributes[attribute];
    Rows *below = refuter->below[attribute];
    for (uint32_t cell = 0; cell < planned->cell_count; cell++)
        bits_or(below[cell + 1].words, below[cell].words, WORDS);
    LIST_FOR_EACH (const uint32_t, fact, &planned->tests) {
        const Cells cells = logic->facts[*fact].cells;
        FactRows *rows = &refuter->rows[*fact];
        for (uint32_t first, end = 0; (first = cells_next(cells, end)) != NO_INDEX;) {
            end = cells_next_absent(cells, first);
            for (uint32_t word = 0; word < WORDS; word++)
                rows->holds[word] |= below[end].words[word] & ~below[first].words[word];
        }
        for (uint32_t word = 0; word < WORDS; word++)
            rows->excluded[word] |= below[planned->cell_count].words[word] & ~rows->holds[word];
    }
    memset(below, 0, ((size_t)planned->cell_count + 1) * sizeof *below);
}

static void load_block(Refuter *refuter, uint32_t first, uint32_t count) {
    const Reviewer *reviewer = refuter->reviewer;
    memset(refuter->rows, 0, reviewer->logic.fact_count * sizeof *refuter->rows);
    LIST_FOR_EACH (const uint32_t, goal, &reviewer->plan.decisions)
        memset(refuter->goals[*goal], 0, sizeof(GoalRows));
    for (uint32_t example = first; example < first + count; example++)
        load_example(refuter, example);
    for (uint32_t attribute = 0; attribute < reviewer->system->attributes.count; attribute++)
        if (refuter->below[attribute])
            load_facts(refuter, attribute);
}

static uint32_t count_and_sample(Refuter *refuter, uint64_t rows, uint32_t first,
                                 IndexList *sample) {
    for (uint64_t rest = rows; rest && sample->count < refuter->sample_limit; rest &= rest - 1)
        LIST_PUSH(refuter->reviewer->pool, sample, first + (uint32_t)__builtin_ctzll(rest));
    return bits_count(&rows, 1);
}

// The examples of the block that meet a premise, and those that miss just one of its conditions.
static void try_premise(const Refuter *refuter, const Implication *rule, Rows *restrict covered,
                        Rows *restrict just_missed) {
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const uint64_t *holds = refuter->rows[rule->premise[i]].holds;
        for (uint32_t word = 0; word < WORDS; word++) {
            just_missed->words[word] =
                (just_missed->words[word] & holds[word]) | (covered->words[word] & ~holds[word]);
            covered->words[word] &= holds[word];
        }
    }
}

static void note_admitted(const Refuter *refuter, uint32_t index, const Rows *just_missed,
                          const Rows *right) {
    const Implication *rule = &refuter->reviewer->logic.rules[index];
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        uint8_t *admits = &refuter->admits[index][i];
        if (*admits & ADMITS_COUNTER_EXAMPLE)
            continue;
        Rows admitted = *just_missed;
        bits_subtract(admitted.words, refuter->rows[rule->premise[i]].holds, WORDS);
        if (bits_next(admitted.words, WORDS, 0) != NO_INDEX)
            *admits |= bits_within(admitted.words, right->words, WORDS) ? ADMITS_EXAMPLE
                                                                        : ADMITS_COUNTER_EXAMPLE;
    }
}

// Evidence is counted on the examples that give its goal, and a list rule on those that reach it.
static void count_labelled(const Refuter *refuter, uint32_t index, const Rows *present,
                           const Rows *right, Rows *covered, Rows *wrong) {
    const RuleSystem *system = refuter->reviewer->system;
    const Rule *rule = &system->rules.items[index];
    GoalRows *goal = refuter->goals[rule->conclusions->attribute];
    Rows labelled = goal->labelled;
    if (rule->lift > 0) {
        if (attribute_is_mark(attribute_at(system, rule->conclusions->attribute))) {
            labelled = *wrong = *present;
            bits_subtract(wrong->words, right->words, WORDS);
        }
        refuter->base_rates[index].labelled += bits_count(labelled.words, WORDS);
        refuter->base_rates[index].correct += bits_count(right->words, WORDS);
    }
    bits_subtract(covered->words, goal->taken.words, WORDS);
    if (rule->kind == RULE_LIST)
        bits_or(goal->taken.words, covered->words, WORDS);
    bits_and(labelled.words, covered->words, WORDS);
    refuter->reviewer->review->records[index].labelled += bits_count(labelled.words, WORDS);
}

// Tries a rule on the examples `present` in the block that starts at `first`.
static void try_rule(Refuter *refuter, uint32_t index, uint32_t first, const Rows *present) {
    const Implication *rule = &refuter->reviewer->logic.rules[index];
    Rows covered = *present, just_missed = {0}, right = {0}, wrong = {0};
    try_premise(refuter, rule, &covered, &just_missed);
    if (rule->conclusion_count)
        right = *present;
    else
        wrong = *present;
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        bits_and(right.words, refuter->rows[rule->conclusions[i]].holds, WORDS);
        bits_or(wrong.words, refuter->rows[rule->conclusions[i]].excluded, WORDS);
    }
    if (rule_chains(&refuter->reviewer->system->rules.items[index]))
        note_admitted(refuter, index, &just_missed, &right);
    else
        count_labelled(refuter, index, present, &right, &covered, &wrong);
    RuleRecord *record = &refuter->reviewer->review->records[index];
    for (uint32_t word = 0; word < WORDS; word++) {
        const uint64_t rows = covered.words[word], refuting = rows & wrong.words[word];
        if (!rows)
            continue;
        record->covers += bits_count(&rows, 1);
        record->correct += count_and_sample(refuter, rows & right.words[word] & ~refuting,
                                            first + 64 * word, &record->behind);
        record->wrong += count_and_sample(refuter, refuting, first + 64 * word, &record->against);
    }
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
        Rows present = {0};
        bits_add_range(present.words, 0, count);
        load_block(&refuter, first, count);
        for (uint32_t rule = 0; rule < reviewer->system->rules.count; rule++)
            try_rule(&refuter, rule, first, &present);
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
