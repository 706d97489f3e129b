/* Makes one live range of two whose values have all been given fates. */
#include "lib/passes/coalescer/value_map.h"

static bool becomes_other(const Verdict *verdict)
{
    return verdict->fate == FATE_ERASE || verdict->fate == FATE_MERGE;
}

/* Whether a takeover ends any of the values that `verdict` is, in turn, a copy of. */
static bool descends_from_cut_value(Verdict *verdict)
{
    const Verdict *source = verdict;
    while (!source->is_cut && !source->is_cut_known && becomes_other(source))
        source = source->other;
    for (; verdict != source; verdict = verdict->other) {
        verdict->is_cut = source->is_cut;
        verdict->is_cut_known = true;
    }
    return source->is_cut;
}

static void take_over(const ValueMap *map, const Verdict *verdict, U32Vec *ends)
{
    Slot def = verdict->value->def;
    reg_state(map->co, map->pair->kept.reg)->reads_live = false;
    range_prune(map->co->live, verdict->side->opposite->range, def, ends);
    if (!verdict->instr)
        return;
    /* The def now adds to a live register, unless all that went before it is a filler. */
    bool reads = !verdict->other->is_filler || verdict->other->fate != FATE_KEEP;
    if (reads)
        VEC_PUSH(map->co->arena, ends, def);
    if (map->lanes)
        return;
    FOR_EACH_OPERAND(op, verdict->instr) {
        if (op->is_def && op->reg == verdict->side->part.reg) {
            op->is_undef &= !(op->subreg && reads);
            op->is_dead = false;
        }
    }
}

static void cut_for_side(const ValueMap *map, const Side *side, U32Vec *ends)
{
    FOR_EACH_VERDICT(verdict, side) {
        if (verdict->fate == FATE_TAKEOVER)
            take_over(map, verdict, ends);
        else if (becomes_other(verdict) && descends_from_cut_value(verdict))
            range_prune(map->co->live, side->range, verdict->value->def, ends);
    }
}

void cut_overtaken_values(ValueMap *map, U32Vec *ends)
{
    cut_for_side(map, &map->kept, ends);
    cut_for_side(map, &map->absorbed, ends);
}

/* A kept value that becomes an absorbed one lends it its record, so that the segments of the longer
 * range need not be visited. Returns false if they must be after all. */
static bool lend_records(ValueMap *map)
{
    bool lent_all = true;
    FOR_EACH_VERDICT(verdict, &map->kept) {
        Verdict *heir = verdict->becomes;
        if (heir == verdict)
            continue;
        if (heir->side == &map->kept || heir->is_adopted) {
            lent_all = false;
            continue;
        }
        heir->is_adopted = true;
        verdict->value->def = heir->value->def;
        heir->value = map->absorbed.range->values.data[heir->value->id] = verdict->value;
    }
    return lent_all;
}

static void relabel_segments(const Side *side)
{
    VEC_FOR_EACH(segment, &side->range->segments) {
        const Verdict *verdict = verdict_of(side, segment->value);
        if (verdict)
            segment->value = verdict->becomes->value;
    }
    range_fuse_segments(side->range);
}

static void renumber_values(ValueMap *map)
{
    Arena *arena = map->co->arena;
    LiveValueVec *values = &map->kept.range->values;
    LiveValueVec *spare = &map->absorbed.range->values;
    bool takes_spare = spare->cap > values->cap;
    uint32_t unmoved = 0;
    map->moved.len = 0;
    VEC_FOR_EACH(run, &map->order) {
        if (!takes_spare && run == map->order.data && run->first == values->data)
            unmoved = run->count;
        else
            for (uint32_t at = 0; at < run->count; at++)
                VEC_PUSH(arena, &map->moved, run->first[at]);
    }
    if (takes_spare)
        SWAP(*values, *spare);
    values->len = unmoved;
    VEC_FOR_EACH(value, &map->moved) {
        (*value)->id = values->len;
        VEC_PUSH(arena, values, *value);
    }
}

void unite_ranges(ValueMap *map)
{
    if (!lend_records(map))
        relabel_segments(&map->kept);
    relabel_segments(&map->absorbed);
    renumber_values(map);
    /* A long range may be absorbed again and again, and must not leave a copy behind each time. */
    SegmentVec *added = &map->absorbed.range->segments;
    if (added->len > map->kept.range->segments.len)
        SWAP(*added, map->kept.range->segments);
    range_add_segments(map->co->arena, map->kept.range, added->data, added->len);
}
