#include "backends/c/tables.h"

Text *c_open_member(CModel *model, const char *type, const char *name, const char *suffix,
                    uint64_t count) {
    Text *members = form_field(&model->form, "@members@");
    text_add(members, "    ");
    form_fill(&model->form, type, members);
    text_format(members, " %s_%s[", name, suffix);
    text_add_count(members, count);
    text_add(members, "];\n");
    Text *out = form_field(&model->form, "@tables@");
    text_format(out, "  { // %s_%s\n", name, suffix);
    return out;
}

void c_close_member(Text *out) {
    text_add(out, out->length && out->bytes[out->length - 1] == '\n' ? "  },\n" : "\n  },\n");
}
