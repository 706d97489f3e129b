/* Live ranges in the notation of llc's debug output and verifier. */
#include "lib/analysis/live_intervals.h"
#include "lib/mir/dump.h"
#include "lib/target/regs.h"

#include <ctype.h>

void segment_print(Buf *out, const SlotIndexes *slots, const Segment *segment)
{
    buf_char(out, '[');
    slot_print(out, slots, segment->start);
    buf_char(out, ',');
    slot_print(out, slots, segment->end);
    buf_char(out, ':');
    buf_u64(out, segment->value->id);
    buf_char(out, ')');
}

void value_print(Buf *out, const SlotIndexes *slots, const LiveValue *value)
{
    buf_u64(out, value->id);
    buf_char(out, '@');
    if (value_is_unused(value))
        buf_char(out, 'x');
    else
        slot_print(out, slots, value->def);
    if (value_is_phi(value))
        buf_text(out, "-phi");
}

void range_print(Buf *out, const SlotIndexes *slots, const LiveRange *range)
{
    if (range_is_empty(range))
        buf_text(out, "EMPTY");
    for (uint32_t at = 0; at < range->segments.len; at++)
        segment_print(out, slots, &range->segments.data[at]);
    for (uint32_t id = 0; id < range->values.len; id++) {
        buf_char(out, ' ');
        value_print(out, slots, range->values.data[id]);
    }
}

void interval_print(Buf *out, const LiveIntervals *live, const LiveInterval *interval)
{
    /* By number, even if it has a name. */
    buf_char(out, '%');
    buf_u64(out, vreg_index(interval->reg));
    buf_char(out, ' ');
    range_print(out, live->slots, &interval->range);
    FOR_EACH_SUBRANGE(sub, interval) {
        buf_text(out, "  L");
        buf_hex(out, sub->lanes, 16, true);
        buf_char(out, ' ');
        range_print(out, live->slots, &sub->range);
    }
    /* Spill weights are the register allocator's to compute. */
    buf_text(out, "  weight:0.000000e+00");
}

static void print_root(Buf *out, const Subtarget *st, PhysReg root)
{
    Str name = reg_desc(st, root)->name;
    for (size_t at = 0; at < name.len; at++)
        buf_char(out, (char)toupper((unsigned char)name.ptr[at]));
}

void unit_print(Buf *out, const Subtarget *st, RegUnit unit)
{
    print_root(out, st, st->tables.units[unit].root);
    if (st->tables.units[unit].second_root) {
        buf_char(out, '~');
        print_root(out, st, st->tables.units[unit].second_root);
    }
}

void live_intervals_print(Buf *out, LiveIntervals *live)
{
    buf_text(out, "********** INTERVALS **********\n");
    VEC_FOR_EACH(unit, &live->known_units) {
        unit_print(out, live->fn->st, (RegUnit)*unit);
        buf_char(out, ' ');
        range_print(out, live->slots, unit_range_find(live, (RegUnit)*unit));
        buf_char(out, '\n');
    }
    VEC_FOR_EACH(interval, &live->of_vreg) {
        if (*interval) {
            interval_print(out, live, *interval);
            buf_char(out, '\n');
        }
    }
    buf_text(out, "RegMasks:");
    VEC_FOR_EACH(place, mask_slots_of(live)) {
        buf_char(out, ' ');
        slot_print(out, live->slots, place->slot);
    }
    buf_text(out, "\n********** MACHINEINSTRS **********\n");
    DumpMargin margin = slots_margin(live->slots);
    dump_func(out, live->fn, &margin);
}
