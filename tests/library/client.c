// A host of the library, which tests build from the checkout and from the package. In the locale of
// its environment it learns, saves, loads, runs, explains and emits, and prints what comes out.
//
//     client INPUT SAVED FORMAT [OPTION VALUE]...
#include <charade.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

// A case in which every attribute has its first value, or is 2.5.
static charade_status explain_a_case(const charade_session *session, const charade_model *model) {
    charade_case *item = charade_case_new(session, model);
    if (!item)
        return CHARADE_NO_MEMORY;
    for (uint32_t a = 0; a < charade_attribute_count(model); a++)
        charade_set_text(item, a,
                         charade_value_count(model, a) ? charade_value_name(model, a, 0) : "2.5");
    charade_run(item);
    const char *explanation = charade_explain(item);
    if (explanation)
        puts(explanation);
    charade_case_free(item);
    return explanation ? CHARADE_OK : CHARADE_NO_MEMORY;
}

int main(int count, char **words) {
    setlocale(LC_ALL, "");
    charade_session *session = charade_session_new();
    charade_model *learned = NULL, *loaded = NULL;
    char *text = NULL;
    charade_status status = count < 4 ? CHARADE_BAD_CALL : session ? CHARADE_OK : CHARADE_NO_MEMORY;
    for (int i = 4; !status && i + 1 < count; i += 2)
        status = charade_set_option(session, words[i], words[i + 1]);
    status = status ? status : charade_learn(session, words[1], NULL, 0, &learned);
    status = status ? status : charade_save(session, learned, words[2]);
    status = status ? status : charade_load(session, words[2], NULL, 0, &loaded);
    status = status ? status : explain_a_case(session, loaded);
    status = status ? status : charade_emit(session, loaded, words[3], &text, NULL);
    if (text)
        fputs(text, stdout);
    else if (session)
        fputs(charade_error(session), stdout);
    // The host's own numbers show whether it still has its locale.
    printf("%.1f\n", 0.5);
    free(text);
    charade_model_free(learned);
    charade_model_free(loaded);
    charade_session_free(session);
    return (int)status;
}
