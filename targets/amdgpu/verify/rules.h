/* AMDGPU's own verifier rules. Each returns llc's message for the fault that it finds, or nullptr;
 * verify.c says which instructions each applies to, and in what order. Operands may be of any kind.
 */
#pragma once

#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/subtarget.h"

/* operands.c */
const char *gcn_verify_operands(const Instr *instr);
const char *gcn_verify_constant_bus(const Instr *instr);
const char *gcn_verify_scalar_literals(const Instr *instr);
const char *gcn_verify_sopk(const Instr *instr);
const char *gcn_verify_scratch_base(const Instr *instr);

/* vector.c */
const char *gcn_verify_sdwa(const Instr *instr);
const char *gcn_verify_dpp(const Instr *instr);
const char *gcn_verify_vector_opcode(const Instr *instr);
const char *gcn_verify_scalar_sources(const Instr *instr);

/* memory.c */
const char *gcn_verify_image_memory(const Instr *instr);
const char *gcn_verify_image_result(const Instr *instr);
const char *gcn_verify_image_address(const Instr *instr);
const char *gcn_verify_addressing(const Instr *instr);
const char *gcn_verify_memory_data(const Instr *instr);
const char *gcn_verify_even_operand(const Instr *instr);
const char *gcn_verify_scale_offset(const Instr *instr);
