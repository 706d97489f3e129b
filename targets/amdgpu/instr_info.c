#include "targets/amdgpu/instr_info.h"

#include "targets/amdgpu/subtarget.h"

const GcnName gcn_modifier_names[] = {
    GCN_NAME_op_sel,         GCN_NAME_omod,           GCN_NAME_clamp,
    GCN_NAME_src2_modifiers, GCN_NAME_src1_modifiers, GCN_NAME_src0_modifiers,
};

bool gcn_has_any_modifier(const Instr *instr)
{
    for (size_t i = 0; i < COUNT_OF(gcn_modifier_names); i++) {
        if (gcn_imm(instr, gcn_modifier_names[i]))
            return true;
    }
    return false;
}

static GcnFamily family_of(const Subtarget *st)
{
    switch (amdgpu_generation(st)) {
    case GEN_VOLCANIC_ISLANDS:
        return GCN_FAMILY_GFX8;
    case GEN_GFX9:
        if (!AMDGPU_HAS(st, gfx90a_insts))
            return GCN_FAMILY_GFX9;
        return AMDGPU_HAS(st, gfx940_insts) ? GCN_FAMILY_GFX940 : GCN_FAMILY_GFX90A;
    case GEN_GFX10:
        return GCN_FAMILY_GFX10;
    case GEN_GFX11:
        return GCN_FAMILY_GFX11;
    case GEN_GFX12:
        return AMDGPU_HAS(st, gfx1250_insts) ? GCN_FAMILY_GFX1250 : GCN_FAMILY_GFX12;
    default:
        return GCN_FAMILY_GFX6;
    }
}

bool gcn_is_encodable(const Subtarget *st, Opcode opcode)
{
    return !(gcn_facts(opcode)->missing_from & family_of(st));
}

Opcode gcn_form(Opcode opcode, GcnForm form)
{
    static const struct {
        const GcnOpcodePair *pairs;
        uint32_t len;
    } tables[] = {
        [GCN_FORM_E32] = {amdgpu_e32_forms, AMDGPU_E32_FORMS_COUNT},
        [GCN_FORM_COMMUTED] = {amdgpu_commuted_forms, AMDGPU_COMMUTED_FORMS_COUNT},
        [GCN_FORM_SOPK] = {amdgpu_sopk_forms, AMDGPU_SOPK_FORMS_COUNT},
        [GCN_FORM_WITHOUT_SDWA] = {amdgpu_plain_forms, AMDGPU_PLAIN_FORMS_COUNT},
        [GCN_FORM_SCALAR_ADDR] = {amdgpu_scalar_addr_forms, AMDGPU_SCALAR_ADDR_FORMS_COUNT},
        [GCN_FORM_UNTIED_MFMA] = {amdgpu_untied_forms, AMDGPU_UNTIED_FORMS_COUNT},
        [GCN_FORM_CONTIGUOUS] = {amdgpu_contiguous_forms, AMDGPU_CONTIGUOUS_FORMS_COUNT},
    };
    const GcnOpcodePair *pair = tables[form].pairs;
    for (uint32_t len = tables[form].len; len > 1; len -= len / 2) {
        if (pair[len / 2].from <= opcode)
            pair += len / 2;
    }
    return pair->from == opcode ? pair->to : NO_OPCODE;
}

Opcode gcn_e32_form(const Subtarget *st, Opcode opcode)
{
    /* gfx90a gave this one's 32-bit encoding to another instruction. */
    if (opcode == AMDGPU_V_MUL_LEGACY_F32_e64 && AMDGPU_HAS(st, gfx90a_insts))
        return NO_OPCODE;
    Opcode e32 = gcn_form(opcode, GCN_FORM_E32);
    return e32 && gcn_is_encodable(st, e32) ? e32 : NO_OPCODE;
}

const GcnImageInfo *gcn_image_info(Opcode opcode)
{
    uint16_t row = gcn_facts(opcode)->image;
    return row ? &amdgpu_images[row] : nullptr;
}

unsigned gcn_max_nsa_operands(const Subtarget *st, bool has_sampler)
{
    switch (amdgpu_generation(st)) {
    case GEN_GFX10:
        return AMDGPU_HAS(st, gfx10_3_insts) ? 13 : 5;
    case GEN_GFX11:
        return 5;
    case GEN_GFX12:
        return has_sampler ? 4 : 5;
    default:
        return 0;
    }
}

bool gcn_is_packed_f32_math(Opcode opcode)
{
    return opcode == AMDGPU_V_PK_ADD_F32 || opcode == AMDGPU_V_PK_ADD_F32_gfx12 ||
           opcode == AMDGPU_V_PK_MUL_F32 || opcode == AMDGPU_V_PK_MUL_F32_gfx12 ||
           opcode == AMDGPU_V_PK_FMA_F32 || opcode == AMDGPU_V_PK_FMA_F32_gfx12;
}

bool gcn_sopk_is_unsigned(Opcode opcode)
{
    switch (opcode) {
    case AMDGPU_S_CMPK_EQ_U32:
    case AMDGPU_S_CMPK_GE_U32:
    case AMDGPU_S_CMPK_GT_U32:
    case AMDGPU_S_CMPK_LE_U32:
    case AMDGPU_S_CMPK_LG_U32:
    case AMDGPU_S_CMPK_LT_U32:
    case AMDGPU_S_GETREG_B32:
    case AMDGPU_S_GETREG_B32_const:
        return true;
    default:
        return false;
    }
}

bool gcn_supports_scale_offset(const InstrDesc *desc)
{
    if (desc->target_flags & GCN_SMRD)
        return !gcn_has_trait(desc->opcode, GCN_TRAIT_SMEM_BUFFER);
    /* What gets scaled is a VGPR offset from some base; scratch always has a base. */
    return (desc->target_flags & GCN_FLAT) && gcn_has_operand(desc->opcode, GCN_NAME_vaddr) &&
           ((desc->target_flags & GCN_FLAT_SCRATCH) ||
            gcn_has_operand(desc->opcode, GCN_NAME_saddr));
}
