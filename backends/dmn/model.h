// What the files of this folder share. A model is a list of elements, each after those that it
// reads. The rules are in tables, and all that is read off those is in FEEL expressions.
// The first elements are the inputs, in the order of the attributes.
// An element's id is also its name, and that of its variable.
#pragma once

#include "backends/common/flow/flow.h"
#include "backends/common/xml.h"
#include "runtime/notation.h"

typedef enum Role {
    ROLE_INPUT,
    ROLE_READING,   // an input less its codes for unknown; a date, in whatever form, as a FEEL date
    ROLE_FORMULA,   // a derived attribute
    ROLE_CHOICE,    // the result of the first row that holds
    ROLE_FLAGS,     // a list: the results of the rows that hold, then the closing result
    ROLE_TEST,      // whether any row holds; a short test is written out in its place instead
    ROLE_EVIDENCE,  // a list: a value and a weight for each rule that holds
    ROLE_WEIGHTS,   // these three are lists of numbers, one for each leaf
    ROLE_STANDINGS, // with costs
    ROLE_ODDS,
    ROLE_CYCLE, // a context of flags, from running a loop
    ROLE_CORE,  // a context of the early elements, where too many paths would lead to them
} Role;

typedef struct Element {
    Role role;
    uint32_t attribute; // of its values or its leaves; else NO_INDEX
    const Node *node;   // the last of those that it stands for, if any
    RowList rows;
    const char *title, *name;
    const char *label; // of an input or an answer: the attribute's name, which FEEL may not allow
    bool is_result, wanted;
    uint32_t holder;    // the cycle or core that has it as an entry; else NO_INDEX
    IndexList required; // elements, ascending
    uint32_t reader;    // the last element to require it, plus one
    uint32_t level;     // of the diagram, from 0 for the inputs
} Element;

typedef struct DmnModel {
    Flow flow;
    Xml xml;
    Text text;
    bool names_outputs;
    Notation notation;
    LIST(Element) elements;
    uint32_t core;
    uint32_t *homes;      // for each node: its element, or NO_INDEX if it is always written out
    uint32_t *readings;   // for each attribute: the element with what the case gives
    uint32_t **columns;   // for each node, while a table is written: see slot_of
    Element *linking;     // while set, whatever an expression reads becomes a requirement of this
    const Element *cycle; // the one being written
    bool in_core;
} DmnModel;

static inline const Attribute *declaration_of(const DmnModel *model, uint32_t attribute) {
    return attribute_at(model->flow.plan.system, attribute);
}

static inline Notation notation_of_input(DmnModel *model, uint32_t attribute) {
    return notation_of_column(&model->notation, declaration_of(model, attribute)->name,
                              &model->flow.pool);
}

static inline Element *element_of(const DmnModel *model, const Node *node) {
    return &model->elements.items[model->homes[node->id]];
}

// Whether the node is read straight from an input, and so may be any string.
static inline bool is_raw(const DmnModel *model, const Node *node) {
    return element_of(model, node)->role == ROLE_INPUT;
}

// Whether it is in the document and the diagram.
static inline bool is_shown(const Element *element) {
    return element->wanted && (element->holder == NO_INDEX || element->is_result);
}

// A column lists the values that it allows, and a cell those that it takes, up to this many.
enum { MAX_ENUMERATED = 100 };

static inline bool is_enumerated(const Attribute *attribute) {
    return attribute->kind != ATTRIBUTE_NUMBER && attribute->values.count <= MAX_ENUMERATED;
}

static inline void add_requirement_id(Text *text, const Element *element, uint32_t index) {
    text_format(text, "%s-needs%u", element->name, index + 1);
}

// elements.c
void elements_build(DmnModel *model);
// graph.c: finds which elements are wanted, and what each requires.
void graph_link(DmnModel *model);
void graph_require(DmnModel *model, uint32_t index);
bool graph_has_few_paths(DmnModel *model);
// Makes the core hold as few elements as leave few paths.
void graph_gather_core(DmnModel *model);
// names.c
void name_elements(DmnModel *model);
// diagram.c
void write_diagram(DmnModel *model);
// table.c
bool is_table(const DmnModel *model, const Element *element);
void write_table(DmnModel *model, const Element *element);
// types.c
const char *type_of_attribute(const Attribute *attribute);
const char *type_of_element(const DmnModel *model, const Element *element);
void write_types(DmnModel *model);

// feel.c. Here and below, each appends to the model's text unless it is given another.
void feel_string(Text *text, const char *string);
void feel_decimal(Text *text, double number);
void feel_number(Text *text, const Attribute *attribute, double number);
// `index` is that of a value, or the cell of a point.
void feel_value(DmnModel *model, uint32_t attribute, uint32_t index);
void feel_first_values(DmnModel *model, uint32_t attribute, uint32_t count);
// An input as one of its attribute's values, or null: Drools refuses any that a column does not
// allow.
void feel_declared_value(DmnModel *model, const Node *node);
// A TERM_IN on named values is written as its members, or else by negating its exceptions.
bool feel_negates(const DmnModel *model, const Term *term);
void feel_members(DmnModel *model, const Term *term);
void feel_exceptions(DmnModel *model, const Term *term);
bool feel_cell_negates(const DmnModel *model, const Term *term);
// Whether the term tests some of an attribute's values. Any other is a yes-or-no question: a cell
// with all the values would pass for an empty one, though it leaves out an unknown.
bool feel_tests_values(const DmnModel *model, const Term *term);
void feel_cell(DmnModel *model, const Term *term);

// conditions.c: expressions that are true or false, and never null.
void feel_reference(DmnModel *model, uint32_t index);
void feel_node(DmnModel *model, const Node *node);
void feel_term(DmnModel *model, const Term *term);
void feel_condition(DmnModel *model, const Row *row);
void feel_any_row(DmnModel *model, const Node *test);

// formulas.c
void feel_formula(DmnModel *model, uint32_t attribute);

// expressions.c
void feel_result(DmnModel *model, const Element *element, const Row *row);
// What ends a list, as engines differ on an empty one. Of values it is the one that is given or
// decided, or null; of evidence, a list for the rules with no premise.
void feel_closing_result(DmnModel *model, const Element *element);
// What the element is, as one expression; for a table, the same logic.
void feel_logic(DmnModel *model, const Element *element);

// Whether the closing result stands for this row.
static inline bool is_closing(const Element *element, const Row *row) {
    return element->role == ROLE_EVIDENCE
               ? !row->term_count
               : element->role == ROLE_FLAGS && row->result == RESULT_COPY;
}
