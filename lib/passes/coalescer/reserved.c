/* Replaces a virtual register that has one value by the reserved register that it is copied from or
 * to. A reserved register has no live range to extend; it is enough that nothing else writes it
 * meanwhile. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/phys_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/regs.h"

static const Instr *first_overlapping_def(const Coalescer *co, const LiveRange *defs,
                                          const LiveRange *range)
{
    for (uint32_t at = 0; at < range->segments.len; at++) {
        const Segment *segment = &range->segments.data[at];
        if (range_is_live_within(defs, segment->start, segment->end))
            return slot_instr(co->slots,
                              defs->segments.data[range_find(defs, segment->start)].start);
    }
    return nullptr;
}

static bool stays_unchanged(Coalescer *co, Reg reg, const LiveInterval *interval)
{
    const Func *fn = co->fn;
    FOR_EACH_UNIT(unit, fn->st, reg) {
        RegUnitDesc roots = fn->st->tables.units[unit];
        if (!reg_is_reserved(fn, roots.root) ||
            (roots.second_root && !reg_is_reserved(fn, roots.second_root))) {
            WHY_KEPT(co, "a part of %s is not reserved", reg_text(fn, reg, 0));
            return false;
        }
        const LiveRange *defs = unit_range_of(co->live, (RegUnit)unit);
        if (ranges_overlap(&interval->range, defs)) {
            const Instr *def = first_overlapping_def(co, defs, &interval->range);
            WHY_KEPT(co, "%s is written at line %u while %s is live", reg_text(fn, reg, 0),
                     def ? instr_line(def) : 0, reg_text(fn, interval->reg, 0));
            return false;
        }
    }
    if (!masks_clobber_during(co->live, interval, reg))
        return true;
    WHY_KEPT(co, "a call clobbers %s while %s is live", reg_text(fn, reg, 0),
             reg_text(fn, interval->reg, 0));
    return false;
}

/* Makes the def of the virtual register write `reg` in place of `copy`, if nothing can tell. */
static bool define_earlier(Coalescer *co, Reg reg, const LiveInterval *interval, const Instr *copy)
{
    const Func *fn = co->fn;
    if (!reg_only_real_use(fn, interval->reg) || !interval_is_local(co->live, interval)) {
        WHY_KEPT(co, "%s has other uses or lives in other blocks, so it cannot become %s",
                 reg_text(fn, interval->reg, 0), reg_text(fn, reg, 0));
        return false;
    }
    Slot def = slot_as(interval->range.values.data[0]->def, SLOT_REG);
    Slot end = instr_slot(co->slots, copy) + SLOT_REG;
    for (Slot slot = def + SLOTS_PER_ENTRY; slot < end; slot += SLOTS_PER_ENTRY) {
        const Instr *instr = slot_instr(co->slots, slot);
        if (instr && instr_reads_reg(instr, reg) && !reg_is_constant(fn, reg)) {
            WHY_KEPT(co, "line %u still reads the old value of %s", instr_line(instr),
                     reg_text(fn, reg, 0));
            return false;
        }
    }
    units_remove_def(co->live, reg, end);
    FOR_EACH_DEF(op, fn, interval->reg)
        units_add_dead_def(co->live, op->subreg ? reg_subreg(fn->st, reg, op->subreg) : reg,
                           def_slot(co->slots, op));
    return true;
}

/* A constant register may have a part that is not reserved, and so would need to be live. */
static bool names_only_reserved_parts(Coalescer *co, Reg reg, Reg vreg)
{
    FOR_EACH_REAL_USE(use, co->fn, vreg) {
        Reg part = use->subreg ? reg_subreg(co->fn->st, reg, use->subreg) : NO_REG;
        if (part && !reg_is_reserved(co->fn, part)) {
            WHY_KEPT(co, "a part of %s is not reserved", reg_text(co->fn, reg, 0));
            return false;
        }
    }
    return true;
}

static bool readers_accept(Coalescer *co, Reg reg, Reg vreg)
{
    FOR_EACH_REAL_USE(use, co->fn, vreg) {
        Reg part = use->subreg ? reg_subreg(co->fn->st, reg, use->subreg) : reg;
        const Instr *user = operand_instr(use);
        if (instr_is_phi(user) || (user->desc->flags & DESC_GENERIC) ||
            (co->hooks->cannot_read && co->hooks->cannot_read(user, part))) {
            WHY_KEPT(co, "line %u cannot read %s", instr_line(user), reg_text(co->fn, part, 0));
            return false;
        }
    }
    return true;
}

bool join_reserved(Coalescer *co, const CopyPair *pair, Instr *copy)
{
    Reg reg = pair->kept.reg, vreg = pair->absorbed.reg;
    const LiveInterval *interval = interval_of(co->live, vreg);
    if (reg_is_constant(co->fn, reg) ? !names_only_reserved_parts(co, reg, vreg)
                                     : !stays_unchanged(co, reg, interval))
        return false;
    if (!readers_accept(co, reg, vreg))
        return false;
    if (!pair->keeps_source && !define_earlier(co, reg, interval, copy))
        return false;
    REMARK(copy, "joined", "%s is now %s, which is reserved", reg_text(co->fn, vreg, 0),
           reg_text(co->fn, reg, 0));
    erase_instr(co, copy);
    rewrite_register(co, vreg, pair->kept);
    interval_forget(co->live, vreg);
    return true;
}
