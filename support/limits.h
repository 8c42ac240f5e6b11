// Every limit on input, in one place; docs/limits.md lists them for users.
#pragma once

// Of an example, so that sums of weights and of their squares stay finite, even as floats.
#define MAX_ROW_WEIGHT 1e15

enum {
    MAX_SOURCE_BYTES = 256 << 20, // a .charade or RuleML file is held whole, for carets
    MAX_NAME_BYTES = 64 << 10,    // one name, value or table cell
    MAX_ROW_BYTES = 32 << 20,     // one row of a table
    MAX_ATTRIBUTES = 100000,      // also the columns of a table
    MAX_VALUES = 20000000,        // of one attribute; room for an identifier column
    MAX_EXAMPLES = 1000000000,    // held in memory; cases that stream have no limit
    MAX_DENSE_CELLS = 200000000,  // baskets times items, where each pair must be held
    MAX_RULES = 2000000,
    MAX_CONDITIONS = 200000,   // in one rule
    MAX_HIERARCHY_DEPTH = 64,  // bounds recursion
    MAX_FORMULA_DEPTH = 60,    // operations around one operand of a derived attribute
    MAX_POINTS = 99,           // of one rule in a scorecard
    MAX_ODDS_PER_POINT = 1000, // so a rule with points weighs less than 2^22
    MAX_CLAUSES = 2000000000,  // candidates for --method kcnf, a bit each
    MAX_CLAUSE_LITERALS = 16,
    MAX_CLAUSE_CELLS = 4096,           // values or intervals of one attribute in a clause
    MAX_CLAUSE_PART_BYTES = 256 << 20, // the sets of values that a clause can name
    MAX_CLASSES = 5000,        // of one goal: a classifier takes memory for classes times rows
    MAX_RELATED_VALUES = 4096, // of an ordered, hierarchical or negated attribute, for exact rules
    MAX_SEARCH_BYTES = 2000 << 20,        // a learner's table, candidate rules or itemsets
    MAX_ASSOCIATION_PREMISE = 10,         // each part of a premise is tested
    MAX_SCORED_PROBABILITIES = 250000000, // rows times classes, for the AUC and losses of `eval`
    MAX_THREADS = 256,
    MAX_ERRORS_SHOWN = 20,
};
