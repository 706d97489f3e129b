/* An image instruction that lists its address registers one by one (NSA) is longer than one that
 * names a tuple. If allocation happened to make them adjacent, the tuple form does. */
#include "targets/amdgpu/shrink/shrink.h"

#include "targets/amdgpu/reg_info.h"

enum {
    WIDEST_EXACT_TUPLE = 12,
    WIDEST_TUPLE = 16,
    ADDRESSABLE_VGPRS = 256,
};

static bool are_adjacent(const Func *fn, const Operand *addresses, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        Reg before = addresses[i - 1].reg;
        if (gcn_reg_number(fn->st, addresses[i].reg) !=
            gcn_reg_number(fn->st, before) + gcn_reg_class(fn, before)->size / 32U)
            return false;
    }
    return true;
}

bool shrink_image_address(Instr *instr)
{
    const Func *fn = instr_func(instr);
    Opcode contiguous =
        is_allocated(instr) ? gcn_form(instr->opcode, GCN_FORM_CONTIGUOUS) : NO_OPCODE;
    if (!contiguous || amdgpu_generation(fn->st) < GEN_GFX10)
        return false;
    const GcnImageInfo *info = gcn_image_info(instr->opcode);
    Operand *addresses = gcn_operand(instr, GCN_NAME_vaddr0);
    unsigned count = info->vaddr_operands;
    bool all_undef = true, all_killed = true;
    for (unsigned i = 0; i < count; i++) {
        if (!gcn_operand_in(fn, &addresses[i], GCN_VGPR))
            return false;
        all_undef &= addresses[i].is_undef;
        all_killed &= addresses[i].is_kill;
    }
    unsigned dwords = info->vaddr_dwords > WIDEST_EXACT_TUPLE ? WIDEST_TUPLE : info->vaddr_dwords;
    unsigned first = gcn_reg_number(fn->st, addresses->reg);
    if (!are_adjacent(fn, addresses, count) || first + dwords > ADDRESSABLE_VGPRS) {
        REMARK(instr, "refused-class", "the address registers do not form a tuple");
        return false;
    }

    become(instr, contiguous);
    operand_set_reg(addresses, gcn_vector_class(fn->st, GCN_VGPR, dwords * 32)->regs[first]);
    addresses->is_undef = all_undef;
    /* A padded tuple holds registers that were not read before, and may live on. */
    addresses->is_kill = all_killed && dwords == info->vaddr_dwords;
    while (--count)
        instr_remove_operand(instr, addresses->position + 1U);
    return true;
}
