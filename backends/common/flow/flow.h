// A rule system unfolded into tables, for targets that evaluate expressions and cannot chain.
//
// A flow is a list of nodes. Each is a table whose rows are conjunctions of terms on earlier nodes,
// and evaluating them in order gives the answers that runtime/engine.h defines. Only the nodes of a
// loop look ahead: they start with no flag raised, and are evaluated again until none changes.
#pragma once

#include "runtime/plan.h"
#include "support/text.h"

typedef enum NodeKind {
    NODE_INPUT,  // what the case gives for an attribute, which may be an undeclared value
    NODE_CHOICE, // the result of the first row that holds, or null
    NODE_FLAGS,  // a set: each row that holds raises the flag `index`
    NODE_TEST,   // whether any row holds
    NODE_SUM,    // the total of `number`, times `source` if there is one, over the rows that hold
    NODE_BEST,   // the greatest of the rows' sources, which are sums or bests
    NODE_ODDS,   // one row: weight_doubt of `number` times the lead of `base` over `source`
} NodeKind;

typedef struct Node Node;

// Rows never hold the first two kinds.
typedef enum TermKind {
    TERM_NEVER,
    TERM_ALWAYS,
    TERM_IN,      // an input or choice is in `set`: value indexes, or the cells of a number
    TERM_FLAG,    // the flag `flag` is raised
    TERM_SEVERAL, // more than one flag is raised
    TERM_TRUE,    // of a test
    TERM_FALSE,
    TERM_EQUALS, // a best equals `sum`; or if that is NULL, a best or a sum is zero
    TERM_LABEL,  // a choice gave `label`
} TermKind;

typedef struct Term {
    TermKind kind;
    uint32_t flag;
    const Node *node;
    union {
        Cells set;
        const Node *sum;
        const char *label;
    };
} Term;

// What a row of a choice gives.
typedef enum Result {
    RESULT_NULL,
    RESULT_VALUE,     // `index`: a value of the node's attribute, or the cell of a point
    RESULT_COPY,      // whatever `source` has
    RESULT_LABEL,     // the text `label`
    RESULT_NUMBER,    // `number`
    RESULT_CERTAINTY, // that of the weight `source`
    RESULT_LEAD,      // the sum `base` less the sum `source`
    RESULT_SHARE,     // `source` divided by `base`
} Result;

typedef struct Row {
    const Term *terms; // at most one TERM_IN on each node
    uint32_t term_count;
    uint32_t index;
    Result result;
    double number;
    const Node *source, *base;
    const char *label;
    const Rule *rule; // NULL if the row is not a rule of the system
} Row;

typedef LIST(Row) RowList;

struct Node {
    NodeKind kind;
    uint32_t id;        // its place in Flow.nodes
    uint32_t attribute; // of an input, and of a choice among an attribute's values; else NO_INDEX
    uint32_t loop;      // the nodes of one loop are adjacent, and share a number from 1
    bool helper;        // a small test that is as well written out wherever it is used
    const char *title;  // a few words to make a name from
    const Rule *cause;  // a rule to name if the node cannot be expressed; NULL before the first
    StringList flags;   // a title for each, distinct within the node
    // Flags of values, and a leaf's total or odds, say what they are about.
    uint32_t subject; // the attribute
    uint32_t leaf;    // of a total or odds
    IndexList cells;  // of the flags; one more flag may stand for any other value
    RowList rows;
    uint64_t size;        // in rows and terms, with helpers written out
    uint64_t last_reader; // while building: the number of the last row that has a term on it
};

// A figure that a target returns beside an answer, under the name ROLE_ATTRIBUTE[_LEAF].
typedef struct FlowResult {
    const char *role, *leaf;
    const Node *node;
} FlowResult;

// The nodes that report on one of Plan.outputs. All but `answer` may be NULL.
typedef struct FlowOutput {
    const Node *answer, *certainty, *conflict;
    const Node **probabilities;   // by leaf, if the attribute has them
    const Node *score;            // of a scorecard of two classes
    const Node *rule;             // of a list: the name of the rule that decided
    const Node *decided, *weight; // plain evidence's weight, where `decided` is not null
    LIST(FlowResult) results;     // the certainty, score, rule and probabilities
} FlowOutput;

typedef struct Flow {
    Pool pool;
    Plan plan;
    LIST(Node *) nodes;
    FlowOutput *outputs;
    const Node *conflict; // names an attribute in conflict or a broken `never`; may be NULL
    uint32_t loop_count;
} Flow;

typedef struct FlowStyle {
    const char *target; // for messages
    uint32_t best_rows; // at most so many rows in a best
    // A cycle of rules is written out once for each pass that it may need, if that comes to no
    // more conditions than this. Otherwise it becomes a loop.
    uint32_t unrolled_size;
} FlowStyle;

// Call flow_free either way.
bool flow_build(Flow *flow, const RuleSystem *system, FlowStyle style, Diagnostics *diagnostics);
void flow_free(Flow *flow);

// How many members a set on this attribute can have: groups count as values.
uint32_t flow_set_size(const Flow *flow, uint32_t attribute);

// Consecutive cells of a number. An end that is missing is infinite. Dates end on whole days.
typedef struct Interval {
    double low, high;
    bool has_low, has_high, low_closed, high_closed;
} Interval;

// Finds the next interval of a TERM_IN on a number. Start with `*cell` at 0.
bool flow_next_interval(const Flow *flow, const Term *term, uint32_t *cell, Interval *interval);
// Whether a TERM_IN on named values is better written as "known, and none of the others".
bool flow_prefers_complement(const Flow *flow, const Term *term);

// Whether a choice gives labels, and neither values nor numbers.
bool flow_gives_labels(const Node *node);
// Whether a row holds of every case.
bool flow_always_hits(const Node *node);
// Of more rows than this, flow_rows_may_overlap may fail to see that no two do.
enum { MAX_ROWS_PAIRED = 500 };
// Whether two of the rows may hold together, or if `disagreeing` two that differ in their index.
// False only if it can tell that they cannot. Running out of memory shows in the flow's pool.
bool flow_rows_may_overlap(Flow *flow, RowList rows, bool disagreeing);
// For each flag of the node, the rows that raise it. NULL when memory ran out.
const IndexList *flow_rows_by_flag(Flow *flow, const Node *node);

// What a row does not show of its rule: "r2 certainty 0.85 covers 41 correct 38".
void flow_phrase_credit(Text *text, const RuleSystem *system, const Rule *rule);
// The declarations in use, and the goals, settings, claims and notes, a line each.
void flow_phrase_context(Text *text, const Flow *flow);

static inline bool interval_is_point(const Interval *interval) {
    return interval->low_closed && interval->high_closed && interval->low == interval->high;
}

static inline double flow_point(const Flow *flow, uint32_t attribute, uint32_t cell) {
    return flow->plan.attributes[attribute].points.items[cell / 2];
}
