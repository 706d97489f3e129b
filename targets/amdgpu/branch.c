/* AMDGPU block exits: scalar branches, which may follow updates of the execution mask. Divergent
 * control flow (SI_IF, SI_LOOP and the like) has no such form. */
#include "lib/analysis/branch.h"

#include "gen/amdgpu/opcodes.h"
#include "lib/ir/effects.h"
#include "targets/amdgpu/target.h"

/* These are terminators only so that spill code goes in front of them. */
static bool is_mask_update(Opcode opcode)
{
    switch (opcode) {
    case AMDGPU_S_AND_B32_term:
    case AMDGPU_S_AND_B64_term:
    case AMDGPU_S_ANDN2_B32_term:
    case AMDGPU_S_ANDN2_B64_term:
    case AMDGPU_S_AND_SAVEEXEC_B32_term:
    case AMDGPU_S_AND_SAVEEXEC_B64_term:
    case AMDGPU_S_MOV_B32_term:
    case AMDGPU_S_MOV_B64_term:
    case AMDGPU_S_OR_B32_term:
    case AMDGPU_S_OR_B64_term:
    case AMDGPU_S_XOR_B32_term:
    case AMDGPU_S_XOR_B64_term:
        return true;
    default:
        return false;
    }
}

static bool is_conditional_branch(Opcode opcode)
{
    return opcode == AMDGPU_S_CBRANCH_EXECNZ || opcode == AMDGPU_S_CBRANCH_EXECZ ||
           opcode == AMDGPU_S_CBRANCH_SCC0 || opcode == AMDGPU_S_CBRANCH_SCC1 ||
           opcode == AMDGPU_S_CBRANCH_VCCNZ || opcode == AMDGPU_S_CBRANCH_VCCZ;
}

static bool find_exit(const Block *block, BlockExit *exit)
{
    const Instr *instr = block_first_terminator(block);
    while (instr && is_mask_update(instr->opcode))
        instr = bundle_next(instr);
    if (instr && is_conditional_branch(instr->opcode)) {
        exit->taken = branch_target(instr, 0);
        exit->is_conditional = true;
        instr = bundle_next(instr);
    }
    if (!instr)
        return true;
    *(exit->is_conditional ? &exit->otherwise : &exit->taken) = branch_target(instr, 0);
    return instr->opcode == AMDGPU_S_BRANCH;
}

const BranchHooks amdgpu_branch_hooks = {.find_exit = find_exit};
