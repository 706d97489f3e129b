/* Offers the source of one move to everything that reads its result, and erases the move if that
 * leaves it unread. */
#include "targets/amdgpu/fold/folder.h"

enum {
    MAX_SEQUENCE_NESTING = 32,
};

void fold_push_uses(Folder *folder, Reg reg)
{
    FOR_EACH_REAL_USE(op, folder->fn, reg)
        VEC_PUSH(folder->fn->arena, &folder->uses, (Use){operand_instr(op), op->position, reg});
}

/* nullptr if a fold has since put something else in its place. */
static Operand *operand_of(Use use)
{
    Operand *op = use.position < use.user->num_ops ? &use.user->ops[use.position] : nullptr;
    return op && operand_is_reg(op) && op->reg == use.reg ? op : nullptr;
}

static void offer_to(Folder *folder, const Offer *offer, Operand *use, unsigned nesting);

/* A copy holds the same splat, unless it starts in the middle of an element. */
static void push_uses_of_splat_copy(Folder *folder, Splat splat, const Operand *use)
{
    const Operand *result = &operand_instr(use)->ops[0];
    bool is_aligned = splat.rc->size <= 32 || gcn_first_channel(folder->st, use->subreg) % 2 == 0;
    if (operand_is_vreg(result) && use->position == 1 && is_aligned)
        fold_push_uses(folder, result->reg);
}

/* A REG_SEQUENCE takes only registers, but its readers may take the value: those that read just
 * this part, or any of them if all parts are the same constant. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_SEQUENCE_NESTING deep
static void offer_through_sequence(Folder *folder, const Offer *offer, const Operand *part,
                                   unsigned nesting)
{
    Instr *sequence = operand_instr(part);
    if (nesting == MAX_SEQUENCE_NESTING || part->is_implicit ||
        !operand_is_vreg(&sequence->ops[0]) || part->position + 1U >= sequence->num_ops ||
        !operand_is_imm(part + 1))
        return;
    Splat splat = fold_find_splat(folder, sequence);
    uint32_t first = folder->uses.len;
    fold_push_uses(folder, sequence->ops[0].reg);
    for (uint32_t i = first; i < folder->uses.len; i++) {
        Use use = folder->uses.data[i];
        Operand *op = operand_of(use);
        if (!op)
            continue;
        if (splat.rc && instr_is_copy(use.user)) {
            push_uses_of_splat_copy(folder, splat, op);
        } else if (splat.rc && fold_splat_suits(folder, splat, use.user, use.position)) {
            Offer whole = {.value = imm_operand(splat.value), .move = offer->move};
            fold_plan_as_is(folder, &whole, use.user, use.position);
        } else if (op->subreg == part[1].imm) {
            offer_to(folder, offer, op, nesting + 1);
        }
    }
    folder->uses.len = first;
}

static bool is_lane_source(const Operand *use)
{
    Opcode opcode = operand_instr(use)->opcode;
    return use->position == 1 &&
           (opcode == AMDGPU_V_READFIRSTLANE_B32 || opcode == AMDGPU_V_READLANE_B32);
}

static bool is_open_to_folding(const Folder *folder, const Offer *offer, const Operand *use)
{
    const InstrDesc *desc = operand_instr(use)->desc;
    if (!desc_operand_class(folder->st, desc, use->position))
        return false;
    return !(desc->flags & DESC_VARIADIC) ||
           (operand_is_imm(&offer->value) &&
            gcn_type_is_source(gcn_operand_type(desc, use->position)));
}

/* Returns whether a register offered to `use` may go further. */
static bool screen_register(const Folder *folder, const Operand *value, const Operand *use)
{
    const Instr *user = operand_instr(use);
    /* An SGPR has no 16-bit halves: it stands whole for its low one. */
    if (use->subreg && (use->subreg != AMDGPU_lo16 || !gcn_is_sgpr(folder->fn, value->reg)))
        return fold_refuse(user, value, REFUSED_SUBREGISTER);
    /* A part of one register cannot share its place with the whole of another. */
    if (use->tied && value->subreg && !folder->fn->llc_compat)
        return fold_refuse(user, value, REFUSED_TIED);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): see offer_through_sequence
static void offer_to(Folder *folder, const Offer *offer, Operand *use, unsigned nesting)
{
    Instr *user = operand_instr(use);
    if (use->is_implicit || gcn_is(user, GCN_SDWA)) {
        fold_refuse(user, &offer->value, use->is_implicit ? REFUSED_OPERAND : REFUSED_ENCODING);
        return;
    }
    if (operand_is_reg(&offer->value) && !screen_register(folder, &offer->value, use))
        return;

    if (user->opcode == OP_REG_SEQUENCE)
        offer_through_sequence(folder, offer, use, nesting);
    else if (instr_is_copy(user) && use->position == 1)
        fold_into_copy(folder, offer, user);
    else if (is_lane_source(use) &&
             (is_constant(&offer->value) || gcn_is_sgpr(folder->fn, offer->value.reg)))
        fold_into_lane_read(folder, offer, user);
    else if (offer->value.kind == OPERAND_FRAME_INDEX && fold_into_address(folder, offer, use))
        return;
    else if (is_open_to_folding(folder, offer, use))
        fold_plan(folder, offer, user, use->position);
    else
        fold_refuse(user, &offer->value, REFUSED_OPERAND);
}

static void offer_to_readers(Folder *folder, Instr *move, const Operand *source)
{
    Reg result = move->ops[0].reg;
    /* Bit operations can often be worked out whether or not they could hold the constant. */
    if (operand_is_imm(source)) {
        folder->uses.len = 0;
        fold_push_uses(folder, result);
        VEC_FOR_EACH(use, &folder->uses)
            folder->move_had_effect |= fold_evaluate(folder, use->user);
    }

    folder->uses.len = 0;
    fold_push_uses(folder, result);
    for (uint32_t i = 0; i < folder->uses.len; i++) {
        Operand *use = operand_of(folder->uses.data[i]);
        if (!use)
            continue;
        Offer offer = {.value = *source, .move = move};
        offer.is_partial = !operand_is_imm(source) && use->subreg;
        if (!operand_is_imm(source) || gcn_extract_imm(&offer.value.imm, use->subreg))
            offer_to(folder, &offer, use, 0);
        else
            fold_refuse(operand_instr(use), source, REFUSED_SUBREGISTER);
    }
    fold_commit_plans(folder);
}

static bool is_unread(const Folder *folder, const Instr *instr)
{
    return operand_is_vreg(&instr->ops[0]) && !reg_first_real_use(folder->fn, instr->ops[0].reg) &&
           !instr_has_extra_result(instr);
}

/* Erases the move, the moves that fed only it, and a REG_SEQUENCE at their start. */
static void erase_if_unread(Folder *folder, Instr *instr)
{
    while (instr && (gcn_move_source(instr) || instr->opcode == OP_REG_SEQUENCE) &&
           is_unread(folder, instr)) {
        FOLD_NOTE(folder, instr, "erased", "nothing reads %s any more",
                  reg_text(folder->fn, instr->ops[0].reg, 0));
        instr_remove(instr);
        instr = instr->opcode == OP_REG_SEQUENCE ? nullptr : fold_def_of(folder, &instr->ops[1]);
    }
}

/* The value of a physical register may change before the readers, unless it never does. */
static bool can_forward(const Folder *folder, const Operand *source)
{
    if (!operand_is_reg(source))
        return is_constant(source);
    return reg_is_virtual(source->reg) || reg_desc(folder->st, source->reg)->is_constant;
}

void fold_forward_move(Folder *folder, Instr *move)
{
    const Func *fn = folder->fn;
    Operand *source = gcn_move_source(move);
    Reg result = move->ops[0].reg;
    if (!reg_is_virtual(result) || !can_forward(folder, source) ||
        (operand_is_reg(source) && source->reg == result))
        return;

    if (instr_is_copy(move) && operand_is_vreg(source)) {
        /* peephole-opt leaves such copies when it looks through a 16-bit one. */
        if (source->subreg == AMDGPU_lo16 && vreg_class(fn, result) == GCN_CLASS(SReg_32) &&
            vreg_class(fn, source->reg) == GCN_CLASS(SReg_32)) {
            source->subreg = 0;
            folder->changed = true;
        }
        if (fold_copy_to_agpr_sequence(folder, move))
            return;
    }

    folder->move_had_effect = false;
    offer_to_readers(folder, move, source);
    erase_if_unread(folder, move);
    if (move->is_placed && !folder->move_had_effect && !instr_has_extra_result(move))
        fold_frame_arithmetic_to_vector(folder, move);
}
