/* Edits that several kinds of fold share, and the checks that keep them safe. */
#include "targets/amdgpu/fold/folder.h"

enum {
    /* A use list longer than this is cleared of kills only once, however many folds add to it. */
    SHORT_USE_LIST = 8,
    KILL_LOOKAHEAD = 32,
};

void fold_clear_kills(Folder *folder, Reg reg)
{
    uint32_t seen = 0;
    FOR_EACH_USE(use, folder->fn, reg) {
        bool is_first_time = true;
        if (++seen == SHORT_USE_LIST)
            int_map_insert(folder->fn->arena, &folder->without_kills, reg, &is_first_time);
        if (!is_first_time)
            return;
        use->is_kill = false;
    }
}

static Operand *kill_soon_after(const Instr *instr, Reg reg)
{
    for (unsigned i = 0; i < KILL_LOOKAHEAD && (instr = instr->next); i++) {
        FOR_EACH_OPERAND(op, instr) {
            if (op->is_kill && op->reg == reg)
                return op;
        }
    }
    return nullptr;
}

void fold_keep_alive(Folder *folder, Reg reg, const Instr *reader)
{
    Operand *later_kill = kill_soon_after(reader, reg);
    fold_clear_kills(folder, reg);
    if (later_kill) {
        later_kill->is_kill = true;
        int_map_remove(&folder->without_kills, reg);
    }
}

bool fold_can_replace(const Folder *folder, const Operand *result, Reg reg)
{
    const Func *fn = folder->fn;
    if (!operand_is_vreg(result) || !reg_is_virtual(reg) || result->reg == reg)
        return false;
    const RegClass *old = vreg_class(fn, result->reg), *rc = vreg_class(fn, reg);
    if (!old || !rc)
        return false;
    if (class_includes(old, rc))
        return true;
    Operand value = use_operand(reg, 0);
    FOR_EACH_REAL_USE(use, fn, result->reg) {
        if (class_fit(fn, rc, use->subreg, operand_required_class(use), nullptr) != CLASS_FITS)
            return fold_refuse(operand_instr(use), &value, REFUSED_CLASS);
    }
    return true;
}

void fold_replace(Folder *folder, Instr *instr, Reg reg)
{
    Reg result = instr->ops[0].reg;
    instr_remove(instr);
    FOR_EACH_USE(use, folder->fn, result) {
        if (use->is_kill)
            int_map_remove(&folder->without_kills, reg);
        operand_set_reg(use, reg);
    }
}

Instr *fold_build_copy(Block *block, Instr *before, const Instr *origin, Reg dst, Operand src)
{
    Instr *copy = instr_build(block, before, OP_COPY, origin);
    instr_add_operand(copy, def_operand(dst, 0));
    instr_add_operand(copy, src);
    return copy;
}

bool fold_is_stale(Folder *folder, const Operand *value, const Instr *copy, const Instr *user)
{
    if (copy->block == user->block || !gcn_operand_in(folder->fn, value, GCN_SGPR) ||
        gcn_operand_in(folder->fn, &copy->ops[0], GCN_SGPR) ||
        !gcn_sgpr_may_run_ahead(&folder->divergence, value->reg, copy, user))
        return false;
    fold_refuse(user, value, REFUSED_DIVERGENT_EXIT);
    return true;
}
