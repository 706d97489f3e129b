#include "lib/ir/vreg.h"

#include "lib/ir/inline_asm.h"
#include "lib/ir/phys_regs.h"
#include "lib/target/classes.h"

Reg vreg_create(Func *fn, const RegClass *rc)
{
    uint32_t index = fn->vregs.len;
    VEC_PUSH(fn->arena, &fn->vregs, (VirtualReg){.rc = rc, .written_number = index});
    return vreg_from_index(index);
}

Reg vreg_clone(Func *fn, Reg like)
{
    Reg reg = vreg_create(fn, vreg_class(fn, like));
    VirtualReg *info = vreg_info(fn, reg);
    const VirtualReg *model = vreg_info(fn, like);
    info->bank = model->bank;
    info->type = model->type;
    info->target_flags = model->target_flags;
    return reg;
}

void vreg_set_class(Func *fn, Reg reg, const RegClass *rc)
{
    vreg_info(fn, reg)->rc = rc;
    vreg_info(fn, reg)->bank = nullptr;
}

const RegClass *vreg_constrain(Func *fn, Reg reg, const RegClass *rc)
{
    const RegClass *narrowed = class_common_subclass(fn->st, vreg_class(fn, reg), rc);
    if (narrowed)
        vreg_set_class(fn, reg, narrowed);
    return narrowed;
}

static const RegClass *asm_required_class(const Subtarget *st, const Operand *op)
{
    const Operand *head = asm_group_head(op->tied && !op->is_def ? operand_tied_partner(op) : op);
    if (!head)
        return nullptr;
    AsmGroup group = asm_group_decode(head->imm);
    if (group.kind == ASM_GROUP_MEM)
        return st->pointer_class;
    bool names_class = group.kind >= ASM_GROUP_USE && group.kind <= ASM_GROUP_EARLY_CLOBBER_DEF &&
                       !group.is_tied && group.data && group.data <= st->tables.num_classes;
    return names_class ? class_by_id(st, group.data - 1) : nullptr;
}

const RegClass *operand_required_class(const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (!instr_is_inline_asm(instr))
        return desc_operand_class(instr_subtarget(instr), instr->desc, op->position);
    return operand_is_reg(op) ? asm_required_class(instr_subtarget(instr), op) : nullptr;
}

const RegClass *operand_narrow_class(const Operand *op, const RegClass *rc)
{
    const Subtarget *st = instr_subtarget(operand_instr(op));
    const RegClass *required = operand_required_class(op);
    if (!required)
        return class_with_subreg(st, rc, op->subreg);
    return op->subreg ? class_matching_super(st, rc, required, op->subreg)
                      : class_common_subclass(st, rc, required);
}

ClassFit class_fit(const Func *fn, const RegClass *rc, SubRegIndex subreg, const RegClass *wanted,
                   const RegClass **needed)
{
    if (subreg) {
        const RegClass *having = class_with_subreg(fn->st, rc, subreg);
        if (having != rc)
            return having ? CLASS_PARTLY_HAS_SUBREG : CLASS_LACKS_SUBREG;
    }
    if (wanted && subreg) {
        const RegClass *widest = class_largest_legal_super(fn, rc);
        if (!widest)
            return CLASS_HAS_NO_LEGAL_SUPER;
        wanted = class_matching_super(fn->st, widest, wanted, subreg);
        if (!wanted)
            return CLASS_HAS_NO_MATCHING_SUPER;
    }
    if (needed)
        *needed = wanted;
    return !wanted || class_includes(wanted, rc) ? CLASS_FITS : CLASS_IS_ILLEGAL;
}
