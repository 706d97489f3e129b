/* Running a helper program such as diff or dot. No shell is involved, so arguments stay text. */
#pragma once

#include "lib/support/buf.h"

/* Where the program finds `inputs[1]`; `inputs[0]` is its standard input. */
#define PROCESS_SECOND_INPUT "/dev/fd/3"

/* Runs `argv`, found on PATH, with one or two inputs, and appends its standard output to `out`.
 * Returns its exit status (128 or more if a signal ended it), or -1 with errno set if it could not
 * be run. */
int process_run(const char *const *argv, const Str *inputs, size_t num_inputs, Buf *out);
