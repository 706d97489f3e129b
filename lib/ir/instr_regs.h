/* Which registers an instruction reads and writes, and the flags that record their liveness. */
#pragma once

#include "lib/ir/func.h"

/* Counts that include the variadic operands. */
uint32_t instr_num_explicit_operands(const Instr *instr);
uint32_t instr_num_explicit_defs(const Instr *instr);

/* The first use that overlaps `reg`, or nullptr. Undef uses count. */
Operand *instr_find_use(const Instr *instr, Reg reg);
/* The first def of `reg` or of a register that contains it, or nullptr. */
Operand *instr_find_def(const Instr *instr, Reg reg);
/* Whether a def or a register mask changes any part of `reg`. */
bool instr_modifies_reg(const Instr *instr, Reg reg);

static inline bool instr_reads_reg(const Instr *instr, Reg reg)
{
    return instr_find_use(instr, reg) != nullptr;
}

typedef struct {
    bool reads, writes;
} VRegAccess;

/* A def of only some lanes reads the register too, unless it is undef. */
VRegAccess instr_vreg_access(const Instr *instr, Reg vreg);
bool instr_all_defs_dead(const Instr *instr);

/* Applies operand_substitute to every operand that names `from`. */
void instr_substitute_reg(Instr *instr, Reg from, Reg to, SubRegIndex subreg);
void instr_clear_kills(Instr *instr);
/* Marks the defs of `reg` dead, and drops dead flags on its subregisters, which then say nothing
 * more. Returns whether `reg` is now known to be dead here. */
bool instr_mark_def_dead(Instr *instr, Reg reg);
/* Sets or clears `undef` on the subregister defs of `vreg`. */
void instr_set_read_undef(Instr *instr, Reg vreg, bool undef);

typedef enum {
    COMPARE_DEFS,
    IGNORE_VREG_DEFS,
} DefComparison;

/* Same opcode and operands, kill and dead flags aside. */
bool instrs_identical(const Instr *a, const Instr *b, DefComparison defs);
