#include "lib/ir/inline_asm.h"

const Operand *asm_group_head(const Operand *op)
{
    const Instr *instr = operand_instr(op);
    for (uint32_t at = ASM_FIRST_GROUP_OPERAND;
         at <= op->position && operand_is_imm(&instr->ops[at]);) {
        const Operand *head = &instr->ops[at];
        at += 1 + asm_group_decode(head->imm).num_operands;
        if (at > op->position)
            return head;
    }
    return nullptr;
}
