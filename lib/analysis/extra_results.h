/* Any instruction may be given implicit defs that its opcode knows nothing of. A pass that erases
 * or rebuilds an instruction by its opcode would lose them. */
#pragma once

#include "lib/ir/instr.h"

/* The position after the operands, explicit and implicit, that the opcode declares. */
static inline uint32_t first_extra_operand(const Instr *instr)
{
    const InstrDesc *desc = instr->desc;
    return (uint32_t)desc->num_operands + desc->num_implicit_defs + desc->num_implicit_uses;
}

/* Whether it has such a def, and not a dead one. */
static inline bool instr_has_extra_result(const Instr *instr)
{
    if (LIKELY(instr->num_ops <= first_extra_operand(instr)))
        return false;
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && op->is_implicit && !op->is_dead &&
            (reg_is_virtual(op->reg) || !desc_implicitly_defines(instr->desc, (PhysReg)op->reg)))
            return true;
    }
    return false;
}
