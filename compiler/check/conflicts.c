// Cases that the constraints allow, and on which the rules conflict.
//
// The first conflict of a run is nearly always between two rules whose conclusions clash and whose
// premises do not. The sieve finds those pairs. The other ways to a first conflict are searched
// apart.
#include "compiler/check/reviewer.h"

#include "compiler/check/sieve.h"
#include "runtime/phrase.h"

// To find a first conflict or prove that there is none, where that is claimed.
static const uint64_t proof_work = 4000000000;
// Counting those that are not listed is worth less, and least in a summary, which lists none.
enum { COUNTING_WORK = 100000000, SUMMARY_WORK = 5000000, COUNTING_WORK_PER_RULE = 1500 };
enum { MOST_COUNTED = 2000000000 };

typedef struct ConflictSearch {
    Reviewer *reviewer;
    Witness *witness;
    IndexList *concluded; // for each attribute, the facts that chaining may conclude on it
    IndexList disputed;   // the rules that conclude on an attribute on which not all agree
    uint64_t *plain;      // those of them that are plain; see is_plain
    Sieve sieve;
    IndexList facts;
    uint32_t rules[2], attribute; // what is sought, where not NO_INDEX
    // Where the work ends: now, once a conflict has settled the claim, and once no more are listed.
    uint64_t allowed, listing_end, counting_end;
    uint64_t waived; // see construct_case
    bool cut;        // some search for a witness was
} ConflictSearch;

static uint64_t work_done(const ConflictSearch *search) {
    return search->sieve.work + search->witness->forecast.box.work +
           search->reviewer->constraints.work - search->waived;
}

static uint64_t work_left(const ConflictSearch *search) {
    const Reviewer *reviewer = search->reviewer;
    const uint64_t done = work_done(search);
    if (reviewer->scratch.failed ||
        reviewer->review->surveys[FINDING_CONFLICT].count > MOST_COUNTED)
        return 0;
    return done < search->allowed ? search->allowed - done : 0;
}

static bool list_concluded(ConflictSearch *search) {
    const Logic *logic = &search->reviewer->logic;
    Pool *pool = &search->reviewer->scratch;
    search->concluded = POOL_NEW(pool, IndexList, logic->system->attributes.count);
    bool *seen = POOL_NEW(pool, bool, logic->fact_count);
    if (pool->failed)
        return false;
    for (uint32_t rule = 0; rule < logic->system->rules.count; rule++) {
        if (!rule_chains(&logic->system->rules.items[rule]))
            continue;
        for (uint32_t i = 0; i < logic->rules[rule].conclusion_count; i++) {
            const uint32_t fact = logic->rules[rule].conclusions[i];
            if (!seen[fact])
                LIST_PUSH(pool, &search->concluded[logic->facts[fact].attribute], fact);
            seen[fact] = true;
        }
    }
    return !pool->failed;
}

// Whether no value meets them all.
static bool contradict(Reviewer *reviewer, const uint32_t *facts, uint32_t count) {
    chain_start(&reviewer->constraints, facts, count);
    return reviewer->constraints.clash_count;
}

// Whether the rule is made of runs, a case may give each end of those of its premise, and nothing
// constrains a case. Runs that meet in pairs all meet, so the sieve is exact for two such rules.
static bool is_plain(const ConflictSearch *search, const Implication *rule) {
    Reviewer *reviewer = search->reviewer;
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        if (reviewer->logic.facts[rule->conclusions[i]].cells.bits)
            return false;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const Fact *fact = &reviewer->logic.facts[rule->premise[i]];
        const Cells choices = search->witness->forecast.box.choices[fact->attribute].left;
        if (fact->cells.bits || !cells_have(choices, fact->cells.first) ||
            !cells_have(choices, fact->cells.last) ||
            attribute_at(reviewer->system, fact->attribute)->formula)
            return false;
    }
    return !reviewer->constraints.trie.rules.count &&
           !contradict(reviewer, rule->conclusions, rule->conclusion_count);
}

static bool list_disputed(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const RuleSystem *system = reviewer->system;
    Pool *pool = &reviewer->scratch;
    bool *is_disputed = POOL_NEW(pool, bool, system->attributes.count);
    search->plain = POOL_NEW(pool, uint64_t, bits_words(system->rules.count));
    if (pool->failed)
        return false;
    for (uint32_t i = 0; i < system->attributes.count; i++)
        is_disputed[i] =
            contradict(reviewer, search->concluded[i].items, search->concluded[i].count);
    for (uint32_t index = 0; index < system->rules.count; index++) {
        const Rule *rule = &system->rules.items[index];
        const Implication *facts = &reviewer->logic.rules[index];
        bool disputes = false;
        for (uint32_t i = 0; rule_chains(rule) && i < rule->conclusion_count; i++)
            disputes |= is_disputed[rule->conclusions[i].attribute];
        if (!disputes || contradict(reviewer, facts->premise, facts->premise_count))
            continue;
        if (is_plain(search, facts))
            bits_add(search->plain, search->disputed.count);
        (void)LIST_PUSH(pool, &search->disputed, index);
    }
    return !pool->failed;
}

static bool is_allowed(const ConflictSearch *search) {
    Chainer *constraints = &search->reviewer->constraints;
    if (!constraints->trie.rules.count)
        return true;
    chain_case(constraints, search->witness->data);
    return !constraints->clash_count;
}

static bool shows_conflict(void *context) {
    const ConflictSearch *search = context;
    const Outcome *outcome = witness_run(search->witness);
    for (size_t i = 0; i < COUNT_OF(search->rules); i++)
        if (search->rules[i] != NO_INDEX && !outcome_has_fired(outcome, search->rules[i]))
            return false;
    if (search->attribute != NO_INDEX && !outcome->answers[search->attribute].conflict)
        return false;
    return is_allowed(search);
}

static bool may_clash(void *context, Split *split) {
    const ConflictSearch *search = context;
    Forecast *forecast = &search->witness->forecast;
    if (!forecast_may_clash(forecast, search->attribute))
        return false;
    *split = forecast_split_concluders(forecast, search->attribute, NULL, forecast->last_stage);
    if (!split_exists(*split))
        *split = box_split_choices(&forecast->box, search->attribute);
    return true;
}

// Fills `facts` with the premises. False if they contradict each other.
static bool join_premises(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    search->facts.count = 0;
    for (size_t i = 0; i < COUNT_OF(search->rules) && search->rules[i] != NO_INDEX; i++) {
        const Implication *rule = &reviewer->logic.rules[search->rules[i]];
        for (uint32_t j = 0; j < rule->premise_count; j++)
            (void)LIST_PUSH(&reviewer->scratch, &search->facts, rule->premise[j]);
    }
    return !contradict(reviewer, search->facts.items, search->facts.count);
}

// A failure is not charged, so that it cannot cut a proof. The search that follows costs more.
static bool construct_case(ConflictSearch *search) {
    const uint64_t before = work_done(search);
    if (witness_construct(search->witness, search->facts.items, search->facts.count) &&
        is_allowed(search))
        return true;
    search->waived += work_done(search) - before;
    return false;
}

static bool find_case(ConflictSearch *search, uint32_t one, uint32_t other, uint32_t attribute) {
    Reviewer *reviewer = search->reviewer;
    search->rules[0] = one;
    search->rules[1] = other;
    search->attribute = attribute;
    if (!join_premises(search))
        return false;
    if (other != NO_INDEX && construct_case(search))
        return true;
    const WitnessQuery query = {.facts = search->facts.items,
                                .fact_count = search->facts.count,
                                .stage = search->witness->forecast.last_stage,
                                .is_open = one == NO_INDEX ? may_clash : NULL,
                                .accepts = shows_conflict,
                                .context = search};
    const uint64_t work = work_left(search);
    const uint64_t most = work_allowed(reviewer, WORK_PER_SEARCH);
    const WitnessResult result =
        witness_find(search->witness, &query, one == NO_INDEX || work < most ? work : most);
    search->cut |= result == WITNESS_CUT;
    return result == WITNESS_FOUND;
}

static void note_inconsistent(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    const bool is_last_listed =
        reviewer->review->surveys[FINDING_CONFLICT].count + 1 >= reviewer->list_limit;
    reviewer->broken |= CLAIM_CONSISTENT;
    search->allowed = is_last_listed ? search->counting_end : search->listing_end;
}

// The trace has the rules, the last first.
static void report_conflict(ConflictSearch *search, uint32_t attribute) {
    Reviewer *reviewer = search->reviewer;
    const RuleSystem *system = reviewer->system;
    note_inconsistent(search);
    Text *text = finding_begin(reviewer, FINDING_CONFLICT);
    if (!text)
        return;
    word_rules(reviewer, text, &reviewer->trace);
    text_add(text, reviewer->trace.count > 1 ? " conflict" : " conflicts");
    if (attribute != NO_INDEX) {
        text_add(text, " on ");
        phrase_name(text, attribute_at(system, attribute)->name);
    }
    text_add(text, ", witness: ");
    const size_t length = text->length;
    phrase_case(text, system, search->witness->data);
    if (text->length == length)
        text_add(text, "a case with no values");
    finding_end(reviewer, FINDING_CONFLICT, *reviewer->trace.items, NO_INDEX);
}

// If only constraints lead to a constraint, the cases that break it are not allowed.
static bool is_beyond_constraints(const ConflictSearch *search, uint32_t rule) {
    return !is_constraint(&search->reviewer->system->rules.items[rule]) ||
           forecast_last_stage(&search->witness->forecast, rule) != STAGE_CONSTRAINTS;
}

static uint32_t attribute_in_dispute(const Logic *logic, const Implication *a,
                                     const Implication *b) {
    for (uint32_t i = 0; i < a->conclusion_count; i++)
        for (uint32_t j = 0; j < b->conclusion_count; j++)
            if (facts_clash(logic, a->conclusions[i], b->conclusions[j]))
                return logic->facts[a->conclusions[i]].attribute;
    return NO_INDEX;
}

static void try_pair(ConflictSearch *search, uint32_t earlier, uint32_t later) {
    Reviewer *reviewer = search->reviewer;
    const Logic *logic = &reviewer->logic;
    search->sieve.work +=
        1 + logic->rules[earlier].premise_count + logic->rules[later].premise_count;
    const uint32_t attribute =
        attribute_in_dispute(logic, &logic->rules[later], &logic->rules[earlier]);
    if (attribute == NO_INDEX ||
        !(is_beyond_constraints(search, earlier) || is_beyond_constraints(search, later)) ||
        !find_case(search, earlier, later, NO_INDEX))
        return;
    reviewer->trace.count = 0;
    push_index(&reviewer->trace, later);
    push_index(&reviewer->trace, earlier);
    report_conflict(search, attribute);
}

// Once no more are listed, a pair of plain rules needs no witness, and is only counted.
static void count_plain_pairs(ConflictSearch *search, uint32_t words) {
    Survey *survey = &search->reviewer->review->surveys[FINDING_CONFLICT];
    const uint64_t *plain = search->plain + search->sieve.first / 64;
    if (survey->listed.count < search->reviewer->list_limit)
        return;
    for (uint32_t word = 0; word < words; word++) {
        const uint64_t pairs = search->sieve.found[word] & plain[word];
        if (!pairs)
            continue;
        search->sieve.found[word] &= ~pairs;
        survey->count += bits_count(&pairs, 1);
        note_inconsistent(search);
    }
    search->sieve.work += words;
}

// False if the work ran out first.
static bool try_partners(ConflictSearch *search, uint32_t place) {
    const uint32_t *rules = search->disputed.items, words = sieve_partners(&search->sieve, place);
    if (bits_has(search->plain, place))
        count_plain_pairs(search, words);
    BITS_FOR_EACH (bit, search->sieve.found, words) {
        if (!work_left(search))
            return false;
        try_pair(search, rules[search->sieve.first + bit], rules[place]);
    }
    return true;
}

// The share of the pairs that were examined.
static double search_pairs(ConflictSearch *search) {
    const uint32_t count = search->disputed.count, block = 64 * search->sieve.words;
    double examined = 0;
    const double pairs = (double)count * (count - 1) / 2;
    for (uint32_t first = 0; first + 1 < count; first += block) {
        if (!may_go_on(search->reviewer->watch, &search->reviewer->scratch) ||
            !sieve_load(&search->sieve, first, work_left(search)))
            return examined / pairs;
        for (uint32_t place = first + 1; place < count; place++) {
            if (!work_left(search) || !try_partners(search, place))
                return examined / pairs;
            examined += place - first < block ? place - first : block;
        }
    }
    return 1;
}

// Adds to the trace the rules that fired on the witness, and conclude on one of these attributes.
static void trace_concluders(ConflictSearch *search, const Condition *conditions, uint32_t count) {
    Reviewer *reviewer = search->reviewer;
    const Outcome *outcome = search->witness->outcome;
    for (uint32_t i = outcome->fired_count; i--;) {
        bool concludes = false;
        for (uint32_t j = 0; !concludes && j < count; j++)
            concludes = rule_concludes_on(&reviewer->system->rules.items[outcome->fired[i]],
                                          conditions[j].attribute);
        if (concludes)
            push_index(&reviewer->trace, outcome->fired[i]);
    }
}

static void search_nevers(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    LIST_FOR_EACH (const uint32_t, never, &search->witness->forecast.nevers) {
        const Rule *rule = &reviewer->system->rules.items[*never];
        if (!is_beyond_constraints(search, *never) ||
            !find_case(search, *never, NO_INDEX, NO_INDEX))
            continue;
        reviewer->trace.count = 0;
        push_index(&reviewer->trace, *never);
        trace_concluders(search, rule->premise, rule->premise_count);
        report_conflict(search, NO_INDEX);
    }
}

// Whether the attribute can be in conflict though no two rules are: a conclusion meets the value
// given or decided, or several leave nothing together. Runs of cells that meet in pairs all meet.
static bool may_clash_otherwise(ConflictSearch *search, uint32_t attribute) {
    const Forecast *forecast = &search->witness->forecast;
    const Concluders *concluders = &forecast->concluders[attribute];
    bool odd = concluders->overruled || box_may_give(&forecast->box, attribute);
    LIST_FOR_EACH (const uint32_t, fact, &search->concluded[attribute]) {
        const Cells cells = forecast->logic->facts[*fact].cells;
        odd |= cells.bits || cells_are_empty(cells);
    }
    LIST_FOR_EACH (const uint32_t, index, &concluders->chaining) {
        const Implication *rule = &forecast->logic->rules[*index];
        odd |= contradict(search->reviewer, rule->conclusions, rule->conclusion_count);
    }
    return odd && concluders->last_stage != STAGE_CONSTRAINTS;
}

static void search_attributes(ConflictSearch *search) {
    Reviewer *reviewer = search->reviewer;
    LIST_FOR_EACH (const uint32_t, attribute, &search->witness->forecast.chained) {
        if (reviewer->broken & CLAIM_CONSISTENT || !may_clash_otherwise(search, *attribute) ||
            !find_case(search, NO_INDEX, NO_INDEX, *attribute))
            continue;
        reviewer->trace.count = 0;
        trace_concluders(search, &(Condition){.attribute = *attribute}, 1);
        report_conflict(search, *attribute);
    }
}

// A case that gives what the rules conclude could contradict them, which is no fault of theirs.
static void search_others(ConflictSearch *search) {
    Box *box = &search->witness->forecast.box;
    const uint32_t mark = box->trail.count;
    LIST_FOR_EACH (const Rule, rule, &search->reviewer->system->rules)
        for (uint32_t i = 0; !rule_is_axiom(rule) && i < rule->conclusion_count; i++) {
            const uint32_t attribute = rule->conclusions[i].attribute;
            if (box_may_give(box, attribute))
                box_fix(box, attribute, box->choices[attribute].unknown);
        }
    search_nevers(search);
    search_attributes(search);
    box_undo(box, mark);
}

bool find_conflicts(Reviewer *reviewer, bool to_prove, bool to_count) {
    ConflictSearch search = {.reviewer = reviewer, .witness = &reviewer->witness};
    if (!list_concluded(&search) || !list_disputed(&search) ||
        !sieve_open(&search.sieve, &reviewer->logic, &search.disputed, &reviewer->scratch))
        return false;
    const uint64_t counting_work = (reviewer->list_limit ? COUNTING_WORK : SUMMARY_WORK) +
                                   (uint64_t)COUNTING_WORK_PER_RULE * reviewer->system->rules.count;
    search.counting_end =
        work_done(&search) + (to_count ? work_allowed(reviewer, counting_work) : 0);
    search.listing_end = work_done(&search) + logic_work_allowed(reviewer);
    search.allowed = search.listing_end + (to_prove ? work_allowed(reviewer, proof_work) : 0);
    const double examined = search_pairs(&search);
    if (examined < 1) {
        survey_limit(reviewer, FINDING_CONFLICT, EXTENT_CUT,
                     pool_format(reviewer->pool, "%g%% of the pairs were examined",
                                 floor(1000 * examined) / 10));
        return true;
    }
    search_others(&search);
    if (search.cut)
        survey_limit(reviewer, FINDING_CONFLICT, EXTENT_CUT, "some were not settled");
    return true;
}
