/* Integer and floating-point literals. A number's bits are held in as many words as its type needs,
 * low word first, with the unused bits clear. Private to lib/module. */
#pragma once

#include "lib/module/cursor.h"
#include "lib/module/type.h"

static inline size_t number_words(const IrType *type)
{
    return (type->bits + 63) / 64;
}

bool cursor_at_number(Cursor *c);
/* nullptr if the literal is malformed or does not suit `type`. */
const uint64_t *number_read(Arena *arena, Cursor *c, const IrType *type);
void number_print(Buf *out, const IrType *type, const uint64_t *words);
