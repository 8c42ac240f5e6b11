// The nodes that decide an attribute: by plain evidence, by calibrated evidence, or by a list.
// A conflict needs no row of its own: it takes a value, or leaves no leaf possible.
#include "backends/common/flow/builder.h"
#include "runtime/certainty.h"
#include "runtime/scorecard.h"

#include <float.h>
#include <math.h>

// The total of a calibrated leaf that is ruled out, which leaves it no odds and no lead.
enum { RULED_OUT_WEIGHT = -(1 << 24) };
_Static_assert(-RULED_OUT_WEIGHT > (DBL_MAX_EXP - DBL_MIN_EXP + DBL_MANT_DIG) * WEIGHT_PER_HALVING,
               "no ratio of costs makes up for it");

// The weight of one unit of the attribute's sums, which count points on a scorecard.
static double unit_weight(const Attribute *goal) {
    return is_scorecard(goal) ? factor_weight(goal->odds_per_point) : 1;
}

static Node *leaf_node_new(Builder *builder, NodeKind kind, const Node *draft, const char *word,
                           uint32_t attribute, uint32_t leaf) {
    Node *node = node_from_draft(builder, draft, kind, NO_INDEX,
                                 title_of_leaf(builder, word, attribute, leaf));
    node->subject = attribute;
    node->leaf = leaf;
    return node;
}

// Of two leaves, both are possible or else there is nothing to decide.
static Term term_impossible(Builder *builder, uint32_t attribute, uint32_t leaf) {
    return attribute_at(builder->system, attribute)->leaf_count > 2
               ? term_ruled_out(builder, attribute, leaf)
               : NEVER;
}

static Term term_possible(Builder *builder, uint32_t attribute, uint32_t leaf) {
    return term_not(builder, term_impossible(builder, attribute, leaf),
                    title_of_leaf(builder, "ruled out", attribute, leaf));
}

// A sum for each leaf. Plain evidence has none for a leaf with no rules, and zero if it is ruled
// out.
static const Node **add_sums(Builder *builder, uint32_t attribute) {
    const Attribute *goal = attribute_at(builder->system, attribute);
    const Node **sums = POOL_NEW(builder->pool, const Node *, goal->leaf_count);
    IndexList *rules = POOL_NEW(builder->pool, IndexList, goal->leaf_count);
    if (builder->pool->failed)
        return NULL;
    LIST_FOR_EACH (const uint32_t, rule, &builder->plan->attributes[attribute].evidence)
        (void)LIST_PUSH(builder->pool,
                        &rules[builder->system->rules.items[*rule].conclusions[0].value], *rule);
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++) {
        if (!rules[leaf].count && !goal->calibrated)
            continue;
        const Term possible = term_possible(builder, attribute, leaf);
        Node draft = {0};
        LIST_FOR_EACH (const uint32_t, index, &rules[leaf]) {
            const Rule *rule = &builder->system->rules.items[*index];
            const Row row = {.number = rule->points ? rule->points : rule->weight, .rule = rule};
            add_rule(builder, &draft, row, possible);
        }
        if (goal->calibrated)
            node_add_row(builder, &draft,
                         (Row){.number = floor(RULED_OUT_WEIGHT / unit_weight(goal))},
                         term_impossible(builder, attribute, leaf));
        const char *word = is_scorecard(goal) ? "points" : "weight";
        sums[leaf] = leaf_node_new(builder, NODE_SUM, &draft, word, attribute, leaf);
    }
    return sums;
}

// The greatest of the nodes that are not NULL, which is the node itself if there is just one.
static const Node *add_best(Builder *builder, const Node **nodes, uint32_t count,
                            const char *title) {
    const uint32_t share = (count - 1) / builder->style.best_rows + 1;
    Node draft = {0};
    for (uint32_t first = 0; first < count; first += share) {
        const uint32_t part = count - first < share ? count - first : share;
        const Node *source =
            part == 1 ? nodes[first] : add_best(builder, nodes + first, part, title);
        if (source)
            node_add_row(builder, &draft, (Row){.source = source}, ALWAYS);
    }
    if (draft.rows.count < 2)
        return draft.rows.count ? draft.rows.items->source : NULL;
    return node_from_draft(builder, &draft, NODE_BEST, NO_INDEX, title);
}

// The rows that leave alone an attribute that has its answer already.
static Node draft_decision(Builder *builder, uint32_t attribute) {
    Node draft = {0};
    draft_add(builder, &draft,
              term_has_value(builder, attribute, all_cells(builder, attribute), "has a value"));
    add_sole_survivors(builder, &draft, attribute, RESULT_NULL);
    return draft;
}

static void add_leaders(Builder *builder, Node *draft, const Node **sums, uint32_t count,
                        const Node *best) {
    for (uint32_t leaf = 0; leaf < count; leaf++)
        if (sums[leaf])
            node_add_row(builder, draft, (Row){.result = RESULT_VALUE, .index = leaf},
                         best == sums[leaf]
                             ? ALWAYS
                             : (Term){.kind = TERM_EQUALS, .node = best, .sum = sums[leaf]});
}

// Like weigh_calibrated and follow_list, it adds the rows that choose a leaf to the draft.
static Grounds weigh_plain(Builder *builder, Node *draft, uint32_t attribute, const Node **sums) {
    const uint32_t count = builder->plan->attributes[attribute].cell_count;
    const Node *best = add_best(builder, sums, count, title_of(builder, attribute, "best weight"));
    if (builder_stopped(builder))
        return (Grounds){0};
    bool always_supported = false;
    for (uint32_t leaf = 0; leaf < count; leaf++)
        always_supported |= sums[leaf] && flow_always_hits(sums[leaf]);
    if (!always_supported)
        draft_add(builder, draft, (Term){.kind = TERM_EQUALS, .node = best});
    add_leaders(builder, draft, sums, count, best);
    return (Grounds){.weight = best};
}

// Each leaf's total with its cost, or `sums` itself if no cost is stated.
static const Node **add_standings(Builder *builder, uint32_t attribute, const Node **sums) {
    const Attribute *goal = attribute_at(builder->system, attribute);
    const Node **standings = sums;
    for (uint32_t leaf = 0; leaf < goal->leaf_count && standings == sums; leaf++)
        if (factor_weight(goal->values.items[leaf].cost))
            standings = POOL_NEW(builder->pool, const Node *, goal->leaf_count);
    for (uint32_t leaf = 0; standings && standings != sums && leaf < goal->leaf_count; leaf++) {
        const int32_t cost = factor_weight(goal->values.items[leaf].cost);
        Node *node = leaf_node_new(builder, NODE_SUM, &(Node){0}, "with cost", attribute, leaf);
        node_add_row(builder, node, (Row){.number = unit_weight(goal), .source = sums[leaf]},
                     ALWAYS);
        node_add_row(builder, node, (Row){.number = cost}, cost ? ALWAYS : NEVER);
        standings[leaf] = node;
    }
    return standings;
}

static const Node *add_score(Builder *builder, uint32_t attribute, const Node **sums) {
    const uint32_t positive = scorecard_positive(builder->system, attribute);
    Node *score = node_new(builder, NODE_CHOICE, NO_INDEX, title_of(builder, attribute, "score"));
    node_add_row(builder, score,
                 (Row){.result = RESULT_LEAD, .source = sums[!positive], .base = sums[positive]},
                 ALWAYS);
    return score;
}

static Grounds weigh_calibrated(Builder *builder, Node *draft, uint32_t attribute,
                                const Node **sums) {
    const Attribute *goal = attribute_at(builder->system, attribute);
    const uint32_t count = goal->leaf_count;
    const char *words = is_scorecard(goal) ? "most points" : "best weight";
    const Node *best = add_best(builder, sums, count, title_of(builder, attribute, words));
    const Node **standings = add_standings(builder, attribute, sums);
    const Node **odds = POOL_NEW(builder->pool, const Node *, count);
    if (builder_stopped(builder))
        return (Grounds){0};
    const Node *leading =
        standings == sums
            ? best
            : add_best(builder, standings, count, title_of(builder, attribute, "best with cost"));
    add_leaders(builder, draft, standings, count, leading);
    Node mass = {0};
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        Node *node = leaf_node_new(builder, NODE_ODDS, &(Node){0}, "odds", attribute, leaf);
        node_add_row(builder, node,
                     (Row){.number = unit_weight(goal), .source = sums[leaf], .base = best},
                     ALWAYS);
        node_add_row(builder, &mass, (Row){.number = 1, .source = node}, ALWAYS);
        odds[leaf] = node;
    }
    Grounds grounds = {.odds = odds};
    grounds.mass = node_from_draft(builder, &mass, NODE_SUM, NO_INDEX,
                                   title_of(builder, attribute, "all odds"));
    grounds.score = has_signed_score(goal) ? add_score(builder, attribute, sums) : NULL;
    return grounds;
}

// The same rows make a second choice, of the rule's name, from which its figures are looked up.
static Grounds follow_list(Builder *builder, Node *draft, uint32_t attribute) {
    LIST_FOR_EACH (const uint32_t, index, &builder->plan->attributes[attribute].evidence) {
        const Rule *rule = &builder->system->rules.items[*index];
        const uint32_t leaf = rule->conclusions->value;
        add_rule(builder, draft, (Row){.result = RESULT_VALUE, .index = leaf, .rule = rule},
                 term_possible(builder, attribute, leaf));
    }
    Node *names = node_new(builder, NODE_CHOICE, NO_INDEX, title_of(builder, attribute, "rule"));
    LIST_FOR_EACH (const Row, row, &draft->rows) {
        const Row named =
            row->rule ? (Row){.result = RESULT_LABEL, .label = row->rule->name} : (Row){0};
        node_add(builder, names, named, row->terms, row->term_count);
    }
    return (Grounds){.rule = names};
}

void decide_attribute(Builder *builder, uint32_t attribute) {
    const Attribute *goal = attribute_at(builder->system, attribute);
    const Node **sums = goal->is_list ? NULL : add_sums(builder, attribute);
    Node draft = draft_decision(builder, attribute);
    if (builder_stopped(builder))
        return;
    KnownNodes *known = &builder->known[attribute];
    known->grounds = goal->is_list      ? follow_list(builder, &draft, attribute)
                     : goal->calibrated ? weigh_calibrated(builder, &draft, attribute, sums)
                                        : weigh_plain(builder, &draft, attribute, sums);
    known->singles[SINGLE_DECIDED] = node_from_draft(builder, &draft, NODE_CHOICE, attribute,
                                                     title_of(builder, attribute, "decided"));
    known->version++;
}
