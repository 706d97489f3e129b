#include "lib/verify/intervals.h"

#include <inttypes.h>

void detail_range(Verifier *v, const OwnedRange *owned)
{
    Buf text = {};
    range_print(&text, slots_of(v), owned->range);
    report_detail(v, "- liverange:   %s", keep_text(v, &text));
    if (owned->interval) {
        report_detail(v, "- v. register: %s", describe_reg(v, owned->interval->reg));
    } else {
        unit_print(&text, v->st, owned->unit);
        report_detail(v, "- regunit:     %s", keep_text(v, &text));
    }
    if (owned->lanes)
        report_detail(v, "- lanemask:    %016" PRIX64, owned->lanes);
}

void detail_interval(Verifier *v, const LiveInterval *interval)
{
    Buf text = {};
    interval_print(&text, v->fn->analyses.live_intervals, interval);
    report_detail(v, "- interval:    %s", keep_text(v, &text));
}

void detail_value(Verifier *v, const LiveValue *value)
{
    report_detail(v, "- ValNo:       %u (def %s)", value->id, describe_slot(v, value->def));
}

void detail_segment(Verifier *v, const Segment *segment)
{
    Buf text = {};
    segment_print(&text, slots_of(v), segment);
    report_detail(v, "- segment:     %s", keep_text(v, &text));
}

void detail_slot(Verifier *v, Slot slot)
{
    report_detail(v, "- at:          %s", describe_slot(v, slot));
}

const char *describe_slot(const Verifier *v, Slot slot)
{
    Buf text = {};
    slot_print(&text, slots_of(v), slot);
    return keep_text(v, &text);
}
