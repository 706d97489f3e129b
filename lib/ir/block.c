#include "lib/ir/block.h"

#include "lib/ir/effects.h"
#include "lib/ir/func.h"

Block *block_create(Func *fn)
{
    Block *block = ARENA_NEW(fn->arena, Block);
    block->fn = fn;
    block->number = fn->blocks.len;
    block->loc = NO_LOC;
    VEC_PUSH(fn->arena, &fn->blocks, block);
    return block;
}

void block_add_successor(Block *block, Block *succ, uint32_t probability)
{
    Arena *arena = block->fn->arena;
    if (block->probabilities.len == block->succs.len)
        VEC_PUSH(arena, &block->probabilities, probability);
    VEC_PUSH(arena, &block->succs, succ);
    VEC_PUSH(arena, &succ->preds, block);
}

bool block_has_successor(const Block *block, const Block *succ)
{
    /* A switch has many successors and a join many predecessors, but rarely both at one edge. */
    bool forwards = block->succs.len <= succ->preds.len;
    VEC_FOR_EACH(other, forwards ? &block->succs : &succ->preds) {
        if (*other == (forwards ? succ : block))
            return true;
    }
    return false;
}

bool block_has_live_in(const Block *block, Reg reg, LaneMask lanes)
{
    VEC_FOR_EACH(live_in, &block->live_ins) {
        if (live_in->reg == reg)
            return live_in->lanes & lanes;
    }
    return false;
}

Instr *block_first_terminator(const Block *block)
{
    Instr *first = nullptr;
    FOR_EACH_BUNDLE_REVERSE(instr, block) {
        if (instr_is_terminator(instr))
            first = instr;
        else if (!instr_is_debug(instr))
            break;
    }
    return first;
}

Instr *block_first_non_phi(const Block *block)
{
    Instr *instr = block->first;
    while (instr && instr_is_phi(instr))
        instr = instr->next;
    return instr;
}

Instr *block_last_non_debug(const Block *block)
{
    FOR_EACH_BUNDLE_REVERSE(instr, block) {
        if (!instr_is_debug_or_probe(instr))
            return instr;
    }
    return nullptr;
}
