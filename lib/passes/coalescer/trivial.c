/* Copies that move nothing: those of an undefined value, and those of a register to itself. */
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"
#include "lib/target/regs.h"

static bool part_is_live(const Coalescer *co, const LiveInterval *interval, SubRegIndex index,
                         Slot slot)
{
    if (index && interval->subranges)
        return interval_lanes_live_at(interval, subreg_lanes(co->fn->st, index), slot);
    return range_segment_at(&interval->range, slot);
}

static void turn_into_implicit_def(Coalescer *co, Instr *copy)
{
    for (uint32_t at = copy->num_ops; at--;) {
        if (operand_is_vreg(&copy->ops[at]))
            reg_state(co, copy->ops[at].reg)->copy_refs--;
        if (!copy->ops[at].is_def)
            instr_remove_operand(copy, at);
    }
    instr_set_opcode(copy, OP_IMPLICIT_DEF);
}

/* The lanes that the copy wrote become undefined; the others carry on from `before`. */
static void undo_partial_def(Coalescer *co, LiveInterval *interval, SubRegIndex index, Slot def,
                             LiveValue *before)
{
    range_merge_values(&interval->range, range_value_at(&interval->range, def), before);
    FOR_EACH_SUBRANGE(sub, interval) {
        LiveValue *value = range_value_at(&sub->range, def);
        if (value && (sub->lanes & subreg_lanes(co->fn->st, index)))
            range_remove_value(&sub->range, value);
    }
    interval_drop_empty_subranges(interval);
}

bool remove_undefined_copy(Coalescer *co, Instr *copy, Move move)
{
    Slot slot = instr_slot(co->slots, copy), def = slot + SLOT_REG;
    if (part_is_live(co, interval_of(co->live, move.from.reg), move.from.index, slot))
        return false;
    LiveInterval *interval = interval_of(co->live, move.to.reg);
    const Segment *segment = range_segment_at(&interval->range, def);
    if (!segment)
        return false;
    /* A PHI value needs a def on each of its paths. */
    const LiveValue *after = range_value_at(&interval->range, segment->end);
    LiveValue *before = range_value_at(&interval->range, slot);
    bool needs_def = after ? value_is_phi(after) : !before;
    REMARK(copy, "undefined", "%s has no value here, so the copy %s",
           reg_text(co->fn, move.from.reg, move.from.index),
           needs_def ? "becomes an IMPLICIT_DEF" : "goes");
    reg_state(co, interval->reg)->reads_live = false;
    if (needs_def) {
        turn_into_implicit_def(co, copy);
        return true;
    }
    if (before)
        undo_partial_def(co, interval, move.to.index, def, before);
    else
        interval_remove_def(interval, def);
    FOR_EACH_REAL_USE(use, co->fn, interval->reg)
        use->is_undef |=
            !part_is_live(co, interval, use->subreg, instr_slot(co->slots, operand_instr(use)));
    FOR_EACH_OPERAND(op, copy)
        op->is_undef |= op->is_def && op->reg == interval->reg;
    interval_shrink(co->live, interval, nullptr);
    erase_instr(co, copy);
    co->lost_defs = true;
    return true;
}

/* Whether nothing but `value` flows into `block`. */
static bool enters_alone(const Coalescer *co, const LiveRange *range, const Block *block,
                         const LiveValue *value)
{
    VEC_FOR_EACH(pred, &block->preds) {
        const LiveValue *incoming = range_value_before(range, block_end_slot(co->slots, *pred));
        if (incoming && incoming != value)
            return false;
    }
    return true;
}

/* `value` is what `copied`, the result of an identity copy in `block`, has been merged into. */
static bool is_undefined(const Coalescer *co, const LiveRange *range, const Block *block,
                         const LiveValue *copied, const LiveValue *value)
{
    /* llc asks only what enters the copy's block, and so also drops values that have a real def. */
    const Instr *def = slot_instr(co->slots, value->def);
    if (co->fn->llc_compat || (def && def->opcode == OP_IMPLICIT_DEF))
        return enters_alone(co, range, block, copied);
    return !def && enters_alone(co, range, slot_block(co->slots, value->def), value);
}

/* Returns whether the lanes turn out to have no def but the copy, and are now undefined. */
static bool bypass_in_subrange(const Coalescer *co, SubRange *sub, const Instr *copy)
{
    LivePassage passage = range_passage(&sub->range, instr_slot(co->slots, copy));
    LiveValue *copied = passage_defined(passage), *value = copied;
    if (!value)
        return false;
    if (passage.in) {
        value = range_merge_values(&sub->range, copied, passage.in);
        if (!is_undefined(co, &sub->range, copy->block, copied, value))
            return false;
    }
    range_remove_value(&sub->range, value);
    return true;
}

/* llc takes any one dead subrange as proof, even if the lanes that are read have a value. */
static bool reads_nothing(const Coalescer *co, const LiveInterval *interval, const Operand *use)
{
    Slot slot = instr_slot(co->slots, operand_instr(use));
    FOR_EACH_SUBRANGE(sub, interval)
        if (co->fn->llc_compat && !range_segment_at(&sub->range, slot))
            return true;
    return !part_is_live(co, interval, use->subreg, slot);
}

static void flag_reads_of_lost_lanes(Coalescer *co, LiveInterval *interval, LaneMask lost)
{
    FOR_EACH_REAL_USE(use, co->fn, interval->reg) {
        if (use->subreg && (subreg_lanes(co->fn->st, use->subreg) & lost))
            use->is_undef |= reads_nothing(co, interval, use);
    }
    interval_drop_empty_subranges(interval);
    interval_shrink(co->live, interval, nullptr);
    co->lost_defs = true;
}

void remove_identity_copy(Coalescer *co, Instr *copy, Reg vreg)
{
    REMARK(copy, "joined", "both ends are already %s", reg_text(co->fn, vreg, 0));
    LiveInterval *interval = interval_of(co->live, vreg);
    reg_state(co, vreg)->reads_live = false;
    Slot slot = instr_slot(co->slots, copy);
    LivePassage passage = range_passage(&interval->range, slot);
    if (passage_defined(passage) && passage.in) {
        LaneMask lost = 0;
        FOR_EACH_SUBRANGE(sub, interval)
            if (bypass_in_subrange(co, sub, copy))
                lost |= sub->lanes;
        range_merge_values(&interval->range, passage.out, passage.in);
        if (lost)
            flag_reads_of_lost_lanes(co, interval, lost);
    }
    erase_instr(co, copy);
}
