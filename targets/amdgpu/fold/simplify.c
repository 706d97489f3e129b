/* Instructions whose result is known once some of their sources are: bit operations on constants,
 * a choice between equals, and a mask of bits that are already clear. */
#include "targets/amdgpu/fold/folder.h"
#include "targets/amdgpu/rewrite.h"

typedef enum {
    BITS_UNKNOWN,
    BITS_NOT,
    BITS_AND,
    BITS_OR,
    BITS_XOR,
    BITS_NAND,
    BITS_NOR,
    BITS_XNOR,
    BITS_AND_NOT,
    BITS_OR_NOT,
    BITS_SHIFT_LEFT,
    BITS_SHIFT_RIGHT,
    BITS_SHIFT_SIGNED,
} BitOperation;

typedef struct {
    BitOperation operation;
    bool is_reversed; /* src0 is the shift count */
} BitOpcode;

#define VECTOR(name) AMDGPU_V_##name##_e32 : case AMDGPU_V_##name##_e64

static BitOpcode decode(Opcode opcode)
{
    switch (opcode) {
    case AMDGPU_S_NOT_B32:
    case VECTOR(NOT_B32):
        return (BitOpcode){BITS_NOT, false};
    case AMDGPU_S_AND_B32:
    case VECTOR(AND_B32):
        return (BitOpcode){BITS_AND, false};
    case AMDGPU_S_OR_B32:
    case VECTOR(OR_B32):
        return (BitOpcode){BITS_OR, false};
    case AMDGPU_S_XOR_B32:
    case VECTOR(XOR_B32):
        return (BitOpcode){BITS_XOR, false};
    case AMDGPU_S_NAND_B32:
        return (BitOpcode){BITS_NAND, false};
    case AMDGPU_S_NOR_B32:
        return (BitOpcode){BITS_NOR, false};
    case AMDGPU_S_XNOR_B32:
        return (BitOpcode){BITS_XNOR, false};
    case AMDGPU_S_ANDN2_B32:
        return (BitOpcode){BITS_AND_NOT, false};
    case AMDGPU_S_ORN2_B32:
        return (BitOpcode){BITS_OR_NOT, false};
    case AMDGPU_S_LSHL_B32:
    case VECTOR(LSHL_B32):
        return (BitOpcode){BITS_SHIFT_LEFT, false};
    case AMDGPU_S_LSHR_B32:
    case VECTOR(LSHR_B32):
        return (BitOpcode){BITS_SHIFT_RIGHT, false};
    case AMDGPU_S_ASHR_I32:
    case VECTOR(ASHR_I32):
        return (BitOpcode){BITS_SHIFT_SIGNED, false};
    case VECTOR(LSHLREV_B32):
        return (BitOpcode){BITS_SHIFT_LEFT, true};
    case VECTOR(LSHRREV_B32):
        return (BitOpcode){BITS_SHIFT_RIGHT, true};
    case VECTOR(ASHRREV_I32):
        return (BitOpcode){BITS_SHIFT_SIGNED, true};
    default:
        return (BitOpcode){BITS_UNKNOWN, false};
    }
}

static uint32_t compute(BitOperation operation, uint32_t a, uint32_t b)
{
    const uint32_t results[] = {
        [BITS_AND] = a & b,
        [BITS_OR] = a | b,
        [BITS_XOR] = a ^ b,
        [BITS_NAND] = ~(a & b),
        [BITS_NOR] = ~(a | b),
        [BITS_XNOR] = ~(a ^ b),
        [BITS_AND_NOT] = a & ~b,
        [BITS_OR_NOT] = a | ~b,
        [BITS_SHIFT_LEFT] = a << b % 32,
        [BITS_SHIFT_RIGHT] = a >> b % 32,
        [BITS_SHIFT_SIGNED] = (uint32_t)((int32_t)a >> b % 32),
    };
    return results[operation];
}

/* The value of an immediate, or of a register that was set to one. */
static bool known_value(const Folder *folder, const Operand *op, int64_t *value)
{
    const Operand *source = op;
    const Instr *def = fold_def_of(folder, op);
    if (def && (def->desc->flags & DESC_MOVE_IMM) && def->num_ops > 1 &&
        !gcn_has_operand(def->opcode, GCN_NAME_src0_modifiers))
        source = &def->ops[1];
    if (!operand_is_imm(source))
        return false;
    *value = source->imm;
    return gcn_extract_imm(value, op->subreg);
}

/* Cuts `instr` down to a move of the operand at `kept`. */
static void reduce_to_move(Folder *folder, Instr *instr, uint32_t kept, Opcode move)
{
    FOLD_NOTE(folder, instr, "simplified", "%.*s to %.*s", STR_ARG(instr->desc->name),
              STR_ARG(opcode_desc(folder->st, move)->name));
    for (uint32_t i = instr->desc->num_operands - 1U; i > 0; i--) {
        if (i != kept)
            instr_remove_operand(instr, i);
    }
    gcn_set_opcode_and_trim(instr, move);
    /* What is left of the implicit operands need not be the EXEC that a vector move reads. */
    if (instr->num_ops > 2 && instr->ops[2].reg != AMDGPU_EXEC)
        operand_replace(&instr->ops[2], implicit_use_operand(AMDGPU_EXEC));
}

static Opcode move_opcode(const Instr *instr)
{
    if (instr->opcode == AMDGPU_V_CNDMASK_B64_PSEUDO)
        return AMDGPU_V_MOV_B64_PSEUDO;
    return gcn_is(instr, GCN_SALU) ? AMDGPU_S_MOV_B32 : AMDGPU_V_MOV_B32_e32;
}

static void reduce_to_source(Folder *folder, Instr *instr, const Operand *source)
{
    reduce_to_move(folder, instr, source->position,
                   operand_is_reg(source) ? OP_COPY : move_opcode(instr));
}

static bool reduce_to_constant(Folder *folder, Instr *instr, int64_t value)
{
    operand_replace(&instr->ops[1], imm_operand(value));
    reduce_to_move(folder, instr, 1, move_opcode(instr));
    return true;
}

/* With one source all zeros or all ones, the result is that source or the other. */
static bool apply_identity(Folder *folder, Instr *instr, BitOperation operation,
                           const Operand *known, int32_t value)
{
    if (operation != BITS_AND && operation != BITS_OR && operation != BITS_XOR)
        return false;
    int32_t neutral = operation == BITS_AND ? -1 : 0;
    if (value == neutral)
        reduce_to_source(folder, instr, &instr->ops[3 - known->position]);
    else if (value == ~neutral && operation != BITS_XOR)
        reduce_to_move(folder, instr, known->position, move_opcode(instr));
    else
        return false;
    return true;
}

static bool has_live_implicit_def(const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && op->is_implicit && !op->is_dead)
            return true;
    }
    return false;
}

bool fold_evaluate(Folder *folder, Instr *instr)
{
    BitOpcode bits = decode(instr->opcode);
    if (!bits.operation || has_live_implicit_def(instr))
        return false;
    int64_t a = 0, b = 0;
    bool knows_a = known_value(folder, &instr->ops[1], &a);
    if (bits.operation == BITS_NOT)
        return knows_a && reduce_to_constant(folder, instr, ~a);
    bool knows_b = known_value(folder, &instr->ops[2], &b);
    if (knows_a && knows_b) {
        if (bits.is_reversed)
            SWAP(a, b);
        return reduce_to_constant(folder, instr,
                                  (int32_t)compute(bits.operation, (uint32_t)a, (uint32_t)b));
    }
    return (knows_a || knows_b) &&
           apply_identity(folder, instr, bits.operation, &instr->ops[knows_a ? 1 : 2],
                          (int32_t)(knows_a ? a : b));
}

void fold_pointless_select(Folder *folder, Instr *select)
{
    if (select->opcode != AMDGPU_V_CNDMASK_B32_e32 && select->opcode != AMDGPU_V_CNDMASK_B32_e64 &&
        select->opcode != AMDGPU_V_CNDMASK_B64_PSEUDO)
        return;
    const Operand *if_false = gcn_operand(select, GCN_NAME_src0);
    const Operand *if_true = gcn_operand(select, GCN_NAME_src1);
    int64_t a, b;
    bool are_equal =
        operands_identical(if_false, if_true) ||
        (known_value(folder, if_false, &a) && known_value(folder, if_true, &b) && a == b);
    if (!are_equal || gcn_has_any_modifier(select))
        return;
    reduce_to_source(folder, select, if_false);
}

static bool clears_high_half(const Subtarget *st, Opcode opcode)
{
    if (amdgpu_generation(st) == GEN_VOLCANIC_ISLANDS)
        return gcn_has_trait(opcode, GCN_TRAIT_CLEARS_HIGH_HALF_ON_GFX8);
    return amdgpu_generation(st) <= GEN_GFX9 &&
           gcn_has_trait(opcode, GCN_TRAIT_CLEARS_HIGH_HALF_UP_TO_GFX9);
}

void fold_pointless_mask(Folder *folder, Instr *mask)
{
    const Operand *masked = &mask->ops[2];
    const Instr *def = fold_def_of(folder, masked);
    int64_t bits;
    if (!def || masked->subreg || !clears_high_half(folder->st, def->opcode) ||
        !known_value(folder, &mask->ops[1], &bits) || bits != 0xffff ||
        !fold_can_replace(folder, &mask->ops[0], masked->reg))
        return;
    FOLD_NOTE(folder, mask, "erased", "%.*s already clears the high half",
              STR_ARG(def->desc->name));
    if (!masked->is_kill) {
        fold_clear_kills(folder, masked->reg);
        fold_clear_kills(folder, mask->ops[0].reg);
    }
    fold_replace(folder, mask, masked->reg);
}
