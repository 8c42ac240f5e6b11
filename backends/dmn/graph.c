// The decision requirements graph. An element requires what its expression reads.
//
// Camunda 8 evaluates a decision once for each path that leads to it, and paths can double with
// each layer of rules. So their number is kept in proportion to the model: the early elements
// become the entries of one context, the core, where each is evaluated once.
#include "backends/dmn/model.h"

#include <stdlib.h>

// Asking for one decision may evaluate so many times as many as there are.
enum { PATHS_PER_DECISION = 8 };

void graph_require(DmnModel *model, uint32_t index) {
    Element *required = &model->elements.items[index];
    const uint32_t reader = (uint32_t)(model->linking - model->elements.items) + 1;
    if (required->reader != reader)
        (void)LIST_PUSH(&model->flow.pool, &model->linking->required, index);
    required->reader = reader;
    required->wanted = true;
}

static void link_table(DmnModel *model, const Element *element) {
    LIST_FOR_EACH (const Row, row, &element->rows) {
        feel_condition(model, row);
        feel_result(model, element, row);
    }
}

void graph_link(DmnModel *model) {
    for (uint32_t i = 0; i < model->elements.count; i++) {
        Element *element = &model->elements.items[i];
        element->wanted |= element->is_result;
        element->required.count = element->reader = 0;
    }
    for (uint32_t i = model->elements.count; i--;) {
        Element *element = model->linking = &model->elements.items[i];
        if (!is_shown(element) || element->role == ROLE_INPUT)
            continue;
        if (is_table(model, element))
            link_table(model, element);
        else if (element->holder == NO_INDEX)
            feel_logic(model, element);
        else
            feel_reference(model, i);
        text_clear(&model->text);
        if (element->required.count)
            qsort(element->required.items, element->required.count, sizeof(uint32_t),
                  compare_indexes);
    }
    model->linking = NULL;
}

// If the core held the decisions before `end`. `paths` is room for a count for each element.
static bool has_few_paths(const DmnModel *model, uint32_t end, uint64_t *paths) {
    uint64_t decisions = end > model->core + 1, most = 0;
    for (uint32_t i = end; i < model->elements.count; i++) {
        const Element *element = &model->elements.items[i];
        bool reads_core = false;
        paths[i] = 1;
        LIST_FOR_EACH (const uint32_t, required, &element->required) {
            reads_core |= *required > model->core && *required < end;
            paths[i] += *required >= end ? paths[*required] : 0;
        }
        paths[i] += reads_core;
        if (paths[i] > (uint64_t)PATHS_PER_DECISION * model->elements.count)
            return false;
        decisions += is_shown(element);
        most = paths[i] > most && is_shown(element) ? paths[i] : most;
    }
    return most <= PATHS_PER_DECISION * decisions;
}

bool graph_has_few_paths(DmnModel *model) {
    uint64_t *paths = POOL_NEW(&model->flow.pool, uint64_t, model->elements.count);
    return !paths || has_few_paths(model, model->core + 1, paths);
}

void graph_gather_core(DmnModel *model) {
    uint64_t *paths = POOL_NEW(&model->flow.pool, uint64_t, model->elements.count);
    uint32_t too_few = model->core + 1, end = model->elements.count;
    while (paths && too_few + 1 < end) {
        const uint32_t middle = too_few + (end - too_few) / 2;
        if (has_few_paths(model, middle, paths))
            end = middle;
        else
            too_few = middle;
    }
    for (uint32_t i = model->core + 1; i < end; i++)
        if (model->elements.items[i].holder == NO_INDEX)
            model->elements.items[i].holder = model->core;
    graph_link(model);
}
