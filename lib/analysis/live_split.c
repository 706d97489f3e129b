/* Splits a register whose values fall into unconnected groups. Two values are connected if one
 * flows into the other's PHI, or is live right up to its def, as with a tied or partial def. */
#include "lib/analysis/live_edit.h"
#include "lib/analysis/live_scratch.h"
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"

/* `groups` is a forest in which each parent has a lower number than its child. */
static uint32_t group_leader(uint32_t *groups, uint32_t id)
{
    while (groups[id] != id)
        id = groups[id] = groups[groups[id]];
    return id;
}

static void connect(uint32_t *groups, const LiveValue *a, const LiveValue *b)
{
    if (!a || !b)
        return;
    uint32_t first = group_leader(groups, a->id), second = group_leader(groups, b->id);
    groups[MAX(first, second)] = MIN(first, second);
}

uint32_t range_find_groups(const SlotIndexes *slots, const LiveRange *range, uint32_t *groups)
{
    const LiveValue *last_used = nullptr, *last_unused = nullptr;
    for (uint32_t id = 0; id < range->values.len; id++)
        groups[id] = id;
    for (uint32_t id = 0; id < range->values.len; id++) {
        const LiveValue *value = range->values.data[id];
        if (value_is_unused(value)) {
            connect(groups, value, last_unused);
            last_unused = value;
            continue;
        }
        last_used = value;
        if (!value_is_phi(value)) {
            connect(groups, value, range_value_before(range, value->def));
            continue;
        }
        VEC_FOR_EACH(pred, &slot_block(slots, value->def)->preds)
            connect(groups, value, range_value_before(range, block_end_slot(slots, *pred)));
    }
    /* Unused values need a home, but must not get a register of their own. */
    connect(groups, last_used, last_unused);
    uint32_t count = 0;
    for (uint32_t id = 0; id < range->values.len; id++)
        groups[id] = groups[id] == id ? count++ : groups[groups[id]];
    return count;
}

uint32_t interval_count_groups(LiveIntervals *live, const LiveInterval *interval)
{
    const LiveRange *range = &interval->range;
    if (range->values.len < 2)
        return range->values.len;
    VEC_RESERVE(live->fn->arena, &live->scratch->by_value, range->values.len);
    return range_find_groups(live->slots, range, live->scratch->by_value.data);
}

static const LiveValue *operand_value(SlotIndexes *slots, const LiveRange *range, const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (instr_is_debug(instr))
        return passage_live_out(range_passage(range, slot_before_debug(slots, instr)));
    if (instr_is_phi(instr) && !op->is_def)
        return range_value_before(range, operand_read_slot(slots, op));
    LivePassage passage = range_passage(range, instr_slot(slots, instr));
    /* A partial def may claim to read a register that has lost its value. */
    bool reads = operand_reads_reg(op) && (passage.in || !op->is_def);
    if (reads)
        return passage.in;
    /* In a loop that nothing enters, a def's own value may be the one that arrives. */
    const LiveValue *defined = passage_defined(passage);
    return defined || !op->is_def ? defined : range_value_at(range, def_slot(slots, op));
}

/* Moves each value, with its segments, to the range that `homes` gives for its number. */
static void deal_out(Arena *arena, LiveRange *range, LiveRange *const *homes)
{
    LiveRange whole = *range;
    range->segments.len = range->values.len = 0;
    VEC_FOR_EACH(segment, &whole.segments)
        VEC_PUSH(arena, &homes[segment->value->id]->segments, *segment);
    VEC_FOR_EACH(value, &whole.values) {
        LiveValueVec *values = &homes[(*value)->id]->values;
        (*value)->id = values->len;
        VEC_PUSH(arena, values, *value);
    }
}

static void split_subrange(Arena *arena, SubRange *sub, LiveInterval *const *parts,
                           const uint32_t *groups)
{
    LiveRange **homes = ARENA_ARRAY(arena, LiveRange *, sub->range.values.len);
    VEC_FOR_EACH(value, &sub->range.values) {
        const LiveValue *whole =
            value_is_unused(*value) ? nullptr : range_value_at(&parts[0]->range, (*value)->def);
        uint32_t group = whole ? groups[whole->id] : 0;
        LiveInterval *part = parts[group];
        if (group && (!part->subranges || part->subranges->lanes != sub->lanes))
            interval_add_subrange(arena, part, sub->lanes, (LiveRange){});
        homes[(*value)->id] = group ? &part->subranges->range : &sub->range;
    }
    deal_out(arena, &sub->range, homes);
}

/* Input may have a def that is wrongly dead, or a read that its own instruction clobbers early.
 * The verifier lets both pass while another def stands in, and that one is about to leave. */
static void correct_flags(const LiveIntervals *live, const LiveRange *range, Operand *op,
                          const LiveValue *value)
{
    if (op->is_dead && passage_live_out(range_passage(range, def_slot(live->slots, op))))
        op->is_dead = false;
    if (!value && operand_reads_reg(op) && !type_is_valid(reg_type(live->fn, op->reg)))
        op->is_undef = true;
}

void interval_split(LiveIntervals *live, LiveInterval *interval)
{
    Func *fn = live->fn;
    LiveRange *range = &interval->range;
    uint32_t count = interval_count_groups(live, interval);
    const uint32_t *groups = live->scratch->by_value.data;
    if (count < 2)
        return;
    LiveInterval **parts = ARENA_ARRAY(fn->arena, LiveInterval *, count);
    parts[0] = interval;
    for (uint32_t group = 1; group < count; group++)
        parts[group] = interval_create(live, vreg_clone(fn, interval->reg));

    FOR_EACH_REF(op, fn, interval->reg) {
        const LiveValue *value = operand_value(live->slots, range, op);
        if (!fn->llc_compat && !op->is_debug)
            correct_flags(live, range, op, value);
        if (value)
            operand_set_reg(op, parts[groups[value->id]]->reg);
    }
    FOR_EACH_SUBRANGE(sub, interval)
        split_subrange(fn->arena, sub, parts, groups);
    interval_drop_empty_subranges(interval);
    LiveRange **homes = ARENA_ARRAY(fn->arena, LiveRange *, range->values.len);
    for (uint32_t id = 0; id < range->values.len; id++)
        homes[id] = &parts[groups[id]]->range;
    deal_out(fn->arena, range, homes);
}
