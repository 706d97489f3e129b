/* Registers that hold a constant because their only def puts one there. */
#pragma once

#include "lib/ir/func.h"

uint32_t gcn_reverse_bits(uint32_t value);

/* Whether `instr` sets its whole result to a number: a move, or a NOT or bit reversal of one. */
bool gcn_defines_constant(const Instr *instr, int64_t *value);

/* The constant (an immediate, frame index or global) that `use` reads from a move-immediate, cut
 * down to the subregister that it names. Returns that move, or nullptr if there is no such
 * constant.
 */
Instr *gcn_constant_read_by(const Operand *use, Operand *constant);
