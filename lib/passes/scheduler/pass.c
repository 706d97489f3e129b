/* post-RA-sched reorders each region between calls and other boundaries to hide latencies. Blocks
 * are taken from the bottom up, which is the direction in which the renamer learns what is live. */
#include "lib/analysis/dep_graph/bundles.h"
#include "lib/ir/effects.h"
#include "lib/passes/scheduler/fusion.h"
#include "lib/passes/scheduler/kill_flags.h"
#include "lib/passes/scheduler/list.h"
#include "lib/passes/scheduler/rename.h"

typedef struct {
    const SchedulerHooks *hooks;
    DepGraph *graph;
    ListScheduler *list;
    const RenameStrategy *strategy; /* or nullptr */
    Renamer *renamer;
} Scheduler;

static void build_graph(DepGraph *graph, Region region)
{
    dep_graph_build(graph, region, ESSENTIAL_EDGES);
    dep_graph_measure(graph);
}

static bool break_anti_dependences(const Scheduler *s, uint32_t end)
{
    s->renamer->region++;
    s->renamer->in_region = true;
    bool renamed = s->strategy->pass_region(s->renamer, s->graph, end);
    s->renamer->in_region = false;
    return renamed;
}

static void schedule_region(const Scheduler *s, Region region, uint32_t end)
{
    if (region.first == region.end)
        return;
    build_graph(s->graph, region);
    if (s->strategy && s->graph->num_nodes && break_anti_dependences(s, end))
        build_graph(s->graph, region);
    if (fuse_with_branch(s->graph, s->hooks))
        dep_graph_measure(s->graph);
    list_schedule(s->list);
}

static uint32_t count_members(const Instr *head)
{
    uint32_t members = 0;
    for (const Instr *instr = head; instr->bundled_with_next; instr = instr->next)
        members++;
    return members;
}

static void schedule_block(Scheduler s, Block *block)
{
    uint32_t position = 0;
    FOR_EACH_BUNDLE(head, block) {
        position += 1 + count_members(head);
        /* The renamer looks only at the heads of bundles. */
        if (s.strategy && head->bundled_with_next &&
            (head->opcode != OP_BUNDLE || bundle_hides_registers(head)))
            s.strategy = nullptr;
    }
    if (s.strategy)
        renamer_start_block(s.renamer, block, position);

    Instr *region_end = nullptr;
    uint32_t end = position;
    FOR_EACH_BUNDLE_REVERSE(head, block) {
        position--;
        if (instr_ends_region(head)) {
            schedule_region(&s, (Region){block, bundle_next(head), region_end}, end);
            if (s.strategy)
                s.strategy->pass_boundary(s.renamer, head, position, end);
            region_end = head;
            end = position;
        }
        position -= count_members(head);
    }
    schedule_region(&s, (Region){block, block->first, region_end}, end);
}

/* llc returns in silence, which looks like a scheduler that found nothing to move. */
static bool is_enabled(Func *fn, Choice choice)
{
    if (choice != CHOICE_DEFAULT)
        return choice == CHOICE_ON;
    const Subtarget *st = fn->st;
    bool cpu_wants_it = st->target->scheduler->runs_on_every_cpu ||
                        cpu_timing_of(st).model->wants_post_ra_scheduler;
    if (cpu_wants_it && st->spec.opt_level >= OPT_DEFAULT)
        return true;
    if (fn->llc_compat)
        return false;
    Str cpu = st->tune_cpu && (st->spec.cpu.len || st->spec.tune_cpu.len)
                  ? str_format(fn->arena, "for CPU '%.*s'", STR_ARG(st->tune_cpu->name))
                  : STR("for the default CPU");
    Str reason = cpu_wants_it ? STR("below -O2") : cpu;
    diag_note(fn->diag, NO_LOC, "post-RA-sched is off %.*s; -post-RA-scheduler turns it on",
              STR_ARG(reason));
    return false;
}

static const RenameStrategy *strategy_for(AntiDepMode mode)
{
    if (mode == ANTI_DEPS_CRITICAL)
        return &rename_on_critical_path;
    return mode == ANTI_DEPS_ALL ? &rename_everywhere : nullptr;
}

static PassResult run_scheduler(const PassRun *run)
{
    Func *fn = run->fn;
    if (!is_enabled(fn, run->options->post_ra_scheduler))
        return PASS_UNCHANGED;
    Scheduler s = {.hooks = fn->st->target->scheduler, .graph = dep_graph_create(fn)};
    s.list = list_scheduler_create(
        s.graph, s.hooks->create_pipeline ? s.hooks->create_pipeline(s.graph) : nullptr);
    AntiDepMode mode = run->options->break_anti_dependencies;
    s.strategy = strategy_for(mode == ANTI_DEPS_DEFAULT ? s.hooks->anti_deps : mode);
    s.renamer = s.strategy ? renamer_create(fn) : nullptr;

    LiveUnits live = live_units_create(fn);
    FOR_EACH_BLOCK(block, fn) {
        schedule_block(s, block);
        recompute_kill_flags(block, &live);
    }
    return PASS_CHANGED;
}

const Pass post_ra_sched_pass = {
    .name = "post-RA-sched",
    .title = "Post RA top-down list latency scheduler",
    .summary = "Reorders allocated code to hide latencies",
    .needs_properties = PROPERTY_NO_VREGS,
    .keeps_analyses = ANALYSES_OF_CFG,
    .skips_optnone = true,
    .run = run_scheduler,
};
