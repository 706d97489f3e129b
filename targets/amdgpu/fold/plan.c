/* Finds a legal place for an offered value. If it does not fit where the register stood, another
 * opcode or the other source position may take it; the reader is changed to suit at once. */
#include "lib/ir/commute.h"
#include "targets/amdgpu/fold/folder.h"
#include "targets/amdgpu/rewrite.h"

/* The user's most recent plan, plus one; or 0. */
static uint32_t latest_plan(const Folder *folder, const Instr *user)
{
    uint32_t link = user->id < folder->latest_plan.len ? folder->latest_plan.data[user->id] : 0;
    return link && link <= folder->plans.len && folder->plans.data[link - 1].user == user ? link
                                                                                          : 0;
}

static const Plan *plan_at(const Folder *folder, const Instr *user, uint32_t position)
{
    for (uint32_t link = latest_plan(folder, user); link;) {
        const Plan *plan = &folder->plans.data[link - 1];
        if (plan->position == position)
            return plan;
        link = plan->previous;
    }
    return nullptr;
}

static void add_plan(Folder *folder, Plan plan)
{
    Arena *arena = folder->fn->arena;
    if (plan_at(folder, plan.user, plan.position))
        return;
    plan.previous = latest_plan(folder, plan.user);
    VEC_PUSH(arena, &folder->plans, plan);
    VEC_RESERVE(arena, &folder->latest_plan, folder->fn->num_instr_ids);
    while (folder->latest_plan.len <= plan.user->id)
        VEC_PUSH(arena, &folder->latest_plan, 0);
    folder->latest_plan.data[plan.user->id] = folder->plans.len;
    folder->move_had_effect = true;
}

void fold_plan_as_is(Folder *folder, const Offer *offer, Instr *user, uint32_t position)
{
    add_plan(folder, (Plan){.offer = *offer, .user = user, .position = position});
}

static GcnLegality check(const Offer *offer, const Instr *user, uint32_t position)
{
    return offer->is_partial ? GCN_ILLEGAL_CLASS : gcn_check_operand(user, position, &offer->value);
}

static bool has_carry_out(Opcode opcode)
{
    return opcode == AMDGPU_V_ADD_CO_U32_e64 || opcode == AMDGPU_V_SUB_CO_U32_e64 ||
           opcode == AMDGPU_V_SUBREV_CO_U32_e64;
}

static bool commute_for(const Folder *folder, const Offer *offer, Instr *user, CommutePair *pair)
{
    if (!instr_find_commutable(user, pair))
        return false;
    const Operand *here = &user->ops[pair->first], *there = &user->ops[pair->second];
    if (!operand_is_reg(there) || operands_identical(here, there))
        return false;
    /* A plan for the other position would end up applied to this operand. */
    const Plan *other = plan_at(folder, user, pair->second);
    if (other && !operands_identical(&other->offer.value, &offer->value))
        return false;
    return instr_commute(user, *pair);
}

static bool plan_commuted(Folder *folder, const Offer *offer, Instr *user, uint32_t position)
{
    CommutePair pair = {position, ANY_OPERAND};
    if (!commute_for(folder, offer, user, &pair))
        return false;
    folder->changed = true;
    Plan plan = {.offer = *offer, .user = user, .position = pair.second, .is_commuted = true};
    if (check(offer, user, pair.second) != GCN_LEGAL) {
        /* The 32-bit form has room for a literal, next to a VGPR. Without one, llc leaves the
         * sources swapped. */
        bool may_shrink = has_carry_out(user->opcode) && is_constant(&offer->value);
        if (may_shrink && !gcn_operand_in(folder->fn, &user->ops[position], GCN_VGPR))
            return false;
        if (!may_shrink || gcn_imm(user, GCN_NAME_clamp)) {
            instr_commute(user, pair);
            return false;
        }
        plan.shrink_to = gcn_form(user->opcode, GCN_FORM_E32);
    }
    add_plan(folder, plan);
    return true;
}

/* Without its tie, the addend of a MAC need not be a VGPR. */
static bool plan_untied(Folder *folder, const Offer *offer, Instr *user, uint32_t position)
{
    Opcode mac = user->opcode;
    if (!gcn_untied_mac(mac) || mac == AMDGPU_V_MAC_LEGACY_F32_e64)
        return false;
    gcn_untie_mac(user);
    if (check(offer, user, position) == GCN_LEGAL) {
        fold_plan_as_is(folder, offer, user, position);
    } else if (!plan_commuted(folder, offer, user, position)) {
        gcn_retie_mac(user, mac);
        return false;
    }
    folder->changed = true;
    return true;
}

/* Some scalar opcodes have a sibling with a literal in place of a register. */
static bool plan_literal_form(Folder *folder, const Offer *offer, Instr *user, uint32_t position)
{
    if (!operand_is_imm(&offer->value))
        return false;
    if (user->opcode == AMDGPU_S_SETREG_B32) {
        instr_set_opcode(user, AMDGPU_S_SETREG_IMM32_B32);
    } else if (user->opcode == AMDGPU_S_SETREG_B32_mode) {
        instr_set_opcode(user, AMDGPU_S_SETREG_IMM32_B32_mode);
    } else if (user->opcode == AMDGPU_S_FMAC_F32 && position == 3) {
        instr_set_opcode(user, AMDGPU_S_FMAAK_F32);
        if (check(offer, user, position) != GCN_LEGAL) {
            instr_set_opcode(user, AMDGPU_S_FMAC_F32);
            return false;
        }
        instr_untie(user, position);
    } else {
        return false;
    }
    fold_plan_as_is(folder, offer, user, position);
    return true;
}

/* gfx1250 fills both halves of a packed 32-bit source from the low half of a constant. */
static bool loses_high_half(const Folder *folder, const Offer *offer, const Instr *user,
                            uint32_t position)
{
    const Operand *value = &offer->value;
    return gcn_operand_type(user->desc, position) == GCN_TYPE_LITERAL_V2F32 &&
           AMDGPU_HAS(folder->st, gfx1250_insts) && operand_is_imm(value) &&
           (uint32_t)value->imm != (uint64_t)value->imm >> 32;
}

void fold_plan(Folder *folder, const Offer *offer, Instr *user, uint32_t position)
{
    const Operand *value = &offer->value;
    GcnLegality legality = check(offer, user, position);
    if (legality == GCN_LEGAL ||
        (operand_is_imm(value) && fold_may_repack(user, position, value->imm))) {
        if (loses_high_half(folder, offer, user, position))
            fold_refuse(user, value, REFUSED_LITERAL);
        else
            fold_plan_as_is(folder, offer, user, position);
        return;
    }
    if (plan_untied(folder, offer, user, position) ||
        plan_literal_form(folder, offer, user, position) ||
        plan_commuted(folder, offer, user, position))
        return;
    if (offer->is_partial)
        fold_refuse(user, value, REFUSED_SUBREGISTER);
    else
        fold_refuse(user, value, user->ops[position].tied ? REFUSED_TIED : (Refusal)legality);
}
