/* An input file in memory, and places in it. */
#pragma once

#include "lib/support/str.h"

/* A byte offset into Source.text. Lines and columns are worked out only for messages. */
typedef uint32_t SourceLoc;
#define NO_LOC UINT32_MAX

enum {
    /* This many zero bytes follow the text, so scanners may read ahead without a bounds check. */
    SOURCE_PADDING = 64,
    SOURCE_MAX_SIZE = 1 << 30,
};

/* Read-only once loaded, so workers share it. The text has no byte-order mark, its lines end in a
 * bare "\n", and so does the last one. */
typedef struct {
    const char *name;
    Str text;
    void *memory;
    size_t mapped_size; /* 0 if `memory` is on the heap */
} Source;

/* Reads `path`, or standard input for "-". On failure returns false with errno set. */
bool source_load(Source *source, const char *path);
void source_from_text(Source *source, const char *name, Str text);
void source_free(Source *source);

/* NO_LOC if `at` points elsewhere, such as into an unescaped copy. */
static inline SourceLoc source_loc(const Source *source, const char *at)
{
    uintptr_t offset = (uintptr_t)at - (uintptr_t)source->text.ptr;
    return offset <= source->text.len ? (SourceLoc)offset : NO_LOC;
}
