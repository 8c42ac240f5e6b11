#include "backends/c/tables.h"

Text *c_open_table(CModel *model, const char *key, const char *type, const char *name,
                   uint32_t count) {
    Text *out = form_field(&model->form, key);
    text_add(out, "static const ");
    form_fill(&model->form, type, out);
    text_format(out, " %s[%u] %s_ROM = {\n", name, count, model->macro_prefix);
    return out;
}

Text *c_open_member(CModel *model, const char *type, const char *name, const char *suffix,
                    uint32_t count) {
    Text *members = form_field(&model->form, "@members@");
    text_add(members, "    ");
    form_fill(&model->form, type, members);
    text_format(members, " %s_%s[%u];\n", name, suffix, count);
    Text *out = form_field(&model->form, "@tables@");
    text_format(out, "  { // %s_%s\n", name, suffix);
    return out;
}

void c_close_member(Text *out) {
    text_add(out, out->length && out->bytes[out->length - 1] == '\n' ? "  },\n" : "\n  },\n");
}
