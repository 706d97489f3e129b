/* Carries out the plans for one move. Each is checked again, since an earlier one may have used up
 * the room that it counted on. */
#include "lib/analysis/live_units.h"
#include "lib/ir/commute.h"
#include "lib/ir/instr_regs.h"
#include "targets/amdgpu/fold/folder.h"
#include "targets/amdgpu/rewrite.h"

/* The old instruction stays as an IMPLICIT_DEF of a new register, as it does in llc. The constant
 * itself goes in when the pass next runs. */
static bool shrink_carry_op(Folder *folder, const Plan *plan)
{
    Func *fn = folder->fn;
    Instr *user = plan->user;
    if (!operand_is_vreg(&user->ops[0]) || !user->ops[1].is_def || instr_has_extra_result(user))
        return false;
    if (reg_liveness_near(user->block, bundle_head(user), AMDGPU_VCC, VCC_LIVENESS_REACH) !=
        LIVENESS_DEAD)
        return fold_refuse(user, &plan->offer.value, REFUSED_VCC);

    Reg carry = user->ops[1].reg;
    Reg leftover = vreg_create(fn, vreg_class(fn, user->ops[0].reg));
    Instr *shrunk = gcn_build_e32(user, plan->shrink_to);
    if (carry != NO_REG && reg_first_real_use(fn, carry)) {
        Operand vcc = use_operand(amdgpu_is_wave32(folder->st) ? AMDGPU_VCC_LO : AMDGPU_VCC, 0);
        vcc.is_kill = true;
        fold_build_copy(user->block, user, user, carry, vcc);
    }
    operand_set_reg(&user->ops[0], leftover);
    gcn_set_opcode_and_trim(user, OP_IMPLICIT_DEF);
    instr_commute(shrunk, (CommutePair){ANY_OPERAND, ANY_OPERAND});
    FOLD_NOTE(folder, shrunk, "shrunk", "to %.*s, which has room for a literal",
              STR_ARG(shrunk->desc->name));
    return true;
}

/* An MFMA gives up its tie by keeping its result clear of all its sources. */
static bool untie_mfma(Folder *folder, Instr *user)
{
    Opcode untied = gcn_form(user->opcode, GCN_FORM_UNTIED_MFMA);
    if (!untied)
        return false;
    instr_set_opcode(user, untied);
    instr_untie(user, 0);
    user->ops[0].is_early_clobber |= user->desc->operands[0].is_early_clobber;
    folder->changed = true;
    return true;
}

static bool write_constant(Folder *folder, const Operand *value, Operand *use)
{
    Instr *user = operand_instr(use);
    if (use->tied && !(operand_is_imm(value) && untie_mfma(folder, user)))
        return fold_refuse(user, value, REFUSED_TIED);
    if (operand_is_imm(value)) {
        if (fold_may_repack(user, use->position, value->imm) &&
            fold_repacked(user, use->position, value->imm))
            return true;
        GcnLegality legality = gcn_check_operand(user, use->position, value);
        if (legality != GCN_LEGAL)
            return fold_refuse(user, value, (Refusal)legality);
    }
    operand_replace(use, *value);
    return true;
}

/* Narrows the class of `value`, if need be, until the verifier would accept it at `use`. */
static bool fit_class(Folder *folder, const Operand *value, const Operand *use)
{
    const Subtarget *st = folder->st;
    const RegClass *wanted = desc_operand_class(st, operand_instr(use)->desc, use->position);
    if (!wanted || !reg_is_virtual(value->reg))
        return true;
    const RegClass *rc = vreg_class(folder->fn, value->reg);
    if (!rc)
        return false;
    if (class_fit(folder->fn, rc, value->subreg, wanted, nullptr) == CLASS_FITS)
        return true;
    if (value->subreg && !folder->may_narrow_for_subreg)
        return false;
    const RegClass *narrowed = value->subreg ? class_matching_super(st, rc, wanted, value->subreg)
                                             : class_common_subclass(st, rc, wanted);
    return narrowed &&
           class_fit(folder->fn, narrowed, value->subreg, wanted, nullptr) == CLASS_FITS &&
           vreg_constrain(folder->fn, value->reg, narrowed);
}

static bool write_register(Folder *folder, const Operand *value, Operand *use)
{
    if (!fit_class(folder, value, use))
        return fold_refuse(operand_instr(use), value, REFUSED_CLASS);
    use->subreg = 0; /* at most the lo16 of what is now an SGPR */
    operand_substitute(use, value->reg, value->subreg);
    if (reg_is_virtual(value->reg))
        use->is_undef = value->is_undef;
    use->is_kill = false;
    fold_clear_kills(folder, value->reg);
    return true;
}

/* Whether the register still has, in every lane that the user runs, the value that was moved. */
static bool source_still_holds(Folder *folder, const Plan *plan)
{
    const Offer *offer = &plan->offer;
    if (!operand_is_vreg(&offer->value))
        return true;
    if (instr_reads_reg(offer->move, AMDGPU_EXEC) && gcn_exec_may_change(offer->move, plan->user))
        return fold_refuse(plan->user, &offer->value, REFUSED_EXEC);
    return !fold_is_stale(folder, &offer->value, offer->move, plan->user);
}

static void commit(Folder *folder, Plan *plan)
{
    Instr *user = plan->user;
    const Operand *value = &plan->offer.value;
    if (plan->position >= user->num_ops || !operand_is_reg(&user->ops[plan->position]) ||
        !source_still_holds(folder, plan))
        return;
    Operand *use = &user->ops[plan->position];
    if (plan->shrink_to) {
        if (shrink_carry_op(folder, plan))
            return;
    } else if (is_constant(value) ? write_constant(folder, value, use)
                                  : write_register(folder, value, use)) {
        plan->is_done = true;
        fold_done(folder, user, value);
        return;
    }
    if (plan->is_commuted)
        instr_commute(user, (CommutePair){ANY_OPERAND, ANY_OPERAND});
}

void fold_commit_plans(Folder *folder)
{
    VEC_FOR_EACH(plan, &folder->plans)
        commit(folder, plan);
    VEC_FOR_EACH(plan, &folder->plans) {
        if (plan->is_done && operand_is_imm(&plan->offer.value))
            fold_evaluate(folder, plan->user);
    }
    folder->plans.len = 0;
}
