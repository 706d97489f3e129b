/* Checks fn->analyses.live_intervals against the code, in both directions. */
#pragma once

#include "lib/analysis/live_intervals.h"
#include "lib/verify/verifier.h"

/* interval_operands.c: during the sweep, each operand must find its value in the intervals. */
void verify_slot(Verifier *v, const Instr *instr);
void verify_read_in_intervals(Verifier *v, const Operand *op);
void verify_def_in_intervals(Verifier *v, const Operand *op);

/* intervals.c: afterwards, each value and segment must find its instructions. */
void verify_intervals(Verifier *v);

/* A live range, and whose it is. */
typedef struct {
    const LiveRange *range;
    const LiveInterval *interval; /* nullptr for a register unit */
    LaneMask lanes;               /* 0 unless it is a subrange */
    RegUnit unit;
} OwnedRange;

/* interval_details.c: lines for a finding. */
void detail_range(Verifier *v, const OwnedRange *owned);
void detail_interval(Verifier *v, const LiveInterval *interval);
void detail_value(Verifier *v, const LiveValue *value);
void detail_segment(Verifier *v, const Segment *segment);
void detail_slot(Verifier *v, Slot slot);
const char *describe_slot(const Verifier *v, Slot slot);

static inline const SlotIndexes *slots_of(const Verifier *v)
{
    return v->fn->analyses.live_intervals->slots;
}

/* Every lane that a register of its class can have. */
static inline LaneMask all_lanes_of(const Verifier *v, Reg vreg)
{
    const RegClass *rc = vreg_class(v->fn, vreg);
    return rc ? rc->lanes : ALL_LANES;
}
