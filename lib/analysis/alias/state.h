/* What the parts of alias analysis share. A query about two IR pointers is answered in three steps:
 * by the objects that they come from (origin.c, escape.c), by the difference of their addresses
 * (address.c, gap.c, integers.h), and case by case for a phi or select (overlap.c).
 *
 * Dependence graphs must equal llc's, so each search stops where LLVM's does: proving more would be
 * as visible as proving less. */
#pragma once

#include "lib/analysis/alias.h"
#include "lib/module/constant.h"
#include "lib/module/operation.h"
#include "lib/support/bits.h"
#include "lib/support/map.h"

#define UNKNOWN_SIZE UINT64_MAX

enum {
    MAX_POINTER_STEPS = 10,
    MAX_QUERY_STEPS = 1 << 14, /* the work allowed for one pair of memory operands */
};

/* An integer that is cut to `kept_bits`, sign-extended to `signed_bits`, and then zero-extended. */
typedef struct {
    const IrValue *value;
    uint32_t kept_bits, signed_bits;
    bool is_non_negative; /* once cut */
} Index;

/* index * scale + offset, in the width of the expression that it was made for. */
typedef struct {
    Index index;
    uint64_t scale, offset;
    bool no_signed_wrap, no_unsigned_wrap;
} Linear;

typedef struct {
    Index index;
    uint64_t scale;
    bool no_signed_wrap;
    bool is_subtracted;
    const IrValue *address; /* the pointer that it was found in */
} Term;

/* base + offset + terms, modulo 2^bits. */
typedef struct {
    const IrValue *base;
    uint32_t bits;
    uint64_t offset;
    VEC(Term) terms;
    bool is_in_bounds, no_unsigned_wrap; /* true of every step */
} Address;

typedef enum {
    ESCAPE_NOT_ASKED,
    ESCAPE_NEVER,
    ESCAPE_POSSIBLE,
} Escape;

/* What has been found out about an IR pointer. */
typedef struct Pointer {
    const IrValue *value;
    const IrOperation *op;
    struct Pointer *original; /* the same address without casts and zero offsets */
    struct Pointer *object;   /* what it is an offset from */
    const Address *address;   /* nullptr until it is needed */
    uint64_t readable_bytes;
    bool is_undefined;

    /* Its standing as an object. */
    bool is_identified; /* no other identified object overlaps it */
    bool is_local;      /* identified, and unknown to the caller */
    bool is_argument;
    bool is_foreign; /* it can point into a local object only if that has escaped */
    bool is_invalid_null;
    Escape escape;
    uint64_t size; /* rounded up to its alignment, or UNKNOWN_SIZE */
} Pointer;

typedef struct {
    Pointer *pointer;
    uint64_t size; /* or UNKNOWN_SIZE, for anywhere in the object */
} Access;

typedef enum {
    OVERLAP_NONE,
    OVERLAP_MAYBE,
    OVERLAP_PARTLY,
    OVERLAP_SAME_START,
} Overlap;

struct AliasAnalysis {
    const Func *fn;
    Arena *arena;
    IrBody *body;
    bool reads_ir, null_is_valid;
    IntMap pointers, object_lists, known_bits; /* by the address of an IrValue */
    IntMap paths;

    /* Inside a phi, one instruction may stand for its results in different rounds of a loop. */
    bool spans_iterations;
    uint32_t depth, steps;
    StrMap verdicts;
    VEC(struct Verdict *) provisional;
    VEC(Term) scratch_terms;
};

/* The operation behind `value` if it has this opcode, else nullptr. */
static inline const IrOperation *operation_if(AliasAnalysis *aa, const IrValue *value,
                                              IrOpcode opcode)
{
    const IrOperation *op = ir_operation(aa->body, value);
    return op && op->opcode == opcode ? op : nullptr;
}

/* The low 64 bits of an integer constant, sign-extended. */
static inline bool integer_constant(const IrValue *value, int64_t *number)
{
    const IrConstant *constant = ir_as_constant(value);
    if (!constant || constant->kind != IR_CONSTANT_INTEGER)
        return false;
    *number = sign_extend(constant->words[0], (unsigned)MIN(constant->type->bits, 64));
    return true;
}

static inline bool is_two_way_branch(const IrOperation *op)
{
    return op->opcode == IR_OP_BR && op->num_operands == 1 && op->num_blocks == 2 &&
           op->blocks[0] != op->blocks[1];
}

/* origin.c */
/* The record of its original. */
Pointer *pointer_of(AliasAnalysis *aa, const IrValue *value);
/* The pointer that `value` is an offset from or a copy of; nullptr if there is none. */
const IrValue *pointer_source(AliasAnalysis *aa, const IrValue *value);
/* Where MAX_POINTER_STEPS such steps lead. */
const IrValue *pointer_root(AliasAnalysis *aa, const IrValue *value);
bool is_identified_object(AliasAnalysis *aa, const IrValue *value);
/* Whether this is an intrinsic that returns its first argument's address and does not keep it. */
bool call_forwards_pointer(const IrCall *call);

/* extent.c: fills in `readable_bytes` and `size`. */
void measure_pointer(AliasAnalysis *aa, Pointer *pointer);

/* escape.c */
bool object_may_escape(AliasAnalysis *aa, Pointer *object);
/* Whether an argument may come back as the result without counting as an escape. */
bool call_may_hand_back(AliasAnalysis *aa, const IrOperation *op);

/* flow.c */
/* Whether two mentions of IR values are sure to mean the same number. */
bool same_value(AliasAnalysis *aa, const IrValue *a, const IrValue *b);
bool block_dominates(AliasAnalysis *aa, const IrBlock *gate, const IrBlock *block);
/* Whether every path to `block` takes this side of the two-way branch that ends `from`. */
bool edge_dominates(AliasAnalysis *aa, const IrBlock *from, uint32_t successor,
                    const IrBlock *block);

/* address.c */
Linear linear_form(AliasAnalysis *aa, const IrValue *value, uint32_t bits, bool is_non_negative);
bool same_conversion(AliasAnalysis *aa, const Index *a, const Index *b);
const Address *address_of(AliasAnalysis *aa, Pointer *pointer);
/* It keeps the base of `a`. Its terms last until the next call. */
Address address_difference(AliasAnalysis *aa, const Address *a, const Address *b);

/* gap.c: whether `size` bytes at this distance from a pointer miss the `other_size` bytes there. */
bool distance_separates(AliasAnalysis *aa, const Address *distance, uint64_t size,
                        uint64_t other_size);

/* overlap.c */
bool accesses_may_overlap(AliasAnalysis *aa, Access a, Access b);
