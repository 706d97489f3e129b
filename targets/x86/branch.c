/* X86 block exits: a JMP, a JCC, or both. A floating-point comparison takes two JCCs, one of them
 * on the parity flag, which together count as one condition. */
#include "lib/analysis/branch.h"

#include "gen/x86/opcodes.h"
#include "gen/x86/registers.h"
#include "lib/ir/effects.h"
#include "targets/x86/target.h"

enum {
    IF_EQUAL = 4,
    IF_NOT_EQUAL = 5,
    IF_PARITY = 10,
    IF_NO_PARITY = 11,
    /* Not encodings: they stand for a pair of jumps, and for an operand that is no number. */
    IF_PAIR = 16,
    IF_UNKNOWN = -1,
};

/* With undefined flags the jump could go either way, so it says nothing about the edges. */
static bool is_jump_on_flags(const Instr *instr)
{
    if (instr->opcode != X86_JCC_1 && instr->opcode != X86_JCC_2 && instr->opcode != X86_JCC_4)
        return false;
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_use(op) && op->reg == X86_EFLAGS)
            return !op->is_undef;
    return false;
}

static int64_t condition_of(const Instr *jump)
{
    return jump->num_ops > 1 && operand_is_imm(&jump->ops[1]) ? jump->ops[1].imm : IF_UNKNOWN;
}

/* Where the block goes if not to `taken`, judged by its successors; nullptr if several could be it.
 */
static const Block *other_successor(const Block *block, const Block *taken)
{
    const Block *other = nullptr;
    VEC_FOR_EACH(succ, &block->succs) {
        if ((*succ)->is_landing_pad || *succ == taken)
            continue;
        if (other)
            return nullptr;
        other = *succ;
    }
    return other ? other : block_has_successor(block, taken) ? taken : nullptr;
}

/* Whether `jump` and the following one, which tests `later`, make up one condition. */
static bool completes_pair(const Instr *jump, int64_t later, const BlockExit *exit)
{
    int64_t condition = condition_of(jump);
    const Block *target = branch_target(jump, 0);
    /* "Not equal or unordered": both go to the same place. */
    if (target == exit->taken && ((condition == IF_NOT_EQUAL && later == IF_PARITY) ||
                                  (condition == IF_PARITY && later == IF_NOT_EQUAL)))
        return true;
    /* "Equal and ordered": the first jump leaves early for where a failed test goes. */
    return ((condition == IF_NOT_EQUAL && later == IF_NO_PARITY) ||
            (condition == IF_PARITY && later == IF_EQUAL)) &&
           target ==
               (exit->otherwise ? exit->otherwise : other_successor(jump->block, exit->taken));
}

static bool find_exit(const Block *block, BlockExit *exit)
{
    int64_t condition = IF_UNKNOWN;
    FOR_EACH_BUNDLE_REVERSE(instr, block) {
        if (instr_is_debug(instr))
            continue;
        if (!instr_is_terminator(instr))
            break;
        if (instr->opcode == X86_JMP_1) {
            exit->taken = branch_target(instr, 0);
        } else if (!is_jump_on_flags(instr)) {
            return false;
        } else if (!exit->is_conditional) {
            *exit = (BlockExit){branch_target(instr, 0), exit->taken, true};
            condition = condition_of(instr);
        } else if (condition_of(instr) != condition || branch_target(instr, 0) != exit->taken) {
            if (!completes_pair(instr, condition, exit))
                return false;
            condition = IF_PAIR;
        }
    }
    return true;
}

const BranchHooks x86_branch_hooks = {.find_exit = find_exit};
