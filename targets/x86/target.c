#include "targets/x86/target.h"

#include "gen/x86/cpus.h"
#include "gen/x86/opcodes.h"
#include "targets/targets.h"

static const TargetTables tables = TARGET_TABLES(x86, X86);

const Target x86_target = {
    .name = "x86",
    .tables = &tables,
    .subtarget = &x86_subtarget_hooks,
    .regs = &x86_reg_hooks,
    .commute = &x86_commute_hooks,
    .branch = &x86_branch_hooks,
    .operand_format = &x86_operand_format,
    .func_info = &x86_func_info_hooks,
    .dialect = &x86_dialect_hooks,
    .verify = &x86_verify_hooks,
    .coalesce = &x86_coalesce_hooks,
    .dep_graph = &x86_dep_graph_hooks,
    .scheduler = &x86_scheduler_hooks,
};
