/* Basic blocks. No pass here changes the control flow graph, so blocks and edges are the parser's.
 */
#pragma once

#include "lib/ir/instr.h"

typedef VEC(Block *) BlockVec;

typedef struct {
    PhysReg reg;
    LaneMask lanes;
} LiveIn;

#define PROBABILITY_ONE (UINT32_C(1) << 31)
#define PROBABILITY_UNKNOWN UINT32_MAX

struct Block {
    Func *fn;
    Instr *first, *last;
    uint32_t number; /* its position in Func.blocks */
    SourceLoc loc;
    BlockVec preds, succs;
    U32Vec probabilities; /* parallel to succs, or empty */
    VEC(LiveIn) live_ins;
    const struct IrValue *ir_block; /* the IR block that it came from, or nullptr */
    const struct IrValue
        *ir_address_taken; /* the IR block whose address stands for it, or nullptr */
    const struct BlockPlacement *placement; /* section and ids, which only the file format reads */
    uint32_t call_frame_size;
    uint8_t align_log2;
    bool is_address_taken, is_landing_pad, is_inline_asm_target, is_funclet_entry, is_scope_entry;
};

/* These read ahead, so the current instruction may be erased or moved. The INSTR forms visit the
 * inside of bundles too; the BUNDLE forms visit only heads and lone instructions. */
#define FOR_EACH_LINKED(item, first, following)                                                    \
    for (typeof(first) item = (first), item##_next; item && (item##_next = (following), true);     \
         item = item##_next)
#define FOR_EACH_INSTR(instr, block) FOR_EACH_LINKED(instr, (Instr *)(block)->first, instr->next)
#define FOR_EACH_INSTR_REVERSE(instr, block)                                                       \
    FOR_EACH_LINKED(instr, (Instr *)(block)->last, instr->prev)
#define FOR_EACH_BUNDLE(instr, block)                                                              \
    FOR_EACH_LINKED(instr, (Instr *)(block)->first, bundle_next(instr))
#define FOR_EACH_BUNDLE_REVERSE(instr, block)                                                      \
    FOR_EACH_LINKED(instr, block_last_bundle(block), bundle_prev(instr))

static inline Instr *block_last_bundle(const Block *block)
{
    return block->last ? bundle_head(block->last) : nullptr;
}

/* Appends a block to `fn`. */
Block *block_create(Func *fn);
void block_add_successor(Block *block, Block *succ, uint32_t probability);
bool block_has_successor(const Block *block, const Block *succ);
/* Whether exactly `reg` is listed as live-in with any of `lanes`. */
bool block_has_live_in(const Block *block, Reg reg, LaneMask lanes);

/* Each returns nullptr for the end of the block. */
Instr *block_first_terminator(const Block *block);
Instr *block_first_non_phi(const Block *block);
/* The last bundle that is neither a debug instruction nor a pseudo probe, or nullptr. */
Instr *block_last_non_debug(const Block *block);
