/* The machine verifier. It gives llc's verdict, with findings in llc's order and words, and it is
 * every pass's guard: in a function that it accepts, each instruction has the operands, and kinds
 * of operand, that its opcode promises. It takes any function that the parser can build. */
#pragma once

#include "lib/ir/func.h"

/* Writes the findings to fn->diag and returns their number. Slot indexes and live intervals are
 * checked too if fn->analyses holds them. Under fn->llc_compat the first finding comes after
 * `banner` (which may be NULL) and a dump of the function.
 *
 * A function whose instruction selection failed is not checked. One marked failsVerification is,
 * so a caller that honours the mark must test for it. */
uint32_t verify_function(Func *fn, const char *banner);
