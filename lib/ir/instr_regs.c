#include "lib/ir/instr_regs.h"

#include "lib/ir/effects.h"
#include "lib/target/regs.h"

uint32_t instr_num_explicit_operands(const Instr *instr)
{
    uint32_t count = instr->desc->num_operands;
    if (instr->desc->flags & DESC_VARIADIC)
        while (count < instr->num_ops && !instr->ops[count].is_implicit)
            count++;
    return count;
}

uint32_t instr_num_explicit_defs(const Instr *instr)
{
    uint32_t count = instr->desc->num_defs;
    if (instr->desc->flags & DESC_VARIADIC)
        while (count < instr->num_ops && instr->ops[count].is_def && !instr->ops[count].is_implicit)
            count++;
    return count;
}

Operand *instr_find_use(const Instr *instr, Reg reg)
{
    const Subtarget *st = instr_subtarget(instr);
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_use(op) && op->reg && regs_overlap(st, op->reg, reg))
            return op;
    }
    return nullptr;
}

static bool contains(const Subtarget *st, Reg reg, Reg part)
{
    return reg == part ||
           (reg_is_physical(reg) && reg_is_physical(part) && reg_covers(st, reg, part));
}

Operand *instr_find_def(const Instr *instr, Reg reg)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && contains(instr_subtarget(instr), op->reg, reg))
            return op;
    }
    return nullptr;
}

bool instr_modifies_reg(const Instr *instr, Reg reg)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && regs_overlap(instr_subtarget(instr), op->reg, reg))
            return true;
        if (op->kind == OPERAND_REG_MASK && reg_is_physical(reg) && mask_clobbers(op->mask, reg))
            return true;
    }
    return false;
}

VRegAccess instr_vreg_access(const Instr *instr, Reg vreg)
{
    bool used = false, merges = false, overwrites = false;
    FOR_EACH_OPERAND(op, instr) {
        if (!operand_is_reg(op) || op->reg != vreg)
            continue;
        bool keeps_lanes = op->subreg && !op->is_undef;
        used |= !op->is_def && !op->is_undef;
        merges |= op->is_def && keeps_lanes;
        overwrites |= op->is_def && !keeps_lanes;
    }
    return (VRegAccess){.reads = used || (merges && !overwrites), .writes = merges || overwrites};
}

bool instr_all_defs_dead(const Instr *instr)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && !op->is_dead)
            return false;
    }
    return true;
}

void instr_substitute_reg(Instr *instr, Reg from, Reg to, SubRegIndex subreg)
{
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_reg(op) && op->reg == from)
            operand_substitute(op, to, subreg);
    }
}

void instr_clear_kills(Instr *instr)
{
    FOR_EACH_OPERAND(op, instr)
        op->is_kill = false;
}

bool instr_mark_def_dead(Instr *instr, Reg reg)
{
    const Subtarget *st = instr_subtarget(instr);
    bool found = false;
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && op->reg == reg)
            found = op->is_dead = true;
        else if (op->is_dead && contains(st, op->reg, reg))
            return true;
    }
    for (uint32_t at = instr->num_ops; reg_is_physical(reg) && at--;) {
        Operand *op = &instr->ops[at];
        if (!op->is_dead || op->reg == reg || !contains(st, reg, op->reg))
            continue;
        if (op->is_implicit && !(instr_is_inline_asm(instr) && asm_group_head(op)))
            instr_remove_operand(instr, at);
        else
            op->is_dead = false;
    }
    return found;
}

void instr_set_read_undef(Instr *instr, Reg vreg, bool undef)
{
    FOR_EACH_OPERAND(op, instr) {
        if (op->is_def && op->reg == vreg && op->subreg)
            op->is_undef = undef;
    }
}

static bool identical_alone(const Instr *a, const Instr *b, DefComparison defs)
{
    if (a->opcode != b->opcode || a->num_ops != b->num_ops)
        return false;
    FOR_EACH_OPERAND(op, a) {
        const Operand *other = &b->ops[op->position];
        bool ignored =
            defs == IGNORE_VREG_DEFS && op->is_def && operand_is_vreg(op) && operand_is_vreg(other);
        if (!ignored && !operands_identical(op, other))
            return false;
    }
    const InstrExtra *x = a->extra, *y = b->extra;
    if (instr_is_debug(a) && x->debug_loc && y->debug_loc && x->debug_loc != y->debug_loc)
        return false;
    return x->pre_symbol == y->pre_symbol && x->post_symbol == y->post_symbol &&
           x->deactivation_symbol == y->deactivation_symbol &&
           (x->cfi_type == y->cfi_type || !instr_is_call(a));
}

bool instrs_identical(const Instr *a, const Instr *b, DefComparison defs)
{
    bool whole_bundle = a->opcode == OP_BUNDLE;
    for (; identical_alone(a, b, defs); a = a->next, b = b->next)
        if (!whole_bundle || !a->bundled_with_next || !b->bundled_with_next)
            return !whole_bundle || a->bundled_with_next == b->bundled_with_next;
    return false;
}
