/* Swapping src0 and src1. Subtractions, shifts and compares change to their reversed opcode. */
#include "lib/ir/commute.h"

#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/target.h"

static bool find_sources(const Instr *instr, CommutePair *pair)
{
    if (!(instr->desc->flags & DESC_COMMUTABLE))
        return false;
    const Operand *src0 = gcn_operand(instr, GCN_NAME_src0);
    const Operand *src1 = gcn_operand(instr, GCN_NAME_src1);
    return src0 && src1 && commute_pair_match(pair, src0->position, src1->position);
}

static bool is_movable(const Operand *op)
{
    return operand_is_reg(op) || operand_is_imm(op) || op->kind == OPERAND_FRAME_INDEX ||
           op->kind == OPERAND_GLOBAL;
}

/* src0 takes whatever constant src1 does, so for constants only the move to src1 is in doubt. */
static bool can_swap(const Instr *instr, const Operand *src0, const Operand *src1)
{
    const Subtarget *st = instr_subtarget(instr);
    if (!is_movable(src0) || !is_movable(src1))
        return false;
    if (operand_is_reg(src0))
        return gcn_reg_is_legal(instr, src1->position, src0) &&
               (!operand_is_reg(src1) || gcn_reg_is_legal(instr, src0->position, src1));
    if (!operand_is_reg(src1) && !(operand_is_imm(src0) && operand_is_imm(src1)))
        return false;
    if (gcn_is(instr, GCN_VALU) && !gcn_is_inline_at(st, instr->desc, src1->position, src0))
        return false;
    return gcn_encoding_takes(st, instr->desc, src1->position, src0);
}

/* On src0, one bit of the modifiers may belong to the result; `staying` masks it. */
static void swap_immediates(Instr *instr, GcnName first, GcnName second, int64_t staying)
{
    Operand *a = gcn_operand(instr, first), *b = gcn_operand(instr, second);
    if (!a || !b || !operand_is_imm(a) || !operand_is_imm(b))
        return;
    int64_t moving = (a->imm ^ b->imm) & ~staying;
    a->imm ^= moving;
    b->imm ^= moving;
}

static bool swap_sources(Instr *instr, CommutePair pair)
{
    Opcode reversed = gcn_form(instr->opcode, GCN_FORM_COMMUTED);
    if (reversed && !gcn_is_encodable(instr_subtarget(instr), reversed))
        return false;
    pair = (CommutePair){MIN(pair.first, pair.second), MAX(pair.first, pair.second)};
    Operand *src0 = &instr->ops[pair.first], *src1 = &instr->ops[pair.second];
    if (!can_swap(instr, src0, src1))
        return false;

    if (!operand_is_reg(src0) || !operand_is_reg(src1)) {
        Operand old0 = *src0, old1 = *src1;
        old0.is_renamable = old1.is_renamable = false;
        operand_replace(src0, old1);
        operand_replace(src1, old0);
    } else if (!commute_apply_default(instr, pair)) {
        return false;
    }
    /* llc swaps that bit with the rest, and the result then lands in the wrong half. */
    bool selects_result_half = gcn_is(instr, GCN_VOP3_OPSEL) &&
                               !gcn_is(instr, GCN_VOP3P | GCN_PACKED) &&
                               gcn_operand(instr, GCN_NAME_vdst) && !instr_func(instr)->llc_compat;
    swap_immediates(instr, GCN_NAME_src0_modifiers, GCN_NAME_src1_modifiers,
                    selects_result_half ? GCN_MOD_OP_SEL_HI : 0);
    swap_immediates(instr, GCN_NAME_src0_sel, GCN_NAME_src1_sel, 0);
    if (reversed)
        instr_set_opcode(instr, reversed);
    return true;
}

const CommuteHooks amdgpu_commute_hooks = {.find = find_sources, .apply = swap_sources};
