// Rules whose `covers`, `correct` or `lift` is not what the examples give. That is a fault only on
// the examples that were counted, and the file does not name them, so they are known by its
// figures.
#include "compiler/check/reviewer.h"

#include "support/number.h"

typedef struct Agreement {
    uint32_t same, different;               // rules
    uint32_t same_totals, different_totals; // figures that no edit of a premise changes
    bool list_starts_alike;
} Agreement;

static bool is_counted(const Rule *rule) {
    return rule->covers != UNCOUNTED || rule->correct != UNCOUNTED || rule->lift > 0;
}

// A classifier does not count the examples that lack its goal.
static uint32_t covers_of(const Reviewer *reviewer, uint32_t rule) {
    const RuleRecord *record = &reviewer->review->records[rule];
    return rule_chains(&reviewer->system->rules.items[rule]) ? record->covers : record->labelled;
}

static bool agrees(const Reviewer *reviewer, uint32_t index) {
    const Rule *rule = &reviewer->system->rules.items[index];
    return (rule->covers == UNCOUNTED || rule->covers == covers_of(reviewer, index)) &&
           (rule->correct == UNCOUNTED ||
            rule->correct == reviewer->review->records[index].correct) &&
           fabs(rule->lift - reviewer->review->records[index].lift) < 0.01 - 1e-9;
}

// The rules of a list that ends in a default share out all the examples.
static void compare_list(const Reviewer *reviewer, const IndexList *list, Agreement *agreement) {
    const Rule *rules = reviewer->system->rules.items;
    uint64_t stated = 0, found = 0;
    LIST_FOR_EACH (const uint32_t, rule, list) {
        stated += rules[*rule].covers == UNCOUNTED ? 0 : rules[*rule].covers;
        found += covers_of(reviewer, *rule);
    }
    if (!stated || rules[list->items[list->count - 1]].premise_count)
        return;
    // A rule that was deleted took its count with it.
    agreement->same_totals += stated == found;
    agreement->list_starts_alike |=
        is_counted(&rules[*list->items]) && agrees(reviewer, *list->items);
}

static Agreement compare(const Reviewer *reviewer) {
    Agreement agreement = {0};
    for (uint32_t index = 0; index < reviewer->system->rules.count; index++) {
        const Rule *rule = &reviewer->system->rules.items[index];
        if (!is_counted(rule))
            continue;
        const bool same = agrees(reviewer, index);
        const bool is_total = !rule->premise_count && rule->kind != RULE_LIST;
        agreement.same += same;
        agreement.different += !same;
        agreement.same_totals += is_total && same;
        agreement.different_totals += is_total && !same;
    }
    LIST_FOR_EACH (const uint32_t, goal, &reviewer->plan.decisions)
        if (attribute_at(reviewer->system, *goal)->is_list)
            compare_list(reviewer, &reviewer->plan.attributes[*goal].evidence, &agreement);
    return agreement;
}

static void word_counts(Text *text, const Rule *rule, uint32_t covers, uint32_t correct,
                        double lift) {
    if (rule->covers != UNCOUNTED)
        text_format(text, " covers %u", covers);
    if (rule->correct != UNCOUNTED)
        text_format(text, " correct %u", correct);
    if (rule->lift > 0)
        text_format(text, " lift %s", number_text(lift).text);
}

static void report_stale(Reviewer *reviewer, uint32_t index) {
    const Rule *rule = &reviewer->system->rules.items[index];
    const RuleRecord *record = &reviewer->review->records[index];
    Text *text = finding_begin(reviewer, FINDING_STALE);
    if (!text)
        return;
    word_rule(reviewer, text, index);
    text_add(text, " says");
    word_counts(text, rule, rule->covers, rule->correct, rule->lift);
    text_add(text, ", but the examples give");
    word_counts(text, rule, covers_of(reviewer, index), record->correct, record->lift);
    finding_end(reviewer, FINDING_STALE, index, NO_INDEX);
}

void find_stale_counts(Reviewer *reviewer) {
    if (!any_rule(reviewer->system, is_counted)) {
        survey_limit(reviewer, FINDING_STALE, EXTENT_IRRELEVANT, NULL);
        return;
    }
    if (!reviewer->examples->count) {
        survey_limit(reviewer, FINDING_STALE, EXTENT_SKIPPED, "there are no examples");
        return;
    }
    const Agreement found = compare(reviewer);
    const bool mostly_same = found.same >= found.different || found.list_starts_alike;
    if (found.different_totals > found.same_totals || !(found.same_totals || mostly_same)) {
        survey_limit(reviewer, FINDING_STALE, EXTENT_SKIPPED,
                     "the rules were counted on other examples");
        return;
    }
    for (uint32_t rule = 0; rule < reviewer->system->rules.count; rule++)
        if (!agrees(reviewer, rule))
            report_stale(reviewer, rule);
    const bool is_sure = found.same_totals && !found.different_totals && mostly_same;
    reviewer->review->miscounted = found.different && is_sure;
    if (found.different && !is_sure)
        survey_limit(reviewer, FINDING_STALE, EXTENT_WHOLE,
                     "unless the rules were counted on other examples");
}
