/* The pipeline of a CPU that is described by itineraries: which functional units are taken in each
 * of the coming cycles. */
#pragma once

#include "lib/passes/scheduler/hooks.h"

typedef struct {
    uint64_t required, reserved;
} TakenUnits;

typedef struct {
    Pipeline pipeline;
    const SchedTables *tables;
    const SchedModel *model;
    TakenUnits *ring; /* a power of two long */
    uint32_t ring_mask, now;
    uint32_t horizon; /* nothing is taken this many cycles from now, or later */
    uint32_t issued;  /* in the current cycle */
} Scoreboard;

/* Goes by the subtarget's CPU, not the one that it is tuned for, as llc does. */
Scoreboard scoreboard_create(const DepGraph *graph);
