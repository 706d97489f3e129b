/* Liveness of virtual registers across blocks. Each read is traced backwards until every path has
 * met a block that leaves the register live. A path that meets a kill first, or runs out of the
 * entry block, is a fault.
 *
 * Registers are traced 64 at a time, a bit each, and only through the blocks where one of them is
 * needed. That keeps short live ranges cheap and makes long ones share their work. */
#include "lib/verify/liveness.h"

#include <stdlib.h>

/* With fewer, no trace is long enough to be worth avoiding. */
enum {
    MANY_BLOCKS = 512,
};

typedef struct {
    BitWord provided, killed;
    BitWord needed;  /* at the block's end, and not provided by it */
    BitWord pending; /* needed on entry; the predecessors have yet to hear of it */
    bool is_touched;
} BlockBits;

typedef struct {
    Verifier *v;
    Reg regs[64];
    unsigned num_regs;
    BlockBits *blocks;
    U32Vec touched;
    /* By place in postorder, so that a block mostly waits until its successors are done. */
    BitWord *queue;
    uint32_t queue_len, queue_start;
} Trace;

static BlockBits *touch(Trace *trace, uint32_t block)
{
    BlockBits *bits = &trace->blocks[block];
    if (!bits->is_touched)
        VEC_PUSH(trace->v->fn->arena, &trace->touched, block);
    bits->is_touched = true;
    return bits;
}

static void need_on_entry(Trace *trace, uint32_t block, BitWord regs)
{
    BlockBits *bits = touch(trace, block);
    if (!bits->pending) {
        uint32_t place = trace->v->walk.steps[block].left;
        bitset_add(trace->queue, place);
        trace->queue_start = trace->queue_len++ ? MIN(trace->queue_start, place) : place;
    }
    bits->pending |= regs;
}

static void need_on_exit(Trace *trace, uint32_t block, BitWord regs)
{
    BlockBits *bits = &trace->blocks[block];
    regs &= ~(bits->provided | bits->needed);
    if (regs) {
        bits->needed |= regs;
        need_on_entry(trace, block, regs);
    }
}

static void seed(Trace *trace, unsigned bit)
{
    const Liveness *liveness = trace->v->liveness;
    BitWord reg = (BitWord)1 << bit;
    FOR_EACH_LINKED(note, newest_note(liveness, trace->regs[bit]), note_at(liveness, note->older))
    {
        BlockBits *bits = touch(trace, note->block);
        bits->provided |= note->is_live ? reg : 0;
        bits->killed |= note->was_killed ? reg : 0;
        if (note->is_read_on_entry)
            need_on_entry(trace, note->block, reg);
    }
    FOR_EACH_LINKED(note, newest_note(liveness, trace->regs[bit]), note_at(liveness, note->older))
    if (note->is_read_on_exit)
        need_on_exit(trace, note->block, reg);
}

static void spread_needs(Trace *trace)
{
    while (trace->queue_len) {
        size_t place = bitset_next(trace->queue, trace->v->fn->blocks.len, trace->queue_start);
        bitset_remove(trace->queue, place);
        trace->queue_start = (uint32_t)place;
        trace->queue_len--;

        const Block *block = trace->v->walk.postorder[place];
        BitWord regs = trace->blocks[block->number].pending;
        trace->blocks[block->number].pending = 0;
        VEC_FOR_EACH(pred, &block->preds)
            need_on_exit(trace, (*pred)->number, regs);
    }
}

/* What holds at a block's end on at least one path from the entry. */
typedef struct {
    BitWord defined, undefined;
} Paths;

static Paths paths_into(const Verifier *v, const Paths *paths, const Block *block)
{
    Paths merged = {};
    VEC_FOR_EACH(pred, &block->preds) {
        if (walk_reached(&v->walk, *pred)) {
            merged.defined |= paths[(*pred)->number].defined;
            merged.undefined |= paths[(*pred)->number].undefined;
        }
    }
    return merged;
}

/* One round in reverse postorder, so a back edge brings only what its own block provides. */
static void follow_paths(const Trace *trace, Paths *paths)
{
    const Verifier *v = trace->v;
    for (uint32_t block = 0; block < v->fn->blocks.len; block++)
        paths[block] = (Paths){.defined = trace->blocks[block].provided};
    for (uint32_t place = v->walk.num_reached; place--;) {
        const Block *block = v->walk.postorder[place];
        const BlockBits *bits = &trace->blocks[block->number];
        Paths merged = paths_into(v, paths, block);
        paths[block->number].defined |= merged.defined & ~bits->killed;
        paths[block->number].undefined = bits->needed & (block->number ? merged.undefined : ~0ULL);
    }
}

static uint64_t phi_input_key(uint32_t block, Reg reg)
{
    return (uint64_t)block << 32 | reg;
}

static void record_faults(const Trace *trace, const Paths *paths, unsigned bit)
{
    const Verifier *v = trace->v;
    Liveness *liveness = v->liveness;
    Arena *arena = v->fn->arena;
    BitWord mask = (BitWord)1 << bit;
    TraceFault undefined = {.reg = trace->regs[bit], .loc = v->fn->loc};
    FOR_EACH_LINKED(note, newest_note(liveness, trace->regs[bit]), note_at(liveness, note->older))
    {
        uint32_t block = note->block;
        if (note->was_killed && trace->blocks[block].needed & mask)
            VEC_PUSH(arena, &liveness->killed_early, (TraceFault){block, undefined.reg, note->loc});
        if (note->is_read_on_exit && !(paths[block].defined & mask))
            int_map_insert(arena, &liveness->missing_phi_inputs,
                           phi_input_key(block, undefined.reg), nullptr);
        if ((note->is_read_on_exit && paths[block].undefined & mask) ||
            (note->is_read_on_entry &&
             paths_into(v, paths, v->fn->blocks.data[block]).undefined & mask))
            undefined.loc = note->loc;
    }
    if (trace->blocks[0].needed & mask)
        VEC_PUSH(arena, &liveness->undefined, undefined);
}

/* A register whose trace is sound is live at the end of every block that a PHI reads it from, so
 * only the faulty ones need a closer look. */
static void trace_batch(Trace *trace, Paths **paths)
{
    const Func *fn = trace->v->fn;
    for (unsigned bit = 0; bit < trace->num_regs; bit++)
        seed(trace, bit);
    spread_needs(trace);

    BitWord faulty = trace->blocks[0].needed;
    VEC_FOR_EACH(block, &trace->touched)
        faulty |= trace->blocks[*block].needed & trace->blocks[*block].killed;
    if (faulty) {
        if (!*paths)
            *paths = ARENA_ARRAY(fn->arena, Paths, fn->blocks.len);
        follow_paths(trace, *paths);
        FOR_EACH_BIT(bit, &faulty, 64)
            record_faults(trace, *paths, (unsigned)bit);
    }
    VEC_FOR_EACH(block, &trace->touched)
        trace->blocks[*block] = (BlockBits){};
    trace->touched.len = trace->num_regs = 0;
}

static void note_phi_inputs(Verifier *v, const Instr *phi)
{
    for (uint32_t at = 1; at + 1 < phi->num_ops; at += 2) {
        const Operand *input = &phi->ops[at], *from = input + 1;
        if (!operand_is_vreg(input) || input->is_undef || from->kind != OPERAND_BLOCK)
            continue;
        VRegNote *note = liveness_add_note(v, input->reg, from->block->number);
        note->is_read_on_exit = true;
        note->loc = phi->loc;
        bitset_add(v->liveness->crosses_edge, vreg_index(input->reg));
    }
}

void trace_vregs(Verifier *v)
{
    const Func *fn = v->fn;
    VEC_FOR_EACH(phi, &v->liveness->phis)
        note_phi_inputs(v, *phi);
    if (fn->blocks.len >= MANY_BLOCKS)
        dismiss_plain_vregs(v);

    Trace trace = {.v = v,
                   .blocks = ARENA_ARRAY(fn->arena, BlockBits, fn->vregs.len ? fn->blocks.len : 1),
                   .queue = bitset_create(fn->arena, fn->blocks.len)};
    Paths *paths = nullptr;
    FOR_EACH_BIT(index, v->liveness->crosses_edge, fn->vregs.len) {
        trace.regs[trace.num_regs++] = vreg_from_index((uint32_t)index);
        if (trace.num_regs == COUNT_OF(trace.regs))
            trace_batch(&trace, &paths);
    }
    trace_batch(&trace, &paths);
}

bool phi_input_is_live_out(const Verifier *v, const Block *block, Reg reg)
{
    if (!reg_is_virtual(reg))
        return phys_reg_is_live_out(v, block, reg);
    return !int_map_find(&v->liveness->missing_phi_inputs, phi_input_key(block->number, reg));
}

static int compare_faults(const void *first, const void *second)
{
    const TraceFault *a = first, *b = second;
    uint64_t a_key = phi_input_key(a->block, a->reg), b_key = phi_input_key(b->block, b->reg);
    return (a_key > b_key) - (a_key < b_key);
}

void verify_vreg_traces(Verifier *v)
{
    TraceFaults *killed = &v->liveness->killed_early;
    if (killed->len)
        qsort(killed->data, killed->len, sizeof(TraceFault), compare_faults);
    VEC_FOR_EACH(fault, killed) {
        report_block(v, v->fn->blocks.data[fault->block],
                     "Virtual register killed in block, but needed live out.");
        report_detail(v, "Virtual register %s is used after the block.",
                      describe_reg(v, fault->reg));
        v->open_finding = fault->loc;
    }
    VEC_FOR_EACH(fault, &v->liveness->undefined) {
        report_func(v, fault->loc, "Virtual register defs don't dominate all uses.");
        report_detail(v, "- v. register: %s", describe_reg(v, fault->reg));
    }
}
