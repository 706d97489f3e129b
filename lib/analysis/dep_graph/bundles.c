#include "lib/analysis/dep_graph/bundles.h"

#include "lib/ir/effects.h"
#include "lib/target/regs.h"

static bool stands_for(const Subtarget *st, const Operand *summary, const Operand *op)
{
    if (!operand_is_reg(summary) || summary->is_def != op->is_def)
        return false;
    return summary->reg == op->reg || (reg_is_physical(summary->reg) && reg_is_physical(op->reg) &&
                                       reg_covers(st, summary->reg, op->reg));
}

bool bundle_hides_operand(const Instr *head, const Operand *op)
{
    if (!operand_is_reg(op) || !op->reg || (!op->is_def && !operand_reads_reg(op)) ||
        instr_is_debug(operand_instr(op)))
        return false;
    if (head->opcode == OP_BUNDLE)
        FOR_EACH_OPERAND(summary, head)
            if (stands_for(instr_subtarget(head), summary, op))
                return false;
    return true;
}

bool bundle_hides_registers(const Instr *head)
{
    FOR_EACH_MEMBER(member, head)
    FOR_EACH_OPERAND(op, member)
        if (bundle_hides_operand(head, op))
            return true;
    return false;
}

bool bundle_hides_access(const Instr *head)
{
    if (head->opcode != OP_BUNDLE)
        FOR_EACH_MEMBER(member, head)
    if (instr_may_load(member) || instr_may_store(member) || instr_has_side_effects(member))
        return true;
    return false;
}
