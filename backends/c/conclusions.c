// The answer of exact rules that were run by masks: the value that they conclude, or a conflict.
#include "backends/c/packing.h"
#include "backends/c/parts.h"

static void add_any(const CModel *model, const Packing *packing, const IndexList *rules,
                    Text *out) {
    text_format(out, "%s_any(fired + %u, %u)", model->prefix, packing->bits[rules->items[0]] / 8,
                bytes_for(packing, rules));
}

void c_fill_conclusions(CModel *model, const Packing *packing) {
    Form *form = &model->form;
    const uint32_t leaf_count = packing->goal->leaf_count;
    Text *out = form_field(form, "@conclude@");
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++) {
        if (!packing->rules[leaf].count)
            continue;
        text_format(out, "    %s_note(found, %s, ", model->prefix, packing->named->constants[leaf]);
        add_any(model, packing, &packing->rules[leaf], out);
        text_add(out, ");\n");
    }
    const Scope scope = {"const uint8_t *fired, model_found *found", .arguments = "fired, found"};
    c_cut_into_parts(model, out, scope, form_field(form, "@conclude_parts@"));
    if (packing->rules[leaf_count].count)
        add_any(model, packing, &packing->rules[leaf_count], form_field(form, "@never@"));
    form_flag(form, "@rom@", true);
    form_fill(form, backends_c_conclusions_c_in, form_field(form, "@deciding@"));
}
