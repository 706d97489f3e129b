#pragma once

#include "lib/support/base.h"

#include <time.h>

/* From an arbitrary start; only differences mean anything. */
static inline uint64_t nanoseconds_now()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
