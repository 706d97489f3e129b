#include "targets/ppc/target.h"

#include "gen/ppc/cpus.h"
#include "gen/ppc/opcodes.h"
#include "targets/targets.h"

static const TargetTables tables = TARGET_TABLES(ppc, PPC);

const Target ppc_target = {
    .name = "ppc",
    .tables = &tables,
    .subtarget = &ppc_subtarget_hooks,
    .regs = &ppc_reg_hooks,
    .commute = &ppc_commute_hooks,
    .branch = &ppc_branch_hooks,
    .operand_format = &ppc_operand_format,
    .func_info = &ppc_func_info_hooks,
    .dialect = &ppc_dialect_hooks,
    .verify = &ppc_verify_hooks,
    .coalesce = &ppc_coalesce_hooks,
    .dep_graph = &ppc_dep_graph_hooks,
    .scheduler = &ppc_scheduler_hooks,
};
