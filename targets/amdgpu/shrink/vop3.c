/* From the 64-bit VOP3 encoding to the 32-bit ones. Those have no modifiers, want a VGPR as their
 * second source, and use VCC for any carry or condition; in return the first source may be a
 * literal. */
#include "targets/amdgpu/shrink/shrink.h"

#include "lib/ir/commute.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/known_constant.h"
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/literal_mad.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/rewrite.h"

static const CommutePair any_pair = {ANY_OPERAND, ANY_OPERAND};

static bool commute_sources(Instr *instr)
{
    return instr->desc->flags & DESC_COMMUTABLE && instr_commute(instr, any_pair);
}

static bool in_upper_part(Reg reg, uint32_t class_id, uint32_t lower_class_id)
{
    return class_contains(&amdgpu_classes[class_id], reg) &&
           !class_contains(&amdgpu_classes[lower_class_id], reg);
}

/* A short 16-bit opcode spends the top bit of a register's number on choosing its half. */
static bool registers_fit_true16(const Instr *instr)
{
    for (uint32_t i = 0; i < instr->desc->num_operands; i++) {
        const Operand *op = &instr->ops[i];
        if (operand_is_reg(op) &&
            (in_upper_part(op->reg, AMDGPU_CLASS_VGPR_32, AMDGPU_CLASS_VGPR_32_Lo128) ||
             in_upper_part(op->reg, AMDGPU_CLASS_VGPR_16, AMDGPU_CLASS_VGPR_16_Lo128))) {
            REMARK(instr, "refused-class", "a short 16-bit form cannot name %s",
                   reg_text(instr_func(instr), op->reg, 0));
            return false;
        }
    }
    return true;
}

static bool is_vgpr(const Operand *op)
{
    return gcn_operand_in(instr_func(operand_instr(op)), op, GCN_VGPR);
}

static void copy_extra_operands(Instr *to, const Instr *from)
{
    for (uint32_t i = first_extra_operand(from); i < from->num_ops; i++)
        if (from->ops[i].is_implicit || from->ops[i].kind == OPERAND_REG_MASK)
            instr_add_operand(to, from->ops[i]);
}

/* These two only give the reason, and return false. */
static bool put_off(const Instr *instr)
{
    REMARK(instr, "refused-early", "on this CPU, shrinking waits for register allocation");
    return false;
}

static bool refuse_operands(const Instr *instr)
{
    REMARK(instr, gcn_has_any_modifier(instr) ? "refused-modifiers" : "refused-class",
           "the short form takes no modifiers, and only VGPRs after its first source");
    return false;
}

static bool shrink_multiply_add(Instr *instr, const LiteralMad *forms)
{
    const Operand *a = gcn_operand(instr, GCN_NAME_src0), *b = gcn_operand(instr, GCN_NAME_src1);
    const Operand *addend = gcn_operand(instr, GCN_NAME_src2);
    if (!AMDGPU_HAS(instr_subtarget(instr), vop3_literal) ||
        !(is_literal(a) || is_literal(b) || is_literal(addend)))
        return false;
    if (!is_allocated(instr))
        return put_off(instr);
    /* The second factor is the literal, or else a VGPR; the factors swap if that helps. */
    bool adds_literal = is_literal(addend);
    bool (*fits_second)(const Operand *) = adds_literal ? is_vgpr : is_literal;
    Opcode shorter = adds_literal ? forms->with_addend : forms->with_factor;
    if (gcn_has_any_modifier(instr) || !(adds_literal || is_vgpr(addend)) ||
        !(fits_second(a) || fits_second(b)))
        return refuse_operands(instr);
    if (gcn_has_trait(shorter, GCN_TRAIT_TRUE16) && !registers_fit_true16(instr))
        return false;
    if (fits_second(b)) {
        gcn_remove_modifiers(instr);
        become(instr, shorter);
        return true;
    }
    Instr *swapped = instr_build(instr->block, instr, shorter, instr);
    swapped->flags = instr->flags;
    instr_add_operand(swapped, def_operand(instr->ops[0].reg, 0));
    instr_add_operand(swapped, *b);
    instr_add_operand(swapped, *a);
    instr_add_operand(swapped, *addend);
    copy_extra_operands(swapped, instr);
    remark_shrunk(instr, swapped->opcode);
    instr_erase(instr);
    return true;
}

/* From gfx10.3 on, an unread carry can go to the null register and free an SGPR. */
static bool discard_unread_carry(Instr *instr)
{
    const Func *fn = instr_func(instr);
    Operand *carry = gcn_operand(instr, GCN_NAME_sdst);
    if (!AMDGPU_HAS(fn->st, gfx10_3_insts) || !carry || !operand_is_vreg(carry) ||
        reg_first_real_use(fn, carry->reg))
        return false;
    REMARK(instr, "discarded-result", "nothing reads %s", reg_text(fn, carry->reg, carry->subreg));
    operand_set_reg(carry, amdgpu_is_wave32(fn->st) ? AMDGPU_SGPR_NULL : AMDGPU_SGPR_NULL64);
    carry->subreg = 0;
    return true;
}

static Reg vcc_of(const Instr *instr)
{
    return amdgpu_is_wave32(instr_subtarget(instr)) ? AMDGPU_VCC_LO : AMDGPU_VCC;
}

/* A virtual register gets a hint, so that it may be VCC next time. */
static bool is_vcc_or_hint(const Instr *instr, const Operand *op)
{
    if (operand_is_reg(op) && op->reg == vcc_of(instr))
        return true;
    if (operand_is_vreg(op))
        hint_register(instr, op->reg, vcc_of(instr));
    else
        REMARK(instr, "refused-class", "the 32-bit form has VCC as operand %u", op->position);
    return false;
}

static bool lane_masks_are_vcc(const Instr *instr, Opcode e32)
{
    bool is_compare = opcode_desc(instr_subtarget(instr), e32)->target_flags & GCN_VOPC;
    if (is_compare && operand_is_reg(&instr->ops[0]) && !is_vcc_or_hint(instr, &instr->ops[0]))
        return false;
    const Operand *mask_out = gcn_operand(instr, GCN_NAME_sdst);
    const Operand *mask_in =
        mask_out || e32 == AMDGPU_V_CNDMASK_B32_e32 ? gcn_operand(instr, GCN_NAME_src2) : nullptr;
    bool out_is_vcc = !mask_out || is_vcc_or_hint(instr, mask_out);
    bool in_is_vcc = !mask_in || is_vcc_or_hint(instr, mask_in);
    return out_is_vcc && in_is_vcc;
}

static bool fold_into_first_source(Instr *instr, RegVec *folded)
{
    const Func *fn = instr_func(instr);
    Operand *source = gcn_operand(instr, GCN_NAME_src0), constant;
    Instr *move =
        source && operand_is_vreg(source) ? gcn_constant_read_by(source, &constant) : nullptr;
    if (!move)
        return false;
    Reg reg = source->reg;
    GcnLegality legality = gcn_check_operand(instr, source->position, &constant);
    if (legality != GCN_LEGAL) {
        REMARK(instr,
               legality == GCN_ILLEGAL_CONSTANT_BUS ? "refused-constant-bus" : "refused-literal",
               "the constant in %s cannot be the first source of %.*s",
               reg_text(fn, reg, source->subreg), STR_ARG(instr->desc->name));
        return false;
    }
    REMARK(instr, "folded", "%s is the constant from line %u", reg_text(fn, reg, source->subreg),
           instr_line(move));
    operand_replace(source, constant);
    VEC_PUSH(fn->arena, folded, reg);
    return true;
}

static void fold_constant(Instr *instr, RegVec *folded)
{
    if (!fold_into_first_source(instr, folded) && commute_sources(instr) &&
        !fold_into_first_source(instr, folded))
        commute_sources(instr);
}

static Instr *replace_with_e32(Instr *instr, Opcode e32)
{
    Instr *shrunk = gcn_build_e32(instr, e32);
    copy_extra_operands(shrunk, instr);
    const Operand *mask_out = gcn_operand(instr, GCN_NAME_sdst);
    if (mask_out && mask_out->is_dead)
        instr_mark_def_dead(shrunk, vcc_of(instr));
    remark_shrunk(instr, shrunk->opcode);
    instr_erase(instr);
    return shrunk;
}

/* Where VOP3 takes literals itself, shrinking early gains nothing and only ties the allocator's
 * hands. A 64-bit literal still needs the short form. */
static bool waits_for_allocation(const Instr *instr)
{
    const Subtarget *st = instr_subtarget(instr);
    return !is_allocated(instr) && AMDGPU_HAS(st, vop3_literal) &&
           (!AMDGPU_HAS(st, 64_bit_literals) || gcn_has_trait(instr->opcode, GCN_TRAIT_TRUE16));
}

bool shrink_vop3(Instr *instr, RegVec *folded)
{
    const Subtarget *st = instr_subtarget(instr);
    if (instr->bundled_with_next)
        return false;
    const LiteralMad *mad =
        gcn_has_operand(instr->opcode, GCN_NAME_src2) ? gcn_literal_mad(instr->opcode) : nullptr;
    if (mad && (instr->opcode != AMDGPU_V_FMA_F64_e64 || AMDGPU_HAS(st, gfx1250_insts)))
        return shrink_multiply_add(instr, mad);

    bool changed = discard_unread_carry(instr);
    Opcode e32 = gcn_e32_form(st, instr->opcode);
    if (!e32)
        return changed;
    /* As in llc, sources that were swapped in vain stay swapped. */
    if (!gcn_can_shrink(instr)) {
        bool commuted = commute_sources(instr);
        changed |= commuted;
        e32 = commuted ? gcn_e32_form(st, instr->opcode) : NO_OPCODE;
        if (!e32 || !gcn_can_shrink(instr)) {
            refuse_operands(instr);
            return changed;
        }
    }
    if (!lane_masks_are_vcc(instr, e32))
        return changed;
    if (waits_for_allocation(instr))
        return put_off(instr) || changed;
    if (gcn_has_trait(instr->opcode, GCN_TRAIT_TRUE16) && AMDGPU_HAS(st, true16) &&
        !registers_fit_true16(instr))
        return changed;
    fold_constant(replace_with_e32(instr, e32), folded);
    return true;
}
