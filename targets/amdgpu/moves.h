/* Moves and copies, and the condition for reading their source in place of their result. A vector
 * move writes only the lanes enabled in EXEC, so the two are equal only while EXEC stays the same.
 */
#pragma once

#include "lib/ir/func.h"

/* The source operand of a COPY or of a move without modifiers, or nullptr for any other
 * instruction.
 */
Operand *gcn_move_source(const Instr *instr);

/* Whether EXEC may change between `def` and the later `user`. It looks only a short way, within one
 * block, and answers true beyond. */
bool gcn_exec_may_change(const Instr *def, const Instr *user);
