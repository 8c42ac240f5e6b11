// The report: one page that holds its style, its scripts and its content. Whatever comes from the
// user is in the JSON, with no `<` left to end the element, and the scripts only make text of it.
#include "backends/html/content.h"

// The files of page/, in order. The scripts share one scope, which start.js sets going.
// clang-format off
#define STYLES(X) X(page_css) X(sections_css) X(rules_css) X(print_css)
#define SCRIPTS(X) \
    X(dom_js) X(model_js) X(words_js) X(place_js) X(search_js) X(filter_js) X(examples_js) \
    X(findings_js) X(plots_js) X(confusions_js) X(performance_js) X(rules_js) X(guide_js) \
    X(promises_js) X(by_hand_js) X(effects_js) X(diagram_js) X(start_js)
// clang-format on
#define DECLARE(file) extern const char backends_html_page_##file[];
#define ADD_TO_TEXT(file) text_add(&text, backends_html_page_##file);

DECLARE(page_html_in)
STYLES(DECLARE)
SCRIPTS(DECLARE)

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
    const char *page = backends_html_page_page_html_in, *body = strstr(page, body_mark);
    Text text = {0};
    text_add_bytes(&text, page, (size_t)(body - page));
    STYLES(ADD_TO_TEXT)
    text_add(&text, body);
    text_add(&text, "<script id=\"content\" type=\"application/json\">");
    json_t *content = report_content(emission);
    text.failed |= !content || json_dump_callback(content, add_escaped, &text, JSON_COMPACT) != 0;
    json_decref(content);
    text_add(&text, "</script>\n<script type=\"module\">\n");
    SCRIPTS(ADD_TO_TEXT)
    text_add(&text, "</script>\n</body>\n</html>\n");
    const bool ok = emission_drain(emission, &text, true);
    text_free(&text);
    return ok;
}
