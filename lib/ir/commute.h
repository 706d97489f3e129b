/* Swapping two source operands of an instruction, in place. */
#pragma once

#include "lib/ir/instr.h"

/* Operand positions; ANY_OPERAND leaves the choice to the target. */
typedef struct {
    uint32_t first, second;
} CommutePair;
#define ANY_OPERAND UINT32_MAX

typedef struct CommuteHooks {
    /* Completes `pair`, or returns false if no such swap exists. */
    bool (*find)(const Instr *instr, CommutePair *pair);
    /* Swaps a pair that `find` accepts, adapting opcode and immediates. False changes nothing. */
    bool (*apply)(Instr *instr, CommutePair pair);
} CommuteHooks;

bool instr_find_commutable(const Instr *instr, CommutePair *pair);
bool instr_commute(Instr *instr, CommutePair pair);

/* The rest is for the targets' hooks. */

/* Completes `pair` to be `a` and `b` in either order, or returns false. */
bool commute_pair_match(CommutePair *pair, uint32_t a, uint32_t b);
/* The usual rule: the two registers after the defs of a commutable opcode. */
bool commute_find_default(const Instr *instr, CommutePair *pair);
/* Swaps two register operands. A def that shared its register with the tied one follows the swap.
 */
bool commute_apply_default(Instr *instr, CommutePair pair);
