/* Spreading independent items over threads. */
#pragma once

#include "lib/support/base.h"

typedef void ParallelTask(void *context, uint32_t worker, uint32_t item);

/* Calls `task` once for each item below `num_items`, handing them out in order, and returns when
 * all are done. Calls with the same `worker` (below `num_workers`) never overlap. Worker 0 is the
 * caller, so one worker starts no thread. */
void parallel_for(uint32_t num_items, uint32_t num_workers, ParallelTask *task, void *context);

/* The number of processors that this process may run on. */
uint32_t available_processors();
