#include "backends/c/parts.h"

enum { STATEMENTS_PER_PART = 100 };

// A comment belongs to the statement after it; a deeper line or a closing brace, to that before it.
static const char *skip_statement(const char *at, size_t indent) {
    for (bool is_open = true; *at;) {
        const size_t depth = strspn(at, " ");
        if (!is_open && depth <= indent && at[depth] != '}')
            break;
        is_open = depth == indent && at[depth] == '/';
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    return at;
}

static const char *skip_part(const char *at, size_t indent) {
    for (uint32_t i = 0; i < STATEMENTS_PER_PART; i++)
        at = skip_statement(at, indent);
    return at;
}

static void open_part(CModel *model, const char *name, Scope scope, const char *arguments_text,
                      Text *parts) {
    text_add(parts, "#ifdef __GNUC__\n__attribute__((noinline))\n#endif\nstatic ");
    form_fill(&model->form, scope.carried ? scope.carried_type : "void", parts);
    text_format(parts, " %s(", name);
    form_fill(&model->form, scope.parameters, parts);
    if (scope.carried) { // MISRA lets no function change its parameter
        const char *declared = pool_format(model->pool, ", %s before) {\n    %s %s = before;\n",
                                           scope.carried_type, scope.carried_type, scope.carried);
        form_fill(&model->form, declared ? declared : "", parts);
    } else {
        text_add(parts, ") {\n");
    }
    StringList arguments = {0};
    split_list(model->pool, arguments_text, &arguments);
    LIST_FOR_EACH (const char *const, argument, &arguments)
        text_format(parts, "    (void)%s;\n", *argument);
}

void c_cut_into_parts(CModel *model, Text *body, Scope scope, Text *parts) {
    const char *at = text_string(body);
    const size_t indent = strspn(at, " ");
    if (body->failed || !*skip_part(at, indent))
        return;
    Text calls = {0}, arguments = {0};
    form_fill(&model->form, scope.arguments, &arguments);
    for (const char *end; *at; at = end) {
        const char *name = c_symbol(model, "long", "part");
        end = skip_part(at, indent);
        open_part(model, name, scope, text_string(&arguments), parts);
        text_add_bytes(parts, at, (size_t)(end - at));
        text_format(&calls, "%*s", (int)indent, "");
        if (scope.carried) {
            text_format(parts, "    return %s;\n", scope.carried);
            text_format(&calls, "%s = ", scope.carried);
        }
        text_add(parts, "}\n\n");
        text_format(&calls, "%s(%s%s%s);\n", name, text_string(&arguments),
                    scope.carried ? ", " : "", scope.carried ? scope.carried : "");
    }
    calls.failed |= arguments.failed;
    text_free(&arguments);
    text_free(body);
    *body = calls;
}
