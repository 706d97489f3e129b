/* Keeps a compare next to the branch with which the processor fuses it. */
#pragma once

#include "lib/passes/scheduler/hooks.h"

/* Adds the edges that make such a node the region's last. Returns whether there was one. */
bool fuse_with_branch(DepGraph *graph, const SchedulerHooks *hooks);
