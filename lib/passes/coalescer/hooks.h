/* What the register coalescer asks of a target. */
#pragma once

#include "lib/ir/func.h"

typedef struct CoalesceHooks {
    /* Optional: vouches that `def`, whose opcode is marked rematerialisable and as cheap as a move,
     * may be repeated elsewhere; if it does not, the general rule decides. Without the hook, the
     * marks are enough. */
    bool (*may_repeat)(const Instr *def);
    /* Optional: whether this read of a physical register is no reason to keep its instruction in
     * place. */
    bool (*is_ignorable_read)(const Operand *use);
    /* Optional: whether `user` must not name this reserved register, though its class has it. */
    bool (*cannot_read)(const Instr *user, Reg reg);
    /* Optional: an unplaced instruction with the result of `def`, to stand after `copy` where `def`
     * itself must not. nullptr if a clone will do. */
    Instr *(*substitute_def)(const Instr *def, const Instr *copy);
    /* Optional: whether one of the target's own instructions only moves a register. */
    bool (*is_move)(const Instr *instr);
    /* Optional: places before `user` an instruction that does the same but reads memory where
     * `user` reads the result of `load`; or returns nullptr. The caller adds the memory operands.
     */
    Instr *(*fold_load)(Instr *user, const Instr *load);
} CoalesceHooks;
