/* Kill flags after instructions have moved. */
#pragma once

#include "lib/analysis/live_units.h"

/* Marks exactly the reads in `block` after which no part of the register is live. */
void recompute_kill_flags(Block *block, LiveUnits *live);
