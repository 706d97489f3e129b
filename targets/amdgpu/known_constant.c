#include "targets/amdgpu/known_constant.h"

#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/target/regs.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/instr_info.h"

enum {
    PHYS_DEF_REACH = 64,
};

uint32_t gcn_reverse_bits(uint32_t value)
{
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

bool gcn_defines_constant(const Instr *instr, int64_t *value)
{
    if (instr->desc->num_operands != 2 || !operand_is_imm(&instr->ops[1]))
        return false;
    int64_t source = instr->ops[1].imm;
    switch (instr->opcode) {
    case AMDGPU_AV_MOV_B32_IMM_PSEUDO:
    case AMDGPU_AV_MOV_B64_IMM_PSEUDO:
    case AMDGPU_S_MOVK_I32:
    case AMDGPU_S_MOV_B32:
    case AMDGPU_S_MOV_B64:
    case AMDGPU_S_MOV_B64_IMM_PSEUDO:
    case AMDGPU_V_ACCVGPR_WRITE_B32_e64:
    case AMDGPU_V_MOV_B32_e32:
    case AMDGPU_V_MOV_B64_PSEUDO:
    case AMDGPU_V_MOV_B64_e32:
        *value = source;
        return true;
    case AMDGPU_S_BREV_B32:
    case AMDGPU_V_BFREV_B32_e32:
    case AMDGPU_V_BFREV_B32_e64:
        *value = (int32_t)gcn_reverse_bits((uint32_t)source);
        return true;
    case AMDGPU_S_NOT_B32:
    case AMDGPU_V_NOT_B32_e32:
    case AMDGPU_V_NOT_B32_e64:
        *value = ~(int32_t)source;
        return true;
    default:
        return false;
    }
}

/* A physical register's only def need not be the one that reaches `user`: it may come later, or a
 * def of an overlapping register may follow it. */
static bool reaches(const Instr *def, const Instr *user, Reg reg)
{
    const Instr *instr = user->prev;
    for (unsigned reach = PHYS_DEF_REACH; instr && reach && !instr_modifies_reg(instr, reg);
         reach--)
        instr = instr->prev;
    return instr == def;
}

Instr *gcn_constant_read_by(const Operand *use, Operand *constant)
{
    if (!operand_is_reg(use))
        return nullptr;
    const Func *fn = instr_func(operand_instr(use));
    Instr *move = reg_only_def_instr(fn, use->reg);
    /* A move with more operands has modifiers or lane controls, and is no plain constant. */
    if (!move || !(move->desc->flags & DESC_MOVE_IMM) || move->desc->num_operands != 2 ||
        move->ops[0].reg != use->reg)
        return nullptr;
    if (reg_is_physical(use->reg) && !reaches(move, operand_instr(use), use->reg))
        return nullptr;
    *constant = move->ops[1];
    if (constant->kind != OPERAND_IMM && constant->kind != OPERAND_FRAME_INDEX &&
        constant->kind != OPERAND_GLOBAL)
        return nullptr;
    if (use->subreg == move->ops[0].subreg)
        return move;
    if (move->ops[0].subreg)
        return nullptr;
    /* An operand ignores the bits beyond its width, so the low part needs no cutting. */
    if (subreg_desc(fn->st, use->subreg)->offset == 0)
        return move;
    return operand_is_imm(constant) && gcn_extract_imm(&constant->imm, use->subreg) ? move
                                                                                    : nullptr;
}
