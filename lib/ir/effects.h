/* What sort of instruction this is, and what it does besides writing its defs. Asked of a bundle's
 * head, the answers cover the whole bundle; test `instr->desc->flags` for the instruction alone. */
#pragma once

#include "lib/ir/inline_asm.h"

bool bundle_any_has(const Instr *head, DescFlags flags);

static inline bool instr_has(const Instr *instr, DescFlags flags)
{
    if (UNLIKELY(instr->bundled_with_next && !instr->bundled_with_prev))
        return bundle_any_has(instr, flags);
    return instr->desc->flags & flags;
}

static inline bool instr_is_call(const Instr *instr)
{
    return instr_has(instr, DESC_CALL);
}

static inline bool instr_is_terminator(const Instr *instr)
{
    return instr_has(instr, DESC_TERMINATOR);
}

static inline bool instr_may_load(const Instr *instr)
{
    return instr_has(instr, DESC_MAY_LOAD) || asm_has(instr, ASM_MAY_LOAD);
}

static inline bool instr_may_store(const Instr *instr)
{
    return instr_has(instr, DESC_MAY_STORE) || asm_has(instr, ASM_MAY_STORE);
}

static inline bool instr_has_side_effects(const Instr *instr)
{
    return instr_has(instr, DESC_SIDE_EFFECTS) || asm_has(instr, ASM_SIDE_EFFECTS);
}

static inline bool instr_may_raise_fp_exception(const Instr *instr)
{
    return instr_has(instr, DESC_MAY_RAISE_FP_EXCEPTION) && !(instr->flags & INSTR_NO_FP_EXCEPT);
}

static inline bool instr_is_phi(const Instr *instr)
{
    return instr->opcode == OP_PHI || instr->opcode == OP_G_PHI;
}

static inline bool instr_is_copy(const Instr *instr)
{
    return instr->opcode == OP_COPY;
}

static inline bool instr_is_full_copy(const Instr *instr)
{
    return instr_is_copy(instr) && !instr->ops[0].subreg && !instr->ops[1].subreg;
}

static inline bool instr_is_copy_like(const Instr *instr)
{
    return instr_is_copy(instr) || instr->opcode == OP_SUBREG_TO_REG;
}

static inline bool instr_is_debug_value(const Instr *instr)
{
    return instr->opcode == OP_DBG_VALUE || instr->opcode == OP_DBG_VALUE_LIST;
}

static inline bool instr_is_debug(const Instr *instr)
{
    static_assert(OP_DBG_LABEL - OP_DBG_VALUE == 4, "the five debug opcodes are adjacent");
    return instr->opcode >= OP_DBG_VALUE && instr->opcode <= OP_DBG_LABEL;
}

static inline bool instr_is_debug_or_probe(const Instr *instr)
{
    return instr_is_debug(instr) || instr->opcode == OP_PSEUDO_PROBE;
}

static inline bool instr_is_label(const Instr *instr)
{
    return instr->opcode == OP_EH_LABEL || instr->opcode == OP_GC_LABEL ||
           instr->opcode == OP_ANNOTATION_LABEL;
}

/* A label or a CFI directive: it marks an address. */
static inline bool instr_is_position(const Instr *instr)
{
    return instr_is_label(instr) || instr->opcode == OP_CFI_INSTRUCTION;
}

/* Expected to cost nothing: it emits no code, or is a copy that allocation usually removes. */
bool instr_is_transient(const Instr *instr);
/* Whether it may touch memory in a volatile or atomic way, or in a way that is not described. */
bool instr_has_ordered_memory(const Instr *instr);
/* A load that cannot trap, from memory that never changes. */
bool instr_is_invariant_load(const Instr *instr);
/* Whether it may move past code that stores (`*saw_store`) or does not. Sets `*saw_store` if it
 * acts as a store itself. */
bool instr_is_safe_to_move(const Instr *instr, bool *saw_store);
/* Whether it could be erased if nothing read its defs. */
bool instr_is_removable(const Instr *instr);
