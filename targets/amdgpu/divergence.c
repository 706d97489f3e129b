#include "targets/amdgpu/divergence.h"

#include "gen/amdgpu/opcodes.h"
#include "gen/amdgpu/registers.h"
#include "lib/analysis/dominators.h"
#include "lib/analysis/loops.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"

enum {
    /* On a header: some lanes may leave the loop while others go on. */
    LANES_EXIT_APART = 1 << 0,
    /* On a header: some lanes may start the next iteration while others wait inside the loop. */
    LANES_REPEAT_APART = 1 << 1,
    /* In or after a cycle with several entries, about which natural loops say nothing. */
    IN_UNKNOWN_CYCLE = 1 << 2,
};

static bool rejoins_lanes(const Instr *instr)
{
    return instr->opcode == AMDGPU_SI_END_CF || instr->opcode == AMDGPU_S_OR_B32 ||
           instr->opcode == AMDGPU_S_OR_B64 || instr->opcode == AMDGPU_S_MOV_B32 ||
           instr->opcode == AMDGPU_S_MOV_B64 || instr->opcode == AMDGPU_EXIT_STRICT_WWM ||
           instr->opcode == AMDGPU_EXIT_STRICT_WQM || instr_is_copy(instr);
}

/* Lanes part by being taken out of EXEC ahead of a branch, which then usually tests EXEC. */
static bool ends_divergently(const Block *block)
{
    if (block->succs.len < 2)
        return false;
    FOR_EACH_INSTR_REVERSE(instr, block) {
        if (instr_modifies_reg(instr, AMDGPU_EXEC))
            return instr_is_terminator(instr) || !rejoins_lanes(instr);
        if (instr_is_terminator(instr) && instr_reads_reg(instr, AMDGPU_EXEC))
            return true;
    }
    return false;
}

/* The innermost loop around both; nullptr stands for the whole function. */
static const Loop *enclosing(const Loop *a, const Loop *b)
{
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : nullptr;
}

static void mark_branch(GcnDivergence *divergence, const Block *block)
{
    const Loops *loops = loops_of(divergence->fn);
    const Loop *innermost = block_loop(loops, block);
    const Loop *repeated = nullptr, *kept_by_all = innermost;
    VEC_FOR_EACH(succ, &block->succs) {
        const Loop *kept = enclosing(innermost, block_loop(loops, *succ));
        if (kept && kept->header == *succ)
            repeated = kept;
        kept_by_all = enclosing(kept_by_all, kept);
    }
    for (const Loop *loop = innermost; loop != kept_by_all; loop = loop->parent)
        divergence->marks[loop->header->number] |= LANES_EXIT_APART;
    if (repeated && repeated == kept_by_all)
        divergence->marks[repeated->header->number] |= LANES_REPEAT_APART;
}

/* Sorts the blocks topologically, loops' back edges aside. What is left over is marked. */
static void mark_unknown_cycles(GcnDivergence *divergence)
{
    Func *fn = divergence->fn;
    const Dominators *doms = dominators_of(fn);
    uint32_t *waiting = ARENA_ARRAY(fn->arena, uint32_t, fn->blocks.len);
    VEC_FOR_EACH(block, &doms->order) {
        VEC_FOR_EACH(succ, &(*block)->succs)
            waiting[(*succ)->number] += !block_dominates(doms, *succ, *block);
    }
    BlockVec ready = {};
    VEC_PUSH(fn->arena, &ready, fn->blocks.data[0]);
    while (ready.len) {
        const Block *block = VEC_POP(&ready);
        VEC_FOR_EACH(succ, &block->succs) {
            if (!block_dominates(doms, *succ, block) && !--waiting[(*succ)->number])
                VEC_PUSH(fn->arena, &ready, *succ);
        }
    }
    for (uint32_t i = 0; i < fn->blocks.len; i++) {
        if (waiting[i])
            divergence->marks[i] |= IN_UNKNOWN_CYCLE;
    }
}

static void analyse(GcnDivergence *divergence)
{
    Func *fn = divergence->fn;
    divergence->marks = ARENA_ARRAY(fn->arena, uint8_t, fn->blocks.len);
    bool diverges = false;
    FOR_EACH_BLOCK(block, fn) {
        if (ends_divergently(block)) {
            mark_branch(divergence, block);
            diverges = true;
        }
    }
    if (diverges)
        mark_unknown_cycles(divergence);
}

bool gcn_sgpr_may_run_ahead(GcnDivergence *divergence, Reg sgpr, const Instr *copy,
                            const Instr *user)
{
    if (copy->block == user->block || !reg_is_virtual(sgpr))
        return false;
    const Instr *def = reg_def_instr(divergence->fn, sgpr);
    if (!def || !def->block->preds.len)
        return false;
    if (!divergence->marks)
        analyse(divergence);
    if (divergence->marks[def->block->number] & IN_UNKNOWN_CYCLE)
        return true;

    const Loops *loops = loops_of(divergence->fn);
    const Loop *loop = enclosing(block_loop(loops, def->block), block_loop(loops, copy->block));
    const Loop *around_user = enclosing(loop, block_loop(loops, user->block));
    for (; loop != around_user; loop = loop->parent) {
        if (divergence->marks[loop->header->number])
            return true;
    }
    return loop && (divergence->marks[loop->header->number] & LANES_REPEAT_APART);
}

/* SI_END_CF takes effect at the top of its block, wherever it stands. */
static void count_exec_writes(GcnDivergence *divergence)
{
    Func *fn = divergence->fn;
    divergence->num_counted = fn->num_instr_ids;
    divergence->exec_writes = ARENA_ARRAY(fn->arena, uint32_t, fn->num_instr_ids);
    uint32_t count = 0;
    FOR_EACH_BLOCK(block, fn) {
        FOR_EACH_INSTR(instr, block) {
            divergence->exec_writes[instr->id] = count;
            count += instr->opcode != AMDGPU_SI_END_CF && instr_modifies_reg(instr, AMDGPU_EXEC);
        }
    }
}

bool gcn_exec_is_written_between(GcnDivergence *divergence, const Instr *first, const Instr *last)
{
    if (first->next == last)
        return false;
    if (!divergence->exec_writes)
        count_exec_writes(divergence);
    return MAX(first->id, last->id) >= divergence->num_counted ||
           divergence->exec_writes[first->id] != divergence->exec_writes[last->id];
}
