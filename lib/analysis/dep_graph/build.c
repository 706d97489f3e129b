/* Cuts blocks into regions and builds their graphs. The edges themselves come from registers.c and
 * memory.c. */
#include "lib/analysis/dep_graph/hooks.h"
#include "lib/analysis/dep_graph/scratch.h"
#include "lib/ir/effects.h"

bool instr_ends_region(const Instr *instr)
{
    return instr_has(instr, DESC_CALL | DESC_TERMINATOR) || instr_is_position(instr) ||
           instr->opcode == OP_INLINEASM_BR ||
           instr_subtarget(instr)->target->dep_graph->is_boundary(instr);
}

DepGraph *dep_graph_create(Func *fn)
{
    DepGraph *graph = ARENA_NEW(fn->arena, DepGraph);
    graph->fn = fn;
    graph->cpu = cpu_timing_of(fn->st);
    graph->scratch = ARENA_NEW(fn->arena, DepScratch);
    graph->scratch->regs = reg_tracker_create(graph);
    graph->scratch->memory = mem_tracker_create(graph);
    return graph;
}

static void reset_node(DepNode *node, Instr *instr, uint32_t latency)
{
    node->instr = instr;
    node->preds.len = node->succs.len = 0;
    node->latency = latency;
    node->depth = node->height = 0;
}

/* A debug instruction can be a boundary by its flags, and then the last real one stands in. */
static Instr *exit_instr(Region region)
{
    Instr *instr = region.end;
    while (instr && instr != region.first && instr_is_debug_or_probe(instr))
        instr = bundle_prev(instr);
    return instr;
}

static void reserve_nodes(DepGraph *graph)
{
    uint32_t count = 1;
    for (Instr *instr = graph->region.first; instr != graph->region.end; instr = bundle_next(instr))
        count++;
    DepScratch *scratch = graph->scratch;
    VEC_RESERVE(graph->fn->arena, &scratch->nodes, count);
    while (scratch->nodes.len < count)
        scratch->nodes.data[scratch->nodes.len++] = (DepNode){};
    graph->nodes = scratch->nodes.data;
}

static void make_nodes(DepGraph *graph)
{
    reserve_nodes(graph);
    graph->num_nodes = graph->debug_values.len = 0;
    Instr *previous = nullptr;
    for (Instr *instr = graph->region.first; instr != graph->region.end;
         previous = instr, instr = bundle_next(instr)) {
        if (!instr_is_debug_or_probe(instr))
            reset_node(&graph->nodes[graph->num_nodes++], instr, instr_latency(&graph->cpu, instr));
        else if (instr_is_debug_value(instr) || instr->opcode == OP_DBG_PHI)
            VEC_PUSH(graph->fn->arena, &graph->debug_values, (DebugAnchor){instr, previous});
    }
    reset_node(dep_graph_exit(graph), exit_instr(graph->region), 0);

    DebugAnchor *anchors = graph->debug_values.data;
    for (uint32_t at = 0, count = graph->debug_values.len; at < count / 2; at++)
        SWAP(anchors[at], anchors[count - 1 - at]);
}

void dep_graph_build(DepGraph *graph, Region region, EdgeDetail detail)
{
    graph->region = region;
    make_nodes(graph);
    if (!graph->num_nodes)
        return;
    reg_tracker_start(graph->scratch->regs);
    mem_tracker_start(graph->scratch->memory, detail);
    for (uint32_t node = graph->num_nodes; node--;) {
        reg_tracker_visit(graph->scratch->regs, node);
        mem_tracker_visit(graph->scratch->memory, node);
    }
}
