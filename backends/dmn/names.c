// Names for the elements. None starts with an underscore, as the expressions' own variables do.
#include "backends/common/mangle.h"
#include "backends/dmn/model.h"

#include <ctype.h>

// FEEL's keywords, and the functions that an engine may not let a variable hide. A change would
// rename the inputs of models in use.
static const char reserved_words[] =
    "and between else every external false for function if in instance not null of or return "
    "satisfies some then true item partial append concatenate contains count date defined duration "
    "flatten format formatDate formatDateTime formatTime max mean min remove reverse setTimezone "
    "sum time union pass raised flags settled TRUE True FALSE False";

static bool is_identifier(const char *name) {
    for (const char *at = name; *at; at++)
        if (!isalpha((uint8_t)*at) && (at == name || (!isdigit((uint8_t)*at) && *at != '_')))
            return false;
    return true;
}

// Attributes that can keep their names do so first, so that none gets another's name.
static const char **name_attributes(DmnModel *model, Mangler *mangler) {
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

static void name_results(DmnModel *model, Mangler *mangler, const char **names) {
    Flow *flow = &model->flow;
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        const uint32_t attribute = flow->plan.outputs.items[i];
        Element *answer = element_of(model, output->answer);
        answer->label = declaration_of(model, attribute)->name;
        answer->name = system_is_goal(flow->plan.system, attribute)
                           ? names[attribute]
                           : mangle(mangler, "predicted", names[attribute]);
        LIST_FOR_EACH (const FlowResult, result, &output->results) {
            const char *title =
                result->leaf ? pool_format(&flow->pool, "%s %s", names[attribute], result->leaf)
                             : names[attribute];
            element_of(model, result->node)->name =
                mangle(mangler, result->role, title ? title : "");
        }
    }
}

void name_elements(DmnModel *model) {
    Mangler mangler = {.pool = &model->flow.pool, .letters = LETTERS_KEPT, .separator = '_'};
    mangle_reserve(&mangler, reserved_words);
    LIST_FOR_EACH (const Element, element, &model->elements)
        if (element->wanted && element->role == ROLE_FORMULA)
            mangle_reserve(&mangler, "abs");
        else if (element->wanted && element->role == ROLE_READING &&
                 declaration_of(model, element->attribute)->is_date)
            mangle_reserve(&mangler, "string substring");
    const char **names = name_attributes(model, &mangler);
    if (!names)
        return;
    mangle_reserve(&mangler, "values");
    name_results(model, &mangler, names);
    for (uint32_t i = model->elements.count; i--;) { // backwards, so the last pass has no number
        Element *element = &model->elements.items[i];
        if (element->role == ROLE_INPUT) {
            element->name = names[element->attribute];
            element->label = declaration_of(model, element->attribute)->name;
        } else if (element->role == ROLE_FORMULA) {
            element->name = names[element->attribute];
        } else if (element->wanted && !element->name) {
            element->name = mangle(&mangler, NULL, element->title);
        }
    }
}
