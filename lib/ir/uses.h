/* Use lists: every operand that names a register, in the order that LLVM keeps them, because passes
 * that follow the lists make their decisions in that order. NO_REG has no list. */
#pragma once

#include "lib/ir/func.h"

enum {
    PHYS_REFS_PAGE = 64,
};

/* The first operand that names exactly `reg`, or nullptr. */
static inline Operand *reg_first_ref(const Func *fn, Reg reg)
{
    if (reg_is_virtual(reg))
        return fn->vregs.data[vreg_index(reg)].refs;
    Operand **page = fn->phys_refs[reg / PHYS_REFS_PAGE];
    return page ? page[reg % PHYS_REFS_PAGE] : nullptr;
}

/* Each returns `ref` or the first later operand of the wanted sort, or nullptr. */
static inline Operand *ref_if_def(Operand *ref)
{
    return ref && ref->is_def ? ref : nullptr;
}

static inline Operand *ref_skip_to_use(Operand *ref)
{
    while (ref && ref->is_def)
        ref = ref->next_ref;
    return ref;
}

static inline Operand *ref_skip_to_real_use(Operand *ref)
{
    while (ref && (ref->is_def || ref->is_debug))
        ref = ref->next_ref;
    return ref;
}

/* These read ahead, so the current operand may be changed; but adding or removing operands of an
 * instruction that names `reg` again ends the walk's validity. A real use is not a debug one. */
#define FOR_EACH_REF(op, fn, reg) FOR_EACH_LINKED(op, reg_first_ref(fn, reg), op->next_ref)
#define FOR_EACH_DEF(op, fn, reg)                                                                  \
    FOR_EACH_LINKED(op, ref_if_def(reg_first_ref(fn, reg)), ref_if_def(op->next_ref))
#define FOR_EACH_USE(op, fn, reg)                                                                  \
    FOR_EACH_LINKED(op, ref_skip_to_use(reg_first_ref(fn, reg)), op->next_ref)
#define FOR_EACH_REAL_USE(op, fn, reg)                                                             \
    FOR_EACH_LINKED(op, reg_first_real_use(fn, reg), ref_skip_to_real_use(op->next_ref))

static inline Operand *reg_first_real_use(const Func *fn, Reg reg)
{
    return ref_skip_to_real_use(reg_first_ref(fn, reg));
}

/* The instruction of the first def, which in SSA form is the only one; or nullptr. */
static inline Instr *reg_def_instr(const Func *fn, Reg reg)
{
    const Operand *def = ref_if_def(reg_first_ref(fn, reg));
    return def ? operand_instr(def) : nullptr;
}

/* Each returns nullptr unless there is exactly one. */
Operand *reg_only_def(const Func *fn, Reg reg);
Instr *reg_only_def_instr(const Func *fn, Reg reg);
Operand *reg_only_use(const Func *fn, Reg reg);
Operand *reg_only_real_use(const Func *fn, Reg reg);
Instr *reg_only_real_user(const Func *fn, Reg reg);
/* Whether any def or real use names `reg`. */
bool reg_has_real_refs(const Func *fn, Reg reg);

void reg_replace_all(Func *fn, Reg from, Reg to);
void reg_clear_kills(Func *fn, Reg reg);

/* For the edits in this folder. */
void use_list_add(Func *fn, Operand *op);
void use_list_remove(Func *fn, Operand *op);
/* Points the list at `op`, a fresh copy of the operand that was at `old`. */
void use_list_moved(Func *fn, Operand *op, const Operand *old);
