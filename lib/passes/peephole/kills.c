/* A kill flag is wrong if the register is read again afterwards. Those that still hold are kept, as
 * llc keeps them all. */
#include "lib/passes/peephole/peephole.h"

#include "lib/ir/effects.h"
#include "lib/ir/uses.h"

/* Each field names the register for which it was last worked out, so nothing needs clearing. */
typedef struct {
    Reg live_in, live_out, read;
    uint32_t last_read;
} BlockUse;

typedef struct {
    Func *fn;
    uint32_t *order; /* by instruction id */
    BlockUse *blocks;
    BlockVec pending;
} Repair;

static void mark_live_in(Repair *repair, Block *block, Reg reg)
{
    const Instr *def = reg_def_instr(repair->fn, reg);
    if (repair->blocks[block->number].live_in == reg || (def && def->block == block))
        return;
    repair->blocks[block->number].live_in = reg;
    VEC_PUSH(repair->fn->arena, &repair->pending, block);
}

static void mark_live_out(Repair *repair, Block *block, Reg reg)
{
    repair->blocks[block->number].live_out = reg;
    mark_live_in(repair, block, reg);
}

static void find_liveness(Repair *repair, Reg reg)
{
    FOR_EACH_REAL_USE(use, repair->fn, reg) {
        Instr *user = operand_instr(use);
        if (instr_is_phi(user)) {
            mark_live_out(repair, use[1].block, reg);
            continue;
        }
        BlockUse *block = &repair->blocks[user->block->number];
        block->last_read = MAX(block->read == reg ? block->last_read : 0, repair->order[user->id]);
        block->read = reg;
        mark_live_in(repair, user->block, reg);
    }
    while (repair->pending.len) {
        const Block *block = VEC_POP(&repair->pending);
        VEC_FOR_EACH(pred, &block->preds)
            mark_live_out(repair, *pred, reg);
    }
}

static bool has_kill(const Func *fn, Reg reg)
{
    FOR_EACH_USE(use, fn, reg) {
        if (use->is_kill)
            return true;
    }
    return false;
}

static void clear_wrong_kills(Func *fn, const RegVec *merged, BitWord *done)
{
    if (!merged->len)
        return;
    Repair repair = {.fn = fn,
                     .order = ARENA_ARRAY(fn->arena, uint32_t, fn->num_instr_ids),
                     .blocks = ARENA_ARRAY(fn->arena, BlockUse, fn->blocks.len)};
    uint32_t count = 0;
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_INSTR(instr, block)
            repair.order[instr->id] = count++;
    }
    VEC_FOR_EACH(reg, merged) {
        if (bitset_has(done, vreg_index(*reg)))
            continue;
        bitset_add(done, vreg_index(*reg));
        if (!has_kill(fn, *reg))
            continue;
        find_liveness(&repair, *reg);
        FOR_EACH_REAL_USE(use, fn, *reg) {
            const Instr *user = operand_instr(use);
            const BlockUse *block = &repair.blocks[user->block->number];
            if (!instr_is_phi(user) &&
                (block->live_out == *reg || block->last_read != repair.order[user->id]))
                use->is_kill = false;
        }
    }
}

void repair_kills(Func *fn, const StaleKills *kills)
{
    BitWord *done = bitset_create(fn->arena, fn->vregs.len);
    VEC_FOR_EACH(reg, &kills->extended) {
        if (!bitset_has(done, vreg_index(*reg)))
            reg_clear_kills(fn, *reg);
        bitset_add(done, vreg_index(*reg));
    }
    clear_wrong_kills(fn, &kills->merged, done);
}
