/* Computes a register's interval from its use list: a dead value for each def, then extension to
 * each use. With subranges, the lanes are first divided so that no operand covers part of one. */
#include "lib/analysis/live_edit.h"
#include "lib/analysis/live_scratch.h"
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/target/regs.h"

void gather_defs(LiveIntervals *live, Reg reg, LaneMask lanes)
{
    FOR_EACH_DEF(def, live->fn, reg)
        if (!def->subreg || (subreg_lanes(live->fn->st, def->subreg) & lanes))
            VEC_PUSH(live->fn->arena, &live->scratch->defs, def_slot(live->slots, def));
}

Slot operand_read_slot(const SlotIndexes *slots, const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (instr_is_phi(instr) && op->position + 1U < instr->num_ops && op[1].kind == OPERAND_BLOCK)
        return block_end_slot(slots, op[1].block);
    /* A def that overwrites the value early also ends it early. */
    const Operand *def = op->is_def ? op : operand_tied_partner(op);
    return instr_slot(slots, instr) + (def && def->is_early_clobber ? SLOT_EARLY : SLOT_REG);
}

void gather_uses(LiveIntervals *live, Reg reg, LaneMask lanes)
{
    FOR_EACH_REF(op, live->fn, reg) {
        if (op->is_debug)
            continue;
        op->is_kill = false;
        /* A partial def reads the register as a whole, but not any one subrange. */
        if (!operand_reads_reg(op) || (op->is_def && lanes != ALL_LANES))
            continue;
        if (!op->subreg || (subreg_lanes(live->fn->st, op->subreg) & lanes))
            VEC_PUSH(live->fn->arena, &live->scratch->uses, operand_read_slot(live->slots, op));
    }
}

/* An instruction that defines a register twice makes one value, at the earlier slot. */
static void merge_twin_defs(LiveRange *range)
{
    Segment *segments = range->segments.data;
    uint32_t kept = 1;
    for (uint32_t at = 1; at < range->segments.len; at++) {
        Segment *last = &segments[kept - 1];
        if (!slots_share_entry(last->start, segments[at].start)) {
            segments[kept++] = segments[at];
            continue;
        }
        if (segments[at].value->id < last->value->id)
            SWAP(last->value, segments[at].value);
        last->value->def = last->start;
        segments[at].value->def = NO_SLOT;
    }
    if (kept == range->segments.len)
        return;
    range->segments.len = kept;
    kept = 0;
    VEC_FOR_EACH(value, &range->values) {
        (*value)->id = kept;
        if (!value_is_unused(*value))
            range->values.data[kept++] = *value;
    }
    range->values.len = kept;
}

void range_from_defs(LiveIntervals *live, LiveRange *range)
{
    U32Vec *defs = &live->scratch->defs;
    uint32_t count = defs->len;
    /* Sized exactly: most ranges never grow. */
    Segment *segments = arena_alloc(live->fn->arena, count * sizeof(Segment));
    LiveValue **list = arena_alloc(live->fn->arena, count * sizeof(LiveValue *));
    LiveValue *values = arena_alloc(live->fn->arena, count * sizeof(LiveValue));
    for (uint32_t id = 0; id < count; id++) {
        values[id] = (LiveValue){defs->data[id], id};
        list[id] = &values[id];
        segments[id] = (Segment){values[id].def, slot_as(values[id].def, SLOT_DEAD), list[id]};
    }
    *range = (LiveRange){{segments, count, count}, {list, count, count}};
    defs->len = 0;
    if (count > 1) {
        range_sort_segments(live, range);
        merge_twin_defs(range);
    }
}

/* Gives the interval empty subranges if any operand names a subregister. */
static void divide_lanes(LiveIntervals *live, LiveInterval *interval)
{
    LaneMask all = vreg_class(live->fn, interval->reg)->lanes;
    bool seen_full_def = false;
    FOR_EACH_REF(op, live->fn, interval->reg) {
        if (op->is_debug || (!op->is_def && !operand_reads_reg(op)))
            continue;
        if (!interval->subranges && !op->subreg) {
            seen_full_def |= op->is_def;
            continue;
        }
        if (!interval->subranges && seen_full_def)
            interval_isolate_lanes(live, interval, all, 0);
        interval_isolate_lanes(live, interval,
                               op->subreg ? subreg_lanes(live->fn->st, op->subreg) : all, 0);
    }
}

void interval_flag_unreached_reads(const LiveIntervals *live, const LiveInterval *interval)
{
    /* A generic register may not carry the flag. */
    if (type_is_valid(vreg_info(live->fn, interval->reg)->type))
        return;
    FOR_EACH_REF(op, live->fn, interval->reg)
        if (!op->is_debug && operand_reads_reg(op))
            op->is_undef =
                !range_value_before(&interval->range, operand_read_slot(live->slots, op));
}

/* Builds one of the interval's ranges from the defs that have been gathered. */
static void build_range(LiveIntervals *live, const LiveInterval *interval, LiveRange *range,
                        LaneMask lanes)
{
    LiveScratch *scratch = live->scratch;
    range_from_defs(live, range);
    scratch->uses.len = scratch->undefs.len = 0;
    gather_uses(live, interval->reg, lanes);
    if (interval->subranges)
        interval_undef_slots(live, interval, lanes, &scratch->undefs);
    /* The verifier lets some reads through that no def reaches, such as those by a partial def. */
    if (!range_extend(live, range, &scratch->uses, &scratch->undefs) && lanes == ALL_LANES)
        interval_flag_unreached_reads(live, interval);
}

/* Returns whether the interval may consist of unconnected parts. */
static bool compute_interval(LiveIntervals *live, LiveInterval *interval)
{
    if (vreg_tracks_lanes(live->fn, interval->reg))
        divide_lanes(live, interval);
    FOR_EACH_SUBRANGE(sub, interval) {
        gather_defs(live, interval->reg, sub->lanes);
        build_range(live, interval, &sub->range, sub->lanes);
    }
    interval_drop_empty_subranges(interval);
    FOR_EACH_SUBRANGE(sub, interval)
        VEC_FOR_EACH(value, &sub->range.values)
            if (!value_is_phi(*value))
                VEC_PUSH(live->fn->arena, &live->scratch->defs, (*value)->def);
    if (!interval->subranges)
        gather_defs(live, interval->reg, ALL_LANES);
    build_range(live, interval, &interval->range, ALL_LANES);
    return interval_flag_dead_defs(live, interval, nullptr);
}

LiveInterval *interval_create(LiveIntervals *live, Reg vreg)
{
    while (live->of_vreg.len <= vreg_index(vreg))
        VEC_PUSH(live->fn->arena, &live->of_vreg, nullptr);
    LiveInterval *interval = ARENA_NEW(live->fn->arena, LiveInterval);
    interval->reg = vreg;
    return live->of_vreg.data[vreg_index(vreg)] = interval;
}

LiveInterval *interval_of(LiveIntervals *live, Reg vreg)
{
    LiveInterval *interval = interval_find(live, vreg);
    if (!interval) {
        interval = interval_create(live, vreg);
        compute_interval(live, interval);
    }
    return interval;
}

bool interval_is_local(const LiveIntervals *live, const LiveInterval *interval)
{
    const SegmentVec *segments = &interval->range.segments;
    if (!segments->len)
        return false;
    Slot start = segments->data[0].start, end = VEC_LAST(segments).end;
    return slot_kind(start) != SLOT_BASE && slot_kind(end) != SLOT_BASE &&
           slot_block(live->slots, start) == slot_block(live->slots, end);
}

LiveIntervals *live_intervals_of(Func *fn)
{
    if (fn->analyses.live_intervals)
        return fn->analyses.live_intervals;
    LiveIntervals *live = fn->analyses.live_intervals = ARENA_NEW(fn->arena, LiveIntervals);
    live->fn = fn;
    live->slots = slot_indexes_of(fn);
    live->scratch = ARENA_NEW(fn->arena, LiveScratch);
    live->scratch->notes = ARENA_ARRAY(fn->arena, BlockNotes, fn->blocks.len);
    uint32_t num_vregs = fn->vregs.len;
    VEC_RESERVE(fn->arena, &live->of_vreg, num_vregs);
    for (uint32_t index = 0; index < num_vregs; index++) {
        Reg vreg = vreg_from_index(index);
        if (!reg_has_real_refs(fn, vreg))
            continue;
        LiveInterval *interval = interval_create(live, vreg);
        if (compute_interval(live, interval))
            interval_split(live, interval);
    }
    compute_arriving_units(live);
    return live;
}
