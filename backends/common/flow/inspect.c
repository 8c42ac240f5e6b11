// What the targets share when they write a finished flow out.
#include "backends/common/flow/flow.h"
#include "runtime/phrase.h"

#include <math.h>

static void close_on_whole_days(Interval *interval) {
    if (interval->has_low && interval->low != ceil(interval->low)) {
        interval->low = ceil(interval->low);
        interval->low_closed = true;
    }
    if (interval->has_high && interval->high != floor(interval->high)) {
        interval->high = floor(interval->high);
        interval->high_closed = true;
    }
}

bool flow_next_interval(const Flow *flow, const Term *term, uint32_t *cell, Interval *interval) {
    const uint32_t attribute = term->node->attribute, size = flow_set_size(flow, attribute);
    const uint32_t first = cells_next(term->set, *cell);
    if (first == NO_INDEX)
        return false;
    *cell = cells_next_absent(term->set, first);
    const uint32_t last = *cell - 1;
    *interval = (Interval){.has_low = first > 0,
                           .has_high = *cell < size,
                           .low_closed = first % 2,
                           .high_closed = last % 2};
    if (interval->has_low)
        interval->low = flow_point(flow, attribute, first - 1);
    if (interval->has_high)
        interval->high = flow_point(flow, attribute, last);
    if (attribute_at(flow->plan.system, attribute)->is_date)
        close_on_whole_days(interval);
    return true;
}

bool flow_prefers_complement(const Flow *flow, const Term *term) {
    const uint32_t size = flow_set_size(flow, term->node->attribute);
    const uint32_t members = cells_count(term->set);
    return term->node->kind == NODE_CHOICE && members > size - members;
}

bool flow_gives_labels(const Node *node) {
    LIST_FOR_EACH (const Row, row, &node->rows)
        if (row->result == RESULT_LABEL)
            return true;
    return false;
}

bool flow_always_hits(const Node *node) {
    LIST_FOR_EACH (const Row, row, &node->rows)
        if (!row->term_count)
            return true;
    return false;
}

const IndexList *flow_rows_by_flag(Flow *flow, const Node *node) {
    IndexList *rows = POOL_NEW(&flow->pool, IndexList, node->flags.count);
    for (uint32_t i = 0; rows && i < node->rows.count; i++)
        (void)LIST_PUSH(&flow->pool, &rows[node->rows.items[i].index], i);
    return rows;
}

void flow_phrase_credit(Text *text, const RuleSystem *system, const Rule *rule) {
    text_add(text, rule->kind == RULE_AXIOM ? "axiom " : "");
    phrase_name(text, rule->name);
    phrase_rule_figures(text, system, rule);
}

void flow_phrase_context(Text *text, const Flow *flow) {
    const RuleSystem *system = flow->plan.system;
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        if (flow->plan.attributes[i].tests.count || system_is_goal(system, i)) {
            phrase_attribute(text, attribute_at(system, i));
            text_add(text, "\n");
        }
    }
    phrase_controls(text, system);
}
