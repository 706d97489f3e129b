/* Whether an operand may stand at a position of an instruction, given the other operands, and if
 * not, why. The hard limit is the constant bus, over which a vector instruction reads its SGPRs and
 * its literal: one value before gfx10, usually two since. */
#pragma once

#include "lib/ir/func.h"

typedef enum {
    GCN_LEGAL,
    GCN_ILLEGAL_CONSTANT_BUS,
    GCN_ILLEGAL_LITERAL, /* no room for this constant */
    GCN_ILLEGAL_CLASS,
} GcnLegality;

/* `op` may be loose, or belong to any instruction. */
GcnLegality gcn_check_operand(const Instr *instr, uint32_t position, const Operand *op);

static inline bool gcn_operand_is_legal(const Instr *instr, uint32_t position, const Operand *op)
{
    return gcn_check_operand(instr, position, op) == GCN_LEGAL;
}

/* The class rules alone. The register's class may have to be narrowed to fit. */
bool gcn_reg_is_legal(const Instr *instr, uint32_t position, const Operand *op);
/* gfx12's packed 32-bit arithmetic cannot select the upper half of an SGPR source. */
bool gcn_packed_source_is_legal(const Instr *instr, uint32_t position, const Operand *op);
/* Whether `instr` is among the 64-bit scalar operations that misread SRC_FLAT_SCRATCH_BASE_HI. */
bool gcn_misreads_scratch_base_hi(const Instr *instr);

unsigned gcn_constant_bus_limit(const Subtarget *st, Opcode opcode);
/* Whether `op` would occupy the constant bus at `position`. */
bool gcn_uses_constant_bus(const Instr *instr, uint32_t position, const Operand *op);
