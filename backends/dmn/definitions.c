// A DMN 1.3 document: the inputs, the decisions, and their diagram.
#include "backends/common/backend.h"
#include "backends/common/mangle.h"
#include "backends/dmn/model.h"

// Tables run on more engines than a FEEL loop does, so a cycle is unrolled while that stays small.
enum { UNROLLED_CONDITIONS = 20000 };

static void write_variable(Model *model, const Element *element) {
    xml_open_line(&model->xml, "variable");
    xml_attribute(&model->xml, "name", element->name);
    if (!is_list(element->node))
        xml_attribute(&model->xml, "typeRef", feel_type(model, element->node));
    xml_close(&model->xml);
}

static void write_requirement(Model *model, const Element *element, uint32_t index) {
    const Element *required = &model->elements[element->required.items[index]];
    xml_open_line(&model->xml, "informationRequirement");
    add_requirement_id(text_clear(&model->text), element, index);
    xml_attribute(&model->xml, "id", text_string(&model->text));
    xml_open(&model->xml,
             required->node->kind == NODE_INPUT ? "requiredInput" : "requiredDecision");
    text_format(text_clear(&model->text), "#%s", required->name);
    xml_attribute(&model->xml, "href", text_string(&model->text));
    xml_close(&model->xml);
    xml_close(&model->xml);
}

static void write_expression(Model *model, const Element *element) {
    text_clear(&model->text);
    (element->is_cycle ? feel_cycle : feel_flags_of_cycle)(model, element->node);
    xml_open_line(&model->xml, "literalExpression");
    xml_leaf(&model->xml, "text", text_string(&model->text));
    xml_close(&model->xml);
}

// The label of an input or an answer is the attribute's own name, which FEEL may not allow.
static const char *label_of(const Model *model, const Element *element) {
    const Flow *flow = &model->flow;
    for (uint32_t i = 0; element->node->kind == NODE_CHOICE && i < flow->plan.outputs.count; i++)
        if (flow->outputs[i].answer == element->node)
            return attribute_at(flow->plan.system, element->node->attribute)->name;
    return element->node->kind == NODE_INPUT ? element->node->title : NULL;
}

static void write_element(Model *model, const Element *element) {
    const bool is_input = element->node->kind == NODE_INPUT;
    const char *label = label_of(model, element);
    xml_open_line(&model->xml, is_input ? "inputData" : "decision");
    xml_attribute(&model->xml, "id", element->name);
    xml_attribute(&model->xml, "name", element->name);
    if (label)
        xml_attribute(&model->xml, "label", label);
    write_variable(model, element);
    for (uint32_t i = 0; i < element->required.count; i++)
        write_requirement(model, element, i);
    if (element->node->loop)
        write_expression(model, element);
    else if (!is_input)
        write_table(model, element->node);
    xml_close(&model->xml);
}

static void write_definitions(Model *model, const char *name) {
    static const char *const attributes[][2] = {
        {"xmlns", "https://www.omg.org/spec/DMN/20191111/MODEL/"},
        {"xmlns:dmndi", "https://www.omg.org/spec/DMN/20191111/DMNDI/"},
        {"xmlns:dc", "http://www.omg.org/spec/DMN/20180521/DC/"},
        {"xmlns:di", "http://www.omg.org/spec/DMN/20180521/DI/"},
        {"exporter", "Charade"},
        {"exporterVersion", CHARADE_VERSION},
        {"id", "_definitions"}};
    xml_open_line(&model->xml, "definitions");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        xml_attribute(&model->xml, attributes[i][0], attributes[i][1]);
    xml_attribute(&model->xml, "name", name);
    text_format(text_clear(&model->text), "urn:charade:%s", name);
    xml_attribute(&model->xml, "namespace", text_string(&model->text));
    flow_phrase_context(text_clear(&model->text), &model->flow);
    xml_new_line(&model->xml);
    xml_leaf(&model->xml, "description", text_string(&model->text));
    for (const Element *element = model->elements; element < model->elements + model->count;
         element++)
        if (element->name)
            write_element(model, element);
    write_diagram(model);
    xml_close(&model->xml);
}

static bool write_model(Model *model, const Emission *emission) {
    Mangler mangler = {.pool = &model->flow.pool, .letters = LETTERS_KEPT, .separator = '_'};
    const char *name = mangle(&mangler, NULL, emission->stem ? emission->stem : "model");
    graph_build(model);
    if (model->flow.pool.failed)
        return report_out_of_memory(emission->diagnostics);
    xml_begin(&model->xml, emission->out);
    write_definitions(model, name);
    model->xml.failed |= model->flow.pool.failed || model->text.failed;
    return xml_finish(&model->xml, emission->diagnostics);
}

bool emit_dmn(const Emission *emission) {
    if (emission->dialect)
        return report_error(emission->diagnostics, NOWHERE, "DMN has no dialects");
    Model model = {0};
    const FlowStyle style = {"DMN", UINT32_MAX, UNROLLED_CONDITIONS};
    const bool written = flow_build(&model.flow, emission->system, style, emission->diagnostics) &&
                         write_model(&model, emission);
    text_free(&model.text);
    flow_free(&model.flow);
    return written;
}
