/* The part of a join that concerns subranges. */
#pragma once

#include "lib/passes/coalescer/value_map.h"

/* Where the joined interval may be longer than its uses need. */
typedef struct {
    LaneMask lanes;
    bool in_main_range;
} Slack;

bool join_needs_subranges(const Coalescer *co, const CopyPair *pair);
/* Gives the kept interval the subranges of both. `map` is that of the whole registers. */
Slack join_subranges(const ValueMap *map);
