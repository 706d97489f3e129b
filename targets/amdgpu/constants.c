#include "targets/amdgpu/constants.h"

#include "gen/amdgpu/registers.h"
#include "lib/support/bits.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/subtarget.h"

/* The inline floats are 0.5, 1, 2 and 4 of either sign, and on later CPUs 1/(2*pi). */
typedef struct {
    uint64_t sign, half, exponent_unit, inverse_two_pi;
} FloatFormat;

static const FloatFormat f16 = {0x8000, 0x3800, 0x400, 0x3118};
static const FloatFormat bf16 = {0x8000, 0x3f00, 0x80, 0x3e22};
static const FloatFormat f32 = {0x80000000, 0x3f000000, 0x800000, 0x3e22f983};
static const FloatFormat f64 = {UINT64_C(1) << 63, 0x3fe0000000000000, UINT64_C(1) << 52,
                                0x3fc45f306dc9c882};

static bool is_inline_int(int64_t value)
{
    return value >= -16 && value <= 64;
}

static bool is_inline_float(uint64_t bits, const FloatFormat *format, bool has_inverse_two_pi)
{
    uint64_t above_half = (bits & ~format->sign) - format->half;
    return !(above_half & ~(3 * format->exponent_unit)) ||
           (has_inverse_two_pi && bits == format->inverse_two_pi);
}

bool gcn_is_inline32(const Subtarget *st, uint32_t value)
{
    return is_inline_int((int32_t)value) ||
           is_inline_float(value, &f32, AMDGPU_HAS(st, inv_2pi_inline_imm));
}

bool gcn_is_inline64(const Subtarget *st, uint64_t value)
{
    return is_inline_int((int64_t)value) ||
           is_inline_float(value, &f64, AMDGPU_HAS(st, inv_2pi_inline_imm));
}

static bool is_inline16(const Subtarget *st, int64_t value, const FloatFormat *format)
{
    if (value < INT16_MIN || value > UINT16_MAX || !AMDGPU_HAS(st, 16_bit_insts) ||
        !AMDGPU_HAS(st, inv_2pi_inline_imm))
        return false;
    return is_inline_int((int16_t)value) || is_inline_float((uint16_t)value, format, true);
}

/* A packed operand sees an inline constant as one 32-bit value, not as a pair. */
static bool is_inline_packed(uint32_t value, const FloatFormat *format)
{
    return is_inline_int((int32_t)value) || is_inline_float(value, format, true);
}

/* From gfx11, V_PK_FMAC_F16 repeats an inline float in both halves. */
static bool is_inline_splat(const Subtarget *st, uint32_t value)
{
    if (amdgpu_generation(st) < GEN_GFX11)
        return is_inline_packed(value, &f16);
    return is_inline_int((int32_t)value) ||
           (value >> 16 == (value & 0xffff) && is_inline_packed(value >> 16, &f16));
}

bool gcn_is_inline(const Subtarget *st, int64_t value, unsigned type)
{
    switch (type) {
    case GCN_TYPE_LITERAL_I32:
    case GCN_TYPE_LITERAL_F32:
    case GCN_TYPE_LITERAL_V2I32:
    case GCN_TYPE_LITERAL_V2F32:
    case GCN_TYPE_INLINE_I32:
    case GCN_TYPE_INLINE_F32:
    case GCN_TYPE_ACC_I32:
    case GCN_TYPE_ACC_F32:
    case GCN_TYPE_SPLIT_BARRIER:
        return gcn_is_inline32(st, (uint32_t)value);
    case GCN_TYPE_LITERAL_I64:
    case GCN_TYPE_LITERAL_F64:
    case GCN_TYPE_INLINE_I64:
    case GCN_TYPE_INLINE_F64:
    case GCN_TYPE_ACC_F64:
        return gcn_is_inline64(st, (uint64_t)value);
    case GCN_TYPE_INLINE_PAIR:
        return gcn_is_inline32(st, (uint32_t)value) &&
               gcn_is_inline32(st, (uint32_t)((uint64_t)value >> 32));
    case GCN_TYPE_LITERAL_I16:
    case GCN_TYPE_INLINE_I16:
        return is_inline_int(value);
    case GCN_TYPE_LITERAL_F16:
    case GCN_TYPE_INLINE_F16:
        return is_inline16(st, value, &f16);
    case GCN_TYPE_LITERAL_BF16:
    case GCN_TYPE_INLINE_BF16:
        return is_inline16(st, value, &bf16);
    case GCN_TYPE_LITERAL_V2I16:
    case GCN_TYPE_INLINE_V2I16:
        return is_inline_packed((uint32_t)value, &f32);
    case GCN_TYPE_LITERAL_V2F16:
    case GCN_TYPE_INLINE_V2F16:
        return is_inline_packed((uint32_t)value, &f16);
    case GCN_TYPE_LITERAL_V2BF16:
    case GCN_TYPE_INLINE_V2BF16:
        return is_inline_packed((uint32_t)value, &bf16);
    case GCN_TYPE_LITERAL_V2F16_SPLAT:
        return is_inline_splat(st, (uint32_t)value);
    case GCN_TYPE_LITERAL_V2F16_NEVER_INLINE:
    case GCN_TYPE_KIMM16:
    case GCN_TYPE_KIMM32:
    case GCN_TYPE_KIMM64:
        return false;
    default:
        return true;
    }
}

bool gcn_operand_is_inline(const Operand *op)
{
    const Instr *instr = operand_instr(op);
    return gcn_is_inline_at(instr_subtarget(instr), instr->desc, op->position, op);
}

static bool takes_inline(const Subtarget *st, const InstrDesc *desc, uint32_t position)
{
    unsigned type = gcn_operand_type(desc, position);
    bool is_accumulator = type >= GCN_TYPE_ACC_I32 && type <= GCN_TYPE_INLINE_PAIR;
    if (!AMDGPU_HAS(st, mfma_inline_literal_bug))
        return is_accumulator || gcn_type_is_source(type);
    if ((desc->target_flags & GCN_MAI) &&
        (int)position == gcn_position(desc->opcode, GCN_NAME_src2))
        return false;
    return !is_accumulator && gcn_type_is_source(type);
}

bool gcn_encoding_takes(const Subtarget *st, const InstrDesc *desc, uint32_t position,
                        const Operand *constant)
{
    if (gcn_is_inline_at(st, desc, position, constant))
        return takes_inline(st, desc, position);
    unsigned type = gcn_operand_type(desc, position);
    if (!gcn_type_takes_literal(type))
        return type == OPERAND_TYPE_IMMEDIATE;
    return !(desc->target_flags & GCN_VOP3) || AMDGPU_HAS(st, vop3_literal);
}

bool gcn_extract_imm(int64_t *value, SubRegIndex index)
{
    if (!index)
        return true;
    const SubRegDesc *part = &amdgpu_subregs[index];
    if (part->size > 32 || part->offset + part->size > 64)
        return false;
    *value = sign_extend((uint64_t)*value >> part->offset, part->size);
    return true;
}
