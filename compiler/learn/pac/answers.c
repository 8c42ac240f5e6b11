// The file of answers has a line for each: yes or no, a tab, and the question. It only grows, so an
// interruption can at worst leave a last line cut short, which matches no question.
#include "compiler/learn/pac/oracle.h"

#include "runtime/flag.h"

#include <stdlib.h>

static bool fail(const Answers *answers, Diagnostics *diagnostics) {
    return report_system_error(diagnostics, (Location){.file = answers->path}, "keep the answers");
}

static bool remember(Answers *answers, const char *question, uint32_t truth) {
    const size_t length = strlen(question);
    const char *key = pool_string(&answers->pool, question, length);
    return key && name_index_add(&answers->verdicts, &answers->pool, key, length, truth);
}

static bool read_answer(Answers *answers, char *line, Location where, Diagnostics *diagnostics) {
    line[strcspn(line, "\r\n")] = '\0';
    char *question = strchr(line, '\t');
    if (question)
        *question++ = '\0';
    if (!*line && !question)
        return true;
    const uint32_t truth = flag_word_truth(line);
    if (truth == NO_INDEX || !question)
        return report_error(diagnostics, where,
                            "not an answer: expected yes or no, a tab, and the question");
    const uint32_t earlier = answers_find(answers, question);
    if (earlier != NO_INDEX)
        return earlier == truth ||
               report_error(diagnostics, where, "an earlier line answers this otherwise");
    return remember(answers, question, truth) || report_out_of_memory(diagnostics);
}

bool answers_open(Answers *answers, const char *path, Diagnostics *diagnostics) {
    answers->path = path;
    answers->stream = fopen(path, "a+e");
    if (!answers->stream)
        return fail(answers, diagnostics);
    rewind(answers->stream);
    char *line = NULL;
    size_t room = 0;
    bool ok = true, ended = true;
    Location where = {.file = path};
    for (ssize_t length; ok && (length = getline(&line, &room, answers->stream)) > 0;) {
        ended = line[length - 1] == '\n';
        where.line++;
        ok = read_answer(answers, line, where, diagnostics);
    }
    ok = ok && (feof(answers->stream) || fail(answers, diagnostics));
    free(line);
    if (ok && !ended)
        fputc('\n', answers->stream);
    return ok;
}

uint32_t answers_find(const Answers *answers, const char *question) {
    return name_index_find(&answers->verdicts, question, strlen(question));
}

bool answers_add(Answers *answers, const char *question, bool yes, Diagnostics *diagnostics) {
    if (fprintf(answers->stream, "%s\t%s\n", yes ? "yes" : "no", question) < 0 ||
        fflush(answers->stream) != 0)
        return fail(answers, diagnostics);
    return remember(answers, question, yes ? VALUE_TRUE : VALUE_FALSE) ||
           report_out_of_memory(diagnostics);
}

void answers_close(Answers *answers) {
    if (answers->stream)
        fclose(answers->stream);
    pool_free(&answers->pool);
}
