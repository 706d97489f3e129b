/* Damages correct live intervals, one way at a time, and checks that the verifier names the damage.
 * No input can do this: it takes a faulty pass. */
#include "lib/analysis/live_edit.h"
#include "lib/mir/file.h"
#include "lib/verify/verify.h"
#include "targets/targets.h"

static const char input[] = "name: f\n"
                            "tracksRegLiveness: true\n"
                            "body: |\n"
                            "  bb.0:\n"
                            "    %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n"
                            "    undef %1.sub0:vreg_64 = V_MOV_B32_e32 1, implicit $exec\n"
                            "    %1.sub1:vreg_64 = V_MOV_B32_e32 2, implicit $exec\n"
                            "    S_CBRANCH_SCC1 %bb.2, implicit undef $scc\n"
                            "  bb.1:\n"
                            "    %0 = V_MOV_B32_e32 3, implicit $exec\n"
                            "  bb.2:\n"
                            "    S_NOP 0, implicit %0, implicit %1\n"
                            "    S_ENDPGM 0\n";

/* %0 has a segment in each block: two defs, and their join. */
static LiveInterval *joined(LiveIntervals *live)
{
    return interval_find(live, vreg_from_index(0));
}

static Segment *segment_in(LiveIntervals *live, uint32_t block)
{
    return &joined(live)->range.segments.data[block];
}

/* %1 has two subranges. */
static LiveInterval *wide(LiveIntervals *live)
{
    return interval_find(live, vreg_from_index(1));
}

static void lose_interval(LiveIntervals *live)
{
    interval_forget(live, vreg_from_index(0));
}

static void lose_slot(LiveIntervals *live)
{
    slots_remove(live->slots, live->fn->blocks.data[2]->last);
}

static void swap_instrs(LiveIntervals *live)
{
    Block *block = live->fn->blocks.data[0];
    instr_move(block, block->first, block->first->next);
}

static void lose_join(LiveIntervals *live)
{
    joined(live)->range.segments.len--;
}

static void lose_def(LiveIntervals *live)
{
    VEC_REMOVE(&joined(live)->range.segments, 1);
}

static void end_late(LiveIntervals *live)
{
    segment_in(live, 2)->end += SLOTS_PER_ENTRY;
}

static void end_early(LiveIntervals *live)
{
    segment_in(live, 1)->end = slot_as(segment_in(live, 1)->start, SLOT_DEAD);
}

static void start_early(LiveIntervals *live)
{
    Segment *segment = segment_in(live, 1);
    segment->value->def = --segment->start;
}

static void skip_join(LiveIntervals *live)
{
    segment_in(live, 2)->value = segment_in(live, 0)->value;
}

static void overlap_segments(LiveIntervals *live)
{
    segment_in(live, 0)->end = segment_in(live, 1)->end;
}

static void lose_subranges(LiveIntervals *live)
{
    wide(live)->subranges = nullptr;
}

static void overlap_lanes(LiveIntervals *live)
{
    wide(live)->subranges->lanes |= wide(live)->subranges->next->lanes;
}

static void outlive_main_range(LiveIntervals *live)
{
    VEC_LAST(&wide(live)->subranges->range.segments).end += SLOTS_PER_ENTRY;
}

static const struct {
    void (*apply)(LiveIntervals *live);
    const char *finding;
} damages[] = {
    {lose_interval, "Virtual register has no live interval"},
    {lose_interval, "Missing live interval for virtual register"},
    {lose_slot, "Missing slot index"},
    {swap_instrs, "Instruction index out of order"},
    {lose_join, "No live segment at use"},
    {lose_def, "No live segment at def"},
    {lose_def, "Value not live at VNInfo def and not marked unused"},
    {lose_def, "Multiple connected components in live interval"},
    {end_late, "Instruction ending live segment doesn't read the register"},
    {end_early, "Instruction ending live segment on dead slot has no dead flag"},
    {end_early, "Register not marked live out of predecessor"},
    {start_early, "Inconsistent valno->def"},
    {start_early, "Non-PHI, non-early clobber def must be at a register slot"},
    {skip_join, "Different value live out of predecessor"},
    {overlap_segments, "invalid live range"},
    {lose_subranges, "Live interval for subreg operand has no subranges"},
    {overlap_lanes, "Lane masks of sub ranges overlap in live interval"},
    {outlive_main_range, "A Subrange is not covered by the main range"},
};

int main()
{
    Arena arena = {};
    Source source;
    source_from_text(&source, "input", str_of(input));
    Diag diag = {.source = &source};
    MirFile file = {};
    MirCache cache = {};
    if (!mir_file_open(&file, &arena, &source, &diag))
        fatal("%.*s", STR_ARG(buf_view(&diag.text)));
    SubtargetSpec spec = {.triple = triple_parse(&arena, STR("amdgcn")), .cpu = STR("gfx900")};
    mir_file_list_functions(&file, &(MirReadOptions){.target = &amdgpu_target, .spec = spec});

    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        diag.text.len = 0;
        Func *fn = mir_read_function(&file, 0, &cache, &arena, &diag);
        if (!fn || !live_intervals_of(fn) || verify_function(fn, nullptr))
            fatal("sound code is refused:\n%.*s", STR_ARG(buf_view(&diag.text)));
        damages[i].apply(fn->analyses.live_intervals);
        verify_function(fn, nullptr);
        if (!str_find(buf_view(&diag.text), str_of(damages[i].finding)))
            fatal("no \"%s\" in:\n%.*s", damages[i].finding, STR_ARG(buf_view(&diag.text)));
    }
    mir_cache_free(&cache);
    diag_free(&diag);
    source_free(&source);
    arena_free(&arena);
    return 0;
}
