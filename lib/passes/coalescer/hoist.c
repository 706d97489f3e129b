/* Moves a copy out of a block when only one of the two ways in needs it, typically out of a loop:
 *
 *     bb.0:  ...                       bb.0:  %b = COPY %a
 *     bb.1:  %b = COPY %a       ->     bb.1:
 *            ...                              ...
 *            %a = COPY %b                     %a = COPY %b
 *            JCC %bb.1                        JCC %bb.1 */
#include "lib/ir/effects.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"

/* Whether `pred` ends with both registers equal, thanks to a copy the other way. */
static bool leaves_them_equal(const Coalescer *co, StuckCopy copy, const Block *pred)
{
    Slot end = block_end_slot(co->slots, pred);
    const LiveValue *value = range_value_before(&copy.source->range, end);
    const Instr *back = value ? slot_instr(co->slots, value->def) : nullptr;
    if (!back || !instr_is_full_copy(back) || back->block != pred ||
        back->ops[0].reg != copy.source->reg || back->ops[1].reg != copy.dest->reg)
        return false;
    const SegmentVec *dest = &copy.dest->range.segments;
    for (uint32_t at = range_find(&copy.dest->range, value->def);
         at < dest->len && dest->data[at].start < end; at++)
        if (dest->data[at].start > value->def)
            return false;
    return true;
}

/* It must not be busier than the copy's own block, and its terminators must not need the old value.
 */
static bool can_take_copy(const Coalescer *co, StuckCopy copy, const Block *pred)
{
    const Instr *terminator = block_first_terminator(pred);
    return pred->succs.len == 1 &&
           !(terminator &&
             range_is_live_within(&copy.dest->range, instr_slot(co->slots, terminator) + SLOT_EARLY,
                                  block_end_slot(co->slots, pred)));
}

static bool add_copy(Coalescer *co, StuckCopy copy, Block *pred)
{
    Instr *hoisted = instr_build(pred, block_first_terminator(pred), OP_COPY, copy.instr);
    instr_add_operand(hoisted, def_operand(copy.dest->reg, 0));
    instr_add_operand(hoisted, use_operand(copy.source->reg, 0));
    Slot slot = slots_add_hoisted_copy(co->slots, hoisted);
    if (slot == NO_SLOT) {
        instr_erase(hoisted);
        return false;
    }
    reg_state(co, copy.dest->reg)->copy_refs++;
    reg_state(co, copy.source->reg)->copy_refs++;
    range_add_dead_def(co->arena, &copy.dest->range, slot + SLOT_REG);
    FOR_EACH_SUBRANGE(sub, copy.dest)
        range_add_dead_def(co->arena, &sub->range, slot + SLOT_REG);
    return true;
}

/* Removes the value that the copy defined, and leaves in Coalescer.ends where it reached. */
static void withdraw_value(Coalescer *co, LiveRange *range, Slot slot)
{
    LiveValue *value = range_passage(range, slot).out;
    co->ends.len = 0;
    if (!value)
        return;
    range_prune(co->live, range, slot + SLOT_REG, &co->ends);
    value->def = NO_SLOT;
    if (co->ends.len == 1 && slots_share_entry(co->ends.data[0], slot))
        co->ends.len = 0; /* it was dead */
}

/* Lets the values from the predecessors flow to the uses of the erased copy. */
static void reconnect(Coalescer *co, StuckCopy copy)
{
    LiveInterval *dest = copy.dest;
    withdraw_value(co, &dest->range, copy.slot);
    if (copy.instr->ops[1].is_undef)
        FOR_EACH_REAL_USE(use, co->fn, dest->reg)
            use->is_undef |=
                !range_segment_at(&dest->range, instr_slot(co->slots, operand_instr(use)));
    range_extend(co->live, &dest->range, &co->ends, nullptr);
    FOR_EACH_SUBRANGE(sub, dest) {
        U32Vec undefs = {};
        interval_undef_slots(co->live, dest, sub->lanes, &undefs);
        withdraw_value(co, &sub->range, copy.slot);
        range_extend(co->live, &sub->range, &co->ends, &undefs);
    }
}

bool remove_by_hoisting(Coalescer *co, StuckCopy copy)
{
    Block *block = copy.instr->block;
    if (!instr_is_full_copy(copy.instr) || block->preds.len != 2 || block->is_landing_pad ||
        block->is_inline_asm_target)
        return false;
    Slot read = copy.slot + SLOT_EARLY;
    const LiveValue *value = range_value_at(&copy.source->range, read);
    if (!value || !value_is_phi(value) ||
        range_is_live_within(&copy.dest->range, block_start_slot(co->slots, block), read))
        return false;
    Block *needy = nullptr;
    VEC_FOR_EACH(pred, &block->preds) {
        if (leaves_them_equal(co, copy, *pred))
            continue;
        if (needy)
            return false;
        needy = *pred;
    }
    if (needy && (!can_take_copy(co, copy, needy) || !add_copy(co, copy, needy)))
        return false;
    if (needy)
        REMARK(copy.instr, "hoisted", "only the way in from the block at line %u needs it",
               diag_line(co->fn->diag, needy->loc));
    else
        REMARK(copy.instr, "redundant", "both ways into the block leave the registers equal");
    erase_instr(co, copy.instr);
    reconnect(co, copy);
    shrink_and_split(co, copy.dest, nullptr);
    shrink_and_split(co, copy.source, nullptr);
    return true;
}
