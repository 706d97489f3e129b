#include "lib/ir/commute.h"

#include "lib/ir/func.h"
#include "lib/target/regs.h"

bool instr_find_commutable(const Instr *instr, CommutePair *pair)
{
    return instr_subtarget(instr)->target->commute->find(instr, pair);
}

bool instr_commute(Instr *instr, CommutePair pair)
{
    bool is_open = pair.first == ANY_OPERAND || pair.second == ANY_OPERAND;
    if (is_open && !instr_find_commutable(instr, &pair))
        return false;
    return instr_subtarget(instr)->target->commute->apply(instr, pair);
}

static bool allows(uint32_t asked, uint32_t position)
{
    return asked == ANY_OPERAND || asked == position;
}

bool commute_pair_match(CommutePair *pair, uint32_t a, uint32_t b)
{
    if (allows(pair->first, a) && allows(pair->second, b))
        *pair = (CommutePair){a, b};
    else if (allows(pair->first, b) && allows(pair->second, a))
        *pair = (CommutePair){b, a};
    else
        return false;
    return true;
}

bool commute_find_default(const Instr *instr, CommutePair *pair)
{
    uint32_t first = instr->desc->num_defs;
    return instr->desc->flags & DESC_COMMUTABLE && first + 1 < instr->num_ops &&
           commute_pair_match(pair, first, first + 1) && operand_is_reg(&instr->ops[first]) &&
           operand_is_reg(&instr->ops[first + 1]);
}

/* Gives `op` the value that `source` reads, keeping what belongs to the position. */
static void take_source(Operand *op, const Operand *source)
{
    operand_set_reg(op, source->reg);
    op->subreg = source->subreg;
    op->is_kill = source->is_kill;
    op->is_undef = source->is_undef;
    op->is_internal = source->is_internal;
    if (reg_is_physical(source->reg))
        op->is_renamable = source->is_renamable;
}

/* Moves the result, and the implicit mentions of it or of a register around it, to `source`'s
 * register, which therefore no longer dies here. */
static void move_result(Instr *instr, Operand *source)
{
    Operand *result = &instr->ops[0];
    Reg old = result->reg;
    bool has_implicit_def = false;
    FOR_EACH_OPERAND(op, instr)
        has_implicit_def |= op->is_implicit && op->is_def;
    operand_set_reg(result, source->reg);
    result->subreg = source->subreg;
    source->is_kill = false;
    FOR_EACH_OPERAND(op, instr) {
        if (has_implicit_def && op->is_implicit &&
            (op->reg == old || (reg_is_physical(op->reg) && reg_is_physical(old) &&
                                reg_covers(instr_subtarget(instr), op->reg, old))))
            operand_set_reg(op, source->reg);
    }
}

static bool shares_result(const Instr *instr, uint32_t position)
{
    return desc_tied_to(instr->desc, position) == 0 &&
           instr->ops[position].reg == instr->ops[0].reg;
}

bool commute_apply_default(Instr *instr, CommutePair pair)
{
    if (instr->desc->num_defs && !operand_is_reg(&instr->ops[0]))
        return false;
    Operand first = instr->ops[pair.first], second = instr->ops[pair.second];
    if (shares_result(instr, pair.first))
        move_result(instr, &second);
    else if (shares_result(instr, pair.second))
        move_result(instr, &first);
    take_source(&instr->ops[pair.second], &first);
    take_source(&instr->ops[pair.first], &second);
    return true;
}
