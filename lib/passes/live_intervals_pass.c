/* The passes that only ask for live intervals, which the verifier then checks, or print them. */
#include "lib/analysis/live_intervals.h"
#include "lib/passes/pass.h"

static PassResult compute(const PassRun *run)
{
    if (!slots_suit_code(slot_indexes_of(run->fn)))
        return PASS_FAILED;
    live_intervals_of(run->fn);
    return PASS_UNCHANGED;
}

static PassResult print(const PassRun *run)
{
    Func *fn = run->fn;
    if (compute(run) == PASS_FAILED)
        return PASS_FAILED;
    LiveIntervals *live = live_intervals_of(fn);
    buf_printf(&fn->diag->text, "Live intervals for machine function: %.*s:\n", STR_ARG(fn->name));
    live_intervals_print(&fn->diag->text, live);
    return PASS_UNCHANGED;
}

const Pass live_intervals_pass = {
    .name = "liveintervals",
    .title = "Live Interval Analysis",
    .summary = "Computes live intervals, for later passes or the verifier",
    .keeps_analyses = ANALYSES_ALL,
    .run = compute,
};

const Pass print_live_intervals_pass = {
    .name = "print<live-intervals>",
    .title = "LiveIntervalsPrinterPass",
    .summary = "Prints live intervals to standard error",
    .keeps_analyses = ANALYSES_ALL,
    .run = print,
};
