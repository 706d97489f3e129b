/* What can be known about an IR integer that serves as an index. Integers wider than 64 bits are
 * never looked into. */
#pragma once

#include "lib/analysis/alias/state.h"

/* Holds any sum or product of two 64-bit numbers. */
typedef __int128 Exact;

/* Both ends are included. */
typedef struct {
    Exact min, max;
} Span;

/* The values of an integer, read with a sign and without. */
typedef struct {
    Span with_sign, without_sign;
} Range;

typedef struct {
    uint64_t zeros, ones;
} KnownBits;

/* A phi that is `start` on entry and `update(phi, step)` on every later round. */
typedef struct {
    const IrValue *start, *step;
    const IrOperation *update;
} Recurrence;

enum {
    MAX_INTEGER_DEPTH = 6,
};

static inline Span signed_span(uint32_t bits)
{
    return (Span){-((Exact)1 << (bits - 1)), ((Exact)1 << (bits - 1)) - 1};
}

static inline Span unsigned_span(uint32_t bits)
{
    return (Span){0, ((Exact)1 << bits) - 1};
}

/* An empty meeting can only be of poison, for which any answer will do. */
static inline Span span_meet(Span a, Span b)
{
    Span both = {MAX(a.min, b.min), MIN(a.max, b.max)};
    return both.min <= both.max ? both : a;
}

static inline bool span_holds(Span outer, Span inner)
{
    return outer.min <= inner.min && inner.max <= outer.max;
}

/* 0 unless `value` is an integer of at most 64 bits. */
static inline uint32_t small_width(AliasAnalysis *aa, const IrValue *value)
{
    const IrType *type = ir_value_type(aa->body, value);
    return type->kind == IR_TYPE_INTEGER && type->bits <= 64 ? (uint32_t)type->bits : 0;
}

/* range.c */
/* The numbers that are `span` modulo 2^bits. */
Range range_around(Span span, uint32_t bits);
/* What a `range` attribute or !range attachment promises. */
Range declared_range(AliasAnalysis *aa, const IrValue *value, uint32_t bits);
/* The x for which `x predicate bound` is `outcome`. */
Range range_where(Str predicate, bool outcome, int64_t bound, uint32_t bits);
/* Its values once converted to `bits` and read with a sign. */
Span index_span(AliasAnalysis *aa, const Index *index, uint32_t bits);

/* known_bits.c */
KnownBits known_bits(AliasAnalysis *aa, const IrValue *value, unsigned depth);
Range range_of_bits(KnownBits known, uint32_t bits);
bool find_recurrence(AliasAnalysis *aa, const IrValue *phi, Recurrence *recurrence);
/* What the branch into a phi's block says about the operand that comes that way. */
Range range_on_edge(AliasAnalysis *aa, const IrValue *phi, uint32_t operand, uint32_t bits);

/* distinct.c: `place` is where the answer must hold, or nullptr for anywhere. */
bool is_never_zero(AliasAnalysis *aa, const IrValue *value, const IrInstruction *place);
bool are_never_equal(AliasAnalysis *aa, const IrValue *a, const IrValue *b,
                     const IrInstruction *place);
