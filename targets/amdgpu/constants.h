/* Constants in source operands. A few small integers and floats are inline: they are part of the
 * operand's encoding and cost nothing. Any other is a literal, an extra word that not every
 * encoding has room for and that occupies the constant bus. */
#pragma once

#include "lib/target/subtarget.h"
#include "targets/amdgpu/instr_flags.h"

bool gcn_is_inline32(const Subtarget *st, uint32_t value);
bool gcn_is_inline64(const Subtarget *st, uint64_t value);
/* Whether `value` needs no literal in an operand of `type` (a GcnOperandType). That holds for any
 * value in a plain immediate field. */
bool gcn_is_inline(const Subtarget *st, int64_t value, unsigned type);

/* Whether `op` is an immediate that would need no literal at `position` of `desc`. */
static inline bool gcn_is_inline_at(const Subtarget *st, const InstrDesc *desc, uint32_t position,
                                    const Operand *op)
{
    return operand_is_imm(op) && gcn_is_inline(st, op->imm, gcn_operand_type(desc, position));
}

/* The same for an operand where it stands. */
bool gcn_operand_is_inline(const Operand *op);

/* Whether the encoding can hold `constant` (an immediate, frame index or global) at `position`,
 * whatever the other operands are. */
bool gcn_encoding_takes(const Subtarget *st, const InstrDesc *desc, uint32_t position,
                        const Operand *constant);

/* Narrows `*value`, held in a register of up to 64 bits, to what `index` reads, sign-extended.
 * False if the index selects no such part. */
bool gcn_extract_imm(int64_t *value, SubRegIndex index);
