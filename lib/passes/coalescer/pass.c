/* The register coalescer removes copies by giving both ends one register. docs/coalescer.md has a
 * map of this folder. */
#include "lib/passes/coalescer/value_map.h"
#include "lib/passes/manager.h"
#include "lib/verify/verify.h"

static void coalesce(Func *fn, LiveIntervals *live)
{
    ValueMap value_maps[2] = {};
    Coalescer co = {.fn = fn,
                    .arena = fn->arena,
                    .hooks = fn->st->target->coalesce,
                    .live = live,
                    .slots = live->slots,
                    .class_room = ARENA_ARRAY(fn->arena, uint16_t, fn->st->tables.num_classes),
                    .value_maps = value_maps};
    track_registers(&co);
    index_debug_values(&co);
    coalesce_all_copies(&co);
    widen_narrowed_classes(&co);
    restore_register_numbers(&co);
    if (!fn->llc_compat)
        mend_intervals(&co);
}

static PassResult run_coalescer(const PassRun *run)
{
    Func *fn = run->fn;
    if (!slots_suit_code(slot_indexes_of(fn)))
        return PASS_FAILED;
    LiveIntervals *live = live_intervals_of(fn);
    fn->properties &= ~(uint32_t)PROPERTY_SSA;
    /* After a longjmp, a joined register could hold the other one's value. */
    if (fn->exposes_returns_twice)
        return PASS_UNCHANGED;
    bool verifies = run->options->verify_coalescing;
    uint32_t findings = verifies ? verify_function(fn, "Before register coalescing") : 0;
    if (findings)
        return pass_refuse_code(fn, findings);
    coalesce(fn, live);
    findings = verifies ? verify_function(fn, "After register coalescing") : 0;
    return findings ? pass_refuse_code(fn, findings) : PASS_CHANGED;
}

const Pass register_coalescer_pass = {
    .name = "register-coalescer",
    .title = "Register Coalescer",
    .summary = "Removes copies by joining registers or repeating cheap defs",
    .clears_properties = PROPERTY_SSA,
    .keeps_analyses = ANALYSES_ALL,
    .run = run_coalescer,
};
