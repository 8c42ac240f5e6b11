// What the files of this folder share while they build a flow.
// When memory runs out the pool is failed, and spare objects stand in until the build stops.
#pragma once

#include "backends/common/flow/flow.h"

typedef LIST(Term) TermList;

// An exact conclusion: a rule, and the flag that it raises in an attribute's values or limits.
typedef struct Conclusion {
    uint32_t rule, flag;
    bool definite;
} Conclusion;

// All that exact rules can ever say about one attribute.
typedef struct Derivable {
    LIST(Conclusion) conclusions;
    IndexList cells;       // of each flag of KnownNodes.values
    IndexList limit_tests; // of each flag of KnownNodes.limits
    StringList value_titles, limit_titles;
    Cells concluded;        // the members of `cells`
    uint32_t *flag_of_cell; // for those
    uint64_t *kept;         // the cells that neither a limit nor a given group rules out
    // The cells that are ruled out whenever the one below is, and whenever the one above is.
    uint64_t *follows_below, *follows_above;
} Derivable;

enum { SINGLE_GIVEN, SINGLE_DECIDED, SINGLE_COUNT };

// What a decision's certainty and probabilities are read from; NULL where they do not apply.
typedef struct Grounds {
    const Node *weight;       // plain evidence: the leader's
    const Node **odds, *mass; // calibrated: each leaf's odds, and their sum
    const Node *score;        // a scorecard of two classes
    const Node *rule;         // a list: the name of the rule that decided
} Grounds;

enum { BOUND_COUNT = 2 }; // of a point: VALUE_TRUE is above it, and VALUE_FALSE the rest

// What is known of a number and its indicators, so far; see scale.c.
typedef struct Scale {
    uint32_t number, count;
    const uint32_t *members; // the number too
    // For each side, a choice of the tightest point that the number lies on that side of, or NULL.
    const Node *bounds[BOUND_COUNT];
    Term conflict;
} Scale;

// The nodes that hold what is known of one attribute, so far. Each may be NULL.
typedef struct KnownNodes {
    const Node *given;
    // Nodes with one value, of which at most one has a leaf: the given value (or the conclusion of
    // rules that cannot disagree), and the decided one.
    const Node *singles[SINGLE_COUNT];
    bool merged[SINGLE_COUNT];    // its value also raises a flag of `values`
    Node *values;                 // a flag for each value concluded, then one for any other
    Node *limits;                 // a flag for each conclusion that only narrows
    Scale *scale;                 // stands in for those two, and has the singles within it
    uint32_t point;               // of an indicator on a scale, as a cell
    bool shows_conflict;          // even if its rules cannot disagree
    Grounds grounds;              // of the decided value
    uint32_t version;             // from 1; changes with the above, which outdates cached terms
    struct CachedTerm *ruled_out; // for each cell
    Term unknown;                 // made on first use
} KnownNodes;

typedef struct CachedTerm {
    Term term;
    uint32_t version;
} CachedTerm;

typedef struct Builder {
    Flow *flow;
    Pool *pool;
    const Plan *plan;
    const RuleSystem *system;
    FlowStyle style;
    Derivable *derivable; // this and the next for each attribute
    KnownNodes *known;
    CachedTerm *tests; // for each of Plan.tests
    const Rule *cause; // the last rule written
    uint64_t size, max_size;
    uint64_t rows_begun;
    TermList premise;
    Node spare_node;
    uint64_t *spare_bitset;
} Builder;

#define NEVER ((Term){.kind = TERM_NEVER})
#define ALWAYS ((Term){.kind = TERM_ALWAYS})

static inline bool builder_stopped(const Builder *builder) {
    return builder->pool->failed || builder->size > builder->max_size;
}

static inline Cells all_cells(const Builder *builder, uint32_t attribute) {
    return cells_run(0, builder->plan->attributes[attribute].cell_count);
}

static inline Term term_flag(const Node *node, uint32_t flag) {
    return (Term){.kind = TERM_FLAG, .node = node, .flag = flag};
}

// terms.c: nodes, rows, and terms on them.
Node *node_new(Builder *builder, NodeKind kind, uint32_t attribute, const char *title);
// Adds the row unless a term is never true. It takes its terms from `terms`, simplified.
void node_add(Builder *builder, Node *node, Row row, const Term *terms, uint32_t count);
// The same with one term.
void node_add_row(Builder *builder, Node *node, Row row, Term term);
// `node` may be NULL.
void node_take_rows(Node *node, const Node *draft);
// A node with the rows of a draft, which joins the flow after the helpers that those needed.
Node *node_from_draft(Builder *builder, const Node *draft, NodeKind kind, uint32_t attribute,
                      const char *title);
// "ATTRIBUTE WORDS".
const char *title_of(Builder *builder, uint32_t attribute, const char *words);
// "WORD ATTRIBUTE LEAF".
const char *title_of_leaf(Builder *builder, const char *word, uint32_t attribute, uint32_t leaf);
const char *title_of_test(Builder *builder, uint32_t test);
const char *title_of_cell(Builder *builder, uint32_t attribute, uint32_t cell);
// An empty bitset with room for the values or the cells of the attribute, and the set that it
// holds.
uint64_t *bitset_new(Builder *builder, uint32_t attribute);
Cells bitset_cells(const Builder *builder, uint32_t attribute, const uint64_t *bits);
Cells cells_without(Builder *builder, uint32_t attribute, Cells cells, Cells left_out);
// NEVER if the node is NULL or can have no value, or the set is empty.
Term term_in(const Node *node, Cells set);
Term term_is_known(const Builder *builder, const Node *node);
// A helper is drafted on the stack and becomes a node only if no single term can stand for it.
void draft_add(Builder *builder, Node *draft, Term term);
Term draft_finish(Builder *builder, const Node *draft, const char *title);
Term term_not(Builder *builder, Term term, const char *title);

// derivable.c
void derivable_build(Builder *builder);

// knowledge.c: questions about what is known so far.
// Adds the row for "the attribute is narrowed, and all that remains is in the cells".
void add_within(Builder *builder, Node *node, Row row, uint32_t attribute, Cells cells);
Term term_ruled_out(Builder *builder, uint32_t attribute, uint32_t cell);
// Adds the row for the premise of `row.rule`, and `also`.
void add_rule(Builder *builder, Node *node, Row row, Term also);
// Adds a row for each leaf or point that can be the only one to remain.
void add_sole_survivors(Builder *builder, Node *node, uint32_t attribute, Result result);
Term term_has_value(Builder *builder, uint32_t attribute, Cells cells, const char *words);

// derive.c: exact rules.
void derive_attribute(Builder *builder, uint32_t attribute);
void derive_cycle(Builder *builder, const uint32_t *attributes, uint32_t count);

// scale.c: a number and its indicators.
// False, having added nothing, if the cycle is no scale.
bool derive_scale(Builder *builder, const uint32_t *attributes, uint32_t count);
// Takes account of the decision on an indicator.
void narrow_scale(Builder *builder, uint32_t indicator);
// Adds the rows for a comparison with these cells.
void draft_on_scale(Builder *builder, Node *draft, uint32_t attribute, Cells cells);

// decide.c: evidence and lists.
void decide_attribute(Builder *builder, uint32_t attribute);

// answer.c
void answer_outputs(Builder *builder);
