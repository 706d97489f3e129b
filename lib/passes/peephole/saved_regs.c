/* Code often saves a register that allocation never touches, such as EXEC or M0, and later writes
 * the same value back. If the register has not changed in between, that write does nothing. */
#include "lib/passes/peephole/peephole.h"

#include "lib/analysis/extra_results.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/target/regs.h"

static bool is_outside_allocation(const Func *fn, const Operand *op)
{
    return operand_is_phys_reg(op) && !reg_is_allocatable(fn, op->reg);
}

static const Instr *save_of(const SavedRegs *saved, Reg reg)
{
    VEC_FOR_EACH(save, saved) {
        if ((*save)->ops[1].reg == reg)
            return *save;
    }
    return nullptr;
}

static void forget_changed(SavedRegs *saved, const Instr *instr)
{
    bool changes_anything = instr_is_inline_asm(instr) || instr_has_side_effects(instr);
    for (uint32_t i = saved->len; i--;)
        if (changes_anything || instr_modifies_reg(instr, saved->data[i]->ops[1].reg))
            VEC_REMOVE(saved, i);
}

/* The old value now has to last past the restore. */
static void clear_kills_between(const Instr *save, const Instr *restore)
{
    const Func *fn = instr_func(save);
    Reg reg = restore->ops[0].reg;
    if (reg_is_reserved(fn, reg))
        return;
    for (const Instr *instr = save; instr != restore; instr = instr->next) {
        FOR_EACH_OPERAND(op, instr) {
            if (op->is_kill && regs_overlap(fn->st, op->reg, reg))
                op->is_kill = false;
        }
    }
}

bool restores_unchanged_reg(SavedRegs *saved, Instr *instr)
{
    const Func *fn = instr_func(instr);
    if (instr_is_full_copy(instr) && !instr_has_extra_result(instr)) {
        const Operand *result = &instr->ops[0], *source = &instr->ops[1];
        if (operand_is_vreg(result) && is_outside_allocation(fn, source) &&
            !save_of(saved, source->reg))
            VEC_PUSH(fn->arena, saved, instr);
        const Instr *save = save_of(saved, result->reg);
        if (save && save->ops[0].reg == source->reg) {
            clear_kills_between(save, instr);
            return true;
        }
    }
    if (saved->len)
        forget_changed(saved, instr);
    return false;
}
