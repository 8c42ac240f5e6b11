// A membership oracle says whether a case is positive. It is a rule file, a program, or the expert.
#pragma once

#include "compiler/learn/pac/task.h"
#include "support/process.h"

#include <stdio.h>

// A rule file, with the examples' attributes and values matched to its own.
typedef struct RuleOracle {
    Problem problem;
    Plan plan;
    Engine *engine;
    uint32_t *attributes; // ours for each of its own, or NO_INDEX
    Datum *given;
    uint32_t verdict, positive; // its attribute and value; NO_INDEX if it only has `never` rules
} RuleOracle;

// Call rule_oracle_free either way.
bool rule_oracle_start(RuleOracle *oracle, const PacTask *task);
bool rule_oracle_accepts(RuleOracle *oracle, const RuleSystem *system, const Datum *data);
void rule_oracle_free(RuleOracle *oracle);

// Answers kept in a file, each written as soon as it is given. Zeroed keeps nothing.
typedef struct Answers {
    Pool pool;
    const char *path;
    FILE *stream;
    NameIndex verdicts; // by question
} Answers;

// Reads what the file holds, and creates it if need be. Call answers_close either way.
bool answers_open(Answers *answers, const char *path, Diagnostics *diagnostics);
// VALUE_FALSE, VALUE_TRUE, or NO_INDEX for a new question.
uint32_t answers_find(const Answers *answers, const char *question);
// The question is one line, without its end.
bool answers_add(Answers *answers, const char *question, bool yes, Diagnostics *diagnostics);
void answers_close(Answers *answers);

// Zeroed is closed.
typedef struct Oracle {
    PacTask *task;
    RuleOracle rules;
    Process process;
    Answers answers;
    Text line, reply;
    uint64_t calls, recalled; // questions put, and answers found in the file
} Oracle;

// Opens the one that the options name. Call oracle_close either way.
bool oracle_open(Oracle *oracle, PacTask *task);
// Only the attributes that describe are known in `data`. False if there was no answer.
bool oracle_ask(Oracle *oracle, const Datum *data, bool *yes);
void oracle_close(Oracle *oracle);
