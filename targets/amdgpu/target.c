#include "targets/amdgpu/target.h"

#include "gen/amdgpu/cpus.h"
#include "gen/amdgpu/opcodes.h"
#include "targets/targets.h"

static const TargetTables tables = TARGET_TABLES(amdgpu, AMDGPU);

const Target amdgpu_target = {
    .name = "amdgpu",
    .tables = &tables,
    .subtarget = &amdgpu_subtarget_hooks,
    .regs = &amdgpu_reg_hooks,
    .commute = &amdgpu_commute_hooks,
    .branch = &amdgpu_branch_hooks,
    .operand_format = &amdgpu_operand_format,
    .func_info = &amdgpu_func_info_hooks,
    .dialect = &amdgpu_dialect_hooks,
    .verify = &amdgpu_verify_hooks,
    .coalesce = &amdgpu_coalesce_hooks,
    .dep_graph = &amdgpu_dep_graph_hooks,
    .scheduler = &amdgpu_scheduler_hooks,
    .peephole = &amdgpu_peephole_hooks,
    .passes =
        (const struct Pass *const[]){&si_fold_operands_pass, &si_shrink_instructions_pass, nullptr},
};
