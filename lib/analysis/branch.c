#include "lib/analysis/branch.h"

Block *branch_target(const Instr *instr, uint32_t position)
{
    static const Block nowhere;
    if (position >= instr->num_ops)
        return nullptr;
    const Operand *op = &instr->ops[position];
    /* llc takes a literal 0 for "no branch", and its complaint follows from that. */
    if (operand_is_imm(op) && op->imm == 0)
        return nullptr;
    return op->kind == OPERAND_BLOCK ? op->block : (Block *)&nowhere;
}
