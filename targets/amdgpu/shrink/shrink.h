/* si-shrink-instructions gives instructions shorter encodings. Where a short form needs particular
 * registers and allocation is still to come, it leaves a hint instead, for a second run to collect.
 *
 * Each step looks at one instruction, may replace it, and returns whether it changed anything.
 * One that may erase others too keeps `*next`, the instruction to look at next, valid. */
#pragma once

#include "lib/analysis/extra_results.h"
#include "lib/ir/remark.h"
#include "lib/ir/vreg.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/instr_flags.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/subtarget.h"

bool shrink_scalar(Instr *instr);
bool shrink_vector_move(Instr *instr);
/* Adds to `folded` the register whose constant it has taken in, if any. */
bool shrink_vop3(Instr *instr, RegVec *folded);
bool shrink_image_address(Instr *instr);
/* `save` is the first of three moves that may exchange two registers. */
bool form_swap(Instr *save, Instr **next);

static inline bool is_allocated(const Instr *instr)
{
    return func_has(instr_func(instr), PROPERTY_NO_VREGS);
}

static inline bool is_literal(const Operand *op)
{
    return operand_is_imm(op) && !gcn_operand_is_inline(op);
}

/* Asks the allocator to put `reg`, if it is virtual, in the same place as `wanted`. */
void hint_register(const Instr *instr, Reg reg, Reg wanted);
void remark_shrunk(const Instr *instr, Opcode shorter);
/* Changes the opcode to a shorter one with the same operands. */
void become(Instr *instr, Opcode shorter);
