/* Which of AMDGPU's rules apply to an instruction. Only the first fault is reported, so the order
 * is llc's. */
#include "gen/amdgpu/class_types.h"
#include "lib/ir/effects.h"
#include "lib/verify/hooks.h"
#include "targets/amdgpu/target.h"
#include "targets/amdgpu/verify/rules.h"

static const char *check_copy(const Instr *copy)
{
    const Func *fn = instr_func(copy);
    /* In SSA form such copies are still waiting for si-fix-sgpr-copies. */
    if (func_has(fn, PROPERTY_SSA) || !gcn_operand_in(fn, &copy->ops[0], GCN_SGPR) ||
        !operand_is_reg(&copy->ops[1]) || !gcn_is_vgpr_or_agpr(fn, copy->ops[1].reg))
        return nullptr;
    return "illegal copy from vector register to SGPR";
}

static bool ignores_exec(const Instr *instr)
{
    if (!gcn_is(instr, GCN_VALU))
        return gcn_is(instr, GCN_SALU | GCN_SMRD) || (instr->desc->flags & DESC_GENERIC);
    return instr->opcode == AMDGPU_V_READLANE_B32 || instr->opcode == AMDGPU_V_WRITELANE_B32 ||
           instr->opcode == AMDGPU_SI_RESTORE_S32_FROM_VGPR ||
           instr->opcode == AMDGPU_SI_SPILL_S32_TO_VGPR;
}

static const char *check_reads_exec(const Instr *instr)
{
    if (ignores_exec(instr))
        return nullptr;
    for (uint32_t i = instr->num_ops; i-- > instr->desc->num_operands;) {
        const Operand *op = &instr->ops[i];
        if (operand_is_use(op) && op->reg == AMDGPU_EXEC)
            return nullptr;
    }
    return "VALU instruction does not implicitly read exec mask";
}

static const char *check_wave_address(const Instr *instr)
{
    if (instr->opcode != AMDGPU_G_AMDGPU_WAVE_ADDRESS ||
        (operand_is_reg(&instr->ops[1]) && !reg_is_virtual(instr->ops[1].reg)))
        return nullptr;
    return "pseudo expects only physical SGPRs";
}

typedef struct {
    GcnFlags applies_to; /* 0 for every instruction */
    const char *(*check)(const Instr *instr);
} Rule;

static const Rule rules[] = {
    {GCN_IMAGE, gcn_verify_image_memory},
    {0, gcn_verify_operands},
    {GCN_SDWA, gcn_verify_sdwa},
    {GCN_IMAGE, gcn_verify_image_result},
    {GCN_VALU, gcn_verify_constant_bus},
    {GCN_VALU, gcn_verify_vector_opcode},
    {GCN_SOP2 | GCN_SOPC, gcn_verify_scalar_literals},
    {GCN_SOPK, gcn_verify_sopk},
    {0, check_reads_exec},
    {GCN_SMRD | GCN_FLAT | GCN_DS, gcn_verify_addressing},
    {GCN_IMAGE, gcn_verify_image_address},
    {GCN_VALU, gcn_verify_dpp},
    {0, gcn_verify_memory_data},
    {GCN_GWS | GCN_MIMG, gcn_verify_even_operand},
    {GCN_VALU, gcn_verify_scalar_sources},
    {0, check_wave_address},
    {GCN_VMEM | GCN_SMRD | GCN_TENSOR_CNT, gcn_verify_scale_offset},
    {GCN_SALU, gcn_verify_scratch_base},
};

static const char *check_instr(const Instr *instr)
{
    if (instr->opcode < COMMON_OPCODES_COUNT)
        return instr_is_copy(instr) ? check_copy(instr) : nullptr;
    /* Unrolled, the table costs what a chain of tests would. */
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].applies_to && !gcn_is(instr, rules[i].applies_to))
            continue;
        const char *fault = rules[i].check(instr);
        if (fault)
            return fault;
    }
    return nullptr;
}

static CallFrameOpcodes call_frame_opcodes(const Subtarget *)
{
    return (CallFrameOpcodes){.open = AMDGPU_ADJCALLSTACKUP, .close = AMDGPU_ADJCALLSTACKDOWN};
}

const VerifyHooks amdgpu_verify_hooks = {
    .check_instr = check_instr,
    .call_frame_opcodes = call_frame_opcodes,
    .class_types = amdgpu_class_types,
    .num_class_types = AMDGPU_CLASS_TYPES_COUNT,
    .vector_index_bits = 32,
    .stack_grows_up = true,
};
