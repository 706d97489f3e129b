#include "lib/ir/effects.h"

#include "lib/ir/func.h"

bool bundle_any_has(const Instr *head, DescFlags flags)
{
    FOR_EACH_IN_BUNDLE(instr, head) {
        if (instr->desc->flags & flags)
            return true;
    }
    return false;
}

bool instr_is_transient(const Instr *instr)
{
    return instr->desc->flags & DESC_META || instr_is_phi(instr) || instr_is_copy_like(instr) ||
           instr->opcode == OP_COPY_LANEMASK || instr->opcode == OP_INSERT_SUBREG ||
           instr->opcode == OP_REG_SEQUENCE;
}

bool instr_has_ordered_memory(const Instr *instr)
{
    if (!instr_may_load(instr) && !instr_may_store(instr) && !instr_is_call(instr) &&
        !instr_has_side_effects(instr))
        return false;
    VEC_FOR_EACH(mem, &instr->extra->mems) {
        if (!mem_is_unordered(mem))
            return true;
    }
    return !instr->extra->mems.len;
}

static bool is_constant_memory(const Func *fn, const MemOperand *mem)
{
    switch (mem->base_kind) {
    case MEM_BASE_GOT:
    case MEM_BASE_JUMP_TABLE:
    case MEM_BASE_CONSTANT_POOL:
        return true;
    case MEM_BASE_FRAME_OBJECT:
        /* A tail call overwrites the incoming arguments. */
        return frame_object(&fn->frame, mem->frame_index)->is_immutable && !fn->frame.has_tail_call;
    default:
        return false;
    }
}

bool instr_is_invariant_load(const Instr *instr)
{
    VEC_FOR_EACH(mem, &instr->extra->mems) {
        if (!mem_is_unordered(mem) || mem->is_store)
            return false;
        if (!(mem->is_invariant && mem->is_dereferenceable) &&
            !is_constant_memory(instr_func(instr), mem))
            return false;
    }
    return instr->extra->mems.len && instr_may_load(instr);
}

bool instr_is_safe_to_move(const Instr *instr, bool *saw_store)
{
    bool loads = instr_may_load(instr);
    if (instr_may_store(instr) || instr_is_call(instr) || instr_is_phi(instr) ||
        (loads && instr_has_ordered_memory(instr))) {
        *saw_store = true;
        return false;
    }
    bool is_pinned = instr_has(instr, DESC_TERMINATOR | DESC_SIDE_EFFECTS) ||
                     instr_is_position(instr) || instr_is_debug(instr) ||
                     instr->opcode == OP_JUMP_TABLE_DEBUG_INFO || instr_is_inline_asm(instr) ||
                     instr_may_raise_fp_exception(instr);
    return !is_pinned && !(loads && *saw_store && !instr_is_invariant_load(instr));
}

bool instr_is_removable(const Instr *instr)
{
    switch (instr->opcode) {
    case OP_LOCAL_ESCAPE:
    case OP_FAKE_USE:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        return false;
    default:
        return instr_is_phi(instr) || instr_is_safe_to_move(instr, &(bool){false});
    }
}
