#include "lib/ir/operand.h"

#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/target/regs.h"

static void unlist(Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (instr->is_placed && operand_is_reg(op))
        use_list_remove(instr_func(instr), op);
}

static void enlist(Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (instr->is_placed && operand_is_reg(op))
        use_list_add(instr_func(instr), op);
}

void operand_replace(Operand *op, Operand with)
{
    Instr *instr = operand_instr(op);
    if (!operand_is_reg(&with))
        instr_untie(instr, op->position);
    unlist(op);
    with.position = op->position;
    with.tied = op->tied;
    with.is_debug |= operand_is_use(&with) && instr_is_debug(instr);
    *op = with;
    enlist(op);
}

void operand_set_reg(Operand *op, Reg reg)
{
    assert(operand_is_reg(op));
    if (op->reg == reg)
        return;
    unlist(op);
    op->reg = reg;
    op->is_renamable = false;
    enlist(op);
}

void operand_set_is_def(Operand *op, bool is_def)
{
    assert(operand_is_reg(op));
    if (op->is_def == is_def)
        return;
    unlist(op);
    op->is_def = is_def;
    op->is_kill = op->is_dead = false;
    enlist(op);
}

void operand_substitute(Operand *op, Reg reg, SubRegIndex subreg)
{
    const Subtarget *st = instr_subtarget(operand_instr(op));
    if (reg_is_virtual(reg)) {
        op->subreg = subreg_compose(st, subreg, op->subreg);
    } else {
        if (subreg)
            reg = reg_subreg(st, reg, subreg);
        if (op->subreg) {
            reg = reg_subreg(st, reg, op->subreg);
            op->subreg = 0;
            /* On a def, undef spoke of the other lanes, which this operand no longer names. */
            op->is_undef &= !op->is_def;
        }
    }
    operand_set_reg(op, reg);
}

bool operands_identical(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind || a->target_flags != b->target_flags)
        return false;
    if (operand_is_reg(a))
        return a->reg == b->reg && a->is_def == b->is_def && a->subreg == b->subreg;
    if (operand_is_imm(a))
        return a->imm == b->imm;
    return a->index == b->index && a->payload == b->payload && a->offset == b->offset;
}
