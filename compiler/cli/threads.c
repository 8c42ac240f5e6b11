// An idle thread of GNU's OpenMP spins for milliseconds before it sleeps, and on a busy machine
// that keeps the processor from the thread that it waits for. The only setting is GOMP_SPINCOUNT,
// which the shared library reads as it loads, before any code of ours could call setenv. So the
// program supplies getenv itself, with a default for that one name. Children do not inherit it.
#include <stdlib.h>
#include <string.h>

extern char **environ;

static char *find_variable(const char *name) {
    const size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

__attribute__((visibility("default"))) char *getenv(const char *name) {
    char *value = find_variable(name);
    if (!value && strcmp(name, "GOMP_SPINCOUNT") == 0 && !find_variable("OMP_WAIT_POLICY"))
        return "10000"; // a thirtieth of the default, which still bridges the gap between two loops
    return value;
}
