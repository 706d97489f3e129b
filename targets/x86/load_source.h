/* What a foldable load brings, as memory that another instruction could read for itself. */
#pragma once

#include "lib/ir/func.h"

enum {
    X86_ADDRESS_BASE,
    X86_ADDRESS_SCALE,
    X86_ADDRESS_INDEX,
    X86_ADDRESS_DISPLACEMENT,
    X86_ADDRESS_SEGMENT,
    X86_ADDRESS_OPERANDS,
};

typedef struct {
    Operand address[X86_ADDRESS_OPERANDS];
    const char *constant; /* IR text to put in the constant pool and address there; or nullptr */
    uint64_t bits;        /* the size of the stack object there, or 0 */
    uint8_t align_log2;
    uint8_t scalar_bits;    /* if it fills only the lowest element of its register */
    uint8_t broadcast_bits; /* if it repeats one element */
} X86LoadSource;

/* False if no other instruction could read the same. */
bool x86_load_source(const Instr *load, X86LoadSource *source);
/* Once the fold is certain: completes the address of a constant. */
void x86_place_constant(Func *fn, X86LoadSource *source);
