// The header of a generated model, and the parts of its source that any engine has.
#include "backends/c/parts.h"
#include "backends/c/syntax.h"
#include "runtime/phrase.h"
#include "runtime/scorecard.h"

static void add_enum(CModel *model, uint32_t index) {
    const Attribute *attribute = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    Text *out = form_field(&model->form, "@enums@");
    phrase_attribute(text_clear(&model->phrase), attribute);
    c_add_comment(out, "", text_string(&model->phrase));
    text_format(out, "typedef enum %s {\n    %s,\n", named->type, named->unknown);
    for (uint32_t v = 0; v < attribute->values.count; v++)
        text_format(out, "    %s%s\n", named->constants[v],
                    v + 1 < attribute->values.count ? "," : "");
    text_format(out, "} %s;\n\n", named->type);
}

static void add_input(CModel *model, uint32_t index) {
    const Attribute *attribute = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    Text *out = form_field(&model->form, "@case_fields@");
    text_format(out, "    %s %s;", named->type, named->field);
    Text *note = text_clear(&model->phrase);
    if (strcmp(named->field, attribute->name) != 0)
        phrase_name(note, attribute->name);
    if (attribute->is_date)
        text_format(note, "%ssee %s_day", note->length ? "; " : "", model->prefix);
    if (!model->layout.plan.attributes[index].is_used)
        text_format(note, "%sno rule reads it", note->length ? "; " : "");
    if (note->length)
        c_add_comment(out, " ", text_string(note));
    else
        text_add(out, "\n");
    text_format(form_field(&model->form, "@init_fields@"), "    input->%s = %s;\n", named->field,
                named->unknown);
}

static void add_points(const CModel *model, Text *out, uint32_t index) {
    const Attribute *goal = attribute_at(model->system, index);
    if (is_scorecard(goal))
        text_format(out, "        uint32_t points[%u]; // of each value, by its enum constant\n",
                    goal->leaf_count + 1);
    if (has_signed_score(goal))
        text_format(out, "        int32_t score; // the points of %s, less the other's\n",
                    model->attributes[index].constants[scorecard_positive(model->system, index)]);
}

void c_add_signed_score(CModel *model, uint32_t goal, Text *comment, Text *statement) {
    if (!has_signed_score(attribute_at(model->system, goal)))
        return;
    const CAttribute *named = &model->attributes[goal];
    const uint32_t positive = scorecard_positive(model->system, goal);
    scorecard_phrase(text_clear(&model->phrase), model->system, goal, "");
    c_add_comment(comment, "", text_string(&model->phrase));
    text_format(statement,
                "    result->%1$s.score = (int32_t)result->%1$s.points[%2$s] -\n"
                "        (int32_t)result->%1$s.points[%3$s];\n",
                named->field, named->constants[positive], named->constants[!positive]);
}

static void add_weights(CModel *model, Text *out, const char *field) {
    text_format(out, "        %s_weight weight; // of the evidence that decided it, else 0\n",
                model->prefix);
    if (!model->has_probabilities)
        return;
    text_format(out, "        %s_weights weights;\n", model->prefix);
    text_format(form_field(&model->form, "@answer_weights@"),
                "    result->%1$s.weight = %2$s_weight_of(&result->%1$s.weights);\n", field,
                model->prefix);
}

static void add_output(CModel *model, uint32_t index) {
    const CAttribute *named = &model->attributes[index];
    Text *out = form_field(&model->form, "@result_fields@");
    text_format(out, "    struct {\n        %s value;\n", named->type);
    if (model->layout.plan.attributes[index].evidence.count) {
        add_weights(model, out, named->field);
        add_points(model, out, index);
    }
    if (model->layout.plan.can_conflict)
        text_add(out, "        bool conflict; // the rules disagree, so the value is unknown\n");
    text_format(out, "    } %s;\n", named->field);
}

static Text *open_name_table(CModel *model, const char *table, uint32_t count) {
    text_format(form_field(&model->form, "@name_declarations@"),
                "extern const char *const %s[%u];\n", table, count);
    Text *out = form_field(&model->form, "@name_tables@");
    text_format(out, "const char *const %s[%u] = {\n", table, count);
    return out;
}

// Quoted for CSV, a name may double in length.
static void add_name(CModel *model, Text *table, const char *name) {
    form_flag(&model->form, "@long_names@", strlen(name) > LONGEST_PORTABLE_STRING / 2);
    c_add_string_item(table, name);
}

static void add_value_names(CModel *model, uint32_t index) {
    const Attribute *attribute = attribute_at(model->system, index);
    Text *table =
        open_name_table(model, model->attributes[index].names, attribute->values.count + 1);
    add_name(model, table, "");
    LIST_FOR_EACH (const Value, value, &attribute->values)
        add_name(model, table, value->name);
    text_add(table, "\n};\n");
}

static void add_rule_names(CModel *model) {
    const char *name = pool_format(model->pool, "%s_rule_names", model->prefix);
    if (!name || !model->system->rules.count)
        return;
    Text *table = open_name_table(model, name, model->system->rules.count);
    LIST_FOR_EACH (const Rule, rule, &model->system->rules)
        add_name(model, table, rule->name);
    text_add(table, "\n};\n");
}

void c_fill_interface(CModel *model) {
    Form *form = &model->form;
    for (uint32_t a = 0; a < model->system->attributes.count; a++) {
        form_flag(form, "@long_names@",
                  strlen(attribute_at(model->system, a)->name) > LONGEST_PORTABLE_STRING);
        if (attribute_at(model->system, a)->kind != ATTRIBUTE_NUMBER) {
            add_enum(model, a);
            add_value_names(model, a);
        }
        if (layout_is_supplied(&model->layout, a))
            add_input(model, a);
    }
    LIST_FOR_EACH (const uint32_t, output, &model->layout.plan.outputs)
        add_output(model, *output);
    add_rule_names(model);
    c_cut_into_parts(model, form_field(form, "@init_fields@"),
                     (Scope){"model_case *input", .arguments = "input"},
                     form_field(form, "@init_parts@"));
    form_set_count(form, "@rule_count@", model->system->rules.count);
    form_flag(form, "@dates@", model->layout.has_dates);
    form_flag(form, "@conflicts@", model->layout.plan.can_conflict);
}
