/* A bump allocator. Nothing is freed singly: a worker resets its arena between functions and keeps
 * the pages, so after the first function allocation costs no system call. */
#pragma once

#include "lib/support/base.h"

#include <string.h>

typedef struct ArenaChunk ArenaChunk;

/* Starts as {}. One thread at a time may use it. */
typedef struct {
    char *next, *end;
    ArenaChunk *first, *current;
} Arena;

typedef struct {
    ArenaChunk *chunk;
    char *next;
} ArenaMark;

void *arena_alloc_slow(Arena *arena, size_t size);

/* Uninitialised memory, aligned to 8 bytes and never nullptr. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (UNLIKELY(size >= (size_t)(arena->end - arena->next)))
        return arena_alloc_slow(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

static inline void *arena_zalloc(Arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

/* Zeroed objects. */
#define ARENA_NEW(arena, Type) ((Type *)arena_zalloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zalloc(arena, sizeof(Type) * (count)))

void *arena_copy(Arena *arena, const void *source, size_t size);

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->current, arena->next};
}

/* Takes back all that was allocated since `mark`, including the growth of older vectors and maps.
 */
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
