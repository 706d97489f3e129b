/* Generic constants, conversions, arithmetic and intrinsics. */
#include "lib/ir/vreg.h"
#include "lib/target/intrinsics.h"
#include "lib/verify/generic/rule.h"

enum {
    ALL_FLOAT_CLASSES = 0x3ff,
};

static bool types_differ(const Subject *subject)
{
    return !types_equal(subject);
}

static bool widths_differ(const Subject *subject)
{
    return type_bits(subject->a_type) != type_bits(subject->b_type);
}

static bool is_wider(const Subject *subject)
{
    return type_bits(subject->a_type) > type_bits(subject->b_type);
}

static bool has_wider_elements(const Subject *subject)
{
    return subject->a_type.bits > subject->b_type.bits;
}

static bool has_two_bits(const Subject *subject)
{
    return subject->a_type.bits >= 2;
}

static bool has_even_bytes(const Subject *subject)
{
    return subject->a_type.bits % 16 == 0;
}

static bool spaces_differ(const Subject *subject)
{
    return subject->a_type.address_space != subject->b_type.address_space;
}

static bool constant_fills(const Subject *subject)
{
    return subject->a->constant->type->bits == type_bits(subject->b_type);
}

static bool is_not_zero(const Subject *subject)
{
    return !constant_is_zero(subject->a->constant);
}

static bool is_positive(const Subject *subject)
{
    return !operand_is_imm(subject->a) || subject->a->imm > 0;
}

static bool is_signed_byte(const Subject *subject)
{
    return fits_signed(subject->a->imm, 8);
}

static bool is_below_width(const Subject *subject)
{
    return subject->a->imm < subject->b_type.bits;
}

/* The instruction's last declared operand is the offset of the field `a` within `b`. */
static bool field_fits(const Subject *subject)
{
    int64_t offset = subject->instr->ops[subject->instr->desc->num_operands - 1].imm;
    return offset <= (int64_t)type_bits(subject->b_type) - (int64_t)type_bits(subject->a_type);
}

static bool is_like_input(const Subject *subject)
{
    return type_is_valid(subject->a_type) && (!operand_is_reg(subject->b) || types_equal(subject));
}

/* A scalar source makes every operand scalar. */
static bool scalar_rounds_to_scalar(const Subject *subject)
{
    return subject->b_type.elements || !subject->a_type.elements;
}

static const VirtualReg *vreg_of(const Operand *op)
{
    static const VirtualReg none;
    return operand_is_vreg(op) ? vreg_info(instr_func(operand_instr(op)), op->reg) : &none;
}

/* For a register with a class, the first bank that covers the class. */
static const RegBank *bank_of(const Operand *op)
{
    const VirtualReg *vreg = vreg_of(op);
    const TargetTables *tables = &instr_subtarget(operand_instr(op))->tables;
    for (uint32_t i = 0; vreg->rc && i < tables->num_banks; i++)
        if (bitset_has(tables->banks[i].classes, vreg->rc->id))
            return &tables->banks[i];
    return vreg->bank;
}

static bool keeps_bank(const Subject *subject)
{
    return !bank_of(subject->a) || bank_of(subject->a) == bank_of(subject->b);
}

static bool keeps_class(const Subject *subject)
{
    return !vreg_of(subject->a)->rc || vreg_of(subject->a)->rc == vreg_of(subject->b)->rc;
}

/* For these two, the parameter is what the opcode claims. */
static bool touches_memory(const Subject *subject)
{
    const IntrinsicDesc *intrinsic = intrinsic_by_id((uint32_t)subject->a->index);
    return (intrinsic->reads_memory || intrinsic->writes_memory) == subject->parameter;
}

static bool is_convergent(const Subject *subject)
{
    return intrinsic_by_id((uint32_t)subject->a->index)->is_convergent == subject->parameter;
}

#define INTRINSIC(has_effects, converges)                                                          \
    RULES(MUST(FIRST_USE, IS_INTRINSIC, STOP,                                                      \
               "G_INTRINSIC first src operand must be an intrinsic ID"),                           \
          RULE_WITH(touches_memory, FIRST_USE, FIRST_USE, has_effects, STOP | NAME_FIRST,          \
                    (has_effects) ? "used with readnone intrinsic"                                 \
                                  : "used with intrinsic that accesses memory"),                   \
          RULE_WITH(is_convergent, FIRST_USE, FIRST_USE, converges, STOP | NAME_FIRST,             \
                    (converges) ? "used with a non-convergent intrinsic"                           \
                                : "used with a convergent intrinsic"))

#define CONSTANT(kind, message)                                                                    \
    RULES(MUST_NOT(0, IS_VECTOR, GO_ON, "Instruction cannot use a vector result type"),            \
          MUST(1, kind, STOP | NAME_FIRST, message),                                               \
          RULE(constant_fills, 1, 0, GO_ON, "inconsistent constant size"))

#define RESIZE(wide, narrow, message)                                                              \
    {                                                                                              \
        ONLY_IF(0, 1, IS_TYPED),                                                                   \
            NEITHER_MAY(0, 1, OF_POINTERS, GO_ON,                                                  \
                        "Generic extend/truncate can not operate on pointers"),                    \
            SAME_LANES(0, 1, GO_ON), RULE(has_wider_elements, wide, narrow, GO_ON, message),       \
        {                                                                                          \
        }                                                                                          \
    }

static const Rule extension[] =
    RESIZE(0, 1, "Generic extend has destination type no larger than source");
static const Rule truncation[] =
    RESIZE(1, 0, "Generic truncate has destination type no smaller than source");

#define WIDTH_OPERAND(mode)                                                                        \
    MUST(2, IS_IMM, STOP | NAME_FIRST, "expects an immediate operand #2"),                         \
        RULE(is_positive, 2, 2, (mode) | NAME_FIRST, "size must be >= 1"),                         \
        RULE(is_below_width, 2, 1, (mode) | NAME_FIRST, "size must be less than source bit width")

static const Rule extension_hint[] = {
    WIDTH_OPERAND(STOP),
    RULE(keeps_bank, 0, 1, STOP | NAME_FIRST, "cannot change register bank"),
    RULE(keeps_class, 0, 1, STOP | NAME_FIRST,
         "source and destination register classes must match"),
    {},
};

static const Rule comparison[] = {
    RULE(shapes_equal, 0, 2, GO_ON, "Generic vector icmp/fcmp must preserve number of lanes"),
    {},
};

static const Rule three_way_comparison[] = {
    MUST_NOT(1, OF_POINTERS, STOP, "Generic scmp/ucmp does not support pointers as operands"),
    MUST_NOT(0, OF_POINTERS, STOP, "Generic scmp/ucmp does not support pointers as a result"),
    RULE(has_two_bits, 0, 0, STOP, "Result type must be at least 2 bits wide"),
    RULE(shapes_equal, 0, 1, STOP, "Generic vector scmp/ucmp must preserve number of lanes"),
    {},
};

static const Rule shift[] = {
    RULE_WITH(alike_in, 1, 2, IS_VECTOR, STOP,
              "Shifts and rotates require operands to be either all scalars or all vectors"),
    {},
};

static const Rule rounding[] = {
    ONLY_IF(0, 1, IS_TYPED),
    MUST_NOT(1, IS_POINTER, STOP, "Source operand must not be a pointer type"),
    MUST_NOT(0, IS_POINTER, STOP, "Destination operand must not be a pointer type"),
    RULE(scalar_rounds_to_scalar, 0, 1, STOP, "All register operands must have scalar types"),
    SAME_LANES(0, 1, STOP),
    {},
};

static const Rule bit_field[] = {
    MUST_NOT(0, IS_VECTOR, STOP, "Bitfield extraction is not supported on vectors"),
    {},
};

static const Rule extreme[] = {
    MUST_NOT(0, OF_POINTERS, STOP, "Generic smin/smax/umin/umax does not support pointer operands"),
    {},
};

RuleTable scalar_rules = {
    [GENERIC(CONSTANT)] = CONSTANT(IS_INT_CONSTANT, "operand must be cimm"),
    [GENERIC(FCONSTANT)] = CONSTANT(IS_FP_CONSTANT, "operand must be fpimm"),
    [GENERIC(VSCALE)] = RULES(MUST(1, IS_INT_CONSTANT, STOP | NAME_FIRST, "operand must be cimm"),
                              RULE(is_not_zero, 1, 1, NAME_FIRST, "immediate cannot be zero")),
    [GENERIC(PHI)] =
        RULES(RULE(is_like_input, 0, 0, STOP | EACH_B,
                   "Generic Instruction G_PHI has operands with incompatible/missing types")),
    [GENERIC(SELECT)] =
        RULES(ONLY_IF(0, 0, IS_TYPED), ONLY_IF(1, 1, IS_VECTOR), SAME_LANES(0, 1, STOP)),

    [GENERIC(ASSERT_SEXT)] = extension_hint,
    [GENERIC(ASSERT_ZEXT)] = extension_hint,
    [GENERIC(ASSERT_ALIGN)] =
        RULES(RULE(is_positive, 2, 2, STOP, "alignment immediate must be >= 1")),
    [GENERIC(SEXT_INREG)] = RULES(WIDTH_OPERAND(GO_ON)),

    [GENERIC(ANYEXT)] = extension,
    [GENERIC(SEXT)] = extension,
    [GENERIC(ZEXT)] = extension,
    [GENERIC(FPEXT)] = extension,
    [GENERIC(TRUNC)] = truncation,
    [GENERIC(TRUNC_SSAT_S)] = truncation,
    [GENERIC(TRUNC_SSAT_U)] = truncation,
    [GENERIC(TRUNC_USAT_U)] = truncation,
    [GENERIC(FPTRUNC)] = truncation,
    [GENERIC(LROUND)] = rounding,
    [GENERIC(LLROUND)] = rounding,

    [GENERIC(BITCAST)] = RULES(ONLY_IF(0, 1, IS_TYPED),
                               RULE_WITH(alike_in, 0, 1, IS_POINTER, GO_ON,
                                         "bitcast cannot convert between pointers and other types"),
                               RULE(sizes_equal, 0, 1, GO_ON, "bitcast sizes must match"),
                               RULE(types_differ, 0, 1, GO_ON, "bitcast must change the type")),
    [GENERIC(INTTOPTR)] =
        RULES(ONLY_IF(0, 1, IS_TYPED), SAME_LANES(0, 1, GO_ON),
              MUST(0, OF_POINTERS, GO_ON, "inttoptr result type must be a pointer"),
              MUST_NOT(1, OF_POINTERS, GO_ON, "inttoptr source type must not be a pointer")),
    [GENERIC(PTRTOINT)] =
        RULES(ONLY_IF(0, 1, IS_TYPED), SAME_LANES(0, 1, GO_ON),
              MUST(1, OF_POINTERS, GO_ON, "ptrtoint source type must be a pointer"),
              MUST_NOT(0, OF_POINTERS, GO_ON, "ptrtoint result type must not be a pointer")),
    [GENERIC(ADDRSPACE_CAST)] = RULES(
        ONLY_IF(0, 1, IS_TYPED), SAME_LANES(0, 1, GO_ON),
        BOTH_MUST(0, 1, OF_POINTERS, STOP, "addrspacecast types must be pointers"),
        RULE(spaces_differ, 0, 1, STOP, "addrspacecast must convert different address spaces")),

    [GENERIC(EXTRACT)] =
        RULES(MUST(1, IS_REG, STOP, "extract source must be a register"),
              MUST(2, IS_IMM, STOP, "extract offset must be a constant"),
              RULE(widths_differ, 0, 1, GO_ON, "extract source must be larger than result"),
              RULE(field_fits, 0, 1, GO_ON, "extract reads past end of register")),
    [GENERIC(INSERT)] =
        RULES(MUST(2, IS_REG, STOP, "insert source must be a register"),
              MUST(3, IS_IMM, STOP, "insert offset must be a constant"),
              RULE(is_wider, 0, 2, GO_ON, "inserted size must be smaller than total register"),
              RULE(field_fits, 2, 0, GO_ON, "insert writes past end of register")),
    [GENERIC(SBFX)] = bit_field,
    [GENERIC(UBFX)] = bit_field,
    [GENERIC(BSWAP)] =
        RULES(RULE(has_even_bytes, 0, 0, NAME_FIRST, "size must be a multiple of 16 bits")),

    [GENERIC(ICMP)] = comparison,
    [GENERIC(FCMP)] = comparison,
    [GENERIC(SCMP)] = three_way_comparison,
    [GENERIC(UCMP)] = three_way_comparison,
    [GENERIC(SMIN)] = extreme,
    [GENERIC(SMAX)] = extreme,
    [GENERIC(UMIN)] = extreme,
    [GENERIC(UMAX)] = extreme,
    [GENERIC(SHL)] = shift,
    [GENERIC(LSHR)] = shift,
    [GENERIC(ASHR)] = shift,
    [GENERIC(ROTL)] = shift,
    [GENERIC(ROTR)] = shift,
    [GENERIC(IS_FPCLASS)] =
        RULES(MUST(0, OF_SCALARS, STOP, "Destination must be a scalar or vector of scalars"),
              MUST(1, OF_SCALARS, STOP, "Source must be a scalar or vector of scalars"),
              SAME_LANES(0, 1, STOP),
              MUST(2, IS_IMM, STOP, "floating-point class set (operand 2) must be an immediate"),
              RULE_WITH(imm_at_most, 2, 2, ALL_FLOAT_CLASSES, STOP,
                        "Incorrect floating-point class set (operand 2)")),

    [GENERIC(INTRINSIC)] = INTRINSIC(false, false),
    [GENERIC(INTRINSIC_W_SIDE_EFFECTS)] = INTRINSIC(true, false),
    [GENERIC(INTRINSIC_CONVERGENT)] = INTRINSIC(false, true),
    [GENERIC(INTRINSIC_CONVERGENT_W_SIDE_EFFECTS)] = INTRINSIC(true, true),
    [GENERIC(UBSANTRAP)] =
        RULES(MUST(0, IS_IMM, STOP | BLAME_A, "Crash kind must be an immediate"),
              RULE(is_signed_byte, 0, 0, BLAME_A, "Crash kind must be 8 bit wide")),
};
