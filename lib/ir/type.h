/* The low-level types of generic (GlobalISel) code and of memory operands: s32, p1, <4 x s16>. */
#pragma once

#include "lib/support/base.h"

typedef enum {
    TYPE_NONE,
    TYPE_SCALAR,
    TYPE_POINTER,
    TYPE_TOKEN,
} TypeKind;

/* {} is "no type". For a vector, `kind`, `bits` and `address_space` describe an element. */
typedef struct {
    uint32_t bits;
    uint32_t address_space : 24;
    TypeKind kind : 7;
    bool is_scalable : 1;
    uint32_t elements; /* 0 unless it is a vector */
} Type;

static inline bool type_is_valid(Type type)
{
    return type.kind != TYPE_NONE;
}

static inline bool type_equal(Type a, Type b)
{
    return a.kind == b.kind && a.bits == b.bits && a.address_space == b.address_space &&
           a.elements == b.elements && a.is_scalable == b.is_scalable;
}

/* For a scalable vector, the least size. */
static inline uint64_t type_bits(Type type)
{
    return (uint64_t)type.bits * MAX(type.elements, 1);
}

static inline uint64_t type_bytes(Type type)
{
    return (type_bits(type) + 7) / 8;
}
