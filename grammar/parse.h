// What the scanner and the parser share, and the work that their actions call.
#pragma once

#include "grammar/syntax.h"

#include <stdalign.h>

typedef struct Parse {
    SyntaxTree *tree;
    Diagnostics *diagnostics;
    const char *cursor; // in the caller's source, just past the last lexeme
    Location token;     // the last lexeme
    Location previous;  // the token before it
    Location latest;    // the last lexeme that was a token
    uint32_t depth;     // of open parentheses
    uint32_t declaring; // the tokens so far of an `attribute` statement; else 0
    RuleSyntax rule;    // the one being parsed
    // Flex exits if an allocation fails, so its few small ones come from here.
    alignas(max_align_t) char scanner_memory[1024];
    size_t scanner_used;
} Parse;

// Moves past a lexeme, or past a line end.
void parse_advance(Parse *parse, size_t length);
void parse_new_line(Parse *parse);
// Records that the lexeme is a token, and returns `kind`.
int parse_token(Parse *parse, int kind);
bool parse_is_first_on_line(const Parse *parse);
// Whether the line goes on with a name, rather than with what could continue a statement.
bool parse_name_follows(const Parse *parse);

// The lexeme as a word. False after reporting an error.
bool parse_word(Parse *parse, Word *word);
bool parse_string(Parse *parse, Word *word);

// Builders. Running out of memory shows in the tree's pool.
Clause parse_clause(Parse *parse, Word attribute, RelationSign relation, const Word *operands,
                    uint32_t count);
// `right` may be NULL.
WordTree parse_operation(Parse *parse, const char *symbol, Location where, WordTree left,
                         const WordTree *right);
void parse_statement(Parse *parse, Statement statement);

// `expected` holds the names of the tokens that could have come instead of the last one.
void parse_report_unexpected(Parse *parse, bool ends_statement, const char *const *expected,
                             size_t count);
