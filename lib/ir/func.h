/* A machine function. All of it lives in one arena, which its worker resets for the next function;
 * nothing in it is shared with other threads except what it points at in the tables and module. */
#pragma once

#include "lib/ir/block.h"
#include "lib/ir/frame.h"
#include "lib/support/diag.h"
#include "lib/target/subtarget.h"

typedef enum {
    PROPERTY_SSA = 1 << 0,
    PROPERTY_NO_PHIS = 1 << 1,
    PROPERTY_TRACKS_LIVENESS = 1 << 2,
    PROPERTY_NO_VREGS = 1 << 3,
    PROPERTY_FAILED_ISEL = 1 << 4,
    PROPERTY_LEGALIZED = 1 << 5,
    PROPERTY_REG_BANK_SELECTED = 1 << 6,
    PROPERTY_SELECTED = 1 << 7,
    PROPERTY_TIED_OPS_REWRITTEN = 1 << 8,
    PROPERTY_FAILS_VERIFICATION = 1 << 9,
    PROPERTY_FAILED_REG_ALLOC = 1 << 10,
    PROPERTY_TRACKS_DEBUG_USER_VALUES = 1 << 11,
} FuncProperty;

typedef struct {
    Operand *refs;       /* the use list: defs first, newest in front; then uses, oldest in front */
    const RegClass *rc;  /* nullptr for a generic register */
    const RegBank *bank; /* nullptr once it has a class */
    Str name;            /* empty for %N */
    Type type;
    uint32_t written_number; /* the N of %N in the input; for a new register, its index */
    Reg hint;                /* preferred-register */
    uint8_t hint_kind, target_flags;
} VirtualReg;

typedef struct {
    PhysReg reg;
    Reg vreg; /* or NO_REG */
} FuncLiveIn;

typedef VEC(Reg) RegVec;

typedef struct {
    uint32_t from_instr, from_operand, to_instr, to_operand;
    SubRegIndex subreg;
} DebugSubstitution;

/* Results that the pass manager keeps between passes; nullptr when absent. */
typedef struct {
    struct Dominators *dominators;
    struct Loops *loops;
    struct SlotIndexes *slot_indexes;
    struct LiveIntervals *live_intervals;
} Analyses;

struct Func {
    Arena *arena;
    const Subtarget *st;
    Diag *diag;
    struct Remarks *remarks; /* nullptr unless -explain or -stats is on */
    Str name;
    SourceLoc loc;
    uint32_t properties; /* FuncProperty bits */
    bool llc_compat;     /* follow llc where our default differs by choice */

    BlockVec blocks; /* in layout order */
    uint32_t num_instr_ids;
    VEC(VirtualReg) vregs;
    Operand ***phys_refs; /* use lists of physical registers, in pages made on first use */
    BitWord *reserved_known, *reserved; /* answers of RegHooks.is_reserved so far */
    VEC(FuncLiveIn) live_ins;
    VEC(PhysReg) callee_saved; /* calleeSavedRegisters, if has_own_callee_saved */
    bool has_own_callee_saved;

    Frame frame;
    VEC(BlockVec) jump_tables;
    VEC(DebugSubstitution) debug_substitutions;
    bool uses_debug_instr_ref, exposes_returns_twice, has_inline_asm, has_eh_funclets;
    bool calls_eh_return, calls_unwind_init;
    bool suits_passes;       /* the verifier has seen nothing for verify_pass_input to refuse */
    bool refers_to_metadata; /* some instruction may hold a node other than its location */

    const struct IrModule *module;
    const struct IrGlobal *ir_function;
    struct IrBody *ir_body;    /* what has been scanned of the IR function */
    void *info;                /* the target's machineFunctionInfo */
    struct FuncFields *fields; /* what only the file format reads and writes */
    Analyses analyses;
};

Func *func_create(Arena *arena, const Subtarget *st, Diag *diag);

static inline bool func_has(const Func *fn, FuncProperty property)
{
    return fn->properties & property;
}

static inline Func *instr_func(const Instr *instr)
{
    return instr->block->fn;
}

static inline const Subtarget *instr_subtarget(const Instr *instr)
{
    return instr->block->fn->st;
}

/* The next block in layout order, or nullptr. */
static inline Block *block_next(const Block *block)
{
    const BlockVec *blocks = &block->fn->blocks;
    return block->number + 1 < blocks->len ? blocks->data[block->number + 1] : nullptr;
}

#define FOR_EACH_BLOCK(block, fn)                                                                  \
    for (Block *block = (fn)->blocks.len ? (fn)->blocks.data[0] : nullptr; block;                  \
         block = block_next(block))
