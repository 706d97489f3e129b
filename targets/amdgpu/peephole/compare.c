/* Removing a scalar compare whose answer is in SCC already, because the instruction that made its
 * operand set SCC to "the result is not zero". */
#include "targets/amdgpu/peephole/peephole.h"

#include "lib/analysis/extra_results.h"
#include "lib/ir/uses.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/moves.h"

typedef enum {
    TEST_EQUAL,
    TEST_UNEQUAL,
    TEST_AT_LEAST,
    TEST_ABOVE,
} Test;

typedef struct {
    Opcode opcode, short_opcode;
    Test test;
    uint8_t bits;
    bool is_signed_order;
} CompareKind;

static const CompareKind compare_kinds[] = {
    {AMDGPU_S_CMP_EQ_U32, AMDGPU_S_CMPK_EQ_U32, TEST_EQUAL, 32, false},
    {AMDGPU_S_CMP_EQ_I32, AMDGPU_S_CMPK_EQ_I32, TEST_EQUAL, 32, false},
    {AMDGPU_S_CMP_EQ_U64, NO_OPCODE, TEST_EQUAL, 64, false},
    {AMDGPU_S_CMP_LG_U32, AMDGPU_S_CMPK_LG_U32, TEST_UNEQUAL, 32, false},
    {AMDGPU_S_CMP_LG_I32, AMDGPU_S_CMPK_LG_I32, TEST_UNEQUAL, 32, false},
    {AMDGPU_S_CMP_LG_U64, NO_OPCODE, TEST_UNEQUAL, 64, false},
    {AMDGPU_S_CMP_GE_U32, AMDGPU_S_CMPK_GE_U32, TEST_AT_LEAST, 32, false},
    {AMDGPU_S_CMP_GE_I32, AMDGPU_S_CMPK_GE_I32, TEST_AT_LEAST, 32, true},
    {AMDGPU_S_CMP_GT_U32, AMDGPU_S_CMPK_GT_U32, TEST_ABOVE, 32, false},
    {AMDGPU_S_CMP_GT_I32, AMDGPU_S_CMPK_GT_I32, TEST_ABOVE, 32, true},
};

#define BOTH_WIDTHS(name) AMDGPU_S_##name##32, AMDGPU_S_##name##64

static bool flags_nonzero_result(Opcode opcode)
{
    static const Opcode opcodes[] = {
        BOTH_WIDTHS(AND_B),       BOTH_WIDTHS(OR_B),       BOTH_WIDTHS(XOR_B),
        BOTH_WIDTHS(NAND_B),      BOTH_WIDTHS(NOR_B),      BOTH_WIDTHS(XNOR_B),
        BOTH_WIDTHS(ANDN2_B),     BOTH_WIDTHS(ORN2_B),     BOTH_WIDTHS(NOT_B),
        BOTH_WIDTHS(LSHL_B),      BOTH_WIDTHS(LSHR_B),     BOTH_WIDTHS(ASHR_I),
        BOTH_WIDTHS(BFE_I),       BOTH_WIDTHS(BFE_U),      BOTH_WIDTHS(BCNT0_I32_B),
        BOTH_WIDTHS(BCNT1_I32_B), BOTH_WIDTHS(QUADMASK_B), BOTH_WIDTHS(WQM_B),
        AMDGPU_S_ABS_I32,         AMDGPU_S_ABSDIFF_I32,
    };
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (opcodes[i] == opcode)
            return true;
    return false;
}

/* `SCC ? nonzero : 0`, which is not zero exactly when SCC is set. */
static bool mirrors_scc(const Instr *instr)
{
    if (!instr || (instr->opcode != AMDGPU_S_CSELECT_B32 && instr->opcode != AMDGPU_S_CSELECT_B64))
        return false;
    const Operand *if_set = &instr->ops[1], *if_clear = &instr->ops[2];
    return operand_is_imm(if_set) && if_set->imm && operand_is_imm(if_clear) && !if_clear->imm;
}

static bool number_in(const Func *fn, const Operand *op, int64_t *value)
{
    const Instr *move = operand_is_vreg(op) ? reg_only_def_instr(fn, op->reg) : nullptr;
    const Operand *source = move ? gcn_move_source(move) : op;
    if (!source || !operand_is_imm(source))
        return false;
    *value = source->imm;
    return gcn_extract_imm(value, op->subreg);
}

static bool is_single_bit(const Func *fn, const Operand *op, unsigned bits, uint64_t *mask)
{
    int64_t value;
    if (!number_in(fn, op, &value))
        return false;
    *mask = (uint64_t)value & low_bits_mask(bits);
    return is_power_of_two(*mask);
}

/* Compares `x & bit` with a number. If only the compare read that, a bit test replaces both. */
static bool remove_bit_test(FlagsHistory *flags, Instr *compare, const CompareKind *kind,
                            Instr *masking, int64_t number)
{
    const Func *fn = instr_func(compare);
    if (masking->opcode != AMDGPU_S_AND_B32 && masking->opcode != AMDGPU_S_AND_B64)
        return false;
    uint64_t mask;
    const Operand *tested =
        is_single_bit(fn, &masking->ops[1], kind->bits, &mask)   ? &masking->ops[2]
        : is_single_bit(fn, &masking->ops[2], kind->bits, &mask) ? &masking->ops[1]
                                                                 : nullptr;
    if (!tested || (kind->is_signed_order && lowest_bit(mask) == kind->bits - 1U))
        return false;
    uint64_t asks_if_set = kind->test == TEST_EQUAL || kind->test == TEST_AT_LEAST ? mask : 0;
    Reg result = masking->ops[0].reg;
    bool asks_if_clear = kind->test <= TEST_UNEQUAL && (uint64_t)number == (asks_if_set ^ mask) &&
                         reg_only_real_use(fn, result);
    if (((uint64_t)number != asks_if_set && !asks_if_clear) ||
        !flags_reuse(flags, masking, compare))
        return false;
    if (reg_first_real_use(fn, result))
        return true;
    static const Opcode bit_tests[2][2] = {{BOTH_WIDTHS(BITCMP1_B)}, {BOTH_WIDTHS(BITCMP0_B)}};
    Instr *test =
        instr_build(masking->block, masking, bit_tests[asks_if_clear][kind->bits == 64], masking);
    instr_add_operand(test, *tested);
    instr_add_operand(test, imm_operand(lowest_bit(mask)));
    instr_erase(masking);
    return true;
}

/* The register of which `op` is a copy of half `half`, or NO_REG. */
static Reg pair_copied_by(const Func *fn, const Operand *op, SubRegIndex half)
{
    const Instr *copy = operand_is_vreg(op) ? reg_def_instr(fn, op->reg) : nullptr;
    return copy && copy->opcode == OP_COPY && copy->ops[1].subreg == half ? copy->ops[1].reg
                                                                          : NO_REG;
}

/* A 64-bit value is tested by ORing its halves. For one that mirrors SCC, even that is not needed.
 */
static void remove_or_of_halves(FlagsHistory *flags, Instr *instr)
{
    const Func *fn = instr_func(instr);
    if (instr->opcode != AMDGPU_S_OR_B32 || reg_first_real_use(fn, instr->ops[0].reg))
        return;
    Reg pair = pair_copied_by(fn, &instr->ops[1], AMDGPU_sub0);
    if (pair && pair == pair_copied_by(fn, &instr->ops[2], AMDGPU_sub1) &&
        mirrors_scc(reg_def_instr(fn, pair)))
        flags_reuse(flags, reg_def_instr(fn, pair), instr);
}

bool amdgpu_remove_compare(FlagsHistory *flags, Instr *compare)
{
    const Func *fn = instr_func(compare);
    const CompareKind *kind = compare_kinds;
    while (kind->opcode != compare->opcode && kind->short_opcode != compare->opcode)
        if (++kind == compare_kinds + COUNT_OF(compare_kinds))
            return false;
    const Operand *left = &compare->ops[0], *right = &compare->ops[1];
    int64_t number;
    Instr *def = operand_is_vreg(left) && !left->subreg ? reg_def_instr(fn, left->reg) : nullptr;
    if (!def || def->block != compare->block || instr_has_extra_result(def) || right->subreg ||
        !number_in(fn, right, &number))
        return false;
    if (remove_bit_test(flags, compare, kind, def, number))
        return true;
    if (kind->test != TEST_UNEQUAL || number ||
        !(flags_nonzero_result(def->opcode) || mirrors_scc(def)) ||
        !flags_reuse(flags, def, compare))
        return false;
    remove_or_of_halves(flags, def);
    return true;
}
