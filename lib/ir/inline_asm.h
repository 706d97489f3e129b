/* The operands of INLINEASM: the text, a word of properties, then groups that each start with an
 * immediate describing the operands after it. */
#pragma once

#include "lib/ir/instr.h"

enum {
    ASM_TEXT_OPERAND,
    ASM_PROPERTIES_OPERAND,
    ASM_FIRST_GROUP_OPERAND,
};

typedef enum {
    ASM_SIDE_EFFECTS = 1,
    ASM_ALIGNS_STACK = 2,
    ASM_INTEL_DIALECT = 4,
    ASM_MAY_LOAD = 8,
    ASM_MAY_STORE = 16,
    ASM_CONVERGENT = 32,
    ASM_MAY_UNWIND = 64,
} AsmProperty;

typedef enum {
    ASM_GROUP_USE = 1,
    ASM_GROUP_DEF,
    ASM_GROUP_EARLY_CLOBBER_DEF,
    ASM_GROUP_CLOBBER,
    ASM_GROUP_IMM,
    ASM_GROUP_MEM,
    ASM_GROUP_FUNC,
} AsmGroupKind;

typedef struct {
    AsmGroupKind kind;
    uint32_t num_operands;
    /* If tied, the number of the def's group. Otherwise a class id plus one (0: none) for
     * registers, and the constraint's code for memory. */
    uint32_t data;
    bool is_tied, may_be_folded;
} AsmGroup;

static inline AsmGroup asm_group_decode(int64_t imm)
{
    uint32_t word = (uint32_t)imm;
    return (AsmGroup){.kind = (AsmGroupKind)(word & 7),
                      .num_operands = word >> 3 & 0x1fff,
                      .data = word >> 16 &
                              (word >> 31 || (word & 7) >= ASM_GROUP_MEM ? 0x7fff : 0x3fff),
                      .may_be_folded = word >> 30 & 1,
                      .is_tied = word >> 31};
}

static inline bool instr_is_inline_asm(const Instr *instr)
{
    return instr->opcode == OP_INLINEASM || instr->opcode == OP_INLINEASM_BR;
}

/* False for any other instruction, and for inline assembly too malformed to say. */
static inline bool asm_has(const Instr *instr, AsmProperty property)
{
    return instr_is_inline_asm(instr) && instr->num_ops > ASM_PROPERTIES_OPERAND &&
           operand_is_imm(&instr->ops[ASM_PROPERTIES_OPERAND]) &&
           (instr->ops[ASM_PROPERTIES_OPERAND].imm & property);
}

/* The immediate that heads the group holding `op`, or nullptr. */
const Operand *asm_group_head(const Operand *op);
