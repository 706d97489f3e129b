/* What a target decides about physical registers, function by function. */
#pragma once

#include "lib/ir/func.h"
#include "lib/target/abi.h"

typedef struct RegHooks {
    /* Asked at most once for each register and function: listing AMDGPU's thousands of reserved
     * tuples up front would cost more than most runs take. */
    bool (*is_reserved)(const Func *fn, PhysReg reg);
    /* By the calling convention, in LLVM's order. */
    PhysRegList (*callee_saved)(const Func *fn);
    /* The widest class that a register of `rc` may be given; nullptr if there is none. */
    const RegClass *(*largest_legal_superclass)(const Func *fn, const RegClass *rc);
    /* Optional: replaces RegClass.regs. Reserved registers are still in the list. */
    PhysRegList (*allocation_order)(const Func *fn, const RegClass *rc);
    /* Optional: whether calls leave `reg` unchanged whatever their mask says. */
    bool (*is_caller_preserved)(const Func *fn, PhysReg reg);
    /* Optional: whether the unwinder, not the block before, gives `reg` to a landing pad. */
    bool (*is_set_by_unwinder)(const Func *fn, PhysReg reg);
} RegHooks;
