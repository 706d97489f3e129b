/* Looking into a REG_SEQUENCE: where its parts come from, and whether they repeat one constant. */
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/fold/folder.h"

/* Follows moves back to an immediate, a subregister, or the last virtual register. */
static Operand *origin_of(const Folder *folder, Operand *op)
{
    for (unsigned steps = 0; steps < MAX_COPY_CHAIN && !op->subreg; steps++) {
        const Instr *def = fold_def_of(folder, op);
        Operand *source = def ? gcn_move_source(def) : nullptr;
        if (!source || !(operand_is_imm(source) || operand_is_vreg(source)))
            break;
        op = source;
    }
    return op;
}

static const RegClass *class_read_by(const Folder *folder, const Operand *op)
{
    const RegClass *rc = gcn_reg_class(folder->fn, op->reg);
    const RegClass *part = rc ? class_of_subreg(folder->st, rc, op->subreg) : nullptr;
    return part ? part : rc;
}

bool fold_read_sequence(const Folder *folder, Instr *instr, Sequence *sequence)
{
    if (!instr || instr->opcode != OP_REG_SEQUENCE || instr->num_ops > 2 * MAX_SEQUENCE_PARTS + 1 ||
        !operand_is_vreg(&instr->ops[0]) || !vreg_class(folder->fn, instr->ops[0].reg))
        return false;
    sequence->len = instr_num_explicit_operands(instr) / 2;
    sequence->part_class = nullptr;
    for (uint32_t i = 0; i < sequence->len; i++) {
        Operand *given = &instr->ops[2 * i + 1];
        if (2 * i + 2 >= instr->num_ops || !operand_is_reg(given) || !operand_is_imm(given + 1) ||
            (uint64_t)given[1].imm >= folder->st->tables.num_subregs)
            return false;
        const RegClass *rc = class_read_by(folder, given);
        if (!rc)
            return false;
        if (i == 0)
            sequence->part_class = rc;
        else if (rc != sequence->part_class &&
                 !class_common_subclass(folder->st, sequence->part_class, rc))
            sequence->part_class = nullptr;
        sequence->parts[i] =
            (SequencePart){given, origin_of(folder, given), (SubRegIndex)given[1].imm};
    }
    return sequence->len;
}

static bool repeats_every(const Sequence *sequence, uint32_t period, uint64_t compared_bits)
{
    for (uint32_t i = period; i < sequence->len; i++) {
        const SequencePart *part = &sequence->parts[i];
        if ((uint64_t)(part->origin->imm ^ (part - period)->origin->imm) & compared_bits)
            return false;
    }
    return sequence->len % period == 0;
}

/* Each pair of parts must be the two halves of one 64-bit element. */
static bool is_in_pairs(const Subtarget *st, const Sequence *sequence)
{
    for (uint32_t i = 0; i + 1 < sequence->len; i += 2) {
        unsigned low = gcn_first_channel(st, sequence->parts[i].index);
        if (low % 2 || gcn_first_channel(st, sequence->parts[i + 1].index) != low + 1)
            return false;
    }
    return true;
}

Splat fold_find_splat(const Folder *folder, Instr *instr)
{
    Sequence sequence;
    if (!fold_read_sequence(folder, instr, &sequence) || !sequence.part_class)
        return (Splat){};
    for (uint32_t i = 0; i < sequence.len; i++) {
        if (!operand_is_imm(sequence.parts[i].origin))
            return (Splat){};
    }
    int64_t first = sequence.parts[0].origin->imm;
    if (repeats_every(&sequence, 1, UINT64_MAX))
        return (Splat){first, sequence.part_class};

    int64_t second = sequence.parts[1].origin->imm;
    if (first == second || !repeats_every(&sequence, 2, UINT32_MAX) ||
        !is_in_pairs(folder->st, &sequence))
        return (Splat){};
    return (Splat){
        (int64_t)((uint64_t)second << 32 | (uint32_t)first),
        class_of_subreg(folder->st, vreg_class(folder->fn, instr->ops[0].reg), AMDGPU_sub0_sub1)};
}

/* The subregister that is one element, for operands that repeat an inline constant; or 0. */
static SubRegIndex element_of(unsigned type)
{
    switch (type) {
    case GCN_TYPE_INLINE_I32:
    case GCN_TYPE_INLINE_F32:
    case GCN_TYPE_ACC_I32:
    case GCN_TYPE_ACC_F32:
        return AMDGPU_sub0;
    case GCN_TYPE_INLINE_I64:
    case GCN_TYPE_INLINE_F64:
    case GCN_TYPE_ACC_F64:
        return AMDGPU_sub0_sub1;
    default:
        return 0;
    }
}

bool fold_splat_suits(const Folder *folder, Splat splat, const Instr *user, uint32_t position)
{
    const Subtarget *st = folder->st;
    unsigned type = gcn_operand_type(user->desc, position);
    const RegClass *wanted = desc_operand_class(st, user->desc, position);
    if (!wanted || !gcn_type_is_source(type))
        return false;
    /* All zeros and all ones read the same at any width; other values only at their own. */
    if (splat.value != 0 && splat.value != -1) {
        SubRegIndex element = element_of(type);
        if (!element || !class_common_subclass(st, class_of_subreg(st, wanted, element), splat.rc))
            return false;
    }
    Operand value = imm_operand(splat.value);
    return gcn_operand_is_legal(user, position, &value);
}
