/* peephole-opt: local clean-ups of SSA code, in one walk down each block. */
#pragma once

#include "lib/ir/func.h"

/* Registers that have gained readers. Their kill flags are mended once, at the end, since doing so
 * at each edit would be quadratic in the readers of one register. */
typedef struct {
    RegVec extended; /* these lose all their kill flags */
    RegVec merged;   /* these keep the flags that still hold */
} StaleKills;

void repair_kills(Func *fn, const StaleKills *kills);

/* Makes a copy, or an instruction that assembles or takes apart a tuple, read from further up the
 * chain of such instructions, so that the coalescer has fewer steps between register files to undo.
 */
bool shorten_copy_chains(Instr *instr, StaleKills *kills);

/* A physical register that was copied to a virtual one and has not changed since. */
typedef VEC(Instr *) SavedRegs;

/* Follows `instr`, and returns true if it is a copy that restores what a register still holds. */
bool restores_unchanged_reg(SavedRegs *saved, Instr *instr);
