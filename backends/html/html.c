// The report: one page that holds its style, its scripts and its content. Whatever comes from the
// user is in the JSON, with no `<` left to end the element, and the scripts only make text of it.
#include "backends/html/content.h"

extern const char backends_html_page_html_in[], backends_html_page_css[];
extern const char backends_html_model_js[], backends_html_diagram_js[], backends_html_rules_js[];
extern const char backends_html_review_js[], backends_html_page_js[];

static int add_escaped(const char *bytes, size_t length, void *text) {
    for (const char *sign; (sign = memchr(bytes, '<', length));) {
        text_add_bytes(text, bytes, (size_t)(sign - bytes));
        text_add(text, "\\u003c");
        length -= (size_t)(sign + 1 - bytes);
        bytes = sign + 1;
    }
    text_add_bytes(text, bytes, length);
    return 0;
}

bool emit_html(const Emission *emission) {
    static const char body_mark[] = "</style>";
    const char *const scripts[] = {backends_html_model_js, backends_html_diagram_js,
                                   backends_html_rules_js, backends_html_review_js,
                                   backends_html_page_js};
    const char *page = backends_html_page_html_in, *body = strstr(page, body_mark);
    Text text = {0};
    text_add_bytes(&text, page, (size_t)(body - page));
    text_add(&text, backends_html_page_css);
    text_add(&text, body);
    text_add(&text, "<script id=\"content\" type=\"application/json\">");
    json_t *content = report_content(emission);
    text.failed |= !content || json_dump_callback(content, add_escaped, &text,
                                                  JSON_COMPACT | JSON_REAL_PRECISION(15)) != 0;
    json_decref(content);
    text_add(&text, "</script>\n<script type=\"module\">\n");
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        text_add(&text, scripts[i]);
    text_add(&text, "</script>\n</body>\n</html>\n");
    const bool ok = emission_drain(emission, &text, true);
    text_free(&text);
    return ok;
}
