// The types of variables and columns, and the definitions of those that FEEL lacks.
#include "backends/dmn/model.h"

typedef struct ItemType {
    const char *name, *item;
    bool is_list;
} ItemType;

// Camunda 7 takes the type `date` for a moment in time, and refuses a day. It leaves others alone.
static const ItemType item_types[] = {{"tDay", "date", false},
                                      {"tDays", "date", true},
                                      {"tStrings", "string", true},
                                      {"tNumbers", "number", true},
                                      {"tBooleans", "boolean", true}};

const char *type_of_attribute(const Attribute *attribute) {
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return attribute->is_date ? "tDay" : "number";
    return attribute->kind == ATTRIBUTE_BOOLEAN ? "boolean" : "string";
}

static const char *list_type(const Attribute *attribute) {
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return attribute->is_date ? "tDays" : "tNumbers";
    return attribute->kind == ATTRIBUTE_BOOLEAN ? "tBooleans" : "tStrings";
}

const char *type_of_element(const DmnModel *model, const Element *element) {
    const Attribute *attribute =
        element->attribute == NO_INDEX ? NULL : declaration_of(model, element->attribute);
    switch (element->role) {
    case ROLE_TEST: return "boolean";
    case ROLE_FLAGS: return attribute ? list_type(attribute) : "tStrings";
    case ROLE_WEIGHTS:
    case ROLE_STANDINGS:
    case ROLE_ODDS: return "tNumbers";
    case ROLE_EVIDENCE:
    case ROLE_CYCLE:
    case ROLE_CORE: return "Any";
    default:
        if (!attribute)
            return flow_gives_labels(element->node) ? "string" : "number";
        return element->role == ROLE_INPUT && attribute->is_date ? "date"
                                                                 : type_of_attribute(attribute);
    }
}

static bool is_used(const DmnModel *model, const char *type) {
    LIST_FOR_EACH (const Element, element, &model->elements)
        if (element->wanted && strcmp(type_of_element(model, element), type) == 0)
            return true;
    return false;
}

void write_types(DmnModel *model) {
    for (const ItemType *type = item_types; type < item_types + COUNT_OF(item_types); type++) {
        if (!is_used(model, type->name))
            continue;
        xml_open_line(&model->xml, "itemDefinition");
        xml_attribute(&model->xml, "name", type->name);
        if (type->is_list)
            xml_attribute(&model->xml, "isCollection", "true");
        xml_leaf(&model->xml, "typeRef", type->item);
        xml_close(&model->xml);
    }
}
