/* Keeping live intervals right while code changes: growing, cutting, shrinking and splitting. */
#pragma once

#include "lib/analysis/live_intervals.h"

/* Makes `range` live from its defs up to each of `uses`, with PHI values where defs meet. The
 * search stops at `undefs` (from interval_undef_slots), which may be nullptr. Returns false if,
 * with no undefs, there was a use that no def reaches. */
bool range_extend(LiveIntervals *live, LiveRange *range, const U32Vec *uses, const U32Vec *undefs);
/* Removes all that the value at `from` reaches from there. Appends to `ends` the slots to which
 * range_extend must bring it back. */
void range_prune(LiveIntervals *live, LiveRange *range, Slot from, U32Vec *ends);

/* Cuts the interval down to what its remaining uses need, and then does as the next function. */
bool interval_shrink(LiveIntervals *live, LiveInterval *interval, InstrVec *dead);
/* Drops unread PHI values and flags unread defs. Instructions that are left with no live def are
 * appended to `dead`, which may be nullptr. Returns whether the interval may have fallen apart. */
bool interval_flag_dead_defs(LiveIntervals *live, LiveInterval *interval, InstrVec *dead);
/* Marks `undef` the operands that read the register where it has no value. */
void interval_flag_unreached_reads(const LiveIntervals *live, const LiveInterval *interval);
void subrange_shrink(LiveIntervals *live, SubRange *sub, Reg vreg);
/* Gives each value, by id, the number of its group of connected values, and returns how many groups
 * there are. They are numbered by their first value. */
uint32_t range_find_groups(const SlotIndexes *slots, const LiveRange *range, uint32_t *groups);
uint32_t interval_count_groups(LiveIntervals *live, const LiveInterval *interval);
/* Moves each group of connected values but the first to a new register. */
void interval_split(LiveIntervals *live, LiveInterval *interval);

/* `range` becomes the subrange's own. */
SubRange *interval_add_subrange(Arena *arena, LiveInterval *interval, LaneMask lanes,
                                LiveRange range);
void interval_drop_empty_subranges(LiveInterval *interval);
/* Splits and adds subranges until some of them make up exactly `lanes`. If the masks are already
 * those of a wider register that will hold this one, `within` says where. */
void interval_isolate_lanes(LiveIntervals *live, LiveInterval *interval, LaneMask lanes,
                            SubRegIndex within);
/* Whether a subrange with any of `lanes` is live at `slot`. */
bool interval_lanes_live_at(const LiveInterval *interval, LaneMask lanes, Slot slot);
/* Removes the value that is defined at `def`. */
void interval_remove_def(LiveInterval *interval, Slot def);

/* These keep up the ranges of those units of `reg` that have been computed. */
void units_add_dead_def(LiveIntervals *live, Reg reg, Slot def);
void units_remove_def(LiveIntervals *live, Reg reg, Slot def);
void units_lost_read(LiveIntervals *live, Reg reg);
