/* IR instructions and constant expressions, taken apart for the analyses that follow pointers. */
#pragma once

#include "lib/module/body.h"
#include "lib/module/metadata.h"

typedef enum {
    IR_OP_OTHER, /* one that no analysis tells apart */
    IR_OP_ALLOCA,
    IR_OP_LOAD,
    IR_OP_STORE,
    IR_OP_ATOMIC_RMW,
    IR_OP_CMPXCHG,
    IR_OP_VA_ARG,
    IR_OP_FENCE,
    IR_OP_GEP,
    IR_OP_PHI,
    IR_OP_SELECT,
    IR_OP_FREEZE,
    IR_OP_ICMP,
    IR_OP_FCMP,
    IR_OP_EXTRACT_VALUE,
    IR_OP_EXTRACT_ELEMENT,
    IR_OP_SHUFFLE,
    IR_OP_PAD, /* catchpad, cleanuppad */

    IR_OP_ADD,
    IR_OP_SUB,
    IR_OP_MUL,
    IR_OP_UDIV,
    IR_OP_SDIV,
    IR_OP_UREM,
    IR_OP_SREM,
    IR_OP_SHL,
    IR_OP_LSHR,
    IR_OP_ASHR,
    IR_OP_AND,
    IR_OP_OR,
    IR_OP_XOR,

    IR_OP_TRUNC,
    IR_OP_ZEXT,
    IR_OP_SEXT,
    IR_OP_PTR_TO_INT,
    IR_OP_PTR_TO_ADDR,
    IR_OP_INT_TO_PTR,
    IR_OP_BITCAST,
    IR_OP_ADDRSPACE_CAST,
    IR_OP_FLOAT_CAST,

    IR_OP_CALL,
    /* The terminators. */
    IR_OP_INVOKE,
    IR_OP_CALLBR,
    IR_OP_CATCH_SWITCH,
    /* Those of them that have no result. */
    IR_OP_RET,
    IR_OP_BR,
    IR_OP_SWITCH,
    IR_OP_OTHER_EXIT,
} IrOpcode;

typedef enum {
    IR_FLAG_IN_BOUNDS = 1 << 0,
    IR_FLAG_NUSW = 1 << 1,
    IR_FLAG_NUW = 1 << 2,
    IR_FLAG_NSW = 1 << 3,
    IR_FLAG_EXACT = 1 << 4,
    IR_FLAG_DISJOINT = 1 << 5,
    IR_FLAG_NON_NEGATIVE = 1 << 6,
    IR_FLAG_VOLATILE = 1 << 7,
} IrFlag;

typedef struct IrBlock IrBlock;

typedef struct {
    const IrGlobal *callee; /* nullptr unless it is a function, called directly */
    IrAttributes attributes, result_attributes;
    const IrAttributes *argument_attributes;
    uint32_t num_arguments; /* the operands of bundles follow these */
} IrCall;

/* Operands come in the order of the text. Blocks, types and metadata are not among them. */
typedef struct IrOperation {
    IrOpcode opcode;
    uint32_t flags; /* IrFlag bits */
    const IrType *type;
    const IrType *source_type; /* what an alloca holds, or a getelementptr steps over */
    const IrValue *const *operands;
    uint32_t num_operands;
    const IrBlock *const *blocks; /* where a phi's operands come from, or a terminator goes */
    uint32_t num_blocks;
    Str predicate;  /* of a comparison: "eq", "ult"... */
    uint64_t align; /* of an alloca */
    const IrCall *call;
} IrOperation;

typedef struct {
    IrValue value;
    IrOpcode opcode;
    uint32_t index; /* in its function */
    const IrBlock *block;
    Str text; /* what follows the opcode */
    const IrType *type;
    const IrOperation *operation;
} IrInstruction;

struct IrBlock {
    IrValue value;
    uint32_t index;      /* in its function */
    uint32_t first, end; /* its instructions */
};

typedef struct IrUse {
    const IrValue *user;
    uint32_t position; /* among its operands */
    const struct IrUse *next;
} IrUse;

/* nullptr unless `value` is an instruction or a constant expression. Casts and binary operations
 * always have their operands, and so on: an instruction that lacks some is IR_OP_OTHER. */
const IrOperation *ir_operation(IrBody *body, const IrValue *value);
/* Of an argument or instruction. The first call scans the whole function. */
const IrUse *ir_uses(IrBody *body, const IrValue *value);
/* The block's last instruction, or nullptr if it is empty. */
const IrOperation *ir_terminator(IrBody *body, const IrBlock *block);
const IrBlock *ir_entry_block(IrBody *body);
const IrInstruction *ir_instruction_at(const IrBody *body, uint32_t index);
/* An attachment such as "range"; nullptr if it is absent or `value` is no instruction. */
const Metadata *ir_attachment(IrBody *body, const IrValue *value, const char *name);

/* An attribute that the call or else its callee has, or nullptr. */
const IrAttribute *ir_call_attribute(const IrCall *call, const char *name);
const IrAttribute *ir_result_attribute(IrBody *body, const IrCall *call, const char *name);
const IrAttribute *ir_argument_attribute(IrBody *body, const IrCall *call, uint32_t position,
                                         const char *name);
/* Whether the callee is the intrinsic `name`, with or without the suffixes of an overload. */
bool ir_calls_intrinsic(const IrCall *call, const char *name);

static inline bool ir_is_binary(IrOpcode opcode)
{
    return opcode >= IR_OP_ADD && opcode <= IR_OP_XOR;
}

static inline bool ir_is_cast(IrOpcode opcode)
{
    return opcode >= IR_OP_TRUNC && opcode <= IR_OP_FLOAT_CAST;
}

static inline bool ir_is_call(IrOpcode opcode)
{
    return opcode >= IR_OP_CALL && opcode <= IR_OP_CALLBR;
}

static inline bool ir_is_terminator(IrOpcode opcode)
{
    return opcode >= IR_OP_INVOKE;
}

static inline const IrInstruction *ir_as_instruction(const IrValue *value)
{
    return value->kind == IR_VALUE_INSTRUCTION ? (const IrInstruction *)value : nullptr;
}
