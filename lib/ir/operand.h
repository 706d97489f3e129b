/* Operands. A loose Operand is a plain value; one inside a placed instruction is on its register's
 * use list, so its kind, `reg` and `is_def` change only through the functions here. The other
 * flags, `subreg` and `imm` may be written directly. An Operand pointer lasts until operands are
 * next added to or removed from its instruction. */
#pragma once

#include "lib/target/reg_desc.h"

typedef struct Operand Operand;
typedef struct Instr Instr;
typedef struct Block Block;
typedef struct Func Func;

typedef enum : uint8_t {
    OPERAND_REG,
    OPERAND_IMM,
    OPERAND_INT_CONSTANT,    /* constant */
    OPERAND_FP_CONSTANT,     /* constant */
    OPERAND_BLOCK,           /* block */
    OPERAND_FRAME_INDEX,     /* index: negative for a fixed object */
    OPERAND_CONSTANT_POOL,   /* index, offset */
    OPERAND_TARGET_INDEX,    /* index, offset */
    OPERAND_JUMP_TABLE,      /* index */
    OPERAND_EXTERNAL_SYMBOL, /* symbol, offset */
    OPERAND_GLOBAL,          /* global, offset */
    OPERAND_BLOCK_ADDRESS,   /* block_address, offset */
    OPERAND_REG_MASK,        /* mask */
    OPERAND_LIVE_OUT,        /* mask, whose bits are the live registers */
    OPERAND_METADATA,        /* metadata */
    OPERAND_MC_SYMBOL,       /* symbol, offset */
    OPERAND_CFI,             /* cfi */
    OPERAND_INTRINSIC,       /* index */
    OPERAND_PREDICATE,       /* index */
    OPERAND_SHUFFLE_MASK,    /* shuffle */
    OPERAND_DEBUG_INSTR_REF, /* index (the instruction's number), imm (its operand) */
    OPERAND_LANE_MASK,       /* imm */
} OperandKind;

/* What operands point at is interned within a function: equal things have equal addresses. */
struct Operand {
    OperandKind kind;
    uint32_t position : 24; /* within its instruction */
    bool is_def : 1, is_implicit : 1, is_kill : 1, is_dead : 1, is_undef : 1, is_internal : 1;
    bool is_early_clobber : 1, is_debug : 1, is_renamable : 1;
    SubRegIndex subreg;
    union {
        Reg reg;
        int32_t index;
    };
    uint16_t tied; /* the position of its partner plus one, or 0 */
    uint16_t target_flags;
    union {
        struct {
            Operand *prev_ref, *next_ref; /* the head's prev_ref is the tail */
        };
        struct {
            union {
                const void *payload;
                Block *block;
                const struct IrConstant *constant;
                const struct Symbol *symbol;
                const struct IrGlobal *global;
                const struct BlockAddress *block_address;
                const RegMask *mask;
                const struct Metadata *metadata;
                const struct Cfi *cfi;
                const struct ShuffleMask *shuffle;
            };
            union {
                int64_t imm;
                int64_t offset;
            };
        };
    };
};
static_assert(sizeof(Operand) == 32, "operands are most of a function's memory");

enum {
    MAX_OPERANDS = (1 << 24) - 1,
    MAX_TIED_POSITION = UINT16_MAX - 1,
};

static inline Operand use_operand(Reg reg, SubRegIndex subreg)
{
    return (Operand){.kind = OPERAND_REG, .reg = reg, .subreg = subreg};
}

static inline Operand def_operand(Reg reg, SubRegIndex subreg)
{
    return (Operand){.kind = OPERAND_REG, .reg = reg, .subreg = subreg, .is_def = true};
}

static inline Operand implicit_use_operand(Reg reg)
{
    return (Operand){.kind = OPERAND_REG, .reg = reg, .is_implicit = true};
}

static inline Operand implicit_def_operand(Reg reg)
{
    return (Operand){.kind = OPERAND_REG, .reg = reg, .is_implicit = true, .is_def = true};
}

static inline Operand imm_operand(int64_t value)
{
    return (Operand){.kind = OPERAND_IMM, .imm = value};
}

static inline bool operand_is_reg(const Operand *op)
{
    return op->kind == OPERAND_REG;
}

static inline bool operand_is_imm(const Operand *op)
{
    return op->kind == OPERAND_IMM;
}

/* The register flags are false in every other kind, so `op->is_def` needs no test of the kind. */
static inline bool operand_is_use(const Operand *op)
{
    return operand_is_reg(op) && !op->is_def;
}

static inline bool operand_is_vreg(const Operand *op)
{
    return operand_is_reg(op) && reg_is_virtual(op->reg);
}

static inline bool operand_is_phys_reg(const Operand *op)
{
    return operand_is_reg(op) && reg_is_physical(op->reg);
}

/* Whether the register's earlier value matters: a use, or a def that keeps the other lanes. */
static inline bool operand_reads_reg(const Operand *op)
{
    return operand_is_reg(op) && !op->is_undef && !op->is_internal && (!op->is_def || op->subreg);
}

/* The owner's address sits just before its operand array. Not for loose operands. */
static inline Instr *operand_instr(const Operand *op)
{
    return ((Instr *const *)(const void *)(op - op->position))[-1];
}

/* The one way to change an operand's kind. `op` becomes exactly `with`: nothing of its old
 * subregister index, flags or target flags is left. A tie survives only between registers. */
void operand_replace(Operand *op, Operand with);
/* Unless `reg` is the same, moves `op` to its use list and clears `is_renamable`. */
void operand_set_reg(Operand *op, Reg reg);
void operand_set_is_def(Operand *op, bool is_def);
/* Rewrites `op` given that its register equals `reg.subreg`. For a physical `reg`, the subregister
 * is named outright and no index is left. */
void operand_substitute(Operand *op, Reg reg, SubRegIndex subreg);
/* Same kind, value and target flags; for registers, the same direction and subregister. */
bool operands_identical(const Operand *a, const Operand *b);
