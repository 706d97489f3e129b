/* Visits values in an order that decides each after those that it depends on, which also numbers
 * the values of the joined range. A register that has absorbed many others is visited only near the
 * newcomer, so that a long series of joins does not cost the square of its length. */
#include "lib/passes/coalescer/value_map.h"

#include "lib/ir/effects.h"
#include "lib/target/regs.h"

static void open_side(Arena *arena, Side *side, LiveRange *range, RegPart part, Side *opposite)
{
    uint32_t words = (uint32_t)bitset_words(range->values.len + 1);
    side->range = range;
    side->part = part;
    side->opposite = opposite;
    side->num_values = range->values.len;
    side->num_listed = 0;
    VEC_RESERVE(arena, &side->verdicts, side->num_values);
    VEC_RESERVE(arena, &side->judged, words);
    VEC_RESERVE(arena, &side->wanted, words);
    for (uint32_t word = 0; word < words; word++) {
        side->judged.data[word] = 0;
        side->wanted.data[word] = UINT64_MAX;
    }
}

static void want_only_nearby_values(Side *side)
{
    const SegmentVec *own = &side->range->segments;
    bitset_clear(side->wanted.data, side->num_values);
    VEC_FOR_EACH(segment, &side->opposite->range->segments) {
        Slot last = slot_as(segment->end, SLOT_DEAD);
        for (uint32_t at = range_find(side->range, slot_as(segment->start, SLOT_BASE));
             at < own->len && own->data[at].start <= last; at++)
            bitset_add(side->wanted.data, own->data[at].value->id);
    }
}

static void list_values(ValueMap *map, const Side *side, uint32_t first, uint32_t count)
{
    LiveValue **values = side->range->values.data + first;
    ValueRun *last = map->order.len ? &VEC_LAST(&map->order) : nullptr;
    if (last && first && last->first + last->count == values)
        last->count += count;
    else if (count)
        VEC_PUSH(map->co->arena, &map->order, (ValueRun){values, count});
}

/* Values that were passed over keep their order. */
static void list_unjudged_values(ValueMap *map, Side *side, uint32_t end)
{
    while (side->num_listed < end) {
        uint32_t judged = (uint32_t)bitset_next(side->judged.data, end, side->num_listed);
        list_values(map, side, side->num_listed, judged - side->num_listed);
        side->num_listed = MIN(judged + 1, end);
    }
}

/* Finds what the def writes, and returns the value whose other lanes it keeps, or nullptr. */
static LiveValue *read_def(const ValueMap *map, Verdict *verdict)
{
    const Side *side = verdict->side;
    const Subtarget *st = map->co->fn->st;
    Instr *instr = verdict->instr = slot_instr(map->co->slots, verdict->value->def);
    verdict->is_filler = instr && instr->opcode == OP_IMPLICIT_DEF;
    if (map->lanes) {
        verdict->written = map->lanes;
        verdict->valid = verdict->is_filler ? 0 : map->lanes;
        return nullptr;
    }
    if (!instr) {
        verdict->valid = verdict->written = subreg_lanes(st, side->part.index);
        return nullptr;
    }
    bool keeps_lanes;
    verdict->valid = verdict->written = lanes_defined(instr, side->part, &keeps_lanes);
    return keeps_lanes ? range_passage(side->range, verdict->value->def).in : nullptr;
}

static void push_verdict(ValueMap *map, Side *side, LiveValue *value)
{
    Verdict *verdict = &side->verdicts.data[value->id];
    *verdict = (Verdict){.value = value, .side = side};
    bitset_add(side->judged.data, value->id);
    VEC_PUSH(map->co->arena, &map->stack, verdict);
}

/* Opens `value`, and below it the chain of values whose lanes it keeps. */
static void open_verdicts(ValueMap *map, Side *side, LiveValue *value)
{
    while (value && !verdict_of(side, value)) {
        push_verdict(map, side, value);
        Verdict *verdict = VEC_LAST(&map->stack);
        value = value_is_unused(value) ? nullptr : read_def(map, verdict);
        verdict->earlier = value ? &side->verdicts.data[value->id] : nullptr;
    }
}

static void close_verdict(ValueMap *map, Verdict *verdict, Fate fate)
{
    verdict->fate = fate;
    verdict->stage = STAGE_DECIDED;
    map->stack.len--;
    if (fate == FATE_ERASE || fate == FATE_MERGE) {
        verdict->becomes = verdict->other->becomes;
        return;
    }
    verdict->becomes = verdict;
    if (fate == FATE_TAKEOVER || fate == FATE_SUSPECT)
        verdict->other->is_cut = true;
    if (fate == FATE_CONFLICT)
        map->conflict = verdict;
    if (verdict->value->id >= verdict->side->num_listed)
        list_values(map, verdict->side, verdict->value->id, 1);
}

static void judge(ValueMap *map, Side *side, LiveValue *value)
{
    open_verdicts(map, side, value);
    while (map->stack.len && !map->conflict) {
        Verdict *verdict = VEC_LAST(&map->stack);
        Side *opposite = verdict->side->opposite;
        LivePassage across = {};
        if (!value_is_unused(verdict->value))
            across = range_passage(opposite->range, verdict->value->def);
        if (verdict->stage == STAGE_OPENED) {
            verdict->stage = STAGE_INHERITED;
            verdict->valid |= verdict->earlier ? verdict->earlier->valid : 0;
            open_verdicts(map, opposite, fate_depends_on(verdict, across));
        }
        if (verdict == VEC_LAST(&map->stack))
            close_verdict(map, verdict, decide_fate(map, verdict, across));
    }
}

static bool judge_side(ValueMap *map, Side *side)
{
    FOR_EACH_BIT(id, side->wanted.data, side->num_values) {
        list_unjudged_values(map, side, (uint32_t)id);
        judge(map, side, side->range->values.data[id]);
        if (map->conflict)
            return false;
    }
    list_unjudged_values(map, side, side->num_values);
    return true;
}

static bool clear_suspects(ValueMap *map, const Side *side)
{
    FOR_EACH_VERDICT(verdict, side) {
        if (verdict->fate != FATE_SUSPECT)
            continue;
        if (!suspect_is_harmless(map, verdict)) {
            map->conflict = verdict;
            return false;
        }
        verdict->fate = FATE_TAKEOVER;
    }
    return true;
}

bool map_values(ValueMap *map, LiveRange *kept, LiveRange *absorbed, bool is_sparse)
{
    open_side(map->co->arena, &map->kept, kept, map->pair->kept, &map->absorbed);
    open_side(map->co->arena, &map->absorbed, absorbed, map->pair->absorbed, &map->kept);
    map->order.len = map->stack.len = 0;
    map->conflict = nullptr;
    map->reader = nullptr;
    if (is_sparse)
        want_only_nearby_values(&map->kept);
    return judge_side(map, &map->kept) && judge_side(map, &map->absorbed) &&
           clear_suspects(map, &map->kept) && clear_suspects(map, &map->absorbed);
}
