/* Whole-file reads and writes. On failure each sets errno. */
#pragma once

#include "lib/support/buf.h"

/* Appends the rest of `fd`, failing with EFBIG once `out` passes `limit` bytes. */
bool read_all(int fd, Buf *out, size_t limit);
bool write_all(int fd, const Str *pieces, size_t count);
/* A nameless file that holds `contents`, open at its start; or -1. */
int memory_file(Str contents);

/* Makes `path` hold exactly the pieces, or leaves it as it was: a reader never sees part of them,
 * whether the disk fills up or the user interrupts. Devices and pipes are simply written to.
 * No other thread may be running. */
bool replace_file(const char *path, const Str *pieces, size_t count);
