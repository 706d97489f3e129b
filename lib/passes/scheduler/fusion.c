#include "lib/passes/scheduler/fusion.h"

#include "lib/ir/remark.h"

static bool is_true_dependence(const DepEdge *edge)
{
    return edge->kind != DEP_ANTI && edge->kind != DEP_OUTPUT && edge->kind != DEP_CLUSTER;
}

/* `later` holds the nodes that depend on `last`, which cannot be put before it. */
static void order_before(DepGraph *graph, uint32_t node, uint32_t last, const BitWord *later)
{
    if (node != last && !bitset_has(later, node) && !dep_graph_has_edge(graph, node, last))
        dep_graph_link(graph, node, (DepEdge){.node = last, .kind = DEP_ARTIFICIAL});
}

/* Every other node leads to the exit or to a node without successors, so it is enough to order
 * those two sorts. */
static void sink_to_exit(DepGraph *graph, uint32_t last)
{
    dep_graph_link(graph, last, (DepEdge){.node = graph->num_nodes, .kind = DEP_CLUSTER});
    dep_graph_set_latency(graph, last, graph->num_nodes, 0);
    const BitWord *later = dep_graph_descendants(graph, last);
    VEC_FOR_EACH(edge, &dep_graph_exit(graph)->preds)
        if (is_true_dependence(edge))
            order_before(graph, edge->node, last, later);
    for (uint32_t node = 0; node < graph->num_nodes; node++)
        if (!graph->nodes[node].succs.len)
            order_before(graph, node, last, later);
}

bool fuse_with_branch(DepGraph *graph, const SchedulerHooks *hooks)
{
    const DepNode *exit = dep_graph_exit(graph);
    if (!hooks->fuses || !exit->instr)
        return false;
    VEC_FOR_EACH(edge, &exit->preds) {
        const Instr *instr = graph->nodes[edge->node].instr;
        if (!is_true_dependence(edge) || !hooks->fuses(instr, exit->instr))
            continue;
        REMARK(instr, "fused", "kept next to the branch at line %u, with which the CPU fuses it",
               instr_line(exit->instr));
        sink_to_exit(graph, edge->node);
        return true;
    }
    return false;
}
