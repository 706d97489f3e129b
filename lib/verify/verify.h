/* The machine verifier. It gives llc's verdict, with findings in llc's order and words, and takes
 * any function that the parser can build. docs/verifier.md says what a pass may count on. */
#pragma once

#include "lib/ir/func.h"

/* Writes the findings to fn->diag and returns their number. Live intervals are checked too if
 * fn->analyses holds them. Under fn->llc_compat the first finding comes after `banner` (which may
 * be nullptr) and a dump of the function.
 *
 * A function whose instruction selection failed is not checked. One marked failsVerification is,
 * so a caller that honours the mark must test for it. */
uint32_t verify_function(Func *fn, const char *banner);

/* For a verified function, before the first pass that looks into it: finds the copies and
 * subregister instructions whose operands are of the wrong kind, which llc lets through. */
uint32_t verify_pass_input(Func *fn);
