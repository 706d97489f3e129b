/* Output modifiers. Most floating-point instructions can clamp their result to [0, 1], or first
 * scale it by 2, 4 or a half, for free; an instruction that does only that merges into the one that
 * feeds it. */
#include "targets/amdgpu/fold/folder.h"
#include "targets/amdgpu/func_info.h"
#include "targets/amdgpu/rewrite.h"

typedef enum {
    OMOD_NONE,
    OMOD_TIMES_2,
    OMOD_TIMES_4,
    OMOD_HALVE,
} Omod;

typedef enum {
    ARITH_OTHER,
    ARITH_ADD,
    ARITH_MUL,
    ARITH_MAX,
    ARITH_PACKED_MAX,
} ArithKind;

typedef struct {
    ArithKind kind;
    unsigned bits;
} Arith;

#define ALL_F16(name)                                                                              \
    AMDGPU_V_##name##_F16_e64 : case AMDGPU_V_##name##_F16_t16_e64:                                \
    case AMDGPU_V_##name##_F16_fake16_e64

static Arith decode(Opcode opcode)
{
    switch (opcode) {
    case ALL_F16(ADD):
        return (Arith){ARITH_ADD, 16};
    case AMDGPU_V_ADD_F32_e64:
        return (Arith){ARITH_ADD, 32};
    case AMDGPU_V_ADD_F64_e64:
    case AMDGPU_V_ADD_F64_pseudo_e64:
        return (Arith){ARITH_ADD, 64};
    case ALL_F16(MUL):
        return (Arith){ARITH_MUL, 16};
    case AMDGPU_V_MUL_F32_e64:
        return (Arith){ARITH_MUL, 32};
    case AMDGPU_V_MUL_F64_e64:
    case AMDGPU_V_MUL_F64_pseudo_e64:
        return (Arith){ARITH_MUL, 64};
    case ALL_F16(MAX):
    case AMDGPU_V_MAX_BF16_PSEUDO_e64:
        return (Arith){ARITH_MAX, 16};
    case AMDGPU_V_MAX_F32_e64:
        return (Arith){ARITH_MAX, 32};
    case AMDGPU_V_MAX_F64_e64:
    case AMDGPU_V_MAX_NUM_F64_e64:
        return (Arith){ARITH_MAX, 64};
    case AMDGPU_V_PK_MAX_F16:
    case AMDGPU_V_PK_MAX_NUM_BF16:
        return (Arith){ARITH_PACKED_MAX, 16};
    default:
        return (Arith){ARITH_OTHER, 0};
    }
}

/* The register that both sources name, or nullptr. */
static const Operand *common_source(const Instr *instr)
{
    const Operand *src0 = gcn_operand(instr, GCN_NAME_src0);
    return operand_is_vreg(src0) && operands_identical(src0, gcn_operand(instr, GCN_NAME_src1))
               ? src0
               : nullptr;
}

static bool sources_are_plain(const Instr *instr, int64_t plain)
{
    return gcn_imm(instr, GCN_NAME_src0_modifiers) == plain &&
           gcn_imm(instr, GCN_NAME_src1_modifiers) == plain;
}

/* The instruction that computes `use`, if nothing else sees its result. */
static Instr *private_def(const Folder *folder, const Operand *use)
{
    Instr *def = fold_def_of(folder, use);
    if (!def || use->subreg || !operand_is_reg(&def->ops[0]) || def->ops[0].reg != use->reg ||
        def == operand_instr(use))
        return nullptr;
    if (reg_only_real_user(folder->fn, use->reg))
        return def;
    REMARK(operand_instr(use), "refused-shared", "%s has other readers, who need it unmodified",
           reg_text(folder->fn, use->reg, 0));
    return nullptr;
}

/* Merging `instr` with `part`, itself or its source, would change which exceptions are raised. */
static bool may_trap(const Instr *instr, const Instr *part)
{
    if (!instr_may_raise_fp_exception(part))
        return false;
    REMARK(instr, "refused-exception", "%.*s at line %u is not marked nofpexcept",
           STR_ARG(part->desc->name), instr_line(part));
    return true;
}

static void refuse_modifier(const Instr *instr, const Instr *def, const char *modifier)
{
    REMARK(instr, "refused-modifiers", "%.*s at line %u cannot take this %s",
           STR_ARG(def->desc->name), instr_line(def), modifier);
}

/* A modifier has put a MAC's 32-bit form out of reach, and with it the point of the tie. */
static void untie_if_mac(const Folder *folder, Instr *def)
{
    Opcode untied = gcn_untied_mac(def->opcode);
    if (untied && gcn_is_encodable(folder->st, untied))
        gcn_untie_mac(def);
}

static bool clamps_alike(const Instr *a, const Instr *b)
{
    GcnFlags kinds = GCN_FP_CLAMP | GCN_INT_CLAMP | GCN_CLAMP_LO | GCN_CLAMP_HI;
    return !((a->desc->target_flags ^ b->desc->target_flags) & kinds);
}

static void fold_clamp(Folder *folder, Instr *max, Arith arith)
{
    const Operand *use = common_source(max);
    if (!use || !gcn_imm(max, GCN_NAME_clamp) || gcn_imm(max, GCN_NAME_omod) || may_trap(max, max))
        return;
    if (!sources_are_plain(max, arith.kind == ARITH_PACKED_MAX ? GCN_MOD_OP_SEL_HI : 0)) {
        REMARK(max, "refused-modifiers", "a source has a modifier, so this is more than a clamp");
        return;
    }
    Instr *def = private_def(folder, use), *copy = nullptr;
    for (unsigned steps = 0; def && instr_is_copy(def) && steps < MAX_COPY_CHAIN; steps++) {
        copy = def;
        def = private_def(folder, &copy->ops[1]);
    }
    if (!def || may_trap(max, def))
        return;
    Operand *clamp = gcn_operand(def, GCN_NAME_clamp);
    if (!clamp || !operand_is_imm(clamp) || !clamps_alike(def, max)) {
        refuse_modifier(max, def, "clamp");
        return;
    }

    const Operand *result = &def->ops[0];
    bool is_scalar = gcn_is_sgpr(folder->fn, result->reg);
    if (is_scalar ? copy && fold_is_stale(folder, result, copy, max)
                  : !fold_can_replace(folder, &max->ops[0], result->reg))
        return;
    FOLD_NOTE(folder, max, "folded-clamp", "into %.*s", STR_ARG(def->desc->name));
    clamp->imm = 1;
    if (copy)
        fold_clear_kills(folder, result->reg);
    if (is_scalar) {
        fold_build_copy(max->block, max, max, max->ops[0].reg, use_operand(result->reg, 0));
        instr_remove(max);
    } else {
        fold_replace(folder, max, result->reg);
    }
    untie_if_mac(folder, def);
}

/* The three factors differ only in their exponents. */
static Omod omod_for_factor(int64_t factor, unsigned bits)
{
    unsigned mantissa_bits = 52;
    if (bits < 64)
        mantissa_bits = bits == 32 ? 23 : 10;
    uint64_t value = (uint64_t)factor & low_bits_mask(bits);
    uint64_t two = UINT64_C(1) << (bits - 2), doubling = UINT64_C(1) << mantissa_bits;
    if (value == two)
        return OMOD_TIMES_2;
    if (value == two + doubling)
        return OMOD_TIMES_4;
    return value == two - 2 * doubling ? OMOD_HALVE : OMOD_NONE;
}

/* The hardware ignores omod in IEEE mode or with denormals on, and it loses the sign of zero. */
static bool omod_is_exact(const Folder *folder, const Instr *instr, unsigned bits)
{
    const AmdgpuFuncInfo *info = amdgpu_func_info(folder->fn);
    bool keeps_denormals =
        bits == 32 ? info->mode.fp32_output_denormals : info->mode.fp64_fp16_output_denormals;
    if (!info->mode.ieee && !keeps_denormals &&
        (info->no_signed_zeros || (instr->flags & INSTR_NO_SIGNED_ZEROS)))
        return true;
    REMARK(instr, "refused-mode", "omod needs nsz, flushed denormals and IEEE mode off");
    return false;
}

/* The omod that does all that `instr` does, and in `*use` the operand that it scales. */
static Omod match_scale(const Instr *instr, Arith arith, const Operand **use)
{
    Omod omod;
    if (arith.kind == ARITH_ADD) {
        *use = common_source(instr);
        omod = *use ? OMOD_TIMES_2 : OMOD_NONE;
    } else {
        const Operand *factor = gcn_operand(instr, GCN_NAME_src0);
        *use = gcn_operand(instr, GCN_NAME_src1);
        if (!operand_is_imm(factor))
            SWAP(factor, *use);
        omod = operand_is_imm(factor) ? omod_for_factor(factor->imm, arith.bits) : OMOD_NONE;
    }
    bool is_plain = omod && sources_are_plain(instr, 0) && !gcn_imm(instr, GCN_NAME_clamp) &&
                    !gcn_imm(instr, GCN_NAME_omod);
    return is_plain ? omod : OMOD_NONE;
}

static void fold_scale(Folder *folder, Instr *instr, Arith arith)
{
    const Operand *use;
    Omod omod = match_scale(instr, arith, &use);
    if (!omod || !omod_is_exact(folder, instr, arith.bits) ||
        (arith.kind == ARITH_MUL && may_trap(instr, instr)))
        return;
    Instr *def = private_def(folder, use);
    if (!def || may_trap(instr, def))
        return;
    Operand *field = gcn_operand(def, GCN_NAME_omod);
    /* An instruction scales before it clamps, which would be the wrong way round. */
    if (!field || !operand_is_imm(field) || field->imm || gcn_imm(def, GCN_NAME_clamp)) {
        refuse_modifier(instr, def, "omod");
        return;
    }
    if (!fold_can_replace(folder, &instr->ops[0], use->reg))
        return;
    FOLD_NOTE(folder, instr, "folded-omod", "into %.*s", STR_ARG(def->desc->name));
    field->imm = omod;
    fold_clear_kills(folder, instr->ops[0].reg);
    fold_replace(folder, instr, use->reg);
    untie_if_mac(folder, def);
}

void fold_output_modifier(Folder *folder, Instr *instr)
{
    Arith arith = decode(instr->opcode);
    if (arith.kind == ARITH_ADD || arith.kind == ARITH_MUL)
        fold_scale(folder, instr, arith);
    else if (arith.kind != ARITH_OTHER)
        fold_clamp(folder, instr, arith);
}
