#include "targets/amdgpu/legality.h"

#include "lib/ir/phys_regs.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"

unsigned gcn_constant_bus_limit(const Subtarget *st, Opcode opcode)
{
    if (amdgpu_generation(st) < GEN_GFX10)
        return 1;
    switch (opcode) {
    case AMDGPU_V_ASHR_I64_e64:
    case AMDGPU_V_ASHRREV_I64_e64:
    case AMDGPU_V_ASHRREV_I64_gfx10:
    case AMDGPU_V_ASHRREV_I64_e64_gfx11:
    case AMDGPU_V_ASHRREV_I64_e64_gfx12:
    case AMDGPU_V_LSHL_B64_e64:
    case AMDGPU_V_LSHLREV_B64_e64:
    case AMDGPU_V_LSHLREV_B64_gfx10:
    case AMDGPU_V_LSHLREV_B64_e64_gfx11:
    case AMDGPU_V_LSHLREV_B64_e32_gfx12:
    case AMDGPU_V_LSHLREV_B64_e64_gfx12:
    case AMDGPU_V_LSHR_B64_e64:
    case AMDGPU_V_LSHRREV_B64_e64:
    case AMDGPU_V_LSHRREV_B64_gfx10:
    case AMDGPU_V_LSHRREV_B64_e64_gfx11:
    case AMDGPU_V_LSHRREV_B64_e64_gfx12:
        return 1;
    default:
        return 2;
    }
}

static bool reg_uses_constant_bus(const Func *fn, const Operand *op)
{
    Reg reg = op->reg;
    if (reg_is_virtual(reg))
        return gcn_is_sgpr(fn, reg);
    if (op->is_implicit)
        return reg == AMDGPU_VCC || reg == AMDGPU_VCC_LO || reg == AMDGPU_M0;
    if (reg == AMDGPU_SGPR_NULL || reg == AMDGPU_SGPR_NULL64)
        return false;
    return class_contains(GCN_CLASS(SReg_32), reg) || class_contains(GCN_CLASS(SReg_64), reg);
}

bool gcn_uses_constant_bus(const Instr *instr, uint32_t position, const Operand *op)
{
    const Func *fn = instr_func(instr);
    return operand_is_reg(op) ? reg_uses_constant_bus(fn, op)
                              : !gcn_is_inline_at(fn->st, instr->desc, position, op);
}

bool gcn_packed_source_is_legal(const Instr *instr, uint32_t position, const Operand *op)
{
    const Func *fn = instr_func(instr);
    if (!gcn_is_packed_f32_math(instr->opcode) || amdgpu_generation(fn->st) < GEN_GFX12 ||
        !gcn_operand_in(fn, op, GCN_SGPR) ||
        !gcn_type_is_source(gcn_operand_type(instr->desc, position)))
        return true;
    const Operand *modifiers = &instr->ops[position - 1];
    return !operand_is_imm(modifiers) || !(modifiers->imm & (GCN_MOD_OP_SEL | GCN_MOD_OP_SEL_HI));
}

bool gcn_misreads_scratch_base_hi(const Instr *instr)
{
    const Func *fn = instr_func(instr);
    if (!gcn_is(instr, GCN_SALU) || !AMDGPU_HAS(fn->st, gfx1250_insts))
        return false;
    if (instr->opcode == AMDGPU_S_BITCMP0_B64 || instr->opcode == AMDGPU_S_BITCMP1_B64)
        return true;
    const Operand *dst = gcn_operand(instr, GCN_NAME_sdst);
    const RegClass *rc = dst && operand_is_reg(dst) ? gcn_reg_class(fn, dst->reg) : nullptr;
    return rc && rc->size == 64;
}

static bool class_can_fit(const Func *fn, const Operand *op, const RegClass *wanted)
{
    if (!reg_is_virtual(op->reg))
        return class_contains(wanted, op->reg);
    const RegClass *rc = vreg_class(fn, op->reg);
    if (!rc || !op->subreg)
        return class_common_subclass(fn->st, wanted, rc);
    const RegClass *widest = class_largest_legal_super(fn, rc);
    return widest && class_matching_super(fn->st, widest, wanted, op->subreg);
}

static bool differs_in_file(const Func *fn, const Operand *other, bool is_agpr)
{
    return other && operand_is_reg(other) && gcn_is_agpr(fn, other->reg) != is_agpr;
}

/* A memory instruction has one bit that puts all its data and result in AGPRs. */
static bool splits_memory_data(const Instr *instr, uint32_t position, bool is_agpr)
{
    const Func *fn = instr_func(instr);
    const Operand *data =
        gcn_operand(instr, gcn_is(instr, GCN_DS) ? GCN_NAME_data0 : GCN_NAME_vdata);
    if (!data)
        return false;
    const Operand *dst = gcn_operand(instr, GCN_NAME_vdst);
    if (position != data->position)
        return dst && position == dst->position && differs_in_file(fn, data, is_agpr);
    return differs_in_file(fn, dst, is_agpr) ||
           differs_in_file(fn, gcn_operand(instr, GCN_NAME_data1), is_agpr);
}

bool gcn_reg_is_legal(const Instr *instr, uint32_t position, const Operand *op)
{
    const Func *fn = instr_func(instr);
    const Subtarget *st = fn->st;
    const RegClass *wanted = desc_operand_class(st, instr->desc, position);
    if (!wanted)
        return gcn_operand_type(instr->desc, position) == OPERAND_TYPE_UNKNOWN;
    if (!class_can_fit(fn, op, wanted) || !gcn_packed_source_is_legal(instr, position, op))
        return false;

    GcnFiles files = gcn_reg_files(fn, op->reg);
    if (files == GCN_AGPR && !AMDGPU_HAS(st, mai_insts))
        return false;
    if (!AMDGPU_HAS(st, gfx90a_insts)) {
        bool is_memory = (instr->desc->flags & (DESC_MAY_LOAD | DESC_MAY_STORE)) ||
                         gcn_is(instr, GCN_DS | GCN_MIMG);
        if (files == GCN_AGPR && is_memory)
            return false;
        if (files == GCN_SGPR && instr->opcode == AMDGPU_V_ACCVGPR_WRITE_B32_e64)
            return false;
    }
    if (op->reg == AMDGPU_SRC_FLAT_SCRATCH_BASE_HI && gcn_misreads_scratch_base_hi(instr))
        return false;
    return !splits_memory_data(instr, position, files == GCN_AGPR);
}

/* Whether the bus can carry `op` besides the other operands. Equal values share a slot. */
static GcnLegality check_constant_bus(const Instr *instr, uint32_t position, const Operand *op)
{
    const Func *fn = instr_func(instr);
    unsigned max_literals = !gcn_is(instr, GCN_VOP3) || AMDGPU_HAS(fn->st, vop3_literal);
    unsigned literals = !operand_is_reg(op);
    if (literals > max_literals)
        return GCN_ILLEGAL_LITERAL;

    unsigned limit = gcn_constant_bus_limit(fn->st, instr->opcode), used = 1;
    const Operand *slots[2] = {op};
    FOR_EACH_OPERAND(other, instr) {
        bool is_reg = operand_is_reg(other);
        if (other->position == position || other->is_def ||
            (!is_reg && !gcn_type_is_source(gcn_operand_type(instr->desc, other->position))) ||
            !gcn_uses_constant_bus(instr, other->position, other))
            continue;
        if (operands_identical(other, slots[0]) ||
            (slots[1] && operands_identical(other, slots[1])))
            continue;
        if (!is_reg && ++literals > max_literals)
            return GCN_ILLEGAL_LITERAL;
        if (used == limit)
            return GCN_ILLEGAL_CONSTANT_BUS;
        slots[used++] = other;
    }
    return GCN_LEGAL;
}

/* A scalar instruction has one literal word. Frame indices may yet need it, whatever their value.
 */
static bool scalar_literal_is_taken(const Instr *instr, uint32_t position, const Operand *literal)
{
    FOR_EACH_OPERAND(other, instr) {
        if (other->position == position || operand_is_reg(other) || other->kind == OPERAND_REG_MASK)
            continue;
        if (other->kind == OPERAND_FRAME_INDEX ||
            (!gcn_operand_is_inline(other) && !operands_identical(other, literal)))
            return true;
    }
    return false;
}

/* A 32-bit literal is the high half of a double, and the low half of anything else. */
static bool wide_literal_fits(const Instr *instr, unsigned type, int64_t value)
{
    const Subtarget *st = instr_subtarget(instr);
    bool is_double = type == GCN_TYPE_LITERAL_F64;
    if (!is_double && type != GCN_TYPE_LITERAL_I64 && type != GCN_TYPE_LITERAL_V2I32 &&
        type != GCN_TYPE_LITERAL_V2F32)
        return true;
    if (gcn_is_inline64(st, (uint64_t)value))
        return true;
    if (is_double ? (uint32_t)value != 0 : value < INT32_MIN || value > UINT32_MAX)
        return AMDGPU_HAS(st, 64_bit_literals) &&
               gcn_has_trait(instr->opcode, GCN_TRAIT_FOUR_BYTES);
    /* The tables do not say whether the opcode extends with zeros or with the sign. */
    return is_double || (int32_t)value >= 0;
}

static bool is_scalar_f16_transcendental(Opcode opcode)
{
    return opcode == AMDGPU_V_S_EXP_F16_e64 || opcode == AMDGPU_V_S_LOG_F16_e64 ||
           opcode == AMDGPU_V_S_RCP_F16_e64 || opcode == AMDGPU_V_S_RSQ_F16_e64 ||
           opcode == AMDGPU_V_S_SQRT_F16_e64;
}

static GcnLegality check_constant(const Instr *instr, uint32_t position, const Operand *op)
{
    const Subtarget *st = instr_subtarget(instr);
    if (gcn_is_inline_at(st, instr->desc, position, op)) {
        if (amdgpu_generation(st) == GEN_GFX12 && is_scalar_f16_transcendental(instr->opcode))
            return GCN_ILLEGAL_LITERAL;
    } else if (gcn_is(instr, GCN_SALU) && scalar_literal_is_taken(instr, position, op)) {
        return GCN_ILLEGAL_LITERAL;
    }
    unsigned type = gcn_operand_type(instr->desc, position);
    if (operand_is_imm(op) && !wide_literal_fits(instr, type, op->imm))
        return GCN_ILLEGAL_LITERAL;
    if (!desc_operand_class(st, instr->desc, position) ||
        gcn_encoding_takes(st, instr->desc, position, op))
        return GCN_LEGAL;
    return gcn_type_is_source(type) ? GCN_ILLEGAL_LITERAL : GCN_ILLEGAL_CLASS;
}

GcnLegality gcn_check_operand(const Instr *instr, uint32_t position, const Operand *op)
{
    if (gcn_is(instr, GCN_VALU) && gcn_uses_constant_bus(instr, position, op)) {
        GcnLegality bus = check_constant_bus(instr, position, op);
        if (bus != GCN_LEGAL)
            return bus;
    }
    if (!operand_is_reg(op))
        return check_constant(instr, position, op);
    return gcn_reg_is_legal(instr, position, op) ? GCN_LEGAL : GCN_ILLEGAL_CLASS;
}
