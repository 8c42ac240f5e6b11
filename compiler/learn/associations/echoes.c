#include "compiler/learn/associations/echoes.h"

static Tally tally_less(Tally whole, Tally part) {
    return (Tally){whole.covers - part.covers, whole.correct - part.correct};
}

// Two rules that differ only in the item at `place`.
typedef struct RulePair {
    Association *narrow, *wide;
    uint32_t place;
} RulePair;

typedef LIST(RulePair) RulePairList;

static bool pair_rules(const Judge *judge, AssociationList *rules, RulePairList *pairs,
                       Pool *pool) {
    const Items *items = judge->items;
    bool any_wider = false;
    LIST_FOR_EACH (const Item, item, &items->list)
        any_wider |= item->wider != NULL;
    if (!any_wider)
        return true;
    NameIndex index = {0};
    for (uint32_t i = 0; i < rules->count; i++)
        if (!name_index_add(&index, pool, rules->items[i].items,
                            (rules->items[i].length + 1) * sizeof(uint32_t), i))
            return false;
    LIST_FOR_EACH (Association, rule, rules)
        for (uint32_t place = 0, length = rule->length; place <= length; place++) {
            const uint64_t *wider = item_at(items, rule->items[place])->wider;
            BITS_FOR_EACH (item, wider, wider ? items->words : 0) {
                Premise key = place < length ? widened(judge, rule, place, item)
                                             : premise_part(rule->items, length, UINT32_MAX);
                key.items[key.length] = place < length ? rule->items[length] : item;
                const uint32_t found =
                    name_index_find(&index, key.items, (key.length + 1) * sizeof(uint32_t));
                if (found != NO_INDEX && key.length == length)
                    (void)LIST_PUSH(pool, pairs, (RulePair){rule, &rules->items[found], place});
            }
        }
    return !pool->failed;
}

// Whether the wide rule shows nothing outside the examples of the narrow one.
static bool is_diluted(const Judge *judge, const RulePair *pair) {
    const Association *narrow = pair->narrow, *wide = pair->wide;
    const uint32_t length = narrow->length, target = narrow->items[length];
    if (pair->place < length) {
        const Premise rest = premise_part(narrow->items, length, ~(1U << pair->place));
        return !beats(judge, tally_less(wide->tally, narrow->tally),
                      tally_less(tally_of(judge, rest, target), narrow->tally), length);
    }
    const Tally taken = {narrow->tally.correct, narrow->tally.correct};
    for (uint32_t i = 0; i < length; i++) {
        const Premise rest = premise_part(narrow->items, length, ~(1U << i));
        const uint32_t others = count_with(judge, rest, target);
        const Tally rival = tally_of(judge, rest, wide->items[length]);
        if (!beats(judge, tally_less(wide->tally, taken),
                   tally_less(rival, (Tally){others, others}), length))
            return true;
    }
    return false;
}

// Whether the narrow conclusion has no more than its usual share of the wide one's examples.
static bool is_fragment(const Judge *judge, const RulePair *pair) {
    const Association *narrow = pair->narrow, *wide = pair->wide;
    return pair->place == narrow->length &&
           !beats(judge, (Tally){wide->tally.correct, narrow->tally.correct},
                  (Tally){wide->base.correct, narrow->base.correct}, narrow->length);
}

bool mark_echoes(const Judge *judge, AssociationList *rules, Pool *pool) {
    RulePairList pairs = {0};
    if (!pair_rules(judge, rules, &pairs, pool))
        return false;
    LIST_FOR_EACH (const RulePair, pair, &pairs)
        if (is_diluted(judge, pair))
            pair->wide->strength = 0;
    LIST_FOR_EACH (const RulePair, pair, &pairs)
        if (pair->wide->strength > 0 && is_fragment(judge, pair))
            pair->narrow->strength = 0;
    return true;
}
