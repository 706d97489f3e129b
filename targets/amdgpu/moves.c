#include "targets/amdgpu/moves.h"

#include "gen/amdgpu/registers.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/instr_info.h"

enum {
    EXEC_SCAN_LIMIT = 20,
};

Operand *gcn_move_source(const Instr *instr)
{
    switch (instr->opcode) {
    case OP_COPY:
    case AMDGPU_WWM_COPY:
    case AMDGPU_AV_MOV_B32_IMM_PSEUDO:
    case AMDGPU_AV_MOV_B64_IMM_PSEUDO:
    case AMDGPU_S_MOV_B32:
    case AMDGPU_S_MOV_B64:
    case AMDGPU_S_MOV_B64_IMM_PSEUDO:
    case AMDGPU_V_ACCVGPR_MOV_B32:
    case AMDGPU_V_ACCVGPR_READ_B32_e64:
    case AMDGPU_V_ACCVGPR_WRITE_B32_e64:
    case AMDGPU_V_MOV_B16_t16_e32:
    case AMDGPU_V_MOV_B32_e32:
    case AMDGPU_V_MOV_B32_e64:
    case AMDGPU_V_MOV_B64_e32:
    case AMDGPU_V_MOV_B64_e64:
    case AMDGPU_V_MOV_B64_PSEUDO:
        return instr->num_ops > 1 ? &instr->ops[1] : nullptr;
    case AMDGPU_V_MOV_B16_t16_e64:
        return gcn_has_any_modifier(instr) ? nullptr : gcn_operand(instr, GCN_NAME_src0);
    default:
        return nullptr;
    }
}

bool gcn_exec_may_change(const Instr *def, const Instr *user)
{
    if (def->block != user->block)
        return true;
    unsigned scanned = 0;
    for (const Instr *instr = def->next; instr != user; instr = instr->next) {
        if (!instr)
            return true;
        if (!instr_is_debug(instr) &&
            (++scanned > EXEC_SCAN_LIMIT || instr_modifies_reg(instr, AMDGPU_EXEC)))
            return true;
    }
    return false;
}
