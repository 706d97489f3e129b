/* llc's rules can leave a register in a state that its own verifier refuses: a read of lanes whose
 * def has gone, a path with no def, or values that no longer connect. Only undefined values are at
 * stake, so the code still does the same. Later joins often repair that by chance, so this waits
 * until the end, and computes afresh only the intervals that are still wrong. */
#include "lib/ir/uses.h"
#include "lib/passes/coalescer/coalescer.h"

/* Returns whether it found any. */
static bool flag_undefined_reads(const LiveIntervals *live, const LiveInterval *interval)
{
    bool found = false;
    FOR_EACH_REF(op, live->fn, interval->reg)
        if (!read_finds_value(live, interval, op))
            found = op->is_undef = true;
    return found;
}

static LiveInterval *recompute(LiveIntervals *live, Reg vreg)
{
    LiveInterval *interval;
    FOR_EACH_DEF(def, live->fn, vreg)
        def->is_dead = false;
    do {
        interval_forget(live, vreg);
        interval = interval_of(live, vreg);
    } while (flag_undefined_reads(live, interval));
    return interval;
}

/* Appends to `undefined`, unless that is nullptr, the registers that some path reads with no def.
 */
static void mend_each(Coalescer *co, RegVec *undefined)
{
    for (uint32_t index = 0; index < co->live->of_vreg.len; index++) {
        LiveInterval *interval = co->live->of_vreg.data[index];
        /* A generic register may not be marked undefined. */
        if (!interval || type_is_valid(vreg_info(co->fn, interval->reg)->type))
            continue;
        if (!interval_is_sound(co, interval)) {
            co->lost_defs = true;
            interval = recompute(co->live, interval->reg);
            if (undefined && !interval_is_sound(co, interval)) {
                VEC_PUSH(co->arena, undefined, interval->reg);
                continue;
            }
        }
        interval_split(co->live, interval);
    }
}

void mend_intervals(Coalescer *co)
{
    Func *fn = co->fn;
    Block *entry = fn->blocks.len ? fn->blocks.data[0] : nullptr;
    RegVec undefined = {};
    /* A def in an entry block that is also a loop header would overwrite real values. */
    mend_each(co, entry && !entry->preds.len ? &undefined : nullptr);
    if (!undefined.len)
        return;
    VEC_FOR_EACH(vreg, &undefined)
        instr_add_operand(instr_build(entry, entry->first, OP_IMPLICIT_DEF, nullptr),
                          def_operand(*vreg, 0));
    /* No slots were set aside for them. */
    fn->analyses.slot_indexes = nullptr;
    fn->analyses.live_intervals = nullptr;
    co->live = live_intervals_of(fn);
    co->slots = co->live->slots;
    mend_each(co, nullptr);
}
