/* Removes a copy that brings a value back to where it came from:
 *
 *     %a = COPY %b
 *     ...               (no def of %b)
 *     %b = COPY %a
 *
 * The old value of %b only has to live a little longer. */
#include "lib/ir/effects.h"
#include "lib/ir/instr_regs.h"
#include "lib/passes/coalescer/coalescer.h"

/* Makes the value from before the trip last until `def`, and stand for the value defined there. */
static void close_gap(LiveRange *range, Slot departure, Slot def)
{
    LiveValue *returned = range_value_at(range, def), *sent = range_value_before(range, departure);
    if (!returned || !sent)
        return;
    range->segments.data[range_find(range, def) - 1].end = def;
    range_merge_values(range, returned, sent);
}

static void close_gap_in_subrange(LiveRange *range, Slot departure, Slot def)
{
    const Segment *segment = range_segment_at(range, def);
    if (segment && slots_share_entry(segment->start, segment->end))
        range_remove_segment(range, segment);
    else if (segment && !range_value_before(range, departure))
        range_remove_value(range, segment->value); /* these lanes were never defined */
    else
        close_gap(range, departure, def);
}

static bool ends_at(const LiveRange *range, Slot def)
{
    const Segment *segment = range_segment_at(range, def - 1);
    return segment && segment->end == def;
}

bool remove_round_trip(Coalescer *co, const CopyPair *pair, StuckCopy copy)
{
    Slot def = copy.slot + SLOT_REG;
    LiveRange *home = &copy.dest->range;
    const Segment *returned = range_segment_at(home, def);
    const LiveValue *away = range_value_before(&copy.source->range, def);
    if (!returned || returned->value->def != def || !away)
        return false;
    Slot departure = away->def;
    const Instr *outward = slot_instr(co->slots, departure);
    if (!pair_dissolves(pair, outward) || !instr_is_full_copy(outward))
        return false;
    const Segment *sent = range_segment_at(home, departure - 1);
    const Instr *last_read = sent ? slot_instr(co->slots, sent->end - 1) : nullptr;
    if (!last_read || last_read->block != copy.instr->block || sent + 1 != returned)
        return false;

    REMARK(copy.instr, "redundant", "%s still holds the value that line %u copied from it",
           reg_text(co->fn, copy.dest->reg, 0), instr_line(outward));
    close_gap(home, departure, def);
    FOR_EACH_SUBRANGE(sub, copy.dest)
        close_gap_in_subrange(&sub->range, departure, def);
    interval_drop_empty_subranges(copy.dest);
    bool was_last_read = ends_at(&copy.source->range, def);
    FOR_EACH_SUBRANGE(sub, copy.source)
        was_last_read |= ends_at(&sub->range, def);
    erase_instr(co, copy.instr);
    if (was_last_read)
        shrink_and_split(co, copy.source, nullptr);
    return true;
}
