// A DMN 1.3 document: the inputs, the decisions, and their diagram.
#include "backends/common/backend.h"
#include "backends/common/mangle.h"
#include "backends/dmn/model.h"

// Tables are easier to read than a FEEL loop, so a cycle is unrolled while that stays small.
enum { UNROLLED_CONDITIONS = 2000 };
// Camunda 7 refuses a decision that does not say for how many days its history is kept.
#define HISTORY_DAYS "180"

static void write_requirement(DmnModel *model, const Element *element, uint32_t index) {
    const Element *required = &model->elements.items[element->required.items[index]];
    xml_open_line(&model->xml, "informationRequirement");
    add_requirement_id(text_clear(&model->text), element, index);
    xml_attribute(&model->xml, "id", text_string(&model->text));
    xml_open(&model->xml, required->role == ROLE_INPUT ? "requiredInput" : "requiredDecision");
    text_format(text_clear(&model->text), "#%s", required->name);
    xml_attribute(&model->xml, "href", text_string(&model->text));
    xml_close_many(&model->xml, 2);
}

static void write_expression(DmnModel *model, const Element *element) {
    text_clear(&model->text);
    if (element->holder == NO_INDEX)
        feel_logic(model, element);
    else
        feel_reference(model, (uint32_t)(element - model->elements.items));
    xml_open_line(&model->xml, "literalExpression");
    xml_leaf(&model->xml, "text", text_string(&model->text));
    xml_close(&model->xml);
}

static void write_element(DmnModel *model, const Element *element) {
    const bool is_input = element->role == ROLE_INPUT;
    xml_open_line(&model->xml, is_input ? "inputData" : "decision");
    xml_attribute(&model->xml, "id", element->name);
    xml_attribute(&model->xml, "name", element->name);
    if (element->label)
        xml_attribute(&model->xml, "label", element->label);
    if (!is_input)
        xml_attribute(&model->xml, "camunda:historyTimeToLive", HISTORY_DAYS);
    xml_open_line(&model->xml, "variable");
    xml_attribute(&model->xml, "name", element->name);
    xml_attribute(&model->xml, "typeRef", type_of_element(model, element));
    xml_close(&model->xml);
    for (uint32_t i = 0; i < element->required.count; i++)
        write_requirement(model, element, i);
    if (is_table(model, element))
        write_table(model, element);
    else if (!is_input)
        write_expression(model, element);
    xml_close(&model->xml);
}

static void write_prefixed(DmnModel *model, const char *attribute, const char *prefix,
                           const char *name) {
    text_format(text_clear(&model->text), "%s%s", prefix, name);
    xml_attribute(&model->xml, attribute, text_string(&model->text));
}

static void write_definitions(DmnModel *model, const char *name) {
    static const char *const attributes[][2] = {
        {"xmlns", "https://www.omg.org/spec/DMN/20191111/MODEL/"},
        {"xmlns:dmndi", "https://www.omg.org/spec/DMN/20191111/DMNDI/"},
        {"xmlns:dc", "http://www.omg.org/spec/DMN/20180521/DC/"},
        {"xmlns:di", "http://www.omg.org/spec/DMN/20180521/DI/"},
        {"xmlns:camunda", "http://camunda.org/schema/1.0/dmn"},
        {"exporter", "Charade"},
        {"exporterVersion", CHARADE_VERSION}};
    xml_open_line(&model->xml, "definitions");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        xml_attribute(&model->xml, attributes[i][0], attributes[i][1]);
    write_prefixed(model, "id", "_model_", name);
    xml_attribute(&model->xml, "name", name);
    write_prefixed(model, "namespace", "urn:charade:", name);
    flow_phrase_context(text_clear(&model->text), &model->flow);
    xml_new_line(&model->xml);
    xml_leaf(&model->xml, "description", text_string(&model->text));
    write_types(model);
    LIST_FOR_EACH (const Element, element, &model->elements)
        if (is_shown(element))
            write_element(model, element);
    write_diagram(model);
    xml_close(&model->xml);
}

static void model_free(DmnModel *model) {
    text_free(&model->text);
    flow_free(&model->flow);
}

static bool model_build(DmnModel *model, const Emission *emission, uint32_t unrolled_size) {
    *model = (DmnModel){.names_outputs = !emission->dialect};
    const FlowStyle style = {"DMN", UINT32_MAX, unrolled_size};
    if (!flow_build(&model->flow, emission->system, style, emission->diagnostics))
        return false;
    elements_build(model);
    if (!model->flow.pool.failed)
        graph_link(model);
    return !model->flow.pool.failed || report_out_of_memory(emission->diagnostics);
}

// Cycles become loops, and then layers a core, only if there are too many paths without.
static bool plan_model(DmnModel *model, const Emission *emission) {
    if (!model_build(model, emission, UNROLLED_CONDITIONS))
        return false;
    if (graph_has_few_paths(model))
        return true;
    model_free(model);
    if (!model_build(model, emission, 0))
        return false;
    if (!graph_has_few_paths(model))
        graph_gather_core(model);
    return true;
}

static bool write_model(DmnModel *model, const Emission *emission) {
    Mangler mangler = {.pool = &model->flow.pool, .letters = LETTERS_KEPT, .separator = '_'};
    const char *name = mangle(&mangler, NULL, emission->stem ? emission->stem : "model");
    name_elements(model);
    if (model->flow.pool.failed)
        return report_out_of_memory(emission->diagnostics);
    xml_begin(&model->xml, emission->out);
    write_definitions(model, name);
    model->xml.failed |= model->flow.pool.failed || model->text.failed;
    return xml_finish(&model->xml, emission->diagnostics);
}

bool emit_dmn(const Emission *emission) {
    if (emission->dialect && strcmp(emission->dialect, "drools") != 0)
        return report_error(emission->diagnostics, NOWHERE,
                            "DMN has no dialect '%s': its only one is drools", emission->dialect);
    DmnModel model;
    const bool written = plan_model(&model, emission) && write_model(&model, emission);
    model_free(&model);
    return written;
}
