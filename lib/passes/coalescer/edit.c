/* Edits that must also keep the coalescer's own records right. */
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"

static void recount_copy_refs(Coalescer *co, Reg vreg)
{
    uint32_t count = 0;
    FOR_EACH_REF(op, co->fn, vreg)
        count += instr_is_copy_like(operand_instr(op));
    reg_state(co, vreg)->copy_refs = count;
}

static void add_missing_states(Coalescer *co)
{
    VEC_RESERVE(co->arena, &co->regs, co->fn->vregs.len);
    for (uint32_t index = co->regs.len; index < co->fn->vregs.len; index++)
        VEC_PUSH(co->arena, &co->regs, (RegState){.home = index});
}

void track_registers(Coalescer *co)
{
    add_missing_states(co);
    for (uint32_t at = 0; at < co->slots->num_entries; at++)
        FOR_EACH_IN_BUNDLE(instr, co->slots->entries[at].instr)
            if (instr_is_copy_like(instr))
                FOR_EACH_OPERAND(op, instr)
                    if (operand_is_vreg(op))
                        reg_state(co, op->reg)->copy_refs++;
}

void erase_instr(Coalescer *co, Instr *instr)
{
    if (instr_is_copy_like(instr))
        FOR_EACH_OPERAND(op, instr)
            if (operand_is_vreg(op))
                reg_state(co, op->reg)->copy_refs--;
    slots_remove(co->slots, instr);
    instr_erase(instr);
    FOR_EACH_OPERAND(op, instr)
        if (operand_is_phys_reg(op) && operand_reads_reg(op))
            units_lost_read(co->live, op->reg);
}

void split_register(Coalescer *co, LiveInterval *interval)
{
    uint32_t first_new = co->regs.len;
    interval_split(co->live, interval);
    if (first_new == co->fn->vregs.len)
        return;
    recount_copy_refs(co, interval->reg);
    add_missing_states(co);
    for (uint32_t index = first_new; index < co->regs.len; index++)
        recount_copy_refs(co, vreg_from_index(index));
}

void shrink_and_split(Coalescer *co, LiveInterval *interval, InstrVec *dead)
{
    reg_state(co, interval->reg)->reads_live = false;
    if (interval_shrink(co->live, interval, dead))
        split_register(co, interval);
}
