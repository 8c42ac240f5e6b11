#include "runtime/scorecard.h"

#include "runtime/certainty.h"
#include "runtime/flag.h"
#include "runtime/phrase.h"

#include <math.h>
#include <stdlib.h>

static bool scores(const Rule *rule, uint32_t goal) {
    return rule->points && rule->conclusions->attribute == goal;
}

static int32_t prior_score(const RuleSystem *system, uint32_t goal, uint32_t positive) {
    int32_t score = 0;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (scores(rule, goal) && !rule->premise_count)
            score += signed_points(rule, positive);
    return score;
}

uint32_t scorecard_positive(const RuleSystem *system, uint32_t goal) {
    const Attribute *attribute = attribute_at(system, goal);
    const char *name = system_setting(system, "positive");
    const uint32_t stated = name ? attribute_find_value(attribute, name) : NO_INDEX;
    if (stated < attribute->leaf_count)
        return stated;
    const uint32_t truth = flag_true_value(attribute);
    return truth != NO_INDEX ? truth : prior_score(system, goal, 1) <= 0;
}

// The engine's arithmetic, for two totals that differ by the score.
static ScoreRow score_row(const Attribute *goal, uint32_t positive, int32_t score) {
    const int64_t lead = (int64_t)score * factor_weight(goal->odds_per_point);
    const double doubt = weight_doubt((uint64_t)llabs(lead));
    const int64_t margin = lead + factor_weight(goal->values.items[positive].cost) -
                           factor_weight(goal->values.items[!positive].cost);
    const uint32_t answer = margin == 0 ? 0 : margin > 0 ? positive : !positive;
    return (ScoreRow){score, (lead < 0 ? doubt : 1) / (1 + doubt), answer};
}

// The first score from `from` towards `end` that reads as `end` does, and so as all between.
static int32_t last_change(const Attribute *goal, uint32_t positive, int32_t from, int32_t end) {
    const ScoreRow last = score_row(goal, positive, end);
    for (;; from += end > from ? 1 : -1) {
        const ScoreRow row = score_row(goal, positive, from);
        if (row.answer == last.answer &&
            as_printed(row.probability) == as_printed(last.probability))
            return from;
    }
}

bool scorecard_build(Scorecard *card, Pool *pool, const RuleSystem *system, uint32_t goal) {
    const Attribute *attribute = attribute_at(system, goal);
    const uint32_t positive = scorecard_positive(system, goal);
    *card = (Scorecard){positive, .start = prior_score(system, goal, positive)};
    int32_t lowest = card->start, highest = card->start;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        const int32_t points =
            scores(rule, goal) && rule->premise_count ? signed_points(rule, positive) : 0;
        lowest += points < 0 ? points : 0;
        highest += points > 0 ? points : 0;
    }
    const int32_t middle = lowest > 0 ? lowest : highest < 0 ? highest : 0;
    const int32_t first = last_change(attribute, positive, middle, lowest);
    const int32_t last = last_change(attribute, positive, middle, highest);
    card->goes_lower = first > lowest;
    card->goes_higher = last < highest;
    for (int32_t score = first; score <= last; score++)
        if (!LIST_PUSH(pool, &card->rows, score_row(attribute, positive, score)))
            return false;
    return true;
}

static void phrase_table(Text *text, const Attribute *goal, const Scorecard *card,
                         const char *margin) {
    text_format(text, "%s\n%s   score          probability  answer\n", margin, margin);
    for (uint32_t i = 0; i < card->rows.count; i++) {
        const ScoreRow *row = &card->rows.items[i];
        const bool or_less = card->goes_lower && i == 0;
        const bool or_more = card->goes_higher && i + 1 == card->rows.count;
        text_format(text, "%s   %5d %-8s %.3f        ", margin, row->score,
                    or_less   ? "or less"
                    : or_more ? "or more"
                              : "",
                    as_printed(row->probability));
        phrase_name(text, goal->values.items[row->answer].name);
        text_add(text, "\n");
    }
}

void scorecard_phrase(Text *text, const RuleSystem *system, uint32_t goal, const char *margin) {
    Pool pool = {0};
    Scorecard card;
    text->failed |= !scorecard_build(&card, &pool, system, goal);
    text_format(text, "%s Scorecard for ", margin);
    phrase_condition(text, system, &(Condition){goal, OP_EQUAL, .value = card.positive});
    text_format(text, ": add up the lines that hold.\n%s   %+5d  to start\n", margin, card.start);
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (scores(rule, goal) && rule->premise_count) {
            text_format(text, "%s   %+5d  if ", margin, signed_points(rule, card.positive));
            phrase_conditions(text, system, rule->premise, rule->premise_count);
            text_add(text, "\n");
        }
    phrase_table(text, attribute_at(system, goal), &card, margin);
    pool_free(&pool);
}
