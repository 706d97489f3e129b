/* Each read must lie in a live segment and each def must start one; kill and dead flags, where
 * present, must agree with where segments end. */
#include "lib/ir/phys_regs.h"
#include "lib/target/regs.h"
#include "lib/verify/intervals.h"

void verify_slot(Verifier *v, const Instr *instr)
{
    const SlotIndexes *slots = slots_of(v);
    bool needs_slot = !instr_is_debug_or_probe(instr) && !instr->bundled_with_prev;
    if (instr_has_slot(slots, instr) != needs_slot) {
        report_instr(v, instr,
                     needs_slot ? "Missing slot index"
                     : instr_is_debug_or_probe(instr)
                         ? "Debug instruction has a slot index"
                         : "Instruction inside bundle has a slot index");
        return;
    }
    if (!needs_slot)
        return;
    Slot slot = instr_slot(slots, instr);
    if (slot <= v->last_slot || slot_block(slots, slot) != instr->block) {
        report_instr(v, instr, "Instruction index out of order");
        report_detail(v, "Last instruction was at %s", describe_slot(v, v->last_slot));
    }
    v->last_slot = slot;
}

static LaneMask operand_lanes(const Verifier *v, const Operand *op)
{
    return op->subreg ? subreg_lanes(v->st, op->subreg) : all_lanes_of(v, op->reg);
}

static void report_in_range(Verifier *v, const Operand *op, const OwnedRange *owned, Slot slot,
                            const char *message)
{
    report_operand(v, op, message);
    detail_range(v, owned);
    detail_slot(v, slot);
}

/* Returns whether the range has a value for `op` to read. A subrange need not. */
static bool verify_read(Verifier *v, const Operand *op, const OwnedRange *owned, Slot slot)
{
    LivePassage passage = range_passage(owned->range, slot);
    bool has_value = passage.in || (instr_is_phi(operand_instr(op)) && passage_live_out(passage));
    if (!has_value && !owned->lanes)
        report_in_range(v, op, owned, slot, "No live segment at use");
    if (op->is_kill && !passage.is_kill)
        report_in_range(v, op, owned, slot, "Live range continues after kill flag");
    return has_value;
}

static void verify_units_read(Verifier *v, const Operand *op, Slot slot)
{
    if (reg_is_reserved(v->fn, op->reg))
        return;
    FOR_EACH_UNIT(unit, v->st, op->reg) {
        OwnedRange owned = {.range = unit_range_find(v->fn->analyses.live_intervals, (RegUnit)unit),
                            .unit = (RegUnit)unit};
        if (owned.range && !unit_is_reserved(v->fn, owned.unit))
            verify_read(v, op, &owned, slot);
    }
}

static void report_in_interval(Verifier *v, const Operand *op, const LiveInterval *interval,
                               Slot slot, const char *message)
{
    report_operand(v, op, message);
    detail_interval(v, interval);
    detail_slot(v, slot);
}

static void verify_interval_read(Verifier *v, const Operand *op, const LiveInterval *interval,
                                 Slot slot)
{
    verify_read(v, op, &(OwnedRange){.range = &interval->range, .interval = interval}, slot);
    if (!interval->subranges || op->is_def)
        return;
    LaneMask wanted = operand_lanes(v, op), live = 0;
    FOR_EACH_SUBRANGE(sub, interval) {
        OwnedRange owned = {.range = &sub->range, .interval = interval, .lanes = sub->lanes};
        if (sub->lanes & wanted && verify_read(v, op, &owned, slot))
            live |= sub->lanes;
    }
    if (!(live & wanted))
        report_in_interval(v, op, interval, slot, "No live subrange at use");
    if (instr_is_phi(operand_instr(op)) && live != wanted)
        report_in_interval(v, op, interval, slot, "Not all lanes of PHI source live at use");
}

/* A PHI reads each input at the end of the block that it comes from. */
static Slot read_slot(const SlotIndexes *slots, const Operand *op)
{
    const Instr *instr = operand_instr(op);
    if (instr_is_phi(instr) && op->position + 1U < instr->num_ops && op[1].kind == OPERAND_BLOCK)
        return block_end_slot(slots, op[1].block) - 1;
    return instr_slot(slots, instr);
}

void verify_read_in_intervals(Verifier *v, const Operand *op)
{
    const LiveIntervals *live = v->fn->analyses.live_intervals;
    const LiveInterval *interval = nullptr;
    if (reg_is_virtual(op->reg)) {
        interval = interval_find(live, op->reg);
        if (!interval) {
            report_operand(v, op, "Virtual register has no live interval");
            return;
        }
        if (op->subreg && (op->is_def || !op->is_undef) && !interval->subranges &&
            !range_is_empty(&interval->range) && vreg_tracks_lanes(v->fn, op->reg))
            report_operand(v, op, "Live interval for subreg operand has no subranges");
    }
    if (!operand_reads_reg(op) || !instr_has_slot(live->slots, operand_instr(op)))
        return;
    if (interval)
        verify_interval_read(v, op, interval, read_slot(live->slots, op));
    else
        verify_units_read(v, op, read_slot(live->slots, op));
}

static void verify_def(Verifier *v, const Operand *op, const OwnedRange *owned, Slot slot)
{
    /* The main range is shared with defs of other lanes, which may start earlier or live on. */
    bool is_shared = op->subreg && !owned->lanes;
    const LiveValue *value = range_value_at(owned->range, slot);
    if (!value) {
        report_in_range(v, op, owned, slot, "No live segment at def");
    } else if (value->def != slot && !(is_shared && value->def == slot_as(slot, SLOT_EARLY))) {
        report_operand(v, op, "Inconsistent valno->def");
        detail_range(v, owned);
        detail_value(v, value);
        detail_slot(v, slot);
    }
    if (op->is_dead && !is_shared && !passage_is_dead_def(range_passage(owned->range, slot))) {
        report_operand(v, op, "Live range continues after dead def flag");
        detail_range(v, owned);
    }
}

void verify_def_in_intervals(Verifier *v, const Operand *op)
{
    const LiveIntervals *live = v->fn->analyses.live_intervals;
    const LiveInterval *interval = interval_find(live, op->reg);
    if (!interval || !instr_has_slot(live->slots, operand_instr(op)))
        return;
    Slot slot = def_slot(live->slots, op);
    verify_def(v, op, &(OwnedRange){.range = &interval->range, .interval = interval}, slot);
    FOR_EACH_SUBRANGE(sub, interval) {
        OwnedRange owned = {.range = &sub->range, .interval = interval, .lanes = sub->lanes};
        if (sub->lanes & operand_lanes(v, op))
            verify_def(v, op, &owned, slot);
    }
}
