/* Values on their way into or out of the accumulator registers. Instruction selection routes them
 * through VGPRs; these folds cut out the detour. */
#include "targets/amdgpu/fold/folder.h"

static bool is_inline_part(const Folder *folder, const RegClass *tuple, const SequencePart *part)
{
    return operand_is_imm(part->origin) &&
           gcn_is_inline32(folder->st, (uint32_t)part->origin->imm) &&
           class_matching_super(folder->st, tuple, GCN_CLASS(AGPR_32), part->index);
}

/* Whether a part would reach the AGPR tuple more directly if it were handled by itself. */
static bool gains_from_splitting(const Folder *folder, const RegClass *tuple,
                                 const SequencePart *part)
{
    if (part->given->subreg)
        return false;
    const Operand *source = operand_is_reg(part->origin) ? part->origin : part->given;
    const RegClass *rc = gcn_reg_class(folder->fn, source->reg);
    return is_inline_part(folder, tuple, part) ||
           (rc && !class_matching_super(folder->st, tuple, rc, part->index));
}

/* Returns what the new sequence at `before` is to read for `part`. A register that is not in the
 * old sequence's file is copied there first, once however often it occurs. */
static Operand rebuild_part(Folder *folder, Instr *before, const RegClass *old_tuple,
                            const SequencePart *part)
{
    Func *fn = folder->fn;
    if (is_inline_part(folder, vreg_class(fn, before->ops[0].reg), part)) {
        Reg agpr = vreg_create(fn, GCN_CLASS(AGPR_32));
        Instr *write = instr_build(before->block, before, AMDGPU_V_ACCVGPR_WRITE_B32_e64, before);
        instr_add_operand(write, def_operand(agpr, 0));
        instr_add_operand(write, *part->origin);
        return use_operand(agpr, 0);
    }
    Operand *given = part->given;
    fold_keep_alive(folder, given->reg, before);
    const RegClass *wanted = class_of_subreg(folder->st, old_tuple, part->index);
    const RegClass *rc = class_of_subreg(folder->st, gcn_reg_class(fn, given->reg), given->subreg);
    if (!wanted || (rc && class_includes(wanted, rc)))
        return *given;
    bool is_new;
    MapValue *copy = int_map_insert(fn->arena, &folder->scratch,
                                    (uint64_t)given->reg << 16 | given->subreg, &is_new);
    if (is_new) {
        copy->number = vreg_create(fn, wanted);
        fold_build_copy(before->block, before, before, (Reg)copy->number, *given);
    }
    return use_operand((Reg)copy->number, 0);
}

bool fold_copy_to_agpr_sequence(Folder *folder, Instr *copy)
{
    Func *fn = folder->fn;
    const RegClass *tuple = vreg_class(fn, copy->ops[0].reg);
    if (gcn_class_files(tuple) != GCN_AGPR || copy->ops[1].subreg || instr_has_extra_result(copy))
        return false;
    Instr *old = fold_def_of(folder, &copy->ops[1]);
    Sequence sequence;
    if (!fold_read_sequence(folder, old, &sequence))
        return false;
    bool gains = false;
    for (uint32_t i = 0; i < sequence.len; i++) {
        const SequencePart *part = &sequence.parts[i];
        if (operand_is_phys_reg(part->given) ||
            (!is_inline_part(folder, tuple, part) && fold_is_stale(folder, part->given, old, copy)))
            return false;
        gains |= gains_from_splitting(folder, tuple, part);
    }
    if (!gains)
        return false;

    FOLD_NOTE(folder, copy, "moved-to-agpr", "%s is built in AGPRs part by part",
              reg_text(fn, copy->ops[0].reg, 0));
    instr_set_opcode(copy, OP_REG_SEQUENCE);
    while (copy->num_ops > 1)
        instr_remove_operand(copy, copy->num_ops - 1);
    int_map_clear(&folder->scratch);
    for (uint32_t i = 0; i < sequence.len; i++) {
        const SequencePart *part = &sequence.parts[i];
        instr_add_operand(copy, rebuild_part(folder, copy, vreg_class(fn, old->ops[0].reg), part));
        instr_add_operand(copy, imm_operand(part->index));
    }
    return true;
}

static const RegClass *agpr_class_like(const Folder *folder, Reg reg)
{
    const RegClass *rc = vreg_class(folder->fn, reg);
    return rc ? gcn_vector_class(folder->st, GCN_AGPR, rc->size) : nullptr;
}

/* Sets `agpr` to read what `origin` does, if that is an AGPR or a copy of a whole one. */
static bool find_agpr(const Folder *folder, const Operand *origin, Operand *agpr)
{
    *agpr = *origin;
    agpr->is_kill = false;
    if (!operand_is_vreg(origin))
        return false;
    if (gcn_is_agpr(folder->fn, origin->reg))
        return true;
    const Instr *copy = fold_def_of(folder, origin);
    if (!copy || !instr_is_full_copy(copy) || !operand_is_vreg(&copy->ops[1]))
        return false;
    *agpr = use_operand(copy->ops[1].reg, origin->subreg);
    return gcn_is_agpr(folder->fn, agpr->reg);
}

/* The one operand that a VGPR value ends up in, past copies that nothing else reads; or nullptr. */
static Operand *final_use(const Folder *folder, const Operand *result)
{
    for (unsigned steps = 0; steps < MAX_COPY_CHAIN; steps++) {
        if (!operand_is_vreg(result) || !gcn_is_vgpr(folder->fn, result->reg))
            return nullptr;
        Operand *use = reg_only_real_use(folder->fn, result->reg);
        if (!use || use->subreg)
            return nullptr;
        if (!instr_is_copy(operand_instr(use)))
            return use;
        result = &operand_instr(use)->ops[0];
    }
    return nullptr;
}

/* AGPRs gathered into a VGPR tuple for a reader that takes either file can stay where they are. */
void fold_sequence_to_agprs(Folder *folder, Instr *instr)
{
    Func *fn = folder->fn;
    Operand *use =
        AMDGPU_HAS(folder->st, gfx90a_insts) ? final_use(folder, &instr->ops[0]) : nullptr;
    if (!use)
        return;
    Instr *user = operand_instr(use);
    const RegClass *tuple = agpr_class_like(folder, use->reg);
    Sequence sequence;
    if (gcn_class_files(desc_operand_class(folder->st, user->desc, use->position)) !=
            GCN_VGPR_OR_AGPR ||
        !tuple || !fold_read_sequence(folder, instr, &sequence) || !sequence.part_class)
        return;
    Operand agprs[MAX_SEQUENCE_PARTS];
    for (uint32_t i = 0; i < sequence.len; i++) {
        if (!find_agpr(folder, sequence.parts[i].origin, &agprs[i]))
            return;
    }

    Operand gathered = use_operand(vreg_create(fn, tuple), 0);
    folder->changed = true;
    for (uint32_t i = 0; i < sequence.len; i++) {
        sequence.parts[i].origin->is_kill = false;
        fold_keep_alive(folder, agprs[i].reg, instr);
    }
    if (!gcn_operand_is_legal(user, use->position, &gathered)) {
        fold_refuse(user, &gathered, REFUSED_CLASS);
        return;
    }
    Instr *rebuilt = instr_build(instr->block, instr, OP_REG_SEQUENCE, instr);
    instr_add_operand(rebuilt, def_operand(gathered.reg, 0));
    for (uint32_t i = 0; i < sequence.len; i++) {
        instr_add_operand(rebuilt, agprs[i]);
        instr_add_operand(rebuilt, imm_operand(sequence.parts[i].index));
    }
    REMARK(user, "moved-to-agpr", "%.*s reads the parts of %s from AGPRs",
           STR_ARG(user->desc->name), reg_text(fn, use->reg, 0));
    operand_set_reg(use, gathered.reg);
    if (!reg_first_real_use(fn, instr->ops[0].reg))
        instr_remove(instr);
}

/* Whether `reg` goes nowhere but into AGPRs, by way of copies and sequences. If so, `folder->uses`
 * holds the reads of it and of every register in between. */
static bool only_feeds_agprs(Folder *folder, Reg reg)
{
    Func *fn = folder->fn;
    int_map_clear(&folder->scratch);
    folder->uses.len = 0;
    fold_push_uses(folder, reg);
    for (uint32_t i = 0; i < folder->uses.len; i++) {
        const Instr *user = folder->uses.data[i].user;
        if ((!instr_is_copy(user) && user->opcode != OP_REG_SEQUENCE) ||
            !operand_is_vreg(&user->ops[0]) || !agpr_class_like(folder, user->ops[0].reg))
            return false;
        bool is_new = false;
        if (!gcn_is_agpr(fn, user->ops[0].reg))
            int_map_insert(fn->arena, &folder->scratch, user->ops[0].reg, &is_new);
        if (is_new)
            fold_push_uses(folder, user->ops[0].reg);
    }
    return folder->uses.len;
}

/* From gfx90a, a load can write AGPRs itself. */
void fold_load_to_agprs(Folder *folder, Instr *load)
{
    Func *fn = folder->fn;
    if (!AMDGPU_HAS(folder->st, gfx90a_insts) || load->desc->num_defs != 1 || !load->ops[0].is_def)
        return;
    Reg result = load->ops[0].reg;
    if (!reg_is_virtual(result) || !gcn_is_vgpr(fn, result) || !agpr_class_like(folder, result) ||
        !only_feeds_agprs(folder, result))
        return;
    const RegClass *before = vreg_class(fn, result);
    vreg_set_class(fn, result, agpr_class_like(folder, result));
    if (!gcn_operand_is_legal(load, 0, &load->ops[0])) {
        vreg_set_class(fn, result, before);
        REMARK(load, "refused-class", "%.*s cannot write AGPRs here", STR_ARG(load->desc->name));
        return;
    }
    FOLD_NOTE(folder, load, "moved-to-agpr", "%s is loaded straight into AGPRs",
              reg_text(fn, result, 0));
    VEC_FOR_EACH(use, &folder->uses) {
        Reg passed_on = use->user->ops[0].reg;
        if (!gcn_is_agpr(fn, passed_on))
            vreg_set_class(fn, passed_on, agpr_class_like(folder, passed_on));
    }
}
