#include "compiler/learn/exact/task.h"

bool order_rules(const ExactTask *task, const CandidateSet *rules, bool by_conclusion,
                 SortItem *order) {
    const Lexicon *lexicon = &task->lexicon;
    const uint32_t count = rules->items.count;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (SortItem){rules->items.items[i]->serial, i};
    if (!radix_sort(order, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Candidate *rule = rules->items.items[order[i].index];
        uint32_t group = by_conclusion ? NO_INDEX : rule->length;
        if (by_conclusion)
            BITS_FOR_EACH (conclusion, CONCLUSIONS(rule, lexicon->words), lexicon->words)
                group = lexicon->ranks[conclusion] < group ? lexicon->ranks[conclusion] : group;
        order[i].key = (uint64_t)group << 32 | ~rule->covers;
    }
    return radix_sort(order, count);
}
