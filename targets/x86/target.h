/* The parts of this target's record, each defined by the file that implements it. */
#pragma once

#include "lib/target/target.h"

extern const struct SubtargetHooks x86_subtarget_hooks;
extern const struct RegHooks x86_reg_hooks;
extern const struct CommuteHooks x86_commute_hooks;
extern const struct BranchHooks x86_branch_hooks;
extern const struct OperandFormat x86_operand_format;
extern const struct FuncInfoHooks x86_func_info_hooks;
extern const struct DialectHooks x86_dialect_hooks;
extern const struct VerifyHooks x86_verify_hooks;
extern const struct CoalesceHooks x86_coalesce_hooks;
extern const struct DepGraphHooks x86_dep_graph_hooks;
extern const struct SchedulerHooks x86_scheduler_hooks;
