/* What peephole-opt asks of a target. It is refused on a target that has no such record. Other
 * targets would also need rules for extensions, selects, loads and two-address recurrences; AMDGPU
 * has no opcode to which those apply. */
#pragma once

#include "lib/passes/peephole/flags.h"

typedef struct PeepholeHooks {
    /* Whether an instruction that is not marked as a move-immediate gives a constant all the same.
     */
    bool (*sets_constant)(const Instr *instr);
    /* Puts the constant that `def` sets in place of `use`. It may erase a `def` left unread. */
    bool (*fold_constant)(Operand *use, Instr *def);
    /* Erases `compare` if an earlier instruction can give its answer; that one may be replaced. */
    bool (*remove_compare)(FlagsHistory *flags, Instr *compare);
    Reg flags_reg;
} PeepholeHooks;
