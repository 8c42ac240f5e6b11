// The learner of associations from end to end, and its result as rules of plain evidence.
#include "compiler/learn/associations/associations.h"

#include "compiler/learn/associations/budget.h"
#include "compiler/learn/associations/indicator.h"
#include "compiler/learn/associations/productive.h"
#include "compiler/problem/theory.h"
#include "runtime/association.h"
#include "runtime/condition.h"
#include "runtime/phrase.h"
#include "support/number.h"

// As many as a person can still browse.
enum { USUAL_RULES = 2500 };

typedef struct RuleAdder {
    const Items *items;
    RuleSystem *system;
    Pool *pool;
    Theory theory; // all that chains, the input's rules too
    TheoryWorkspace *workspace;
    uint64_t *closure;
    NameIndex stated;     // the bodies of the input's evidence
    Condition *indicated; // by item; on attribute 0 until it has an indicator
    Text text;
} RuleAdder;

static bool adder_start(RuleAdder *adder) {
    const RuleSystem *input = &adder->items->problem->system;
    Pool *pool = adder->pool;
    uint64_t *chaining = POOL_NEW(pool, uint64_t, bits_words(input->rules.count));
    for (uint32_t i = 0; chaining && i < input->rules.count; i++) {
        if (rule_chains(&input->rules.items[i])) {
            bits_add(chaining, i);
            continue;
        }
        phrase_rule_body(text_clear(&adder->text), input, &input->rules.items[i]);
        const size_t length = adder->text.length;
        const char *body = pool_string(pool, text_string(&adder->text), length);
        if (body && name_index_find(&adder->stated, body, length) == NO_INDEX)
            name_index_add(&adder->stated, pool, body, length, i);
    }
    if (!chaining || !theory_build(&adder->theory, input, &adder->items->lexicon, chaining))
        return false;
    adder->workspace = theory_workspace(&adder->theory, pool);
    adder->closure = POOL_NEW(pool, uint64_t, adder->items->lexicon.words);
    adder->indicated = POOL_NEW(pool, Condition, adder->items->list.count);
    return !pool->failed;
}

static bool follows_by_chaining(RuleAdder *adder, const Association *found) {
    if (!adder->theory.view.rules.count)
        return false;
    memset(adder->closure, 0, adder->items->lexicon.words * sizeof *adder->closure);
    for (uint32_t i = 0; i < found->length; i++)
        bits_add(adder->closure, item_at(adder->items, found->items[i])->descriptor);
    theory_close(&adder->theory, adder->workspace, adder->closure, adder->theory.involved);
    return bits_has(adder->closure, item_at(adder->items, found->items[found->length])->descriptor);
}

// The item as evidence can conclude it. False when memory ran out.
static bool state_conclusion(RuleAdder *adder, uint32_t item, Condition *stated) {
    *stated = item_at(adder->items, item)->condition;
    if (condition_is_definite(adder->system, stated))
        return true;
    Condition *indicated = &adder->indicated[item];
    const bool ok =
        indicated->attribute || indicate(adder->system, stated, indicated, &adder->text);
    *stated = *indicated;
    return ok;
}

// To three decimals, and 1 only if there is no exception.
static double stated_confidence(Tally tally) {
    const double thousandths = rint(1000.0 * tally.correct / tally.covers);
    return fmin(thousandths, tally.correct < tally.covers ? 999 : 1000) / 1000;
}

// Counts the rule in `added` unless the input has it. False when memory ran out.
static bool add_rule(RuleAdder *adder, const Association *found, uint32_t *added) {
    Condition premise[MAX_ITEMSET], conclusion;
    uint32_t descriptors[MAX_ITEMSET];
    for (uint32_t i = 0; i < found->length; i++)
        descriptors[i] = item_at(adder->items, found->items[i])->descriptor;
    lexicon_conditions(&adder->items->lexicon, descriptors, found->length, premise);
    if (!state_conclusion(adder, found->items[found->length], &conclusion))
        return false;
    const Tally tally = found->tally, base = found->base;
    const Rule rule = {.kind = RULE_EVIDENCE,
                       .premise = premise,
                       .premise_count = found->length,
                       .conclusions = &conclusion,
                       .conclusion_count = 1,
                       .certainty = stated_confidence(tally),
                       .covers = tally.covers,
                       .correct = tally.correct,
                       .lift = stated_lift(tally.correct, tally.covers, base.correct, base.covers)};
    if (adder->stated.count) {
        phrase_rule_body(text_clear(&adder->text), adder->system, &rule);
        if (name_index_find(&adder->stated, text_string(&adder->text), adder->text.length) !=
            NO_INDEX)
            return true;
    }
    ++*added;
    return system_add_rule(adder->system, &rule);
}

static uint32_t most_rules(const Problem *problem) {
    const Options *options = &problem->options;
    if (options->max_rules)
        return options->max_rules;
    return options->min_support || options->max_premise ? MAX_RULES / 2 : USUAL_RULES;
}

typedef struct RuleCounts {
    uint32_t added, left_out;
} RuleCounts;

static bool add_rules(const Items *items, const AssociationList *found, RuleSystem *system,
                      RuleCounts *counts, Pool *pool) {
    RuleAdder adder = {items, system, .pool = pool};
    bool ok = adder_start(&adder);
    const uint32_t most = most_rules(items->problem);
    for (uint32_t i = 0; ok && i < found->count; i++) {
        if (follows_by_chaining(&adder, &found->items[i]))
            continue;
        if (counts->added < most)
            ok = add_rule(&adder, &found->items[i], &counts->added);
        else
            counts->left_out++;
    }
    ok = ok && !adder.text.failed;
    text_free(&adder.text);
    theory_free(&adder.theory);
    return ok;
}

static void summarise(const Items *items, SearchLimits limits, RuleCounts counts,
                      Diagnostics *diagnostics) {
    const Problem *problem = items->problem;
    const Options *options = &problem->options;
    const uint32_t examples = problem->examples.count;
    report_summary(diagnostics, "Learned %u association%s from %u %s%s%s.", counts.added,
                   plural(counts.added), examples, options->baskets ? "basket" : "example",
                   plural(examples), counts.added > 1 ? ", the strongest first" : "");
    report_summary(diagnostics, "%s beats its simpler forms by more than chance.",
                   counts.added ? "Each" : "No new rule");
    report_summary(
        diagnostics,
        "Searched within these limits: min-confidence %s, min-support %u, max-premise %u.",
        number_text(options->min_confidence).text, limits.min_support, limits.max_premise);
    if (counts.left_out)
        report_summary(diagnostics, "Left out %u weaker one%s; --max-rules keeps more.",
                       counts.left_out, plural(counts.left_out));
    if ((!options->min_support && limits.min_support > 1) ||
        (!options->max_premise && limits.max_premise < USUAL_PREMISE))
        report_summary(diagnostics, "The limits were chosen to keep the search small; "
                                    "--min-support and --max-premise set others.");
}

bool learn_associations(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics) {
    const Options *options = &problem->options;
    if (options->coverage)
        return report_error(diagnostics, NOWHERE,
                            "--coverage is for exact rules, not associations");
    Pool pool = {0};
    Items items;
    Transactions transactions;
    ItemsetTree tree = {0};
    SearchLimits limits;
    AssociationList found = {0};
    RuleCounts counts = {0};
    const bool ok =
        items_build(&items, problem, fewest_correct(options, options->min_support), &pool,
                    diagnostics) &&
        (transactions_build(&transactions, &items, &pool) || report_out_of_memory(diagnostics)) &&
        mine_within_budget(&tree, &transactions, &limits, diagnostics) &&
        ((find_productive(&items, &tree, limits.min_support, &found, &pool, diagnostics) &&
          add_rules(&items, &found, result, &counts, &pool) &&
          system_state(result, "min-confidence", number_text(options->min_confidence).text) &&
          state_limits(limits, result)) ||
         report_out_of_memory(diagnostics));
    if (ok)
        summarise(&items, limits, counts, diagnostics);
    pool_free(&tree.pool);
    pool_free(&pool);
    return ok;
}
