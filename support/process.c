// A child talks through one socket, since writing to a socket can be told not to raise SIGPIPE.
#include "support/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wordexp.h>

enum { READ_SIZE = 1 << 16, MAX_REPLY = 1 << 20, MAX_QUOTED = 2000, POLL_MILLISECONDS = 100 };

typedef enum Transfer { TRANSFER_DONE, TRANSFER_ENDED, TRANSFER_LATE } Transfer;

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};

sigset_t process_hold_signals(void) {
    sigset_t ending, previous;
    sigemptyset(&ending);
    struct sigaction action;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (!sigaction(ending_signals[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&ending, ending_signals[i]);
    pthread_sigmask(SIG_BLOCK, &ending, &previous);
    return previous;
}

void process_release_signals(const sigset_t *held) {
    pthread_sigmask(SIG_SETMASK, held, NULL);
}

static bool is_interrupted(void) {
    sigset_t waiting;
    bool interrupted = false;
    for (size_t i = 0; i < COUNT_OF(ending_signals) && !sigpending(&waiting); i++)
        interrupted |= sigismember(&waiting, ending_signals[i]) == 1;
    return interrupted;
}

// With an `input` file the socket takes the child's output and errors; else its input and output.
// The child holds back no signal, whatever we do. Returns only on failure.
static void become(const Program *program, const char *input, int socket_end) {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    const int channel = fcntl(socket_end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (dup2(input ? open(input, O_RDONLY | O_CLOEXEC) : channel, STDIN_FILENO) >= 0 &&
        dup2(channel, STDOUT_FILENO) >= 0 && (!input || dup2(channel, STDERR_FILENO) >= 0) &&
        (!program->folder || chdir(program->folder) == 0))
        execvp(program->arguments[0], (char *const *)program->arguments);
}

// 0, or the errno that stopped the child. It comes through a socket that a successful exec closes.
static int spawn(Process *process, const char *input, int socket_end) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    process->id = fork();
    if (process->id == 0) {
        become(&process->program, input, socket_end);
        send(ends[1], &errno, sizeof errno, 0);
        _exit(EXIT_FAILURE);
    }
    int error = process->id < 0 ? errno : 0;
    close(ends[1]);
    while (recv(ends[0], &error, sizeof error, MSG_WAITALL) < 0 && errno == EINTR)
        continue;
    close(ends[0]);
    if (error && process->id > 0)
        waitpid(process->id, NULL, 0);
    return error;
}

static bool start(Process *process, const Program *program, const char *input,
                  Diagnostics *diagnostics) {
    assert(program->arguments[0]);
    *process = (Process){.program = *program};
    int ends[2];
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ? errno : 0;
    if (!error) {
        process->channel = ends[0];
        error = spawn(process, input, ends[1]);
        close(ends[1]);
        if (!error)
            return true;
        close(ends[0]);
    }
    process->id = 0;
    return report_error(diagnostics, NOWHERE, "cannot start '%s': %s", program->arguments[0],
                        strerror(error));
}

static bool is_ready(const Process *process, short event, double deadline) {
    for (double left; (left = deadline - omp_get_wtime()) > 0 && !is_interrupted();) {
        struct pollfd wanted = {.fd = process->channel, .events = event};
        if (poll(&wanted, 1, (int)fmin(ceil(left * 1000), POLL_MILLISECONDS)) > 0)
            return true;
    }
    return false;
}

static Transfer receive(const Process *process, Text *text, double deadline) {
    if (!is_ready(process, POLLIN, deadline))
        return TRANSFER_LATE;
    char bytes[READ_SIZE];
    const ssize_t count = read(process->channel, bytes, sizeof bytes);
    if (count > 0)
        text_add_bytes(text, bytes, (size_t)count);
    return count > 0 && !text->failed ? TRANSFER_DONE : TRANSFER_ENDED;
}

static Transfer send_all(const Process *process, const char *text, double deadline) {
    for (size_t left = strlen(text); left;) {
        if (!is_ready(process, POLLOUT, deadline))
            return TRANSFER_LATE;
        const ssize_t count = send(process->channel, text, left, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return TRANSFER_ENDED;
        if (count > 0) {
            text += count;
            left -= (size_t)count;
        }
    }
    return TRANSFER_DONE;
}

// Waits for the program's end, and is false if it had to be killed at the deadline.
static bool reap(Process *process, double deadline, int *status) {
    assert(process->id > 0); // any other number would have kill() hit a whole group
    close(process->channel);
    bool in_time = true;
    while (!waitpid(process->id, status, in_time ? WNOHANG : 0)) {
        in_time = omp_get_wtime() < deadline && !is_interrupted();
        if (in_time)
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        else
            kill(process->id, SIGKILL);
    }
    process->id = 0;
    return in_time;
}

bool process_run(const Program *program, const char *input, Text *output,
                 Diagnostics *diagnostics) {
    Process process;
    if (!start(&process, program, input ? input : "/dev/null", diagnostics))
        return false;
    const double deadline = omp_get_wtime() + program->timeout;
    Transfer transfer = TRANSFER_DONE;
    while (transfer == TRANSFER_DONE)
        transfer = receive(&process, output, deadline);
    int status = 0;
    const char *name = program->arguments[0];
    const bool in_time = reap(&process, deadline, &status) && transfer != TRANSFER_LATE;
    if (is_interrupted())
        return report_error(diagnostics, NOWHERE, "'%s' was interrupted", name);
    if (!in_time)
        return report_error(diagnostics, NOWHERE, "'%s' did not finish within %g s", name,
                            program->timeout);
    if (output->failed)
        return report_out_of_memory(diagnostics);
    if (!status)
        return true;
    return report_error(diagnostics, NOWHERE, "'%s' %s %d%s%.*s", name,
                        WIFEXITED(status) ? "exited with status" : "was ended by signal",
                        WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
                        output->length ? ":\n" : "", MAX_QUOTED, text_string(output));
}

bool process_start(Process *process, const Program *program, Diagnostics *diagnostics) {
    return start(process, program, NULL, diagnostics);
}

// Moves the first line of `unread` to `line`, if it is whole.
static bool take_line(Text *unread, Text *line) {
    const char *end = memchr(text_string(unread), '\n', unread->length);
    if (!end)
        return false;
    const size_t length = (size_t)(end - unread->bytes);
    text_add_bytes(text_clear(line), unread->bytes, length - (length && end[-1] == '\r'));
    unread->length -= length + 1;
    memmove(unread->bytes, end + 1, unread->length + 1);
    return true;
}

bool process_ask(Process *process, const char *question, Text *reply, Diagnostics *diagnostics) {
    const char *name = process->program.arguments[0];
    const double deadline = omp_get_wtime() + process->program.timeout;
    Transfer transfer = send_all(process, question ? question : "", deadline);
    while (reply && transfer == TRANSFER_DONE && !take_line(&process->unread, reply)) {
        if (process->unread.length > MAX_REPLY)
            return report_error(diagnostics, NOWHERE, "'%s' wrote over %d bytes with no line end",
                                name, MAX_REPLY);
        transfer = receive(process, &process->unread, deadline);
    }
    if (process->unread.failed || (reply && reply->failed))
        return report_out_of_memory(diagnostics);
    if (transfer == TRANSFER_LATE)
        return report_error(diagnostics, NOWHERE, "'%s' did not answer within %g s", name,
                            process->program.timeout);
    return transfer == TRANSFER_DONE ||
           report_error(diagnostics, NOWHERE, "'%s' ended without answering", name);
}

void process_stop(Process *process) {
    int status;
    if (process->id)
        reap(process, omp_get_wtime() + fmin(process->program.timeout, 1), &status);
    text_free(&process->unread);
}

bool process_split(const char *line, Pool *pool, StringList *words, Diagnostics *diagnostics) {
    wordexp_t split = {0};
    errno = 0;
    const int error = wordexp(line, &split, WRDE_NOCMD);
    if (error == WRDE_NOSPACE)
        wordfree(&split);
    if (error == WRDE_NOSPACE || (error && errno == ENOMEM))
        return report_out_of_memory(diagnostics);
    if (error)
        return report_error(diagnostics, NOWHERE,
                            "cannot split '%s' into a program and its arguments: no shell runs it, "
                            "so quote any of | & ; < > ( ) { } ` and close each quote",
                            line);
    const size_t count = split.we_wordc;
    for (size_t i = 0; i < count; i++) {
        const char *word = pool_string(pool, split.we_wordv[i], strlen(split.we_wordv[i]));
        (void)LIST_PUSH(pool, words, word);
    }
    wordfree(&split);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    return count || report_error(diagnostics, NOWHERE, "'%s' names no program", line);
}
