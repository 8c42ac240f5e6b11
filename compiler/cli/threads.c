// A new thread often starts on its parent's processor, where GNU's OpenMP has the parent spin for
// milliseconds waiting for it: a large part of a short run. OpenMP takes other wishes only from the
// environment, as it starts; the program links it statically in order to run before that.
#include "compiler/cli/threads.h"

#include "support/pool.h"
#include "support/text.h"

#include <sched.h>
#include <stdlib.h>

static const char *const variables[] = {"GOMP_SPINCOUNT", "OMP_PLACES", "OMP_PROC_BIND",
                                        "OMP_WAIT_POLICY", "GOMP_CPU_AFFINITY"};
static const char marker[] = "CHARADE_SET_OPENMP";

static void add_place(Text *places, const cpu_set_t *processors) {
    const char *separator = places->length ? ",{" : "{";
    for (size_t processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, processors)) {
            text_format(places, "%s%zu", separator, processor);
            separator = ",";
        }
    text_add(places, "}");
}

// The main thread may run anywhere; its helpers, anywhere but where it is now.
static void place_threads_apart(void) {
    cpu_set_t processors;
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof processors, &processors) != 0 ||
        CPU_COUNT(&processors) < 2)
        return;
    Text places = {0};
    add_place(&places, &processors);
    CPU_CLR((size_t)here, &processors);
    add_place(&places, &processors);
    if (!places.failed && setenv("OMP_PLACES", text_string(&places), 1) == 0)
        setenv("OMP_PROC_BIND", "close", 1);
    text_free(&places);
}

// A user who sets any of the variables keeps them all.
__attribute__((constructor(101))) static void set_up_threads(void) {
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (getenv(variables[i]))
            return;
    setenv(marker, "1", 1);
    setenv("GOMP_SPINCOUNT", "10000", 1);
    place_threads_apart();
}

void threads_restore_environment(void) {
    for (size_t i = 0; getenv(marker) && i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    unsetenv(marker);
}
