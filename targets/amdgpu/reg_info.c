#include "targets/amdgpu/reg_info.h"

#include "targets/amdgpu/subtarget.h"

typedef struct {
    uint16_t any, aligned;
} ClassChoice;

typedef struct {
    ClassChoice vgpr, agpr, either;
} VectorClasses;

#define TUPLE(name, bits) {AMDGPU_CLASS_##name##_##bits, AMDGPU_CLASS_##name##_##bits##_Align2}
#define TUPLES(bits) [(bits) / 32] = {TUPLE(VReg, bits), TUPLE(AReg, bits), TUPLE(AV, bits)}
#define SINGLE(name) {AMDGPU_CLASS_##name, AMDGPU_CLASS_##name}

/* By the number of channels. */
static const VectorClasses vector_classes[] = {
    [0] = {SINGLE(VGPR_16), SINGLE(AGPR_LO16), SINGLE(VGPR_16)},
    [1] = {SINGLE(VGPR_32), SINGLE(AGPR_32), SINGLE(AV_32)},
    TUPLES(64),
    TUPLES(96),
    TUPLES(128),
    TUPLES(160),
    TUPLES(192),
    TUPLES(224),
    TUPLES(256),
    TUPLES(288),
    TUPLES(320),
    TUPLES(352),
    TUPLES(384),
    TUPLES(512),
    TUPLES(1024),
};

const RegClass *gcn_vector_class(const Subtarget *st, GcnFiles files, unsigned bits)
{
    if (bits / 32 >= COUNT_OF(vector_classes))
        return nullptr;
    const VectorClasses *row = &vector_classes[bits / 32];
    ClassChoice choice = row->either;
    if (files != GCN_VGPR_OR_AGPR)
        choice = files == GCN_VGPR ? row->vgpr : row->agpr;
    const RegClass *rc = class_by_id(st, AMDGPU_HAS(st, vgpr_align2) ? choice.aligned : choice.any);
    /* This also turns away the widths that the table skips. */
    return rc->size == bits ? rc : nullptr;
}

bool gcn_class_is_aligned(const Subtarget *st, const RegClass *rc)
{
    GcnFiles files = gcn_class_files(rc);
    if (!AMDGPU_HAS(st, vgpr_align2) || !files || (files & GCN_SGPR) || rc->size <= 32)
        return true;
    const RegClass *aligned = gcn_vector_class(st, files, rc->size);
    return aligned && class_includes(aligned, rc);
}

SubRegIndex gcn_channel_subreg(const Subtarget *st, unsigned channel)
{
    for (uint32_t index = 1; index < st->tables.num_subregs; index++) {
        const SubRegDesc *desc = subreg_desc(st, (SubRegIndex)index);
        if (desc->size == 32 && desc->offset == channel * 32)
            return (SubRegIndex)index;
    }
    return 0;
}

const RegClass *gcn_operand_class(const Operand *op)
{
    const Instr *instr = operand_instr(op);
    const Func *fn = instr_func(instr);
    const RegClass *rc = desc_operand_class(fn->st, instr->desc, op->position);
    if (rc && !(instr->desc->flags & DESC_VARIADIC))
        return rc;
    return operand_is_reg(op) ? gcn_reg_class(fn, op->reg) : nullptr;
}

unsigned gcn_operand_bits(const Operand *op)
{
    if (op->subreg)
        return subreg_desc(instr_subtarget(operand_instr(op)), op->subreg)->size;
    const RegClass *rc = gcn_operand_class(op);
    return rc ? rc->size : 0;
}
