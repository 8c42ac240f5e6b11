#include "compiler/cli/help.h"

void print_overview(FILE *out) {
    fputs("Charade learns rule systems from examples, and compiles them.\n\n"
          "Usage: charade COMMAND [OPTIONS]\n\nCommands:\n",
          out);
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        fprintf(out, "  %-9s%-18s%s\n", command_at(id)->name, command_at(id)->operands,
                command_at(id)->summary);
    fputs("\nExamples:\n", out);
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        fprintf(out, "  charade %s\n", command_at(id)->examples[0].arguments);
    fputs("\n'charade COMMAND --help' lists a command's options; 'charade --version' the version.\n"
          "Exit status: 0 done, 1 bad input or a failed check, 2 bad usage.\n",
          out);
}

static void print_option(FILE *out, const OptionSpec *spec) {
    enum { HELP_COLUMN = 30 };
    int width = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
    width += fprintf(out, "--%s%s%s", spec->name, spec->argument ? " " : "",
                     spec->argument ? spec->argument : "");
    if (width >= HELP_COLUMN - 1) {
        fputc('\n', out);
        width = 0;
    }
    fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", spec->help);
}

void print_command_help(FILE *out, const Command *command) {
    fprintf(out, "Usage: charade %s %s [OPTIONS]\n\ncharade %s: %s.\n%s\n\nExamples:\n",
            command->name, command->operands, command->name, command->summary, command->details);
    for (const CommandExample *example = command->examples; example->arguments; example++)
        fprintf(out, "  charade %s\n      %s\n", example->arguments, example->purpose);
    fputs("\nOptions:\n", out);
    for (uint32_t i = 0; option_at(i); i++)
        if (option_at(i)->scope & command->scope)
            print_option(out, option_at(i));
}
