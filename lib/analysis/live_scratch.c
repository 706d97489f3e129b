#include "lib/analysis/live_scratch.h"

#include "lib/support/sort.h"

/* When the blocks fill much of their span, as those of a long range do, a sweep beats a sort. */
static void sort_entered(LiveScratch *scratch)
{
    U32Vec *entered = &scratch->entered;
    uint32_t low = UINT32_MAX, high = 0;
    VEC_FOR_EACH(block, entered) {
        low = MIN(low, *block);
        high = MAX(high, *block);
    }
    if ((high - low) / 16 > entered->len) {
        sort_u32(entered->data, entered->len);
        return;
    }
    entered->len = 0;
    for (uint32_t block = low; block <= high; block++)
        if (scratch->notes[block].job == scratch->job && scratch->notes[block].in)
            entered->data[entered->len++] = block;
}

void range_take_live_ins(LiveIntervals *live, LiveRange *range)
{
    LiveScratch *scratch = live->scratch;
    if (range->segments.len > 1)
        range_fuse_segments(range);
    if (!scratch->entered.len)
        return;
    sort_entered(scratch);
    SegmentVec *segments = &scratch->segments;
    segments->len = 0;
    VEC_FOR_EACH(block, &scratch->entered) {
        const BlockNotes *notes = &scratch->notes[*block];
        Slot start = live->slots->block_starts[*block];
        if (segments->len && VEC_LAST(segments).end == start &&
            VEC_LAST(segments).value == notes->in)
            VEC_LAST(segments).end = notes->in_end;
        else
            VEC_PUSH(live->fn->arena, segments, (Segment){start, notes->in_end, notes->in});
    }
    range_add_segments(live->fn->arena, range, segments->data, segments->len);
}

void range_sort_segments(LiveIntervals *live, LiveRange *range)
{
    LiveScratch *scratch = live->scratch;
    uint32_t count = range->segments.len;
    if (count < 2)
        return;
    VEC_RESERVE(live->fn->arena, &scratch->keys, count);
    VEC_RESERVE(live->fn->arena, &scratch->segments, count);
    /* Use lists hold the newest def first, so the segments tend to come in descending order. */
    const Segment *segments = range->segments.data;
    bool descends = segments[0].start > segments[count - 1].start;
    for (uint32_t at = 0; at < count; at++)
        scratch->keys.data[descends ? count - 1 - at : at] =
            (uint64_t)segments[at].start << 32 | at;
    sort_u64(scratch->keys.data, count);
    memcpy(scratch->segments.data, segments, count * sizeof(Segment));
    for (uint32_t at = 0; at < count; at++)
        range->segments.data[at] = scratch->segments.data[(uint32_t)scratch->keys.data[at]];
}
