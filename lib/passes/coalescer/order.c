/* The order in which copies are tried. An early join can make a later one impossible, so the copies
 * that matter most go first: those in deep loops, then those in well-connected blocks. Copies that
 * stay within a block are the easiest, and wait until their loop depth is otherwise done. Those
 * that fail are tried again for as long as others succeed. */
#include "lib/analysis/loops.h"
#include "lib/ir/effects.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/support/sort.h"

#include <stdlib.h>

typedef struct {
    Instr *instr;
    const char *why_kept;
} Candidate;

typedef VEC(Candidate) CandidateVec;

/* A register at the far end of one of the block's copies. They are chained by the near end. */
typedef struct {
    Reg near, far;
    uint32_t next, count; /* `next` is a position plus one, as RegState.rivals is */
    LiveRange *all;       /* where any far end in the chain is live, once that is worth knowing */
} Rival;

typedef struct {
    Coalescer *co;
    CandidateVec local, global;
    InstrVec copies, postponed; /* of the block in hand */
    VEC(Rival) rivals;
} Queue;

/* Tries the candidates from `first` on, and keeps those that are still pending. Returns whether any
 * copy went. */
static bool try_candidates(Coalescer *co, CandidateVec *candidates, uint32_t first)
{
    bool progress = false;
    uint32_t kept = first;
    for (uint32_t at = first; at < candidates->len; at++) {
        Instr *copy = candidates->data[at].instr;
        CopyOutcome outcome = copy->is_placed ? coalesce_copy(co, copy) : COPY_SETTLED;
        progress |= outcome == COPY_REMOVED;
        if (outcome == COPY_PENDING)
            candidates->data[kept++] = (Candidate){copy, co->why_kept};
    }
    candidates->len = kept;
    return progress;
}

static void try_local_copies(Queue *queue)
{
    try_candidates(queue->co, &queue->local, 0);
    VEC_FOR_EACH(candidate, &queue->local)
        VEC_PUSH(queue->co->arena, &queue->global, *candidate);
    queue->local.len = 0;
}

static bool is_only_copy_of(const Coalescer *co, const Instr *copy, Reg vreg)
{
    uint32_t refs = 0;
    FOR_EACH_OPERAND(op, copy)
        refs += operand_is_reg(op) && op->reg == vreg;
    return reg_state(co, vreg)->copy_refs == refs;
}

static void find_rivals(Queue *queue)
{
    Coalescer *co = queue->co;
    VEC_FOR_EACH(copy, &queue->copies) {
        Move move;
        if (!move_decode(*copy, &move))
            continue;
        FOR_EACH_OPERAND(op, *copy) {
            Reg far = operand_is_reg(op) && op->reg == move.to.reg ? move.from.reg : move.to.reg;
            if (!operand_is_vreg(op) || !reg_is_virtual(far) || is_only_copy_of(co, *copy, far))
                continue;
            uint32_t *head = &reg_state(co, op->reg)->rivals;
            uint32_t count = *head ? queue->rivals.data[*head - 1].count : 0;
            VEC_PUSH(co->arena, &queue->rivals, (Rival){op->reg, far, *head, count + 1, nullptr});
            *head = queue->rivals.len;
        }
    }
}

static void forget_rivals(Queue *queue)
{
    VEC_FOR_EACH(rival, &queue->rivals)
        reg_state(queue->co, rival->near)->rivals = 0;
    queue->rivals.len = 0;
}

static const Rival *next_rival(const Queue *queue, const Rival *rival)
{
    return rival->next ? &queue->rivals.data[rival->next - 1] : nullptr;
}

static LiveRange *unite_rivals(const Queue *queue, const Rival *first)
{
    Arena *arena = queue->co->arena;
    VEC(uint64_t) spans = {};
    for (const Rival *rival = first; rival; rival = next_rival(queue, rival))
        VEC_FOR_EACH(segment, &interval_of(queue->co->live, rival->far)->range.segments)
            VEC_PUSH(arena, &spans, (uint64_t)segment->start << 32 | segment->end);
    sort_u64(spans.data, spans.len);
    LiveRange *all = ARENA_NEW(arena, LiveRange);
    VEC_FOR_EACH(span, &spans)
        VEC_PUSH(arena, &all->segments, (Segment){(Slot)(*span >> 32), (Slot)*span, nullptr});
    range_fuse_segments(all);
    return all;
}

/* A copy whose result is never copied again gains nothing beyond itself. It should wait if joining
 * it would shut out a copy of the same source, in the same block, that leads on to more. */
static bool should_wait(Queue *queue, const Instr *copy)
{
    enum {
        FEW_RIVALS = 64
    };
    Coalescer *co = queue->co;
    Move move;
    if (!move_decode(copy, &move) || !reg_is_virtual(move.to.reg) || !reg_is_virtual(move.from.reg))
        return false;
    uint32_t head = reg_state(co, move.from.reg)->rivals;
    if (!head || !is_only_copy_of(co, copy, move.to.reg))
        return false;
    const LiveRange *result = &interval_of(co->live, move.to.reg)->range;
    Rival *first = &queue->rivals.data[head - 1];
    if (first->count > FEW_RIVALS) {
        if (!first->all)
            first->all = unite_rivals(queue, first);
        return ranges_overlap(first->all, result);
    }
    for (const Rival *rival = first; rival; rival = next_rival(queue, rival))
        if (ranges_overlap(&interval_of(co->live, rival->far)->range, result))
            return true;
    return false;
}

static void enqueue(Queue *queue, Instr *copy)
{
    LiveIntervals *live = queue->co->live;
    const Operand *to = &copy->ops[0], *from = &copy->ops[1];
    bool is_local = instr_is_copy(copy) && operand_is_vreg(to) && operand_is_vreg(from) &&
                    !from->is_undef &&
                    (interval_is_local(live, interval_of(live, to->reg)) ||
                     interval_is_local(live, interval_of(live, from->reg)));
    CandidateVec *candidates = is_local ? &queue->local : &queue->global;
    VEC_PUSH(queue->co->arena, candidates, (Candidate){copy, nullptr});
}

static void visit_block(Queue *queue, const Block *block)
{
    Arena *arena = queue->co->arena;
    queue->copies.len = queue->postponed.len = 0;
    /* Quicker than following the block's list, since these loads do not wait on each other. */
    const SlotIndexes *slots = queue->co->slots;
    for (Slot slot = block_start_slot(slots, block), end = block_end_slot(slots, block); slot < end;
         slot += SLOTS_PER_ENTRY) {
        Instr *instr = slot_instr(slots, slot);
        if (instr && instr_is_copy_like(instr))
            VEC_PUSH(arena, &queue->copies, instr);
    }
    uint32_t first_global = queue->global.len;
    find_rivals(queue);
    VEC_FOR_EACH(copy, &queue->copies) {
        if (should_wait(queue, *copy))
            VEC_PUSH(arena, &queue->postponed, *copy);
        else
            enqueue(queue, *copy);
    }
    forget_rivals(queue);
    VEC_FOR_EACH(copy, &queue->postponed)
        enqueue(queue, *copy);
    try_candidates(queue->co, &queue->global, first_global);
}

typedef struct {
    uint32_t depth, edges, number;
} BlockRank;

static int compare_ranks(const void *left, const void *right)
{
    const BlockRank *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    if (a->edges != b->edges)
        return a->edges > b->edges ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static BlockRank *rank_blocks(Func *fn)
{
    const Loops *loops = loops_of(fn);
    BlockRank *ranks = ARENA_ARRAY(fn->arena, BlockRank, fn->blocks.len);
    FOR_EACH_BLOCK(block, fn)
        ranks[block->number] = (BlockRank){block_loop_depth(loops, block),
                                           block->preds.len + block->succs.len, block->number};
    qsort(ranks, fn->blocks.len, sizeof(BlockRank), compare_ranks);
    return ranks;
}

static void shrink_overlong_intervals(Coalescer *co)
{
    for (uint32_t index = 0; index < co->regs.len; index++) {
        if (!co->regs.data[index].is_overlong)
            continue;
        co->regs.data[index].is_overlong = false;
        LiveInterval *interval = interval_find(co->live, vreg_from_index(index));
        if (interval)
            shrink_and_split(co, interval, &co->dead);
        erase_dead_defs(co);
    }
}

void coalesce_all_copies(Coalescer *co)
{
    Queue queue = {.co = co};
    const BlockRank *ranks = rank_blocks(co->fn);
    for (uint32_t at = 0; at < co->fn->blocks.len; at++) {
        if (at && ranks[at].depth < ranks[at - 1].depth)
            try_local_copies(&queue);
        visit_block(&queue, co->fn->blocks.data[ranks[at].number]);
    }
    shrink_overlong_intervals(co);
    try_local_copies(&queue);
    while (try_candidates(co, &queue.global, 0))
        continue;
    shrink_overlong_intervals(co);
    VEC_FOR_EACH(candidate, &queue.global)
        if (candidate->instr->is_placed)
            REMARK(candidate->instr, "kept", "%s", candidate->why_kept);
}
