// Writes the manual page and the bash completion from the program's own tables of commands and
// options, so that neither can drift from it.
//
//     charade_manual PAGE COMPLETION
#include "backends/common/backend.h"
#include "compiler/cli/commands.h"

// Running text. The zero-width \& keeps a leading dot from being a request.
static void put_roff(FILE *out, const char *text) {
    fputs("\\&", out);
    for (; *text; text++)
        switch (*text) {
        case '-': fputs("\\-", out); break;
        case '\\': fputs("\\e", out); break;
        case '\'': fputs("\\(aq", out); break;
        default: fputc(*text, out);
        }
}

static void put_line(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    put_roff(out, text);
    fputs(after, out);
}

static void put_command(FILE *out, const Command *command) {
    fprintf(out, ".SS charade %s %s\n", command->name, command->operands);
    put_line(out, "To ", command->summary, ".\n");
    put_line(out, "", command->details, "\n");
    for (const CommandExample *example = command->examples; example->arguments; example++) {
        put_line(out, ".TP\n\\fBcharade ", example->arguments, "\\fR\n");
        put_line(out, "", example->purpose, "\n");
    }
}

static void put_option(FILE *out, const OptionSpec *spec) {
    fputs(".TP\n", out);
    if (spec->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", spec->letter);
    put_line(out, "\\fB\\-\\-", spec->name, "\\fR");
    put_line(out, " \\fI", spec->argument ? spec->argument : "", "\\fR\n");
    put_line(out, "", spec->help, "\n.br\n");
    const char *separator = "For";
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        if (spec->scope & command_at(id)->scope) {
            fprintf(out, "%s %s", separator, command_at(id)->name);
            separator = ",";
        }
    fputs(".\n", out);
}

static void write_page(FILE *out) {
    fputs(".TH CHARADE 1 \"\" \"charade " CHARADE_VERSION "\"\n.nh\n.ad l\n"
          ".SH NAME\ncharade \\- learn rule systems from examples, and compile them\n"
          ".SH SYNOPSIS\n",
          out);
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        fprintf(out, "\\fBcharade %s\\fR \\fI%s\\fR [\\fIOPTIONS\\fR]\n.br\n", command_at(id)->name,
                command_at(id)->operands);
    fputs(
        "\\fBcharade \\-\\-version\\fR\n"
        ".SH DESCRIPTION\nCharade learns a system of rules from a description language, axioms "
        "and examples, and compiles it for an inference engine.\n"
        "Results go to standard output; the summary, messages and progress go to standard error.\n"
        ".SH COMMANDS\n",
        out);
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        put_command(out, command_at(id));
    fputs(".SH OPTIONS\n", out);
    for (uint32_t i = 0; option_at(i); i++)
        put_option(out, option_at(i));
    fputs(".SH EXIT STATUS\n0 done, 1 bad input or a failed check, 2 bad usage.\n"
          ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf not empty, messages have no colour.\n"
          ".TP\n.B OMP_NUM_THREADS\nThe default of \\-\\-threads.\n"
          ".TP\n.B CC\nThe C compiler that verify runs, with any flags.\n"
          ".TP\n.B TMPDIR\nWhere verify keeps its files while it runs.\n"
          ".SH SEE ALSO\nThe full manual and the samples are installed in share/doc/charade.\n",
          out);
}

// Sets `words` to the values that the previous option takes. With none, bash offers file names.
static void put_value_cases(FILE *out) {
    fputs("    case $previous in\n        --to) words='", out);
    for (uint32_t i = 0; backend_at(i); i++)
        fprintf(out, "%s ", backend_at(i)->name);
    fputs("' ;;\n", out);
    for (uint32_t i = 0; option_at(i); i++) {
        if (option_at(i)->type != OPTION_CHOICE)
            continue;
        fprintf(out, "        --%s) words='", option_at(i)->name);
        for (const char *letter = option_at(i)->argument; *letter; letter++)
            fputc(*letter == '|' ? ' ' : *letter, out);
        fputs("' ;;\n", out);
    }
    fputs("    esac\n", out);
}

static void put_option_cases(FILE *out) {
    fputs("    [[ $current == -* ]] && case ${COMP_WORDS[1]} in\n", out);
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        fprintf(out, "        %s) words='", command_at(id)->name);
        for (uint32_t i = 0; option_at(i); i++)
            if (option_at(i)->scope & command_at(id)->scope)
                fprintf(out, "--%s ", option_at(i)->name);
        fputs("' ;;\n", out);
    }
    fputs("    esac\n", out);
}

static void write_completion(FILE *out) {
    fputs(
        "# bash completion for charade\n_charade() {\n"
        "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words=\n"
        "    # bash splits --option=value into three words.\n"
        "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
        "    [[ $current == = ]] && current=\n",
        out);
    put_value_cases(out);
    put_option_cases(out);
    fputs("    ((COMP_CWORD == 1)) && words='", out);
    for (CommandId id = 0; id < COMMAND_COUNT; id++)
        fprintf(out, "%s ", command_at(id)->name);
    fputs("--help --version'\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
          "complete -o default -F _charade charade\n",
          out);
}

static bool write_file(const char *path, void (*write)(FILE *out)) {
    FILE *out = fopen(path, "w");
    if (!out)
        return false;
    write(out);
    const bool whole = !ferror(out);
    return fclose(out) == 0 && whole;
}

int main(int count, char **paths) {
    return count == 3 && write_file(paths[1], write_page) && write_file(paths[2], write_completion)
               ? 0
               : 1;
}
