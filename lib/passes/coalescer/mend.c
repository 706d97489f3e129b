/* llc's rules can leave a register in a state that its own verifier refuses: a read of lanes whose
 * def has gone, a path with no def, or values that no longer connect. Only undefined values are at
 * stake, so the code still does the same. Later joins often repair that by chance, so this waits
 * until the end, and computes afresh only the intervals that are still wrong. */
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/regs.h"

static bool names_lanes(const Operand *op, Reg vreg, LaneMask lanes)
{
    return operand_is_reg(op) && op->reg == vreg &&
           (subreg_lanes(instr_subtarget(operand_instr(op)), op->subreg) & lanes);
}

/* Whether the bundle at the end of `segment` has an operand that accounts for it. */
static bool ends_properly(const SlotIndexes *slots, const Segment *segment, Reg vreg,
                          LaneMask lanes)
{
    SlotKind kind = slot_kind(segment->end);
    if (kind == SLOT_BASE)
        return true;
    FOR_EACH_IN_BUNDLE(instr, slot_instr(slots, segment->end)) {
        FOR_EACH_OPERAND(op, instr) {
            /* A partial def reads the register, but none of its subranges. */
            bool reads = operand_reads_reg(op) && (!op->is_def || lanes == ALL_LANES);
            if ((kind == SLOT_DEAD ? op->is_def : reads) && names_lanes(op, vreg, lanes))
                return true;
        }
    }
    return false;
}

static bool begins_properly(const SlotIndexes *slots, const LiveRange *range,
                            const LiveValue *value, Reg vreg, LaneMask lanes)
{
    if (range_value_at(range, value->def) != value)
        return false;
    if (value_is_phi(value))
        return true;
    FOR_EACH_IN_BUNDLE(instr, slot_instr(slots, value->def))
        FOR_EACH_OPERAND(op, instr)
            if (op->is_def && names_lanes(op, vreg, lanes))
                return true;
    return false;
}

static bool range_is_sound(const SlotIndexes *slots, const LiveRange *range, Reg vreg,
                           LaneMask lanes)
{
    VEC_FOR_EACH(segment, &range->segments)
        if (!segment->start || value_is_unused(segment->value) ||
            !ends_properly(slots, segment, vreg, lanes))
            return false;
    VEC_FOR_EACH(value, &range->values)
        if (!value_is_unused(*value) && !begins_properly(slots, range, *value, vreg, lanes))
            return false;
    FOR_EACH_DEF(def, slots->fn, vreg) {
        if (!names_lanes(def, vreg, lanes))
            continue;
        Slot slot = def_slot(slots, def);
        const Segment *segment = range_segment_at(range, slot);
        if (!segment || !slots_share_entry(segment->value->def, slot) ||
            (def->is_dead && segment->end > slot_as(slot, SLOT_DEAD)))
            return false;
    }
    return true;
}

/* Some lanes may be undefined on an edge, but not the whole register. */
static bool enters_properly(const SlotIndexes *slots, const LiveRange *range, const Block *block,
                            const LiveValue *value, bool is_subrange)
{
    VEC_FOR_EACH(pred, &block->preds) {
        const LiveValue *leaving = range_value_before(range, block_end_slot(slots, *pred));
        if (leaving ? leaving != value && value->def != block_start_slot(slots, block)
                    : !is_subrange)
            return false;
    }
    return true;
}

static bool edges_agree(const SlotIndexes *slots, const LiveRange *range, bool is_subrange)
{
    VEC_FOR_EACH(segment, &range->segments)
        for (const Block *block = slot_block(slots, segment->start);
             block && block_start_slot(slots, block) < segment->end; block = block_next(block))
            if (block_start_slot(slots, block) >= segment->start &&
                !enters_properly(slots, range, block, segment->value, is_subrange))
                return false;
    return true;
}

static bool finds_its_value(const LiveIntervals *live, const LiveInterval *interval,
                            const Operand *op)
{
    const Instr *instr = operand_instr(op);
    Slot slot = instr_slot(live->slots, instr);
    if (op->is_debug || !operand_reads_reg(op) || instr_is_phi(instr))
        return true;
    if (op->is_def || !interval->subranges)
        return range_segment_at(&interval->range, slot);
    return interval_lanes_live_at(interval, subreg_lanes(live->fn->st, op->subreg), slot);
}

static bool interval_is_sound(LiveIntervals *live, const LiveInterval *interval, bool lost_defs)
{
    Reg vreg = interval->reg;
    if (!range_is_sound(live->slots, &interval->range, vreg, ALL_LANES) ||
        (lost_defs && !edges_agree(live->slots, &interval->range, false)))
        return false;
    FOR_EACH_SUBRANGE(sub, interval)
        if ((sub->lanes & ~vreg_class(live->fn, vreg)->lanes) ||
            !range_is_sound(live->slots, &sub->range, vreg, sub->lanes) ||
            !edges_agree(live->slots, &sub->range, true) ||
            !range_covers(&interval->range, &sub->range))
            return false;
    bool lacks_subranges = !interval->subranges && vreg_tracks_lanes(live->fn, vreg);
    FOR_EACH_REF(op, live->fn, vreg)
        if (!finds_its_value(live, interval, op) ||
            (lacks_subranges && op->subreg && !op->is_debug && (op->is_def || !op->is_undef)))
            return false;
    return true;
}

/* Returns whether it found any. */
static bool flag_undefined_reads(const LiveIntervals *live, const LiveInterval *interval)
{
    bool found = false;
    FOR_EACH_REF(op, live->fn, interval->reg)
        if (!finds_its_value(live, interval, op))
            found = op->is_undef = true;
    return found;
}

static LiveInterval *recompute(LiveIntervals *live, Reg vreg)
{
    LiveInterval *interval;
    FOR_EACH_DEF(def, live->fn, vreg)
        def->is_dead = false;
    do {
        interval_forget(live, vreg);
        interval = interval_of(live, vreg);
    } while (flag_undefined_reads(live, interval));
    return interval;
}

/* Appends to `undefined`, unless that is NULL, the registers that some path reads with no def. */
static void mend_each(LiveIntervals *live, bool lost_defs, RegVec *undefined)
{
    for (uint32_t index = 0; index < live->of_vreg.len; index++) {
        LiveInterval *interval = live->of_vreg.data[index];
        if (!interval)
            continue;
        if (!interval_is_sound(live, interval, lost_defs)) {
            interval = recompute(live, interval->reg);
            if (undefined && !interval_is_sound(live, interval, true)) {
                VEC_PUSH(live->fn->arena, undefined, interval->reg);
                continue;
            }
        }
        interval_split(live, interval);
    }
}

void mend_intervals(Func *fn, bool lost_defs)
{
    Block *entry = fn->blocks.len ? fn->blocks.data[0] : NULL;
    RegVec undefined = {0};
    /* A def in an entry block that is also a loop header would overwrite real values. */
    mend_each(live_intervals_of(fn), lost_defs, entry && !entry->preds.len ? &undefined : NULL);
    if (!undefined.len)
        return;
    VEC_FOR_EACH(vreg, &undefined)
        instr_add_operand(instr_build(entry, entry->first, OP_IMPLICIT_DEF, NULL),
                          def_operand(*vreg, 0));
    /* No slots were set aside for them. */
    fn->analyses.slot_indexes = NULL;
    fn->analyses.live_intervals = NULL;
    mend_each(live_intervals_of(fn), false, NULL);
}
