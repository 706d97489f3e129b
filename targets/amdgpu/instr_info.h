/* What LLVM's tables say about an AMDGPU opcode beyond its InstrDesc: where its named operands
 * are, which opcodes it is related to, and on which subtargets it can be encoded. */
#pragma once

#include "gen/amdgpu/opcode_facts.h"
#include "lib/ir/func.h"
#include "targets/amdgpu/instr_flags.h"

/* GCN_NAME_src0, GCN_NAME_vdata and so on, spelt as in LLVM. To add a name, list it in
 * tools/extract-tables/amdgpu_facts.cpp. */
typedef uint8_t GcnName;

static inline const GcnFacts *gcn_facts(Opcode opcode)
{
    return &amdgpu_facts[amdgpu_facts_pages[opcode / GCN_FACTS_PAGE].rows[opcode % GCN_FACTS_PAGE]];
}

/* The position of the operand called `name`, or -1. */
static inline int gcn_position(Opcode opcode, GcnName name)
{
    return gcn_facts(opcode)->positions[name] - 1;
}

static inline bool gcn_has_operand(Opcode opcode, GcnName name)
{
    return gcn_position(opcode, name) >= 0;
}

/* nullptr if the opcode has no such operand, or the instruction is too short to hold it. */
static inline Operand *gcn_operand(const Instr *instr, GcnName name)
{
    uint32_t position = (uint32_t)gcn_position(instr->opcode, name);
    return position < instr->num_ops ? &instr->ops[position] : nullptr;
}

/* The value of a named immediate; 0 if there is none. */
static inline int64_t gcn_imm(const Instr *instr, GcnName name)
{
    const Operand *op = gcn_operand(instr, name);
    return op && operand_is_imm(op) ? op->imm : 0;
}

/* The source modifiers, clamp, omod and op_sel, from the last operand to the first. */
extern const GcnName gcn_modifier_names[6];

bool gcn_has_any_modifier(const Instr *instr);

static inline bool gcn_has_trait(Opcode opcode, GcnTrait trait)
{
    return gcn_facts(opcode)->traits & trait;
}

/* Whether the subtarget has a machine instruction for a VALU or SALU `opcode`. */
bool gcn_is_encodable(const Subtarget *st, Opcode opcode);

typedef enum {
    GCN_FORM_E32,          /* the 32-bit encoding of a VOP3 */
    GCN_FORM_COMMUTED,     /* with src0 and src1 swapped, if that takes another opcode */
    GCN_FORM_SOPK,         /* a scalar compare with a 16-bit immediate */
    GCN_FORM_WITHOUT_SDWA, /* the plain form of an SDWA opcode */
    GCN_FORM_SCALAR_ADDR,  /* scratch access by saddr instead of vaddr */
    GCN_FORM_UNTIED_MFMA,  /* early-clobber instead of tied */
    GCN_FORM_CONTIGUOUS,   /* a gfx10 or gfx11 NSA image opcode with one address tuple */
} GcnForm;

/* No other form is a PHI, so the result can be tested as a truth value. */
#define NO_OPCODE ((Opcode)OP_PHI)

/* That form of `opcode`, or NO_OPCODE. It may not be encodable. */
Opcode gcn_form(Opcode opcode, GcnForm form);
/* The GCN_FORM_E32 if the subtarget can encode it, or else NO_OPCODE. */
Opcode gcn_e32_form(const Subtarget *st, Opcode opcode);

/* nullptr unless `opcode` is an image instruction. */
const GcnImageInfo *gcn_image_info(Opcode opcode);
/* How many separate address operands an NSA encoding holds; 0 before gfx10. */
unsigned gcn_max_nsa_operands(const Subtarget *st, bool has_sampler);

bool gcn_is_packed_f32_math(Opcode opcode);
bool gcn_sopk_is_unsigned(Opcode opcode);
bool gcn_supports_scale_offset(const InstrDesc *desc);
