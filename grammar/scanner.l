/* The words and signs of the description language.
 * A statement's keyword counts only at the start of a line, so `rule` or `goal` can be a value.
 * Lexemes are read from the caller's source, through Parse, and never from yytext. */

%option reentrant bison-bridge bison-locations prefix="charade_" extra-type="Parse *"
%option 8bit fast never-interactive nodefault warn
%option noyywrap nounput noinput noyyalloc noyyrealloc noyyfree

%top{
#include "grammar/parser.h"
#include "support/limits.h"

#define YYSTYPE CHARADE_STYPE
#define YYLTYPE CHARADE_LTYPE
// Unreachable: the one buffer is in memory, and allocation cannot fail.
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, __builtin_trap())
}

%{
enum { AFTER_ATTRIBUTE_NAME = 3 }; // `declaring` starts at 1

#define YY_USER_ACTION parse_advance(yyextra, (size_t)yyleng); *yylloc = yyextra->token;
#define TOKEN(kind) return parse_token(yyextra, TOKEN_##kind)
#define WORD_AS(kind) \
    return parse_token(yyextra, parse_word(yyextra, &yylval->TOKEN_WORD) ? (kind) : TOKEN_CHARADE_error)
#define STATEMENT(kind) \
    if (!parse_is_first_on_line(yyextra)) WORD_AS(TOKEN_WORD); \
    yyextra->depth = 0; \
    yyextra->declaring = TOKEN_##kind == TOKEN_ATTRIBUTE; \
    BEGIN(INITIAL); \
    TOKEN(kind)
// These are common names too, and a continuation line may well start with one.
#define STATEMENT_IF_NAME_FOLLOWS(kind) \
    if (!parse_name_follows(yyextra)) WORD_AS(TOKEN_WORD); \
    STATEMENT(kind)
#define REJECT_WITH(...) \
    report(yyextra->diagnostics, SEVERITY_ERROR, *yylloc, __VA_ARGS__); \
    TOKEN(CHARADE_error)
%}

/* In a formula, a sign that starts a word is an operator. Within a word it is part of a name. */
%s FORMULA

/* C2 A0 is the no-break space that comes with text pasted from a page. */
SPACE   [ \t\f]|\xc2\xa0
WORD    ([^\x00-\x20\x7f\xc2#":,|(){}=!<>;&\\]|\xc2[\x80-\x9f\xa1-\xbf])+
QUOTED  \"([^"\\\r\n]|\\[^\r\n])*

%%

{SPACE}+|#[^\r\n]*  ;
\r\n|\r|\n          parse_new_line(yyextra);

attribute           { STATEMENT(ATTRIBUTE); }
axiom               { STATEMENT(AXIOM); }
rule                { STATEMENT(RULE); }
example             { STATEMENT(EXAMPLE); }
examples            { STATEMENT(EXAMPLES); }
structure           { STATEMENT(STRUCTURE); }
goal                { STATEMENT(GOAL); }
modifier            { STATEMENT(MODIFIER); }
option              { STATEMENT(OPTION); }
claims              { STATEMENT(CLAIMS); }
note/{SPACE}*\"     { STATEMENT(NOTE); }
calibrated          { STATEMENT_IF_NAME_FOLLOWS(CALIBRATED); }
list                { STATEMENT_IF_NAME_FOLLOWS(LIST); }
question            { STATEMENT_IF_NAME_FOLLOWS(QUESTION); }
cost/{SPACE}+[0-9.]+({SPACE}+if{SPACE}|{SPACE}*[#\r\n]) WORD_AS(TOKEN_ASKING_COST);
cost                {
                        // A pattern cannot look ahead to the end of the file.
                        const char *rest = yyextra->cursor;
                        if (!parse_is_first_on_line(yyextra) || !rest[strspn(rest, " \t0123456789.")])
                            WORD_AS(TOKEN_ASKING_COST);
                        STATEMENT_IF_NAME_FOLLOWS(COST);
                    }

if                  TOKEN(IF);
then                TOKEN(THEN);
never               WORD_AS(TOKEN_NEVER);
always              WORD_AS(TOKEN_ALWAYS);
and                 TOKEN(AND);
not                 TOKEN(NOT);
in                  WORD_AS(TOKEN_IN);
is                  WORD_AS(TOKEN_IS);
unknown             WORD_AS(TOKEN_UNKNOWN);
cuts                { BEGIN(INITIAL); WORD_AS(TOKEN_CUTS); }
certainty           WORD_AS(TOKEN_CERTAINTY);
covers              WORD_AS(TOKEN_COVERS);
correct             WORD_AS(TOKEN_CORRECT);
lift                WORD_AS(TOKEN_LIFT);
prior               WORD_AS(TOKEN_PRIOR);
otherwise           WORD_AS(TOKEN_OTHERWISE);
any                 WORD_AS(TOKEN_ANY);
other               WORD_AS(TOKEN_OTHER);
odds                WORD_AS(TOKEN_ODDS);
per                 WORD_AS(TOKEN_PER);
point               WORD_AS(TOKEN_POINT);
exact               WORD_AS(TOKEN_EXACT);
points              WORD_AS(TOKEN_POINTS);
others              WORD_AS(TOKEN_OTHERS);

"->"                TOKEN(ARROW);
"="                 {
                        if (yyextra->declaring == AFTER_ATTRIBUTE_NAME)
                            BEGIN(FORMULA);
                        TOKEN(EQUAL);
                    }
"!="                TOKEN(NOT_EQUAL);
"<"                 TOKEN(LESS);
"<="                TOKEN(LESS_EQUAL);
">"                 TOKEN(GREATER);
">="                TOKEN(GREATER_EQUAL);
":"                 TOKEN(COLON);
","                 TOKEN(COMMA);
"|"                 TOKEN(BAR);
"{"                 TOKEN(OPEN_BRACE);
"}"                 TOKEN(CLOSE_BRACE);
")"                 { yyextra->depth -= yyextra->depth > 0; TOKEN(CLOSE); }
"("                 {
                        if (++yyextra->depth != MAX_HIERARCHY_DEPTH + 1)
                            TOKEN(OPEN);
                        REJECT_WITH("%s nest too deep: the limit is %d",
                                    YY_START == FORMULA ? "parentheses" : "groups",
                                    MAX_HIERARCHY_DEPTH);
                    }

<FORMULA>"+"/{WORD}? TOKEN(PLUS);
<FORMULA>"-"/{WORD}? TOKEN(MINUS);
<FORMULA>"*"/{WORD}? TOKEN(TIMES);
<FORMULA>"/"/{WORD}? TOKEN(SLASH);

{WORD}/"->"         WORD_AS(TOKEN_WORD);
{WORD}              WORD_AS(TOKEN_WORD);
{QUOTED}\"          {
                        if (parse_string(yyextra, &yylval->TOKEN_WORD))
                            TOKEN(WORD);
                        TOKEN(CHARADE_error);
                    }
{QUOTED}\\?         { REJECT_WITH("this quote is not closed on its line"); }
[!;&\\]             { REJECT_WITH("unexpected '%c'; a name that holds one needs quotes", *yytext); }
.                   { REJECT_WITH("unexpected control character 0x%02x", *yytext); }
<<EOF>>             { parse_advance(yyextra, 0); TOKEN(END); }

%%

void *charade_alloc(yy_size_t size, yyscan_t scanner) {
    Parse *parse = charade_get_extra(scanner);
    void *memory = parse->scanner_memory + parse->scanner_used;
    parse->scanner_used += (size / alignof(max_align_t) + 1) * alignof(max_align_t);
    return parse->scanner_used <= sizeof parse->scanner_memory ? memory : NULL;
}

// Only a stack of several buffers would grow.
void *charade_realloc(void *memory, yy_size_t size, yyscan_t scanner) {
    (void)memory, (void)size, (void)scanner;
    return NULL;
}

void charade_free(void *memory, yyscan_t scanner) {
    (void)memory, (void)scanner;
}

bool parse_description(SyntaxTree *tree, const char *file, const char *source, size_t length,
                       Diagnostics *diagnostics) {
    *tree = (SyntaxTree){0};
    Parse parse = {.tree = tree, .diagnostics = diagnostics, .cursor = source,
                   .token = {.file = file, .line_text = source, .line = 1}};
    const uint32_t errors_before = diagnostics->error_count;
    // Flex writes into its buffer, which must end in two NULs.
    char *buffer = POOL_NEW(&tree->pool, char, length + 2);
    yyscan_t scanner;
    if (!buffer || charade_lex_init_extra(&parse, &scanner) != 0)
        return report_out_of_memory(diagnostics);
    charade__scan_buffer(memcpy(buffer, source, length), length + 2, scanner);
    charade_parse(scanner, &parse);
    if (tree->pool.failed)
        return report_out_of_memory(diagnostics);
    return diagnostics->error_count == errors_before;
}
