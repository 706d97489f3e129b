#include "lib/passes/peephole/peephole.h"

#include "lib/ir/commute.h"
#include "lib/ir/remark.h"
#include "lib/ir/uses.h"

enum {
    LONGEST_RECURRENCE = 3,
};

static bool is_input_of(const Instr *phi, Reg reg)
{
    FOR_EACH_OPERAND(op, phi) {
        if (operand_is_use(op) && op->reg == reg)
            return true;
    }
    return false;
}

/* Whether `use` is the operand tied to its instruction's only result, or can be swapped with it. */
static bool can_be_tied(const Operand *use)
{
    const Instr *instr = operand_instr(use);
    if (instr->desc->num_defs != 1 || !operand_is_vreg(&instr->ops[0]) || !instr->ops[0].tied)
        return false;
    const Operand *tied = operand_tied_partner(&instr->ops[0]);
    CommutePair pair = {use->position, ANY_OPERAND};
    return use == tied || (instr_find_commutable(instr, &pair) && pair.second == tied->position);
}

bool tie_recurrence(const Instr *phi)
{
    const Func *fn = instr_func(phi);
    const Operand *chain[LONGEST_RECURRENCE];
    uint32_t length = 0;
    for (Reg reg = phi->ops[0].reg; !is_input_of(phi, reg);) {
        const Operand *use = reg_only_real_use(fn, reg);
        if (!use || length == LONGEST_RECURRENCE || !can_be_tied(use))
            return false;
        chain[length++] = use;
        reg = operand_instr(use)->ops[0].reg;
    }
    bool changed = false;
    for (uint32_t i = 0; i < length; i++) {
        Instr *instr = operand_instr(chain[i]);
        CommutePair pair = {chain[i]->position, operand_tied_partner(&instr->ops[0])->position};
        if (pair.first != pair.second && instr_commute(instr, pair)) {
            REMARK(instr, "commuted", "the value carried round the loop is now the tied operand");
            changed = true;
        }
    }
    return changed;
}
