/* PowerPC's answers to the register coalescer. */
#include "lib/passes/coalescer/hooks.h"
#include "targets/ppc/target.h"

const CoalesceHooks ppc_coalesce_hooks = {};
