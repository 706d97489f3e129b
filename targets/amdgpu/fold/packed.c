/* Constants for pairs of 16-bit values. The op_sel bits of a source choose which half of it each
 * result reads, so a pair that would need a literal can often be spelt with an inline constant. */
#include "targets/amdgpu/fold/folder.h"

enum {
    SELECTS = GCN_MOD_OP_SEL | GCN_MOD_OP_SEL_HI,
};

typedef struct {
    uint16_t low, high;
} Halves;

static bool is_16_bit_pair(unsigned type)
{
    return type == GCN_TYPE_LITERAL_V2I16 || type == GCN_TYPE_INLINE_V2I16 ||
           type == GCN_TYPE_LITERAL_V2F16 || type == GCN_TYPE_INLINE_V2F16 ||
           type == GCN_TYPE_LITERAL_V2BF16 || type == GCN_TYPE_INLINE_V2BF16 ||
           type == GCN_TYPE_LITERAL_V2F16_NEVER_INLINE;
}

bool fold_may_repack(const Instr *user, uint32_t position, int64_t value)
{
    if (!gcn_is(user, GCN_PACKED) || gcn_is(user, GCN_MAI | GCN_WMMA | GCN_SWMMAC) ||
        !is_16_bit_pair(gcn_operand_type(user->desc, position)))
        return false;
    const Subtarget *st = instr_subtarget(user);
    /* There, op_sel on a dot product is a hazard. */
    if (gcn_is(user, GCN_DOT) && (AMDGPU_HAS(st, gfx940_insts) || AMDGPU_HAS(st, gfx11_insts)))
        return false;
    bool can_select = gcn_is(user, GCN_VOP3P) || !gcn_is(user, GCN_VOP3);
    return can_select || (uint16_t)value == (uint16_t)((uint64_t)value >> 16);
}

/* Makes the instruction see `wanted` through an inline constant, if there is one that will do. */
static bool spell_inline(Operand *use, Operand *modifiers, Halves wanted)
{
    const Instr *user = operand_instr(use);
    unsigned type = gcn_operand_type(user->desc, use->position);
    bool is_splat = wanted.low == wanted.high;
    int64_t low = wanted.low, high = wanted.high;
    const struct {
        bool applies;
        int64_t value, selects;
    } spellings[] = {
        {true, high << 16 | low, GCN_MOD_OP_SEL_HI},
        {is_splat, low, 0},
        {is_splat, (int16_t)wanted.low, 0},
        {is_splat && type == GCN_TYPE_LITERAL_V2I16, low << 16, SELECTS},
        {!is_splat, low << 16 | high, GCN_MOD_OP_SEL},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (spellings[i].applies &&
            gcn_is_inline(instr_subtarget(user), spellings[i].value, type)) {
            modifiers->imm = (modifiers->imm & ~(int64_t)SELECTS) | spellings[i].selects;
            operand_replace(use, imm_operand(spellings[i].value));
            return true;
        }
    }
    return false;
}

/* Without saturation, adding a value is subtracting its negation. */
static bool spell_negated(Operand *use, Operand *modifiers, Halves wanted)
{
    Instr *user = operand_instr(use);
    bool adds = user->opcode == AMDGPU_V_PK_ADD_U16;
    if ((!adds && user->opcode != AMDGPU_V_PK_SUB_U16) || use != gcn_operand(user, GCN_NAME_src1) ||
        gcn_imm(user, GCN_NAME_clamp) ||
        !spell_inline(use, modifiers, (Halves){(uint16_t)-wanted.low, (uint16_t)-wanted.high}))
        return false;
    instr_set_opcode(user, adds ? AMDGPU_V_PK_SUB_U16 : AMDGPU_V_PK_ADD_U16);
    return true;
}

bool fold_repacked(Instr *user, uint32_t position, int64_t value)
{
    Operand *use = &user->ops[position], *modifiers = use - 1;
    if (gcn_is_inline(instr_subtarget(user), value, gcn_operand_type(user->desc, position))) {
        operand_replace(use, imm_operand(value));
        return true;
    }
    if (gcn_operand_type(user->desc, position - 1) != GCN_TYPE_MODIFIERS ||
        !operand_is_imm(modifiers))
        return false;
    uint32_t bits = (uint32_t)value;
    Halves seen = {(uint16_t)(modifiers->imm & GCN_MOD_OP_SEL ? bits >> 16 : bits),
                   (uint16_t)(modifiers->imm & GCN_MOD_OP_SEL_HI ? bits >> 16 : bits)};
    return spell_inline(use, modifiers, seen) || spell_negated(use, modifiers, seen);
}
