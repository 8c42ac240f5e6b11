/* The grammar of the description language. Actions only build the tree; checking comes later. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {charade_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Location}
%define parse.error custom
/* No default reductions, so the tokens listed in an error are exactly those that could come. */
%define lr.type canonical-lr
%define lr.default-reduction accepting
%locations
%param {void *scanner}
%parse-param {Parse *parse}

%code requires {
#include "grammar/parse.h"
}

%code {
#include "runtime/system.h"

int charade_lex(CHARADE_STYPE *value, Location *where, void *scanner);
static void charade_error(const Location *where, void *scanner, Parse *parse, const char *message);

#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))
#define PUSH(list, ...) (void)LIST_PUSH(&parse->tree->pool, &(list), __VA_ARGS__)
#define OPERATION(symbol, where, left, right) parse_operation(parse, symbol, where, left, right)
// Bison copies a value at every step, so the largest one, which never nests, stays off its stack.
#define RULE (parse->rule)
#define STATEMENT(kind, where, ...) \
    parse_statement(parse, (Statement){STATEMENT_##kind, where, __VA_ARGS__})
}

%token END 0 "a new statement"
%token ATTRIBUTE "attribute" AXIOM "axiom" RULE "rule" EXAMPLE "example" EXAMPLES "examples"
%token STRUCTURE "structure" GOAL "goal" MODIFIER "modifier" OPTION "option" CLAIMS "claims"
%token CALIBRATED "calibrated" LIST "list" COST QUESTION "question" NOTE "note"
%token <Word> WORD "a name"
/* These are keywords only where a name could not stand. */
%token <Word> IN "in" IS "is" UNKNOWN "unknown" CUTS "cuts" NEVER "never" ALWAYS "always"
%token <Word> PRIOR "prior" OTHERWISE "otherwise" ANY "any" OTHER "other"
%token <Word> ODDS "odds" PER "per" POINT "point" EXACT "exact" POINTS "points" OTHERS "others"
%token <Word> ASKING_COST "cost" CERTAINTY "certainty" COVERS "covers" CORRECT "correct"
%token <Word> LIFT "lift"
%token IF "if" THEN "then" AND "and" NOT "not"
%token EQUAL "=" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
%token ARROW "->" COLON ":" COMMA "," BAR "|" OPEN "(" CLOSE ")" OPEN_BRACE "{" CLOSE_BRACE "}"
%token PLUS "+" MINUS "-" TIMES "*" SLASH "/"

%type <Word> name label declared
%type <WordList> names option_values
%type <LayerList> layers
%type <AttributeSyntax> domain definition
%type <WordForest> choices ranks arguments
%type <WordTree> choice formula sum product factor
%type <FigureList> figures
%type <ClauseList> clauses facts
%type <QuestionSyntax> question
%type <Clause> clause
%type <RelationSign> comparison

%%

description
    : %empty
    | description resume statement
    | description error
    ;

/* Reduced only before a statement's keyword: errors are reported again from there. */
resume: %empty { yyerrok; } ;

statement
    : "attribute" declared ":" domain { STATEMENT(ATTRIBUTE, @1, $2, .attribute = $4); }
    | "attribute" declared "=" definition
                                      { STATEMENT(ATTRIBUTE, @1, $2, .attribute = $4); }
    | "axiom" label body              { STATEMENT(AXIOM, @1, $2, .rule = RULE); }
    | "axiom" body                    { STATEMENT(AXIOM, @1, .rule = RULE); }
    | "rule" label body               { STATEMENT(RULE, @1, $2, .rule = RULE); }
    | "rule" body                     { STATEMENT(RULE, @1, .rule = RULE); }
    | "example" label facts           { STATEMENT(EXAMPLE, @1, $2, .facts = $3); }
    | "example" label                 { STATEMENT(EXAMPLE, @1, .name = $2); }
    | "example" facts                 { STATEMENT(EXAMPLE, @1, .facts = $2); }
    | "examples" name                 { STATEMENT(EXAMPLES, @1, .name = $2); }
    | "structure" layers              { STATEMENT(STRUCTURE, @1, .layers = $2); }
    | "goal" names                    { STATEMENT(GOAL, @1, .words = $2); }
    | "modifier" names                { STATEMENT(MODIFIER, @1, .words = $2); }
    | "option" name option_values     { STATEMENT(OPTION, @1, $2, .words = $3); }
    | "claims" names                  { STATEMENT(CLAIMS, @1, .words = $2); }
    | "list" names                    { STATEMENT(LIST, @1, .words = $2); }
    | "calibrated" names              { STATEMENT(CALIBRATED, @1, .words = $2); }
    | "calibrated" name "odds" WORD "per" "point"
                                      { STATEMENT(SCORECARD, @1, $2, .figure = {.number = $4}); }
    | COST name "=" name WORD         { STATEMENT(COST, @1, $2, .figure = {$4, $5}); }
    | "question" name question        { STATEMENT(QUESTION, @1, $2, .question = $3); }
    | "note" WORD                     { STATEMENT(NOTE, @1, .name = $2); }
    ;

declared: name { PUSH(parse->tree->declared, $1.text); } ;

label
    : name ":"
    | ":" { $$ = (Word){0}; }
    ;

option_values
    : %empty { $$ = (WordList){0}; }
    | names
    ;

domain
    : choices             { $$ = (AttributeSyntax){.values = $1}; }
    | ranks               { $$ = (AttributeSyntax){.values = $1, .ordered = true}; }
    | choice "cuts" names { $$ = (AttributeSyntax){.cuts = $3}; PUSH($$.values, $1); }
    | "(" ")"             { $$ = (AttributeSyntax){0}; }
    | "any" "other"       { $$ = (AttributeSyntax){.open = true}; }
    | choices "|" "any" "other"
                          { $$ = (AttributeSyntax){.values = $1, .open = true}; }
    ;

choices
    : choice             { $$ = (WordForest){0}; PUSH($$, $1); }
    | choices "|" choice { PUSH($$, $3); }
    ;

choice
    : name                 { $$ = (WordTree){.name = $1}; }
    | name "(" choices ")" { $$ = (WordTree){$1, $3}; }
    ;

ranks
    : name "<" name  { $$ = (WordForest){0};
                       PUSH($$, (WordTree){.name = $1});
                       PUSH($$, (WordTree){.name = $3}); }
    | ranks "<" name { PUSH($$, (WordTree){.name = $3}); }
    ;

definition
    : formula              { $$ = (AttributeSyntax){.derived = true}; PUSH($$.values, $1); }
    | formula "cuts" names { $$ = (AttributeSyntax){.derived = true, .cuts = $3};
                             PUSH($$.values, $1); }
    ;

formula
    : sum
    | sum comparison sum { $$ = OPERATION(operator_text((Operator)$2), @2, $1, &$3); }
    ;

sum
    : product
    | sum "+" product { $$ = OPERATION("+", @2, $1, &$3); }
    | sum "-" product { $$ = OPERATION("-", @2, $1, &$3); }
    ;

product
    : factor
    | product "*" factor { $$ = OPERATION("*", @2, $1, &$3); }
    | product "/" factor { $$ = OPERATION("/", @2, $1, &$3); }
    ;

factor
    : name                   { $$ = (WordTree){.name = $1}; }
    | name "(" arguments ")" { $$ = (WordTree){$1, $3}; }
    | "(" formula ")"        { $$ = $2; }
    | "-" factor             { $$ = OPERATION("-", @1, $2, NULL); }
    ;

arguments
    : sum               { $$ = (WordForest){0}; PUSH($$, $1); }
    | arguments "," sum { PUSH($$, $3); }
    ;

layers
    : names             { $$ = (LayerList){0}; PUSH($$, $1); }
    | layers "->" names { PUSH($$, $3); }
    ;

body
    : "if" clauses "then" clauses { RULE = (RuleSyntax){.premise = $2, .conclusions = $4}; }
    | "always" clauses            { RULE = (RuleSyntax){.conclusions = $2}; }
    | "then" clauses              { RULE = (RuleSyntax){.conclusions = $2}; }
    | "never" clauses             { RULE = (RuleSyntax){.premise = $2}; }
    | "prior" clauses             { RULE = (RuleSyntax){.conclusions = $2, .prior = $1}; }
    | "otherwise" clauses         { RULE = (RuleSyntax){.conclusions = $2, .otherwise = $1}; }
    | body "exact"                { RULE.exact = $2; }
    | body "points" WORD          { RULE.points = $3; }
    | body "others" figures       { RULE.others = $3; }
    | body "certainty" WORD       { RULE.certainty = $3; }
    | body "covers" WORD          { RULE.covers = $3; }
    | body "correct" WORD         { RULE.correct = $3; }
    | body "lift" WORD            { RULE.lift = $3; }
    ;

question
    : WORD                               { $$ = (QuestionSyntax){.text = $1}; }
    | WORD "cost" WORD                   { $$ = (QuestionSyntax){$1, .cost = $3}; }
    | WORD "if" clauses                  { $$ = (QuestionSyntax){$1, .conditions = $3}; }
    | WORD "cost" WORD "if" clauses      { $$ = (QuestionSyntax){$1, $3, $5}; }
    ;

figures
    : name WORD             { $$ = (FigureList){0}; PUSH($$, (FigureSyntax){$1, $2}); }
    | figures "," name WORD { PUSH($$, (FigureSyntax){$3, $4}); }
    ;

clauses
    : clause               { $$ = (ClauseList){0}; PUSH($$, $1); }
    | clauses "and" clause { PUSH($$, $3); }
    ;

facts
    : clause             { $$ = (ClauseList){0}; PUSH($$, $1); }
    | facts "," clause   { PUSH($$, $3); }
    | facts "and" clause { PUSH($$, $3); }
    ;

clause
    : name                       { $$ = parse_clause(parse, $1, RELATION_TRUE, NULL, 0); }
    | "not" name                 { $$ = parse_clause(parse, $2, RELATION_FALSE, NULL, 0); }
    | name comparison name       { $$ = parse_clause(parse, $1, $2, &$3, 1); }
    | name "in" "{" names "}"    { $$ = parse_clause(parse, $1, RELATION_IN, $4.items, $4.count); }
    | name "not" "in" "{" names "}"
                                 { $$ = parse_clause(parse, $1, RELATION_NOT_IN, $5.items, $5.count); }
    | name "is" "unknown"        { $$ = parse_clause(parse, $1, RELATION_UNKNOWN, NULL, 0); }
    ;

comparison
    : "="  { $$ = RELATION_EQUAL; }
    | "!=" { $$ = RELATION_NOT_EQUAL; }
    | "<"  { $$ = RELATION_LESS; }
    | "<=" { $$ = RELATION_LESS_EQUAL; }
    | ">"  { $$ = RELATION_GREATER; }
    | ">=" { $$ = RELATION_GREATER_EQUAL; }
    ;

names
    : name           { $$ = (WordList){0}; PUSH($$, $1); }
    | names "," name { PUSH($$, $3); }
    ;

name
    : WORD | "in" | "is" | "unknown" | "cuts" | "never" | "always" | "prior" | "otherwise"
    | "any" | "other" | "odds" | "per" | "point" | "exact" | "points" | "others"
    | "cost" | "certainty" | "covers" | "correct" | "lift"
    ;

%%

static bool starts_statement(yysymbol_kind_t token) {
    return token == YYSYMBOL_YYEOF || (token >= YYSYMBOL_ATTRIBUTE && token <= YYSYMBOL_NOTE);
}

static bool is_also_name(yysymbol_kind_t token) {
    return token >= YYSYMBOL_IN && token <= YYSYMBOL_LIFT;
}

static bool starts_comparison(yysymbol_kind_t token) {
    return token == YYSYMBOL_IN || token == YYSYMBOL_IS || token == YYSYMBOL_NOT ||
           (token >= YYSYMBOL_EQUAL && token <= YYSYMBOL_GREATER_EQUAL);
}

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, Parse *parse) {
    (void)scanner;
    yysymbol_kind_t tokens[YYNTOKENS];
    const char *expected[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, tokens, YYNTOKENS);
    size_t listed = 0;
    bool takes_name = false, compares = false, may_end = false;
    for (int i = 0; i < count; i++) {
        takes_name |= tokens[i] == YYSYMBOL_WORD;
        compares |= tokens[i] == YYSYMBOL_NOT_EQUAL;
        may_end |= starts_statement(tokens[i]);
    }
    for (int i = 0; i < count; i++)
        if (!starts_statement(tokens[i]) && !(takes_name && is_also_name(tokens[i])) &&
            !(compares && starts_comparison(tokens[i])))
            expected[listed++] = yysymbol_name(tokens[i]);
    if (compares)
        expected[listed++] = "a comparison";
    if (may_end)
        expected[listed++] = yysymbol_name(YYSYMBOL_YYEOF);
    parse_report_unexpected(parse, starts_statement(yypcontext_token(context)), expected, listed);
    return 0;
}

// With custom syntax errors, Bison calls this only when its stack cannot grow.
static void charade_error(const Location *where, void *scanner, Parse *parse, const char *message) {
    (void)where, (void)scanner, (void)message;
    report_out_of_memory(parse->diagnostics);
}
