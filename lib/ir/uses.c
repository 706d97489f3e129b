#include "lib/ir/uses.h"

static Operand **list_head(Func *fn, Reg reg)
{
    if (reg_is_virtual(reg))
        return &fn->vregs.data[vreg_index(reg)].refs;
    Operand ***page = &fn->phys_refs[reg / PHYS_REFS_PAGE];
    if (UNLIKELY(!*page))
        *page = ARENA_ARRAY(fn->arena, Operand *, PHYS_REFS_PAGE);
    return &(*page)[reg % PHYS_REFS_PAGE];
}

void use_list_add(Func *fn, Operand *op)
{
    if (!op->reg)
        return;
    Operand **head = list_head(fn, op->reg);
    Operand *first = *head;
    if (!first) {
        op->next_ref = nullptr;
        *head = op->prev_ref = op;
        return;
    }
    op->prev_ref = first->prev_ref;
    first->prev_ref = op;
    op->next_ref = op->is_def ? first : nullptr;
    *(op->is_def ? head : &op->prev_ref->next_ref) = op;
}

void use_list_remove(Func *fn, Operand *op)
{
    if (!op->reg)
        return;
    Operand **head = list_head(fn, op->reg);
    Operand *first = *head;
    *(op == first ? head : &op->prev_ref->next_ref) = op->next_ref;
    (op->next_ref ? op->next_ref : first)->prev_ref = op->prev_ref;
    op->prev_ref = op->next_ref = nullptr;
}

void use_list_moved(Func *fn, Operand *op, const Operand *old)
{
    if (!op->reg)
        return;
    Operand **head = list_head(fn, op->reg);
    *(old == *head ? head : &op->prev_ref->next_ref) = op;
    (op->next_ref ? op->next_ref : *head)->prev_ref = op;
}

Operand *reg_only_def(const Func *fn, Reg reg)
{
    Operand *def = ref_if_def(reg_first_ref(fn, reg));
    return def && !ref_if_def(def->next_ref) ? def : nullptr;
}

Instr *reg_only_def_instr(const Func *fn, Reg reg)
{
    Instr *instr = reg_def_instr(fn, reg);
    FOR_EACH_DEF(def, fn, reg) {
        if (operand_instr(def) != instr)
            return nullptr;
    }
    return instr;
}

Operand *reg_only_use(const Func *fn, Reg reg)
{
    Operand *use = ref_skip_to_use(reg_first_ref(fn, reg));
    return use && !use->next_ref ? use : nullptr;
}

Operand *reg_only_real_use(const Func *fn, Reg reg)
{
    Operand *use = reg_first_real_use(fn, reg);
    return use && !ref_skip_to_real_use(use->next_ref) ? use : nullptr;
}

Instr *reg_only_real_user(const Func *fn, Reg reg)
{
    Instr *user = nullptr;
    FOR_EACH_REAL_USE(use, fn, reg) {
        if (user && user != operand_instr(use))
            return nullptr;
        user = operand_instr(use);
    }
    return user;
}

bool reg_has_real_refs(const Func *fn, Reg reg)
{
    return reg_def_instr(fn, reg) || reg_first_real_use(fn, reg);
}

void reg_replace_all(Func *fn, Reg from, Reg to)
{
    assert(from != to);
    FOR_EACH_REF(op, fn, from)
        operand_substitute(op, to, 0);
}

void reg_clear_kills(Func *fn, Reg reg)
{
    FOR_EACH_USE(use, fn, reg)
        use->is_kill = false;
}
