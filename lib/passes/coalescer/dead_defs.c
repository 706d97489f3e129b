/* Erases instructions whose results are no longer read. Each one shortens the registers that it
 * read, which can leave their defs dead in turn, or leave a load with one user to fold into. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/regs.h"

static bool is_move(const Coalescer *co, const Instr *instr)
{
    return instr_is_copy(instr) || (co->hooks->is_move && co->hooks->is_move(instr));
}

static bool is_last_read(const Coalescer *co, const LiveInterval *interval, const Operand *op)
{
    Slot slot = instr_slot(co->slots, operand_instr(op));
    FOR_EACH_SUBRANGE(sub, interval)
        if ((sub->lanes & subreg_lanes(co->fn->st, op->subreg)) &&
            range_passage(&sub->range, slot).is_kill)
            return true;
    return range_passage(&interval->range, slot).is_kill;
}

/* A register that is read all over the function is unlikely to get shorter, and slow to try. */
static bool is_worth_shrinking(const Coalescer *co, const LiveInterval *interval, const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if ((op->is_def || is_move(co, instr)) && instr_vreg_access(instr, op->reg).reads)
        return true;
    return operand_reads_reg(op) &&
           (reg_only_real_use(co->fn, op->reg) || is_last_read(co, interval, op));
}

static void queue_for_shrinking(Coalescer *co, Reg vreg)
{
    RegState *state = reg_state(co, vreg);
    if (!state->is_queued)
        VEC_PUSH(co->arena, &co->to_shrink, vreg);
    state->is_queued = true;
}

/* Takes the instruction's defs out of the live ranges. Returns whether it reads a physical register
 * whose range ends here. */
static bool release_operands(Coalescer *co, const Instr *instr)
{
    Slot def = instr_slot(co->slots, instr) + SLOT_REG;
    bool reads_phys_reg = false;
    FOR_EACH_OPERAND(op, instr) {
        if (operand_is_phys_reg(op)) {
            if (operand_reads_reg(op) && !reg_is_reserved(co->fn, op->reg))
                reads_phys_reg = true;
            else if (op->is_def)
                units_remove_def(co->live, op->reg, def);
        } else if (operand_is_vreg(op)) {
            LiveInterval *interval = interval_of(co->live, op->reg);
            reg_state(co, op->reg)->reads_live = false;
            if (is_worth_shrinking(co, interval, op))
                queue_for_shrinking(co, op->reg);
            if (op->is_def)
                interval_remove_def(interval, def);
        }
    }
    return reads_phys_reg;
}

/* The ranges of physical registers cannot be shrunk, so a KILL stays to end them. */
static void leave_kill(Coalescer *co, Instr *instr)
{
    for (uint32_t at = instr->num_ops; at--;) {
        const Operand *op = &instr->ops[at];
        if (operand_is_vreg(op) && instr_is_copy_like(instr))
            reg_state(co, op->reg)->copy_refs--;
        if (!operand_is_phys_reg(op))
            instr_remove_operand(instr, at);
    }
    instr_set_opcode(instr, OP_KILL);
    instr_edit_extra(instr)->mems = (MemOperands){};
}

static void erase_dead_def(Coalescer *co, Instr *instr)
{
    if (!instr->is_placed || instr->bundled_with_next || instr->bundled_with_prev ||
        !instr_is_safe_to_move(instr, &(bool){false}))
        return;
    REMARK(instr, "dead", "nothing reads its result");
    bool reads_phys_reg = release_operands(co, instr);
    U32Vec *emptied = &co->ends;
    emptied->len = 0;
    FOR_EACH_OPERAND(op, instr)
        if (op->is_def && operand_is_vreg(op) &&
            range_is_empty(&interval_of(co->live, op->reg)->range))
            VEC_PUSH(co->arena, emptied, op->reg);
    if (reads_phys_reg)
        leave_kill(co, instr);
    else
        erase_instr(co, instr);
    VEC_FOR_EACH(vreg, emptied)
        if (!reg_has_real_refs(co->fn, *vreg))
            interval_forget(co->live, *vreg);
}

/* The one instruction that reads `vreg`, if it reads all of it and does not write it; or nullptr.
 */
static Instr *only_reader(const Func *fn, Reg vreg)
{
    Instr *reader = nullptr;
    FOR_EACH_REAL_USE(use, fn, vreg) {
        if (use->is_undef)
            continue;
        if (use->subreg || (reader && reader != operand_instr(use)))
            return nullptr;
        reader = operand_instr(use);
    }
    return reader && !instr_vreg_access(reader, vreg).writes ? reader : nullptr;
}

static MemOperands concatenate(Arena *arena, MemOperands first, MemOperands second)
{
    if (!first.len || !second.len)
        return first.len ? first : second;
    MemOperand *all = ARENA_ARRAY(arena, MemOperand, first.len + second.len);
    memcpy(all, first.data, first.len * sizeof(MemOperand));
    memcpy(all + first.len, second.data, second.len * sizeof(MemOperand));
    return (MemOperands){all, first.len + second.len};
}

static bool fold_into_only_reader(Coalescer *co, Reg vreg)
{
    Instr *load = co->hooks->fold_load ? reg_only_def_instr(co->fn, vreg) : nullptr;
    if (!load || !instr_has(load, DESC_FOLDABLE_AS_LOAD))
        return false;
    Instr *reader = only_reader(co->fn, vreg);
    if (!reader || !instr_has_slot(co->slots, reader) ||
        !inputs_available_at(co, load, instr_slot(co->slots, reader)) ||
        !instr_is_safe_to_move(load, &(bool){true}))
        return false;
    Instr *folded = co->hooks->fold_load(reader, load);
    if (!folded)
        return false;
    REMARK(load, "folded", "its one remaining reader, at line %u, now loads from memory itself",
           instr_line(reader));
    instr_edit_extra(folded)->mems = concatenate(co->arena, reader->extra->mems, load->extra->mems);
    slots_replace(co->slots, reader, folded);
    erase_instr(co, reader);
    instr_mark_def_dead(load, vreg);
    VEC_PUSH(co->arena, &co->dead, load);
    return true;
}

void erase_dead_defs(Coalescer *co)
{
    while (co->dead.len || co->to_shrink.len) {
        if (co->dead.len) {
            erase_dead_def(co, VEC_POP(&co->dead));
            continue;
        }
        Reg vreg = VEC_POP(&co->to_shrink);
        reg_state(co, vreg)->is_queued = false;
        LiveInterval *interval = interval_find(co->live, vreg);
        if (interval && !fold_into_only_reader(co, vreg) &&
            interval_shrink(co->live, interval, &co->dead)) {
            range_renumber(&interval->range);
            reg_state(co, vreg)->is_joined = false;
            split_register(co, interval);
        }
    }
}
