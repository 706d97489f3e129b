/* Instructions, and the edits that keep use lists and ties right. An Instr never moves and is never
 * freed before its function, so a pointer to an erased one can still be compared and asked
 * `is_placed`. Analyses are the caller's to update. */
#pragma once

#include "lib/ir/memory.h"
#include "lib/support/source.h"
#include "lib/support/vec.h"

typedef enum {
    INSTR_FRAME_SETUP = 1 << 0,
    INSTR_FRAME_DESTROY = 1 << 1,
    INSTR_NO_NANS = 1 << 2,
    INSTR_NO_INFS = 1 << 3,
    INSTR_NO_SIGNED_ZEROS = 1 << 4,
    INSTR_RECIPROCAL = 1 << 5,
    INSTR_CONTRACT = 1 << 6,
    INSTR_APPROXIMATE = 1 << 7,
    INSTR_REASSOCIATE = 1 << 8,
    INSTR_NO_UNSIGNED_WRAP = 1 << 9,
    INSTR_NO_SIGNED_WRAP = 1 << 10,
    INSTR_EXACT = 1 << 11,
    INSTR_NO_FP_EXCEPT = 1 << 12,
    INSTR_NO_MERGE = 1 << 13,
    INSTR_UNPREDICTABLE = 1 << 14,
    INSTR_NO_CONVERGENT = 1 << 15,
    INSTR_NON_NEGATIVE = 1 << 16,
    INSTR_DISJOINT = 1 << 17,
    INSTR_NO_UNSIGNED_SIGNED_WRAP = 1 << 18,
    INSTR_SAME_SIGN = 1 << 19,
    INSTR_IN_BOUNDS = 1 << 20,
    INSTR_LIVE_RANGE_SPLIT = 1 << 21,
} InstrFlag;

typedef struct {
    MemOperands mems;
    const struct Metadata *debug_loc;
    const struct Symbol *pre_symbol, *post_symbol;
    const struct Metadata *heap_alloc_marker, *pc_sections, *mmra;
    const struct IrGlobal *deactivation_symbol;
    uint32_t cfi_type;
    uint32_t debug_number; /* debug-instr-number, or 0 */
} InstrExtra;

struct Instr {
    Instr *prev, *next; /* nullptr at the ends of the block */
    Block *block;       /* also while not placed: where it was made or last stood */
    const InstrDesc *desc;
    Operand *ops;
    const InstrExtra *extra; /* never nullptr; write through instr_edit_extra */
    uint32_t num_ops, cap_ops;
    uint32_t flags; /* InstrFlag bits */
    uint32_t id;    /* below Func.num_instr_ids: the index for side tables */
    SourceLoc loc;  /* of its text, or of the instruction that it came from */
    Opcode opcode;
    bool is_placed : 1; /* in its block's list, with its operands on use lists */
    bool bundled_with_prev : 1, bundled_with_next : 1;
};
static_assert(sizeof(Instr) == 72, "every pass walks these; rare fields go in InstrExtra");

typedef VEC(Instr *) InstrVec;

#define FOR_EACH_OPERAND(op, instr)                                                                \
    for (Operand *op = (instr)->ops, *op##_end = op + (instr)->num_ops; op != op##_end; op++)

/* Not yet placed, with no operands but room for `capacity`. */
Instr *instr_create(Block *block, Opcode opcode, uint32_t capacity);
/* Placed before `before` (nullptr: at the end of `block`) with the opcode's implicit operands. It
 * takes its source and debug location from `origin`, which may be nullptr. */
Instr *instr_build(Block *block, Instr *before, Opcode opcode, const Instr *origin);
/* An unplaced, unbundled copy with no debug-instr-number. */
Instr *instr_clone(const Instr *instr);

/* Places `instr` before `before`, or at the end if that is nullptr. In front of an instruction
 * inside a bundle, it joins the bundle. */
void instr_insert(Block *block, Instr *before, Instr *instr);
/* Takes one instruction out of its block and bundle, and off the use lists. It can be placed again.
 */
void instr_remove(Instr *instr);
/* Removes `instr` and the rest of the bundle that it heads. */
void instr_erase(Instr *instr);
/* Moves `instr` and the rest of the bundle that it heads; use lists keep their order. */
void instr_move(Block *block, Instr *before, Instr *instr);
void instr_bundle_with_prev(Instr *instr);

/* Changes the opcode alone; the operands are the caller's to adapt. */
void instr_set_opcode(Instr *instr, Opcode opcode);
InstrExtra *instr_edit_extra(Instr *instr);

/* Adds a copy of `op`: an implicit register goes last, anything else before the implicit ones
 * (but last in inline assembly). Ties and early-clobbers that the opcode asks for are set. */
Operand *instr_add_operand(Instr *instr, Operand op);
/* Adds the implicit defs and uses that the opcode declares. */
void instr_add_implicit_operands(Instr *instr);
/* Unties it first; other ties follow their operands. */
void instr_remove_operand(Instr *instr, uint32_t position);
void instr_tie(Instr *instr, uint32_t def_position, uint32_t use_position);
void instr_untie(Instr *instr, uint32_t position);

static inline Operand *operand_tied_partner(const Operand *op)
{
    return op->tied ? &operand_instr(op)->ops[op->tied - 1] : nullptr;
}

static inline Instr *bundle_head(const Instr *instr)
{
    while (instr->bundled_with_prev)
        instr = instr->prev;
    return (Instr *)instr;
}

/* The heads of the neighbouring bundles, or nullptr. A lone instruction is a bundle of one. */
static inline Instr *bundle_next(const Instr *instr)
{
    while (instr->bundled_with_next)
        instr = instr->next;
    return instr->next;
}

static inline Instr *bundle_prev(const Instr *instr)
{
    const Instr *prev = bundle_head(instr)->prev;
    return prev ? bundle_head(prev) : nullptr;
}

/* `head` and what is bundled after it. */
#define FOR_EACH_IN_BUNDLE(instr, head)                                                            \
    for (Instr *instr = (Instr *)(head); instr;                                                    \
         instr = instr->bundled_with_next ? instr->next : nullptr)
