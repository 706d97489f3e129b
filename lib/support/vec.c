#include "lib/support/vec.h"

void *vec_grow(Arena *arena, void *data, uint32_t len, uint32_t *cap, size_t wanted,
               size_t item_size)
{
    size_t new_cap = MAX(wanted, *cap ? (size_t)*cap * 2 : 4);
    if (new_cap > UINT32_MAX)
        fatal("out of memory");
    void *grown = arena_alloc(arena, new_cap * item_size);
    if (len)
        memcpy(grown, data, len * item_size);
    *cap = (uint32_t)new_cap;
    return grown;
}
