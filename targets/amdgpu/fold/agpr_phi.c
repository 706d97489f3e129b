/* PHIs of accumulator values, as in the loop around a matrix multiplication. */
#include "targets/amdgpu/fold/folder.h"

/* If `input` is a copy of an AGPR, directly or by way of one more copy, that AGPR; or NO_REG. */
static Operand copied_agpr(const Folder *folder, const Operand *input)
{
    const Instr *copy = fold_def_of(folder, input);
    if (!copy || !instr_is_copy(copy) || !operand_is_vreg(&copy->ops[1]))
        return use_operand(NO_REG, 0);
    const Operand *source = &copy->ops[1];
    const Instr *earlier = fold_def_of(folder, source);
    if (!gcn_is_agpr(folder->fn, source->reg) && earlier && instr_is_full_copy(earlier) &&
        operand_is_vreg(&earlier->ops[1]))
        source = &earlier->ops[1];
    return use_operand(gcn_is_agpr(folder->fn, source->reg) ? source->reg : NO_REG,
                       copy->ops[1].subreg);
}

/* The class of the AGPRs that flow into the PHI; nullptr if there are none, or they disagree. */
static const RegClass *incoming_agpr_class(const Folder *folder, const Instr *phi)
{
    const RegClass *common = nullptr;
    for (uint32_t i = 1; i + 1 < phi->num_ops; i += 2) {
        if (phi->ops[i].subreg || !operand_is_vreg(&phi->ops[i]))
            return nullptr;
        Operand agpr = copied_agpr(folder, &phi->ops[i]);
        if (agpr.reg == NO_REG)
            continue;
        const RegClass *rc =
            class_of_subreg(folder->st, vreg_class(folder->fn, agpr.reg), agpr.subreg);
        if (!rc || !rc->is_allocatable || (common && !class_includes(common, rc)))
            return nullptr;
        common = rc;
    }
    return common;
}

/* Remembers each block's last PHI, so that a long run of them is walked only once. */
static Instr *after_phis(Folder *folder, const Block *block)
{
    MapValue *last = int_map_insert(folder->fn->arena, &folder->last_phis, block->number, nullptr);
    const Instr *phi = last->constant ? last->constant : block->first;
    while (phi->next && instr_is_phi(phi->next))
        phi = phi->next;
    last->constant = phi;
    return phi->next;
}

/* The first place after `def` where ordinary code may go. */
static Instr *place_after(Folder *folder, const Instr *def)
{
    Instr *place = instr_is_phi(def) ? after_phis(folder, def->block) : bundle_next(def);
    while (place && (instr_is_position(place) || instr_is_debug_or_probe(place)))
        place = bundle_next(place);
    return place;
}

/* Before gfx90a an SGPR reaches an AGPR only through a VGPR. A plain COPY would later be folded
 * back to the SGPR, and each of several would then need a VGPR of its own. */
static bool must_keep_vgpr(const Folder *folder, const Instr *def, const RegClass *rc)
{
    return def && instr_is_copy(def) && rc == GCN_CLASS(AGPR_32) &&
           !AMDGPU_HAS(folder->st, gfx90a_insts) &&
           gcn_operand_in(folder->fn, &def->ops[1], GCN_SGPR) &&
           !reg_only_real_use(folder->fn, def->ops[0].reg);
}

static void move_input_to_agpr(Folder *folder, Operand *input, const RegClass *rc)
{
    const Instr *phi = operand_instr(input);
    Operand agpr = copied_agpr(folder, input);
    if (agpr.reg == NO_REG) {
        const Instr *def = fold_def_of(folder, input);
        Block *block = def ? def->block : input[1].block;
        Opcode opcode = must_keep_vgpr(folder, def, rc) ? AMDGPU_V_ACCVGPR_WRITE_B32_e64 : OP_COPY;
        agpr = use_operand(vreg_create(folder->fn, rc), 0);
        Instr *move = instr_build(
            block, def ? place_after(folder, def) : block_first_terminator(block), opcode, phi);
        instr_add_operand(move, def_operand(agpr.reg, 0));
        instr_add_operand(move, use_operand(input->reg, 0))->is_undef = !def;
    } else {
        fold_clear_kills(folder, agpr.reg);
    }
    operand_set_reg(input, agpr.reg);
    input->subreg = agpr.subreg;
}

/* Moves the copy out of the AGPRs from the PHI's inputs to its result, where the copy back in can
 * cancel it. */
void fold_phi_to_agprs(Folder *folder, Instr *phi)
{
    Func *fn = folder->fn;
    const RegClass *rc =
        gcn_operand_in(fn, &phi->ops[0], GCN_VGPR) ? incoming_agpr_class(folder, phi) : nullptr;
    if (!rc)
        return;
    Reg result = phi->ops[0].reg;
    FOLD_NOTE(folder, phi, "moved-to-agpr", "the PHI for %s merges AGPRs", reg_text(fn, result, 0));
    for (uint32_t i = 1; i + 1 < phi->num_ops; i += 2)
        move_input_to_agpr(folder, &phi->ops[i], rc);
    Reg merged = vreg_create(fn, rc);
    operand_set_reg(&phi->ops[0], merged);
    fold_build_copy(phi->block, after_phis(folder, phi->block), phi, result,
                    use_operand(merged, 0));
}

/* The PHI inputs that read one subregister. */
typedef struct {
    VEC(Operand *) inputs;
} InputGroup;

typedef struct {
    InputGroup **slots;
    uint32_t len, cap;
} InputTable;

/* llc takes the groups in the order of its hash table, which decides the numbers of the new
 * registers. This table therefore has the same hash, probing and growth. */
static uint32_t input_hash(const Operand *input)
{
    uint64_t mixed =
        ((uint64_t)(input->reg * 37U) << 32 | input->subreg * 37U) * UINT64_C(0xbf58476d1ce4e5b9);
    return (uint32_t)(mixed ^ mixed >> 31);
}

static InputGroup **find_slot(const InputTable *table, const Operand *input)
{
    for (uint32_t at = input_hash(input), step = 1;; at += step++) {
        InputGroup **slot = &table->slots[at & (table->cap - 1)];
        if (!*slot || operands_identical((*slot)->inputs.data[0], input))
            return slot;
    }
}

static void add_input(Arena *arena, InputTable *table, Operand *input)
{
    bool is_new = !table->cap || !*find_slot(table, input);
    if (is_new && ++table->len * 4 >= table->cap * 3) {
        InputTable old = *table;
        table->cap = MAX(64, 2 * old.cap);
        table->slots = ARENA_ARRAY(arena, InputGroup *, table->cap);
        for (uint32_t i = 0; i < old.cap; i++) {
            if (old.slots[i])
                *find_slot(table, old.slots[i]->inputs.data[0]) = old.slots[i];
        }
    }
    InputGroup **slot = find_slot(table, input);
    if (is_new)
        *slot = ARENA_NEW(arena, InputGroup);
    VEC_PUSH(arena, &(*slot)->inputs, input);
}

static void share_input(Folder *folder, const InputGroup *group)
{
    Func *fn = folder->fn;
    Operand source = use_operand(group->inputs.data[0]->reg, group->inputs.data[0]->subreg);
    const Instr *def = fold_def_of(folder, &source);
    if (!def || !gcn_is_agpr(fn, source.reg) || subreg_desc(folder->st, source.subreg)->size != 32)
        return;
    FOLD_NOTE(folder, def, "moved-to-vgpr", "%s is read once for %u PHI inputs",
              reg_text(fn, source.reg, source.subreg), group->inputs.len);
    Instr *place = instr_is_phi(def) ? after_phis(folder, def->block) : bundle_next(def);
    Reg vgpr = vreg_create(fn, GCN_CLASS(VGPR_32));
    Instr *read = instr_build(def->block, place, AMDGPU_V_ACCVGPR_READ_B32_e64, def);
    instr_add_operand(read, def_operand(vgpr, 0));
    instr_add_operand(read, source);
    Reg shared = vreg_create(fn, GCN_CLASS(AGPR_32));
    fold_build_copy(def->block, place, def, shared, use_operand(vgpr, 0));
    VEC_FOR_EACH(input, &group->inputs) {
        operand_set_reg(*input, shared);
        (*input)->subreg = 0;
    }
}

/* Before gfx90a, each copy from AGPR to AGPR goes through a VGPR. Where several PHIs take the same
 * part of a tuple, one explicit read into a VGPR serves them all. */
void fold_share_phi_inputs(Folder *folder, Block *block)
{
    if (AMDGPU_HAS(folder->st, gfx90a_insts))
        return;
    InputTable table = {};
    for (const Instr *phi = block->first; phi && instr_is_phi(phi); phi = phi->next) {
        if (!gcn_operand_in(folder->fn, &phi->ops[0], GCN_AGPR))
            continue;
        FOR_EACH_OPERAND(input, phi) {
            if (input->subreg && !input->is_def)
                add_input(folder->fn->arena, &table, input);
        }
    }
    for (uint32_t i = 0; i < table.cap; i++) {
        if (table.slots[i] && table.slots[i]->inputs.len > 1)
            share_input(folder, table.slots[i]);
    }
}
