/* Getting rid of a 32-bit literal: by the scalar forms that hold 16 bits in the instruction word,
 * or by an opcode that makes the same value from an inline constant. */
#include "targets/amdgpu/shrink/shrink.h"

#include "lib/ir/commute.h"
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/known_constant.h"
#include "targets/amdgpu/rewrite.h"

#include <inttypes.h>

static bool is_signed_short_literal(const Operand *op)
{
    return is_literal(op) && fits_signed((int32_t)op->imm, 16);
}

static bool refuse_literal(const Instr *instr, const Operand *literal)
{
    REMARK(instr, "refused-literal", "%" PRId64 " fits no shorter form", literal->imm);
    return false;
}

static bool become_with(Instr *instr, Opcode opcode, Operand *constant, int64_t value)
{
    become(instr, opcode);
    constant->imm = value;
    return true;
}

/* Turns a move into `opcode` if that makes the same constant out of `value`, and `value` is inline.
 */
static bool compute_from_inline(Instr *move, Opcode opcode, uint32_t value)
{
    return gcn_is_inline32(instr_subtarget(move), value) &&
           become_with(move, opcode, &move->ops[1], (int32_t)value);
}

bool shrink_vector_move(Instr *instr)
{
    /* Before allocation, other passes still need to recognise the move. */
    if (instr->opcode != AMDGPU_V_MOV_B32_e32 || !is_allocated(instr) ||
        !is_literal(&instr->ops[1]))
        return false;
    uint32_t value = (uint32_t)instr->ops[1].imm;
    return compute_from_inline(instr, AMDGPU_V_NOT_B32_e32, ~value) ||
           compute_from_inline(instr, AMDGPU_V_BFREV_B32_e32, gcn_reverse_bits(value)) ||
           refuse_literal(instr, &instr->ops[1]);
}

/* S_NOT is no candidate, since it writes SCC. */
static bool shrink_scalar_move(Instr *instr)
{
    Operand *source = &instr->ops[1];
    if (!reg_is_physical(instr->ops[0].reg) || !is_literal(source))
        return false;
    if (is_signed_short_literal(source))
        return become_with(instr, AMDGPU_S_MOVK_I32, source, (int32_t)source->imm);
    return compute_from_inline(instr, AMDGPU_S_BREV_B32, gcn_reverse_bits((uint32_t)source->imm)) ||
           refuse_literal(instr, source);
}

static bool shrink_compare(Instr *instr)
{
    if (amdgpu_generation(instr_subtarget(instr)) >= GEN_GFX12)
        return false;
    bool commuted = !operand_is_reg(&instr->ops[0]) && instr_commute(instr, (CommutePair){0, 1});
    Operand *constant = &instr->ops[1];
    Opcode shorter = gcn_form(instr->opcode, GCN_FORM_SOPK);
    if (!shorter || !operand_is_reg(&instr->ops[0]) || !is_literal(constant))
        return commuted;
    /* Equality does not care how the 16 bits are extended, so it may take either form. */
    if (is_signed_short_literal(constant) && shorter == AMDGPU_S_CMPK_EQ_U32)
        shorter = AMDGPU_S_CMPK_EQ_I32;
    if (is_signed_short_literal(constant) && shorter == AMDGPU_S_CMPK_LG_U32)
        shorter = AMDGPU_S_CMPK_LG_I32;
    bool fits = gcn_sopk_is_unsigned(shorter) ? fits_unsigned((uint64_t)constant->imm, 16)
                                              : is_signed_short_literal(constant);
    if (fits)
        return become_with(instr, shorter, constant, (int32_t)constant->imm);
    refuse_literal(instr, constant);
    return commuted;
}

/* The short forms overwrite their first source. Before allocation this asks for that to be so. */
static bool updates_in_place(const Instr *instr)
{
    const Operand *result = &instr->ops[0], *source = &instr->ops[1];
    if (!operand_is_reg(source))
        return false;
    if (reg_is_virtual(result->reg)) {
        hint_register(instr, result->reg, source->reg);
        hint_register(instr, source->reg, result->reg);
        return false;
    }
    if (source->reg != result->reg && is_literal(&instr->ops[2]))
        REMARK(instr, "refused-tied", "the short form needs its result and first source to be one");
    return source->reg == result->reg;
}

static bool shrink_arithmetic(Instr *instr, Opcode shorter)
{
    if (!operand_is_reg(&instr->ops[1]))
        return operand_is_reg(&instr->ops[2]) && instr_commute(instr, (CommutePair){1, 2});
    Operand *constant = &instr->ops[2];
    if (!updates_in_place(instr) || !is_literal(constant))
        return false;
    if (!is_signed_short_literal(constant))
        return refuse_literal(instr, constant);
    instr_tie(instr, 0, 1);
    return become_with(instr, shorter, constant, (int32_t)constant->imm);
}

static void become_bit_set(Instr *instr, Opcode bit_set, unsigned bit)
{
    Operand old_value = use_operand(instr->ops[0].reg, 0);
    old_value.is_kill = instr->ops[1].is_kill;
    old_value.is_undef = instr->ops[1].is_undef;
    become(instr, bit_set);
    gcn_set_opcode_and_trim(instr, bit_set);
    operand_replace(&instr->ops[1], imm_operand(bit));
    operand_replace(&instr->ops[2], old_value);
    instr_tie(instr, 0, 2);
}

/* `inverted` takes the complement of its second source. `bit_set`, if there is one, does the job
 * when the constant, exclusive-ored with `flip`, is a single bit; but it does not set SCC. */
static bool shrink_logic(Instr *instr, Opcode inverted, Opcode bit_set, uint32_t flip)
{
    const Subtarget *st = instr_subtarget(instr);
    Operand *constant = &instr->ops[2];
    if (!is_literal(constant) || instr_has_extra_result(instr))
        return false;
    uint32_t value = (uint32_t)constant->imm, affected = value ^ flip;
    const Operand *scc = instr_find_def(instr, AMDGPU_SCC);
    bool sets_one_bit = bit_set && is_power_of_two(affected) && scc && scc->is_dead;
    if (!sets_one_bit && !gcn_is_inline32(st, ~value))
        return refuse_literal(instr, constant);
    if (!updates_in_place(instr))
        return false;
    if (sets_one_bit) {
        become_bit_set(instr, bit_set, lowest_bit(affected));
        return true;
    }
    become_with(instr, inverted, constant, ~value);
    gcn_set_opcode_and_trim(instr, inverted);
    return true;
}

bool shrink_scalar(Instr *instr)
{
    switch (instr->opcode) {
    case AMDGPU_S_MOV_B32:
        return shrink_scalar_move(instr);
    case AMDGPU_S_ADD_I32:
        return shrink_arithmetic(instr, AMDGPU_S_ADDK_I32);
    case AMDGPU_S_MUL_I32:
        return shrink_arithmetic(instr, AMDGPU_S_MULK_I32);
    case AMDGPU_S_AND_B32:
        return shrink_logic(instr, AMDGPU_S_ANDN2_B32, AMDGPU_S_BITSET0_B32, UINT32_MAX);
    case AMDGPU_S_OR_B32:
        return shrink_logic(instr, AMDGPU_S_ORN2_B32, AMDGPU_S_BITSET1_B32, 0);
    case AMDGPU_S_XOR_B32:
        return shrink_logic(instr, AMDGPU_S_XNOR_B32, NO_OPCODE, 0);
    default:
        return gcn_is(instr, GCN_SOPC) && instr->desc->flags & DESC_COMPARE &&
               shrink_compare(instr);
    }
}
