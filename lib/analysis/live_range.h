/* A live range says where a register, or some of its lanes, holds a value that is still wanted, and
 * which def made that value. It knows slots and nothing of instructions. */
#pragma once

#include "lib/analysis/slot_indexes.h"

typedef struct {
    Slot def;    /* a block's start for a PHI value; NO_SLOT once it is unused */
    uint32_t id; /* its position in LiveRange.values */
} LiveValue;

/* From `start` up to but not including `end`. */
typedef struct {
    Slot start, end;
    LiveValue *value;
} Segment;

typedef VEC(Segment) SegmentVec;
typedef VEC(LiveValue *) LiveValueVec;

/* Starts as {}. Segments are sorted and disjoint, and those that touch differ in value. A Segment
 * pointer lasts until the next edit. Values are numbered as llc numbers them, because their order
 * decides ties in the coalescer and the numbers of new registers. */
typedef struct {
    SegmentVec segments;
    LiveValueVec values;
} LiveRange;

static inline bool value_is_unused(const LiveValue *value)
{
    return value->def == NO_SLOT;
}

static inline bool value_is_phi(const LiveValue *value)
{
    return slot_kind(value->def) == SLOT_BASE;
}

static inline bool range_is_empty(const LiveRange *range)
{
    return !range->segments.len;
}

/* The position of the first segment that ends after `slot`, or the number of segments. */
static inline uint32_t range_find(const LiveRange *range, Slot slot)
{
    uint32_t low = 0, count = range->segments.len;
    if (!count)
        return 0;
    while (count > 1) {
        uint32_t half = count / 2;
        low += range->segments.data[low + half - 1].end <= slot ? half : 0;
        count -= half;
    }
    return low + (range->segments.data[low].end <= slot);
}

/* Each returns nullptr if the range is not live there. */
static inline Segment *range_segment_at(const LiveRange *range, Slot slot)
{
    uint32_t at = range_find(range, slot);
    bool found = at < range->segments.len && range->segments.data[at].start <= slot;
    return found ? &range->segments.data[at] : nullptr;
}

static inline LiveValue *range_value_at(const LiveRange *range, Slot slot)
{
    const Segment *segment = range_segment_at(range, slot);
    return segment ? segment->value : nullptr;
}

/* With a block's end slot, this gives the value that leaves the block. */
static inline LiveValue *range_value_before(const LiveRange *range, Slot slot)
{
    return range_value_at(range, slot - 1);
}

/* How a range passes one instruction. */
typedef struct {
    LiveValue *in;  /* the value that reaches it, or nullptr */
    LiveValue *out; /* the value that leaves it, even if dead at once; or nullptr */
    Slot end;       /* of the segment of `out`, or else of `in`; or NO_SLOT */
    bool is_kill;   /* `in` ends here */
} LivePassage;

/* `slot` is any slot of the instruction. */
LivePassage range_passage(const LiveRange *range, Slot slot);

static inline LiveValue *passage_defined(LivePassage passage)
{
    return passage.in == passage.out ? nullptr : passage.out;
}

static inline bool passage_is_dead_def(LivePassage passage)
{
    return passage.end != NO_SLOT && slot_kind(passage.end) == SLOT_DEAD;
}

static inline LiveValue *passage_live_out(LivePassage passage)
{
    return passage_is_dead_def(passage) ? nullptr : passage.out;
}

bool range_is_live_within(const LiveRange *range, Slot start, Slot end);
bool ranges_overlap(const LiveRange *a, const LiveRange *b);
/* Whether `range` is live wherever `part` is. */
bool range_covers(const LiveRange *range, const LiveRange *part);

/* Whether `value` flows into a PHI value, possibly itself. */
bool value_feeds_phi(const SlotIndexes *slots, const LiveRange *range, const LiveValue *value);

/* A copy with values of its own. */
LiveRange range_clone(Arena *arena, const LiveRange *range);
/* A new value with no segment yet. */
LiveValue *range_add_value(Arena *arena, LiveRange *range, Slot def);
/* A value that dies at once; or the one that the same instruction already defines. */
LiveValue *range_add_dead_def(Arena *arena, LiveRange *range, Slot def);
/* Adds sorted segments, which may overlap old ones of the same value. */
void range_add_segments(Arena *arena, LiveRange *range, const Segment *segments, uint32_t count);
/* Removes a part of one segment. Its value stays, even with no segment left. */
void range_cut(Arena *arena, LiveRange *range, Slot start, Slot end);
/* Removes a whole segment, and its value if that has no other. */
void range_remove_segment(LiveRange *range, const Segment *segment);
void range_remove_value(LiveRange *range, LiveValue *value);
/* Makes `from` a part of `into`. Either record may be the one that lasts: it is returned. */
LiveValue *range_merge_values(LiveRange *range, LiveValue *from, LiveValue *into);
/* Restores the rule on touching segments after their values were changed. */
void range_fuse_segments(LiveRange *range);
/* Drops the values that have no segment, and numbers the rest by their first segment. */
void range_renumber(LiveRange *range);

/* "[16r,48r:0)[64B,80r:1) 0@16r 1@64B-phi", and its two kinds of part. */
void range_print(Buf *out, const SlotIndexes *slots, const LiveRange *range);
void segment_print(Buf *out, const SlotIndexes *slots, const Segment *segment);
void value_print(Buf *out, const SlotIndexes *slots, const LiveValue *value);
