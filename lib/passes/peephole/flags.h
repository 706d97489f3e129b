/* Which of the instructions that peephole-opt has passed write or kill the flags register. */
#pragma once

#include "lib/ir/func.h"

typedef struct {
    Reg reg;         /* it overlaps no other register */
    uint32_t *times; /* by instruction id, counting from 1 */
    uint32_t num_ids, now;
    InstrVec writers, killers;
} FlagsHistory;

FlagsHistory flags_history_create(const Func *fn, Reg reg);
/* For each of the function's original instructions that stays, in order. */
void flags_record(FlagsHistory *history, Instr *instr);
/* Erases `redundant`, which sets the flags to what they are just after `setter`, unless something
 * between them changes the flags. It is the current instruction, or the last recorded writer. */
bool flags_reuse(FlagsHistory *history, Instr *setter, Instr *redundant);
