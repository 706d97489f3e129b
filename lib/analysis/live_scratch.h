/* Working memory for the live_*.c files. A job on one range pays only for the blocks that it
 * touches, and it collects live-in segments by block, so that they enter the range in one merge
 * instead of by one insertion each. */
#pragma once

#include "lib/analysis/live_intervals.h"

typedef struct {
    uint32_t job;                  /* the rest is stale unless this is the current one */
    Slot in_end;                   /* of the collected live-in segment */
    LiveValue *in;                 /* its value, or nullptr if there is none */
    LiveValue *out;                /* what leaves the block, as far as is known */
    uint32_t queued;               /* the last search that queued it */
    bool is_visited;               /* its end has been looked at */
    bool is_reached, is_unreached; /* by some def, on entry */
} BlockNotes;

typedef struct {
    Slot slot;
    LiveValue *value;
} ValueUse;

typedef struct LiveScratch {
    BlockNotes *notes; /* by block number */
    uint32_t job, search;
    U32Vec entered; /* the blocks with a collected segment */
    U32Vec region, queue, defs, uses, undefs, by_value;
    VEC(uint64_t) keys;
    VEC(ValueUse) value_uses;
    SegmentVec segments;
} LiveScratch;

static inline void scratch_begin_job(LiveScratch *scratch)
{
    scratch->job++;
    scratch->entered.len = 0;
}

static inline BlockNotes *block_notes(LiveScratch *scratch, uint32_t block)
{
    BlockNotes *notes = &scratch->notes[block];
    if (notes->job != scratch->job)
        *notes = (BlockNotes){.job = scratch->job};
    return notes;
}

/* Collects, or lengthens, the segment from the start of `block` to `end`. */
static inline void collect_live_in(LiveIntervals *live, uint32_t block, LiveValue *value, Slot end)
{
    BlockNotes *notes = block_notes(live->scratch, block);
    if (!notes->in)
        VEC_PUSH(live->fn->arena, &live->scratch->entered, block);
    notes->in = value;
    notes->in_end = MAX(notes->in_end, end);
}

/* Adds the collected segments to `range`, and fuses those that have come to touch. */
void range_take_live_ins(LiveIntervals *live, LiveRange *range);
/* Sorts segments, which start at different slots. */
void range_sort_segments(LiveIntervals *live, LiveRange *range);

/* Gives the empty `range` a dead value for each instruction in LiveScratch.defs, in that order. */
void range_from_defs(LiveIntervals *live, LiveRange *range);
/* Where the value that `op` reads must last to: for a PHI, the end of the predecessor. */
Slot operand_read_slot(const SlotIndexes *slots, const Operand *op);
/* Appends the defs of `reg` that write any of `lanes` to LiveScratch.defs. */
void gather_defs(LiveIntervals *live, Reg reg, LaneMask lanes);
/* Appends the places that read any of `lanes` to LiveScratch.uses, and clears the kill flags of
 * `reg`, which intervals supersede. */
void gather_uses(LiveIntervals *live, Reg reg, LaneMask lanes);
/* Computes the ranges of the units that are live into the function or a landing pad. */
void compute_arriving_units(LiveIntervals *live);
