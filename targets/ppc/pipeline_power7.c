/* POWER7 and POWER8: functional units by the itineraries, and on top of them a dispatch group of
 * five slots besides the branch's. An instruction that is split into parts must open its group. */
#include "gen/ppc/dispatch.h"
#include "lib/passes/scheduler/scoreboard.h"
#include "targets/ppc/pipelines.h"

enum {
    GROUP_SLOTS = 5,
};

typedef struct {
    Pipeline pipeline;
    Scoreboard units;
    const DepGraph *graph;
    uint32_t number, used_slots; /* of the current group; numbers are not reused */
    U32Vec follows_store_in;     /* by node: the last group with a store that it must follow */
    bool has_store, cycle_is_empty;
} Groups;

static void start_group(Groups *groups)
{
    groups->number++;
    groups->used_slots = 0;
    groups->has_store = false;
}

static void start_region(Pipeline *pipeline)
{
    Groups *groups = (Groups *)pipeline;
    const DepGraph *graph = groups->graph;
    while (groups->follows_store_in.len <= graph->num_nodes)
        VEC_PUSH(graph->fn->arena, &groups->follows_store_in, 0);
    start_group(groups);
    groups->cycle_is_empty = true;
    groups->units.pipeline.start_region(&groups->units.pipeline);
}

static Verdict judge(Pipeline *pipeline, const DepNode *node)
{
    Groups *groups = (Groups *)pipeline;
    bool is_load_behind_store = groups->has_store && node->instr->desc->flags & DESC_MAY_LOAD;
    if (is_load_behind_store &&
        groups->follows_store_in.data[node - groups->graph->nodes] == groups->number)
        return WAIT_FOR_NOOP;
    /* In an empty cycle it matters whether another load of this opcode would ask for a no-op. */
    if (groups->units.pipeline.judge(&groups->units.pipeline, node) != ISSUE_NOW)
        return is_load_behind_store && groups->cycle_is_empty ? WAIT : WAIT_WITH_OPCODE;
    return groups->used_slots && ppc_dispatch[node->instr->opcode].opening_slots
               ? ISSUE_AS_LAST_RESORT
               : ISSUE_NOW;
}

static void add_to_group(Groups *groups, const DepNode *node)
{
    uint32_t opening_slots = ppc_dispatch[node->instr->opcode].opening_slots;
    if (opening_slots)
        start_group(groups);
    groups->used_slots += MAX(opening_slots, 1);
    if (!(node->instr->desc->flags & DESC_MAY_STORE))
        return;
    groups->has_store = true;
    VEC_FOR_EACH(edge, &node->succs)
        if (edge->kind == DEP_MEMORY || edge->kind == DEP_BARRIER)
            groups->follows_store_in.data[edge->node] = groups->number;
}

static bool issue(Pipeline *pipeline, const DepNode *node)
{
    Groups *groups = (Groups *)pipeline;
    /* What follows a full group is counted as its last member, not as the next one's first. */
    if (groups->used_slots == GROUP_SLOTS)
        start_group(groups);
    else
        add_to_group(groups, node);
    groups->cycle_is_empty = groups->units.pipeline.issue(&groups->units.pipeline, node);
    return groups->cycle_is_empty;
}

static void advance(Pipeline *pipeline, uint32_t cycles)
{
    Groups *groups = (Groups *)pipeline;
    groups->cycle_is_empty = true;
    groups->units.pipeline.advance(&groups->units.pipeline, cycles);
}

static Opcode issue_noop(Pipeline *pipeline)
{
    Groups *groups = (Groups *)pipeline;
    start_group(groups);
    return ppc_padding_opcode(groups->graph->fn->st);
}

Pipeline *ppc_power7_pipeline(const DepGraph *graph)
{
    Groups *groups = ARENA_NEW(graph->fn->arena, Groups);
    groups->pipeline = (Pipeline){start_region, judge, issue, advance, issue_noop};
    groups->units = scoreboard_create(graph);
    groups->graph = graph;
    return &groups->pipeline;
}
