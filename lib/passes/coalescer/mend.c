/* llc's rules can leave a register in a state that its own verifier refuses, mostly around
 * undefined values. Later joins often repair that by chance, so this waits until the end, where it
 * changes only what is still wrong. */
#include "lib/ir/instr_regs.h"
#include "lib/passes/coalescer/coalescer.h"

static bool ends_properly(const Coalescer *co, const Segment *segment, Reg vreg)
{
    if (slot_kind(segment->end) == SLOT_BASE)
        return true;
    FOR_EACH_IN_BUNDLE(instr, slot_instr(co->slots, segment->end)) {
        VRegAccess access = instr_vreg_access(instr, vreg);
        if (access.reads || (access.writes && slot_kind(segment->end) == SLOT_DEAD))
            return true;
    }
    return false;
}

static bool has_loose_end(const Coalescer *co, LiveInterval *interval)
{
    /* With subranges, an undef def of some lanes may end the main range too. */
    VEC_FOR_EACH(segment, &interval->range.segments)
        if (!ends_properly(co, segment, interval->reg) &&
            !(interval->subranges && slot_instr(co->slots, segment->end)))
            return true;
    return false;
}

void mend_intervals(Coalescer *co)
{
    for (uint32_t index = 0; index < co->regs.len; index++) {
        LiveInterval *interval = interval_find(co->live, vreg_from_index(index));
        if (!interval)
            continue;
        if (co->regs.data[index].lost_def)
            interval_flag_unreached_reads(co->live, interval);
        if (co->regs.data[index].is_joined && has_loose_end(co, interval))
            shrink_and_split(co, interval, NULL);
        if (co->regs.data[index].came_apart)
            split_register(co, interval);
    }
}
