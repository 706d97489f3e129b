/* Rules for the kind and class of each operand, and for how many constants one instruction reads.
 */
#include "lib/support/bits.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/verify/rules.h"

static bool takes_registers(unsigned type)
{
    return type != OPERAND_TYPE_IMMEDIATE && type != GCN_TYPE_SPLIT_BARRIER &&
           type != GCN_TYPE_KIMM32 && type != GCN_TYPE_KIMM64 && type != GCN_TYPE_INLINE_PAIR;
}

static const char *check_kind(const Operand *op, unsigned type)
{
    static const char illegal_immediate[] = "Illegal immediate value for operand.";
    if (op->kind == OPERAND_FP_CONSTANT)
        return "FPImm Machine Operands are not supported. ISel should bitcast all fp values to "
               "integers.";
    if (type == OPERAND_TYPE_REGISTER)
        return operand_is_imm(op) || op->kind == OPERAND_GLOBAL ? illegal_immediate : nullptr;
    if (type == GCN_TYPE_SPLIT_BARRIER)
        return gcn_operand_is_inline(op) ? nullptr : "Expected inline constant for operand.";
    if (!takes_registers(type)) {
        bool is_number = operand_is_imm(op) || op->kind == OPERAND_FRAME_INDEX;
        return is_number ? nullptr : "Expected immediate, but got non-immediate";
    }
    if (operand_is_reg(op) || type == GCN_TYPE_KIMM16 || !gcn_type_is_source(type) ||
        gcn_type_takes_literal(type))
        return nullptr;
    return gcn_operand_is_inline(op) ? nullptr : illegal_immediate;
}

static bool is_aligned(const Func *fn, const Operand *op)
{
    const Subtarget *st = fn->st;
    const RegClass *rc = gcn_reg_class(fn, op->reg);
    if (!(gcn_class_files(rc) & GCN_VGPR_OR_AGPR))
        return true;
    const RegClass *part = op->subreg ? class_of_subreg(st, rc, op->subreg) : nullptr;
    if (!part)
        return gcn_class_is_aligned(st, rc);
    const RegClass *holder = class_matching_super(st, rc, part, op->subreg);
    return holder && class_includes(holder, rc) && gcn_class_is_aligned(st, part);
}

const char *gcn_verify_operands(const Instr *instr)
{
    const Func *fn = instr_func(instr);
    const InstrDesc *desc = instr->desc;
    bool needs_alignment =
        AMDGPU_HAS(fn->st, vgpr_align2) && instr->opcode != AMDGPU_AV_MOV_B64_IMM_PSEUDO;
    for (uint32_t i = 0; i < desc->num_operands; i++) {
        const Operand *op = &instr->ops[i];
        unsigned type = desc->operands[i].type;
        if (operand_is_imm(op) ? type == OPERAND_TYPE_IMMEDIATE || type == GCN_TYPE_MODIFIERS
                               : operand_is_vreg(op) && !needs_alignment && takes_registers(type))
            continue;
        const char *fault = check_kind(op, type);
        if (fault)
            return fault;
        if (!operand_is_reg(op) || op->reg == NO_REG ||
            (type >= OPERAND_TYPE_FIRST_GENERIC && type <= OPERAND_TYPE_LAST_GENERIC))
            continue;
        if (needs_alignment && !is_aligned(fn, op))
            return "Subtarget requires even aligned vector registers";
        const RegClass *wanted =
            reg_is_virtual(op->reg) ? nullptr : desc_operand_class(fn->st, desc, i);
        if (wanted && !class_contains(wanted, op->reg))
            return "Operand has incorrect register class.";
    }
    return nullptr;
}

enum {
    MAX_SOURCES = 4,
};

/* What an instruction reads over the constant bus. Unlike the test for a new operand, this counts
 * all parts of a virtual register as one, and lets frame indices go free. */
typedef struct {
    Reg sgprs[MAX_SOURCES];
    unsigned num_sgprs;
    const Operand *literal;
} BusReads;

static void note_sgpr(BusReads *reads, Reg reg)
{
    for (unsigned i = 0; i < reads->num_sgprs; i++) {
        if (reads->sgprs[i] == reg)
            return;
    }
    reads->sgprs[reads->num_sgprs++] = reg;
}

static bool reads_another_sgpr_implicitly(const Instr *instr, const BusReads *reads)
{
    for (uint32_t i = instr->desc->num_operands; i < instr->num_ops; i++) {
        const Operand *op = &instr->ops[i];
        if (!operand_is_use(op) ||
            (op->reg != AMDGPU_VCC && op->reg != AMDGPU_VCC_LO && op->reg != AMDGPU_VCC_HI &&
             op->reg != AMDGPU_M0 && op->reg != AMDGPU_FLAT_SCR))
            continue;
        for (unsigned known = 0; known < reads->num_sgprs; known++) {
            if (regs_overlap(instr_subtarget(instr), op->reg, reads->sgprs[known]))
                return false;
        }
        return true;
    }
    return false;
}

const char *gcn_verify_constant_bus(const Instr *instr)
{
    static const GcnName single[] = {GCN_NAME_src0, GCN_NAME_src1, GCN_NAME_src2};
    static const GcnName dual[MAX_SOURCES] = {GCN_NAME_src0X, GCN_NAME_vsrc1X, GCN_NAME_src0Y,
                                              GCN_NAME_vsrc1Y};
    const Subtarget *st = instr_subtarget(instr);
    const uint8_t *positions = gcn_facts(instr->opcode)->positions;
    bool is_dual = !positions[GCN_NAME_src0];
    /* This one takes its lane number from M0 for free, and has room for a literal besides. */
    bool writes_lane = instr->opcode == AMDGPU_V_WRITELANE_B32;

    BusReads reads = {.literal = gcn_operand(instr, GCN_NAME_imm)};
    for (size_t i = 0; i < (is_dual ? COUNT_OF(dual) : COUNT_OF(single)); i++) {
        unsigned place = positions[is_dual ? dual[i] : single[i]];
        const Operand *op = place ? &instr->ops[place - 1] : nullptr;
        if (!op || op->kind == OPERAND_FRAME_INDEX ||
            gcn_operand_in(instr_func(instr), op, GCN_VGPR) ||
            !gcn_uses_constant_bus(instr, op->position, op))
            continue;
        if (writes_lane && (!operand_is_reg(op) || op->reg == AMDGPU_M0))
            continue;
        if (operand_is_reg(op))
            note_sgpr(&reads, op->reg);
        else if (reads.literal && !operands_identical(op, reads.literal))
            return "VOP2/VOP3 instruction uses more than one literal";
        else
            reads.literal = op;
    }

    /* That leaves one implicit read at most, which every bus can carry. */
    if (!reads.num_sgprs && !reads.literal)
        return nullptr;
    unsigned limit = gcn_constant_bus_limit(st, instr->opcode);
    if (writes_lane)
        return reads.num_sgprs > limit ? "WRITELANE instruction violates constant bus restriction"
                                       : nullptr;
    if (reads.num_sgprs + (reads.literal != nullptr) +
            reads_another_sgpr_implicitly(instr, &reads) >
        limit)
        return "VOP* instruction violates constant bus restriction";
    if (reads.literal && gcn_is(instr, GCN_VOP3) && !AMDGPU_HAS(st, vop3_literal))
        return "VOP3 instruction uses literal";
    return nullptr;
}

static bool is_literal(const Operand *op)
{
    return op && !operand_is_reg(op) && op->kind != OPERAND_FRAME_INDEX &&
           !gcn_operand_is_inline(op);
}

const char *gcn_verify_scalar_literals(const Instr *instr)
{
    const Operand *src0 = gcn_operand(instr, GCN_NAME_src0);
    const Operand *src1 = gcn_operand(instr, GCN_NAME_src1);
    if (is_literal(src0) && is_literal(src1) && !operands_identical(src0, src1))
        return "SOP2/SOPC instruction requires too many immediate constants";
    return nullptr;
}

const char *gcn_verify_sopk(const Instr *instr)
{
    const Operand *field = gcn_operand(instr, GCN_NAME_simm16);
    if (!field)
        return nullptr;
    if (instr->desc->flags & DESC_BRANCH)
        return field->kind == OPERAND_BLOCK ? nullptr
                                            : "invalid branch target for SOPK instruction";
    int64_t value = gcn_imm(instr, GCN_NAME_simm16);
    bool fits = gcn_sopk_is_unsigned(instr->opcode) ? fits_unsigned((uint64_t)value, 16)
                                                    : fits_signed(value, 16);
    return fits ? nullptr : "invalid immediate for SOPK instruction";
}

const char *gcn_verify_scratch_base(const Instr *instr)
{
    if (!gcn_misreads_scratch_base_hi(instr))
        return nullptr;
    /* llc lets results of the narrower 64-bit classes pass. */
    const Operand *dst = gcn_operand(instr, GCN_NAME_sdst);
    if (dst && gcn_reg_class(instr_func(instr), dst->reg) != GCN_CLASS(SReg_64))
        return nullptr;
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_use(op) && op->reg == AMDGPU_SRC_FLAT_SCRATCH_BASE_HI)
            return "Instruction cannot read flat_scratch_base_hi";
    }
    return nullptr;
}
