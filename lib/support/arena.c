#include "lib/support/arena.h"

#include "lib/support/bits.h"

#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size; /* including this header */
};

#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_CHECKED)
/* One heap block per allocation lets AddressSanitizer see overruns and use after a rewind. */
static const bool chunk_per_allocation = true;
#else
static const bool chunk_per_allocation = false;
#endif

enum {
    FIRST_CHUNK = 64 << 10,
    LARGEST_CHUNK = 16 << 20,
};

static ArenaChunk *chunk_create(size_t size)
{
    ArenaChunk *chunk;
    if (size < HUGE_PAGE || chunk_per_allocation) {
        chunk = checked_realloc(nullptr, size);
    } else {
        size = round_up(size, HUGE_PAGE);
        chunk = aligned_alloc(HUGE_PAGE, size);
        if (!chunk)
            fatal("out of memory");
        madvise(chunk, size, MADV_HUGEPAGE);
    }
    *chunk = (ArenaChunk){.size = size};
    return chunk;
}

static ArenaChunk **link_after_current(Arena *arena)
{
    return arena->current ? &arena->current->next : &arena->first;
}

static void free_spare_chunks(Arena *arena)
{
    ArenaChunk **link = link_after_current(arena);
    while (*link) {
        ArenaChunk *spare = *link;
        *link = spare->next;
        free(spare);
    }
}

void *arena_alloc_slow(Arena *arena, size_t size)
{
    size_t needed = size + sizeof(ArenaChunk);
    ArenaChunk **link = link_after_current(arena);
    if (!*link || (*link)->size < needed) {
        free_spare_chunks(arena);
        size_t usual = arena->current ? MIN(arena->current->size * 4, LARGEST_CHUNK) : FIRST_CHUNK;
        *link = chunk_create(chunk_per_allocation ? needed : MAX(needed, usual));
    }
    arena->current = *link;
    arena->next = (char *)arena->current + needed;
    arena->end = (char *)arena->current + arena->current->size;
    return arena->current + 1;
}

void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    arena->current = mark.chunk;
    arena->next = mark.next;
    arena->end = mark.chunk ? (char *)mark.chunk + mark.chunk->size : nullptr;
    if (chunk_per_allocation)
        free_spare_chunks(arena);
}

void arena_reset(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){});
}

void arena_free(Arena *arena)
{
    arena_reset(arena);
    free_spare_chunks(arena);
}
