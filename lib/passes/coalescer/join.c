/* Joins two virtual registers: their ranges, their subranges, and then their operands. */
#include "lib/ir/effects.h"
#include "lib/passes/coalescer/join_lanes.h"

/* llc's limits on the time that one register may take, which decide which copies stay. */
enum {
    MANY_VALUES = 100,
    MAX_LARGE_JOINS = 256,
};

static bool has_had_its_share(Coalescer *co, const LiveInterval *interval)
{
    if (interval->range.values.len < MANY_VALUES)
        return false;
    RegState *state = reg_state(co, interval->reg);
    if (state->large_joins < MAX_LARGE_JOINS) {
        state->large_joins++;
        return false;
    }
    WHY_KEPT(co, "%s has %u values, and has had the %d attempts that so large a register gets",
             reg_text(co->fn, interval->reg, 0), interval->range.values.len, MAX_LARGE_JOINS);
    return true;
}

/* If other lanes live across the filler that went, the value before it must fill the gap. */
static void bridge_gap(LiveInterval *interval, Slot def, Slot end)
{
    Slot reach = 0;
    FOR_EACH_SUBRANGE(sub, interval) {
        uint32_t at = range_find(&sub->range, def);
        if (at == sub->range.segments.len)
            continue;
        const Segment *segment = &sub->range.segments.data[at];
        if (segment->start > def)
            end = MIN(end, segment->start);
        else
            reach = MAX(reach, segment->end);
    }
    uint32_t after = range_find(&interval->range, def);
    /* llc also stretches a value that ended long before, over whatever lies between. */
    if (reach && after && interval->range.segments.data[after - 1].end == def)
        interval->range.segments.data[after - 1].end = MIN(end, reach);
}

static void remove_filler(const ValueMap *map, const Verdict *filler)
{
    LiveRange *range = filler->side->range;
    Slot def = filler->value->def;
    const Segment *segment = range_segment_at(range, def);
    Slot end = segment ? segment->end : NO_SLOT;
    range_remove_value(range, filler->value);
    filler->value->def = NO_SLOT;
    map->co->lost_defs = true;
    if (filler->side == &map->kept)
        bridge_gap(interval_of(map->co->live, filler->side->part.reg), def, end);
}

static void remark_on_copy(const ValueMap *map, const Verdict *verdict)
{
    const Func *fn = map->co->fn;
    const CopyPair *pair = map->pair;
    REMARK(verdict->instr, "joined", "%s is now %s%s", reg_text(fn, pair->absorbed.reg, 0),
           reg_text(fn, pair->kept.reg, pair->absorbed.index),
           verdict->is_twin ? ", which already holds this value" : "");
}

/* Other registers that lose a use are added to Coalescer.to_shrink. */
static void erase_spent_defs(const ValueMap *map, const Side *side)
{
    Coalescer *co = map->co;
    FOR_EACH_VERDICT(verdict, side) {
        if (verdict_is_spent_filler(verdict))
            remove_filler(map, verdict);
        else if (verdict->fate != FATE_ERASE)
            continue;
        Instr *instr = verdict->instr;
        if (!instr->is_placed)
            continue;
        if (instr_is_copy_like(instr))
            remark_on_copy(map, verdict);
        Reg source = instr_is_copy(instr) ? instr->ops[1].reg : NO_REG;
        if (reg_is_virtual(source) && source != map->pair->kept.reg &&
            source != map->pair->absorbed.reg)
            VEC_PUSH(co->arena, &co->to_shrink, source);
        erase_instr(co, instr);
    }
}

static void join_main_ranges(ValueMap *map)
{
    Coalescer *co = map->co;
    co->ends.len = 0;
    cut_overtaken_values(map, &co->ends);
    erase_spent_defs(map, &map->kept);
    erase_spent_defs(map, &map->absorbed);
    while (co->to_shrink.len)
        shrink_and_split(co, interval_of(co->live, VEC_POP(&co->to_shrink)), nullptr);
    drop_misleading_debug_values(map);
    unite_ranges(map);
    if (co->ends.len)
        range_extend(co->live, map->kept.range, &co->ends, nullptr);
}

static void trim_interval(Coalescer *co, LiveInterval *interval, Slack slack)
{
    FOR_EACH_SUBRANGE(sub, interval) {
        if (sub->lanes & slack.lanes) {
            subrange_shrink(co->live, sub, interval->reg);
            slack.in_main_range = true;
        }
    }
    if (slack.lanes)
        interval_drop_empty_subranges(interval);
    if (slack.in_main_range)
        shrink_and_split(co, interval, nullptr);
}

bool join_virtual(Coalescer *co, const CopyPair *pair)
{
    LiveInterval *kept = interval_of(co->live, pair->kept.reg);
    LiveInterval *absorbed = interval_of(co->live, pair->absorbed.reg);
    if (has_had_its_share(co, kept) || has_had_its_share(co, absorbed))
        return false;
    ValueMap *map = &co->value_maps[0];
    map->co = co;
    map->pair = pair;
    /* Passing over values would change their numbers, unless a join has put them in order. */
    bool has_lanes = join_needs_subranges(co, pair);
    bool is_sparse = !has_lanes && !pair->is_partial && reg_state(co, kept->reg)->is_joined &&
                     kept->range.values.len > absorbed->range.segments.len;
    if (!map_values(map, &kept->range, &absorbed->range, is_sparse)) {
        if (co->fn->remarks)
            explain_conflict(map);
        return false;
    }
    Slack slack = has_lanes ? join_subranges(map) : (Slack){};
    join_main_ranges(map);

    RegState *state = reg_state(co, kept->reg);
    const RegState *old = reg_state(co, absorbed->reg);
    state->is_joined = true;
    state->is_narrowed |= class_is_narrow(co, pair->rc);
    slack.in_main_range |= old->is_overlong;
    slack.in_main_range |= rewrite_pair(co, pair);
    trim_interval(co, kept, slack);
    return true;
}
