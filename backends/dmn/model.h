// What the files of this folder share. Each node of the flow that a result needs is one element of
// the decision requirements graph, whose id is also its name and that of its variable.
#pragma once

#include "backends/common/flow/flow.h"
#include "backends/common/xml.h"

typedef struct Element {
    const char *name;   // NULL if nothing needs the element
    const Node *node;   // for a cycle, the first node of its loop
    bool is_cycle;      // the one expression that runs a loop; its nodes pick their flags from it
    IndexList required; // elements, ascending
    uint32_t level;     // of the diagram, from 0 for the inputs
    uint32_t *columns;  // while a table is written: that of each flag, then that of the node
} Element;

typedef struct Model {
    Flow flow;
    Xml xml;
    Text text;
    Element *elements; // one for each node, then one for each loop
    uint32_t count;
} Model;

static inline const char *name_of(const Model *model, const Node *node) {
    return model->elements[node->id].name;
}

static inline uint32_t cycle_of(const Model *model, const Node *node) {
    return model->flow.nodes.count + node->loop - 1;
}

static inline bool is_list(const Node *node) {
    return node->kind == NODE_FLAGS || node->kind == NODE_SUM || node->kind == NODE_BEST;
}

static inline void add_requirement_id(Text *text, const Element *element, uint32_t index) {
    text_format(text, "%s-needs%u", element->name, index + 1);
}

// graph.c: finds what is needed, names it and links it.
void graph_build(Model *model);
// diagram.c
void write_diagram(Model *model);
// table.c
void write_table(Model *model, const Node *node);

// feel.c. Each appends to the model's text.
const char *feel_type(const Model *model, const Node *node);
// A term is a unary test on a subject: a cell of a table, and the heading of its column.
void feel_subject(Model *model, const Term *term);
void feel_test(Model *model, const Term *term);
void feel_result(Model *model, const Node *node, const Row *row);
void feel_cycle(Model *model, const Node *first);
void feel_flags_of_cycle(Model *model, const Node *node);

// Every list of flags also holds this, since engines differ on what an empty COLLECT gives.
#define NO_FLAG "\"\""
