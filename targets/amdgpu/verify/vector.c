/* Rules for the SDWA and DPP encodings, and for vector opcodes with demands of their own. */
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/verify/rules.h"

static const char *check_sdwa_sources(const Instr *instr)
{
    static const GcnName selectors[] = {GCN_NAME_src0_sel, GCN_NAME_src1_sel, GCN_NAME_dst_sel};
    static const GcnName values[] = {GCN_NAME_vdst, GCN_NAME_src0, GCN_NAME_src1, GCN_NAME_src2};
    const Func *fn = instr_func(instr);
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        if ((uint64_t)gcn_imm(instr, selectors[i]) > GCN_SDWA_DWORD)
            return "Invalid SDWA selection";
    }
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const Operand *op = gcn_operand(instr, values[i]);
        if (!op || (operand_is_reg(op) && (gcn_reg_files(fn, op->reg) & GCN_VGPR)))
            continue;
        if (!AMDGPU_HAS(fn->st, sdwa_scalar))
            return "Only VGPRs allowed as operands in SDWA instructions on VI";
        if (!operand_is_reg(op))
            return "Only reg allowed as operands in SDWA instructions on GFX9+";
    }
    return nullptr;
}

static const char *check_sdwa_modifiers(const Instr *instr)
{
    const Subtarget *st = instr_subtarget(instr);
    if (gcn_imm(instr, GCN_NAME_omod) && !AMDGPU_HAS(st, sdwa_omod))
        return "OMod not allowed in SDWA instructions on VI";

    Opcode opcode = instr->opcode;
    bool reads_8_bit_float =
        opcode == AMDGPU_V_CVT_F32_FP8_sdwa || opcode == AMDGPU_V_CVT_PK_F32_FP8_sdwa ||
        opcode == AMDGPU_V_CVT_F32_BF8_sdwa || opcode == AMDGPU_V_CVT_PK_F32_BF8_sdwa;
    if (reads_8_bit_float &&
        (gcn_imm(instr, GCN_NAME_src0_modifiers) & (GCN_MOD_SEXT | GCN_MOD_ABS | GCN_MOD_NEG)))
        return "sext, abs and neg are not allowed on this instruction";

    /* Compares have no omod, and write sdst or VCC; only their clamp can be wrong. */
    bool is_compare =
        opcode_desc(st, gcn_form(opcode, GCN_FORM_WITHOUT_SDWA))->target_flags & GCN_VOPC;
    if (is_compare && gcn_imm(instr, GCN_NAME_clamp) && !AMDGPU_HAS(st, sdwa_out_mods_vopc))
        return "Clamp not allowed in VOPC SDWA instructions on VI";
    return nullptr;
}

/* The bits that the result leaves alone come from an implicit use tied to it. */
static const char *check_sdwa_preserve(const Instr *instr)
{
    const Operand *dst = gcn_operand(instr, GCN_NAME_vdst);
    if (!dst || gcn_imm(instr, GCN_NAME_dst_unused) != GCN_SDWA_UNUSED_PRESERVE)
        return nullptr;
    const Operand *kept = operand_tied_partner(dst);
    if (!kept)
        return "Dst register should have tied register";
    if (!kept->is_implicit || kept->is_def)
        return "Dst register should be tied to implicit use of preserved register";
    if (reg_is_physical(kept->reg) && kept->reg != dst->reg)
        return "Dst register should use same physical register as preserved";
    return nullptr;
}

const char *gcn_verify_sdwa(const Instr *instr)
{
    if (!AMDGPU_HAS(instr_subtarget(instr), sdwa))
        return "SDWA is not supported on this target";
    const char *fault = check_sdwa_sources(instr);
    if (!fault)
        fault = check_sdwa_modifiers(instr);
    return fault ? fault : check_sdwa_preserve(instr);
}

typedef enum {
    DPP_INVALID,
    DPP_WITHIN_ROW,
    DPP_WAVE_SHIFT,
    DPP_BROADCAST,
    DPP_ROW_SHARE, /* row_newbcast on gfx90a */
    DPP_ROW_XMASK,
} DppPattern;

static DppPattern dpp_pattern(uint32_t control)
{
    uint32_t amount = control % 16;
    switch (control / 16) {
    case 0x10: /* row_shl */
    case 0x11: /* row_shr */
    case 0x12: /* row_ror */
        return amount ? DPP_WITHIN_ROW : DPP_INVALID;
    case 0x13:
        return amount % 4 ? DPP_INVALID : DPP_WAVE_SHIFT;
    case 0x14:
        if (amount >= 4)
            return DPP_INVALID;
        return amount < 2 ? DPP_WITHIN_ROW : DPP_BROADCAST;
    case 0x15:
        return DPP_ROW_SHARE;
    case 0x16:
        return DPP_ROW_XMASK;
    default: /* quad_perm */
        return control < 0x100 ? DPP_WITHIN_ROW : DPP_INVALID;
    }
}

static bool runs_on_double_precision_alu(const Instr *instr)
{
    static const GcnName values[] = {GCN_NAME_vdst, GCN_NAME_src0, GCN_NAME_src1, GCN_NAME_src2};
    const Subtarget *st = instr_subtarget(instr);
    if (!AMDGPU_HAS(st, dpp_64bit))
        return false;
    switch (instr->opcode) {
    case AMDGPU_V_MOV_B64_DPP_PSEUDO: /* split in two where that is needed */
        return false;
    case AMDGPU_V_MAD_U32_e64_dpp:
    case AMDGPU_V_MAD_U32_e64_dpp_gfx1250:
    case AMDGPU_V_MUL_HI_I32_e64_dpp:
    case AMDGPU_V_MUL_HI_I32_e64_dpp_gfx1250:
    case AMDGPU_V_MUL_HI_U32_e64_dpp:
    case AMDGPU_V_MUL_HI_U32_e64_dpp_gfx1250:
    case AMDGPU_V_MUL_LO_U32_e64_dpp:
    case AMDGPU_V_MUL_LO_U32_e64_dpp_gfx1250:
        return AMDGPU_HAS(st, gfx1250_insts);
    default:
        break;
    }
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const Operand *op = gcn_operand(instr, values[i]);
        const RegClass *rc = op ? desc_operand_class(st, instr->desc, op->position) : nullptr;
        if (rc == GCN_CLASS(VReg_64) || rc == GCN_CLASS(VReg_64_Align2))
            return true;
    }
    return false;
}

const char *gcn_verify_dpp(const Instr *instr)
{
    if (!gcn_has_operand(instr->opcode, GCN_NAME_dpp_ctrl))
        return nullptr;
    const Subtarget *st = instr_subtarget(instr);
    DppPattern pattern = dpp_pattern((uint32_t)gcn_imm(instr, GCN_NAME_dpp_ctrl));
    if (pattern == DPP_INVALID)
        return "Invalid dpp_ctrl value";
    if (amdgpu_generation(st) >= GEN_GFX10) {
        if (pattern == DPP_WAVE_SHIFT)
            return "Invalid dpp_ctrl value: wavefront shifts are not supported on GFX10+";
        if (pattern == DPP_BROADCAST)
            return "Invalid dpp_ctrl value: broadcasts are not supported on GFX10+";
    } else if (pattern == DPP_ROW_SHARE && !AMDGPU_HAS(st, gfx90a_insts)) {
        return "Invalid dpp_ctrl value: row_newbroadcast/row_share is not supported before "
               "GFX90A/GFX10";
    } else if (pattern == DPP_ROW_XMASK) {
        return "Invalid dpp_ctrl value: row_share and row_xmask are not supported before GFX10";
    }
    bool suits_any_alu = pattern == DPP_ROW_SHARE &&
                         (amdgpu_generation(st) == GEN_GFX12 || AMDGPU_HAS(st, gfx90a_insts));
    if (!suits_any_alu && runs_on_double_precision_alu(instr))
        return "Invalid dpp_ctrl value: DP ALU dpp only support row_newbcast";
    return nullptr;
}

static const char *check_div_scale(const Instr *instr)
{
    const Operand *scaled = gcn_operand(instr, GCN_NAME_src0);
    const Operand *divisor = gcn_operand(instr, GCN_NAME_src1);
    const Operand *dividend = gcn_operand(instr, GCN_NAME_src2);
    if (operand_is_reg(scaled) && operand_is_reg(divisor) && operand_is_reg(dividend) &&
        scaled->reg != divisor->reg && scaled->reg != dividend->reg)
        return "v_div_scale_{f32|f64} require src0 = src1 or src2";
    int64_t modifiers = gcn_imm(instr, GCN_NAME_src0_modifiers) |
                        gcn_imm(instr, GCN_NAME_src1_modifiers) |
                        gcn_imm(instr, GCN_NAME_src2_modifiers);
    return modifiers & GCN_MOD_ABS ? "ABS not allowed in VOP3B instructions" : nullptr;
}

static bool is_element_of(const Subtarget *st, const Operand *element, const Operand *tuple)
{
    if (!operand_is_reg(element) || !operand_is_use(tuple))
        return false;
    if (!reg_is_physical(element->reg))
        return element->subreg && element->reg == tuple->reg;
    return reg_is_physical(tuple->reg) && tuple->reg != element->reg &&
           reg_covers(st, tuple->reg, element->reg);
}

/* An indexed move names the first element of a tuple. The whole tuple follows the declared
 * operands: as a use, and before that as a tied def if it is written. */
static const char *check_indexed_move(const Instr *instr, bool writes_tuple)
{
    uint32_t declared = instr->desc->num_operands + instr->desc->num_implicit_uses;
    uint32_t tuple_use = declared + writes_tuple;
    if (tuple_use >= instr->num_ops)
        return "missing implicit register operands";
    const Operand *element = gcn_operand(instr, writes_tuple ? GCN_NAME_vdst : GCN_NAME_src0);
    if (writes_tuple && element->is_def)
        return "v_movreld_b32 vdst should be a use operand";
    if (writes_tuple &&
        (!instr->ops[declared].is_def || instr->ops[declared].tied != tuple_use + 1))
        return "movrel implicit operands should be tied";
    if (!is_element_of(instr_subtarget(instr), element, &instr->ops[tuple_use]))
        return "src0 should be subreg of implicit vector use";
    return nullptr;
}

const char *gcn_verify_vector_opcode(const Instr *instr)
{
    switch (instr->opcode) {
    case AMDGPU_V_DIV_SCALE_F32_e64:
    case AMDGPU_V_DIV_SCALE_F64_e64:
        return check_div_scale(instr);
    case AMDGPU_V_MOVRELS_B32_e32:
    case AMDGPU_V_MOVRELS_B32_e64:
        return check_indexed_move(instr, false);
    case AMDGPU_V_MOVRELD_B32_e32:
    case AMDGPU_V_MOVRELD_B32_e64:
        return check_indexed_move(instr, true);
    default:
        return nullptr;
    }
}

const char *gcn_verify_scalar_sources(const Instr *instr)
{
    const Func *fn = instr_func(instr);
    if (instr->opcode == AMDGPU_V_ACCVGPR_WRITE_B32_e64 && !AMDGPU_HAS(fn->st, gfx90a_insts) &&
        gcn_operand_in(fn, gcn_operand(instr, GCN_NAME_src0), GCN_SGPR))
        return "Invalid register class: v_accvgpr_write with an SGPR is not supported on this GPU";
    for (uint32_t i = 0; gcn_is(instr, GCN_PACKED) && i < instr->desc->num_operands; i++) {
        /* llc has no words for this one. */
        if (!gcn_packed_source_is_legal(instr, i, &instr->ops[i]))
            return fn->llc_compat ? "" : "packed FP32 instruction selects the high half of an SGPR";
    }
    return nullptr;
}
