// What each command is called, takes and does: the one source of the help, the manual page and
// the shell completion.
#pragma once

#include "compiler/problem/options.h"

typedef enum CommandId {
    COMMAND_LEARN,
    COMMAND_COMPILE,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_DIFF,
    COMMAND_EVAL,
    COMMAND_VERIFY,
    COMMAND_DESCRIBE,
    COMMAND_COUNT,
} CommandId;

typedef struct CommandExample {
    const char *arguments; // what follows "charade "; NULL past the last
    const char *purpose;
} CommandExample;

typedef struct Command {
    const char *name, *operands;
    uint32_t min_operands, max_operands;
    OptionScope scope;
    const char *summary, *details;
    CommandExample examples[8];
} Command;

const Command *command_at(CommandId id);
