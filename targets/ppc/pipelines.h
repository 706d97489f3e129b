/* PowerPC processors that dispatch instructions in groups. A load in the same group as a store to
 * its address is flushed and run again, which costs far more than padding the group. */
#pragma once

#include "lib/passes/scheduler/hooks.h"

/* By opcode, for POWER7 and POWER8. */
typedef struct {
    uint8_t opening_slots; /* taken at the start of a group; 0 for one slot anywhere */
} DispatchRule;

Pipeline *ppc_970_pipeline(const DepGraph *graph);
Pipeline *ppc_power7_pipeline(const DepGraph *graph);

/* A no-op that also ends the group, where the CPU has one. */
Opcode ppc_padding_opcode(const Subtarget *st);
