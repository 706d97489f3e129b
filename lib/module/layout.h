/* A parsed `target datalayout`. Private to lib/module. */
#pragma once

#include "lib/module/type.h"
#include "lib/support/vec.h"

typedef struct {
    char kind;    /* 'i', 'f', 'v', 'a' or 'p' */
    uint32_t key; /* the width in bits; for a pointer, the address space */
    uint32_t pointer_bits, index_bits;
    uint8_t align_log2, preferred_align_log2;
} LayoutRule;

typedef struct {
    VEC(LayoutRule) rules;
    uint32_t alloca_space, global_space;
    bool is_big_endian;
} IrLayout;

IrLayout ir_parse_layout(Arena *arena, Str text);
/* Works out the size and alignments of a type from its kind and parts, and for a struct the offsets
 * in `fields`. */
void ir_measure_type(const IrLayout *layout, IrType *type, IrField *fields);
