/* Which pipeline model serves which PowerPC processor. */
#include "gen/ppc/opcodes.h"
#include "gen/ppc/registers.h"
#include "lib/passes/scheduler/scoreboard.h"
#include "lib/target/classes.h"
#include "targets/ppc/pipelines.h"
#include "targets/ppc/subtarget.h"
#include "targets/ppc/target.h"

Opcode ppc_padding_opcode(const Subtarget *st)
{
    PpcFamily family = ppc_subtarget(st)->family;
    if (family >= PPC_FAMILY_PWR7 && family <= PPC_FAMILY_PWR9)
        return PPC_NOP_GT_PWR7;
    return family == PPC_FAMILY_PWR6 ? PPC_NOP_GT_PWR6 : PPC_NOP;
}

static Pipeline *create_pipeline(const DepGraph *graph)
{
    switch (ppc_subtarget(graph->fn->st)->family) {
    case PPC_FAMILY_PWR7:
    case PPC_FAMILY_PWR8:
        return ppc_power7_pipeline(graph);
    case PPC_FAMILY_440:
    case PPC_FAMILY_A2:
    case PPC_FAMILY_E500MC:
    case PPC_FAMILY_E5500: {
        Scoreboard board = scoreboard_create(graph);
        return arena_copy(graph->fn->arena, &board, sizeof board);
    }
    default:
        return ppc_970_pipeline(graph);
    }
}

static const RegClass *scarce_class(const Subtarget *st)
{
    return class_by_id(st, PPC_HAS(st, 64bit) ? PPC_CLASS_G8RC : PPC_CLASS_GPRC);
}

const SchedulerHooks ppc_scheduler_hooks = {
    .runs_on_every_cpu = true,
    .anti_deps = ANTI_DEPS_ALL,
    .create_pipeline = create_pipeline,
    .scarce_class = scarce_class,
};
