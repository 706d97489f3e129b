/* Removes a copy by commuting the two-address instruction that computed its source:
 *
 *     %a = ADD %a, %b   (the last read of %b)         %b = ADD %b, %a
 *     %b = COPY %a                              ->
 *     ... = OP %a                                     ... = OP %b */
#include "lib/ir/commute.h"
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"

static bool may_feed_phi(const Coalescer *co, const LiveRange *range, const LiveValue *value)
{
    enum {
        MAX_PREDS_CHECKED = 100
    }; /* beyond this, llc assumes the worst */
    for (uint32_t id = 0; id < range->values.len; id++) {
        const LiveValue *phi = range->values.data[id];
        if (value_is_phi(phi) && slot_block(co->slots, phi->def)->preds.len > MAX_PREDS_CHECKED)
            return true;
    }
    return value_feeds_phi(co->slots, range, value);
}

/* Whether the destination holds anything but the copy's result while `computed` is live. */
static bool dest_is_occupied(StuckCopy copy, const LiveValue *computed)
{
    const LiveRange *dest = &copy.dest->range;
    const LiveValue *copied = range_value_at(dest, copy.slot + SLOT_REG);
    VEC_FOR_EACH(segment, &copy.source->range.segments) {
        if (segment->value != computed)
            continue;
        for (uint32_t at = range_find(dest, segment->start);
             at < dest->segments.len && dest->segments.data[at].start < segment->end; at++)
            if (dest->segments.data[at].value != copied)
                return true;
    }
    return false;
}

/* Whether a tied use or a partial def needs `value` in this very register. */
static bool is_updated_in_place(const Coalescer *co, const LiveInterval *interval,
                                const LiveValue *value)
{
    FOR_EACH_REF(op, co->fn, interval->reg)
        if ((op->is_def ? operand_reads_reg(op) : op->tied) &&
            range_value_at(&interval->range, instr_slot(co->slots, operand_instr(op))) == value)
            return true;
    return false;
}

/* The swap that would make `def` write the copy's destination, if there is one. */
static bool find_swap(const Coalescer *co, StuckCopy copy, const Instr *def, CommutePair *swap)
{
    if (!def || !(def->desc->flags & DESC_COMMUTABLE) || def->bundled_with_next)
        return false;
    const Operand *result = instr_find_def(def, copy.source->reg);
    bool writes_all = false;
    FOR_EACH_OPERAND(op, def)
        writes_all |= op->is_def && op->reg == copy.source->reg && !op->subreg;
    if (!writes_all || !result->tied)
        return false;
    *swap = (CommutePair){operand_tied_partner(result)->position, ANY_OPERAND};
    if (!instr_find_commutable(def, swap))
        return false;
    const Operand *partner = &def->ops[swap->second];
    return operand_is_reg(partner) && partner->reg == copy.dest->reg &&
           range_passage(&copy.dest->range, instr_slot(co->slots, def)).is_kill;
}

static void merge_defs(LiveRange *range, Slot from, Slot into)
{
    LiveValue *merged = range_value_at(range, from), *survivor = range_value_at(range, into);
    if (merged && survivor)
        range_merge_values(range, merged, survivor);
}

/* Another copy of the same value to the same place now does nothing either. */
static void erase_if_identity(Coalescer *co, StuckCopy copy, Instr *user)
{
    if (user == copy.instr || !instr_is_copy(user) || user->ops[0].reg != copy.dest->reg ||
        user->ops[0].subreg || copy_has_side_defs(user))
        return;
    Slot def = instr_slot(co->slots, user) + SLOT_REG;
    if (!range_value_at(&copy.dest->range, def))
        return;
    merge_defs(&copy.dest->range, def, copy.slot + SLOT_REG);
    FOR_EACH_SUBRANGE(sub, copy.dest)
        merge_defs(&sub->range, def, copy.slot + SLOT_REG);
    REMARK(user, "commuted", "it repeats the copy at line %u", instr_line(copy.instr));
    VEC_PUSH(co->arena, &co->dead, user);
}

/* llc takes every debug instruction to show `value`, even where the register holds another. */
static bool shows_value(const Coalescer *co, const Instr *debug, const LiveRange *range,
                        const LiveValue *value)
{
    Slot slot = slot_before_debug(co->slots, debug) + SLOT_DEAD;
    const LiveValue *held = range_value_at(range, slot);
    return co->fn->llc_compat || !held || held == value;
}

static void redirect_uses(Coalescer *co, StuckCopy copy, const LiveValue *computed)
{
    const LiveRange *source = &copy.source->range;
    FOR_EACH_USE(use, co->fn, copy.source->reg) {
        Instr *user = operand_instr(use);
        if (use->is_undef)
            continue;
        if (instr_is_debug(user)) {
            if (shows_value(co, user, source, computed))
                operand_set_reg(use, copy.dest->reg);
        } else if (range_value_at(source, instr_slot(co->slots, user) + SLOT_EARLY) == computed) {
            operand_set_reg(use, copy.dest->reg);
            reg_state(co, copy.source->reg)->copy_refs -= instr_is_copy_like(user);
            reg_state(co, copy.dest->reg)->copy_refs += instr_is_copy_like(user);
            erase_if_identity(co, copy, user);
        }
    }
    while (co->dead.len) {
        Instr *identity = VEC_POP(&co->dead);
        if (identity->is_placed)
            erase_instr(co, identity);
    }
}

/* Gives the value that `to` has at `slot` all the segments of `computed`. Returns whether one of
 * them now runs on into what was a dead def. */
static bool take_segments(Coalescer *co, LiveRange *to, Slot slot, const LiveRange *from,
                          const LiveValue *computed)
{
    LiveValue *value = range_value_at(to, slot);
    if (!value)
        value = range_add_value(co->arena, to, slot);
    value->def = computed->def;
    bool is_overlong = false;
    for (uint32_t at = 0; at < from->segments.len; at++) {
        Segment segment = from->segments.data[at];
        if (segment.value != computed)
            continue;
        segment.value = value;
        range_add_segments(co->arena, to, &segment, 1);
        is_overlong |= slot_kind(range_segment_at(to, segment.start)->end) == SLOT_DEAD;
    }
    return is_overlong;
}

static void ensure_subranges(Coalescer *co, LiveInterval *interval)
{
    if (!interval->subranges)
        interval_add_subrange(co->arena, interval, vreg_class(co->fn, interval->reg)->lanes,
                              range_clone(co->arena, &interval->range));
}

static bool take_lanes(Coalescer *co, StuckCopy copy)
{
    Slot def = copy.slot + SLOT_REG;
    bool is_overlong = false;
    LaneMask taken = 0;
    ensure_subranges(co, copy.source);
    ensure_subranges(co, copy.dest);
    FOR_EACH_SUBRANGE(from, copy.source) {
        const LiveValue *computed = range_value_before(&from->range, def);
        if (!computed)
            continue;
        taken |= from->lanes;
        interval_isolate_lanes(co->live, copy.dest, from->lanes, 0);
        FOR_EACH_SUBRANGE(to, copy.dest)
            if (to->lanes & from->lanes)
                is_overlong |= take_segments(co, &to->range, def, &from->range, computed);
    }
    /* The copy defined the other lanes only in name. */
    FOR_EACH_SUBRANGE(to, copy.dest) {
        const Segment *segment = range_segment_at(&to->range, def);
        if (!(to->lanes & taken) && segment && slots_share_entry(segment->start, def))
            range_remove_segment(&to->range, segment);
    }
    return is_overlong;
}

bool remove_by_commuting(Coalescer *co, StuckCopy copy)
{
    Func *fn = co->fn;
    const LiveValue *computed = range_value_at(&copy.source->range, copy.slot + SLOT_EARLY);
    Instr *def = computed ? slot_instr(co->slots, computed->def) : nullptr;
    CommutePair swap;
    if (!find_swap(co, copy, def, &swap) || may_feed_phi(co, &copy.source->range, computed) ||
        dest_is_occupied(copy, computed) || is_updated_in_place(co, copy.source, computed) ||
        !instr_commute(def, swap))
        return false;
    REMARK(copy.instr, "commuted", "with its operands swapped, line %u writes %s itself",
           instr_line(def), reg_text(fn, copy.dest->reg, 0));
    vreg_constrain(fn, copy.dest->reg, vreg_class(fn, copy.source->reg));
    redirect_uses(co, copy, computed);
    bool is_overlong = (copy.source->subranges || copy.dest->subranges) && take_lanes(co, copy);
    is_overlong |=
        take_segments(co, &copy.dest->range, copy.slot + SLOT_REG, &copy.source->range, computed);
    interval_remove_def(copy.source, computed->def);
    erase_instr(co, copy.instr);
    if (is_overlong)
        shrink_and_split(co, copy.dest, nullptr);
    return true;
}
