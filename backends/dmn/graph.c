// The decision requirements graph: which elements there are, what each needs, and their names.
#include "backends/common/mangle.h"
#include "backends/dmn/model.h"

#include <ctype.h>
#include <stdlib.h>

// FEEL's keywords, the functions that an engine may not let a variable hide, and a loop's own
// names.
static const char reserved_words[] =
    "and between else every external false for function if in instance not null of or return "
    "satisfies some then true item partial append concatenate contains count date defined duration "
    "flatten format formatDate formatDateTime formatTime max mean min remove reverse setTimezone "
    "sum time union pass raised flags settled TRUE True FALSE False";

typedef struct Linker {
    Model *model;
    uint32_t *seen_by; // for each element: the last one that required it, plus one
    IndexList waiting;
} Linker;

static void want(Linker *linker, uint32_t index) {
    Element *element = &linker->model->elements[index];
    if (!element->name && LIST_PUSH(&linker->model->flow.pool, &linker->waiting, index))
        element->name = "";
}

static void require(Linker *linker, uint32_t index, uint32_t required) {
    if (linker->seen_by[required] == index + 1)
        return;
    linker->seen_by[required] = index + 1;
    (void)LIST_PUSH(&linker->model->flow.pool, &linker->model->elements[index].required, required);
    want(linker, required);
}

// `loop` is that of the cycle being linked, which has its helpers written out, or 0.
static void link_rows(Linker *linker, uint32_t index, const Node *node, uint32_t loop) {
    LIST_FOR_EACH (const Row, row, &node->rows) {
        if (row->source)
            require(linker, index, row->source->id);
        if (row->base)
            require(linker, index, row->base->id);
        for (const Term *term = row->terms; term < row->terms + row->term_count; term++) {
            if (loop && term->node->helper)
                link_rows(linker, index, term->node, loop);
            else if (!loop || term->node->loop != loop)
                require(linker, index, term->node->id);
            if (term->kind == TERM_EQUALS && term->sum)
                require(linker, index, term->sum->id);
        }
    }
}

static void link(Linker *linker, uint32_t index) {
    const Flow *flow = &linker->model->flow;
    Element *element = &linker->model->elements[index];
    const uint32_t loop = element->node->loop;
    if (element->is_cycle) {
        for (uint32_t id = element->node->id;
             id < flow->nodes.count && flow->nodes.items[id]->loop == loop; id++)
            link_rows(linker, index, flow->nodes.items[id], loop);
    } else if (loop) {
        require(linker, index, cycle_of(linker->model, element->node));
    } else {
        link_rows(linker, index, element->node, 0);
    }
    if (element->required.count)
        qsort(element->required.items, element->required.count, sizeof(uint32_t), compare_indexes);
}

static void link_all(Model *model) {
    Flow *flow = &model->flow;
    Linker linker = {model, POOL_NEW(&flow->pool, uint32_t, model->count), {0}};
    for (uint32_t i = 0; linker.seen_by && i < flow->plan.outputs.count; i++) {
        want(&linker, flow->outputs[i].answer->id);
        LIST_FOR_EACH (const FlowResult, result, &flow->outputs[i].results)
            want(&linker, result->node->id);
    }
    if (linker.seen_by && flow->conflict)
        want(&linker, flow->conflict->id);
    while (linker.waiting.count)
        link(&linker, linker.waiting.items[--linker.waiting.count]);
}

static bool is_identifier(const char *name) {
    for (const char *at = name; *at; at++)
        if (!isalpha((uint8_t)*at) && (at == name || (!isdigit((uint8_t)*at) && *at != '_')))
            return false;
    return true;
}

// Attributes that can keep their names do so first, so that none gets another's name.
static const char **name_attributes(Model *model, Mangler *mangler) {
    const RuleSystem *system = model->flow.plan.system;
    const char **names = POOL_NEW(mangler->pool, const char *, system->attributes.count);
    for (uint32_t i = 0; names && i < system->attributes.count; i++) {
        const char *name = attribute_at(system, i)->name;
        if (is_identifier(name) &&
            name_index_find(&mangler->taken, name, strlen(name)) == NO_INDEX) {
            mangle_reserve(mangler, name);
            names[i] = name;
        }
    }
    for (uint32_t i = 0; names && i < system->attributes.count; i++)
        if (!names[i])
            names[i] = mangle(mangler, NULL, attribute_at(system, i)->name);
    return names;
}

static void name_all(Model *model) {
    Flow *flow = &model->flow;
    Mangler mangler = {.pool = &flow->pool, .letters = LETTERS_KEPT, .separator = '_'};
    mangle_reserve(&mangler, reserved_words);
    const char **names = name_attributes(model, &mangler);
    mangle_reserve(&mangler, "values"); // dmn-eval-js never evaluates a decision of this name
    for (uint32_t i = 0; names && i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        const uint32_t attribute = flow->plan.outputs.items[i];
        model->elements[output->answer->id].name =
            system_is_goal(flow->plan.system, attribute)
                ? names[attribute]
                : mangle(&mangler, "predicted", names[attribute]);
        LIST_FOR_EACH (const FlowResult, result, &output->results) {
            const char *title =
                result->leaf ? pool_format(&flow->pool, "%s %s", names[attribute], result->leaf)
                             : names[attribute];
            model->elements[result->node->id].name =
                mangle(&mangler, result->role, title ? title : "");
        }
    }
    for (uint32_t i = model->count; names && i--;) { // backwards, so the last pass has no number
        Element *element = &model->elements[i];
        if (element->name && !*element->name)
            element->name =
                element->node->kind == NODE_INPUT
                    ? names[element->node->attribute]
                    : mangle(&mangler, NULL, element->is_cycle ? "cycle" : element->node->title);
    }
}

static void set_level(Model *model, Element *element) {
    element->level = element->node->kind != NODE_INPUT;
    LIST_FOR_EACH (const uint32_t, required, &element->required)
        if (model->elements[*required].level >= element->level)
            element->level = model->elements[*required].level + 1;
}

void graph_build(Model *model) {
    Flow *flow = &model->flow;
    model->count = flow->nodes.count + flow->loop_count;
    model->elements = POOL_NEW(&flow->pool, Element, model->count);
    if (!model->elements)
        return;
    for (uint32_t id = flow->nodes.count; id--;) {
        const Node *node = flow->nodes.items[id];
        model->elements[id] = (Element){
            .node = node, .columns = POOL_NEW(&flow->pool, uint32_t, node->flags.count + 1)};
        if (node->loop)
            model->elements[cycle_of(model, node)] = (Element){.node = node, .is_cycle = true};
    }
    link_all(model);
    name_all(model);
    for (Element *element = model->elements; element < model->elements + flow->nodes.count;
         element++) {
        if (element->node->loop)
            set_level(model, &model->elements[cycle_of(model, element->node)]);
        set_level(model, element);
    }
}
