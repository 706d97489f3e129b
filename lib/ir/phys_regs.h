/* The standing of physical registers in one function. */
#pragma once

#include "lib/ir/reg_hooks.h"

bool reg_is_reserved_slow(const Func *fn, Reg reg);

static inline bool reg_is_reserved(const Func *fn, Reg reg)
{
    if (LIKELY(bitset_has(fn->reserved_known, reg)))
        return bitset_has(fn->reserved, reg);
    return reg_is_reserved_slow(fn, reg);
}

/* Whether every register built on one of the unit's roots is reserved. */
bool unit_is_reserved(const Func *fn, RegUnit unit);
bool reg_is_allocatable(const Func *fn, Reg reg);
/* Whether `reg` holds one value throughout: by nature, or as nothing can ever write it. */
bool reg_is_constant(const Func *fn, Reg reg);

/* calleeSavedRegisters if the file gives it, or else the calling convention's. */
PhysRegList func_callee_saved(const Func *fn);
/* Callee-saved registers that the prologue does not save, which keep the caller's values. Empty
 * until the frame's saved registers are known. */
RegVec func_pristine_regs(const Func *fn);
PhysRegList class_allocation_order(const Func *fn, const RegClass *rc);
const RegClass *class_largest_legal_super(const Func *fn, const RegClass *rc);
