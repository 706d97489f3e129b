/* The rules for generic (GlobalISel) opcodes are lists of small conditions, tried in order. */
#pragma once

#include "lib/module/constant.h"
#include "lib/verify/verifier.h"

/* What can be said of one operand by looking at it alone. */
typedef enum {
    IS_REG = 1 << OPERAND_REG,
    IS_IMM = 1 << OPERAND_IMM,
    IS_INT_CONSTANT = 1 << OPERAND_INT_CONSTANT,
    IS_FP_CONSTANT = 1 << OPERAND_FP_CONSTANT,
    IS_POOL_ENTRY = 1 << OPERAND_CONSTANT_POOL,
    IS_JUMP_TABLE = 1 << OPERAND_JUMP_TABLE,
    IS_INTRINSIC = 1 << OPERAND_INTRINSIC,
    IS_SHUFFLE_MASK = 1 << OPERAND_SHUFFLE_MASK,
    IS_SCALAR = 1 << 24,
    IS_POINTER = 1 << 25,
    IS_SCALAR_VECTOR = 1 << 26,
    IS_POINTER_VECTOR = 1 << 27,
    IS_SCALABLE = 1 << 28,
    IS_VECTOR = IS_SCALAR_VECTOR | IS_POINTER_VECTOR,
    OF_SCALARS = IS_SCALAR | IS_SCALAR_VECTOR,
    OF_POINTERS = IS_POINTER | IS_POINTER_VECTOR,
    IS_TYPED = OF_SCALARS | OF_POINTERS,
} Trait;

/* What a condition is asked about: the two operands that its rule picks, and their types. */
typedef struct {
    const Instr *instr;
    const Operand *a, *b;
    Type a_type, b_type;
    uint32_t parameter;
} Subject;

typedef bool Condition(const Subject *subject);

typedef enum {
    GO_ON = 0,
    STOP = 1,       /* if it is broken, skip the later rules */
    BLAME_A = 2,    /* the finding shows operand `a` */
    EACH_B = 4,     /* try every operand from `b` on */
    NAME_FIRST = 8, /* the message follows the opcode's name */
} RuleMode;

/* Operands whose positions vary. */
enum {
    FIRST_USE = 254,
    LAST_OPERAND = 255,
};

typedef struct {
    Condition *holds; /* nullptr ends a list */
    uint8_t a, b;
    uint8_t mode;
    uint32_t parameter;
    const char *message; /* nullptr for a mere precondition of the later rules */
} Rule;

#define RULE(holds, a, b, mode, message) {holds, a, b, mode, 0, message}
#define RULE_WITH(holds, a, b, parameter, mode, message) {holds, a, b, mode, parameter, message}
#define MUST(a, traits, mode, message) {both_have, a, a, mode, traits, message}
#define BOTH_MUST(a, b, traits, mode, message) {both_have, a, b, mode, traits, message}
#define MUST_NOT(a, traits, mode, message) {neither_has, a, a, mode, traits, message}
#define NEITHER_MAY(a, b, traits, mode, message) {neither_has, a, b, mode, traits, message}
#define ONLY_IF(a, b, traits) {both_have, a, b, STOP, traits, nullptr}
#define SAME_LANES(a, b, mode)                                                                     \
    RULE_WITH(alike_in, a, b, IS_VECTOR, mode, "operand types must be all-vector or all-scalar"),  \
        RULE(lanes_equal, a, b, mode, "operand types must preserve number of vector elements")
#define RULES(...) ((const Rule[]){__VA_ARGS__, {}})

/* Each opcode is in at most one table. */
#define GENERIC(name) (OP_G_##name - OP_G_ASSERT_SEXT)
typedef const Rule *const RuleTable[GENERIC(UBFX) + 1];
extern RuleTable scalar_rules, vector_rules, memory_rules;

/* For these three the parameter is a set of traits, of which any one counts. */
Condition both_have, neither_has, alike_in;
Condition types_equal, elements_equal, sizes_equal;
/* The first holds unless both are vectors; the second also wants both or neither to be. */
Condition lanes_equal, shapes_equal;
/* `a` is an immediate from 0 to the parameter. */
Condition imm_at_most;

static inline Type element_type(Type type)
{
    return (Type){.bits = type.bits, .address_space = type.address_space, .kind = type.kind};
}

/* Whether `a` is more than `b` on every machine, when either may be a multiple of vscale. */
static inline bool surely_exceeds(uint64_t a, bool a_scales, uint64_t b, bool b_scales)
{
    return a > b && (a_scales || !b_scales);
}

static inline bool constant_is_zero(const IrConstant *integer)
{
    return bitset_next(integer->words, integer->type->bits, 0) == integer->type->bits;
}
