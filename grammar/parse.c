#include "grammar/parse.h"

#include "support/limits.h"
#include "support/spelling.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

void parse_advance(Parse *parse, size_t length) {
    parse->token.column = (uint32_t)(parse->cursor - parse->token.line_text) + 1;
    parse->token.length = (uint32_t)length;
    parse->cursor += length;
}

void parse_new_line(Parse *parse) {
    parse->token.line++;
    parse->token.line_text = parse->cursor;
}

int parse_token(Parse *parse, int kind) {
    parse->declaring += parse->declaring > 0;
    parse->previous = parse->latest;
    parse->latest = parse->token;
    return kind;
}

bool parse_is_first_on_line(const Parse *parse) {
    return parse->latest.line != parse->token.line;
}

bool parse_name_follows(const Parse *parse) {
    static const char *const sequels[] = {"and",  "then",      "in",     "is",     "not",
                                          "cuts", "certainty", "covers", "correct"};
    static const char no_break_space[] = "\xC2\xA0";
    const char *next = parse->cursor + strspn(parse->cursor, " \t\f");
    while (strncmp(next, no_break_space, 2) == 0)
        next += 2 + strspn(next + 2, " \t\f");
    size_t length = 0;
    while (!strchr(" \t\f\r\n#\":,|(){}=!<>", next[length]) &&
           strncmp(next + length, "->", 2) != 0 && strncmp(next + length, no_break_space, 2) != 0)
        length++;
    for (size_t i = 0; i < COUNT_OF(sequels); i++)
        if (strlen(sequels[i]) == length && memcmp(sequels[i], next, length) == 0)
            return false;
    return length || *next == '"';
}

static char *copy_lexeme(Parse *parse, Word *word, uint32_t trim) {
    const uint32_t length = parse->token.length - 2 * trim;
    // An escape takes at most four bytes for one.
    if (length > MAX_NAME_BYTES * (trim ? 4U : 1U)) {
        report(parse->diagnostics, SEVERITY_ERROR, parse->token,
               "this name is too long: the limit is %d bytes", MAX_NAME_BYTES);
        return NULL;
    }
    char *text = pool_string(&parse->tree->pool, parse->cursor - trim - length, length);
    *word = (Word){text, parse->token, trim != 0};
    return text;
}

bool parse_word(Parse *parse, Word *word) {
    return copy_lexeme(parse, word, 0);
}

// The byte that an escape stands for, or 0. `*at` moves from its backslash to its last letter.
static char unescape(const char **at) {
    const char *escape = ++*at;
    switch (*escape) {
    case '"':
    case '\\': return *escape;
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    default: break;
    }
    if (escape[0] != 'x' || escape[1] < '0' || escape[1] > '7' ||
        !isxdigit((unsigned char)escape[2]))
        return 0;
    *at += 2;
    return (char)strtol((const char[]){escape[1], escape[2], '\0'}, NULL, 16);
}

bool parse_string(Parse *parse, Word *word) {
    char *const text = copy_lexeme(parse, word, 1), *out = text;
    if (!text)
        return false;
    for (const char *at = text; *at; at++, out++) {
        Location where = parse->token;
        where.column += (uint32_t)(at - text) + 1;
        where.length = 2;
        if (*at != '\\')
            *out = *at;
        else if ((*out = unescape(&at)) == 0)
            return report_error(parse->diagnostics, where,
                                "unknown escape; write a backslash as \\\\");
    }
    *out = '\0';
    return true;
}

Clause parse_clause(Parse *parse, Word attribute, RelationSign relation, const Word *operands,
                    uint32_t count) {
    return (Clause){attribute, relation,
                    count ? pool_copy(&parse->tree->pool, operands, count, sizeof(Word)) : NULL,
                    count};
}

WordTree parse_operation(Parse *parse, const char *symbol, Location where, WordTree left,
                         const WordTree *right) {
    WordTree operation = {.name = {symbol, where, false}};
    if (LIST_PUSH(&parse->tree->pool, &operation.children, left) && right)
        (void)LIST_PUSH(&parse->tree->pool, &operation.children, *right);
    return operation;
}

void parse_statement(Parse *parse, Statement statement) {
    (void)LIST_PUSH(&parse->tree->pool, &parse->tree->statements, statement);
}

static void list_alternatives(Text *text, const char *const *expected, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *separator = i == 0 ? "" : i + 1 == count ? " or " : ", ";
        const char *quote = strchr(expected[i], ' ') ? "" : "'";
        text_format(text, "%s%s%s%s", separator, quote, expected[i], quote);
    }
}

void parse_report_unexpected(Parse *parse, bool ends_statement, const char *const *expected,
                             size_t count) {
    static const char *const statements[] = {
        "attribute", "axiom",  "rule", "example",    "examples", "structure", "goal",    "modifier",
        "option",    "claims", "note", "calibrated", "list",     "cost",      "question"};
    Text wanted = {0};
    list_alternatives(&wanted, expected, count);
    Location where = parse->latest;
    if (ends_statement) {
        where = parse->previous;
        where.column += where.length;
        where.length = 1;
        report(parse->diagnostics, SEVERITY_ERROR, where, "the statement stops short: expected %s",
               text_string(&wanted));
    } else {
        const char *found =
            pool_string(&parse->tree->pool, where.line_text + where.column - 1, where.length);
        Speller speller = {.typed = found ? found : ""};
        for (size_t i = 0; i < count && isalpha((unsigned char)*speller.typed); i++)
            speller_offer(&speller, expected[i]);
        const bool starts_line = parse->previous.line != where.line;
        for (size_t i = 0; starts_line && i < COUNT_OF(statements); i++)
            speller_offer(&speller, statements[i]);
        report(parse->diagnostics, SEVERITY_ERROR, where, "expected %s, but found '%s'%s",
               text_string(&wanted), speller.typed, speller_hint(&speller));
    }
    text_free(&wanted);
}
