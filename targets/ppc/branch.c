/* PowerPC block exits: at most two terminators, of which the second must be a plain B. */
#include "lib/analysis/branch.h"

#include "gen/ppc/opcodes.h"
#include "lib/ir/effects.h"
#include "targets/ppc/target.h"

/* nullptr unless `instr` is a branch to a block, without a hint or link. */
static Block *destination(const Instr *instr)
{
    switch (instr->opcode) {
    case PPC_B:
    case PPC_BC:
    case PPC_BCn:
    case PPC_BCC:
    case PPC_BDNZ:
    case PPC_BDNZ8:
    case PPC_BDZ:
    case PPC_BDZ8:
        break;
    default:
        return nullptr;
    }
    uint32_t last = instr->desc->num_operands - 1U;
    return last < instr->num_ops && instr->ops[last].kind == OPERAND_BLOCK ? instr->ops[last].block
                                                                           : nullptr;
}

static const Instr *if_terminator(const Instr *instr)
{
    return instr && instr_is_terminator(instr) ? instr : nullptr;
}

static bool find_exit(const Block *block, BlockExit *exit)
{
    const Instr *last = if_terminator(block_last_non_debug(block));
    if (!last)
        return true;
    const Instr *first = if_terminator(bundle_prev(last));
    if (!first)
        first = last;
    else if (last->opcode != PPC_B || if_terminator(bundle_prev(first)))
        return false;

    exit->taken = destination(first);
    exit->is_conditional = first->opcode != PPC_B;
    /* After an unconditional branch, a second one is never reached. */
    if (first == last || !exit->is_conditional)
        return exit->taken;
    exit->otherwise = destination(last);
    return exit->taken && exit->otherwise;
}

const BranchHooks ppc_branch_hooks = {.find_exit = find_exit};
