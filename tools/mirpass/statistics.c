#include "tools/mirpass/statistics.h"

#include <inttypes.h>
#include <stdlib.h>

static int compare_events(const void *left, const void *right)
{
    const EventCount *a = left, *b = right;
    int by_pass = strcmp(a->pass, b->pass);
    return by_pass ? by_pass : strcmp(a->event, b->event);
}

void print_event_counts(Buf *out, const Worker *workers, uint32_t num_workers)
{
    Arena arena = {};
    Remarks total = {.arena = &arena};
    for (uint32_t number = 0; number < num_workers; number++) {
        VEC_FOR_EACH(events, &workers[number].remarks.counts)
            remarks_count(&total, *events);
    }
    buf_text(out, "Statistics:\n");
    if (total.counts.len)
        qsort(total.counts.data, total.counts.len, sizeof(EventCount), compare_events);
    else
        buf_text(out, "  no events\n");
    VEC_FOR_EACH(events, &total.counts)
        buf_printf(out, "%8" PRIu64 " %s - %s\n", events->count, events->pass, events->event);
    arena_free(&arena);
}

static double milliseconds_in(const Worker *workers, uint32_t num_workers, uint32_t phase)
{
    uint64_t nanoseconds = 0;
    for (uint32_t number = 0; number < num_workers; number++)
        nanoseconds += workers[number].phase_nanoseconds[phase];
    return (double)nanoseconds / 1e6;
}

void print_phase_times(Buf *out, const Pipeline *pipeline, const Worker *workers,
                       uint32_t num_workers)
{
    static const char *const fixed_names[] = {
        [PHASE_READ] = "(read)", [PHASE_VERIFY] = "(verify)", [PHASE_PRINT] = "(print)"};
    uint32_t num_phases = PHASE_FIRST_PASS + pipeline->passes.passes.len;
    double total = 0;
    for (uint32_t phase = 0; phase < num_phases; phase++)
        total += milliseconds_in(workers, num_workers, phase);
    buf_printf(out, "Pass execution timing report, summed over %u thread%s:\n", num_workers,
               num_workers == 1 ? "" : "s");
    for (uint32_t phase = 0; phase < num_phases; phase++) {
        double time = milliseconds_in(workers, num_workers, phase);
        buf_printf(out, "%10.3f ms %5.1f%%  %s\n", time, total > 0 ? 100 * time / total : 0,
                   phase < PHASE_FIRST_PASS
                       ? fixed_names[phase]
                       : pipeline->passes.passes.data[phase - PHASE_FIRST_PASS]->name);
    }
    buf_printf(out, "%10.3f ms 100.0%%  Total\n", total);
}
