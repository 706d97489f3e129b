/* Edits and measurements of a dependence graph. Each edge is stored at both of its ends. */
#include "lib/analysis/dep_graph/scratch.h"

/* From the back, because the builder's repeats are of recent edges. */
static DepEdge *find_edge(const DepEdgeVec *edges, uint32_t node, DepEdge like)
{
    for (uint32_t at = edges->len; at--;) {
        DepEdge *edge = &edges->data[at];
        if (edge->node == node && edge->kind == like.kind && edge->reg == like.reg)
            return edge;
    }
    return nullptr;
}

bool dep_graph_link(DepGraph *graph, uint32_t from, DepEdge edge)
{
    const DepEdgeVec *succs = &graph->nodes[from].succs, *preds = &graph->nodes[edge.node].preds;
    const DepEdge *twin =
        succs->len < preds->len ? find_edge(succs, edge.node, edge) : find_edge(preds, from, edge);
    if (!twin) {
        dep_graph_append(graph, from, edge);
        return true;
    }
    if (twin->latency < edge.latency) {
        find_edge(succs, edge.node, edge)->latency = edge.latency;
        find_edge(preds, from, edge)->latency = edge.latency;
    }
    return false;
}

static bool leads_to(const DepEdgeVec *edges, uint32_t node)
{
    VEC_FOR_EACH(edge, edges)
        if (edge->node == node)
            return true;
    return false;
}

bool dep_graph_has_edge(const DepGraph *graph, uint32_t from, uint32_t to)
{
    const DepEdgeVec *succs = &graph->nodes[from].succs, *preds = &graph->nodes[to].preds;
    return succs->len < preds->len ? leads_to(succs, to) : leads_to(preds, from);
}

static void set_latency_at_one_end(const DepEdgeVec *edges, uint32_t node, uint32_t latency)
{
    VEC_FOR_EACH(edge, edges)
        if (edge->node == node)
            edge->latency = latency;
}

void dep_graph_set_latency(DepGraph *graph, uint32_t from, uint32_t to, uint32_t latency)
{
    set_latency_at_one_end(&graph->nodes[from].succs, to, latency);
    set_latency_at_one_end(&graph->nodes[to].preds, from, latency);
}

const BitWord *dep_graph_descendants(DepGraph *graph, uint32_t from)
{
    DepScratch *scratch = graph->scratch;
    Arena *arena = graph->fn->arena;
    VEC_RESERVE(arena, &scratch->reached, bitset_words(graph->num_nodes + 1));
    BitWord *reached = scratch->reached.data;
    bitset_clear(reached, graph->num_nodes + 1);

    U32Vec *work = &scratch->order;
    work->len = 0;
    VEC_PUSH(arena, work, from);
    while (work->len) {
        const DepNode *node = &graph->nodes[VEC_POP(work)];
        VEC_FOR_EACH(edge, &node->succs) {
            if (bitset_has(reached, edge->node))
                continue;
            bitset_add(reached, edge->node);
            VEC_PUSH(arena, work, edge->node);
        }
    }
    return reached;
}

/* A scheduler's edges may point backwards, so program order need not be a topological one. This
 * leaves such an order in the scratch vector and returns its length. */
static uint32_t measure_depths(DepGraph *graph)
{
    uint32_t *order = graph->scratch->order.data, *waiting = graph->scratch->waiting.data;
    uint32_t placed = 0;
    for (uint32_t number = 0; number <= graph->num_nodes; number++) {
        graph->nodes[number].depth = 0;
        waiting[number] = graph->nodes[number].preds.len;
        if (!waiting[number])
            order[placed++] = number;
    }
    for (uint32_t at = 0; at < placed; at++) {
        const DepNode *node = &graph->nodes[order[at]];
        VEC_FOR_EACH(edge, &node->succs) {
            DepNode *succ = &graph->nodes[edge->node];
            succ->depth = MAX(succ->depth, node->depth + edge->latency);
            if (!--waiting[edge->node])
                order[placed++] = edge->node;
        }
    }
    return placed;
}

void dep_graph_measure(DepGraph *graph)
{
    DepScratch *scratch = graph->scratch;
    VEC_RESERVE(graph->fn->arena, &scratch->order, graph->num_nodes + 1);
    VEC_RESERVE(graph->fn->arena, &scratch->waiting, graph->num_nodes + 1);
    for (uint32_t at = measure_depths(graph); at--;) {
        DepNode *node = &graph->nodes[scratch->order.data[at]];
        node->height = 0;
        VEC_FOR_EACH(edge, &node->succs)
            node->height = MAX(node->height, graph->nodes[edge->node].height + edge->latency);
    }
}
