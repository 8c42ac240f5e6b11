// The text of --help.
#pragma once

#include "compiler/cli/commands.h"

#include <stdio.h>

void print_overview(FILE *out);
void print_command_help(FILE *out, const Command *command);
