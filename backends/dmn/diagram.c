// The diagram: inputs along the bottom, and each decision on a level above all that it requires.
#include "backends/dmn/model.h"

enum {
    WIDTH = 180,
    DECISION_HEIGHT = 80,
    INPUT_HEIGHT = 45,
    COLUMN = 220,
    LEVEL = 180,
    MARGIN = 40
};

typedef struct ShapeBounds {
    uint64_t x, y, height;
} ShapeBounds;

static void set_levels(DmnModel *model) {
    LIST_FOR_EACH (Element, element, &model->elements) {
        element->level = element->role != ROLE_INPUT;
        LIST_FOR_EACH (const uint32_t, required, &element->required)
            if (model->elements.items[*required].level >= element->level)
                element->level = model->elements.items[*required].level + 1;
    }
}

// Each level is centred under the widest.
static ShapeBounds *place_boxes(DmnModel *model) {
    ShapeBounds *boxes = POOL_NEW(&model->flow.pool, ShapeBounds, model->elements.count);
    uint32_t *widths = POOL_NEW(&model->flow.pool, uint32_t, model->elements.count + 2);
    if (model->flow.pool.failed)
        return NULL;
    uint32_t widest = 0, top = 0;
    for (uint32_t i = 0; i < model->elements.count; i++) {
        const uint32_t level = model->elements.items[i].level;
        if (!is_shown(&model->elements.items[i]))
            continue;
        boxes[i].x = (uint64_t)widths[level]++ * COLUMN;
        widest = widths[level] > widest ? widths[level] : widest;
        top = level > top ? level : top;
    }
    for (uint32_t i = 0; i < model->elements.count; i++) {
        const uint32_t level = model->elements.items[i].level;
        boxes[i].x += MARGIN + (uint64_t)(widest - widths[level]) * COLUMN / 2;
        boxes[i].y = MARGIN + (uint64_t)(top - level) * LEVEL;
        boxes[i].height = level ? DECISION_HEIGHT : INPUT_HEIGHT;
    }
    return boxes;
}

static void write_length(DmnModel *model, const char *name, uint64_t length) {
    text_add_count(text_clear(&model->text), length);
    xml_attribute(&model->xml, name, text_string(&model->text));
}

static void open_point(DmnModel *model, const char *element, uint64_t x, uint64_t y) {
    xml_open(&model->xml, element);
    write_length(model, "x", x);
    write_length(model, "y", y);
}

// Opens the picture of whatever has the id in the model's text.
static void open_picture(DmnModel *model, const char *element) {
    xml_open_line(&model->xml, element);
    xml_attribute(&model->xml, "dmnElementRef", text_string(&model->text));
    text_add(&model->text, "-picture");
    xml_attribute(&model->xml, "id", text_string(&model->text));
}

static void write_shape(DmnModel *model, const Element *element, ShapeBounds box) {
    text_add(text_clear(&model->text), element->name);
    open_picture(model, "dmndi:DMNShape");
    open_point(model, "dc:Bounds", box.x, box.y);
    write_length(model, "width", WIDTH);
    write_length(model, "height", box.height);
    xml_close(&model->xml);
    xml_close(&model->xml);
}

static void write_edges(DmnModel *model, const Element *element, ShapeBounds box,
                        const ShapeBounds *boxes) {
    for (uint32_t i = 0; i < element->required.count; i++) {
        const ShapeBounds from = boxes[element->required.items[i]];
        add_requirement_id(text_clear(&model->text), element, i);
        open_picture(model, "dmndi:DMNEdge");
        open_point(model, "di:waypoint", from.x + WIDTH / 2, from.y);
        xml_close(&model->xml);
        open_point(model, "di:waypoint", box.x + WIDTH * (i + 1ULL) / (element->required.count + 1),
                   box.y + box.height);
        xml_close(&model->xml);
        xml_close(&model->xml);
    }
}

void write_diagram(DmnModel *model) {
    set_levels(model);
    const ShapeBounds *boxes = place_boxes(model);
    xml_open_line(&model->xml, "dmndi:DMNDI");
    xml_open_line(&model->xml, "dmndi:DMNDiagram");
    xml_attribute(&model->xml, "id", "_diagram");
    for (uint32_t i = 0; boxes && i < model->elements.count; i++)
        if (is_shown(&model->elements.items[i]))
            write_shape(model, &model->elements.items[i], boxes[i]);
    for (uint32_t i = 0; boxes && i < model->elements.count; i++)
        if (is_shown(&model->elements.items[i]))
            write_edges(model, &model->elements.items[i], boxes[i], boxes);
    xml_close(&model->xml);
    xml_close(&model->xml);
}
