// The syntax tree of a description: words and where they stand, with nothing yet checked.
#pragma once

#include "support/diagnostics.h"
#include "support/pool.h"

// A name or a number; which of the two depends on the attribute, so that `007` can be a label.
typedef struct Word {
    const char *text; // NULL when left out
    Location where;
    bool quoted;
} Word;

typedef LIST(Word) WordList;

// The first nine are in the order of the runtime's operators.
typedef enum RelationSign {
    RELATION_EQUAL,
    RELATION_NOT_EQUAL,
    RELATION_LESS,
    RELATION_LESS_EQUAL,
    RELATION_GREATER,
    RELATION_GREATER_EQUAL,
    RELATION_IN,
    RELATION_UNKNOWN,
    RELATION_NOT_IN,
    RELATION_TRUE,
    RELATION_FALSE,
} RelationSign;

typedef struct Clause {
    Word attribute;
    RelationSign relation;
    const Word *operands;
    uint32_t operand_count;
} Clause;

typedef LIST(Clause) ClauseList;
typedef LIST(struct WordTree) WordForest;

// A value with the values in its group, or an operation with its operands.
typedef struct WordTree {
    Word name;
    WordForest children;
} WordTree;

typedef struct AttributeSyntax {
    WordForest values; // or one word that names a type
    bool ordered, open;
    bool derived; // its one tree is then a formula: an operator or function over its operands
    WordList cuts;
} AttributeSyntax;

// A value and a number: a class's probability, or its cost.
typedef struct FigureSyntax {
    Word value, number;
} FigureSyntax;

typedef LIST(FigureSyntax) FigureList;

typedef struct RuleSyntax {
    ClauseList premise, conclusions;
    Word prior, otherwise, exact; // the keywords themselves
    Word certainty, points, covers, correct, lift;
    FigureList others;
} RuleSyntax;

typedef struct QuestionSyntax {
    Word text, cost;
    ClauseList conditions;
} QuestionSyntax;

typedef LIST(WordList) LayerList;

typedef enum StatementKind {
    STATEMENT_ATTRIBUTE,
    STATEMENT_AXIOM,
    STATEMENT_RULE,
    STATEMENT_EXAMPLE,
    STATEMENT_EXAMPLES,
    STATEMENT_STRUCTURE,
    STATEMENT_GOAL,
    STATEMENT_MODIFIER,
    STATEMENT_OPTION,
    STATEMENT_CLAIMS,
    STATEMENT_CALIBRATED,
    STATEMENT_SCORECARD, // `calibrated` with its odds per point
    STATEMENT_LIST,
    STATEMENT_COST,
    STATEMENT_QUESTION,
    STATEMENT_NOTE,
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    Location where; // its keyword
    Word name;      // also the path of `examples` and the text of `note`
    union {
        AttributeSyntax attribute;
        RuleSyntax rule;
        QuestionSyntax question;
        ClauseList facts;
        LayerList layers;
        WordList words;      // of goal, modifier, claims, calibrated and list; an option's values
        FigureSyntax figure; // of a cost; a scorecard's odds
    };
} Statement;

typedef struct SyntaxTree {
    Pool pool;
    LIST(Statement) statements;
    StringList declared; // every attribute name, even from statements that did not parse
} SyntaxTree;

// Parses UTF-8 text that ends in NUL and outlives every Location. After a syntax error it resumes
// at the next statement, so the tree holds the sound ones. Free `tree->pool` either way.
bool parse_description(SyntaxTree *tree, const char *file, const char *source, size_t length,
                       Diagnostics *diagnostics);
