#include "lib/analysis/live_range.h"

LivePassage range_passage(const LiveRange *range, Slot slot)
{
    LivePassage passage = {.end = NO_SLOT};
    Slot base = slot_as(slot, SLOT_BASE);
    uint32_t at = range_find(range, base);
    if (at == range->segments.len)
        return passage;
    const Segment *segment = &range->segments.data[at];
    if (segment->start <= base) {
        /* A PHI value can begin in mid-segment, if it also leaves the block laid out before. */
        passage.in = segment->value->def == base ? nullptr : segment->value;
        passage.end = segment->end;
        passage.is_kill = slots_share_entry(segment->end, base);
        if (passage.is_kill && ++at == range->segments.len)
            return passage;
        segment = &range->segments.data[at];
    }
    if (segment->start < base + SLOTS_PER_ENTRY) {
        passage.out = segment->value;
        passage.end = segment->end;
    }
    return passage;
}

bool range_is_live_within(const LiveRange *range, Slot start, Slot end)
{
    uint32_t at = range_find(range, start);
    return at < range->segments.len && range->segments.data[at].start < end;
}

bool ranges_overlap(const LiveRange *a, const LiveRange *b)
{
    if (a->segments.len > b->segments.len)
        SWAP(a, b);
    for (uint32_t at = 0; at < a->segments.len; at++)
        if (range_is_live_within(b, a->segments.data[at].start, a->segments.data[at].end))
            return true;
    return false;
}

bool range_covers(const LiveRange *range, const LiveRange *part)
{
    for (uint32_t at = 0; at < part->segments.len; at++) {
        const Segment *wanted = &part->segments.data[at];
        for (Slot reached = wanted->start; reached < wanted->end;) {
            const Segment *segment = range_segment_at(range, reached);
            if (!segment)
                return false;
            reached = segment->end;
        }
    }
    return true;
}

bool value_feeds_phi(const SlotIndexes *slots, const LiveRange *range, const LiveValue *value)
{
    for (uint32_t id = 0; id < range->values.len; id++) {
        if (!value_is_phi(range->values.data[id]))
            continue;
        VEC_FOR_EACH(pred, &slot_block(slots, range->values.data[id]->def)->preds)
            if (range_value_before(range, block_end_slot(slots, *pred)) == value)
                return true;
    }
    return false;
}

LiveRange range_clone(Arena *arena, const LiveRange *range)
{
    LiveRange clone = {};
    VEC_RESERVE(arena, &clone.values, range->values.len);
    VEC_RESERVE(arena, &clone.segments, range->segments.len);
    for (uint32_t id = 0; id < range->values.len; id++)
        range_add_value(arena, &clone, range->values.data[id]->def);
    for (uint32_t at = 0; at < range->segments.len; at++) {
        Segment segment = range->segments.data[at];
        segment.value = clone.values.data[segment.value->id];
        VEC_PUSH(arena, &clone.segments, segment);
    }
    return clone;
}

LiveValue *range_add_value(Arena *arena, LiveRange *range, Slot def)
{
    LiveValue *value = arena_alloc(arena, sizeof(LiveValue));
    *value = (LiveValue){def, range->values.len};
    VEC_PUSH(arena, &range->values, value);
    return value;
}

LiveValue *range_add_dead_def(Arena *arena, LiveRange *range, Slot def)
{
    uint32_t at = range_find(range, def);
    if (at < range->segments.len) {
        Segment *segment = &range->segments.data[at];
        if (slots_share_entry(segment->start, def) && def < segment->start)
            segment->start = segment->value->def = def;
        if (segment->start <= def)
            return segment->value;
    }
    LiveValue *value = range_add_value(arena, range, def);
    VEC_INSERT(arena, &range->segments, at, (Segment){def, slot_as(def, SLOT_DEAD), value});
    return value;
}

/* Whether `next`, which starts no earlier than `segment`, continues it. */
static bool continues(const Segment *segment, const Segment *next)
{
    return next->start < segment->end ||
           (next->start == segment->end && next->value == segment->value);
}

/* Writes `segment` after the first `*count`, or folds it into the last of them. */
static void append_fused(Segment *segments, uint32_t *count, Segment segment)
{
    if (*count && continues(&segments[*count - 1], &segment))
        segments[*count - 1].end = MAX(segments[*count - 1].end, segment.end);
    else
        segments[(*count)++] = segment;
}

static void add_segment(Arena *arena, LiveRange *range, Segment added)
{
    SegmentVec *segments = &range->segments;
    uint32_t first = range_find(range, added.start);
    if (first && continues(&segments->data[first - 1], &added))
        first--;
    uint32_t end = first;
    for (; end < segments->len && continues(&added, &segments->data[end]); end++) {
        added.start = MIN(added.start, segments->data[end].start);
        added.end = MAX(added.end, segments->data[end].end);
    }
    if (end == first) {
        VEC_INSERT(arena, segments, first, added);
        return;
    }
    segments->data[first++] = added;
    if (end > first) {
        memmove(segments->data + first, segments->data + end,
                (segments->len - end) * sizeof(Segment));
        segments->len -= end - first;
    }
}

void range_add_segments(Arena *arena, LiveRange *range, const Segment *segments, uint32_t count)
{
    /* A few are placed by search, which often spares a long range any moving. */
    if (count <= 4) {
        for (uint32_t at = 0; at < count; at++)
            add_segment(arena, range, segments[at]);
        return;
    }
    uint32_t written = range_find(range, segments->start);
    uint32_t rest = range->segments.len - written;
    VEC_RESERVE(arena, &range->segments, range->segments.len + count);
    Segment *all = range->segments.data;
    const Segment *old = memmove(all + written + count, all + written, rest * sizeof(Segment));
    const Segment *old_end = old + rest, *added_end = segments + count;
    while (old != old_end || segments != added_end) {
        bool take_old = segments == added_end || (old != old_end && old->start <= segments->start);
        append_fused(all, &written, take_old ? *old++ : *segments++);
    }
    range->segments.len = written;
}

void range_cut(Arena *arena, LiveRange *range, Slot start, Slot end)
{
    uint32_t at = range_find(range, start);
    if (start >= end || at == range->segments.len || range->segments.data[at].start >= end)
        return;
    Segment *segment = &range->segments.data[at];
    Segment after = {end, segment->end, segment->value};
    if (segment->start < start) {
        segment->end = start;
        if (after.start < after.end)
            VEC_INSERT(arena, &range->segments, at + 1, after);
    } else if (after.start < after.end) {
        *segment = after;
    } else {
        VEC_REMOVE(&range->segments, at);
    }
}

/* Only values at the end of the list can leave it, since the others keep their numbers. */
static void retire_value(LiveRange *range, LiveValue *value)
{
    value->def = NO_SLOT;
    if (value->id + 1 == range->values.len)
        while (range->values.len && value_is_unused(VEC_LAST(&range->values)))
            range->values.len--;
}

void range_remove_segment(LiveRange *range, const Segment *segment)
{
    LiveValue *value = segment->value;
    VEC_REMOVE(&range->segments, (size_t)(segment - range->segments.data));
    VEC_FOR_EACH(other, &range->segments)
        if (other->value == value)
            return;
    retire_value(range, value);
}

void range_remove_value(LiveRange *range, LiveValue *value)
{
    if (range_is_empty(range))
        return;
    uint32_t kept = 0;
    VEC_FOR_EACH(segment, &range->segments)
        if (segment->value != value)
            range->segments.data[kept++] = *segment;
    range->segments.len = kept;
    retire_value(range, value);
}

LiveValue *range_merge_values(LiveRange *range, LiveValue *from, LiveValue *into)
{
    if (from == into)
        return into;
    if (from->id < into->id) {
        from->def = into->def;
        SWAP(from, into);
    }
    VEC_FOR_EACH(segment, &range->segments)
        if (segment->value == from)
            segment->value = into;
    range_fuse_segments(range);
    retire_value(range, from);
    return into;
}

void range_fuse_segments(LiveRange *range)
{
    uint32_t kept = 0;
    VEC_FOR_EACH(segment, &range->segments)
        append_fused(range->segments.data, &kept, *segment);
    range->segments.len = kept;
}

void range_renumber(LiveRange *range)
{
    VEC_FOR_EACH(segment, &range->segments)
        segment->value->id = UINT32_MAX;
    range->values.len = 0;
    VEC_FOR_EACH(segment, &range->segments) {
        if (segment->value->id == UINT32_MAX) {
            segment->value->id = range->values.len;
            range->values.data[range->values.len++] = segment->value;
        }
    }
}
