/* How a command, or a step of one, ends: with its output written, or with a message. */
#pragma once

#include "lib/support/buf.h"

typedef enum {
    OUTCOME_OK,
    OUTCOME_ERROR,
    OUTCOME_BAD_CODE,    /* the verifier refused a function, on which llc aborts */
    OUTCOME_UNSUPPORTED, /* a real llc might serve it */
} Outcome;

/* Appends "mirpass: error: ..." and returns `outcome`. */
Outcome refuse(Buf *messages, Outcome outcome, const char *format, ...) PRINTF_LIKE(3, 4);

/* Replaces the file whole or not at all. An empty `path`, or "-", is standard output. */
Outcome write_output(Str path, const Str *pieces, size_t count, Buf *messages);
