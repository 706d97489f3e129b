/* X86's part in the dependence graph: what ends a region, and the tests that pick among the
 * timings of one opcode. */
#include "gen/x86/opcodes.h"
#include "gen/x86/registers.h"
#include "gen/x86/sched.h"
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/ir/instr_regs.h"
#include "targets/x86/subtarget.h"
#include "targets/x86/target.h"

enum {
    LEA_BASE = 1,
    LEA_SCALE,
    LEA_INDEX,
    LEA_DISPLACEMENT,
};

enum {
    COND_BELOW_OR_EQUAL = 6,
    COND_ABOVE = 7,
    COND_LESS = 12,
    COND_GREATER = 15,
    ZERO_BOTH_LANES = 0x88, /* as the selector of VPERM2F128 */
};

static bool is_boundary(const Instr *instr)
{
    if (instr->opcode == X86_ENDBR64 || instr->opcode == X86_ENDBR32 ||
        instr->opcode == X86_PLDTILECFGV ||
        (instr->flags & (INSTR_FRAME_SETUP | INSTR_FRAME_DESTROY)))
        return true;
    return instr_modifies_reg(instr,
                              x86_subtarget(instr_subtarget(instr))->is_lp64 ? X86_RSP : X86_ESP);
}

static Reg reg_at(const Instr *instr, uint32_t position)
{
    return position < instr->num_ops && operand_is_reg(&instr->ops[position])
               ? instr->ops[position].reg
               : NO_REG;
}

static bool imm_between(const Instr *instr, uint32_t position, int64_t low, int64_t high)
{
    return position < instr->num_ops && operand_is_imm(&instr->ops[position]) &&
           instr->ops[position].imm >= low && instr->ops[position].imm <= high;
}

/* A scaled index, or all three of base, index and displacement. */
static bool is_complex_address(const Instr *lea)
{
    if (lea->num_ops <= LEA_DISPLACEMENT)
        return false;
    const Operand *scale = &lea->ops[LEA_SCALE], *offset = &lea->ops[LEA_DISPLACEMENT];
    bool has_offset = offset->kind == OPERAND_GLOBAL || (operand_is_imm(offset) && offset->imm);
    return (operand_is_imm(scale) && scale->imm != 1) ||
           (reg_at(lea, LEA_BASE) && reg_at(lea, LEA_INDEX) && has_offset);
}

/* Into the accumulator it has a shorter encoding, which is not the fast one. */
static bool adds_only_carry(const Instr *instr)
{
    Reg reg = reg_at(instr, 1);
    return imm_between(instr, 2, 0, 0) && reg != X86_AX && reg != X86_EAX && reg != X86_RAX;
}

static bool variant_holds(const Instr *instr, uint16_t condition)
{
    uint32_t last = instr->desc->num_operands - 1U;
    switch (condition) {
    case X86_WHEN_SAME_SOURCES:
        return reg_at(instr, 1) == reg_at(instr, 2);
    case X86_WHEN_ZEROES_BOTH_LANES:
        return reg_at(instr, 1) == reg_at(instr, 2) &&
               imm_between(instr, 3, ZERO_BOTH_LANES, ZERO_BOTH_LANES);
    case X86_WHEN_COMPARES_WITH_ITSELF:
        return reg_at(instr, 0) == reg_at(instr, 1);
    case X86_WHEN_TESTS_CARRY_AND_ZERO:
        return imm_between(instr, last, COND_BELOW_OR_EQUAL, COND_ABOVE);
    case X86_WHEN_TESTS_SIGNED_ORDER:
        return imm_between(instr, last, COND_LESS, COND_GREATER);
    case X86_WHEN_COMPLEX_ADDRESS:
        return is_complex_address(instr);
    default:
        assert(condition == X86_WHEN_ADDS_ONLY_CARRY);
        return adds_only_carry(instr);
    }
}

const DepGraphHooks x86_dep_graph_hooks = {
    .tables = x86_sched_tables,
    .is_boundary = is_boundary,
    .variant_holds = variant_holds,
};
