/* Cutting live ranges back. Shrinking rebuilds a range from its defs and remaining uses; the old
 * range tells which value each use reads, so no new value is ever needed. */
#include "lib/analysis/live_edit.h"
#include "lib/analysis/live_scratch.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/target/regs.h"

/* Returns whether the value went on beyond the block. */
static bool prune_in_block(LiveIntervals *live, LiveRange *range, Slot from, Slot segment_end,
                           U32Vec *ends)
{
    Slot block_end = block_end_slot(live->slots, slot_block(live->slots, from));
    Slot end = MIN(segment_end, block_end);
    range_cut(live->fn->arena, range, from, end);
    VEC_PUSH(live->fn->arena, ends, end);
    return end == block_end;
}

static void push_successors(LiveIntervals *live, const Block *block)
{
    for (uint32_t edge = block->succs.len; edge--;)
        VEC_PUSH(live->fn->arena, &live->scratch->queue, block->succs.data[edge]->number);
}

void range_prune(LiveIntervals *live, LiveRange *range, Slot from, U32Vec *ends)
{
    LivePassage passage = range_passage(range, from);
    const LiveValue *value = passage.out ? passage.out : passage.in;
    if (!value || !prune_in_block(live, range, from, passage.end, ends))
        return;
    LiveScratch *scratch = live->scratch;
    scratch_begin_job(scratch);
    scratch->queue.len = 0;
    push_successors(live, slot_block(live->slots, from));
    while (scratch->queue.len) {
        const Block *block = live->fn->blocks.data[VEC_POP(&scratch->queue)];
        BlockNotes *notes = block_notes(scratch, block->number);
        if (notes->is_visited)
            continue;
        notes->is_visited = true;
        Slot start = block_start_slot(live->slots, block);
        passage = range_passage(range, start);
        if (passage.in == value && prune_in_block(live, range, start, passage.end, ends))
            push_successors(live, block);
    }
}

static void note_read(LiveIntervals *live, const LiveRange *range, const Operand *op)
{
    const Instr *reader = operand_instr(op);
    /* llc looks for a PHI's input at the PHI, and so loses a value that comes by one edge only. */
    if (UNLIKELY(instr_is_phi(reader))) {
        Slot end = operand_read_slot(live->slots, op);
        LiveValue *leaving = range_value_before(range, end);
        if (leaving)
            VEC_PUSH(live->fn->arena, &live->scratch->value_uses, (ValueUse){end, leaving});
        return;
    }
    Slot slot = instr_slot(live->slots, reader) + SLOT_REG;
    LivePassage passage = range_passage(range, slot);
    /* A use that is tied to an early-clobber def ends where that def begins. */
    if (passage_defined(passage))
        slot = passage.out->def;
    if (passage.in)
        VEC_PUSH(live->fn->arena, &live->scratch->value_uses, (ValueUse){slot, passage.in});
}

/* Asks each predecessor for `value`; or, if that is nullptr, for whatever it gave before. */
static void need_from_predecessors(LiveIntervals *live, const LiveRange *old, const Block *block,
                                   LiveValue *value)
{
    for (uint32_t edge = 0; edge < block->preds.len; edge++) {
        const Block *pred = block->preds.data[edge];
        BlockNotes *notes = block_notes(live->scratch, pred->number);
        if (notes->is_visited)
            continue;
        notes->is_visited = true;
        Slot end = block_end_slot(live->slots, pred);
        LiveValue *leaving = range_value_before(old, end);
        if (leaving)
            VEC_PUSH(live->fn->arena, &live->scratch->value_uses,
                     (ValueUse){end, value ? value : leaving});
    }
}

/* Rebuilds `range` for the reads in LiveScratch.value_uses. */
static void rebuild(LiveIntervals *live, LiveRange *range)
{
    LiveScratch *scratch = live->scratch;
    VEC_RESERVE(live->fn->arena, &scratch->by_value, range->values.len);
    Slot *last_read = scratch->by_value.data; /* within the def's own block, or 0 */
    for (uint32_t id = 0; id < range->values.len; id++)
        last_read[id] = 0;
    scratch_begin_job(scratch);
    while (scratch->value_uses.len) {
        ValueUse use = VEC_POP(&scratch->value_uses);
        const Block *block = slot_block(live->slots, use.slot - 1);
        Slot start = block_start_slot(live->slots, block), def = use.value->def;
        if (def >= start && def < use.slot) {
            if (def == start && !last_read[use.value->id])
                need_from_predecessors(live, range, block, nullptr);
            last_read[use.value->id] = MAX(last_read[use.value->id], use.slot);
        } else if (def != NO_SLOT) {
            if (!block_notes(scratch, block->number)->in)
                need_from_predecessors(live, range, block, use.value);
            collect_live_in(live, block->number, use.value, use.slot);
        }
    }
    range->segments.len = 0;
    VEC_FOR_EACH(value, &range->values) {
        Slot def = (*value)->def, end = MAX(last_read[(*value)->id], slot_as(def, SLOT_DEAD));
        if (def != NO_SLOT)
            VEC_PUSH(live->fn->arena, &range->segments, (Segment){def, end, *value});
    }
    range_sort_segments(live, range);
    range_take_live_ins(live, range);
}

static bool is_dead(const Segment *segment)
{
    return segment->end == slot_as(segment->value->def, SLOT_DEAD);
}

/* Returns whether there were any. */
static bool drop_dead_phis(LiveRange *range)
{
    uint32_t kept = 0;
    VEC_FOR_EACH(segment, &range->segments) {
        if (value_is_phi(segment->value) && is_dead(segment))
            segment->value->def = NO_SLOT;
        else
            range->segments.data[kept++] = *segment;
    }
    bool any = kept != range->segments.len;
    range->segments.len = kept;
    return any;
}

void subrange_shrink(LiveIntervals *live, SubRange *sub, Reg vreg)
{
    FOR_EACH_REAL_USE(use, live->fn, vreg)
        if (operand_reads_reg(use) && (subreg_lanes(live->fn->st, use->subreg) & sub->lanes))
            note_read(live, &sub->range, use);
    rebuild(live, &sub->range);
    drop_dead_phis(&sub->range);
}

bool interval_flag_dead_defs(LiveIntervals *live, LiveInterval *interval, InstrVec *dead)
{
    LiveRange *range = &interval->range;
    bool tracks_lanes = vreg_tracks_lanes(live->fn, interval->reg);
    bool found = drop_dead_phis(range);
    VEC_FOR_EACH(value, &range->values) {
        Slot def = (*value)->def;
        const Segment *segment = def == NO_SLOT ? nullptr : range_segment_at(range, def);
        if (!segment || (!tracks_lanes && !is_dead(segment)))
            continue;
        Instr *instr = slot_instr(live->slots, def);
        if (!instr)
            continue;
        if (tracks_lanes && (segment == range->segments.data || segment[-1].end < def))
            instr_set_read_undef(instr, interval->reg, true);
        if (is_dead(segment)) {
            found = true;
            instr_mark_def_dead(instr, interval->reg);
            if (dead && instr_all_defs_dead(instr))
                VEC_PUSH(live->fn->arena, dead, instr);
        }
    }
    return found;
}

bool interval_shrink(LiveIntervals *live, LiveInterval *interval, InstrVec *dead)
{
    FOR_EACH_SUBRANGE(sub, interval)
        subrange_shrink(live, sub, interval->reg);
    interval_drop_empty_subranges(interval);
    FOR_EACH_REF(op, live->fn, interval->reg) {
        const Instr *instr = operand_instr(op);
        if (op->is_undef || instr_is_debug(instr))
            continue;
        if (!op->is_def || (op->subreg && instr_vreg_access(instr, op->reg).reads))
            note_read(live, &interval->range, op);
    }
    rebuild(live, &interval->range);
    return interval_flag_dead_defs(live, interval, dead);
}
