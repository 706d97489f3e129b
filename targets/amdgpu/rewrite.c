#include "targets/amdgpu/rewrite.h"

#include "lib/analysis/extra_results.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"

Opcode gcn_untied_mac(Opcode opcode)
{
    switch (opcode) {
    case AMDGPU_V_MAC_F16_e64:
        return AMDGPU_V_MAD_F16_e64;
    case AMDGPU_V_MAC_F32_e64:
        return AMDGPU_V_MAD_F32_e64;
    case AMDGPU_V_MAC_LEGACY_F32_e64:
        return AMDGPU_V_MAD_LEGACY_F32_e64;
    case AMDGPU_V_FMAC_F16_e64:
        return AMDGPU_V_FMA_F16_gfx9_e64;
    case AMDGPU_V_FMAC_F16_fake16_e64:
        return AMDGPU_V_FMA_F16_gfx9_fake16_e64;
    case AMDGPU_V_FMAC_F16_t16_e64:
        return AMDGPU_V_FMA_F16_gfx9_t16_e64;
    case AMDGPU_V_FMAC_F32_e64:
        return AMDGPU_V_FMA_F32_e64;
    case AMDGPU_V_FMAC_F64_e64:
        return AMDGPU_V_FMA_F64_e64;
    case AMDGPU_V_FMAC_LEGACY_F32_e64:
        return AMDGPU_V_FMA_LEGACY_F32_e64;
    default:
        return NO_OPCODE;
    }
}

void gcn_untie_mac(Instr *instr)
{
    uint32_t had_operands = instr->desc->num_operands;
    instr_untie(instr, 0);
    instr_set_opcode(instr, gcn_untied_mac(instr->opcode));
    if (instr->desc->num_operands > had_operands)
        instr_add_operand(instr, imm_operand(0)); /* op_sel */
}

void gcn_retie_mac(Instr *instr, Opcode mac)
{
    uint32_t had_operands = instr->desc->num_operands;
    instr_set_opcode(instr, mac);
    if (instr->desc->num_operands < had_operands)
        instr_remove_operand(instr, had_operands - 1);
    const Operand *addend = gcn_operand(instr, GCN_NAME_src2);
    if (operand_is_reg(addend))
        instr_tie(instr, 0, addend->position);
}

static bool is_plain_vgpr(const Instr *instr, GcnName source, GcnName modifiers)
{
    return gcn_operand_in(instr_func(instr), gcn_operand(instr, source), GCN_VGPR) &&
           !gcn_imm(instr, modifiers);
}

/* A 32-bit encoding has no third source, except as VCC or as the register that it writes. */
static bool src2_can_be_implied(const Instr *instr)
{
    switch (instr->opcode) {
    case AMDGPU_V_ADDC_U32_e64:
    case AMDGPU_V_SUBB_U32_e64:
    case AMDGPU_V_SUBBREV_U32_e64:
    case AMDGPU_V_CNDMASK_B32_e64:
        return true;
    default:
        return gcn_untied_mac(instr->opcode) &&
               is_plain_vgpr(instr, GCN_NAME_src2, GCN_NAME_src2_modifiers);
    }
}

bool gcn_can_shrink(const Instr *instr)
{
    static const GcnName only_in_vop3[] = {GCN_NAME_src0_modifiers, GCN_NAME_omod,
                                           GCN_NAME_clamp,          GCN_NAME_byte_sel,
                                           GCN_NAME_bound_ctrl,     GCN_NAME_fi};
    if (gcn_has_operand(instr->opcode, GCN_NAME_src2) && !src2_can_be_implied(instr))
        return false;
    if (gcn_has_operand(instr->opcode, GCN_NAME_src1) &&
        !is_plain_vgpr(instr, GCN_NAME_src1, GCN_NAME_src1_modifiers))
        return false;
    for (size_t i = 0; i < COUNT_OF(only_in_vop3); i++) {
        if (gcn_imm(instr, only_in_vop3[i]))
            return false;
    }
    return true;
}

static void pass_flags_to_vcc(Instr *instr, const Operand *condition)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_implicit && !op->is_def && op->reg == AMDGPU_VCC) {
            op->is_undef = condition->is_undef;
            op->is_kill = condition->is_kill;
        }
    }
}

Instr *gcn_build_e32(Instr *instr, Opcode e32)
{
    Instr *shrunk = instr_build(instr->block, instr, e32, instr);
    shrunk->flags = instr->flags;
    for (uint32_t i = 0; i < shrunk->desc->num_defs; i++)
        instr_add_operand(shrunk, instr->ops[i]);

    const Operand *condition =
        gcn_has_operand(e32, GCN_NAME_src2) ? nullptr : gcn_operand(instr, GCN_NAME_src2);
    for (uint32_t i = instr->desc->num_defs; i < instr->desc->num_operands; i++) {
        unsigned type = gcn_operand_type(instr->desc, i);
        if (condition && i == condition->position)
            pass_flags_to_vcc(shrunk, condition);
        else if (type != GCN_TYPE_MODIFIERS && type != OPERAND_TYPE_IMMEDIATE)
            instr_add_operand(shrunk, instr->ops[i]);
    }
    gcn_narrow_implicit_vcc(shrunk);
    return shrunk;
}

void gcn_set_opcode_and_trim(Instr *instr, Opcode opcode)
{
    instr_set_opcode(instr, opcode);
    while (instr->num_ops > first_extra_operand(instr))
        instr_remove_operand(instr, instr->num_ops - 1);
}

void gcn_remove_modifiers(Instr *instr)
{
    for (size_t i = 0; i < COUNT_OF(gcn_modifier_names); i++) {
        const Operand *op = gcn_operand(instr, gcn_modifier_names[i]);
        if (op)
            instr_remove_operand(instr, op->position);
    }
}

void gcn_narrow_implicit_vcc(Instr *instr)
{
    if (!amdgpu_is_wave32(instr_subtarget(instr)))
        return;
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_implicit && op->reg == AMDGPU_VCC)
            operand_set_reg(op, AMDGPU_VCC_LO);
    }
}
