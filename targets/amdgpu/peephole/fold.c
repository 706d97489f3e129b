/* Folding a constant into its reader: a copy becomes a move of the constant, and a multiply-add
 * takes it as its literal. */
#include "targets/amdgpu/peephole/peephole.h"

#include "lib/analysis/extra_results.h"
#include "lib/ir/commute.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/remark.h"
#include "lib/ir/uses.h"
#include "lib/ir/vreg.h"
#include "lib/target/classes.h"
#include "lib/target/regs.h"
#include "targets/amdgpu/constants.h"
#include "targets/amdgpu/instr_flags.h"
#include "targets/amdgpu/instr_info.h"
#include "targets/amdgpu/known_constant.h"
#include "targets/amdgpu/legality.h"
#include "targets/amdgpu/literal_mad.h"
#include "targets/amdgpu/reg_info.h"
#include "targets/amdgpu/rewrite.h"
#include "targets/amdgpu/subtarget.h"
#include "targets/amdgpu/target.h"

/* Repeating the constant must not cost more than the copy: a literal takes another word each time,
 * and a 64-bit move that stays anyway is cheaper whole. */
static bool is_worth_repeating(const Func *fn, const Operand *use, int64_t value)
{
    const RegClass *rc = vreg_class(fn, use->reg);
    if (!rc || reg_only_real_use(fn, use->reg))
        return true;
    return rc->size == 32 ? gcn_is_inline32(fn->st, (uint32_t)value)
                          : rc->size != 64 || !use->subreg;
}

static const InstrDesc *move_for_vreg(Func *fn, Reg result)
{
    static const Opcode moves[] = {AMDGPU_S_MOV_B32, AMDGPU_V_MOV_B32_e32, AMDGPU_S_MOV_B64,
                                   AMDGPU_V_MOV_B64_PSEUDO, AMDGPU_V_ACCVGPR_WRITE_B32_e64};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        const InstrDesc *move = opcode_desc(fn->st, moves[i]);
        if (vreg_constrain(fn, result, desc_operand_class(fn->st, move, 0)))
            return move;
    }
    return nullptr;
}

/* The upper half of an SGPR or AGPR holds nothing of its own, so a write of the lower half may
 * become one of the whole register. Of whole physical registers, llc sets only SGPRs this way. */
static const InstrDesc *move_for_phys_reg(const Func *fn, Reg *result, bool is_half)
{
    const InstrDesc *move =
        opcode_desc(fn->st, is_half && gcn_is_agpr(fn, *result) ? AMDGPU_V_ACCVGPR_WRITE_B32_e64
                                                                : AMDGPU_S_MOV_B32);
    const RegClass *rc = desc_operand_class(fn->st, move, 0);
    if (is_half)
        *result = reg_matching_super(fn->st, *result, AMDGPU_lo16, rc);
    return class_contains(rc, *result) ? move : nullptr;
}

static bool fold_into_copy(Operand *use, int64_t value)
{
    Instr *copy = operand_instr(use);
    Func *fn = instr_func(copy);
    if (!is_worth_repeating(fn, use, value)) {
        REMARK(copy, "refused-literal",
               "%s has other readers, and repeating it costs more than a copy",
               reg_text(fn, use->reg, use->subreg));
        return false;
    }
    if (!gcn_extract_imm(&value, use->subreg))
        return false;
    Reg result = copy->ops[0].reg;
    bool is_half = use->subreg && subreg_desc(fn->st, use->subreg)->size == 16;
    const InstrDesc *move = !reg_is_virtual(result) ? move_for_phys_reg(fn, &result, is_half)
                            : is_half               ? nullptr
                                                    : move_for_vreg(fn, result);
    if (!move || !(gcn_type_takes_literal(gcn_operand_type(move, 1)) ||
                   gcn_is_inline(fn->st, value, gcn_operand_type(move, 1)))) {
        REMARK(copy, "refused-class", "no move puts this constant in %s",
               reg_text(fn, copy->ops[0].reg, 0));
        return false;
    }
    operand_set_reg(&copy->ops[0], result);
    instr_set_opcode(copy, move->opcode);
    operand_replace(use, imm_operand(value));
    instr_add_implicit_operands(copy);
    return true;
}

static const LiteralMad *literal_forms(const Subtarget *st, Opcode opcode)
{
    /* gfx9's own half-precision FMA is reached only by untying an FMAC. */
    if (opcode == AMDGPU_V_FMA_F16_gfx9_e64)
        return nullptr;
    const LiteralMad *forms =
        gcn_literal_mad(gcn_untied_mac(opcode) ? gcn_untied_mac(opcode) : opcode);
    /* The true16 forms would confine every register to the first 128. */
    bool is_true16 =
        forms && (gcn_has_trait(forms->with_addend, GCN_TRAIT_TRUE16) ||
                  (forms->with_addend == AMDGPU_V_FMAAK_F16 && AMDGPU_HAS(st, true16)));
    return is_true16 ? nullptr : forms;
}

static bool refuse_for_bus(const Instr *mad, const Operand *scalar)
{
    REMARK(mad, "refused-constant-bus", "a literal cannot share the bus with %s",
           reg_text(instr_func(mad), scalar->reg, scalar->subreg));
    return false;
}

static bool has_form(const Instr *mad, Opcode opcode)
{
    const Subtarget *st = instr_subtarget(mad);
    if (gcn_is_encodable(st, opcode))
        return true;
    REMARK(mad, "refused-encoding", "this CPU has no %.*s", STR_ARG(opcode_desc(st, opcode)->name));
    return false;
}

static bool has_narrow_bus(const Instr *mad)
{
    return gcn_constant_bus_limit(instr_subtarget(mad), mad->opcode) < 2;
}

static bool is_sgpr(const Operand *op)
{
    return gcn_operand_in(instr_func(operand_instr(op)), op, GCN_SGPR);
}

static bool moves_inline_constant(const Instr *move)
{
    return move->num_ops > 1 && gcn_operand_is_inline(&move->ops[1]);
}

static void become_literal_form(Instr *mad, Operand *literal, int64_t value, Opcode opcode)
{
    instr_untie(mad, gcn_operand(mad, GCN_NAME_src2)->position);
    operand_replace(literal, imm_operand(value));
    gcn_remove_modifiers(mad);
    instr_set_opcode(mad, opcode);
}

static bool fold_factor(Instr *mad, const Operand *use, int64_t value, Opcode opcode)
{
    const Func *fn = instr_func(mad);
    Operand *first = gcn_operand(mad, GCN_NAME_src0), *second = gcn_operand(mad, GCN_NAME_src1);
    const Operand *other = use == first ? second : first, *addend = gcn_operand(mad, GCN_NAME_src2);
    if (!operand_is_reg(other) || !operand_is_reg(addend)) {
        REMARK(mad, "refused-literal", "a literal factor needs two registers beside it");
        return false;
    }
    if (is_sgpr(addend) || (is_sgpr(other) && has_narrow_bus(mad)))
        return refuse_for_bus(mad, is_sgpr(addend) ? addend : other);
    /* A literal addend is the better fold: its move is usually the one that can go. */
    const Instr *addend_def = reg_only_def_instr(fn, addend->reg);
    if (addend_def && addend_def->desc->flags & DESC_MOVE_IMM && !moves_inline_constant(addend_def))
        return false;
    if (!has_form(mad, opcode))
        return false;
    operand_set_reg(first, other->reg);
    first->subreg = other->subreg;
    first->is_kill = other->is_kill;
    first->is_undef = other->is_undef;
    become_literal_form(mad, second, value, opcode);
    return true;
}

/* The inline constant that `op` alone reads. Putting it in place takes an SGPR off the bus. */
static bool reads_own_inline_constant(const Operand *op, Operand *constant)
{
    const Instr *move = gcn_constant_read_by(op, constant);
    const Func *fn = instr_func(operand_instr(op));
    return move && moves_inline_constant(move) && reg_only_real_use(fn, op->reg) &&
           gcn_is_inline_at(fn->st, operand_instr(op)->desc, op->position, constant);
}

static bool clear_bus_for_addend(Instr *mad)
{
    Operand *first = gcn_operand(mad, GCN_NAME_src0), *second = gcn_operand(mad, GCN_NAME_src1);
    Operand constant;
    if (!reads_own_inline_constant(first, &constant)) {
        if (is_sgpr(first))
            return refuse_for_bus(mad, first);
        if (!reads_own_inline_constant(second, &constant) ||
            !instr_commute(mad, (CommutePair){ANY_OPERAND, ANY_OPERAND}))
            return !is_sgpr(second) || refuse_for_bus(mad, second);
    }
    operand_replace(first, constant);
    return true;
}

static Operand plain_copy(const Operand *op)
{
    if (!operand_is_reg(op))
        return *op;
    Operand copy = use_operand(op->reg, op->subreg);
    copy.is_kill = op->is_kill;
    copy.is_undef = op->is_undef;
    return copy;
}

/* The short form's second factor must be a VGPR: the first one, or else a new one. */
static void put_vgpr_second(Instr *mad)
{
    Func *fn = instr_func(mad);
    Operand *first = gcn_operand(mad, GCN_NAME_src0), *second = gcn_operand(mad, GCN_NAME_src1);
    if (operand_is_reg(second) && gcn_reg_is_legal(mad, second->position, second))
        return;
    if (mad->desc->flags & DESC_COMMUTABLE && operand_is_reg(first) &&
        (operand_is_reg(second) || operand_is_imm(second)) &&
        gcn_reg_is_legal(mad, second->position, first)) {
        Operand old_first = plain_copy(first);
        operand_replace(first, plain_copy(second));
        operand_replace(second, old_first);
        return;
    }
    unsigned bits = gcn_operand_class(second)->size;
    Reg vgpr = vreg_create(fn, gcn_vector_class(fn->st, GCN_VGPR, bits));
    Opcode move = operand_is_reg(second) ? OP_COPY
                  : bits == 64           ? AMDGPU_V_MOV_B64_PSEUDO
                                         : AMDGPU_V_MOV_B32_e32;
    Instr *load = instr_build(mad->block, mad, move, mad);
    instr_add_operand(load, def_operand(vgpr, 0));
    instr_add_operand(load, *second);
    operand_replace(second, use_operand(vgpr, 0));
}

/* Whether the short form would be left with a literal factor that is not `addend`. A second factor
 * goes to a new VGPR, unless it can change places with one. */
static bool keeps_other_literal(const Instr *mad, int64_t addend)
{
    const Operand *first = gcn_operand(mad, GCN_NAME_src0);
    const Operand *second = gcn_operand(mad, GCN_NAME_src1);
    bool swaps = operand_is_imm(second) && gcn_operand_in(instr_func(mad), first, GCN_VGPR);
    const Operand *kept = swaps ? second : first;
    if (operand_is_imm(kept))
        return kept->imm != addend && !gcn_operand_is_inline(kept);
    return kept->kind == OPERAND_GLOBAL;
}

static bool fold_addend(Instr *mad, Operand *use, int64_t value, Opcode opcode)
{
    if (keeps_other_literal(mad, value)) {
        REMARK(mad, "refused-literal", "a factor already takes the one literal");
        return false;
    }
    if ((has_narrow_bus(mad) && !clear_bus_for_addend(mad)) || !has_form(mad, opcode))
        return false;
    become_literal_form(mad, use, value, opcode);
    put_vgpr_second(mad);
    return true;
}

static bool fold_into_multiply_add(Operand *use, int64_t value)
{
    Instr *mad = operand_instr(use);
    const Func *fn = instr_func(mad);
    const LiteralMad *forms = literal_forms(fn->st, mad->opcode);
    if (!forms)
        return false;
    /* An inline constant needs no special form; si-fold-operands puts it in place. */
    unsigned type = gcn_operand_type(mad->desc, gcn_operand(mad, GCN_NAME_src0)->position);
    if (gcn_is_inline(fn->st, value, type) || !gcn_extract_imm(&value, use->subreg))
        return false;
    if (!reg_only_real_use(fn, use->reg)) {
        REMARK(mad, "refused-shared", "%s has other readers", reg_text(fn, use->reg, 0));
        return false;
    }
    if (gcn_has_any_modifier(mad)) {
        REMARK(mad, "refused-modifiers", "the forms with a literal take no modifiers");
        return false;
    }
    return use == gcn_operand(mad, GCN_NAME_src2)
               ? fold_addend(mad, use, value, forms->with_addend)
               : fold_factor(mad, use, value, forms->with_factor);
}

static bool fold_constant(Operand *use, Instr *def)
{
    int64_t value;
    if (!gcn_defines_constant(def, &value))
        return false;
    if (operand_instr(use)->opcode == OP_COPY)
        return fold_into_copy(use, value);
    if (!fold_into_multiply_add(use, value))
        return false;
    /* S_NOT also sets SCC, which something may read. */
    const Operand *scc = instr_find_def(def, AMDGPU_SCC);
    if ((!scc || scc->is_dead) && !instr_has_extra_result(def))
        instr_erase(def);
    return true;
}

static bool sets_constant(const Instr *instr)
{
    return gcn_defines_constant(instr, &(int64_t){});
}

const PeepholeHooks amdgpu_peephole_hooks = {
    .sets_constant = sets_constant,
    .fold_constant = fold_constant,
    .remove_compare = amdgpu_remove_compare,
    .flags_reg = AMDGPU_SCC,
};
