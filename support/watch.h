// A host's way to stop long work. A loop that polls it unwinds as if its memory had run out, which
// is the one failure that every loop is ready for.
#pragma once

#include "support/pool.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Watch {
    bool (*should_stop)(void *context);
    void *context;
    pthread_t caller; // the only thread on which `should_stop` is called
    atomic_bool stopped;
} Watch;

// Any thread may ask, and a NULL watch never stops. Once true, it stays so.
static inline bool watch_says_stop(Watch *watch) {
    if (watch && !watch->stopped && pthread_equal(watch->caller, pthread_self()) &&
        watch->should_stop(watch->context))
        watch->stopped = true;
    return watch && watch->stopped;
}

// Fails the pool if the work is to stop. True while the pool is sound.
static inline bool may_go_on(Watch *watch, Pool *pool) {
    if (watch_says_stop(watch))
        pool->failed = true;
    return !pool->failed;
}
