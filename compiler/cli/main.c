// From the command line to a command.
#include "compiler/cli/command.h"
#include "compiler/cli/help.h"
#include "compiler/cli/terminal.h"
#include "support/spelling.h"

#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_LONG_OPTION = 256 };

static const struct {
    ExitStatus (*run)(const Invocation *);
    const char *activity; // for the line of progress
} handlers[COMMAND_COUNT] = {
    [COMMAND_LEARN] = {command_learn, "learning"},
    [COMMAND_COMPILE] = {command_compile, "compiling"},
    [COMMAND_RUN] = {command_run, "running"},
    [COMMAND_CHECK] = {command_check, "checking"},
    [COMMAND_EVAL] = {command_eval, "evaluating"},
    [COMMAND_VERIFY] = {command_verify, "verifying"},
    [COMMAND_DESCRIBE] = {command_describe, "describing"},
    [COMMAND_DIFF] = {command_diff, "comparing"},
};

// COMMAND_COUNT, after reporting it, when there is none.
static CommandId find_command(const char *name, Diagnostics *diagnostics) {
    Speller speller = {.typed = name};
    for (CommandId id = 0; id < COMMAND_COUNT; id++) {
        if (strcmp(command_at(id)->name, name) == 0)
            return id;
        speller_offer(&speller, command_at(id)->name);
    }
    report(diagnostics, SEVERITY_ERROR, NOWHERE, "there is no command '%s'%s", name,
           speller.best ? speller_hint(&speller) : "; 'charade --help' lists them");
    return COMMAND_COUNT;
}

static bool report_unknown_option(const Command *command, const char *typed,
                                  Diagnostics *diagnostics) {
    char name[64];
    if (optopt > 0 && optopt < FIRST_LONG_OPTION)
        snprintf(name, sizeof name, "-%c", optopt);
    else
        snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    if (optopt >= FIRST_LONG_OPTION)
        return report_error(diagnostics, NOWHERE, "%s takes no value", name);
    Speller speller = {.typed = name + strspn(name, "-")};
    for (uint32_t i = 0; option_at(i); i++)
        if (option_at(i)->scope & command->scope)
            speller_offer(&speller, option_at(i)->name);
    return report_error(diagnostics, NOWHERE, "'charade %s' has no option %s%s", command->name,
                        name, speller_hint(&speller));
}

static const OptionSpec *option_for_code(int code) {
    for (uint32_t i = 0; option_at(i); i++)
        if (code == FIRST_LONG_OPTION + (int)i || code == option_at(i)->letter)
            return option_at(i);
    return NULL;
}

static bool take_option(Invocation *invocation, const OptionSpec *spec, const char *value,
                        Pool *pool) {
    Options *options = &invocation->options;
    if (value && spec->type == OPTION_LIST && option_is_given(options, spec))
        value = pool_format(pool, "%s,%s", option_text(options, spec, pool), value);
    return pool->failed ? report_out_of_memory(invocation->diagnostics)
                        : option_set(options, spec, value, NOWHERE, invocation->diagnostics);
}

// `words` starts at the command's name.
static bool parse_arguments(const Command *command, int count, char **words, Invocation *invocation,
                            Pool *pool) {
    struct option table[MAX_OPTIONS + 1] = {0}, *entry = table;
    char letters[2 * MAX_OPTIONS + 2] = ":", *letter = letters + 1;
    for (uint32_t i = 0; option_at(i); i++) {
        const OptionSpec *spec = option_at(i);
        if (!(spec->scope & command->scope))
            continue;
        *entry++ = (struct option){spec->name, spec->argument ? required_argument : no_argument,
                                   NULL, FIRST_LONG_OPTION + (int)i};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->argument)
            *letter++ = ':';
    }
    for (int code; (code = getopt_long(count, words, letters, table, NULL)) != -1;) {
        const OptionSpec *spec = option_for_code(code == ':' ? optopt : code);
        if (!spec)
            return report_unknown_option(command, words[optind - 1], invocation->diagnostics);
        if (!take_option(invocation, spec, code == ':' ? NULL : optarg, pool))
            return false;
    }
    invocation->operands = (const char *const *)words + optind;
    invocation->operand_count = (uint32_t)(count - optind);
    return invocation->options.help ||
           (invocation->operand_count >= command->min_operands &&
            invocation->operand_count <= command->max_operands) ||
           report_error(invocation->diagnostics, NOWHERE,
                        "usage: charade %s %s [OPTIONS]; --help says more", command->name,
                        command->operands);
}

// A line of progress would erase what is being typed.
static bool reads_keyboard(const Invocation *invocation) {
    const Options *options = &invocation->options;
    bool reads = (options->test && strcmp(options->test, "-") == 0) ||
                 (options->examples && strcmp(options->examples, "-") == 0);
    for (uint32_t i = 0; i < invocation->operand_count; i++)
        reads |= strcmp(invocation->operands[i], "-") == 0;
    return reads && isatty(STDIN_FILENO);
}

static ExitStatus run_command_line(int count, char **words, Terminal *terminal, Pool *pool,
                                   Diagnostics *diagnostics) {
    if (count == 0) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("charade " CHARADE_VERSION);
        return EXIT_DONE;
    }
    const bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                            strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    const CommandId id = find_command(words[wants_help], diagnostics);
    Invocation invocation = {.options = options_default(), .diagnostics = diagnostics};
    if (id == COMMAND_COUNT ||
        (!wants_help && !parse_arguments(command_at(id), count, words, &invocation, pool)))
        return EXIT_USAGE;
    if (wants_help || invocation.options.help) {
        print_command_help(stdout, command_at(id));
        return EXIT_DONE;
    }
    // Whoever stops reading the messages still wants the file.
    if (invocation.options.output && strcmp(invocation.options.output, "-") != 0)
        signal(SIGPIPE, SIG_IGN);
    terminal->quiet = invocation.options.quiet;
    if (!reads_keyboard(&invocation))
        terminal_start_progress(terminal, handlers[id].activity);
    return handlers[id].run(&invocation);
}

// Else the next file to be opened would take the place of a closed one. Each is opened the wrong
// way round, so that using it still fails.
static void occupy_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int count, char **words) {
    occupy_standard_descriptors();
    // A limit on file size then shows as a failed write, which is reported and cleaned up.
    signal(SIGXFSZ, SIG_IGN);
    Terminal terminal;
    Diagnostics diagnostics = terminal_start(&terminal);
    Pool pool = {0};
    const ExitStatus status =
        run_command_line(count - 1, words + 1, &terminal, &pool, &diagnostics);
    pool_free(&pool);
    terminal_end_progress(&terminal);
    return (int)status;
}
