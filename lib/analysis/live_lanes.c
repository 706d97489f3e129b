/* The subranges of an interval: adding, dividing and asking them. */
#include "lib/analysis/live_edit.h"
#include "lib/ir/uses.h"
#include "lib/support/sort.h"
#include "lib/target/regs.h"

SubRange *interval_add_subrange(Arena *arena, LiveInterval *interval, LaneMask lanes,
                                LiveRange range)
{
    SubRange *sub = arena_alloc(arena, sizeof(SubRange));
    *sub = (SubRange){range, lanes, interval->subranges};
    return interval->subranges = sub;
}

void interval_drop_empty_subranges(LiveInterval *interval)
{
    for (SubRange **link = &interval->subranges; *link;) {
        if (range_is_empty(&(*link)->range))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

static LaneMask lanes_written(const Instr *head, Reg vreg, SubRegIndex within)
{
    const Subtarget *st = instr_subtarget(head);
    LaneMask lanes = 0;
    FOR_EACH_IN_BUNDLE(instr, head)
        FOR_EACH_OPERAND(op, instr)
            if (op->is_def && op->reg == vreg)
                lanes |= subreg_lanes(st, op->subreg);
    return within ? lanes_compose(st, within, lanes) : lanes;
}

/* A half of a divided subrange keeps only the values whose defs write its own lanes. */
static void drop_foreign_values(const SlotIndexes *slots, SubRange *sub, Reg vreg,
                                SubRegIndex within)
{
    for (uint32_t id = 0; id < sub->range.values.len; id++) {
        LiveValue *value = sub->range.values.data[id];
        const Instr *instr = value_is_unused(value) ? nullptr : slot_instr(slots, value->def);
        if (instr && !(lanes_written(instr, vreg, within) & sub->lanes))
            range_remove_value(&sub->range, value);
    }
}

void interval_isolate_lanes(LiveIntervals *live, LiveInterval *interval, LaneMask lanes,
                            SubRegIndex within)
{
    Arena *arena = live->fn->arena;
    FOR_EACH_SUBRANGE(sub, interval) {
        LaneMask shared = sub->lanes & lanes;
        lanes &= ~shared;
        if (!shared || shared == sub->lanes)
            continue;
        sub->lanes &= ~shared;
        SubRange *half =
            interval_add_subrange(arena, interval, shared, range_clone(arena, &sub->range));
        drop_foreign_values(live->slots, half, interval->reg, within);
        drop_foreign_values(live->slots, sub, interval->reg, within);
    }
    if (lanes)
        interval_add_subrange(arena, interval, lanes, (LiveRange){});
}

bool interval_lanes_live_at(const LiveInterval *interval, LaneMask lanes, Slot slot)
{
    FOR_EACH_SUBRANGE(sub, interval)
        if ((sub->lanes & lanes) && range_segment_at(&sub->range, slot))
            return true;
    return false;
}

void interval_remove_def(LiveInterval *interval, Slot def)
{
    LiveValue *value = range_value_at(&interval->range, def);
    if (value)
        range_remove_value(&interval->range, value);
    FOR_EACH_SUBRANGE(sub, interval) {
        value = range_value_at(&sub->range, def);
        if (value && slots_share_entry(value->def, def))
            range_remove_value(&sub->range, value);
    }
    interval_drop_empty_subranges(interval);
}

void interval_undef_slots(const LiveIntervals *live, const LiveInterval *interval, LaneMask lanes,
                          U32Vec *undefs)
{
    const Func *fn = live->fn;
    const RegClass *rc = vreg_class(fn, interval->reg);
    lanes &= rc ? rc->lanes : ALL_LANES;
    FOR_EACH_DEF(def, fn, interval->reg)
        if (def->is_undef && (lanes & ~subreg_lanes(fn->st, def->subreg)))
            VEC_PUSH(fn->arena, undefs, def_slot(live->slots, def));
    sort_u32(undefs->data, undefs->len);
}
