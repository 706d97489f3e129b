/* -minimal: leaving out whatever loading would work out again. */
#pragma once

#include "lib/mir/document.h"

/* How many rows of `registers:` are needed, from the first on. */
uint32_t minimal_register_rows(const Func *fn);
/* Turns the fields of `doc` that need no stating into defaults. `doc` describes `fn` in full. */
void minimal_trim_document(const Func *fn, Document *doc);
/* Drops the comments, blank lines and headings from the module printed at `start` in `out`. */
void minimal_trim_module(Buf *out, size_t start);
