/* Changing an instruction's encoding while keeping what it computes. */
#pragma once

#include "lib/ir/func.h"

/* Whether the operands and modifiers of a VOP3 fit its 32-bit form, carry and condition registers
 * aside: the caller must see to it that those are VCC. */
bool gcn_can_shrink(const Instr *instr);
/* Builds that form, `e32`, in front of `instr`, which stays. */
Instr *gcn_build_e32(Instr *instr, Opcode e32);

/* The VOP3 multiply-add that does the work of a MAC or FMAC without a tie, or NO_OPCODE. */
Opcode gcn_untied_mac(Opcode opcode);
/* Turns such an instruction into that multiply-add, and back again. */
void gcn_untie_mac(Instr *instr);
void gcn_retie_mac(Instr *instr, Opcode mac);

/* Sets the opcode and drops the operands beyond those that it declares, explicit and implicit. */
void gcn_set_opcode_and_trim(Instr *instr, Opcode opcode);
/* Removes the source modifiers, clamp, omod and op_sel, ahead of a change of opcode. */
void gcn_remove_modifiers(Instr *instr);
/* Opcodes declare VCC; in wave32 their implicit operands must name VCC_LO instead. */
void gcn_narrow_implicit_vcc(Instr *instr);
