/* Whether an interval and the code still agree. These are the verifier's rules, for one register
 * at a time and without the wording, at the cost of one search for each operand. */
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/regs.h"

enum {
    START_EXPLAINED = 1,
    END_EXPLAINED = 2,
};

static bool clobbers_early(const Instr *instr, Reg reg)
{
    FOR_EACH_IN_BUNDLE(member, bundle_head(instr))
        FOR_EACH_OPERAND(op, member)
            if (op->is_early_clobber && op->reg == reg)
                return true;
    return false;
}

/* Marks what the def accounts for. False if it has no value of its own, or is wrongly dead. */
static bool explain_def(const SlotIndexes *slots, const LiveRange *range, const Operand *def,
                        uint32_t *marks)
{
    Slot slot = def_slot(slots, def);
    const Segment *segment = range_segment_at(range, slot);
    if (!segment || !slots_share_entry(segment->value->def, slot))
        return false;
    /* A def that took the place of an early-clobber copy has inherited its slot. */
    if (segment->value->def < slot && !clobbers_early(operand_instr(def), def->reg))
        return false;
    bool is_dead = segment->end == slot_as(slot, SLOT_DEAD);
    marks[segment - range->segments.data] |= START_EXPLAINED | (is_dead ? END_EXPLAINED : 0);
    return is_dead || !def->is_dead;
}

/* Marks the segment that the read ends, if any. False if there is no value to read. */
static bool explain_read(const SlotIndexes *slots, const LiveRange *range, const Operand *op,
                         uint32_t *marks)
{
    Slot slot = instr_slot(slots, operand_instr(op));
    const Segment *segment = range_segment_at(range, slot);
    if (segment && segment->end > slot && segment->end <= slot + SLOT_REG)
        marks[segment - range->segments.data] |= END_EXPLAINED;
    return segment || instr_is_phi(operand_instr(op));
}

/* Each segment must begin and end at an operand or a block boundary. */
static bool range_is_sound(Coalescer *co, const LiveRange *range, Reg vreg, LaneMask lanes)
{
    VEC_RESERVE(co->arena, &co->ends, range->segments.len + 1);
    uint32_t *marks = memset(co->ends.data, 0, range->segments.len * sizeof(uint32_t));
    FOR_EACH_REF(op, co->fn, vreg) {
        if (op->is_debug || (op->subreg && !(subreg_lanes(co->fn->st, op->subreg) & lanes)))
            continue;
        if (op->is_def && !explain_def(co->slots, range, op, marks))
            return false;
        /* A partial def reads the register but none of its subranges, and any of those may be
         * undefined. */
        bool is_whole = lanes == ALL_LANES;
        if (operand_reads_reg(op) && (is_whole || !op->is_def) &&
            !explain_read(co->slots, range, op, marks) && is_whole)
            return false;
    }
    uint32_t unplaced = 0;
    VEC_FOR_EACH(value, &range->values)
        unplaced += !value_is_unused(*value);
    VEC_FOR_EACH(segment, &range->segments) {
        uint32_t mark = *marks++;
        Slot def = segment->value->def;
        if (!segment->start || def == NO_SLOT ||
            (slot_kind(segment->start) != SLOT_BASE && !(mark & START_EXPLAINED)) ||
            (slot_kind(segment->end) != SLOT_BASE && !(mark & END_EXPLAINED)))
            return false;
        unplaced -= segment->start <= def && def < segment->end &&
                    (value_is_phi(segment->value) || mark & START_EXPLAINED);
    }
    return !unplaced;
}

/* `may_lack` allows edges that bring no value. */
static bool enters_properly(const SlotIndexes *slots, const LiveRange *range, const Block *block,
                            const LiveValue *value, bool may_lack)
{
    VEC_FOR_EACH(pred, &block->preds) {
        const LiveValue *leaving = range_value_before(range, block_end_slot(slots, *pred));
        if (leaving ? leaving != value && value->def != block_start_slot(slots, block) : !may_lack)
            return false;
    }
    return true;
}

static bool edges_agree(const SlotIndexes *slots, const LiveRange *range, bool may_lack)
{
    VEC_FOR_EACH(segment, &range->segments)
        for (const Block *block = slot_block(slots, segment->start);
             block && block_start_slot(slots, block) < segment->end; block = block_next(block))
            if (block_start_slot(slots, block) >= segment->start &&
                !enters_properly(slots, range, block, segment->value, may_lack))
                return false;
    return true;
}

static bool subrange_is_sound(Coalescer *co, const LiveInterval *interval, const SubRange *sub)
{
    co->ends.len = 0;
    interval_undef_slots(co->live, interval, sub->lanes, &co->ends);
    return edges_agree(co->slots, &sub->range, co->ends.len) &&
           !(sub->lanes & ~vreg_class(co->fn, interval->reg)->lanes) &&
           range_is_sound(co, &sub->range, interval->reg, sub->lanes) &&
           range_covers(&interval->range, &sub->range);
}

bool read_finds_value(const LiveIntervals *live, const LiveInterval *interval, const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (op->is_debug || !operand_reads_reg(op) || instr_is_phi(instr))
        return true;
    Slot slot = instr_slot(live->slots, instr);
    if (op->is_def || !interval->subranges)
        return range_segment_at(&interval->range, slot);
    return interval_lanes_live_at(interval, subreg_lanes(live->fn->st, op->subreg), slot);
}

bool interval_is_sound(Coalescer *co, const LiveInterval *interval)
{
    Reg vreg = interval->reg;
    if (!range_is_sound(co, &interval->range, vreg, ALL_LANES) ||
        (co->lost_defs && !edges_agree(co->slots, &interval->range, false)))
        return false;
    FOR_EACH_SUBRANGE(sub, interval)
        if (!subrange_is_sound(co, interval, sub))
            return false;
    if (!vreg_tracks_lanes(co->fn, vreg))
        return true;
    FOR_EACH_REF(op, co->fn, vreg)
        if (interval->subranges ? !read_finds_value(co->live, interval, op)
                                : op->subreg && !op->is_debug && (op->is_def || !op->is_undef))
            return false;
    return true;
}
