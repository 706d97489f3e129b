/* Readers that only pass their source on: a COPY, and a read of one lane of a value that is the
 * same in all. They turn into whichever move suits the offered value. */
#include "targets/amdgpu/fold/folder.h"

/* The first of these that can write the copy's destination is the one to use. */
static const Opcode constant_moves[] = {
    AMDGPU_S_MOV_B32,
    AMDGPU_V_MOV_B32_e32,
    AMDGPU_S_MOV_B64,
    AMDGPU_V_MOV_B64_PSEUDO,
    AMDGPU_V_MOV_B16_t16_e64,
    AMDGPU_V_ACCVGPR_WRITE_B32_e64,
    AMDGPU_AV_MOV_B32_IMM_PSEUDO,
    AMDGPU_AV_MOV_B64_IMM_PSEUDO,
};

static const InstrDesc *move_for(const Subtarget *st, const RegClass *destination)
{
    for (size_t i = 0; destination && i < COUNT_OF(constant_moves); i++) {
        const InstrDesc *desc = opcode_desc(st, constant_moves[i]);
        if (class_includes(desc_operand_class(st, desc, 0), destination))
            return desc;
    }
    return nullptr;
}

/* The new move reads the register until the fold is made, and for good if that fails. */
static bool move_can_read(Folder *folder, const InstrDesc *move, uint32_t position,
                          const Operand *use, const Operand *value)
{
    const Subtarget *st = folder->st;
    const RegClass *wanted = desc_operand_class(st, move, position);
    bool needs_constant = !wanted || move->opcode == AMDGPU_AV_MOV_B32_IMM_PSEUDO ||
                          (move->opcode == AMDGPU_V_ACCVGPR_WRITE_B32_e64 &&
                           !AMDGPU_HAS(st, gfx90a_insts) && gcn_is_sgpr(folder->fn, use->reg));
    if (needs_constant && !(operand_is_imm(value) && gcn_encoding_takes(st, move, position, value)))
        return fold_refuse(operand_instr(use), value, REFUSED_LITERAL);
    if (!wanted)
        return true;
    const RegClass *rc = vreg_class(folder->fn, use->reg);
    if (rc && use->subreg)
        wanted = class_matching_super(st, rc, wanted, use->subreg);
    if (rc && wanted && vreg_constrain(folder->fn, use->reg, wanted))
        return true;
    return fold_refuse(operand_instr(use), value, REFUSED_CLASS);
}

static bool copy_constant(Folder *folder, const Offer *offer, Instr *copy)
{
    const Operand *use = &copy->ops[1];
    Reg destination = copy->ops[0].reg;
    const RegClass *source_class = vreg_class(folder->fn, use->reg);
    /* The coalescer can drop such a copy, and would be kept from that. */
    if (source_class && reg_is_physical(destination) && class_contains(source_class, destination))
        return fold_refuse(copy, &offer->value, REFUSED_PHYSICAL_COPY);
    const InstrDesc *move = move_for(folder->st, gcn_reg_class(folder->fn, destination));
    if (!move || instr_has_extra_result(copy))
        return fold_refuse(copy, &offer->value, REFUSED_CLASS);
    uint32_t position = move->opcode == AMDGPU_V_MOV_B16_t16_e64 ? 2 : 1;
    if (!move_can_read(folder, move, position, use, &offer->value))
        return false;

    Operand source = *use;
    while (copy->num_ops > (position == 1 ? 2U : 1U))
        instr_remove_operand(copy, copy->num_ops - 1);
    instr_set_opcode(copy, move->opcode);
    while (copy->num_ops < move->num_operands)
        instr_add_operand(copy, copy->num_ops == position ? source : imm_operand(0));
    instr_add_implicit_operands(copy);
    folder->changed = true;
    fold_plan(folder, offer, copy, position);
    return true;
}

/* SGPRs have no 16-bit parts, so a copy to a 16-bit VGPR names the whole channel. */
static SubRegIndex whole_channel(const Folder *folder, const Operand *sgpr)
{
    if (gcn_reg_class(folder->fn, sgpr->reg)->size <= 32)
        return 0;
    return gcn_channel_subreg(
        folder->st, sgpr->subreg ? subreg_desc(folder->st, sgpr->subreg)->offset / 32U : 0);
}

static void read_instead(Operand *use, Reg reg, SubRegIndex subreg)
{
    operand_set_reg(use, reg);
    use->subreg = subreg;
    use->is_kill = false;
}

static bool copy_register(Folder *folder, const Offer *offer, Instr *copy)
{
    const Func *fn = folder->fn;
    const Operand *value = &offer->value;
    Operand *use = &copy->ops[1];
    if (!operand_is_vreg(&copy->ops[0]))
        return fold_refuse(copy, value, REFUSED_PHYSICAL_COPY);
    if (use->subreg)
        return fold_refuse(copy, value, REFUSED_SUBREGISTER);
    /* Implicit operands, EXEC above all, tie a move to its place. */
    if (offer->move->num_ops > offer->move->desc->num_operands)
        return fold_refuse(copy, value, REFUSED_EXEC);
    if (fold_is_stale(folder, value, offer->move, copy))
        return false;
    bool widens = gcn_is_sgpr(fn, value->reg) && gcn_is_vgpr(fn, copy->ops[0].reg) &&
                  gcn_operand_bits(use) == 16;
    if (widens && value->subreg && subreg_desc(folder->st, value->subreg)->offset % 32)
        return fold_refuse(copy, value, REFUSED_SUBREGISTER);
    read_instead(use, value->reg, widens ? whole_channel(folder, value) : value->subreg);
    use->is_undef |= value->is_undef;
    fold_clear_kills(folder, value->reg);
    fold_done(folder, copy, value);
    fold_copy_to_agpr_sequence(folder, copy);
    return true;
}

void fold_into_copy(Folder *folder, const Offer *offer, Instr *copy)
{
    if (!copy->ops[0].is_def)
        return;
    folder->move_had_effect |= is_constant(&offer->value) ? copy_constant(folder, offer, copy)
                                                          : copy_register(folder, offer, copy);
}

void fold_into_lane_read(Folder *folder, const Offer *offer, Instr *read)
{
    const Operand *value = &offer->value;
    if (offer->is_partial || gcn_exec_may_change(offer->move, read)) {
        fold_refuse(read, value, offer->is_partial ? REFUSED_SUBREGISTER : REFUSED_EXEC);
        return;
    }
    fold_done(folder, read, value);
    if (is_constant(value)) {
        instr_set_opcode(read, AMDGPU_S_MOV_B32);
        operand_replace(&read->ops[1], *value);
    } else {
        instr_set_opcode(read, OP_COPY);
        read_instead(&read->ops[1], value->reg, value->subreg);
        read->ops[1].is_undef |= value->is_undef;
        fold_keep_alive(folder, value->reg, read);
    }
    if (read->num_ops > 2)
        instr_remove_operand(read, 2); /* the lane number, or EXEC */
}
