/* Top-down list scheduling of one region. */
#pragma once

#include "lib/passes/scheduler/hooks.h"

typedef struct ListScheduler ListScheduler;

/* `pipeline` may be nullptr. */
ListScheduler *list_scheduler_create(DepGraph *graph, Pipeline *pipeline);
/* Reorders the instructions of the graph's region, which must have been measured. */
void list_schedule(ListScheduler *s);
