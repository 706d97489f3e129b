/* The live ranges of a function's virtual registers and register units. Computing them also edits
 * the function as llc does: kill flags go, dead defs are marked, and a register whose values are
 * not connected is split into several. */
#pragma once

#include "lib/analysis/live_range.h"
#include "lib/ir/vreg.h"
#include "lib/support/map.h"

/* The liveness of some lanes. Those of one interval have disjoint lanes. */
typedef struct SubRange {
    LiveRange range;
    LaneMask lanes;
    struct SubRange *next; /* the newest comes first */
} SubRange;

typedef struct {
    LiveRange range;     /* live where any lane is */
    SubRange *subranges; /* nullptr unless lanes are tracked and some operand tells them apart */
    Reg reg;
} LiveInterval;

#define FOR_EACH_SUBRANGE(sub, interval)                                                           \
    FOR_EACH_LINKED(sub, (SubRange *)(interval)->subranges, sub->next)

/* A place where many physical registers are clobbered. */
typedef struct {
    Slot slot;
    const RegMask *mask; /* nullptr if nothing is preserved */
} MaskSlot;

typedef VEC(MaskSlot) MaskSlots;

typedef struct LiveIntervals {
    Func *fn;
    SlotIndexes *slots;
    VEC(LiveInterval *) of_vreg; /* nullptr for a register that no real operand names */
    /* From a unit to its LiveRange. Those that are live into the entry block or a landing pad are
     * computed at once and the others on demand. A reserved unit has only its defs. */
    IntMap of_unit;
    U32Vec known_units; /* the keys of of_unit, ascending */
    MaskSlots masks;    /* see mask_slots_of */
    bool knows_masks;
    struct LiveScratch *scratch;
} LiveIntervals;

LiveIntervals *live_intervals_of(Func *fn);

/* nullptr if it has none. */
static inline LiveInterval *interval_find(const LiveIntervals *live, Reg vreg)
{
    return vreg_index(vreg) < live->of_vreg.len ? live->of_vreg.data[vreg_index(vreg)] : nullptr;
}

/* Computes it if it is missing. */
LiveInterval *interval_of(LiveIntervals *live, Reg vreg);
/* Registers an empty interval. */
LiveInterval *interval_create(LiveIntervals *live, Reg vreg);

static inline void interval_forget(LiveIntervals *live, Reg vreg)
{
    live->of_vreg.data[vreg_index(vreg)] = nullptr;
}

static inline bool class_tracks_lanes(const Func *fn, const RegClass *rc)
{
    return fn->st->tracks_subreg_liveness && rc && rc->has_disjoint_subregs;
}

static inline bool vreg_tracks_lanes(const Func *fn, Reg vreg)
{
    return class_tracks_lanes(fn, vreg_class(fn, vreg));
}

/* Whether it begins and ends inside one block. */
bool interval_is_local(const LiveIntervals *live, const LiveInterval *interval);
/* Appends, in ascending order, the slots at which an `undef` def of other lanes leaves any of
 * `lanes` without a value. */
void interval_undef_slots(const LiveIntervals *live, const LiveInterval *interval, LaneMask lanes,
                          U32Vec *undefs);

/* nullptr if it has not been computed. */
LiveRange *unit_range_find(const LiveIntervals *live, RegUnit unit);
LiveRange *unit_range_of(LiveIntervals *live, RegUnit unit);
/* Ascending. */
const MaskSlots *mask_slots_of(LiveIntervals *live);
/* Whether a register mask clobbers `reg` while `interval` is live. */
bool masks_clobber_during(LiveIntervals *live, const LiveInterval *interval, Reg reg);

/* "%3 [16r,48r:0) 0@16r  L0000000000000003 ...  weight:0.000000e+00" */
void interval_print(Buf *out, const LiveIntervals *live, const LiveInterval *interval);
/* "AL", or "A~B" for a unit with two roots. */
void unit_print(Buf *out, const Subtarget *st, RegUnit unit);
/* Every range, and then the function with its slots. */
void live_intervals_print(Buf *out, LiveIntervals *live);
