#include "targets/amdgpu/literal_mad.h"

#include "gen/amdgpu/opcodes.h"

static const LiteralMad forms[] = {
    {AMDGPU_V_MAD_F32_e64, AMDGPU_V_MADAK_F32, AMDGPU_V_MADMK_F32},
    {AMDGPU_V_MAD_F16_e64, AMDGPU_V_MADAK_F16, AMDGPU_V_MADMK_F16},
    {AMDGPU_V_FMA_F64_e64, AMDGPU_V_FMAAK_F64, AMDGPU_V_FMAMK_F64},
    {AMDGPU_V_FMA_F32_e64, AMDGPU_V_FMAAK_F32, AMDGPU_V_FMAMK_F32},
    {AMDGPU_V_FMA_F16_e64, AMDGPU_V_FMAAK_F16, AMDGPU_V_FMAMK_F16},
    {AMDGPU_V_FMA_F16_gfx9_e64, AMDGPU_V_FMAAK_F16, AMDGPU_V_FMAMK_F16},
    {AMDGPU_V_FMA_F16_gfx9_t16_e64, AMDGPU_V_FMAAK_F16_t16, AMDGPU_V_FMAMK_F16_t16},
    {AMDGPU_V_FMA_F16_gfx9_fake16_e64, AMDGPU_V_FMAAK_F16_fake16, AMDGPU_V_FMAMK_F16_fake16},
};

const LiteralMad *gcn_literal_mad(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (forms[i].vop3 == opcode)
            return &forms[i];
    return nullptr;
}
