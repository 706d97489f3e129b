#include "targets/amdgpu/shrink/shrink.h"

#include "lib/ir/uses.h"
#include "lib/passes/pass.h"
#include "targets/amdgpu/target.h"

void hint_register(const Instr *instr, Reg reg, Reg wanted)
{
    if (!reg_is_virtual(reg))
        return;
    const Func *fn = instr_func(instr);
    vreg_info(fn, reg)->hint = wanted;
    vreg_info(fn, reg)->hint_kind = 0;
    REMARK(instr, "hinted", "a shorter form needs %s to be allocated as %s", reg_text(fn, reg, 0),
           reg_text(fn, wanted, 0));
}

void remark_shrunk(const Instr *instr, Opcode shorter)
{
    REMARK(instr, "shrunk", "%.*s becomes %.*s", STR_ARG(instr->desc->name),
           STR_ARG(opcode_desc(instr_subtarget(instr), shorter)->name));
}

void become(Instr *instr, Opcode shorter)
{
    remark_shrunk(instr, shorter);
    instr_set_opcode(instr, shorter);
}

static bool shrink_instr(Instr *instr, Instr **next, RegVec *folded)
{
    if (gcn_is(instr, GCN_SALU))
        return shrink_scalar(instr);
    if (gcn_is(instr, GCN_MIMG))
        return shrink_image_address(instr);
    if (gcn_is(instr, GCN_VOP3))
        return shrink_vop3(instr, folded);
    return shrink_vector_move(instr) || form_swap(instr, next);
}

/* Asking at each fold would be quadratic in a register's debug uses. */
static void erase_unread_moves(Func *fn, const RegVec *folded)
{
    BitWord *asked = bitset_create(fn->arena, fn->vregs.len);
    VEC_FOR_EACH(reg, folded) {
        if (bitset_has(asked, vreg_index(*reg)))
            continue;
        bitset_add(asked, vreg_index(*reg));
        Instr *move = reg_only_def_instr(fn, *reg);
        if (move && !reg_first_real_use(fn, *reg) && !move->bundled_with_prev &&
            !move->bundled_with_next && !instr_has_extra_result(move))
            instr_erase(move);
    }
}

static PassResult shrink_function(const PassRun *run)
{
    RegVec folded = {};
    bool changed = false;
    FOR_EACH_BLOCK(block, run->fn) {
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = bundle_next(instr);
            changed |= shrink_instr(instr, &next, &folded);
        }
    }
    erase_unread_moves(run->fn, &folded);
    return changed ? PASS_CHANGED : PASS_UNCHANGED;
}

const Pass si_shrink_instructions_pass = {
    .name = "si-shrink-instructions",
    .title = "SI Shrink Instructions",
    .summary = "Picks shorter encodings, or leaves hints that allow them",
    .keeps_analyses = ANALYSES_OF_CFG,
    .skips_optnone = true,
    .run = shrink_function,
};
