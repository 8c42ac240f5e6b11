// How many seeds a slow differential test tries: few by default, or CHARADE_SEEDS.
#pragma once

#include <stdint.h>
#include <stdlib.h>

static inline uint32_t seed_count(uint32_t otherwise) {
    const char *wanted = getenv("CHARADE_SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : otherwise;
}
