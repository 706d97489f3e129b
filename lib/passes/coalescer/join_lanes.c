#include "lib/passes/coalescer/join_lanes.h"

#include "lib/target/regs.h"

static bool either_has_subranges(const Coalescer *co, const CopyPair *pair)
{
    return interval_of(co->live, pair->kept.reg)->subranges ||
           interval_of(co->live, pair->absorbed.reg)->subranges;
}

bool join_needs_subranges(const Coalescer *co, const CopyPair *pair)
{
    return either_has_subranges(co, pair) ||
           (class_tracks_lanes(co->fn, pair->rc) && pair->absorbed.index && !pair->kept.index);
}

static void remove_spent_fillers(const Side *side)
{
    FOR_EACH_VERDICT(verdict, side) {
        if (verdict_is_spent_filler(verdict)) {
            range_remove_value(side->range, verdict->value);
            verdict->value->def = NO_SLOT;
        }
    }
}

static void join_one_subrange(Coalescer *co, const CopyPair *pair, SubRange *sub, LiveRange *added)
{
    ValueMap *map = &co->value_maps[1];
    map->co = co;
    map->pair = pair;
    map->lanes = sub->lanes;
    map_values(map, &sub->range, added, false);
    co->ends.len = 0;
    cut_overtaken_values(map, &co->ends);
    remove_spent_fillers(&map->kept);
    remove_spent_fillers(&map->absorbed);
    unite_ranges(map);
    if (co->ends.len)
        range_extend(co->live, &sub->range, &co->ends, nullptr);
}

/* `lanes` are those of the joined register. If `is_spare`, the range is used up. */
static void add_lanes(Coalescer *co, const CopyPair *pair, const LiveRange *range, LaneMask lanes,
                      bool is_spare)
{
    LiveInterval *kept = interval_of(co->live, pair->kept.reg);
    const SubRange *newest = kept->subranges;
    interval_isolate_lanes(co->live, kept, lanes, pair->kept.index);
    reg_state(co, kept->reg)->reads_live &= kept->subranges == newest;
    FOR_EACH_SUBRANGE(sub, kept) {
        if (!(sub->lanes & lanes))
            continue;
        lanes &= ~sub->lanes;
        LiveRange added = is_spare && !lanes ? *range : range_clone(co->arena, range);
        if (range_is_empty(&sub->range))
            sub->range = added;
        else
            join_one_subrange(co, pair, sub, &added);
    }
}

static bool defines_any_lane(const LiveInterval *interval, Slot def)
{
    FOR_EACH_SUBRANGE(sub, interval) {
        const LiveValue *value = range_passage(&sub->range, def).out;
        if (value && value->def == def)
            return true;
    }
    return false;
}

/* Marks the values of the main range that no subrange defines any more. Returns whether any. */
static bool cut_hollow_values(const Side *side, const LiveInterval *interval)
{
    bool found = false;
    FOR_EACH_VERDICT(verdict, side)
        if (verdict->fate == FATE_KEEP && verdict->instr &&
            !defines_any_lane(interval, verdict->value->def))
            found = verdict->is_cut = true;
    return found;
}

/* Brings one subrange into line with the loss of the instruction of `verdict`. Returns whether the
 * subrange may be too long afterwards. */
static bool forget_def(Coalescer *co, SubRange *sub, const Verdict *verdict)
{
    Slot def = verdict->value->def;
    LivePassage passage = range_passage(&sub->range, def);
    LiveValue *out = passage.out;
    if (!out || (passage.in && !(verdict->is_twin && out->def == def))) {
        /* The copy may have been all that read these lanes. */
        const LiveValue *live_out = passage_live_out(passage);
        return passage.in && (!live_out || (verdict->fate == FATE_ERASE && live_out == passage.in &&
                                            value_is_phi(live_out)));
    }
    /* The value starts here, as a copy of undefined lanes or of what its twin holds. */
    reg_state(co, verdict->side->part.reg)->reads_live = false;
    reg_state(co, verdict->side->opposite->part.reg)->reads_live = false;
    co->ends.len = 0;
    range_prune(co->live, &sub->range, def, &co->ends);
    out->def = NO_SLOT;
    if (verdict->is_twin && range_passage(&sub->range, verdict->other->value->def).out)
        range_extend(co->live, &sub->range, &co->ends, nullptr);
    return false;
}

static LaneMask forget_spent_defs(Coalescer *co, const Side *side, LiveInterval *interval)
{
    LaneMask slack = 0;
    FOR_EACH_VERDICT(verdict, side) {
        if (verdict->fate != FATE_ERASE && !verdict_is_spent_filler(verdict))
            continue;
        FOR_EACH_SUBRANGE(sub, interval)
            if (forget_def(co, sub, verdict))
                slack |= sub->lanes;
    }
    interval_drop_empty_subranges(interval);
    return slack;
}

static LaneMask part_lanes(const Subtarget *st, const CopyPair *pair, RegPart part)
{
    return part.index ? subreg_lanes(st, part.index) : pair->rc->lanes;
}

Slack join_subranges(const ValueMap *map)
{
    Coalescer *co = map->co;
    const CopyPair *pair = map->pair;
    const Subtarget *st = co->fn->st;
    LiveInterval *kept = interval_of(co->live, pair->kept.reg);
    const LiveInterval *absorbed = interval_of(co->live, pair->absorbed.reg);
    bool had_subranges = either_has_subranges(co, pair);

    FOR_EACH_SUBRANGE(sub, kept)
        sub->lanes = lanes_compose(st, pair->kept.index, sub->lanes);
    if (!kept->subranges)
        interval_add_subrange(co->arena, kept, part_lanes(st, pair, pair->kept),
                              range_clone(co->arena, &kept->range));
    FOR_EACH_SUBRANGE(sub, absorbed)
        add_lanes(co, pair, &sub->range, lanes_compose(st, pair->absorbed.index, sub->lanes), true);
    if (!absorbed->subranges)
        add_lanes(co, pair, &absorbed->range, part_lanes(st, pair, pair->absorbed), false);

    Slack slack = {.in_main_range = cut_hollow_values(&map->kept, kept)};
    slack.lanes = forget_spent_defs(co, &map->kept, kept);
    if (had_subranges)
        slack.lanes |= forget_spent_defs(co, &map->absorbed, kept);
    return slack;
}
