/* Liveness of physical registers, tracked by register unit while walking a block backwards. */
#pragma once

#include "lib/ir/func.h"

typedef struct {
    const Func *fn;
    BitWord *live;
    BitWord *pristine; /* units that hold the caller's values throughout */
    BitWord *restored; /* units that are live out of a return */
} LiveUnits;

/* Starts empty. Make one for the function and reuse it for each block. */
LiveUnits live_units_create(const Func *fn);
void live_units_clear(LiveUnits *units);
void live_units_add(LiveUnits *units, Reg reg, LaneMask lanes);
void live_units_remove(LiveUnits *units, Reg reg);
void live_units_remove_clobbered(LiveUnits *units, const RegMask *mask);
/* Whether any part of `reg` is live. */
bool live_units_overlap(const LiveUnits *units, Reg reg);
/* Adds what is live at the end of `block`. */
void live_units_add_live_outs(LiveUnits *units, const Block *block);
/* Turns the set after `instr` into the set before it. */
void live_units_step_back(LiveUnits *units, const Instr *instr);

typedef enum {
    LIVENESS_UNKNOWN,
    LIVENESS_LIVE,
    LIVENESS_DEAD,
} Liveness;

/* Whether physical `reg` is live in front of `before` (nullptr: at the end of `block`), judged from
 * at most `reach` bundles on either side. */
Liveness reg_liveness_near(const Block *block, const Instr *before, Reg reg, uint32_t reach);
