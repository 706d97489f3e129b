#include "lib/passes/coalescer/pair.h"

#include "lib/ir/effects.h"
#include "lib/ir/vreg.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"

bool copy_has_side_defs(const Instr *copy)
{
    Reg dest = copy->ops[0].reg;
    if (copy->num_ops <= copy->desc->num_operands || instr_func(copy)->llc_compat)
        return false;
    FOR_EACH_OPERAND(op, copy)
        if (op->is_def && op->reg != dest && (reg_is_virtual(dest) || reg_is_virtual(op->reg)))
            return true;
    return false;
}

bool move_decode(const Instr *instr, Move *move)
{
    if (!instr || !instr_is_copy_like(instr))
        return false;
    const Operand *to = &instr->ops[0], *from = &instr->ops[instr_is_copy(instr) ? 1 : 2];
    if (!operand_is_reg(from))
        return false;
    *move = (Move){{to->reg, to->subreg}, {from->reg, from->subreg}};
    if (instr_is_copy(instr))
        return true;
    const Subtarget *st = instr_subtarget(instr);
    if ((uint64_t)instr->ops[3].imm >= st->tables.num_subregs)
        return false;
    move->to.index = subreg_compose(st, to->subreg, (SubRegIndex)instr->ops[3].imm);
    return true;
}

static Reg phys_part(const Subtarget *st, RegPart part)
{
    return part.index ? reg_subreg(st, part.reg, part.index) : part.reg;
}

/* The register that all of `virt` must be, for its part to be `phys`; or NO_REG. */
static Reg matching_phys_reg(const Func *fn, RegPart virt, RegPart phys)
{
    const RegClass *rc = vreg_class(fn, virt.reg);
    Reg reg = phys_part(fn->st, phys);
    if (!rc || !reg)
        return NO_REG;
    if (virt.index)
        return reg_matching_super(fn->st, reg, virt.index, rc);
    return class_contains(rc, reg) ? reg : NO_REG;
}

static bool pair_virtual(const Func *fn, Move move, CopyPair *pair)
{
    const RegClass *to = vreg_class(fn, move.to.reg), *from = vreg_class(fn, move.from.reg);
    if (!to || !from)
        return false;
    pair->kept.reg = move.to.reg;
    pair->absorbed.reg = move.from.reg;
    if (move.to.index && move.from.index) {
        if (move.to.reg == move.from.reg && move.to.index != move.from.index)
            return false;
        CommonSuperClass super =
            class_common_super(fn->st, from, move.from.index, to, move.to.index);
        pair->rc = super.rc;
        pair->absorbed.index = super.a_index;
        pair->kept.index = super.b_index;
    } else if (move.to.index) {
        pair->rc = class_matching_super(fn->st, to, from, move.to.index);
        pair->absorbed.index = move.to.index;
    } else if (move.from.index) {
        pair->rc = class_matching_super(fn->st, from, to, move.from.index);
        pair->kept.index = move.from.index;
    } else {
        pair->rc = to == from ? to : class_common_subclass(fn->st, to, from);
    }
    /* The wider register keeps its name. */
    if (pair->kept.index && !pair->absorbed.index)
        pair_swap(pair);
    return pair->rc;
}

bool pair_from_move(const Func *fn, Move move, CopyPair *pair)
{
    *pair = (CopyPair){.is_partial = move.to.index || move.from.index};
    bool to_virtual = reg_is_virtual(move.to.reg), from_virtual = reg_is_virtual(move.from.reg);
    if (to_virtual == from_virtual)
        return to_virtual && pair_virtual(fn, move, pair);
    RegPart virt = to_virtual ? move.to : move.from, phys = to_virtual ? move.from : move.to;
    pair->keeps_source = to_virtual;
    pair->absorbed.reg = virt.reg;
    pair->kept.reg = matching_phys_reg(fn, virt, phys);
    return pair->kept.reg;
}

bool pair_dissolves(const CopyPair *pair, const Instr *instr)
{
    Move move;
    if (!move_decode(instr, &move) || copy_has_side_defs(instr))
        return false;
    if (move.to.reg == pair->absorbed.reg)
        SWAP(move.to, move.from);
    const Subtarget *st = instr_subtarget(instr);
    return move.from.reg == pair->absorbed.reg && move.to.reg == pair->kept.reg &&
           subreg_compose(st, pair->absorbed.index, move.from.index) ==
               subreg_compose(st, pair->kept.index, move.to.index);
}
