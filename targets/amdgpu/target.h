/* The parts of this target's record, each defined by the file that implements it. */
#pragma once

#include "lib/target/target.h"

extern const struct SubtargetHooks amdgpu_subtarget_hooks;
extern const struct RegHooks amdgpu_reg_hooks;
extern const struct CommuteHooks amdgpu_commute_hooks;
extern const struct BranchHooks amdgpu_branch_hooks;
extern const struct OperandFormat amdgpu_operand_format;
extern const struct FuncInfoHooks amdgpu_func_info_hooks;
extern const struct DialectHooks amdgpu_dialect_hooks;
extern const struct VerifyHooks amdgpu_verify_hooks;
extern const struct CoalesceHooks amdgpu_coalesce_hooks;
extern const struct DepGraphHooks amdgpu_dep_graph_hooks;
extern const struct SchedulerHooks amdgpu_scheduler_hooks;
extern const struct PeepholeHooks amdgpu_peephole_hooks;

extern const struct Pass si_fold_operands_pass, si_shrink_instructions_pass;
