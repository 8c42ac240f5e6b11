// GNU's OpenMP makes a waiting thread spin for milliseconds, and reads any other wish only from the
// environment as it starts. When two threads share a processor, as new ones often do and all do on
// a busy machine, the spinning one holds up the one that it waits for.
#include <stdlib.h>

// The program links OpenMP statically, so this priority runs it first. A user's setting stands.
__attribute__((constructor(101))) static void shorten_spinning(void) {
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "10000", 0);
}
