/* What a target's tables say about an opcode. Opcodes that all targets share are OP_COPY, OP_G_ADD
 * and so on; a target's own are in gen/TARGET/opcodes.h, as AMDGPU_V_MOV_B32_e32. */
#pragma once

#include "gen/common/opcodes.h"
#include "lib/support/str.h"

typedef uint16_t Opcode;
typedef uint16_t PhysReg;

typedef uint64_t DescFlags;
#define DESC_GENERIC (UINT64_C(1) << 0)
#define DESC_VARIADIC (UINT64_C(1) << 1)
#define DESC_OPTIONAL_DEF (UINT64_C(1) << 2)
#define DESC_PSEUDO (UINT64_C(1) << 3)
#define DESC_META (UINT64_C(1) << 4)
#define DESC_RETURN (UINT64_C(1) << 5)
#define DESC_EH_SCOPE_RETURN (UINT64_C(1) << 6)
#define DESC_CALL (UINT64_C(1) << 7)
#define DESC_BARRIER (UINT64_C(1) << 8)
#define DESC_TERMINATOR (UINT64_C(1) << 9)
#define DESC_BRANCH (UINT64_C(1) << 10)
#define DESC_INDIRECT_BRANCH (UINT64_C(1) << 11)
#define DESC_COMPARE (UINT64_C(1) << 12)
#define DESC_MOVE_IMM (UINT64_C(1) << 13)
#define DESC_MOVE_REG (UINT64_C(1) << 14)
#define DESC_BITCAST (UINT64_C(1) << 15)
#define DESC_SELECT (UINT64_C(1) << 16)
#define DESC_DELAY_SLOT (UINT64_C(1) << 17)
#define DESC_FOLDABLE_AS_LOAD (UINT64_C(1) << 18)
#define DESC_MAY_LOAD (UINT64_C(1) << 19)
#define DESC_MAY_STORE (UINT64_C(1) << 20)
#define DESC_MAY_RAISE_FP_EXCEPTION (UINT64_C(1) << 21)
#define DESC_PREDICABLE (UINT64_C(1) << 22)
#define DESC_NOT_DUPLICABLE (UINT64_C(1) << 23)
#define DESC_SIDE_EFFECTS (UINT64_C(1) << 24)
#define DESC_COMMUTABLE (UINT64_C(1) << 25)
#define DESC_CONVERTIBLE_TO_3_ADDR (UINT64_C(1) << 26)
#define DESC_CUSTOM_INSERTER (UINT64_C(1) << 27)
#define DESC_POST_ISEL_HOOK (UINT64_C(1) << 28)
#define DESC_REMATERIALIZABLE (UINT64_C(1) << 29)
#define DESC_CHEAP_AS_MOVE (UINT64_C(1) << 30)
#define DESC_EXTRA_SRC_ALLOC_REQ (UINT64_C(1) << 31)
#define DESC_EXTRA_DEF_ALLOC_REQ (UINT64_C(1) << 32)
#define DESC_REG_SEQUENCE_LIKE (UINT64_C(1) << 33)
#define DESC_EXTRACT_SUBREG_LIKE (UINT64_C(1) << 34)
#define DESC_INSERT_SUBREG_LIKE (UINT64_C(1) << 35)
#define DESC_CONVERGENT (UINT64_C(1) << 36)
#define DESC_ADD (UINT64_C(1) << 37)
#define DESC_TRAP (UINT64_C(1) << 38)
#define DESC_VARIADIC_OPS_ARE_DEFS (UINT64_C(1) << 39)
#define DESC_AUTHENTICATED (UINT64_C(1) << 40)

/* Values of OperandDesc.type. Each target numbers its own from OPERAND_TYPE_FIRST_TARGET. */
enum {
    OPERAND_TYPE_UNKNOWN,
    OPERAND_TYPE_IMMEDIATE,
    OPERAND_TYPE_REGISTER,
    OPERAND_TYPE_MEMORY,
    OPERAND_TYPE_PC_RELATIVE,
    OPERAND_TYPE_FIRST_GENERIC = 6, /* type index 0 of a generic opcode */
    OPERAND_TYPE_LAST_GENERIC = 11,
    OPERAND_TYPE_GENERIC_IMM,
    OPERAND_TYPE_FIRST_TARGET,
};

typedef struct {
    int16_t reg_class; /* -1 for none; read it through desc_operand_class */
    uint8_t type;
    int8_t tied_to; /* the def that this use is tied to, or -1 */
    bool class_by_mode : 1, is_predicate : 1, is_optional_def : 1, is_early_clobber : 1;
} OperandDesc;

typedef struct {
    Str name;
    DescFlags flags;
    uint64_t target_flags; /* LLVM's TSFlags; each target names the bits */
    const OperandDesc *operands;
    const PhysReg *implicit_defs, *implicit_uses;
    Opcode opcode;
    uint8_t num_operands, num_defs, num_implicit_defs, num_implicit_uses;
    uint16_t sched_class;
} InstrDesc;
static_assert(sizeof(InstrDesc) == 64, "one cache line per opcode");

/* The def that operand `index` must be tied to, or -1. */
static inline int desc_tied_to(const InstrDesc *desc, uint32_t index)
{
    return index < desc->num_operands ? desc->operands[index].tied_to : -1;
}

bool desc_implicitly_uses(const InstrDesc *desc, PhysReg reg);
bool desc_implicitly_defines(const InstrDesc *desc, PhysReg reg);
