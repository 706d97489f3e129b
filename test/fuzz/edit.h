/* Random edits of the kind that people make to MIR. Unlike changes to single bytes, many leave a
 * file that still loads, and so reach the verifier and the passes. */
#pragma once

#include "lib/support/buf.h"

typedef struct {
    uint64_t state; /* any seed */
} Random;

uint32_t random_below(Random *random, size_t limit);

/* Appends `text` to `out` with one edit, which may borrow lines and words from `donor`. */
void edit_at_random(Buf *out, Str text, Str donor, Random *random);
