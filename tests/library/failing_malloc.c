// Preloaded into a program, fails the allocation that FAIL_ALLOCATION counts to from the start of
// main, and then creates the file "failed". OpenMP's runtime and the dynamic loader are spared:
// they exit when memory runs out.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC visibility push(default)

typedef int Main(int count, char **words, char **environment);

static Main *program_main;
static atomic_long countdown;

static bool fails(const void *caller) {
    if (countdown <= 0 || --countdown)
        return false;
    Dl_info library;
    if (dladdr(caller, &library) &&
        (strstr(library.dli_fname, "libgomp") || strstr(library.dli_fname, "libomp") ||
         strstr(library.dli_fname, "/ld-"))) {
        countdown = 1;
        return false;
    }
    close(creat("failed", 0600));
    errno = ENOMEM;
    return true;
}

#define FORWARD(name, ...)                                                                         \
    static __typeof__(name) *_Atomic next;                                                         \
    if (!next)                                                                                     \
        next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                        \
    return fails(__builtin_return_address(0)) ? NULL : next(__VA_ARGS__)

void *malloc(size_t size) {
    FORWARD(malloc, size);
}

void *calloc(size_t nmemb, size_t size) {
    FORWARD(calloc, nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    FORWARD(realloc, ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    FORWARD(aligned_alloc, alignment, size);
}

static int counting_main(int count, char **words, char **environment) {
    const char *position = getenv("FAIL_ALLOCATION");
    countdown = position ? strtol(position, NULL, 10) : 0;
    unsetenv("FAIL_ALLOCATION");
    const int status = program_main(count, words, environment);
    countdown = 0;
    return status;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's way into main
int __libc_start_main(Main *main, int count, char **words, void *init, void *fini,
                      void *loader_fini, void *stack_end) {
    program_main = main;
    __typeof__(__libc_start_main) *next = (__typeof__(next))dlsym(RTLD_NEXT, "__libc_start_main");
    return next(counting_main, count, words, init, fini, loader_fini, stack_end);
}
