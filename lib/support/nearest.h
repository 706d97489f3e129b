/* "Did you mean": finds the candidate with the least edit distance to a mistyped name. */
#pragma once

#include "lib/support/str.h"

/* Starts as {.wanted = name}. `best` stays empty until a candidate is offered. */
typedef struct {
    Str wanted, best;
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, Str candidate);
/* Whether `best` is so close that it is probably what was meant. */
bool nearest_is_close(const Nearest *nearest);
