#include "lib/ir/phys_regs.h"

#include "lib/ir/uses.h"
#include "lib/target/regs.h"

static const RegHooks *hooks(const Func *fn)
{
    return fn->st->target->regs;
}

bool reg_is_reserved_slow(const Func *fn, Reg reg)
{
    bool reserved = reg && hooks(fn)->is_reserved(fn, (PhysReg)reg);
    bitset_add(fn->reserved_known, reg);
    if (reserved)
        bitset_add(fn->reserved, reg);
    return reserved;
}

static bool is_reserved_with_supers(const Func *fn, Reg reg)
{
    if (!reg_is_reserved(fn, reg))
        return false;
    FOR_EACH_SUPERREG(super, fn->st, reg) {
        if (!reg_is_reserved(fn, super))
            return false;
    }
    return true;
}

bool unit_is_reserved(const Func *fn, RegUnit unit)
{
    const RegUnitDesc *roots = &fn->st->tables.units[unit];
    return is_reserved_with_supers(fn, roots->root) ||
           is_reserved_with_supers(fn, roots->second_root);
}

bool reg_is_allocatable(const Func *fn, Reg reg)
{
    return reg_desc(fn->st, reg)->in_allocatable_class && !reg_is_reserved(fn, reg);
}

bool reg_is_constant(const Func *fn, Reg reg)
{
    if (reg_desc(fn->st, reg)->is_constant)
        return true;
    FOR_EACH_ALIAS(alias, fn->st, reg) {
        if (reg_def_instr(fn, alias.current) || reg_is_allocatable(fn, alias.current))
            return false;
    }
    return true;
}

PhysRegList func_callee_saved(const Func *fn)
{
    if (fn->has_own_callee_saved)
        return (PhysRegList){fn->callee_saved.data, fn->callee_saved.len};
    return hooks(fn)->callee_saved(fn);
}

RegVec func_pristine_regs(const Func *fn)
{
    RegVec pristine = {};
    if (!fn->frame.callee_saved_is_valid)
        return pristine;
    BitWord *saved = bitset_create(fn->arena, fn->st->tables.num_regs);
    VEC_FOR_EACH(slot, &fn->frame.callee_saved) {
        bitset_add(saved, slot->reg);
        FOR_EACH_SUBREG(sub, fn->st, slot->reg)
            bitset_add(saved, sub);
    }
    PhysRegList all = func_callee_saved(fn);
    for (uint32_t i = 0; i < all.len; i++)
        if (!bitset_has(saved, all.data[i]))
            VEC_PUSH(fn->arena, &pristine, all.data[i]);
    return pristine;
}

PhysRegList class_allocation_order(const Func *fn, const RegClass *rc)
{
    if (hooks(fn)->allocation_order)
        return hooks(fn)->allocation_order(fn, rc);
    return (PhysRegList){rc->regs, rc->num_regs};
}

const RegClass *class_largest_legal_super(const Func *fn, const RegClass *rc)
{
    return hooks(fn)->largest_legal_superclass(fn, rc);
}
