/* The parts of this target's record, each defined by the file that implements it. */
#pragma once

#include "lib/target/target.h"

extern const struct SubtargetHooks ppc_subtarget_hooks;
extern const struct RegHooks ppc_reg_hooks;
extern const struct CommuteHooks ppc_commute_hooks;
extern const struct BranchHooks ppc_branch_hooks;
extern const struct OperandFormat ppc_operand_format;
extern const struct FuncInfoHooks ppc_func_info_hooks;
extern const struct DialectHooks ppc_dialect_hooks;
extern const struct VerifyHooks ppc_verify_hooks;
extern const struct CoalesceHooks ppc_coalesce_hooks;
extern const struct DepGraphHooks ppc_dep_graph_hooks;
extern const struct SchedulerHooks ppc_scheduler_hooks;
