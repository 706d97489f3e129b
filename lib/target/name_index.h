/* Finding a table's row by name, through a hash table that the table generator lays out. */
#pragma once

#include "lib/support/str.h"

/* A slot holds the top half of the name's hash above the row number plus one; 0 is empty. The
 * half hash keeps a miss from touching other rows, each of which may cost a page fault. */
typedef struct {
    const uint32_t *slots;
    uint32_t mask;
    uint32_t row_size;
    const void *rows; /* each starts with its name, a Str */
} NameIndex;

static inline const Str *name_index_row(const NameIndex *index, uint32_t number)
{
    return (const void *)((const char *)index->rows + (size_t)number * index->row_size);
}

/* The row called `name`, or nullptr. */
static inline const void *name_index_find(const NameIndex *index, Str name)
{
    uint32_t hash = str_hash(name);
    for (uint32_t at = hash;; at++) {
        uint32_t slot = index->slots[at & index->mask];
        if (!slot)
            return nullptr;
        if ((slot ^ hash) >> 16)
            continue;
        const Str *row = name_index_row(index, (slot & 0xffff) - 1);
        if (str_equal(*row, name))
            return row;
    }
}
