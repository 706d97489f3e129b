/* The rules that let a block's `successors:` line be left out, which parser and printer share. */
#pragma once

#include "lib/ir/func.h"

/* Appends the blocks that `block` names outside PHIs, each once, and then the next block if control
 * can run off the end. `marks` has a zeroed entry for each block, and serves one call per block. */
void infer_successors(const Block *block, uint32_t *marks, BlockVec *succs);
/* Scales the probabilities to sum to one; the unknown ones share what the others leave. Unless
 * Func.llc_compat is set, scaling the result again changes nothing. */
void normalize_probabilities(Block *block);
/* Whether they are what inference would give. */
bool probabilities_are_even(const Block *block);
